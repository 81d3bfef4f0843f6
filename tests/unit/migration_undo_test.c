// Undoing an edit of a struct undoes its effect: what a migration dropped or narrowed comes back.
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
    engine_start("{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'game']}");
    probe_set(values);
}

static const char *edit(const char *declarations) {
    build(declarations);
    gft_test_await_news("module.reloaded");
    return probe_state();
}

#define STATE(...) "GFT_STATE(Game, game, " #__VA_ARGS__ ");"

TEST(a_rollback_brings_back_the_field_that_the_faulty_build_misspelt) {
    const char *rest =
        "static void shutdown(void) { gft_log_info(\"best %d\", *(int *)game); }" PROBE;
    compile("game", sandbox_format(STATE((int, best)) "%s GFT_MODULE(game, state(game), "
                                                      "provides(probe, probe), shutdown);",
                                   rest));
    engine_start("{'modules': ['game']}");
    probe_set("{'best': 42}");
    compile(
        "game",
        sandbox_format(
            STATE(
                (int,
                 bset)) "%s static void update(void) { GFT_ASSERT(!game); }"
                        "GFT_MODULE(game, state(game), provides(probe, probe), update, shutdown);",
            rest));
    gft_test_await_news("module.rolled_back");
    assert_string_equal(probe_state(), "{'best': 42}");
    gft_test_stop();
    assert_contains(gft_test_log(), "best 42");
}

TEST(a_field_that_was_taken_out_returns_with_its_value_after_other_edits) {
    begin(STATE((int, hp), (array(int), bag), (text(8), name), (int, turn)),
          "{'hp': 42, 'bag': [1, 2], 'name': 'zoe', 'turn': 1}");
    edit(STATE((int, turn)));
    probe_set("{'turn': 2}");
    edit(STATE((double, turn), (bool, fresh)));
    assert_string_equal(edit(STATE((float, renamed(hp, health)), (array(double), bag),
                                   (gft_name, name), (int, turn))),
                        "{'health': 42, 'bag': [1, 2], 'name': 'zoe', 'turn': 2}");
}

TEST(a_narrowed_value_returns_unless_the_game_has_changed_it) {
    const char *wide = "GFT_ENUM(Mood, CALM, ANGRY, SAD);" STATE(
        (int, a), (int, b), (text(8), t), (fixed(int, 3), f), (gft_vec3, v), (Mood, m));
    begin(wide, "{'a': 300, 'b': 7, 't': 'abcdefg', 'f': [1, 2, 3], 'v': [1, 2, 3], 'm': 'sad'}");
    edit("GFT_ENUM(Mood, CALM, ANGRY);" STATE((int8_t, a), (bool, b), (text(3), t),
                                              (fixed(int, 2), f), (gft_vec2, v), (Mood, m)));
    probe_set("{'b': false, 'f': [9, 2], 'v': [5, 6]}");
    edit("GFT_ENUM(Mood, CALM, ANGRY);" STATE((bool, a), (bool, b), (text(2), t), (int, f),
                                              (gft_vec2, v), (Mood, m)));
    assert_string_equal(
        edit(wide),
        "{'a': 300, 'b': 0, 't': 'abcdefg', 'f': [9, 2, 3], 'v': [5, 6, 3], 'm': 'sad'}");
}

TEST(a_value_that_came_back_once_does_not_overrule_a_later_one) {
    const char *wide = STATE((int, a), (int, b, 100)), *narrow = STATE((bool, a));
    begin(wide, "{'a': 42, 'b': 42}");
    edit(narrow);
    assert_string_equal(edit(wide), "{'a': 42, 'b': 42}");
    probe_set("{'a': 1, 'b': 100}");
    edit(narrow);
    assert_string_equal(edit(wide), "{'a': 1, 'b': 100}");
}

TEST(undoing_an_edit_of_a_default_undoes_its_effect) {
    begin(STATE((int, set, 3), (int, unset, 3)), "{'set': 1}");
    assert_string_equal(edit(STATE((int, set, 1), (int, unset, 1))), "{'set': 1, 'unset': 1}");
    assert_string_equal(edit(STATE((int, set, 3), (int, unset, 3))), "{'set': 1, 'unset': 3}");
    edit(STATE((int, set, 1), (int, unset, 1)));
    assert_string_equal(edit(STATE((int, set, 5), (int, unset, 5))), "{'set': 1, 'unset': 5}");
}

TEST(items_of_containers_get_their_own_values_back_though_others_came_and_went) {
    const char *game = STATE((array(Foe), moved), (array(Foe), still), (map(Foe), keyed));
    const char *whole =
        sandbox_format("GFT_STRUCT(Foe, (int, x), (int, id), (int, hp, 9)); %s", game);
    begin(whole, "{'moved': [{'id': 1, 'hp': 10}, {'id': 2, 'hp': 20}, {'id': 3, 'hp': 30}],"
                 " 'still': [{'hp': 1}, {'hp': 2}], 'keyed': {'1': {'hp': 1}, '2': {'hp': 2}}}");
    edit(sandbox_format("GFT_STRUCT(Foe, (int, x), (int, id)); %s", game));
    probe_set("{'moved': [{'id': 3, 'x': 5}, {'id': 2, 'x': 6}, {'id': 4}],"
              " 'still': [{'x': 1}, {'x': 2}, {}], 'keyed': {'2': {'x': 1}}}");
    assert_string_equal(edit(whole), "{'moved': [{'x': 5, 'id': 3, 'hp': 30}, {'x': 6, 'id': 2, "
                                     "'hp': 20}, {'x': 0, 'id': 4, 'hp': 9}], "
                                     "'still': [{'x': 1, 'id': 0, 'hp': 1}, {'x': 2, 'id': 0, "
                                     "'hp': 2}, {'x': 0, 'id': 0, 'hp': 9}], "
                                     "'keyed': {'2': {'x': 1, 'id': 0, 'hp': 2}}}");
}

TEST(a_state_that_a_build_lacked_returns_and_a_reset_forgets_it) {
    const char *state = STATE((int, hp));
    begin(state, "{'hp': 42}");
    compile("game", "GFT_MODULE(game, uses(frame));");
    gft_test_await_news("module.reloaded");
    assert_string_equal(edit(state), "{'hp': 42}");
    edit(STATE((int, other)));
    gft_host->reset("game");
    gft_test_await_news("module.reset");
    assert_string_equal(edit(state), "{'hp': 0}");
}

TEST(a_pointer_does_not_return_to_a_struct_that_has_changed) {
    const char *holder = STATE((pointer(Far), far));
    begin(sandbox_format("GFT_STRUCT(Far, (int, a)); %s", holder), "{}");
    const gft_type *type;
    static int target;
    *(int **)gft_probe->state(&type) = &target;
    edit(STATE((int, n)));
    edit(sandbox_format("GFT_STRUCT(Far, (int, a)); %s", holder));
    assert_ptr_equal(*(int **)gft_probe->state(&type), &target);
    edit(STATE((int, n)));
    edit(sandbox_format("GFT_STRUCT(Far, (double, b), (int, a)); %s", holder));
    assert_null(*(int **)gft_probe->state(&type));
}

static const char *component_of(gft_entity entity, const char *name) {
    const gft_type *type = gft_types->find(name, NULL);
    return json_of(type, gft_ecs->read(entity, type));
}

static gft_entity spawn_with(const char *name, const char *values) {
    const gft_type *type = gft_types->find(name, NULL);
    const gft_entity entity = gft_ecs->create();
    assert_null(json_into(type, gft_ecs->add(entity, type), values));
    return entity;
}

TEST(each_entity_gets_its_own_values_back) {
    const char *whole =
        "GFT_STRUCT(Foe, (int, x), (int, hp, 9)); GFT_STRUCT(Rare, (int, hp));" STATE((int, n));
    begin(whole, "{}");
    gft_ecs->make_sparse(gft_types->find("Rare", NULL));
    const gft_entity first = spawn_with("Foe", "{'hp': 1}"),
                     second = spawn_with("Foe", "{'hp': 2}");
    const gft_entity rare = spawn_with("Rare", "{'hp': 3}");
    edit("GFT_STRUCT(Foe, (int, x)); GFT_TAG(Rare);" STATE((int, n)));
    gft_ecs->destroy(first);
    const gft_entity third = spawn_with("Foe", "{'x': 3}");
    assert_int_equal(third.index, first.index);
    edit(whole);
    assert_string_equal(component_of(second, "Foe"), "{'x': 0, 'hp': 2}");
    assert_string_equal(component_of(third, "Foe"), "{'x': 3, 'hp': 9}");
    assert_string_equal(component_of(rare, "Rare"), "{'hp': 3}");
}

TEST(a_resource_that_a_dropped_field_named_is_still_loaded_when_it_returns) {
    const char *whole = "GFT_STRUCT(Sign, (int, x), (gft_image, face));" STATE((int, n));
    begin(whole, "{}");
    sandbox_copy(TEST_SOURCE_DIR "/docs/breakout.png", "face.png");
    const gft_entity sign = spawn_with("Sign", "{'face': 'face.png'}");
    const gft_image face = gft_image_load("face.png");
    gft_test_step(1);
    gft_resource->release(gft_handle_of(face));
    gft_resource->release(gft_handle_of(face));
    edit("GFT_STRUCT(Sign, (int, x));" STATE((int, n)));
    gft_resource->trim();
    gft_test_step(2);
    edit(whole);
    assert_string_equal(component_of(sign, "Sign"), "{'x': 0, 'face': 'face.png'}");
}

TEST(a_scene_file_and_a_snapshot_do_not_undo_what_came_back) {
    const char *whole = "GFT_STRUCT(Foe, (int, x), (int, hp, 9));" STATE((int, best));
    begin(whole, "{'best': 7}");
    sandbox_write_json("a.scene.json",
                       "{'entities': [{'name': 'orc', 'Foe': {'x': 1, 'hp': 50}}]}");
    gft_scene->load("a.scene.json");
    const gft_entity orc = gft_scene->find("orc");
    const gft_type *foe = gft_types->find("Foe", NULL);
    assert_null(json_into(foe, gft_ecs->get(orc, foe), "{'hp': 42}"));
    const gft_snapshot checkpoint = gft_scene->snapshot(NULL);
    edit("GFT_STRUCT(Foe, (int, x));" STATE((int, other)));
    assert_true(gft_scene->restore(checkpoint, NULL));
    assert_string_equal(edit(whole), "{'best': 7}");
    sandbox_edit("a.scene.json", "\"x\": 1", "\"x\": 2");
    gft_test_until(strstr(component_of(orc, "Foe"), "'x': 2"));
    assert_string_equal(component_of(orc, "Foe"), "{'x': 2, 'hp': 42}");
    assert_true(gft_scene->restore(checkpoint, NULL));
    assert_string_equal(component_of(orc, "Foe"), "{'x': 2, 'hp': 42}");
}

TEST(the_oldest_kept_values_make_way_at_the_budget) {
    const char *whole = STATE((int, hp), (array(uint8_t), a), (array(uint8_t), b));
    begin(whole, "{'hp': 42}");
    edit(STATE((array(uint8_t), a), (array(uint8_t), b)));
    const gft_type *type;
    GFT_ARRAY(uint8_t) *hoard = gft_probe->state(&type);
    REQUIRE(gft_array_reserve(hoard, (256u << 20) - 200) && gft_array_resize(hoard, 1));
    edit(STATE((array(uint8_t), b)));
    assert_contains(gft_test_log(), "past their budget of 256 MiB, so the oldest of Game");
    assert_string_equal(edit(STATE((int, hp))), "{'hp': 0}");
}

enum { FIELDS = 4, MOST_ITEMS = 3, FIELD_BYTES = 8 * MOST_ITEMS };

static uint32_t below(gft_random *random, uint32_t limit) {
    return gft_random_bits(random) % limit;
}

static void store_number(const gft_type *type, char *at, int number) {
    REQUIRE(gft_types->convert_stored(type, at, gft_type_of(int), &number, 1, NULL, NULL));
}

// Each field is there or not, as a number or a few, of any type and with any default.
static const gft_type *random_struct(gft_random *random) {
    static const char *const names[FIELDS] = {"a", "b", "c", "d"};
    const gft_describe_fn numbers[] = {gft_describe_bool, gft_describe_int8_t, gft_describe_int,
                                       gft_describe_uint16_t, gft_describe_double};
    _Alignas(8) char defaults[FIELDS][FIELD_BYTES] = {0};
    gft_field_decl fields[FIELDS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < FIELDS; i++) {
        const gft_type_decl *number = numbers[below(random, GFT_COUNT(numbers))]();
        const uint32_t items = below(random, MOST_ITEMS + 1);
        store_number(gft_types->declare(number), defaults[i], (int)below(random, 3));
        fields[count] = (gft_field_decl){.name = names[i],
                                         .offset = count * FIELD_BYTES,
                                         .size = items * number->size,
                                         .initial = defaults[i],
                                         .form = items > 1 ? GFT_FORM_FIXED : GFT_FORM_PLAIN,
                                         .count = items,
                                         .element = number};
        count += items > 0;
    }
    return gft_types->declare(&(gft_type_decl){.name = "Random",
                                               .kind = GFT_KIND_STRUCT,
                                               .size = sizeof defaults,
                                               .alignment = 8,
                                               .count = count,
                                               .fields = fields});
}

TEST(any_edits_that_end_where_they_began_leave_the_values_as_they_were) {
    engine_start("{'modules': []}");
    gft_random random = gft_random_seeded(1);
    const int samples[] = {0, 1, 2, -5, 300, 70000};
    for (uint32_t trial = 1; trial <= 2000; trial++) {
        _Alignas(8) char original[FIELDS * FIELD_BYTES] = {0}, values[2][sizeof original];
        const gft_type *first = random_struct(&random), *type = first;
        for (const gft_field *field = first->fields; field < first->fields + first->count;
             field++) {
            for (uint32_t at = 0; at < field->size; at += field->type->size) {
                store_number(field->type, original + field->offset + at,
                             samples[below(&random, GFT_COUNT(samples))]);
            }
        }
        memcpy(values[0], original, sizeof original);
        const uint32_t edits = 2 + below(&random, 5);
        for (uint32_t i = 1; i <= edits; i++) {
            const gft_type *next = i == edits ? first : random_struct(&random);
            REQUIRE(gft_types->migrate(&(gft_migration){.owner = gft_self,
                                                        .to = next,
                                                        .out = values[i % 2],
                                                        .from = type,
                                                        .in = values[1 - i % 2],
                                                        .ids = &(gft_handle){trial, 1},
                                                        .count = 1}));
            type = next;
        }
        assert_string_equal(json_of(first, values[edits % 2]), json_of(first, original));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_rollback_brings_back_the_field_that_the_faulty_build_misspelt),
        WITH_ENGINE(a_field_that_was_taken_out_returns_with_its_value_after_other_edits),
        WITH_ENGINE(a_narrowed_value_returns_unless_the_game_has_changed_it),
        WITH_ENGINE(a_value_that_came_back_once_does_not_overrule_a_later_one),
        WITH_ENGINE(undoing_an_edit_of_a_default_undoes_its_effect),
        WITH_ENGINE(items_of_containers_get_their_own_values_back_though_others_came_and_went),
        WITH_ENGINE(a_state_that_a_build_lacked_returns_and_a_reset_forgets_it),
        WITH_ENGINE(a_pointer_does_not_return_to_a_struct_that_has_changed),
        WITH_ENGINE(each_entity_gets_its_own_values_back),
        WITH_ENGINE(a_resource_that_a_dropped_field_named_is_still_loaded_when_it_returns),
        WITH_ENGINE(a_scene_file_and_a_snapshot_do_not_undo_what_came_back),
        WITH_ENGINE(the_oldest_kept_values_make_way_at_the_budget),
        WITH_ENGINE(any_edits_that_end_where_they_began_leave_the_values_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), uses(types), optional(ecs), optional(scene), optional(resource),
           optional(probe));
