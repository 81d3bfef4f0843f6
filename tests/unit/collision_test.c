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
    gft_set(entity, gft_collider, .size = size, .layers = 1, .notices = 0);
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
    gft_test_step(1);
    place(mover)->position.x = 1.25f;
    gft_test_step(2);
    swap_module("collision");
    assert_int_equal(seen->began, 1);
    assert_true(gft_same(seen->last.entity, mover) && gft_same(seen->last.other, wall));
    assert_near(seen->last.normal.x, 1, 0);
    assert_near(seen->last.depth, 0.25, 1e-6);
    assert_true(gft_collision->touching(mover, wall) && !gft_collision->touching(wall, mover));
    gft_get(wall, gft_collider)->notices = 1;
    gft_test_step(1);
    assert_near(seen->last.normal.x, -1, 0);
    gft_scene->destroy(wall);
    gft_test_step(2);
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
    gft_test_step(1);
    assert_int_equal(seen->began, 0);
    place(parent)->position = (gft_vec3){0.2f, 0, 0.2f};
    gft_test_step(1);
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
    gft_test_step(10);
    assert_true(gft_scene->save(sandbox_path("crowd.save"), NULL));
    gft_test_step(10);
    const Seen first = *seen;
    assert_true(first.ended > 500);
    gft_test_stop();
    start_crowd(4);
    gft_test_step(20);
    assert_int_equal(seen->hash, first.hash);
    assert_true(gft_scene->open_save(sandbox_path("crowd.save"), NULL));
    gft_test_step(10);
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
    gft_test_step(2);
    assert_true(gft_scene->set_parent(load, carrier, NULL));
    gft_test_step(1);
    assert_true(gft_same(gft_collision->nearest((gft_vec3){10, 0, 0}, 1, 1).entity, load));
    assert_true(gft_scene->set_parent(load, (gft_entity){0}, NULL));
    gft_test_step(1);
    assert_true(gft_same(gft_collision->nearest((gft_vec3){0}, 1, 1).entity, load));
}

TEST(a_collider_that_is_nowhere_touches_nothing_and_hides_nothing) {
    engine_start(SET);
    const gft_entity lost = ball((gft_vec3){NAN, 0, 0}), strayed = ball((gft_vec3){9, 0, 0});
    box((gft_vec3){0}, (gft_vec3){2, 2, 2});
    gft_test_step(1);
    place(strayed)->position.y = INFINITY;
    ball((gft_vec3){1, 0, 0});
    gft_test_step(2);
    assert_int_equal(seen->began, 1);
    place(lost)->position.x = -1;
    gft_test_step(1);
    assert_int_equal(seen->began, 2);
    assert_lacks(gft_test_log(), "out of memory");
}

static gft_entity small_ball(gft_vec3 at, gft_vec3 velocity) {
    const gft_entity entity = ball(at);
    gft_get(entity, gft_collider)->radius = 0.05f;
    gft_add(entity, Drift)->velocity = velocity;
    return entity;
}

static gft_entity gate(float x) {
    const gft_entity entity = box((gft_vec3){x, 0, 0}, (gft_vec3){0.1f, 4, 4});
    gft_get(entity, gft_collider)->trigger = true;
    return entity;
}

TEST(a_child_slides_in_the_world_whatever_its_parents_do) {
    engine_start(SET);
    const gft_entity ground = box((gft_vec3){0, -0.5f, 0}, (gft_vec3){100, 1, 100});
    const gft_entity top = gft_scene->spawn(NULL), middle = gft_scene->spawn(NULL);
    const gft_entity walker = ball((gft_vec3){0});
    assert_true(gft_scene->set_parent(middle, top, NULL));
    assert_true(gft_scene->set_parent(walker, middle, NULL));
    *place(top) = (gft_transform){{3, 5, 0}, {0, 0, 0, 1}, {2, 1, 0.5f}};
    gft_turn(place(top), GFT_FORWARD, 90);
    gft_turn(place(middle), GFT_UP, 30);
    gft_add(walker, Drift)->velocity = (gft_vec3){4, -9, 0};
    gft_test_step(60);
    const gft_contact found = gft_collision->ray(
        &(gft_ray){.origin = {7, 9, 0}, .direction = {0, -1, 0}, .reach = 20}, 1);
    assert_true(gft_same(found.entity, walker));
    assert_near(found.point.y, 2, 1e-3); // it stands, with a radius of 1
    assert_true(gft_collision->touching(walker, ground));
}

TEST(a_child_slides_at_once_under_a_parent_that_it_has_just_been_given) {
    engine_start(SET);
    box((gft_vec3){0, -0.5f, 0}, (gft_vec3){100, 1, 100});
    const gft_entity carrier = gft_scene->spawn(NULL), load = ball((gft_vec3){0, 9, 0});
    place(carrier)->position.y = -4;
    gft_test_step(1);
    assert_true(gft_scene->set_parent(load, carrier, NULL));
    assert_true(gft_collision->slide(load, place(load), (gft_vec3){0, -20, 0}, 1).grounded);
    assert_near(place(load)->position.y, 4.5, 1e-3);
}

TEST(a_fast_slide_touches_a_thin_trigger_once_wherever_the_steps_fall) {
    engine_start(SET);
    for (int i = 0; i < 10; i++) {
        const gft_entity trigger = gate(2 + 0.05f * (float)i);
        const gft_entity mover = small_ball((gft_vec3){0}, (gft_vec3){30, 0, 0});
        gft_get(trigger, gft_collider)->notices = 1;
        *seen = (Seen){0};
        int steps_touching = 0;
        for (int step = 0; step < 10; step++) {
            gft_test_step(1);
            steps_touching += gft_collision->touching(trigger, mover);
        }
        assert_int_equal(seen->began, 2);
        assert_int_equal(seen->ended, 2);
        assert_int_equal(steps_touching, 1);
        gft_scene->destroy(trigger);
        gft_scene->destroy(mover);
    }
}

TEST(a_trigger_that_is_crossed_in_each_step_is_touched_each_time) {
    engine_start(SET);
    gate(0.25f);
    const gft_entity mover = small_ball((gft_vec3){0}, (gft_vec3){30, 0, 0});
    for (int crossing = 1; crossing <= 4; crossing++) {
        gft_test_step(1);
        assert_int_equal(seen->began, crossing);
        assert_int_equal(seen->ended, crossing - 1);
        assert_near(seen->last.normal.x, crossing % 2 ? -1 : 1, 1e-6);
        gft_get(mover, Drift)->velocity.x *= -1;
    }
}

TEST(a_crossing_between_steps_is_saved_and_touched_in_the_next) {
    engine_start(SET);
    gate(1);
    const gft_entity mover = small_ball((gft_vec3){0}, (gft_vec3){0});
    gft_frame->set_paused(true);
    for (int i = 0; i < 50; i++) { // each too short to pass it
        slide(mover, (gft_vec3){0.04f, 0, 0});
    }
    gft_test_step(1);
    assert_true(gft_scene->save(sandbox_path("crossed.save"), NULL));
    gft_test_stop();
    engine_start(SET);
    assert_true(gft_scene->open_save(sandbox_path("crossed.save"), NULL));
    gft_frame->set_paused(false);
    gft_test_step(3);
    assert_int_equal(seen->began, 1);
    assert_int_equal(seen->ended, 1);
}

TEST(a_slide_that_is_only_tried_and_a_teleport_touch_nothing) {
    engine_start(SET);
    gate(1);
    const gft_entity mover = small_ball((gft_vec3){0}, (gft_vec3){0});
    gft_test_step(1);
    gft_transform tried = *place(mover);
    gft_collision->slide(mover, &tried, (gft_vec3){2, 0, 0}, 1);
    gft_test_step(1);
    place(mover)->position.x = 2;
    gft_test_step(1);
    assert_int_equal(seen->began, 0);
    tried = *place(mover);
    gft_collision->slide(mover, &tried, (gft_vec3){-2, 0, 0}, 1);
    gft_collision->slide(mover, &tried, (gft_vec3){0, 3, 0}, 1);
    *place(mover) = tried;
    gft_test_step(1);
    assert_int_equal(seen->began, 1);
}

TEST(fast_movers_touch_where_they_meet_and_not_where_the_other_has_been) {
    engine_start(SET);
    const gft_entity movers[] = {small_ball((gft_vec3){0}, (gft_vec3){30, 0, 0}),
                                 small_ball((gft_vec3){0.25f, 0, 0}, (gft_vec3){30, 0, 0}),
                                 small_ball((gft_vec3){0, 5, 0}, (gft_vec3){30, 0, 0}),
                                 small_ball((gft_vec3){1.25f, 6.25f, 0}, (gft_vec3){0, -30, 0})};
    for (size_t i = 0; i < GFT_COUNT(movers); i++) {
        gft_get(movers[i], gft_collider)->trigger = true;
    }
    gft_test_step(6);
    assert_int_equal(seen->began, 2);
    assert_true(gft_same(seen->last.entity, movers[3]) && gft_same(seen->last.other, movers[2]));
}

TEST(a_bullet_goes_its_whole_way_and_stops_at_a_sheet) {
    engine_start(SET);
    const gft_entity sheet = box((gft_vec3){20, 0, 0}, (gft_vec3){0.001f, 4, 4});
    const gft_entity bullet = ball((gft_vec3){0});
    gft_get(bullet, gft_collider)->radius = 0.004f;
    slide(bullet, (gft_vec3){15, 0, 0});
    assert_near(place(bullet)->position.x, 15, 0.01);
    assert_true(gft_same(slide(bullet, (gft_vec3){15, 0, 0}).other, sheet));
}

TEST(a_corner_gives_its_floor_and_its_wall_with_either_way_up) {
    engine_start(SET);
    const gft_entity wall = box((gft_vec3){1, 0, 0}, (gft_vec3){1, 10, 10});
    const gft_entity level = box((gft_vec3){0}, (gft_vec3){10, 1, 10});
    const gft_entity hero = ball((gft_vec3){0});
    for (int i = 0; i < 4; i++) {
        const float up = i % 2 ? 1 : -1, fall = i / 2 ? 0.2f : 0.02f;
        place(hero)->position = (gft_vec3){0, up, 0};
        const gft_slide hit = slide(hero, (gft_vec3){0.1f, -up * fall, 0});
        assert_true(gft_same(hit.floor, level) && gft_same(hit.wall, wall));
        assert_true(up > 0 ? hit.grounded : hit.normal.y < -0.99f && gft_same(hit.other, level));
    }
}

TEST(a_character_that_walks_into_a_sharp_corner_keeps_its_floor) {
    engine_start(SET);
    box((gft_vec3){0, -0.5f, 0}, (gft_vec3){100, 1, 100});
    gft_turn(place(box((gft_vec3){0}, (gft_vec3){40, 10, 0.1f})), GFT_UP, 15);
    gft_turn(place(box((gft_vec3){0}, (gft_vec3){40, 10, 0.1f})), GFT_UP, -15);
    const gft_entity hero = ball((gft_vec3){-3, 0.5f, 0});
    for (int step = 0; step < 60; step++) {
        assert_true(slide(hero, (gft_vec3){0.1f, -0.003f, 0}).grounded);
        assert_near(place(hero)->position.y, 0.5, 1e-3);
    }
    assert_true(place(hero)->position.x < -1.8f);
}

TEST(boxes_on_a_canvas_stay_in_its_plane_however_shallow_they_are) {
    engine_start(SET);
    for (int depth = 0; depth <= 1; depth++) {
        const gft_entity brick = box((gft_vec3){200, 0, 0}, (gft_vec3){80, 32, (float)depth});
        const gft_entity hero = box((gft_vec3){0}, (gft_vec3){16, 16, (float)depth});
        assert_true(gft_same(slide(hero, (gft_vec3){500, 0, 0}).other, brick));
        assert_near(place(hero)->position.x, 152, 1e-3);
        place(hero)->position = (gft_vec3){200, -10, 0};
        assert_near(slide(hero, (gft_vec3){0}).normal.y, -1, 0);
        assert_near(place(hero)->position.z, 0, 0);
        gft_scene->destroy(brick);
        gft_scene->destroy(hero);
    }
}

typedef struct ray_log {
    uint32_t seen;
    uint32_t stop_at;
    gft_contact last;
} ray_log;

static bool note_hit(const gft_contact *hit, void *context) {
    ray_log *log = context;
    assert_true(hit->distance > log->last.distance || (hit->distance == log->last.distance &&
                                                       hit->entity.index > log->last.entity.index));
    log->last = *hit;
    return ++log->seen == log->stop_at;
}

TEST(a_ray_shows_its_callback_each_hit_in_order_until_one_is_accepted) {
    engine_start(SET);
    for (int i = 99; i >= 0; i--) { // three at each distance, so that ties span the batches
        const int place_in_row = i / 3;
        box((gft_vec3){2 + 2 * (float)place_in_row, 0, 0}, (gft_vec3){1, 1, 1});
    }
    gft_collision->refresh();
    const gft_ray ray = {{0, 0, 0}, {1, 0, 0}, 1000};
    ray_log all = {0}, some = {.stop_at = 40};
    assert_true(
        gft_is_null(gft_collision->ray_where(&ray, (gft_filter){0}, note_hit, &all).entity));
    assert_int_equal(all.seen, 100);
    assert_near(gft_collision->ray_where(&ray, (gft_filter){0}, note_hit, &some).distance, 27.5,
                1e-4);
    assert_int_equal(some.seen, 40);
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
        WITH_ENGINE(a_child_slides_in_the_world_whatever_its_parents_do),
        WITH_ENGINE(a_child_slides_at_once_under_a_parent_that_it_has_just_been_given),
        WITH_ENGINE(a_fast_slide_touches_a_thin_trigger_once_wherever_the_steps_fall),
        WITH_ENGINE(a_trigger_that_is_crossed_in_each_step_is_touched_each_time),
        WITH_ENGINE(a_crossing_between_steps_is_saved_and_touched_in_the_next),
        WITH_ENGINE(a_slide_that_is_only_tried_and_a_teleport_touch_nothing),
        WITH_ENGINE(fast_movers_touch_where_they_meet_and_not_where_the_other_has_been),
        WITH_ENGINE(a_bullet_goes_its_whole_way_and_stops_at_a_sheet),
        WITH_ENGINE(a_corner_gives_its_floor_and_its_wall_with_either_way_up),
        WITH_ENGINE(a_character_that_walks_into_a_sharp_corner_keeps_its_floor),
        WITH_ENGINE(boxes_on_a_canvas_stay_in_its_plane_however_shallow_they_are),
        WITH_ENGINE(a_ray_shows_its_callback_each_hit_in_order_until_one_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(frame), uses(ecs), uses(scene), uses(collision), state(seen),
           attach);
