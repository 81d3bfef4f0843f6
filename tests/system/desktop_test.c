// The window on a desktop of the test's own: full screen, minimised, and on a dense display.
// Labels: only-linux
#include "display.h"
#include "support/picture.h"

// A window manager or a compositor.
static process manager;

static int close_desktop(void **cmocka_state) {
    if (manager.id) {
        process_stop(&manager);
        manager.id = 0;
    }
    unsetenv("WAYLAND_DISPLAY");
    return close_display(cmocka_state);
}
#define WITH_DESKTOP(test) cmocka_unit_test_setup_teardown(test, sandbox_open, close_desktop)

static void need(const char *program) {
    if (run("sh", "-c", sandbox_format("command -v %s", program)).status != 0) {
        skip();
    }
}

static process start_window_log(void) {
    sandbox_install("window_log", 1);
    sandbox_write_json("graft.json", "{'extends': 'game', 'modules': ['window_log']}");
    return launch(GRAFT, "run", "graft.json", "--size", "320x240", "--fps", "60", "--set",
                  "window.vsync=false", "--screenshot", "shot.png");
}

static process start_managed(void) {
    need("openbox");
    start_display();
    manager = process_start(
        (const char *const[]){"env", sandbox_format("HOME=%s", sandbox_path(".")), "openbox",
                              "--sm-disable", "--startup", "sh -c 'echo managing >&2'", NULL});
    process_await_log(&manager, "managing");
    process child = start_window_log();
    process_await_log(&child, "320x240 at density 1, windowed, drawn");
    run_ok("xdotool", "search", "--name", "^Graft$", "windowactivate", "--sync");
    return child;
}

// The cube is in the middle of it, and the sky reaches its corner.
static void assert_last_picture(process *child, int width, int height) {
    process_succeeded(process_stop(child));
    const picture shot = picture_read("shot.png");
    assert_true(shot.width == width && shot.height == height);
    assert_false(color_near(picture_at(shot, 0.99, 0.01), 0, 20));
    assert_false(color_near(picture_at(shot, 0.5, 0.5), picture_at(shot, 0.01, 0.5), 20));
}

TEST(alt_and_enter_fill_the_screen) {
    process child = start_managed();
    run_ok("xdotool", "key", "alt+Return");
    process_await_log(&child, "640x480 at density 1, full screen, drawn");
    assert_last_picture(&child, 640, 480);
}

TEST(a_minimised_game_goes_on_undrawn_and_comes_back_at_the_size_it_asks_for) {
    process child = start_managed();
    const char *id =
        sandbox_format("%ld", strtol(run_ok("xdotool", "getactivewindow").out, NULL, 10));
    run_ok("xdotool", "windowminimize", "--sync", id);
    process_await_log(&child, "minimised, not drawn");
    run_ok("xdotool", "windowactivate", "--sync", id);
    run_ok("xdotool", "key", "r");
    process_await_log(&child, "200x100 at density 1, windowed, drawn");
    assert_last_picture(&child, 200, 100);
}

// X11 knows no density, so this takes Wayland. Its compositor is on X, since SDL needs a keyboard.
TEST(a_dense_display_gets_all_of_its_pixels) {
    need("weston");
    start_display();
    setenv("XDG_RUNTIME_DIR", sandbox_path("."), 1);
    manager =
        process_start((const char *const[]){"weston", "--backend=x11-backend.so", "--use-pixman",
                                            "--scale=2", "--no-config", "--socket=dense", NULL});
    process_await_log(&manager, "desktop-shell.so");
    setenv("WAYLAND_DISPLAY", "dense", 1);
    setenv("SDL_VIDEODRIVER", "wayland", 1);
    process child = start_window_log();
    process_await_log(&child, "640x480 at density 2, windowed, drawn");
    assert_last_picture(&child, 640, 480);
}

int main(void) {
    picture_limit_driver();
    leave_desktop();
    const struct CMUnitTest tests[] = {
        WITH_DESKTOP(alt_and_enter_fill_the_screen),
        WITH_DESKTOP(a_minimised_game_goes_on_undrawn_and_comes_back_at_the_size_it_asks_for),
        WITH_DESKTOP(a_dense_display_gets_all_of_its_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
