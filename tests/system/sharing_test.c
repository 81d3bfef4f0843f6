// A module's folder that games extend: built, watched, bundled and installed with one line.
// Labels: only-linux only-plain
#include "support/process.h"

#define SMALL "--headless", "--size", "160x90"

// A game that logs what the module has collected, and whether it was built for release.
static void use_the_module(void) {
    sandbox_edit("mygame/src/mygame.c", "// A component.",
                 "#include <inventory.h>\n// A component.");
    sandbox_edit("mygame/src/mygame.c", "static void init(void) {",
                 "static void init(void) {\n"
                 "gft_inventory->collect(gft_scene->instantiate(\"inventory/coin.prefab.json\"));\n"
                 "#ifdef NDEBUG\n gft_log_info(\"for release\");\n#endif\n"
                 "gft_log_info(\"it has %d\", gft_inventory->total());");
    sandbox_edit("mygame/src/mygame.c", "uses(ecs),", "uses(ecs), uses(inventory),");
}

static const char *log_of_run(const char *set, const char *option) {
    return run_ok(GRAFT, "run", set, SMALL, "--frames", "2", option).err;
}

TEST(one_line_builds_reloads_and_bundles_a_module_with_the_game) {
    run_ok(GRAFT, "new", "mygame");
    run_ok(GRAFT, "new", "inventory", "--template", "module");
    process game = launch(GRAFT, "run", "mygame", SMALL, "--dump", "world.json");
    sandbox_edit("mygame/graft.json", "\"kit\"", "[\"kit\", \"../inventory\"]");
    assert_contains(process_await(&game, "module.added"), "\"inventory\"");
    use_the_module();
    assert_contains(process_await(&game, "module.reloaded"), "\"mygame\"");
    run_ok(GRAFT, "reset", "mygame", "--pid", sandbox_format("%d", game.id));
    process_await_log(&game, "it has 5");

    sandbox_edit("inventory/src/inventory.c", "static void attach(void) {",
                 "static void attach(void) { gft_log_info(\"still %d\", held->total);");
    process_await_log(&game, "still 5");
    sandbox_edit("inventory/include/inventory.h", "(float, spin, 90)",
                 "(int, weight), (float, spin, 90)");
    process_await_log(&game, "migrated inventory_item: added weight");
    process_succeeded(process_stop(&game));
    assert_lacks(sandbox_read("world.json"), "\"coin\""); // the example's scene is not the game's

    run_ok(GRAFT, "bundle", "mygame", "out");
    sandbox_remove("inventory");
    assert_contains(run_ok("out/mygame", SMALL, "--frames", "2").err,
                    "for release\n[mygame] it has 5");
}

TEST(the_template_shows_itself_passes_its_test_and_serves_installed) {
    run_ok(GRAFT, "new", "inventory", "--template", "module");
    run_ok(GRAFT, "run", "inventory", SMALL, "--frames", "2", "--dump", "world.json");
    assert_int_equal(count_of(sandbox_read("world.json"), "\"inventory_item\""), 3);
    assert_contains(run_ok("ctest", "--test-dir", "inventory/build").out, "100% tests passed");
    sandbox_edit("inventory/src/inventory.c", "held->total += item->worth", "held->total += 1");
    assert_contains(run("ctest", "--test-dir", "inventory/build", "--output-on-failure").out,
                    "->total == 7 is false");
    sandbox_edit("inventory/src/inventory.c", "held->total += 1", "held->total += item->worth");

    sandbox_edit("inventory/tests/inventory_test.c", "    gft_test_reload(",
                 "    gft_test_check(gft_host->options()->release);\n    gft_test_reload(");
    run_ok(GRAFT, "build", "inventory", "--release");
    run_ok("ctest", "--test-dir", "inventory/build/optimised");
    run_ok("cmake", "--install", "inventory/build/optimised", "--prefix", sandbox_path("prefix"));
    sandbox_remove("inventory");
    run_ok(GRAFT, "new", "mygame");
    sandbox_edit("mygame/graft.json", "\"kit\"", "[\"kit\", \"inventory\"]");
    use_the_module();
    assert_contains(run(GRAFT, "run", "mygame").err, "\"inventory\" is neither");
    const char *path =
        sandbox_format("GRAFT_PATH=/absent:%s", sandbox_path("prefix/lib/graft/packages"));
    assert_contains(run_ok("env", path, GRAFT, "run", "mygame", SMALL, "--frames", "2").err,
                    "it has 5");
    assert_lacks(run_ok("env", path, GRAFT, "run", "inventory", SMALL, "--frames", "2").err,
                 "error");
}

TEST(a_module_is_added_to_a_game_and_may_extend_another) {
    run_ok(GRAFT, "new", "mygame");
    assert_int_equal(run(GRAFT, "new", "lost", "--add-to", "absent").status, 1);
    assert_string_equal(sandbox_read("lost/graft.json"), "");
    run_ok(GRAFT, "new", "mygame/shop", "--add-to", "mygame");
    run_ok(GRAFT, "new", "inventory", "--add-to", "mygame/shop");
    assert_contains(sandbox_read("mygame/graft.json"), "// Save this file");
    assert_contains(sandbox_read("mygame/graft.json"), "\"extends\": [\"kit\", \"./shop\"],");
    assert_contains(sandbox_read("mygame/shop/graft.json"), "\"extends\": [\"../../inventory\"],");
    use_the_module();
    assert_contains(log_of_run("mygame", NULL), "it has 5");
}

static void write_small_game(void) {
    run_ok(GRAFT, "new", "game");
    sandbox_write("game/src/game.c", "#include <graft/module.h>\nstatic void attach(void) {\n"
                                     "#ifdef NDEBUG\n gft_log_info(\"for release\");\n#else\n"
                                     "gft_log_info(\"for development\");\n#endif\n}\n"
                                     "GFT_MODULE(game, attach);\n");
    sandbox_write_json("game/graft.json", "{'tools': ['builder'], 'modules': ['build/game'],"
                                          " 'settings': {'builder': {'cmake': 'build'}}}");
}

TEST(a_set_runs_the_kind_of_build_that_it_asks_for_in_any_order) {
    write_small_game();
    sandbox_write_json(
        "game/shared.json",
        "{'extends': 'graft.json', 'settings': {'builder': {'build_type': 'Release'}}}");
    sandbox_write_json("game/sets/own.json", "{'extends': '..', 'settings': {'builder': {'cmake': "
                                             "'../fast', 'build_type': 'Release'}}}");
    assert_contains(log_of_run("game/shared.json", NULL), "for release");
    assert_contains(log_of_run("game", NULL), "for development");
    assert_contains(log_of_run("game/sets/own.json", NULL), "for release");
    assert_true(sandbox_read_bytes("game/fast/game.so").size > 0);
    assert_contains(log_of_run("game", "--release"), "for release");
    assert_contains(log_of_run("game", "--set=builder.build_type=Release"), "for release");
    run_ok("cmake", "-DCMAKE_BUILD_TYPE=Release", "game/build");
    assert_contains(log_of_run("game", NULL), "for development");
}

static void write_logger(const char *name, const char *set) {
    run_ok(GRAFT, "new", name);
    sandbox_write(
        sandbox_format("%s/src/%s.c", name, name),
        sandbox_format(
            "#include <graft/module.h>\n#if __has_include(<limit.h>)\n#include <limit.h>\n"
            "#else\n#define LIMIT 0\n#endif\n#ifndef __OPTIMIZE__\n#define KIND \"plain\"\n"
            "#elif defined(NDEBUG)\n#define KIND \"release\"\n#else\n#define KIND "
            "\"usual\"\n#endif\n"
            "static void attach(void) { gft_log_info(KIND \" %%d\", LIMIT); }\n"
            "GFT_MODULE(%s, attach);\n",
            name));
    sandbox_write_json(
        sandbox_format("%s/graft.json", name),
        sandbox_format("{%s 'tools': ['builder'], 'modules': ['build/%s'], 'settings':"
                       " {'builder': {'cmake': 'build', 'sources': ['src']}}}",
                       set, name));
}

static void write_limit(int limit) {
    sandbox_write_json("limits/graft.json", "{'headers': ['include']}");
    sandbox_write("limits/new.h", sandbox_format("#define LIMIT %d\n", limit));
    sandbox_write("limits/include/other.h", "");
    run_ok("sh", "-c",
           "touch -d 2001-01-01 limits/new.h && mv limits/new.h limits/include/limit.h");
}

TEST(headers_that_nothing_builds_are_followed_however_old_their_times) {
    write_limit(1);
    write_logger("one", "'extends': '../limits',");
    run_ok("cmake", "-S", "one", "-B", "by_hand");
    run_ok("cmake", "--build", "by_hand");
    assert_contains(run_ok("grep", "-r", "-l", "limits/include", "by_hand").out,
                    "compile_commands.json");
    assert_contains(log_of_run("one", NULL), "usual 1");
    write_limit(2);
    process game = launch(GRAFT, "run", "one");
    process_await_log(&game, "usual 2");
    write_limit(3);
    process_await_log(&game, "usual 3");
    process_succeeded(process_stop(&game));
}

TEST(a_variants_kind_of_build_holds_for_all_that_it_extends_and_disturbs_no_other) {
    write_limit(7);
    write_logger("one", "");
    write_logger("two", "");
    sandbox_write_json("one/sets/both.json",
                       "{'extends': ['../../limits', '..', '../../two'],"
                       " 'settings': {'builder': {'build_type': 'Release'}}}");
    const char *log = log_of_run("one/sets/both.json", NULL);
    assert_contains(log, "[one] release 7");
    assert_contains(log, "[two] release 0");
    assert_contains(log_of_run("one", "--set=builder.optimise=false"), "[one] plain 0");
    assert_int_equal(sandbox_read_bytes("one/build/one.so").size, 0);
}

TEST(a_variants_paths_and_command_are_relative_to_its_own_file) {
    sandbox_write("game/src/a.c", "");
    sandbox_write_json("game/graft.json", "{'tools': ['builder'], 'settings': {'builder':"
                                          " {'command': ['touch', 'first'], 'sources': ['src']}}}");
    sandbox_write_json("game/sets/other.json",
                       "{'extends': '..', 'settings': {'builder':"
                       " {'command': ['touch', 'second'], 'sources': ['../src']}}}");
    log_of_run("game/sets/other.json", NULL);
    assert_string_equal(run_ok("sh", "-c", "find game -name first -o -name second").out,
                        "game/sets/second\n");
}

TEST(a_running_game_follows_its_set_to_another_kind_of_build) {
    write_small_game();
    sandbox_write_json("game/variant.json", "{'extends': 'graft.json'}");
    process game = launch(GRAFT, "run", "game/variant.json");
    sandbox_write_json(
        "game/variant.json",
        "{'extends': 'graft.json', 'settings': {'builder': {'build_type': 'Release'}}}");
    process_await_log(&game, "for release");
    assert_lacks(process_succeeded(process_stop(&game)).err, "error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(one_line_builds_reloads_and_bundles_a_module_with_the_game),
        WITH_PROCESSES(the_template_shows_itself_passes_its_test_and_serves_installed),
        WITH_PROCESSES(a_module_is_added_to_a_game_and_may_extend_another),
        WITH_PROCESSES(a_set_runs_the_kind_of_build_that_it_asks_for_in_any_order),
        WITH_PROCESSES(headers_that_nothing_builds_are_followed_however_old_their_times),
        WITH_PROCESSES(
            a_variants_kind_of_build_holds_for_all_that_it_extends_and_disturbs_no_other),
        WITH_PROCESSES(a_variants_paths_and_command_are_relative_to_its_own_file),
        WITH_PROCESSES(a_running_game_follows_its_set_to_another_kind_of_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
