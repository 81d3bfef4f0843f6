// The supervisor stands in for the game's process, and nothing outside shows that one was lost.
#include "blundering.h"

static const char *id_of(const process *game) {
    return sandbox_format("%d", game->id);
}

TEST(the_files_of_a_run_that_lost_a_process_are_whole) {
    const char *expected = undisturbed_dump();
    plan_bad_edit("exit", "update");
    const char *log = run_ok(COUNTED_RUN, "--record", "recording", "--trace", "trace").err;
    assert_dump_is(expected, log);
    assert_string_equal(sandbox_read("recording"), sandbox_read("plain recording"));
    const char *trace = sandbox_read("trace");
    assert_int_equal(count_of(trace, "traceEvents"), 1);
    assert_int_equal(count_of(trace, "\n]}"), 1);
    assert_contains(trace, "{\"number\":3}");
    assert_contains(trace, "{\"number\":70}");
}

TEST(a_replay_goes_on_in_the_next_process) {
    const char *expected = undisturbed_dump();
    plan_bad_edit("exit", "update");
    const char *log =
        run_ok(GRAFT, "run", ".", "--headless", "--replay", "plain recording", "--dump", "dump")
            .err;
    assert_contains(log, "the game runs in process");
    assert_dump_is(expected, log);
}

// Its frames are as long as they happen to be, and its seed is any.
TEST(the_recording_of_a_live_run_that_moved_gives_its_world) {
    write_blunderer(1, "");
    process game = launch(GRAFT, "run", ".", "--record", "recording", "--dump", "live dump");
    for (int move = 0; move < 2; move++) {
        process_await(&game, "blunderer.tick");
        run_ok(GRAFT, "reset", "--process", "--pid", id_of(&game));
        process_await(&game, "runtime.resumed");
    }
    const char *log = process_succeeded(process_stop(&game)).err;
    assert_lacks(sandbox_read(game.news.path), "module.faulted");
    run_ok(GRAFT, "run", ".", "--headless", "--replay", "recording", "--dump", "dump");
    assert_dump_is(sandbox_read("live dump"), log);
}

TEST(a_killed_game_comes_back_on_the_same_builds_however_often) {
    const char *expected = undisturbed_dump();
    write_blunderer(1, "");
    process game = launch(COUNTED_RUN, "--fps", "60");
    for (int kills = 0; kills < 3; kills++) {
        process_await(&game, "blunderer.tick");
        machine_kill_stranger(process_game_id(&game));
        process_await(&game, "module.faulted");
        process_await(&game, "runtime.resumed");
    }
    assert_dump_is(expected, process_succeeded(process_wait(&game)).err);
    assert_int_equal(count_of(sandbox_read(game.news.path), "\"blunderer.tick\""), 8);
    assert_lacks(sandbox_read(game.news.path), "rolled_back");
}

TEST(a_killed_supervisor_leaves_no_orphan) {
    write_blunderer(2, "'mistake': 'block', 'place': 'job', 'frame': 1");
    process game = launch(GRAFT, "run", ".");
    const int child = process_game_id(&game);
    assert_int_not_equal(child, game.id);
    machine_kill(game.id);
    process_wait(&game);
    machine_await_stranger(child);
}

TEST(a_run_that_does_not_watch_has_no_child_and_ends_with_its_game) {
    plan_bad_start("_Exit", "update");
    const outcome result = run(GRAFT, "run", ".", "--no-watch", "--frames", "80", "--verbose");
    assert_int_equal(result.status, 3);
    assert_lacks(result.err, "the game runs in process");
}

TEST(reset_finds_the_run_by_either_id_after_a_move) {
    write_blunderer(1, "");
    process game = launch(GRAFT, "run", ".");
    run_ok(GRAFT, "reset", "--process", "--pid", id_of(&game));
    run_ok(GRAFT, "reset", "blunderer", "--pid", id_of(&game));
    process_await(&game, "module.reset");
    run_ok(GRAFT, "reset", "blunderer", "--pid", sandbox_format("%d", process_game_id(&game)));
    process_await(&game, "module.reset");
    assert_int_equal(run(GRAFT, "reset", "blunderer", "--process").status, 2);
    process_succeeded(process_stop(&game));
}

TEST(a_game_that_is_lost_while_its_set_is_broken_goes_on_when_that_is_mended) {
    write_blunderer(1, "");
    process game = launch(GRAFT, "run", ".");
    process_await(&game, "blunderer.tick");
    const char *set = sandbox_read("graft.json");
    sandbox_write("graft.json", "{");
    process_await(&game, "set.rejected");
    machine_kill_stranger(process_game_id(&game));
    process_await_log(&game, "has been saved again");
    sandbox_write("graft.json", set);
    process_await(&game, "runtime.resumed");
    process_succeeded(process_stop(&game));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(the_files_of_a_run_that_lost_a_process_are_whole),
        WITH_PROCESSES(a_replay_goes_on_in_the_next_process),
        WITH_PROCESSES(the_recording_of_a_live_run_that_moved_gives_its_world),
        WITH_PROCESSES(a_killed_game_comes_back_on_the_same_builds_however_often),
        WITH_PROCESSES(a_killed_supervisor_leaves_no_orphan),
        WITH_PROCESSES(a_run_that_does_not_watch_has_no_child_and_ends_with_its_game),
        WITH_PROCESSES(reset_finds_the_run_by_either_id_after_a_move),
        WITH_PROCESSES(a_game_that_is_lost_while_its_set_is_broken_goes_on_when_that_is_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
