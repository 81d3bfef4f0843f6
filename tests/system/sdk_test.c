// The SDK as the compiler sees it: mistakes fail the build, and the headers stand alone.
// Labels: only-linux
#include "support/compile.h"

#include <dirent.h>

#define INCLUDE "-I" TEST_SOURCE_DIR "/sdk/include"

TEST(mistakes_fail_the_build) {
    const char *const pairs[][2] = {
        {"GFT_STRUCT(A, (fixed(int, 4), a));", "GFT_STRUCT(A, (int, a[4]));"},
        {"GFT_STRUCT(A, (int, a));", "typedef int Plain; GFT_STRUCT(A, (Plain, a));"},
        {"GFT_ENUM(E, ONE, TWO);", "GFT_ENUM(E, ONE, TWO = 5);"},
        {"GFT_SYSTEM(s, write(gft_transform, t)) { t->scale.x = 1; }",
         "GFT_SYSTEM(s, read(gft_transform, t)) { t->scale.x = 1; }"},
        {"GFT_SYSTEM(s, write(gft_transform, t)) { gft_turn(t, GFT_UP, 1); }",
         "GFT_SYSTEM(s, write(gft_box, t)) { gft_turn(t, GFT_UP, 1); }"},
        {"void f(gft_entity e) { gft_ecs->destroy(e); }",
         "void f(gft_image e) { gft_ecs->destroy(e); }"},
        {"void f(void) { gft_ecs->create(); }", "void f(void) { gft_scene->spawn(0); }"},
    };
    for (size_t i = 0; i < GFT_COUNT(pairs); i++) {
        const char *module = " GFT_MODULE(game, uses(ecs));";
        compile("game", sandbox_format("%s%s", pairs[i][0], module));
        if (try_compile("game", sandbox_format("%s%s", pairs[i][1], module), NULL).status == 0) {
            FAIL("this compiled: %s", pairs[i][1]);
        }
    }
}

TEST(each_header_stands_alone_and_includes_only_the_c_library) {
    DIR *folder = opendir(TEST_SOURCE_DIR "/sdk/include/graft");
    REQUIRE(folder);
    int checked = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strstr(entry->d_name, ".h")) {
            sandbox_write("alone.c",
                          sandbox_format("#include <graft/%s>\nint main(void);\n", entry->d_name));
            const char *included = run_ok("cc", "-std=c17", "-Wall", "-Wextra", "-Wpedantic",
                                          "-Werror", "-fsyntax-only", "-H", (INCLUDE), "alone.c")
                                       .err;
            const char *const heavy[] = {"SDL", "GL/", "epoxy", "cJSON", "intrin.h"};
            for (size_t i = 0; i < GFT_COUNT(heavy); i++) {
                assert_lacks(included, heavy[i]);
            }
            checked++;
        }
    }
    closedir(folder);
    assert_true(checked > 20);
}

TEST(a_module_in_cxx_uses_an_interface_from_c) {
    const char *examples = TEST_SOURCE_DIR "/sdk/examples/interface";
    const char *flags =
        "-shared -fPIC -fvisibility=hidden -Wall -Wextra -Wpedantic -Werror '" INCLUDE "'";
    run_ok("sh", "-c",
           sandbox_format("c++ -std=c++20 -xc++ %s '%s/player.c' -o player.so && cc %s "
                          "'%s/scoreboard.c' -o scoreboard.so &&"
                          "c++ -std=c++20 -xc++ %s -fsyntax-only '%s/../spinner/spinner.c'",
                          flags, examples, flags, examples, flags, examples));
    sandbox_write_json(
        "graft.json",
        "{'modules': ['player', 'scoreboard'], 'settings': {'player': {'points': 30}}}");
    assert_string_equal(
        run_ok(GRAFT, "run", ".", "--frames", "61").err,
        "[player] the score is 30\n[player] the score is 60\n[player] hooray, 60 points!\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(mistakes_fail_the_build),
        WITH_PROCESSES(each_header_stands_alone_and_includes_only_the_c_library),
        WITH_PROCESSES(a_module_in_cxx_uses_an_interface_from_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
