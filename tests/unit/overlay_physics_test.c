// The overlay's Physics tab, and the shapes, contacts and joints that it draws.
#include "screen.h"

enum { STATIC = 0x58d068, KINEMATIC = 0x40d8e8, AWAKE = 0xffd040, ASLEEP = 0x8090ff };
enum { TRIGGER = 0xf070f0, CONTACT = 0xff4040, JOINT = 0xffffff, LIMIT = 0xff8c30 };
enum { MOST_LINES = 30000 };

#define EYE "{'name': 'eye', 'transform': {'position': [0, 0, 20]}, 'camera': {}}"
#define FLOOR "{'transform': {'position': [0, -0.5, 0]}, 'collider': {'size': [8, 1, 8]}}"
#define WITH_COLLISION ", 'collision'"
#define WITH_PHYSICS ", 'collision', 'physics'"

static void start(const char *modules, const char *entities) {
    sandbox_write_json("main.scene.json", sandbox_format("{'entities': [%s]}", entities));
    engine_start_as(sandbox_format("{'extends': 'game', 'remove': ['window', 'renderer', 'draw'],"
                                   " 'modules': ['counter'%s],"
                                   " 'settings': {'scene': {'file': 'main.scene.json'}}}",
                                   modules),
                    (gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                                       .timeline = true,
                                       .options = {.width = WIDTH, .height = HEIGHT}});
    gft_test_step(2);
}

static void draw(const char *view) {
    reply_to("draw_physics", view);
    gft_test_step(2);
}

static bool has_color(const screen_line *line, uint32_t hex) {
    const gft_color color = gft_color_hex(hex);
    return line->color.r == color.r && line->color.g == color.g && line->color.b == color.b;
}

// The box round the lines of one colour.
static gft_box extent_of(uint32_t hex) {
    gft_box box = gft_box_empty();
    for (const screen_line *line = shown.kept; line < shown.kept + shown.lines; line++) {
        box = has_color(line, hex) ? gft_box_grow(gft_box_grow(box, line->from), line->to) : box;
    }
    return box;
}

#define assert_extent(hex, ...) check_extent(extent_of(hex), (gft_box){__VA_ARGS__}, __LINE__)
static void check_extent(gft_box box, gft_box expected, int line) {
    if (!(gft_vec3_length(gft_vec3_sub(box.min, expected.min)) < 0.02f &&
          gft_vec3_length(gft_vec3_sub(box.max, expected.max)) < 0.02f)) {
        FAIL("at line %d, what is drawn goes from (%g, %g, %g) to (%g, %g, %g)", line, box.min.x,
             box.min.y, box.min.z, box.max.x, box.max.y, box.max.z);
    }
}

TEST(each_collider_is_drawn_in_its_true_shape_and_the_colour_of_its_kind) {
    start(WITH_PHYSICS,
          EYE ", {'transform': {'position': [0, 4, 0], 'rotation': [0, 0, 90]},"
              "   'collider': {'size': [1, 2, 3]}},"
              " {'transform': {'position': [0, -4, 0], 'scale': 2},"
              "  'collider': {'shape': 'sphere', 'trigger': true}},"
              " {'collider': {'shape': 'capsule', 'size': [1, 3, 1]}, 'body': {'kinematic': true}},"
              " {'transform': {'position': [3, 0, 0]}, 'drawable': {'model': 'models/cube.obj'},"
              "  'collider': {'shape': 'hull'}, 'body': {'gravity_scale': 0, 'can_sleep': false}},"
              " {'transform': {'position': [-3, 0, 0]}, 'collider': {}, 'body': {'asleep': true}},"
              " {'transform': {'position': [0, 0, 30]}, 'collider': {}}");
    assert_int_equal(shown.lines, 0);
    draw("{'shapes': true}");
    assert_extent(STATIC, {-1, 3.5f, -1.5f}, {1, 4.5f, 1.5f}); // and not the one behind the eye
    assert_extent(TRIGGER, {-1, -5, -1}, {1, -3, 1});
    assert_extent(KINEMATIC, {-0.5f, -1.5f, -0.5f}, {0.5f, 1.5f, 0.5f});
    assert_extent(AWAKE, {2.5f, -0.5f, -0.5f}, {3.5f, 0.5f, 0.5f});
    assert_extent(ASLEEP, {-3.5f, -0.5f, -0.5f}, {-2.5f, 0.5f, 0.5f});
    draw("{}");
    assert_int_equal(shown.lines, 0);
}

TEST(the_tab_counts_bodies_and_its_switch_draws_contacts_even_once_it_is_closed) {
    start(WITH_PHYSICS, EYE ", " FLOOR ", {'transform': {'position': [1, 0.5, 0]},"
                            " 'collider': {'shape': 'sphere'}, 'body': {'can_sleep': false}}");
    press(GFT_KEY_F12);
    click("Physics");
    assert_contains(screen_text(),
                    "|Colliders|2|Bodies asleep|0|Bodies awake|1|Their contacts|1|Their joints|0|");
    click("Contacts");
    press(GFT_KEY_F12);
    assert_int_equal(shown.lines, 4);
    assert_extent(CONTACT, {0.95f, -0.05f, -0.05f}, {1.05f, 0.4f, 0.05f});
}

// The hinge's motor takes it to its upper limit, so the sector ends where the spoke is.
TEST(a_hinges_limits_stay_where_they_are_while_its_spoke_turns) {
    start(WITH_PHYSICS,
          EYE ", {'name': 'door', 'collider': {}, 'body': {}, 'joint': {'kind': 'hinge',"
              "   'limits': [0, 90], 'motor_speed': 90, 'motor_force': 1000}}");
    draw("{'joints': true}");
    assert_extent(LIMIT, {0, 0, -0.4f}, {0.4f, 0, 0});
    gft_test_step(90);
    assert_extent(LIMIT, {0, 0, -0.4f}, {0.4f, 0, 0});
    assert_extent(JOINT, {-0.05f, -0.4f, -0.5f}, {0.05f, 0.4f, 0.05f});
}

TEST(a_sliders_limits_are_drawn_along_its_axis) {
    start(WITH_PHYSICS,
          EYE ", {'collider': {}, 'body': {}, 'joint': {'kind': 'slider', 'limits': [-1, 2]}}");
    draw("{'joints': true}");
    gft_test_step(60);
    assert_extent(LIMIT, {-0.05f, -1.05f, -0.05f}, {0.05f, 2.05f, 0.05f});
    assert_extent(JOINT, {-0.05f, -1.4f, -0.05f}, {0.05f, -0.6f, 0.05f});
}

TEST(a_rope_is_drawn_between_its_anchors_and_a_cone_round_a_balls_axis) {
    start(WITH_PHYSICS, EYE ", {'collider': {}, 'body': {},"
                            "   'joint': {'kind': 'distance', 'other_anchor': [0, 5, 0]}},"
                            " {'transform': {'position': [3, 0, 0]}, 'collider': {}, 'body': {},"
                            "  'joint': {'kind': 'ball', 'cone': 30}}");
    draw("{'joints': true}");
    assert_extent(JOINT, {-0.05f, -0.4f, -0.05f}, {3.05f, 5.05f, 0.05f});
    assert_extent(LIMIT, {2.8f, 0, -0.2f}, {3.2f, 0.346f, 0.2f});
}

// A mesh collider of level squares a decimetre wide, from the origin away from the eye.
static void add_grid(uint32_t columns, uint32_t rows) {
    gft_vertex *vertices = calloc((size_t)(columns + 1) * (rows + 1), sizeof *vertices);
    uint32_t *indices = calloc((size_t)columns * rows * 6, sizeof *indices);
    REQUIRE(vertices && indices);
    gft_mesh mesh = {.vertices = vertices, .indices = indices};
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            const uint32_t at = mesh.vertex_count++, next = at + columns + 1;
            const uint32_t corners[] = {at, at + 1, next, at + 1, next + 1, next};
            vertices[at].position = gft_vec3_make((float)column / 10, 0, -(float)row / 10);
            if (row < rows && column < columns) {
                memcpy(indices + mesh.index_count, corners, sizeof corners);
                mesh.index_count += GFT_COUNT(corners);
            }
        }
    }
    const gft_entity grid = gft_scene->spawn("grid");
    gft_add(grid, gft_collider_model)->model = gft_models->create("grid", &mesh);
    gft_add(grid, gft_collider)->shape = GFT_SHAPE_MESH;
    free(vertices);
    free(indices);
    gft_test_step(3);
}

TEST(of_a_large_mesh_the_nearest_lines_are_drawn_and_of_a_huge_one_the_bounds) {
    start(WITH_COLLISION, EYE);
    draw("{'shapes': true}");
    add_grid(20, 1000);
    const gft_box near = extent_of(STATIC);
    assert_in_range(shown.lines, MOST_LINES / 2, MOST_LINES);
    assert_true(near.max.z == 0 && near.min.z > -26);
    gft_scene->destroy(gft_scene->find("grid"));
    add_grid(50, 2010);
    assert_int_equal(shown.lines, 12);
    assert_extent(STATIC, {0, 0, -201}, {5, 0, 0});
}

TEST(a_2d_games_colliders_are_drawn_on_its_canvas) {
    start(WITH_COLLISION,
          "{'canvas': {}}, {'transform': {'position': [90, 90, 0]}, 'collider': {'size': 40}},"
          " {'transform': {'position': [-90, 90, 0]}, 'collider': {'size': 40}}");
    draw("{'shapes': true}");
    assert_int_equal(shown.flat_lines, 12);
    assert_int_equal(shown.lines, 0);
}

TEST(switching_in_a_seek_keeps_the_later_history) {
    start(WITH_COLLISION, EYE ", " FLOOR);
    gft_test_step(30);
    reply_to("seek", "{'step': 10}");
    gft_test_until(gft_frame->time()->step == 10);
    const uint64_t last = gft_timeline->status().last_frame;
    draw("{'shapes': true}");
    assert_int_equal(shown.lines, 12);
    assert_true(last > 30 && gft_timeline->status().last_frame == last);
}

TEST(without_physics_only_shapes_are_drawn_and_without_collision_there_is_no_tab) {
    start(WITH_COLLISION, EYE ", " FLOOR);
    draw("{'shapes': true, 'contacts': true, 'joints': true}");
    assert_int_equal(shown.lines, 12);
    press(GFT_KEY_F12);
    click("Physics");
    assert_contains(screen_text(), "need the physics module");
    gft_test_stop();

    start("", EYE);
    draw("{'shapes': true, 'contacts': true, 'joints': true}");
    press(GFT_KEY_F12);
    assert_contains(screen_text(), "|Commands|");
    assert_lacks(screen_text(), "Physics");
    assert_lacks(gft_test_log(), "error");
}

GFT_MODULE(test, provides(draw, recorder), uses(input), uses(inspect), uses(ecs), uses(scene),
           uses(models), uses(frame), uses(json), uses(timeline));

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_collider_is_drawn_in_its_true_shape_and_the_colour_of_its_kind),
        WITH_ENGINE(the_tab_counts_bodies_and_its_switch_draws_contacts_even_once_it_is_closed),
        WITH_ENGINE(a_hinges_limits_stay_where_they_are_while_its_spoke_turns),
        WITH_ENGINE(a_sliders_limits_are_drawn_along_its_axis),
        WITH_ENGINE(a_rope_is_drawn_between_its_anchors_and_a_cone_round_a_balls_axis),
        WITH_ENGINE(of_a_large_mesh_the_nearest_lines_are_drawn_and_of_a_huge_one_the_bounds),
        WITH_ENGINE(a_2d_games_colliders_are_drawn_on_its_canvas),
        WITH_ENGINE(switching_in_a_seek_keeps_the_later_history),
        WITH_ENGINE(without_physics_only_shapes_are_drawn_and_without_collision_there_is_no_tab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
