// The two games, played to their ends by the recordings in tests/fixtures/replays.
// Labels: needs-audio needs-renderer needs-font
#include "support/compile.h"
#include "support/picture.h"
#include "support/process.h"

static const char *recording(const char *game) {
    return sandbox_format(TEST_SOURCE_DIR "/tests/fixtures/replays/%s.replay", game);
}

static const char *replay(const char *game, const char *threads, const char *dump) {
    const char *log =
        run_ok(GRAFT, "run", game, "--headless", "--replay", recording(game), "--size", "320x180",
               "--threads", threads, "--dump", dump, "--screenshot", "end.png")
            .err;
    assert_lacks(log, "error");
    assert_lacks(log, "warning");
    return log;
}

// The player that made the recording plays it again, with the renderer that draws nothing.
static const char *play(const char *game, const char *frames) {
    sandbox_install("player", 1);
    sandbox_write_json("graft.json",
                       sandbox_format("{'extends': '%s', 'remove': ['window', 'renderer'],"
                                      " 'modules': ['counter', 'player'], 'settings': {'player':"
                                      " {'game': '%s'}, 'storage': {'folder': 'mine'}}}",
                                      game, game));
    return run_ok(GRAFT, "run", "graft.json", "--headless", "--frames", frames, "--threads", "1",
                  "--dump", "played.json")
        .err;
}

TEST(breakout_is_lost_and_then_won_and_keeps_the_best_score) {
    const char *log = replay("breakout", "2", "replayed.json");
    assert_contains(log, "lost with 95 points\n[breakout] won with 1395 points");
    assert_true(picture_share_near(picture_read("end.png"), 0xffffff, 40) > 0.002);
    assert_contains(play("breakout", "30000"), "won with 1395 points");
    assert_string_equal(sandbox_read("played.json"), sandbox_read("replayed.json"));
    assert_contains(sandbox_read("mine/records.json"), "\"best\": 1395");
    play("breakout", "2");
    assert_contains(sandbox_read("played.json"), "\"text\": \"1395\"");
}

// As when the mouse sweeps the paddle onto a falling ball.
TEST(a_ball_that_is_within_the_paddle_bounces_off_it) {
    compile("meddler", CODE(
        GFT_STRUCT(Ball, (gft_vec2, heading), (float, speed));
        static void init(void) {
            const gft_entity ball = gft_scene->find("ball");
            gft_get(ball, gft_transform)->position = (gft_vec3){640, 660, 0};
            gft_set(ball, Ball, {0, 1}, 100);
            gft_frame->set_paused(false);
        }
        static void shutdown(void) {
            const gft_vec3 at = gft_read(gft_scene->find("ball"), gft_transform)->position;
            gft_log_info("it is %s, at a depth of %g.", at.y < 640 ? "above" : "below", at.z);
        }
        GFT_MODULE(meddler, uses(ecs), uses(scene), uses(frame), init, shutdown);));
    sandbox_write_json("graft.json",
                       "{'extends': 'breakout', 'remove': ['window', 'renderer'], 'modules':"
                       " ['counter', 'meddler'], 'settings': {'storage': {'folder': 'mine'}}}");
    assert_contains(run_ok(GRAFT, "run", "graft.json", "--headless", "--frames", "20").err,
                    "it is above, at a depth of 0.");
}

TEST(the_arena_is_lost_and_then_saved_continued_and_won) {
    assert_contains(replay("arena", "2", "replayed.json"),
                    "lost with 349 points\n[arena] continued in wave 1 with 66 points\n"
                    "[arena] won with 5474 points");
    assert_contains(play("arena", "30000"), "won with 5474 points");
    assert_string_equal(sandbox_read("played.json"), sandbox_read("replayed.json"));
    assert_contains(sandbox_read("mine/records.json"), "\"best\": 5474");

    // In a later run, the title's first button is Continue.
    assert_contains(play("arena", "15"), "continued in wave 1 with 66 points");
}

TEST(with_no_sound_device_a_game_runs_silently_with_a_notice) {
    sandbox_write_json("graft.json", "{'extends': 'breakout', 'remove': ['window', 'renderer'],"
                                     " 'modules': ['counter']}");
    machine_set_variable("SDL_AUDIODRIVER", "none_such");
    const char *log =
        run_ok(GRAFT, "run", "graft.json", "--frames", "5", "--set", "storage.folder=mine").err;
    machine_set_variable("SDL_AUDIODRIVER", NULL);
    assert_int_equal(count_of(log, "there is no sound device"), 1);
    assert_lacks(log, "error");
}

TEST(a_best_score_is_kept_when_the_run_ends_in_the_middle_of_a_game) {
    const char *const games[] = {"breakout", "arena"};
    for (size_t i = 0; i < GFT_COUNT(games); i++) {
        assert_lacks(play(games[i], "400"), "lost with");
        assert_contains(sandbox_read("mine/records.json"), "\"best\": ");
        assert_lacks(sandbox_read("mine/records.json"), "\"best\": 0");
        sandbox_remove("mine");
    }
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(breakout_is_lost_and_then_won_and_keeps_the_best_score),
        WITH_PROCESSES(a_ball_that_is_within_the_paddle_bounces_off_it),
        WITH_PROCESSES(the_arena_is_lost_and_then_saved_continued_and_won),
        WITH_PROCESSES(with_no_sound_device_a_game_runs_silently_with_a_notice),
        WITH_PROCESSES(a_best_score_is_kept_when_the_run_ends_in_the_middle_of_a_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
