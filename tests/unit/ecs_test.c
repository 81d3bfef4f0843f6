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
    assert_lacks(gft_test_log(), "error");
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
    assert_lacks(gft_test_log(), "error");
    assert_null(gft_add(first, Health));
    assert_contains(gft_test_log(), "test called gft_add with a stale entity");
    gft_ecs->destroy(first);
    assert_contains(gft_test_log(), "test called gft_ecs->destroy with a stale entity");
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
    assert_contains(gft_test_log(), "test cannot use int as a component: it is not a struct");
    const gft_term terms[GFT_MAX_TERMS + 1] = {GFT_TERM(READ, Health)};
    assert_true(gft_is_null(gft_ecs->query(terms, GFT_COUNT(terms))));
    assert_contains(gft_test_log(), "a query of 17 terms, and the most is 16");
}

GFT_TAG(Elite);

TEST(a_tag_takes_no_memory_and_a_singleton_is_made_once) {
    engine_start(SET);
    const gft_batch_column tag = {gft_type_of(Elite), NULL};
    REQUIRE(
        gft_ecs->create_batch(&(gft_batch){.count = 100000, .columns = &tag, .column_count = 1}));
    assert_in_range(gft_memory->module_usage("ecs").live, 1600000, 1650000);
    assert_int_equal(count_matches(&(gft_term)GFT_TERM(WITH, Elite), 1), 100000);
    assert_true(gft_is_null(gft_ecs->query(&(gft_term)GFT_TERM(READ, Elite), 1)));
    assert_contains(gft_test_log(), "a column of the tag Elite");
    gft_singleton(Health)->points--;
    assert_int_equal(gft_singleton(Health)->points, 99);
    assert_int_equal(gft_ecs->count(), 100001);
}

TEST(a_batch_copies_its_values_deeply_into_tables_and_sparse_storage) {
    engine_start(SET);
    gft_ecs->make_sparse(gft_type_of(Route));
    Route routes[2] = {0};
    REQUIRE(gft_array_push(&routes[1].stops, 9));
    const Health healths[] = {{1}, {2}};
    const gft_batch_column columns[] = {{gft_type_of(Route), routes},
                                        {gft_type_of(Health), healths},
                                        {gft_type_of(Armour), NULL},
                                        {gft_type_of(Health), NULL}};
    gft_entity made[2];
    gft_batch batch = {.count = 2, .columns = columns, .column_count = 3, .entities = made};
    assert_true(gft_ecs->create_batch(&batch));
    gft_array_free(&routes[1].stops);
    assert_int_equal(gft_get(made[1], Route)->stops.items[0], 9);
    assert_int_equal(gft_get(made[1], Health)->points, 2);
    assert_int_equal(gft_get(made[1], Armour)->plates, 3);
    assert_string_equal(gft_ecs->component(made[0], 2)->name, "Route");
    batch.column_count = 4;
    assert_false(gft_ecs->create_batch(&batch));
    assert_contains(gft_test_log(), "a batch names Health twice");
    assert_int_equal(gft_ecs->count(), 2);
}

static const gft_type *declare_component(int number) {
    const gft_field_decl field = {
        .name = "value", .size = sizeof(int), .count = 1, .type = gft_describe_int};
    return gft_types->declare(&(gft_type_decl){.name = sandbox_format("Kind%d", number),
                                               .kind = GFT_KIND_STRUCT,
                                               .size = sizeof(int),
                                               .alignment = sizeof(int),
                                               .count = 1,
                                               .fields = &field});
}

TEST(a_thousand_components_ten_thousand_archetypes_and_ten_million_entities_fit) {
    enum { KINDS = 1000, ARCHETYPES = 10000, EACH = 1000 };
    engine_start(SET);
    static const gft_type *kinds[KINDS];
    for (int i = 0; i < KINDS; i++) {
        kinds[i] = declare_component(i);
    }
    gft_entity made[EACH];
    for (int i = 0; i < ARCHETYPES; i++) {
        const gft_batch_column columns[] = {{kinds[i % KINDS], NULL},
                                            {kinds[(i + 1 + i / KINDS) % KINDS], NULL}};
        REQUIRE(gft_ecs->create_batch(
            &(gft_batch){.count = EACH, .columns = columns, .column_count = 2, .entities = made}));
    }
    int tables = 0;
    for (gft_block block = {0}; gft_ecs->next(gft_ecs->query(NULL, 0), &block);) {
        tables++;
    }
    assert_int_equal(tables, ARCHETYPES);
    assert_int_equal(gft_ecs->count(), ARCHETYPES * EACH);
    assert_int_equal(count_matches(&(gft_term){&kinds[KINDS - 1], GFT_ACCESS_READ}, 1), 20 * EACH);
    assert_non_null(gft_ecs->get(made[EACH - 1], kinds[KINDS - 1]));
}

static char heard[128];

static void hear(const char *what, int value) {
    (void)snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s%d ", what, value);
}

GFT_OBSERVER(on_added, ADD, Health, health) {
    hear("add", health->points);
    gft_add(entity, Armour)->plates = 8;
}

GFT_OBSERVER(on_set, SET, Health, health) {
    hear("set", health->points);
    if (health->points == 0) {
        gft_ecs->destroy(entity);
    }
}

GFT_OBSERVER(on_removed, REMOVE, Health, health) {
    hear("remove", health->points);
}

TEST(observers_hear_of_each_change_and_may_make_their_own) {
    engine_start(SET);
    gft_ecs->observe(&on_added);
    gft_ecs->observe(&on_set);
    gft_ecs->observe(&on_removed);
    const gft_entity orc = gft_ecs->create();
    gft_add(orc, Health)->points = 5;
    assert_int_equal(gft_get(orc, Armour)->plates, 8);
    gft_ecs->modified(orc, gft_type_of(Health));
    gft_remove(orc, Health);
    gft_set(orc, Health, 0);
    assert_false(gft_ecs->alive(orc));
    const Health two[] = {{1}, {2}};
    gft_ecs->create_batch(&(gft_batch){
        .count = 2, .columns = &(gft_batch_column){gft_type_of(Health), two}, .column_count = 1});
    assert_string_equal(heard, "add100 set5 remove5 add0 set0 remove0 add1 add2 set1 set2 ");
    assert_lacks(gft_test_log(), "error");
}

GFT_OBSERVER(echo, SET, Armour, armour) {
    gft_set(entity, Armour, 1);
}

TEST(observers_that_never_stop_are_stopped) {
    engine_start(SET);
    gft_ecs->observe(&echo);
    gft_set(gft_ecs->create(), Armour, 1);
    assert_contains(gft_test_log(), "observers set each other off");
}

GFT_OBSERVER(breed, ADD, Armour, armour) {
    gft_add(gft_ecs->create(), Armour);
    gft_add(gft_ecs->create(), Armour);
}

TEST(an_observer_that_doubles_its_own_trigger_is_stopped_and_leaves_no_crowd) {
    engine_start(SET);
    gft_ecs->observe(&breed);
    gft_add(gft_ecs->create(), Armour);
    assert_contains(gft_test_log(), "the last being breed");
    assert_int_equal(gft_ecs->count(), 3);
}

GFT_OBSERVER(raise_army, ADD, Health, health) {
    for (int i = 0; i < 600000; i++) {
        gft_add(gft_ecs->create(), Armour);
    }
}

TEST(one_observer_may_make_more_changes_than_a_runaway_may) {
    engine_start(SET);
    gft_ecs->observe(&raise_army);
    gft_ecs->defer();
    gft_add(gft_ecs->create(), Health);
    gft_ecs->apply();
    assert_int_equal(gft_how_many(Armour), 600000);
    assert_lacks(gft_test_log(), "error");
}

// The indices of the entities that have lost their armour since then, or "unknown".
static const char *unarmoured_since(uint64_t since) {
    gft_entity_list list;
    if (!gft_ecs->removed(gft_type_of(Armour), since, &list)) {
        return "unknown";
    }
    const char *text = "";
    for (uint32_t i = 0; i < list.count; i++) {
        text = sandbox_format("%s%u:%u ", text, list.items[i].index, list.items[i].generation);
    }
    return text;
}

TEST(the_world_says_which_entities_lost_a_component_since_a_moment) {
    for (int sparse = 0; sparse < 2; sparse++) {
        engine_start(SET);
        if (sparse) {
            gft_ecs->make_sparse(gft_type_of(Armour));
        }
        gft_entity all[5];
        for (size_t i = 0; i < GFT_COUNT(all); i++) {
            gft_add(all[i] = gft_ecs->create(), Armour);
        }
        assert_string_equal(unarmoured_since(0), "unknown");
        const uint64_t start = gft_ecs->checkpoint();
        gft_remove(all[1], Armour);
        gft_ecs->destroy(all[0]);
        gft_ecs->destroy(all[1]);
        gft_add(all[4], Health);
        const uint64_t later = gft_ecs->checkpoint();
        gft_ecs->defer();
        gft_ecs->destroy(all[3]);
        gft_remove(all[2], Armour);
        gft_ecs->apply();
        assert_string_equal(unarmoured_since(start), "1:1 0:1 3:1 2:1 ");
        assert_string_equal(unarmoured_since(later), "3:1 2:1 ");
        assert_true(gft_ecs->rewind(NULL, 0, NULL));
        assert_string_equal(unarmoured_since(later), "unknown");
        assert_string_equal(unarmoured_since(gft_ecs->checkpoint()), "");
        gft_test_stop();
    }
}

TEST(old_removals_are_forgotten_but_never_those_of_the_last_frames) {
    engine_start(SET);
    unarmoured_since(0);
    const gft_entity entity = gft_ecs->create();
    uint64_t moments[200];
    for (size_t frame = 0; frame < GFT_COUNT(moments); frame++) {
        moments[frame] = gft_ecs->checkpoint();
        for (int i = 0; i < 100; i++) {
            gft_add(entity, Armour);
            gft_remove(entity, Armour);
        }
        gft_entity_list list;
        assert_true(frame < 15 ||
                    (gft_ecs->removed(gft_type_of(Armour), moments[frame - 15], &list) &&
                     list.count == 1600));
        gft_test_step(1);
    }
    assert_string_equal(unarmoured_since(moments[0]), "unknown");
}

GFT_STRUCT(Poster, (int, size), (gft_image, image));
GFT_STRUCT(Album, (array(gft_image), pages));

static bool is_held(gft_image image) {
    gft_test_step(1);
    return gft_resource->info(gft_handle_of(image)).references != 0;
}

TEST(a_resource_is_held_as_long_as_a_component_names_it) {
    engine_start("{'modules': ['memory', 'resource', 'image', 'ecs']}");
    const gft_image image = gft_image_load("textures/stone.png");
    const gft_entity wall = gft_ecs->create(), shelf = gft_ecs->create();
    gft_add(wall, Poster)->image = image;
    gft_resource->release(gft_handle_of(image));
    assert_true(is_held(image) && is_held(image));
    REQUIRE(gft_array_push(&gft_add(shelf, Album)->pages, image));
    gft_get(wall, Poster)->image = (gft_image){0};
    assert_true(is_held(image));
    gft_ecs->destroy(shelf);
    assert_false(is_held(image));
}

enum { IMAGES = 3, POSTERS = 400 };

// Most posters show nothing, so that an image often loses the one poster that the ECS knows it by.
static void change_poster(gft_entity *poster, gft_image image, uint64_t bits) {
    if (gft_is_null(*poster) || bits % 8 == 0) {
        gft_ecs->destroy(*poster);
        *poster = gft_ecs->create();
    }
    if (bits % 8 == 1) {
        gft_add(*poster, Album);
    } else if (bits % 8 == 2) {
        gft_remove(*poster, Poster);
    } else {
        gft_add(*poster, Poster)->image = bits / 8 % 100 ? (gft_image){0} : image;
    }
}

TEST(after_random_changes_just_the_resources_that_components_name_are_held) {
    engine_start("{'modules': ['memory', 'resource', 'image', 'ecs']}");
    const gft_image images[IMAGES] = {gft_image_load("textures/stone.png"),
                                      gft_image_load("textures/floor.png"),
                                      gft_image_load("textures/planet.png")};
    gft_entity posters[POSTERS] = {0};
    uint32_t outcomes[2] = {0};
    for (uint64_t frame = 0, seed = 0; frame < 1200; frame++) {
        if (frame == 800) {
            gft_ecs->make_sparse(gft_type_of(Poster));
        }
        for (uint64_t left = frame % 5 ? 2 : 100; left; left--) {
            const uint64_t bits = gft_hash_mix(++seed);
            change_poster(&posters[(bits >> 32) % POSTERS], images[seed % IMAGES], (uint32_t)bits);
        }
        gft_test_step(1);
        for (const gft_image *image = images; image < images + IMAGES; image++) {
            bool named = false;
            for (int i = 0; i < POSTERS; i++) {
                const Poster *poster = gft_read(posters[i], Poster);
                named |= poster && gft_same(poster->image, *image);
            }
            assert_int_equal(gft_resource->info(gft_handle_of(*image)).references, 1 + named);
            outcomes[named]++;
        }
    }
    assert_true(outcomes[0] > 100 && outcomes[1] > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_component_starts_with_its_defaults_and_is_added_once),
        WITH_ENGINE(a_stale_entity_is_named_and_never_aliased),
        WITH_ENGINE(containers_in_components_are_freed_with_them),
        WITH_ENGINE(a_query_sees_tables_made_before_and_after_it_in_aligned_columns),
        WITH_ENGINE(misuse_of_types_and_queries_is_named),
        WITH_ENGINE(a_tag_takes_no_memory_and_a_singleton_is_made_once),
        WITH_ENGINE(a_batch_copies_its_values_deeply_into_tables_and_sparse_storage),
        WITH_ENGINE(a_thousand_components_ten_thousand_archetypes_and_ten_million_entities_fit),
        WITH_ENGINE(observers_hear_of_each_change_and_may_make_their_own),
        WITH_ENGINE(observers_that_never_stop_are_stopped),
        WITH_ENGINE(an_observer_that_doubles_its_own_trigger_is_stopped_and_leaves_no_crowd),
        WITH_ENGINE(one_observer_may_make_more_changes_than_a_runaway_may),
        WITH_ENGINE(the_world_says_which_entities_lost_a_component_since_a_moment),
        WITH_ENGINE(old_removals_are_forgotten_but_never_those_of_the_last_frames),
        WITH_ENGINE(a_resource_is_held_as_long_as_a_component_names_it),
        WITH_ENGINE(after_random_changes_just_the_resources_that_components_name_are_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(memory), uses(types), optional(resource));
