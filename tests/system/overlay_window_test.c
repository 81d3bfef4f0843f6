// The overlay in a real window, with xdotool at the keyboard and the mouse. The game is watched
// through the inspector's API. tests/unit/overlay_test.c goes through each tab.
// Labels: only-linux needs-http
#include "support/picture.h"
#include "system/gestures.h"

enum { WIDTH = 640, HEIGHT = 480 };

static const char set[] = "{'extends': 'game', 'modules': ['specimen'], 'settings':"
                          " {'scene': {'file': 'main.scene.json'}, 'window': {'vsync': false}}}";

static void start_game(void) {
    start_display();
    sandbox_install("specimen", 1);
    sandbox_write_json("graft.json", set);
    sandbox_write_json("main.scene.json",
                       "{'entities': [{'transform': {'position': [0, 0, 5]}, 'camera': {}},"
                       " {'name': 'crate', 'transform': {'position': [2, 0, 0]},"
                       "  'Beetle': {'asleep': true}, 'drawable': {'model': 'models/cube.obj'}}]}");
    game_attend(launch(GRAFT, "run", ".", "--size", "640x480", "--inspect", "0", "--record",
                       "run.replay", "--dump", "world.json"));
}

static picture look(void) {
    assert_status(post("screenshot", "{'file': 'shot.png'}"), 200);
    return picture_read("shot.png");
}

static bool has_panel_at_top(void) {
    return color_brightness(picture_at(look(), 10.0 / WIDTH, 40.0 / HEIGHT)) < 60;
}

static bool has_outline(void) {
    const picture shot = look();
    bool found = false;
    for (int x = 430; x < WIDTH; x++) { // right of the panels
        found |= color_near(picture_at(shot, (double)x / WIDTH, 0.5), 0xf0b95c, 40);
    }
    return found;
}

TEST(it_is_opened_to_pause_pick_and_edit) {
    start_game();
    assert_false(has_panel_at_top());
    press("F12");
    assert_true(has_panel_at_top());
    click(50, 56);
    get_until("/api/status", "'paused': true");
    click(335, 28);
    assert_false(has_outline());
    click(490, 240);
    assert_true(has_outline());
    click(250, 317);
    enter("7.25");
    get_until("/api/get?entity=crate", "'speed': 7.25");
    press("F12");
    assert_false(has_panel_at_top() || has_outline());
    game_stop();
}

TEST(a_recording_has_no_trace_of_it) {
    start_game();
    press("F12");
    static const int tabs[] = {115, 190, 265, 405, 455, 510, 590, 335};
    for (size_t i = 0; i < GFT_COUNT(tabs); i++) {
        click(tabs[i], 28);
    }
    click(490, 240);
    assert_true(has_outline());
    game_stop();
    assert_lacks(sandbox_read("run.replay"), "\"key\"");
    assert_lacks(sandbox_read("run.replay"), ".glsl");
    sandbox_edit("graft.json", "\"modules\"", "\"remove\": [\"overlay\"], \"modules\"");
    run_ok(GRAFT, "run", ".", "--headless", "--replay", "run.replay", "--dump", "replayed.json");
    assert_contains(sandbox_read("world.json"), "crate");
    assert_string_equal(sandbox_read("replayed.json"), sandbox_read("world.json"));
}

static bool has_banner(void) {
    let_frames_pass();
    return color_hue(picture_at(look(), 0, 0)) == 'r';
}

TEST(a_broken_shader_has_a_banner_while_it_is_closed) {
    static const char shader[] = "shaders/sky.glsl";
    sandbox_copy(TEST_SOURCE_DIR "/content/shaders/sky.glsl", shader);
    const char *good = sandbox_read(shader);
    start_game();
    assert_false(has_banner());
    sandbox_write(shader, sandbox_format("%s\nnonsense", good));
    process_await(&game.child, "resource.failed");
    assert_true(has_banner());
    sandbox_write(shader, good);
    process_await(&game.child, "resource.reloaded");
    assert_false(has_banner());
    game_stop();
}

int main(void) {
    picture_limit_driver();
    leave_desktop();
    const struct CMUnitTest tests[] = {
        WITH_DISPLAY(it_is_opened_to_pause_pick_and_edit),
        WITH_DISPLAY(a_recording_has_no_trace_of_it),
        WITH_DISPLAY(a_broken_shader_has_a_banner_while_it_is_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
