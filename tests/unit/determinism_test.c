// The demo's world is the same, byte for byte, whatever is reloaded on the way.
// Labels: needs-renderer
// Shifted: memory resource image model material ecs scene input window renderer demo
#include "support/engine.h"

#include <graft/graft.h>

enum { FRAMES = 600 };

#define SET "{'extends': 'demo'}"

static const char *const names[] = {"memory", "resource", "image",  "model",    "material", "ecs",
                                    "scene",  "input",    "window", "renderer", "demo"};

static void install(const char *folder, const char *name) {
    sandbox_copy(sandbox_format("%s/%s" DOT_LIBRARY, folder, name),
                 sandbox_format("%s" DOT_LIBRARY, name));
}

static void start(uint32_t threads, bool no_avx2) {
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        install(TEST_MODULE_DIR, names[i]);
    }
    engine_start_with(
        SET, (gft_options){.width = 64, .height = 36, .threads = threads, .no_avx2 = no_avx2});
}

static const char *finish(void) {
    REQUIRE(gft_frame->time()->frame < FRAMES);
    gft_test_step(FRAMES - (int)gft_frame->time()->frame);
    REQUIRE(gft_scene->dump(sandbox_path("dump.json"), NULL));
    const gft_render_counts counts = gft_renderer->counts();
    assert_true(counts.instances > 100);
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
    assert_true(gft_test_stop());
    return sandbox_read("dump.json");
}

TEST(the_dump_is_the_same_with_every_module_reloaded_on_the_way) {
    start(2, false);
    const char *undisturbed = finish();
    assert_true(count_of(undisturbed, "\"transform\"") > 1000);

    start(3, true);
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        gft_test_step(10);
        install(TEST_FIXTURE_DIR "/shifted", names[i]);
        assert_contains(gft_test_await_news("module.reloaded"), names[i]);
    }
    assert_true(count_of(gft_test_log(), "added added_for_the_test") >= 6);
    gft_test_step(10);
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        install(TEST_MODULE_DIR, names[i]); // and back, all in one swap
    }
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        gft_test_await_news("module.reloaded");
    }
    assert_true(strcmp(finish(), undisturbed) == 0);
}

int main(void) {
    // Mesa's driver that draws nothing: the world does not depend on pixels, and they are slow.
    // That driver never frees a buffer, so a build that looks for leaks takes the real one.
#ifndef __SANITIZE_ADDRESS__
    machine_set_variable("GALLIUM_NOOP", "1");
#endif
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(the_dump_is_the_same_with_every_module_reloaded_on_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(frame), uses(renderer), uses(scene));
