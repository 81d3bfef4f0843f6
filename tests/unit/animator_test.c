// Playing clips by name, and what code can read of a pose and impose on it.
// Labels: threaded
#include "puppet.h"

GFT_STATE(test_state, seen, (int, ends), (gft_animation_ended, last), (gft_vec3, hand));

GFT_LISTENER(on_end, gft_animation_ended, end) {
    seen->ends++;
    seen->last = *end;
}

GFT_STRUCT(Marker, (gft_entity, of), (gft_vec3, at));

GFT_SYSTEM(mark, write(Marker, marker), looks_up(gft_animator), looks_up(gft_transform)) {
    gft_transform place;
    if (gft_animation->joint(marker->of, "Hand", &place)) {
        marker->at = place.position;
    }
}

static void attach(void) {
    gft_events->listen(&on_end);
    gft_ecs->system(&mark);
}

static gft_entity start(const char *clip) {
    write_puppet();
    engine_start_with(PUPPET_SET, (gft_options){.threads = 3});
    return add_puppet(clip);
}

TEST(a_clip_beside_a_drawable_is_all_that_a_scene_needs) {
    write_puppet();
    sandbox_write_json("a.scene.json", "{'entities': [{'name': 'hero', 'drawable': {'model': "
                                       "'puppet.gltf'}, 'animator': {'clip': 'Slide'}}]}");
    engine_start(PUPPET_SET);
    gft_scene->load("a.scene.json");
    const gft_entity hero = gft_scene->find("hero");
    gft_test_step(30);
    assert_joint(hero, "Hand", 1, 3, 0);
    gft_test_step(45);
    assert_joint(hero, "Hand", 0.5, 3, 0);
    assert_int_equal(seen->ends, 0);
    assert_lacks(gft_test_log(), "error");
}

TEST(speed_scales_and_reverses_the_clock_and_time_can_be_set) {
    const gft_entity puppet = start("Slide");
    animator_of(puppet)->speed = 2;
    gft_test_step(15);
    assert_near(animator_of(puppet)->time, 0.5, 1e-5);
    animator_of(puppet)->speed = -1;
    gft_test_step(45);
    assert_joint(puppet, "Hips", 1.5, 1, 0);
    animator_of(puppet)->time = 0.25f;
    assert_joint(puppet, "Hips", 0.5, 1, 0);
    gft_test_step(6);
    assert_joint(puppet, "Hips", 0.3, 1, 0);
}

TEST(a_clip_that_plays_once_holds_its_end_says_so_once_and_can_be_played_again) {
    const gft_entity puppet = start("");
    for (int round = 1; round <= 2; round++) {
        gft_animator_play_once(animator_of(puppet), "Slide");
        gft_test_step(55);
        assert_true(seen->ends == round - 1 && !animator_of(puppet)->ended);
        gft_test_step(30);
        assert_true(seen->ends == round && animator_of(puppet)->ended);
        assert_joint(puppet, "Hips", 2, 1, 0);
    }
    assert_true(gft_same(seen->last.entity, puppet));
    assert_string_equal(seen->last.clip.text, "Slide");
}

TEST(a_cross_fade_blends_both_clips_as_they_go_on) {
    const gft_entity puppet = start("Slide");
    gft_test_step(15);
    animator_of(puppet)->fade = 0.5f;
    gft_animator_play(animator_of(puppet), "Rise");
    gft_test_step(15);
    gft_animator_play(animator_of(puppet), "Rise");
    assert_joint(puppet, "Hips", 0.5 * 1, 1 + 0.5 * 0.25, 0);
    gft_test_step(17);
    assert_joint(puppet, "Hips", 0, 1 + 32 / 60.0, 0);
    assert_int_equal(animator_of(puppet)->playing.count, 1);
}

TEST(changing_clips_in_every_step_neither_jumps_nor_piles_up) {
    const gft_entity puppet = start("Slide");
    animator_of(puppet)->loop = false;
    gft_test_step(30);
    for (int i = 0; i < 100; i++) {
        const gft_vec3 before = joint_of(puppet, "Hips").position;
        gft_animator_play(animator_of(puppet), i % 2 ? "Bend" : "Rise");
        gft_test_step(1);
        assert_true(gft_vec3_length(gft_vec3_sub(joint_of(puppet, "Hips").position, before)) <
                    0.2f);
    }
    assert_in_range(animator_of(puppet)->playing.count, 2, 8);
    assert_near(joint_of(puppet, "Hips").position.x, 0, 1e-3);
}

TEST(a_misspelt_name_is_reported_once_with_the_nearest) {
    const gft_entity puppet = start("Slyde");
    gft_animator_show(animator_of(puppet), "Hut", false);
    gft_animator_morph(animator_of(puppet), "Wid", 1);
    for (int i = 0; i < 3; i++) {
        gft_transform place;
        assert_false(gft_animation->joint(puppet, "Spina", &place));
        assert_near(posed_bounds(puppet).max.y, 4.5, 1e-6);
        gft_test_step(1);
    }
    assert_contains(gft_test_log(), "puppet.gltf has no clip \"Slyde\"; did you mean \"Slide\"?");
    assert_contains(gft_test_log(), "no joint or node \"Spina\"; did you mean \"Spine\"?");
    assert_contains(gft_test_log(), "\"Hut\"; did you mean \"Hat\"?");
    assert_contains(gft_test_log(), "no morph target \"Wid\"; did you mean \"Wide\"?");
    assert_int_equal(count_of(gft_test_log(), "\n"), 4);
}

TEST(parts_are_hidden_and_morphs_set_by_name) {
    const gft_entity puppet = start("Grow");
    gft_animator_show(animator_of(puppet), "Hand", false);
    gft_animator_morph(animator_of(puppet), "Wide", 2);
    gft_test_step(10);
    assert_at(posed_bounds(puppet).max, 2.5, 3, 0);
    gft_animator_show(animator_of(puppet), "Hand", true);
    assert_at(posed_bounds(puppet).max, 2.5, 4.5, 0);
}

TEST(systems_on_workers_read_a_joint_in_the_world) {
    const gft_entity puppet = hold_at(start("Bend"), 1), parent = gft_scene->spawn(NULL);
    gft_get(parent, gft_transform)->position.z = 5;
    gft_get(puppet, gft_transform)->scale = (gft_vec3){2, 2, 2};
    REQUIRE(gft_scene->set_parent(puppet, parent, NULL));
    gft_entity last = {0};
    for (int i = 0; i < 5000; i++) {
        gft_set(last = gft_ecs->create(), Marker, .of = puppet);
    }
    gft_test_step(1);
    assert_at(gft_read(last, Marker)->at, -2, 4, 5);
}

TEST(an_attached_entity_follows_its_joint_from_its_first_frame) {
    const gft_entity puppet = hold_at(start("Bend"), 1), sword = gft_scene->spawn(NULL);
    REQUIRE(gft_scene->set_parent(sword, puppet, NULL));
    gft_attachment *attachment = gft_add(sword, gft_attachment);
    attachment->joint = gft_names->intern("Hand");
    attachment->offset.position.y = 0.5f;
    gft_get(puppet, gft_transform)->position.x = 10;
    gft_test_step(1);
    assert_at(gft_affine_position(&gft_read(sword, gft_world_transform)->matrix), 8.5, 2, 0);
    animator_of(puppet)->time = 0;
    gft_test_step(1);
    assert_at(gft_read(sword, gft_transform)->position, 0, 3.5, 0);
}

TEST(a_joint_is_set_over_the_clip_in_place_of_it_or_in_the_world) {
    const gft_entity puppet = hold_at(start("Bend"), 1);
    gft_joint_pose *spine = gft_animator_joint(animator_of(puppet), "Spine");
    spine->transform.rotation = gft_quat_from_axis((gft_vec3){0, 0, 1}, GFT_PI / 2);
    assert_joint(puppet, "Hand", 0, 1, 0);
    spine->weight = 0.5f;
    assert_joint(puppet, "Hand", -HALF_ROOT_2, 2 - HALF_ROOT_2, 0);
    *spine = (gft_joint_pose){spine->joint, spine->transform, GFT_JOINT_REST, 1};
    assert_joint(puppet, "Hand", -1, 2, 0);
    gft_get(puppet, gft_transform)->position.x = 7;
    spine->space = GFT_JOINT_WORLD;
    spine->transform.position = (gft_vec3){3, 3, 3};
    assert_joint(puppet, "Hand", 2, 3, 3);
    assert_joint(puppet, "Hips", 7, 1, 0);
}

TEST(ik_reaches_any_point_in_range_and_keeps_the_bones_lengths) {
    const gft_entity puppet = hold_at(start("Bend"), 0.3f);
    gft_get(puppet, gft_transform)->position.x = 4;
    gft_ik *ik = gft_animator_ik(animator_of(puppet), "Hand");
    gft_random random = gft_random_seeded(19);
    const gft_vec3 hips = {4, 1, 0};
    for (int i = 0; i < 200; i++) {
        const gft_vec3 way = {gft_random_float(&random, -2, 2), gft_random_float(&random, -2, 2),
                              gft_random_float(&random, -2, 2)};
        ik->position = gft_vec3_add(hips, way);
        const gft_vec3 reached =
            gft_vec3_add(hips, gft_vec3_scale(way, gft_min(1, 2 / gft_vec3_length(way))));
        assert_joint(puppet, "Hand", reached.x, reached.y, reached.z);
        assert_near(gft_vec3_length(gft_vec3_sub(joint_of(puppet, "Spine").position, hips)), 1,
                    1e-4);
    }
    ik->target = gft_scene->spawn(NULL);
    gft_get(ik->target, gft_transform)->position = (gft_vec3){4, 2, 0};
    ik->position = (gft_vec3){0, 0.2f, 0};
    ik->pole = (gft_vec3){0, 0, -1};
    assert_joint(puppet, "Spine", 4, 1.6, -0.8);
}

TEST(a_joint_looks_at_a_point_as_far_as_its_limit) {
    const gft_entity puppet = start("");
    gft_aim *aim = gft_animator_look_at(animator_of(puppet), "Hand");
    const gft_vec3 ahead = {0, 0, 1};
    aim->position = (gft_vec3){5, 3, 5};
    assert_at(gft_quat_rotate(joint_of(puppet, "Hat").rotation, ahead), HALF_ROOT_2, 0,
              HALF_ROOT_2);
    aim->limit = 30;
    assert_at(gft_quat_rotate(joint_of(puppet, "Hat").rotation, ahead), 0.5, 0, 0.866);
    aim->weight = 0;
    assert_at(gft_quat_rotate(joint_of(puppet, "Hat").rotation, ahead), 0, 0, 1);
}

TEST(root_motion_moves_the_entity_across_loops_and_leaves_the_pose_in_place) {
    const gft_entity puppet = start("Slide"), told = add_puppet("Slide"),
                     riser = add_puppet("Rise");
    animator_of(puppet)->root_motion = animator_of(riser)->root_motion = GFT_ROOT_MOTION_APPLY;
    animator_of(told)->root_motion = GFT_ROOT_MOTION_REPORT;
    gft_turn(gft_get(puppet, gft_transform), GFT_UP, 90);
    gft_test_step(90);
    assert_at(gft_read(puppet, gft_transform)->position, 0, 0, -3);
    assert_joint(puppet, "Hips", 0, 1, -3);
    assert_joint(told, "Hips", 0, 1, 0);
    assert_at(animator_of(told)->moved, 2 / 60.0, 0, 0);
    assert_at(gft_read(riser, gft_transform)->position, 0, 0, 0);
    assert_joint(riser, "Hips", 0, 2.5, 0);
}

TEST(root_motion_can_turn_the_entity) {
    const gft_entity puppet = start("Spin");
    gft_animator *animator = animator_of(puppet);
    animator->root_motion = GFT_ROOT_MOTION_APPLY;
    animator->root = gft_names->intern("Hips");
    animator->root_turns = true;
    gft_test_step(90);
    const gft_vec3 side = {1, 0, 0};
    assert_at(gft_quat_rotate(gft_read(puppet, gft_transform)->rotation, side), -HALF_ROOT_2, 0,
              -HALF_ROOT_2);
    assert_at(gft_quat_rotate(joint_of(puppet, "Hips").rotation, side), -HALF_ROOT_2, 0,
              -HALF_ROOT_2);
}

TEST(the_drawn_pose_lies_between_the_last_two_steps) {
    write_puppet();
    engine_start_in_real_time(PUPPET_SET, (gft_runtime_desc){.options.fps = 250});
    const gft_entity puppet = add_puppet("Rise");
    animator_of(puppet)->loop = false;
    animator_of(puppet)->speed = 0.01f;
    gft_test_until(animator_of(puppet)->time > 0.001f && gft_frame->time()->blend > 0.2f &&
                   gft_frame->time()->blend < 0.8f);
    const float behind = 0.01f * (1 - gft_frame->time()->blend) / GFT_STEPS_PER_SECOND;
    assert_near(gft_animation->drawn_pose(puppet)->nodes[1].rows[1].w,
                1 + animator_of(puppet)->time - behind, 1e-6);
    assert_near(gft_animation->pose(puppet)->nodes[1].rows[1].w, 1 + animator_of(puppet)->time,
                1e-6);
}

TEST(the_reach_holds_every_pose) {
    start("");
    const char *const clips[] = {"Slide", "Rise", "Bend", "Poke", "Grow", "Spin"};
    for (size_t i = 0; i < GFT_COUNT(clips); i++) {
        const gft_entity puppet = hold_at(add_puppet(clips[i]), 2);
        const gft_box box = posed_bounds(puppet);
        const float furthest = gft_max(gft_max(-box.min.x, box.max.x), box.max.y);
        assert_true(gft_animation->reach(puppet) >= furthest && gft_animation->reach(puppet) < 16);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_clip_beside_a_drawable_is_all_that_a_scene_needs),
        WITH_ENGINE(speed_scales_and_reverses_the_clock_and_time_can_be_set),
        WITH_ENGINE(a_clip_that_plays_once_holds_its_end_says_so_once_and_can_be_played_again),
        WITH_ENGINE(a_cross_fade_blends_both_clips_as_they_go_on),
        WITH_ENGINE(changing_clips_in_every_step_neither_jumps_nor_piles_up),
        WITH_ENGINE(a_misspelt_name_is_reported_once_with_the_nearest),
        WITH_ENGINE(parts_are_hidden_and_morphs_set_by_name),
        WITH_ENGINE(systems_on_workers_read_a_joint_in_the_world),
        WITH_ENGINE(an_attached_entity_follows_its_joint_from_its_first_frame),
        WITH_ENGINE(a_joint_is_set_over_the_clip_in_place_of_it_or_in_the_world),
        WITH_ENGINE(ik_reaches_any_point_in_range_and_keeps_the_bones_lengths),
        WITH_ENGINE(a_joint_looks_at_a_point_as_far_as_its_limit),
        WITH_ENGINE(root_motion_moves_the_entity_across_loops_and_leaves_the_pose_in_place),
        WITH_ENGINE(root_motion_can_turn_the_entity),
        WITH_ENGINE(the_drawn_pose_lies_between_the_last_two_steps),
        WITH_ENGINE(the_reach_holds_every_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(animation), uses(events), uses(frame),
           state(seen), attach);
