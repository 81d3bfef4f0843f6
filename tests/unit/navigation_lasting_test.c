// Navigation through swaps, saves, rewinding and replays, and the same on any number of threads.
// Labels: threaded needs-navigation
// Shifted: navigation
#include "maze.h"
#include "rewinding.h"
#include "saving.h"
#include "support/manual.h"
#include "support/swap.h"

enum { AGENTS = 40 };

GFT_STATE(Script, script, (uint64_t, steps));
GFT_STRUCT(Wanderer, (gft_random, random), (float, planned));

// It asks from the workers, and what it is told becomes part of the world.
GFT_SYSTEM(wander, write(gft_agent, agent), write(Wanderer, self), read(gft_transform, transform)) {
    if (agent->status == GFT_AGENT_IDLE) {
        self->random = gft_random_seeded(entity.index);
    }
    if (agent->status == GFT_AGENT_IDLE || gft_random_chance(&self->random, 0.02f)) {
        gft_vec3 wish = {gft_random_float(&self->random, -9, 9), 0, 0}, points[16];
        wish.z = gft_random_float(&self->random, -9, 9);
        if (gft_navigation->nearest(wish, 3, &agent->destination)) {
            self->planned += gft_navigation->path(transform->position, wish, points, 16).length;
        }
    }
}

// Where there is a crowd, the door opens and shuts, and at step 50 a wall moves and a bake is asked
// for.
static void step(void) {
    const uint64_t now = script->steps++;
    if (gft_is_null(gft_scene->find("a"))) {
        return;
    }
    if (now % 40 == 20) {
        position_of("door")->y = now % 80 == 20 ? 9 : 1.5f;
    }
    if (now == 50) {
        position_of("south")->z += 3;
        gft_navigation->bake();
    }
}

static void attach(void) {
    gft_ecs->system(&wander);
}

static void write_crowd(void) {
    const char *entities = DOORWAY DOOR;
    for (int i = 0; i < AGENTS; i++) {
        entities = sandbox_format("%s" PERSON("a", "%d, 0.9, %d", ", 'agent': {}, 'Wanderer': {}"),
                                  entities, i % 4 * 5 - 8, i / 4 * 2 - 9);
    }
    write_maze(entities);
}

static const char *dump(void) {
    assert_succeeds(gft_scene->dump(sandbox_path("dump.json"), &error));
    return sandbox_read("dump.json");
}

static void step_to(uint64_t last) {
    gft_test_step((int)(last - gft_frame->time()->step));
}

static const char *undisturbed(uint64_t last) {
    write_crowd();
    engine_start(MAZE_SET);
    step_to(last);
    const char *world = dump();
    assert_true(count_of(world, "\"moving\"") > AGENTS / 2);
    assert_true(gft_test_stop());
    return world;
}

TEST(the_world_is_the_same_on_any_number_of_threads) {
    const char *expected = undisturbed(150);
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        engine_start_with(MAZE_SET, (gft_options){.threads = threads, .no_avx2 = threads == 3});
        step_to(150);
        assert_string_equal(dump(), expected);
        assert_quiet();
        assert_true(gft_test_stop());
    }
}

TEST(swapping_the_module_mid_bake_and_mid_walk_changes_nothing) {
    const char *expected = undisturbed(150);
    swap_prepare("navigation");
    // With one thread the job has ended before the next frame, so the swap does not wait for it.
    engine_start_with(MAZE_SET, (gft_options){.threads = 1});
    static const uint64_t moments[] = {1, 30, 51, 90};
    for (size_t i = 0; i < GFT_COUNT(moments); i++) {
        step_to(moments[i]);
        assert_true((mesh_status().baking != 0) == (i % 2 == 0));
        sandbox_copy(i % 2 ? TEST_MODULE_DIR "/navigation" DOT_LIBRARY
                           : TEST_FIXTURE_DIR "/shifted/navigation" DOT_LIBRARY,
                     "navigation" DOT_LIBRARY);
        engine_reload("navigation");
        gft_test_step(1);
        assert_int_equal(count_of(gft_test_log(), "reloaded navigation"), i + 1);
    }
    step_to(150);
    assert_string_equal(dump(), expected);
    assert_quiet();
}

TEST(a_snapshot_goes_on_as_the_game_did_also_from_the_middle_of_a_bake) {
    write_crowd();
    engine_start(MAZE_SET);
    static const uint64_t moments[] = {1, 2, 45, 51, 70};
    gft_snapshot snapshots[GFT_COUNT(moments)];
    uint64_t meshes[GFT_COUNT(moments)];
    for (size_t i = 0; i < GFT_COUNT(moments); i++) {
        step_to(moments[i]);
        snapshots[i] = gft_capture->take(NULL);
        meshes[i] = hash_mesh();
    }
    step_to(100);
    const char *expected = dump();
    for (size_t i = 0; i < GFT_COUNT(moments); i++) {
        // More bakes than the module keeps, so that it has only the snapshot to go by.
        for (int bakes = 0; i != 1 && bakes < 5; bakes++) {
            position_of("north")->x += 1;
            gft_navigation->bake();
            gft_test_step(2);
        }
        assert_succeeds(gft_capture->restore(snapshots[i], &error));
        assert_true(hash_mesh() == meshes[i]);
        step_to(100);
        assert_string_equal(dump(), expected);
    }
    assert_quiet();
}

TEST(a_save_goes_on_as_the_game_did_in_this_run_and_in_another) {
    const char *expected = undisturbed(120);
    static const uint64_t moments[] = {30, 70};
    for (size_t i = 0; i < GFT_COUNT(moments); i++) {
        engine_start(MAZE_SET);
        step_to(moments[i]);
        save_game();
        for (int run = 0; run < 2; run++) {
            step_to(run ? 0 : 90);
            open_game();
            step_to(120);
            assert_string_equal(dump(), expected);
            assert_quiet();
            assert_true(gft_test_stop());
            engine_start(MAZE_SET);
        }
        gft_test_stop();
    }
}

TEST(a_save_from_the_middle_of_a_bake_gets_that_mesh) {
    write_crowd();
    engine_start(MAZE_SET);
    step_to(51);
    const uint64_t baking = mesh_status().baking;
    save_game();
    gft_test_stop();
    engine_start(MAZE_SET);
    open_game();
    gft_test_step(1);
    assert_true(baking && mesh_status().mesh == baking);
}

TEST(a_snapshot_or_a_save_from_before_an_edit_gets_the_edited_level) {
    write_maze(DOORWAY DOOR NAVMESH(""));
    engine_start(MAZE_SET);
    gft_test_step(3);
    const gft_snapshot before = gft_capture->take(NULL);
    const uint64_t first = mesh_status().mesh;
    save_game();
    gft_frame->set_paused(true);
    sandbox_edit("maze.scene.json", "0, 1.5, -5.75", "4, 1.5, -5.75");
    gft_test_until(mesh_status().mesh != first);
    const uint64_t edited = mesh_status().mesh;
    assert_succeeds(gft_capture->restore(before, &error));
    gft_test_step(3);
    assert_true(mesh_status().mesh == edited);
    open_game();
    gft_test_step(3);
    assert_true(mesh_status().mesh == edited);
}

TEST(a_seek_finds_each_world_and_mesh_again_also_across_an_edit) {
    write_crowd();
    start_with_history(MAZE_SET);
    gft_test_step(1);
    GFT_ARRAY(uint64_t) hashes = {0};
    const uint64_t first = present_frame();
    uint64_t edited_in = 0, mesh = 0;
    while (!edited_in || hashes.count < edited_in + 10) {
        if (hashes.count == 70) {
            mesh = mesh_status().mesh;
            sandbox_edit("maze.scene.json", "0, 1.5, -5.75", "2, 1.5, -5.75");
        }
        edited_in = !edited_in && mesh && mesh_status().mesh != mesh ? hashes.count : edited_in;
        REQUIRE(hashes.count < 20000 &&
                gft_array_push(&hashes, gft_hash_text(dump()) + hash_mesh()));
        gft_test_step(1);
    }
    const uint64_t frames[] = {edited_in + 5, 1, 50, 51, 22, edited_in - 1, 65, edited_in, 0};
    for (size_t i = 0; i < GFT_COUNT(frames); i++) {
        seek_frame(first + frames[i]);
        assert_true(gft_hash_text(dump()) + hash_mesh() == hashes.items[frames[i]]);
    }
    gft_array_free(&hashes);
    go_on();
    gft_test_step(3);
    gft_vec3 found;
    assert_true(gft_navigation->nearest((gft_vec3){0, 0, -6}, 0.2f, &found));
    assert_quiet();
}

TEST(a_loop_is_walked_on_the_newest_level) {
    write_maze(DOORWAY DOOR NAVMESH(""));
    start_with_history(MAZE_SET);
    gft_test_step(45);
    begin_loop(32, 44);
    gft_vec3 found;
    assert_false(gft_navigation->nearest((gft_vec3){0, 0, -6}, 0.2f, &found));
    sandbox_edit("maze.scene.json", "0, 1.5, -5.75", "4, 1.5, -5.75");
    gft_test_await_news("resource.reloaded");
    for (int pass = 0; pass < 3; pass++) {
        gft_test_step(1);
        gft_test_until(gft_frame->time()->step == 40);
        assert_true(gft_navigation->nearest((gft_vec3){0, 0, -6}, 0.2f, &found));
    }
    gft_timeline->end_loop();
    gft_test_step(1);
    assert_false(gft_navigation->nearest((gft_vec3){0, 0, -6}, 0.2f, &found));
    begin_loop(32, 44);
    gft_test_step(5);
    assert_true(gft_navigation->nearest((gft_vec3){0, 0, -6}, 0.2f, &found));
}

TEST(a_replay_puts_each_bake_to_use_in_the_frame_in_which_it_ended) {
    write_crowd();
    engine_start_in_real_time(
        MAZE_SET,
        (gft_runtime_desc){.record_file = sandbox_path("run.replay"), .options.threads = 3});
    gft_test_until(gft_frame->time()->step > 60 && !mesh_status().baking);
    const char *expected = dump();
    assert_true(gft_test_stop());
    assert_int_equal(count_of(sandbox_read("run.replay"), "navigation_bake_ended"), 2);
    const gft_runtime_desc replay = {.replay_file = sandbox_path("run.replay"),
                                     .options.threads = 1};
    engine_start_in_real_time(MAZE_SET, replay);
    gft_test_run_to_end();
    assert_string_equal(dump(), expected);
    assert_true(gft_test_stop());

    sandbox_write("run.replay",
                  replaced(sandbox_read("run.replay"), "{\"navigation_bake_ended\": {}}", ""));
    engine_start_in_real_time(MAZE_SET, replay);
    gft_test_run_to_end();
    assert_false(gft_navigation->ready());
}

// Its keyframe has a mesh that the colliders no longer give, and a bake under way.
TEST(a_recording_that_begins_in_the_middle_brings_its_mesh) {
    write_crowd();
    start_with_history(MAZE_SET);
    step_to(50);
    gft_timeline->edited("so that the recording begins here");
    step_to(100);
    const char *expected = dump();
    gft_path path;
    assert_succeeds(gft_timeline->keep(sandbox_path("kept.replay"), &path, &error));
    assert_true(gft_test_stop());
    assert_contains(sandbox_read(path.text), "recorded_capture");
    engine_start_as(MAZE_SET, (gft_runtime_desc){.replay_file = path.text});
    gft_test_run_to_end();
    assert_string_equal(dump(), expected);
    assert_quiet();
}

GFT_MODULE(test, uses(navigation), uses(ecs), uses(scene), uses(frame), uses(capture),
           uses(timeline), state(script), attach, step);

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(the_world_is_the_same_on_any_number_of_threads),
        WITH_ENGINE(swapping_the_module_mid_bake_and_mid_walk_changes_nothing),
        WITH_ENGINE(a_snapshot_goes_on_as_the_game_did_also_from_the_middle_of_a_bake),
        WITH_ENGINE(a_save_goes_on_as_the_game_did_in_this_run_and_in_another),
        WITH_ENGINE(a_save_from_the_middle_of_a_bake_gets_that_mesh),
        WITH_ENGINE(a_snapshot_or_a_save_from_before_an_edit_gets_the_edited_level),
        WITH_ENGINE(a_seek_finds_each_world_and_mesh_again_also_across_an_edit),
        WITH_ENGINE(a_loop_is_walked_on_the_newest_level),
        WITH_ENGINE(a_replay_puts_each_bake_to_use_in_the_frame_in_which_it_ended),
        WITH_ENGINE(a_recording_that_begins_in_the_middle_brings_its_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
