// Tile maps in a world: their colliders and objects, changes from code, and edits of their files.
// Labels: needs-tiled needs-physics
#include "rewinding.h"
#include "saving.h"
#include "support/manual.h"
#include "tiling.h"

GFT_STRUCT(Coin, (int, worth, 1), (gft_entity, opens), (gft_color, glow), (gft_vec2, drift), (text(16), label));
GFT_TAG(Secret);

#define SET \
    "{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'spatial', 'collision', " \
    "'physics', 'tiled', 'tilemap'], 'settings': {'scene': {'file': 'a.scene.json'}}}"

static gft_entity level;

static void write_game(const char *rows, const char *more) {
    write_tileset();
    write_level(rows, more);
    sandbox_write_json("a.scene.json", "{'entities': [{'name': 'world', 'physics_2d': {}},"
                                       "{'name': 'level', 'tilemap': {'map': 'level.tmx'}}]}");
    sandbox_write_json("coin.prefab.json",
                       "{'entities': [{'name': 'coin', 'transform': {'scale': 2}, "
                       "'Coin': {'worth': 3}, 'Secret': {}, 'children': [{'name': 'shine'}]}]}");
}

static void find_level(void) {
    gft_test_step(1);
    level = found("level");
}

static void start(const char *rows, const char *more) {
    write_game(rows, more);
    engine_start(SET);
    find_level();
}

static uint32_t count_edges(void) {
    uint32_t count = 0;
    for (gft_entity part = {0}; part = gft_scene->next_child(level, part), !gft_is_null(part);) {
        const gft_collider_outline *outline = gft_read(part, gft_collider_outline);
        count += outline ? outline->edges.count : 0;
    }
    return count;
}

// The Y at which a ray down from high above first hits something; -1 if it does not.
static float ground_at(float x) {
    const gft_ray ray = {.origin = {x, -1000, 0}, .direction = {0, 1, 0}, .reach = 1e4f};
    const gft_contact hit = gft_collision->ray(&ray, GFT_ALL_LAYERS);
    return gft_is_null(hit.entity) ? -1 : hit.point.y;
}

static gft_entity spawn_at(float x, float y, gft_shape shape) {
    const gft_entity entity = gft_scene->spawn("mover");
    gft_get(entity, gft_transform)->position = (gft_vec3){x, y, 0};
    gft_set(entity, gft_collider, .shape = shape, .radius = 6, .size = {12, 20, 1});
    return entity;
}

static gft_vec3 place_of(gft_entity entity) {
    return gft_world_pose(entity).position;
}

TEST(shapes_merge_into_one_outline_across_tiles_chunks_and_layers) {
    const char *row = sandbox_format("%s|", repeated("#S", 20));
    start(sandbox_format("%s%s", row, row), layer_of("name='Twice'", ".##.|"));
    assert_int_equal(count_edges(), 6); // its top and its bottom lie in two regions
    assert_near(ground_at(630), 0, 0.01);
    assert_near(ground_at(650), -1, 0);
    assert_lacks(gft_test_log(), "error");
}

TEST(slopes_flips_and_half_tiles_join_and_grass_is_left_out) {
    start("../\\..\"|./##\\__|#######|", "");
    assert_int_equal(count_edges(), 8);
    assert_near(ground_at(20), 28, 0.01);
    assert_near(ground_at(60), 12, 0.01);
    assert_near(ground_at(104), 24, 0.01);
}

TEST(a_layer_can_be_solid_or_open_and_one_with_parallax_never_collides) {
    const char *solid =
        replaced(layer_of("name='a' visible='0' offsety='3'", "\"...|"), "<data",
                 "<properties><property name='solid' type='bool' value='true'/></properties><data");
    const char *open = replaced(
        layer_of("name='b'", ".#..|"), "<data",
        "<properties><property name='solid' type='bool' value='false'/></properties><data");
    start("...#|",
          sandbox_format("%s%s%s", solid, open, layer_of("name='c' parallaxx='0.5'", "..#.|")));
    assert_near(ground_at(8), 3, 0.01);
    assert_near(ground_at(24), -1, 0);
    assert_near(ground_at(40), -1, 0);
    gft_get(level, gft_tilemap)->collision_layers = 0;
    gft_test_step(1);
    assert_int_equal(count_edges(), 0);
}

TEST(a_character_and_a_box_cross_a_long_floor_without_catching) {
    start(sandbox_format("%s|%s|", repeated(".", 300), repeated("#S", 150)), "");
    gft_set(level, gft_surface, .friction = 0);
    const gft_entity hero = spawn_at(10, 6, GFT_SHAPE_CAPSULE),
                     box = spawn_at(60, 6, GFT_SHAPE_BOX);
    gft_set(hero, gft_character, .move = {600, 0, 0});
    gft_set(box, gft_body, .velocity = {620, 0, 0});
    gft_test_step(5);
    for (int step = 0; step < 420; step++) {
        const float before = place_of(hero).x;
        gft_test_step(1);
        assert_near(place_of(hero).x - before, 10, 0.01);
        assert_near(place_of(hero).y, 6, 0.05);
        assert_true(gft_read(hero, gft_character)->grounded);
        assert_near(gft_read(box, gft_body)->velocity.x, 620, 1);
        assert_near(place_of(box).y, 6, 0.5);
    }
}

// Each lands hard just before the border of two regions, and so is a little in the floor there.
TEST(bodies_that_land_at_any_speed_slide_from_one_regions_collider_to_the_next) {
    start(sandbox_format("%s|%s|", repeated(".", 64), repeated("#", 64)), "");
    gft_set(level, gft_surface, .friction = 0);
    for (int i = 0; i < 24; i++) {
        const int sunk = i / 6;
        const float speed = 40 + 90 * (float)(i % 6);
        const gft_entity box = spawn_at(505 - speed / 50, 6 + 0.3f * (float)sunk, GFT_SHAPE_BOX);
        gft_set(box, gft_body, .velocity = {speed, 300, 0});
        gft_test_step(12);
        assert_near(gft_read(box, gft_body)->velocity.x, speed, 1);
        gft_scene->destroy(box);
    }
}

TEST(a_character_walks_over_a_hill_that_lies_across_two_regions) {
    const char *gap = repeated(".", 29);
    start(sandbox_format("%s../#\\.....#|%s./###\\....#|%s|", gap, gap, repeated("#", 40)), "");
    const gft_entity hero = spawn_at(400, 22, GFT_SHAPE_CAPSULE);
    gft_set(hero, gft_character, .move = {90, 0, 0});
    float highest = 22;
    for (int step = 0; step < 180; step++) {
        const float before = place_of(hero).x;
        gft_test_step(1);
        highest = gft_min(highest, place_of(hero).y);
        assert_true(gft_read(hero, gft_character)->grounded);
        assert_true(place_of(hero).x > gft_min(before + 0.9f, 617.9f));
    }
    assert_near(highest, -10, 0.05);
    assert_point(place_of(hero), 618, 22);
}

TEST(a_platform_lets_a_character_through_from_below_and_holds_it) {
    start("....|.--.|....|....|####|", "");
    const gft_entity hero = spawn_at(32, 54, GFT_SHAPE_CAPSULE);
    gft_set(hero, gft_character, .jump = 380);
    gft_test_step(60);
    assert_point(place_of(hero), 32, 6);
    assert_true(gft_same(gft_read(hero, gft_character)->ground.entity, found("level/platforms")));
    assert_int_equal(gft_read(found("level/platforms"), gft_collider_outline)->edges.count, 1);
}

TEST(cells_and_colliders_follow_the_entitys_transform) {
    start("..|.#|", "");
    gft_set(level, gft_transform, .position = {100, 50, 0}, .scale = {2, 2, 1});
    gft_test_step(1);
    assert_near(ground_at(140), 82, 0.01);
    assert_point(gft_tilemaps->cell_at(level, NULL, (gft_vec2){99, 83}), -1, 1);
    assert_point(gft_tilemaps->center_of(level, "Ground", (gft_cell){1, 1}), 148, 98);
}

TEST(each_cell_of_every_grid_holds_the_points_near_its_centre) {
    static const char *const grids[] = {
        "'isometric'", "'staggered' staggeraxis='x'", "'staggered' staggerindex='even'",
        "'hexagonal' hexsidelength='8'",
        "'hexagonal' hexsidelength='8' staggeraxis='x' staggerindex='even'"};
    start("SS|SS|", "");
    for (size_t i = 0; i < GFT_COUNT(grids); i++) {
        sandbox_edit("level.tmx", i ? grids[i - 1] : "'orthogonal'", grids[i]);
        await_reload("level.tmx");
        assert_int_equal(count_edges(), i == 0 ? 4 : i < 3 ? 8 : 14);
        for (int k = 0; k < 25 * 8; k++) {
            const gft_cell cell = {k % 5 - 2, k / 5 % 5 - 2};
            const int eighths = k / 25;
            const float angle = GFT_TAU * (float)eighths / 8;
            const gft_vec2 point =
                gft_vec2_add(gft_tilemaps->center_of(level, NULL, cell),
                             (gft_vec2){5.5f * gft_cos(angle), 5.5f * gft_sin(angle)});
            assert_point(gft_tilemaps->cell_at(level, NULL, point), cell.x, cell.y);
        }
    }
}

static gft_tile tile_at(int x, int y) {
    return gft_tilemaps->get(level, "Ground", (gft_cell){x, y});
}

static void put(int x, int y, gft_tile tile) {
    assert_true(gft_tilemaps->set(level, "Ground", (gft_cell){x, y}, tile));
}

TEST(tiles_are_read_and_changed_and_the_colliders_follow) {
    start("\"...|####|", "");
    assert_int_equal(tile_at(0, 0), gft_tilemaps->find(level, "grass"));
    assert_int_equal(gft_tilemaps->tile(level, "tiles", 4), GRASS);
    assert_near(
        gft_tile_property_named(&gft_tilemaps->info(level, GRASS)->properties, "rustle")->number,
        0.5, 0);
    put(1, 1, GFT_NO_TILE);
    put(3, 0, SLOPE | GFT_TILE_FLIP_X);
    assert_int_equal(tile_at(3, 0), SLOPE | GFT_TILE_FLIP_X);
    gft_test_step(1);
    assert_near(ground_at(24), -1, 0);
    assert_near(ground_at(52), 4, 0.01);
    put(1, 1, FULL);
    put(3, 0, GFT_NO_TILE);
    assert_int_equal(gft_read(level, gft_tile_changes)->chunks.count, 0);
    put(0, 1, GFT_NO_TILE);
    gft_tilemaps->refresh();
    assert_near(ground_at(8), -1, 0);
    gft_remove(level, gft_tile_changes);
    gft_test_step(1);
    assert_int_equal(count_edges(), 4);
    assert_near(ground_at(8), 16, 0.01);
}

TEST(a_wrong_layer_tile_or_cell_is_refused) {
    start("#|", "");
    assert_false(gft_tilemaps->set(level, "Ground", (gft_cell){1, 0}, FULL));
    assert_int_equal(tile_at(-1, 0), GFT_NO_TILE);
    assert_lacks(gft_test_log(), "error");
    assert_false(gft_tilemaps->set(level, "Grond", (gft_cell){0}, FULL));
    assert_int_equal(gft_tilemaps->get(level, "Grond", (gft_cell){0}), GFT_NO_TILE);
    assert_int_equal(count_of(gft_test_log(), "level.tmx has no tile layer \"Grond\""), 1);
    assert_contains(gft_test_log(), "\"Ground\"?");
    assert_false(gft_tilemaps->set(level, NULL, (gft_cell){0}, 99));
    assert_contains(gft_test_log(), "its map has no tile 99");
    assert_null(gft_tilemaps->info(level, 99)->tileset.text);
}

TEST(an_infinite_map_takes_tiles_anywhere_and_frees_the_colliders_that_it_drops) {
    write_game("#|", "");
    sandbox_edit("level.tmx", "<map ", "<map infinite='1' ");
    sandbox_edit("level.tmx", "'csv'>1<",
                 "'csv'><chunk x='-1' y='-1' width='2' height='1'>1,1</chunk><");
    engine_start(SET);
    find_level();
    for (int x = -5000; x < -4950; x++) {
        put(x, 3, FULL);
        gft_test_step(1);
        assert_near(ground_at((float)x * 16 + 8), 48, 0.01);
    }
    assert_int_equal(count_edges(), 14); // of two rectangles, which cross three borders of regions
    assert_near(ground_at(-8), -16, 0.01);
}

// A sum over the edges and the ghosts of all the colliders.
static uint64_t hash_outlines(void) {
    uint64_t sum = 0;
    for (gft_entity part = {0}; part = gft_scene->next_child(level, part), !gft_is_null(part);) {
        const gft_collider_outline *outline = gft_read(part, gft_collider_outline);
        sum += gft_hash_bytes(outline->edges.items, outline->edges.count * sizeof(gft_edge)) +
               outline->ghosts.count;
    }
    return sum;
}

TEST(making_only_the_regions_around_a_change_gives_what_making_all_would) {
    static const char *const grids[] = {"'orthogonal'", "'isometric'",
                                        "'hexagonal' hexsidelength='8'"};
    const char *rows = repeated(sandbox_format("%s|", repeated("#S/.-_\\", 6)), 42);
    start(rows, layer_of("name='Moved' offsetx='5' offsety='-3'", rows));
    sandbox_edit("tiles.tsx", "y='8' width='16'", "x='-70' y='8' width='86'");
    await_reload("level.tmx");
    for (uint64_t i = 0; i < 48; i++) {
        if (i && i % 16 == 0) {
            sandbox_edit("level.tmx", grids[i / 16 - 1], grids[i / 16]);
            await_reload("level.tmx");
        }
        const uint64_t chance = gft_hash_mix(i + 1);
        const gft_cell cell = {27 + (int)(chance % 10), 27 + (int)(chance / 10 % 15)};
        assert_true(gft_tilemaps->set(level, i % 2 ? "Moved" : "Ground", cell,
                                      (gft_tile)(chance / 150 % 7)));
        gft_tilemaps->refresh();
        const uint64_t local = hash_outlines();
        gft_ecs->modified(level, gft_type_of(gft_tile_changes));
        gft_tilemaps->refresh();
        assert_int_equal(hash_outlines(), local);
    }
}

#define OBJECTS \
    "<objectgroup id='2' name='Things' offsetx='100'>\n" \
    "<object id='1' name='gold' type='coin' x='10' y='20'><point/><properties>\n" \
    " <property name='Coin.worth' type='int' value='5'/><property name='Coin.opens' " \
    "type='object' value='3'/>\n" \
    " <property name='Coin.glow' type='color' value='#80ff0000'/><property name='Coin.drift' " \
    "value='[1, 2]'/>\n" \
    " <property name='Coin.label' value='12'/><property name='Secret' type='bool' " \
    "value='false'/>\n" \
    " <property name='text' value='East'/></properties></object>\n" \
    "<object id='2' type='coin' gid='5' x='32' y='48' width='16' height='16'/>\n" \
    "<object id='3' name='door' x='0' y='0' width='10' height='40' rotation='90'><properties>\n" \
    " <property name='trigger' type='bool' value='true'/><property name='Coin' type='class'>\n" \
    " <properties><property name='worth' type='int' value='7'/></properties></property>\n" \
    "</properties></object>\n" \
    "<object id='4' name='door' x='200' y='30'><polyline points='0,0 40,20'/><properties>\n" \
    " <property name='solid' type='bool' value='true'/></properties></object>\n" \
    "</objectgroup>\n"

TEST(objects_become_entities_with_their_prefabs_properties_and_shapes) {
    start("#|", OBJECTS);
    const gft_entity gold = found("level/objects/gold"), plain = found("level/objects/coin 2");
    const Coin *coin = gft_read(gold, Coin);
    assert_point(place_of(found("level/objects/gold/shine")), 110, 20);
    assert_near(gft_read(gold, gft_transform)->scale.x, 2, 0);
    assert_int_equal(coin->worth, 5);
    assert_point(coin->drift, 1, 2);
    assert_near(coin->glow.r + coin->glow.b, 1, 0.001);
    assert_near(coin->glow.a, 0.5, 0.01);
    assert_string_equal(coin->label, "12");
    assert_null(gft_read(gold, Secret));
    assert_int_equal(gft_read(gold, gft_tile_object)->properties.count, 2);
    assert_string_equal(gft_read(gold, gft_tile_object)->properties.items[1].text.text, "East");
    assert_int_equal(gft_read(plain, Coin)->worth, 3);
    assert_point(place_of(plain), 140, 40);
    assert_int_equal(gft_read(plain, gft_tile_sprite)->tile, GRASS);
    assert_int_equal(gft_read(coin->opens, Coin)->worth, 7);
    assert_point(place_of(coin->opens), 80, 5);
    assert_true(gft_read(coin->opens, gft_collider)->trigger);
    assert_near(ground_at(320), 40, 0.01);
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

TEST(saving_the_map_changes_only_what_differs) {
    start("....|####|", OBJECTS);
    const gft_entity gold = found("level/objects/gold"), ground = found("level/ground");
    gft_get(gold, gft_transform)->position.x = 500;
    gft_scene->destroy(found("level/objects/coin 2"));
    put(0, 1, GFT_NO_TILE);
    put(1, 1, GFT_NO_TILE);
    const char *edited = replaced(OBJECTS, "value='5'", "value='6'");
    write_level("...#|#_##|", replaced(edited, "</objectgroup>",
                                       "<object id='9' name='new' type='coin'/></objectgroup>"));
    await_reload("level.tmx");
    assert_true(gft_same(gold, found("level/objects/gold")) &&
                gft_same(ground, found("level/ground")));
    assert_int_equal(gft_read(gold, Coin)->worth, 6);
    assert_point(place_of(gold), 500, 20);
    assert_true(gft_is_null(gft_scene->find("level/objects/coin 2")));
    assert_int_equal(tile_at(0, 1), GFT_NO_TILE);
    assert_int_equal(tile_at(1, 1), HALF);
    assert_near(ground_at(8), -1, 0);
    assert_near(ground_at(56), 0, 0.01);
    sandbox_edit("coin.prefab.json", "\"worth\": 3", "\"worth\": 4");
    gft_test_until(gft_read(found("level/objects/new"), Coin)->worth == 4);
    sandbox_edit("tiles.tsx", "y='8' width='16' height='8'", "y='4' width='16' height='12'");
    gft_test_until(ground_at(24) < 20.5f);
    assert_lacks(gft_test_log(), "error");
}

TEST(a_change_keeps_its_tile_when_the_tilesets_are_renumbered) {
    start("..|", "");
    put(0, 0, HALF);
    sandbox_edit("level.tmx", "firstgid='1'", "firstgid='41'");
    await_reload("level.tmx");
    assert_int_equal(tile_at(0, 0), 40 + HALF);
}

TEST(a_half_written_map_or_a_wrong_property_says_where_and_the_last_good_one_stays) {
    start("##|", OBJECTS);
    const char *whole = sandbox_read("level.tmx");
    sandbox_write("level.tmx",
                  sandbox_format("%.*s", (int)(strstr(whole, "Coin.glow") - whole), whole));
    assert_contains(gft_test_await_news("resource.failed"),
                    "level.tmx:7:2: the file ends within the <properties> of line 5");
    gft_test_step(2);
    assert_int_equal(tile_at(1, 0), FULL);
    assert_near(ground_at(8), 0, 0.01);
    sandbox_write("level.tmx", replaced(whole, "Coin.worth", "Coin.wurth"));
    assert_contains(gft_test_await_news("resource.failed"),
                    "level.tmx:5: the object \\\"gold\\\": Coin.wurth");
    assert_contains(gft_test_log(), "\"worth\"?");
    assert_int_equal(gft_read(found("level/objects/gold"), Coin)->worth, 5);
    sandbox_write("level.tmx", replaced(whole, "value='5'", "value='8'"));
    gft_test_until(gft_read(found("level/objects/gold"), Coin)->worth == 8);
}

TEST(a_prefab_that_is_added_later_reaches_the_objects_of_its_class) {
    start("#|", "<objectgroup><object id='1' name='e' type='enemy'/></objectgroup>");
    assert_contains(gft_test_log(), "level.tmx:4: the class \"enemy\" has no prefab");
    sandbox_write_json("prefabs/enemy.prefab.json", "{'entities': [{'Secret': {}}]}");
    gft_test_until(gft_read(found("level/objects/e"), Secret));
}

TEST(another_map_or_none_takes_away_what_the_last_one_made) {
    start("##|", OBJECTS);
    put(0, 0, GRASS);
    sandbox_copy(sandbox_path("level.tmx"), "other.tmx");
    const gft_entity gold = found("level/objects/gold");
    gft_get(level, gft_tilemap)->map = gft_tilemap_file_load("other.tmx");
    gft_test_step(1);
    assert_false(gft_ecs->alive(gold));
    assert_int_equal(gft_read(found("level/objects/gold"), Coin)->worth, 5);
    assert_near(ground_at(8), 0, 0.01);
    gft_remove(level, gft_tilemap);
    gft_test_step(1);
    assert_int_equal(gft_ecs->count(), 2);
    assert_lacks(gft_test_log(), "error");
}

static void assert_dug(void) {
    assert_int_equal(tile_at(1, 0), GFT_NO_TILE);
    assert_near(ground_at(24), -1, 0);
    assert_near(ground_at(40), 0, 0.01);
    assert_true(gft_is_null(gft_scene->find("level/objects/gold")));
    assert_int_equal(gft_how_many(gft_tile_object), 3);
    assert_lacks(gft_test_log(), "error");
}

TEST(changes_are_in_a_save_and_in_a_dump_which_open_in_another_run) {
    start("###|", OBJECTS);
    put(1, 0, GFT_NO_TILE);
    gft_scene->destroy(found("level/objects/gold"));
    save_game();
    gft_test_step(1);
    assert_succeeds(gft_scene->dump(sandbox_path("dump.scene.json"), &error));
    assert_true(gft_test_stop());
    sandbox_edit("level.tmx", "value='7'", "value='9'");
    engine_start(SET);
    find_level();
    open_game();
    find_level();
    assert_dug();
    assert_int_equal(gft_read(found("level/objects/object 3"), Coin)->worth, 9);
    assert_true(gft_test_stop());
    engine_start(replaced(SET, "a.scene", "dump.scene"));
    find_level();
    assert_dug();
}

static void step(void) {
    const uint64_t now = gft_frame->time()->step;
    if (gft_how_many(Secret) == 1 && gft_read(found("world"), Secret) && now < 40 &&
        now % 10 == 9) {
        put((int)(now / 10), 1, GFT_NO_TILE);
    }
}

TEST(a_seek_brings_back_the_tiles_the_colliders_and_the_file_of_that_time) {
    write_game("........|########|########|", "");
    sandbox_edit("a.scene.json", "\"physics_2d\"", "\"Secret\": {}, \"physics_2d\"");
    sandbox_edit("a.scene.json", "}}]}",
                 "}}, {\"transform\": {\"position\": [40, 8, 0]}, "
                 "\"collider\": {\"size\": 10}, \"body\": {}}]}");
    start_with_history(SET);
    find_level();
    gft_test_step(14);
    const uint64_t early = gft_capture->checksum((gft_snapshot){0});
    gft_test_step(30);
    write_level(".......#|########|########|", "");
    await_reload("level.tmx");
    const uint64_t end = present_frame(), late = gft_capture->checksum((gft_snapshot){0});
    seek_frame(15);
    assert_int_equal(gft_capture->checksum((gft_snapshot){0}), early);
    assert_int_equal(tile_at(0, 1) + tile_at(7, 0), GFT_NO_TILE);
    assert_int_equal(tile_at(1, 1), FULL);
    assert_near(ground_at(24), 16, 0.01);
    seek_frame(end);
    assert_int_equal(gft_capture->checksum((gft_snapshot){0}), late);
    assert_near(ground_at(24), 32, 0.01);
    assert_lacks(gft_test_log(), "not deterministic");
}

TEST(reloading_the_modules_keeps_the_changes_and_the_entities) {
    start("###|", OBJECTS);
    put(1, 0, GFT_NO_TILE);
    gft_scene->destroy(found("level/objects/gold"));
    gft_test_step(1);
    const gft_entity ground = found("level/ground");
    engine_reload("tilemap");
    engine_reload("tiled");
    engine_reload("collision");
    gft_test_step(3);
    assert_dug();
    assert_true(gft_same(ground, found("level/ground")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(shapes_merge_into_one_outline_across_tiles_chunks_and_layers),
        WITH_ENGINE(slopes_flips_and_half_tiles_join_and_grass_is_left_out),
        WITH_ENGINE(a_layer_can_be_solid_or_open_and_one_with_parallax_never_collides),
        WITH_ENGINE(a_character_and_a_box_cross_a_long_floor_without_catching),
        WITH_ENGINE(bodies_that_land_at_any_speed_slide_from_one_regions_collider_to_the_next),
        WITH_ENGINE(a_character_walks_over_a_hill_that_lies_across_two_regions),
        WITH_ENGINE(a_platform_lets_a_character_through_from_below_and_holds_it),
        WITH_ENGINE(cells_and_colliders_follow_the_entitys_transform),
        WITH_ENGINE(each_cell_of_every_grid_holds_the_points_near_its_centre),
        WITH_ENGINE(tiles_are_read_and_changed_and_the_colliders_follow),
        WITH_ENGINE(a_wrong_layer_tile_or_cell_is_refused),
        WITH_ENGINE(an_infinite_map_takes_tiles_anywhere_and_frees_the_colliders_that_it_drops),
        WITH_ENGINE(making_only_the_regions_around_a_change_gives_what_making_all_would),
        WITH_ENGINE(objects_become_entities_with_their_prefabs_properties_and_shapes),
        WITH_ENGINE(saving_the_map_changes_only_what_differs),
        WITH_ENGINE(a_change_keeps_its_tile_when_the_tilesets_are_renumbered),
        WITH_ENGINE(a_half_written_map_or_a_wrong_property_says_where_and_the_last_good_one_stays),
        WITH_ENGINE(a_prefab_that_is_added_later_reaches_the_objects_of_its_class),
        WITH_ENGINE(another_map_or_none_takes_away_what_the_last_one_made),
        WITH_ENGINE(changes_are_in_a_save_and_in_a_dump_which_open_in_another_run),
        WITH_ENGINE(a_seek_brings_back_the_tiles_the_colliders_and_the_file_of_that_time),
        WITH_ENGINE(reloading_the_modules_keeps_the_changes_and_the_entities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(collision), uses(tilemaps),
           uses(timeline), uses(frame), uses(capture), step);
