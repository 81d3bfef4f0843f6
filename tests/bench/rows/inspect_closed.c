// The frame of inspect.absent, with the overlay closed and the inspector waiting for a page.
#include "tool_client.h"
#include "workshop.h"

static void make_set(GFT_UNUSED const char *folder) {
    workshop_shell("echo '{\"extends\": \"counted\", \"remove\": [\"demo\"],"
                   " \"modules\": [\"http\", \"inspector\"]}' >graft.json");
}

static const bench_side ours = {"Graft", tool_client_open, tool_client_run_frames,
                                tool_client_close, NULL};

const bench_row bench_inspect_closed = {.id = "inspect.closed",
                                        .unit = "ns/frame",
                                        .items = 1000,
                                        .threads = 1,
                                        .ours = &ours,
                                        .make_set = make_set};
