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
    gft_test_step(2);
    assert_string_equal(trail->phases, "012345678012345678");
}

TEST(a_counted_frame_is_exactly_one_fixed_step) {
    engine_start("{}");
    gft_test_step(120);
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
    gft_test_step(1);
}

TEST(the_log_names_the_module_and_keeps_to_its_threshold) {
    engine_start("{}");
    gft_log_debug("hidden");
    gft_log_warning("%d%5000s", 7, "end");
    assert_lacks(gft_test_log(), "hidden");
    assert_contains(gft_test_log(), "[test] warning: 7 ");
    assert_contains(gft_test_log(), " end\n");
}

typedef struct grown_desc {
    uint32_t struct_size;
    uint32_t first;
    uint64_t later;
} grown_desc;
GFT_DESCRIPTOR(grown_desc, first);

TEST(a_descriptor_that_has_grown_is_read_only_as_far_as_its_caller_knows_it) {
    // Each size, and what it makes of the later member.
    const uint32_t cases[][2] = {{0, 0}, {8, 0}, {sizeof(grown_desc), 2}, {1000, 2}};
    grown_desc copy;
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const grown_desc given = {cases[i][0], 1, 2};
        gft_desc_copy(grown_desc, &copy, &given);
        assert_int_equal(copy.struct_size, sizeof copy);
        assert_int_equal(copy.first, 1);
        assert_int_equal(copy.later, cases[i][1]);
    }
    gft_desc_copy(grown_desc, &copy, NULL);
    assert_int_equal(copy.first + copy.later, 0);
}

static void note_caller(void *name) {
    *(const char **)name = gft_host->module_name(gft_host->caller());
}

TEST(a_call_can_be_made_on_behalf_of_a_module_that_runs) {
    engine_start("{'modules': ['memory']}");
    gft_module_info memory;
    const char *caller = NULL;
    assert_true(gft_host->module_at(0, &memory));
    assert_true(gft_host->run_as(memory.module, note_caller, &caller));
    assert_string_equal(caller, "memory");
    assert_true(gft_same(gft_host->caller(), gft_self));
    assert_false(gft_host->run_as((gft_module){0}, note_caller, &caller));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(phases_run_in_their_order_whatever_the_order_of_hooking),
        WITH_ENGINE(a_counted_frame_is_exactly_one_fixed_step),
        WITH_ENGINE(in_real_time_the_steps_add_up_to_the_frames),
        WITH_ENGINE(a_process_has_one_runtime_at_a_time),
        WITH_ENGINE(the_log_names_the_module_and_keeps_to_its_threshold),
        cmocka_unit_test(a_descriptor_that_has_grown_is_read_only_as_far_as_its_caller_knows_it),
        WITH_ENGINE(a_call_can_be_made_on_behalf_of_a_module_that_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(frame), state(trail), step, update);
