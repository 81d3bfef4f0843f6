// Moving a test's engine through its history. The test's module needs `timeline` and `frame`.
#ifndef TEST_REWINDING_H
#define TEST_REWINDING_H

#include "support/engine.h"

#include <graft/graft.h>

// The set gets `inspect` as a tool.
static inline void start_with_history_as(const char *set, gft_runtime_desc desc) {
    desc.struct_size = sizeof desc;
    desc.timeline = true;
    desc.options.fps = 100000; // or held frames would keep to the clock
    engine_start_as(sandbox_format("{'tools': ['inspect'], %s", set + 1), desc);
}

static inline void start_with_history(const char *set) {
    start_with_history_as(set, (gft_runtime_desc){0});
}

static inline uint64_t present_frame(void) {
    return gft_frame->time()->frame;
}

// The game is then held there.
static inline void seek_frame(uint64_t frame) {
    gft_error error;
    if (!gft_timeline->seek_frame(frame, &error)) {
        FAIL("%s", error.message);
    }
    gft_test_step(1);
    if (present_frame() != frame) {
        FAIL("the seek of frame %d ended elsewhere; the log is:\n%s", (int)frame, gft_test_log());
    }
}

// The test's own module is the game, so what a tool or a device does goes through another.
static inline void run_outside_game(void (*run)(void *context), void *context) {
    gft_module_info other = {.name = ""};
    for (uint32_t i = 0; strcmp(other.name, "inspect") != 0; i++) {
        REQUIRE(gft_host->module_at(i, &other));
    }
    gft_host->run_as(other.module, run, context);
}

static inline void resume(GFT_UNUSED void *context) {
    gft_frame->set_paused(false);
}

// Runs the first live frame.
static inline void go_on(void) {
    run_outside_game(resume, NULL);
    gft_test_step(1);
    assert_int_equal(gft_timeline->status().mode, GFT_TIMELINE_LIVE);
}

// Runs the first frame of the span.
static inline void begin_loop(uint64_t from, uint64_t to) {
    assert_true(gft_timeline->loop(from, to, NULL));
    gft_test_step(1);
    if (gft_timeline->status().mode != GFT_TIMELINE_LOOPING) {
        FAIL("there is no loop; the log is:\n%s", gft_test_log());
    }
}

#endif
