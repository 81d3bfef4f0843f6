// Seeded random changes, made both to the ECS and to a naive model of one.
#include "support/engine.h"

#include <graft/graft.h>

#define DEFINE_SLOT(number) GFT_STRUCT(Slot##number, (fixed(uint32_t, number + 1), words));
#define SLOT_TYPE(number) gft_type_of(Slot##number),
#define EACH_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13)
EACH_SLOT(DEFINE_SLOT)

enum { SLOTS = 14, MODELLED = 500, ROUNDS = 100, CHANGES = 400 };

// What the world should hold: each component's words are all one value, or it is absent with 0.
typedef struct modelled {
    gft_entity entity;
    uint32_t values[SLOTS];
    bool written[SLOTS]; // in this round
} modelled;

static modelled model[MODELLED];
static const gft_type *types[SLOTS];
static int observed; // holders of Slot0, as its observers count them

GFT_OBSERVER(count_up, ADD, Slot0, slot) {
    observed++;
}

GFT_OBSERVER(count_down, REMOVE, Slot0, slot) {
    observed--;
}

// As gft_read does, which must agree with the interface's call.
static const uint32_t *read_slot(gft_entity entity, uint32_t slot) {
    const uint32_t *found = gft_find_component(entity, types[slot], types[slot]->size, false);
    assert_ptr_equal(found, gft_ecs->read(entity, types[slot]));
    return found;
}

static void change(uint64_t bits) {
    modelled *one = &model[bits % MODELLED];
    const uint32_t slot = (uint32_t)(bits >> 16) % SLOTS, action = (uint32_t)(bits >> 32) % 40;
    uint32_t words[SLOTS];
    for (uint32_t i = 0; i < SLOTS; i++) {
        words[i] = (uint32_t)(bits >> 40) | 1;
    }
    if (action == 0 || gft_is_null(one->entity)) {
        gft_ecs->destroy(one->entity);
        assert_false(gft_ecs->alive(one->entity));
        *one =
            (modelled){.entity = gft_ecs->create_with(&(gft_batch_column){types[slot], words}, 1)};
    } else if (action % 4 == 1) {
        memcpy(gft_ecs->add(one->entity, types[slot]), words, types[slot]->size);
    } else if (action % 4 == 2 && one->values[slot]) {
        memcpy(gft_find_component(one->entity, types[slot], types[slot]->size, true), words,
               types[slot]->size);
    } else if (action % 4 == 3) {
        gft_ecs->set(one->entity, types[slot], words);
    } else {
        gft_ecs->remove(one->entity, types[slot]);
        words[0] = 0;
    }
    one->values[slot] = words[0];
    one->written[slot] = words[0] != 0;
    const uint32_t *seen = read_slot(one->entity, slot);
    assert_int_equal(seen ? seen[slot] : 0, words[0]);
}

static uint64_t digest_of(gft_entity entity, uint32_t first, uint32_t second) {
    return gft_hash_mix(gft_hash_add(gft_hash_add(gft_handle_key(entity), first), second));
}

// A query that needs the slot, may have the next, and lacks the one after.
static void check_query(uint32_t slot) {
    const uint32_t maybe = (slot + 1) % SLOTS, lacked = (slot + 2) % SLOTS;
    uint64_t digest = 0;
    for (const modelled *one = model; one < model + MODELLED; one++) {
        if (one->values[slot] && !one->values[lacked]) {
            digest += digest_of(one->entity, one->values[slot], one->values[maybe]);
        }
    }
    const gft_term terms[] = {{&types[slot], GFT_ACCESS_READ},
                              {&types[maybe], GFT_ACCESS_MAYBE_READ},
                              {&types[lacked], GFT_ACCESS_WITHOUT}};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const uint32_t *needed = block.columns[0], *optional = block.columns[1];
        for (size_t row = 0; row < block.count; row++) {
            digest -= digest_of(block.entities[row], needed[row * (slot + 1) + slot],
                                optional ? optional[row * (maybe + 1)] : 0);
        }
    }
    assert_int_equal(digest, 0);
}

static void check_no_change_is_missed(uint32_t slot, uint64_t since) {
    bool reported[2 * MODELLED] = {0};
    const gft_query query = gft_ecs->query(&(gft_term){&types[slot], GFT_ACCESS_CHANGED}, 1);
    for (gft_block block = {.since = since}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            REQUIRE(block.entities[row].index < GFT_COUNT(reported));
            reported[block.entities[row].index] = true;
        }
    }
    for (modelled *one = model; one < model + MODELLED; one++) {
        assert_true(!one->written[slot] || reported[one->entity.index]);
        one->written[slot] = false;
    }
}

static void check_entities(void) {
    uint32_t living = 0;
    int holders = 0;
    for (const modelled *one = model; one < model + MODELLED; one++) {
        const char *previous = "";
        for (uint32_t slot = 0, listed = 0; slot < SLOTS; slot++) {
            const uint32_t *words = read_slot(one->entity, slot);
            assert_int_equal(words ? words[slot] : 0, one->values[slot]);
            const gft_type *type = words ? gft_ecs->component(one->entity, listed++) : NULL;
            assert_true(!words || (type && strcmp(previous, type->name) < 0));
            previous = type ? type->name : previous;
        }
        living += gft_ecs->alive(one->entity);
        holders += one->values[0] != 0;
    }
    assert_int_equal(gft_ecs->count(), living);
    assert_int_equal(observed, holders);
}

// Every other round is deferred, and some components become sparse on the way.
static void play(uint64_t seed) {
    engine_start("{'modules': ['memory', 'ecs']}");
    memcpy(types, (const gft_type *[]){EACH_SLOT(SLOT_TYPE)}, sizeof types);
    memset(model, 0, sizeof model);
    observed = 0;
    gft_ecs->observe(&count_up);
    gft_ecs->observe(&count_down);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const uint64_t since = gft_ecs->checkpoint();
        if (round % 25 == 10) {
            gft_ecs->make_sparse(types[gft_hash_mix(seed) % SLOTS]);
        }
        if (round % 2) {
            gft_ecs->defer();
        }
        for (int i = 0; i < CHANGES; i++) {
            change(gft_hash_mix(++seed));
        }
        if (round % 2) {
            gft_ecs->apply();
        }
        check_entities();
        for (uint32_t slot = 0; slot < SLOTS; slot++) {
            check_query(slot);
        }
        for (uint32_t slot = 0; slot < SLOTS / 2; slot++) {
            check_no_change_is_missed(slot, since);
        }
    }
    assert_lacks(gft_test_log(), "error");
    assert_true(gft_test_stop());
}

TEST(random_changes_over_thousands_of_archetypes_agree_with_a_plain_model) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        play(seed << 32);
    }
}

// Each word of each value tells its entity, its slot and its place.
static uint32_t word_for(uint32_t number, uint32_t slot, uint32_t word) {
    return number << 16 | slot << 8 | word;
}

static gft_entity create_numbered(uint32_t number, uint32_t first, uint32_t count) {
    uint32_t words[SLOTS][SLOTS];
    gft_batch_column columns[SLOTS];
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t word = 0; word < SLOTS; word++) {
            words[i][word] = word_for(number, first + i, word);
        }
        columns[i] = (gft_batch_column){types[first + i], words[i]};
    }
    return gft_ecs->create_with(columns, count);
}

static void check_numbered(gft_entity entity, uint32_t number, uint32_t first, uint32_t count) {
    assert_true(gft_same(gft_ecs->owner(entity), gft_self));
    for (uint32_t slot = first; slot < first + count; slot++) {
        const uint32_t *words = gft_ecs->read(entity, types[slot]);
        for (uint32_t word = 0; word <= slot; word++) {
            assert_int_equal(words[word], word_for(number, slot, word));
        }
    }
}

// Tables that nothing watches or observes have quicker paths, for each count and size of values.
TEST(values_of_every_size_stay_whole_as_their_neighbours_come_move_and_go) {
    engine_start("{'modules': ['memory', 'ecs']}");
    memcpy(types, (const gft_type *[]){EACH_SLOT(SLOT_TYPE)}, sizeof types);
    for (uint32_t shape = 0; shape < 5 * 8; shape++) {
        const uint32_t count = 1 + shape % 5, first = 1 + shape / 5;
        gft_entity entities[100];
        for (uint32_t i = 0; i < GFT_COUNT(entities); i++) {
            entities[i] = create_numbered(i, first, count);
        }
        for (uint32_t i = 0; i < GFT_COUNT(entities); i += 2) {
            gft_add(entities[i], Slot0)->words[0] = i;
        }
        for (uint32_t i = 0; i < GFT_COUNT(entities); i += 4) {
            assert_int_equal(gft_read(entities[i], Slot0)->words[0], i);
            gft_remove(entities[i], Slot0);
        }
        for (uint32_t i = 0; i < GFT_COUNT(entities); i++) {
            check_numbered(entities[i], i, first, count);
            gft_ecs->destroy(entities[i]);
            assert_null(gft_ecs->read(entities[i], types[first]));
        }
        assert_int_equal(gft_ecs->count(), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(random_changes_over_thousands_of_archetypes_agree_with_a_plain_model),
        WITH_ENGINE(values_of_every_size_stay_whole_as_their_neighbours_come_move_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs));
