// Rigid bodies against the closed forms of mechanics, and what must never happen to them.
#include "tumbling.h"

TEST(a_body_falls_and_flies_along_a_parabola) {
    engine_start(PHYSICS_SET);
    const gft_entity stone = add_crate((gft_vec3){0}, 1),
                     feather = add_ball((gft_vec3){5, 0, 0}, 0.5f),
                     balloon = add_ball((gft_vec3){9, 0, 0}, 0.5f);
    body_of(stone)->velocity = (gft_vec3){0, 4, 3};
    body_of(feather)->damping = 5;
    body_of(balloon)->gravity_scale = -0.5f;
    run_seconds(2);
    assert_vec3_near(position_of(stone), 0, 8 - 2 * GRAVITY, 6, 0.05);
    assert_vec3_near(body_of(stone)->velocity, 0, 4 - 2 * GRAVITY, 3, 1e-3);
    assert_near(body_of(feather)->velocity.y, -GRAVITY / 5, 1e-3);
    assert_near(position_of(balloon).y, GRAVITY, 0.03);
}

// The slope falls towards +X. The body begins on it, at rest.
static float run_down_slope(gft_entity entity, float height, float degrees, bool is_mesh) {
    const gft_quat tilt = gft_quat_from_axis(GFT_FORWARD, gft_radians(degrees));
    const gft_entity slope =
        is_mesh ? add_model(GFT_SHAPE_MESH, grid_model("slope", 50, 0.8f, NULL), (gft_vec3){0})
                : add_box(gft_quat_rotate(tilt, (gft_vec3){0, -0.5f, 0}), (gft_vec3){40, 1, 40});
    const gft_vec3 start = gft_quat_rotate(tilt, (gft_vec3){0, height, 0.1f});
    transform_of(slope)->rotation = transform_of(entity)->rotation = tilt;
    transform_of(entity)->position = start;
    run_seconds(2);
    const gft_vec3 moved =
        gft_quat_rotate(gft_quat_inverse(tilt), gft_vec3_sub(position_of(entity), start));
    assert_near(moved.y, 0, 2e-3);
    assert_near(moved.z, 0, 5e-3);
    gft_scene->destroy(slope);
    gft_scene->destroy(entity);
    return moved.x;
}

TEST(on_a_slope_a_ball_rolls_and_a_box_slides_or_holds) {
    engine_start(PHYSICS_SET);
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        const float rolled = 2 * 5.0f / 7 * GRAVITY * gft_sin(gft_radians(20));
        assert_near(run_down_slope(add_ball((gft_vec3){0}, 0.5f), 0.5f, 20, is_mesh), rolled,
                    0.01f * rolled);
        const float slid =
            2 * GRAVITY * (gft_sin(gft_radians(40)) - 0.6f * gft_cos(gft_radians(40)));
        assert_near(run_down_slope(add_crate((gft_vec3){0}, 1), 0.5f, 40, is_mesh), slid,
                    0.02f * slid);
        assert_near(run_down_slope(add_crate((gft_vec3){0}, 1), 0.5f, 28, is_mesh), 0, 3e-3);
    }
}

TEST(friction_stops_a_box_in_a_straight_line_and_stops_its_spin) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity slider = add_crate((gft_vec3){0, 0.5f, 0}, 1),
                     spinner = add_crate((gft_vec3){-9, 0.5f, 0}, 1);
    body_of(slider)->velocity = (gft_vec3){3, 0, 4};
    body_of(spinner)->angular_velocity.y = 10;
    run_seconds(2);
    const float distance = 25 / (2 * 0.6f * GRAVITY);
    assert_vec3_near(position_of(slider), 0.6f * distance, 0.5, 0.8f * distance, 0.03);
    assert_true(body_of(slider)->asleep && body_of(spinner)->asleep);
}

TEST(a_box_that_lands_while_it_slides_loses_speed_and_does_not_hop) {
    engine_start(PHYSICS_SET);
    add_floor();
    for (int i = 0; i < 16; i++) {
        const float drop = 0.1f + 0.037f * (float)i, landing = gft_sqrt(2 * GRAVITY * drop),
                    speed = 6 - 0.6f * landing;
        const gft_entity crate = add_crate((gft_vec3){0, 0.5f + drop, 0}, 1);
        body_of(crate)->velocity.x = 6;
        for (int step = 0; step < 100; step++) {
            gft_test_step(1);
            assert_true(body_of(crate)->velocity.y < 0.1f * landing);
        }
        assert_near(position_of(crate).x,
                    6 * landing / GRAVITY + speed * speed / (2 * 0.6f * GRAVITY), 0.1);
        gft_scene->destroy(crate);
    }
}

TEST(a_bounce_reaches_the_square_of_its_restitution) {
    engine_start(PHYSICS_SET);
    add_floor();
    for (int i = 0; i < 12; i++) {
        const float drop = 1 + 0.73f * (float)i, restitution = i % 3 == 0   ? 1
                                                               : i % 3 == 1 ? 0.8f
                                                                            : 0.5f;
        const gft_entity entity = i % 2 ? add_ball((gft_vec3){0, drop + 0.5f, 0}, 0.5f)
                                        : add_crate((gft_vec3){0, drop + 0.5f, 0}, 1);
        gft_add(entity, gft_surface)->restitution = restitution;
        float lowest = drop;
        for (int step = 0; step < 200 && body_of(entity)->velocity.y <= 0; step++) {
            gft_test_step(1);
            lowest = position_of(entity).y;
        }
        while (body_of(entity)->velocity.y > 0) {
            gft_test_step(1);
        }
        assert_near(lowest, 0.5, 0.01);
        assert_near((position_of(entity).y - 0.5f) / (restitution * restitution * drop), 1, 0.025);
        assert_near(gft_vec3_length(body_of(entity)->angular_velocity), 0, 0.05);
        gft_scene->destroy(entity);
    }
}

TEST(collisions_keep_momentum_and_elastic_ones_keep_energy) {
    start_without_gravity();
    const gft_entity cue = add_ball((gft_vec3){-2, 0, 0}, 0.5f),
                     struck = add_ball((gft_vec3){0}, 0.5f);
    gft_add(cue, gft_surface)->restitution = 1;
    run_seconds(1);
    assert_true(body_of(struck)->asleep);
    body_of(cue)->velocity.x = 4;
    run_seconds(1);
    assert_vec3_near(body_of(cue)->velocity, 0, 0, 0, 1e-3);
    assert_vec3_near(body_of(struck)->velocity, 4, 0, 0, 1e-3);

    gft_random dice = gft_random_seeded(3);
    const gft_model rock = rock_model("rock", &dice, 5, (gft_vec3){0.4f, 0.3f, 0.3f});
    gft_scene->destroy(cue);
    gft_scene->destroy(struck);
    for (int round = 0; round < 20; round++) {
        const gft_entity pair[] = {add_any_body(&dice, rock, (gft_vec3){-1, 0.1f, 0}),
                                   add_any_body(&dice, rock, (gft_vec3){1, 0, 0})};
        body_of(pair[0])->velocity.x = 5;
        gft_collision->refresh();
        const float light = gft_physics->mass(pair[0]).mass,
                    heavy = gft_physics->mass(pair[1]).mass;
        const gft_vec3 before = angular_momentum_of(pair[0]);
        run_seconds(0.5f);
        assert_true(body_of(pair[1])->velocity.x > 0.1f);
        assert_vec3_near(gft_vec3_add_scaled(body_of(pair[0])->velocity, body_of(pair[1])->velocity,
                                             heavy / light),
                         5, 0, 0, 1e-3);
        assert_near(
            gft_vec3_length(gft_vec3_sub(
                gft_vec3_add(angular_momentum_of(pair[0]), angular_momentum_of(pair[1])), before)) /
                light,
            0, 0.15);
        gft_scene->destroy(pair[0]);
        gft_scene->destroy(pair[1]);
    }
}

TEST(a_tumbling_plank_keeps_its_angular_momentum_and_flips) {
    start_without_gravity();
    const gft_entity plank = with_body(add_box((gft_vec3){0}, (gft_vec3){0.2f, 1, 2}));
    body_of(plank)->angular_velocity = (gft_vec3){0.05f, 4, 0};
    gft_collision->refresh();
    const gft_vec3 before = angular_momentum_of(plank);
    float lowest = 1;
    for (int i = 0; i < 600; i++) {
        gft_test_step(1);
        lowest = gft_min(lowest, gft_quat_rotate(transform_of(plank)->rotation, GFT_UP).y);
        assert_near(gft_vec3_length(gft_vec3_sub(angular_momentum_of(plank), before)) /
                        gft_vec3_length(before),
                    0, 0.04);
    }
    assert_true(lowest < -0.95f);
}

static void assert_stands(gft_entity top, float seconds, float tolerance) {
    const gft_vec3 start = position_of(top);
    run_seconds(seconds);
    assert_near(gft_vec3_length(gft_vec3_sub(position_of(top), start)), 0, tolerance);
}

// Nothing is quite in line, as nothing that was stacked by hand is.
static gft_entity add_tower(int count, float size, float x) {
    gft_random dice = gft_random_seeded(1);
    gft_entity top = {0};
    for (int i = 0; i < count; i++) {
        const float shift = gft_random_float(&dice, -0.03f, 0.03f) * size;
        top = add_crate((gft_vec3){x + shift, size * ((float)i + 0.5f), shift / 2}, size);
        gft_turn(transform_of(top), GFT_UP, gft_random_float(&dice, -5, 5));
    }
    return top;
}

TEST(a_tower_of_twelve_stands_for_a_minute_awake_and_sleeps_if_it_may) {
    engine_start(PHYSICS_SET);
    add_floor();
    const float sizes[] = {2, 1, 0.5f, 0.25f, 0.1f};
    gft_entity tops[GFT_COUNT(sizes)];
    for (uint32_t i = 0; i < GFT_COUNT(sizes); i++) {
        tops[i] = add_tower(12, sizes[i], 9 * (float)i);
        body_of(tops[i])->can_sleep = false;
    }
    run_seconds(60);
    for (uint32_t i = 0; i < GFT_COUNT(sizes); i++) {
        assert_vec3_near(position_of(tops[i]), 9 * (float)i, 11.5f * sizes[i], 0,
                         0.06f * sizes[i] + 0.01f);
        gft_scene->destroy(tops[i]);
        add_tower(12, sizes[i], -9 - 9 * (float)i);
    }
    run_seconds(5);
    assert_int_equal(gft_physics->counts().awake, 0);
}

TEST(a_pyramid_of_twenty_rows_stands_for_a_minute_and_sleeps) {
    engine_start(PHYSICS_SET);
    add_floor();
    gft_entity top = {0};
    for (int row = 0; row < 20; row++) {
        for (int i = row; i < 20; i++) {
            top = add_crate((gft_vec3){(float)i - (float)row / 2, (float)row + 0.5f, 0}, 1);
        }
    }
    body_of(top)->can_sleep = false;
    assert_stands(top, 60, 0.03f);
    body_of(top)->can_sleep = true;
    assert_stands(top, 1, 1e-3f);
    assert_int_equal(gft_physics->counts().asleep, 210);
}

TEST(a_crate_bears_a_hundred_times_its_mass) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity light = add_crate((gft_vec3){0, 0.5f, 0}, 1),
                     heavy = add_crate((gft_vec3){0.1f, 1.7f, 0}, 1);
    body_of(light)->mass = 1;
    body_of(heavy)->mass = 100;
    run_seconds(4);
    assert_vec3_near(position_of(light), 0, 0.5, 0, 0.05);
    assert_vec3_near(position_of(heavy), 0.1, 1.5, 0, 0.05);
    assert_near(position_of(heavy).y, 1.5, 0.002);
    assert_true(body_of(heavy)->asleep);
}

static gft_entity add_wall(int kind, float x) {
    const gft_entity wall =
        kind == 0 ? add_model(GFT_SHAPE_MESH, grid_model("wall", 20, 1, NULL), (gft_vec3){x, 0, 0})
                  : add_box((gft_vec3){x, 0, 0}, (gft_vec3){20, 0.02f, 20});
    gft_turn(transform_of(wall), GFT_FORWARD, 90);
    if (kind == 2) {
        gft_add(wall, gft_body)->mass = 5000;
    }
    return wall;
}

TEST(nothing_tunnels_at_four_hundred_metres_a_second) {
    start_without_gravity();
    gft_random dice = gft_random_seeded(4);
    const gft_model rock = rock_model("rock", &dice, 5, (gft_vec3){0.4f, 0.3f, 0.3f});
    for (int round = 0; round < 240; round++) {
        const gft_entity wall = add_wall(round % 3, gft_random_float(&dice, 2, 9)),
                         bullet = add_any_body(&dice, rock, (gft_vec3){0});
        const float size = round % 2 ? 1 : 0.1f;
        transform_of(bullet)->scale = (gft_vec3){size, size, size};
        body_of(bullet)->velocity =
            gft_vec3_add_scaled((gft_vec3){400, 0, 0}, gft_random_direction(&dice), 30);
        body_of(bullet)->angular_velocity = gft_vec3_scale(gft_random_direction(&dice), 20);
        for (int i = 0; i < 6; i++) {
            gft_test_step(1);
            const gft_transform pose = gft_world_pose(wall);
            const gft_vec3 at =
                gft_quat_rotate(gft_quat_inverse(pose.rotation),
                                gft_vec3_sub(gft_physics->mass(bullet).center, pose.position));
            if (at.y >= 0 && gft_abs(at.x) < 10 && gft_abs(at.z) < 10) {
                FAIL("in round %d it was %g through the wall after step %d", round, (double)at.y,
                     i);
            }
        }
        gft_scene->destroy(wall);
        gft_scene->destroy(bullet);
    }
}

TEST(bullets_hit_each_other_and_pass_what_they_miss) {
    start_without_gravity();
    const gft_entity left = add_ball((gft_vec3){-10, 0, 0}, 0.05f),
                     right = add_ball((gft_vec3){9, 0, 0}, 0.05f),
                     wide = add_ball((gft_vec3){-10, 5.56f, 0}, 0.05f);
    add_box((gft_vec3){0, 5, 0}, (gft_vec3){1, 1, 1});
    body_of(left)->velocity.x = body_of(wide)->velocity.x = 400;
    body_of(right)->velocity.x = -400;
    gft_test_step(5);
    assert_near(position_of(right).x - position_of(left).x, 0.1, 0.01);
    assert_vec3_near(body_of(wide)->velocity, 400, 0, 0, 0);
}

// The floor is 30 m along X. It is one mesh, boxes, closed meshes or hulls.
static gft_entity add_tiles(int kind) {
    const gft_entity floor =
        kind ? gft_scene->spawn(NULL)
             : add_model(GFT_SHAPE_MESH, grid_model("flat", 60, 1, NULL), (gft_vec3){0});
    const gft_model cube = gft_model_load("models/cube.obj");
    for (int i = 0; kind && i < 90; i++) {
        const gft_vec3 at = {(float)(i % 30) - 2, -0.5f, (float)(i / 30 % 3) - 1};
        const gft_entity tile = add_model(kind == 1   ? GFT_SHAPE_BOX
                                          : kind == 2 ? GFT_SHAPE_MESH
                                                      : GFT_SHAPE_HULL,
                                          cube, at);
        assert_true(gft_scene->set_parent(tile, floor, NULL));
    }
    gft_add(floor, gft_surface)->friction = 0;
    return floor;
}

TEST(nothing_catches_on_inner_edges_or_on_the_seams_of_tiles) {
    engine_start(PHYSICS_SET);
    for (int round = 0; round < 4 * 3 * 3 * 2; round++) {
        const float speeds[] = {0.3f, 3, 12}, speed = speeds[round / 12 % 3];
        const gft_entity floor = add_tiles(round % 4),
                         entity = with_body(
                             add_collider((gft_shape)(round / 4 % 3), (gft_vec3){0, 0.5f, 0.2f}));
        gft_get(entity, gft_collider)->size.y = round / 4 % 3 == GFT_SHAPE_CAPSULE ? 1.8f : 1;
        gft_turn(transform_of(entity), GFT_RIGHT, 90);
        gft_turn(transform_of(entity), GFT_UP, round < 36 ? 0 : 25);
        body_of(entity)->velocity.x = speed;
        for (int i = 0; i < 120; i++) {
            gft_test_step(1);
            if (gft_vec3_length(gft_vec3_sub(body_of(entity)->velocity, (gft_vec3){speed, 0, 0})) >
                    0.03f ||
                gft_abs(position_of(entity).y - 0.5f) > 2e-3f) {
                FAIL("in round %d it was caught at %g", round, (double)position_of(entity).x);
            }
        }
        gft_scene->destroy(floor);
        gft_scene->destroy(entity);
    }
}

TEST(random_piles_gain_no_energy_and_stay_in_their_room) {
    engine_start(PHYSICS_SET);
    for (uint64_t seed = 1; seed <= 6; seed++) {
        gft_random dice = gft_random_seeded(seed);
        const gft_model rock =
            rock_model("rock", &dice, 2 + 2 * (uint32_t)seed, (gft_vec3){0.4f, 0.3f, 0.3f});
        const gft_entity room =
            add_model(GFT_SHAPE_MESH, gft_model_load("models/cube.obj"), (gft_vec3){0, 4, 0});
        transform_of(room)->scale = (gft_vec3){4, 8, 4};
        gft_entity bodies[96];
        for (uint32_t i = 0; i < GFT_COUNT(bodies); i++) {
            bodies[i] = add_any_body(&dice, rock,
                                     (gft_vec3){(float)(i % 4) * 0.95f - 1.42f,
                                                (float)(i / 16 % 8) * 1.2f + 1,
                                                (float)(i / 4 % 4) * 0.95f - 1.42f});
            body_of(bodies[i])->velocity =
                gft_vec3_scale(gft_random_direction(&dice), seed % 3 ? 3 : 60);
            gft_add(bodies[i], gft_surface)->restitution = seed % 2 ? 0 : 0.5f;
        }
        double least = INFINITY;
        for (int step = 0; step < 400; step++) {
            gft_test_step(1);
            double energy = 0;
            for (uint32_t i = 0; i < GFT_COUNT(bodies); i++) {
                const gft_vec3 at = gft_physics->mass(bodies[i]).center;
                assert_true(gft_abs(at.x) < 2 && gft_abs(at.y - 4) < 4 && gft_abs(at.z) < 2);
                energy += energy_of(bodies[i]);
            }
            // Pushing overlaps apart lifts things a little.
            if (!(energy < 1.02 * least)) {
                FAIL("with seed %d the energy rose from %g to %g in step %d", (int)seed, least,
                     energy, step);
            }
            least = energy < least ? energy : least;
        }
        int moving = 0; // a ball may still be rolling
        for (uint32_t i = 0; i < GFT_COUNT(bodies); i++) {
            moving += gft_vec3_length(body_of(bodies[i])->velocity) > 0.1f;
            gft_scene->destroy(bodies[i]);
        }
        assert_in_range(moving, 0, 5);
        gft_scene->destroy(room);
    }
    assert_string_equal(gft_test_log(), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_body_falls_and_flies_along_a_parabola),
        WITH_ENGINE(on_a_slope_a_ball_rolls_and_a_box_slides_or_holds),
        WITH_ENGINE(friction_stops_a_box_in_a_straight_line_and_stops_its_spin),
        WITH_ENGINE(a_box_that_lands_while_it_slides_loses_speed_and_does_not_hop),
        WITH_ENGINE(a_bounce_reaches_the_square_of_its_restitution),
        WITH_ENGINE(collisions_keep_momentum_and_elastic_ones_keep_energy),
        WITH_ENGINE(a_tumbling_plank_keeps_its_angular_momentum_and_flips),
        WITH_ENGINE(a_tower_of_twelve_stands_for_a_minute_awake_and_sleeps_if_it_may),
        WITH_ENGINE(a_pyramid_of_twenty_rows_stands_for_a_minute_and_sleeps),
        WITH_ENGINE(a_crate_bears_a_hundred_times_its_mass),
        WITH_ENGINE(nothing_tunnels_at_four_hundred_metres_a_second),
        WITH_ENGINE(bullets_hit_each_other_and_pass_what_they_miss),
        WITH_ENGINE(nothing_catches_on_inner_edges_or_on_the_seams_of_tiles),
        WITH_ENGINE(random_piles_gain_no_energy_and_stay_in_their_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(models), uses(collision),
           uses(physics));
