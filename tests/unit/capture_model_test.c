// Seeded random changes to the world and the scene, with snapshots and restorations between them.
// Labels: threaded arm64
#include "support/engine.h"

#include <graft/graft.h>

GFT_STRUCT(Plain, (uint32_t, number));
GFT_STRUCT(Wide, (uint32_t, number), (fixed(uint32_t, 1023), rest)); // eight to a chunk
GFT_STRUCT(Bag, (uint32_t, number), (array(uint32_t), items));
GFT_STRUCT(Rare, (uint32_t, number));
GFT_STRUCT(RareBag, (uint32_t, number), (array(uint32_t), items));
GFT_TAG(Mark);
GFT_STRUCT(Body, (uint32_t, number), (foreign(int), outside));

enum { MOST_INDICES = 4096, KEPT = 6, ROUNDS = 250, CHANGES = 25 };

static uint64_t seed;

static uint32_t roll(uint32_t sides) {
    return (uint32_t)(gft_hash_mix(++seed) % sides);
}

static void start_with(const char *settings) {
    sandbox_write_json("pair.prefab.json",
                       "{'entities': [{'name': 'top', 'Plain': {'number': 7}, 'children':"
                       " [{'name': 'a', 'Bag': {'items': [1, 2]}}, {'name': 'b'}]}]}");
    sandbox_write_json("room.scene.json", "{'entities': [{'name': 'a', 'Wide': {'number': 3}},"
                                          " {'prefab': 'pair.prefab.json'}]}");
    engine_start(sandbox_format("{'modules': ['memory', 'resource', 'ecs', 'scene'],"
                                " 'content': ['.'], 'settings': {%s}}",
                                settings));
    gft_ecs->make_sparse(gft_type_of(Rare));
    gft_ecs->make_sparse(gft_type_of(RareBag));
}

// May be null.
static gft_entity any_entity(void) {
    return gft_ecs->entity_at(roll(gft_ecs->index_limit() + 1));
}

static const gft_type *any_type(void) {
    const gft_type *const types[] = {gft_type_of(Plain),  gft_type_of(Wide), gft_type_of(Wide),
                                     gft_type_of(Bag),    gft_type_of(Rare), gft_type_of(Mark),
                                     gft_type_of(RareBag)};
    return types[roll(GFT_COUNT(types))];
}

// Every component but the tag begins with its number.
static void write_to(const gft_type *type, void *value) {
    if (value && !gft_is_tag(type)) {
        *(uint32_t *)value = roll(1000);
    }
    if (value && type == gft_type_of(Bag)) {
        REQUIRE(gft_array_push(&((Bag *)value)->items, roll(1000)));
    } else if (value && type == gft_type_of(RareBag)) {
        REQUIRE(gft_array_push(&((RareBag *)value)->items, roll(1000)));
    }
}

static void create_one(void) {
    static const char *const names[] = {"a", "b", "top", NULL};
    const uint32_t kind = roll(8);
    if (kind == 0 && !gft_ecs->deferring()) {
        gft_scene->instantiate("pair.prefab.json");
    } else if (kind == 1 && !gft_ecs->deferring() && roll(8) == 0) {
        gft_scene->load("room.scene.json");
    } else if (kind < 4) {
        gft_ecs->create_with(&(gft_batch_column){gft_type_of(Wide), NULL}, 1);
    } else {
        gft_scene->spawn(names[roll(GFT_COUNT(names))]);
    }
}

static void change_one(void) {
    const gft_entity entity = any_entity(), other = any_entity();
    const gft_type *type = any_type();
    const uint32_t kind = roll(12);
    if (kind < 2 || !gft_ecs->alive(entity)) {
        if (gft_ecs->count() < 400) {
            create_one();
        }
    } else if (kind == 2) {
        (roll(2) ? gft_ecs->destroy : gft_scene->destroy)(entity);
    } else if (kind < 5) {
        write_to(type, gft_ecs->add(entity, type));
    } else if (kind == 5) {
        gft_ecs->remove(entity, type);
    } else if (kind == 6 && !gft_ecs->deferring()) {
        gft_scene->set_parent(entity, other, NULL);
    } else if (kind == 7 && gft_read(entity, gft_transform)) {
        gft_get(entity, gft_transform)->position.x = (float)roll(100);
    } else if (kind == 8) {
        gft_set(entity, Wide, .number = roll(1000));
    } else {
        write_to(type, gft_ecs->get(entity, type));
    }
}

// What it does follows from the world and `from` alone.
static void change_world(uint64_t from) {
    const uint64_t outer = seed;
    seed = from;
    const bool is_deferred = roll(4) == 0;
    if (is_deferred) {
        gft_ecs->defer();
    }
    for (uint32_t left = roll(3) ? roll(CHANGES) : roll(3); left; left--) {
        change_one();
    }
    if (is_deferred) {
        gft_ecs->apply();
    }
    gft_test_step((int)roll(2));
    seed = outer;
}

static uint64_t hash_value(const gft_type *type, const void *value) {
    if (!type->has_containers) {
        return gft_is_tag(type) ? 1 : gft_hash_bytes(value, type->size < 64 ? type->size : 64);
    }
    Bag bag;
    memcpy(&bag, value, sizeof bag);
    uint64_t hash = bag.number;
    for (uint32_t i = 0; i < bag.items.count; i++) {
        hash = gft_hash_add(hash, bag.items.items[i]);
    }
    return hash;
}

static uint64_t add_entity(uint64_t hash, gft_entity entity) {
    return gft_hash_add(hash, gft_handle_key(entity));
}

static uint64_t describe_entity(gft_entity entity) {
    const char *owner = gft_host->module_name(gft_ecs->owner(entity));
    uint64_t hash = add_entity(gft_hash_text(owner ? owner : ""), entity);
    hash = gft_hash_add(hash, gft_hash_text(gft_scene->name(entity)));
    hash = add_entity(hash, gft_scene->parent(entity));
    for (gft_entity child = {0};
         child = gft_scene->next_child(entity, child), !gft_is_null(child);) {
        hash = add_entity(hash, child);
    }
    const gft_type *type;
    for (uint32_t i = 0; (type = gft_ecs->component(entity, i)) != NULL; i++) {
        hash = gft_hash_add(gft_hash_add(hash, gft_hash_text(type->name)),
                            hash_value(type, gft_ecs->read(entity, type)));
    }
    return hash;
}

// All that a game can see of the world, by the calls that it has.
static uint64_t describe_world(void) {
    uint64_t hash = gft_hash_add(gft_ecs->count(), gft_frame->time()->step);
    const gft_query everything = gft_ecs->query(NULL, 0);
    for (gft_block block = {0}; gft_ecs->next(everything, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            hash = gft_hash_add(hash, describe_entity(block.entities[row]));
        }
    }
    for (uint32_t i = 0; !gft_is_null(gft_ecs->vacancy(i)); i++) {
        hash = add_entity(hash, gft_ecs->vacancy(i));
    }
    static const char *const paths[] = {"a", "b", "top", "top/a", "a/b", "b/top/b"};
    for (size_t i = 0; i < GFT_COUNT(paths); i++) {
        hash = add_entity(hash, gft_scene->find(paths[i]));
    }
    return hash;
}

// What a module would keep of one component, by following its changes and removals alone.
typedef struct mirror {
    const gft_type *const *type;
    uint64_t since;
    gft_entity entities[MOST_INDICES];
    uint32_t numbers[MOST_INDICES];
} mirror;

static void follow(mirror *own) {
    gft_entity_list removed;
    assert_true(gft_ecs->removed(*own->type, own->since, &removed) || !own->since);
    for (uint32_t i = 0; i < removed.count; i++) {
        const gft_entity entity = removed.items[i];
        if (gft_same(own->entities[entity.index], entity) && !gft_ecs->read(entity, *own->type)) {
            own->entities[entity.index] = (gft_entity){0};
        }
    }
    const gft_term terms[] = {{own->type, GFT_ACCESS_CHANGED}};
    const gft_query changed = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {.since = own->since}; gft_ecs->next(changed, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_entity entity = block.entities[row];
            own->entities[entity.index] = entity;
            own->numbers[entity.index] = *(const uint32_t *)gft_ecs->read(entity, *own->type);
        }
    }
    own->since = gft_ecs->checkpoint();
    for (uint32_t index = 0; index < MOST_INDICES; index++) {
        const gft_entity entity = gft_ecs->entity_at(index);
        const uint32_t *number = gft_ecs->read(entity, *own->type);
        assert_true(number
                        ? gft_same(own->entities[index], entity) && own->numbers[index] == *number
                        : gft_is_null(own->entities[index]));
    }
}

static void assert_world_transforms_are_right(void) {
    for (uint32_t index = 0; index < gft_ecs->index_limit(); index++) {
        const gft_entity entity = gft_ecs->entity_at(index);
        float x = 0;
        for (gft_entity above = entity; !gft_is_null(above); above = gft_scene->parent(above)) {
            x += gft_read(above, gft_transform) ? gft_read(above, gft_transform)->position.x : 0;
        }
        const gft_world_transform *placed = gft_read(entity, gft_world_transform);
        assert_true(!placed || gft_affine_position(&placed->matrix).x == x);
    }
}

typedef struct kept {
    gft_snapshot snapshot;
    uint64_t world;
    uint64_t checksum;
    uint64_t next_seed; // of the changes that came next
    uint64_t next_world;
    uint64_t next_checksum;
} kept;

static void keep(kept *own) {
    gft_capture->discard(own->snapshot);
    own->world = describe_world();
    own->snapshot = gft_capture->take(NULL);
    own->checksum = gft_capture->checksum(own->snapshot);
    assert_true(own->checksum && own->world == describe_world());
    own->next_seed = gft_hash_mix(++seed);
    change_world(own->next_seed);
    own->next_world = describe_world();
    own->next_checksum = gft_capture->checksum((gft_snapshot){0});
}

static void go_back(const kept *own) {
    assert_true(gft_capture->restore(own->snapshot, NULL));
    assert_int_equal(describe_world(), own->world);
    if (roll(2)) {
        assert_int_equal(gft_capture->checksum((gft_snapshot){0}), own->checksum);
    }
    if (roll(2)) {
        change_world(own->next_seed);
        assert_int_equal(describe_world(), own->next_world);
        assert_int_equal(gft_capture->checksum((gft_snapshot){0}), own->next_checksum);
    }
}

static void play(uint64_t first_seed) {
    static mirror mirrors[3];
    mirrors[0] = (mirror){.type = &gft_type_of(Wide)};
    mirrors[1] = (mirror){.type = &gft_type_of(Rare)};
    mirrors[2] = (mirror){.type = &gft_type_of(Bag)};
    kept all[KEPT] = {0};
    seed = first_seed;
    for (int round = 0; round < ROUNDS; round++) {
        kept *chosen = &all[roll(KEPT)];
        if (gft_is_null(chosen->snapshot) || roll(2)) {
            keep(chosen);
        } else {
            go_back(chosen);
        }
        if (roll(3) == 0) {
            gft_test_step(1);
            assert_world_transforms_are_right();
        }
        for (size_t i = 0; i < GFT_COUNT(mirrors); i++) {
            follow(&mirrors[i]);
        }
        for (uint32_t left = roll(4); left; left--) {
            change_world(gft_hash_mix(++seed));
        }
    }
}

TEST(a_restored_world_is_as_it_was_and_goes_on_as_it_did) {
    for (uint64_t first_seed = 1; first_seed <= 4; first_seed++) {
        start_with("");
        play(first_seed << 32);
        assert_string_equal(gft_test_log(), "");
        assert_true(gft_test_stop());
    }
}

enum { MANY = 5000 };

static void spawn_many(gft_entity *entities) {
    for (uint32_t i = 0; i < MANY; i++) {
        entities[i] = gft_scene->spawn(NULL);
    }
    gft_test_step(2);
}

static void assert_write_is_captured(gft_entity entity, gft_transform *pointer) {
    const gft_snapshot before = gft_capture->take(NULL);
    gft_test_step(2);
    const gft_snapshot between = gft_capture->take(NULL);
    pointer->position.x = 5;
    const gft_snapshot after = gft_capture->take(NULL);
    assert_true(gft_capture->checksum(before) != gft_capture->checksum(after));
    assert_true(gft_capture->restore(between, NULL));
    assert_true(gft_read(entity, gft_transform)->position.x == 0);
    assert_true(gft_capture->restore(after, NULL));
    assert_true(gft_read(entity, gft_transform)->position.x == 5);
}

TEST(a_write_through_a_pointer_from_before_a_capture_is_in_the_next) {
    static gft_entity entities[MANY];
    start_with("");
    spawn_many(entities);
    assert_write_is_captured(entities[100], gft_get(entities[100], gft_transform));

    gft_block block = {0};
    assert_true(
        gft_ecs->next(gft_ecs->query(&(gft_term)GFT_TERM(WRITE, gft_transform), 1), &block));
    assert_write_is_captured(block.entities[2000], gft_column(&block, gft_transform, 0) + 2000);

    gft_remove(entities[0], gft_transform);
    assert_write_is_captured(entities[0], gft_add(entities[0], gft_transform));
}

static void move_far_entity(const gft_block *block, void *context) {
    (void)block;
    gft_get(*(const gft_entity *)context, gft_transform)->position.x = 5;
}

TEST(a_write_to_another_entity_in_a_parallel_loop_is_captured) {
    static gft_entity entities[MANY];
    start_with("");
    gft_add(gft_ecs->create(), Plain);
    spawn_many(entities);
    const gft_snapshot before = gft_capture->take(NULL);
    gft_ecs->parallel_each(gft_ecs->query(&(gft_term)GFT_TERM(READ, Plain), 1), 0, move_far_entity,
                           &entities[100]);
    assert_true(gft_capture->checksum(before) != gft_capture->checksum((gft_snapshot){0}));
}

GFT_STRUCT(Heavy, (uint32_t, number), (fixed(uint32_t, 15), rest));

static void count_up(const gft_block *block, GFT_UNUSED void *context) {
    for (uint32_t row = 0; row < block->count; row++) {
        gft_column(block, Heavy, 0)[row].number++;
    }
}

static void touch_heavy(gft_entity entity, Heavy **pointer) {
    const uint32_t kind = roll(40);
    if (kind == 0) {
        gft_ecs->parallel_each(gft_ecs->query(&(gft_term)GFT_TERM(WRITE, Heavy), 1), 0, count_up,
                               NULL);
    } else if (kind < 20 && *pointer) {
        (*pointer)->number++;
    } else if (kind < 26) {
        gft_remove(entity, Heavy);
        *pointer = gft_add(entity, Heavy);
    } else if (kind < 32) {
        gft_ecs->defer();
        gft_set(entity, Heavy, .number = roll(1000));
        gft_ecs->apply();
        *pointer = NULL;
    } else {
        *pointer = gft_get(entity, Heavy);
    }
}

static uint64_t describe_heavy(const gft_entity *entities) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < MANY; i++) {
        hash = gft_hash_add(hash, gft_read(entities[i], Heavy)->number);
    }
    return hash;
}

// The ECS begins to track such a component, and compares only the chunks that may have been
// written.
TEST(no_write_to_a_large_and_mostly_still_column_is_missed) {
    enum { RUN = 12 };
    static gft_entity entities[MANY];
    start_with("");
    gft_ecs->create_batch(&(gft_batch){.count = MANY,
                                       .columns = &(gft_batch_column){gft_type_of(Heavy), NULL},
                                       .column_count = 1,
                                       .entities = entities});
    seed = 7;
    for (int round = 0; round < 20; round++) {
        gft_snapshot taken[RUN];
        uint64_t held[RUN];
        Heavy *pointer = NULL;
        for (int i = 0; i < RUN; i++) {
            if (i >= 2) {
                touch_heavy(entities[roll(MANY)], &pointer);
            }
            gft_test_step(1);
            held[i] = describe_heavy(entities);
            taken[i] = gft_capture->take(NULL);
        }
        for (int i = 0; i < RUN; i++) {
            assert_true(gft_capture->restore(taken[i], NULL));
            assert_int_equal(describe_heavy(entities), held[i]);
            gft_capture->discard(i + 1 < RUN ? taken[i] : (gft_snapshot){0});
        }
    }
}

TEST(a_restoration_stamps_only_the_rows_near_what_differs) {
    static gft_entity entities[MANY];
    start_with("");
    spawn_many(entities);
    const gft_snapshot before = gft_capture->take(NULL);
    gft_get(entities[3000], gft_transform)->position.x = 5;
    gft_block block = {.since = gft_ecs->checkpoint()};
    assert_true(gft_capture->restore(before, NULL));
    const gft_query changed = gft_ecs->query(&(gft_term)GFT_TERM(CHANGED, gft_transform), 1);
    uint32_t rows = 0;
    while (gft_ecs->next(changed, &block)) {
        rows += block.count;
    }
    assert_in_range(rows, 1, MANY / 5);
}

TEST(a_pointer_in_a_component_keeps_its_live_value) {
    static int first, second;
    start_with("");
    const gft_entity entity = gft_ecs->create();
    *gft_add(entity, Body) = (Body){1, &first};
    const gft_snapshot before = gft_capture->take(NULL);
    *gft_get(entity, Body) = (Body){2, &second};
    gft_add(entity, Plain);
    assert_true(gft_capture->restore(before, NULL));
    assert_int_equal(gft_read(entity, Body)->number, 1);
    assert_ptr_equal(gft_read(entity, Body)->outside, &second);
}

TEST(a_component_that_has_been_made_sparse_since_is_restored_into_its_pages) {
    start_with("");
    const gft_entity entity = gft_scene->spawn(NULL), other = gft_scene->spawn(NULL);
    gft_set(entity, Plain, .number = 4);
    const gft_snapshot before = gft_capture->take(NULL);
    gft_ecs->make_sparse(gft_type_of(Plain));
    gft_set(entity, Plain, .number = 5);
    gft_set(other, Plain, .number = 6);
    assert_true(gft_capture->restore(before, NULL));
    assert_int_equal(gft_how_many(Plain), 1);
    const Plain *plain = gft_read(entity, Plain);
    assert_int_equal(plain->number, 4);
    gft_add(entity, Mark);
    assert_ptr_equal(gft_read(entity, Plain), plain);
}

TEST(checksums_tell_names_and_parents_apart_but_not_empty_tables) {
    start_with("");
    const gft_snapshot empty = gft_capture->take(NULL);
    uint64_t sums[4];
    for (size_t i = 0; i < GFT_COUNT(sums); i++) {
        if (i == 3) {
            gft_add(gft_ecs->create(), Bag);
        }
        assert_true(gft_capture->restore(empty, NULL));
        const gft_entity parent = gft_scene->spawn(i == 1 ? "b" : "a");
        gft_scene->set_parent(gft_scene->spawn(NULL), i == 2 ? (gft_entity){0} : parent, NULL);
        sums[i] = gft_capture->checksum((gft_snapshot){0});
    }
    assert_true(sums[0] != sums[1] && sums[0] != sums[2] && sums[0] == sums[3]);
}

// The world's budget is filled with ballast, and that is given up until the snapshot fits.
TEST(a_restoration_that_runs_out_of_memory_leaves_the_snapshot_good_and_the_world_usable) {
    enum { BALLAST_BYTES = 16384, MOST_BALLAST = 2048 };
    static void *ballast[MOST_BALLAST];
    start_with("'memory': {'domains': [{'name': 'world', 'budget_mb': 24}]}");
    seed = 1;
    for (int i = 0; i < 150; i++) {
        change_world(gft_hash_mix(++seed));
    }
    kept own = {0};
    keep(&own);
    assert_true(gft_ecs->rewind(NULL, 0, NULL));
    const gft_allocator heap =
        gft_memory->domain(&(gft_allocator_desc){.name = GFT_DOMAIN_WORLD}, NULL);
    uint32_t count = 0, failures = 0;
    while (count < MOST_BALLAST &&
           (ballast[count] = gft_allocate(heap, BALLAST_BYTES, 0)) != NULL) {
        count++;
    }
    for (gft_error error; !gft_capture->restore(own.snapshot, &error); failures++) {
        assert_contains(error.message, "out of memory");
        describe_world();
        REQUIRE(count);
        gft_free(heap, ballast[--count], BALLAST_BYTES);
    }
    assert_true(failures > 0);
    assert_int_equal(describe_world(), own.world);
    while (count) {
        gft_free(heap, ballast[--count], BALLAST_BYTES);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_restored_world_is_as_it_was_and_goes_on_as_it_did),
        WITH_ENGINE(a_write_through_a_pointer_from_before_a_capture_is_in_the_next),
        WITH_ENGINE(a_write_to_another_entity_in_a_parallel_loop_is_captured),
        WITH_ENGINE(no_write_to_a_large_and_mostly_still_column_is_missed),
        WITH_ENGINE(a_restoration_stamps_only_the_rows_near_what_differs),
        WITH_ENGINE(a_pointer_in_a_component_keeps_its_live_value),
        WITH_ENGINE(a_component_that_has_been_made_sparse_since_is_restored_into_its_pages),
        WITH_ENGINE(checksums_tell_names_and_parents_apart_but_not_empty_tables),
        WITH_ENGINE(
            a_restoration_that_runs_out_of_memory_leaves_the_snapshot_good_and_the_world_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(capture_model_test, uses(ecs), uses(scene), uses(capture), uses(frame), uses(memory));
