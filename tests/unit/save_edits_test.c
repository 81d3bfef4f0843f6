// Saves and snapshots that meet edited scene files, and a game whose structs have changed.
#include "saving.h"

GFT_STRUCT(Foe, (int, hp, 100), (int, armor), (gft_entity, target), (array(int), loot));
GFT_STRUCT(Lock, (int, code));
GFT_STRUCT(Purse, (int, renamed(gold, coins, money)), (gft_vec3, home), (uint8_t, level), (int, lives, 100));
GFT_STATE(Game, game, (int, score));

#define LEVEL "level.scene.json"

static void start_with(const char *settings) {
    engine_start(
        sandbox_format("{'modules': ['memory', 'resource', 'ecs', 'scene'], 'content': ['.'],"
                       " 'settings': {'scene': {'file': '" LEVEL "'%s}}}",
                       settings));
    gft_test_step(1);
}

static void start(const char *entities) {
    sandbox_write_json(LEVEL, sandbox_format("{'entities': [%s]}", entities));
    start_with("");
}

static void restart(const char *entities) {
    assert_true(gft_test_stop());
    start(entities);
}

static void edit(const char *file, const char *old_text, const char *new_text) {
    sandbox_edit(file, old_text, new_text);
    gft_test_await_news("resource.reloaded");
    gft_test_step(2);
}

static float x_of(const char *path) {
    return gft_read(gft_scene->find(path), gft_transform)->position.x;
}

static Foe *foe(const char *path) {
    return gft_get(gft_scene->find(path), Foe);
}

#define YARD(wall_x, orc) \
    "{'name': 'wall', 'transform': {'position': [" wall_x \
    ", 0, 0]}}, {'name': 'door', 'Lock': {}}," \
    " {'name': 'orc', " orc "}, {'name': 'coin'}"

static void play(void) {
    foe("orc")->hp = 37;
    gft_get(gft_scene->find("orc"), gft_transform)->position.x = 9;
    gft_remove(gft_scene->find("door"), Lock);
    gft_scene->destroy(gft_scene->find("coin"));
}

static void assert_still_played(void) {
    assert_int_equal(foe("orc")->hp, 37);
    assert_near(x_of("orc"), 9, 0);
    assert_null(gft_read(gft_scene->find("door"), Lock));
    assert_false(gft_ecs->alive(gft_scene->find("coin")));
}

TEST(a_wall_that_was_moved_in_its_file_stays_moved_after_a_checkpoint) {
    start(YARD("1", "'Foe': {}"));
    play();
    const gft_snapshot checkpoint = gft_scene->snapshot(NULL);
    save_game();
    for (int x = 2; x <= 3; x++) {
        edit(LEVEL, sandbox_format("[%d,", x - 1), sandbox_format("[%d,", x));
        assert_succeeds(gft_scene->restore(checkpoint, &error));
        assert_near(x_of("wall"), x, 0);
        assert_still_played();
        open_game();
        assert_near(x_of("wall"), x, 0);
        assert_still_played();
    }
}

TEST(a_patch_of_a_scene_reaches_a_save_field_by_field) {
    start(YARD("1", "'Foe': {'target': 'door', 'loot': [1]}") ", {'name': 'trap', 'Lock': {}}");
    play();
    foe("orc")->target = gft_scene->find("wall");
    save_game();
    restart("{'name': 'tree'}, " YARD("5", "'Lock': {'code': 4}, 'Foe': {'target': 'door', "
                                           "'armor': 3, 'loot': [7, 8]}") ", {'name': 'trap'}");
    open_game();
    assert_still_played();
    assert_near(x_of("wall"), 5, 0);
    assert_true(foe("orc")->armor == 3 && foe("orc")->loot.items[1] == 8);
    assert_string_equal(gft_scene->name(foe("orc")->target), "wall");
    assert_int_equal(gft_read(gft_scene->find("orc"), Lock)->code, 4);
    assert_null(gft_read(gft_scene->find("trap"), Lock));
    assert_true(gft_ecs->alive(gft_scene->find("tree")));
}

TEST(an_edit_of_a_prefab_reaches_each_saved_instance_and_the_prefab_is_saved_once) {
    sandbox_write_json("bat.prefab.json", "{'entities': [{'name': 'bat', 'Foe': {'armor': 1, "
                                          "'target': 'bat/egg'}, 'children': [{'name': 'egg'}]}]}");
    start("{'name': 'king', 'prefab': 'bat.prefab.json', 'Foe': {'armor': 9}}");
    const gft_entity bats[] = {gft_scene->instantiate("bat.prefab.json"),
                               gft_scene->instantiate("bat.prefab.json")};
    gft_get(bats[0], Foe)->hp = 5;
    gft_get(bats[1], Foe)->target = bats[0];
    const gft_snapshot checkpoint = gft_scene->snapshot(NULL);
    save_game();
    assert_int_equal(count_of(sandbox_read("game.save"), "\"entries\""), 2);
    edit("bat.prefab.json", "\"armor\": 1", "\"armor\": 2");
    for (int i = 0; i < 2; i++) {
        assert_succeeds(i ? gft_scene->open_save(SAVE, &error)
                          : gft_scene->restore(checkpoint, &error));
        const Foe *first = gft_read(bats[0], Foe), *second = gft_read(bats[1], Foe);
        assert_true(first->armor == 2 && first->hp == 5 && second->armor == 2);
        assert_true(gft_same(gft_scene->parent(first->target), bats[0]));
        assert_true(gft_same(second->target, bats[0]) && foe("king")->armor == 9);
    }
}

TEST(a_save_made_while_its_scene_is_broken_still_gets_the_edits_when_that_is_mended) {
    start(YARD("1", "'Foe': {}"));
    play();
    save_game();
    restart(YARD("6 6", "'Foe': {}"));
    open_game();
    save_game();
    open_game();
    assert_near(x_of("wall"), 1, 0);
    edit(LEVEL, "6 6", "6");
    assert_near(x_of("wall"), 6, 0);
    assert_still_played();
}

#define COIN(x) "{'transform': {'position': [" #x ", 0, 0]}, 'Lock': {}}"

static gft_entity coin_at(float x) {
    for (gft_entity at = {0};
         at = gft_scene->next_child(gft_scene->find("coins"), at), !gft_is_null(at);) {
        if (gft_read(at, gft_transform)->position.x == x) {
            return at;
        }
    }
    return (gft_entity){0};
}

TEST(adding_or_removing_a_nameless_entity_does_not_shift_the_others) {
    start("{'name': 'coins', 'children': [" COIN(1) "," COIN(2) "," COIN(3) "," COIN(4) "]}");
    gft_scene->destroy(coin_at(2));
    gft_get(coin_at(3), Lock)->code = 33;
    save_game();
    restart("{'name': 'coins', 'children': [" COIN(8) "," COIN(9) "," COIN(2) "," COIN(3) "]}");
    open_game();
    assert_true(gft_ecs->alive(coin_at(8)) && gft_ecs->alive(coin_at(9)));
    assert_false(gft_ecs->alive(coin_at(1)) || gft_ecs->alive(coin_at(2)) ||
                 gft_ecs->alive(coin_at(4)));
    assert_int_equal(gft_read(coin_at(3), Lock)->code, 33);
}

// The save is made to look as an earlier release of the game would have written it.
static void replace_all(const char *old_text, const char *new_text) {
    for (int i = count_of(sandbox_read("game.save"), old_text); i > 0; i--) {
        sandbox_edit("game.save", old_text, new_text);
    }
}

TEST(a_stored_value_never_follows_a_changed_default) {
    start("{'name': 'idle', 'Foe': {}}, {'name': 'hurt', 'Foe': {}}, {'name': 'spelt', 'Foe': "
          "{'hp': 0}},"
          " {'name': 'edited', 'Foe': {}}");
    foe("hurt")->hp = foe("spelt")->hp = 37;
    save_game();
    replace_all("\"hp\": 100", "\"hp\": 0");
    edit(LEVEL, "\"edited\", \"Foe\": {", "\"edited\", \"Foe\": {\"hp\": 60");
    open_game();
    assert_true(foe("idle")->hp == 0 && foe("hurt")->hp == 37 && foe("spelt")->hp == 37);
    assert_int_equal(foe("edited")->hp, 60);
    assert_string_equal(sandbox_read("game.save.old"), "");
}

TEST(a_component_that_is_skipped_for_want_of_its_module_stays_in_the_save) {
    start("{'name': 'orc', 'Foe': {'hp': 50}}");
    foe("orc")->hp = 37;
    save_game();
    assert_true(gft_test_stop());
    replace_all("\"Foe\"", "\"Stranger\"");
    sandbox_edit(LEVEL, "Foe", "Stranger");
    start_with(", 'skip_unknown_components': true");
    open_game();
    save_game();
    replace_all("\"Stranger\"", "\"Foe\"");
    restart("{'name': 'orc', 'Foe': {'hp': 50}}");
    open_game();
    assert_int_equal(foe("orc")->hp, 37);
}

// Release 1.0 wrote this, for a game whose Purse had `gold`, an int `home`, an int `level`, `lives`
// that were 0 by default and `pet`, and whose Foe had no `armor`.
static void start_with_first_release(void) {
    sandbox_copy(TEST_SOURCE_DIR "/tests/fixtures/first_release.save", "game.save");
    start("{'name': 'hero', 'Purse': {}}, {'name': 'orc', 'Foe': {'hp': 50, 'armor': 3}}");
    open_game();
}

TEST(a_save_of_version_1_opens_whole_and_its_new_fields_take_what_the_scene_says) {
    start_with_first_release();
    const Purse *purse = gft_read(gft_scene->find("hero"), Purse);
    assert_true(purse->money == 12 && purse->lives == 0 && game->score == 90);
    assert_true(foe("orc")->hp == 37 && foe("orc")->armor == 3);
    assert_string_equal(gft_scene->name(foe("orc")->target), "hero");
    assert_int_equal(gft_frame->time()->step, 3);
    save_game();
    edit(LEVEL, "\"armor\": 3", "\"armor\": 4");
    open_game();
    assert_true(foe("orc")->hp == 37 && foe("orc")->armor == 4);
}

TEST(each_value_that_finds_no_place_is_logged_and_outlives_the_next_save) {
    start_with_first_release();
    const char *original = sandbox_read("game.save");
    assert_contains(gft_test_log(), "Purse.home of \"hero\" was 7, which cannot be converted");
    assert_contains(gft_test_log(), "Purse.level of \"hero\" was 300, which does not fit");
    assert_contains(gft_test_log(), "Purse.pet of \"hero\" was \"cat\", which has no field");
    assert_lacks(gft_test_log(), "gold");
    open_game();
    save_game();
    assert_string_equal(sandbox_read("game.save.old"), original);
    assert_string_equal(sandbox_read("game.save.old2"), "");
}

TEST(a_save_that_was_refused_is_copied_before_it_is_replaced) {
    start("");
    sandbox_write_json("game.save", "{'version': 99}");
    assert_false(gft_scene->open_save(SAVE, NULL));
    save_game();
    save_game();
    assert_string_equal(sandbox_read("game.save.old"), "{\"version\": 99}");
    assert_string_equal(sandbox_read("game.save.old2"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_wall_that_was_moved_in_its_file_stays_moved_after_a_checkpoint),
        WITH_ENGINE(a_patch_of_a_scene_reaches_a_save_field_by_field),
        WITH_ENGINE(an_edit_of_a_prefab_reaches_each_saved_instance_and_the_prefab_is_saved_once),
        WITH_ENGINE(a_save_made_while_its_scene_is_broken_still_gets_the_edits_when_that_is_mended),
        WITH_ENGINE(adding_or_removing_a_nameless_entity_does_not_shift_the_others),
        WITH_ENGINE(a_stored_value_never_follows_a_changed_default),
        WITH_ENGINE(a_component_that_is_skipped_for_want_of_its_module_stays_in_the_save),
        WITH_ENGINE(a_save_of_version_1_opens_whole_and_its_new_fields_take_what_the_scene_says),
        WITH_ENGINE(each_value_that_finds_no_place_is_logged_and_outlives_the_next_save),
        WITH_ENGINE(a_save_that_was_refused_is_copied_before_it_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(frame), state(game));
