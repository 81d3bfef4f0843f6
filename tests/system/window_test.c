// A real window, on an X server of the test's own, with xdotool at the keyboard and the mouse.
// Labels: only-linux
// Shifted: window renderer
#include "display.h"
#include "support/compile.h"
#include "support/picture.h"

// Runs `base` with tests/fixtures/input_log.c.
static process start_logged(const char *base, const char *fps) {
    start_display();
    sandbox_install("input_log", 1);
    sandbox_write_json("graft.json", sandbox_format("{'extends': '%s', 'modules': ['input_log'],"
                                                    " 'content': ['.']}",
                                                    base));
    return launch(GRAFT, "run", "graft.json", "--size", "320x240", "--fps", fps, "--set",
                  "window.vsync=false", "--dump", "world.json", "--screenshot", "shot.png");
}

static void check_input_is_seen_once(const char *fps) {
    process child = start_logged("game", fps);
    run_ok("xdotool", "click", "4", "click", "4", "click", "4", "click", "5", "mousedown", "3");
    process_await_log(&child, "step: button");
    // With no delay at all, X could not tell these from a key that repeats.
    run_ok("xdotool", "mousemove_relative", "30", "0", "key", "--delay", "12", "space", "space",
           "space");
    process_await_log(&child, "frame: pressed and held, number 3");
    process_await_log(&child, "step: pressed and held, number 3");
    run_ok("xdotool", "key", "Return");
    process_await_log(&child, "frame: wheel");
    process_await_log(&child, "step: wheel");
    const char *log = process_succeeded(process_stop(&child)).err;
    static const char *const clocks[] = {"frame", "step"};
    for (size_t i = 0; i < GFT_COUNT(clocks); i++) {
        assert_int_equal(count_of(log, sandbox_format("%s: pressed and held", clocks[i])), 3);
        assert_int_equal(count_of(log, sandbox_format("%s: released", clocks[i])), 3);
        assert_int_equal(count_of(log, sandbox_format("%s: button", clocks[i])), 1);
        assert_contains(log, sandbox_format("%s: wheel 2, dragged 30 to 190 in 320", clocks[i]));
    }
}

TEST(input_is_seen_once_when_a_frame_has_many_steps) {
    check_input_is_seen_once("12");
}

TEST(input_is_seen_once_when_a_step_has_many_frames) {
    check_input_is_seen_once("300");
}

// The number at `index` in the camera's array `key`, in the dump of the demo.
static double camera_number(const char *key, int index) {
    const char *camera = strstr(sandbox_read("world.json"), "\"name\": \"camera\"");
    const char *array = camera ? strstr(camera, key) : NULL;
    char *next = array ? strchr(array, '[') : NULL;
    REQUIRE(next);
    double number = 0;
    for (int i = 0; i <= index; i++) {
        number = strtod(next + 1, &next);
    }
    return number;
}

TEST(the_demo_camera_flies_and_turns_and_escape_quits) {
    run_ok(GRAFT, "run", "--headless", "--frames", "1", "--size", "8x8", "--dump", "world.json");
    const double start_z = camera_number("position", 2), start_yaw = camera_number("rotation", 1);
    process child = start_logged("demo", "60");
    run_ok("xdotool", "keydown", "w", "mousedown", "3");
    process_await_log(&child, "step: button");
    run_ok("xdotool", "mousemove_relative", "40", "0", "mousemove_relative", "40", "0", "key",
           "Return");
    process_await_log(&child, "step: wheel");
    run_ok("xdotool", "keyup", "w", "mouseup", "3", "key", "Escape");
    assert_contains(process_succeeded(process_wait(&child)).err, "W A S D fly");
    assert_true(camera_number("position", 2) < start_z - 0.05);
    assert_true(camera_number("rotation", 1) < start_yaw - 0.02);
}

TEST(the_picture_follows_the_size_of_the_window) {
    process child = start_logged("game", "60");
    run_ok("xdotool", "search", "--name", "^Graft$", "windowsize", "--sync", "400", "300");
    run_ok("xdotool", "key", "Return");
    process_await_log(&child, " in 400");
    process_succeeded(process_stop(&child));
    const picture shot = picture_read("shot.png");
    assert_true(shot.width == 400 && shot.height == 300);
    assert_false(color_near(picture_at(shot, 0.99, 0.01), 0, 20));
}

TEST(dragging_orbits_the_viewer) {
    sandbox_write("sign.obj", "v -1 -1 0 0 1 0\nv 1 -1 0 0 1 0\nv 0 1 0 0 1 0\nf 1 2 3\n"
                              "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 0 1 0 1 0 0\nf 6 5 4\n");
    sandbox_write_json("base.json",
                       sandbox_format("{'extends': 'view', 'settings': {'viewer': {'file': '%s'}}}",
                                      sandbox_path("sign.obj")));
    process child = start_logged("base.json", "60");
    run_ok("xdotool", "mousemove", "170", "240", "key", "space");
    process_await_log(&child, "frame: released");
    run_ok("xdotool", "mousedown", "3", "mousemove_relative", "300", "0", "key", "Return");
    process_await_log(&child, "frame: wheel");
    process_succeeded(process_stop(&child));
    assert_hue(picture_read("shot.png"), 0.5, 0.5, 'r'); // its back
}

// Whether the picture has a banner, after a good material is saved as each of these in turn.
static bool has_banner_after(const char *broken, const char *mended) {
    sandbox_write("a.material.json", "{}");
    process child =
        launch(GRAFT, "view", "a.material.json", "--size", "320x240", "--screenshot", "shot.png");
    sandbox_write("a.material.json", broken);
    process_await(&child, "resource.failed");
    if (mended) {
        sandbox_write("a.material.json", mended);
        process_await(&child, "resource.reloaded");
    }
    process_succeeded(process_stop(&child));
    return color_hue(picture_at(picture_read("shot.png"), 0, 0)) == 'r';
}

TEST(a_broken_file_has_a_banner_until_it_is_mended) {
    start_display();
    assert_true(has_banner_after("{", NULL));
    assert_false(has_banner_after("{", "{ }"));
}

static bool has_banner_after_builds(bool mended) {
    sandbox_write("build.sh", "true");
    sandbox_write_json("graft.json",
                       "{'extends': 'game', 'tools': ['builder'], 'settings': {'builder': "
                       "{'sources': ['build.sh'], 'command': ['sh', 'build.sh']}}}");
    process child = launch(GRAFT, "run", ".", "--size", "320x240", "--screenshot", "shot.png");
    sandbox_write("build.sh", "echo 'game.c:1: error: oops'; false");
    process_await(&child, "build.failed");
    if (mended) {
        sandbox_write("build.sh", "true");
        process_await(&child, "build.succeeded");
    }
    process_succeeded(process_stop(&child));
    return color_hue(picture_at(picture_read("shot.png"), 0, 0)) == 'r';
}

TEST(compiler_errors_are_shown_in_the_window_until_they_are_mended) {
    start_display();
    assert_true(has_banner_after_builds(false));
    assert_false(has_banner_after_builds(true));
}

// The screenshot of a game that sets a banner, does `between`, and sets another.
static gft_bytes picture_of_banners(const char *between) {
    compile("toy", sandbox_format(CODE(
        static void init(void) {
            gft_renderer->banner("first", "older");
            %s;
            gft_renderer->banner("last", "newer");
        }
        GFT_MODULE(toy, uses(renderer), init);), between));
    sandbox_write_json("graft.json", "{'extends': 'game', 'modules': ['toy']}");
    run_ok(GRAFT, "run", ".", "--size", "320x240", "--frames", "2", "--screenshot", "shot.png");
    return sandbox_read_bytes("shot.png");
}

static bool same_bytes(gft_bytes a, gft_bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

TEST(a_problem_takes_its_place_among_the_banners_by_age) {
    start_display();
    const gft_bytes shown = picture_of_banners(CODE(gft_host->announce("a.failed", "b", "c")));
    assert_true(same_bytes(
        shown, picture_of_banners(CODE(gft_renderer->banner("middle", "a.failed: b\nc")))));
    assert_false(same_bytes(shown, picture_of_banners("")));
}

TEST(the_window_and_the_renderer_are_swapped_with_the_window_open) {
    sandbox_copy(TEST_MODULE_DIR "/window.so", "window.so");
    sandbox_copy(TEST_MODULE_DIR "/renderer.so", "renderer.so");
    process child = start_logged("game", "60");
    const char *window = run_ok("xdotool", "search", "--onlyvisible", "--name", ".").out;
    sandbox_copy(TEST_FIXTURE_DIR "/shifted/window.so", "window.so");
    sandbox_copy(TEST_FIXTURE_DIR "/shifted/renderer.so", "renderer.so");
    process_await(&child, "module.reloaded");
    process_await(&child, "module.reloaded");
    run_ok("xdotool", "key", "space");
    process_await_log(&child, "frame: pressed and held, number 1");
    assert_string_equal(run_ok("xdotool", "search", "--onlyvisible", "--name", ".").out, window);
    process_succeeded(process_stop(&child));
    const uint32_t sky = picture_at(picture_read("shot.png"), 0.5, 0.1);
    run_ok(GRAFT, "run", "game", "--size", "320x240", "--frames", "1", "--screenshot", "plain.png");
    assert_pixel(picture_read("plain.png"), 0.5, 0.1, sky);
}

TEST(no_display_is_explained) {
    const outcome result = run(GRAFT, "run", "game", "--frames", "1");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "there is no display");
}

TEST(an_old_driver_is_explained) {
    const outcome result = run("env", "MESA_GL_VERSION_OVERRIDE=3.1", GRAFT, "run", "game",
                               "--headless", "--frames", "1");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "OpenGL 3.3 is not available");
}

int main(void) {
    picture_limit_driver();
    leave_desktop();
    const struct CMUnitTest tests[] = {
        WITH_DISPLAY(input_is_seen_once_when_a_frame_has_many_steps),
        WITH_DISPLAY(input_is_seen_once_when_a_step_has_many_frames),
        WITH_DISPLAY(the_demo_camera_flies_and_turns_and_escape_quits),
        WITH_DISPLAY(the_picture_follows_the_size_of_the_window),
        WITH_DISPLAY(dragging_orbits_the_viewer),
        WITH_DISPLAY(a_broken_file_has_a_banner_until_it_is_mended),
        WITH_DISPLAY(a_problem_takes_its_place_among_the_banners_by_age),
        WITH_DISPLAY(compiler_errors_are_shown_in_the_window_until_they_are_mended),
        WITH_DISPLAY(the_window_and_the_renderer_are_swapped_with_the_window_open),
        WITH_PROCESSES(no_display_is_explained),
        WITH_PROCESSES(an_old_driver_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
