// Instances that code makes of a prefab, which share one template until it is edited.
#include "support/engine.h"

#include <graft/graft.h>

GFT_STRUCT(Turret, (gft_entity, hull), (float, range, 10), (array(int), ammunition));
GFT_STRUCT(Hull, (gft_entity, turret), (int, health, 100));

#define TANK "tank.prefab.json"

static void start(void) {
    sandbox_write_json(TANK,
                       "{'entities': [{'name': 'tank', 'Hull': {'turret': 'tank/turret'},"
                       " 'children': [{'name': 'turret', 'transform': {'position': [0, 2, 0]},"
                       " 'Turret': {'hull': 'tank', 'range': 20, 'ammunition': [1, 2]}}]}]}");
    engine_start("{'modules': ['memory', 'resource', 'ecs', 'scene'], 'content': ['.']}");
}

static Turret *turret_of(gft_entity tank) {
    const gft_entity turret = gft_read(tank, Hull)->turret;
    assert_true(gft_same(gft_scene->parent(turret), tank));
    assert_true(gft_same(gft_read(turret, Turret)->hull, tank));
    return gft_get(turret, Turret);
}

TEST(each_instance_has_its_own_references_containers_and_world_transforms) {
    start();
    const gft_entity first = gft_scene->instantiate(TANK), second = gft_scene->instantiate(TANK);
    turret_of(first)->ammunition.items[1] = 9;
    assert_int_equal(turret_of(second)->ammunition.items[1], 2);
    assert_true(gft_same(gft_ecs->owner(gft_read(second, Hull)->turret), gft_self));
    assert_true(gft_same(gft_scene->find("tank/turret"), gft_read(first, Hull)->turret));
    gft_get(second, gft_transform)->position.y = 5;
    gft_test_step(1);
    const gft_affine *matrix =
        &gft_read(gft_read(second, Hull)->turret, gft_world_transform)->matrix;
    assert_near(gft_affine_position(matrix).y, 7, 0);
}

static int whole_tanks_seen, placed_seen;

GFT_OBSERVER(on_hull, ADD, Hull, hull) {
    whole_tanks_seen += strcmp(gft_scene->name(entity), "tank") == 0 &&
                        gft_same(gft_scene->parent(hull->turret), entity);
}

GFT_OBSERVER(on_placed, ADD, gft_world_transform, world) {
    placed_seen++;
}

TEST(an_observer_that_is_registered_later_finds_each_new_instance_whole) {
    start();
    gft_scene->instantiate(TANK);
    gft_ecs->observe(&on_hull);
    gft_ecs->observe(&on_placed);
    for (int i = 0; i < 3; i++) {
        assert_near(turret_of(gft_scene->instantiate(TANK))->range, 20, 0);
    }
    assert_int_equal(whole_tanks_seen, 3);
    assert_int_equal(placed_seen, 6);
}

GFT_OBSERVER(arm, ADD, Hull, hull) {
    gft_set(hull->turret, Turret, .range = 1);
    gft_set(hull->turret, gft_transform, .scale = {3, 3, 3});
}

TEST(what_the_file_says_after_an_observed_component_is_put_over_what_the_observer_sets) {
    start();
    gft_ecs->observe(&arm);
    const gft_entity tank = gft_scene->instantiate(TANK);
    assert_near(turret_of(tank)->range, 20, 0);
    const gft_transform *place = gft_read(gft_read(tank, Hull)->turret, gft_transform);
    assert_near(place->position.y, 2, 0);
    assert_near(place->scale.x, 3, 0);
}

enum { TANKS = 300 };

// Two in three are destroyed on the way, so that the others move up in their list.
static void make_army(gft_entity tanks[TANKS]) {
    for (int i = 0; i < TANKS; i++) {
        gft_scene->destroy(gft_scene->instantiate(TANK));
        tanks[i] = gft_scene->instantiate(TANK);
        gft_get(tanks[i], Hull)->health = i;
        gft_scene->destroy(gft_scene->instantiate(TANK));
    }
}

static void check_army(const gft_entity tanks[TANKS], float range, uint32_t parts) {
    assert_int_equal(gft_ecs->count(), TANKS * parts);
    for (int i = 0; i < TANKS; i++) {
        assert_near(turret_of(tanks[i])->range, range, 0);
        assert_int_equal(gft_read(tanks[i], Hull)->health, i);
    }
}

TEST(edit_after_edit_reaches_every_living_instance_and_keeps_its_state) {
    start();
    gft_entity tanks[TANKS];
    make_army(tanks);
    sandbox_edit(TANK, "20", "30");
    sandbox_edit(TANK, "\"children\": [", "\"children\": [{\"name\": \"flag\"}, ");
    gft_test_until(gft_ecs->count() != 2 * TANKS);
    check_army(tanks, 30, 3);
    sandbox_edit(TANK, "{\"name\": \"flag\"}, ", "");
    gft_test_until(gft_ecs->count() != 3 * TANKS);
    check_army(tanks, 30, 2);
    assert_near(turret_of(gft_scene->instantiate(TANK))->range, 30, 0);
}

TEST(instances_in_a_snapshot_or_a_save_get_the_edits_since_and_those_to_come) {
    start();
    gft_entity tanks[TANKS];
    make_army(tanks);
    const gft_snapshot snapshot = gft_scene->snapshot(NULL);
    assert_true(gft_scene->save(sandbox_path("army.save"), NULL));
    sandbox_edit(TANK, "20", "30");
    gft_test_until(turret_of(tanks[0])->range > 29);
    assert_true(gft_scene->restore(snapshot, NULL));
    check_army(tanks, 30, 2);
    assert_true(gft_scene->open_save(sandbox_path("army.save"), NULL));
    check_army(tanks, 30, 2);
    sandbox_edit(TANK, "30", "40");
    gft_test_until(turret_of(tanks[0])->range > 39);
    check_army(tanks, 40, 2);
}

TEST(the_file_is_held_until_its_last_instance_has_gone) {
    start();
    const gft_scene_file loaded = gft_scene_file_load(TANK);
    const gft_handle file = gft_handle_of(loaded);
    const gft_entity first = gft_scene->instantiate(TANK), second = gft_scene->instantiate(TANK);
    gft_resource->release(file);
    gft_scene->destroy(second);
    gft_test_step(2);
    assert_int_not_equal(gft_resource->info(file).references, 0);
    gft_scene->destroy(first);
    gft_test_step(1);
    assert_int_equal(gft_resource->info(file).references, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_instance_has_its_own_references_containers_and_world_transforms),
        WITH_ENGINE(an_observer_that_is_registered_later_finds_each_new_instance_whole),
        WITH_ENGINE(
            what_the_file_says_after_an_observed_component_is_put_over_what_the_observer_sets),
        WITH_ENGINE(edit_after_edit_reaches_every_living_instance_and_keeps_its_state),
        WITH_ENGINE(instances_in_a_snapshot_or_a_save_get_the_edits_since_and_those_to_come),
        WITH_ENGINE(the_file_is_held_until_its_last_instance_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource));
