// Saves and scene files that are too large to be read in one piece.
#include "saving.h"

enum { CROWD = 1500 };

GFT_STRUCT(Walker, (float, speed, 1), (gft_entity, leader), (array(int), route));
GFT_STRUCT(Lamp, (double, watts));
GFT_TAG(Tired);
GFT_STRUCT(Letter, (text(4096), words));

static void start(void) {
    engine_start("{'modules': ['memory', 'resource', 'ecs', 'scene'], 'content': ['.']}");
}

static const char *dump(void) {
    assert_succeeds(gft_scene->dump(sandbox_path("dump.scene.json"), &error));
    return sandbox_read("dump.scene.json");
}

// With sparse components, containers, references in both directions, and long lists of
// children.
static void spawn_crowd(void) {
    gft_random random = gft_random_seeded(1);
    gft_entity crowd[CROWD];
    gft_ecs->make_sparse(gft_type_of(Lamp));
    gft_ecs->make_sparse(gft_type_of(Tired));
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = gft_scene->spawn(i % 3 ? NULL : sandbox_format("walker%d", i));
        gft_get(crowd[i], gft_transform)->position = gft_random_direction(&random);
        if (i % 2 && i > 9) {
            REQUIRE(gft_scene->set_parent(crowd[i], crowd[gft_random_int(&random, 0, 9)], NULL));
        }
        if (i < CROWD / 2 && gft_random_chance(&random, 0.3f)) {
            gft_add(crowd[i], Lamp)->watts = i / 7.0;
        }
    }
    for (int i = 0; i < CROWD; i++) {
        REQUIRE(i % 100 > 70 || gft_add(crowd[i], Tired));
        Walker *walker = gft_add(crowd[i], Walker);
        walker->speed = i == CROWD - 1 ? 12345 : gft_random_float(&random, 0, 9);
        walker->leader = crowd[gft_random_int(&random, 0, CROWD - 1)];
        for (int stop = 0; stop < (i % 100 ? i % 3 : 500); stop++) {
            REQUIRE(gft_array_push(&walker->route, stop + i));
        }
    }
}

static void slow_everyone_down(void) {
    const gft_query walkers = gft_ecs->query(&(gft_term)GFT_TERM(WRITE, Walker), 1);
    for (gft_block block = {0}; gft_ecs->next(walkers, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            gft_column(&block, Walker, 0)[row].speed = 0;
        }
    }
}

TEST(a_save_gives_the_same_world_over_a_running_one_and_over_an_empty_one) {
    start();
    spawn_crowd();
    const char *saved = dump();
    save_game();
    slow_everyone_down();
    open_game();
    assert_string_equal(dump(), saved);
    gft_destroy_all(Walker);
    open_game();
    assert_string_equal(dump(), saved);
}

// What a dump does not show.
static uint64_t order_of_rows(void) {
    uint64_t digest = 0;
    const gft_query everything = gft_ecs->query(NULL, 0);
    for (gft_block block = {0}; gft_ecs->next(everything, &block);) {
        digest =
            gft_hash_add(digest, gft_hash_bytes(block.entities, block.count * sizeof(gft_entity)));
    }
    return digest;
}

TEST(a_snapshot_keeps_sparse_components_and_the_order_of_rows) {
    start();
    spawn_crowd();
    const char *saved = dump();
    const uint64_t order = order_of_rows();
    const gft_snapshot snapshot = gft_scene->snapshot(NULL);
    gft_destroy_all(Lamp);
    assert_succeeds(gft_scene->restore(snapshot, &error));
    assert_string_equal(dump(), saved);
    assert_int_equal(order_of_rows(), order);
}

TEST(the_keys_of_a_save_may_come_in_any_order) {
    start();
    spawn_crowd();
    const char *saved = dump();
    save_game();
    const char *text = sandbox_read("game.save");
    const char *groups = strstr(text, "\"groups\""), *states = strstr(text, "\"states\"");
    REQUIRE(groups && states);
    sandbox_write("game.save",
                  sandbox_format("\xef\xbb\xbf{%.*s /* moved */ %.*s%s", (int)(states - groups),
                                 groups, (int)(groups - text - 1), text + 1, states));
    slow_everyone_down();
    open_game();
    assert_string_equal(dump(), saved);
}

static void assert_refused(const char *text, const char *message) {
    const char *before = dump();
    const uint64_t version = gft_ecs->version();
    gft_error error;
    sandbox_write("game.save", text);
    assert_false(gft_scene->open_save(SAVE, &error));
    assert_contains(error.message, message);
    assert_int_equal(gft_ecs->version(), version);
    assert_string_equal(dump(), before);
}

TEST(damage_deep_in_a_save_is_named_by_line_and_column_and_changes_nothing) {
    start();
    spawn_crowd();
    save_game();
    slow_everyone_down();
    const char *text = sandbox_read("game.save"), *last = strstr(text, "{\"speed\": 12345,");
    REQUIRE(last);
    const int before = (int)(last - text);
    int line = 1;
    for (const char *c = text; c < last; c++) {
        line += *c == '\n';
    }
    const char *place = sandbox_format("game.save:%d:14: ", line);
    assert_refused(sandbox_format("%.*s{", before, text), sandbox_format("%sthe text ends", place));
    assert_refused(sandbox_format("%.*s{\"spede%s", before, text, last + strlen("{\"speed")),
                   sandbox_format("%sgroups[", place));
}

TEST(rows_of_a_sparse_component_that_do_not_fit_its_group_are_refused) {
    start();
    gft_ecs->make_sparse(gft_type_of(Lamp));
    for (int i = 0; i < 4; i++) {
        const gft_entity entity = gft_scene->spawn(NULL);
        REQUIRE(i == 1 || gft_add(entity, Lamp));
    }
    save_game();
    const char *good = sandbox_read("game.save");
    const char *const cases[][2] = {{"[0, 3, 2]", "the rows must rise"},
                                    {"[0, 2, 2]", "the rows must rise"},
                                    {"[0, 2, 4]", "be below the group's"},
                                    {"[0, 2]", "one value for each entity"},
                                    {"[]", "one value for each entity"}};
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        sandbox_write("edited.save", good);
        sandbox_edit("edited.save", "\"rows\": [0, 2, 3]",
                     sandbox_format("\"rows\": %s", cases[i][0]));
        assert_refused(sandbox_read("edited.save"), cases[i][1]);
    }
}

TEST(saving_and_opening_over_a_running_world_copy_no_components_within_its_budget) {
    start();
    const gft_batch_column column = {gft_type_of(Letter), NULL};
    REQUIRE(
        gft_ecs->create_batch(&(gft_batch){.count = CROWD, .columns = &column, .column_count = 1}));
    const size_t world = gft_memory->domain_usage(GFT_DOMAIN_WORLD).peak;
    assert_true(world > CROWD * sizeof(Letter));
    save_game();
    open_game();
    assert_int_equal(gft_how_many(Letter), CROWD);
    assert_true(gft_memory->domain_usage(GFT_DOMAIN_WORLD).peak < world + world / 10);
}

TEST(a_large_dump_loads_as_the_world_that_it_was) {
    start();
    spawn_crowd();
    const char *dumped = dump();
    sandbox_write("crowd.scene.json", dumped);
    gft_destroy_all(Walker);
    gft_scene->load("crowd.scene.json");
    assert_string_equal(dump(), dumped);
}

// Such a save holds what the file said, as well as the entities. The bound leaves room for the
// file's text, which is in another domain.
TEST(opening_the_save_of_a_loaded_scene_takes_well_under_twice_its_world) {
    start();
    for (int i = 0; i < 8 * CROWD; i++) {
        REQUIRE(gft_add(gft_scene->spawn(NULL), Lamp));
    }
    sandbox_write("lamps.scene.json", dump());
    gft_destroy_all(Lamp);
    gft_scene->load("lamps.scene.json");
    save_game();
    gft_test_stop();
    start();
    open_game();
    assert_int_equal(gft_how_many(Lamp), 8 * CROWD);
    const gft_allocator_usage usage = gft_memory->domain_usage(GFT_DOMAIN_WORLD);
    assert_true(usage.peak < usage.live * 7 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_save_gives_the_same_world_over_a_running_one_and_over_an_empty_one),
        WITH_ENGINE(a_snapshot_keeps_sparse_components_and_the_order_of_rows),
        WITH_ENGINE(the_keys_of_a_save_may_come_in_any_order),
        WITH_ENGINE(damage_deep_in_a_save_is_named_by_line_and_column_and_changes_nothing),
        WITH_ENGINE(rows_of_a_sparse_component_that_do_not_fit_its_group_are_refused),
        WITH_ENGINE(saving_and_opening_over_a_running_world_copy_no_components_within_its_budget),
        WITH_ENGINE(a_large_dump_loads_as_the_world_that_it_was),
        WITH_ENGINE(opening_the_save_of_a_loaded_scene_takes_well_under_twice_its_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(memory));
