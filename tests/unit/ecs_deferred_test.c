// Deferred changes: merged or not, they leave the world that the same calls would make at once.
// Labels: threaded arm64
#include "support/engine.h"

#include <graft/graft.h>

#include <stdatomic.h>

#define SET "{'modules': ['memory', 'ecs']}"

GFT_STRUCT(Number, (uint32_t, value));
GFT_STRUCT(Odd, (fixed(uint8_t, 3), bytes));
GFT_STRUCT(Wide, (fixed(uint8_t, 70), bytes));
GFT_STRUCT(Watched, (fixed(uint8_t, 13), bytes));
GFT_STRUCT(Rare, (fixed(uint8_t, 6), bytes));
GFT_STRUCT(Bag, (array(uint32_t), items));
GFT_TAG(Marked);
GFT_TAG(Director);

enum { KINDS = 6, CAST = 60, ROUNDS = 60, BURSTS = 80 };
enum { BAG = KINDS - 1 };

static const gft_type *kinds[KINDS];
static gft_entity cast[CAST];
static uint64_t seed, heard;

static uint32_t roll(uint32_t sides) {
    return (uint32_t)(gft_hash_mix(++seed) % sides);
}

// Ids are left out, since a deferred destruction frees its id later.
static uint64_t digest_of(gft_entity entity) {
    uint64_t digest = 0;
    const gft_type *type;
    for (uint32_t i = 0; (type = gft_ecs->component(entity, i)) != NULL; i++) {
        digest = gft_hash_add(digest, gft_hash_text(type->name));
    }
    return digest;
}

// What an observer sees of the entity shows whether any later change has been made too soon.
GFT_OBSERVER(on_add, ADD, Watched, watched) {
    heard = gft_hash_add(heard, digest_of(entity) + 1);
}

GFT_OBSERVER(on_set, SET, Watched, watched) {
    heard = gft_hash_add(heard, digest_of(entity) + watched->bytes[12]);
}

GFT_OBSERVER(on_remove, REMOVE, Watched, watched) {
    heard = gft_hash_add(heard, digest_of(entity) + 2);
}

static void change_component(gft_entity entity) {
    const uint32_t kind = roll(KINDS), action = roll(3), filling = 1 + roll(255);
    const gft_type *type = kinds[kind];
    Wide value;
    memset(&value, (int)filling, sizeof value);
    if (action == 0) {
        gft_ecs->remove(entity, type);
        assert_null(gft_ecs->read(entity, type));
    } else if (kind == BAG && action == 1) {
        REQUIRE(gft_array_push(&gft_add(entity, Bag)->items, filling));
    } else if (kind == BAG) {
        gft_set(entity, Bag, .items = {0});
    } else if (gft_is_tag(type)) {
        assert_non_null(gft_ecs->add(entity, type));
    } else if (action == 1 && type != gft_type_of(Watched)) {
        memcpy(gft_ecs->add(entity, type), &value, type->size);
    } else {
        assert_true(gft_ecs->set(entity, type, &value));
        assert_memory_equal(gft_ecs->read(entity, type), &value, type->size);
    }
}

// Most changes follow another of the same entity, as in a game.
static void make_changes(void) {
    for (int burst = 0; burst < BURSTS; burst++) {
        const uint32_t number = roll(CAST);
        if (gft_is_null(cast[number]) || roll(6) == 0) {
            gft_ecs->destroy(cast[number]);
            const gft_batch_column columns[] = {{gft_type_of(Number), NULL},
                                                {kinds[roll(3)], NULL}};
            cast[number] = gft_ecs->create_with(columns, 1 + roll(2));
            gft_get(cast[number], Number)->value = number;
        }
        for (uint32_t left = roll(6); left; left--) {
            change_component(cast[number]);
        }
    }
}

GFT_SYSTEM(direct, with(Director), serial) {
    make_changes();
}

// The rows in their order, with their values.
static uint64_t digest_of_world(void) {
    uint64_t digest = heard;
    const gft_query numbered = gft_ecs->query(&(gft_term)GFT_TERM(READ, Number), 1);
    for (gft_block block = {0}; gft_ecs->next(numbered, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_entity entity = block.entities[row];
            digest = gft_hash_add(digest, digest_of(entity) + gft_read(entity, Number)->value);
            for (uint32_t kind = 0; kind < BAG; kind++) {
                const void *value =
                    gft_is_tag(kinds[kind]) ? NULL : gft_ecs->read(entity, kinds[kind]);
                digest = gft_hash_add(digest, value ? gft_hash_bytes(value, kinds[kind]->size) : 0);
            }
            const Bag *bag = gft_read(entity, Bag);
            for (uint32_t i = 0; bag && i < bag->items.count; i++) {
                digest = gft_hash_add(digest, bag->items.items[i]);
            }
        }
    }
    return digest;
}

typedef enum manner { AT_ONCE, AFTER_DEFER, IN_A_SYSTEM } manner;

static void play(manner how, uint64_t digests[ROUNDS]) {
    engine_start(SET);
    const gft_type *const all[KINDS] = {gft_type_of(Odd),    gft_type_of(Wide),
                                        gft_type_of(Marked), gft_type_of(Watched),
                                        gft_type_of(Rare),   gft_type_of(Bag)};
    memcpy(kinds, all, sizeof kinds);
    memset(cast, 0, sizeof cast);
    seed = heard = 0;
    gft_ecs->make_sparse(gft_type_of(Rare));
    gft_ecs->observe(&on_add);
    gft_ecs->observe(&on_set);
    gft_ecs->observe(&on_remove);
    gft_add(gft_ecs->create(), Director);
    for (int round = 0; round < ROUNDS; round++) {
        if (how == IN_A_SYSTEM) {
            gft_ecs->system(&direct);
            gft_test_step(1);
        } else if (how == AFTER_DEFER) {
            gft_ecs->defer();
            make_changes();
            gft_ecs->apply();
        } else {
            make_changes();
        }
        digests[round] = digest_of_world();
    }
    assert_lacks(gft_test_log(), "error");
    assert_true(gft_test_stop());
}

TEST(deferred_changes_give_the_rows_values_and_observations_of_direct_ones) {
    uint64_t expected[ROUNDS], got[ROUNDS];
    play(AT_ONCE, expected);
    assert_int_not_equal(expected[0], expected[1]);
    play(AFTER_DEFER, got);
    assert_memory_equal(got, expected, sizeof got);
    play(IN_A_SYSTEM, got);
    assert_memory_equal(got, expected, sizeof got);
}

static gft_entity later;
static bool saw_later;

GFT_OBSERVER(look_ahead, ADD, Watched, watched) {
    saw_later = gft_ecs->alive(later) && gft_same(gft_ecs->owner(later), gft_self);
}

GFT_SYSTEM(make_two, with(Director)) {
    gft_add(gft_ecs->create(), Watched);
    later = gft_ecs->create();
    gft_add(later, Number)->value = 7;
}

TEST(an_observer_finds_the_entities_that_were_made_after_its_change) {
    engine_start(SET);
    gft_ecs->observe(&look_ahead);
    gft_ecs->system(&make_two);
    gft_add(gft_ecs->create(), Director);
    gft_test_step(1);
    assert_true(saw_later);
    assert_int_equal(gft_read(later, Number)->value, 7);
    assert_int_equal(gft_ecs->count(), 3);
}

GFT_STRUCT(Parent, (uint32_t, children), (fixed(gft_entity, 3), made));

GFT_SYSTEM(breed, write(Parent, parent)) {
    for (uint32_t i = 0; i < parent->children; i++) {
        parent->made[i] = gft_ecs->create();
    }
    parent->children = 0;
}

// Recordings depend on these ids, so they are checked against the rule itself.
TEST(each_job_takes_every_nth_free_id_and_the_rest_keep_their_order) {
    enum { JOB_ROWS = 256, JOBS = 4, FREED = 5 };
    const uint32_t children[JOBS] = {1, 0, 3, 2};
    engine_start_with(SET, (gft_options){.threads = 3});
    gft_entity parents[JOBS * JOB_ROWS], spare[FREED];
    gft_ecs->create_batch(&(gft_batch){.count = GFT_COUNT(parents),
                                       .columns = &(gft_batch_column){gft_type_of(Parent), NULL},
                                       .column_count = 1,
                                       .entities = parents});
    gft_ecs->create_batch(&(gft_batch){.count = FREED, .entities = spare});
    uint32_t line[4 * JOBS];
    for (uint32_t i = 0; i < GFT_COUNT(line); i++) {
        line[i] = i < FREED ? spare[FREED - 1 - i].index : GFT_COUNT(parents) + i;
        gft_ecs->destroy(i < FREED ? spare[i] : (gft_entity){0});
    }
    for (size_t job = 0; job < JOBS; job++) {
        gft_get(parents[job * JOB_ROWS], Parent)->children = children[job];
    }
    gft_ecs->system(&breed);
    gft_test_step(1);
    for (size_t i = 0; i < GFT_COUNT(line); i++) {
        const Parent *parent = gft_read(parents[i % JOBS * JOB_ROWS], Parent);
        const gft_entity got =
            i / JOBS < children[i % JOBS] ? parent->made[i / JOBS] : gft_ecs->create();
        assert_true(gft_ecs->alive(got));
        assert_int_equal(got.index, line[i]);
    }
}

GFT_STRUCT(Hunter, (gft_entity, prey));

GFT_SYSTEM(hunt, read(Hunter, hunter)) {
    gft_ecs->destroy(hunter->prey);
}

TEST(a_system_that_destroys_a_stale_entity_is_named) {
    engine_start(SET);
    const gft_entity prey = gft_ecs->create();
    gft_add(gft_ecs->create(), Hunter)->prey = prey;
    gft_ecs->system(&hunt);
    gft_test_step(1);
    assert_false(gft_ecs->alive(prey));
    assert_lacks(gft_test_log(), "error");
    const gft_entity heir = gft_ecs->create();
    assert_int_equal(heir.index, prey.index);
    gft_test_step(1);
    assert_contains(gft_test_log(), "test called gft_ecs->destroy with a stale entity");
    assert_true(gft_ecs->alive(heir));
}

static atomic_uint misreadings;

GFT_SYSTEM(meddle, read(Hunter, hunter), looks_up(Number)) {
    const uint32_t before = gft_read(hunter->prey, Number)->value;
    gft_set(hunter->prey, Number, before + 1);
    misreadings += gft_read(hunter->prey, Number)->value != before + 1;
    gft_remove(hunter->prey, Number);
    misreadings += gft_get(hunter->prey, Number) != NULL;
    misreadings += gft_add(hunter->prey, Number)->value != 0;
    gft_get(hunter->prey, Number)->value = before + 2;
}

TEST(each_of_many_jobs_sees_its_own_changes_of_other_entities) {
    enum { PAIRS = 3000 };
    engine_start_with(SET, (gft_options){.threads = 4});
    static gft_entity preys[PAIRS];
    for (uint32_t i = 0; i < PAIRS; i++) {
        preys[i] = gft_ecs->create();
        gft_add(preys[i], Number)->value = i;
        gft_add(gft_ecs->create(), Hunter)->prey = preys[i];
    }
    gft_ecs->system(&meddle);
    gft_test_step(3);
    assert_int_equal(misreadings, 0);
    for (uint32_t i = 0; i < PAIRS; i++) {
        assert_int_equal(gft_read(preys[i], Number)->value, i + 6);
    }
}

GFT_STRUCT(Huge, (fixed(uint32_t, 100000), words));

TEST(a_deferred_value_stays_where_it_is_while_thousands_more_are_recorded) {
    engine_start(SET);
    for (uint32_t round = 1; round <= 2; round++) {
        gft_ecs->defer();
        const gft_entity first = gft_ecs->create(), huge = gft_ecs->create();
        Number *number = gft_add(first, Number);
        for (int i = 0; i < 5000; i++) {
            gft_add(gft_ecs->create(), Wide);
        }
        gft_add(huge, Huge)->words[99999] = round;
        assert_ptr_equal(gft_get(first, Number), number);
        number->value = round;
        gft_ecs->apply();
        assert_int_equal(gft_read(first, Number)->value, round);
        assert_int_equal(gft_read(huge, Huge)->words[99999], round);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(deferred_changes_give_the_rows_values_and_observations_of_direct_ones),
        WITH_ENGINE(an_observer_finds_the_entities_that_were_made_after_its_change),
        WITH_ENGINE(each_job_takes_every_nth_free_id_and_the_rest_keep_their_order),
        WITH_ENGINE(a_system_that_destroys_a_stale_entity_is_named),
        WITH_ENGINE(each_of_many_jobs_sees_its_own_changes_of_other_entities),
        WITH_ENGINE(a_deferred_value_stays_where_it_is_while_thousands_more_are_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs));
