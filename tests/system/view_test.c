// `graft view`: each kind of file, framed on grey.
// Labels: needs-renderer
#include "support/picture.h"
#include "support/process.h"

enum { GREY = 0x808080 };

#define ONE_FRAME "--headless", "--frames", "1", "--size", "160x120", "--screenshot", "shot.png"

static picture view(const char *file) {
    run_ok(GRAFT, "view", file, ONE_FRAME);
    return picture_read("shot.png");
}

// Something of this hue is in the middle, at a good size, and clear of the picture's edges.
static void assert_framed(picture shot, char hue) {
    assert_hue(shot, 0.5, 0.5, hue);
    assert_true(picture_share_of_hue(shot, hue) > 0.15);
    for (int i = 0; i < 100; i++) {
        assert_pixel(shot, i / 100.0, 0, GREY);
        assert_pixel(shot, i / 100.0, 0.999, GREY);
        assert_pixel(shot, 0, i / 100.0, GREY);
        assert_pixel(shot, 0.999, i / 100.0, GREY);
    }
}

static void write_square(double at, double size) {
    sandbox_write("green.mtl", "newmtl green\nKd 0 0.8 0\n");
    sandbox_write("square.obj",
                  sandbox_format("mtllib green.mtl\nusemtl green\nv %g 0 0\nv %g 0 0\nv %g %g 0\n"
                                 "v %g %g 0\nf 1 2 3 4\n",
                                 at, at + size, at + size, size, at, size));
}

TEST(a_model_is_framed_whatever_its_size_and_place) {
    write_square(50000, 9000);
    assert_framed(view("square.obj"), 'g');
    write_square(-0.01, 0.001);
    assert_framed(view("square.obj"), 'g');
}

TEST(a_models_clips_are_listed_and_played_with_its_skeleton_on_request) {
#define ROBOT \
    GRAFT, "view", "robot.glb", "--headless", "--frames", "20", "--size", "160x120", \
        "--screenshot", "shot.png"
    sandbox_copy(TEST_SOURCE_DIR "/sdk/examples/animation/content/robot.glb", "robot.glb");
    assert_contains(run_ok(ROBOT).err, "its clips are: Idle, Jump, Run, Walk, Wave\n");
    assert_true(picture_share_near(picture_read("shot.png"), 0xffc400, 4) == 0);
    assert_false(color_near(picture_at(picture_read("shot.png"), 0.5, 0.72), GREY, 2) &&
                 color_near(picture_at(picture_read("shot.png"), 0.47, 0.72), GREY, 2));
    run_ok(ROBOT, "--clip", "Jump", "--skeleton");
    const picture jumping = picture_read("shot.png");
    assert_true(picture_share_near(jumping, 0xffc400, 4) > 0.001);
    for (int i = 0; i < 100; i++) {
        assert_pixel(jumping, i / 100.0, 0.72, GREY);
    }
    assert_contains(run_ok(ROBOT, "--clip", "Jumb").err, "did you mean \"Jump\"?");
}

TEST(vertex_colours_show) {
    sandbox_write("square.obj", "v 0 0 0 0 0 1\nv 1 0 0 0 0 1\nv 1 1 0 0 0 1\nv 0 1 0 0 0 1\n"
                                "f 1 2 3 4\n");
    assert_framed(view("square.obj"), 'b');
}

TEST(a_room_is_seen_through_its_open_side) {
    sandbox_write("room.mtl", "newmtl walls\nKd 0 0 1\nnewmtl far\nKd 1 0 0\n");
    sandbox_write("room.obj", "mtllib room.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                              "v 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nusemtl far\nf 8 7 6 5\n"
                              "usemtl walls\nf 5 6 2 1\nf 4 3 7 8\nf 1 4 8 5\nf 2 6 7 3\n");
    const picture shot = view("room.obj");
    assert_hue(shot, 0.5, 0.5, 'r');
    assert_hue(shot, 0.22, 0.5, 'b');
    assert_hue(shot, 0.78, 0.5, 'b');
}

TEST(an_eye_looks_at_the_origin) {
    write_square(0, 1);
    run_ok(GRAFT, "view", "square.obj", "--eye", "0,0,3", ONE_FRAME);
    const picture shot = picture_read("shot.png");
    assert_hue(shot, 0.52, 0.48, 'g');
    assert_pixel(shot, 0.48, 0.48, GREY);
    assert_pixel(shot, 0.52, 0.52, GREY);
}

TEST(an_image_keeps_its_colours_its_way_up_and_its_shape) {
    const uint32_t colors[] = {0xffffff, 0x123456, 0xc08040, TRANSPARENT_BY(255),
                               0x0a0a0a, 0xff0000, 0x00ff00, 0x0000ff};
    picture_write("image.png", 2, 4, colors);
    const picture shot = view("image.png");
    assert_pixel(shot, 0.42, 0.15, colors[0]);
    assert_pixel(shot, 0.58, 0.15, colors[1]);
    assert_pixel(shot, 0.42, 0.4, colors[2]);
    assert_pixel(shot, 0.58, 0.4, GREY);
    assert_pixel(shot, 0.42, 0.6, colors[4]);
    assert_pixel(shot, 0.58, 0.85, colors[7]);
    assert_near(picture_share_near(shot, colors[7], 2), 27.0 * 27 / (160 * 120), 0.003);
}

TEST(a_sprite_sheet_plays_a_clip_above_its_image_and_check_lists_its_clips) {
    picture_write("lights.png", 3, 1, (const uint32_t[]){0xff0000, 0x00ff00, 0x0000ff});
    sandbox_write_json("lights.sheet.json", "{'image': 'lights.png', 'grid': [1, 1], 'rate': 60,"
                                            " 'clips': {'stop': 0, 'go': [1, 2]}}");
    const picture shot = view("lights.sheet.json");
    assert_hue(shot, 0.5, 0.35, 'r');
    assert_hue(shot, 0.5, 0.8, 'g');
    const outcome played = run_ok(GRAFT, "view", "lights.sheet.json", "--clip", "go", "--headless",
                                  "--frames", "2", "--size", "160x120", "--screenshot", "shot.png");
    assert_contains(played.err, "its clips are: stop, go");
    assert_hue(picture_read("shot.png"), 0.5, 0.35, 'b');
    assert_contains(run_ok(GRAFT, "check", "--json", "lights.sheet.json").out,
                    "\"frames\": 3, \"clips\": [\"stop\", \"go\"]");
}

TEST(a_material_is_shown_on_a_sphere) {
    sandbox_write_json("red.material.json", "{'base_color': '#d02020'}");
    assert_framed(view("red.material.json"), 'r');
}

TEST(a_scene_is_framed_and_its_unknown_components_are_skipped) {
    sandbox_write_json("one.scene.json",
                       "{'entities': [{'transform': {'position': [90, 0, 0]}, 'Hitpoints': {},"
                       " 'drawable': {'model': 'models/cube.obj', 'tint': '#2020ff'}}]}");
    assert_framed(view("one.scene.json"), 'b');
}

TEST(a_missing_file_fails_at_once) {
    const outcome result = run(GRAFT, "view", "gone.obj", "--headless");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "gone.obj");
}

TEST(a_broken_file_shows_a_placeholder_and_fails_unless_it_is_mended) {
    sandbox_write("image.png", "not a picture");
    assert_int_equal(run(GRAFT, "view", "image.png", ONE_FRAME).status, 1);
    const picture shot = picture_read("shot.png");
    assert_true(picture_share_near(shot, 0xff00ff, 2) > 0.2);
    assert_pixel(shot, 0.01, 0.01, GREY);

    process child = launch(GRAFT, "view", "image.png", "--headless", "--size", "160x120",
                           "--screenshot", "shot.png");
    picture_write("image.png", 1, 1, (const uint32_t[]){0x00ff00});
    process_await(&child, "resource.reloaded");
    process_succeeded(process_stop(&child));
    assert_framed(picture_read("shot.png"), 'g');
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_model_is_framed_whatever_its_size_and_place),
        WITH_PROCESSES(a_models_clips_are_listed_and_played_with_its_skeleton_on_request),
        WITH_PROCESSES(vertex_colours_show),
        WITH_PROCESSES(a_room_is_seen_through_its_open_side),
        WITH_PROCESSES(an_eye_looks_at_the_origin),
        WITH_PROCESSES(an_image_keeps_its_colours_its_way_up_and_its_shape),
        WITH_PROCESSES(a_sprite_sheet_plays_a_clip_above_its_image_and_check_lists_its_clips),
        WITH_PROCESSES(a_material_is_shown_on_a_sphere),
        WITH_PROCESSES(a_scene_is_framed_and_its_unknown_components_are_skipped),
        WITH_PROCESSES(a_missing_file_fails_at_once),
        WITH_PROCESSES(a_broken_file_shows_a_placeholder_and_fails_unless_it_is_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
