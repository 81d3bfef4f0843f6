// The window on a desktop of the test's own: full screen, minimised, and on a dense display.
// Labels: only-linux
#include "display.h"
#include "support/compile.h"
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
    // A window manager may show it and give it the focus later, and X refuses that until it shows.
    run_ok("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Graft$", "windowfocus",
           "--sync");
    run_ok("xdotool", "key", "r");
    process_await_log(&child, "200x100 at density 1, windowed, drawn");
    assert_last_picture(&child, 200, 100);
}

// X11 knows no density, so this takes Wayland. Its compositor is on X, since SDL needs a keyboard.
static void start_dense_display(void) {
    need("weston");
    start_display();
    setenv("XDG_RUNTIME_DIR", sandbox_path("."), 1);
    manager =
        process_start((const char *const[]){"weston", "--backend=x11-backend.so", "--use-pixman",
                                            "--scale=2", "--no-config", "--socket=dense", NULL});
    process_await_log(&manager, "desktop-shell.so");
    setenv("WAYLAND_DISPLAY", "dense", 1);
    setenv("SDL_VIDEODRIVER", "wayland", 1);
}

TEST(a_dense_display_gets_all_of_its_pixels) {
    start_dense_display();
    process child = start_window_log();
    process_await_log(&child, "640x480 at density 2, windowed, drawn");
    assert_last_picture(&child, 640, 480);
}

// Its picture is red all over. It logs how many of the window's own four corners are.
static void write_corner_log(void) {
    process_succeeded(try_compile(
        "game",
        "#include <SDL2/SDL.h>\n#include <epoxy/gl.h>\n" CODE(
            static void look(void) {
                int width, height, red = 0;
                SDL_GL_GetDrawableSize(SDL_GL_GetCurrentWindow(), &width, &height);
                glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
                for (int i = 0; i < 4; i++) {
                    uint8_t pixel[4] = {0};
                    glReadPixels(i % 2 * (width - 1), i / 2 * (height - 1), 1, 1, GL_RGBA,
                                 GL_UNSIGNED_BYTE, pixel);
                    red += pixel[0] > 200 && pixel[1] < 50;
                }
                gft_log_info("%u pixels at density %g fill %d corners of %d",
                             gft_window->size().width, gft_window->density(), red, width);
            }
            static void init(void) {
                gft_add(gft_scene->spawn("eye"), gft_camera)->background = gft_color_hex(0xff0000);
            }
            static void attach(void) { gft_frame->bracket(GFT_PHASE_PRESENT, "look", look, NULL); }
            GFT_MODULE(game, uses(ecs), uses(scene), uses(window), uses(frame), init, attach);),
        "-Wl,-lSDL2,-lepoxy"));
    sandbox_write_json("graft.json", "{'extends': 'game', 'modules': ['game']}");
}

static const char *replay_log(const char *size) {
    const char *frames = "1\n1\n1\n1\n1\n1\n1\n1\n";
    sandbox_write_json("a.replay",
                       sandbox_format("{'format': 'graft-replay', 'version': 1, 'seed': 1}\n"
                                      "{'window_resized': {%s}}\n%s",
                                      size, frames));
    return run_ok(GRAFT, "run", "graft.json", "--replay", "a.replay", "--size", "100x100").err;
}

TEST(a_replay_fills_the_window_of_a_dense_display) {
    start_dense_display();
    write_corner_log();
    run_ok(GRAFT, "run", "graft.json", "--size", "160x120", "--frames", "8", "--record",
           "dense.replay");
    assert_contains(run_ok(GRAFT, "run", "graft.json", "--replay", "dense.replay").err,
                    "320 pixels at density 2 fill 4 corners of 320");
    assert_contains(replay_log("'width': 160, 'height': 120, 'density': 1"),
                    "160 pixels at density 1 fill 4 corners of 320");
    assert_contains(replay_log("'width': 160, 'height': 120"),
                    "160 pixels at density 2 fill 4 corners of 160");
}

TEST(a_replay_from_a_dense_display_fills_the_window_of_a_plain_one) {
    start_display();
    write_corner_log();
    assert_contains(replay_log("'width': 320, 'height': 240, 'density': 2"),
                    "320 pixels at density 2 fill 4 corners of 160");
}

// How far down the picture's left edge the red begins again below the overlay's first panel.
static double overlay_head_height(const char *size, const char *density) {
    sandbox_write_json("a.replay",
                       sandbox_format("{'format': 'graft-replay', 'version': 1, 'seed': 1}\n"
                                      "{'window_resized': {%s, 'density': %s}}\n1\n1\n1\n",
                                      size, density));
    run_ok(GRAFT, "run", "overlay.json", "--headless", "--replay", "a.replay", "--screenshot",
           "shot.png");
    const picture shot = picture_read("shot.png");
    double y = 0.05;
    while (y < 0.9 && color_hue(picture_at(shot, 0.05, y)) != 'r') {
        y += 0.002;
    }
    return y;
}

TEST(the_overlay_is_as_large_on_a_dense_display_as_on_a_plain_one) {
    write_corner_log();
    sandbox_write_json("overlay.json",
                       "{'extends': 'graft.json', 'modules': ['inspect', 'ui', 'overlay'],"
                       " 'settings': {'overlay': {'open': true}}}");
    const double plain = overlay_head_height("'width': 400, 'height': 300", "1");
    assert_near(plain, 0.27, 0.03);
    assert_near(overlay_head_height("'width': 800, 'height': 600", "2"), plain, 0.015);
}

int main(void) {
    picture_limit_driver();
    leave_desktop();
    const struct CMUnitTest tests[] = {
        WITH_DESKTOP(alt_and_enter_fill_the_screen),
        WITH_DESKTOP(a_minimised_game_goes_on_undrawn_and_comes_back_at_the_size_it_asks_for),
        WITH_DESKTOP(a_dense_display_gets_all_of_its_pixels),
        WITH_DESKTOP(a_replay_fills_the_window_of_a_dense_display),
        WITH_DESKTOP(a_replay_from_a_dense_display_fills_the_window_of_a_plain_one),
        WITH_DESKTOP(the_overlay_is_as_large_on_a_dense_display_as_on_a_plain_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
