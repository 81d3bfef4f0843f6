// A frame of an empty game with no overlay and no inspector, for inspect.closed to be set beside.
#include "tool_client.h"
#include "workshop.h"

static void make_set(GFT_UNUSED const char *folder) {
    workshop_shell("echo '{\"extends\": \"counted\","
                   " \"remove\": [\"demo\", \"overlay\", \"inspect\", \"ui\"]}' >graft.json");
}

static const bench_side ours = {"Graft", tool_client_open, tool_client_run_frames,
                                tool_client_close, NULL};

const bench_row bench_inspect_absent = {.id = "inspect.absent",
                                        .unit = "ns/frame",
                                        .items = 1000,
                                        .threads = 1,
                                        .ours = &ours,
                                        .make_set = make_set};
