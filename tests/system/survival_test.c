// What only a whole process shows: its private files, its end, and being stopped or debugged.
// Labels: only-linux
#include "support/compile.h"
#include "support/machine.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

static void write_game(const char *in_update) {
    compile("game", sandbox_format(
                        "#include <stdlib.h>\n#include <time.h>\nstatic void update(void) { %s; }\n"
                        "GFT_MODULE(game, uses(platform), uses(frame), update);",
                        in_update));
    sandbox_write_json("graft.json", "{'modules': ['game'], 'watchdog': 0.2}");
}

static const char *own_temporary_folder(void) {
    mkdir(sandbox_path("temporary"), 0700);
    return sandbox_format("TMPDIR=%s", sandbox_path("temporary"));
}

static int private_folders(void) {
    return count_of(run_ok("ls", "temporary").out, "graft-run-");
}

TEST(two_runs_of_one_game_keep_apart_and_leave_nothing_behind) {
    write_game("");
    process first = launch("env", own_temporary_folder(), GRAFT, "run", ".");
    process second = launch("env", own_temporary_folder(), GRAFT, "run", ".");
    assert_int_equal(private_folders(), 2);
    write_game("(void)1");
    process_await(&first, "module.reloaded");
    process_await(&second, "module.reloaded");

    const outcome ambiguous = run("env", own_temporary_folder(), GRAFT, "reset");
    assert_int_equal(ambiguous.status, 1);
    assert_contains(ambiguous.err, sandbox_format("--pid %d ", second.id));
    run_ok("env", own_temporary_folder(), GRAFT, "reset", "game", "--pid",
           sandbox_format("%d", second.id));
    process_await(&second, "module.reset");
    assert_lacks(process_succeeded(process_stop(&first)).err, "reset");
    assert_int_equal(private_folders(), 1);
    assert_contains(run("env", own_temporary_folder(), GRAFT, "reset", "gmae").err,
                    "did you mean \"game\"?");

    kill(second.id, SIGKILL);
    process_wait(&second);
    assert_int_equal(private_folders(), 1);
    run_ok("env", own_temporary_folder(), GRAFT, "run", ".", "--frames", "1");
    assert_int_equal(private_folders(), 0);
    assert_contains(run("env", own_temporary_folder(), GRAFT, "reset").err, "no running game");
}

TEST(a_run_outlives_the_removal_of_its_private_folder) {
    write_game("");
    process child = launch("env", own_temporary_folder(), GRAFT, "run", ".");
    for (int round = 0; round < 2; round++) {
        // The game writes keyframes there meanwhile, so a folder may not stay empty until it goes.
        for (int tries = 0; !machine_remove(sandbox_path("temporary")); tries++) {
            REQUIRE(tries < 5000);
        }
        write_game(sandbox_format("gft_log_debug(\"%d\")", round));
        process_await(&child, "module.reloaded");
        // The sweep of another run must leave the new folder alone.
        run_ok("env", own_temporary_folder(), GRAFT, "run", ".", "--frames", "1");
        assert_int_equal(private_folders(), 1);
        for (int tries = 0; run("env", own_temporary_folder(), GRAFT, "reset").status != 0;
             tries++) {
            REQUIRE(tries < 5000);
        }
        process_await(&child, "module.reset");
    }
    assert_lacks(process_succeeded(process_stop(&child)).err, "error");
    assert_int_equal(private_folders(), 0);
}

TEST(the_exit_status_tells_whether_a_fault_was_recovered) {
    write_game("");
    process child = launch(GRAFT, "run", ".");
    write_game("abort()");
    process_await(&child, "module.rolled_back");
    process_succeeded(process_stop(&child));
    child = launch(GRAFT, "run", ".", "--frames", "3");
    assert_int_equal(process_stop(&child).status, 1);
    assert_int_equal(run(GRAFT, "run", ".", "--no-watch").status, 1);
}

// With a supervisor, a new process then waits for the next build.
static void assert_needs_new_process(const char *without_supervisor, const char *with) {
    const outcome result = run(GRAFT, "run", ".", "--threads", "2", "--no-watch");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, without_supervisor);
    process child = launch(GRAFT, "run", ".", "--threads", "2");
    assert_contains(sandbox_read(child.err_path), "game.c:4");
    assert_contains(sandbox_read(child.err_path), with);
    write_game("");
    process_await(&child, "module.reloaded");
    process_succeeded(process_stop(&child));
}

TEST(a_fault_with_a_lock_held_ends_the_process_instead_of_hanging_it) {
    write_game("gft_platform->lock(gft_platform->create_lock()); abort()");
    assert_contains(run(GRAFT, "run", ".", "--no-watch").err, "game.c:4");
    assert_needs_new_process("It held a lock", "It held a lock");
}

TEST(a_runaway_recursion_that_logs_is_survived) {
    write_game(
        "volatile char frame[4000] = {0}; gft_log_info(\"deeper\"); update(); (void)frame[0]");
    process child = launch(GRAFT, "run", ".");
    assert_contains(sandbox_read(child.news.path), "stack overflow");
    write_game("");
    process_await(&child, "module.reloaded");
    process_succeeded(process_stop(&child));
}

TEST(a_double_free_that_locks_the_heap_ends_the_process_instead_of_hanging_it) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // the sanitizer has its own heap, and ends the process itself
#endif
    write_game(
        "char *volatile a = malloc(5000), *volatile b = malloc(5000); free(a); free(a); free(b)");
    assert_needs_new_process("heap locked", "double free");
}

// Each frame stops the process in the middle of `update`, for longer than the watchdog's limit.
TEST(the_watchdog_ignores_time_in_which_the_process_was_stopped) {
    write_game("int raise(int); raise(19); for (volatile int i = 0; i < 5000000; i++) {}");
    process child =
        process_start((const char *const[]){GRAFT, "run", ".", "--frames", "1", "--quiet", NULL});
    int status = 0;
    REQUIRE(waitpid(child.id, &status, WUNTRACED) == child.id && WIFSTOPPED(status));
    run_ok("sleep", "0.6"); // the pause is the input here, not a wait for something
    kill(child.id, SIGCONT);
    assert_string_equal(process_succeeded(process_wait(&child)).err, "");
}

TEST(the_watchdog_stays_quiet_under_a_debugger) {
    write_game("const clock_t end = clock() + CLOCKS_PER_SEC * 7 / 10; while (clock() < end) { for "
               "(volatile int i = 0; i < 99999; i++) {} }");
    process child = launch(GRAFT, "run", ".", "--frames", "1");
    assert_contains(process_stop(&child).err, "endless loop");
    const outcome debugged = run_ok("env", "ASAN_OPTIONS=detect_leaks=0", "gdb", "-nx", "-batch",
                                    "-ex", "run", "--args", GRAFT, "run", ".", "--frames", "1");
    assert_contains(debugged.out, "exited normally");
    assert_lacks(debugged.err, "endless loop");
    assert_lacks(debugged.err, "the game runs in process");
}

TEST(a_breakpoint_binds_in_the_new_code) {
    write_game("");
    sandbox_copy("game.so", "old.so");
    compile("game",
            "static void only_in_the_new_build(void) {\ngft_host->quit(true);\n}\n"
            "static void update(void) { only_in_the_new_build(); } GFT_MODULE(game, update);");
    run_ok("sh", "-c", "mv game.so new.so && mv old.so game.so");
    const outcome result =
        run_ok("env", "ASAN_OPTIONS=detect_leaks=0", "gdb", "-nx", "-batch", "-ex",
               "set breakpoint pending on", "-ex", "tbreak update", "-ex",
               "break only_in_the_new_build", "-ex", "run", "-ex", "shell mv new.so game.so", "-ex",
               "continue", "-ex", "continue", "--args", GRAFT, "run", ".");
    assert_contains(result.out, "Breakpoint 2, only_in_the_new_build () at game.c:");
    assert_contains(result.out, "exited normally");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(two_runs_of_one_game_keep_apart_and_leave_nothing_behind),
        WITH_PROCESSES(the_exit_status_tells_whether_a_fault_was_recovered),
        WITH_PROCESSES(a_fault_with_a_lock_held_ends_the_process_instead_of_hanging_it),
        WITH_PROCESSES(a_runaway_recursion_that_logs_is_survived),
        WITH_PROCESSES(a_double_free_that_locks_the_heap_ends_the_process_instead_of_hanging_it),
        WITH_PROCESSES(the_watchdog_ignores_time_in_which_the_process_was_stopped),
        WITH_PROCESSES(the_watchdog_stays_quiet_under_a_debugger),
        WITH_PROCESSES(a_breakpoint_binds_in_the_new_code),
        WITH_PROCESSES(a_run_outlives_the_removal_of_its_private_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
