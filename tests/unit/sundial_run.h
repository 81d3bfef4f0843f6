// Runs the sundial game with history, and knows what an undisturbed run of it gives.
#ifndef TEST_SUNDIAL_RUN_H
#define TEST_SUNDIAL_RUN_H

#include "fixtures/sundial.h"
#include "support/engine.h"

#define SET "{'modules': ['sundial']}"

enum { PLAIN_FRAMES = 800 };

static sundial_script script;
static uint64_t plain[PLAIN_FRAMES + 1]; // the game's mixture, by the frames that are complete

static inline sundial_script *get_script(void) {
    return &script;
}

static const gft_sundial_test_api sundial_test = {get_script};

GFT_MODULE(test, provides(sundial_test, sundial_test), uses(frame), uses(timeline), uses(capture));

static inline void start_as(const char *set, int variant, gft_runtime_desc desc) {
    sandbox_install("sundial", variant);
    desc.struct_size = sizeof desc;
    desc.timeline = true;
    desc.options.fps = desc.options.fps ? desc.options.fps : 1000000;
    engine_start_as(set, desc);
}

// Takes the script, learns what a run with no history gives, and starts one with history.
static inline void start_with(sundial_script chosen, int variant) {
    script = chosen;
    script.static_step = script.once_step = 0;
    sandbox_install("sundial", SUNDIAL_PLAIN);
    engine_start(SET);
    for (int frame = 1; frame <= PLAIN_FRAMES; frame++) {
        gft_test_step(1);
        plain[frame] = script.mixture;
    }
    gft_test_stop();
    script = chosen;
    start_as(SET, variant, (gft_runtime_desc){0});
}

static inline void start(void) {
    start_with((sundial_script){0}, SUNDIAL_PLAIN);
}

static inline uint64_t frame_now(void) {
    return gft_frame->time()->frame;
}

static inline gft_timeline_mode mode_now(void) {
    return gft_timeline->status().mode;
}

static inline void run_to(uint64_t frame) {
    gft_test_until(frame_now() >= frame);
}

static inline void assert_plain(void) {
    REQUIRE(frame_now() <= PLAIN_FRAMES);
    assert_int_equal(script.mixture, plain[frame_now()]);
}

static inline void seek_frame(uint64_t frame) {
    gft_error error;
    if (!gft_timeline->seek_frame(frame, &error)) {
        FAIL("%s", error.message);
    }
    gft_test_step(1);
}

static inline uint32_t generation(void) {
    gft_module_info info;
    gft_module_status status = {0};
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        REQUIRE(strcmp(info.name, "sundial") != 0 || gft_host->module_status(info.module, &status));
    }
    return status.generation;
}

// The new build has run one frame when this returns.
static inline void swap_in(int variant) {
    const uint32_t before = generation();
    sandbox_install("sundial", variant);
    engine_reload("sundial");
    gft_test_step(1);
    assert_int_equal(generation(), before + 1);
}

static inline int count_marks(gft_mark_kind kind) {
    int count = 0;
    gft_timeline_mark mark;
    for (uint32_t i = 0; gft_timeline->mark_at(i, &mark); i++) {
        count += mark.kind == kind;
    }
    return count;
}

#endif
