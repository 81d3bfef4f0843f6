// Names, the hierarchy and world transforms.
// Labels: threaded arm64
#include "support/engine.h"

#include <graft/graft.h>

#define SET "{'modules': ['memory', 'resource', 'ecs', 'scene']}"

static bool same(gft_entity a, gft_entity b) {
    return gft_same(a, b);
}

static gft_entity spawn_under(gft_entity parent, const char *name, float x) {
    const gft_entity entity = gft_scene->spawn(name);
    gft_get(entity, gft_transform)->position.x = x;
    assert_true(gft_scene->set_parent(entity, parent, NULL));
    return entity;
}

static gft_vec3 world_position(gft_entity entity) {
    return gft_affine_position(&gft_get(entity, gft_world_transform)->matrix);
}

static const gft_entity none;

TEST(entities_are_found_by_path_and_destroyed_with_all_below) {
    engine_start(SET);
    assert_true(gft_is_null(gft_scene->find("ship")));
    const gft_entity ship = spawn_under(none, "ship", 0), turret = spawn_under(ship, "turret", 0);
    const gft_entity gun = spawn_under(turret, "gun", 0), sail = spawn_under(ship, "sail", 0);
    assert_true(same(gft_scene->find("ship/turret/gun"), gun));
    assert_true(same(gft_scene->parent(gun), turret));
    assert_string_equal(gft_scene->name(sail), "sail");
    const char *const wrong[] = {"gun", "ship/gun", "ship/", "", "/ship", "never named"};
    for (size_t i = 0; i < GFT_COUNT(wrong); i++) {
        assert_true(gft_is_null(gft_scene->find(wrong[i])));
    }
    gft_scene->destroy(turret);
    assert_false(gft_ecs->alive(gun));
    assert_true(same(gft_scene->find("ship/sail"), sail));
    assert_int_equal(gft_ecs->count(), 2);
}

TEST(a_cycle_and_a_stale_parent_are_refused) {
    engine_start(SET);
    const gft_entity ship = spawn_under(none, "ship", 0);
    const gft_entity gun = spawn_under(spawn_under(ship, "turret", 0), "gun", 0);
    gft_error error;
    assert_false(gft_scene->set_parent(gun, gun, NULL));
    assert_false(gft_scene->set_parent(ship, gun, &error));
    assert_contains(error.message, "\"ship\" cannot go under \"gun\": that would make a cycle");
    gft_scene->destroy(gun);
    assert_false(gft_scene->set_parent(ship, gun, &error));
    assert_contains(error.message, "the parent is stale");
}

TEST(a_child_follows_its_nearest_ancestor_that_has_a_transform) {
    engine_start(SET);
    const gft_entity moon = spawn_under(none, "moon", 1);
    const gft_entity group = gft_ecs->create(), sun = gft_ecs->create();
    gft_transform *place = gft_add(sun, gft_transform);
    place->position.x = 10;
    place->scale.x = 2;
    gft_turn(place, GFT_UP, 90);
    assert_true(gft_scene->set_parent(moon, group, NULL));
    assert_true(gft_scene->set_parent(group, sun, NULL));
    gft_test_step(1);
    assert_near(world_position(moon).x, 10, 1e-5);
    assert_near(world_position(moon).z, -2, 1e-5);
    gft_remove(sun, gft_transform);
    gft_test_step(1);
    assert_null(gft_get(sun, gft_world_transform));
    assert_near(world_position(moon).x, 1, 0);
}

TEST(destroying_through_the_ecs_makes_the_children_roots) {
    engine_start(SET);
    const gft_entity ship = spawn_under(none, "ship", 100);
    const gft_entity turret = spawn_under(ship, "turret", 10), gun = spawn_under(turret, "gun", 1);
    const gft_entity mast = spawn_under(ship, "mast", 20), flag = spawn_under(mast, "flag", 2);
    gft_test_step(1);
    assert_near(world_position(gun).x, 111, 0);
    gft_ecs->destroy(turret);
    assert_true(gft_is_null(gft_scene->parent(gun)));
    assert_true(same(gft_scene->find("gun"), gun));
    const gft_entity heir = gft_ecs->create();
    assert_int_equal(heir.index, turret.index);
    assert_string_equal(gft_scene->name(heir), "");
    gft_test_step(1);
    assert_near(world_position(gun).x, 1, 0);
    gft_ecs->destroy(mast);
    gft_scene->destroy(ship);
    assert_true(gft_ecs->alive(flag) && gft_ecs->alive(gun) && gft_ecs->alive(heir));
    assert_lacks(gft_test_log(), "error");
}

TEST(a_chain_of_a_hundred_thousand_is_propagated_and_destroyed) {
    engine_start(SET);
    const gft_entity first = spawn_under(none, NULL, 1);
    gft_entity last = first;
    for (int i = 1; i < 100000; i++) {
        last = spawn_under(last, NULL, 1);
    }
    gft_test_step(1);
    assert_near(world_position(last).x, 100000, 0);
    gft_scene->destroy(first);
    assert_int_equal(gft_ecs->count(), 0);
}

// From -2 to 2, and often a zero of either sign.
static float draw(uint64_t *seed) {
    const uint64_t bits = gft_hash_mix(++*seed);
    const float size = bits % 3 ? (float)(bits >> 48) / 32768 : 0;
    return bits & 256 ? -size : size;
}

static void check_against_the_sdk(gft_options options) {
    enum { NODES = 6003 };
    static gft_entity nodes[NODES];
    static gft_affine expected[NODES];
    engine_start_with(SET, options);
    uint64_t seed = 0;
    for (int i = 0; i < NODES; i++) {
        const int parent = i / 4 - 1;
        nodes[i] = spawn_under(parent < 0 ? none : nodes[parent], NULL, 0);
        float numbers[sizeof(gft_transform) / sizeof(float)];
        for (size_t n = 0; n < GFT_COUNT(numbers); n++) {
            numbers[n] = draw(&seed);
        }
        gft_transform *own = memcpy(gft_get(nodes[i], gft_transform), numbers, sizeof numbers);
        const gft_affine local = gft_affine_make(own->position, own->rotation, own->scale);
        expected[i] = parent < 0 ? local : gft_affine_mul(&expected[parent], &local);
    }
    gft_test_step(2);
    for (int i = 0; i < NODES; i++) {
        assert_memory_equal(gft_get(nodes[i], gft_world_transform), &expected[i],
                            sizeof expected[i]);
    }
    assert_true(gft_test_stop());
}

TEST(world_transforms_have_the_same_bits_with_and_without_avx2_on_any_threads) {
    check_against_the_sdk((gft_options){.threads = 1, .no_avx2 = true});
    check_against_the_sdk((gft_options){.threads = 1});
    check_against_the_sdk((gft_options){.threads = 8});
}

GFT_TAG(Doomed);

GFT_SYSTEM(mutiny, with(Doomed)) {
    const gft_entity raft = gft_scene->spawn("raft"), oar = gft_scene->spawn("oar");
    gft_get(raft, gft_transform)->position.x = 5;
    gft_scene->set_parent(oar, raft, NULL);
    gft_scene->destroy(entity);
}

TEST(a_system_can_spawn_reparent_and_destroy) {
    engine_start(SET);
    const gft_entity ship = spawn_under(none, "ship", 0), gun = spawn_under(ship, "gun", 0);
    gft_add(ship, Doomed);
    gft_ecs->system(&mutiny);
    gft_test_step(1);
    assert_false(gft_ecs->alive(gun));
    assert_int_equal(gft_ecs->count(), 2);
    assert_near(world_position(gft_scene->find("raft/oar")).x, 5, 0);
    assert_lacks(gft_test_log(), "error");
}

GFT_TAG(Mourning);

static gft_entity forge, successor;

GFT_SYSTEM(strike, with(Doomed)) {
    gft_scene->spawn("spark");
}

GFT_OBSERVER(quench, ADD, gft_transform, transform) {
    if (gft_is_null(successor)) {
        gft_ecs->destroy(entity);
        gft_add(forge, Mourning);
    }
}

GFT_OBSERVER(succeed, ADD, Mourning, mourning) {
    successor = gft_scene->spawn("successor");
}

TEST(an_entity_that_goes_before_it_is_named_leaves_the_next_at_its_index_alone) {
    engine_start(SET);
    forge = gft_ecs->create();
    gft_add(forge, Doomed);
    gft_ecs->system(&strike);
    gft_ecs->observe(&quench);
    gft_ecs->observe(&succeed);
    gft_test_step(1);
    assert_int_equal(successor.index, forge.index + 1);
    assert_string_equal(gft_scene->name(successor), "successor");
    assert_true(same(gft_scene->find("successor"), successor));
    assert_lacks(gft_test_log(), "error");
}

TEST(of_siblings_with_one_name_the_first_is_found) {
    engine_start(SET);
    const gft_entity twins[] = {spawn_under(none, "twin", 0), spawn_under(none, "twin", 0),
                                spawn_under(none, "twin", 0)};
    for (size_t i = 0; i < GFT_COUNT(twins); i++) {
        assert_true(same(gft_scene->find("twin"), twins[i]));
        gft_ecs->destroy(twins[i]);
    }
    assert_true(gft_is_null(gft_scene->find("twin")));
}

static uint32_t count_redone(uint64_t since) {
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(CHANGED, gft_world_transform), 1);
    uint32_t count = 0;
    for (gft_block block = {.since = since}; gft_ecs->next(query, &block);) {
        count += block.count;
    }
    return count;
}

TEST(propagation_skips_what_has_not_moved) {
    engine_start(SET);
    const gft_entity ship = spawn_under(none, "ship", 0);
    for (int i = 0; i < 5000; i++) {
        spawn_under(none, NULL, 0);
    }
    const gft_entity gun = spawn_under(ship, "gun", 1);
    count_redone(0);
    gft_test_step(1);
    const uint64_t since = gft_ecs->checkpoint();
    gft_test_step(2);
    assert_int_equal(count_redone(since), 0);
    gft_get(ship, gft_transform)->position.x = 7;
    gft_test_step(1);
    assert_near(world_position(gun).x, 8, 0);
    assert_in_range(count_redone(since), 2, 128);
}

TEST(a_parent_that_only_shares_a_group_with_a_mover_leaves_its_children_alone) {
    engine_start(SET);
    const gft_entity mover = spawn_under(none, NULL, 0), root = spawn_under(none, NULL, 1);
    const gft_entity branch = spawn_under(root, NULL, 2);
    gft_entity last = none;
    for (int i = 0; i < 5000; i++) {
        last = spawn_under(i % 2 ? branch : root, NULL, 4);
    }
    count_redone(0);
    gft_test_step(2);
    const uint64_t since = gft_ecs->checkpoint();
    gft_get(mover, gft_transform)->position.x = 1;
    gft_test_step(1);
    assert_int_equal(count_redone(since), 64);
    gft_get(branch, gft_transform)->position.x = 3;
    gft_test_step(1);
    assert_int_equal(count_redone(since), gft_ecs->count());
    assert_near(world_position(last).x, 8, 0);
}

static float expected_x(gft_entity entity) {
    float x = 0;
    for (; !gft_is_null(entity); entity = gft_scene->parent(entity)) {
        const gft_transform *own = gft_read(entity, gft_transform);
        x += own ? own->position.x : 0;
    }
    return x;
}

static void edit_at_random(gft_entity *node, gft_entity other, uint64_t bits) {
    if (!gft_ecs->alive(*node)) {
        *node = bits % 4 ? gft_scene->spawn(NULL) : gft_ecs->create();
    } else if (bits % 16 == 0) {
        (bits & 16 ? gft_scene->destroy : gft_ecs->destroy)(*node);
    } else if (bits % 16 == 1) {
        gft_remove(*node, gft_transform);
        if (bits & 16) {
            gft_remove(*node, gft_world_transform);
        }
    } else if (bits % 16 == 2) {
        gft_add(*node, Doomed);
    } else if (bits % 16 < 8) {
        gft_add(*node, gft_transform)->position.x = (float)(bits >> 8 & 255);
    } else {
        gft_scene->set_parent(*node, bits % 16 == 8 ? none : other, NULL);
    }
}

// A frame comes after one edit in 2 to the power `rarity`.
static void check_random_edits(uint64_t edits, int rarity) {
    enum { NODES = 700 };
    static gft_entity nodes[NODES];
    memset(nodes, 0, sizeof nodes);
    engine_start(SET);
    for (uint64_t edit = 1; edit < edits; edit++) {
        const uint64_t bits = gft_hash_mix(edit);
        edit_at_random(&nodes[bits % NODES], nodes[(bits >> 16) % NODES], bits >> 32);
        if (bits >> (64 - rarity) != 0) {
            continue;
        }
        gft_test_step(1);
        for (int i = 0; i < NODES; i++) {
            const gft_world_transform *world = gft_read(nodes[i], gft_world_transform);
            assert_near(world ? world->matrix.rows[0].w : 0,
                        gft_read(nodes[i], gft_transform) ? expected_x(nodes[i]) : 0, 0);
        }
    }
    assert_true(gft_test_stop());
}

// With few edits a frame only their branches are visited, and with many, whole levels.
TEST(random_edits_leave_every_world_transform_right) {
    check_random_edits(20000, 4);
    check_random_edits(8000, 1);
}

GFT_SYSTEM(advance, write(gft_transform, t), with(Doomed)) {
    t->position.x += 1;
}

// In real time, since the tests' usual frames are exactly one step each.
TEST(drawing_is_between_the_last_two_steps) {
    sandbox_write_json("graft.json", SET);
    gft_runtime *runtime = gft_runtime_create(
        &(gft_runtime_desc){.set = sandbox_path("graft.json"),
                            .host = gft_module_entry,
                            .options = {.headless = true, .no_watch = true, .fps = 500}},
        NULL);
    REQUIRE(runtime);
    const gft_entity ship = spawn_under(none, "ship", 0), gun = spawn_under(ship, "gun", 100);
    const gft_entity cursor = spawn_under(none, "cursor", 0);
    gft_add(ship, Doomed);
    gft_ecs->system(&advance);
    const gft_time *time = gft_frame->time();
    while (time->step < 6) {
        const float at = ++gft_get(cursor, gft_transform)->position.x;
        gft_runtime_step(runtime);
        assert_near(world_position(gun).x, 100 + (float)time->step - 1 + time->blend, 1e-4);
        assert_near(world_position(cursor).x, at, 0);
    }
    gft_remove(ship, Doomed);
    for (const uint64_t last = time->step; time->step == last;) {
        gft_runtime_step(runtime);
    }
    assert_near(world_position(ship).x, gft_read(ship, gft_transform)->position.x, 0);
    assert_true(gft_runtime_destroy(runtime));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(entities_are_found_by_path_and_destroyed_with_all_below),
        WITH_ENGINE(a_cycle_and_a_stale_parent_are_refused),
        WITH_ENGINE(a_child_follows_its_nearest_ancestor_that_has_a_transform),
        WITH_ENGINE(destroying_through_the_ecs_makes_the_children_roots),
        WITH_ENGINE(a_chain_of_a_hundred_thousand_is_propagated_and_destroyed),
        WITH_ENGINE(world_transforms_have_the_same_bits_with_and_without_avx2_on_any_threads),
        WITH_ENGINE(a_system_can_spawn_reparent_and_destroy),
        WITH_ENGINE(an_entity_that_goes_before_it_is_named_leaves_the_next_at_its_index_alone),
        WITH_ENGINE(of_siblings_with_one_name_the_first_is_found),
        WITH_ENGINE(propagation_skips_what_has_not_moved),
        WITH_ENGINE(a_parent_that_only_shares_a_group_with_a_mover_leaves_its_children_alone),
        WITH_ENGINE(random_edits_leave_every_world_transform_right),
        WITH_ENGINE(drawing_is_between_the_last_two_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(frame));
