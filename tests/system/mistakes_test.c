// The mistakes that end a process, or hang it, leave the world as an undisturbed run has it.
#include "blundering.h"

// Under a sanitizer, the heap is the sanitizer's own, which ends the run over its misuse. Wine's
// takes no notice of a double free.
#ifdef __SANITIZE_ADDRESS__
enum { HAS_PLAIN_HEAP = false };
#else
enum { HAS_PLAIN_HEAP = !TEST_ON_WINDOWS };
#endif

static const char *const places[] = {"update", "system", "listener", "observer", "loader", "job"};

// Returns the run's log.
static const char *survive_bad_edit(const char *expected, const char *mistake, const char *place) {
    plan_bad_edit(mistake, place);
    const char *log = run_ok(COUNTED_RUN, "--threads", "4", "--events", "events").err;
    assert_dump_is(expected, log);
    const char *events = sandbox_read("events");
    const char *fault = strstr(events, "\"module.faulted\"");
    REQUIRE(fault);
    assert_contains(fault, "\"runtime.resumed\"");
    assert_contains(fault, "\"module.rolled_back\"");
    assert_int_equal(count_of(events, "\"runtime.started\""), 1);
    assert_int_equal(count_of(events, "\"blunderer.tick\""), 8);
    return log;
}

static void assert_survived_everywhere(const char *mistake, const char *words) {
    const char *expected = undisturbed_dump();
    for (size_t i = 0; i < (TEST_ON_WINDOWS ? 2 : GFT_COUNT(places)); i++) {
        const char *log = survive_bad_edit(expected, mistake, places[i]);
        assert_contains(log, "the module \"blunderer\" faulted");
        assert_contains(log, words);
        assert_contains(log, TEST_ON_WINDOWS ? "blunderer" : "blunderer.c:");
        assert_int_equal(count_of(sandbox_read("events"), "\"module.faulted\""), 1);
    }
}

TEST(a_write_past_the_state_is_undone) {
    assert_survived_everywhere("state_overrun", "past the end of its state");
}

TEST(a_write_past_a_block_is_undone) {
    if (!HAS_PLAIN_HEAP) {
        skip();
    }
    assert_survived_everywhere("heap_overrun", "invalid memory access");
}

TEST(a_double_free_is_undone) {
    if (!HAS_PLAIN_HEAP) {
        skip();
    }
    assert_survived_everywhere("double_free", "double free");
}

TEST(a_fault_with_a_lock_held_is_undone) {
    assert_survived_everywhere("lock", "held a lock");
}

TEST(exit_is_undone) {
    assert_survived_everywhere("exit", "call of `exit`");
}

TEST(sudden_exit_is_undone) {
    assert_survived_everywhere("_Exit", TEST_ON_WINDOWS ? "call of `exit`" : "call of `_Exit`");
}

TEST(a_build_that_kills_its_process_is_blamed_the_second_time) {
    const char *expected = undisturbed_dump();
    for (size_t i = 0; i < (TEST_ON_WINDOWS ? 1 : GFT_COUNT(places)); i++) {
        survive_bad_edit(expected, "kill", places[i]);
        assert_int_equal(count_of(sandbox_read("events"), "\"module.faulted\""), 2);
    }
}

TEST(a_blocked_call_is_undone) {
    const char *log = survive_bad_edit(undisturbed_dump(), "block", "system");
    assert_contains(log, "faulted in `drift`: blocked call");
}

TEST(a_loop_around_other_code_is_traced_to_its_line) {
    const char *expected = undisturbed_dump();
    plan_bad_edit("loop", "update");
    const char *log = run_ok(COUNTED_RUN).err;
    assert_contains(log, "endless loop");
    assert_contains(log, TEST_ON_WINDOWS ? "blunderer" : "blunderer.c:");
    assert_dump_is(expected, log);
}

// With one thread the entities are made. On a worker they are refused.
TEST(a_spawn_loop_in_a_loader_or_a_job_is_undone) {
    const char *expected = undisturbed_dump();
    for (int i = 0; i < 4; i++) {
        plan_bad_edit("spawn", i % 2 ? "job" : "loader");
        const char *log =
            run_ok(COUNTED_RUN, "--threads", i < 2 ? "1" : "4", "--set", "ecs.spawn_limit=8",
                   "--set", i < 2 ? "blunderer.awaits_job=true" : "blunderer.awaits_job=false")
                .err;
        assert_contains(log, "endless loop");
        assert_contains(log, TEST_ON_WINDOWS ? "blunderer" : "blunderer.c:");
        assert_dump_is(expected, log);
    }
}

// With one thread, a job runs only after the frame that has started it.
TEST(the_fault_of_a_job_that_outlasts_the_last_frame_is_undone) {
    const char *expected = undisturbed_dump();
    const char *const mistakes[] = {"abort", "exit"};
    for (size_t i = 0; i < GFT_COUNT(mistakes); i++) {
        plan_bad_edit(mistakes[i], "job");
        assert_dump_is(expected, run_ok(COUNTED_RUN, "--threads", "1", "--set",
                                        "blunderer.frame=79", "--set", "blunderer.awaits_job=false")
                                     .err);
    }
}

TEST(a_crash_in_a_fork_of_the_game_ends_only_the_fork) {
    if (TEST_ON_WINDOWS) {
        skip();
    }
    const char *expected = undisturbed_dump();
    plan_bad_start("fork", "update");
    assert_dump_is(expected, run_ok(COUNTED_RUN, "--events", "events").err);
    assert_lacks(sandbox_read("events"), "module.faulted");
}

TEST(a_fault_with_a_mutex_held_is_undone) {
    if (TEST_ON_WINDOWS) {
        skip();
    }
    assert_survived_everywhere("mutex", "held a lock");
}

TEST(another_lock_that_a_fault_has_left_held_costs_only_the_process) {
    plan_bad_edit("semaphore", "update");
    const char *log = run_ok(COUNTED_RUN, "--events", "events").err;
    assert_contains(log, "a lock that an earlier fault has left held");
    assert_int_equal(count_of(sandbox_read("events"), "\"blunderer.tick\""), 8);
    assert_lacks(sandbox_read("events"), "module.suspended");
}

TEST(a_leak_is_ended_at_the_limit_of_memory) {
    if (!HAS_PLAIN_HEAP) {
        skip();
    }
    const char *expected = undisturbed_dump();
    const char *const limits[] = {"-m 300000", "-v 1000000"};
    for (size_t i = 0; i < GFT_COUNT(limits); i++) {
        plan_bad_edit("leak", "update");
        const char *log = run_ok("sh", "-c", sandbox_format("ulimit %s; exec \"$@\"", limits[i]),
                                 "sh", COUNTED_RUN, "--threads", "2")
                              .err;
        assert_contains(log, "out of memory");
        assert_contains(log, "blunderer.c:");
        assert_dump_is(expected, log);
    }
}

TEST(with_no_good_build_the_game_waits_for_the_next) {
    const char *expected = undisturbed_dump();
    const char *const waiting_places[] = {"update", "system", "job"};
    for (size_t i = 0; i < GFT_COUNT(waiting_places); i++) {
        plan_bad_start("exit", waiting_places[i]);
        process game = launch(COUNTED_RUN);
        assert_contains(process_await(&game, "module.faulted"), "\"blunderer\"");
        process_await(&game, "runtime.resumed");
        save_fix();
        assert_dump_is(expected, process_succeeded(process_wait(&game)).err);
        assert_int_equal(count_of(sandbox_read(game.news.path), "\"module.faulted\""), 1);
    }
}

TEST(a_file_that_ends_the_process_is_not_tried_again_until_it_changes) {
    plan_bad_start("_Exit", "loader");
    process game = launch(GRAFT, "run", ".");
    assert_contains(process_await(&game, "module.faulted"), "first.riddle");
    assert_contains(process_await(&game, "resource.failed"), "not tried again until it changes");
    process_await(&game, "blunderer.tick");
    assert_string_equal(sandbox_read("tries"), "x");
    sandbox_write("first.riddle", "solved");
    process_await(&game, "resource.reloaded");
    process_succeeded(process_stop(&game));
}

TEST(a_loader_that_aborts_fails_only_that_file_also_in_the_next_process) {
    plan_bad_start("abort", "loader");
    process game = launch(GRAFT, "run", ".");
    assert_contains(process_await(&game, "resource.failed"), "faulted in `riddle`: abort");
    process_await(&game, "blunderer.tick");
    run_ok(GRAFT, "reset", "--process", "--pid", sandbox_format("%d", game.id));
    process_await(&game, "runtime.resumed");
    process_await(&game, "blunderer.tick");
    process_succeeded(process_stop(&game));
    assert_string_equal(sandbox_read("tries"), "x");
    assert_lacks(sandbox_read(game.news.path), "module.faulted");
}

// They run side by side, since each takes its time before it counts as endless.
TEST(saving_a_fix_gets_through_a_job_that_never_ends) {
    const char *const threads[] = {"1", "4"};
    process games[GFT_COUNT(threads)];
    write_blunderer(2, "'mistake': 'block', 'place': 'job', 'awaits_job': false, 'frame': 10");
    for (size_t i = 0; i < GFT_COUNT(games); i++) {
        games[i] = launch(GRAFT, "run", ".", "--threads", threads[i], "--verbose");
        process_await_log(&games[i], "it makes its mistake");
    }
    save_fix();
    for (size_t i = 0; i < GFT_COUNT(games); i++) {
        assert_contains(process_await(&games[i], "module.faulted"), "never ends");
        process_await(&games[i], "module.reloaded");
        process_await(&games[i], "blunderer.tick");
        process_succeeded(process_stop(&games[i]));
    }
}

// The frames go on for longer than a build is new, before the job counts as endless.
TEST(a_new_build_whose_job_never_ends_is_undone) {
    write_blunderer(1, "");
    run_ok(COUNTED_RUN, "--frames", "420");
    const char *expected = sandbox_read("dump");
    sandbox_remove("dump");
    plan_bad_edit("block", "job");
    process game = launch(COUNTED_RUN, "--frames", "420", "--fps", "60", "--threads", "4", "--set",
                          "blunderer.awaits_job=false", "--verbose");
    process_await_log(&game, "it makes its mistake");
    save_fix();
    assert_dump_is(expected, process_succeeded(process_wait(&game)).err);
}

TEST(one_interrupt_gets_through_whatever_hangs) {
    process games[GFT_COUNT(places)];
    write_blunderer(2, "'mistake': 'block', 'awaits_job': false, 'frame': 10");
    for (size_t i = 0; i < GFT_COUNT(places); i++) {
        games[i] = launch(GRAFT, "run", ".", "--set",
                          sandbox_format("blunderer.place=%s", places[i]), "--verbose");
        process_await_log(&games[i], "it makes its mistake");
        machine_interrupt(games[i].id);
    }
    for (size_t i = 0; i < GFT_COUNT(places); i++) {
        const outcome result = process_wait(&games[i]);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "the module \"blunderer\" faulted");
        assert_int_equal(count_of(result.err, "the game runs in process"), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_write_past_the_state_is_undone),
        WITH_PROCESSES(a_write_past_a_block_is_undone),
        WITH_PROCESSES(a_double_free_is_undone),
        WITH_PROCESSES(a_fault_with_a_lock_held_is_undone),
        WITH_PROCESSES(exit_is_undone),
        WITH_PROCESSES(sudden_exit_is_undone),
        WITH_PROCESSES(a_build_that_kills_its_process_is_blamed_the_second_time),
        WITH_PROCESSES(a_blocked_call_is_undone),
        WITH_PROCESSES(a_loop_around_other_code_is_traced_to_its_line),
        WITH_PROCESSES(a_spawn_loop_in_a_loader_or_a_job_is_undone),
        WITH_PROCESSES(the_fault_of_a_job_that_outlasts_the_last_frame_is_undone),
        WITH_PROCESSES(a_crash_in_a_fork_of_the_game_ends_only_the_fork),
        WITH_PROCESSES(a_fault_with_a_mutex_held_is_undone),
        WITH_PROCESSES(another_lock_that_a_fault_has_left_held_costs_only_the_process),
        WITH_PROCESSES(a_leak_is_ended_at_the_limit_of_memory),
        WITH_PROCESSES(with_no_good_build_the_game_waits_for_the_next),
        WITH_PROCESSES(a_file_that_ends_the_process_is_not_tried_again_until_it_changes),
        WITH_PROCESSES(a_loader_that_aborts_fails_only_that_file_also_in_the_next_process),
        WITH_PROCESSES(saving_a_fix_gets_through_a_job_that_never_ends),
        WITH_PROCESSES(a_new_build_whose_job_never_ends_is_undone),
        WITH_PROCESSES(one_interrupt_gets_through_whatever_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
