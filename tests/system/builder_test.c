// What the builder makes of the folders that it finds.
// Labels: only-linux
#include "support/process.h"

#include <sys/stat.h>

#define SET(settings) "{'tools': ['builder'], 'settings': {'builder': {" settings "}}}"

// Runs the set's build once, with a `cmake` that only writes its arguments, and returns those.
static const char *calls_of_cmake(void) {
    sandbox_write("tools/cmake",
                  sandbox_format("#!/bin/sh\necho \"$@\" >> '%s'\n", sandbox_path("calls")));
    REQUIRE(chmod(sandbox_path("tools/cmake"), 0700) == 0);
    sandbox_write_json("game/graft.json", SET("'cmake': 'build'"));
    run_ok("env", sandbox_format("PATH=%s", sandbox_path("tools")), GRAFT, "run", "game",
           "--frames", "1");
    return sandbox_read("calls");
}

static const char *write_cache(const char *made_in, const char *generator) {
    const char *cache = sandbox_format("# A cache\r\nCMAKE_CACHEFILE_DIR:INTERNAL=%s\r\n"
                                       "CMAKE_GENERATOR:INTERNAL=%s\r\n"
                                       "graft_DIR:PATH=" TEST_BINARY_DIR "/lib/cmake/graft\r\n",
                                       sandbox_path(made_in), generator);
    sandbox_write("game/build/CMakeCache.txt", cache);
    return cache;
}

TEST(a_visual_studio_folder_is_built_as_it_is) {
    const char *cache = write_cache("game/build", "Visual Studio 17 2022");
    sandbox_write("game/build/game.sln", "");
    assert_string_equal(calls_of_cmake(),
                        sandbox_format("--build %s --config Debug -- -nologo -verbosity:quiet\n",
                                       sandbox_path("game/build")));
    assert_string_equal(sandbox_read("game/build/CMakeCache.txt"), cache);
}

TEST(a_cache_that_spells_its_folder_another_way_is_kept) {
    const char *cache = write_cache("link/build", "Unix Makefiles");
    sandbox_write("game/build/Makefile", "");
    REQUIRE(machine_link("game", sandbox_path("link")));
    assert_string_equal(calls_of_cmake(),
                        sandbox_format("--build %s\n", sandbox_path("game/build")));
    assert_string_equal(sandbox_read("game/build/CMakeCache.txt"), cache);
}

TEST(a_copied_project_is_configured_afresh) {
    write_cache("original/build", "Unix Makefiles");
    sandbox_write("original/build/Makefile", "");
    sandbox_write("game/build/Makefile", "");
    assert_contains(calls_of_cmake(), "-DCMAKE_BUILD_TYPE=Debug");
    assert_string_equal(sandbox_read("game/build/CMakeCache.txt"), "");
}

TEST(a_renamed_project_is_reported_as_that_and_builds_again_when_it_is_back) {
    sandbox_write("game/source", "1");
    sandbox_write_json("game/graft.json", SET("'sources': ['source'], 'command': ['true']"));
    process game = launch(GRAFT, "run", "game");
    sandbox_move("game", "renamed");
    const char *failure = process_await(&game, "build.failed");
    assert_contains(failure, "/game has been renamed, moved or deleted");
    assert_lacks(failure, "installed");
    sandbox_move("renamed", "game");
    process_await(&game, "build.succeeded");
    process_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_visual_studio_folder_is_built_as_it_is),
        WITH_PROCESSES(a_cache_that_spells_its_folder_another_way_is_kept),
        WITH_PROCESSES(a_copied_project_is_configured_afresh),
        WITH_PROCESSES(a_renamed_project_is_reported_as_that_and_builds_again_when_it_is_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
