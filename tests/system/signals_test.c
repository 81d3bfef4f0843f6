// A closed terminal and a closed pipe end a run in order.
// Labels: only-linux
#include "support/compile.h"

#include <signal.h>
#include <unistd.h>

// It logs in every frame, and its `shutdown` logs too before it writes the file "saved".
static void write_game(void) {
    compile("game", CODE(
        static void update(void) { gft_log_info("a frame"); }
        static void shutdown(void) {
            gft_log_info("saving");
            gft_platform->write_file("saved", gft_bytes_of("yes"), NULL);
        }
        GFT_MODULE(game, uses(platform), update, shutdown);));
    sandbox_write_json("graft.json", "{'modules': ['memory', 'game']}");
}

TEST(a_closed_terminal_runs_shutdown) {
    write_game();
    process game = launch(GRAFT, "run", ".");
    assert_int_equal(kill(game.id, SIGHUP), 0);
    process_succeeded(process_wait(&game));
    assert_string_equal(sandbox_read("saved"), "yes");
}

TEST(a_run_under_nohup_outlives_its_terminal) {
    write_game();
    process game = launch("nohup", GRAFT, "run", ".");
    assert_int_equal(kill(game.id, SIGHUP), 0);
    run_ok(GRAFT, "reset", "game", "--pid", sandbox_format("%d", game.id));
    process_await(&game, "module.reset");
    process_succeeded(process_stop(&game));
}

static void assert_head_ends_the_run(const char *options) {
    write_game();
    run_ok(
        "sh", "-c",
        sandbox_format(
            "{ timeout -s KILL 120 \"$0\" run . %s 2>&1; echo $? > status; } | head -n 3", options),
        GRAFT);
    assert_string_equal(sandbox_read("saved"), "yes");
    assert_string_equal(sandbox_read("status"), "0\n");
}

TEST(a_closed_pipe_runs_shutdown) {
    assert_head_ends_the_run("");
}

TEST(a_closed_pipe_ends_a_run_with_the_inspector_too) {
    if (access(TEST_MODULE_DIR "/http" DOT_LIBRARY, F_OK) != 0) {
        skip();
    }
    assert_head_ends_the_run("--inspect 0");
}

int main(void) {
    // Children inherit an ignored signal, and whatever started this test may ignore these.
    (void)signal(SIGHUP, SIG_DFL);
    (void)signal(SIGPIPE, SIG_DFL);
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_closed_terminal_runs_shutdown),
        WITH_PROCESSES(a_run_under_nohup_outlives_its_terminal),
        WITH_PROCESSES(a_closed_pipe_runs_shutdown),
        WITH_PROCESSES(a_closed_pipe_ends_a_run_with_the_inspector_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
