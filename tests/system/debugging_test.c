// The usual tools on a new game: clangd, perf, AddressSanitizer and gdb. And C++.
// Labels: only-linux only-plain
#include "support/compile.h"
#include "support/manual.h"

static void write_source(const char *file, const char *code) {
    sandbox_write(file, sandbox_format("#include <graft/graft.h>\n%s", code));
}

// With no window, so that it starts at once.
static void make_game(const char *extension, const char *code) {
    run_ok(GRAFT, "new", "game");
    sandbox_remove("game/src/game.c");
    sandbox_edit("game/CMakeLists.txt", "src/game.c", sandbox_format("src/game.%s", extension));
    sandbox_write_json("game/graft.json",
                       "{'tools': ['builder'], 'modules': ['memory', 'build/game'], 'settings':"
                       " {'builder': {'cmake': 'build', 'sources': ['src']}}}");
    write_source(sandbox_format("game/src/game.%s", extension), code);
}

TEST(a_new_game_and_a_new_module_are_clean_in_clangd) {
    run_ok(GRAFT, "new", "game");
    run_ok(GRAFT, "new", "bags", "--add-to", "game");
    sandbox_edit("game/src/game.c", "// A component.", "#include <bags.h>\n// A component.");
    run_ok(GRAFT, "build", "game");
    const char *const files[] = {"game/src/game.c", "bags/src/bags.c", "bags/tests/bags_test.c"};
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        const char *report =
            run_ok("clangd", "--check-lines=1", sandbox_format("--check=%s", files[i])).err;
        assert_contains(report, "Loaded compilation database");
        assert_contains(report, "All checks completed, 0 errors");
    }
    sandbox_edit("game/src/game.c", "s->speed", "s->sped");
    assert_lacks(run(GRAFT, "build", "game").err, "in expansion of macro");
}

TEST(perf_names_the_functions_of_a_module_after_the_run) {
    const char *home = sandbox_format("HOME=%s", sandbox_path(""));
    if (run("env", home, "sh", "-c", "perf record -o perf.data true").status != 0) {
        skip(); // the system does not allow it
    }
    make_game("c", CODE(
        __attribute__((noinline)) static void keep_busy(void) { for (volatile int i = 0; i < 3000000; i++) {} }
        static void update(void) { keep_busy(); }
        GFT_MODULE(game, update);));
    run_ok(GRAFT, "build", "game", "--release");
    const char *temporary = sandbox_format("TMPDIR=%s", sandbox_path("tmp"));
    sandbox_write("tmp/kept", "");
    run_ok("env", home, temporary, "perf", "record", "-o", "perf.data", GRAFT, "run", "game",
           "--release", "--frames", "60");
    run_ok("env", temporary, GRAFT, "list");
    assert_string_equal(run_ok("ls", "tmp").out, "kept\n");
    assert_contains(run_ok("env", home, "perf", "report", "--stdio", "-i", "perf.data").out,
                    "keep_busy");
}

static void assert_sanitizer_finds_mistakes(const char *compiler) {
    make_game("c", CODE(
        GFT_SETTINGS(Plan, plan, (int, mistake));
        static void update(void) {
            volatile char *block = gft_allocate(gft_memory->heap(), 24, 0), *plain = malloc(24);
            block[plan->mistake == 1 ? 24 : 23] = 1;
            plain[plan->mistake == 2 ? 24 : 23] = 1;
            gft_free(gft_memory->heap(), (void *)block, 24);
            free((void *)plain);
            if (plan->mistake == 3 && gft_allocate(gft_memory->heap(), 24, 0)) { block[20] = 1; }
        }
        GFT_MODULE(game, uses(memory), settings(plan), update);));
    sandbox_edit("game/src/game.c", "\n", "\n#include <stdlib.h>\n");
    const char *const found[] = {NULL, "use-after-poison", "heap-buffer-overflow",
                                 "use-after-poison"};
    for (size_t i = 0; i < GFT_COUNT(found); i++) {
        const outcome result = run("env", compiler, GRAFT, "run", "game", "--sanitize", "--frames",
                                   "3", "--set", sandbox_format("game.mistake=%zu", i));
        if (found[i]) {
            assert_contains(result.err, sandbox_format("AddressSanitizer: %s", found[i]));
            assert_contains(result.err, "in update");
        } else {
            assert_lacks(result.err, "error");
        }
        assert_int_equal(result.status, found[i] != NULL);
    }
    assert_int_equal(sandbox_read_bytes("game/build/game.so").size, 0);
}

TEST(the_sanitizer_sees_the_engines_blocks_with_gcc) {
    assert_sanitizer_finds_mistakes("CC=gcc");
}

TEST(the_sanitizer_sees_the_engines_blocks_with_clang) {
    assert_sanitizer_finds_mistakes("CC=clang");
}

TEST(a_whole_game_runs_clean_under_the_sanitizer_and_goes_on_after_a_report) {
    run_ok(GRAFT, "new", "game");
    process game = launch(GRAFT, "run", "game", "--sanitize", "--headless", "--size", "64x64");
    assert_lacks(sandbox_read(game.err_path), "Sanitizer");
    sandbox_edit("game/src/game.c", "static void update(void) {",
                 "static void update(void) {\n((volatile char *)gft_allocate(gft_memory->heap(), "
                 "8, 0))[8] = 1;");
    sandbox_edit("game/src/game.c", "uses(ecs),", "uses(ecs), uses(memory),");
    process_await_log(&game, "AddressSanitizer: use-after-poison");
    process_await(&game, "module.rolled_back");
    process_succeeded(process_stop(&game));
}

TEST(gdb_breaks_in_a_build_that_the_builder_makes_meanwhile) {
    make_game("c", "static void update(void) {\n}\nGFT_MODULE(game, update);\n");
    write_source(
        "next.c",
        "__attribute__((noinline)) static void only_in_the_new_build(void) "
        "{\ngft_host->quit(true);\n}\n"
        "static void update(void) { only_in_the_new_build(); }\nGFT_MODULE(game, update);\n");
    const outcome result = run_ok("gdb", "-nx", "-batch", "-ex", "set breakpoint pending on", "-ex",
                                  "tbreak game.c:3", "-ex", "break only_in_the_new_build", "-ex",
                                  "run", "-ex", "shell cp next.c game/src/game.c", "-ex",
                                  "continue", "-ex", "continue", "--args", GRAFT, "run", "game");
    assert_contains(result.out, "Breakpoint 2, only_in_the_new_build");
    assert_contains(result.out, "exited normally");
}

TEST(the_template_builds_as_cxx) {
    run_ok(GRAFT, "new", "game");
    sandbox_move("game/src/game.c", "game/src/game.cpp");
    sandbox_edit("game/CMakeLists.txt", "src/game.c", "src/game.cpp");
    assert_lacks(run_ok(GRAFT, "run", "game", "--headless", "--size", "64x64", "--frames", "2").err,
                 "warning");
}

TEST(each_uncaught_exception_gives_its_cause) {
    make_game("cpp", "#include <stdexcept>\nstatic void update() {}\nGFT_MODULE(game, update);");
    process game = launch(GRAFT, "run", "game");
    const char *const thrown[][2] = {{"std::runtime_error(\"first\")", "uncaught exception: first"},
                                     {"std::logic_error(\"second\")", "uncaught exception: second"},
                                     {"3", "which is no std::exception"}};
    for (size_t i = 0; i < GFT_COUNT(thrown); i++) {
        write_source("game/src/game.cpp",
                     sandbox_format("#include <stdexcept>\nstatic void update() { throw %s; }\n"
                                    "GFT_MODULE(game, update);",
                                    thrown[i][0]));
        const char *fault = process_await(&game, "module.faulted");
        assert_contains(fault, thrown[i][1]);
        assert_contains(fault, "game.cpp:3");
        process_await(&game, "module.rolled_back");
    }
    process_succeeded(process_stop(&game));
}

TEST(an_edit_of_a_foreign_struct_is_refused_also_in_a_release_build) {
    make_game("cpp", CODE(
        struct Purse { int gold = 500; };
        GFT_STATE(Game, game, (foreign(Purse), purse));
        static void init() { game->purse = new Purse; }
        static void attach() { gft_log_info("gold %d", game->purse->gold); }
        GFT_MODULE(game, state(game), init, attach);));
    process game = launch(GRAFT, "run", "game", "--release");
    sandbox_edit("game/src/game.cpp", "int gold", "long silver = 0; int gold");
    assert_contains(process_await(&game, "module.rejected"), "the layout of Purse has changed");
    assert_lacks(process_stop(&game).err, "gold 0");
}

TEST(the_recipe_for_cxx_objects_keeps_their_data_and_takes_new_code) {
    make_game("cpp", manual_block("debugging.md", "// zoo.cpp"));
    sandbox_edit("game/src/game.cpp", "GFT_MODULE(zoo,", "GFT_MODULE(game,");
    process game = launch(GRAFT, "run", "game");
    process_await_log(&game, "1 fed: woof");
    sandbox_edit("game/src/game.cpp", "\"woof\"", "\"growl\"");
    sandbox_edit("game/src/game.cpp", "struct Dog : Animal {",
                 "struct Dog : Animal { double weight = 9;");
    process_await_log(&game, "2 fed: growl");
    assert_lacks(sandbox_read(game.err_path), "error");
    sandbox_edit("game/src/game.cpp", "    int meals;", "    int meals;\n    int age;");
    assert_contains(process_await(&game, "module.rejected"), "the layout of Records has changed");
    process_succeeded(process_stop(&game));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_new_game_and_a_new_module_are_clean_in_clangd),
        WITH_PROCESSES(perf_names_the_functions_of_a_module_after_the_run),
        WITH_PROCESSES(the_sanitizer_sees_the_engines_blocks_with_gcc),
        WITH_PROCESSES(the_sanitizer_sees_the_engines_blocks_with_clang),
        WITH_PROCESSES(a_whole_game_runs_clean_under_the_sanitizer_and_goes_on_after_a_report),
        WITH_PROCESSES(gdb_breaks_in_a_build_that_the_builder_makes_meanwhile),
        WITH_PROCESSES(the_template_builds_as_cxx),
        WITH_PROCESSES(each_uncaught_exception_gives_its_cause),
        WITH_PROCESSES(an_edit_of_a_foreign_struct_is_refused_also_in_a_release_build),
        WITH_PROCESSES(the_recipe_for_cxx_objects_keeps_their_data_and_takes_new_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
