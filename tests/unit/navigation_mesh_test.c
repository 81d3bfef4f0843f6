// The navigation mesh: what it is baked from and when, its queries, obstacles, and its limits.
// Labels: needs-navigation needs-renderer
#include "maze.h"

GFT_STATE(Heard, heard, (int, bakes));

GFT_LISTENER(on_baked, gft_navmesh_baked, baked) {
    heard->bakes += baked->polygons > 0;
}

static void attach(void) {
    gft_events->listen(&on_baked);
}

static void assert_straight(gft_vec3 from, gft_vec3 to) {
    const gft_route route = route_between(from, to);
    assert_int_equal(route.result, GFT_ROUTE_COMPLETE);
    assert_near(route.length, gft_vec3_length(gft_vec3_sub(to, from)), 0.3);
}

// Round the wall's end at Z 6, half a metre from it.
static void assert_roundabout(void) {
    const gft_route route = route_between(WEST, EAST);
    assert_int_equal(route.result, GFT_ROUTE_COMPLETE);
    assert_near(route.length, 16.9, 0.7);
}

TEST(a_game_that_does_not_use_it_gets_no_mesh_and_no_entity) {
    start_maze(WALL);
    gft_test_step(5);
    assert_false(gft_navigation->ready());
    assert_int_equal(gft_ecs->count(), 2);
    assert_int_equal(route_between(WEST, EAST).result, GFT_ROUTE_NONE);
    gft_navigation->bake();
    gft_test_step(2);
    assert_true(gft_navigation->ready());
    assert_roundabout();
}

TEST(a_path_goes_round_a_wall_and_keeps_its_distance) {
    start_maze(WALL NAVMESH(""));
    assert_roundabout();
    gft_vec3 points[16], stop;
    const gft_route route = gft_navigation->path(WEST, EAST, points, 16);
    assert_near(points[0].x, -5, 1e-3);
    assert_near(points[route.count - 1].x, 5, 1e-3);
    for (uint32_t i = 1; i < route.count; i++) {
        for (int share = 0; share <= 50; share++) {
            gft_vec3 at = gft_vec3_lerp(points[i - 1], points[i], (float)share / 50);
            assert_near(at.y, 0, 0.11);
            at.y = 1.5f;
            assert_true(gft_is_null(gft_collision->nearest(at, 0.35f, GFT_ALL_LAYERS).entity));
        }
    }
    assert_int_equal(gft_navigation->path(WEST, EAST, points, route.count).result, route.result);
    assert_int_equal(gft_navigation->path(WEST, EAST, points, 2).result, GFT_ROUTE_CUT);
    assert_int_equal(gft_navigation->path(WEST, EAST, points, 1).count, 1);
    assert_false(gft_navigation->clear(WEST, EAST, &stop));
    assert_near(stop.x, -1.06, 0.1);
    assert_true(gft_navigation->clear(WEST, (gft_vec3){-8, 0, 8}, NULL));
    assert_quiet();
}

TEST(the_nearest_point_is_outside_a_solid_and_within_reach) {
    start_maze(BLOCK("house", "0, 2.5, 0", "6, 5, 6", "") NAVMESH(""));
    gft_vec3 found;
    assert_true(gft_navigation->nearest((gft_vec3){2, 0, 0}, 3, &found));
    assert_near(found.x, 3.56, 0.1);
    assert_near(found.y, 0, 0.11);
    assert_false(gft_navigation->nearest((gft_vec3){2, 0, 0}, 1, &found));
    assert_true(gft_navigation->nearest((gft_vec3){0, 90, 0}, INFINITY, &found));
    assert_near(found.y, 5, 0.11);
    assert_int_equal(route_between(WEST, found).result, GFT_ROUTE_BLOCKED);
    assert_int_equal(route_between(WEST, (gft_vec3){500, 0, 0}).result, GFT_ROUTE_BLOCKED);
    assert_int_equal(route_between((gft_vec3){500, 0, 0}, WEST).result, GFT_ROUTE_NONE);
    const gft_vec3 odd[] = {{NAN, 0, 0}, {0, INFINITY, 0}, {0, 0, -1e30f}};
    for (size_t i = 0; i < GFT_COUNT(odd); i++) {
        assert_int_equal(route_between(WEST, odd[i]).result, GFT_ROUTE_NONE);
        assert_int_equal(route_between(odd[i], WEST).result, GFT_ROUTE_NONE);
        assert_false(gft_navigation->nearest(odd[i], 1, &found));
        assert_false(gft_navigation->clear(WEST, odd[i], NULL));
    }
    assert_false(gft_navigation->nearest(WEST, NAN, &found));
}

static void add_border(gft_vec3 from, gft_vec3 to, bool is_border, void *length) {
    *(float *)length += is_border ? gft_vec3_length(gft_vec3_sub(to, from)) : 0;
}

TEST(the_border_edges_of_a_floor_add_up_to_its_outline) {
    start_maze(NAVMESH(""));
    float length = 0;
    gft_navigation->edges(add_border, &length);
    assert_near(length, 4 * 19, 1);
    gft_get(named("mesh"), gft_navmesh)->bounds = (gft_box){{-3, -1, -3}, {3, 1, 3}};
    gft_test_step(2);
    length = 0;
    gft_navigation->edges(add_border, &length);
    assert_near(length, 4 * 5, 0.5);
}

static gft_route_result result_with(const char *entities, gft_vec3 to) {
    start_maze(entities);
    const gft_route_result result = route_between(WEST, to).result;
    assert_quiet();
    gft_test_stop();
    return result;
}

#define TERRACE(y, navmesh) BLOCK("terrace", "5, 0, 0", "10, " y ", 20", "") NAVMESH(navmesh)
#define LINTEL(navmesh) BLOCK("lintel", "0, 2.5, 0", "2, 2, 20", "") NAVMESH(navmesh)
#define RAMP(navmesh) \
    ", {'transform': {'rotation': [0, 0, 40]}, 'collider': {'size': [12, 0.1, 6]}}" NAVMESH(navmesh)

TEST(steps_ceilings_slopes_and_gaps_follow_the_navmesh) {
    const gft_vec3 up_the_ramp = {3.5f, 3, 0};
    assert_int_equal(result_with(TERRACE("0.6", ""), EAST), GFT_ROUTE_COMPLETE);
    assert_int_equal(result_with(TERRACE("1", ""), EAST), GFT_ROUTE_BLOCKED);
    assert_int_equal(result_with(TERRACE("1", "'step_height': 0.6"), EAST), GFT_ROUTE_COMPLETE);
    assert_int_equal(result_with(LINTEL(""), EAST), GFT_ROUTE_BLOCKED);
    assert_int_equal(result_with(LINTEL("'height': 1.3"), EAST), GFT_ROUTE_COMPLETE);
    assert_int_equal(result_with(RAMP(""), up_the_ramp), GFT_ROUTE_COMPLETE);
    assert_int_equal(result_with(RAMP("'slope_limit': 35"), up_the_ramp), GFT_ROUTE_BLOCKED);
    assert_int_equal(result_with(WALL NAVMESH("'radius': 2.2"), EAST), GFT_ROUTE_BLOCKED);
}

// The ground comes after the slope here, and is buried in it.
TEST(a_steep_solid_is_not_walked_up_whatever_it_stands_in) {
    const char *slope =
        ", {'transform': {'position': [2, -2.4, 0], 'rotation': [0, 0, 40]}, "
        "'collider': {'size': [12, 6, 6]}}" BLOCK("ground", "0, -0.5, 0", "20, 1, 20", "");
    const gft_vec3 above = {2, 1.5f, 0};
    assert_int_equal(result_with(sandbox_format("%s" NAVMESH(""), slope), above),
                     GFT_ROUTE_COMPLETE);
    assert_int_equal(result_with(sandbox_format("%s" NAVMESH("'slope_limit': 35"), slope), above),
                     GFT_ROUTE_BLOCKED);
}

TEST(what_moves_triggers_and_other_layers_are_not_baked) {
    start_maze(BLOCK(
        "crate", "-3, 0.5, 0", "1, 1, 1",
        ", 'body': {}") ", {'body': {'kinematic': true}, 'children': [{'collider': {'size': [1, 4, "
                        "4]}}]}" PERSON("player", "2, 0.9, 0", "")
                            BLOCK("cart", "3.5, 0.5, 0", "1, 1, 1",
                                  ", 'obstacle': {'carve': false}") ", {'collider': {'size': [3, "
                                                                    "3, 30], 'trigger': true}}"
                                                                    ", {'collider': {'size': [3, "
                                                                    "3, 30], 'layers': 2}}" NAVMESH(
                                                                        "'mask': 1"));
    assert_true(gft_navigation->clear(WEST, EAST, NULL));
}

TEST(it_is_baked_again_when_the_scene_is_saved_or_on_request_but_not_for_motion) {
    start_maze(WALL PERSON("player", "-8, 0.9, 8", "") NAVMESH(""));
    position_of("wall")->x = 50;
    gft_get(named("player"), gft_character)->move.z = -1;
    gft_add(gft_scene->spawn("bullet"), gft_collider)->size.x = 0.1f;
    gft_test_step(30);
    gft_scene->destroy(named("bullet"));
    assert_int_equal(heard->bakes, 1);
    assert_roundabout();

    gft_navigation->bake();
    gft_test_step(1);
    assert_roundabout(); // the old mesh serves meanwhile
    gft_test_step(1);
    assert_straight(WEST, EAST);
    gft_navigation->bake();
    gft_test_step(3);
    assert_int_equal(heard->bakes, 2);

    sandbox_edit("maze.scene.json", "0, 1.5, -2", "0.25, 1.5, -2");
    gft_test_until(heard->bakes == 3);
    assert_roundabout();
}

static void write_screen(int end) {
    sandbox_write("screen.obj", sandbox_format("v 0 0 -10\nv 0 0 %d\nv 0 3 %d\nv 0 3 -10\n"
                                               "f 1 2 3 4\n",
                                               end, end));
}

TEST(it_is_baked_again_when_a_colliders_model_is_saved_but_not_another) {
    write_screen(6);
    sandbox_copy(sandbox_path("screen.obj"), "other.obj");
    start_maze(", {'collider': {'shape': 'mesh'}, 'collider_model': {'model': 'screen.obj'}}" BLOCK(
        "slider", "-8, 0.5, -8", "1, 1, 1", "") NAVMESH(""));
    gft_test_step(3);
    assert_roundabout();
    const int bakes = heard->bakes;
    position_of("slider")->x = 8;
    gft_model_load("other.obj");
    sandbox_edit("other.obj", "v 0 0 6", "v 0 0 7");
    gft_test_await_news("resource.reloaded");
    gft_test_step(3);
    assert_int_equal(heard->bakes, bakes);
    write_screen(-4);
    gft_test_until(heard->bakes > bakes);
    assert_straight(WEST, EAST);
}

TEST(an_obstacle_carves_at_rest_and_leaves_no_trace) {
    start_maze(DOORWAY DOOR NAVMESH(""));
    assert_roundabout();
    const uint64_t shut = hash_mesh();
    for (int i = 0; i < 30; i++) {
        position_of("door")->x += 0.1f;
        gft_test_step(1);
        assert_straight(WEST, EAST);
    }
    gft_test_step(20);
    assert_false(gft_navigation->clear(WEST, EAST, NULL));
    position_of("door")->x = 0;
    gft_test_step(20);
    assert_true(hash_mesh() == shut);
    gft_turn(gft_get(named("door"), gft_transform), GFT_UP, 45);
    *position_of("door") = (gft_vec3){5, 1.5f, 5};
    gft_test_step(20);
    assert_true(gft_navigation->clear((gft_vec3){5, 0, 6.5f}, (gft_vec3){6, 0, 7.5f}, NULL) !=
                gft_navigation->clear((gft_vec3){5, 0, 6.5f}, (gft_vec3){6.5f, 0, 5}, NULL));
    gft_scene->destroy(named("door"));
    gft_test_step(1);
    const uint64_t gone = hash_mesh();
    assert_int_equal(heard->bakes, 1);
    gft_test_stop();
    start_maze(DOORWAY NAVMESH(""));
    assert_true(hash_mesh() == gone);
}

// Of the paths between opposite corners of the field.
static uint64_t hash_ties(void) {
    uint64_t hash = 0;
    for (int i = 0; i < 4; i++) {
        const gft_vec3 from = {i & 1 ? 12 : -4, 0, i & 2 ? 12 : -4},
                       to = {8 - from.x, 0, 8 - from.z};
        gft_vec3 points[16];
        const gft_route route = gft_navigation->path(from, to, points, 16);
        assert_int_equal(route.result, GFT_ROUTE_COMPLETE);
        hash = gft_hash_add(hash, gft_hash_bytes(points, route.count * sizeof *points));
    }
    return hash;
}

TEST(which_of_two_equal_paths_is_taken_does_not_depend_on_earlier_obstacles) {
    // It fills the tile from 0 to 8, which leaves whole tiles, and equal ways, on both sides of it.
    start_maze(BLOCK("field", "4, 0, 4", "23.9, 0.1, 23.9", "")
                   BLOCK("house", "4, 2.5, 4", "7.9, 5, 7.9", "")
                       NAVMESH("'radius': 0, 'bounds': {'min': [-8, -1, -8], 'max': [16, 6, 16]}"));
    const uint64_t untouched = hash_ties();
    static const gft_vec3 places[] = {{4, 0, -4}, {-4, 0, 4}, {4, 0, 12}, {12, 0, 4}};
    gft_vec3 found;
    for (int i = 0; i < 4; i++) {
        const gft_entity crate = gft_scene->spawn("crate");
        gft_set(crate, gft_transform, .position = places[i]);
        REQUIRE(gft_add(crate, gft_collider) && gft_add(crate, gft_obstacle));
        gft_test_step(1);
        assert_false(gft_navigation->nearest(places[i], 0.3f, &found));
        gft_scene->destroy(crate);
        gft_test_step(1);
        assert_true(hash_ties() == untouched);
    }
}

TEST(an_obstacle_takes_in_its_childrens_colliders_triggers_too) {
    start_maze(DOORWAY NAVMESH(
        "") ", {'obstacle': {}, 'children': [{'children': [{'transform': {'position': [0, 1, 0]},"
            " 'collider': {'size': [1, 1, 3], 'trigger': true}}]}]}");
    assert_roundabout();
}

TEST(a_bad_navmesh_or_level_is_named_and_the_old_mesh_stays) {
    static const char *const cases[][2] = {
        {NAVMESH("'cell_size': 0"), "\"cell_size\" is 0, and must be from 0.01 to 100"},
        {NAVMESH("'radius': -1"), "\"radius\" is -1"},
        {NAVMESH("'height': 500"), "\"height\" is 500"},
        {NAVMESH("'step_height': 3"), "\"step_height\" is 3"},
        {NAVMESH("'slope_limit': 90"), "\"slope_limit\" is 90"},
        {NAVMESH("'bounds': {'min': [1, 1, 1]}"), "\"bounds\" need a \"max\""},
        {NAVMESH("") ", {'navmesh': {}}", "is one of 2 entities with a \"navmesh\""},
        {BLOCK("sea", "0, -9, 0", "5000, 1, 5000", "") NAVMESH(""), "span 5000 by 5000 m"},
        {BLOCK("moon", "0, 900, 0", "1, 1, 1", "") NAVMESH(""), "901.5 m high"},
        {BLOCK("sky", "0, 9, 0", "1e6, 1, 1", "") NAVMESH(""), "the collider of \"sky\" reaches"}};
    start_maze(WALL NAVMESH(""));
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        write_maze(sandbox_format(WALL "%s", cases[i][0]));
        gft_test_await_news("navigation.failed");
        assert_contains(gft_test_log(), cases[i][1]);
        assert_int_equal(gft_host->problem_count(), 1);
        assert_roundabout();
        write_maze(WALL NAVMESH(""));
        gft_test_until(gft_host->problem_count() == 0);
    }
    gft_get(named("mesh"), gft_navmesh)->radius = NAN;
    gft_test_await_news("navigation.failed");
    assert_roundabout();
}

// A model of this many triangles, each over half of a unit square, at every copy's scale.
static void add_sheets(int triangles, int copies, float scale) {
    const char *faces = "v 0 0 0\nv 1 0 0\n";
    for (int i = 0; i < triangles; i++) {
        faces = sandbox_format("%sv %g 0 1\nf 1 2 -1\n", faces, (double)i / triangles);
    }
    const char *file = sandbox_format("sheets%d.obj", triangles);
    sandbox_write(file, faces);
    for (int i = 0; i < copies; i++) {
        const gft_entity sheet = gft_scene->spawn("sheet");
        gft_set(sheet, gft_transform, .position.y = -2, .scale = {scale, 1, scale});
        gft_set(sheet, gft_collider, .shape = GFT_SHAPE_MESH, .notices = 0);
        gft_set(sheet, gft_collider_model, gft_model_load(file));
    }
    gft_navigation->bake();
}

TEST(too_many_triangles_are_refused) {
    start_maze(WALL NAVMESH(""));
    add_sheets(500, 9, 990);
    gft_test_await_news("navigation.failed");
    assert_contains(gft_test_log(), "lie in tiles more than 67108864 times");
    add_sheets(1024, 4096, 1);
    gft_test_await_news("navigation.failed");
    assert_contains(gft_test_log(),
                    "\"sheet\" the static colliders have more than 4194304 triangles");
    assert_roundabout();
}

TEST(a_tile_with_too_many_polygons_is_refused) {
    start_maze(NAVMESH("'radius': 0") BLOCK("outpost", "900, 0, 900", "1, 1, 1", ""));
    const uint64_t mesh = mesh_status().mesh;
    for (int i = 0; i < 15 * 15; i++) {
        const int column = i % 15, row = i / 15;
        const gft_entity post = gft_scene->spawn(NULL);
        gft_set(post, gft_transform,
                .position = {0.56f + (float)column / 2, 1, 0.56f + (float)row / 2});
        gft_set(post, gft_collider, .size = {0.2f, 2, 0.2f});
    }
    gft_navigation->bake();
    gft_test_step(2);
    assert_contains(gft_test_log(), "the tile round X 4, Z 4 has");
    assert_true(mesh && mesh_status().mesh == mesh);
}

TEST(a_level_with_no_ground_gives_a_warning) {
    start_maze(NAVMESH("'mask': 4"));
    assert_contains(gft_test_log(), "the mesh is empty");
    assert_int_equal(route_between(WEST, EAST).result, GFT_ROUTE_NONE);
}

static uint32_t lines;

static void count_line(GFT_UNUSED gft_vec3 from, GFT_UNUSED gft_vec3 to,
                       GFT_UNUSED gft_color color) {
    lines++;
}

static void count_edge(GFT_UNUSED gft_vec3 from, GFT_UNUSED gft_vec3 to, GFT_UNUSED bool is_border,
                       void *count) {
    ++*(uint32_t *)count;
}

static void start_kit(const char *navigation_settings, const char *removed) {
    engine_start(sandbox_format("{'extends': 'graft:kit', 'content': ['.'], 'modules': "
                                "['counter'], 'remove': ['overlay', 'window', "
                                "'renderer', 'audio'%s], 'settings': {'navigation': {%s}, "
                                "'scene': {'file': 'maze.scene.json'}}}",
                                removed, navigation_settings));
    gft_test_step(2);
}

TEST(the_kit_has_it_and_a_setting_draws_the_mesh_and_the_paths) {
    write_maze(WALL AGENT("guard", "-5, 0.9, 0", "'destination': [5, 0, 0]"));
    for (int draws = 0; draws < 2; draws++) {
        start_kit(draws ? "'draw': true" : "", "");
        ((gft_draw_api *)gft_draw)->debug_line = count_line;
        lines = 0;
        gft_test_step(1);
        uint32_t expected = agent_named("guard")->plan.count;
        gft_navigation->edges(count_edge, &expected);
        assert_true(expected > 20);
        assert_int_equal(lines, draws ? expected : 0);
        gft_test_stop();
    }
    start_kit("'draw': true", ", 'draw', 'ui'");
    assert_true(!gft_draw && gft_navigation->ready());
    assert_quiet();
}

static struct {
    gft_alloc_api real;
    uint32_t left; // of the module's allocations, until the one that fails
} failing;

static bool must_fail(const char *site) {
    return site && strstr(site, "engine/navigation") && failing.left && --failing.left == 0;
}

static void *failing_resize(gft_allocator allocator, void *block, size_t old_size, size_t size,
                            const char *site) {
    return size && must_fail(site) ? NULL
                                   : failing.real.resize(allocator, block, old_size, size, site);
}

static void *failing_allocate(gft_allocator allocator, size_t size, const char *site) {
    return must_fail(site) ? NULL : failing.real.allocate_zeroed(allocator, size, site);
}

// The memory module's audit reports any block that is left at the end.
TEST(each_allocation_may_fail) {
    write_maze(DOORWAY DOOR AGENT("guard", "-3, 0.9, 0", "'destination': [3, 0, 0]")
                   NAVMESH("'cell_size': 0.4"));
    uint32_t victim = 0;
    for (bool has_failed = true; has_failed;) {
        engine_start_with(MAZE_SET, (gft_options){.threads = 1, .audit = true});
        gft_alloc_api *table = (gft_alloc_api *)gft_alloc;
        failing.real = *table;
        failing.left = ++victim;
        table->resize = failing_resize;
        table->allocate_zeroed = failing_allocate;
        gft_test_step(3);
        position_of("door")->x = 8;
        gft_test_step(1);
        has_failed = failing.left == 0;
        *table = failing.real;
        assert_true(has_failed == (strstr(gft_test_log(), "out of memory") != NULL));
        gft_scene->destroy(named("door"));
        gft_navigation->bake();
        gft_test_step(GFT_STEPS_PER_SECOND + 1);
        assert_straight(WEST, EAST);
        gft_test_clear_log();
        assert_true(gft_test_stop());
        assert_quiet();
    }
    assert_true(victim > 30);
}

GFT_MODULE(test, uses(navigation), uses(collision), uses(ecs), uses(scene), uses(events),
           uses(resource), optional(draw), state(heard), attach);

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_game_that_does_not_use_it_gets_no_mesh_and_no_entity),
        WITH_ENGINE(a_path_goes_round_a_wall_and_keeps_its_distance),
        WITH_ENGINE(the_nearest_point_is_outside_a_solid_and_within_reach),
        WITH_ENGINE(the_border_edges_of_a_floor_add_up_to_its_outline),
        WITH_ENGINE(steps_ceilings_slopes_and_gaps_follow_the_navmesh),
        WITH_ENGINE(a_steep_solid_is_not_walked_up_whatever_it_stands_in),
        WITH_ENGINE(what_moves_triggers_and_other_layers_are_not_baked),
        WITH_ENGINE(it_is_baked_again_when_the_scene_is_saved_or_on_request_but_not_for_motion),
        WITH_ENGINE(it_is_baked_again_when_a_colliders_model_is_saved_but_not_another),
        WITH_ENGINE(an_obstacle_carves_at_rest_and_leaves_no_trace),
        WITH_ENGINE(which_of_two_equal_paths_is_taken_does_not_depend_on_earlier_obstacles),
        WITH_ENGINE(an_obstacle_takes_in_its_childrens_colliders_triggers_too),
        WITH_ENGINE(a_bad_navmesh_or_level_is_named_and_the_old_mesh_stays),
        WITH_ENGINE(too_many_triangles_are_refused),
        WITH_ENGINE(a_tile_with_too_many_polygons_is_refused),
        WITH_ENGINE(a_level_with_no_ground_gives_a_warning),
        WITH_ENGINE(the_kit_has_it_and_a_setting_draws_the_mesh_and_the_paths),
        WITH_ENGINE(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
