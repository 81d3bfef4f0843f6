// Colliders: touches, slides and queries.
// Labels: threaded arm64
#include "support/swap.h"

#include <graft/graft.h>

#define SET "{'modules': ['memory', 'resource', 'ecs', 'scene', 'spatial', 'collision']}"

GFT_STATE(Seen, seen, (int, began), (int, ended), (gft_touch_began, last), (uint64_t, hash));
GFT_STRUCT(Drift, (gft_vec3, velocity));

GFT_LISTENER(on_began, gft_touch_began, touch) {
    seen->began++;
    seen->last = *touch;
    seen->hash = gft_hash_add(gft_hash_add(seen->hash, touch->entity.index), touch->other.index);
}

GFT_LISTENER(on_ended, gft_touch_ended, touch) {
    seen->ended++;
}

GFT_SYSTEM(drift, write(gft_transform, t), read(Drift, d)) {
    gft_collision->slide(entity, t, gft_vec3_scale(d->velocity, dt), GFT_ALL_LAYERS);
}

static void attach(void) {
    gft_events->listen(&on_began);
    gft_events->listen(&on_ended);
    gft_ecs->system(&drift);
}

static gft_transform *place(gft_entity entity) {
    return gft_get(entity, gft_transform);
}

static gft_entity box(gft_vec3 at, gft_vec3 size) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_set(entity, gft_collider, .size = size, .layers = 1);
    place(entity)->position = at;
    return entity;
}

static gft_entity ball(gft_vec3 at) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_add(entity, gft_collider)->shape = GFT_SHAPE_SPHERE;
    place(entity)->position = at;
    return entity;
}

static gft_slide slide(gft_entity entity, gft_vec3 motion) {
    gft_collision->refresh();
    return gft_collision->slide(entity, place(entity), motion, GFT_ALL_LAYERS);
}

TEST(a_touch_begins_and_ends_once_for_each_side_that_notices) {
    swap_prepare("collision");
    engine_start(SET);
    const gft_entity wall = box((gft_vec3){0}, (gft_vec3){2, 2, 2}),
                     mover = ball((gft_vec3){3, 0, 0});
    engine_step(1);
    place(mover)->position.x = 1.25f;
    engine_step(2);
    swap_module("collision");
    assert_int_equal(seen->began, 1);
    assert_true(gft_same(seen->last.entity, mover) && gft_same(seen->last.other, wall));
    assert_near(seen->last.normal.x, 1, 0);
    assert_near(seen->last.depth, 0.25, 1e-6);
    assert_true(gft_collision->touching(mover, wall) && !gft_collision->touching(wall, mover));
    gft_get(wall, gft_collider)->notices = 1;
    engine_step(1);
    assert_near(seen->last.normal.x, -1, 0);
    gft_scene->destroy(wall);
    engine_step(2);
    assert_int_equal(seen->began, 2);
    assert_int_equal(seen->ended, 2);
}

TEST(turned_boxes_touch_by_their_shapes_and_not_their_bounds) {
    engine_start(SET);
    const gft_entity parent = gft_scene->spawn(NULL);
    const gft_entity diamond = box((gft_vec3){0}, (gft_vec3){1, 1, 1});
    const gft_entity other = box((gft_vec3){1.3f, 0, 1.3f}, (gft_vec3){1, 1, 1});
    gft_get(other, gft_collider)->notices = 1;
    gft_scene->set_parent(diamond, parent, NULL);
    place(parent)->scale = (gft_vec3){2, 2, 2};
    gft_turn(place(parent), GFT_UP, 45);
    engine_step(1);
    assert_int_equal(seen->began, 0);
    place(parent)->position = (gft_vec3){0.2f, 0, 0.2f};
    engine_step(1);
    assert_int_equal(seen->began, 1);
    assert_near(seen->last.depth, 1 - 0.6 * sqrt(2), 1e-5);
}

TEST(a_slide_follows_a_wall_and_does_not_tunnel) {
    engine_start(SET);
    const gft_entity wall = box((gft_vec3){5, 0, 0}, (gft_vec3){0.01f, 10, 500});
    const gft_entity movers[] = {ball((gft_vec3){0}),
                                 box((gft_vec3){0, 3, 0}, (gft_vec3){1, 1, 1})};
    for (size_t i = 0; i < GFT_COUNT(movers); i++) {
        const gft_slide hit = slide(movers[i], (gft_vec3){100, 0, 20});
        assert_true(gft_same(hit.other, wall) && !hit.grounded);
        assert_near(hit.normal.x, -1, 1e-6);
        assert_near(place(movers[i])->position.x, 4.495, 1e-3);
        assert_near(place(movers[i])->position.z, 20, 1e-3);
    }
    gft_get(wall, gft_collider)->trigger = true;
    assert_true(gft_is_null(slide(movers[0], (gft_vec3){3, 0, 0}).other));
    assert_true(gft_is_null(slide(movers[0], (gft_vec3){NAN, 0, 0}).other));
    assert_near(place(movers[0])->position.x, 7.495, 1e-3);
}

TEST(a_character_stands_on_a_gentle_slope_and_slips_down_a_steep_one) {
    engine_start(SET);
    const gft_entity slope = box((gft_vec3){0}, (gft_vec3){40, 1, 40}),
                     hero = ball((gft_vec3){0, 3, 0});
    gft_turn(place(slope), GFT_FORWARD, 30);
    assert_true(slide(hero, (gft_vec3){0, -6, 0}).grounded);
    assert_near(place(hero)->position.x, 0, 1e-5);
    assert_near(place(hero)->position.y, 1 / cos((double)GFT_TAU / 12), 1e-3);
    gft_turn(place(slope), GFT_FORWARD, 30);
    place(hero)->position.y = 3;
    assert_false(slide(hero, (gft_vec3){0, -6, 0}).grounded);
    assert_true(place(hero)->position.x > 1);
}

TEST(rays_and_spheres_find_the_right_colliders) {
    engine_start(SET);
    const gft_entity crate = box((gft_vec3){0, 0, -9}, (gft_vec3){2, 2, 2}),
                     globe = ball((gft_vec3){0, 0, -4});
    gft_get(globe, gft_collider)->layers = 2;
    gft_collision->refresh();
    const gft_ray ray = {.direction = GFT_FORWARD, .reach = 50};
    assert_near(gft_collision->ray(&ray, 3).distance, 3.5, 1e-5);
    const gft_contact hit = gft_collision->ray(&ray, 1);
    assert_true(gft_same(hit.entity, crate));
    assert_near(hit.point.z, -8, 1e-5);
    assert_near(hit.normal.z, 1, 0);
    assert_true(gft_is_null(gft_collision->nearest((gft_vec3){0}, 3, 3).entity));
    assert_near(gft_collision->nearest((gft_vec3){0}, 30, 1).distance, 8, 1e-5);
    gft_entity found[2];
    assert_int_equal(gft_collision->within((gft_vec3){0}, 7.9f, 3, found, 2), 1);
    assert_int_equal(gft_collision->within((gft_vec3){0}, 8.1f, 3, found, 1), 1);
    assert_true(gft_same(found[0], crate));
}

static void start_crowd(uint32_t threads) {
    engine_start_with(SET, (gft_options){.threads = threads});
    gft_random random = gft_random_seeded(3);
    for (int i = 0; i < 1500; i++) {
        const gft_vec3 at = gft_vec3_scale(gft_random_direction(&random), 16);
        const gft_entity entity = i % 4 ? ball(at) : box(at, (gft_vec3){1, 0.5f, 1});
        gft_set(entity, Drift, gft_vec3_scale(at, -1));
    }
}

TEST(a_crowd_does_the_same_on_any_number_of_threads_and_after_a_save) {
    start_crowd(1);
    engine_step(10);
    assert_true(gft_scene->save(sandbox_path("crowd.save"), NULL));
    engine_step(10);
    const Seen first = *seen;
    assert_true(first.ended > 500);
    engine_stop();
    start_crowd(4);
    engine_step(20);
    assert_int_equal(seen->hash, first.hash);
    assert_true(gft_scene->open_save(sandbox_path("crowd.save"), NULL));
    engine_step(10);
    assert_int_equal(seen->hash, first.hash);
    assert_int_equal(seen->ended, first.ended);
    assert_int_equal(gft_how_many(Drift), 1500);
    gft_destroy_all(Drift);
    assert_int_equal(gft_ecs->count(), 0);
}

TEST(a_collider_follows_the_parent_that_it_is_given_later) {
    engine_start(SET);
    const gft_entity carrier = gft_scene->spawn(NULL), load = ball((gft_vec3){0});
    place(carrier)->position.x = 10;
    engine_step(2);
    assert_true(gft_scene->set_parent(load, carrier, NULL));
    engine_step(1);
    assert_true(gft_same(gft_collision->nearest((gft_vec3){10, 0, 0}, 1, 1).entity, load));
    assert_true(gft_scene->set_parent(load, (gft_entity){0}, NULL));
    engine_step(1);
    assert_true(gft_same(gft_collision->nearest((gft_vec3){0}, 1, 1).entity, load));
}

TEST(a_collider_that_is_nowhere_touches_nothing_and_hides_nothing) {
    engine_start(SET);
    const gft_entity lost = ball((gft_vec3){NAN, 0, 0}), strayed = ball((gft_vec3){9, 0, 0});
    box((gft_vec3){0}, (gft_vec3){2, 2, 2});
    engine_step(1);
    place(strayed)->position.y = INFINITY;
    ball((gft_vec3){1, 0, 0});
    engine_step(2);
    assert_int_equal(seen->began, 1);
    place(lost)->position.x = -1;
    engine_step(1);
    assert_int_equal(seen->began, 2);
    assert_lacks(engine_log(), "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_touch_begins_and_ends_once_for_each_side_that_notices),
        WITH_ENGINE(turned_boxes_touch_by_their_shapes_and_not_their_bounds),
        WITH_ENGINE(a_slide_follows_a_wall_and_does_not_tunnel),
        WITH_ENGINE(a_character_stands_on_a_gentle_slope_and_slips_down_a_steep_one),
        WITH_ENGINE(rays_and_spheres_find_the_right_colliders),
        WITH_ENGINE(a_crowd_does_the_same_on_any_number_of_threads_and_after_a_save),
        WITH_ENGINE(a_collider_follows_the_parent_that_it_is_given_later),
        WITH_ENGINE(a_collider_that_is_nowhere_touches_nothing_and_hides_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(ecs), uses(scene), uses(collision), state(seen), attach);
