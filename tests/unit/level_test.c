// A glTF file as a prefab or a level.
#include "puppet.h"
#include "rewinding.h"
#include "saving.h"

GFT_STRUCT(Coin, (int, worth, 1), (bool, rare), (gft_entity, opens), (gft_vec3, drift));
GFT_TAG(Solid);

#define NODES \
    "{'name': 'Room', 'translation': [10, 0, 0], 'children': [7, 8]},\n" \
    "{'name': 'Coin', 'mesh': 1, 'translation': [0, 2, 0], 'extras': {'Coin': {'worth': 5}}},\n" \
    "{'name': 'Door', 'mesh': 1, 'extras': {'Solid': true}},\n" \
    "{'name': 'Start', 'matrix': [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]},\n" \
    "{'name': 'Eye', 'camera': 0},\n" \
    "{'name': 'Lamp', 'extensions': {'KHR_lights_punctual': {'light': 0}}}"

static void write_level(void) {
    write_puppet_among("level.gltf", "0, 6, 9, 10, 11", NODES);
    sandbox_edit("level.gltf", "\"scenes\"",
                 "\"cameras\": [{\"type\": \"perspective\", \"perspective\": {\"yfov\": 0.5, "
                 "\"znear\": 0.25}}],"
                 "\"extensions\": {\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"point\", "
                 "\"intensity\": 6.2832, \"range\": 7}]}},"
                 "\"scenes\"");
    sandbox_write_json("a.scene.json", "{'entities': [{'prefab': 'level.gltf'}]}");
}

static gft_scene_file start(void) {
    write_level();
    engine_start(PUPPET_SET);
    return gft_scene->load("a.scene.json");
}

static gft_entity entity_at(const char *path) {
    const gft_entity entity = gft_scene->find(path);
    if (gft_is_null(entity)) {
        FAIL("there is no \"%s\"; the log is:\n%s", path, gft_test_log());
    }
    return entity;
}

static const gft_model_data *model_at(const char *path) {
    const gft_drawable *drawable = gft_read(entity_at(path), gft_drawable);
    REQUIRE(drawable && gft_resource_has_loaded(gft_handle_of(drawable->model)));
    return gft_model_get(drawable->model);
}

static void assert_whole(void) {
    assert_at(gft_read(entity_at("level/Room/Coin"), gft_transform)->position, 0, 2, 0);
    assert_int_equal(gft_read(entity_at("level/Room/Coin"), Coin)->worth, 5);
    assert_at(model_at("level/Room/Door")->bounds.max, 0.5, 0.5, 0);
    assert_int_equal(model_at("level/Armature")->rig->clip_count, 6);
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

TEST(each_node_is_an_entity_with_its_place_mesh_camera_and_light) {
    start();
    gft_test_step(1);
    assert_whole();
    const gft_entity coin = entity_at("level/Room/Coin");
    assert_at(gft_affine_position(&gft_read(coin, gft_world_transform)->matrix), 10, 2, 0);
    assert_ptr_equal(model_at("level/Room/Coin"), model_at("level/Room/Door"));
    assert_true(gft_read(entity_at("level/Room/Door"), Solid) != NULL);
    const gft_transform *marker = gft_read(entity_at("level/Start"), gft_transform);
    assert_at(marker->position, 1, 2, 3);
    assert_at(marker->scale, 2, 2, 2);
    assert_near(gft_read(entity_at("level/Eye"), gft_camera)->field_of_view, gft_degrees(0.5f),
                1e-4);
    const gft_light *lamp = gft_read(entity_at("level/Lamp"), gft_light);
    assert_near(lamp->intensity, 2, 1e-4);
    assert_near(lamp->range, 7, 0);
}

TEST(overrides_reach_any_node) {
    write_level();
    sandbox_write_json(
        "a.scene.json",
        "{'entities': [{'prefab': 'level.gltf', 'name': 'one', 'overrides': {"
        " 'Room/Coin': {'Coin': {'rare': true}}, 'Armature': {'animator': {'clip': 'Slide'}}}}]}");
    engine_start(PUPPET_SET);
    gft_scene->load("a.scene.json");
    gft_test_step(30);
    const Coin *coin = gft_read(entity_at("one/Room/Coin"), Coin);
    assert_true(coin->rare && coin->worth == 5);
    assert_at(gft_read(entity_at("one/Armature/Hips"), gft_transform)->position, 1, 1, 0);
    assert_at(
        gft_affine_position(
            &gft_read(entity_at("one/Armature/Hips/Spine/Hand/Hat"), gft_world_transform)->matrix),
        1, 4, 0);
}

TEST(a_file_that_is_one_character_has_its_animator_at_the_top) {
    write_puppet();
    engine_start(PUPPET_SET);
    const gft_entity puppet = gft_scene->instantiate("puppet.gltf");
    gft_animator_play(animator_of(puppet), "Slide");
    gft_test_step(30);
    assert_joint(puppet, "Hand", 1, 3, 0);
    assert_joint(puppet, "Hat", 1, 4, 0);
    gft_animator_show(animator_of(puppet), "Hat", false);
    assert_at(posed_bounds(puppet).max, 1.5, 3, 0);
    assert_contains(gft_test_log(), "\"Hat\", which is an entity of its own");
}

// As Mixamo's are, the armature is in centimetres and lies on its back. It is also turned about Y.
TEST(a_tilted_and_scaled_armature_has_upright_root_motion_attachments_and_clips) {
    write_level();
    sandbox_edit("level.gltf", "\"name\": \"Armature\",",
                 "\"name\": \"Armature\", \"rotation\": [0.5, 0.5, -0.5, 0.5], \"scale\": [0.01, "
                 "0.01, 0.01],");
    const int times = gltf_floats(1, 0, 1);
    const char *clip =
        gltf_clip("Leap", 0, "translation", "LINEAR", times, gltf_floats(3, 0, 1, 0, 0, 2, 4));
    gltf_write(
        "leap.gltf",
        sandbox_format(
            "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'Hips'}], 'animations': [%s]", clip));
    engine_start(PUPPET_SET);
    gft_scene->load("a.scene.json");
    const gft_entity rig = entity_at("level/Armature"), sword = gft_scene->spawn(NULL);
    REQUIRE(gft_scene->set_parent(sword, rig, NULL));
    gft_set(sword, gft_attachment, .joint = gft_names->intern("Hand"));
    animator_of(rig)->source = gft_model_load("leap.gltf");
    animator_of(rig)->root_motion = GFT_ROOT_MOTION_APPLY;
    gft_test_step(30);
    assert_at(gft_read(rig, gft_transform)->position, 2, 0, 0);
    assert_joint(rig, "Hips", 2, 1.5, 0);
    assert_at(gft_transform_of(&gft_read(sword, gft_world_transform)->matrix).scale, 1, 1, 1);
}

TEST(a_moving_node_can_be_a_prefab_and_another_scenes_nodes_are_left_out) {
    sandbox_write_json("gem.json", "{'entities': [{'drawable': {'model': 'models/ball.obj'}}]}");
    const int times = gltf_floats(1, 0, 1), places = gltf_floats(3, 0, 0, 0, 0, 2, 0);
    gltf_write(
        "level.gltf",
        sandbox_format(
            "'scenes': [{'nodes': [0]}, {'nodes': [1]}], 'animations': [%s, %s],"
            "'nodes': [{'name': 'Gem', 'extras': {'prefab': 'gem.json'}}, {'name': 'Elsewhere'}]",
            gltf_clip("Bob", 0, "translation", "LINEAR", times, places),
            gltf_clip("Other", 1, "translation", "LINEAR", times, places)));
    engine_start(PUPPET_SET);
    gft_animator_play(animator_of(gft_scene->instantiate("level.gltf")), "Bob");
    gft_test_step(30);
    assert_at(gft_read(entity_at("level/Gem"), gft_transform)->position, 0, 1, 0);
    assert_true(model_at("level/Gem")->triangles > 0);
    assert_true(gft_is_null(gft_scene->find("level/Elsewhere")));
}

static void start_with_extras(const char *extras) {
    write_level();
    sandbox_edit("level.gltf", "{\"Coin\": {\"worth\": 5}}", extras);
    engine_start(PUPPET_SET);
    gft_scene->load("a.scene.json");
}

TEST(custom_properties_are_read_as_blender_writes_them) {
    const char *const forms[] = {"{\"Coin\": {\"worth\": 7, \"rare\": 1, \"drift\": [1, 2, 3], "
                                 "\"opens\": \"Door\"}, \"Solid\": 0}",
                                 "{\"Coin\": \"{\\\"worth\\\": 7, \\\"rare\\\": true, "
                                 "\\\"drift\\\": [1, 2, 3], \\\"opens\\\": \\\"Door\\\"}\"}",
                                 "{\"Coin\": 1.0, \"Coin.worth\": 7, \"Coin.rare\": 1, "
                                 "\"Coin.drift\": [1, 2, 3], \"Coin.opens\": \"Door\"}"};
    for (size_t i = 0; i < GFT_COUNT(forms); i++) {
        start_with_extras(forms[i]);
        const Coin *coin = gft_read(entity_at("level/Room/Coin"), Coin);
        assert_true(coin->worth == 7 && coin->rare &&
                    gft_same(coin->opens, entity_at("level/Room/Door")));
        assert_at(coin->drift, 1, 2, 3);
        assert_false(gft_read(entity_at("level/Room/Coin"), Solid) != NULL);
        assert_true(gft_test_stop());
    }
}

TEST(an_unknown_property_is_a_warning_and_a_wrong_field_an_error_with_its_node) {
    start_with_extras("{\"Coins\": 1, \"ant_landscape\": {\"seed\": 1}}");
    entity_at("level/Start");
    assert_contains(gft_test_log(), "the node \"Coin\"");
    assert_contains(gft_test_log(), "did you mean \"Coin\"?");
    sandbox_edit("level.gltf", "\"Coins\": 1", "\"Coin.wort\": 1");
    const char *news = gft_test_await_news("resource.failed");
    assert_contains(news, "the node \\\"Coin\\\"");
    assert_contains(news, "worth");
    sandbox_edit("level.gltf", "\"Coin.wort\": 1", "\"Coin.opens\": \"Gate\"");
    gft_test_until(strstr(gft_test_log(), "Gate"));
    assert_contains(gft_test_log(), "the node \"Coin\": Coin.opens: there is no entity \"Gate\"");
    entity_at("level/Start");
}

TEST(a_property_can_put_a_prefab_in_a_nodes_place) {
    sandbox_write_json("gem.json",
                       "{'entities': [{'Coin': {'worth': 50}, 'children': [{'name': 'glint'}]}]}");
    start_with_extras("{\"prefab\": \"gem.json\", \"Coin.rare\": 1}");
    const gft_entity gem = entity_at("level/Room/Coin");
    assert_true(gft_read(gem, Coin)->worth == 50 && gft_read(gem, Coin)->rare);
    assert_at(gft_read(gem, gft_transform)->position, 0, 2, 0);
    assert_null(gft_read(gem, gft_drawable));
    entity_at("level/Room/Coin/glint");
}

TEST(exporting_again_changes_only_what_differs) {
    start();
    const gft_entity coin = entity_at("level/Room/Coin"), rig = entity_at("level/Armature");
    gft_get(coin, Coin)->rare = true;
    gft_scene->destroy(entity_at("level/Lamp"));
    gft_animator_play(animator_of(hold_at(rig, 0.5f)), "Slide");
    gft_test_step(1);
    sandbox_copy("level.gltf", "new.gltf");
    sandbox_edit("new.gltf", "\"worth\": 5", "\"worth\": 6");
    sandbox_edit("new.gltf", "[10, 0, 0]", "[20, 0, 0]");
    sandbox_edit("new.gltf", "\"Start\"", "\"Finish\"");
    sandbox_edit("new.gltf", "\"Hand\", \"translation\": [0, 1",
                 "\"Hand\", \"translation\": [0, 2");
    sandbox_move("new.gltf", "level.gltf");
    gft_test_until(gft_read(coin, Coin)->worth == 6);
    gft_test_step(1);
    assert_true(gft_read(coin, Coin)->rare);
    assert_at(gft_affine_position(&gft_read(coin, gft_world_transform)->matrix), 20, 2, 0);
    entity_at("level/Finish");
    assert_true(gft_is_null(gft_scene->find("level/Start")) &&
                gft_is_null(gft_scene->find("level/Lamp")));
    assert_joint(rig, "Hand", 1, 4, 0);
    assert_lacks(gft_test_log(), "error");
}

TEST(a_half_written_export_leaves_the_level_as_it_is) {
    start();
    const char *whole = sandbox_read("level.gltf");
    sandbox_write("level.gltf", sandbox_format("%.400s", whole));
    gft_test_await_news("resource.failed");
    gft_test_clear_log();
    gft_test_step(2);
    assert_whole();
}

TEST(a_dump_and_a_save_of_a_level_open_in_another_run) {
    start();
    gft_test_step(1);
    save_game();
    assert_succeeds(gft_scene->dump(sandbox_path("dump.scene.json"), &error));
    assert_contains(sandbox_read("dump.scene.json"), "level.gltf#mesh.Square");
    for (int i = 0; i < 2; i++) {
        assert_true(gft_test_stop());
        engine_start(PUPPET_SET);
        if (i) {
            open_game();
        } else {
            gft_scene->load("dump.scene.json");
        }
        gft_test_step(3);
        assert_whole();
    }
}

TEST(a_seek_goes_back_past_an_export) {
    write_level();
    start_with_history(PUPPET_SET);
    gft_scene->load("a.scene.json");
    gft_test_step(5);
    const gft_entity coin = entity_at("level/Room/Coin");
    sandbox_edit("level.gltf", "\"worth\": 5", "\"worth\": 6");
    gft_test_until(gft_read(coin, Coin)->worth == 6);
    gft_test_step(3);
    const uint64_t late = present_frame() - 1;
    seek_frame(3);
    assert_whole();
    seek_frame(late);
    assert_int_equal(gft_read(coin, Coin)->worth, 6);
    assert_int_equal(model_at("level/Room/Door")->triangles, 2);
}

TEST(an_unloaded_level_frees_its_pieces) {
    const gft_scene_file scene = start();
    gft_test_step(1);
    const gft_model door = gft_read(entity_at("level/Room/Door"), gft_drawable)->model;
    gft_scene->unload(scene);
    gft_test_step(3);
    gft_resource->trim();
    gft_test_step(3);
    assert_int_equal(gft_resource->info(gft_handle_of(door)).state, GFT_RESOURCE_MISSING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_node_is_an_entity_with_its_place_mesh_camera_and_light),
        WITH_ENGINE(overrides_reach_any_node),
        WITH_ENGINE(a_file_that_is_one_character_has_its_animator_at_the_top),
        WITH_ENGINE(a_tilted_and_scaled_armature_has_upright_root_motion_attachments_and_clips),
        WITH_ENGINE(a_moving_node_can_be_a_prefab_and_another_scenes_nodes_are_left_out),
        WITH_ENGINE(custom_properties_are_read_as_blender_writes_them),
        WITH_ENGINE(an_unknown_property_is_a_warning_and_a_wrong_field_an_error_with_its_node),
        WITH_ENGINE(a_property_can_put_a_prefab_in_a_nodes_place),
        WITH_ENGINE(exporting_again_changes_only_what_differs),
        WITH_ENGINE(a_half_written_export_leaves_the_level_as_it_is),
        WITH_ENGINE(a_dump_and_a_save_of_a_level_open_in_another_run),
        WITH_ENGINE(a_seek_goes_back_past_an_export),
        WITH_ENGINE(an_unloaded_level_frees_its_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(animation), uses(timeline),
           uses(frame));
