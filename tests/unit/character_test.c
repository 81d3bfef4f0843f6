// How a character moves, on each kind of ground and against each kind of obstacle.
// Labels: threaded arm64
#include "walkers.h"

#define SET_WITH_PHYSICS "{'content': ['.'], 'modules': [" COLLISION_MODULES ", 'physics']}"
#define DT (1.0f / 60)

// The centre of a hero that stands at a height of 0.
#define STANDING 0.9f

static gft_entity add_hero(float x, float feet, float z) {
    return add_walker((gft_vec3){x, feet + STANDING, z}, 0.4f, 1.8f);
}

// Returns in how many of the steps it was not on the ground.
static int walk(gft_entity hero, gft_vec3 move, int steps) {
    int airborne = 0;
    character_of(hero)->move = move;
    for (int i = 0; i < steps; i++) {
        gft_test_step(1);
        airborne += !character_of(hero)->grounded;
    }
    return airborne;
}

// Returns the greatest height of its centre.
static float jump(gft_entity hero, float speed, int steps) {
    float highest = -INFINITY;
    character_of(hero)->jump = speed;
    for (int i = 0; i < steps; i++) {
        gft_test_step(1);
        highest = gft_max(highest, position_of(hero).y);
    }
    return highest;
}

// How far it gets from where it is now, at most.
static float wobble(gft_entity hero, int steps) {
    const gft_vec3 start = position_of(hero);
    float most = 0;
    for (int i = 0; i < steps; i++) {
        gft_test_step(1);
        most = gft_max(most, gft_vec3_length(gft_vec3_sub(position_of(hero), start)));
    }
    return most;
}

static const gft_shape block_shapes[] = {GFT_SHAPE_BOX, GFT_SHAPE_HULL, GFT_SHAPE_MESH};

// Its top goes through the origin, and rises towards +X.
static gft_entity add_ramp(gft_shape shape, float degrees) {
    const float angle = gft_radians(degrees);
    const gft_entity ramp =
        add_block(shape, (gft_vec3){gft_sin(angle), -gft_cos(angle), 0}, (gft_vec3){60, 2, 60});
    transform_of(ramp)->rotation = gft_quat_from_axis((gft_vec3){0, 0, 1}, angle);
    return ramp;
}

// It stands where the ramp of add_ramp goes through the origin.
static gft_entity add_hero_on_ramp(float degrees) {
    return add_hero(0, 0.4f / gft_cos(gft_radians(degrees)) - 0.4f, 0);
}

// A wall whose face goes through `at`, and has this level normal.
static gft_entity add_wall(gft_shape shape, gft_vec3 at, gft_vec3 normal) {
    const gft_entity wall =
        add_block(shape, gft_vec3_add_scaled(at, normal, -0.5f), (gft_vec3){40, 10, 1});
    transform_of(wall)->rotation = gft_quat_from_axis(GFT_UP, gft_atan2(normal.x, normal.z));
    return wall;
}

static void shift(gft_entity entity, gft_vec3 velocity) {
    gft_transform *transform = transform_of(entity);
    transform->position = gft_vec3_add_scaled(transform->position, velocity, DT);
}

TEST(it_walks_at_its_speed_jumps_to_its_height_and_falls_freely) {
    engine_start(SET);
    const gft_entity floor = add_floor(), hero = add_hero(0, 5, 0);
    assert_int_equal(walk(hero, (gft_vec3){0}, 30), 30);
    assert_near(position_of(hero).y, 5 + STANDING - 9.81 / 8, 1e-4);
    assert_near(character_of(hero)->velocity.y, -9.81 / 2, 1e-3);
    gft_test_step(40);
    assert_int_equal(walk(hero, (gft_vec3){3, 7, -4}, 60), 0);
    assert_vec3_near(position_of(hero), 3, STANDING, -4, 1e-3);
    assert_vec3_near(character_of(hero)->velocity, 3, 0, -4, 1e-3);
    assert_true(gft_same(character_of(hero)->ground.entity, floor));
    assert_vec3_near(character_of(hero)->ground.point, 3, 0, -4, 1e-3);
    assert_vec3_near(character_of(hero)->ground.normal, 0, 1, 0, 1e-6);
    assert_int_equal(character_of(hero)->wall_count, 0);
    assert_true(gft_collision->touching(hero, floor));
    assert_near(jump(hero, 5, 60), STANDING + 25 / (2 * 9.81), 2e-3);
    assert_true(character_of(hero)->jump == 0 && !character_of(hero)->grounded);
    gft_test_step(2);
    assert_true(character_of(hero)->grounded);
    assert_near(position_of(hero).x, 3 + 3 * 62 * DT, 1e-3);
    assert_string_equal(gft_test_log(), "");
}

TEST(on_a_walkable_slope_it_stands_still_and_keeps_its_speed_and_its_ground) {
    engine_start(SET);
    for (int i = 0; i < 9; i++) {
        const float degrees = (const float[]){20, 45, 50}[i % 3];
        add_ramp(block_shapes[i / 3], degrees);
        const gft_entity hero = add_hero_on_ramp(degrees);
        gft_test_step(3);
        assert_true(wobble(hero, 30) == 0);
        assert_near(position_of(hero).x, 0, 1e-4);
        const gft_vec3 moves[] = {{-6, 0, 0}, {6, 0, 0}, {0, 0, 6}, {-3.6f, 0, -4.8f}};
        for (size_t k = 0; k < GFT_COUNT(moves); k++) {
            const gft_vec3 start = position_of(hero);
            assert_int_equal(walk(hero, moves[k], 30), 0);
            const gft_vec3 way = gft_vec3_sub(position_of(hero), start);
            assert_near(gft_vec3_length(way), 3, 2e-3);
            assert_near(way.x * moves[k].z - way.z * moves[k].x, 0, 2e-3);
        }
        assert_near(character_of(hero)->ground.normal.y, gft_cos(gft_radians(degrees)), 1e-4);
        clear();
    }
}

TEST(it_slides_off_a_steep_slope_and_neither_steps_nor_jumps_up_it) {
    engine_start(SET);
    for (int i = 0; i < 9; i++) {
        const float degrees = (const float[]){52, 60, 80}[i % 3];
        add_floor();
        const gft_entity ramp = add_ramp(block_shapes[i / 3], degrees);
        const gft_entity hero = add_hero_on_ramp(degrees);
        transform_of(hero)->position.y += 2;
        walk(hero, (gft_vec3){2, 0, 0}, 90);
        assert_int_equal(walk(hero, (gft_vec3){5, 0, 1}, 30), 0);
        assert_near(position_of(hero).y, STANDING, 2e-3);
        assert_near(position_of(hero).z, 0.5, 2e-3);
        assert_int_equal(character_of(hero)->wall_count, 1);
        assert_true(gft_same(character_of(hero)->walls[0].entity, ramp));
        for (int step = 0; step < 150; step++) {
            assert_true(jump(hero, character_of(hero)->grounded ? 4 : 0, 1) < STANDING + 0.83f);
        }
        clear();
    }
}

// Whether it gets onto a step that begins at X = 0.
static bool climbs(gft_shape shape, float height, float radius, gft_vec3 move) {
    add_floor();
    add_block(shape, (gft_vec3){40, height / 2, 0}, (gft_vec3){80, height, 80});
    const gft_entity hero = add_walker((gft_vec3){-radius - 0.02f, 2, 0}, radius, 4);
    gft_test_step(1);
    if (walk(hero, move, (int)((radius + 0.05f) / (move.x * DT)) + 5)) {
        FAIL("it left the ground at shape %d, height %g, radius %g, speed %g", shape, height,
             radius, move.x);
    }
    const gft_vec3 end = position_of(hero);
    assert_near(end.y, end.x > 0 ? 2 + height : 2, 0.005 * radius);
    clear();
    return end.x > 0;
}

TEST(it_steps_as_high_as_its_step_height_at_any_speed_angle_and_radius) {
    engine_start(SET);
    const gft_vec3 moves[] = {{0.3f, 0, 0}, {4, 0, 0}, {40, 0, 0}, {0.4f, 0, 5}};
    const float radii[] = {0.1f, 0.4f, 1.5f};
    for (size_t i = 0; i < 36; i++) {
        const gft_shape shape = block_shapes[i % 3];
        if (!climbs(shape, 0.35f, radii[i / 3 % 3], moves[i / 9]) ||
            climbs(shape, 0.37f, radii[i / 3 % 3], moves[i / 9])) {
            FAIL("case %zu", i);
        }
    }
    assert_true(climbs(GFT_SHAPE_BOX, 0.3f, 0.1f, (gft_vec3){0.01f, 0, 0}));
    assert_true(climbs(GFT_SHAPE_MESH, 0.1f, 0.4f, (gft_vec3){0.03f, 0, 0}));
}

static void add_stairs(gft_shape shape, float rise, float tread) {
    add_floor();
    for (int i = 0; i < 10; i++) {
        add_block(shape, (gft_vec3){20 + tread * (float)i, rise * ((float)i + 0.5f), 0},
                  (gft_vec3){40, rise, 4});
    }
}

TEST(it_keeps_its_ground_and_its_pace_on_stairs_and_can_stop_on_them) {
    engine_start(SET);
    for (int i = 0; i < 18; i++) {
        const float rise = i % 2 ? 0.18f : 0.33f, speed = (const float[]){1.5f, 5, 15}[i / 6];
        add_stairs(block_shapes[i / 2 % 3], rise, 0.26f);
        add_wall(GFT_SHAPE_BOX, (gft_vec3){0, 0, 0.4f}, GFT_FORWARD);
        const gft_entity hero = add_hero(-1, 0, 0);
        const int steps = (int)(2.5f / (speed * DT) + 0.5f);
        gft_test_step(1);
        assert_int_equal(walk(hero, (gft_vec3){speed, 0, speed / 4}, steps), 0);
        assert_int_equal(walk(hero, (gft_vec3){0}, 1), 0);
        assert_true(wobble(hero, 5) == 0);
        assert_int_equal(walk(hero, (gft_vec3){speed, 0, 0}, steps), 0);
        assert_vec3_near(position_of(hero), 4, STANDING + 10 * rise, 0, 0.02);
        assert_int_equal(walk(hero, (gft_vec3){-speed, 0, 0}, 2 * steps), 0);
        assert_vec3_near(position_of(hero), -1, STANDING, 0, 0.05);
        clear();
    }
}

TEST(it_steps_over_a_rail_a_log_and_a_bevel_but_not_under_a_low_lintel) {
    engine_start(SET);
    add_floor();
    add_box((gft_vec3){1, 0.15f, 0}, (gft_vec3){0.01f, 0.3f, 4});
    gft_turn(transform_of(add_capsule((gft_vec3){3, 0.16f, 0}, 0.16f, 4)), GFT_RIGHT, 90);
    gft_turn(transform_of(add_box((gft_vec3){5, -0.1f, 0}, (gft_vec3){0.6f, 0.6f, 4})), GFT_FORWARD,
             25);
    add_box((gft_vec3){8, 0.15f, 0}, (gft_vec3){2, 0.3f, 4});
    add_box((gft_vec3){8, 2.5f, 0}, (gft_vec3){2, 1, 4});
    const gft_entity hero = add_hero(0, 0, 0);
    gft_test_step(1);
    assert_int_equal(walk(hero, (gft_vec3){2, 0, 0}, 240), 0);
    assert_near(position_of(hero).x, 6.7, 0.15);
    assert_true(wobble(hero, 30) < 1e-3f);
}

static float ridges(float x, GFT_UNUSED float z) {
    return gft_abs(x - 4 * gft_round(x / 4));
}

TEST(it_follows_crests_but_falls_from_a_ledge_that_is_higher_than_a_step) {
    engine_start(SET);
    add_model(GFT_SHAPE_MESH, grid_model("ridges", 24, 1, ridges), (gft_vec3){0});
    gft_entity hero = add_hero(-8, 0.2f, 0);
    character_of(hero)->step_height = 0;
    gft_test_step(10);
    assert_int_equal(walk(hero, (gft_vec3){9, 0, 2}, 120), 0);
    assert_true(position_of(hero).x > 4);
    for (int i = 0; i < 2; i++) {
        clear();
        const float height = i ? 0.45f : 0.35f;
        add_floor();
        add_box((gft_vec3){-2, height / 2, 0}, (gft_vec3){4, height, 4});
        hero = add_hero(-1, height, 0);
        gft_test_step(1);
        assert_int_equal(walk(hero, (gft_vec3){2, 0, 0}, 90) > 0, i);
        assert_vec3_near(position_of(hero), 2, STANDING, 0, 0.06);
    }
}

TEST(it_rides_a_lift_and_a_platform_whose_parent_moves_and_keeps_their_velocity) {
    engine_start(SET);
    const gft_vec3 velocities[] = {{0, -30, 0}, {0, 30, 0}, {20, 1, -3}};
    for (size_t i = 0; i < 2 * GFT_COUNT(velocities); i++) {
        const gft_vec3 v = velocities[i / 2];
        const gft_entity carriage = gft_scene->spawn(NULL), platform = add_floor();
        const gft_entity back = add_box((gft_vec3){-0.5f, 1, 0}, (gft_vec3){0.1f, 2, 4});
        const gft_entity hero = add_hero(0, 0, 0), friend = add_hero(0.85f, 0, 0);
        assert_true(gft_scene->set_parent(platform, carriage, NULL) &&
                    gft_scene->set_parent(back, carriage, NULL) &&
                    (i % 2 || gft_scene->set_parent(hero, carriage, NULL)));
        gft_test_step(2);
        for (int step = 0; step < 30; step++) {
            shift(carriage, v);
            assert_int_equal(walk(hero, (gft_vec3){0}, 1), 0);
        }
        assert_vec3_near(position_of(hero), v.x / 2, v.y / 2 + STANDING, v.z / 2, 2e-3);
        assert_near(position_of(friend).x, v.x / 2 + 0.85, 2e-3);
        assert_vec3_near(character_of(hero)->velocity, v.x, v.y, v.z, 2e-3);
        gft_scene->destroy(back);
        character_of(friend)->jump = 5;
        transform_of(hero)->position.z += 9;
        for (int step = 0; step < 30; step++) {
            shift(carriage, v);
            gft_test_step(1);
        }
        assert_vec3_near(position_of(friend), v.x + 0.85, v.y + STANDING + 2.5 - 9.81 / 8, v.z,
                         5e-3);
        clear();
    }
}

TEST(it_turns_with_a_turntable) {
    engine_start(SET);
    const gft_entity table = add_floor(), hero = add_hero(3, 0, 0);
    const gft_entity child = add_hero(0, 0, 0);
    assert_true(gft_scene->set_parent(child, table, NULL));
    gft_test_step(1);
    for (int step = 0; step < 90; step++) {
        gft_turn(transform_of(table), GFT_UP, 3);
        assert_int_equal(walk(hero, (gft_vec3){0}, 1), 0);
    }
    assert_vec3_near(position_of(hero), 0, STANDING, 3, 1e-3);
    assert_vec3_near(gft_quat_rotate(transform_of(hero)->rotation, GFT_RIGHT), 0, 0, 1, 1e-3);
    assert_vec3_near(gft_quat_rotate(gft_world_pose(child).rotation, GFT_RIGHT), 0, 0, 1, 1e-3);
}

TEST(a_short_level_write_of_its_transform_leaves_it_on_its_ground) {
    engine_start(SET);
    const gft_entity ramp = add_ramp(GFT_SHAPE_BOX, 20), hero = add_hero_on_ramp(20);
    gft_test_step(1);
    for (int step = 0; step < 60; step++) {
        shift(ramp, (gft_vec3){0, 0, 2});
        shift(hero, (gft_vec3){-3, 0, 0});
        assert_int_equal(walk(hero, (gft_vec3){0}, 1), 0);
    }
    assert_near(position_of(hero).x, -3, 1e-3);
    assert_near(position_of(hero).z, 2, 1e-3);
}

TEST(a_wall_or_a_ceiling_that_moves_pushes_it_but_never_through_another) {
    engine_start(SET);
    add_model(GFT_SHAPE_MESH, grid_model("floor", 4, 5, NULL), (gft_vec3){0});
    add_box((gft_vec3){3, 2, 0}, (gft_vec3){0.01f, 4, 20});
    const gft_entity piston = add_wall(GFT_SHAPE_BOX, (gft_vec3){-1, 0, 0}, GFT_RIGHT);
    const gft_entity hero = add_hero(0, 0, 0);
    for (int step = 1; step <= 100; step++) {
        shift(piston, (gft_vec3){3, 0, 0});
        gft_test_step(1);
        assert_true(position_of(hero).x < 2.6f);
        if (step == 40) {
            assert_vec3_near(position_of(hero), 1.4, STANDING, 0, 2e-3);
            assert_true(gft_same(character_of(hero)->walls[0].entity, piston));
        }
    }
    gft_scene->destroy(piston);
    const gft_entity press = add_box((gft_vec3){0, 4, 0}, (gft_vec3){20, 2, 20});
    character_of(hero)->jump = 6;
    for (int step = 0; step < 40; step++) {
        shift(press, (gft_vec3){0, -3, 0});
        gft_test_step(1);
        assert_true(position_of(hero).y > STANDING - 2e-3f);
        assert_true(position_of(hero).y < gft_max(position_of(press).y - 1.9f, STANDING) + 2e-3f);
    }
    assert_true(gft_same(character_of(hero)->ceiling.entity, press));
}

TEST(it_pushes_a_crate_and_does_not_give_way_to_a_ball) {
    engine_start(SET_WITH_PHYSICS);
    add_floor();
    const gft_entity crate = add_box((gft_vec3){0.9f, 0.25f, 0}, (gft_vec3){1, 0.5f, 1});
    gft_entity hero = add_hero(0, 0, 0);
    gft_add(crate, gft_body);
    assert_int_equal(walk(hero, (gft_vec3){2, 0, 0}, 60), 0);
    assert_true(gft_same(character_of(hero)->walls[0].entity, crate));
    assert_near(position_of(hero).y, STANDING, 1e-3);
    assert_near(position_of(hero).x, 1.8, 0.2);
    clear();

    add_ramp(GFT_SHAPE_BOX, 30);
    hero = add_hero_on_ramp(30);
    const gft_entity ball = add_sphere((gft_vec3){3, 2.5f, 0}, 0.6f);
    gft_add(ball, gft_body)->lock_position.z = true;
    gft_test_step(180);
    assert_near(position_of(ball).x, 1, 0.02);
    assert_near(position_of(hero).x, 0, 1e-4);
}

TEST(it_rides_kinematic_and_dynamic_bodies) {
    engine_start(SET_WITH_PHYSICS);
    const gft_entity lift = add_box((gft_vec3){0, -0.5f, 0}, (gft_vec3){20, 1, 20});
    const gft_entity crate = add_box((gft_vec3){5, 0.5f, 0}, (gft_vec3){2, 1, 2});
    const gft_entity hero = add_hero(0, 0, 0), passenger = add_hero(5, 1, 0);
    gft_set(lift, gft_body, .kinematic = true, .velocity = {1, -2, 0});
    gft_set(crate, gft_body, .velocity = {1, -2, 0});
    gft_test_step(30); // until they have caught up with it
    const gft_vec3 start = position_of(hero), on_crate = position_of(passenger);
    assert_int_equal(walk(passenger, (gft_vec3){0}, 60), 0);
    assert_vec3_near(position_of(hero), start.x + 1, position_of(lift).y + 0.5 + STANDING, 0, 2e-3);
    assert_vec3_near(position_of(passenger), on_crate.x + 1, on_crate.y - 2, 0, 0.02);
    assert_true(gft_same(character_of(passenger)->ground.entity, crate));
}

TEST(a_ceiling_ends_a_jump) {
    engine_start(SET);
    add_floor();
    const gft_entity roof = add_box((gft_vec3){0, 2.6f, 0}, (gft_vec3){9, 1, 9});
    const gft_entity hero = add_hero(0, 0, 0);
    gft_test_step(1);
    assert_near(jump(hero, 10, 2), STANDING + 0.3, 1e-3);
    assert_true(gft_same(character_of(hero)->ceiling.entity, roof));
    assert_vec3_near(character_of(hero)->ceiling.normal, 0, -1, 0, 1e-6);
    assert_near(character_of(hero)->velocity.y, 0, 1e-6);
    gft_test_step(6);
    assert_near(position_of(hero).y, STANDING + 0.3 - 9.81 / 200, 1e-3);
    assert_true(gft_is_null(character_of(hero)->ceiling.entity));
}

static void add_tiles(void) {
    for (int i = 0; i < 100; i++) {
        const int column = i % 10, row = i / 10;
        add_box((gft_vec3){(float)column - 4.5f, -0.5f, (float)row - 4.5f}, (gft_vec3){1, 1, 1});
    }
}

TEST(it_comes_out_of_a_floor_a_wall_and_another_character) {
    engine_start(SET);
    for (int i = 0; i < 9; i++) {
        if (i % 3 == 0) {
            add_floor();
        } else if (i % 3 == 1) {
            add_tiles();
        } else {
            add_model(GFT_SHAPE_MESH, grid_model("floor", 8, 0.5f, NULL), (gft_vec3){0});
        }
        const gft_entity hero = add_hero(0.1f, (const float[]){-0.2f, -0.9f, -1.2f}[i / 3], 0.2f);
        gft_test_step(1);
        assert_vec3_near(position_of(hero), 0.1, STANDING, 0.2, 2e-3);
        assert_true(character_of(hero)->grounded);
        clear();
    }
    add_floor();
    add_wall(GFT_SHAPE_BOX, (gft_vec3){0, 0, -5}, (gft_vec3){0, 0, 1});
    const gft_entity one = add_hero(0, 0, 0), twin = add_hero(0, 0, 0),
                     walled = add_hero(3, 0, -5.2f);
    gft_test_step(2);
    assert_vec3_near(position_of(one), 0.4, STANDING, 0, 2e-3);
    assert_vec3_near(position_of(twin), -0.4, STANDING, 0, 2e-3);
    assert_vec3_near(position_of(walled), 3, STANDING, -4.6, 2e-3);
}

TEST(two_characters_that_meet_come_to_rest_and_neither_pushes_the_other) {
    engine_start(SET);
    add_floor();
    const gft_entity left = add_hero(-1.03f, 0, 0), right = add_hero(1.03f, 0, 0);
    character_of(right)->move.x = -5;
    walk(left, (gft_vec3){5, 0, 0}, 20);
    assert_true(wobble(left, 10) < 1e-3f);
    assert_near(position_of(left).x, -0.4, 1e-3);
    character_of(right)->move.x = 0;
    gft_test_step(30);
    assert_near(position_of(right).x, 0.4, 1e-3);
    assert_true(gft_same(character_of(left)->walls[0].entity, right));
}

TEST(it_comes_to_rest_in_corners_wedges_and_low_gaps) {
    engine_start(SET);
    for (int i = 0; i < 15; i++) {
        const gft_shape shape = block_shapes[i % 3];
        const float half = gft_radians((const float[]){5, 20, 45, 70, 10}[i / 3]);
        add_floor();
        if (i < 12) {
            add_wall(shape, (gft_vec3){0}, (gft_vec3){-gft_sin(half), 0, gft_cos(half)});
            add_wall(shape, (gft_vec3){0}, (gft_vec3){-gft_sin(half), 0, -gft_cos(half)});
        } else {
            const gft_entity roof =
                add_block(shape, (gft_vec3){-5, 2, 0}, (gft_vec3){20, 0.1f, 40});
            gft_turn(transform_of(roof), GFT_FORWARD, 10);
        }
        const gft_entity hero = add_hero(-7, 0, 0.1f);
        gft_test_step(1);
        assert_int_equal(walk(hero, (gft_vec3){8, 0, i < 12 ? 0.5f : 0}, 90), 0);
        assert_true(wobble(hero, 30) < 1e-4f);
        if (i < 12) {
            assert_vec3_near(position_of(hero), -0.4 / gft_sin(half), STANDING, 0, 0.01);
            assert_int_equal(character_of(hero)->wall_count, 2);
        } else {
            assert_false(gft_is_null(character_of(hero)->ceiling.entity));
        }
        clear();
    }
}

static float valley(GFT_UNUSED float x, float z) {
    return gft_abs(z) / 2;
}

TEST(it_comes_to_rest_where_a_fold_of_the_ground_meets_a_leaning_wall) {
    engine_start(SET);
    const gft_model fold = grid_model("valley", 8, 2, valley);
    for (int lean = -1; lean <= 1; lean += 2) {
        transform_of(add_model(GFT_SHAPE_MESH, fold, (gft_vec3){0}))->scale.y = (float)lean;
        gft_turn(transform_of(add_wall(GFT_SHAPE_BOX, (gft_vec3){-3, 2, 0}, GFT_RIGHT)),
                 GFT_FORWARD, 30 * (float)lean);
        const gft_entity hero = add_hero(0, 1, 1);
        walk(hero, (gft_vec3){-20, 0, 1}, 90);
        assert_near(position_of(hero).z, 0, 0.3);
        assert_true(wobble(hero, 30) < 1e-4f);
        clear();
    }
}

TEST(it_stands_walks_and_jumps_between_two_steep_slopes) {
    engine_start(SET);
    add_ramp(GFT_SHAPE_BOX, 65);
    add_ramp(GFT_SHAPE_MESH, -60);
    const gft_entity hero = add_hero(0.2f, 2, 0);
    gft_test_step(60);
    assert_true(wobble(hero, 10) == 0);
    const float bottom = position_of(hero).y;
    assert_int_equal(walk(hero, (gft_vec3){1, 0, 3}, 60), 0);
    assert_near(position_of(hero).z, 3, 1e-2);
    assert_near(jump(hero, 4, 40), bottom + 16 / (2 * 9.81), 5e-3);
}

TEST(it_does_not_catch_on_inner_edges_or_seams) {
    engine_start(SET);
    for (int i = 0; i < 2; i++) {
        if (i) {
            add_tiles();
            for (int k = 0; k < 10; k++) {
                add_box((gft_vec3){(float)k - 4.5f, 1, 2.5f}, (gft_vec3){1, 2, 1});
            }
        } else {
            const gft_model grid = grid_model("grid", 40, 0.25f, NULL);
            add_model(GFT_SHAPE_MESH, grid, (gft_vec3){0});
            gft_turn(transform_of(add_model(GFT_SHAPE_MESH, grid, (gft_vec3){0, 0, 2})), GFT_RIGHT,
                     90);
        }
        const gft_entity hero = add_hero(-4, 0, 1);
        character_of(hero)->step_height = 0;
        gft_test_step(1);
        for (int step = 1; step <= 150; step++) {
            assert_int_equal(walk(hero, (gft_vec3){3.1f, 0, 2}, 1), 0);
            assert_vec3_near(position_of(hero), -4 + 3.1 * DT * step, STANDING,
                             gft_min(1 + 2 * DT * (float)step, 1.6f), 2e-3);
        }
        clear();
    }
}

TEST(it_goes_through_nothing_at_any_speed) {
    engine_start(SET);
    const gft_model sheet = grid_model("sheet", 2, 50, NULL);
    const float speeds[] = {50, 400, 1e4f, 1e6f};
    for (size_t i = 0; i < GFT_COUNT(speeds); i++) {
        add_model(GFT_SHAPE_MESH, sheet, (gft_vec3){0});
        add_model(GFT_SHAPE_MESH, sheet, (gft_vec3){0, 9, 0});
        add_box((gft_vec3){5, 5, 0}, (gft_vec3){0.001f, 10, 10});
        const gft_entity hero = add_hero(0, 5, 0);
        character_of(hero)->momentum.y = -speeds[i];
        walk(hero, (gft_vec3){speeds[i], 0, 0}, 10);
        assert_vec3_near(position_of(hero), 4.6, STANDING, 0, 0.02);
        assert_near(jump(hero, speeds[i], 15), 9 - STANDING, 0.02);
        clear();
    }
}

GFT_STATE(Seen, seen, (gft_entity, gate), (uint32_t, crossings));

GFT_LISTENER(on_touch, gft_touch_began, touch) {
    seen->crossings += gft_same(touch->entity, seen->gate);
}

TEST(a_trigger_sees_it_pass_but_not_teleport) {
    engine_start(SET);
    add_floor();
    const gft_entity hero = add_hero(0, 0, 0);
    seen->gate = add_box((gft_vec3){5, 1, 0}, (gft_vec3){0.01f, 1, 4});
    gft_get(seen->gate, gft_collider)->trigger = true;
    gft_test_step(1);
    walk(hero, (gft_vec3){600, 0, 0}, 1);
    walk(hero, (gft_vec3){0}, 2);
    assert_int_equal(seen->crossings, 1);
    transform_of(hero)->position = (gft_vec3){0, STANDING + 0.2f, 0};
    assert_int_equal(walk(hero, (gft_vec3){0}, 2), 2);
    assert_vec3_near(position_of(hero), 0, STANDING + 0.2, 0, 0.01);
    assert_int_equal(seen->crossings, 1);
}

TEST(a_one_way_platform_lets_it_through_from_below_and_from_the_side) {
    engine_start(SET);
    for (size_t i = 0; i < GFT_COUNT(block_shapes); i++) {
        add_floor();
        const gft_entity shelf =
            add_block(block_shapes[i], (gft_vec3){0, 1.1f, 0}, (gft_vec3){2, 0.2f, 2});
        gft_add(shelf, gft_surface)->one_way = GFT_UP;
        const gft_entity hero = add_hero(-3, 0, 0);
        walk(hero, (gft_vec3){3, 0, 0}, 60);
        character_of(hero)->move.x = 0;
        assert_near(jump(hero, 4, 60), STANDING + 16 / (2 * 9.81), 2e-3);
        assert_vec3_near(position_of(hero), 0, STANDING, 0, 2e-3);
        assert_near(jump(hero, 6, 70), STANDING + 36 / (2 * 9.81), 2e-3);
        assert_near(position_of(hero).y, STANDING + 1.2, 2e-3);
        assert_true(gft_same(character_of(hero)->ground.entity, shelf));
        clear();
    }
}

TEST(at_rest_it_notices_each_change_around_it) {
    engine_start(SET);
    add_floor();
    const gft_entity stool = add_box((gft_vec3){0, 1, 0}, (gft_vec3){2, 2, 2});
    const gft_entity hero = add_hero(0, 2, 0);
    gft_test_step(5);
    gft_get(stool, gft_collider)->size.y = 2.2f;
    gft_test_step(5);
    assert_near(position_of(hero).y, STANDING + 2.1, 2e-3);
    add_sphere((gft_vec3){-0.5f, 3, 0}, 0.3f);
    gft_test_step(5);
    assert_near(position_of(hero).x, 0.2, 2e-3);
    gft_get(stool, gft_collider)->layers = 2;
    gft_test_step(5);
    character_of(hero)->mask = 1;
    gft_test_step(60);
    assert_near(position_of(hero).y, STANDING, 2e-3);
}

TEST(on_a_canvas_it_works_in_pixels_and_stays_in_its_plane) {
    engine_start(SET);
    for (size_t i = 0; i < GFT_COUNT(block_shapes); i++) {
        const gft_shape shape = block_shapes[i];
        add_block(shape, (gft_vec3){1000, 620, 0}, (gft_vec3){2000, 40, 1});
        add_block(shape, (gft_vec3){300, 596, 0}, (gft_vec3){100, 8, 1});
        gft_turn(transform_of(add_block(shape, (gft_vec3){600, 640, 0}, (gft_vec3){200, 200, 1})),
                 GFT_FORWARD, 45);
        const gft_entity wall = add_block(shape, (gft_vec3){916, 400, 0}, (gft_vec3){32, 400, 1});
        const gft_entity hero = add_box((gft_vec3){100, 590, 0}, (gft_vec3){24, 48, 1});
        gft_set(hero, gft_character, .gravity = {0, 980, 0}, .step_height = 8);
        gft_test_step(1);
        assert_near(position_of(hero).y, 576, 0.05);
        assert_int_equal(walk(hero, (gft_vec3){240, 0, 0}, 240), 0);
        assert_vec3_near(position_of(hero), 888, 576, 0, 0.05);
        assert_true(gft_same(character_of(hero)->walls[0].entity, wall));
        assert_vec3_near(character_of(hero)->ground.normal, 0, -1, 0, 1e-5);
        jump(hero, 490, 30);
        assert_near(position_of(hero).y, 576 - 122.5, 0.05);
        assert_true(position_of(hero).z == 0);
        clear();
    }
}

TEST(with_no_gravity_it_moves_as_in_a_top_down_game) {
    engine_start(SET);
    const gft_entity below = add_box((gft_vec3){0, 116, 0}, (gft_vec3){1000, 32, 1});
    add_box((gft_vec3){216, 0, 0}, (gft_vec3){32, 1000, 1});
    const gft_entity hero = add_sphere((gft_vec3){0}, 10);
    gft_set(hero, gft_character, .gravity = {0, 0, 0});
    assert_true(wobble(hero, 5) == 0);
    walk(hero, (gft_vec3){120, 120, 0}, 60);
    assert_vec3_near(position_of(hero), 120, 90, 0, 0.02);
    assert_true(gft_same(character_of(hero)->ceiling.entity, below));
    gft_test_step(60);
    assert_vec3_near(position_of(hero), 190, 90, 0, 0.02);
    assert_true(position_of(hero).z == 0);
}

TEST(its_capsule_follows_its_collider_its_parent_and_its_gravity) {
    engine_start(SET);
    add_floor();
    const gft_entity bare = gft_scene->spawn(NULL), ball = add_sphere((gft_vec3){5, 1, 0}, 0.3f);
    const gft_entity parent = gft_scene->spawn(NULL), child = add_hero(0, 0, 0);
    const gft_entity shield = add_box((gft_vec3){0.3f, 0, 0}, (gft_vec3){1, 1, 1});
    const gft_entity sideways = add_hero(-20, 5, 0);
    add_wall(GFT_SHAPE_BOX, (gft_vec3){-22, 5, 0}, GFT_RIGHT);
    gft_add(bare, gft_character);
    gft_add(ball, gft_character);
    gft_get(ball, gft_collider)->offset.y = 0.3f;
    character_of(sideways)->gravity = (gft_vec3){-9, 0, 0};
    *transform_of(parent) =
        (gft_transform){{0, 0, 10}, gft_quat_from_axis(GFT_UP, 1), (gft_vec3){2, 2, 2}};
    assert_true(gft_scene->set_parent(child, parent, NULL) &&
                gft_scene->set_parent(shield, child, NULL));
    walk(child, (gft_vec3){2, 0, 0}, 60);
    assert_vec3_near(position_of(bare), 0, STANDING, 0, 2e-3);
    assert_vec3_near(position_of(ball), 5, 0, 0, 2e-3);
    assert_vec3_near(position_of(child), 2, 2 * STANDING, 10, 2e-3);
    assert_near(position_of(sideways).x, -22 + STANDING, 2e-3);
    assert_true(character_of(sideways)->grounded);
    assert_string_equal(gft_test_log(), "");
}

TEST(it_works_from_a_scene_file_alone) {
    sandbox_write_json("level.json",
                       "{'version': 1, 'entities': [{'collider': {'size': [50, 1, 50]}, "
                       "'transform': {}},"
                       "{'name': 'hero', 'transform': {'position': [0, 1.4, 0]},"
                       "'collider': {'shape': 'capsule', 'radius': 0.4, 'size': [1, 1.8, 1]},"
                       "'character': {'move': [4, 0, 0]}}]}");
    engine_start(SET);
    gft_scene->load("level.json");
    gft_test_step(60);
    assert_string_equal(gft_test_log(), "");
    assert_vec3_near(position_of(gft_scene->find("hero")), 4, 1.4, 0, 1e-3);
}

static gft_entity add_named(const char *name, float z) {
    const gft_entity entity = gft_scene->spawn(name);
    transform_of(entity)->position = (gft_vec3){0, STANDING, z};
    gft_add(entity, gft_character)->move.x = 1;
    return entity;
}

TEST(one_that_cannot_be_moved_is_named_once_and_the_rest_go_on) {
    engine_start(SET);
    add_floor();
    const gft_entity lost = add_named("lost", 2), sound = add_named("sound", 4);
    character_of(lost)->move.z = NAN;
    gft_add(add_named("heavy", 6), gft_body);
    gft_set(add_named("thin", 8), gft_collider, .shape = GFT_SHAPE_CAPSULE, .radius = 0);
    transform_of(add_named("nowhere", 10))->position.x = NAN;
    gft_test_step(1);
    assert_contains(gft_test_log(), "the character \"lost\" is not moved: its move");
    assert_contains(gft_test_log(), "the character \"heavy\" is not moved: it also has a body");
    assert_contains(gft_test_log(), "the character \"thin\" is not moved: its collider");
    assert_contains(gft_test_log(), "the character \"nowhere\" is not moved: its transform");
    gft_test_clear_log();
    gft_test_step(29);
    character_of(lost)->move.z = 0;
    gft_test_step(30);
    assert_string_equal(gft_test_log(), "");
    assert_near(position_of(sound).x, 1, 1e-4);
    assert_near(position_of(lost).x, 0.5, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(it_walks_at_its_speed_jumps_to_its_height_and_falls_freely),
        WITH_ENGINE(on_a_walkable_slope_it_stands_still_and_keeps_its_speed_and_its_ground),
        WITH_ENGINE(it_slides_off_a_steep_slope_and_neither_steps_nor_jumps_up_it),
        WITH_ENGINE(it_steps_as_high_as_its_step_height_at_any_speed_angle_and_radius),
        WITH_ENGINE(it_keeps_its_ground_and_its_pace_on_stairs_and_can_stop_on_them),
        WITH_ENGINE(it_steps_over_a_rail_a_log_and_a_bevel_but_not_under_a_low_lintel),
        WITH_ENGINE(it_follows_crests_but_falls_from_a_ledge_that_is_higher_than_a_step),
        WITH_ENGINE(it_rides_a_lift_and_a_platform_whose_parent_moves_and_keeps_their_velocity),
        WITH_ENGINE(it_turns_with_a_turntable),
        WITH_ENGINE(a_short_level_write_of_its_transform_leaves_it_on_its_ground),
        WITH_ENGINE(a_wall_or_a_ceiling_that_moves_pushes_it_but_never_through_another),
        WITH_ENGINE(it_pushes_a_crate_and_does_not_give_way_to_a_ball),
        WITH_ENGINE(it_rides_kinematic_and_dynamic_bodies),
        WITH_ENGINE(a_ceiling_ends_a_jump),
        WITH_ENGINE(it_comes_out_of_a_floor_a_wall_and_another_character),
        WITH_ENGINE(two_characters_that_meet_come_to_rest_and_neither_pushes_the_other),
        WITH_ENGINE(it_comes_to_rest_in_corners_wedges_and_low_gaps),
        WITH_ENGINE(it_comes_to_rest_where_a_fold_of_the_ground_meets_a_leaning_wall),
        WITH_ENGINE(it_stands_walks_and_jumps_between_two_steep_slopes),
        WITH_ENGINE(it_does_not_catch_on_inner_edges_or_seams),
        WITH_ENGINE(it_goes_through_nothing_at_any_speed),
        WITH_ENGINE(a_trigger_sees_it_pass_but_not_teleport),
        WITH_ENGINE(a_one_way_platform_lets_it_through_from_below_and_from_the_side),
        WITH_ENGINE(at_rest_it_notices_each_change_around_it),
        WITH_ENGINE(on_a_canvas_it_works_in_pixels_and_stays_in_its_plane),
        WITH_ENGINE(with_no_gravity_it_moves_as_in_a_top_down_game),
        WITH_ENGINE(its_capsule_follows_its_collider_its_parent_and_its_gravity),
        WITH_ENGINE(it_works_from_a_scene_file_alone),
        WITH_ENGINE(one_that_cannot_be_moved_is_named_once_and_the_rest_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static void attach(void) {
    gft_events->listen(&on_touch);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(models), uses(collision),
           uses(events), uses(frame), state(seen), attach);
