// The commands that edit a level, keep the edits in its files, and undo them.
#include "commanding.h"
#include "support/swap.h"

GFT_STRUCT(Foe, (int, hp, 100), (int, armor), (gft_entity, target), (array(int), loot));
GFT_STRUCT(Rules, (float, speed, 2), (int, lives, 3));
GFT_STATE(Game, game, (int, score), (int, updates));

#define LEVEL "level.scene.json"
#define TANK "tank.prefab.json"

static const char yard[] =
    "// The yard\n"
    "{'entities': [\n"
    "    {'name': 'wall', 'transform': {'position': [1, 0, 0], 'scale': 2}, 'light': {'color': "
    "'#f80'}},\n"
    "    {'name': 'orc', 'Foe': {'hp': 50, 'target': 'boss/turret'}}, // angry\n"
    "    {'name': 'boss', 'prefab': 'tank.prefab.json', 'transform': {'position': [0, 0, 4]}}\n"
    "]}\n";
static const char tank[] = "{'entities': [{'name': 'tank', 'Foe': {'armor': 9}, 'children': [\n"
                           "  {'name': 'turret', 'light': {'range': 8}}\n]}]}";

static void start_as(gft_runtime_desc desc) {
    desc.struct_size = sizeof desc;
    desc.options.fps = 100000; // or held frames would keep to the clock
    swap_prepare("inspect");
    engine_start_as("{'modules': ['memory', 'resource', 'image', 'material', 'model', 'ecs', "
                    "'scene', 'tuning', 'inspect'],\n"
                    " 'settings': {'scene': {'file': '" LEVEL "'}}}",
                    desc);
    gft_test_step(2);
}

static void start_with(const char *level) {
    sandbox_write_json(LEVEL, level);
    sandbox_write_json(TANK, tank);
    start_as((gft_runtime_desc){.timeline = true});
}

static void start_editing(const char *level) {
    start_with(level);
    gft_inspect->watch_levels();
    command("edit", "{}");
    gft_test_step(2);
}

static void update(void) {
    game->updates++;
}

static Foe *foe(const char *path) {
    return gft_get(entity_at(path), Foe);
}

// The yard with one part replaced.
static const char *yard_with(const char *old_text, const char *new_text) {
    const char *at = strstr(yard, old_text);
    REQUIRE(at);
    return sandbox_format("%.*s%s%s", (int)(at - yard), yard, new_text, at + strlen(old_text));
}

TEST(keep_writes_what_was_set_and_nothing_that_the_game_changed) {
    start_with(yard);
    foe("orc")->armor = 7;
    set_components("orc", "'Foe': {'hp': 60}");
    set_components(
        "wall", "'transform': {'scale': 3, 'rotation': [0, 45, 0]}, 'light': {'color': '#00ff88'}");
    assert_file(LEVEL, yard);
    assert_contains(command("unkept", "{}"), "'name': 'orc', 'component': 'Foe'");
    foe("orc")->hp = 12;
    command("keep", "{'entity': 'orc'}");
    assert_file(LEVEL, yard_with("50", "60"));
    gft_test_step(20);
    assert_int_equal(foe("orc")->hp, 12);
    assert_int_equal(foe("orc")->armor, 7);
    command("keep", "{}");
    assert_file_has(LEVEL, "{'position': [1, 0, 0], 'scale': 3, 'rotation': [0, 45, 0]}, 'light': "
                           "{'color': '#0f8'}},\n");
    assert_int_equal(gft_inspect->edits().unkept, 0);
    assert_lacks(gft_test_log(), "error");
}

TEST(one_part_of_a_vector_and_a_value_that_the_game_had_already_are_kept) {
    start_with(yard);
    gft_get(entity_at("wall"), gft_transform)->position = (gft_vec3){7, 8, 9};
    foe("orc")->hp = 1;
    command("set", "{'entity': 'wall', 'within': 'position.z', 'components': {'transform': 5}}");
    set_components("orc", "'Foe': {'hp': 1}");
    command("keep", "{}");
    assert_file_has(LEVEL, "[1, 0, 5]");
    assert_file_has(LEVEL, "'hp': 1,");
}

TEST(set_and_keep_are_each_one_step_of_undo) {
    start_with(yard);
    set_components("orc", "'Foe': {'hp': 60}, 'light': {}");
    command("keep", "{'entity': 'orc'}");
    const char *kept = swap_quotes(sandbox_read(LEVEL));
    foe("orc")->armor = 7;
    assert_contains(command("undo", "{}"), "'keep'");
    assert_file(LEVEL, yard);
    gft_test_step(20);
    assert_int_equal(foe("orc")->hp, 60);
    assert_true(gft_inspect->is_unkept(entity_at("orc")));
    command("undo", "{}");
    assert_int_equal(foe("orc")->hp, 50);
    assert_int_equal(foe("orc")->armor, 7);
    assert_null(gft_read(entity_at("orc"), gft_light));
    assert_contains(try_command("undo", "{}"), "nothing to undo");
    command("redo", "{}");
    assert_file(LEVEL, yard);
    command("redo", "{}");
    assert_file(LEVEL, kept);
    assert_int_equal(foe("orc")->hp, 60);
    command("set", "{'module': 'test', 'state': {'score': 5}}");
    command("undo", "{}");
    assert_int_equal(game->score, 0);
}

TEST(an_edit_is_reverted_alone) {
    start_with(yard);
    set_components("orc", "'Foe': {'hp': 60}, 'transform': {'scale': 4}");
    foe("orc")->armor = 7;
    command("revert", "{'entity': 'orc', 'component': 'Foe'}");
    assert_int_equal(foe("orc")->hp, 50);
    assert_int_equal(foe("orc")->armor, 7);
    command("keep", "{}");
    assert_file(LEVEL, yard_with("'orc', ", "'orc', 'transform': {'scale': 4}, "));
}

TEST(a_change_within_an_instance_is_an_override_or_goes_to_the_prefab) {
    start_with(yard);
    const gft_entity other = gft_scene->instantiate(TANK);
    set_components("boss/turret", "'light': {'range': 3}");
    set_components("boss", "'Foe': null");
    command("keep", "{}");
    assert_file_has(LEVEL,
                    "[0, 0, 4]}, 'Foe': null, 'overrides': {'turret': {'light': {'range': 3}}}}\n");
    assert_file(TANK, tank);
    command("drop_overrides", "{'entity': 'boss'}");
    assert_int_equal(foe("boss")->armor, 9);
    set_components("boss/turret", "'light': {'range': 5}");
    command("keep", "{'entity': 'boss/turret', 'prefab': true}");
    assert_file_has(TANK, "'range': 5");
    assert_near(gft_read(entity_at("tank/turret"), gft_light)->range, 5, 0);
    command("keep", "{}");
    assert_file(LEVEL, yard);
    set_components(id_of(other), "'Foe': {'hp': 3}");
    assert_contains(try_command("keep", "{'entity': 'tank'}"), "keep it with 'prefab': true");
    command("keep", "{'entity': 'tank', 'prefab': true}");
    assert_int_equal(foe("boss")->hp, 3);
    assert_contains(try_command("delete", "{'entities': 'boss/turret'}"),
                    "is a part of tank.prefab.json");
}

TEST(an_edit_elsewhere_survives_or_is_a_conflict_by_name) {
    start_with(yard);
    set_components("orc", "'Foe': {'hp': 60}");
    sandbox_write_json(LEVEL,
                       yard_with("{'name': 'orc', ", "{'name': 'rat'},\n    {'name': 'chief', "));
    command("keep", "{'entity': 'orc'}");
    assert_file(LEVEL, yard_with("{'name': 'orc', 'Foe': {'hp': 50",
                                 "{'name': 'rat'},\n    {'name': 'chief', 'Foe': {'hp': 60"));
    sandbox_edit(LEVEL, "The yard", "The court");
    command("undo", "{}");
    assert_file_has(LEVEL, "The court");
    assert_file_has(LEVEL, "'hp': 50");
    sandbox_edit(LEVEL, "50", "55");
    const char *text = sandbox_read(LEVEL);
    assert_contains(try_command("keep", "{}"),
                    "the Foe.hp of 'chief' has been changed there meanwhile");
    assert_string_equal(sandbox_read(LEVEL), text);
    set_components("chief", "'Foe': {'hp': 70}");
    sandbox_write(LEVEL, "{\"entities\": [");
    assert_contains(try_command("keep", "{}"), "cannot be edited until it loads");
    sandbox_write(LEVEL, text);
    command("keep", "{}");
    assert_file_has(LEVEL, "'hp': 70");
}

TEST(a_draft_takes_in_what_is_saved_elsewhere) {
    start_editing(yard);
    set_components("orc", "'Foe': {'hp': 60}");
    command("duplicate", "{'entities': 'wall'}");
    sandbox_edit(LEVEL, "[0, 0, 4]", "[0, 0, 5]");
    gft_test_until(gft_read(entity_at("boss"), gft_transform)->position.z == 5);
    assert_int_equal(foe("orc")->hp, 60);
    sandbox_edit(LEVEL, "50", "55");
    assert_contains(try_command("keep", "{}"), "entities['orc'].Foe.hp has been changed meanwhile");
    assert_contains(command("unkept", "{}"), "'conflict'");
    sandbox_edit(LEVEL, "55", "50");
    command("keep", "{}");
    assert_file_has(LEVEL, "'wall2'");
    assert_file_has(LEVEL, "[0, 0, 5]");
    assert_file_has(LEVEL, "'hp': 60");
}

TEST(references_follow_renames_moves_copies_and_deletions) {
    start_editing("{'entities': [\n"
                  "  {'name': 'a', 'Foe': {'target': 'b/c'}},\n"
                  "  {'name': 'b', 'transform': {'position': [1, 0, 0]}, 'Foe': {'target': '#3'}, "
                  "'children': [{'name': 'c'}]},\n"
                  "  {'name': 'd', 'parent': 'b/c', 'Foe': {'target': 'a'}}\n]}");
    command("rename", "{'entity': 'b', 'name': 'e'}");
    command("duplicate", "{'entities': 'e'}");
    command("reparent", "{'entities': 'a', 'parent': 'e2/c'}");
    command("keep", "{}");
    assert_file(LEVEL, "{'entities': [\n"
                       "  {'name': 'e', 'transform': {'position': [1, 0, 0]}, 'Foe': {'target': "
                       "'#2'}, 'children': [{'name': 'c'}]},\n"
                       "  {'name': 'e2', 'transform': {'position': [1, 0, 0]}, 'Foe': {'target': "
                       "'#4'}, 'children': [{'name': 'c', 'children': [{'name': 'a', 'transform': "
                       "{'position': [-1, 0, 0]}, 'Foe': {'target': 'e/c'}}]}]},\n"
                       "  {'name': 'd', 'parent': 'e/c', 'Foe': {'target': 'e2/c/a'}},\n"
                       "  {'name': 'd', 'parent': 'e2/c', 'Foe': {'target': 'e2/c/a'}}\n]}");
    command("delete", "{'entities': ['e/c']}");
    assert_true(gft_is_null(foe("e2/c/a")->target));
    assert_int_equal(gft_ecs->count(), 5);
    assert_contains(try_command("reparent", "{'entities': 'e2', 'parent': 'e2/c'}"),
                    "below itself");
}

TEST(entities_are_added_and_made_into_prefabs) {
    start_editing(yard);
    command("add", "{'name': 'crate', 'components': {'drawable': {'model': 'models/cube.obj'}, "
                   "'transform': {'position': [2, 0, 0]}}}");
    command("add",
            "{'prefab': '" TANK "', 'components': {'Foe': {'armor': 9, 'target': 'crate'}}}");
    command("add", "{'name': 'flag', 'parent': 'boss/turret'}");
    assert_contains(try_command("add", "{'prefab': 'nothing.prefab.json'}"), "no such file");
    assert_contains(try_command("make_prefab", "{'entities': 'tank', 'name': 'x'}"),
                    "names 'crate', which is not a part of it");
    assert_contains(try_command("make_prefab", "{'entities': 'crate', 'name': 'tank'}"), "already");
    command("keep", "{}");
    const char *added =
        yard_with("}}\n]", "}},\n"
                           "    {'name': 'crate', 'transform': {'position': [2, 0, 0]}, "
                           "'drawable': {'model': 'models/cube.obj'}},\n"
                           "    {'prefab': 'tank.prefab.json', 'Foe': {'target': 'crate'}},\n"
                           "    {'name': 'flag', 'parent': 'boss/turret'}\n]");
    assert_file(LEVEL, added);
    command("make_prefab", "{'entities': ['crate', 'tank'], 'name': 'convoy'}");
    command("make_prefab", "{'entities': 'boss', 'name': 'flagship'}");
    command("keep", "{'undoable': false}");
    assert_file("convoy.prefab.json",
                "{'entities': [\n    {'name': 'convoy', 'children': [\n"
                "        {'name': 'crate', 'transform': {'position': [1, 0, 0]}, 'drawable': "
                "{'model': 'models/cube.obj'}},\n"
                "        {'prefab': 'tank.prefab.json', 'transform': {'position': [-1, 0, 0]}, "
                "'Foe': {'target': 'convoy/crate'}}\n"
                "    ]}\n]}\n");
    assert_file_has(
        LEVEL, "{'name': 'boss', 'prefab': 'flagship.prefab.json', 'transform': {'position': [0, "
               "0, 4]}},\n"
               "    {'prefab': 'convoy.prefab.json', 'transform': {'position': [1, 0, 0]}}\n]");
    assert_true(gft_same(foe("orc")->target, gft_scene->parent(entity_at("boss/turret/flag"))));
    command("undo", "{}");
    command("undo", "{}");
    command("keep", "{}");
    assert_file(LEVEL, added);
    command("make_prefab", "{'entities': 'crate', 'name': 'cargo'}");
    assert_file_has("cargo.prefab.json", "cube.obj");
    command("undo", "{}");
    assert_int_equal(gft_platform->entry_kind(sandbox_path("cargo.prefab.json")),
                     GFT_ENTRY_MISSING);
}

TEST(materials_tuning_files_and_settings_are_edited_in_the_same_way) {
    sandbox_write_json("gold.material.json",
                       "{ 'base_color': '#FC0', /* shiny */ 'roughness': 0.20 }");
    sandbox_write_json("rules.json", "{\n\t'speed': 1.0\n}\n");
    start_with(yard);
    const gft_material gold = gft_material_load("gold.material.json");
    assert_near(gft_tuned(Rules, "rules.json")->speed, 1, 0);
    command("set_file",
            "{'file': 'gold.material.json', 'values': {'base_color': '#ff0000', 'metallic': 1}}");
    command("set_file", "{'file': 'rules.json', 'values': {'speed': 4, 'lives': 9}}");
    command("set_file", "{'module': 'scene', 'values': {'interpolate': false}}");
    assert_contains(
        try_command("set_file", "{'file': 'gold.material.json', 'values': {'metallic': 2}}"),
        "metallic");
    assert_near(gft_material_get(gold)->metallic, 1, 0);
    assert_int_equal(gft_tuned(Rules, "rules.json")->lives, 9);
    gft_test_until(
        strstr(command("get", "{'module': 'scene', 'settings': true}"), "'interpolate': false"));
    assert_file("rules.json", "{\n\t'speed': 1.0\n}\n");
    command("keep", "{'file': 'rules.json'}");
    assert_file("rules.json", "{\n\t'speed': 4.0,\n\t'lives': 9\n}\n");
    assert_int_equal(gft_inspect->edits().unkept, 2);
    command("keep", "{}");
    assert_file("gold.material.json",
                "{ 'base_color': '#F00', /* shiny */ 'roughness': 0.20, 'metallic': 1 }");
    assert_file_has("graft.json", "{'file': '" LEVEL "', 'interpolate': false}");
}

TEST(editing_shows_the_files_and_play_begins_from_the_levels_start) {
    start_with(yard);
    gft_inspect->watch_levels();
    gft_test_step(1);
    game->score = 5;
    foe("boss")->hp = 1;
    gft_scene->destroy(entity_at("wall"));
    gft_scene->spawn("bullet");
    set_components("orc", "'Foe': {'armor': 3}");
    command("edit", "{}");
    gft_test_step(2);
    const int updates = game->updates;
    gft_test_step(5);
    assert_int_equal(game->updates, updates);
    assert_true(game->score == 0 && foe("boss")->hp == 100 &&
                gft_is_null(gft_scene->find("bullet")));
    assert_int_equal(foe("orc")->armor, 3);
    command("duplicate", "{'entities': 'wall'}");
    set_components("wall2", "'Foe': {'hp': 4}");
    command("play", "{}");
    gft_test_step(3);
    assert_true(game->updates > updates && foe("wall2")->hp == 4 && foe("orc")->armor == 3);
    game->score = 8;
    set_components("wall2", "'Foe': {'hp': 6}");
    command("edit", "{}");
    gft_test_step(2);
    command("revert", "{'entity': 'orc'}");
    assert_true(game->score == 0 && foe("wall2")->hp == 6 && foe("orc")->armor == 0);
    assert_file(LEVEL, yard);
    command("play", "{'resume': true}");
    gft_test_step(3);
    assert_int_equal(game->score, 8);
    assert_int_equal(gft_timeline->status().mode, GFT_TIMELINE_LIVE);
    assert_lacks(gft_test_log(), "error");
}

TEST(a_level_is_reset_to_what_its_file_says) {
    start_with(yard);
    gft_scene->destroy(entity_at("boss"));
    foe("orc")->hp = 1;
    command("reset_levels", "{}");
    assert_int_equal(foe("orc")->hp, 50);
    assert_true(gft_same(foe("orc")->target, entity_at("boss/turret")));
}

static int stated_hp(const char *path, gft_statement statement) {
    const Foe *stated = gft_inspect->stated(entity_at(path), gft_type_of(Foe), statement);
    REQUIRE(stated);
    return stated->hp;
}

TEST(several_entities_are_set_at_once_and_differ_from_their_file_until_they_are_kept) {
    start_editing(yard);
    command("set", "{'entities': ['orc', 'boss'], 'components': {'Foe': {'hp': 7}}}");
    set_components("orc", "'Foe': {'hp': 8}");
    gft_test_step(2);
    assert_int_equal(stated_hp("orc", GFT_STATED_BY_FILE), 50);
    assert_int_equal(stated_hp("orc", GFT_STATED_BY_EDITS), 8);
    assert_int_equal(stated_hp("boss", GFT_STATED_BY_EDITS), 7);
    assert_int_equal(stated_hp("boss", GFT_STATED_BY_PREFAB), 100);
    assert_true(gft_inspect->is_unkept(entity_at("orc")));
    assert_false(gft_inspect->is_unkept(entity_at("wall")));
    command("keep", "{}");
    gft_test_step(2);
    assert_int_equal(stated_hp("orc", GFT_STATED_BY_FILE), 8);
    assert_false(gft_inspect->is_unkept(entity_at("orc")));
}

static const char lights[] =
    "{'entities': [{'light': {'range': 1}}, {'light': {'range': 2}}, {'light': {'range': 2}}]}";

static gft_entity entry_numbered(uint32_t number) {
    gft_scene_origin level;
    REQUIRE(gft_scene_files->level_at(0, &level));
    return gft_scene_files->entity(&level, number);
}

static void command_for(const char *name, gft_entity entity) {
    command(name, sandbox_format("{'entities': ['%s']}", id_of(entity)));
}

TEST(siblings_with_no_names_stay_themselves_and_keep_their_edits) {
    start_with(lights);
    const gft_entity first = entry_numbered(1), second = entry_numbered(2),
                     third = entry_numbered(3);
    command_for("duplicate", first);
    assert_true(gft_same(entry_numbered(3), second) && gft_same(entry_numbered(4), third));
    command("undo", "{}");
    set_components(id_of(third), "'light': {'intensity': 77}");
    command_for("delete", second);
    command_for("delete", first);
    assert_true(!gft_ecs->alive(first) && !gft_ecs->alive(second) && gft_ecs->alive(third));
    command("keep", "{}");
    assert_file(LEVEL, "{'entities': [{'light': {'range': 2, 'intensity': 77}}]}");
}

TEST(undo_leaves_a_new_prefab_that_a_kept_level_names) {
    start_editing(yard);
    command("make_prefab", "{'entities': ['wall'], 'name': 'wall'}");
    command("keep", "{'undoable': false}");
    command("undo", "{}");
    assert_file_has(LEVEL, "wall.prefab.json");
    assert_file_has("wall.prefab.json", "#f80");
    command("keep", "{}");
    assert_file(LEVEL, yard);
}

TEST(revert_and_keep_take_only_what_they_are_asked_for) {
    start_with(yard);
    set_components("orc", "'Foe': {'hp': 60}");
    command("revert", "{'file': '" LEVEL "'}");
    assert_int_equal(foe("orc")->hp, 50);
    set_components("orc", "'Foe': {'hp': 60}");
    command("keep", "{'file': '" LEVEL "'}");
    assert_file(LEVEL, yard_with("50", "60"));
    command("edit", "{}");
    gft_test_step(2);
    set_components("orc", "'Foe': {'hp': 70}, 'light': {}");
    set_components("boss", "'Foe': {'hp': 1}");
    assert_contains(try_command("revert", "{'component': 'Foe'}"), "needs an 'entity'");
    assert_contains(try_command("revert", "{'entity': 'wall'}"), "no edited values");
    command("revert", "{'entity': 'orc'}");
    assert_true(foe("orc")->hp == 60 && foe("boss")->hp == 1);
    assert_null(gft_read(entity_at("orc"), gft_light));
    command("undo", "{}");
    assert_int_equal(foe("orc")->hp, 70);
}

TEST(an_edit_that_is_undone_while_editing_is_gone_from_the_resumed_game) {
    start_with(yard);
    gft_inspect->watch_levels();
    gft_test_step(2);
    set_components("boss", "'Foe': {'hp': 1}");
    set_components("orc", "'Foe': {'hp': 60}");
    foe("orc")->armor = 7;
    command("edit", "{}");
    gft_test_step(2);
    command("undo", "{}");
    command("play", "{'resume': true}");
    gft_test_step(2);
    assert_true(foe("orc")->hp == 50 && foe("orc")->armor == 7 && foe("boss")->hp == 1);
}

TEST(a_merge_that_would_not_load_is_not_kept) {
    start_editing(yard);
    command("rename", "{'entity': 'wall', 'name': 'fence'}");
    const char *saved = yard_with("\n]}", ",\n    {'name': 'elf', 'Foe': {'target': 'wall'}}\n]}");
    sandbox_write_json(LEVEL, saved);
    assert_contains(try_command("keep", "{}"), "would not load");
    assert_file(LEVEL, saved);
}

TEST(a_drag_is_one_step) {
    start_editing(yard);
    for (int hp = 51; hp < 60; hp++) {
        gft_inspect->join_edits();
        set_components("orc", sandbox_format("'Foe': {'hp': %d}", hp));
        set_components("boss", sandbox_format("'Foe': {'hp': %d}", hp));
        gft_test_step(1);
    }
    gft_test_step(2);
    command("undo", "{}");
    assert_true(foe("orc")->hp == 50 && foe("boss")->hp == 100);
    assert_null(gft_inspect->edits().undo);
}

TEST(unkept_edits_outlast_a_reload_and_the_run_and_come_back_only_for_editing) {
    start_editing(yard);
    command("rename", "{'entity': 'wall', 'name': 'fence'}");
    command("play", "{}");
    gft_test_step(2);
    set_components("orc", "'Foe': {'hp': 60}");
    swap_module("inspect");
    command("undo", "{}");
    command("redo", "{}");
    gft_test_step(1);
    assert_true(gft_test_stop());
    sandbox_edit(LEVEL, "[0, 0, 4]", "[0, 0, 5]");
    start_as((gft_runtime_desc){0});
    assert_int_equal(foe("orc")->hp, 50);
    command("edit", "{}");
    gft_test_step(2);
    entity_at("fence");
    assert_int_equal(foe("orc")->hp, 60);
    command("keep", "{}");
    assert_file_has(LEVEL, "[0, 0, 5]");
    gft_test_step(1);
    assert_true(gft_test_stop());
    sandbox_write_json(LEVEL, yard);
    start_as((gft_runtime_desc){0});
    command("edit", "{}");
    gft_test_step(2);
    entity_at("wall");
}

TEST(the_edits_of_a_level_that_the_game_unloads_go_into_its_draft) {
    start_editing(yard);
    command("play", "{}");
    gft_test_step(2);
    sandbox_write_json("cave.scene.json", "{'entities': [{'name': 'bat', 'Foe': {}}]}");
    const gft_scene_file cave = gft_scene->load("cave.scene.json");
    set_components("bat", "'Foe': {'hp': 2}");
    gft_scene->unload(cave);
    gft_test_step(2);
    command("keep", "{}");
    assert_file_has("cave.scene.json", "'Foe': {'hp': 2}");
}

static const char *late_command;

static void run_late_command(void) {
    if (late_command && !gft_frame->time()->resimulating) {
        assert_contains(command(late_command, "{}"), "next_frame");
        late_command = NULL;
    }
}

static void attach(void) {
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "late", run_late_command);
}

TEST(a_seek_goes_through_keeps_and_undos_as_they_happened) {
    start_with(yard);
    set_components("orc", "'Foe': {'hp': 60}");
    gft_test_step(2);
    late_command = "keep";
    gft_test_step(3);
    assert_file_has(LEVEL, "'hp': 60");
    late_command = "undo";
    gft_test_step(4);
    assert_file(LEVEL, yard);
    const uint64_t end = gft_frame->time()->frame;
    for (uint64_t frame = 1; frame <= end; frame++) {
        REQUIRE(gft_timeline->seek_frame(frame, NULL));
        gft_test_step(2);
        assert_int_equal(foe("orc")->hp, frame < 2 ? 50 : 60);
    }
    assert_lacks(gft_test_log(), "not deterministic");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(keep_writes_what_was_set_and_nothing_that_the_game_changed),
        WITH_ENGINE(one_part_of_a_vector_and_a_value_that_the_game_had_already_are_kept),
        WITH_ENGINE(set_and_keep_are_each_one_step_of_undo),
        WITH_ENGINE(an_edit_is_reverted_alone),
        WITH_ENGINE(a_change_within_an_instance_is_an_override_or_goes_to_the_prefab),
        WITH_ENGINE(an_edit_elsewhere_survives_or_is_a_conflict_by_name),
        WITH_ENGINE(a_draft_takes_in_what_is_saved_elsewhere),
        WITH_ENGINE(references_follow_renames_moves_copies_and_deletions),
        WITH_ENGINE(entities_are_added_and_made_into_prefabs),
        WITH_ENGINE(materials_tuning_files_and_settings_are_edited_in_the_same_way),
        WITH_ENGINE(editing_shows_the_files_and_play_begins_from_the_levels_start),
        WITH_ENGINE(a_level_is_reset_to_what_its_file_says),
        WITH_ENGINE(
            several_entities_are_set_at_once_and_differ_from_their_file_until_they_are_kept),
        WITH_ENGINE(siblings_with_no_names_stay_themselves_and_keep_their_edits),
        WITH_ENGINE(undo_leaves_a_new_prefab_that_a_kept_level_names),
        WITH_ENGINE(revert_and_keep_take_only_what_they_are_asked_for),
        WITH_ENGINE(an_edit_that_is_undone_while_editing_is_gone_from_the_resumed_game),
        WITH_ENGINE(a_merge_that_would_not_load_is_not_kept),
        WITH_ENGINE(a_drag_is_one_step),
        WITH_ENGINE(unkept_edits_outlast_a_reload_and_the_run_and_come_back_only_for_editing),
        WITH_ENGINE(the_edits_of_a_level_that_the_game_unloads_go_into_its_draft),
        WITH_ENGINE(a_seek_goes_through_keeps_and_undos_as_they_happened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(scene_files), uses(resource), uses(frame),
           uses(inspect), uses(json), uses(tuning), uses(platform), uses(timeline), state(game),
           attach, update);
