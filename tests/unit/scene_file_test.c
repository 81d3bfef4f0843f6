// Scene files: reading them, applying their saves, and dumping the world.
#include "support/engine.h"

#include <graft/graft.h>

GFT_STRUCT(Spin, (float, speed, 90), (int, turns));
GFT_STRUCT(Patrol, (gft_entity, target), (array(gft_entity), posts));

static void start_with(const char *scene, const char *more_settings) {
    sandbox_write_json("level.scene.json", scene);
    engine_start(sandbox_format("{'modules': ['memory', 'resource', 'ecs', 'scene'],"
                                " 'content': ['.'],"
                                " 'settings': {'scene': {'file': 'level.scene.json'%s}}}",
                                more_settings));
    gft_test_step(1);
}

static void save(const char *scene, const char *news) {
    sandbox_write_json("level.scene.json", scene);
    gft_test_await_news(news);
    gft_test_step(1);
}

static const char *dump(void) {
    gft_error error;
    if (!gft_scene->dump(sandbox_path("dump.json"), &error)) {
        FAIL("%s", error.message);
    }
    return sandbox_read("dump.json");
}

static bool is_at(gft_entity entity, const char *path) {
    const gft_entity found = gft_scene->find(path);
    return !gft_is_null(found) && gft_same(entity, found);
}

#define GET(path, Component) gft_get(gft_scene->find(path), Component)

TEST(a_file_gives_components_children_and_references_in_both_directions) {
    start_with(
        "{'version': 1, 'entities': ["
        " {'name': 'guard', 'Patrol': {'target': 'sun/moon', 'posts': ['guard', '#2', null]}},"
        " {'name': 'sun', 'transform': {'position': [5, 0, 0]}, 'Spin': {'turns': 2},"
        "  'children': [{'name': 'moon', 'gft_transform': {'position': [1, 0, 0]}}]},"
        " {'name': 'rules', 'transform': null, 'parent': 'sun'}]}",
        "");
    assert_int_equal(gft_ecs->count(), 4);
    assert_near(GET("sun", Spin)->speed, 90, 0);
    assert_int_equal(GET("sun", Spin)->turns, 2);
    assert_near(GET("sun/moon", gft_world_transform)->matrix.rows[0].w, 6, 0);
    assert_non_null(GET("guard", gft_transform));
    assert_true(gft_ecs->alive(gft_scene->find("sun/rules")) && !GET("sun/rules", gft_transform));
    const Patrol *patrol = GET("guard", Patrol);
    assert_true(is_at(patrol->target, "sun/moon") && is_at(patrol->posts.items[0], "guard"));
    assert_true(is_at(patrol->posts.items[1], "sun") && gft_is_null(patrol->posts.items[2]));
    assert_true(gft_test_stop());
}

TEST(a_save_changes_only_what_the_edit_changed) {
    start_with("{'entities': [{'name': 'hero', 'transform': {'position': [1, 0, 0]}, 'Spin': {}},"
               " {'name': 'wall', 'Spin': {}, 'children': [{'name': 'torch'}]},"
               " {'name': 'coin', 'Spin': {}}, {'name': 'guard', 'Patrol': {'posts': ['hero']}}]}",
               "");
    const gft_entity hero = gft_scene->find("hero"), torch = gft_scene->find("wall/torch");
    GET("hero", gft_transform)->position.x = 42;
    GET("hero", Spin)->turns = 7;
    REQUIRE(gft_array_push(&GET("guard", Patrol)->posts, hero));
    gft_scene->destroy(gft_scene->find("coin"));
    save("{'entities': [{'name': 'door'}, {'name': 'guard', 'Patrol': {'posts': ['hero'],"
         "  'target': 'door'}, 'Spin': {'turns': 1}}, {'name': 'wall'}, {'name': 'coin', 'Spin': "
         "{}},"
         " {'name': 'hero', 'transform': {'position': [1, 0, 0], 'scale': 2}, 'Spin': {'speed': "
         "5}}]}",
         "resource.reloaded");
    assert_true(is_at(hero, "hero"));
    assert_near(GET("hero", gft_transform)->position.x, 42, 0);
    assert_near(GET("hero", gft_transform)->scale.y, 2, 0);
    assert_near(GET("hero", Spin)->speed, 5, 0);
    assert_int_equal(GET("hero", Spin)->turns, 7);
    assert_int_equal(GET("guard", Spin)->turns, 1);
    assert_true(is_at(GET("guard", Patrol)->target, "door"));
    assert_null(GET("wall", Spin));
    assert_false(gft_ecs->alive(torch));
    assert_int_equal(gft_ecs->count(), 4);
    // The array outlives the version of the file that it came from, and can still grow.
    Patrol *patrol = GET("guard", Patrol);
    assert_int_equal(patrol->posts.count, 2);
    REQUIRE(gft_array_resize(&patrol->posts, 1000));
    assert_true(is_at(patrol->posts.items[0], "hero"));
    assert_lacks(gft_test_log(), "error");
}

TEST(a_broken_save_is_placed_and_explained_and_leaves_the_world_alone) {
    static const char *const cases[][2] = {
        {"{'Spinn': {}}", "unknown component \"Spinn\"; did you mean \"Spin\"?"},
        {"{'chidren': []}", "did you mean \"children\"?"},
        {"{'Teleporter': {}}", "add the module that declares it"},
        {"{'Spin': {'sped': 1}}", "did you mean \"speed\"?"},
        {"{'Patrol': {'target': 'herro'}}",
         "no entity \"herro\" in this file; did you mean \"hero\""},
        {"{'Patrol': {'target': '#3'}}", "the numbers run from #1 to #2"},
        {"{'name': 'hero', 'Patrol': {'target': 'hero'}}", "2 entities there are named \"hero\""},
        {"{'name': 'loop', 'parent': 'loop'}", "a parent must come before its children"},
        {"{'children': [{'parent': 'hero'}]}", "has a parent already"},
        {"{'children': {}}", "expected an array of entities"},
        {"{'prefab': 'tree.json'}", "the prefab \"tree.json\" cannot be used"},
        {"{'transform': {}, 'gft_transform': {}}", "has this component already"},
        {"{'world_transform': {}}", "set \"transform\" instead"},
        {"'hero'", "expected an entity"},
    };
    start_with("{'entities': [{'name': 'hero', 'Spin': {}}]}", "");
    const char *before = dump();
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        gft_test_clear_log();
        save(sandbox_format("{'entities': [\n{'name': 'hero'},\n%s]}", cases[i][0]),
             "resource.failed");
        gft_test_until(
            strstr(gft_test_log(), "level.scene.json:3:")); // a prefab's news may be first
        assert_contains(gft_test_log(), cases[i][1]);
        assert_string_equal(dump(), before);
    }
    assert_true(gft_test_stop());
}

TEST(a_first_scene_that_never_loads_fails_the_run_and_a_mended_one_does_not) {
    start_with("{'entities': 3}", "");
    assert_contains(gft_test_log(), "a scene needs \"entities\" to be an array");
    assert_false(gft_test_stop());
    start_with("{'version': 2, 'entities': [{}]}", "");
    assert_int_equal(gft_ecs->count(), 0);
    save("{'entities': [{}]}", "resource.reloaded");
    assert_int_equal(gft_ecs->count(), 1);
    assert_true(gft_test_stop());
}

TEST(unknown_components_can_be_skipped_but_near_misses_cannot) {
    start_with("{'entities': [{'Teleporter': {}, 'Spin': {}}, {'Teleporter': 1, 'Bob': {}}]}",
               ", 'skip_unknown_components': true");
    assert_int_equal(gft_ecs->count(), 2);
    assert_int_equal(count_of(gft_test_log(), "unknown component \"Teleporter\" is skipped"), 1);
    save("{'entities': [{'transfrom': {}}]}", "resource.failed");
    assert_contains(gft_test_log(), "did you mean \"transform\"?");
}

TEST(each_load_makes_entities_of_its_own_until_it_is_unloaded) {
    start_with("{'entities': [{'children': [{}]}]}", "");
    const gft_scene_file file = gft_scene->load("level.scene.json");
    assert_int_equal(gft_ecs->count(), 4);
    gft_scene->unload(file);
    assert_int_equal(gft_ecs->count(), 2);
    gft_scene->unload(file);
    assert_int_equal(gft_ecs->count(), 2);
    assert_contains(gft_test_log(), "test unloads a scene that it has not loaded");
}

static bool is_taken_for_a_scene(const char *name, const char *text) {
    sandbox_write_json(name, text);
    return gft_resource->info(gft_resource->load(NULL, name)).type == gft_type_of(gft_scene_file);
}

TEST(other_json_is_a_scene_if_its_outermost_object_has_entities) {
    start_with("{'entities': []}", "");
    assert_true(is_taken_for_a_scene("a.json", "\xef\xbb\xbf// {\n{/* } */ 'entities' : []}"));
    assert_true(is_taken_for_a_scene("b.json", "{'note': '\\'}', 'entities': [{"));
    assert_false(is_taken_for_a_scene("c.json", "{'extras': {'entities': []}}"));
    assert_false(is_taken_for_a_scene("d.json", "{'kind': 'entities', 'entities2': []}"));
}

// A long member, so that what follows it is beyond a file's first bytes.
static const char *padding(void) {
    return sandbox_format("'note': '%05000d'", 0);
}

static gft_resource_info load_any(const char *name) {
    return gft_resource->info(gft_resource->load(NULL, name));
}

TEST(other_json_is_a_scene_wherever_its_key_stands) {
    start_with("{'entities': []}", "");
    assert_true(is_taken_for_a_scene("a.json", sandbox_format("{%s, 'entities': []}", padding())));
    assert_true(is_taken_for_a_scene("b.json", "{'extras': {'entities': 1}, 'entities': []}"));
    assert_true(is_taken_for_a_scene("c.level", "// 'entities'\n{'entities': []}"));
    assert_false(is_taken_for_a_scene("d.json", "{} // 'entities'"));
    assert_false(is_taken_for_a_scene("e.txt", "A scene has {'entities': []}"));
}

TEST(a_broken_scene_of_another_name_gets_the_place_of_its_error) {
    start_with("{'entities': []}", "");
    sandbox_write_json("before.json", "{'version': 1\n 'entities': []}");
    sandbox_write_json("after.json", "{'entities': [\n{} {}]}");
    assert_contains(load_any("before.json").error, "before.json:2:2: ");
    assert_contains(load_any("after.json").error, "after.json:2:4: ");
}

// Writes ASCII text as UTF-16, with a byte-order mark.
static void write_utf16(const char *name, const char *text, bool big_endian) {
    uint8_t bytes[128] = {big_endian ? 0xfe : 0xff, big_endian ? 0xff : 0xfe};
    const size_t size = 2 + 2 * strlen(text);
    REQUIRE(size <= sizeof bytes);
    for (size_t i = 0; text[i]; i++) {
        bytes[2 + 2 * i + big_endian] = (uint8_t)text[i];
    }
    sandbox_write_bytes(name, (gft_bytes){bytes, size});
}

TEST(a_scene_of_another_name_may_be_utf16) {
    start_with("{'entities': []}", "");
    write_utf16("little.json", "{\"entities\": [{}]}", false);
    write_utf16("big.json", "{\"entities\": [{}]}", true);
    write_utf16("broken.json", "{\"version\": 1\n \"entities\": []}", true);
    gft_scene->load("little.json");
    gft_scene->load("big.json");
    assert_int_equal(gft_ecs->count(), 2);
    assert_contains(load_any("broken.json").error, "broken.json:2:2: ");
}

GFT_RESOURCE(Blob, char);

static bool load_blob(gft_load *load) {
    load->data = gft_new(load->allocator, char, 1);
    return load->data != NULL;
}

TEST(another_formats_extension_decides_unless_it_is_plain_json) {
    start_with("{'entities': []}", "");
    gft_resource->loader(&(gft_loader){.name = "blobs",
                                       .type = gft_type_of(Blob),
                                       .extensions = ".gltf .json",
                                       .load = load_blob});
    const char *broken = "{'extras': {'entities': []} 'nodes': []}";
    assert_false(is_taken_for_a_scene("a.gltf", broken));
    assert_true(is_taken_for_a_scene("a.json", broken));
    assert_true(is_taken_for_a_scene("b.gltf", "{'entities': []}"));
    assert_true(is_taken_for_a_scene("b.json", sandbox_format("{%s, 'entities': []}", padding())));
    assert_false(is_taken_for_a_scene("c.json", "{'extras': {'entities': []}}"));
}

// Everything that has no plain path, and a hierarchy deeper than JSON can nest.
static void make_awkward_world(void) {
    const gft_entity targets[] = {gft_ecs->create(),        gft_scene->spawn("twin"),
                                  gft_scene->spawn("twin"), gft_scene->spawn("a/b"),
                                  gft_scene->spawn("#1"),   gft_scene->spawn("caf\xc3\xa9 \"x\"")};
    gft_entity link = gft_scene->spawn("chain");
    for (int i = 0; i < 2000; i++) {
        const gft_entity next = gft_scene->spawn("link");
        gft_turn(gft_get(next, gft_transform), GFT_UP, (float)i / 7);
        assert_true(gft_scene->set_parent(next, link, NULL));
        assert_true(gft_scene->set_parent(gft_scene->spawn(NULL), link, NULL));
        link = next;
    }
    Patrol *patrol = gft_add(targets[0], Patrol);
    patrol->target = link;
    for (size_t i = 0; i < GFT_COUNT(targets); i++) {
        REQUIRE(gft_array_push(&patrol->posts, targets[i]));
    }
    gft_ecs->destroy(gft_scene->parent(link));
}

TEST(a_dump_loads_back_to_an_equal_dump) {
    start_with("{'entities': [{'name': 'sun', 'Patrol': {'target': 'sun'}}]}", "");
    make_awkward_world();
    const uint32_t count = gft_ecs->count();
    const char *first = dump();
    assert_contains(first, "\"target\": \"sun\"");
    assert_int_equal(count_of(first, "null"), 1); // the one missing transform, and no reference
    assert_true(gft_test_stop());
    start_with(first, "");
    assert_lacks(gft_test_log(), "error");
    assert_int_equal(gft_ecs->count(), count);
    assert_true(strcmp(dump(), first) == 0);
}

#define TURRET \
    "{'entities': [{'name': 'turret', 'Spin': {'speed': 10}, 'Patrol': {'posts': ['turret/gun']}," \
    " 'children': [{'name': 'gun', 'Spin': {'speed': 20}}]}]}"

static void start_with_tanks(void) {
    sandbox_write_json("parts/turret.prefab.json", TURRET);
    sandbox_write_json("parts/tank.prefab.json",
                       "{'entities': [{'name': 'tank', 'Spin': {'turns': 1}, 'children': ["
                       " {'prefab': 'turret.prefab.json', 'Spin': {'turns': 2}}]}]}");
    start_with(
        "{'entities': [{'prefab': 'parts/tank.prefab.json'},"
        " {'name': 'boss', 'prefab': 'parts/tank.prefab.json', 'Spin': null,"
        "  'overrides': {'turret/gun': {'Spin': {'speed': 99}, 'Patrol': {'target': 'tank'}}},"
        "  'children': [{'name': 'flag'}]}, {'name': 'last'}]}",
        "");
}

TEST(prefabs_nest_take_overrides_and_keep_their_references_apart) {
    start_with_tanks();
    assert_int_equal(gft_ecs->count(), 8);
    assert_int_equal(GET("tank", Spin)->turns, 1);
    assert_null(GET("boss", Spin));
    assert_near(GET("boss/turret", Spin)->speed, 10, 0);
    assert_int_equal(GET("boss/turret", Spin)->turns, 2);
    assert_near(GET("tank/turret/gun", Spin)->speed, 20, 0);
    assert_near(GET("boss/turret/gun", Spin)->speed, 99, 0);
    assert_true(is_at(GET("boss/turret", Patrol)->posts.items[0], "boss/turret/gun"));
    assert_true(is_at(GET("boss/turret/gun", Patrol)->target, "tank"));
    assert_non_null(GET("boss/flag", gft_transform));
}

TEST(an_edit_of_an_inner_prefab_reaches_every_instance_as_a_difference) {
    start_with_tanks();
    const gft_entity extra = gft_scene->instantiate("parts/turret.prefab.json");
    assert_true(is_at(extra, "turret"));
    GET("tank/turret/gun", Spin)->turns = 7;
    sandbox_edit("parts/turret.prefab.json", "20", "30");
    gft_test_until(GET("tank/turret/gun", Spin)->speed > 29);
    assert_int_equal(GET("tank/turret/gun", Spin)->turns, 7);
    assert_near(GET("boss/turret/gun", Spin)->speed, 99, 0);
    assert_near(GET("turret/gun", Spin)->speed, 30, 0);
    assert_true(gft_is_null(gft_scene->instantiate("level.scene.json")));
    assert_contains(gft_test_log(), "a prefab has exactly one entity at the top");
}

TEST(a_bad_prefab_is_explained_and_the_scene_appears_when_it_is_mended) {
    sandbox_write_json("inner.prefab.json", "{'entities': [{'Spinn': {}}]}");
    sandbox_write_json("outer.prefab.json", "{'entities': [{'prefab': 'inner.prefab.json'}]}");
    start_with("{'entities': [{'prefab': 'outer.prefab.json'}]}", "");
    assert_contains(gft_test_log(), "cannot be used: inner.prefab.json:1:");
    gft_test_step(2);
    sandbox_write_json("inner.prefab.json", TURRET);
    gft_test_until(gft_ecs->count() == 2);
    sandbox_write_json("level.scene.json",
                       "{'entities': [{'prefab': 'outer.prefab.json', 'overrides': {'gum': {}}}]}");
    gft_test_until(strstr(gft_test_log(), "did you mean \"gun\"?"));
    sandbox_write_json("inner.prefab.json", "{'entities': [{'prefab': 'outer.prefab.json'}]}");
    gft_test_until(
        strstr(gft_test_log(), "in a cycle: inner.prefab.json -> outer.prefab.json -> inner"));
    assert_int_equal(gft_ecs->count(), 2);
}

static bool is_loaded(const char *path) {
    gft_handle at = {0};
    do {
        at = gft_resource->next(at);
    } while (!gft_is_null(at) && strcmp(gft_resource->info(at).path, path) != 0);
    return !gft_is_null(at);
}

TEST(a_misspelt_prefab_is_let_go_when_the_scene_no_longer_names_it) {
    start_with("{'entities': [{'prefab': 'first.prefab.json'}]}", "");
    gft_test_step(2);
    assert_true(is_loaded("first.prefab.json"));
    sandbox_write_json("level.scene.json", "{'entities': [{'prefab': 'second.prefab.json'}]}");
    gft_test_until(!is_loaded("first.prefab.json") && is_loaded("second.prefab.json"));
    sandbox_write_json("level.scene.json", "{'entities': []}");
    gft_test_until(!is_loaded("second.prefab.json"));
}

TEST(a_scene_appears_when_its_prefab_gains_the_entity_that_it_overrides) {
    sandbox_write_json("a.prefab.json", "{'entities': [{'name': 'a'}]}");
    start_with("{'entities': [{'prefab': 'a.prefab.json', 'overrides': {'b': {'Spin': {}}}}]}", "");
    assert_contains(gft_test_log(), "there is no entity \"b\"");
    gft_test_step(2);
    sandbox_write_json("a.prefab.json",
                       "{'entities': [{'name': 'a', 'children': [{'name': 'b'}]}]}");
    gft_test_until(GET("a/b", Spin));
}

TEST(a_prefab_outside_the_content_folders_is_refused_for_that_reason) {
    start_with("{'entities': [{'prefab': '../a.prefab.json'}]}", "");
    assert_contains(gft_test_log(),
                    "cannot be used: the path \"../a.prefab.json\" leaves the content");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_file_gives_components_children_and_references_in_both_directions),
        WITH_ENGINE(a_save_changes_only_what_the_edit_changed),
        WITH_ENGINE(a_broken_save_is_placed_and_explained_and_leaves_the_world_alone),
        WITH_ENGINE(a_first_scene_that_never_loads_fails_the_run_and_a_mended_one_does_not),
        WITH_ENGINE(unknown_components_can_be_skipped_but_near_misses_cannot),
        WITH_ENGINE(each_load_makes_entities_of_its_own_until_it_is_unloaded),
        WITH_ENGINE(other_json_is_a_scene_if_its_outermost_object_has_entities),
        WITH_ENGINE(other_json_is_a_scene_wherever_its_key_stands),
        WITH_ENGINE(a_broken_scene_of_another_name_gets_the_place_of_its_error),
        WITH_ENGINE(a_scene_of_another_name_may_be_utf16),
        WITH_ENGINE(another_formats_extension_decides_unless_it_is_plain_json),
        WITH_ENGINE(a_dump_loads_back_to_an_equal_dump),
        WITH_ENGINE(prefabs_nest_take_overrides_and_keep_their_references_apart),
        WITH_ENGINE(an_edit_of_an_inner_prefab_reaches_every_instance_as_a_difference),
        WITH_ENGINE(a_misspelt_prefab_is_let_go_when_the_scene_no_longer_names_it),
        WITH_ENGINE(a_bad_prefab_is_explained_and_the_scene_appears_when_it_is_mended),
        WITH_ENGINE(a_scene_appears_when_its_prefab_gains_the_entity_that_it_overrides),
        WITH_ENGINE(a_prefab_outside_the_content_folders_is_refused_for_that_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource));
