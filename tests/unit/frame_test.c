// The order of a frame, the fixed step, and the log.
// Labels: arm64
#include "support/engine.h"

#include <graft/graft.h>

GFT_STATE(Trail, trail, (text(64), phases), (float, step_dt), (double, seconds), (int, steps));

static void note_phase(void) {
    trail->phases[strlen(trail->phases) % 63] = (char)('0' + gft_frame->time()->phase);
}

static void step(void) {
    trail->step_dt = gft_frame->time()->dt;
    trail->steps++;
}

static void update(void) {
    trail->seconds += (double)gft_frame->time()->dt;
}

TEST(phases_run_in_their_order_whatever_the_order_of_hooking) {
    engine_start("{}");
    for (int phase = GFT_PHASE_RESET; phase >= 0; phase--) {
        gft_frame->hook((gft_phase)phase, sandbox_format("hook %d", phase), note_phase);
    }
    engine_step(2);
    assert_string_equal(trail->phases, "012345678012345678");
}

TEST(a_counted_frame_is_exactly_one_fixed_step) {
    engine_start("{}");
    engine_step(120);
    assert_int_equal(trail->steps, 120);
    assert_int_equal(gft_frame->time()->frame, 120);
    assert_near(gft_frame->time()->seconds, 2, 0);
    assert_near(trail->step_dt, 1 / 60.0, 1e-9);
}

// However fast or slow the frames are, the steps account for the time that the frames report.
TEST(in_real_time_the_steps_add_up_to_the_frames) {
    gft_runtime *runtime =
        gft_runtime_create(&(gft_runtime_desc){.host = gft_module_entry, .options.fps = 500}, NULL);
    REQUIRE(runtime);
    while (trail->steps < 6) {
        assert_true(gft_runtime_step(runtime));
        assert_near(trail->steps + (double)gft_frame->time()->blend, trail->seconds * 60, 1e-3);
    }
    assert_near(trail->step_dt, 1 / 60.0, 1e-9);
    gft_host->quit(false);
    assert_false(gft_runtime_step(runtime));
    assert_false(gft_runtime_destroy(runtime));
}

TEST(a_process_has_one_runtime_at_a_time) {
    engine_start("{}");
    gft_error error;
    assert_null(gft_runtime_create(&(gft_runtime_desc){0}, &error));
    assert_contains(error.message, "only one runtime");
    engine_step(1);
}

TEST(the_log_names_the_module_and_keeps_to_its_threshold) {
    engine_start("{}");
    gft_log_debug("hidden");
    gft_log_warning("%d%5000s", 7, "end");
    assert_lacks(engine_log(), "hidden");
    assert_contains(engine_log(), "[test] warning: 7 ");
    assert_contains(engine_log(), " end\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(phases_run_in_their_order_whatever_the_order_of_hooking),
        WITH_ENGINE(a_counted_frame_is_exactly_one_fixed_step),
        WITH_ENGINE(in_real_time_the_steps_add_up_to_the_frames),
        WITH_ENGINE(a_process_has_one_runtime_at_a_time),
        WITH_ENGINE(the_log_names_the_module_and_keeps_to_its_threshold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(frame), state(trail), step, update);
