// `.animator.json` files: states, blends, transitions, events and layers.
#include "puppet.h"

GFT_STATE(test_state, seen, (text(256), events));

GFT_LISTENER(on_event, gft_animation_event, event) {
    const size_t end = strlen(seen->events);
    (void)snprintf(seen->events + end, sizeof seen->events - end, "%s ", event->name.text);
}

static void attach(void) {
    gft_events->listen(&on_event);
}

static gft_entity start(const char *machine) {
    write_puppet();
    sandbox_write_json("a.animator.json", machine);
    engine_start(PUPPET_SET);
    const gft_entity puppet = add_puppet("");
    animator_of(puppet)->machine = gft_state_machine_load("a.animator.json");
    assert_string_equal(gft_test_log(), "");
    return puppet;
}

#define assert_state(entity, name) \
    assert_string_equal(gft_name_text(animator_of(entity)->clip), name)

#define WALKER \
    "{'parameters': {'speed': 0, 'tired': false}, 'triggers': ['jump'],\n" \
    " 'states': {'idle': 'Poke', 'walk': 'Slide', 'jump': {'clip': 'Bend', 'loop': false}},\n" \
    " 'transitions': [{'to': 'jump', 'when': 'jump and not tired', 'fade': 0},\n" \
    "  {'from': 'idle', 'to': 'walk', 'when': 'speed > 1', 'fade': 0},\n" \
    "  {'from': 'walk', 'to': 'idle', 'when': 'speed <= 1', 'after': 1},\n" \
    "  {'from': 'jump', 'to': 'idle'}]}"

TEST(parameters_triggers_and_ends_take_transitions) {
    const gft_entity puppet = start(WALKER);
    gft_test_step(5);
    assert_state(puppet, "idle");
    gft_animator_set(animator_of(puppet), "speed", 2);
    gft_test_step(30);
    assert_state(puppet, "walk");
    assert_joint(puppet, "Hand", 1, 3, 0);
    gft_animator_set(animator_of(puppet), "speed", 0);
    gft_test_step(25);
    assert_state(puppet, "walk");
    gft_test_step(10);
    assert_state(puppet, "idle");
    gft_animator_fire(animator_of(puppet), "jump");
    gft_test_step(58);
    assert_state(puppet, "jump");
    gft_test_step(5);
    assert_state(puppet, "idle");
    assert_string_equal(gft_test_log(), "");
}

TEST(a_trigger_that_no_transition_takes_is_forgotten) {
    const gft_entity puppet = start(WALKER);
    gft_animator_set(animator_of(puppet), "tired", true);
    gft_animator_fire(animator_of(puppet), "jump");
    gft_test_step(1);
    gft_animator_set(animator_of(puppet), "tired", false);
    gft_test_step(5);
    assert_state(puppet, "idle");
}

TEST(a_trigger_before_the_first_step_reaches_every_layer) {
    const gft_entity puppet = start("{'triggers': ['go'], 'states': {'a': {}, 'b': 'Slide'},"
                                    " 'transitions': [{'to': 'b', 'when': 'go'}], 'layers': "
                                    "{'arm': {'states': {'a': {}, 'b': 'Poke'},"
                                    " 'transitions': [{'to': 'b', 'when': 'go'}]}}}");
    gft_animator_fire(animator_of(puppet), "go");
    gft_test_step(30);
    assert_joint(puppet, "Hand", 1, 3, 0.5);
}

TEST(code_can_name_a_state_and_is_told_of_a_wrong_parameter) {
    const gft_entity puppet = start(WALKER);
    gft_test_step(1);
    gft_animator_play(animator_of(puppet), "jump");
    gft_animator_set(animator_of(puppet), "sped", 1);
    gft_animator_fire(animator_of(puppet), "speed");
    gft_test_step(30);
    assert_joint(puppet, "Hand", -HALF_ROOT_2, 2 + HALF_ROOT_2, 0);
    assert_contains(gft_test_log(), "has no parameter \"sped\"; did you mean \"speed\"?");
    assert_contains(gft_test_log(), "it is a parameter, so set it");
}

// Slide takes one second and Rise two, so an even blend takes one and a half.
TEST(a_blend_keeps_its_clips_in_phase) {
    const gft_entity puppet = start(
        "{'parameters': {'speed': 3}, 'states': {'move': {'blend': 'speed', 'clips':"
        " [{'clip': 'Rise', 'at': 4}, {'clip': 'Slide', 'at': 2}, {'clip': 'Poke', 'at': 0}]}}}");
    gft_test_step(45);
    assert_joint(puppet, "Hand", 0.5, 3.5, 0);
    gft_animator_set(animator_of(puppet), "speed", 9);
    gft_test_step(30);
    assert_joint(puppet, "Hand", 0, 4.5, 0);
    gft_animator_set(animator_of(puppet), "speed", -1);
    gft_test_step(30);
    assert_joint(puppet, "Hand", 0, 3, 0.25);
}

TEST(a_blend_of_two_parameters_gives_each_clip_its_own_point) {
    const gft_entity puppet = start("{'parameters': {'x': 0, 'y': 0}, 'states': {'move': {'blend': "
                                    "['x', 'y'], 'speed': 0, 'clips':"
                                    " [{'clip': 'Poke', 'at': [0, 0]}, {'clip': 'Slide', 'at': [1, "
                                    "0]}, {'clip': 'Rise', 'at': [0, 1]}]}}}");
    const float cases[][5] = {{0, 0, 0, 3, 0.5f},
                              {1, 0, 1, 3, 0},
                              {0, 1, 0, 4, 0},
                              {0.5f, 0, 0.5f, 3, 0.25f},
                              {3, 3, 0.5f, 3.5f, 0}};
    animator_of(puppet)->time = 0.5f;
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        gft_animator_set(animator_of(puppet), "x", cases[i][0]);
        gft_animator_set(animator_of(puppet), "y", cases[i][1]);
        gft_test_step(1);
        assert_joint(puppet, "Hand", cases[i][2], cases[i][3], cases[i][4]);
    }
}

TEST(smoothing_eases_a_blends_parameter) {
    const gft_entity puppet = start(
        "{'parameters': {'x': 0}, 'states': {'move': {'blend': 'x', 'smoothing': 0.5, 'clips':"
        " [{'clip': 'Poke', 'at': 0}, {'clip': 'Slide', 'at': 1}]}}}");
    gft_test_step(1);
    gft_animator_set(animator_of(puppet), "x", 1);
    gft_test_step(30);
    assert_near(animator_of(puppet)->playing.items[0].at.x, 1 - exp(-1), 0.01);
}

TEST(a_synced_transition_keeps_the_phase) {
    const gft_entity puppet =
        start("{'triggers': ['go'], 'states': {'a': 'Slide', 'b': 'Rise'},"
              " 'transitions': [{'to': 'b', 'when': 'go', 'sync': true, 'fade': 0}]}");
    gft_test_step(30);
    gft_animator_fire(animator_of(puppet), "go");
    gft_test_step(6);
    assert_near(animator_of(puppet)->time, 1.1, 1e-4);
}

TEST(events_come_once_a_lap_at_any_speed_and_direction) {
    const gft_entity puppet = start("{'states': {'walk': {'clip': 'Slide', 'events': [{'name': "
                                    "'left', 'at': 0}, {'name': 'right', 'at': 0.5}]}}}");
    gft_test_step(100);
    assert_string_equal(seen->events, "left right left right ");
    seen->events[0] = '\0';
    animator_of(puppet)->speed = 120;
    gft_test_step(1);
    animator_of(puppet)->speed = 0;
    gft_test_step(3);
    assert_string_equal(seen->events, "left right left right ");
    seen->events[0] = '\0';
    animator_of(puppet)->speed = -1;
    gft_test_step(50);
    assert_string_equal(seen->events, "right left ");
}

// Such clocks come to rest a rounding error below zero, which wraps to the clip's very end.
TEST(an_event_at_the_start_of_a_loop_comes_once_a_lap_backwards) {
    const gft_entity puppet =
        start("{'states': {'walk': {'clip': 'Slide', 'events': [{'name': 'a', 'at': 0}]}}}");
    for (int steps = 5; steps <= 60; steps++) {
        animator_of(puppet)->speed = -60.0f / (float)steps;
        animator_of(puppet)->time = 0.5f + 0.5f * (float)(steps % 2) / (float)steps;
        seen->events[0] = '\0';
        gft_test_step(10 * steps);
        assert_int_equal(count_of(seen->events, "a"), 10);
    }
}

TEST(a_layer_overrides_only_what_its_mask_and_its_clips_cover) {
    const gft_entity puppet =
        start("{'parameters': {'aim': 1}, 'states': {'walk': 'Slide'}, 'layers': {"
              " 'legs': {'mask': ['Spine'], 'states': {'a': 'Rise'}},"
              " 'arm': {'mask': ['Hips'], 'weight': 'aim', 'states': {'a': 'Poke'}},"
              " 'back': {'except': ['Spine'], 'states': {'a': 'Bend'}}}}");
    gft_test_step(30);
    assert_joint(puppet, "Hand", 1, 3, 0.5);
    gft_animator_set(animator_of(puppet), "aim", 0.2f);
    gft_test_step(15);
    assert_joint(puppet, "Hand", 1.5, 3, 0.15);
}

TEST(an_additive_layer_adds_its_change_from_its_first_pose) {
    const gft_entity puppet =
        start("{'states': {'a': 'Slide'}, 'layers': {"
              " 'bob': {'mode': 'additive', 'weight': 0.5, 'states': {'a': 'Rise'}},"
              " 'one': {'states': {'a': 'Bend'}},"
              " 'two': {'mode': 'additive', 'states': {'a': 'Bend'}}}}");
    gft_test_step(30);
    assert_joint(puppet, "Hips", 1, 1.25, 0);
    assert_joint(puppet, "Hand", 0, 2.25, 0);
}

TEST(a_saved_file_takes_over_in_the_same_state_and_a_broken_one_does_not) {
    const gft_entity puppet = start(WALKER);
    gft_animator_set(animator_of(puppet), "speed", 2);
    gft_test_step(30);
    animator_of(puppet)->speed = 0;
    edit_and_reload("a.animator.json", "\"walk\": \"Slide\"", "\"walk\": \"Rise\"");
    assert_state(puppet, "walk");
    assert_joint(puppet, "Hips", 0, 1.5, 0);
    sandbox_edit("a.animator.json", "speed > 1", "sped > 1");
    assert_contains(gft_test_await_news("resource.failed"), "a.animator.json:4");
    assert_contains(gft_test_log(), "did you mean \"speed\"?");
    assert_joint(puppet, "Hips", 0, 1.5, 0);
    sandbox_write_json("a.animator.json",
                       "{'parameters': {'speed': 0}, 'states': {'stand': 'Poke'}}");
    gft_test_await_news("resource.reloaded");
    gft_test_step(2);
    assert_state(puppet, "stand");
}

TEST(a_mistake_in_a_file_is_named) {
    static const char *const cases[][2] = {
        {"{'stats': {}}", "did you mean \"states\"?"},
        {"{'version': 2}", "version"},
        {"{'states': ['Idle']}", "expected an object"},
        {"{'states': {'idle': 'A'}, 'start': 'idel'}", "no state \"idel\"; did you mean \"idle\"?"},
        {"{'states': {'a': 'A'}, 'transitions': [{'to': 'a'}]}",
         "needs \"to\", and \"from\" or \"when\""},
        {"{'parameters': {'x': 0}, 'states': {'a': 'A'}, 'transitions': [{'to': 'a', 'when': 'x "
         ">'}]}",
         "when"},
        {"{'parameters': {'x': 0}, 'triggers': ['x']}", "named twice"},
        {"{'parameters': {'x': 0}, 'states': {'a': {'blend': 'x'}}}", "from 1 to 16 \"clips\""},
        {"{'parameters': {'x': 0}, 'states': {'a': {'blend': 'x', 'clips': [{'clip': 'A'}, "
         "{'clip': 'B'}]}}}",
         "same place"},
        {"{'layers': {'arm': {}}}", "a layer needs \"states\""},
    };
    engine_start(PUPPET_SET);
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const char *name = sandbox_format("%d.animator.json", (int)i);
        sandbox_write_json(name, cases[i][0]);
        assert_contains(gft_resource->info(gft_handle_of(gft_state_machine_load(name))).error,
                        cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(parameters_triggers_and_ends_take_transitions),
        WITH_ENGINE(a_trigger_that_no_transition_takes_is_forgotten),
        WITH_ENGINE(a_trigger_before_the_first_step_reaches_every_layer),
        WITH_ENGINE(code_can_name_a_state_and_is_told_of_a_wrong_parameter),
        WITH_ENGINE(a_blend_keeps_its_clips_in_phase),
        WITH_ENGINE(a_blend_of_two_parameters_gives_each_clip_its_own_point),
        WITH_ENGINE(smoothing_eases_a_blends_parameter),
        WITH_ENGINE(a_synced_transition_keeps_the_phase),
        WITH_ENGINE(events_come_once_a_lap_at_any_speed_and_direction),
        WITH_ENGINE(an_event_at_the_start_of_a_loop_comes_once_a_lap_backwards),
        WITH_ENGINE(a_layer_overrides_only_what_its_mask_and_its_clips_cover),
        WITH_ENGINE(an_additive_layer_adds_its_change_from_its_first_pose),
        WITH_ENGINE(a_saved_file_takes_over_in_the_same_state_and_a_broken_one_does_not),
        WITH_ENGINE(a_mistake_in_a_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(animation), uses(events), state(seen),
           attach);
