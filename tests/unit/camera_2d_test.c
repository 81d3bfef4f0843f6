// The 2D camera and the canvas's layers, judged by the draw list. The canvas is 200 by 100, in a
// picture of 800 by 400.
#include "support/engine.h"

#include <graft/graft.h>

#define SET \
    "{'content': ['.'], 'modules': ['memory', 'resource', 'image', 'material', 'model', 'ecs'," \
    " 'scene', 'draw', 'spatial', 'collision']}"

enum { WIDTH = 800, HEIGHT = 400, SCALE = 4 };

// What moves the hero to the right, at `speed`.
typedef enum mover { BY_NOTHING, BY_STEP, BY_UPDATE, BY_CHARACTER } mover;

static const float speed = 83;
static mover moved_by;
static gft_entity hero, eye;

static void step(void) {
    if (moved_by == BY_STEP) {
        gft_get(hero, gft_transform)->position.x += speed / GFT_STEPS_PER_SECOND;
    }
}

static void update(void) {
    if (moved_by == BY_UPDATE) {
        gft_get(hero, gft_transform)->position.x += speed * gft_frame->time()->dt;
    }
}

static gft_entity add_block(float x, float y, int layer) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_get(entity, gft_transform)->position = (gft_vec3){x, y, 0};
    gft_set(entity, gft_sprite, .size = {15, 15}, .layer = layer, .pixel_exact = true);
    return entity;
}

static gft_camera_2d *camera(void) {
    return gft_get(eye, gft_camera_2d);
}

static void set_stage(mover by) {
    moved_by = by;
    hero = add_block(1000.3f, 500, 9);
    eye = gft_scene->spawn("eye");
    gft_set(eye, gft_canvas, .size = {200, 100});
    gft_set(eye, gft_camera_2d, .follow = hero);
    if (by == BY_CHARACTER) {
        gft_set(eye, gft_physics_2d, .gravity = {0, 0});
        gft_set(hero, gft_character, .move = {speed, 0, 0});
    }
}

static void start(mover by) {
    moved_by = BY_NOTHING;
    engine_start_with(SET, (gft_options){.width = WIDTH, .height = HEIGHT});
    set_stage(by);
}

static void start_in_real_time(mover by) {
    moved_by = BY_NOTHING;
    engine_start_in_real_time(
        SET, (gft_runtime_desc){.options = {.width = WIDTH, .height = HEIGHT, .fps = 2000}});
    set_stage(by);
}

// Runs a frame that is worth about 0.3, 0.7 or 2.3 steps, on a machine of any speed.
static void run_uneven_frame(void) {
    const float steps[] = {0.3f, 0.3f, 0.7f, 2.3f, 0.3f};
    gft_frame->set_scale(steps[gft_frame->time()->frame % GFT_COUNT(steps)] /
                         (GFT_STEPS_PER_SECOND * gft_frame->time()->real_dt + 0.001f));
    gft_test_step(1);
}

static void run_unevenly(uint64_t steps) {
    for (const uint64_t end = gft_frame->time()->step + steps; gft_frame->time()->step < end;) {
        run_uneven_frame();
    }
}

static void run_hero(float distance) {
    const float end = gft_read(hero, gft_transform)->position.x + distance;
    while (gft_read(hero, gft_transform)->position.x < end) {
        run_uneven_frame();
    }
}

static const gft_draw_list *compose(void) {
    return gft_draw->compose(WIDTH, HEIGHT, (const float[16]){0});
}

// The hero is on the highest layer.
static gft_vec2 hero_corner(void) {
    const gft_draw_list *list = compose();
    return list->quads[list->quad_count - 1].corner;
}

static gft_vec2 center(void) {
    return gft_draw->convert((gft_vec2){WIDTH / 2.0f, HEIGHT / 2.0f}, GFT_PLANE_WINDOW,
                             GFT_PLANE_CANVAS);
}

static void move_hero(float x, float y) {
    gft_get(hero, gft_transform)->position = (gft_vec3){x, y, 0};
}

#define assert_at(point, expected_x, expected_y) \
    do { \
        const gft_vec2 seen_point = (point); \
        assert_near(seen_point.x, expected_x, 0.01); \
        assert_near(seen_point.y, expected_y, 0.01); \
    } while (0)

TEST(what_is_followed_stands_still_on_the_screen_however_frames_fall_and_whatever_moves_it) {
    for (mover by = BY_STEP; by <= BY_CHARACTER; by++) {
        for (int is_smoothed = 0; is_smoothed < 2; is_smoothed++) {
            start_in_real_time(by);
            camera()->smoothing = is_smoothed ? 0.05f : 0;
            camera()->dead_zone.x = is_smoothed ? 20 : 0;
            run_hero(20); // out of the dead zone
            run_hero(50);
            for (int frame = 0; frame < 60; frame++) {
                run_uneven_frame();
                const float drawn = gft_read(hero, gft_world_transform)->matrix.rows[0].w;
                assert_near(drawn - center().x, is_smoothed ? 10 + speed * 0.05f : 0, 0.01);
                assert_near(hero_corner().x, is_smoothed ? 427 : 370, 0);
            }
            assert_true(gft_test_stop());
        }
    }
}

TEST(in_pixel_art_neither_the_hero_nor_the_scenery_hops_to_and_fro) {
    start_in_real_time(BY_STEP);
    gft_add(eye, gft_pixel_art);
    camera()->smoothing = 0.1f;
    run_unevenly(3);
    float hero_before = hero_corner().x, scenery_before = center().x;
    for (int frame = 0; frame < 200; frame++) {
        run_uneven_frame();
        const float hero_now = hero_corner().x, scenery_now = center().x;
        assert_true(hero_now >= hero_before && scenery_now >= scenery_before);
        assert_near(scenery_now, roundf(scenery_now), 0);
        hero_before = hero_now;
        scenery_before = scenery_now;
    }
    assert_true(scenery_before > 1010);
}

// An entity's own image, and one that is drawn for it.
TEST(in_pixel_art_what_keeps_pace_with_the_hero_is_still_and_what_stands_keeps_to_the_ground) {
    start(BY_CHARACTER);
    gft_add(eye, gft_pixel_art);
    const gft_entity ally = add_block(1030.7f, 500, 1);
    gft_set(ally, gft_character, .move = {speed, 0, 0});
    add_block(1050, 470, 3);
    add_block(1060.4f, 470, 4);
    float first[2] = {0};
    for (int frame = 0; frame < 30; frame++) {
        gft_test_step(1);
        gft_draw->pen((gft_pen){.layer = 2});
        gft_draw->image((gft_image){0}, (gft_rect){gft_world_pose(ally).position.x, 520, 8, 8},
                        &(gft_image_style){.pixel_exact = true, .entity = ally});
        const gft_draw_list *list = compose();
        const gft_quad *quads = &list->quads[list->quad_count - 5];
        assert_near(quads[3].corner.x - quads[2].corner.x, 10, 0);
        for (int i = 0; i < 2; i++) {
            first[i] = frame <= 2 ? quads[i].corner.x : first[i];
            assert_near(quads[i].corner.x, first[i], 0);
        }
    }
}

TEST(the_camera_is_where_it_would_be_at_any_frame_rate) {
    start_in_real_time(BY_STEP);
    camera()->smoothing = 0.3f;
    camera()->shake = 50;
    run_unevenly(20);
    const gft_camera_2d uneven = *camera();
    const int steps = (int)gft_frame->time()->step;
    assert_true(gft_test_stop());

    start(BY_STEP);
    camera()->smoothing = 0.3f;
    camera()->shake = 50;
    gft_test_step(steps);
    assert_memory_equal(&camera()->memory.now, &uneven.memory.now, sizeof uneven.memory.now);
    assert_near(camera()->shake, uneven.shake, 0);
}

TEST(it_rests_within_its_dead_zone_and_its_bounds) {
    start(BY_NOTHING);
    camera()->dead_zone = (gft_vec2){40, 20};
    camera()->offset = (gft_vec2){0, -5};
    camera()->bounds = (gft_rect){800, 400, 400, 160};
    move_hero(1000, 500);
    assert_at(center(), 1000, 495); // before any step
    gft_test_step(1);
    move_hero(1019, 491);
    gft_test_step(1);
    assert_at(center(), 1000, 495);
    move_hero(1030, 480);
    gft_test_step(1);
    assert_at(center(), 1010, 485);
    move_hero(5000, 5000);
    gft_test_step(1);
    assert_at(center(), 1100, 510);
    camera()->zoom = 0.5f; // it is now taller than its bounds
    assert_at(center(), 1000, 480);
}

TEST(conversions_and_sizes_follow_the_zoom) {
    start(BY_NOTHING);
    move_hero(1000, 500);
    camera()->zoom = 2;
    gft_test_step(1);
    assert_at(gft_draw->size(GFT_PLANE_CANVAS), 100, 50);
    assert_at(gft_draw->size(GFT_PLANE_FIXED), 200, 100);
    assert_at(gft_draw->convert((gft_vec2){0, 0}, GFT_PLANE_WINDOW, GFT_PLANE_CANVAS), 950, 475);
    assert_at(gft_draw->convert((gft_vec2){1010, 500}, GFT_PLANE_CANVAS, GFT_PLANE_FIXED), 120, 50);
    assert_at(hero_corner(), 400 - 15 * SCALE, 200 - 15 * SCALE);
}

TEST(a_shake_goes_both_ways_within_its_reach_and_dies_away) {
    start(BY_NOTHING);
    move_hero(1000, 500);
    camera()->shake = 6;
    float least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 12; i++) {
        gft_test_step(1);
        least = gft_min(least, center().x - 1000);
        most = gft_max(most, center().x - 1000);
    }
    assert_true(least > -6 && least < -0.5f && most < 6 && most > 0.5f);
    gft_test_step(60);
    assert_near(camera()->shake, 0, 0);
    assert_at(center(), 1000, 500);
}

TEST(it_cuts_when_told_stays_when_its_target_goes_and_yields_to_a_higher_one) {
    start(BY_NOTHING);
    camera()->smoothing = 5;
    gft_test_step(1);
    move_hero(1040, 520);
    camera()->placed = false;
    gft_test_step(1);
    assert_at(center(), 1040, 520);
    gft_scene->destroy(hero);
    gft_test_step(5);
    assert_at(center(), 1040, 520);

    gft_set(add_block(70, 30, 0), gft_camera_2d, .priority = 1);
    gft_test_step(1);
    assert_at(center(), 70, 30);
    assert_string_equal(gft_test_log(), "");
}

TEST(it_goes_on_exactly_from_a_snapshot_in_steps_run_at_once_and_after_a_swap) {
    start(BY_CHARACTER);
    camera()->smoothing = 0.4f;
    gft_test_step(10);
    const gft_snapshot earlier = gft_scene->snapshot(NULL);
    gft_test_step(10);
    const gft_camera_2d_pose expected = camera()->memory.now;
    REQUIRE(gft_scene->restore(earlier, NULL));
    engine_reload("draw");
    gft_test_step(10);
    assert_memory_equal(&camera()->memory.now, &expected, sizeof expected);
    REQUIRE(gft_scene->restore(earlier, NULL));
    REQUIRE(gft_capture->run_steps(10, NULL));
    assert_memory_equal(&camera()->memory.now, &expected, sizeof expected);
}

TEST(a_seek_finds_the_view_and_the_world_that_each_frame_had) {
    enum { FRAMES = 150 };
    for (mover by = BY_STEP; by <= BY_UPDATE; by++) {
        moved_by = BY_NOTHING;
        engine_start_in_real_time(
            SET, (gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                                    .options = {.width = WIDTH, .height = HEIGHT, .fps = 2000},
                                    .timeline = true});
        set_stage(by);
        camera()->smoothing = 0.2f;
        camera()->shake = 9;
        gft_vec2 centers[FRAMES + 1];
        uint64_t checksums[FRAMES + 1];
        for (int frame = 1; frame <= FRAMES; frame++) {
            run_uneven_frame();
            centers[frame] = center();
            checksums[frame] = gft_capture->checksum((gft_snapshot){0});
        }
        for (uint64_t frame = FRAMES - 7; frame > 30; frame -= 27) {
            REQUIRE(gft_timeline->seek_frame(frame, NULL));
            gft_test_step(3);
            assert_int_equal(gft_capture->checksum((gft_snapshot){0}), checksums[frame]);
            assert_at(center(), centers[frame].x, centers[frame].y);
        }
        assert_string_equal(gft_test_log(), "");
        assert_true(gft_test_stop());
    }
}

TEST(layers_scroll_by_their_parallax_or_are_fixed_and_points_convert_on_them) {
    start(BY_NOTHING);
    move_hero(300, 90);
    gft_set(gft_scene->spawn(NULL), gft_canvas_layer, .layer = 1, .parallax = {0.25f, 1});
    gft_set(gft_scene->spawn(NULL), gft_canvas_layer, .layer = 2, .fixed = true);
    add_block(107.5f, 97.5f, 1);
    add_block(17.5f, 27.5f, 2);
    gft_test_step(1);
    assert_int_equal(compose()->quad_count, 3);
    assert_at(compose()->quads[0].corner, 50 * SCALE, 50 * SCALE);
    assert_at(compose()->quads[1].corner, 10 * SCALE, 20 * SCALE);

    camera()->zoom = 1.5f;
    const gft_vec2 pixel =
        gft_convert_on_layer((gft_vec2){100, 90}, GFT_PLANE_CANVAS, GFT_PLANE_WINDOW, 1);
    assert_at(compose()->quads[0].corner, pixel.x, pixel.y);
    assert_at(gft_convert_on_layer(pixel, GFT_PLANE_WINDOW, GFT_PLANE_CANVAS, 1), 100, 90);
    assert_at(compose()->quads[1].corner, 10 * SCALE, 20 * SCALE);
    assert_at(gft_convert_on_layer((gft_vec2){40, 80}, GFT_PLANE_WINDOW, GFT_PLANE_CANVAS, 2), 10,
              20);
}

TEST(numbers_that_are_not_finite_leave_the_picture_and_are_recovered_from) {
    start(BY_NOTHING);
    *camera() = (gft_camera_2d){
        hero, {NAN, 0}, NAN, {NAN, -1}, {0, 0, NAN, INFINITY}, NAN, INFINITY, .shake_rate = NAN};
    gft_test_step(2);
    assert_true(isfinite(center().x + center().y));
    camera()->offset.x = 0;
    camera()->bounds = (gft_rect){0};
    gft_test_step(2);
    assert_at(center(), 1000.3, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(
            what_is_followed_stands_still_on_the_screen_however_frames_fall_and_whatever_moves_it),
        WITH_ENGINE(in_pixel_art_neither_the_hero_nor_the_scenery_hops_to_and_fro),
        WITH_ENGINE(
            in_pixel_art_what_keeps_pace_with_the_hero_is_still_and_what_stands_keeps_to_the_ground),
        WITH_ENGINE(the_camera_is_where_it_would_be_at_any_frame_rate),
        WITH_ENGINE(it_rests_within_its_dead_zone_and_its_bounds),
        WITH_ENGINE(conversions_and_sizes_follow_the_zoom),
        WITH_ENGINE(a_shake_goes_both_ways_within_its_reach_and_dies_away),
        WITH_ENGINE(it_cuts_when_told_stays_when_its_target_goes_and_yields_to_a_higher_one),
        WITH_ENGINE(it_goes_on_exactly_from_a_snapshot_in_steps_run_at_once_and_after_a_swap),
        WITH_ENGINE(a_seek_finds_the_view_and_the_world_that_each_frame_had),
        WITH_ENGINE(layers_scroll_by_their_parallax_or_are_fixed_and_points_convert_on_them),
        WITH_ENGINE(numbers_that_are_not_finite_leave_the_picture_and_are_recovered_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(draw), uses(frame), uses(capture), uses(timeline),
           step, update);
