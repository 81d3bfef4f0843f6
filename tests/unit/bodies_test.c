// What a game sees of rigid bodies: masses, forces, events, sleep, parents and mistakes.
// Labels: threaded
#include "tumbling.h"

GFT_STATE(Heard, heard, (int, began), (int, ended), (int, impacts), (gft_impact, impact), (gft_touch_began, touch), (bool, is_touching));

GFT_LISTENER(on_began, gft_touch_began, touch) {
    heard->began++;
    heard->is_touching = true;
    heard->touch = *touch;
}

GFT_LISTENER(on_ended, gft_touch_ended, touch) {
    heard->ended++;
    heard->is_touching = false;
}

GFT_LISTENER(on_impact, gft_impact, impact) {
    heard->impacts++;
    heard->impact = *impact;
}

GFT_TAG(Hovering);

GFT_SYSTEM(hover, write(gft_body, body), with(Hovering)) {
    body->force.y += body->mass * GRAVITY;
}

static void attach(void) {
    gft_events->listen(&on_began);
    gft_events->listen(&on_ended);
    gft_events->listen(&on_impact);
    gft_ecs->system(&hover);
}

static gft_entity child_of(gft_entity parent, gft_entity child) {
    assert_true(gft_scene->set_parent(child, parent, NULL));
    return child;
}

static gft_entity unnoticing(gft_entity entity) {
    gft_get(entity, gft_collider)->notices = 0;
    return entity;
}

TEST(mass_and_inertia_come_from_the_shapes_of_a_body_and_its_children) {
    engine_start(PHYSICS_SET);
    const gft_entity capsule = with_body(add_capsule((gft_vec3){0}, 0.5f, 2)),
                     bell = with_body(gft_scene->spawn(NULL));
    child_of(bell, add_sphere((gft_vec3){-1, 0, 0}, 0.5f));
    gft_add(child_of(bell, add_sphere((gft_vec3){2, 0, 0}, 0.5f)), gft_surface)->density = 200;
    gft_get(child_of(bell, add_sphere((gft_vec3){0}, 9)), gft_collider)->trigger = true;
    child_of(bell, add_crate((gft_vec3){0, 5, 0}, 1));
    gft_collision->refresh();
    const double ball = 100 * 4 * (double)GFT_PI / 3 / 8, tube = 100 * (double)GFT_PI / 4;
    gft_mass mass = gft_physics->mass(capsule);
    assert_near(mass.mass, ball + tube, 1e-3);
    assert_near(mass.inertia[1].y, (0.4 * ball + 0.5 * tube) / 4, 1e-3);
    assert_near(mass.inertia[0].x, tube * (0.25 / 4 + 1.0 / 12) + ball * (0.1 + 0.25 + 3.0 / 16),
                1e-3);
    mass = gft_physics->mass(bell);
    assert_near(mass.mass, 3 * ball, 1e-3);
    assert_vec3_near(mass.center, 1, 0, 0, 1e-5);
    assert_near(mass.inertia[2].z, ball * (0.3 + 4 + 2), 1e-2);
    body_of(bell)->mass = 3;
    assert_near(gft_physics->mass(bell).inertia[2].z, 6.3, 1e-4);
}

TEST(a_table_of_five_colliders_stands_and_falls_when_it_loses_two_legs) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity table = with_body(add_box((gft_vec3){0, 1.5f, 0}, (gft_vec3){2, 0.1f, 2}));
    gft_entity legs[4];
    for (int i = 0; i < 4; i++) {
        legs[i] =
            child_of(table, add_box((gft_vec3){i % 2 ? 0.9f : -0.9f, -0.5f, i / 2 ? 0.9f : -0.9f},
                                    (gft_vec3){0.1f, 1, 0.1f}));
    }
    run_seconds(2);
    assert_vec3_near(position_of(table), 0, 1, 0, 0.01);
    assert_true(body_of(table)->asleep);
    assert_int_equal(gft_physics->contacts(table, NULL, 0), 16);
    gft_contact_point points[4];
    assert_int_equal(gft_physics->contacts(legs[0], points, 4), 4);
    assert_near((points[0].force + points[1].force + points[2].force + points[3].force) /
                    gft_physics->mass(table).mass,
                GRAVITY / 4, 0.1);
    gft_scene->destroy(legs[0]);
    gft_scene->destroy(legs[1]);
    run_seconds(2);
    assert_true(position_of(table).y < 0.6f);
}

TEST(forces_and_impulses_act_at_their_points_for_one_step) {
    engine_start(PHYSICS_SET);
    const gft_entity drone = add_crate((gft_vec3){0}, 1),
                     struck = add_crate((gft_vec3){50, 0, 0}, 1),
                     pushed = add_crate((gft_vec3){60, 0, 0}, 1);
    body_of(drone)->mass = body_of(struck)->mass = body_of(pushed)->mass = 6;
    body_of(struck)->gravity_scale = body_of(pushed)->gravity_scale = 0;
    gft_add(drone, Hovering);
    gft_body_impulse_at(body_of(struck), (gft_vec3){0, 0, 6}, (gft_vec3){50.5f, 0, 0});
    gft_body_impulse_at(body_of(struck), (gft_vec3){0, 0, 6}, (gft_vec3){49.75f, 0, 0});
    gft_body_force_at(body_of(pushed), (gft_vec3){360, 0, 0}, (gft_vec3){60, 0.5f, 0});
    run_seconds(2);
    assert_vec3_near(position_of(drone), 0, 0, 0, 1e-4);
    assert_vec3_near(body_of(struck)->velocity, 0, 0, 2, 1e-4);
    assert_vec3_near(body_of(struck)->angular_velocity, 0, -1.5, 0, 1e-3);
    assert_vec3_near(body_of(pushed)->velocity, 1, 0, 0, 1e-4);
    assert_vec3_near(body_of(pushed)->angular_velocity, 0, 0, -3, 1e-3);
    assert_vec3_near(gft_physics->velocity_at(pushed, gft_vec3_add(position_of(pushed), GFT_UP)), 4,
                     0, 0, 1e-3);
}

TEST(a_landing_gives_one_touch_and_one_impact_with_its_point_and_impulse) {
    engine_start(PHYSICS_SET);
    const gft_entity floor =
        unnoticing(add_model(GFT_SHAPE_MESH, grid_model("flat", 8, 1, NULL), (gft_vec3){0}));
    const gft_entity crate = add_crate((gft_vec3){1.2f, 2.5f, 0.3f}, 1);
    run_seconds(3);
    const float speed = gft_sqrt(2 * GRAVITY * 2);
    assert_int_equal(heard->impacts, 1);
    assert_true(gft_same(heard->impact.entity, crate) && gft_same(heard->impact.other, floor));
    assert_vec3_near(heard->impact.point, 1.2, 0, 0.3, 0.11);
    assert_vec3_near(heard->impact.normal, 0, 1, 0, 1e-4);
    assert_near(heard->impact.speed, speed, 0.05);
    assert_near(heard->impact.impulse, 100 * speed, 30);
    assert_true(heard->began == 1 && heard->ended == 0 && body_of(crate)->asleep);
    assert_true(gft_collision->touching(crate, floor) && !gft_collision->touching(floor, crate));
    body_of(crate)->velocity.x = 3;
    run_seconds(0.3f);
    assert_true(heard->began == 1 && heard->ended == 0 && gft_collision->touching(crate, floor));
    body_of(crate)->velocity = (gft_vec3){0, 3, 0};
    run_seconds(0.2f);
    assert_true(heard->ended == 1 && !gft_collision->touching(crate, floor));
    run_seconds(2);
    gft_scene->destroy(crate);
    run_seconds(0.1f);
    assert_true(heard->began == 2 && heard->ended == 2);
}

TEST(a_trigger_sees_a_bullet_that_passes_within_a_step_but_no_teleport) {
    start_without_gravity();
    const gft_entity gate = add_box((gft_vec3){10, 0, 0}, (gft_vec3){0.01f, 4, 4}),
                     bullet = unnoticing(add_ball((gft_vec3){0}, 0.05f));
    gft_get(gate, gft_collider)->trigger = true;
    body_of(bullet)->velocity.x = 400;
    gft_test_step(5);
    assert_true(heard->began == 1 && heard->ended == 1 && gft_same(heard->touch.entity, gate));
    assert_near(body_of(bullet)->velocity.x, 400, 0);
    transform_of(bullet)->position.x = 0;
    body_of(bullet)->velocity.x = 0;
    gft_test_step(5);
    assert_int_equal(heard->began, 1);
    transform_of(bullet)->position.x = 10;
    gft_test_step(5);
    assert_true(heard->began == 2 && gft_collision->touching(gate, bullet));
}

// A sleeping stack on a shelf, far above the floor.
static void disturb(int way, gft_entity shelf, gft_entity low, gft_entity high) {
    switch (way) {
    case 0:
        gft_scene->destroy(shelf);
        break;
    case 1:
        transform_of(shelf)->position.x = 9;
        break;
    case 2:
        gft_get(shelf, gft_collider)->trigger = true;
        break;
    case 3:
        gft_add(shelf, gft_body);
        break;
    case 4:
        gft_scene->destroy(low);
        break;
    case 5:
        transform_of(low)->position.z = 9;
        break;
    case 6:
        gft_get(low, gft_collider)->size.y = 0.2f;
        break;
    case 7:
        body_of(high)->impulse.x = 900;
        break;
    case 8:
        body_of(add_crate((gft_vec3){-5, 12, 0}, 1))->velocity.x = 30;
        break;
    case 9:
        gft_set(add_box((gft_vec3){-3, 12, 0}, (gft_vec3){1, 0.8f, 1}), gft_body, .kinematic = true,
                .velocity = {12, 0, 0});
        break;
    default:
        gft_remove(low, gft_collider);
        break;
    }
}

TEST(whatever_disturbs_a_sleeper_wakes_it_and_nothing_else_does) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity bystander = add_crate((gft_vec3){-30, 0.5f, 0}, 1);
    for (int way = 0; way <= 10; way++) {
        const gft_entity all = gft_scene->spawn(NULL),
                         shelf = child_of(all, add_box((gft_vec3){0, 10, 0}, (gft_vec3){2, 1, 2}));
        const gft_entity low = add_crate((gft_vec3){0, 11, 0}, 1),
                         high = add_crate((gft_vec3){0, 12, 0}, 1);
        run_seconds(1);
        assert_true(body_of(low)->asleep && body_of(high)->asleep);
        disturb(way, shelf, low, high);
        for (int i = 0; i < 90; i++) {
            gft_test_step(1);
            assert_true(gft_read(bystander, gft_body)->asleep);
        }
        if (!(position_of(high).y < 11.5f)) {
            FAIL("disturbance %d left it in the air", way);
        }
        gft_scene->destroy(all);
        gft_scene->destroy(high);
        gft_scene->destroy(gft_ecs->alive(low) ? low : (gft_entity){0});
    }
}

TEST(a_body_can_begin_asleep_and_a_teleport_keeps_its_velocity) {
    engine_start(PHYSICS_SET);
    const gft_entity apple = add_ball((gft_vec3){0, 5, 0}, 0.5f),
                     stone = add_ball((gft_vec3){0, 8, 0}, 0.5f);
    body_of(apple)->asleep = true;
    run_seconds(0.5f);
    assert_near(position_of(apple).y, 5, 0);
    transform_of(stone)->position = (gft_vec3){0, 6.1f, 0};
    gft_test_step(3);
    assert_near(body_of(apple)->velocity.y, -GRAVITY * (0.55 + 0.05) / 2, 0.1);
}

TEST(a_stack_that_began_asleep_and_debris_on_no_layer_fall_when_their_support_goes) {
    engine_start(PHYSICS_SET);
    const gft_entity shelf = add_box((gft_vec3){9, -0.5f, 0}, (gft_vec3){2, 1, 2}),
                     debris = add_crate((gft_vec3){9, 0.5f, 0}, 1);
    gft_get(debris, gft_collider)->layers = 0;
    gft_entity stack[4];
    for (uint32_t i = 0; i < GFT_COUNT(stack); i++) {
        stack[i] = add_crate((gft_vec3){0, (float)i, 0}, 1);
        body_of(stack[i])->asleep = true;
    }
    run_seconds(1);
    assert_int_equal(gft_physics->counts().asleep, 5);
    gft_scene->destroy(stack[0]);
    gft_scene->destroy(shelf);
    run_seconds(1);
    assert_true(position_of(stack[3]).y < -1 && position_of(debris).y < -4);
}

TEST(a_body_that_waits_for_a_childs_model_or_is_kinematic_stores_up_no_force) {
    engine_start(PHYSICS_SET);
    const gft_entity waiting = with_body(gft_scene->spawn(NULL)),
                     part = child_of(waiting, add_collider(GFT_SHAPE_HULL, (gft_vec3){0}));
    const gft_entity fixed = add_crate((gft_vec3){5, 0, 0}, 1);
    body_of(waiting)->mass = body_of(fixed)->mass = 1;
    body_of(fixed)->kinematic = true;
    gft_add(waiting, Hovering);
    gft_add(fixed, Hovering);
    run_seconds(1);
    gft_add(part, gft_collider_model)->model = gft_model_load("models/cube.obj");
    gft_remove(waiting, Hovering);
    body_of(fixed)->kinematic = false;
    run_seconds(1);
    assert_near(position_of(waiting).y, -GRAVITY / 2, 0.03);
    assert_near(position_of(fixed).y, 0, 1e-4);
}

TEST(touches_alternate_as_colliders_become_bodies_and_cease_to) {
    engine_start(PHYSICS_SET);
    unnoticing(add_floor());
    const gft_entity low = unnoticing(add_box((gft_vec3){0, 0.5f, 0}, (gft_vec3){1, 1, 1})),
                     high = add_box((gft_vec3){0, 1.499f, 0}, (gft_vec3){1, 1, 1});
    for (int way = 0; way < 6; way++) {
        const gft_entity changed = way % 3 == 0 ? high : low;
        run_seconds(0.2f);
        assert_true(heard->began == heard->ended + 1 && heard->is_touching &&
                    gft_collision->touching(high, low));
        if (gft_read(changed, gft_body)) {
            gft_remove(changed, gft_body);
        } else {
            with_body(changed);
        }
    }
}

TEST(a_kinematic_body_carries_and_pushes_but_is_not_pushed) {
    engine_start(PHYSICS_SET);
    const gft_entity lift = add_box((gft_vec3){0, -0.5f, 0}, (gft_vec3){8, 1, 8}),
                     load = add_crate((gft_vec3){2, 0.5f, 0}, 1);
    gft_set(lift, gft_body, .kinematic = true);
    run_seconds(1);
    assert_int_equal(gft_physics->counts().awake, 0);
    body_of(lift)->velocity = (gft_vec3){0, 0.02f, 0};
    body_of(lift)->angular_velocity.y = GFT_PI / 8;
    run_seconds(4);
    assert_vec3_near(position_of(lift), 0, -0.42, 0, 1e-4);
    assert_vec3_near(position_of(load), 0, 0.58, -2, 0.08);
    body_of(lift)->kinematic = false;
    run_seconds(1);
    assert_true(position_of(lift).y < -5);
}

TEST(a_body_moves_in_the_world_under_any_parent) {
    engine_start(PHYSICS_SET);
    gft_random dice = gft_random_seeded(6);
    for (int round = 0; round < 4; round++) {
        const gft_entity parent = gft_scene->spawn(NULL),
                         child = child_of(parent, add_crate((gft_vec3){1, 2, 3}, 1));
        *transform_of(parent) =
            (gft_transform){{3, 9, 1}, any_rotation(&dice), {round % 2 ? -2 : 2, 2, 2}};
        if (round >= 2) {
            gft_set(parent, gft_body, .velocity = {5, 0, 0}, .angular_velocity = {1, 2, 0});
        }
        body_of(child)->angular_velocity.z = GFT_PI / 2;
        const gft_affine before = gft_world_matrix(child);
        run_seconds(1);
        const gft_affine after = gft_world_matrix(child);
        assert_vec3_near(gft_vec3_sub(gft_affine_position(&after), gft_affine_position(&before)), 0,
                         -GRAVITY / 2, 0, 0.025);
        const gft_vec3 arm = gft_affine_direction(&before, (gft_vec3){1, 2, 3});
        assert_vec3_near(gft_affine_direction(&after, (gft_vec3){1, 2, 3}), -arm.y, arm.x, arm.z,
                         2e-3);
        gft_scene->destroy(parent);
    }
}

TEST(locked_axes_give_a_canvas_its_physics_in_pixels) {
    engine_start("{'modules': [" COLLISION_MODULES
                 ", 'physics'], 'settings': {'physics': {'gravity': [0, 980, 0]}}}");
    for (int i = 0; i < 40; i++) {
        add_box((gft_vec3){32 * (float)i, 616, 0}, (gft_vec3){32, 32, 1});
    }
    gft_entity pieces[24];
    for (uint32_t i = 0; i < GFT_COUNT(pieces); i++) {
        const gft_vec3 at = {600 + 7 * (float)(i % 5), 560 - 45 * (float)i, 0};
        pieces[i] = i % 6 == 5 ? add_capsule(at, 8, 36) : add_box(at, (gft_vec3){40, 30, 1});
        gft_set(pieces[i], gft_body, .lock_position = {.z = true},
                .lock_rotation = {.x = true, .y = true}, .angular_damping = 2);
    }
    run_seconds(10);
    for (uint32_t i = 0; i < GFT_COUNT(pieces); i++) {
        const gft_transform *t = transform_of(pieces[i]);
        assert_true(t->position.z == 0 && t->rotation.x == 0 && t->rotation.y == 0);
        assert_true(t->position.y > 300 && t->position.y < 593 && body_of(pieces[i])->asleep);
    }
}

TEST(masks_and_one_way_surfaces_let_bodies_through) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity shelf = add_box((gft_vec3){0, 2, 0}, (gft_vec3){9, 0.2f, 4}),
                     jumper = add_crate((gft_vec3){0, 0.5f, 0}, 1),
                     ghost = add_ball((gft_vec3){3, 6, 0}, 0.5f);
    gft_add(shelf, gft_surface)->one_way = GFT_UP;
    gft_get(shelf, gft_collider)->layers = 2;
    body_of(ghost)->mask = 1;
    body_of(jumper)->velocity.y = 5;
    run_seconds(2);
    assert_near(position_of(jumper).y, 0.5, 0.01); // it did not get its feet above the shelf
    body_of(jumper)->velocity.y = 8;
    run_seconds(2);
    assert_near(position_of(jumper).y, 2.6, 0.01);
    assert_near(position_of(ghost).y, 0.5, 0.01);
}

TEST(a_character_pushes_a_crate_but_no_boulder_and_weighs_on_a_seesaw) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity crate = add_crate((gft_vec3){2, 0.5f, 0}, 1),
                     boulder = add_crate((gft_vec3){2, 1, 5}, 2);
    const gft_entity plank = with_body(add_box((gft_vec3){0, 0.6f, -9}, (gft_vec3){6, 0.1f, 1}));
    gft_set(plank, gft_joint, .kind = GFT_JOINT_HINGE, .axis = {0, 0, 1});
    run_seconds(1);
    gft_entity walkers[3];
    for (uint32_t i = 0; i < 3; i++) {
        walkers[i] = add_capsule(
            i < 2 ? (gft_vec3){0, 0.9f, 5 * (float)i} : (gft_vec3){2.5f, 1.7f, -9}, 0.4f, 1.8f);
        gft_add(walkers[i], gft_character)->move.x = i < 2 ? 2 : 0;
    }
    run_seconds(4);
    assert_vec3_near(position_of(crate), 8, 0.5, 0, 1);
    assert_near(position_of(crate).y, 0.5, 0.01);
    assert_near(position_of(crate).x - position_of(walkers[0]).x, 0.9, 0.1);
    assert_near(position_of(boulder).x, 2, 0.02); // it is jolted by the bump
    assert_near(gft_read(plank, gft_joint)->travel, -10.6, 0.5);
    assert_true(gft_same(gft_read(walkers[2], gft_character)->ground.entity, plank));
}

TEST(a_lift_raises_a_character_a_boulder_shoves_one_and_a_bullet_stops_at_one) {
    engine_start(PHYSICS_SET);
    add_floor();
    const gft_entity lift = with_body(add_box((gft_vec3){0, 1, 0}, (gft_vec3){2, 0.2f, 2}));
    gft_set(lift, gft_joint, .kind = GFT_JOINT_SLIDER, .motor_speed = 1, .motor_force = 5000);
    const gft_entity boulder = add_ball((gft_vec3){-3, 1, 10}, 1),
                     bullet = add_ball((gft_vec3){-9, 1, 20}, 0.05f);
    gft_entity people[3];
    for (uint32_t i = 0; i < 3; i++) {
        people[i] = add_capsule((gft_vec3){0, i ? 0.9f : 2, 10 * (float)i}, 0.4f, 1.8f);
        gft_add(people[i], gft_character);
    }
    gft_set(boulder, gft_body, .mass = 3000, .velocity = {6, 0, 0}, .angular_velocity = {0, 0, -6});
    body_of(bullet)->velocity.x = 400;
    run_seconds(2);
    assert_vec3_near(position_of(people[0]), 0, 4, 0, 0.05);
    assert_true(position_of(people[1]).x > 2 &&
                position_of(people[1]).x - position_of(boulder).x > 1.3f);
    assert_true(position_of(bullet).x < 0);
    assert_vec3_near(position_of(people[2]), 0, 0.9, 20, 0.05);
}

TEST(a_bad_body_is_named_once_and_the_rest_go_on) {
    sandbox_write_json(
        "bad.scene.json",
        "{'entities': [{'name': 'dot', 'collider': {'size': [1, 0, 1]}, 'body': {}},"
        "{'name': 'sheet', 'drawable': {'model': 'models/plane.obj'}, 'collider': {'shape': "
        "'hull'}, 'body': {}},"
        "{'name': 'light', 'body': {'mass': -1}}, {'name': 'lost', 'collider': {}, 'body': {}},"
        "{'name': 'wild', 'transform': {'position': [9, 0, 0]}, 'collider': {}, 'body': {}},"
        "{'name': 'good', 'transform': {'position': [9, 1, 0]}, 'collider': {}, 'body': {}}]}");
    engine_start(PHYSICS_SET);
    gft_scene->load("bad.scene.json");
    transform_of(gft_scene->find("lost"))->position.y = NAN;
    body_of(gft_scene->find("wild"))->velocity.x = NAN;
    run_seconds(1);
    assert_contains(gft_test_log(),
                    "the body of \"dot\" is held still: its colliders have no volume");
    assert_contains(gft_test_log(), "the collider of \"sheet\" is left out");
    assert_contains(gft_test_log(), "the body of \"light\" is held still: its mass");
    assert_contains(gft_test_log(), "the collider of \"lost\" is left out");
    assert_contains(gft_test_log(), "the body of \"wild\" has been stopped");
    assert_int_equal(count_of(gft_test_log(), "error"), 5);
    assert_near(position_of(gft_scene->find("sheet")).y, 0, 0);
    assert_vec3_near(position_of(gft_scene->find("good")), 9, 1 - GRAVITY / 2, 0, 0.2);
    gft_get(gft_scene->find("dot"), gft_collider)->size.y = 1;
    run_seconds(0.5f);
    assert_true(position_of(gft_scene->find("dot")).y < -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(mass_and_inertia_come_from_the_shapes_of_a_body_and_its_children),
        WITH_ENGINE(a_table_of_five_colliders_stands_and_falls_when_it_loses_two_legs),
        WITH_ENGINE(forces_and_impulses_act_at_their_points_for_one_step),
        WITH_ENGINE(a_landing_gives_one_touch_and_one_impact_with_its_point_and_impulse),
        WITH_ENGINE(a_trigger_sees_a_bullet_that_passes_within_a_step_but_no_teleport),
        WITH_ENGINE(whatever_disturbs_a_sleeper_wakes_it_and_nothing_else_does),
        WITH_ENGINE(a_body_can_begin_asleep_and_a_teleport_keeps_its_velocity),
        WITH_ENGINE(a_stack_that_began_asleep_and_debris_on_no_layer_fall_when_their_support_goes),
        WITH_ENGINE(a_body_that_waits_for_a_childs_model_or_is_kinematic_stores_up_no_force),
        WITH_ENGINE(touches_alternate_as_colliders_become_bodies_and_cease_to),
        WITH_ENGINE(a_kinematic_body_carries_and_pushes_but_is_not_pushed),
        WITH_ENGINE(a_body_moves_in_the_world_under_any_parent),
        WITH_ENGINE(locked_axes_give_a_canvas_its_physics_in_pixels),
        WITH_ENGINE(masks_and_one_way_surfaces_let_bodies_through),
        WITH_ENGINE(a_character_pushes_a_crate_but_no_boulder_and_weighs_on_a_seesaw),
        WITH_ENGINE(a_lift_raises_a_character_a_boulder_shoves_one_and_a_bullet_stops_at_one),
        WITH_ENGINE(a_bad_body_is_named_once_and_the_rest_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(models), uses(events),
           uses(collision), uses(physics), state(heard), attach);
