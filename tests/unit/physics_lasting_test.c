// Rigid bodies through saves, snapshots, seeks and swaps, and the same on every path.
// Labels: threaded arm64
// Shifted: physics collision
#include "rewinding.h"
#include "saving.h"
#include "support/swap.h"
#include "tumbling.h"

#include <stdlib.h>

GFT_STATE(Heard, heard, (uint64_t, hash));

GFT_LISTENER(on_began, gft_touch_began, touch) {
    heard->hash = gft_hash_add(heard->hash, gft_hash_bytes(touch, sizeof *touch));
}

GFT_LISTENER(on_ended, gft_touch_ended, touch) {
    heard->hash = gft_hash_add(heard->hash, gft_hash_bytes(touch, sizeof *touch));
}

GFT_LISTENER(on_impact, gft_impact, impact) {
    heard->hash = gft_hash_add(heard->hash, gft_hash_bytes(impact, sizeof *impact));
}

static void attach(void) {
    gft_events->listen(&on_began);
    gft_events->listen(&on_ended);
    gft_events->listen(&on_impact);
}

static float hills(float x, float z) {
    return 0.3f * gft_sin(x) * gft_cos(z) - 0.4f;
}

// A ball on a chain swings into a tower that has fallen asleep, beside a heap and a sleeping crate.
static void build_site(void) {
    gft_random dice = gft_random_seeded(7);
    const gft_model rock = rock_model("rock", &dice, 6, (gft_vec3){0.4f, 0.3f, 0.3f});
    add_model(GFT_SHAPE_MESH, grid_model("hills", 30, 1, hills), (gft_vec3){0});
    add_box((gft_vec3){0, -0.5f, 0}, (gft_vec3){3, 1, 3});
    for (int i = 0; i < 10; i++) {
        add_crate((gft_vec3){0, 0.5f + (float)i, 0}, 1);
    }
    gft_entity above = {0};
    for (int i = 0; i < 5; i++) {
        const gft_entity link =
            add_ball((gft_vec3){-1.5f - (float)i, 8, 0.1f}, i < 4 ? 0.3f : 0.7f);
        gft_set(link, gft_joint, .kind = i % 2 ? GFT_JOINT_BALL : GFT_JOINT_HINGE, .other = above,
                .anchor = {0.5f, 0, 0}, .axis = {0, 0, 1});
        above = link;
    }
    for (int i = 0; i < 24; i++) {
        const gft_entity piece = add_any_body(
            &dice, rock, (gft_vec3){5 + (float)(i % 2), 1 + 0.5f * (float)i, (float)(i % 3) / 3});
        gft_add(piece, gft_surface)->restitution = 0.1f * (float)(i % 5);
    }
    add_box((gft_vec3){-9, 0, 9}, (gft_vec3){2, 1, 2});
    add_crate((gft_vec3){-9, 1, 9}, 1);
}

// Of every body's transform and velocities, and of every event so far, to the bit.
static uint64_t hash_world(void) {
    const gft_term terms[] = {GFT_TERM(READ, gft_transform), GFT_TERM(READ, gft_body)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint64_t hash = heard->hash;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            const gft_body *body = &gft_column(&block, gft_body, 1)[i];
            const uint64_t motion =
                gft_hash_add(gft_hash_bytes(body, 2 * sizeof(gft_vec3)), body->asleep);
            hash += gft_hash_mix(gft_hash_add(
                gft_hash_bytes(&gft_column(&block, gft_transform, 0)[i], sizeof(gft_transform)),
                motion));
        }
    }
    return hash;
}

static const char *text_of(uint64_t hash) {
    return sandbox_format("%016llx", (unsigned long long)hash);
}

enum { COLLAPSE = 110, AFTERMATH = 90 };

#define COLLAPSE_HASH "75a33fac45b39353"

// The figures are the same on every system, so that each build is checked against the others.
TEST(a_collapse_has_the_same_bits_with_any_threads_and_without_avx2) {
    const gft_options runs[] = {{.threads = 1}, {.threads = 3}, {.threads = 2, .no_avx2 = true}};
    for (uint32_t i = 0; i < GFT_COUNT(runs); i++) {
        engine_start_with(PHYSICS_SET, runs[i]);
        build_site();
        gft_test_step(COLLAPSE);
        assert_true(gft_physics->counts().asleep > 0 && gft_physics->counts().awake >= 30);
        gft_test_step(AFTERMATH);
        assert_string_equal(text_of(hash_world()), COLLAPSE_HASH);
        assert_string_equal(gft_test_log(), "");
        assert_true(gft_test_stop());
    }
}

TEST(an_island_that_is_shared_among_workers_has_the_same_bits) {
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        engine_start_with(PHYSICS_SET, (gft_options){.threads = threads});
        add_floor();
        for (int i = 0; i < 8 * 8 * 8; i++) {
            const float shift = 0.3f * (float)(i / 64 % 2);
            add_crate((gft_vec3){(float)(i % 8) + shift, (float)(i / 64 % 8) + 0.5f,
                                 (float)(i / 8 % 8) + shift},
                      1);
        }
        body_of(add_ball((gft_vec3){-1.5f, 3.5f, 4}, 1))->velocity.x = 20;
        gft_test_step(6);
        assert_in_range(gft_physics->counts().islands, 1, 2);
        assert_in_range(gft_physics->counts().contacts, 2600, 9000); // enough to be shared
        assert_string_equal(text_of(hash_world()), "e8d85783789fe3d1");
        assert_true(gft_test_stop());
    }
}

TEST(a_save_in_a_collapse_goes_on_as_the_game_did_in_another_run) {
    engine_start(PHYSICS_SET);
    build_site();
    gft_test_step(COLLAPSE);
    save_game();
    gft_test_step(AFTERMATH);
    const uint64_t later = hash_world();
    open_game();
    gft_test_step(AFTERMATH);
    assert_true(hash_world() == later && gft_test_stop());
    engine_start(PHYSICS_SET);
    open_game();
    gft_test_step(AFTERMATH);
    assert_true(hash_world() == later);
    assert_lacks(gft_test_log(), "error");
}

// The edits of the world that a game might make between two steps.
static void meddle(gft_random *dice) {
    const gft_entity entity =
        gft_ecs->entity_at((uint32_t)gft_random_int(dice, 1, (int)gft_ecs->index_limit() - 1));
    const int way = gft_random_int(dice, 0, 60);
    if (way == 0) {
        add_crate((gft_vec3){gft_random_float(dice, -3, 6), 6, 0}, 0.8f);
    } else if (!gft_read(entity, gft_collider)) {
        return;
    } else if (way == 1) {
        gft_scene->destroy(entity);
    } else if (way == 2) {
        transform_of(entity)->position.x += 0.3f;
    } else if (way == 3) {
        gft_add(entity, gft_body)->kinematic ^= true;
    } else if (way == 4) {
        gft_remove(entity, gft_body);
    } else if (way == 5) {
        gft_add(entity, gft_surface)->friction = gft_random_float(dice, 0, 1);
    } else if (way == 6) {
        gft_get(entity, gft_collider)->trigger ^= true;
    } else if (way == 7) {
        gft_scene->set_parent(entity, gft_ecs->entity_at(entity.index - 1), NULL);
    } else if (way == 8) {
        gft_get(entity, gft_collider)->layers ^= 1;
    } else if (way == 9) {
        gft_add(entity, gft_body)->asleep = true;
    } else if (way == 10) {
        gft_get(entity, gft_collider)->shape = (gft_shape)gft_random_int(dice, 0, GFT_SHAPE_MESH);
    } else if (way == 11) {
        gft_add(entity, gft_joint)->other = gft_ecs->entity_at(entity.index / 2);
    } else if (way == 12) {
        gft_remove(entity, gft_collider);
    }
}

// With `forgets`, each step begins from a snapshot, and so from nothing that is only derived.
static void run_meddled(uint64_t seed, bool forgets, uint64_t hashes[400]) {
    gft_random dice = gft_random_seeded(seed);
    engine_start(PHYSICS_SET);
    build_site();
    for (int i = 0; i < 400; i++) {
        meddle(&dice);
        if (forgets) {
            const gft_snapshot now = gft_capture->take(NULL);
            assert_true(gft_capture->run_steps((uint32_t)i % 3, NULL) &&
                        gft_capture->restore(now, NULL));
            gft_capture->discard(now);
        }
        gft_test_step(1);
        hashes[i] = gft_hash_add(hash_world(), gft_capture->checksum((gft_snapshot){0}));
    }
    assert_true(gft_test_stop());
}

TEST(a_snapshot_at_any_moment_changes_nothing_whatever_the_game_does) {
    for (uint64_t seed = 1; seed <= (TEST_EMULATOR[0]           ? 1
                                     : getenv("GRAFT_THOROUGH") ? 300
                                                                : 4);
         seed++) {
        uint64_t plain[400], restored[400];
        run_meddled(seed, false, plain);
        run_meddled(seed, true, restored);
        for (uint32_t i = 0; i < GFT_COUNT(plain); i++) {
            if (plain[i] != restored[i]) {
                FAIL("with seed %d, step %u differs", (int)seed, i);
            }
        }
    }
}

TEST(a_seek_finds_each_moment_of_a_collapse_again) {
    start_with_history(PHYSICS_SET);
    build_site();
    uint64_t hashes[COLLAPSE + 30];
    gft_test_step(1);
    const uint64_t first = present_frame();
    for (uint32_t i = 0; i < GFT_COUNT(hashes); i++) {
        hashes[i] = hash_world();
        gft_test_step(1);
    }
    const uint64_t frames[] = {COLLAPSE, 3, 71, 72, 135, 101};
    for (uint32_t i = 0; i < GFT_COUNT(frames); i++) {
        seek_frame(first + frames[i]);
        assert_true(hash_world() == hashes[frames[i]]);
    }
    go_on();
    gft_test_step(30);
    assert_true(hash_world() == hashes[132]);
    assert_lacks(gft_test_log(), "warning");
}

TEST(new_builds_of_the_modules_in_a_collapse_change_nothing) {
    swap_prepare("physics");
    swap_prepare("collision");
    engine_start(PHYSICS_SET);
    build_site();
    gft_test_step(COLLAPSE);
    const char *const modules[] = {"physics", "collision"};
    for (uint32_t i = 0; i < GFT_COUNT(modules); i++) {
        sandbox_copy(sandbox_format(TEST_FIXTURE_DIR "/shifted/%s" DOT_LIBRARY, modules[i]),
                     sandbox_format("%s" DOT_LIBRARY, modules[i]));
        engine_reload(modules[i]);
        gft_test_step(AFTERMATH / 2);
        assert_contains(gft_test_await_news("module.reloaded"), modules[i]);
    }
    assert_int_equal(gft_frame->time()->step, COLLAPSE + AFTERMATH);
    assert_string_equal(text_of(hash_world()), COLLAPSE_HASH);
}

static float slid_by_end_of_loop(uint64_t end) {
    gft_test_until(present_frame() == end);
    return position_of(gft_scene->find("crate")).x;
}

TEST(friction_that_is_edited_during_a_loop_applies_to_the_same_fall) {
    sandbox_write_json("fall.scene.json",
                       "{'entities': [{'collider': {'size': [50, 1, 50]}},"
                       "{'name': 'crate', 'transform': {'position': [0, 1.2, 0]}, 'collider': {}, "
                       "'body': {'velocity': [4, 0, 0]}, 'surface': {'friction': 0.6}}]}");
    start_with_history("{'content': ['.'], 'modules': [" COLLISION_MODULES
                       ", 'physics'], 'settings': {'scene': {'file': 'fall.scene.json'}}}");
    gft_test_step(1);
    const uint64_t first = present_frame();
    const float before = slid_by_end_of_loop(first + 100);
    gft_test_step(10);
    begin_loop(first, first + 105);
    assert_near(slid_by_end_of_loop(first + 100), before, 0);
    sandbox_edit("fall.scene.json", "0.6}", "0.15}");
    gft_test_until(gft_read(gft_scene->find("crate"), gft_surface)->friction < 0.5f &&
                   present_frame() < first + 10);
    assert_near(before, 0.81 + 2.81 * 2.81 / (2 * 0.6 * 9.81), 0.1);
    assert_near(slid_by_end_of_loop(first + 100), 0.81 + 3.41 * 3.41 / (2 * 0.3 * 9.81), 0.1);
}

TEST(a_save_with_damaged_contacts_opens_and_says_so) {
    engine_start(PHYSICS_SET);
    build_site();
    gft_test_step(COLLAPSE);
    save_game();
    sandbox_edit("game.save", "\"contact_count\": 1,", "\"contact_count\": 99999,");
    open_game();
    assert_contains(gft_test_log(), "contacts are damaged");
    gft_test_step(AFTERMATH);
    assert_true(gft_physics->counts().contacts > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_collapse_has_the_same_bits_with_any_threads_and_without_avx2),
        WITH_ENGINE(an_island_that_is_shared_among_workers_has_the_same_bits),
        WITH_ENGINE(a_save_in_a_collapse_goes_on_as_the_game_did_in_another_run),
        WITH_ENGINE(a_snapshot_at_any_moment_changes_nothing_whatever_the_game_does),
        WITH_ENGINE(a_seek_finds_each_moment_of_a_collapse_again),
        WITH_ENGINE(new_builds_of_the_modules_in_a_collapse_change_nothing),
        WITH_ENGINE(friction_that_is_edited_during_a_loop_applies_to_the_same_fall),
        WITH_ENGINE(a_save_with_damaged_contacts_opens_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(models), uses(events),
           uses(collision), uses(physics), uses(capture), uses(timeline), uses(frame), state(heard),
           attach);
