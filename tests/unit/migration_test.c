// State follows the code: each test edits a struct, rebuilds, and looks at the data.
// Labels: arm64
#include "support/engine.h"
#include "support/probe.h"

#include <graft/graft.h>

static void build(const char *declarations) {
    compile("game",
            sandbox_format("%s" PROBE "GFT_MODULE(game, state(game), provides(probe, probe));",
                           declarations));
}

static void begin(const char *declarations, const char *values) {
    build(declarations);
    engine_start("{'modules': ['game']}");
    probe_set(values);
}

static const char *edit(const char *declarations) {
    build(declarations);
    gft_test_await_news("module.reloaded");
    return probe_state();
}

static const char *refused(const char *declarations) {
    const char *before = probe_state();
    build(declarations);
    const char *news = gft_test_await_news("module.rejected");
    assert_string_equal(probe_state(), before);
    return news;
}

TEST(fields_can_be_added_removed_and_reordered) {
    begin(CODE(GFT_STATE(Game, game, (int, a), (double, b), (bool, c));), "{'a': 1, 'b': 2.5, 'c': true}");
    assert_string_equal(
        edit(CODE(GFT_STATE(Game, game, (bool, c), (gft_vec2, fresh, {3, 4}), (int, a));)),
                            "{'c': true, 'fresh': [3, 4], 'a': 1}");
    assert_contains(gft_test_log(),
                    "game: migrated Game: added fresh, dropped b, reordered the fields of Game");
}

TEST(a_renamed_field_keeps_its_value_even_if_a_new_one_takes_its_name) {
    begin(CODE(GFT_STATE(Game, game, (int, pace));), "{'pace': 7}");
    assert_string_equal(edit(CODE(GFT_STATE(Game, game, (int, pace, 1), (int, renamed(pace, speed)));)), "{'pace': 1, 'speed': 7}");
    assert_contains(gft_test_log(), "renamed pace to speed");
    assert_string_equal(edit(CODE(GFT_STATE(Game, game, (float, renamed(pace, speed)), (int, pace, 1));)), "{'speed': 7, 'pace': 1}");
}

TEST(numbers_change_type_and_stop_at_the_new_limits) {
    begin(CODE(GFT_STATE(Game, game, (int, a), (float, b), (int, c), (int64_t, d), (double, e), (int, f), (uint64_t, g));),
                               "{'a': -3, 'b': -2.75, 'c': 300, 'd': -5, 'e': 'nan', 'f': 2, 'g': "
                               "'18446744073709551615'}");
    assert_string_equal(edit(
        CODE(GFT_STATE(Game, game, (double, a), (int, b), (uint8_t, c), (unsigned, d), (int, e), (bool, f), (int16_t, g));)),
                          "{'a': -3, 'b': -2, 'c': 255, 'd': 0, 'e': 0, 'f': true, 'g': 32767}");
    assert_contains(gft_test_log(), "changed c from int to uint8_t");
}

TEST(arrays_vectors_and_text_can_be_resized) {
    begin(CODE(GFT_STATE(Game, game, (fixed(int, 2), up), (fixed(int, 3), down), (int, one), (gft_vec2, v), (text(8), cut), (text(8), named));),
                              "{'up': [1, 2], 'down': [3, 4, 5], 'one': 6, 'v': [7, 8], 'cut': "
                              "'ab\xc3\xa9', 'named': 'zoe'}");
    assert_string_equal(edit(CODE(GFT_STATE(Game, game, (fixed(int, 3), up, {0, 0, 9}), (fixed(float, 2), down), (fixed(int, 2), one),
                                            (gft_vec3, v), (text(4), cut), (gft_name, named));)),
                "{'up': [1, 2, 9], 'down': [3, 4], 'one': [6, 0], 'v': [7, 8, 0], 'cut': 'ab', "
                "'named': 'zoe'}");
}

TEST(nested_structs_and_container_elements_migrate_too) {
    begin(CODE(GFT_STRUCT(Item, (int, id), (int, gone), (array(int), tags));
               GFT_STATE(Game, game, (Item, held), (array(Item), bag), (map(Item), shop), (table(Item), floor));),
                                        "{'held': {'id': 1}, 'bag': [{'id': 2, 'tags': [5]}], "
                                        "'shop': {'9': {'id': 3}}, 'floor': {'4:7': {'id': 4}}}");
    assert_string_equal(edit(CODE(GFT_STRUCT(Thing, (array(double), tags), (int, n, 8), (int64_t, id));
                  GFT_STATE(Game, game, (Thing, held), (array(Thing), bag), (map(Thing), shop), (table(Thing), floor));)),
              "{'held': {'tags': [], 'n': 8, 'id': 1}, 'bag': [{'tags': [5], 'n': 8, 'id': 2}], "
              "'shop': {'9': {'tags': [], 'n': 8, 'id': 3}}, 'floor': {'4:7': {'tags': [], 'n': 8, "
              "'id': 4}}}");
    assert_contains(gft_test_log(), "dropped bag.gone");
}

TEST(a_struct_that_holds_itself_migrates_at_every_depth) {
    begin(
        CODE(GFT_STRUCT(Node, (int, id), (array(Node), below)); GFT_STATE(Game, game, (Node, top));),
                                  "{'top': {'id': 1, 'below': [{'id': 2, 'below': [{'id': 3}]}]}}");
    assert_string_equal(edit(CODE(GFT_STRUCT(Node, (array(Node), below), (double, id)); GFT_STATE(Game, game, (Node, top));)),
        "{'top': {'below': [{'below': [{'below': [], 'id': 3}], 'id': 2}], 'id': 1}}");
}

TEST(enum_values_follow_their_names) {
    begin(CODE(GFT_ENUM(Mood, CALM, ANGRY, SAD, GONE); GFT_STATE(Game, game, (fixed(Mood, 4), moods));), "{'moods': ['calm', 'angry', 'sad', 'gone']}");
    assert_string_equal(edit(CODE(GFT_ENUM(Mood, ANGRY, CALM, BLUE); GFT_STATE(Game, game, (fixed(Mood, 4), moods, {CALM, CALM, CALM, CALM}));)),
                                  "{'moods': ['calm', 'angry', 'blue', 'calm']}");
    assert_contains(gft_test_log(), "dropped the constant GONE");
}

TEST(an_edited_default_reaches_the_values_that_still_hold_the_old_one) {
    begin(CODE(GFT_STRUCT(Spin, (float, speed, 90)); GFT_STATE(Game, game, (array(Spin), spins), (text(8), title, "old"), (gft_name, name, {"old"}));), "{'spins': [{}, {'speed': 5}]}");
    assert_string_equal(edit(CODE(GFT_STRUCT(Spin, (float, speed, 180));
                                  GFT_STATE(Game, game, (array(Spin), spins), (text(8), title, "new"), (gft_name, name, {"new"}));)),
        "{'spins': [{'speed': 180}, {'speed': 5}], 'title': 'new', 'name': 'new'}");
    assert_contains(gft_test_log(), "new default for spins.speed");
}

TEST(a_field_may_list_all_its_former_names) {
    begin(CODE(GFT_STATE(Game, game, (int, gold));), "{'gold': 7}");
    assert_string_equal(
        edit(CODE(GFT_STATE(Game, game, (int, coins, 1), (int, renamed(gold, coins, money)));)),
                            "{'coins': 1, 'money': 7}");
    assert_string_equal(edit(CODE(GFT_STATE(Game, game, (int, renamed(gold, coins)));)),
                                  "{'coins': 7}");
    assert_string_equal(edit(CODE(GFT_STATE(Game, game, (int, renamed(gold, coins, money)));)),
                                  "{'money': 7}");
    probe_set("{'gold': 9}");
    assert_string_equal(probe_state(), "{'money': 9}");
}

TEST(an_edit_that_cannot_be_migrated_is_refused_by_name) {
    begin(CODE(GFT_STRUCT(Stats, (int, health)); GFT_STATE(Game, game, (array(Stats), all), (gft_entity, target));), "{'all': [{'health': 4}]}");
    assert_contains(refused(
        CODE(GFT_STRUCT(Stats, (gft_vec3, health)); GFT_STATE(Game, game, (array(Stats), all));)),
                        "Game.all.health cannot be migrated from int to gft_vec3");
    assert_contains(refused(CODE(GFT_STATE(Game, game, (gft_image, target));)),
                            "Game.target cannot be migrated from gft_entity to gft_image");
    assert_contains(refused(CODE(GFT_STATE(Game, game, (int, all));)),
                            "Game.all cannot be migrated from array(Stats) to int");
}

TEST(a_struct_behind_a_pointer_may_not_change_until_a_reset) {
    begin(CODE(GFT_STRUCT(Far, (int, a)); GFT_STRUCT(Near, (Far, far)); GFT_STATE(Game, game, (pointer(Near), near), (int, n));), "{'n': 3}");
    assert_contains(
        refused(CODE(GFT_STRUCT(Far, (int, b), (int, a)); GFT_STRUCT(Near, (Far, far));
                                 GFT_STATE(Game, game, (pointer(Near), near), (int, n), (int, m));)),
                                         "because Game.near points to it");
    gft_host->reset("game");
    gft_test_await_news("module.reset");
    assert_string_equal(probe_state(), "{'n': 0, 'm': 0}");
}

TEST(what_cannot_survive_is_named) {
    compile("game", CODE(GFT_STATE(Game, game, (foreign(const char), greeting), (gft_name, fine));
                         GFT_STRUCT(Label, (gft_name, text));
                         static int forgotten;
                         static const int constant = 1;
                         static void update(void) {
                             static int calls;
                             forgotten += ++calls + constant;
                             game->greeting = "hello";
                             gft_add(gft_ecs->create(), Label)->text.text = "not interned";
                             game->fine = gft_names->intern("hello");
                         }
                         GFT_MODULE(game, uses(ecs), state(game), update);));
    engine_start("{'modules': ['memory', 'ecs', 'game']}");
    assert_contains(gft_test_log(), "the writable variable `forgotten`");
    assert_contains(gft_test_log(), "the writable variable `calls`");
    assert_int_equal(count_of(gft_test_log(), "warning"), 2);
    gft_test_step(1);
    compile("game", sandbox_format("%s // edited", strchr(sandbox_read("game.c"), '\n')));
    gft_test_await_news("module.reloaded");
    assert_contains(gft_test_log(), "Game.greeting points into the old build");
    assert_contains(gft_test_log(), "Label.text points into the old build");
    assert_int_equal(count_of(gft_test_log(), "warning"), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(fields_can_be_added_removed_and_reordered),
        WITH_ENGINE(a_renamed_field_keeps_its_value_even_if_a_new_one_takes_its_name),
        WITH_ENGINE(numbers_change_type_and_stop_at_the_new_limits),
        WITH_ENGINE(arrays_vectors_and_text_can_be_resized),
        WITH_ENGINE(nested_structs_and_container_elements_migrate_too),
        WITH_ENGINE(a_struct_that_holds_itself_migrates_at_every_depth),
        WITH_ENGINE(enum_values_follow_their_names),
        WITH_ENGINE(an_edited_default_reaches_the_values_that_still_hold_the_old_one),
        WITH_ENGINE(a_field_may_list_all_its_former_names),
        WITH_ENGINE(an_edit_that_cannot_be_migrated_is_refused_by_name),
        WITH_ENGINE(a_struct_behind_a_pointer_may_not_change_until_a_reset),
        WITH_ENGINE(what_cannot_survive_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), optional(probe));
