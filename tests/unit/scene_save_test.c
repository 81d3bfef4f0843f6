// Saves and snapshots.
#include "saving.h"

#include <graft/graft.h>

GFT_ENUM(Mood, MOOD_CALM, MOOD_ANGRY);
GFT_DECLARE(Quest);
GFT_STRUCT(Quest, (text(16), title), (Mood, mood), (array(Quest), steps));
GFT_STRUCT(Badge, (gft_image, image), (gft_color, tint), (fixed(int16_t, 3), stars));
GFT_STRUCT(Letter, (text(4096), words));
GFT_STATE(Game, game,
    (gft_entity, hero),
    (gft_entity, fallen),
    (Quest, quest),
    (map(double), scores),
    (gft_snapshot, checkpoint),
    (foreign(const void), scratch));

static void start_ferries(uint32_t threads) {
    engine_start_with(
        "{'extends': 'server', 'settings': {'ferries': {'fleet': 300, 'voyages': 1}}}",
        (gft_options){.threads = threads});
}

static const char *dump_after(int frames) {
    gft_test_step(frames);
    assert_succeeds(gft_scene->dump(sandbox_path("dump.json"), &error));
    return sandbox_read("dump.json");
}

TEST(a_simulation_carries_on_from_a_snapshot_or_a_save_as_if_it_had_never_stopped) {
    start_ferries(1);
    const char *then = dump_after(400);
    const gft_snapshot snapshot = gft_scene->snapshot(NULL);
    assert_succeeds(gft_scene->save(SAVE, &error));
    const char *later = dump_after(400);
    for (int i = 0; i < 2; i++) {
        assert_succeeds(gft_scene->restore(snapshot, &error));
        assert_int_equal(gft_frame->time()->step, 400);
        assert_true(strcmp(dump_after(0), then) == 0 && strcmp(dump_after(400), later) == 0);
    }
    gft_scene->discard(snapshot);
    assert_false(gft_scene->restore(snapshot, NULL));
    assert_true(gft_test_stop());
    start_ferries(4);
    assert_succeeds(gft_scene->open_save(SAVE, &error));
    assert_true(strcmp(dump_after(400), later) == 0 && strcmp(then, later) != 0);
    assert_lacks(gft_test_log(), "error");
}

static void start_level(void) {
    engine_start("{'modules': ['memory', 'resource', 'image', 'ecs', 'scene'], 'content': ['.'],"
                 " 'settings': {'scene': {'file': 'level.scene.json'}}}");
    gft_test_step(1);
}

static void save_a_game(void) {
    sandbox_copy(TEST_SOURCE_DIR "/content/textures/stone.png", "art/badge.png");
    sandbox_write_json(
        "level.scene.json",
        "{'entities': [{'name': 'hero', 'transform': {'scale': 2}, 'children': ["
        " {'name': 'hat', 'Badge': {'image': 'art/badge.png', 'stars': [1, 2, 3]}}]},"
        " {'name': 'orc'}]}");
    start_level();
    game->hero = gft_scene->find("hero");
    game->fallen = gft_scene->find("orc");
    gft_scene->destroy(game->fallen);
    gft_get(game->hero, gft_transform)->position.x = 42;
    gft_singleton(Quest)->mood = MOOD_ANGRY;
    REQUIRE(gft_array_push(&game->quest.steps, (Quest){.title = "find the hat"}));
    *gft_map_put(&game->scores, 7) = 0.1;
    assert_succeeds(gft_scene->save(SAVE, &error));
}

TEST(a_save_holds_state_references_and_resources_and_still_follows_its_scene) {
    save_a_game();
    assert_true(gft_test_stop());
    start_level();
    game->scratch = game;
    game->checkpoint = gft_scene->snapshot(NULL);
    assert_succeeds(gft_scene->open_save(SAVE, &error));
    assert_contains(gft_test_await_news("world.restored"), "scene");
    assert_ptr_equal(game->scratch, game);
    assert_string_equal(game->quest.steps.items[0].title, "find the hat");
    assert_near(*gft_map_get(&game->scores, 7), 0.1, 0);
    assert_int_equal(gft_singleton(Quest)->mood, MOOD_ANGRY);
    assert_false(gft_is_null(game->fallen) || gft_ecs->alive(game->fallen));
    const gft_entity hat = gft_scene->find("hero/hat");
    assert_int_equal(gft_resource->info(gft_handle_of(gft_read(hat, Badge)->image)).state,
                     GFT_RESOURCE_READY);
    assert_int_equal(gft_read(hat, Badge)->stars[2], 3);
    sandbox_edit("level.scene.json", "\"scale\": 2", "\"scale\": 3");
    gft_test_until(gft_read(hat, gft_world_transform)->matrix.rows[0].x > 2.5f);
    assert_near(gft_read(hat, gft_world_transform)->matrix.rows[0].w, 42, 0);
    assert_int_equal(gft_ecs->count(), 3);
    assert_succeeds(gft_scene->restore(game->checkpoint, &error));
    assert_true(gft_ecs->alive(gft_scene->find("orc")) && game->scores.count == 0);
}

TEST(a_newer_or_damaged_save_is_refused_and_changes_nothing) {
    static const char *const cases[][3] = {
        {"\"version\": 2", "\"version\": 3", "version"},
        {"\"source\": 1", "\"source\": 2", "is not the number of one that fits"},
        {"\"parent\": 1, \"components", "\"parent\": 2, \"components", "a parent must come before"},
        {"\"roster\"", "\"rooster\"", "this is not a save"},
        {"\"size\": 12", "\"size\": 13", "has an impossible kind or size"},
        {"\"form\": \"array\"", "\"form\": \"plain\"", "holds itself"},
        {"\"count\": 16", "\"count\": 4000000000", "has an impossible field"},
        {"\"ids\": [", "\"ids\": [\"0:9\", ", "two entities have the index 0"},
        {"\"ids\": [", "\"ids\": [\"200000000:1\", ", "no entity can have the id"},
        {"\"values\": []", "\"values\": [{}, {}]", "one value for each entity"},
        {"\"level.scene.json\"", "\"/level.scene.json\"", "leaves the content folders"},
    };
    save_a_game();
    const char *good = sandbox_read("game.save");
    gft_get(game->hero, gft_transform)->position.x = 1;
    const char *before = dump_after(0);
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        sandbox_write("game.save", good);
        sandbox_edit("game.save", cases[i][0], cases[i][1]);
        gft_error error;
        assert_false(gft_scene->open_save(SAVE, &error));
        assert_contains(error.message, cases[i][2]);
        assert_string_equal(dump_after(0), before);
    }
}

static int partial_writes;

static void count_partial(const char *name, GFT_UNUSED void *context) {
    partial_writes += gft_path_ends_with(name, ".tmp");
}

TEST(a_run_that_is_killed_while_it_saves_leaves_a_save_that_opens) {
    start_ferries(1);
    gft_test_step(1);
    assert_succeeds(gft_scene->save(SAVE, &error));
    const uint32_t count = gft_ecs->count();
    const int saver = machine_fork();
    if (saver < 0) {
        skip();
    }
    if (saver == 0) {
        while (gft_scene->save(SAVE, NULL)) {
        }
        _Exit(1);
    }
    for (const double give_up = engine_clock() + 60; !partial_writes && engine_clock() < give_up;) {
        gft_platform->list_folder(sandbox_path("."), count_partial, NULL);
    }
    machine_kill(saver);
    REQUIRE(machine_wait(saver) > 128 && partial_writes);
    gft_ecs->create();
    assert_succeeds(gft_scene->open_save(SAVE, &error));
    assert_int_equal(gft_ecs->count(), count);
}

static const char *sparks_dump(gft_options options) {
    engine_start_with(
        "{'extends': 'million', 'settings': {'sparks': {'count': 3000, 'lifetime': 1}}}", options);
    const char *dump = dump_after(90);
    assert_int_equal(gft_ecs->count(), 3001);
    assert_true(gft_test_stop());
    return dump;
}

TEST(a_world_made_by_workers_dumps_the_same_on_any_threads_with_and_without_avx2) {
    const char *first = sparks_dump((gft_options){.threads = 1});
    for (uint32_t i = 1; i < 6; i++) {
        const gft_options options = {.threads = (uint32_t[]){1, 2, 8}[i / 2], .no_avx2 = i % 2};
        assert_true(strcmp(sparks_dump(options), first) == 0);
    }
}

TEST(a_save_that_the_world_has_no_room_for_leaves_the_game_as_it_was) {
    save_a_game();
    for (int i = 0; i < 2500; i++) {
        // In three tables, which are converted one at a time, so that the save itself fits.
        const gft_type *const others[] = {gft_type_of(Badge), gft_type_of(Quest),
                                          gft_type_of(gft_transform)};
        const gft_batch_column columns[] = {{gft_type_of(Letter), NULL}, {others[i % 3], NULL}};
        gft_ecs->create_with(columns, GFT_COUNT(columns));
    }
    assert_succeeds(gft_scene->save(SAVE, &error));
    assert_true(gft_test_stop());
    engine_start("{'modules': ['memory', 'resource', 'image', 'ecs', 'scene'], 'content': ['.'],"
                 " 'settings': {'scene': {'file': 'level.scene.json'},"
                 " 'memory': {'domains': [{'name': 'world', 'budget_mb': 16}]}}}");
    const char *before = dump_after(5);
    game->hero = gft_scene->find("orc");
    gft_error error;
    assert_false(gft_scene->open_save(SAVE, &error));
    assert_contains(error.message, "game.save: out of memory; the game is as it was");
    assert_string_equal(dump_after(0), before);
    assert_string_equal(gft_scene->name(game->hero), "orc");
    assert_true(game->scores.count == 0 && gft_frame->time()->step == 5);
    sandbox_edit("level.scene.json", "\"orc\"", "\"troll\"");
    gft_test_until(gft_same(gft_scene->find("troll"), game->hero));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_simulation_carries_on_from_a_snapshot_or_a_save_as_if_it_had_never_stopped),
        WITH_ENGINE(a_save_holds_state_references_and_resources_and_still_follows_its_scene),
        WITH_ENGINE(a_newer_or_damaged_save_is_refused_and_changes_nothing),
        WITH_ENGINE(a_run_that_is_killed_while_it_saves_leaves_a_save_that_opens),
        WITH_ENGINE(a_world_made_by_workers_dumps_the_same_on_any_threads_with_and_without_avx2),
        WITH_ENGINE(a_save_that_the_world_has_no_room_for_leaves_the_game_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(frame), uses(platform), state(game));
