// Entities, components and queries.
#include "support/engine.h"

#include <graft/graft.h>

GFT_STRUCT(Health, (int, points, 100));
GFT_STRUCT(Armour, (uint8_t, plates, 3));
GFT_STRUCT(Route, (array(int), stops));

#define SET "{'modules': ['memory', 'ecs']}"

static uint32_t count_matches(const gft_term *terms, uint32_t term_count) {
    const gft_query query = gft_ecs->query(terms, term_count);
    uint32_t count = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        count += block.count;
    }
    return count;
}

TEST(a_component_starts_with_its_defaults_and_is_added_once) {
    engine_start(SET);
    const gft_entity orc = gft_ecs->create();
    assert_null(gft_get(orc, Health));
    assert_int_equal(gft_add(orc, Health)->points, 100);
    gft_get(orc, Health)->points = 7;
    assert_int_equal(gft_add(orc, Armour)->plates, 3);
    assert_int_equal(gft_add(orc, Health)->points, 7);
    assert_string_equal(gft_ecs->component(orc, 0)->name, "Armour");
    assert_string_equal(gft_ecs->component(orc, 1)->name, "Health");
    assert_null(gft_ecs->component(orc, 2));
    gft_remove(orc, Armour);
    gft_remove(orc, Route);
    assert_null(gft_get(orc, Armour));
    assert_int_equal(gft_get(orc, Health)->points, 7);
    assert_lacks(engine_log(), "error");
}

TEST(a_stale_entity_is_named_and_never_aliased) {
    engine_start(SET);
    const gft_entity first = gft_ecs->create();
    gft_ecs->destroy(first);
    // More often than a record has generations.
    for (int i = 0; i < 70000; i++) {
        const gft_entity later = gft_ecs->create();
        REQUIRE(gft_ecs->alive(later) && !gft_ecs->alive(first));
        gft_ecs->destroy(later);
    }
    assert_false(gft_ecs->alive((gft_entity){0}));
    assert_null(gft_get(first, Health));
    gft_ecs->destroy((gft_entity){0});
    assert_lacks(engine_log(), "error");
    assert_null(gft_add(first, Health));
    assert_contains(engine_log(), "test called gft_add with a stale entity");
    gft_ecs->destroy(first);
    assert_contains(engine_log(), "test called gft_ecs->destroy with a stale entity");
    assert_int_equal(gft_ecs->count(), 0);
}

TEST(containers_in_components_are_freed_with_them) {
    engine_start(SET);
    const gft_allocator heap = gft_memory->create(&(gft_allocator_desc){.name = "routes"}, NULL);
    gft_entity buses[3];
    for (int i = 0; i < 3; i++) {
        buses[i] = gft_ecs->create();
        Route *route = gft_add(buses[i], Route);
        route->stops.allocator = heap;
        REQUIRE(gft_array_push(&route->stops, i));
    }
    const size_t each = gft_memory->usage(heap).live / 3;
    gft_add(buses[2], Health);
    gft_remove(buses[0], Route);
    assert_int_equal(gft_memory->usage(heap).live, 2 * each);
    gft_ecs->destroy(buses[1]);
    assert_int_equal(gft_memory->usage(heap).live, each);
    assert_int_equal(gft_get(buses[2], Route)->stops.items[0], 2);
}

TEST(a_query_sees_tables_made_before_and_after_it_in_aligned_columns) {
    engine_start(SET);
    const gft_term terms[] = {GFT_TERM(READ, Health), GFT_TERM(WITHOUT, Armour)};
    gft_add(gft_ecs->create(), Health);
    const gft_query query = gft_ecs->query(terms, 2);
    const gft_entity bus = gft_ecs->create(), knight = gft_ecs->create();
    gft_add(bus, Route);
    gft_add(bus, Health)->points = 1;
    gft_add(knight, Health);
    gft_add(knight, Armour);
    int points = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        assert_int_equal(block.count, 1);
        assert_int_equal((uintptr_t)block.columns[0] % 64, 0);
        points += gft_column(&block, Health, 0)->points;
    }
    assert_int_equal(points, 101);
    const gft_query again = gft_ecs->query(terms, 2);
    assert_true(gft_same(query, again));
    assert_int_equal(count_matches(NULL, 0), 3);
}

TEST(misuse_of_types_and_queries_is_named) {
    engine_start(SET);
    assert_null(gft_add(gft_ecs->create(), int));
    assert_contains(engine_log(), "test cannot use int as a component: it is not a struct");
    const gft_term terms[GFT_MAX_TERMS + 1] = {GFT_TERM(READ, Health)};
    assert_true(gft_is_null(gft_ecs->query(terms, GFT_COUNT(terms))));
    assert_contains(engine_log(), "a query of 17 terms, and the most is 16");
}

#define DEFINE_SLOT(number) GFT_STRUCT(Slot##number, (fixed(uint32_t, number + 1), words));
#define SLOT_TYPE(number) gft_type_of(Slot##number),
#define EACH_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13)
EACH_SLOT(DEFINE_SLOT)

enum { SLOTS = 14, MODELLED = 500 };

// What the world should hold: each component's words are all one value, or it is absent with 0.
typedef struct modelled {
    gft_entity entity;
    uint32_t values[SLOTS];
} modelled;

static void change_at_random(modelled *model, const gft_type *const *types, uint64_t bits) {
    modelled *one = &model[bits % MODELLED];
    const uint32_t slot = (uint32_t)(bits >> 16) % SLOTS, action = (uint32_t)(bits >> 32) % 40;
    if (action == 0 || gft_is_null(one->entity)) {
        gft_ecs->destroy(one->entity);
        *one = (modelled){.entity = gft_ecs->create()};
    } else if (action % 2) {
        uint32_t *words = gft_ecs->add(one->entity, types[slot]);
        one->values[slot] = (uint32_t)(bits >> 40) | 1;
        for (uint32_t i = 0; i <= slot; i++) {
            words[i] = one->values[slot];
        }
    } else {
        gft_ecs->remove(one->entity, types[slot]);
        one->values[slot] = 0;
    }
}

static void check_slot(const modelled *model, const gft_type *type, uint32_t slot) {
    uint32_t holders = 0;
    for (int i = 0; i < MODELLED; i++) {
        const uint32_t *words = gft_ecs->get(model[i].entity, type);
        assert_int_equal(words ? words[0] : 0, model[i].values[slot]);
        assert_int_equal(words ? words[slot] : 0, model[i].values[slot]);
        holders += words != NULL;
    }
    assert_int_equal(count_matches(&(gft_term){&type, GFT_ACCESS_WITH}, 1), holders);
}

TEST(random_changes_over_thousands_of_archetypes_agree_with_a_plain_model) {
    engine_start(SET);
    const gft_type *const types[SLOTS] = {EACH_SLOT(SLOT_TYPE)};
    static modelled model[MODELLED];
    for (uint64_t step = 1; step <= 100000; step++) {
        change_at_random(model, types, gft_hash_mix(step));
        for (uint32_t slot = 0; step % 10000 == 0 && slot < SLOTS; slot++) {
            check_slot(model, types[slot], slot);
        }
    }
    assert_int_equal(gft_ecs->count(), MODELLED);
    assert_lacks(engine_log(), "error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_component_starts_with_its_defaults_and_is_added_once),
        WITH_ENGINE(a_stale_entity_is_named_and_never_aliased),
        WITH_ENGINE(containers_in_components_are_freed_with_them),
        WITH_ENGINE(a_query_sees_tables_made_before_and_after_it_in_aligned_columns),
        WITH_ENGINE(misuse_of_types_and_queries_is_named),
        WITH_ENGINE(random_changes_over_thousands_of_archetypes_agree_with_a_plain_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(memory));
