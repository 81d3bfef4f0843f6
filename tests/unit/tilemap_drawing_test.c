// The quads that a tile map becomes: which of them, where, and in what order.
// Labels: needs-tiled
#include "support/manual.h"
#include "tiling.h"

enum { WIDTH = 320, HEIGHT = 160, MOST_QUADS = 4096 };

static gft_quad quads[MOST_QUADS];
static uint32_t quad_count;
static gft_entity level;

static void compose(void) {
    const gft_draw_list *list = gft_draw->compose(WIDTH, HEIGHT, (const float[16]){0});
    REQUIRE(list->quad_count <= MOST_QUADS);
    for (quad_count = 0; quad_count < list->quad_count; quad_count++) {
        quads[quad_count] = list->quads[quad_count];
    }
}

static void attach(void) {
    gft_frame->hook(GFT_PHASE_RENDER, "compose", compose);
}

static void start(const char *rows, const char *more) {
    write_tileset();
    write_level(rows, more);
    engine_start(
        "{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'draw', 'tiled', 'tilemap']}");
    level = gft_scene->spawn("level");
    gft_set(level, gft_tilemap, .map = gft_tilemap_file_load("level.tmx"));
    gft_set(level, gft_canvas, .size = {WIDTH, HEIGHT});
    gft_test_step(2);
}

static void scroll_to(float x, float y) {
    gft_get(level, gft_canvas)->scroll = (gft_vec2){x, y};
    gft_test_step(1);
}

TEST(the_tiles_in_sight_cover_it_without_a_gap_wherever_the_view_is) {
    start(repeated(sandbox_format("%s|", repeated(repeated("#", 50), 60)), 11), "");
    assert_int_equal(quad_count, 20 * 10);
    gft_set(level, gft_transform, .position = {0.3f, 0, 0}, .scale = {1.0013f, 1, 1});
    gft_get(level, gft_canvas)->size = (gft_vec2){WIDTH / 1.7f, HEIGHT / 1.7f};
    for (int i = 0; i < 600; i++) {
        scroll_to(47000 + (float)i * 0.0371f, 3);
        float reached = 0;
        for (uint32_t k = 0; k < quad_count && quads[k].corner.y == quads[0].corner.y; k++) {
            assert_true(quads[k].corner.x <= reached);
            reached = quads[k].corner.x + quads[k].across.x;
        }
        assert_true(reached >= WIDTH);
    }
}

TEST(parallax_is_measured_from_the_centre_of_the_view_and_multiplies_through_groups) {
    start(".|", sandbox_format("<group parallaxx='0.5' parallaxy='0'>%s</group>",
                               layer_of("parallaxx='0.5' offsetx='4'", "#|")));
    scroll_to(-WIDTH / 2.0f, -HEIGHT / 2.0f);
    assert_point(quads[0].corner, 164, 80);
    scroll_to(400 - WIDTH / 2.0f, 5000);
    assert_int_equal(quad_count, 1);
    assert_point(quads[0].corner, 64, 80);
    sandbox_edit("level.tmx", "<map ", "<map parallaxoriginx='40' ");
    await_reload("level.tmx");
    assert_point(quads[0].corner, 34, 80);
}

TEST(a_repeated_image_fills_the_view_however_far_that_goes) {
    start(".|", "<imagelayer repeatx='1' offsety='8'><image source='tiles.png'/></imagelayer>");
    scroll_to(-9610, 0);
    assert_int_equal(quad_count, 5);
    assert_point(quads[0].corner, -86, 8);
    assert_point(quads[4].corner, 298, 8);
}

TEST(sprites_lie_just_over_the_highest_object_layer) {
    start("#|", sandbox_format("<objectgroup><object name='a' gid='2' y='20'/><object name='b' "
                               "gid='3' y='16'/></objectgroup>%s",
                               layer_of("", "_|")));
    gft_set(gft_scene->spawn("hero"), gft_sprite, .size = {4, 4});
    gft_test_step(1);
    const float lefts[] = {0, 32, 16, 0, 48};
    assert_int_equal(quad_count, GFT_COUNT(lefts));
    for (size_t i = 0; i < GFT_COUNT(lefts); i++) {
        assert_near(quads[i].region.x, lefts[i], 0);
    }
    assert_near(quads[3].across.x, 4, 0);
    gft_get(found("level/objects/b"), gft_transform)->position.y += 10;
    gft_test_step(1);
    assert_near(quads[1].region.x, 16, 0);
    gft_hide(found("level/objects/a"), true);
    gft_set(found("level/objects/b"), gft_sprite, .hidden = true);
    gft_test_step(1);
    assert_int_equal(quad_count, 3);
    gft_hide(level, true);
    gft_test_step(1);
    assert_int_equal(quad_count, 1);
}

TEST(on_a_layer_that_sorts_by_y_a_sprite_walks_around_tiles_and_objects) {
    const char *const kinds[] = {
        "<objectgroup><object gid='2' y='32'/><object gid='3' y='64'/></objectgroup>",
        layer_of("", ".|/|.|-|")};
    for (size_t kind = 0; kind < GFT_COUNT(kinds); kind++) {
        start(".|.|.|.|", kinds[kind]);
        const gft_entity hero = gft_scene->spawn("hero");
        gft_set(hero, gft_sprite, .size = {4, 4}, .layer = -1);
        gft_set(hero, gft_canvas_layer, .layer = -1, .sort_by_y = true);
        for (int passed = 0; passed < 3; passed++) {
            gft_get(hero, gft_transform)->position.y = 31 + 17 * (float)passed;
            gft_test_step(1);
            assert_int_equal(quad_count, 3);
            assert_near(quads[passed].across.x, 4, 0);
        }
        assert_true(gft_test_stop());
    }
}

TEST(a_tile_that_the_game_sets_is_drawn_and_the_map_turns_with_its_entity) {
    start("#.|", "");
    assert_true(gft_tilemaps->set(level, NULL, (gft_cell){0, 0}, GFT_NO_TILE));
    assert_true(gft_tilemaps->set(level, NULL, (gft_cell){1, 0}, HALF));
    gft_set(level, gft_transform, .position = {100, 20, 0}, .scale = {2, 2, 1},
            .rotation = gft_quat_from_axis((gft_vec3){0, 0, 1}, GFT_PI / 2));
    gft_test_step(1);
    assert_int_equal(quad_count, 1);
    assert_near(quads[0].region.x, 48, 0);
    assert_point(quads[0].corner, 100, 52);
    assert_point(quads[0].across, 0, 32);
    assert_point(quads[0].down, -32, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(the_tiles_in_sight_cover_it_without_a_gap_wherever_the_view_is),
        WITH_ENGINE(parallax_is_measured_from_the_centre_of_the_view_and_multiplies_through_groups),
        WITH_ENGINE(a_repeated_image_fills_the_view_however_far_that_goes),
        WITH_ENGINE(sprites_lie_just_over_the_highest_object_layer),
        WITH_ENGINE(on_a_layer_that_sorts_by_y_a_sprite_walks_around_tiles_and_objects),
        WITH_ENGINE(a_tile_that_the_game_sets_is_drawn_and_the_map_turns_with_its_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(draw), uses(frame), uses(tilemaps),
           attach);
