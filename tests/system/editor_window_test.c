// The editor in a real window, with xdotool at the keyboard and the mouse. What counts is the file
// that results. A metre at the crate is 52 pixels.
// Labels: only-linux needs-http
#include "support/picture.h"
#include "system/gestures.h"

#include <signal.h>

enum { CRATE_X = 320, CRATE_Y = 240, LAMP_Y = 85, TREE_X = 60, FIELD_X = 560 };
enum { CRATE_ROW = 119, LAMP_ROW = 133, FLOOR_ROW = 147 };

static const char level[] =
    "// A yard.\n{'entities': [\n"
    "  {'name': 'eye', 'transform': {'position': [0, 0, 10]}, 'camera': {}},\n"
    "  {'name': 'crate', 'transform': {'position': [0, 0, 0]},"
    " 'drawable': {'model': 'models/cube.obj'}},\n"
    "  {'name': 'lamp', 'transform': {'position': [0, 3, 0]}, 'light': {'range': 1}}, // dim\n"
    "  {'name': 'floor', 'transform': {'position': [0, -3, 0], 'scale': [20, 1, 20]},"
    " 'drawable': {'model': 'models/cube.obj'}}\n"
    "]}\n";

static void launch_with(const char *command) {
    game_attend(launch(GRAFT, command, ".", "--size", "640x480", "--inspect", "0"));
    let_frames_pass();
}

static void start_with(const char *command) {
    start_display();
    sandbox_install("specimen", 1);
    sandbox_write_json("graft.json",
                       "{'extends': 'game', 'modules': ['specimen'], 'settings':"
                       " {'scene': {'file': 'main.scene.json'}, 'window': {'vsync': false}}}");
    sandbox_write_json("main.scene.json", level);
    launch_with(command);
}

static const char *file(void) {
    return with_apostrophes(sandbox_read("main.scene.json"));
}

static const char *kept_file(void) {
    press("ctrl+s");
    get_until("/api/unkept", "'edits': []");
    return file();
}

static const char *level_with(const char *old, const char *text) {
    const char *at = strstr(level, old);
    REQUIRE(at);
    return sandbox_format("%.*s%s%s", (int)(at - level), level, text, at + strlen(old));
}

TEST(a_drag_of_a_gizmo_is_one_step_and_changes_one_value) {
    start_with("edit");
    click(CRATE_X, CRATE_Y);
    drag(CRATE_X + 60, CRATE_Y, CRATE_X + 8, CRATE_Y + 30);
    get_until("/api/get?entity=crate", "'position': [-1, 0, 0]");
    assert_string_equal(file(), level);
    run_ok("chmod", "640", "main.scene.json");
    assert_string_equal(kept_file(), level_with("[0, 0, 0]", "[-1, 0, 0]"));
    assert_string_equal(run("stat", "-c", "%a", "main.scene.json").out, "640\n");
    press("ctrl+z");
    assert_string_equal(kept_file(), level);
    press("ctrl+shift+z");
    press("Next");
    assert_string_equal(kept_file(), level_with("[0, 0, 0]", "[-1, -2, 0]"));
    game_stop();
}

TEST(it_turns_and_scales_and_drags_a_range) {
    start_with("edit");
    click(CRATE_X, CRATE_Y);
    press("e");
    drag(CRATE_X + 54, CRATE_Y + 54, CRATE_X + 54, CRATE_Y - 54);
    assert_contains(kept_file(), "'rotation': [0, 0, 90]");
    press("ctrl+z");
    press("r");
    drag(CRATE_X, CRATE_Y - 60, CRATE_X, CRATE_Y - 150);
    assert_contains(kept_file(), "{'position': [0, 0, 0], 'scale': [1, 2, 1]}");
    press("q");
    click(CRATE_X, LAMP_Y);
    drag(CRATE_X - 52, LAMP_Y, CRATE_X - 104, LAMP_Y);
    assert_contains(kept_file(), "'light': {'range': 2}}, // dim\n");
    game_stop();
}

TEST(the_browser_and_the_tree_build_a_level) {
    start_with("edit");
    drag(40, 330, 250, 380);
    assert_contains(kept_file(), "{'name': 'ball', 'transform': {'position': [");
    assert_contains(file(), "'drawable': {'model': 'models/ball.obj'}}\n]}");
    press("ctrl+d");
    press("F2");
    enter("egg");
    get_until("/api/get?entity=egg", "ball.obj");
    drag(TREE_X, LAMP_ROW, TREE_X, CRATE_ROW);
    get_until("/api/get?entity=crate/lamp", "'range': 1");
    click(TREE_X, CRATE_ROW);
    click(FIELD_X, 92);
    press("Return");
    assert_contains(kept_file(), "  {'name': 'crate', 'prefab': 'crate.prefab.json'},\n");
    assert_contains(sandbox_read("crate.prefab.json"), "lamp");
    press("Delete");
    assert_lacks(kept_file(), "crate");
    for (int i = 0; i < 6; i++) {
        press("ctrl+z");
    }
    assert_string_equal(kept_file(), level);
    game_stop();
}

TEST(a_box_selects_several_and_a_field_is_dragged_for_all) {
    start_with("edit");
    drag(200, 50, 400, 280);
    drag(525, 149, 545, 149);
    get_until("/api/unkept", "main.scene.json");
    const double x = number_in(get("/api/get?entity=crate"), "position");
    assert_true(x > 0);
    assert_near(number_in(get("/api/get?entity=lamp"), "position"), x, 0);
    assert_near(number_in(get("/api/get?entity=floor"), "position"), 0, 0);
    game_stop();
}

TEST(the_camera_orbits_and_frames_and_is_in_no_file) {
    start_with("edit");
    drag_with("2", 250, 380, 350, 400);
    assert_lacks(get("/api/query?with=editor_eye&values=true"), "'position': [0, 0, 10]");
    click(TREE_X, LAMP_ROW);
    press("f");
    press("Escape");
    click(CRATE_X, CRATE_Y);
    press("Delete");
    assert_lacks(kept_file(), "lamp");
    assert_lacks(file(), "editor");
    assert_contains(file(), "[0, 0, 10]");
    game_stop();
}

TEST(stop_returns_to_the_level_and_an_edit_in_play_is_kept_alone) {
    start_with("run");
    assert_status(post("spawn", "{'name': 'stray'}"), 200);
    press("F10");
    get_until("/api/unkept", "'editing': true");
    assert_status(get("/api/get?entity=stray"), 400);
    const double step = number_in(get("/api/status"), "step");
    let_frames_pass();
    assert_near(number_in(get("/api/status"), "step"), step, 0);
    press("F10");
    get_until("/api/unkept", "'editing': false");
    press("shift+F10");
    click(TREE_X, FLOOR_ROW);
    click(525, 137);
    enter("4");
    get_until("/api/unkept", "'name': 'floor'");
    assert_string_equal(kept_file(), level_with("[0, -3, 0]", "[4, -3, 0]"));
    game_stop();
}

TEST(what_is_not_kept_outlasts_a_reload_and_a_kill) {
    start_with("edit");
    click(CRATE_X, CRATE_Y);
    assert_status(post("reload", "{'module': 'editor'}"), 200);
    process_await(&game.child, "module.reloaded");
    drag(CRATE_X + 60, CRATE_Y, CRATE_X + 8, CRATE_Y);
    get_until("/api/unkept", "main.scene.json");
    let_frames_pass();
    REQUIRE(kill(game.child.id, SIGKILL) == 0);
    process_wait(&game.child);
    assert_string_equal(file(), level);
    launch_with("edit");
    assert_string_equal(kept_file(), level_with("[0, 0, 0]", "[-1, 0, 0]"));
    game_stop();
}

int main(void) {
    picture_limit_driver();
    leave_desktop();
    const struct CMUnitTest tests[] = {
        WITH_DISPLAY(a_drag_of_a_gizmo_is_one_step_and_changes_one_value),
        WITH_DISPLAY(it_turns_and_scales_and_drags_a_range),
        WITH_DISPLAY(the_browser_and_the_tree_build_a_level),
        WITH_DISPLAY(a_box_selects_several_and_a_field_is_dragged_for_all),
        WITH_DISPLAY(the_camera_orbits_and_frames_and_is_in_no_file),
        WITH_DISPLAY(stop_returns_to_the_level_and_an_edit_in_play_is_kept_alone),
        WITH_DISPLAY(what_is_not_kept_outlasts_a_reload_and_a_kill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
