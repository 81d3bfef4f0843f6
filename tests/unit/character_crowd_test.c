// Crowds of characters that wander at random: they stay out of the scenery, and are deterministic.
// Labels: threaded arm64
#include "support/swap.h"
#include "walkers.h"

#include <graft/hash.h>

GFT_STRUCT(Wanderer, (gft_random, dice));
GFT_STRUCT(Spinner, (float, degrees));

GFT_SYSTEM(wander, write(gft_character, character), write(Wanderer, wanderer)) {
    gft_random *dice = &wanderer->dice;
    if (gft_random_chance(dice, 0.04f)) {
        const gft_vec3 direction = gft_random_direction(dice);
        const int gait = gft_random_int(dice, 0, 4);
        character->move = gft_vec3_scale(direction, (const float[]){0, 1, 5, 8, 60}[gait]);
    }
    character->jump = character->grounded && gft_random_chance(dice, 0.02f) ? 6 : 0;
}

GFT_SYSTEM(spin, write(gft_transform, transform), read(Spinner, spinner)) {
    gft_turn(transform, GFT_UP, spinner->degrees);
}

static float hills(float x, float z) {
    return 0.7f * gft_sin(1.3f * x) * gft_cos(0.9f * z);
}

// A closed room of no thickness, 16 wide, with rough ground and clutter of every shape.
static void add_room(uint64_t seed, uint32_t wanderers, uint32_t their_mask) {
    gft_random dice = gft_random_seeded(seed);
    const gft_model rock = rock_model("rock", &dice, 6, (gft_vec3){1.2f, 0.6f, 0.9f});
    add_block(GFT_SHAPE_MESH, (gft_vec3){0, 2, 0}, (gft_vec3){16, 8, 16});
    add_model(GFT_SHAPE_MESH, grid_model("hills", 24, 0.75f, hills), (gft_vec3){0});
    for (int i = 0; i < 30; i++) {
        const gft_shape shape = (gft_shape)gft_random_int(&dice, GFT_SHAPE_BOX, GFT_SHAPE_HULL);
        const gft_vec3 at = gft_vec3_mul(gft_random_direction(&dice), (gft_vec3){8, 1.5f, 8});
        const gft_entity clutter = add_model(shape, rock, at);
        gft_get(clutter, gft_collider)->size = (gft_vec3){0.3f, 3, 1.5f};
        transform_of(clutter)->rotation = any_rotation(&dice);
    }
    for (uint32_t i = 0; i < wanderers; i++) {
        const uint32_t column = i % 10, row = i / 10;
        const gft_entity entity =
            add_walker((gft_vec3){1.5f * (float)column - 7, 4.6f, 1.5f * (float)row - 7},
                       gft_random_float(&dice, 0.15f, 0.6f), 1.8f);
        gft_get(entity, gft_collider)->layers = 2;
        gft_get(entity, gft_collider)->notices = 0;
        character_of(entity)->mask = their_mask;
        gft_set(entity, Wanderer, gft_random_seeded(seed * 1000 + i));
    }
}

static void check_wanderers(void) {
    const gft_term term = GFT_TERM(WITH, Wanderer);
    for (gft_block block = {0}; gft_ecs->next(gft_ecs->query(&term, 1), &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            gft_volume volume;
            gft_contact deepest = {0};
            REQUIRE(gft_collision->volume_of(block.entities[row], &volume));
            const gft_vec3 at = volume.center;
            gft_collision->overlap(&volume, (gft_filter){.mask = 1}, &deepest, 1);
            if (deepest.distance < -0.01f * volume.radius || gft_abs(at.x) > 8 ||
                gft_abs(at.z) > 8 || at.y > 6 || !(at.y > hills(at.x, at.z))) {
                FAIL("%u is %g deep at %g, %g, %g", row, -deepest.distance, at.x, at.y, at.z);
            }
        }
    }
}

TEST(random_walks_never_leave_a_closed_room_or_end_up_in_anything) {
    engine_start(SET);
    for (uint64_t seed = 1; seed <= 4; seed++) {
        add_room(seed, 30, seed % 2 ? 1 : 3);
        for (int step = 0; step < 400; step++) {
            gft_test_step(1);
            check_wanderers();
        }
        clear();
    }
    assert_string_equal(gft_test_log(), "");
}

static uint64_t hash_after(int steps) {
    gft_test_step(steps);
    uint64_t hash = 0;
    const gft_term terms[] = {GFT_TERM(READ, gft_transform), GFT_TERM(READ, gft_character)};
    for (gft_block block = {0}; gft_ecs->next(gft_ecs->query(terms, 2), &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_character *character = &gft_column(&block, gft_character, 1)[row];
            const gft_vec3 parts[] = {gft_column(&block, gft_transform, 0)[row].position,
                                      character->velocity, character->ground.normal,
                                      character->walls[0].point};
            hash += gft_hash_bytes(parts, sizeof parts);
        }
    }
    return hash;
}

static void start_crowd(uint32_t threads) {
    engine_start_with(SET, (gft_options){.threads = threads});
    add_room(7, 100, 3);
    gft_set(add_box((gft_vec3){0, 2.5f, 0}, (gft_vec3){8, 0.3f, 8}), Spinner, 1);
}

TEST(a_crowd_does_the_same_on_any_number_of_threads) {
    for (uint32_t threads = 1; threads <= 3; threads++) {
        start_crowd(threads);
        assert_int_equal(hash_after(120), 0x951b345b34e7c630u);
        gft_test_stop();
    }
}

TEST(a_crowd_goes_on_exactly_after_a_snapshot_a_save_and_a_swap) {
    swap_prepare("collision");
    start_crowd(2);
    gft_test_step(70);
    const gft_snapshot snapshot = gft_scene->snapshot(NULL);
    assert_true(gft_scene->save(sandbox_path("crowd.save"), NULL));
    const uint64_t expected = hash_after(30);
    assert_true(gft_scene->restore(snapshot, NULL));
    assert_int_equal(hash_after(30), expected);
    assert_true(gft_scene->open_save(sandbox_path("crowd.save"), NULL));
    assert_int_equal(hash_after(30), expected);
    assert_true(gft_scene->restore(snapshot, NULL));
    gft_test_step(10);
    gft_frame->set_paused(true);
    swap_module("collision");
    gft_frame->set_paused(false);
    assert_int_equal(hash_after(20), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(random_walks_never_leave_a_closed_room_or_end_up_in_anything),
        WITH_ENGINE(a_crowd_does_the_same_on_any_number_of_threads),
        WITH_ENGINE(a_crowd_goes_on_exactly_after_a_snapshot_a_save_and_a_swap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static void attach(void) {
    gft_ecs->system(&wander);
    gft_ecs->system(&spin);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(models), uses(collision),
           uses(events), uses(frame), attach);
