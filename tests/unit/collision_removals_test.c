// The collision module knows exactly the colliders that the world has, however they go.
#include "removals.h"

GFT_STATE(Touches, touches, (gft_entity, sensor), (gft_entity, parent), (int, open));

GFT_LISTENER(on_began, gft_touch_began, touch) {
    touches->open++;
}

GFT_LISTENER(on_ended, gft_touch_ended, touch) {
    touches->open--;
}

static void attach(void) {
    gft_events->listen(&on_began);
    gft_events->listen(&on_ended);
}

// Queries skip destroyed entities, but touches would show a body that was left behind.
static void add_sensor(void) {
    touches->parent = gft_scene->spawn(NULL);
    touches->sensor = gft_scene->spawn(NULL);
    gft_set(touches->sensor, gft_collider, .size = {100, 1, 1}, .layers = 2);
}

static void add_collider(gft_entity entity) {
    gft_set(entity, gft_collider, .shape = GFT_SHAPE_SPHERE, .radius = 0.25f);
}

static void check_colliders(uint32_t slots) {
    gft_test_step(1);
    int count = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        const gft_entity found =
            gft_collision->nearest((gft_vec3){slot_x(slot), 0, 0}, 0.1f, 1).entity;
        assert_int_equal(!gft_is_null(found), slots >> slot & 1);
        assert_int_equal(gft_collision->touching(found, touches->sensor), slots >> slot & 1);
        count += !gft_is_null(found);
    }
    assert_int_equal(touches->open, 2 * count);
}

static const follower collision = {
    .module = "collision",
    .set = "'modules': ['memory', 'resource', 'ecs', 'scene', 'spatial', 'collision'",
    .component = &gft_type_of(gft_collider),
    .start = add_sensor,
    .equip = add_collider,
    .check = check_colliders};

TEST(removed_components_and_reused_indices_leave_no_body) {
    follow_components_and_reused_indices(&collision);
}

TEST(a_restored_world_has_its_own_bodies) {
    follow_snapshots_and_saves(&collision);
}

TEST(a_parked_modules_bodies_go_and_return) {
    follow_a_parked_module(&collision);
}

TEST(removals_are_followed_across_reloads) {
    follow_across_reloads(&collision);
}

TEST(a_removal_during_a_pause_that_outlasts_the_log_is_found) {
    start_following(&collision, 0x07);
    gft_frame->set_paused(true);
    gft_remove(in_slot[1], gft_collider);
    outrun_the_removal_log();
    gft_frame->set_paused(false);
    check_colliders(0x05);
}

TEST(children_follow_their_parent_as_others_leave_it) {
    start_following(&collision, 0x0f);
    for (int slot = 0; slot < 4; slot++) {
        REQUIRE(gft_scene->set_parent(in_slot[slot], touches->parent, NULL));
    }
    check_colliders(0x0f);
    gft_scene->destroy(in_slot[0]);
    REQUIRE(gft_scene->set_parent(in_slot[1], (gft_entity){0}, NULL));
    gft_get(touches->parent, gft_transform)->position.x = 4;
    check_colliders(0xc2);
    gft_remove(in_slot[3], gft_collider);
    gft_get(touches->parent, gft_transform)->position.x = 5;
    check_colliders(0x82);
    gft_ecs->destroy(touches->parent);
    check_colliders(0x06);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(removed_components_and_reused_indices_leave_no_body),
        WITH_ENGINE(a_restored_world_has_its_own_bodies),
        WITH_ENGINE(a_parked_modules_bodies_go_and_return),
        WITH_ENGINE(removals_are_followed_across_reloads),
        WITH_ENGINE(a_removal_during_a_pause_that_outlasts_the_log_is_found),
        WITH_ENGINE(children_follow_their_parent_as_others_leave_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(frame), uses(ecs), uses(scene), uses(collision), state(touches),
           attach);
