// Resources under snapshots and the timeline: a game finds in a frame that is run again what it
// found the first time, and history changes nothing that it can see.
#include "resource_notes.h"
#include "rewinding.h"

enum { SEEDS = 12, SLOTS = 6, FILES = 6, MOST_FRAMES = 2000 };

GFT_STATE(Game, game, (fixed(note, SLOTS), slots), (uint64_t, events), (note, kept));

static struct {
    uint64_t seed; // 0 if the game does nothing
    bool sees_versions;
    char first[MOST_FRAMES][1024]; // what it saw in each frame when that was live
    int reruns;
    char difference[2200];
} play;

static uint64_t chance(uint64_t salt, uint64_t below) {
    return gft_hash_mix(gft_hash_add(gft_hash_add(play.seed, present_frame()), salt)) % below;
}

static const char *file_name(uint64_t number) {
    static const char *const names[FILES] = {"0.note", "1.note", "2.note",
                                             "3.note", "4.note", "5.note"};
    return names[number];
}

static uint32_t own_references(note handle) {
    gft_resource_link links[16];
    const uint32_t count = gft_resource->links(gft_handle_of(handle), links, GFT_COUNT(links));
    return count && links[0].kind == GFT_LINK_HELD_BY ? links[0].references : 0;
}

static void act(void) {
    note *slot = &game->slots[chance(1, SLOTS)];
    const note old = *slot;
    char text[32];
    (void)snprintf(text, sizeof text, "made in %d", (int)present_frame());
    const uint64_t action = chance(2, 12);
    if (action == 0) {
        *slot = note_load(file_name(chance(3, FILES)));
    } else if (action <= 2) {
        *slot = note_request(file_name(chance(3, FILES)));
    } else if (action == 3) {
        const gft_handle made = gft_resource->create(
            gft_type_of(note), chance(3, 2) ? "a.note" : "b.note", gft_bytes_of(text), NULL);
        *slot = gft_handle_as(note, made);
    } else if (action <= 5) {
        *slot = (note){0};
    } else {
        return;
    }
    gft_resource->release(gft_handle_of(old));
}

static void look(char *seen, size_t capacity) {
    const gft_resource_progress progress = gft_resource->progress();
    (void)snprintf(seen, capacity, "events %x, %u of %u", (unsigned)game->events, progress.done,
                   progress.total);
    for (int i = 0; i < SLOTS; i++) {
        const gft_resource_info info = info_of(game->slots[i]);
        const note_data *data = note_get(game->slots[i]);
        const bool has_version = play.sees_versions && strncmp(info.path, "memory:", 7) != 0;
        (void)snprintf(seen + strlen(seen), capacity - strlen(seen), "\n%s %d v%u x%u %s > %s",
                       info.path, (int)info.state, has_version ? info.version : 0,
                       own_references(game->slots[i]), data->text, text_of(data->other));
    }
}

static void update(void) {
    const gft_time *time = gft_frame->time();
    if (!play.seed || time->frame >= MOST_FRAMES) {
        return;
    }
    act();
    char seen[sizeof play.first[0]];
    look(seen, sizeof seen);
    const bool is_rerun = gft_journal->mode() == GFT_JOURNAL_REPLAYING;
    play.reruns += is_rerun;
    if (!is_rerun) {
        memcpy(play.first[time->frame], seen, sizeof seen);
    } else if (!time->looping && !play.difference[0] &&
               strcmp(seen, play.first[time->frame]) != 0) {
        (void)snprintf(play.difference, sizeof play.difference, "frame %d had\n%s\nand then\n%s",
                       (int)time->frame, play.first[time->frame], seen);
    }
}

GFT_LISTENER(count_change, gft_resource_change, change) {
    const bool is_own = own_references(gft_handle_as(note, change->resource)) > 0;
    game->events +=
        gft_hash_add(gft_hash_text(is_own ? info_of(change->resource).path : ""), change->state);
}

static void attach(void) {
    add_note_loader();
    gft_events->listen(&count_change);
}

// A file uses only later ones, so that there is no cycle.
static const char *write_file(uint64_t number, uint64_t bits) {
    const char *other =
        file_name(number + 1 < FILES ? number + 1 + bits / 8 % (FILES - 1 - number) : 0);
    const char *text = sandbox_format("w%d", (int)(bits >> 8 & 0xfff));
    text = bits % 8 == 0   ? "broken"
           : bits % 8 == 1 ? sandbox_format("%s embed:%s%s", text, bits & 8 ? "NOTE" : "", text)
           : bits % 8 < 4 && number + 1 < FILES ? sandbox_format("%s use:%s", text, other)
                                                : text;
    sandbox_write(sandbox_format("first/%s", file_name(number)), text);
    return text;
}

static void begin_play(uint64_t seed, const char *settings, bool has_history) {
    memset(&play, 0, sizeof play);
    sandbox_write("second/.keep", "");
    for (uint64_t i = 0; i < FILES; i++) {
        write_file(i, gft_hash_mix(seed * FILES + i));
    }
    (has_history ? start_with_history : engine_start)(sandbox_format(SET_WITH("%s"), settings));
    play.seed = seed;
}

static const char *const variants[] = {"'cache_bytes': 0", "",
                                       "'cache_bytes': 0, 'pacing': 'stream', 'budget_count': 1",
                                       "'pacing': 'stream', 'budget_count': 1"};

static void wander(uint64_t bits, const char **texts) {
    const gft_timeline_status status = gft_timeline->status();
    const uint64_t place = bits / 64 % (status.last_frame + 1);
    if (bits % 8 < 2) {
        texts[bits / 8 % FILES] = write_file(bits / 8 % FILES, bits / 64);
        gft_test_step(2);
    } else if (bits % 8 < 5) {
        seek_frame(place);
    } else if (bits % 64 == 5 && place + 3 < status.last_frame) {
        begin_loop(place, place + 3);
        gft_test_step(5);
        seek_frame(place);
    } else {
        go_on();
        gft_test_step((int)(bits / 8 % 50));
    }
}

TEST(any_seeks_and_edits_leave_each_frame_as_it_was_and_end_on_the_newest_files) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        begin_play(seed, variants[seed % GFT_COUNT(variants)], true);
        play.sees_versions = true;
        const char *texts[FILES] = {0};
        gft_test_step(40);
        for (uint64_t turn = 0; turn < 40; turn++) {
            wander(gft_hash_mix(seed << 16 | turn), texts);
            if (play.difference[0]) {
                FAIL("seed %d, turn %d: %s", (int)seed, (int)turn, play.difference);
            }
        }
        assert_true(play.reruns > 0);
        go_on();
        play.seed = 0;
        for (uint64_t i = 0; i < FILES; i++) {
            const note file = note_load(file_name(i));
            gft_test_until(!texts[i] || (strcmp(texts[i], "broken") == 0
                                             ? info_of(file).error != NULL
                                             : strcmp(text_of(file), texts[i]) == 0));
        }
        assert_lacks(gft_test_log(), "does not hold");
        assert_lacks(gft_test_log(), "has been freed");
        gft_test_stop();
    }
}

TEST(a_game_sees_the_same_with_history_as_without) {
    static char without[200][sizeof play.first[0]];
    for (uint64_t seed = 1; seed <= 6; seed++) {
        begin_play(seed, variants[seed % 2], false);
        gft_test_step(GFT_COUNT(without));
        gft_test_stop();
        memcpy(without, play.first, sizeof without);
        begin_play(seed, variants[seed % 2], true);
        gft_test_step(GFT_COUNT(without));
        for (size_t frame = 0; frame < GFT_COUNT(without); frame++) {
            assert_string_equal(play.first[frame], without[frame]);
        }
        gft_test_stop();
    }
}

TEST(a_recording_from_a_keyframe_finds_the_resources_in_a_new_process) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const char *settings = variants[seed % GFT_COUNT(variants)];
        begin_play(seed, settings, true);
        gft_test_step(700 + 30 * (int)(seed % 8));
        gft_path written;
        assert_true(gft_timeline->keep(sandbox_path("kept.replay"), &written, NULL));
        const uint64_t end = present_frame();
        gft_test_stop();
        engine_start_as(sandbox_format(SET_WITH("%s"), settings),
                        (gft_runtime_desc){.replay_file = written.text});
        gft_test_step(1);
        assert_true(present_frame() > 30);
        gft_test_step((int)(end - present_frame()) - 1);
        if (play.difference[0]) {
            FAIL("seed %d: %s", (int)seed, play.difference);
        }
        assert_true(play.reruns > 100);
        gft_test_stop();
    }
}

static void start_still(const char *set, bool has_history) {
    memset(&play, 0, sizeof play);
    sandbox_write("first/a.note", "one");
    sandbox_write("second/.keep", "");
    (has_history ? start_with_history : engine_start)(set);
    game->kept = note_load("a.note");
    gft_test_step(1);
}

TEST(a_snapshot_keeps_what_was_held_and_gives_the_references_back) {
    start_still(SET, false);
    const note file = game->kept;
    const gft_snapshot snapshot = gft_capture->take(NULL);
    gft_resource->release(gft_handle_of(file));
    game->kept = (note){0};
    gft_test_step(2);
    for (int round = 0; round < 2; round++) {
        assert_true(gft_capture->restore(snapshot, NULL));
        assert_true(gft_same(game->kept, file));
        assert_int_equal(own_references(file), 1);
    }
    gft_capture->discard(snapshot);
    gft_test_step(2);
    assert_string_equal(text_of(file), "one");
    gft_resource->release(gft_handle_of(file));
    gft_test_step(1);
    assert_int_equal(info_of(file).state, GFT_RESOURCE_MISSING);
}

TEST(a_file_that_is_saved_in_a_hold_or_a_loop_shows_at_once_and_stays_out_of_the_past) {
    start_still(SET, true);
    gft_test_step(20);
    seek_frame(10);
    sandbox_write("first/a.note", "two");
    await_text(game->kept, "two");
    assert_int_equal(present_frame(), 10);
    seek_frame(15);
    assert_string_equal(text_of(game->kept), "one");
    begin_loop(5, 15);
    assert_string_equal(text_of(game->kept), "two");
    sandbox_write("first/a.note", "three");
    await_text(game->kept, "three");
    seek_frame(12);
    assert_string_equal(text_of(game->kept), "one");
    go_on();
    assert_string_equal(text_of(game->kept), "three");
    gft_test_step(5);
    seek_frame(12);
    assert_string_equal(text_of(game->kept), "one");
    seek_frame(13);
    assert_string_equal(text_of(game->kept), "three");
}

TEST(a_loader_that_is_attached_twice_at_the_start_makes_no_edit) {
    begin_play(0, "", true);
    sandbox_write("first/early.note", "early");
    game->kept = note_load("early.note");
    const uint32_t version = info_of(game->kept).version;
    add_note_loader();
    gft_test_step(2);
    assert_int_equal(info_of(game->kept).version, version + 1);
    gft_timeline_mark mark;
    assert_false(gft_timeline->mark_at(0, &mark));
}

TEST(old_versions_count_against_the_timelines_budget_and_not_the_games) {
    start_still(SET, true);
    const size_t usual = gft_memory->domain_usage(GFT_DOMAIN_RESOURCES).committed;
    const size_t share = gft_timeline->status().budget / 4;
    for (size_t i = 0; i < 4 + (share >> 20); i++) {
        const char *text = sandbox_format("large %d", (int)i);
        sandbox_write("first/a.note", text);
        await_text(game->kept, text);
    }
    const size_t kept = gft_memory->domain_usage(GFT_DOMAIN_HISTORY).committed;
    assert_in_range(kept, share / 2, share);
    assert_true(gft_timeline->status().bytes >= kept / 2);
    assert_true(gft_memory->domain_usage(GFT_DOMAIN_RESOURCES).committed < usual + (3 << 20));
    seek_frame(1);
    assert_string_equal(text_of(game->kept), "one");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(any_seeks_and_edits_leave_each_frame_as_it_was_and_end_on_the_newest_files),
        WITH_ENGINE(a_game_sees_the_same_with_history_as_without),
        WITH_ENGINE(a_recording_from_a_keyframe_finds_the_resources_in_a_new_process),
        WITH_ENGINE(a_snapshot_keeps_what_was_held_and_gives_the_references_back),
        WITH_ENGINE(
            a_file_that_is_saved_in_a_hold_or_a_loop_shows_at_once_and_stays_out_of_the_past),
        WITH_ENGINE(a_loader_that_is_attached_twice_at_the_start_makes_no_edit),
        WITH_ENGINE(old_versions_count_against_the_timelines_budget_and_not_the_games),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(memory), uses(events), uses(frame), uses(capture),
           uses(journal), uses(timeline), state(game), attach, update);
