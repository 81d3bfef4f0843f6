// The stress set holds what it says, and reports on its frames.
// Labels: needs-renderer
#include "stage.h"

static void start_stress(const char *settings) {
    engine_start_with(
        sandbox_format("{'extends': 'stress', 'settings': {'stress': {%s}}}", settings),
        (gft_options){.width = 160, .height = 90});
}

TEST(ten_thousand_objects_and_five_hundred_lights_are_in_sight_in_few_draws) {
    start_stress("'shadows': false");
    const gft_render_counts counts = count_frame();
    assert_int_equal(counts.instances, 10000 + 1);
    assert_int_equal(counts.lights, 500);
    assert_int_equal(counts.draws, 3 * 16 + 1);
    uint32_t materials = 0;
    for (gft_handle each = {0}; each = gft_resource->next(each), !gft_is_null(each);) {
        materials += strstr(gft_resource->info(each).path, "stress material") != NULL;
    }
    assert_int_equal(materials, 1000);
    const picture shot = shoot();
    assert_true(picture_share_of_hue(shot, 'r') > 0.01 && picture_share_of_hue(shot, 'g') > 0.01);
}

TEST(frames_are_reported_and_only_what_moves_is_updated) {
    start_stress("'objects': 100, 'lights': 3, 'moving': 0.25, 'report_frames': 5");
    gft_test_step(15);
    assert_contains(gft_test_log(), "5 frames, in ms: mean ");
    assert_contains(gft_test_log(), "101 objects");
    assert_contains(gft_test_log(), " and 25 updates");
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(ten_thousand_objects_and_five_hundred_lights_are_in_sight_in_few_draws),
        WITH_ENGINE(frames_are_reported_and_only_what_moves_is_updated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer));
