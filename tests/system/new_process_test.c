// What a new process takes over besides the world, and the edits that need one.
// Labels: only-linux needs-window needs-http
#include "blundering.h"
#include "display.h"
#include "inspected.h"
#include "support/compile.h"

#include <signal.h>
#include <unistd.h>

static void move_game(process *played) {
    run_ok(GRAFT, "reset", "--process", "--pid", sandbox_format("%d", played->id));
    process_await(played, "runtime.resumed");
}

static void kill_game(process *played) {
    machine_kill_stranger(process_game_id(played));
    process_await(played, "runtime.resumed");
}

// It logs what it holds when it is shut down.
static void write_holder(const char *declarations, const char *field, const char *options) {
    const char *source = sandbox_format(
        "#include <stdlib.h>\n%s\nGFT_STATE(Game, game, (int, score), (%s, node));\n" CODE(
            static void init(void) { game->node = calloc(1, 64); }
            static void update(void) { game->score += gft_frame->time()->frame == 0 ? 42 : 0; }
            static void shutdown(void) {
                gft_log_info("score %%d, %%zu bytes", game->score, sizeof *game->node);
                free(game->node);
            }) "GFT_MODULE(game, uses(frame), state(game), init, update, shutdown %s);",
        declarations, field, options);
    process_succeeded(try_compile("game", source, "-g"));
    sandbox_write_json("graft.json", "{'modules': ['game']}");
}

static void assert_edit_needs_move(const char *before, const char *after, const char *field,
                                   const char *options) {
    write_holder(before, field, options);
    process played = launch(GRAFT, "run", ".");
    write_holder(after, field, options);
    assert_contains(process_await(&played, "module.rejected"), "graft reset --process");
    move_game(&played);
    assert_contains(process_succeeded(process_stop(&played)).err, "score 42, 8 bytes");
}

TEST(an_edit_behind_a_pointer_is_taken_by_a_new_process) {
    assert_edit_needs_move("GFT_STRUCT(Node, (int, a));", "GFT_STRUCT(Node, (int, b), (int, a));",
                           "pointer(Node)", "");
}

TEST(an_edit_behind_a_foreign_pointer_is_noticed_and_taken_by_a_new_process) {
    assert_edit_needs_move("typedef struct { int a; } Node;", "typedef struct { int b, a; } Node;",
                           "foreign(Node)", "");
}

TEST(a_module_that_is_not_reloadable_is_replaced_by_a_new_process) {
    assert_edit_needs_move("typedef int Node;", "typedef double Node;", "foreign(Node)",
                           ", not_reloadable");
}

static void write_class(const char *compiler, const char *members, int speed) {
    sandbox_write("game.cpp", sandbox_format("#include <graft/graft.h>\n" CODE(
        namespace toy { struct Part { float mass; }; class Body { public: Part part; %s }; }
        GFT_STATE(Game, game, (foreign(toy::Body), body), (int, speed, %d));
        static void init() { game->body = new toy::Body; }
        static void shutdown() { delete game->body; }
        GFT_MODULE(game, state(game), init, shutdown);), members, speed));
    const char *include = "-I" TEST_SOURCE_DIR "/sdk/include";
    run_ok(compiler, "-std=c++20", "-g", "-shared", "-fPIC", include, "game.cpp", "-o", "new");
    sandbox_move("new", "game.so");
}

TEST(only_an_edit_that_changes_a_class_is_refused) {
    const char *const compilers[] = {"g++", "clang++"};
    sandbox_write_json("graft.json", "{'modules': ['game']}");
    for (size_t i = 0; i < GFT_COUNT(compilers); i++) {
        if (run("sh", "-c", "command -v $0", compilers[i]).status != 0) {
            continue;
        }
        write_class(compilers[i], "int x, y;", 1);
        process played = launch(GRAFT, "run", ".");
        write_class(compilers[i], "int x, y; int sum() { return x + y; }", 2);
        process_await(&played, "module.reloaded");
        write_class(compilers[i], "int y, x;", 2);
        assert_contains(process_await(&played, "module.rejected"), "layout of toy::Body");
        assert_contains(process_succeeded(process_stop(&played)).err,
                        "after an edit to their classes");
    }
}

TEST(the_inspector_comes_back_at_its_port_with_its_token) {
    game_start(NULL);
    kill_game(&game.child);
    assert_contains(
        curl("/api/status", "--header", sandbox_format("Authorization: Bearer %s", game.token)),
        "=> 200");
    game_stop();
}

TEST(a_game_that_has_gone_on_from_a_seek_comes_back_without_its_old_future) {
    write_blunderer(1, "");
    game_attend(launch(GRAFT, "run", ".", "--inspect", "0", "--record", "recording", "--dump",
                       "live dump"));
    for (int ticks = 0; ticks < 10; ticks++) {
        process_await(&game.child, "blunderer.tick");
    }
    const char *header = sandbox_format("Authorization: Bearer %s", game.token);
    assert_contains(curl("/api/seek", "--header", header, "--json", "{\"frame\": 5}"), "=> 200");
    assert_contains(curl("/api/resume", "--header", header, "--json", "{}"), "=> 200");
    assert_contains(curl("/api/status", "--header", header), "'paused': false");
    kill_game(&game.child);
    const char *log = game_stop();
    run_ok(GRAFT, "run", ".", "--headless", "--replay", "recording", "--dump", "dump");
    assert_dump_is(sandbox_read("live dump"), log);
}

static const char *window_geometry(void) {
    const char *text =
        run_ok("xdotool", "search", "--sync", "--name", "Wanderer", "getwindowgeometry").out;
    return strstr(text, "Position");
}

TEST(the_window_comes_back_at_its_place_and_size) {
    start_display();
    compile("game", CODE(
        static void update(void) { gft_log_info("%u wide", gft_window->size().width); }
        GFT_MODULE(game, uses(window), update);));
    sandbox_write_json("graft.json", "{'modules': ['window', 'game'], "
                                     "'settings': {'window': {'title': 'Wanderer'}}}");
    process played = launch(GRAFT, "run", ".", "--size", "100x100", "--fps", "30");
    run_ok("xdotool", "search", "--sync", "--name", "Wanderer", "windowmove", "--sync", "31", "17",
           "windowsize", "--sync", "203", "151");
    process_await_log(&played, "203 wide");
    const char *before = window_geometry();
    kill_game(&played);
    assert_string_equal(window_geometry(), before);
    process_succeeded(process_stop(&played));
}

TEST(the_builder_builds_again_only_if_a_source_has_been_saved) {
    write_holder("typedef int Node;", "foreign(Node)", "");
    sandbox_write_json("graft.json", "{'tools': ['builder'], 'modules': ['game'], 'settings': "
                                     "{'builder': {'command': ['true'], 'sources': ['game.c']}}}");
    process played = launch(GRAFT, "run", ".");
    kill_game(&played);
    move_game(&played);
    assert_int_equal(count_of(sandbox_read(played.news.path), "build.succeeded"), 1);
    const int child = process_game_id(&played);
    kill(child, SIGSTOP);
    sandbox_write("game.c", "saved while nothing watches");
    kill(child, SIGKILL);
    process_await(&played, "build.succeeded");
    process_succeeded(process_stop(&played));
}

static void await_state(int id, const char *state) {
    for (int looks = 0; !strstr(run_ok("cat", sandbox_format("/proc/%d/stat", id)).out, state);
         looks++) {
        REQUIRE(looks < 60000);
    }
}

TEST(the_two_processes_stop_and_continue_together) {
    write_blunderer(1, "");
    process played = launch(GRAFT, "run", ".");
    const int ids[] = {played.id, process_game_id(&played)};
    for (int i = 0; i < 2; i++) {
        kill(ids[i], SIGSTOP);
        await_state(ids[1 - i], ") T");
        kill(ids[i], SIGCONT);
        await_state(ids[1 - i], ") S");
    }
    kill(played.id, SIGUSR1);
    assert_int_equal(process_wait(&played).status, 128 + SIGUSR1);
    assert_lacks(sandbox_read(played.news.path), "module.faulted");
}

TEST(a_game_that_dies_in_init_starts_with_its_next_build) {
    compile("game", "#include <stdlib.h>\nstatic void init(void) { exit(0); }\n"
                    "GFT_MODULE(game, init);");
    sandbox_write_json("graft.json", "{'modules': ['game']}");
    process played = launch(GRAFT, "run", ".");
    assert_contains(sandbox_read(played.news.path), "game.c:3");
    write_holder("typedef int Node;", "foreign(Node)", "");
    process_await(&played, "module.reloaded");
    process_succeeded(process_stop(&played));
}

TEST(a_game_that_has_yet_to_be_built_joins_the_next_process) {
    sandbox_write("game.c", "");
    sandbox_write_json("graft.json", "{'tools': ['builder'], 'modules': ['game'], 'settings': "
                                     "{'builder': {'command': ['false'], 'sources': ['game.c']}}}");
    process played = launch(GRAFT, "run", ".");
    kill_game(&played);
    compile("game", "GFT_MODULE(game, uses(frame));");
    process_await(&played, "module.added");
    process_succeeded(process_stop(&played));
}

TEST(a_slow_load_that_is_sound_sets_nothing_off) {
    compile("game", "#include <poll.h>\nstatic void init(void) { poll(NULL, 0, 2500); }\n"
                    "GFT_MODULE(game, init);");
    sandbox_write_json("graft.json", "{'modules': ['game'], 'watchdog': 0.1}");
    assert_string_equal(run_ok(GRAFT, "run", ".", "--frames", "1", "--quiet").err, "");
}

TEST(an_assertion_in_assimp_fails_only_that_file) {
    if (access(TEST_MODULE_DIR "/assimp" DOT_LIBRARY, F_OK) != 0) {
        skip();
    }
    sandbox_write("quad.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                              "property float y\nproperty float z\nelement face 2\n"
                              "property list uchar int vertex_indices\nend_header\n"
                              "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n");
    compile("game", "static void init(void) { gft_model_request(\"quad.ply\"); }\n"
                    "GFT_MODULE(game, uses(resource), init);");
    sandbox_write_json("graft.json", "{'modules': ['memory', 'resource', 'image', 'model', "
                                     "'assimp', 'game'], 'content': ['.']}");
    // What assimp had allocated when it aborted is beyond anyone's reach.
    process played = launch("env", "LSAN_OPTIONS=detect_leaks=0", GRAFT, "run", ".");
    assert_contains(process_await(&played, "resource.failed"), "quad.ply");
    sandbox_edit("quad.ply", "vertex 3", "vertex 4");
    process_await(&played, "resource.reloaded");
    process_succeeded(process_stop(&played));
    assert_lacks(sandbox_read(played.news.path), "module.faulted");
}

int main(void) {
    leave_desktop();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(an_edit_behind_a_pointer_is_taken_by_a_new_process),
        WITH_PROCESSES(an_edit_behind_a_foreign_pointer_is_noticed_and_taken_by_a_new_process),
        WITH_PROCESSES(a_module_that_is_not_reloadable_is_replaced_by_a_new_process),
        WITH_PROCESSES(only_an_edit_that_changes_a_class_is_refused),
        WITH_PROCESSES(the_inspector_comes_back_at_its_port_with_its_token),
        WITH_PROCESSES(a_game_that_has_gone_on_from_a_seek_comes_back_without_its_old_future),
        WITH_DISPLAY(the_window_comes_back_at_its_place_and_size),
        WITH_PROCESSES(the_builder_builds_again_only_if_a_source_has_been_saved),
        WITH_PROCESSES(the_two_processes_stop_and_continue_together),
        WITH_PROCESSES(a_game_that_dies_in_init_starts_with_its_next_build),
        WITH_PROCESSES(a_game_that_has_yet_to_be_built_joins_the_next_process),
        WITH_PROCESSES(a_slow_load_that_is_sound_sets_nothing_off),
        WITH_PROCESSES(an_assertion_in_assimp_fails_only_that_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
