// Seeking, holding, looping and the budget, in a game with no world.
// Labels: threaded arm64
#include "unit/sundial_run.h"

TEST(a_seek_gives_the_game_of_that_step_and_going_on_gives_the_same_future) {
    start();
    run_to(200);
    const uint64_t steps[] = {100, 0, 200, 1, 31, 30, 29, 199, 60, 61, 62, 137};
    for (size_t i = 0; i < GFT_COUNT(steps); i++) {
        REQUIRE(gft_timeline->seek(steps[i], NULL));
        gft_test_step(2);
        assert_int_equal(gft_frame->time()->step, steps[i]);
        assert_int_equal(gft_timeline->status().last_step, 200);
        assert_plain();
    }
    assert_int_equal(script.polls, 200);
    gft_frame->set_paused(false);
    gft_test_step(1);
    assert_int_equal(gft_timeline->status().last_frame, 138);
    run_to(300);
    assert_plain();
    seek_frame(250);
    assert_plain();
    assert_lacks(gft_test_log(), "not deterministic");
}

TEST(a_held_game_changes_nothing_and_a_rerun_says_nothing_twice) {
    start();
    run_to(95);
    seek_frame(44);
    const uint32_t updates = script.updates;
    const uint64_t checksum = gft_capture->checksum((gft_snapshot){0});
    const uint64_t frames_run = gft_frame->time()->frames_run;
    gft_test_step(5);
    assert_int_equal(script.updates, updates);
    assert_int_equal(gft_capture->checksum((gft_snapshot){0}), checksum);
    assert_int_equal(frame_now(), 44);
    assert_int_equal(gft_frame->time()->frames_run, frames_run + 5);
    assert_true(gft_frame->time()->paused && gft_frame->time()->held);
    assert_int_equal(count_of(gft_test_log(), "step 40."), 1);
    assert_int_equal(count_of(sandbox_read(".events"), "sundial.struck"), 10);
}

TEST(what_history_lacks_is_refused_with_what_it_has) {
    start();
    gft_error error;
    assert_false(gft_timeline->seek(0, &error));
    assert_string_equal(error.message, "there is no history yet");
    run_to(20);
    assert_false(gft_timeline->seek(21, &error));
    assert_string_equal(error.message, "history does not have step 21; it goes from step 0 to 20");
    assert_false(gft_timeline->loop(5, 5, &error));
    gft_test_stop();
    engine_start(SET);
    gft_test_step(1);
    assert_false(gft_timeline->seek(0, &error));
    assert_contains(error.message, "only a run that watches");
}

TEST(a_seek_stops_between_two_steps_of_a_frame) {
    start();
    gft_frame->set_scale(3);
    run_to(40);
    const uint64_t at_the_end = script.mixture;
    REQUIRE(gft_timeline->seek(100, NULL));
    gft_test_step(3);
    assert_int_equal(script.score, 100);
    assert_int_equal(frame_now(), 33);
    gft_frame->single_step();
    gft_test_step(1);
    assert_int_equal(script.score, 101);
    assert_int_equal(gft_timeline->status().last_frame, 40);
    gft_frame->set_paused(false);
    run_to(40);
    assert_int_equal(script.mixture, at_the_end);
}

TEST(a_tools_pause_is_part_of_history_and_going_on_ends_it) {
    start();
    run_to(10);
    gft_frame->set_paused(true);
    run_to(20);
    gft_frame->single_step();
    run_to(25);
    const uint64_t mixture = script.mixture;
    run_to(70);
    seek_frame(25);
    assert_int_equal(script.mixture, mixture);
    assert_int_equal(script.score, 11);
    gft_frame->set_paused(false);
    gft_test_step(4);
    assert_int_equal(script.score, 15);
}

TEST(steps_past_the_end_of_history_are_live) {
    start();
    run_to(20);
    seek_frame(18);
    for (int i = 0; i < 5; i++) {
        gft_frame->single_step();
    }
    gft_test_step(3);
    assert_int_equal(mode_now(), GFT_TIMELINE_LIVE);
    assert_int_equal(script.score, 23);
    assert_true(gft_frame->time()->paused);
}

TEST(each_span_runs_with_the_build_and_the_settings_that_it_had) {
    start();
    run_to(50);
    swap_in(SUNDIAL_GENEROUS);
    run_to(100);
    sandbox_write_json("graft.json",
                       "{'modules': ['sundial'], 'settings': {'sundial': {'gain': 5}}}");
    gft_test_await_news("set.reloaded");
    const uint64_t edited = frame_now() - 1;
    run_to(edited + 50);
    gft_test_clear_log();
    seek_frame(40);
    assert_plain();
    seek_frame(70);
    assert_int_equal(script.score, 50 + 20 * 1001);
    seek_frame(edited + 10);
    assert_int_equal(script.score, 50 + (int64_t)(edited - 50) * 1001 + 10 * 1005);
    seek_frame(45);
    assert_int_equal(count_marks(GFT_MARK_SWAP), 1);
    assert_int_equal(count_marks(GFT_MARK_EDIT), 1);
    assert_string_equal(gft_test_log(), "");
    gft_frame->set_paused(false);
    gft_test_step(2);
    assert_int_equal(script.score, 45 + 2 * 1005);
}

TEST(a_build_that_comes_while_the_game_is_held_runs_when_it_goes_on) {
    start();
    run_to(50);
    swap_in(SUNDIAL_REARRANGED);
    run_to(80);
    seek_frame(20);
    swap_in(SUNDIAL_GENEROUS);
    assert_plain();
    seek_frame(70);
    assert_plain();
    gft_frame->set_paused(false);
    gft_test_step(1);
    assert_int_equal(script.score, 70 + 1001);
}

TEST(a_loop_plays_its_span_with_its_input_and_the_newest_build) {
    start();
    run_to(100);
    REQUIRE(gft_timeline->loop(40, 50, NULL));
    for (int frame = 0; frame < 25; frame++) {
        gft_test_step(1);
        assert_int_equal(frame_now(), 41 + frame % 10);
        assert_plain();
    }
    swap_in(SUNDIAL_GENEROUS);
    assert_int_equal(frame_now(), 41);
    gft_test_step(9);
    assert_int_equal(script.score, 40 + 10 * 1001);
    gft_frame->set_paused(true);
    gft_test_step(3);
    assert_int_equal(frame_now(), 50);
    gft_frame->set_paused(false);
    script.crash_step = 45;
    swap_in(SUNDIAL_CRASHING);
    gft_test_await_news("module.rolled_back");
    gft_test_step(10);
    assert_int_equal(script.score, 40 + 10 * 1001);
    assert_int_equal(script.polls, 100);
    gft_timeline->end_loop();
    gft_test_step(1);
    assert_int_equal(mode_now(), GFT_TIMELINE_SOUGHT);
    assert_int_equal(frame_now(), 50);
    assert_plain();
}

TEST(a_static_variable_is_named_by_its_frame_and_field_once) {
    start_with((sundial_script){.static_step = 70}, SUNDIAL_PLAIN);
    run_to(150);
    seek_frame(50);
    assert_plain();
    seek_frame(85);
    assert_int_equal(frame_now(), 90);
    seek_frame(95);
    assert_int_equal(frame_now(), 90);
    assert_int_equal(count_of(gft_test_log(), "not deterministic"), 1);
    assert_contains(gft_test_log(), "the module \"sundial\" is not deterministic: frame 70 gave");
    assert_contains(gft_test_log(), "Sundial.score was ");
    assert_contains(gft_test_await_news("world.diverged"), "sundial");
}

TEST(what_happens_only_once_is_found_by_the_frames_checksums) {
    start_with((sundial_script){.once_step = 44}, SUNDIAL_PLAIN);
    run_to(100);
    seek_frame(33);
    assert_int_equal(frame_now(), 30);
    assert_contains(gft_test_log(), "frame 44 gave another world when it was run again, in which "
                                    "Sundial.score was 61, and is 60");
}

TEST(the_games_own_snapshots_rewind_with_it) {
    start_with((sundial_script){.rewinds_itself = true}, SUNDIAL_PLAIN);
    run_to(200);
    for (uint64_t frame = 195; frame > 20; frame -= 17) {
        seek_frame(frame);
        assert_plain();
    }
    gft_frame->set_paused(false);
    run_to(200);
    assert_plain();
    assert_lacks(gft_test_log(), "not deterministic");
}

TEST(jobs_are_heard_from_in_the_frames_in_which_they_were) {
    script = (sundial_script){.uses_jobs = true};
    start_as(SET, SUNDIAL_PLAIN, (gft_runtime_desc){.options.threads = 2});
    for (int frame = 1; frame <= 300; frame++) {
        gft_test_step(1);
        plain[frame] = script.mixture;
    }
    for (uint64_t frame = 290; frame > 20; frame -= 23) {
        seek_frame(frame);
        assert_plain();
    }
    assert_lacks(gft_test_log(), "not deterministic");
}

TEST(a_job_that_writes_its_result_to_the_state_is_no_divergence) {
    script = (sundial_script){.job_frame = 25};
    start_as(SET, SUNDIAL_PLAIN, (gft_runtime_desc){.options.threads = 2});
    run_to(26);
    gft_test_until(gft_timeline->status().keyframes == 3);
    seek_frame(27);
    assert_int_equal(frame_now(), 27);
    assert_lacks(gft_test_log(), "not deterministic");
}

TEST(history_keeps_to_its_budget_and_thins_with_age) {
    script = (sundial_script){.ballast = 25000};
    start_as("{'modules': ['sundial'], 'history': 1}", SUNDIAL_PLAIN,
             (gft_runtime_desc){.options.fps = 0});
    for (int frame = 1; frame <= PLAIN_FRAMES; frame++) {
        gft_test_step(1);
        plain[frame] = script.mixture;
        REQUIRE(gft_timeline->status().bytes <= 1 << 20);
    }
    const gft_timeline_status status = gft_timeline->status();
    assert_in_range(status.keyframes, 6, 10);
    assert_int_equal(status.first_frame, 0);
    seek_frame(123);
    assert_plain();
}

TEST(the_oldest_history_goes_when_thinning_is_not_enough) {
    script = (sundial_script){.ballast = 60000};
    start_as("{'modules': ['sundial'], 'history': 1}", SUNDIAL_PLAIN, (gft_runtime_desc){0});
    run_to(6000);
    const uint64_t mixture = script.mixture;
    run_to(6010);
    assert_in_range(gft_timeline->status().first_frame, 1, 5990);
    assert_in_range(gft_timeline->status().bytes, 1, 1 << 20);
    seek_frame(gft_timeline->status().first_frame + 1);
    seek_frame(6000);
    assert_int_equal(script.mixture, mixture);
}

TEST(a_game_of_which_two_keyframes_fit_always_has_history) {
    script = (sundial_script){.ballast = 110000};
    start_as("{'modules': ['sundial'], 'history': 1}", SUNDIAL_PLAIN, (gft_runtime_desc){0});
    run_to(30);
    for (int frame = 31; frame <= 125; frame++) {
        gft_test_step(1);
        plain[frame] = script.mixture;
        REQUIRE(gft_timeline->status().first_frame + 30 <= frame_now());
        REQUIRE(gft_timeline->status().bytes <= 1 << 20);
    }
    seek_frame(95);
    assert_int_equal(frame_now(), 95);
    assert_plain();
}

TEST(a_seek_does_not_cost_a_game_its_only_keyframe) {
    script = (sundial_script){.ballast = 200000};
    start_as("{'modules': ['sundial'], 'history': 1}", SUNDIAL_PLAIN, (gft_runtime_desc){0});
    run_to(50);
    seek_frame(40);
    assert_int_equal(script.score, 40);
}

TEST(a_game_larger_than_the_budget_is_told_once_and_runs) {
    script = (sundial_script){.ballast = 300000};
    start_as("{'modules': ['sundial'], 'history': 1}", SUNDIAL_PLAIN, (gft_runtime_desc){0});
    run_to(2000);
    assert_int_equal(mode_now(), GFT_TIMELINE_OFF);
    assert_int_equal(count_of(gft_test_log(), "Raise \"history\" in the set"), 1);
}

TEST(a_reset_begins_history_anew) {
    start();
    run_to(50);
    seek_frame(20);
    gft_host->reset("sundial");
    gft_test_step(10);
    const gft_timeline_status status = gft_timeline->status();
    assert_int_equal(status.mode, GFT_TIMELINE_LIVE);
    assert_int_equal(status.first_frame, 20);
    seek_frame(25);
    assert_int_equal(script.score, 5);
}

TEST(steps_that_are_run_at_once_give_what_frames_would_and_say_nothing) {
    start();
    run_to(5);
    const gft_snapshot before = gft_capture->take(NULL);
    const uint64_t checksum = gft_capture->checksum(before);
    REQUIRE(gft_capture->run_steps(20, NULL));
    assert_int_equal(script.score, 25);
    assert_int_equal(frame_now(), 5);
    assert_lacks(gft_test_log(), "step 10.");
    const uint64_t later = gft_capture->checksum((gft_snapshot){0});
    assert_int_not_equal(later, checksum);
    REQUIRE(gft_capture->restore(before, NULL));
    assert_int_equal(gft_capture->checksum((gft_snapshot){0}), checksum);
    REQUIRE(gft_capture->run_steps(20, NULL));
    assert_int_equal(gft_capture->checksum((gft_snapshot){0}), later);
    gft_capture->discard(before);
    assert_int_equal(gft_capture->checksum(before), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_seek_gives_the_game_of_that_step_and_going_on_gives_the_same_future),
        WITH_ENGINE(a_held_game_changes_nothing_and_a_rerun_says_nothing_twice),
        WITH_ENGINE(what_history_lacks_is_refused_with_what_it_has),
        WITH_ENGINE(a_seek_stops_between_two_steps_of_a_frame),
        WITH_ENGINE(a_tools_pause_is_part_of_history_and_going_on_ends_it),
        WITH_ENGINE(steps_past_the_end_of_history_are_live),
        WITH_ENGINE(each_span_runs_with_the_build_and_the_settings_that_it_had),
        WITH_ENGINE(a_build_that_comes_while_the_game_is_held_runs_when_it_goes_on),
        WITH_ENGINE(a_loop_plays_its_span_with_its_input_and_the_newest_build),
        WITH_ENGINE(a_static_variable_is_named_by_its_frame_and_field_once),
        WITH_ENGINE(what_happens_only_once_is_found_by_the_frames_checksums),
        WITH_ENGINE(the_games_own_snapshots_rewind_with_it),
        WITH_ENGINE(jobs_are_heard_from_in_the_frames_in_which_they_were),
        WITH_ENGINE(a_job_that_writes_its_result_to_the_state_is_no_divergence),
        WITH_ENGINE(history_keeps_to_its_budget_and_thins_with_age),
        WITH_ENGINE(the_oldest_history_goes_when_thinning_is_not_enough),
        WITH_ENGINE(a_game_of_which_two_keyframes_fit_always_has_history),
        WITH_ENGINE(a_seek_does_not_cost_a_game_its_only_keyframe),
        WITH_ENGINE(a_game_larger_than_the_budget_is_told_once_and_runs),
        WITH_ENGINE(a_reset_begins_history_anew),
        WITH_ENGINE(steps_that_are_run_at_once_give_what_frames_would_and_say_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
