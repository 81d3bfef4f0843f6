// A user's project: `graft new`, the build on each save, the examples, and the tutorial's edits.
// Labels: only-linux
#include "support/compile.h"
#include "support/manual.h"
#include "support/process.h"

#include <fcntl.h>
#include <sys/stat.h>

#define SMALL "--headless", "--size", "160x90"

static const char *source_of(const char *path) {
    return sandbox_read(sandbox_format(TEST_SOURCE_DIR "/%s", path));
}

// Applies the next ```diff block of a page, whose lines come as removed, then added, then context.
static const char *apply_next_diff(const char *page, const char *file) {
    const char *line = strstr(page, "```diff\n");
    REQUIRE(line);
    const char *before = "";
    const char *after = "";
    for (line = strchr(line, '\n') + 1; line[0] != '`'; line = strchr(line, '\n') + 1) {
        const int length = (int)strcspn(line, "\n");
        before = line[0] == '+' ? before : sandbox_format("%s%.*s", before, length, line + 1);
        after = line[0] == '-' ? after : sandbox_format("%s%.*s", after, length, line + 1);
    }
    sandbox_edit(file, before, after);
    return line;
}

static const char *add_the_second_module(const char *page, process *game) {
    sandbox_write("mygame/src/score.h", manual_block("tutorial.md", "// src/score.h"));
    sandbox_write("mygame/src/scoreboard.c", manual_block("tutorial.md", "// src/scoreboard.c"));
    page = apply_next_diff(page, "mygame/CMakeLists.txt");
    run_ok(GRAFT, "check", "mygame"); // which ends only when the new library is whole
    page = apply_next_diff(page, "mygame/graft.json");
    process_await(game, "module.added");
    page = apply_next_diff(page, "mygame/src/mygame.c");
    process_await_log(game, "undefined reference to `gft_score'");
    page = apply_next_diff(page, "mygame/src/mygame.c");
    process_await(game, "module.reloaded");
    assert_lacks(sandbox_read(game->err_path), "the score is");
    run_ok(GRAFT, "reset", "--pid", sandbox_format("%d", game->id));
    process_await_log(game, "[scoreboard] the score is 10");
    return page;
}

static outcome follow_commands(const char *part) {
    return run(
        "sh", "-c",
        sandbox_format("set -e; graft() { \"$0\" \"$@\"; }\n%s", manual_block("tutorial.md", part)),
        GRAFT);
}

static const char *share_a_module(const char *page, process *game) {
    process_succeeded(follow_commands("--add-to"));
    assert_contains(process_await(game, "module.added"), "inventory");
    assert_contains(process_succeeded(follow_commands("ctest")).out, "component inventory_item");
    page = apply_next_diff(apply_next_diff(page, "mygame/src/mygame.c"), "mygame/src/mygame.c");
    process_await_log(game, "the coin was worth 5");
    page = apply_next_diff(page, "inventory/tests/inventory_test.c");
    assert_contains(follow_commands("ctest").out, "total() == 5 is false");
    page = apply_next_diff(page, "inventory/src/inventory.c");
    process_succeeded(follow_commands("ctest"));
    process_await_log(game, "reloaded inventory");
    return page;
}

TEST(the_tutorial_works_as_it_is_written) {
    const char *page = source_of("docs/tutorial.md");
    assert_contains(page, "graft new mygame\ngraft run mygame\n");
    run_ok(GRAFT, "new", "mygame");
    process game = launch(GRAFT, "run", "mygame", SMALL, "--dump", "world.json");
    assert_contains(sandbox_read("mygame/compile_commands.json"), "mygame.c");
    const char *const outcomes[] = {"module.reloaded", "module.reloaded",    "module.reloaded",
                                    "build.failed",    "module.rolled_back", "module.reloaded"};
    for (size_t i = 0; i < GFT_COUNT(outcomes); i++) {
        page = apply_next_diff(page, "mygame/src/mygame.c");
        process_await(&game, outcomes[i]);
    }
    page = apply_next_diff(page, "mygame/content/cube.material.json");
    process_await(&game, "resource.reloaded");
    assert_null(strstr(share_a_module(add_the_second_module(page, &game), &game), "```diff"));
    const char *log = process_succeeded(process_stop(&game)).err;
    assert_contains(log, "mygame: migrated Spin: new default for speed");
    assert_contains(log, "mygame: migrated Spin: added bounce");
    assert_contains(log, "\nsrc/mygame.c:");
    assert_contains(log, "null pointer dereference");
    assert_contains(sandbox_read("world.json"), "\"Spin\": {\"speed\": 360, \"bounce\": 0.5");
}

TEST(a_new_game_runs_from_a_moved_installed_tree_in_a_folder_with_an_awkward_name) {
    run_ok("cmake", "--install", TEST_BINARY_DIR, "--prefix", sandbox_path("first"));
    REQUIRE(rename(sandbox_path("first"), sandbox_path("moved tree")) == 0);
    const char *graft = sandbox_path("moved tree/bin/graft");
    assert_contains(run_ok(graft, "new", "mon \xc3\xa9t\xc3\xa9 2").out, "src/mon_t_2.c");
    run_ok(graft, "run", "mon \xc3\xa9t\xc3\xa9 2", SMALL, "--frames", "1", "--dump", "early.json");
    assert_lacks(sandbox_read("mon \xc3\xa9t\xc3\xa9 2/compile_commands.json"), TEST_SOURCE_DIR);

    REQUIRE(rename(sandbox_path("mon \xc3\xa9t\xc3\xa9 2"), sandbox_path("moved game")) == 0);
    run_ok(graft, "run", "moved game", SMALL, "--frames", "30", "--dump", "late.json");
    assert_contains(sandbox_read("late.json"), "\"Spin\"");
    assert_string_not_equal(sandbox_read("early.json"), sandbox_read("late.json"));
}

TEST(new_overwrites_nothing_and_avoids_a_built_in_name) {
    sandbox_write("taken/notes.txt", "mine");
    const outcome refusal = run(GRAFT, "new", "taken");
    assert_int_equal(refusal.status, 1);
    assert_contains(refusal.err, "not an empty folder");
    assert_string_equal(run_ok("ls", "-A", "taken").out, "notes.txt\n");
    run_ok(GRAFT, "new", "deep/er/scene");
    assert_contains(sandbox_read("deep/er/scene/src/scene_game.c"), "GFT_MODULE(scene_game,");
}

static void copy_example(const char *name) {
    run_ok("sh", "-c",
           sandbox_format("mkdir game && find '" TEST_SOURCE_DIR
                          "/sdk/examples/%s' -maxdepth 1 -type f -exec cp {} game \\;",
                          name));
}

TEST(the_first_example_is_short_runs_and_is_the_one_in_the_readme) {
    const char *source = source_of("sdk/examples/spinner/spinner.c");
    assert_true(count_of(source, "\n") < 30);
    assert_contains(source_of("README.md"), strstr(source, "#include"));
    copy_example("spinner");
    run_ok(GRAFT, "run", "game", SMALL, "--frames", "120", "--dump", "world.json");
    // Two seconds at 90 degrees a second is half a turn about Y.
    assert_contains(sandbox_read("world.json"), "\"rotation\": [0, 1, 0, ");
}

TEST(the_animation_example_lays_out_its_level_and_plays) {
    copy_example("animation");
    const char *content = TEST_SOURCE_DIR "/sdk/examples/animation/content";
    run_ok("cp", "-r", content, "game");
    sandbox_edit("game/content/yard.scene.json", "\"sky\": {}",
                 "\"overrides\": {\"Start\": {\"transform\": {\"position\": [3.9, 0, 0.4]}}}");
    const char *log =
        run_ok(GRAFT, "run", "game", SMALL, "--frames", "30", "--dump", "world.json").err;
    assert_contains(log, "the score is 5");
    assert_lacks(log, "error");
    assert_lacks(log, "warning");
    assert_contains(sandbox_read("world.json"), "\"waving\"");
    assert_lacks(sandbox_read("world.json"), "Coin0\"");
}

TEST(the_domains_example_uses_all_five_within_their_budgets) {
    copy_example("domains");
    const char *log =
        run_ok(GRAFT, "run", "game", "--frames", "60", "--set", "memory.track_sites=true").err;
    assert_contains(log, "21 objects of 16 materials are lit, by 0.5 at one metre");
    assert_contains(log, "\"streaming\" refused memory beyond its budget of 4 MiB");
    const char *const domains[] = {"scene_objects", "lights", "materials", "frame", "streaming"};
    for (size_t i = 0; i < sizeof domains / sizeof *domains; i++) {
        const char *row = strstr(log, sandbox_format("  %s ", domains[i]));
        REQUIRE(row);
        assert_true(strtol(row + 2 + strlen(domains[i]), NULL, 10) > 0);
    }
    assert_lacks(log, "error");
    assert_lacks(log, "leak");
}

TEST(saving_a_shared_header_rebuilds_both_modules_and_swaps_them_together) {
    copy_example("interface");
    process game = launch(GRAFT, "run", "game");
    process_await_log(&game, "the score is 10");
    sandbox_edit("game/score.h", "(int, total));", "(double, bonus), (int, total));");
    process_await(&game, "module.reloaded");
    process_await(&game, "module.reloaded");
    sandbox_edit("game/graft.json", "10", "50");
    process_await_log(&game, "hooray");

    // A source that comes back with an old time, as from a backup, is built all the same.
    sandbox_copy("game/scoreboard.c", "restored.c");
    sandbox_edit("restored.c", "return board->total;", "return -7;");
    REQUIRE(utimensat(AT_FDCWD, sandbox_path("restored.c"),
                      (struct timespec[]){{1000, 0}, {1000, 0}}, 0) == 0);
    REQUIRE(rename(sandbox_path("restored.c"), sandbox_path("game/scoreboard.c")) == 0);
    process_await_log(&game, "the score is -7");
    assert_lacks(process_succeeded(process_stop(&game)).err, "error");
}

TEST(a_game_that_does_not_compile_at_first_joins_the_run_when_it_does) {
    sandbox_write("src/game.c", "#include <graft/module.h>\nGFT_MODULE(game) oops");
    sandbox_write_json("graft.json", "{'tools': ['builder'], 'modules': ['game'], 'settings': "
                                     "{'builder': {'sources': ['src'], 'command': "
                                     "['cc', '-shared', '-fPIC', '-I" TEST_SOURCE_DIR
                                     "/sdk/include', 'src/game.c', '-o', 'game.so']}}}");
    const outcome bounded = run(GRAFT, "run", ".", "--frames", "1");
    assert_int_equal(bounded.status, 1);
    assert_contains(bounded.err, "\"game\" was never built");

    process game = launch(GRAFT, "run", ".");
    assert_contains(sandbox_read(game.news.path), "src/game.c:2");
    sandbox_edit("src/game.c", " oops", ";");
    process_await(&game, "module.added");
    sandbox_edit("graft.json", "\"cc\"", "\"no-such-compiler\"");
    assert_contains(process_await(&game, "build.failed"), "cannot run `no-such-compiler`");
    process_succeeded(process_stop(&game));
}

// The build is a script that fails if another is in progress.
TEST(two_runs_of_one_game_take_turns_to_build) {
    sandbox_write("source", "1");
    sandbox_write(
        "build.sh",
        "mkdir busy && for i in $(seq 100); do cat source; done > /dev/null && rmdir busy");
    sandbox_write_json("graft.json", "{'tools': ['builder'], 'settings': {'builder': {'sources': "
                                     "['source'], 'command': ['sh', 'build.sh']}}}");
    process runs[] = {launch(GRAFT, "run", "."), launch(GRAFT, "run", ".")};
    sandbox_write("source", "2");
    for (size_t i = 0; i < GFT_COUNT(runs); i++) {
        process_await(&runs[i], "build.succeeded"); // the first came before the start
        assert_lacks(process_succeeded(process_stop(&runs[i])).err, "failed");
    }
}

TEST(the_recipe_for_a_third_party_library_survives_a_reload) {
    copy_example("third_party");
    process game = launch(GRAFT, "run", "game");
    process_await_log(&game, "old code heard tick 1");
    sandbox_edit("game/journal.c", "old code", "new code");
    process_await(&game, "module.reloaded");
    process_await_log(&game, "new code heard tick");
    const char *log = process_succeeded(process_stop(&game)).err;
    assert_lacks(strstr(log, "reloaded journal"), "old code");
    assert_int_equal(count_of(log, "heard tick 1\n"), 1);
    assert_lacks(log, "warning");
}

// A module beside the example takes a snapshot in frame 20, and goes back to it once.
TEST(the_third_party_librarys_state_rewinds_through_its_participant) {
    copy_example("third_party");
    sandbox_write("game/undo.c", "#include <graft/graft.h>\n" CODE(
        GFT_STATE(Undo, undo, (gft_snapshot, kept));
        static void update(void) {
            const uint64_t frame = gft_frame->time()->frame;
            if (frame == 20) { undo->kept = gft_capture->take(NULL); }
            if (frame == 70) { gft_capture->restore(undo->kept, NULL); }
        }
        GFT_MODULE(undo, uses(capture), uses(frame), state(undo), update);));
    sandbox_edit("game/CMakeLists.txt", "graft_add_module(",
                 "graft_add_module(undo undo.c)\ngraft_add_module(");
    sandbox_edit("game/graft.json", "\"build/journal\"", "\"build/journal\", \"build/undo\"");
    const char *log = run_ok(GRAFT, "run", "game", "--frames", "100").err;
    assert_int_equal(count_of(log, "heard tick 1\n"), 1);
    assert_int_equal(count_of(log, "heard tick 2\n"), 2);
    assert_lacks(log, "tick 4");
}

static const char *frames_of_replay(int count) {
    const char *lines = "";
    while (count--) {
        lines = sandbox_format("%s1\n", lines);
    }
    return lines;
}

// Plays the frames and entries, and returns the log. The world is then in world.json.
static const char *play_rewind_example(const char *recording) {
    sandbox_write_json("played.replay",
                       sandbox_format("{'format': 'graft-replay', 'version': 1}\n%s", recording));
    return run_ok(GRAFT, "run", "game", SMALL, "--replay", "played.replay", "--dump", "world.json")
        .err;
}

TEST(the_rewind_example_undoes_a_kick_and_rolls_back_to_the_same_world) {
    copy_example("rewind");
    play_rewind_example(frames_of_replay(20));
    const char *early = strstr(sandbox_read("world.json"), "\"Bounce\"");
    REQUIRE(early);
    const char *log = play_rewind_example(
        sandbox_format("%s{'gft_input_event': {'key': 44, 'amount': 1}}\n{'gft_input_event': "
                       "{'key': 40, 'amount': "
                       "1}}\n%s{'gft_input_event': {'key': 21, 'amount': 1}}\n%s",
                       frames_of_replay(25), frames_of_replay(6), frames_of_replay(10)));
    assert_contains(log, "and then the same world again");
    assert_contains(sandbox_read("world.json"),
                    sandbox_format("%.*s", (int)strcspn(early, "}"), early));
}

TEST(the_example_of_a_resource_type_loads_reloads_and_keeps_its_last_good_version) {
    copy_example("resource_type");
    process game = launch(GRAFT, "run", "game");
    process_await_log(&game, "the maze has 5 rows and 23 walls");
    sandbox_write("game/first.maze", "##\n#.\n");
    process_await_log(&game, "the maze has 2 rows and 3 walls");
    sandbox_write("game/first.maze", "#\nx\n");
    process_await_log(&game, "first.maze, loader=maze, reason=row 2 has 'x'");
    assert_lacks(process_succeeded(process_stop(&game)).err, "has 0 rows");
}

TEST(a_loaders_faulty_build_leaves_nothing_of_what_it_made) {
    copy_example("resource_type");
    sandbox_edit("game/maze.c", "init, attach);", "init, attach, update);");
    sandbox_edit("game/maze.c", "static void init", CODE(
        static void update(void) {
            const int walls = Maze_get(game->maze)->walls;
            GFT_ASSERT(walls == 0 || walls == 23 || walls == 3);
        }) "static void init");
    process game = launch(GRAFT, "run", "game");
    process_await_log(&game, "the maze has 5 rows and 23 walls");
    sandbox_edit("game/maze.c", "walls += cell == '#'", "walls += 100");
    process_await(&game, "module.rolled_back");
    sandbox_write("game/first.maze", "##\n#.\n");
    process_await_log(&game, "the maze has 2 rows and 3 walls");
    assert_int_equal(count_of(process_stop(&game).err, "faulted in"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(the_tutorial_works_as_it_is_written),
        WITH_PROCESSES(
            a_new_game_runs_from_a_moved_installed_tree_in_a_folder_with_an_awkward_name),
        WITH_PROCESSES(new_overwrites_nothing_and_avoids_a_built_in_name),
        WITH_PROCESSES(the_first_example_is_short_runs_and_is_the_one_in_the_readme),
        WITH_PROCESSES(the_animation_example_lays_out_its_level_and_plays),
        WITH_PROCESSES(the_domains_example_uses_all_five_within_their_budgets),
        WITH_PROCESSES(saving_a_shared_header_rebuilds_both_modules_and_swaps_them_together),
        WITH_PROCESSES(a_game_that_does_not_compile_at_first_joins_the_run_when_it_does),
        WITH_PROCESSES(two_runs_of_one_game_take_turns_to_build),
        WITH_PROCESSES(the_recipe_for_a_third_party_library_survives_a_reload),
        WITH_PROCESSES(the_third_party_librarys_state_rewinds_through_its_participant),
        WITH_PROCESSES(the_rewind_example_undoes_a_kick_and_rolls_back_to_the_same_world),
        WITH_PROCESSES(
            the_example_of_a_resource_type_loads_reloads_and_keeps_its_last_good_version),
        WITH_PROCESSES(a_loaders_faulty_build_leaves_nothing_of_what_it_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
