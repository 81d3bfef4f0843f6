// gft_runtime_bundle, called by a program that embeds a running game.
// Labels: only-linux only-plain
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

static void build_game(const char *folder, const char *kind) {
    compile("game", sandbox_format("static void attach(void) { gft_log_info(\"runs %s\"); }"
                                   "GFT_MODULE(game, attach);",
                                   kind));
    sandbox_copy(sandbox_path("game.so"), sandbox_format("%s/game.so", folder));
    sandbox_remove("game.so");
}

static const char *library_of(const char *module) {
    gft_module_status status = {0};
    gft_host->module_status(gft_test_module(module), &status);
    return status.path.text;
}

TEST(the_bundle_gets_the_optimised_build_and_the_running_game_keeps_its_own) {
    build_game("build", "everyday");
    build_game("build/optimised", "optimised");
    sandbox_write_json("toy.json", "{'modules': ['build/game'], 'content': []}");
    gft_error error = {""};
    gft_runtime *runtime =
        gft_runtime_create(&(gft_runtime_desc){.set = sandbox_path("toy.json"),
                                               .host = gft_module_entry,
                                               .log_level = GFT_LOG_ERROR,
                                               .options = {.headless = true, .lockstep = true}},
                           &error);
    REQUIRE(runtime);
    gft_path program;
    gft_runtime_bundle(runtime,
                       &(gft_bundle_desc){.set = sandbox_path("toy.json"),
                                          .folder = sandbox_path("out"),
                                          .everyday_build = sandbox_path("build"),
                                          .optimised_build = sandbox_path("build/optimised")},
                       &program, &error);
    for (int frame = 0; frame < 3; frame++) {
        gft_runtime_step(runtime);
    }
    const char *running = sandbox_format("%s", library_of("game"));
    gft_runtime_destroy(runtime);
    assert_string_equal(error.message, "");
    assert_string_equal(running, sandbox_path("build/game.so"));
    assert_contains(run_ok(program.text, "--headless", "--frames", "1", "--verbose").err,
                    "runs optimised");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(
            the_bundle_gets_the_optimised_build_and_the_running_game_keeps_its_own, sandbox_open,
            process_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(frame));
