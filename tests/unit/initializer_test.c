// gft_set gives their defaults to the fields that its initialiser leaves out.
// Labels: arm64 threaded
#include "support/engine.h"
#include "support/json_text.h"

#include <graft/graft.h>

#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

GFT_STRUCT(Stats, (int, hp, 10), (int, mana, 20));
GFT_STRUCT(Hero,
    (int, level, 1),
    (Stats, stats),
    (fixed(int, 3), slots, {7, 8, 9}),
    (text(8), title, "knave"),
    (gft_color, tint, {1, 1, 1, 1}),
    (bool, alive, true));

static gft_entity subject;

static void start(void) {
    engine_start("{'modules': ['memory', 'ecs']}");
    subject = gft_ecs->create();
}

static void expect(const gft_type *type, const char *differences) {
    _Alignas(16) char expected[sizeof(Hero)];
    memcpy(expected, type->defaults, type->size);
    assert_null(json_into(type, expected, differences));
    assert_string_equal(json_of(type, gft_ecs->read(subject, type)), json_of(type, expected));
}

// The JSON lists what must differ from the defaults.
#define GIVES(differences, Type, ...) \
    (gft_set(subject, Type, __VA_ARGS__), expect(gft_type_of(Type), differences))

TEST(a_transform_given_only_a_position_keeps_its_scale_and_rotation) {
    start();
    const gft_vec3 p = {1, 2, 3};
    gft_set(subject, gft_transform, .position = p);
    assert_string_equal(json_of(gft_type_of(gft_transform), gft_read(subject, gft_transform)),
                        "{'position': [1, 2, 3], 'rotation': [0, 0, 0, 1], 'scale': [1, 1, 1]}");
}

TEST(a_field_that_is_given_zero_is_zero) {
    start();
    GIVES("{'level': 0, 'alive': false}", Hero, .alive = false, .level = 0);
    GIVES("{'level': 0}", Hero, 0);
    GIVES("{'stats': {'hp': 0, 'mana': 0}, 'slots': [0, 0, 0]}", Hero, .stats = {0}, .slots = {0});
    GIVES("{'title': ''}", Hero, .title = "");
    const gft_vec3 flat = {2, 0, 0};
    GIVES("{'scale': [2, 0, 0]}", gft_transform, .scale = flat);
    GIVES("{'stats': {'hp': 1, 'mana': 0}}", Hero, .stats = (Stats){.hp = 1});
}

TEST(positional_and_mixed_initialisers_count_as_c_does) {
    start();
    const Stats weak = {0, 0};
    GIVES("{'level': 2, 'stats': {'hp': 0, 'mana': 0}}", Hero, 2, weak);
    GIVES("{'level': 2, 'title': 'a', 'tint': [0, 0, 0, 0]}", Hero, 2, .title = "a", {0, 0, 0, 0});
    GIVES("{'stats': {'mana': 0}, 'slots': [0, 8, 9]}", Hero, .stats.mana = 0, .slots[0] = 0, );
    GIVES("{'stats': {'mana': 0}, 'slots': [0, 1, 9]}", Hero, .stats.mana = 0, {0, 1});
}

TEST(what_is_left_out_within_a_field_takes_its_default_too) {
    start();
    GIVES("{'stats': {'mana': 0}}", Hero, .stats = {.mana = 0});
    GIVES("{'stats': {'hp': 5}, 'slots': [1, 8, 0]}", Hero, .stats = {5}, {1, [2] = 0});
    GIVES("{'tint': [1, 0, 0, 1]}", Hero, .tint = {1, 0, 0});
    GIVES("{'scale': [1, 3, 1]}", gft_transform, .scale.y = 3);
}

TEST(numbers_without_braces_fill_a_vector) {
    start();
    const float x = 4, y = 0, z = 6;
    const gft_vec3 p = {1, 2, 3}, zero = {0, 0, 0};
    const gft_quat q = {0, 1, 0, 0};
    GIVES("{'position': [1, 2, 3]}", gft_transform, 1, 2, 3);
    GIVES("{'position': [4, 0, 6]}", gft_transform, x, 0, z);
    GIVES("{'position': [4, 0, 6]}", gft_transform, x, y, z);
    GIVES("{'position': [1, 2, 3], 'rotation': [0, 1, 0, 0], 'scale': 0}", gft_transform, p, q,
          zero);
    GIVES("{'position': [1, 2, 3], 'rotation': [0, 1, 0, 0]}", gft_transform, p, 0, 1, 0, 0);
}

static int sum(int a, int b) {
    return a + b;
}

#define DEAD .alive = false

TEST(commas_within_values_and_macros_are_understood) {
    start();
    int calls = 0;
    GIVES("{'level': 3, 'title': 'a,}\\u0022.'}", Hero, sum(++calls, 2), .title = "a,}\".");
    assert_int_equal(calls, 1);
    GIVES("{'level': 44, 'alive': false}", Hero, ',', DEAD);
}

GFT_SYSTEM(promote, read(Stats, stats)) {
    gft_set(entity, Hero, .level = stats->hp);
}

TEST(it_works_in_systems_on_every_thread) {
    engine_start_with("{'modules': ['memory', 'ecs']}", (gft_options){.threads = 4});
    gft_ecs->create_batch(&(gft_batch){.count = 5000,
                                       .columns = &(gft_batch_column){gft_type_of(Stats), NULL},
                                       .column_count = 1});
    gft_ecs->system(&promote);
    gft_test_step(1);
    for (uint32_t i = 0; i < 5000; i += 499) {
        subject = gft_ecs->entity_at(i);
        expect(gft_type_of(Hero), "{'level': 10}");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_transform_given_only_a_position_keeps_its_scale_and_rotation),
        WITH_ENGINE(a_field_that_is_given_zero_is_zero),
        WITH_ENGINE(positional_and_mixed_initialisers_count_as_c_does),
        WITH_ENGINE(what_is_left_out_within_a_field_takes_its_default_too),
        WITH_ENGINE(numbers_without_braces_fill_a_vector),
        WITH_ENGINE(commas_within_values_and_macros_are_understood),
        WITH_ENGINE(it_works_in_systems_on_every_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(json));
