// The demo: what it shows, and that nothing but the number of steps decides its world.
// Labels: needs-renderer
#include "support/engine.h"

#include "support/picture.h"

#include <graft/graft.h>

static void start(uint32_t threads, bool no_avx2) {
    engine_start_with(
        "{'extends': 'demo'}",
        (gft_options){.width = 160, .height = 90, .threads = threads, .no_avx2 = no_avx2});
}

static const char *world_at(uint64_t step) {
    gft_test_until(gft_frame->time()->step >= step);
    REQUIRE(gft_scene->dump(sandbox_path("world.json"), NULL));
    return sandbox_read("world.json");
}

TEST(a_thousand_things_are_drawn_in_colour_and_move) {
    start(0, false);
    const char *first = world_at(1);
    const gft_render_counts counts = gft_renderer->counts();
    assert_true(counts.instances > 1000 && counts.draws < 20 && counts.images == 3);
    REQUIRE(gft_renderer->screenshot(sandbox_path("shot.png"), NULL));
    const picture shot = picture_read("shot.png");
    assert_true(picture_share_of_hue(shot, 'r') > 0.02 && picture_share_of_hue(shot, 'b') > 0.02);
    assert_near(picture_share_near(shot, 0xff00ff, 2), 0, 0);
    assert_true(strcmp(first, world_at(2)) != 0);
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

TEST(threads_instructions_and_a_rebuild_leave_the_world_the_same) {
    sandbox_copy(TEST_MODULE_DIR "/demo" DOT_LIBRARY, "demo" DOT_LIBRARY);
    start(3, false);
    gft_test_step(5);
    const gft_bytes library = sandbox_read_bytes("demo" DOT_LIBRARY); // which a zero follows
    sandbox_write_bytes("demo" DOT_LIBRARY, (gft_bytes){library.data, library.size + 1});
    gft_test_await_news("module.reloaded");
    const uint64_t steps = gft_frame->time()->step + 5;
    const char *rebuilt = world_at(steps);
    assert_true(gft_test_stop());

    start(1, true);
    assert_true(strcmp(rebuilt, world_at(steps)) == 0);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_thousand_things_are_drawn_in_colour_and_move),
        WITH_ENGINE(threads_instructions_and_a_rebuild_leave_the_world_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(scene), uses(renderer), uses(frame));
