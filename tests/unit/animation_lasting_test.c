// Animation through reloads, saves and rewinding, and the same on every path.
// Labels: threaded arm64
#include "puppet.h"
#include "rewinding.h"
#include "saving.h"
#include "support/swap.h"

#define ROBOT TEST_SOURCE_DIR "/sdk/examples/animation/content/"

enum { ROBOTS = 100 };

GFT_STRUCT(Temper, (gft_random, random));

GFT_SYSTEM(fidget, write(gft_animator, animator), write(Temper, temper)) {
    if (gft_random_chance(&temper->random, 0.05f)) {
        gft_animator_set(animator, "speed", gft_random_float(&temper->random, 0, 5));
    }
    if (gft_random_chance(&temper->random, 0.03f)) {
        gft_animator_fire(animator, gft_random_chance(&temper->random, 0.5f) ? "jump" : "wave");
    }
}

static void attach(void) {
    gft_ecs->system(&fidget);
}

static void add_robots(void) {
    sandbox_copy(ROBOT "robot.glb", "robot.glb");
    sandbox_copy(ROBOT "robot.animator.json", "robot.animator.json");
    for (uint64_t i = 0; i < ROBOTS; i++) {
        const gft_entity robot = add_animated("robot.glb", ""), lantern = gft_scene->spawn(NULL);
        gft_set(robot, Temper, gft_random_seeded(i));
        gft_animator *animator = animator_of(robot);
        animator->machine = gft_state_machine_load("robot.animator.json");
        gft_animator_look_at(animator, "Head")->position = (gft_vec3){3, 2, (float)i};
        gft_animator_ik(animator, "Foot.L")->position = (gft_vec3){0.2f, 0.3f, 0.1f};
        REQUIRE(gft_scene->set_parent(lantern, robot, NULL));
        gft_set(lantern, gft_attachment, .joint = gft_names->intern("Hand.R"));
    }
}

// Of every robot's joints and palette, to the bit.
static uint64_t hash_poses(void) {
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_animator), 1);
    uint64_t hash = 0;
    uint32_t count = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block); count += block.count) {
        for (uint32_t i = 0; i < block.count; i++) {
            const gft_pose *pose = gft_animation->drawn_pose(block.entities[i]);
            REQUIRE(pose);
            hash += gft_hash_add(
                gft_hash_bytes(pose->nodes, pose->model->rig->node_count * sizeof *pose->nodes),
                gft_hash_bytes(pose->palette, pose->palette_count * sizeof *pose->palette));
        }
    }
    assert_int_equal(count, ROBOTS);
    return hash;
}

// The figure is the same on every system, so that each build is checked against the others.
TEST(poses_have_the_same_bits_with_any_threads_and_without_avx2) {
    const gft_options runs[] = {{.threads = 1}, {.threads = 3}, {.threads = 2, .no_avx2 = true}};
    for (size_t i = 0; i < GFT_COUNT(runs); i++) {
        engine_start_with(PUPPET_SET, runs[i]);
        add_robots();
        gft_test_step(90);
        assert_string_equal(sandbox_format("%016llx", (unsigned long long)hash_poses()),
                            "61933f7446ab53fe");
        assert_lacks(gft_test_log(), "error");
        assert_true(gft_test_stop());
    }
}

TEST(a_save_goes_on_as_the_game_did_also_in_another_run) {
    engine_start(PUPPET_SET);
    add_robots();
    gft_test_step(50);
    save_game();
    const uint64_t then = hash_poses();
    gft_test_step(40);
    const uint64_t later = hash_poses();
    assert_true(gft_test_stop() && later != then);
    engine_start(PUPPET_SET);
    open_game();
    assert_true(hash_poses() == then);
    gft_test_step(40);
    assert_true(hash_poses() == later);
}

TEST(a_save_embeds_a_rigged_model_from_outside_the_content) {
    const char *set = "{'modules': [" PUPPET_MODULES "], 'content': ['content']}";
    sandbox_write("content/empty.txt", "");
    sandbox_copy(TEST_SOURCE_DIR "/tests/fixtures/rigs/arm.glb", "outside/arm.glb");
    engine_start(set);
    const gft_entity arm = add_animated(sandbox_path("outside/arm.glb"), "Animation");
    gft_test_step(15);
    save_game();
    assert_true(gft_test_stop());
    sandbox_remove("outside");
    engine_start(set);
    open_game();
    gft_test_step(15);
    assert_at(posed_bounds(arm).max, 0.75, 1 + HALF_ROOT_2, HALF_ROOT_2);
}

TEST(a_seek_finds_each_pose_again) {
    start_with_history(PUPPET_SET);
    add_robots();
    uint64_t hashes[80];
    gft_test_step(1);
    const uint64_t first = present_frame();
    for (size_t i = 0; i < GFT_COUNT(hashes); i++) {
        hashes[i] = hash_poses();
        gft_test_step(1);
    }
    const uint64_t frames[] = {70, 3, 41, 42, 17};
    for (size_t i = 0; i < GFT_COUNT(frames); i++) {
        seek_frame(first + frames[i]);
        assert_true(hash_poses() == hashes[frames[i]]);
    }
    assert_lacks(gft_test_log(), "warning");
}

TEST(saving_the_model_again_keeps_the_clip_and_the_time) {
    write_puppet();
    engine_start(PUPPET_SET);
    const gft_entity puppet = add_puppet("Rise");
    gft_test_step(30);
    animator_of(puppet)->speed = 0;
    edit_and_reload("puppet.gltf", "\"animations\": [",
                    "\"animations\": [{\"name\": \"New\", \"channels\": [], \"samplers\": []}, ");
    edit_and_reload("puppet.gltf", "\"Hand\", \"translation\": [0, 1",
                    "\"Hand\", \"translation\": [0, 3");
    assert_joint(puppet, "Hand", 0, 5.5, 0);
    edit_and_reload("puppet.gltf", "\"Rise\"", "\"Gone\"");
    animator_of(puppet)->speed = 1;
    gft_test_step(5);
    assert_joint(puppet, "Hand", 0, 5, 0);
    animator_of(puppet)->speed = 0;
    edit_and_reload("puppet.gltf", "\"Gone\"", "\"Rise\"");
    assert_joint(puppet, "Hand", 0, 5.5, 0);
}

TEST(a_new_build_of_the_module_changes_no_pose) {
    swap_prepare("animation");
    engine_start(PUPPET_SET);
    add_robots();
    gft_test_step(20);
    const uint64_t before = hash_poses();
    gft_frame->set_paused(true);
    swap_module("animation");
    assert_true(hash_poses() == before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(poses_have_the_same_bits_with_any_threads_and_without_avx2),
        WITH_ENGINE(a_save_goes_on_as_the_game_did_also_in_another_run),
        WITH_ENGINE(a_save_embeds_a_rigged_model_from_outside_the_content),
        WITH_ENGINE(a_seek_finds_each_pose_again),
        WITH_ENGINE(saving_the_model_again_keeps_the_clip_and_the_time),
        WITH_ENGINE(a_new_build_of_the_module_changes_no_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(animation), uses(timeline),
           uses(frame), attach);
