// Entities that an edit of their scene file renames or moves keep their state.
#include "saving.h"

GFT_STRUCT(Foe, (int, hp, 100), (int, armor), (gft_entity, target));

#define LEVEL "level.scene.json"
#define AT(x) "'transform': {'position': [" #x ", 0, 0]}"

static void start(const char *entities) {
    sandbox_write_json(LEVEL, sandbox_format("{'entities': [%s]}", entities));
    engine_start("{'modules': ['memory', 'resource', 'ecs', 'scene'], 'content': ['.'],"
                 " 'settings': {'scene': {'file': '" LEVEL "'}}}");
    gft_test_step(1);
}

static void save_file(const char *file, const char *entities) {
    sandbox_write_json(file, sandbox_format("{'entities': [%s]}", entities));
    gft_test_await_news("resource.reloaded");
    gft_test_step(2);
    assert_lacks(gft_test_log(), "error");
}

static gft_entity at(const char *path) {
    const gft_entity entity = gft_scene->find(path);
    if (gft_is_null(entity)) {
        FAIL("there is no %s", path);
    }
    return entity;
}

#define assert_is_at(entity, path) assert_true(gft_same(entity, at(path)))

TEST(a_renamed_entity_keeps_its_state_its_children_and_the_references_to_it) {
    start("{'name': 'orc', 'Foe': {}, 'children': [{'name': 'axe'}]},"
          " {'name': 'elf', 'Foe': {'target': 'orc'}}");
    const gft_entity orc = at("orc"), axe = at("orc/axe"), spark = gft_scene->spawn("spark");
    REQUIRE(gft_scene->set_parent(spark, orc, NULL));
    gft_get(orc, Foe)->hp = 37;
    save_file(LEVEL, "{'name': 'chief', 'Foe': {}, 'children': [{'name': 'axe'}, {'name': 'hat'}]},"
                     " {'name': 'elf', 'Foe': {'target': 'chief'}}");
    assert_is_at(orc, "chief");
    assert_is_at(axe, "chief/axe");
    assert_is_at(spark, "chief/spark");
    assert_is_at(gft_read(at("elf"), Foe)->target, "chief");
    assert_int_equal(gft_read(orc, Foe)->hp, 37);
    assert_true(gft_is_null(gft_scene->find("orc")));
}

TEST(entities_can_be_put_into_a_new_group_and_taken_out_of_one_that_goes) {
    start("{'name': 'orc', 'Foe': {}, " AT(1) "}, {" AT(2) "}, {" AT(3) "}");
    const gft_entity orc = at("orc");
    const uint32_t limit = gft_ecs->index_limit();
    save_file(LEVEL, "{'name': 'camp', " AT(10) ", 'children': [{" AT(2) "}, {" AT(
                         3) "},"
                            " {'name': 'orc', 'Foe': {'armor': 2}, " AT(4) "}]}");
    assert_is_at(orc, "camp/orc");
    assert_int_equal(gft_read(orc, Foe)->armor, 2);
    assert_near(gft_read(orc, gft_world_transform)->matrix.rows[0].w, 14, 0);
    assert_int_equal(gft_ecs->index_limit(), limit + 1);
    save_file(LEVEL, "{'name': 'orc', 'Foe': {'armor': 2}, " AT(4) "}");
    assert_is_at(orc, "orc");
    assert_near(gft_read(orc, gft_world_transform)->matrix.rows[0].w, 4, 0);
    assert_int_equal(gft_ecs->count(), 1);
}

TEST(a_parent_and_its_child_can_change_places_or_both_be_renamed) {
    start("{'name': 'a', " AT(1) ", 'children': [{'name': 'b', " AT(2) "}]}");
    const gft_entity a = at("a"), b = at("a/b");
    save_file(LEVEL, "{'name': 'b', " AT(2) ", 'children': [{'name': 'a', " AT(1) "}]}");
    assert_is_at(b, "b");
    assert_is_at(a, "b/a");
    save_file(LEVEL,
              "{'name': 'c', " AT(2) ", 'children': [{'name': 'a', " AT(1) "}, {'name': 'd'}]}");
    save_file(LEVEL,
              "{'name': 'e', " AT(2) ", 'children': [{'name': 'f', " AT(1) "}, {'name': 'd'}]}");
    assert_is_at(b, "e");
    assert_is_at(a, "e/f");
}

TEST(what_cannot_be_told_to_be_the_same_is_replaced) {
    start("{'name': 'x', 'Foe': {}}, {'name': 'y', 'Foe': {}}, {'name': 'crate', 'Foe': {}, " AT(
        5) "},"
           " {'name': 'tank', " AT(1) ", 'children': [{'name': 'gun', " AT(
               2) "}]},"
                  " {'name': 'forest', 'children': [{'name': 'oak'}]}");
    const gft_entity gone[] = {at("x"), at("y"), at("crate"), at("tank/gun"), at("forest")};
    save_file(LEVEL, "{'name': 'p', 'Foe': {}}, {'name': 'q', 'Foe': {}},"
                     " {'name': 'barrel', 'Foe': {'hp': 1}, " AT(
                         5) "},"
                            " {'name': 'jeep', " AT(7) ", 'children': [{'name': 'gun', " AT(
                                2) "}]},"
                                   " {'name': 'town', 'children': [{'name': 'inn'}]}");
    for (size_t i = 0; i < GFT_COUNT(gone); i++) {
        assert_false(gft_ecs->alive(gone[i]));
    }
    assert_int_equal(gft_ecs->count(), 7);
}

TEST(a_copy_that_takes_the_place_of_a_moved_entity_is_the_new_one) {
    start("{'name': 'orc', 'Foe': {}}, {'name': 'camp'}");
    const gft_entity orc = at("orc");
    save_file(LEVEL, "{'name': 'twin', 'Foe': {}},"
                     " {'name': 'camp', 'children': [{'name': 'orc', 'Foe': {}}]}");
    assert_is_at(orc, "camp/orc");
}

TEST(what_the_game_destroyed_stays_so_unless_it_only_went_with_its_former_parent) {
    start("{'name': 'coin', " AT(1) "}, {'name': 'gem', " AT(
        2) "},"
           " {'name': 'chest', " AT(
               3) ", 'children': [{'name': 'key', 'children': [{'name': 'tag'}]}]}");
    gft_scene->destroy(at("coin"));
    gft_scene->destroy(at("chest"));
    save_file(LEVEL,
              "{'name': 'penny', " AT(1) "}, {'name': 'key', 'children': [{'name': 'tag'}]},"
                                         " {'name': 'chest', " AT(
                                             3) ", 'children': [{'name': 'gem', " AT(2) "}]}");
    at("key/tag");
    assert_int_equal(gft_ecs->count(), 2);
}

TEST(renames_reach_instances_of_a_prefab_snapshots_and_saves) {
    sandbox_write_json("orc.prefab.json",
                       "{'entities': [{'name': 'orc', 'Foe': {}, 'children': [{'name': 'axe'}]}]}");
    start("{'name': 'elf', 'Foe': {}}");
    const gft_entity orc = gft_scene->instantiate("orc.prefab.json"), elf = at("elf");
    gft_get(elf, Foe)->hp = 37;
    const gft_snapshot checkpoint = gft_scene->snapshot(NULL);
    save_game();
    save_file("orc.prefab.json", "{'name': 'troll', 'Foe': {}, 'children': [{'name': 'axe'}]}");
    save_file(LEVEL, "{'name': 'wood', 'children': [{'name': 'elf', 'Foe': {}}]}");
    for (int pass = 0; pass < 3; pass++) {
        assert_is_at(orc, "troll");
        assert_is_at(elf, "wood/elf");
        assert_int_equal(gft_read(elf, Foe)->hp, 37);
        if (pass == 0) {
            assert_succeeds(gft_scene->restore(checkpoint, &error));
        } else {
            open_game();
        }
    }
}

enum { CROWD = 12 };

typedef struct member {
    int parent; // or -1
    int name;
    gft_entity entity;
} member;

static const char *entities_below(const member *crowd, int parent) {
    const char *text = "";
    for (int i = 0; i < CROWD; i++) {
        if (crowd[i].parent == parent) {
            text =
                sandbox_format("%s{'name': 'n%d', 'Foe': {'armor': %d}, 'transform': {'scale': %d},"
                               " 'children': [%s]},",
                               text, crowd[i].name, i, i + 2, entities_below(crowd, i));
        }
    }
    return text;
}

static const char *path_of(const member *crowd, int i) {
    return crowd[i].parent < 0
               ? sandbox_format("n%d", crowd[i].name)
               : sandbox_format("%s/n%d", path_of(crowd, crowd[i].parent), crowd[i].name);
}

TEST(no_entity_is_replaced_by_any_run_of_renames_and_moves) {
    gft_random dice = gft_random_seeded(22);
    member crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = (member){.parent = gft_random_int(&dice, -1, i - 1), .name = i};
    }
    start(entities_below(crowd, -1));
    for (int i = 0; i < CROWD; i++) {
        crowd[i].entity = at(path_of(crowd, i));
    }
    for (int round = 0; round < 40; round++) {
        const int chosen = gft_random_int(&dice, 0, CROWD - 1);
        int parent = gft_random_int(&dice, -1, CROWD - 1), above = parent;
        while (above >= 0 && above != chosen) {
            above = crowd[above].parent;
        }
        const bool moves = above < 0 && parent != crowd[chosen].parent && round % 3;
        crowd[chosen].parent = moves ? parent : crowd[chosen].parent;
        crowd[chosen].name = moves && round % 3 == 1 ? crowd[chosen].name : CROWD + round;
        save_file(LEVEL, entities_below(crowd, -1));
        for (int i = 0; i < CROWD; i++) {
            assert_is_at(crowd[i].entity, path_of(crowd, i));
        }
        assert_int_equal(gft_ecs->count(), CROWD);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_renamed_entity_keeps_its_state_its_children_and_the_references_to_it),
        WITH_ENGINE(entities_can_be_put_into_a_new_group_and_taken_out_of_one_that_goes),
        WITH_ENGINE(a_parent_and_its_child_can_change_places_or_both_be_renamed),
        WITH_ENGINE(what_cannot_be_told_to_be_the_same_is_replaced),
        WITH_ENGINE(a_copy_that_takes_the_place_of_a_moved_entity_is_the_new_one),
        WITH_ENGINE(what_the_game_destroyed_stays_so_unless_it_only_went_with_its_former_parent),
        WITH_ENGINE(renames_reach_instances_of_a_prefab_snapshots_and_saves),
        WITH_ENGINE(no_entity_is_replaced_by_any_run_of_renames_and_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource));
