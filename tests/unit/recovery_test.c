// Going back after a fault, and the recordings that keep the evidence.
// Labels: threaded arm64
#include "unit/sundial_run.h"

// The path in the log's last offer of a recording.
static const char *evidence_path(void) {
    const char *path = NULL;
    for (const char *at = gft_test_log(); (at = strstr(at, "--replay ")); at++) {
        path = at + strlen("--replay ");
    }
    REQUIRE(path);
    return sandbox_format("%.*s", (int)strcspn(path, "\n"), path);
}

static void assert_said_once(uint64_t frames) {
    for (uint64_t step = 0; step < frames; step += 10) {
        assert_int_equal(count_of(gft_test_log(), sandbox_format("step %d.", (int)step)), 1);
    }
    assert_int_equal(count_of(sandbox_read(".events"), "sundial.struck"), (frames + 9) / 10);
    assert_int_equal(script.polls, frames);
}

TEST(a_new_build_that_spoils_values_and_crashes_leaves_no_trace) {
    start_with((sundial_script){.crash_step = 150}, SUNDIAL_PLAIN);
    run_to(47);
    swap_in(SUNDIAL_SPOILING);
    run_to(150);
    assert_int_not_equal(script.mixture, plain[150]);
    gft_test_step(1);
    assert_int_equal(frame_now(), 151);
    assert_plain();
    gft_test_await_news("module.rolled_back");
    run_to(200);
    assert_plain();
    assert_said_once(200);
    seek_frame(100);
    assert_plain();
    assert_int_equal(count_marks(GFT_MARK_FAULT), 1);
}

TEST(settings_that_were_edited_under_a_bad_build_come_in_their_frame_again) {
    start_with((sundial_script){.crash_step = UINT64_MAX}, SUNDIAL_PLAIN);
    run_to(20);
    swap_in(SUNDIAL_SPOILING);
    run_to(30);
    sandbox_write_json("graft.json",
                       "{'modules': ['sundial'], 'settings': {'sundial': {'gain': 5}}}");
    gft_test_await_news("set.reloaded");
    const uint64_t edited = frame_now() - 1;
    script.crash_step = edited + 5;
    run_to(edited + 10);
    assert_contains(gft_test_log(), "back on its previous build");
    seek_frame(30);
    assert_plain();
}

TEST(a_later_fault_goes_back_to_the_start_of_its_frame) {
    start_with((sundial_script){.crash_step = 500}, SUNDIAL_GENEROUS);
    run_to(10);
    swap_in(SUNDIAL_CRASHING);
    run_to(503);
    assert_int_equal(script.score, 10 * 1001 + 490 + 3 * 1001);
    assert_said_once(503);
}

TEST(with_no_previous_build_the_game_waits_and_the_next_runs_that_frame) {
    start_with((sundial_script){.crash_step = 70}, SUNDIAL_CRASHING);
    gft_test_await_news("module.suspended");
    gft_test_step(5);
    assert_int_equal(mode_now(), GFT_TIMELINE_WAITING);
    assert_int_equal(frame_now(), 70);
    assert_int_equal(gft_frame->time()->step, 70);
    swap_in(SUNDIAL_SPOILING);
    assert_int_equal(mode_now(), GFT_TIMELINE_WAITING);
    swap_in(SUNDIAL_REARRANGED);
    assert_int_equal(frame_now(), 71);
    run_to(100);
    assert_plain();
    assert_said_once(100);
    assert_true(gft_test_stop());
}

TEST(when_the_previous_build_faults_too_the_game_waits_there_and_keeps_its_input) {
    start_with((sundial_script){.crash_step = 60}, SUNDIAL_CRASHING);
    run_to(50);
    script.crash_step = 80;
    swap_in(SUNDIAL_SPOILING);
    run_to(80);
    gft_test_step(1);
    assert_int_equal(mode_now(), GFT_TIMELINE_WAITING);
    assert_int_equal(frame_now(), 80);
    swap_in(SUNDIAL_PLAIN);
    run_to(100);
    assert_plain();
    assert_said_once(100);
}

TEST(a_waiting_game_can_be_sought_and_a_run_that_ends_so_has_failed) {
    start_with((sundial_script){.crash_step = 70}, SUNDIAL_CRASHING);
    gft_test_await_news("module.suspended");
    seek_frame(40);
    assert_plain();
    gft_frame->set_paused(false);
    gft_test_await_news("module.suspended");
    assert_int_equal(frame_now(), 70);
    assert_false(gft_test_stop());
}

TEST(a_game_with_pointers_is_told_once_and_has_no_frame_run_again) {
    start_with((sundial_script){.crash_step = 75, .keeps_pointer = true}, SUNDIAL_PLAIN);
    run_to(50);
    swap_in(SUNDIAL_SPOILING);
    run_to(75);
    const uint32_t updates = script.updates;
    gft_test_step(1);
    assert_int_equal(script.updates, updates + 1);
    assert_int_equal(script.score, 50 + 25 * 8 + 1);
    assert_int_equal(count_of(gft_test_log(), "keeps memory behind a pointer in Sundial"), 1);
}

TEST(a_recording_follows_the_run_through_seeks_and_faults) {
    start_with((sundial_script){.crash_step = 150}, SUNDIAL_PLAIN);
    gft_test_stop();
    start_as(SET, SUNDIAL_PLAIN, (gft_runtime_desc){.record_file = sandbox_path("run.replay")});
    run_to(100);
    seek_frame(64);
    gft_frame->set_paused(false);
    gft_frame->set_scale(2);
    run_to(80);
    swap_in(SUNDIAL_SPOILING);
    run_to(130);
    const uint64_t mixture = script.mixture;
    gft_test_stop();
    script.polls = 0;
    start_as(SET, SUNDIAL_PLAIN, (gft_runtime_desc){.replay_file = sandbox_path("run.replay")});
    run_to(120);
    seek_frame(70);
    gft_frame->set_paused(false);
    gft_test_run_to_end();
    assert_int_equal(frame_now(), 130);
    assert_int_equal(script.mixture, mixture);
    assert_int_equal(script.polls, 0);
}

TEST(a_faults_recording_faults_again_elsewhere_and_plays_on_a_mended_build) {
    start_with((sundial_script){.crash_step = 777}, SUNDIAL_CRASHING);
    gft_test_await_news("module.suspended");
    const char *path = evidence_path();
    gft_test_stop();
    start_as(SET, SUNDIAL_CRASHING, (gft_runtime_desc){.replay_file = path});
    assert_int_equal(frame_now(), 180);
    gft_test_await_news("module.suspended");
    assert_int_equal(frame_now(), 777);
    gft_test_stop();
    sandbox_install("sundial", SUNDIAL_REARRANGED);
    engine_start_as(SET, (gft_runtime_desc){.replay_file = path, .options.no_watch = true});
    gft_test_run_to_end();
    assert_int_equal(frame_now(), 778);
    assert_plain();
}

static void keep_some(sundial_script chosen) {
    start_with(chosen, SUNDIAL_PLAIN);
    run_to(700);
    seek_frame(690);
    gft_path written;
    REQUIRE(gft_timeline->keep(sandbox_path("kept.replay"), &written, NULL));
    assert_string_equal(written.text, sandbox_path("kept.replay"));
    gft_test_stop();
}

TEST(a_kept_recording_has_the_games_snapshots_and_ends_where_it_was_kept) {
    keep_some((sundial_script){.rewinds_itself = true});
    start_as(SET, SUNDIAL_PLAIN, (gft_runtime_desc){.replay_file = sandbox_path("kept.replay")});
    gft_test_run_to_end();
    assert_int_equal(frame_now(), 690);
    assert_plain();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_new_build_that_spoils_values_and_crashes_leaves_no_trace),
        WITH_ENGINE(settings_that_were_edited_under_a_bad_build_come_in_their_frame_again),
        WITH_ENGINE(a_later_fault_goes_back_to_the_start_of_its_frame),
        WITH_ENGINE(with_no_previous_build_the_game_waits_and_the_next_runs_that_frame),
        WITH_ENGINE(when_the_previous_build_faults_too_the_game_waits_there_and_keeps_its_input),
        WITH_ENGINE(a_waiting_game_can_be_sought_and_a_run_that_ends_so_has_failed),
        WITH_ENGINE(a_game_with_pointers_is_told_once_and_has_no_frame_run_again),
        WITH_ENGINE(a_recording_follows_the_run_through_seeks_and_faults),
        WITH_ENGINE(a_faults_recording_faults_again_elsewhere_and_plays_on_a_mended_build),
        WITH_ENGINE(a_kept_recording_has_the_games_snapshots_and_ends_where_it_was_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
