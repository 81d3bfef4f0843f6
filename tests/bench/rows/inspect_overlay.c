// What the overlay's most expensive tab adds to the demo's mean frame, up to the list of quads that
// a renderer is given.
#include "tool_client.h"

#include <math.h>

enum { FRAMES = 300 };

static double dearest;

static double mean_frame(const char *state) {
    tool_client_set_overlay(state);
    tool_client_open();
    double sum = 0;
    for (int i = 0; i < FRAMES; i++) {
        sum += tool_client_frame();
    }
    return sum / FRAMES;
}

static void look_at_each_tab(void) {
    static const char *const tabs[] = {"modules", "resources", "memory",   "entities", "events",
                                       "log",     "panels",    "commands", "frames"};
    const double closed = mean_frame("{\"open\": false}");
    for (size_t i = 0; i < GFT_COUNT(tabs); i++) {
        char state[64];
        (void)snprintf(state, sizeof state, "{\"open\": true, \"tab\": \"%s\"}", tabs[i]);
        dearest = fmax(dearest, mean_frame(state) - closed);
    }
}

static double figure(void) {
    return dearest;
}

static const bench_side ours = {"Graft", tool_client_open, look_at_each_tab, tool_client_close,
                                NULL};

const bench_row bench_inspect_overlay = {.id = "inspect.overlay",
                                         .unit = "ms/frame",
                                         .items = 1,
                                         .threads = 1,
                                         .ours = &ours,
                                         .make_set = tool_client_make_set,
                                         .rounds = 1,
                                         .figure = figure,
                                         .width = 1280,
                                         .height = 720};
