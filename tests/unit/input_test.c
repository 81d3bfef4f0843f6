// What frames and fixed steps see of keys, the mouse and gamepads, directly and through actions.
#include "support/engine.h"

#include <graft/graft.h>

#define SET \
    "{'modules': ['memory', 'resource', 'input', 'actions']," \
    " 'settings': {'actions': {'file': 'keys.actions.json'}}}"
#define BINDINGS \
    "{'actions': {'jump': ['space', 'pad_a']}, 'axes': {'x': {'less': 'a', 'more': ['d'," \
    " 'pad_left_stick_right']}, 'y': {'more': 's'}}}"

GFT_STRUCT(Tally, (int, presses), (int, releases), (int, held), (float, wheel), (float, motion),
           (text(64), text), (int, jumps), (int, landings));
GFT_STATE(Seen, seen, (Tally, frames), (Tally, steps), (int, pads), (gft_vec2, stick),
          (bool, tool_is_open));

static void count(Tally *tally) {
    tally->presses += gft_input->pressed(GFT_KEY_SPACE);
    tally->releases += gft_input->released(GFT_KEY_SPACE);
    tally->held += gft_input->held(GFT_KEY_SPACE);
    tally->wheel += gft_input->wheel();
    tally->motion += gft_input->motion().y;
    const size_t length = strlen(tally->text);
    (void)snprintf(tally->text + length, sizeof tally->text - length, "%s", gft_input->text());
    tally->jumps += gft_actions->pressed("jump");
    tally->landings += gft_actions->released("jump");
}

static void step(void) {
    count(&seen->steps);
}

static void update(void) {
    count(&seen->frames);
    seen->stick = gft_actions->vector("x", "y");
}

GFT_LISTENER(on_pad, gft_pad_change, change) {
    seen->pads += change->connected ? 1 : -1;
}

static bool take_for_tool(const gft_input_event *event) {
    return seen->tool_is_open && event->kind == GFT_INPUT_KEY;
}

static void attach(void) {
    gft_input->intercept_for_tool("tool", take_for_tool);
    gft_events->listen(&on_pad);
}

static void start(void) {
    sandbox_write_json("keys.actions.json", BINDINGS);
    engine_start(SET);
    gft_test_step(1);
}

TEST(nothing_is_lost_or_doubled_however_many_steps_a_frame_has) {
    const float scales[] = {0.125f, 0.5f, 1, 2.5f, 8};
    for (size_t i = 0; i < GFT_COUNT(scales); i++) {
        start();
        gft_frame->set_scale(scales[i]);
        for (int frame = 0; frame < 10; frame++) {
            gft_test_tap(GFT_KEY_SPACE);
            if (frame == 3) {
                gft_test_tap(GFT_KEY_SPACE);
                gft_test_type("é");
            }
            gft_test_turn_wheel(1);
            gft_test_point((gft_vec2){5, 6}, (gft_vec2){1, 2});
            gft_test_step(1);
        }
        gft_test_type("z");
        gft_test_step(120);
        for (int clock = 0; clock < 2; clock++) {
            const Tally *tally = clock ? &seen->steps : &seen->frames;
            assert_int_equal(tally->presses, 11);
            assert_int_equal(tally->releases, 11);
            assert_int_equal(tally->held, 11);
            assert_int_equal(tally->jumps, 11);
            assert_near(tally->wheel, 10, 0);
            assert_near(tally->motion, 20, 0);
            assert_string_equal(tally->text, "éz");
        }
        assert_near(gft_input->pointer().y, 6, 0);
        gft_test_stop();
    }
}

TEST(what_happens_in_a_pause_is_for_the_frames_but_no_key_sticks) {
    start();
    gft_test_push(GFT_KEY_SPACE, 1);
    gft_test_step(1);
    gft_frame->set_paused(true);
    gft_test_push(GFT_KEY_SPACE, 0);
    gft_test_tap(GFT_KEY_SPACE);
    gft_test_turn_wheel(1);
    gft_test_step(3);
    gft_frame->set_paused(false);
    gft_test_step(3);
    assert_int_equal(seen->frames.presses, 2);
    assert_int_equal(seen->steps.presses, 1);
    assert_int_equal(seen->steps.releases, 1);
    assert_near(seen->steps.wheel, 0, 0);
}

TEST(gamepads_come_and_go_and_leave_nothing_held) {
    start();
    gft_test_plug_pad(0, true);
    gft_test_plug_pad(3, true);
    gft_test_push(gft_pad_key(3, GFT_PAD_A), 1);
    gft_test_push(gft_pad_key(0, GFT_PAD_LEFT_STICK_RIGHT), 0.05f);
    gft_test_step(1);
    assert_int_equal(seen->pads, 2);
    assert_true(gft_input->held(GFT_PAD_A) && gft_input->held(gft_pad_key(3, GFT_PAD_A)));
    assert_false(gft_input->held(gft_pad_key(0, GFT_PAD_A)));
    assert_near(seen->stick.x, 0, 0); // within the dead zone
    gft_test_push(gft_pad_key(0, GFT_PAD_LEFT_STICK_RIGHT), 0.6f);
    gft_test_plug_pad(3, false);
    gft_test_step(1);
    assert_true(seen->stick.x > 0.4f && seen->stick.x < 0.6f);
    assert_true(gft_input->pad_connected(0) && !gft_input->pad_connected(3));
    assert_false(gft_input->held(GFT_PAD_A));
    assert_int_equal(seen->steps.landings, 1);
    assert_string_equal(gft_input->key_name(gft_pad_key(3, GFT_PAD_A)).text, "pad4_a");
}

TEST(an_impossible_event_is_dropped_with_an_error) {
    start();
    gft_test_push((gft_key)-1, 1);
    gft_test_push(GFT_KEY_COUNT, 1);
    gft_test_push(GFT_KEY_SPACE, NAN);
    gft_test_plug_pad(GFT_MAX_PADS, true);
    gft_test_step(1);
    assert_int_equal(count_of(gft_test_log(), "an input event is dropped"), 4);
    assert_int_equal(seen->frames.presses + seen->pads, 0);
}

TEST(an_action_is_released_with_its_last_key_and_a_diagonal_is_no_longer) {
    start();
    gft_test_push(GFT_KEY_SPACE, 1);
    gft_test_push(gft_pad_key(0, GFT_PAD_A), 1);
    gft_test_push(GFT_KEY_A, 1);
    gft_test_push(GFT_KEY_S, 1);
    gft_test_step(1);
    assert_near(seen->stick.x, -sqrt(0.5), 1e-6);
    assert_near(seen->stick.y, sqrt(0.5), 1e-6);
    gft_test_push(GFT_KEY_SPACE, 0);
    gft_test_push(GFT_KEY_D, 1);
    gft_test_step(1);
    assert_near(seen->stick.x, 0, 0);
    assert_int_equal(seen->steps.landings, 0);
    gft_test_push(gft_pad_key(0, GFT_PAD_A), 0);
    gft_test_step(1);
    assert_int_equal(seen->steps.landings, 1);
}

TEST(the_actions_follow_their_file_and_outlast_a_broken_save) {
    start();
    sandbox_edit("keys.actions.json", "space", "left_shift");
    gft_test_await_news("resource.reloaded");
    sandbox_edit("keys.actions.json", "left_shift", "left_shfit");
    assert_contains(gft_test_await_news("resource.failed"), "keys.actions.json:1:");
    assert_contains(gft_test_log(), "\"left_shift\"");
    gft_test_tap(GFT_KEY_SPACE);
    gft_test_step(1);
    assert_int_equal(seen->frames.jumps, 0);
    gft_test_tap(GFT_KEY_LEFT_SHIFT);
    gft_test_step(1);
    assert_int_equal(seen->frames.jumps, 1);
    sandbox_write_json("other.actions.json",
                       "{'actions': {'jump': 'j'}, 'axes': {'x': {}, 'y': {}}}");
    gft_actions->use("other.actions.json");
    gft_test_tap(GFT_KEY_J);
    gft_test_step(1);
    assert_int_equal(seen->frames.jumps, 2);
}

TEST(an_unknown_action_is_reported_once_with_the_nearest_name) {
    start();
    assert_false(gft_actions->held("jupm"));
    assert_false(gft_actions->pressed("jupm"));
    assert_int_equal(count_of(gft_test_log(), "has no action or axis \"jupm\""), 1);
    assert_contains(gft_test_log(), "\"jump\"");
}

TEST(a_key_that_is_tapped_within_a_pause_is_not_released_for_the_steps) {
    start();
    gft_frame->set_paused(true);
    gft_test_tap(GFT_KEY_SPACE);
    gft_test_step(1);
    gft_frame->set_paused(false);
    gft_test_step(2);
    assert_int_equal(seen->frames.releases, 1);
    assert_int_equal(seen->steps.presses + seen->steps.releases, 0);
}

TEST(a_gamepad_unplugged_while_a_tool_holds_its_key_loses_no_later_press) {
    start();
    seen->tool_is_open = true;
    gft_test_push(gft_pad_key(0, GFT_PAD_A), 1);
    gft_test_plug_pad(0, false);
    gft_test_step(1);
    assert_int_equal(seen->frames.jumps, 0);
    seen->tool_is_open = false;
    gft_test_plug_pad(0, true);
    gft_test_tap(gft_pad_key(0, GFT_PAD_A));
    gft_test_step(1);
    assert_int_equal(seen->frames.jumps, 1);
}

TEST(an_action_with_no_file_says_which_setting_names_one) {
    engine_start("{'modules': ['memory', 'resource', 'input', 'actions']}");
    gft_test_step(3);
    assert_int_equal(count_of(gft_test_log(), "no action \"jump\": name a file in the setting"), 1);
}

TEST(a_file_with_the_wrong_ending_is_named_and_the_old_actions_stay) {
    start();
    sandbox_copy("keys.actions.json", "keys.json");
    gft_actions->use("keys.json");
    gft_test_tap(GFT_KEY_SPACE);
    gft_test_step(1);
    assert_int_equal(seen->frames.jumps, 1);
    assert_contains(gft_test_log(),
                    "keys.json is passed over: the name of an actions file must end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(nothing_is_lost_or_doubled_however_many_steps_a_frame_has),
        WITH_ENGINE(what_happens_in_a_pause_is_for_the_frames_but_no_key_sticks),
        WITH_ENGINE(gamepads_come_and_go_and_leave_nothing_held),
        WITH_ENGINE(an_impossible_event_is_dropped_with_an_error),
        WITH_ENGINE(an_action_is_released_with_its_last_key_and_a_diagonal_is_no_longer),
        WITH_ENGINE(the_actions_follow_their_file_and_outlast_a_broken_save),
        WITH_ENGINE(an_unknown_action_is_reported_once_with_the_nearest_name),
        WITH_ENGINE(a_key_that_is_tapped_within_a_pause_is_not_released_for_the_steps),
        WITH_ENGINE(a_gamepad_unplugged_while_a_tool_holds_its_key_loses_no_later_press),
        WITH_ENGINE(an_action_with_no_file_says_which_setting_names_one),
        WITH_ENGINE(a_file_with_the_wrong_ending_is_named_and_the_old_actions_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(frame), uses(events), uses(input), uses(actions), state(seen), attach, step,
           update);
