// Colliders, characters and bodies under a gft_physics_2d: in a canvas's units, with Y running
// down, whatever their depths and their places along Z.
// Labels: threaded arm64
#include "tumbling.h"

// The floor's top is at Y = 100.
static void start_level(const char *entities) {
    sandbox_write_json("level.scene.json",
                       sandbox_format("{'entities': [{'name': 'world', 'physics_2d': {}},"
                                      " {'name': 'floor', 'transform': {'position': [0, 108, -7]},"
                                      "  'collider': {'size': [2000, 16, 0]}}, %s]}",
                                      entities));
    engine_start("{'content': ['.'], 'modules': [" COLLISION_MODULES ", 'physics'],"
                 " 'settings': {'scene': {'file': 'level.scene.json'}}}");
    gft_test_step(1);
}

#define HERO \
    "{'name': 'hero', 'transform': {'position': [0, 80, 3]}, 'character': {}," \
    " 'collider': {'size': [12, 20, 5]}}"

static gft_character *hero(void) {
    return gft_get(gft_scene->find("hero"), gft_character);
}

static gft_vec3 place_of(const char *name) {
    return position_of(gft_scene->find(name));
}

TEST(a_character_with_no_settings_falls_steps_up_and_is_stopped_by_a_wall) {
    start_level(HERO
                ", {'transform': {'position': [80, 98.5, 40]}, 'collider': {'size': [100, 3, 1]}},"
                " {'transform': {'position': [108, 89, 0]}, 'collider': {'size': [16, 16, 900]}}");
    run_seconds(0.5f);
    assert_true(hero()->grounded);
    assert_vec3_near(place_of("hero"), 0, 90, 3, 0.02);
    hero()->move = (gft_vec3){90, 0, 50};
    run_seconds(2);
    assert_vec3_near(place_of("hero"), 94, 87, 3, 0.02);
    assert_int_equal(hero()->wall_count, 1);
    assert_near(hero()->gravity.y, gft_defaults(gft_character).gravity.y, 0);
}

TEST(a_one_way_platform_is_jumped_through_stood_on_and_switched_off) {
    start_level(HERO ", {'name': 'shelf', 'transform': {'position': [0, 62, 9]}, 'one_way': {},"
                     "   'collider': {'size': [48, 4, 0]}}");
    run_seconds(0.5f);
    hero()->jump = 330;
    run_seconds(1);
    assert_vec3_near(place_of("hero"), 0, 50, 3, 0.02);

    const gft_entity shelf = gft_scene->find("shelf");
    gft_get(shelf, gft_one_way)->enabled = false;
    transform_of(gft_scene->find("hero"))->position.y = 90;
    run_seconds(0.2f);
    hero()->jump = 330;
    run_seconds(1);
    assert_vec3_near(place_of("hero"), 0, 90, 3, 0.02);
}

TEST(in_3d_a_one_way_platform_is_solid_from_plus_y) {
    engine_start(PHYSICS_SET);
    const gft_entity floor = add_floor(), ball = add_ball((gft_vec3){0, -2, 0}, 0.25f);
    gft_add(floor, gft_one_way);
    body_of(ball)->velocity.y = 8;
    run_seconds(3);
    assert_near(position_of(ball).y, 0.25, 0.01);
}

TEST(bodies_of_any_depth_stack_in_the_plane_and_weigh_by_their_areas) {
    start_level("{'name': 'low', 'transform': {'position': [0, 70, 1]}, 'body': {},"
                " 'collider': {'size': [32, 32, 0]}},"
                "{'name': 'high', 'transform': {'position': [3, 20, 50]},"
                " 'body': {'velocity': [0, 0, 9], 'angular_velocity': [4, 4, 0]},"
                " 'collider': {'size': [16, 16, 300]}},"
                "{'name': 'ball', 'transform': {'position': [90, 0, -2], 'scale': [0.5, 0.5, 1]},"
                " 'body': {}, 'collider': {'shape': 'sphere', 'radius': 32}}");
    run_seconds(2);
    assert_vec3_near(place_of("low"), 0, 84, 1, 0.3);
    assert_vec3_near(place_of("high"), 3, 60, 50, 0.3);
    assert_vec3_near(place_of("ball"), 90, 84, -2, 0.3);
    assert_true(body_of(gft_scene->find("high"))->asleep);
    assert_near(gft_physics->mass(gft_scene->find("low")).mass, 100, 0.01);
    assert_near(gft_physics->mass(gft_scene->find("high")).mass, 25, 0.01);
    const gft_mass disc = gft_physics->mass(gft_scene->find("ball"));
    assert_near(disc.mass, 25 * M_PI, 0.01);
    assert_near(disc.inertia[2].z / disc.mass, 16 * 16 / 2.0, 0.01);
}

TEST(a_character_pushes_a_crate) {
    start_level(HERO ", {'name': 'crate', 'transform': {'position': [30, 88, 0]}, 'body': {},"
                     "   'collider': {'size': [24, 24, 1]}}");
    hero()->move.x = 60;
    run_seconds(2);
    assert_true(place_of("crate").x > 90);
    assert_near(place_of("crate").y, 88, 0.3);
}

TEST(a_hinge_turns_about_z) {
    start_level("{'name': 'flap', 'transform': {'position': [20, 0, 6]},"
                " 'body': {'angular_damping': 6}, 'collider': {'size': [40, 4, 1]},"
                " 'joint': {'kind': 'hinge', 'anchor': [-20, 0, 0]}}");
    run_seconds(8);
    assert_vec3_near(place_of("flap"), 0, 20, 6, 0.5);
}

TEST(slides_and_queries_take_no_notice_of_z) {
    start_level(
        "{'name': 'box', 'transform': {'position': [0, 80, 30]}, 'collider': {'size': [8, 8, 0]}}");
    gft_test_step(1);
    const gft_entity box = gft_scene->find("box"), floor = gft_scene->find("floor");
    assert_true(gft_collision->slide(box, transform_of(box), (gft_vec3){5, 40, 9}, 1).grounded);
    assert_vec3_near(position_of(box), 5, 96, 30, 0.01);

    const gft_contact hit = gft_collision->ray(&(gft_ray){{50, 0, 70}, {0, 1, 0}, 500}, 1);
    assert_true(gft_same(hit.entity, floor));
    assert_near(hit.distance, 100, 0.01);
    assert_near(gft_collision->nearest((gft_vec3){50, 90, 70}, 20, 1).distance, 10, 0.01);
    const gft_volume ball = gft_sphere_volume((gft_vec3){50, 0, 70}, 4);
    gft_contact first;
    assert_int_equal(gft_collision->cast(&ball, (gft_vec3){0, 192, 5}, (gft_filter){0}, &first, 1),
                     1);
    assert_near(first.distance, 0.5, 0.001);
}

TEST(an_edit_of_the_gravity_reaches_characters_and_sleeping_bodies) {
    start_level(HERO ", {'name': 'crate', 'transform': {'position': [60, 88, 0]}, 'body': {},"
                     "   'collider': {'size': [24, 24, 1]}}");
    run_seconds(1.5f);
    assert_true(body_of(gft_scene->find("crate"))->asleep);
    gft_physics_2d *world = gft_get(gft_scene->find("world"), gft_physics_2d);
    world->gravity.y = -200;
    run_seconds(1);
    assert_near(place_of("hero").y, -10, 3);
    assert_near(place_of("crate").y, -12, 3);

    gft_get(gft_scene->find("world"), gft_physics_2d)->metre = 0;
    gft_test_step(2);
    assert_contains(gft_test_log(), "the physics_2d of \"world\" acts with its defaults");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_character_with_no_settings_falls_steps_up_and_is_stopped_by_a_wall),
        WITH_ENGINE(a_one_way_platform_is_jumped_through_stood_on_and_switched_off),
        WITH_ENGINE(in_3d_a_one_way_platform_is_solid_from_plus_y),
        WITH_ENGINE(bodies_of_any_depth_stack_in_the_plane_and_weigh_by_their_areas),
        WITH_ENGINE(a_character_pushes_a_crate),
        WITH_ENGINE(a_hinge_turns_about_z),
        WITH_ENGINE(slides_and_queries_take_no_notice_of_z),
        WITH_ENGINE(an_edit_of_the_gravity_reaches_characters_and_sleeping_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(collision), uses(physics));
