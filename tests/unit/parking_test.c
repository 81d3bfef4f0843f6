// A module that is taken out of the set and put back returns with its data.
#include "support/engine.h"
#include "support/probe.h"

#include <graft/graft.h>

#define BASE "'memory', 'resource', 'ecs', 'scene'"

GFT_STRUCT(Foe, (int, hp, 9), (array(int), loot), (foreign(int), brain));
GFT_STRUCT(Follow, (gft_entity, target));
GFT_STRUCT(Score, (int, points));

#define SHARED \
    CODE(GFT_STRUCT(Foe, (int, hp, 9), (array(int), loot), (foreign(int), brain)); \
         GFT_STRUCT(Follow, (gft_entity, target)); GFT_STRUCT(Score, (int, points));)

static void build(const char *code, const char *clauses) {
    compile("game", sandbox_format("#include <stdlib.h>\n" SHARED "%s" PROBE
                                   "GFT_MODULE(game, state(game), provides(probe, probe), init%s);",
                                   code, clauses));
}

static void save_set(const char *modules) {
    sandbox_write_json("graft.json", sandbox_format("{'modules': [%s]}", modules));
    gft_test_await_news("set.reloaded");
}

static void take_out_and_put_back(void) {
    save_set(BASE);
    save_set(BASE ", 'game'");
}

static void *state_of_game(void) {
    const gft_type *type;
    return gft_probe->state(&type);
}

TEST(state_returns_over_what_init_made_with_fresh_pointers_and_allocators) {
    const char *functions = CODE(
        static void init(void) {
            game->file = malloc(sizeof(int));
            *game->file = 7;
            game->arena = game->bag.allocator = gft_memory->create(&(gft_allocator_desc){.name = "bag"}, NULL);
            game->lives = 3;
            EXTRA;
            gft_log_info("opened");
        }
        static void shutdown(void) {
            gft_log_info("closed %d with %d lives", *game->file, (int)game->lives);
            free(game->file);
            game->lives = 0;
        });
    const char *fields = "(foreign(int), file), (gft_allocator, arena), (array(int), bag)";
    build(sandbox_format("#define EXTRA\nGFT_STATE(Game, game, %s, (int, lives));%s", fields,
                         functions),
          ", shutdown, uses(memory)");
    engine_start("{'modules': ['memory', 'game']}");
    probe_set("{'lives': 1, 'bag': [4, 5]}");
    save_set("'memory'");
    assert_contains(gft_test_log(), "closed 7 with 1 lives");
    build(sandbox_format("#define EXTRA game->fresh = 8\nGFT_STATE(Game, game, %s, (double, "
                         "lives), (int, fresh));%s",
                         fields, functions),
          ", shutdown, uses(memory)");
    save_set("'memory', 'game'");
    assert_int_equal(count_of(gft_test_log(), "opened"), 2);
    assert_contains(probe_state(), "'bag': [4, 5], 'lives': 1, 'fresh': 8}");
    const struct {
        int *file;
        gft_allocator arena;
        GFT_ARRAY(int) bag;
    } *game = state_of_game();
    assert_int_equal(*game->file, 7);
    assert_true(gft_same(game->bag.allocator, game->arena));
    assert_non_null(gft_allocate(game->arena, 8, 0));
    assert_lacks(gft_test_log(), "error");
}

static const char *const horde = CODE(
    GFT_STATE(Game, game, (gft_entity, boss), (gft_entity, late), (foreign(int), brain));
    static void init(void) {
        game->boss = gft_ecs->create();
        gft_add(game->boss, Foe)->brain = game->brain = calloc(1, sizeof(int));
        gft_add(gft_ecs->create(), Foe);
        gft_singleton(Follow)->target = game->boss;
        gft_singleton(Score)->points = 0;
    }
    static void update(void) {
        if (gft_is_null(game->late)) {
            game->late = gft_ecs->create();
            gft_add(game->late, Foe)->brain = game->brain;
        }
    }
    static void shutdown(void) {
        gft_ecs->destroy(game->boss);
        free(game->brain);
    });

typedef struct horde_state {
    gft_entity boss;
    gft_entity late;
    int *brain;
} horde_state;

static horde_state start_horde(const char *set) {
    build(horde, ", update, shutdown, uses(ecs)");
    engine_start(set);
    gft_test_step(1);
    return *(const horde_state *)state_of_game();
}

TEST(entities_return_with_their_ids_and_values_in_a_set_with_no_scene) {
    const horde_state before = start_horde("{'modules': ['memory', 'ecs', 'game']}");
    gft_get(before.boss, Foe)->hp = 42;
    REQUIRE(gft_array_push(&gft_get(before.late, Foe)->loot, 5));
    gft_ecs->destroy(gft_ecs->entity_at(before.boss.index + 1));
    gft_singleton(Score)->points = 70;
    save_set("'memory', 'ecs'");
    assert_int_equal(gft_how_many(Foe), 0);
    for (int i = 0; i < 10; i++) {
        gft_ecs->create();
    }
    save_set("'memory', 'ecs', 'game'");
    const horde_state *after = state_of_game();
    assert_int_equal(gft_how_many(Foe), 2);
    assert_true(gft_same(after->boss, before.boss) && gft_same(after->late, before.late));
    assert_int_equal(gft_read(before.boss, Foe)->hp, 42);
    assert_int_equal(gft_read(before.late, Foe)->loot.items[0], 5);
    assert_ptr_equal(gft_read(before.boss, Foe)->brain, after->brain);
    assert_null(gft_read(before.late, Foe)->brain);
    assert_true(gft_same(gft_singleton(Follow)->target, before.boss));
    assert_int_equal(gft_singleton(Score)->points, 70);
    assert_string_equal(gft_host->module_name(gft_ecs->owner(before.late)), "game");
    assert_lacks(gft_test_log(), "error");
}

TEST(a_reset_forgets_a_parked_module) {
    const char *const names[] = {"game", NULL};
    gft_entity boss = start_horde("{'modules': [" BASE ", 'game']}").boss;
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        gft_get(boss, Foe)->hp = 42;
        save_set(BASE);
        gft_host->reset(names[i]);
        gft_test_step(1);
        save_set(BASE ", 'game'");
        boss = ((const horde_state *)state_of_game())->boss;
        assert_int_equal(gft_read(boss, Foe)->hp, 9);
    }
    assert_lacks(gft_test_log(), "error");
}

TEST(a_snapshot_that_is_restored_meanwhile_leaves_parked_entities_their_ids) {
    const horde_state before = start_horde("{'modules': [" BASE ", 'game']}");
    gft_get(before.late, Foe)->hp = 42;
    save_set(BASE);
    assert_true(gft_scene->restore(gft_scene->snapshot(NULL), NULL));
    for (int i = 0; i < 10; i++) {
        gft_ecs->create();
    }
    save_set(BASE ", 'game'");
    assert_int_equal(gft_read(before.late, Foe)->hp, 42);
}

TEST(a_restored_world_reuses_the_indices_below_those_of_parked_entities) {
    build(horde, ", update, shutdown, uses(ecs)");
    engine_start("{'modules': [" BASE "]}");
    const gft_snapshot empty = gft_scene->snapshot(NULL);
    for (int i = 0; i < 100; i++) {
        gft_ecs->create();
    }
    save_set(BASE ", 'game'");
    save_set(BASE);
    const uint32_t limit = gft_ecs->index_limit();
    assert_true(gft_scene->restore(empty, NULL));
    for (uint32_t i = 0; i < 100; i++) {
        assert_int_equal(gft_ecs->create().index, i);
    }
    assert_in_range(gft_ecs->index_limit(), 100, limit);
    save_set(BASE ", 'game'");
    assert_int_equal(gft_how_many(Foe), 3);
}

TEST(handles_into_a_world_that_went_too_come_from_init) {
    start_horde("{'modules': ['memory', 'ecs', 'game']}");
    save_set("'memory'");
    save_set("'memory', 'ecs'");
    gft_ecs->create();
    save_set("'memory', 'ecs', 'game'");
    assert_non_null(gft_read(((const horde_state *)state_of_game())->boss, Foe));
    assert_int_equal(gft_how_many(Foe), 3);
}

TEST(names_parents_and_loaded_files_return_and_go_on_following_edits) {
    sandbox_write_json("room.scene.json",
                       "{'entities': [{'name': 'door', 'Foe': {'hp': 1}}, {'name': 'lamp'}]}");
    build(CODE(GFT_STATE(Game, game, (gft_scene_file, room));
               static void init(void) {
                   game->room = gft_scene->load("room.scene.json");
                   gft_scene->set_parent(gft_scene->spawn("hat"), gft_scene->spawn("hero"), NULL);
               }
               static void shutdown(void) { gft_scene->unload(game->room); }),
          ", shutdown, uses(scene)");
    engine_start("{'modules': [" BASE ", 'game']}");
    sandbox_edit("room.scene.json", "{\"name\": \"lamp\"}",
                 "{\"name\": \"lamp\"}, {\"name\": \"rug\"}");
    gft_test_until(!gft_is_null(gft_scene->find("rug")));
    const gft_entity door = gft_scene->find("door"), rug = gft_scene->find("rug");
    const gft_entity hat = gft_scene->find("hero/hat"), camera = gft_scene->spawn("camera");
    gft_scene->set_parent(camera, gft_scene->find("hero"), NULL);
    gft_scene->destroy(gft_scene->find("lamp"));
    gft_get(door, Foe)->hp = 42;
    gft_get(gft_scene->find("hero"), gft_transform)->position.x = 5;
    const uint32_t count = gft_ecs->count();
    take_out_and_put_back();
    gft_test_step(1);
    assert_int_equal(gft_ecs->count(), count);
    assert_true(gft_same(gft_scene->find("door"), door) && gft_same(gft_scene->find("rug"), rug));
    assert_true(gft_same(gft_scene->find("hero/hat"), hat));
    assert_true(gft_same(gft_scene->find("hero/camera"), camera));
    assert_near(gft_read(hat, gft_world_transform)->matrix.rows[0].w, 5, 0);
    assert_int_equal(gft_read(door, Foe)->hp, 42);
    sandbox_edit("room.scene.json", "\"hp\": 1", "\"hp\": 2");
    gft_test_until(gft_read(door, Foe)->hp == 2);
    assert_int_equal(gft_ecs->count(), count);
    gft_test_stop();
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

TEST(a_resource_that_the_state_names_stays_loaded_and_is_the_modules_again) {
    sandbox_write_json("late.scene.json", "{'entities': []}");
    build(CODE(GFT_STATE(Game, game, (gft_scene_file, file));
               static void init(void) {}
               static void update(void) {
                   if (gft_frame->time()->frame == 0) { game->file = gft_scene_file_load("late.scene.json"); }
               }), ", update, uses(resource), uses(frame)");
    engine_start("{'modules': [" BASE ", 'game']}");
    gft_test_step(1);
    const gft_handle file = *(const gft_handle *)state_of_game();
    save_set(BASE);
    gft_resource->trim();
    gft_test_step(2);
    save_set(BASE ", 'game'");
    assert_string_equal(probe_state(), "{'file': 'late.scene.json'}");
    gft_resource_link links[4];
    assert_true(gft_resource->links(file, links, GFT_COUNT(links)) >= 1);
    assert_string_equal(links[0].name, "game");
    assert_int_equal(gft_resource->info(file).references, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(state_returns_over_what_init_made_with_fresh_pointers_and_allocators),
        WITH_ENGINE(entities_return_with_their_ids_and_values_in_a_set_with_no_scene),
        WITH_ENGINE(a_reset_forgets_a_parked_module),
        WITH_ENGINE(a_snapshot_that_is_restored_meanwhile_leaves_parked_entities_their_ids),
        WITH_ENGINE(a_restored_world_reuses_the_indices_below_those_of_parked_entities),
        WITH_ENGINE(handles_into_a_world_that_went_too_come_from_init),
        WITH_ENGINE(names_parents_and_loaded_files_return_and_go_on_following_edits),
        WITH_ENGINE(a_resource_that_the_state_names_stays_loaded_and_is_the_modules_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), optional(memory), optional(ecs), optional(scene), optional(resource),
           optional(probe));
