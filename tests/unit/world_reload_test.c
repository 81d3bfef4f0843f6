// The world across reloads: of a game whose component is edited, and of ecs and scene themselves.
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

#define MODULES "'content': ['.'], 'modules': ['memory', 'resource', 'ecs', 'scene'"

static void start_toybox(const char *settings) {
    sandbox_install("toybox", 1);
    engine_start(sandbox_format("{" MODULES ", 'toybox'], 'settings': {%s}}", settings));
}

static void swap_toybox(int variant, const char *news) {
    sandbox_install("toybox", variant);
    assert_contains(gft_test_await_news(news), "toybox");
}

// This program does not declare Toy, since it could not follow an edit of it.
static void *field_of(gft_entity entity, const char *name) {
    const gft_type *type = gft_types->find("Toy", NULL);
    uint8_t *toy = type ? gft_ecs->get(entity, type) : NULL;
    REQUIRE(toy);
    for (uint32_t i = 0; i < type->count; i++) {
        if (strcmp(type->fields[i].name, name) == 0) {
            return toy + type->fields[i].offset;
        }
    }
    FAIL("Toy has no field %s", name);
}

#define FIELD(Type, entity, name) (*(Type *)field_of(entity, name))

typedef GFT_ARRAY(int) marks;

static double steps(void) {
    return (double)gft_frame->time()->step;
}

enum { TOYS = 100 };

// By their marks.
static void list_toys(gft_entity toys[TOYS]) {
    assert_int_equal(gft_ecs->count(), TOYS);
    const gft_query everything = gft_ecs->query(NULL, 0);
    for (gft_block block = {0}; gft_ecs->next(everything, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            toys[FIELD(marks, block.entities[row], "marks").items[0]] = block.entities[row];
        }
    }
}

TEST(components_follow_an_edit_of_their_struct_by_field_name) {
    start_toybox("'toybox': {'toys': 100}");
    gft_entity toys[TOYS] = {0};
    list_toys(toys);
    gft_test_step(5);
    swap_toybox(2, "module.reloaded");
    gft_test_step(5);
    for (int i = 0; i < TOYS; i++) {
        assert_near(FIELD(double, toys[i], "ticks"), steps(), 0);
        assert_near(FIELD(float, toys[i], "speed"), i % 2 ? 12 : 5, 0);
        assert_int_equal(FIELD(int, toys[i], "lives"), 3);
        assert_int_equal(FIELD(marks, toys[i], "marks").items[0], i);
    }
    gft_ecs->destroy(toys[0]);
    assert_lacks(gft_test_log(), "error");
}

TEST(a_reload_that_fails_after_migrating_puts_the_components_back) {
    start_toybox("'toybox': {'toys': 100}");
    gft_entity toys[TOYS] = {0};
    list_toys(toys);
    swap_toybox(3, "module.rejected");
    assert_contains(gft_test_log(), "this build is broken");
    gft_test_step(5);
    for (int i = 0; i < TOYS; i++) {
        assert_near(FIELD(int, toys[i], "count"), steps(), 0);
        assert_near(FIELD(float, toys[i], "speed"), i % 2 ? 12 : 2, 0);
        assert_int_equal(FIELD(marks, toys[i], "marks").items[0], i);
    }
    assert_true(gft_ecs->alive(gft_ecs->create()));
}

TEST(a_fault_in_a_system_leaves_the_world_usable_in_the_old_layout) {
    start_toybox("'toybox': {'toys': 100}");
    gft_entity toys[TOYS] = {0};
    list_toys(toys);
    gft_test_step(3);
    swap_toybox(5, "module.rolled_back");
    const int count = FIELD(int, toys[7], "count");
    assert_true(count >= 3);
    gft_test_step(5);
    assert_int_equal(FIELD(int, toys[7], "count"), count + 5);
    assert_int_equal(FIELD(marks, toys[7], "marks").items[0], 7);
    assert_true(gft_ecs->alive(gft_ecs->create()));
}

TEST(a_scene_is_still_applied_as_a_difference_after_two_edits_of_a_struct) {
    sandbox_write_json("toys.scene.json",
                       "{'entities': [{'name': 'top', 'Toy': {'count': 1000, 'marks': [4]}}]}");
    start_toybox("'scene': {'file': 'toys.scene.json'}");
    gft_test_step(1);
    const gft_entity top = gft_scene->find("top");
    swap_toybox(2, "module.reloaded");

    // The file was parsed for the first layout.
    const gft_scene_file again = gft_scene->load("toys.scene.json");
    gft_scene->set_parent(top, gft_scene->spawn("shelf"), NULL);
    assert_near(FIELD(double, gft_scene->find("top"), "ticks"), 1000, 0);
    assert_int_equal(FIELD(marks, gft_scene->find("top"), "marks").items[0], 4);
    gft_scene->unload(again);

    swap_toybox(4, "module.reloaded");
    sandbox_edit("toys.scene.json", "\"count\": 1000", "\"beats\": 1000, \"lives\": 9");
    gft_test_until(FIELD(int, top, "lives") == 9);
    assert_near(FIELD(double, top, "beats"), 1000 + steps(), 0);
    assert_int_equal(FIELD(marks, top, "marks").items[0], 4);
}

TEST(a_prefabs_instances_old_and_new_follow_an_edit_of_a_struct_and_then_of_the_file) {
    sandbox_write_json("toy.prefab.json", "{'entities': [{'Toy': {'count': 1000, 'marks': [4]}}]}");
    start_toybox("");
    const gft_entity old = gft_scene->instantiate("toy.prefab.json");
    swap_toybox(2, "module.reloaded");
    const gft_entity fresh = gft_scene->instantiate("toy.prefab.json");
    assert_near(FIELD(double, fresh, "ticks"), 1000, 0);
    assert_int_equal(FIELD(marks, fresh, "marks").items[0], 4);
    sandbox_edit("toy.prefab.json", "\"count\": 1000", "\"ticks\": 1000, \"lives\": 9");
    gft_test_until(FIELD(int, fresh, "lives") == 9);
    assert_int_equal(FIELD(int, old, "lives"), 9);
    assert_near(FIELD(double, old, "ticks"), 1000 + steps(), 0);
    assert_lacks(gft_test_log(), "error");
}

TEST(a_prefab_is_still_applied_as_a_difference_after_two_edits_of_a_struct) {
    sandbox_write_json("toy.prefab.json", "{'entities': [{'Toy': {'count': 1000}}]}");
    start_toybox("");
    const gft_entity toy = gft_scene->instantiate("toy.prefab.json");
    swap_toybox(2, "module.reloaded");
    gft_test_step(2);
    swap_toybox(4, "module.reloaded");
    gft_test_step(2);
    sandbox_edit("toy.prefab.json", "\"count\": 1000", "\"beats\": 1000, \"lives\": 9");
    gft_test_until(FIELD(int, toy, "lives") == 9);
    assert_near(FIELD(double, toy, "beats"), 1000 + steps(), 0);
}

TEST(a_new_instance_has_the_defaults_of_a_module_that_came_back_edited) {
    const char *source = CODE(GFT_STRUCT(Toy, (int, lives, LIVES)); GFT_MODULE(toys, uses(ecs)););
    sandbox_write_json("toy.prefab.json", "{'entities': [{'Toy': {}}]}");
    assert_int_equal(try_compile("toys", source, "-DLIVES=3").status, 0);
    engine_start("{" MODULES ", 'toys']}");
    assert_int_equal(FIELD(int, gft_scene->instantiate("toy.prefab.json"), "lives"), 3);
    sandbox_write_json("graft.json", "{" MODULES "]}");
    gft_test_await_news("module.removed");
    assert_int_equal(try_compile("toys", source, "-DLIVES=5").status, 0);
    sandbox_write_json("graft.json", "{" MODULES ", 'toys']}");
    gft_test_until(gft_types->find("Toy", NULL));
    gft_test_step(1);
    assert_int_equal(FIELD(int, gft_scene->instantiate("toy.prefab.json"), "lives"), 5);
}

TEST(a_module_that_leaves_takes_its_entities_and_its_scenes) {
    sandbox_write_json("toys.scene.json", "{'entities': [{'name': 'top'}]}");
    start_toybox("'toybox': {'toys': 10, 'scene': 'toys.scene.json'}");
    const gft_entity mine = gft_scene->spawn("mine");
    assert_true(gft_scene->set_parent(mine, gft_scene->find("odd"), NULL));
    sandbox_write_json("toys.scene.json", "{'entities': [{'name': 'top'}, {'name': 'later'}]}");
    gft_test_until(gft_ecs->count() == 13);
    sandbox_write_json("graft.json", "{" MODULES "]}");
    gft_test_await_news("module.removed");
    gft_test_step(1);
    assert_int_equal(gft_ecs->count(), 1);
    assert_true(gft_ecs->alive(gft_scene->find("mine")));
}

TEST(a_component_follows_a_module_that_comes_back_edited) {
    start_toybox("");
    const gft_entity mine = gft_ecs->create();
    gft_ecs->add(mine, gft_types->find("Toy", NULL));
    FIELD(float, mine, "speed") = 7;
    sandbox_write_json("graft.json", "{" MODULES "]}");
    gft_test_await_news("module.removed");
    sandbox_install("toybox", 2);
    sandbox_write_json("graft.json", "{" MODULES ", 'toybox']}");
    gft_test_until(gft_types->find("Toy", NULL));
    assert_near(FIELD(float, mine, "speed"), 7, 0);
    assert_int_equal(FIELD(int, mine, "lives"), 3);
}

static void swap_builtin(const char *module) {
    const char *file = sandbox_format("%s" DOT_LIBRARY, module);
    const gft_bytes library = sandbox_read_bytes(file);
    sandbox_write_bytes(file, (gft_bytes){library.data, library.size + 1}); // with its terminator
    assert_contains(gft_test_await_news("module.reloaded"), module);
}

static void start_on_private_copies(void) {
    sandbox_copy(TEST_MODULE_DIR "/ecs" DOT_LIBRARY, "ecs" DOT_LIBRARY);
    sandbox_copy(TEST_MODULE_DIR "/scene" DOT_LIBRARY, "scene" DOT_LIBRARY);
    sandbox_write_json("toys.scene.json",
                       "{'entities': [{'name': 'top', 'Toy': {}, 'transform': {'scale': 2},"
                       " 'children': [{'name': 'tip', 'transform': {'position': 1}}]}]}");
    start_toybox("'toybox': {'toys': 100}, 'scene': {'file': 'toys.scene.json'}");
    gft_test_step(3);
}

static const char *dump_and_stop(void) {
    assert_true(gft_scene->dump(sandbox_path("dump.json"), NULL));
    assert_lacks(gft_test_log(), "error");
    assert_true(gft_test_stop());
    return sandbox_read("dump.json");
}

TEST(swapping_ecs_and_scene_changes_no_byte_of_the_dump) {
    start_on_private_copies();
    swap_builtin("ecs");
    swap_builtin("scene");
    gft_test_step(3);
    const int frames = (int)steps();
    const char *swapped = dump_and_stop();
    assert_contains(swapped, sandbox_format("\"count\": %d", frames));
    start_on_private_copies();
    gft_test_step(frames - 3);
    assert_string_equal(dump_and_stop(), swapped);
}

TEST(swapped_ecs_and_scene_still_follow_saves_and_migrate) {
    start_on_private_copies();
    const gft_entity top = gft_scene->find("top"), tip = gft_scene->find("top/tip");
    swap_builtin("scene");
    swap_builtin("ecs");
    swap_toybox(2, "module.reloaded");
    sandbox_edit("toys.scene.json", "\"scale\": 2", "\"scale\": 3");
    gft_test_until(gft_get(tip, gft_world_transform)->matrix.rows[0].w > 2.5f);
    assert_near(FIELD(double, top, "ticks"), steps(), 0);
}

TEST(a_scene_that_named_an_unknown_field_loads_when_a_rebuild_adds_it) {
    sandbox_write_json("toys.scene.json", "{'entities': [{'name': 'top', 'Toy': {'lives': 9}}]}");
    start_toybox("'scene': {'file': 'toys.scene.json'}");
    gft_test_await_news("resource.failed");
    swap_toybox(2, "module.reloaded");
    gft_test_until(gft_ecs->count() == 1);
    assert_int_equal(FIELD(int, gft_scene->find("top"), "lives"), 9);
}

static gft_resource_info info_of(gft_scene_file file) {
    return gft_resource->info(gft_handle_of(file));
}

TEST(a_scene_whose_prefab_named_an_unknown_field_loads_when_a_rebuild_adds_it) {
    sandbox_write_json("toy.prefab.json", "{'entities': [{'name': 'top', 'Toy': {'lives': 9}}]}");
    sandbox_write_json("toys.scene.json", "{'entities': [{'prefab': 'toy.prefab.json'}]}");
    start_toybox("'scene': {'file': 'toys.scene.json'}");
    gft_test_await_news("resource.failed");
    swap_toybox(2, "module.reloaded");
    gft_test_until(gft_ecs->count() == 1);
    assert_int_equal(FIELD(int, gft_scene->find("top"), "lives"), 9);
}

TEST(a_rebuild_reloads_the_scenes_with_unknown_components_whatever_their_errors_say) {
    sandbox_write_json("skips.scene.json", "{'entities': [{'Teleporter': {}}]}");
    sandbox_write_json("lost.scene.json", "{'entities': [{'parent': 'a: unknown place'}]}");
    start_toybox("'scene': {'skip_unknown_components': true}");
    gft_test_step(1);
    const gft_scene_file skips = gft_scene->load("skips.scene.json");
    const gft_scene_file lost = gft_scene->load("lost.scene.json");
    assert_contains(info_of(lost).error, ": unknown ");
    const uint32_t version = info_of(skips).version;
    swap_toybox(2, "module.reloaded");
    gft_test_until(info_of(skips).version != version &&
                   gft_resource->progress().done == gft_resource->progress().total);
    assert_int_equal(count_of(gft_test_log(), "Failed to load lost.scene.json"), 1);
}

TEST(sparse_components_follow_an_edit_and_come_back_from_a_failed_one) {
    start_toybox("'toybox': {'toys': 100}");
    gft_entity toys[TOYS] = {0};
    list_toys(toys);
    gft_ecs->make_sparse(gft_types->find("Toy", NULL));
    swap_toybox(3, "module.rejected");
    swap_toybox(2, "module.reloaded");
    for (int i = 0; i < TOYS; i++) {
        assert_near(FIELD(double, toys[i], "ticks"), steps(), 0);
        assert_int_equal(FIELD(marks, toys[i], "marks").items[0], i);
    }
}

TEST(a_save_migrates_and_keeps_the_components_of_a_module_that_was_absent) {
    const char *path = sandbox_path("toys.save");
    start_toybox("'toybox': {'toys': 100}");
    gft_entity toys[TOYS] = {0};
    list_toys(toys);
    gft_test_step(5);
    assert_true(gft_scene->save(path, NULL) && gft_test_stop());

    engine_start("{" MODULES "]}");
    assert_true(gft_scene->open_save(path, NULL));
    gft_test_step(1);
    assert_true(gft_scene->save(path, NULL) && gft_test_stop());

    sandbox_install("toybox", 2);
    engine_start("{" MODULES ", 'toybox']}");
    assert_true(gft_scene->open_save(path, NULL));
    for (int i = 0; i < TOYS; i++) {
        assert_near(FIELD(double, toys[i], "ticks"), 5, 0);
        assert_near(FIELD(float, toys[i], "speed"), i % 2 ? 12 : 2, 0); // not the new default
        assert_int_equal(FIELD(int, toys[i], "lives"), 3);
        assert_int_equal(FIELD(marks, toys[i], "marks").items[0], i);
    }
    assert_lacks(gft_test_log(), "error");
}

TEST(a_components_resource_outlasts_a_migration_and_goes_when_its_module_cannot_return) {
    const char *source = CODE(
        GFT_STRUCT(Sign, FIELDS);
        static void init(void) {
            const gft_scene_file file = gft_scene_file_load("text.scene.json");
            gft_add(gft_ecs->create(), Sign)->file = file;
            gft_resource->release(gft_handle_of(file));
        } GFT_MODULE(signs, uses(ecs), uses(resource), init););
    sandbox_write_json("text.scene.json", "{'entities': []}");
    assert_int_equal(try_compile("signs", source, "-DFIELDS=(gft_scene_file,file)").status, 0);
    engine_start("{" MODULES ", 'signs']}");
    const gft_handle file = gft_resource->next((gft_handle){0});
    assert_int_equal(
        try_compile("signs", source, "-DFIELDS=(double,x),(gft_scene_file,file)").status, 0);
    gft_test_await_news("module.reloaded");
    gft_test_step(2);
    assert_int_equal(gft_resource->info(file).references, 1);
    sandbox_write_json("graft.json", "{" MODULES "]}");
    gft_test_await_news("module.removed");
    gft_test_step(1);
    assert_int_equal(gft_resource->info(file).references, 1);
    gft_host->reset("signs");
    gft_test_step(1);
    assert_int_equal(gft_resource->info(file).references, 0);
}

TEST(a_module_that_comes_and_goes_adds_nothing_to_the_ecs) {
    start_toybox("'toybox': {'toys': 10}");
    size_t live[6];
    for (size_t i = 0; i < GFT_COUNT(live); i++) {
        sandbox_write_json("graft.json", "{" MODULES "]}");
        gft_test_await_news("module.removed");
        gft_test_until(gft_ecs->count() == 0);
        sandbox_write_json("graft.json",
                           "{" MODULES ", 'toybox'], 'settings': {'toybox': {'toys': 10}}}");
        gft_test_until(gft_ecs->count() == 10);
        gft_test_step(2);
        assert_string_equal(gft_host->module_name(gft_ecs->owner(gft_scene->find("odd"))),
                            "toybox");
        live[i] = gft_memory->module_usage("ecs").live;
    }
    assert_int_equal(live[GFT_COUNT(live) - 1], live[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(components_follow_an_edit_of_their_struct_by_field_name),
        WITH_ENGINE(a_reload_that_fails_after_migrating_puts_the_components_back),
        WITH_ENGINE(a_fault_in_a_system_leaves_the_world_usable_in_the_old_layout),
        WITH_ENGINE(a_scene_is_still_applied_as_a_difference_after_two_edits_of_a_struct),
        WITH_ENGINE(
            a_prefabs_instances_old_and_new_follow_an_edit_of_a_struct_and_then_of_the_file),
        WITH_ENGINE(a_prefab_is_still_applied_as_a_difference_after_two_edits_of_a_struct),
        WITH_ENGINE(a_new_instance_has_the_defaults_of_a_module_that_came_back_edited),
        WITH_ENGINE(a_module_that_leaves_takes_its_entities_and_its_scenes),
        WITH_ENGINE(a_component_follows_a_module_that_comes_back_edited),
        WITH_ENGINE(swapping_ecs_and_scene_changes_no_byte_of_the_dump),
        WITH_ENGINE(swapped_ecs_and_scene_still_follow_saves_and_migrate),
        WITH_ENGINE(a_scene_that_named_an_unknown_field_loads_when_a_rebuild_adds_it),
        WITH_ENGINE(a_scene_whose_prefab_named_an_unknown_field_loads_when_a_rebuild_adds_it),
        WITH_ENGINE(a_rebuild_reloads_the_scenes_with_unknown_components_whatever_their_errors_say),
        WITH_ENGINE(sparse_components_follow_an_edit_and_come_back_from_a_failed_one),
        WITH_ENGINE(a_save_migrates_and_keeps_the_components_of_a_module_that_was_absent),
        WITH_ENGINE(
            a_components_resource_outlasts_a_migration_and_goes_when_its_module_cannot_return),
        WITH_ENGINE(a_module_that_comes_and_goes_adds_nothing_to_the_ecs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(types), uses(frame), uses(resource), uses(memory));
