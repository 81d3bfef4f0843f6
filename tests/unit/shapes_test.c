// Capsules, hulls and meshes, and the queries of them.
// Labels: arm64
#include "scenery.h"

#define SET "{'content': ['.'], 'modules': [" COLLISION_MODULES "]}"
#define DOWN_FROM(x, z) (&(gft_ray){{x, 10, z}, {0, -1, 0}, 100})

static const gft_filter all;

static gft_model cube(void) {
    return gft_model_load("models/cube.obj");
}

static gft_volume volume_of(gft_entity entity) {
    gft_volume volume;
    gft_collision->refresh();
    REQUIRE(gft_collision->volume_of(entity, &volume));
    return volume;
}

static gft_contact ray_down(float x, float z) {
    gft_collision->refresh();
    return gft_collision->ray(DOWN_FROM(x, z), GFT_ALL_LAYERS);
}

static float slope(float x, GFT_UNUSED float z) {
    return x / 2;
}

TEST(a_ray_meets_each_shape_on_its_true_surface) {
    engine_start(SET);
    const gft_entity capsule = add_capsule((gft_vec3){0, 1, 0}, 0.5f, 3);
    assert_near(ray_down(0, 0).point.y, 2.5, 1e-5);
    assert_vec3_near(ray_down(0.3f, 0).normal, 0.6, 0.8, 0, 1e-4);
    gft_turn(transform_of(capsule), GFT_FORWARD, 90);
    assert_near(ray_down(0.9f, 0.3f).point.y, 1.4, 1e-4);
    assert_true(gft_is_null(ray_down(1.45f, 0.3f).entity));

    const gft_entity hull = add_model(GFT_SHAPE_HULL, cube(), (gft_vec3){10, 0, 0});
    gft_turn(transform_of(hull), GFT_FORWARD, 45);
    assert_near(ray_down(10.2f, 0).point.y, sqrt(0.5) - 0.2, 1e-4);
    assert_vec3_near(ray_down(10.2f, 0).normal, sqrt(0.5), sqrt(0.5), 0, 1e-4);

    const gft_entity mesh =
        add_model(GFT_SHAPE_MESH, grid_model("slope", 4, 1, slope), (gft_vec3){20, 0, 0});
    const gft_contact hit = ray_down(21.7f, -0.9f);
    assert_true(gft_same(hit.entity, mesh));
    assert_near(hit.point.y, 0.85, 1e-5);
    assert_vec3_near(hit.normal, -1 / sqrt(5), 2 / sqrt(5), 0, 1e-5);
    assert_int_equal(hit.triangle, 2 * (4 + 3) + 1);
    assert_near(gft_collision->ray(&(gft_ray){{20, -5, 0}, {0, 1, 0}, 9}, 1).normal.y, -2 / sqrt(5),
                1e-5);
    assert_string_equal(gft_test_log(), "");
}

TEST(all_hits_come_nearest_first_and_a_filter_leaves_some_out) {
    engine_start(SET);
    const gft_entity low = add_sphere((gft_vec3){0, 1, 0}, 0.5f),
                     high = add_sphere((gft_vec3){0, 5, 0}, 0.5f);
    const gft_entity gate = add_sphere((gft_vec3){0, 3, 0}, 0.5f),
                     hat = add_sphere((gft_vec3){0, 2, 0}, 0.5f);
    gft_get(gate, gft_collider)->trigger = true;
    gft_get(low, gft_collider)->layers = 2;
    assert_true(gft_scene->set_parent(hat, high, NULL));
    gft_collision->refresh();
    gft_contact hits[5];
    assert_int_equal(
        gft_collision->cast_ray(DOWN_FROM(0, 0), (gft_filter){.triggers = true}, hits, 5), 4);
    assert_true(gft_same(hits[0].entity, hat) && gft_same(hits[1].entity, high) &&
                gft_same(hits[2].entity, gate) && gft_same(hits[3].entity, low));
    assert_int_equal(gft_collision->cast_ray(DOWN_FROM(0, 0), all, hits, 2), 2);
    assert_true(gft_same(hits[1].entity, high));
    assert_int_equal(gft_collision->cast_ray(DOWN_FROM(0, 0), (gft_filter){.mask = 1}, hits, 5), 2);
    const gft_volume own = volume_of(high);
    assert_int_equal(
        gft_collision->cast(&own, (gft_vec3){0, -10, 0}, (gft_filter){.ignore = high}, hits, 5), 1);
    assert_true(gft_same(hits[0].entity, low));
    assert_near(hits[0].distance, 0.3, 1e-5);
    assert_vec3_near(hits[0].point, 0, 1.5, 0, 1e-4);
    const gft_volume pole =
        gft_capsule_volume((gft_vec3){0.6f, 0, 0}, (gft_vec3){0.4f, 6, 0}, 0.2f);
    assert_int_equal(gft_collision->overlap(&pole, all, hits, 5), 2);
    assert_true(gft_same(hits[0].entity, high));
    assert_near(hits[0].distance, 0.6 - 0.2 * 5 / 6 - 0.7, 1e-3);
}

static gft_entity any_convex(gft_random *dice, gft_model rock) {
    const gft_shape shape = (gft_shape)gft_random_int(dice, GFT_SHAPE_BOX, GFT_SHAPE_HULL);
    const gft_entity entity = add_model(shape, rock, gft_random_direction(dice));
    gft_collider *collider = gft_get(entity, gft_collider);
    collider->radius = gft_random_float(dice, 0.2f, 0.6f);
    collider->size.y = gft_random_float(dice, 0.3f, 2);
    transform_of(entity)->rotation = any_rotation(dice);
    transform_of(entity)->scale.x = gft_random_chance(dice, 0.3f) ? -1.5f : 1;
    return entity;
}

static bool overlaps_at(gft_volume volume, gft_vec3 motion, float time, gft_contact *contact) {
    volume.center = gft_vec3_add_scaled(volume.center, motion, time);
    return gft_collision->overlap(&volume, (gft_filter){.mask = 1}, contact, 1) == 1;
}

static float waves(float x, float z) {
    return 0.4f * gft_sin(2 * x) * gft_cos(1.5f * z);
}

// The two are separate algorithms, so each checks the other.
TEST(a_cast_stops_where_overlap_begins_and_an_overlap_gives_the_way_out) {
    engine_start(SET);
    gft_random dice = gft_random_seeded(5);
    const gft_model rock = rock_model("rock", &dice, 6, (gft_vec3){0.7f, 0.5f, 0.4f}),
                    land = grid_model("land", 12, 0.5f, waves);
    int hits = 0;
    for (int round = 0; round < 1500; round++) {
        const bool is_mesh = round % 4 == 0;
        const gft_entity target =
            is_mesh ? add_model(GFT_SHAPE_MESH, land, (gft_vec3){0}) : any_convex(&dice, rock);
        const gft_entity mover = any_convex(&dice, rock);
        gft_get(mover, gft_collider)->layers = 2;
        gft_volume volume = volume_of(mover);
        const gft_vec3 aim = volume.center,
                       motion = gft_vec3_scale(gft_random_direction(&dice), 12);
        volume.center = gft_vec3_add_scaled(aim, motion, -0.6f);
        gft_contact hit, inside;
        const bool is_hit = gft_collision->cast(&volume, motion, (gft_filter){.mask = 1}, &hit, 1);
        for (int i = 0; i <= 40; i++) {
            const float time = (is_hit ? hit.distance - 1e-4f : 1) * (float)i / 40;
            assert_false(overlaps_at(volume, motion, time, &inside) && inside.distance < -1e-3f);
        }
        if (is_hit) {
            hits++;
            assert_near(gft_collision->nearest(hit.point, 1, 1).distance, 0, 1e-3);
            volume.center = gft_vec3_add_scaled(volume.center, motion, hit.distance);
            assert_true(overlaps_at(volume, hit.normal, -2e-3f, &inside));
        }
        volume.center = aim;
        if (!is_mesh && overlaps_at(volume, motion, 0, &inside)) {
            assert_false(overlaps_at(volume, inside.normal, 1e-3f - inside.distance, &hit));
            for (int i = 0; i < 8; i++) {
                assert_true(overlaps_at(volume, gft_random_direction(&dice),
                                        -0.99f * inside.distance, &hit));
            }
        }
        gft_scene->destroy(target);
        gft_scene->destroy(mover);
    }
    assert_in_range(hits, 700, 1450);
    assert_string_equal(gft_test_log(), "");
}

TEST(a_hull_holds_all_the_points_of_its_model_and_no_more) {
    engine_start(SET);
    gft_random dice = gft_random_seeded(8);
    for (uint32_t round = 0; round < 60; round++) {
        gft_vec3 corners[120];
        const uint32_t count = 6 + 3 * (round % 39);
        const gft_quat turn = round % 3 ? any_rotation(&dice) : gft_quat_identity();
        for (uint32_t i = 0; i < count; i++) {
            const gft_vec3 p = gft_vec3_scale(gft_random_direction(&dice),
                                              2.4f); // on a grid, many are in one plane
            corners[i] = gft_quat_rotate(
                turn, round % 2 ? p : (gft_vec3){gft_round(p.x), gft_round(p.y), gft_round(p.z)});
            corners[i].x += 100;
        }
        const gft_entity hull =
            add_model(GFT_SHAPE_HULL, model_of_triangles("cloud", corners, count), (gft_vec3){0});
        gft_collision->refresh();
        for (uint32_t i = 0; i < 50; i++) {
            const gft_vec3 direction = gft_random_direction(&dice);
            float furthest = -INFINITY;
            for (uint32_t k = 0; k < count; k++) {
                furthest =
                    gft_max(furthest, gft_vec3_dot(gft_vec3_sub(corners[k], (gft_vec3){100, 0, 0}),
                                                   direction));
            }
            const gft_volume wall =
                gft_box_volume(gft_vec3_add_scaled((gft_vec3){100, 0, 0}, direction, 10),
                               (gft_vec3){30, 2, 30}, gft_quat_between(GFT_UP, direction));
            gft_contact hit;
            REQUIRE(gft_collision->cast(&wall, gft_vec3_scale(direction, -20), all, &hit, 1));
            assert_near(9 - 20 * hit.distance, furthest, 2e-3);
            const gft_vec3 corner = corners[i % count],
                           from = gft_vec3_add_scaled(corner, direction, 10);
            hit = gft_collision->ray(&(gft_ray){from, gft_vec3_negate(direction), 20}, 1);
            assert_true(gft_is_null(hit.entity) ||
                        gft_collision->nearest(hit.point, 1, 1).distance < 2e-3f);
        }
        gft_scene->destroy(hull);
    }
}

TEST(a_hull_of_many_points_keeps_its_size_and_its_moments) {
    engine_start(SET);
    gft_random dice = gft_random_seeded(2);
    const gft_volume ball = volume_of(add_model(
        GFT_SHAPE_HULL, rock_model("ball", &dice, 300, (gft_vec3){1, 1, 1}), (gft_vec3){0}));
    assert_near(ray_down(0, 0).point.y, 0.97, 0.03);
    assert_near(gft_shapes->moments(&ball).volume / (4 * GFT_PI / 3), 0.95, 0.05);
    const gft_entity hull = add_model(GFT_SHAPE_HULL, cube(), (gft_vec3){0}),
                     box = add_box((gft_vec3){0}, (gft_vec3){1, 1, 1});
    *transform_of(hull) = *transform_of(box) =
        (gft_transform){{1, 2, 3}, any_rotation(&dice), {1, -2, 3}};
    const gft_volume volumes[] = {volume_of(hull), volume_of(box)};
    const gft_moments of_hull = gft_shapes->moments(&volumes[0]),
                      of_box = gft_shapes->moments(&volumes[1]);
    assert_near(of_hull.volume, 6, 1e-4);
    assert_near(of_box.inertia[0].x + of_box.inertia[1].y + of_box.inertia[2].z, 14, 1e-4);
    for (uint32_t i = 0; i < 3; i++) {
        assert_vec3_near(gft_vec3_sub(of_hull.inertia[i], of_box.inertia[i]), 0, 0, 0, 1e-4);
    }
}

TEST(shapes_follow_any_scale_under_any_parent) {
    engine_start(SET);
    for (gft_shape shape = GFT_SHAPE_BOX; shape <= GFT_SHAPE_MESH;
         shape += shape ? 1 : GFT_SHAPE_HULL) {
        const gft_entity parent = gft_scene->spawn(NULL),
                         child = add_model(shape, cube(), (gft_vec3){0});
        assert_true(gft_scene->set_parent(child, parent, NULL));
        transform_of(parent)->scale = (gft_vec3){-4, 1, 1};
        gft_turn(transform_of(child), GFT_FORWARD, 45);
        // The square has become a rhombus, four times as wide as it is high.
        assert_near(ray_down(2, 0).point.y, sqrt(0.5) - 0.5, 1e-4);
        assert_vec3_near(ray_down(2, 0).normal, 1 / sqrt(17), 4 / sqrt(17), 0, 1e-4);
        assert_near(gft_collision->nearest((gft_vec3){5, 0, 0}, 9, 1).distance, 5 - sqrt(8), 1e-4);
        gft_scene->destroy(parent);
    }
}

TEST(a_mesh_follows_its_drawable_and_the_edits_of_its_file) {
    sandbox_write("land.obj", "v -5 1 -5\nv 0 1 5\nv 5 1 -5\nf 1 2 3\n");
    sandbox_write_json("level.scene.json", "{'entities': [{'name': 'land', 'drawable': {'model': "
                                           "'land.obj'}, 'collider': {'shape': 'mesh'}}]}");
    engine_start(SET);
    gft_scene->load("level.scene.json");
    const gft_entity land = gft_scene->find("land");
    assert_near(ray_down(0, 0).point.y, 1, 1e-5);
    sandbox_write("land.obj", "v -5 3 -5\nv 0 3 5\nv 5 3 -5\nf 1 2 3\n");
    gft_test_until(ray_down(0, 0).point.y == 3);
    gft_add(land, gft_collider_model)->model = cube();
    assert_near(ray_down(0, 0).point.y, 0.5, 1e-5);
    gft_remove(land, gft_collider_model);
    assert_near(ray_down(0, 0).point.y, 3, 1e-5);
    gft_get(land, gft_drawable)->model = cube();
    assert_near(ray_down(0, 0).point.y, 0.5, 1e-5);
    assert_lacks(gft_test_log(), "error");
}

TEST(a_collider_with_no_valid_shape_is_named_once_and_works_when_it_is_mended) {
    sandbox_write_json(
        "level.scene.json",
        "{'entities': [{'name': 'sheet', 'drawable': {'model': 'models/plane.obj'}, 'collider': "
        "{'shape': 'hull'}},"
        "{'name': 'bare', 'collider': {'shape': 'mesh'}}, {'name': 'lost', 'collider': {}},"
        "{'name': 'odd', 'collider': {}, 'surface': {'friction': -1}}]}");
    engine_start(SET);
    gft_scene->load("level.scene.json");
    transform_of(gft_scene->find("lost"))->position.x = NAN;
    for (int i = 0; i < 3; i++) {
        transform_of(gft_scene->find("sheet"))->position.x += 0.01f;
        gft_test_step(1);
    }
    assert_contains(gft_test_log(),
                    "\"sheet\" is left out: models/plane.obj: its points lie in one plane");
    assert_contains(gft_test_log(), "\"bare\" is left out: a hull or a mesh needs a model");
    assert_contains(gft_test_log(),
                    "\"lost\" is left out: its transform or its size is not finite");
    assert_contains(gft_test_log(), "\"odd\" is left out: its surface");
    assert_int_equal(count_of(gft_test_log(), "error"), 4);
    assert_true(gft_is_null(ray_down(0, 0).entity));
    gft_get(gft_scene->find("sheet"), gft_collider)->shape = GFT_SHAPE_MESH;
    assert_true(gft_same(ray_down(0, 0).entity, gft_scene->find("sheet")));
}

TEST(a_slide_crosses_a_mesh_without_catching_and_stops_at_its_wall) {
    engine_start(SET);
    const gft_entity ground =
        add_model(GFT_SHAPE_MESH, grid_model("flat", 40, 0.5f, NULL), (gft_vec3){0});
    gft_turn(transform_of(
                 add_model(GFT_SHAPE_MESH, grid_model("wall", 4, 5, NULL), (gft_vec3){6, 0, 0})),
             GFT_FORWARD, 90);
    for (gft_shape shape = GFT_SHAPE_BOX; shape <= GFT_SHAPE_HULL; shape++) {
        const gft_entity mover = add_model(shape, cube(), (gft_vec3){0, 0.5f, 0.1f});
        for (int i = 1; i <= 80; i++) {
            gft_collision->refresh();
            const gft_slide slid =
                gft_collision->slide(mover, transform_of(mover), (gft_vec3){0.07f, -0.15f, 0}, 1);
            assert_true(slid.grounded && gft_same(slid.floor, ground));
            assert_vec3_near(position_of(mover), gft_min(0.07f * (float)i, 5.5f), 0.5, 0.1, 1e-3);
        }
        gft_test_step(1);
        assert_true(gft_collision->touching(mover, ground));
        gft_scene->destroy(mover);
    }
}

TEST(a_one_way_surface_stops_only_what_comes_from_its_side) {
    engine_start(SET);
    const gft_entity shelf = add_box((gft_vec3){0, 3, 0}, (gft_vec3){4, 0.2f, 4}),
                     mover = add_sphere((gft_vec3){0}, 0.5f);
    gft_add(shelf, gft_surface)->one_way = GFT_UP;
    gft_get(mover, gft_collider)->layers = 2;
    assert_near(ray_down(1, 0).point.y, 3.1, 1e-5);
    assert_true(gft_is_null(gft_collision->ray(&(gft_ray){{1, 0, 0}, {0, 1, 0}, 9}, 1).entity));
    const gft_volume ball = volume_of(mover);
    gft_contact hit;
    assert_int_equal(
        gft_collision->cast(&ball, (gft_vec3){0, 9, 0}, (gft_filter){.mask = 1}, &hit, 1), 0);
    gft_collision->slide(mover, transform_of(mover), (gft_vec3){0, 3.3f, 0}, 1);
    assert_false(
        gft_collision->slide(mover, transform_of(mover), (gft_vec3){0, -0.1f, 0}, 1).grounded);
    assert_near(position_of(mover).y, 3.2, 1e-5);
    gft_collision->slide(mover, transform_of(mover), (gft_vec3){0, 2, 0}, 1);
    for (int i = 0; i < 5; i++) {
        assert_true(gft_collision
                        ->slide(mover, transform_of(mover), (gft_vec3){0.1f, i ? -0.01f : -5, 0}, 1)
                        .grounded);
    }
    assert_near(position_of(mover).y, 3.6, 1e-3);
}

TEST(the_world_matrix_is_right_before_any_frame_has_run) {
    engine_start(SET);
    const gft_entity parent = gft_scene->spawn(NULL), child = gft_scene->spawn(NULL);
    assert_true(gft_scene->set_parent(child, parent, NULL));
    *transform_of(parent) =
        (gft_transform){{1, 2, 3}, gft_quat_from_axis(GFT_UP, GFT_PI / 2), {2, 2, 2}};
    transform_of(child)->position.x = 1;
    const gft_transform pose = gft_world_pose(child);
    assert_vec3_near(pose.position, 1, 2, 1, 1e-5);
    assert_vec3_near(pose.scale, 2, 2, 2, 1e-5);
    assert_vec3_near(gft_quat_rotate(pose.rotation, GFT_RIGHT), 0, 0, -1, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_ray_meets_each_shape_on_its_true_surface),
        WITH_ENGINE(all_hits_come_nearest_first_and_a_filter_leaves_some_out),
        WITH_ENGINE(a_cast_stops_where_overlap_begins_and_an_overlap_gives_the_way_out),
        WITH_ENGINE(a_hull_holds_all_the_points_of_its_model_and_no_more),
        WITH_ENGINE(a_hull_of_many_points_keeps_its_size_and_its_moments),
        WITH_ENGINE(shapes_follow_any_scale_under_any_parent),
        WITH_ENGINE(a_mesh_follows_its_drawable_and_the_edits_of_its_file),
        WITH_ENGINE(a_collider_with_no_valid_shape_is_named_once_and_works_when_it_is_mended),
        WITH_ENGINE(a_slide_crosses_a_mesh_without_catching_and_stops_at_its_wall),
        WITH_ENGINE(a_one_way_surface_stops_only_what_comes_from_its_side),
        WITH_ENGINE(the_world_matrix_is_right_before_any_frame_has_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(models), uses(collision),
           uses(shapes));
