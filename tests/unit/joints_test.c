// Each kind of joint, with its limits, its motor and its spring.
// Labels: arm64
#include "tumbling.h"

static gft_joint *joint_of(gft_entity entity) {
    gft_joint *joint = gft_add(entity, gft_joint);
    REQUIRE(joint);
    return joint;
}

static gft_joint *join(gft_entity entity, gft_joint_kind kind, gft_vec3 anchor, gft_vec3 axis) {
    gft_joint *joint = joint_of(entity);
    joint->kind = kind;
    joint->anchor = anchor;
    joint->axis = axis;
    return joint;
}

// The time between the first and the last of some upward crossings of zero, over their number.
static float period_of(gft_entity entity, float (*measure)(gft_entity entity), int swings) {
    float first = 0, last = 0, before = measure(entity);
    for (int step = 1, crossings = 0; crossings <= swings; step++) {
        REQUIRE(step < 3000);
        gft_test_step(1);
        const float now = measure(entity);
        if (before < 0 && now >= 0) {
            last = ((float)step - now / (now - before)) / GFT_STEPS_PER_SECOND;
            first = crossings++ ? first : last;
        }
        before = now;
    }
    return (last - first) / (float)swings;
}

static float x_of(gft_entity entity) {
    return position_of(entity).x;
}

static float travel_of(gft_entity entity) {
    return joint_of(entity)->travel;
}

TEST(a_pendulum_has_its_period_on_a_hinge_a_ball_and_a_rod) {
    engine_start(PHYSICS_SET);
    const gft_joint_kind kinds[] = {GFT_JOINT_HINGE, GFT_JOINT_BALL, GFT_JOINT_DISTANCE};
    for (uint32_t i = 0; i < GFT_COUNT(kinds); i++) {
        const gft_vec3 start = {2 * gft_sin(0.2f), -2 * gft_cos(0.2f), 0};
        const gft_entity bob = add_ball(start, 0.2f);
        join(bob, kinds[i], kinds[i] == GFT_JOINT_DISTANCE ? (gft_vec3){0} : gft_vec3_negate(start),
             GFT_FORWARD);
        gft_collision->refresh();
        const double energy = energy_of(bob),
                     swing = (double)(gft_physics->mass(bob).mass * GRAVITY * (2 + start.y));
        const float length = kinds[i] == GFT_JOINT_DISTANCE ? 2 : 2 + 0.4f * 0.04f / 2;
        assert_near(period_of(bob, x_of, 3), GFT_TAU * gft_sqrt(length / GRAVITY) * 1.0025f, 0.003);
        assert_near(gft_vec3_length(position_of(bob)), 2, 1e-3);
        assert_near((energy_of(bob) - energy) / swing, 0, 0.05);
        assert_near(joint_of(bob)->force.y / gft_physics->mass(bob).mass, GRAVITY, 0.5);
        gft_scene->destroy(bob);
    }
}

TEST(a_chain_of_thirty_links_holds_a_heavy_ball_through_its_swing) {
    engine_start(PHYSICS_SET);
    for (int load = 1; load <= 100; load *= 10) {
        gft_entity links[30];
        for (uint32_t i = 0; i < GFT_COUNT(links); i++) {
            links[i] = with_body(
                add_box((gft_vec3){0.5f * (float)i + 0.25f, 0, 0}, (gft_vec3){0.5f, 0.1f, 0.1f}));
            join(links[i], GFT_JOINT_BALL, (gft_vec3){-0.25f, 0, 0}, GFT_RIGHT)->other =
                i ? links[i - 1] : (gft_entity){0};
            body_of(links[i])->mass = i == 29 ? (float)load : 1;
        }
        float lowest = 0, widest = 0;
        for (int step = 0; step < 360; step++) {
            gft_test_step(1);
            gft_vec3 end = {0};
            for (uint32_t i = 0; i < GFT_COUNT(links); i++) {
                const gft_affine place = gft_world_matrix(links[i]);
                widest =
                    gft_max(widest, gft_vec3_length(gft_vec3_sub(
                                        gft_affine_point(&place, (gft_vec3){-0.25f, 0, 0}), end)));
                end = gft_affine_point(&place, (gft_vec3){0.25f, 0, 0});
            }
            lowest = gft_min(lowest, end.y);
        }
        assert_near(widest, 0, 0.025);
        assert_true(lowest < -14 && lowest > -15.3f);
        for (uint32_t i = 0; i < GFT_COUNT(links); i++) {
            gft_scene->destroy(links[i]);
        }
    }
}

TEST(a_fixed_joint_carries_a_beam_and_tells_its_load) {
    engine_start(PHYSICS_SET);
    const gft_entity beam = with_body(add_box((gft_vec3){1, 0, 0}, (gft_vec3){2, 0.3f, 0.3f}));
    body_of(beam)->mass = 10;
    join(beam, GFT_JOINT_FIXED, (gft_vec3){-1, 0, 0}, GFT_UP);
    run_seconds(1);
    assert_vec3_near(position_of(beam), 1, 0, 0, 1e-3);
    assert_vec3_near(joint_of(beam)->force, 0, 10 * GRAVITY, 0, 0.1);
    assert_vec3_near(joint_of(beam)->torque, 0, 0, 10 * GRAVITY, 0.1);
    assert_true(body_of(beam)->asleep);
    gft_remove(beam, gft_joint);
    run_seconds(0.5f);
    assert_true(position_of(beam).y < -1);
}

TEST(a_hinge_stops_at_its_limits_and_its_motor_has_only_so_much_torque) {
    engine_start(PHYSICS_SET);
    const gft_entity lid = with_body(add_box((gft_vec3){1, 0, 0}, (gft_vec3){2, 0.1f, 1}));
    body_of(lid)->mass = 10;
    join(lid, GFT_JOINT_HINGE, (gft_vec3){-1, 0, 0}, (gft_vec3){0, 0, 1})->limits =
        (gft_vec2){-30, 400};
    run_seconds(2);
    assert_near(travel_of(lid), -30, 0.1);
    assert_vec3_near(position_of(lid), sqrt(0.75), -0.5, 0, 3e-3);
    joint_of(lid)->motor_speed = 90;
    joint_of(lid)->motor_force = 80; // it needs 85 here, and 98 when it is level
    run_seconds(1);
    assert_near(travel_of(lid), -30, 0.1);
    joint_of(lid)->motor_force = 1e4f;
    run_seconds(3);
    assert_near(travel_of(lid), 240, 1);
    run_seconds(3);
    assert_near(travel_of(lid), 400, 0.5);
}

TEST(a_spring_has_its_frequency_whatever_it_moves) {
    start_without_gravity();
    const gft_joint_kind kinds[] = {GFT_JOINT_HINGE, GFT_JOINT_BALL, GFT_JOINT_SLIDER};
    for (uint32_t i = 0; i < GFT_COUNT(kinds); i++) {
        const gft_entity door = with_body(add_box((gft_vec3){0}, (gft_vec3){1, 2, 0.1f}));
        gft_joint *joint = join(door, kinds[i], (gft_vec3){-0.5f, 0, 0}, GFT_UP);
        joint->spring = 1.5f;
        joint->spring_damping = 0;
        body_of(door)->velocity = (gft_vec3){0, kinds[i] == GFT_JOINT_SLIDER ? 1 : 0, 1};
        assert_near(period_of(door, travel_of, 3), 1 / 1.5, 0.005);
        joint_of(door)->spring_damping = 1;
        joint_of(door)->target = 5;
        run_seconds(3);
        assert_near(travel_of(door), 5, 0.05);
        gft_scene->destroy(door);
    }
}

TEST(a_slider_keeps_to_its_line_and_lifts_a_load) {
    engine_start(PHYSICS_SET);
    const gft_entity lift = with_body(add_box((gft_vec3){0}, (gft_vec3){3, 0.2f, 3})),
                     load = add_crate((gft_vec3){1, 0.6f, 0}, 1);
    gft_joint *joint = join(lift, GFT_JOINT_SLIDER, (gft_vec3){0}, GFT_UP);
    joint->limits = (gft_vec2){0, 3};
    joint->motor_speed = 1;
    joint->motor_force = 1e5f;
    run_seconds(2);
    assert_vec3_near(position_of(lift), 0, 2, 0, 0.01);
    run_seconds(2);
    assert_vec3_near(position_of(load), 1, 3.6, 0, 0.01);
    assert_near(transform_of(lift)->rotation.w, 1, 1e-6);
}

TEST(a_rope_is_slack_until_its_length_and_a_ball_stays_in_its_cone) {
    engine_start(PHYSICS_SET);
    const gft_entity bob = add_ball((gft_vec3){0, 4, 0}, 0.2f),
                     arm = with_body(add_box((gft_vec3){11, 0, 0}, (gft_vec3){2, 0.3f, 0.3f}));
    join(bob, GFT_JOINT_DISTANCE, (gft_vec3){0}, GFT_UP)->limits.y = 4;
    joint_of(bob)->other_anchor.y = 5;
    join(arm, GFT_JOINT_BALL, (gft_vec3){-1, 0, 0}, GFT_RIGHT)->cone = 20;
    joint_of(arm)->limits = (gft_vec2){-10, 10};
    body_of(arm)->angular_velocity.x = 5;
    run_seconds(0.5f);
    assert_near(body_of(bob)->velocity.y, -GRAVITY / 2, 1e-3);
    run_seconds(2);
    assert_near(position_of(bob).y, 1, 2e-3);
    assert_near(gft_degrees(gft_acos(gft_quat_rotate(transform_of(arm)->rotation, GFT_RIGHT).x)),
                20, 0.2);
    assert_near(travel_of(arm), 0, 10.2);
}

TEST(a_cart_drives_on_wheels_that_overlap_it) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity cart = with_body(add_box((gft_vec3){0, 0.5f, 0}, (gft_vec3){2, 0.4f, 1}));
    for (int i = 0; i < 4; i++) {
        const gft_entity wheel =
            add_ball((gft_vec3){i % 2 ? 0.8f : -0.8f, 0.3f, i / 2 ? 0.5f : -0.5f}, 0.3f);
        gft_joint *joint = join(wheel, GFT_JOINT_HINGE, (gft_vec3){0}, GFT_FORWARD);
        joint->other = cart;
        joint->motor_speed = gft_degrees(15 / 0.3f);
        joint->motor_force = 40;
    }
    run_seconds(7);
    assert_vec3_near(body_of(cart)->velocity, 15, 0, 0, 0.1);
    assert_near(position_of(cart).y, 0.5, 0.01);
}

TEST(a_joint_on_a_child_follows_an_anchor_that_moves_and_lets_go_of_one_that_is_destroyed) {
    engine_start(PHYSICS_SET);
    const gft_entity hook = gft_scene->spawn(NULL), lamp = add_ball((gft_vec3){0, -1, 0}, 0.3f),
                     ring = add_sphere((gft_vec3){0}, 0.05f);
    assert_true(gft_scene->set_parent(ring, lamp, NULL));
    transform_of(ring)->position.y = 1;
    join(ring, GFT_JOINT_BALL, (gft_vec3){0}, GFT_UP)->other = hook;
    run_seconds(1);
    assert_true(body_of(lamp)->asleep);
    gft_test_step(2);
    assert_int_equal(gft_physics->counts().joints + gft_physics->counts().awake, 0);
    transform_of(hook)->position.y = 0.5f;
    run_seconds(2);
    assert_vec3_near(position_of(lamp), 0, -0.5, 0, 1e-3);
    assert_true(body_of(lamp)->asleep);
    gft_scene->destroy(hook);
    run_seconds(1);
    assert_true(position_of(lamp).y < -5);
    assert_string_equal(gft_test_log(), "");
}

TEST(a_bad_joint_is_named_once_and_holds_nothing) {
    sandbox_write_json(
        "bad.scene.json",
        "{'entities': [{'name': 'alone', 'joint': {}},"
        "{'name': 'aimless', 'body': {}, 'joint': {'kind': 'hinge', 'axis': [0, 0, 0]}}]}");
    engine_start(PHYSICS_SET);
    gft_scene->load("bad.scene.json");
    run_seconds(1);
    assert_contains(gft_test_log(), "the joint of \"alone\" is left out: it needs a body");
    assert_contains(gft_test_log(), "the joint of \"aimless\" is left out: its axis is zero");
    assert_int_equal(count_of(gft_test_log(), "error"), 2);
    assert_true(position_of(gft_scene->find("aimless")).y < -4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_pendulum_has_its_period_on_a_hinge_a_ball_and_a_rod),
        WITH_ENGINE(a_chain_of_thirty_links_holds_a_heavy_ball_through_its_swing),
        WITH_ENGINE(a_fixed_joint_carries_a_beam_and_tells_its_load),
        WITH_ENGINE(a_hinge_stops_at_its_limits_and_its_motor_has_only_so_much_torque),
        WITH_ENGINE(a_spring_has_its_frequency_whatever_it_moves),
        WITH_ENGINE(a_slider_keeps_to_its_line_and_lifts_a_load),
        WITH_ENGINE(a_rope_is_slack_until_its_length_and_a_ball_stays_in_its_cone),
        WITH_ENGINE(a_cart_drives_on_wheels_that_overlap_it),
        WITH_ENGINE(
            a_joint_on_a_child_follows_an_anchor_that_moves_and_lets_go_of_one_that_is_destroyed),
        WITH_ENGINE(a_bad_joint_is_named_once_and_holds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(models), uses(collision),
           uses(physics));
