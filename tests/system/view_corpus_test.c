// `graft view` on well-known models, which are found through GRAFT_CORPUS.
// Labels: needs-renderer
#include "support/picture.h"
#include "support/process.h"

enum { GREY = 0x808080 };

static picture view(const char *file) {
    run_ok(GRAFT, "view", sandbox_format("%s/%s", getenv("GRAFT_CORPUS"), file), "--headless",
           "--frames", "1", "--size", "480x360", "--screenshot", "shot.png");
    const picture shot = picture_read("shot.png");
    assert_pixel(shot, 0, 0, GREY);
    assert_near(picture_share_near(shot, 0xff00ff, 2), 0, 0);
    return shot;
}

TEST(suzanne_is_dark_with_golden_eyes) {
    const picture shot = view("gltf/sample-assets/Suzanne/glTF/Suzanne.gltf");
    assert_near(1 - picture_share_near(shot, GREY, 0), 0.2, 0.1);
    assert_hue(shot, 0.5, 0.4, '-');
    assert_near(picture_share_near(shot, 0x877750, 16), 0.002, 0.0015);
}

TEST(the_sofa_is_navy) {
    const picture shot = view("gltf/sample-assets/GlamVelvetSofa/glTF-Binary/GlamVelvetSofa.glb");
    assert_near(picture_share_near(shot, 0x34486c, 16), 0.2, 0.08);
}

TEST(each_arrow_of_the_orientation_test_is_on_its_own_face) {
    const picture shot = view("gltf/sample-assets/OrientationTest/glTF-Binary/OrientationTest.glb");
    assert_hue(shot, 0.683, 0.48, 'r');
    assert_hue(shot, 0.56, 0.265, 'g');
    assert_hue(shot, 0.377, 0.49, 'b');
}

TEST(the_cornell_box_is_red_on_the_left_and_green_on_the_right) {
    const picture shot = view("obj/tinyobjloader/cornell_box.obj");
    assert_hue(shot, 0.22, 0.5, 'r');
    assert_hue(shot, 0.78, 0.5, 'g');
    assert_true(color_brightness(picture_at(shot, 0.5, 0.35)) > 200);
}

int main(void) {
    const char *corpus = getenv("GRAFT_CORPUS");
    if (!corpus || !*corpus) {
        return TEST_SKIPPED;
    }
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(suzanne_is_dark_with_golden_eyes),
        WITH_PROCESSES(the_sofa_is_navy),
        WITH_PROCESSES(each_arrow_of_the_orientation_test_is_on_its_own_face),
        WITH_PROCESSES(the_cornell_box_is_red_on_the_left_and_green_on_the_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
