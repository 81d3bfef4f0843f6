// Pause, single steps and the time scale; timers and random numbers, and how they are saved.
// Labels: arm64
#include "support/engine.h"

#include <graft/graft.h>

#define SET "{'modules': ['memory', 'resource', 'ecs', 'scene']}"

GFT_STATE(Game, game, (gft_timer, fuse), (gft_timer, beat), (int, bangs), (int, beats),
          (gft_random, random), (int, sum));

static void step(void) {
    game->bangs += gft_timer_rang(&game->fuse);
    game->beats += gft_timer_repeat(&game->beat, 0.5f);
    game->sum += gft_random_int(&game->random, 0, 1000);
}

static uint64_t steps_in(int frames) {
    const uint64_t before = gft_frame->time()->step;
    gft_test_step(frames);
    return gft_frame->time()->step - before;
}

TEST(a_pause_stops_the_steps_and_single_steps_get_through) {
    engine_start(SET);
    gft_frame->set_paused(true);
    assert_int_equal(steps_in(5), 0);
    assert_near(gft_frame->time()->dt, 0, 0);
    assert_near(gft_frame->time()->real_dt, 1 / 60.0, 1e-6);
    gft_frame->single_step();
    gft_frame->single_step();
    assert_int_equal(steps_in(5), 2);
    gft_frame->set_paused(false);
    assert_int_equal(steps_in(5), 5);
}

TEST(the_scale_changes_how_many_steps_there_are_within_its_limits) {
    engine_start(SET);
    const float scales[] = {0.25f, 3, 0, -1, NAN, 1e9f};
    const uint64_t steps[] = {2, 24, 0, 0, 0, 8 * (uint64_t)GFT_MAX_TIME_SCALE};
    for (size_t i = 0; i < GFT_COUNT(scales); i++) {
        gft_frame->set_scale(scales[i]);
        assert_int_equal(steps_in(8), steps[i]);
    }
}

TEST(timers_count_steps_and_ring_once) {
    engine_start(SET);
    game->fuse = gft_timer_in(1);
    gft_test_step(30);
    gft_frame->set_paused(true);
    gft_test_step(100);
    assert_near(gft_timer_left(game->fuse), 0.5, 0);
    gft_frame->set_paused(false);
    gft_test_step(30);
    assert_int_equal(game->bangs, 0);
    gft_test_step(1);
    assert_int_equal(game->bangs, 1);
    gft_test_step(60);
    assert_int_equal(game->bangs, 1);
    assert_int_equal(game->beats, 4);
}

TEST(timers_and_random_numbers_go_on_from_a_save_as_they_would_have) {
    engine_start(SET);
    game->random = gft_random_seeded(7);
    game->fuse = gft_timer_in(1);
    gft_test_step(20);
    assert_true(gft_scene->save(sandbox_path("a.save"), NULL));
    gft_test_step(50);
    const Game first = *game;
    gft_test_stop();
    engine_start(SET);
    assert_true(gft_scene->open_save(sandbox_path("a.save"), NULL));
    gft_test_step(50);
    assert_int_equal(game->sum, first.sum);
    assert_int_equal(game->beats, first.beats);
    assert_int_equal(game->bangs, 1);
}

// The first follows from PCG's definition: the state becomes its increment.
TEST(random_numbers_are_the_same_everywhere_and_fill_their_range) {
    gft_random random = {0};
    assert_int_equal(gft_random_bits(&random), 0x602bf3fd);
    int counts[6] = {0};
    gft_vec3 sum = {0};
    for (int i = 0; i < 60000; i++) {
        const int die = gft_random_int(&random, 1, 6);
        REQUIRE(die >= 1 && die <= 6);
        counts[die - 1]++;
        const gft_vec3 direction = gft_random_direction(&random);
        assert_near(gft_vec3_length(direction), 1, 1e-4);
        sum = gft_vec3_add(sum, direction);
    }
    for (int face = 0; face < 6; face++) {
        assert_near(counts[face], 10000, 400);
    }
    assert_near(gft_vec3_length(sum) / 60000, 0, 0.01);
    assert_int_equal(gft_random_int(&random, 5, -5), 5);
    assert_int_not_equal(gft_random_int(&random, INT32_MIN, INT32_MAX),
                         gft_random_int(&random, INT32_MIN, INT32_MAX));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_pause_stops_the_steps_and_single_steps_get_through),
        WITH_ENGINE(the_scale_changes_how_many_steps_there_are_within_its_limits),
        WITH_ENGINE(timers_count_steps_and_ring_once),
        WITH_ENGINE(timers_and_random_numbers_go_on_from_a_save_as_they_would_have),
        WITH_ENGINE(random_numbers_are_the_same_everywhere_and_fill_their_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(frame), uses(scene), state(game), step);
