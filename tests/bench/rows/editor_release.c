// The frame in which the drag of editor.drag ends.
#include "designer.h"

static double cost;

static void drag(void) {
    cost = designer_drag().release;
}

static double figure(void) {
    return cost;
}

static const bench_side ours = {"Graft", designer_open, drag, tool_client_close, NULL};

const bench_row bench_editor_release = {.id = "editor.release",
                                        .unit = "ms/frame",
                                        .items = 1,
                                        .threads = 1,
                                        .ours = &ours,
                                        .make_set = designer_make_set,
                                        .rounds = 1,
                                        .figure = figure,
                                        .width = 1280,
                                        .height = 720};
