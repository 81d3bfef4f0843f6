// --record and --replay, on tests/fixtures/wanderer.c, which plays itself by the wall clock.
#include "support/compile.h"
#include "support/picture.h"

#define HEADER "{'format': 'graft-replay', 'version': 1, 'seed': 5}\n"
#define play(...) run(GRAFT, "run", "graft.json", "--headless", __VA_ARGS__)

static void prepare(void) {
    static uint32_t colors[512 * 512];
    picture_write("large.png", 512, 512, colors);
    sandbox_install("wanderer", 1);
    sandbox_write_json("graft.json", "{'modules': ['memory', 'resource', 'image', 'ecs', 'scene',"
                                     " 'input', 'storage', 'wanderer'],"
                                     " 'settings': {'storage': {'folder': 'player'}}}");
}

static const char *record(void) {
    return process_log_without_id(
        process_succeeded(play("--fps", "100", "--record", "a.replay", "--dump", "played.json"))
            .err);
}

TEST(a_replay_gives_the_same_world_and_another_run_does_not) {
    prepare();
    const char *log = record();
    assert_contains(log, "step 60:");
    assert_lacks(sandbox_read("played.json"), "\"presses\": 0");
    static const char *const threads[] = {"1", "3"};
    for (size_t i = 0; i < GFT_COUNT(threads); i++) {
        const outcome replayed = process_succeeded(
            play("--replay", "a.replay", "--threads", threads[i], "--dump", "replayed.json"));
        assert_string_equal(replayed.err, log);
        assert_string_equal(sandbox_read("replayed.json"), sandbox_read("played.json"));
    }
    assert_string_not_equal(record(), log);
}

TEST(a_replay_sees_the_players_files_as_they_were_and_leaves_them_alone) {
    prepare();
    sandbox_write_json("player/past.json", "{'value': {'runs': 41}} // caf\xc3\xa9, 100%");
    record();
    assert_contains(sandbox_read("played.json"), "\"runs\": 42");
    sandbox_write("player/past.json", "later");
    process_succeeded(play("--replay", "a.replay", "--dump", "replayed.json"));
    assert_string_equal(sandbox_read("replayed.json"), sandbox_read("played.json"));
    assert_string_equal(sandbox_read("player/past.json"), "later");
}

TEST(a_recording_outlives_a_game_that_is_killed) {
    prepare();
    process child = launch(GRAFT, "run", "graft.json", "--headless", "--fps", "100", "--set",
                           "wanderer.steps=1000000", "--record", "a.replay");
    process_await_log(&child, "step 80:");
    machine_kill(child.id);
    const char *log = process_log_without_id(process_wait(&child).err);
    const char *seen = sandbox_format("%.*s", (int)(strstr(log, "step 80:") - log), log);
    const outcome replayed = play("--replay", "a.replay", "--set", "wanderer.steps=1000000");
    assert_contains(process_succeeded(replayed).err, seen);
}

TEST(a_recording_that_is_cut_anywhere_plays_as_far_as_it_goes) {
    prepare();
    record();
    const gft_bytes whole = sandbox_read_bytes("a.replay");
    const char *text = sandbox_read("a.replay"), *accent = strstr(text + whole.size / 2, "\xc3");
    REQUIRE(accent);
    for (size_t size = (size_t)(accent - text) - 3; text[size - 3] != '\n'; size += 1) {
        sandbox_write_bytes("cut.replay", (gft_bytes){whole.data, size});
        assert_contains(process_succeeded(play("--replay", "cut.replay")).err, "step 0:");
    }
}

TEST(a_recording_still_plays_with_the_line_ends_of_windows) {
    prepare();
    sandbox_write_json("a.replay", HEADER "1\n1\n{'gft_input_event': {'key': 4, 'amount': 1}}\n1");
    process_succeeded(play("--replay", "a.replay", "--dump", "plain.json"));
    assert_contains(sandbox_read("plain.json"), "\"presses\": 1");
    sandbox_write_json("a.replay", "\xef\xbb\xbf{'format': 'graft-replay', 'seed': 5}\r\n1\r\n\r\n"
                                   "1\r\n{'gft_input_event': {'key': 4, 'amount': 1}}\r\n1\r\n");
    process_succeeded(play("--replay", "a.replay", "--dump", "windows.json"));
    assert_string_equal(sandbox_read("windows.json"), sandbox_read("plain.json"));
}

TEST(a_bad_recording_is_refused_with_its_line) {
    static const char *const cases[][2] = {
        {"", "a.replay is not a recording"},
        {"{'entities': []}\n", "a.replay is not a recording"},
        {"{'format': 'graft-replay', 'version': 3}\n", "not 3; update Graft"},
        {HEADER "1\n-1\n", "a.replay:3: a frame covers from 0 to 1000 steps"},
        {HEADER "1\n1e9\n", "a.replay:3: a frame covers"},
        {HEADER "1\n1\n{'gft_input_event'\n1\n", "a.replay:4:"},
        {HEADER "1\n{'gft_input_event': {'amont': 1}}\n1\n", "\"amount\""},
    };
    prepare();
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        sandbox_write_json("a.replay", cases[i][0]);
        const outcome result = play("--replay", "a.replay");
        assert_contains(result.err, cases[i][1]);
        assert_int_equal(result.status, 1);
    }
    assert_contains(play("--replay", "none.replay").err, "cannot read");
    assert_contains(play("--record", "none/a.replay").err, "cannot write");
    assert_int_not_equal(play("--record", "b.replay", "--replay", "a.replay").status, 0);
}

TEST(a_recording_that_lacks_a_players_file_is_a_warning) {
    prepare();
    sandbox_write_json("a.replay", HEADER "1\n");
    assert_contains(process_succeeded(play("--replay", "a.replay")).err,
                    "warning: the recording has no copy of past.json");
}

TEST(a_recording_of_another_set_is_a_warning) {
    static const char *const sets[] = {"pong.json", "pong.easy.json", "chess/graft.json"};
    for (size_t i = 0; i < GFT_COUNT(sets); i++) {
        sandbox_write(sets[i], "{}");
    }
    run_ok(GRAFT, "run", sets[0], "--frames", "2", "--record", "a.replay");
    assert_string_equal(
        process_log_without_id(run_ok(GRAFT, "run", sets[1], "--replay", "a.replay").err), "");
    assert_contains(run_ok(GRAFT, "run", "chess", "--replay", "a.replay").err,
                    "a.replay is a recording of \"pong\", and this set is \"chess\"");
}

TEST(whatever_has_been_recorded_replays) {
    compile("game", CODE(
        GFT_STRUCT(Letter, (text(40000000), words));
        GFT_STATE(Game, game, (Letter, letter));
        static void update(void) {
            const size_t length = gft_frame->time()->frame ? 39000000 : 100000;
            if (gft_journal->mode() == GFT_JOURNAL_RECORDING) {
                memset(game->letter.words, 'x', length);
                gft_journal->note(gft_type_of(Letter), &game->letter);
            } else if (gft_journal->recall(gft_type_of(Letter), &game->letter)) {
                gft_log_info("%d bytes", (int)strlen(game->letter.words));
            }
        }
        GFT_MODULE(game, uses(frame), uses(journal), state(game), update);));
    sandbox_write_json("graft.json", "{'modules': ['game']}");
    assert_contains(process_succeeded(play("--frames", "3", "--record", "a.replay")).err,
                    "longer than 32 MiB");
    assert_string_equal(process_succeeded(play("--replay", "a.replay")).err,
                        "[game] 100000 bytes\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_replay_gives_the_same_world_and_another_run_does_not),
        WITH_PROCESSES(a_replay_sees_the_players_files_as_they_were_and_leaves_them_alone),
        WITH_PROCESSES(a_recording_outlives_a_game_that_is_killed),
        WITH_PROCESSES(a_recording_that_is_cut_anywhere_plays_as_far_as_it_goes),
        WITH_PROCESSES(a_recording_still_plays_with_the_line_ends_of_windows),
        WITH_PROCESSES(a_bad_recording_is_refused_with_its_line),
        WITH_PROCESSES(a_recording_that_lacks_a_players_file_is_a_warning),
        WITH_PROCESSES(a_recording_of_another_set_is_a_warning),
        WITH_PROCESSES(whatever_has_been_recorded_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
