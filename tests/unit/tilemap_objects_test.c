// What a map's objects become, and how a scene file reaches them.
// Labels: needs-tiled needs-physics
#include "commanding.h"
#include "saving.h"
#include "support/manual.h"
#include "tiling.h"

GFT_STRUCT(Watch, (gft_entity, first), (gft_entity, second));
GFT_TAG(Secret);

#define SET \
    "{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'spatial', 'collision', 'draw', " \
    "'physics', 'tiled', 'tilemap'], 'settings': {'scene': {'file': 'a.scene.json'}}}"
#define FLAG(name, value) "<property name='" name "' type='bool' value='" value "'/>"
#define FLOOR "....|....|....|....|####|"
#define PAIR "<object id='1' name='hero' x='5' y='6'/><object id='2' name='bat' x='7' y='8'/>"

static void write_objects(const char *objects) {
    write_level(FLOOR, sandbox_format("<objectgroup id='2'>%s</objectgroup>", objects));
}

// `more` is further entities of the scene, each with a comma after it.
static void write_game(const char *objects, const char *more) {
    write_tileset();
    write_objects(objects);
    sandbox_write_json("a.scene.json",
                       sandbox_format("{'entities': [%s {'name': 'world', 'physics_2d': {}},"
                                      "{'name': 'level', 'tilemap': {'map': 'level.tmx'}}]}",
                                      more));
}

static void run(void) {
    engine_start(SET);
    gft_test_step(1);
}

static const Watch *watch(void) {
    return gft_read(found("eye"), Watch);
}

static void edit(const char *file, const char *before, const char *after) {
    sandbox_edit(file, before, after);
    await_reload(file);
}

TEST(a_scene_file_refers_to_objects_and_follows_edits_of_either_file) {
    write_game(PAIR, "{'name': 'eye', 'camera_2d': {'follow': 'level/objects/hero'},"
                     " 'Watch': {'first': 'world', 'second': 'level/objects/bat'}},");
    run();
    assert_true(
        gft_same(gft_read(found("eye"), gft_camera_2d)->follow, found("level/objects/hero")));
    assert_point(gft_read(found("eye"), gft_camera_2d)->memory.now.center, 5, 6);
    assert_true(gft_same(watch()->first, found("world")));
    assert_true(gft_same(watch()->second, found("level/objects/bat")));
    edit("a.scene.json", "objects/bat", "objects/hero");
    assert_true(gft_same(watch()->second, found("level/objects/hero")));

    gft_get(found("eye"), gft_camera_2d)->follow = found("world");
    sandbox_copy(sandbox_path("level.tmx"), "other.tmx");
    gft_get(found("level"), gft_tilemap)->map = gft_tilemap_file_load("other.tmx");
    gft_test_step(1);
    assert_true(gft_same(watch()->second, found("level/objects/hero")));
    assert_true(gft_same(gft_read(found("eye"), gft_camera_2d)->follow, found("world")));
    edit("a.scene.json", ", \"second\": \"level/objects/hero\"", "");
    assert_true(gft_is_null(watch()->second));
    assert_lacks(gft_test_log(), "error");
}

TEST(a_reference_to_a_missing_object_is_an_error_until_the_map_has_it) {
    write_game(PAIR, "{'name': 'eye', 'Watch': {'first': 'level/objects/ghost'}},");
    run();
    gft_test_step(3);
    assert_true(gft_is_null(watch()->first));
    assert_int_equal(
        count_of(gft_test_log(), "the Watch of \"eye\" refers to \"level/objects/ghost\""), 1);
    write_objects(PAIR "<object id='3' name='ghost'/>");
    await_reload("level.tmx");
    assert_true(gft_same(watch()->first, found("level/objects/ghost")));

    sandbox_edit("a.scene.json", "}},", ", \"second\": \"level/objcts/bat\"}},");
    gft_test_until(strstr(gft_test_log(), "there is no entity \"level/objcts/bat\" in this file"));
    assert_contains(gft_test_log(), "Watch.second");
}

TEST(each_instance_of_a_prefab_refers_to_the_objects_of_its_own_map) {
    write_game(
        PAIR,
        "{'name': 'eye', 'prefab': 'room.prefab.json', 'Watch': {'second': 'level/objects/bat'}},"
        "{'name': 'blind', 'prefab': 'room.prefab.json', 'Watch': {'first': 'world'}},");
    sandbox_write_json("room.prefab.json",
                       "{'entities': [{'name': 'room', 'tilemap': {'map': 'level.tmx'}, "
                       "'Watch': {'first': 'room/objects/hero'}}]}");
    run();
    const gft_entity room = gft_scene->instantiate("room.prefab.json");
    gft_test_step(1);
    assert_true(gft_same(watch()->first, found("eye/objects/hero")));
    assert_true(gft_same(watch()->second, found("level/objects/bat")));
    assert_true(gft_same(gft_read(found("blind"), Watch)->first, found("world")));
    assert_true(gft_same(gft_read(room, Watch)->first, found("room/objects/hero")));
}

TEST(a_save_keeps_such_a_reference_and_its_way_to_the_next_map) {
    write_game(PAIR, "{'name': 'eye', 'Watch': {'first': 'level/objects/bat'}},");
    run();
    save_game();
    assert_true(gft_test_stop());
    run();
    open_game();
    gft_test_step(1);
    assert_true(gft_same(watch()->first, found("level/objects/bat")));
    sandbox_copy(sandbox_path("level.tmx"), "other.tmx");
    gft_get(found("level"), gft_tilemap)->map = gft_tilemap_file_load("other.tmx");
    gft_test_step(1);
    assert_true(gft_same(watch()->first, found("level/objects/bat")));
    assert_lacks(gft_test_log(), "error");
}

TEST(the_editor_keeps_such_references_and_has_them_follow_a_renamed_map) {
    write_game(PAIR, "{'name': 'eye', 'Watch': {'first': 'level/objects/bat'}},");
    engine_start_as(replaced(SET, "'tilemap'", "'tilemap', 'inspect'"),
                    (gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                                       .timeline = true,
                                       .options.fps = 100000});
    gft_test_step(2);
    set_components("eye", "'Watch': {'first': 'level', 'second': 'level/objects/hero'}");
    command("keep", "{}");
    assert_contains(sandbox_read("a.scene.json"),
                    "{\"first\": \"level\", \"second\": \"level/objects/hero\"}");
    gft_test_step(2);
    assert_true(gft_same(watch()->first, found("level")));
    command("edit", "{}");
    gft_test_step(2);
    command("rename", "{'entity': 'level', 'name': 'cave'}");
    command("keep", "{}");
    gft_test_step(2);
    assert_contains(sandbox_read("a.scene.json"),
                    "{\"first\": \"cave\", \"second\": \"cave/objects/hero\"}");
    assert_true(gft_same(watch()->second, found("cave/objects/hero")));
    command("delete", "{'entities': 'cave'}");
    command("keep", "{}");
    assert_contains(sandbox_read("a.scene.json"), "{\"first\": null, \"second\": null}");
    assert_lacks(gft_test_log(), "error");
}

TEST(ordinary_properties_stay_properties) {
    write_game(
        "<object id='1' name='sign'><properties>" FLAG("repeat", "true") FLAG("hidden", "true")
            FLAG("IsLocked", "true") FLAG("Secret", "true") FLAG(
                "gft_pixel_art",
                "true") "<property name='say' value='{player}, welcome!'/></properties></object>",
        "");
    run();
    const gft_entity sign = found("level/objects/sign");
    assert_true(gft_read(sign, Secret) && gft_read(sign, gft_pixel_art));
    assert_false(gft_read(sign, gft_repeat) || gft_is_hidden(sign));
    assert_int_equal(gft_read(sign, gft_tile_object)->properties.count, 6);
    assert_lacks(gft_test_log(), "warning");
}

TEST(a_prefabs_sprite_is_hidden_flipped_and_resized_with_its_object) {
    write_game("<object id='1' name='a' type='bat' gid='2147483653' width='32' height='24'/>"
               "<object id='2' name='b' type='bat' gid='5' width='16' height='16' visible='0'/>"
               "<object id='3' name='c' gid='2147483653' width='32' height='24'/>",
               "");
    sandbox_write_json("bat.prefab.json", "{'entities': [{'sprite': {'size': [9, 9]}}]}");
    run();
    const gft_entity a = found("level/objects/a"), b = found("level/objects/b");
    assert_true(gft_read(a, gft_sprite)->flip_x && !gft_is_hidden(a));
    assert_point(gft_read(a, gft_sprite)->size, 32, 24);
    assert_true(!gft_read(b, gft_sprite)->flip_x && gft_is_hidden(b));
    assert_point(gft_read(b, gft_sprite)->size, 9, 9);
    assert_null(gft_read(found("level/objects/c"), gft_sprite));
    edit("level.tmx", " visible='0'", "");
    assert_false(gft_is_hidden(b));
}

TEST(a_text_object_keeps_to_the_layer_and_the_plane_of_its_map) {
    write_game("<object id='1' name='t' width='50' height='20'><text>Hi</text></object>", "");
    run();
    assert_int_equal(gft_read(found("level/objects/t"), gft_text)->layer, -1);
    gft_get(found("level"), gft_tilemap)->layer = 10;
    gft_get(found("level"), gft_tilemap)->plane = GFT_PLANE_FIXED;
    gft_test_step(1);
    assert_int_equal(gft_read(found("level/objects/t"), gft_text)->layer, 9);
    assert_int_equal(gft_read(found("level/objects/t"), gft_text)->plane, GFT_PLANE_FIXED);
}

static gft_entity add_body(float x, float y, gft_shape shape, float speed_up) {
    const gft_entity entity = gft_scene->spawn("body");
    gft_get(entity, gft_transform)->position = (gft_vec3){x, y, 0};
    gft_set(entity, gft_collider, .shape = shape, .radius = 3, .size = {6, 6, 0});
    gft_set(entity, gft_body, .velocity = {0, -speed_up, 0});
    return entity;
}

TEST(the_one_way_shapes_of_a_tile_object_are_platforms_and_the_rest_is_solid) {
    write_game("<object id='1' gid='4' x='0' y='40'/><object id='2' gid='2' x='32' y='40'/>", "");
    sandbox_edit("tiles.tsx", "<object y='8' width='16' height='8'/>",
                 "<object width='16' height='4'><properties>" FLAG(
                     "one_way", "true") "</properties></object>");
    sandbox_edit(
        "tiles.tsx", "<object x='0' y='16'><polygon points='0,0 16,0 16,-16'/></object>",
        "<object x='8' width='8' height='4'/><object width='8' height='4'><properties>" FLAG(
            "one_way", "true") "</properties></object>");
    run();
    const gft_entity bodies[] = {add_body(8, 55, GFT_SHAPE_BOX, 400),
                                 add_body(35, 55, GFT_SHAPE_BOX, 400),
                                 add_body(45, 55, GFT_SHAPE_BOX, 400)};
    gft_test_step(120);
    assert_near(gft_world_pose(bodies[0]).position.y, 21, 0.2);
    assert_near(gft_world_pose(bodies[1]).position.y, 21, 0.2);
    assert_near(gft_world_pose(bodies[2]).position.y, 61, 0.2);
}

TEST(a_body_that_is_centred_on_the_ground_comes_out_on_top_unless_the_tile_is_not_solid) {
    write_game("", "");
    run();
    const gft_entity box = add_body(16, 64, GFT_SHAPE_BOX, 0),
                     ball = add_body(40, 64, GFT_SHAPE_SPHERE, 0);
    gft_test_step(40);
    assert_near(gft_world_pose(box).position.y, 61, 0.2);
    assert_near(gft_world_pose(ball).position.y, 61, 0.2);
    sandbox_edit("tiles.tsx", "<tile id='0'>",
                 "<tile id='0'><properties>" FLAG("solid", "false") "</properties>");
    gft_test_until(gft_is_null(gft_scene->find("level/ground")));
    gft_test_step(30);
    assert_true(gft_world_pose(box).position.y > 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_scene_file_refers_to_objects_and_follows_edits_of_either_file),
        WITH_ENGINE(a_reference_to_a_missing_object_is_an_error_until_the_map_has_it),
        WITH_ENGINE(each_instance_of_a_prefab_refers_to_the_objects_of_its_own_map),
        WITH_ENGINE(a_save_keeps_such_a_reference_and_its_way_to_the_next_map),
        WITH_ENGINE(the_editor_keeps_such_references_and_has_them_follow_a_renamed_map),
        WITH_ENGINE(ordinary_properties_stay_properties),
        WITH_ENGINE(a_prefabs_sprite_is_hidden_flipped_and_resized_with_its_object),
        WITH_ENGINE(a_text_object_keeps_to_the_layer_and_the_plane_of_its_map),
        WITH_ENGINE(the_one_way_shapes_of_a_tile_object_are_platforms_and_the_rest_is_solid),
        WITH_ENGINE(
            a_body_that_is_centred_on_the_ground_comes_out_on_top_unless_the_tile_is_not_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(tilemaps), uses(frame), uses(capture),
           uses(json), optional(inspect));
