// The build that `graft run` makes: its optimisation, and its precompiled header.
// Labels: only-linux only-plain
#include "support/compile.h"

#define RUN GRAFT, "run", "game", "--headless", "--size", "160x90"

static const char *const reports_its_build = "#ifdef __OPTIMIZE__\n"
                                             "#define LEVEL \"optimised\"\n"
                                             "#else\n"
                                             "#define LEVEL \"plain\"\n"
                                             "#endif\n"
                                             "#ifdef NDEBUG\n"
                                             "#define CHECKS \"without\"\n"
                                             "#else\n"
                                             "#define CHECKS \"with\"\n"
                                             "#endif\n";

// Loops that can be vectorised, sums whose order shows, and products that could be fused.
static const char *const swarm = CODE(
    GFT_STRUCT(Bee, (gft_vec3, velocity), (float, phase), (float, sum));
    GFT_SYSTEM(fly, write(gft_transform, t), write(Bee, b)) {
        t->position = gft_vec3_add(t->position, gft_vec3_scale(b->velocity, dt));
        b->phase = b->phase * 0.99f + dt / 3;
    }
    GFT_SYSTEM(steer, write(gft_transform, t), write(Bee, b)) {
        gft_turn(t, gft_vec3_normalize(b->velocity), 100 * b->phase * dt);
        b->velocity = gft_vec3_add(b->velocity, gft_vec3_scale(t->position, -dt));
        for (int i = 1; i < 40; i++) { b->sum += gft_sin(b->phase * (float)i) / (float)i; }
    }
    static void init(void) {
        gft_log_info("built " LEVEL ", " CHECKS " asserts");
        gft_random random = gft_random_seeded(1);
        for (int i = 0; i < 101; i++) {
            const gft_entity bee = gft_scene->spawn("bee");
            const float x = gft_random_float(&random, 0, 1);
            gft_set(bee, Bee, .velocity = {x, 1, x * x}, .phase = x);
        }
    }
    static void attach(void) { gft_ecs->system(&fly); gft_ecs->system(&steer); }
    GFT_MODULE(game, uses(ecs), uses(scene), init, attach););

static const char *dump_of_run(const char *setting, const char *build) {
    assert_contains(run_ok(RUN, "--frames", "50", "--dump", "world.json", "--set", setting).err,
                    build);
    return sandbox_read("world.json");
}

TEST(a_game_ends_in_the_same_world_at_every_level_of_optimisation) {
    run_ok(GRAFT, "new", "game");
    sandbox_write("game/src/game.c",
                  sandbox_format("#include <graft/graft.h>\n%s%s", reports_its_build, swarm));
    const char *world = dump_of_run("window.title=usual", "built optimised, with asserts");
    assert_int_equal(count_of(world, "\"Bee\""), 101);
    assert_string_equal(dump_of_run("builder.optimise=false", "built plain, with asserts"), world);
    assert_string_equal(dump_of_run("window.title=again", "built optimised, with asserts"), world);
    run_ok(GRAFT, "bundle", "game", "bundle");
    sandbox_edit("game/graft.json", "build/game", "build/optimised/game");
    assert_string_equal(dump_of_run("window.title=shipped", "built optimised, without asserts"),
                        world);
}

// A module in `language` with this main file, and two files that a forced header would break. -H
// has GCC list each precompiled header that it uses.
static void write_project(const char *language, const char *main_file) {
    const char *extension = strcmp(language, "C") == 0 ? "c" : "cpp";
    sandbox_write("game/CMakeLists.txt",
                  sandbox_format("cmake_minimum_required(VERSION 3.21)\n"
                                 "project(game LANGUAGES %s)\nfind_package(graft REQUIRED)\n"
                                 "graft_add_module(game src/game.%s src/alone.%s src/wide.%s)\n"
                                 "target_compile_options(game PRIVATE "
                                 "$<$<%s_COMPILER_ID:GNU>:-H>)\n",
                                 language, extension, extension, extension, language));
    sandbox_write(sandbox_format("game/src/game.%s", extension), main_file);
    sandbox_write(sandbox_format("game/src/alone.%s", extension),
                  "/* not\n#include <graft/graft.h>\n*/\nint gft_vec3, FILE, y1;\n");
    sandbox_write(sandbox_format("game/src/wide.%s", extension),
                  "#define _FORTIFY_SOURCE 1\n#include <graft/graft.h>\n"
                  "#if __USE_FORTIFY_LEVEL != 1\n#error the macro came too late\n#endif\n");
    sandbox_write_json("game/graft.json",
                       "{'tools': ['builder'], 'modules': ['build/game'], 'watchdog': 0.2, "
                       "'settings': {'builder': {'cmake': 'build', 'sources': ['src']}}}");
}

static const char *const main_file =
    "// A comment,\n/* and\n   another. */\n\n#include <graft/graft.h>\n"
    "#if defined(__clang__) && !defined(GFT_PRECOMPILED_BY_CLANG)\n"
    "#error the precompiled header is not used\n#endif\n#include <graft/graft.h>\n"
    "GFT_STATE(Game, game, (int, zero), (fixed(int, 2), pair), (gft_vec3, place), (foreign(int), "
    "nothing));\n"
    "static void update(void) { /* mistake */ }\n"
    "GFT_MODULE(game, state(game), update);\n";

static void assert_recovers(process *game, const char *file, const char *mistake,
                            const char *cause) {
    const char *mark = "/* mistake */";
    const char *at = strstr(main_file, mark);
    sandbox_write(sandbox_format("game/src/%s", file),
                  sandbox_format("%.*s%s%s", (int)(at - main_file), main_file, mistake, at));
    const char *report = process_await(game, "module.faulted");
    assert_contains(report, cause);
    assert_contains(report, sandbox_format("%s:11", file));
    process_await(game, "module.rolled_back");
}

static void check_compiler(const char *language, const char *compiler) {
    if (run("sh", "-c", sandbox_format("command -v %s", compiler)).status != 0) {
        skip();
    }
    const bool is_c = strcmp(language, "C") == 0;
    const char *file = is_c ? "game.c" : "game.cpp";
    machine_set_variable(is_c ? "CC" : "CXX", compiler);
    write_project(language, main_file);
    process game = launch(GRAFT, "run", "game");
    const char *log = sandbox_read(game.err_path);
    assert_lacks(log, "the build failed");
    assert_int_equal(count_of(log, "\n! "), compiler[0] == 'g');
    assert_recovers(&game, file, "*game->nothing = 1;", "null pointer dereference");
    assert_recovers(&game, file, "while (!game->zero) {}", "endless loop");
    assert_recovers(&game, file, "game->pair[game->zero + 2] = 1;", "index outside its array");
    if (is_c) { // where _GNU_SOURCE is not always defined
        sandbox_write("game/src/game.c",
                      "#define _GNU_SOURCE\n#include <graft/graft.h>\n"
                      "static void attach(void) { gft_log_info(\"the end is %d\", "
                      "*strchrnul(\"a\", 'b')); }\nGFT_MODULE(game, attach);\n");
        process_await_log(&game, "the end is 0");
    }
    assert_lacks(process_succeeded(process_stop(&game)).err, "the build failed");
}

TEST(gcc_keeps_the_meaning_of_c_and_its_faults) {
    check_compiler("C", "gcc");
}

TEST(gcc_keeps_the_meaning_of_cpp_and_its_faults) {
    check_compiler("CXX", "g++");
}

TEST(clang_keeps_the_meaning_of_c_and_its_faults) {
    check_compiler("C", "clang");
}

TEST(clang_keeps_the_meaning_of_cpp_and_its_faults) {
    check_compiler("CXX", "clang++");
}

TEST(a_files_own_level_is_kept) {
    write_project("C", sandbox_format("#include <graft/graft.h>\n%s%s", reports_its_build,
                                      CODE(static void init(void) { gft_log_info(LEVEL); }
                                           GFT_MODULE(game, init);)));
    sandbox_edit("game/CMakeLists.txt", "graft_add_module",
                 "set_source_files_properties(src/game.c PROPERTIES COMPILE_OPTIONS -O0)\n"
                 "graft_add_module");
    assert_contains(run_ok(GRAFT, "run", "game", "--frames", "1").err, "[game] plain");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_game_ends_in_the_same_world_at_every_level_of_optimisation),
        WITH_PROCESSES(a_files_own_level_is_kept),
        WITH_PROCESSES(gcc_keeps_the_meaning_of_c_and_its_faults),
        WITH_PROCESSES(gcc_keeps_the_meaning_of_cpp_and_its_faults),
        WITH_PROCESSES(clang_keeps_the_meaning_of_c_and_its_faults),
        WITH_PROCESSES(clang_keeps_the_meaning_of_cpp_and_its_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
