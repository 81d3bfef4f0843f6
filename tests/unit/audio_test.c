// Voices and music as a game sees them, through reloads, saves and the timeline.
// Labels: threaded needs-audio
#include "hearing.h"
#include "rewinding.h"
#include "saving.h"
#include "support/swap.h"

TEST(voices_mix_with_their_own_volume_and_pan) {
    start();
    const gft_voice low = gft_audio->play(tone("a.wav", 400), &(gft_voice_desc){.loop = true});
    gft_audio->play(tone("b.wav", 1200), &(gft_voice_desc){.loop = true, .volume = 0.5f, .pan = 1});
    assert_levels(400, 0.5, 0.5);
    assert_levels(1200, 0, 0.25);
    gft_audio->set_pan(low, -0.5f);
    gft_audio->set_volume(low, 0.8f);
    gft_audio->set_bus_volume(GFT_BUS_MASTER, 0.5f);
    assert_levels(400, 0.2, 0.1);
    gft_audio->stop(low);
    assert_levels(400, 0, 0);
    assert_false(gft_audio->playing(low));
}

TEST(a_placed_voice_fades_with_distance_and_follows_the_listeners_head) {
    start();
    const gft_voice voice = gft_audio->play(
        tone("a.wav", 400), &(gft_voice_desc){.loop = true, .range = 20, .position = {5, 0, 0}});
    assert_levels(400, 0, 0.28);
    gft_audio->set_listener((gft_vec3){-5, 0, 0}, gft_quat_from_axis(GFT_UP, GFT_TAU / 2));
    assert_levels(400, 0.125, 0);
    gft_audio->set_position(voice, (gft_vec3){30, 0, 0});
    assert_levels(400, 0, 0);
}

TEST(a_sound_that_does_not_loop_is_heard_once_and_whole) {
    start();
    const gft_voice voice = gft_audio->play(tone("a.wav", 400), NULL);
    gft_test_step(29);
    assert_true(gft_audio->playing(voice));
    gft_test_step(2);
    assert_false(gft_audio->playing(voice));
    double energy = 0;
    const long end = captured() + RATE;
    for (long frame = 0; frame < end; frame += WINDOW) {
        hear_from(frame);
        for (int i = 0; i < WINDOW; i++) {
            energy += heard[i][0] * heard[i][0];
        }
    }
    assert_near(energy / RATE / 0.125, 0.5, 0.004);
}

TEST(each_format_plays_as_a_sound_and_as_music) {
    tone_file("tone.wav", 1000);
    sandbox_copy(SOUNDS "tone.ogg", "tone.ogg");
    sandbox_copy(SOUNDS "tone.mp3", "tone.mp3");
    sandbox_copy(SOUNDS "tone.flac", "tone.flac");
    start();
    const char *const names[] = {"tone.wav", "tone.ogg", "tone.flac", "tone.mp3"};
    for (size_t i = 0; i < GFT_COUNT(names) && is_readable(names[i]); i++) {
        const gft_voice voice =
            gft_audio->play(gft_sound_load(names[i]), &(gft_voice_desc){.loop = true});
        assert_near(loudest(0, 1000), 0.5, 0.05);
        gft_audio->stop(voice);
        gft_audio->play_music(gft_music_load(names[i]), NULL);
        assert_near(loudest(1, 1000), 0.5, 0.05);
        gft_audio->pause_music(true);
        assert_near(loudest(1, 1000), 0, 0.001);
        gft_audio->stop_music(0);
    }
    assert_lacks(gft_test_log(), "error");
}

TEST(a_sound_and_music_and_the_module_reload_while_they_play) {
    swap_prepare("audio");
    start();
    gft_audio->play(tone("a.wav", 400), &(gft_voice_desc){.loop = true, .volume = 0.5f});
    tone_file("m.wav", 2000);
    gft_audio->play_music(gft_music_load("m.wav"), NULL);
    tone_file("a.wav", 800);
    gft_test_until(loudest(0, 800) > 0.2);
    tone_file("m.wav", 3000);
    gft_test_until(loudest(0, 3000) > 0.4);
    sandbox_write("a.wav", "RIFF");
    gft_test_await_news("resource.failed");
    swap_module("audio");
    assert_levels(800, 0.25, 0.25);
    assert_near(loudest(0, 400) + loudest(0, 2000), 0, 0.03);
}

TEST(a_broken_file_is_an_error_and_silence) {
    start();
    const char *const names[] = {"tone.ogg", "tone.flac", "tone.mp3"};
    for (size_t i = 0; i < GFT_COUNT(names) && is_readable(names[i]); i++) {
        const gft_bytes whole = sandbox_read_bytes(sandbox_format(SOUNDS "%s", names[i]));
        sandbox_write_bytes(names[i], (gft_bytes){whole.data, 30});
        gft_test_clear_log();
        gft_audio->play(gft_sound_load(names[i]), &(gft_voice_desc){.loop = true});
        gft_audio->play_music(gft_music_load(names[i]), NULL);
        assert_contains(gft_test_log(),
                        sandbox_format("%s, loader=music, reason=it is damaged", names[i]));
        assert_contains(gft_test_log(), "loader=compressed_sound, reason=it is damaged");
    }
    assert_levels(1000, 0, 0);
}

TEST(the_oldest_voice_makes_way_but_a_loop_never_does) {
    start();
    const gft_sound sound = tone("a.wav", 400);
    const gft_voice loop = gft_audio->play(sound, &(gft_voice_desc){.loop = true});
    const gft_voice oldest = gft_audio->play(sound, NULL);
    gft_test_step(1);
    for (int i = 1; i < GFT_MAX_VOICES; i++) {
        assert_true(gft_audio->playing(oldest));
        assert_true(gft_audio->playing(gft_audio->play(sound, NULL)));
    }
    assert_true(gft_audio->playing(loop) && !gft_audio->playing(oldest));
}

TEST(a_compressed_sound_is_decoded_to_its_last_frame) {
    sandbox_copy(SOUNDS "tone.ogg", "tone.ogg");
    sandbox_copy(SOUNDS "tone.flac", "tone.flac");
    start();
    const char *const names[] = {"tone.ogg", "tone.flac"};
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        const gft_sound_data *sound = gft_sound_get(gft_sound_load(names[i]));
        assert_int_equal(sound->rate, 22050);
        assert_int_equal(sound->frames, 11025);
    }
}

TEST(a_game_that_is_reset_has_its_music_and_each_loop_once) {
    tone_file("a.wav", 400);
    tone_file("m.wav", 2000);
    sandbox_install("jukebox", 1);
    start_with("{'modules': ['memory', 'resource', 'sound', 'audio', 'jukebox']}");
    gft_music_load("m.wav"); // held here too, so that its handle stays the same
    gft_host->reset("jukebox");
    gft_test_await_news("module.reset");
    assert_levels(2000, 0.5, 0.5);
    assert_levels(400, 0.25, 0.25);
}

GFT_STRUCT(Hum, (gft_sound, sound), (gft_voice, voice), (bool, wanted, true));
GFT_STATE(Game, game, (gft_voice, engine), (gft_voice, shot));

static void keep_humming(Hum *hum) {
    if (!hum->wanted) {
        gft_audio->stop(hum->voice);
    } else if (!gft_audio->playing(hum->voice)) {
        hum->voice = gft_audio->play(hum->sound, &(gft_voice_desc){.loop = true, .volume = 0.5f});
    }
}

GFT_SYSTEM(hum_serially, write(Hum, hum), serial) {
    keep_humming(hum);
}

static void attach(void) {
    if (gft_ecs) {
        gft_ecs->system(&hum_serially);
    }
}

static gft_entity start_humming(void) {
    start_with(WORLD_SET);
    const gft_entity bee = gft_ecs->create();
    gft_add(bee, Hum)->sound = tone("a.wav", 400);
    gft_test_step(1);
    return bee;
}

TEST(a_serial_system_starts_and_stops_a_sound) {
    const gft_entity bee = start_humming();
    assert_levels(400, 0.25, 0.25);
    gft_get(bee, Hum)->wanted = false;
    assert_levels(400, 0, 0);
    assert_lacks(gft_test_log(), "error");
}

enum { HUMS = 500 };

static void hum_in_parallel(gft_range range, void *context) {
    for (Hum *hum = (Hum *)context + range.begin; hum < (Hum *)context + range.end; hum++) {
        keep_humming(hum);
        hum->wanted &= gft_audio->playing(hum->voice);
    }
}

static void stop_and_look(gft_range range, void *context) {
    Hum *hums = context;
    const bool had_seen_others = !gft_audio->playing(hums[1 - range.block].voice);
    gft_audio->stop(hums[range.block].voice);
    hums[range.block].wanted = had_seen_others || gft_audio->playing(hums[range.block].voice);
}

TEST(a_parallel_loop_starts_and_stops_the_same_voices_on_any_number_of_threads) {
    static Hum hums[HUMS], first[HUMS];
    machine_set_variable("SDL_AUDIODRIVER", "dummy");
    for (uint32_t threads = 1; threads <= 8; threads *= 2) {
        engine_start_with(SET, (gft_options){.threads = threads});
        const gft_sound sound = tone("a.wav", 400);
        for (int i = 0; i < HUMS; i++) {
            hums[i] = (Hum){.sound = sound, .wanted = true};
        }
        assert_true(gft_jobs->parallel_for(HUMS, 7, hum_in_parallel, hums));
        for (int i = 0; i < HUMS; i++) {
            first[i] = threads == 1 ? hums[i] : first[i];
            assert_true(hums[i].wanted && gft_same(hums[i].voice, first[i].voice));
            assert_int_equal(gft_audio->playing(hums[i].voice), i < GFT_MAX_VOICES);
        }
        assert_true(gft_jobs->parallel_for(2, 1, stop_and_look, hums));
        assert_false(hums[0].wanted || hums[1].wanted || gft_audio->playing(hums[1].voice));
        assert_true(gft_audio->playing(hums[2].voice) && gft_test_stop());
    }
}

TEST(what_a_parallel_loop_starts_is_heard) {
    start();
    Hum hums[] = {{tone("a.wav", 400), .wanted = true}, {tone("b.wav", 1200), .wanted = true}};
    assert_true(gft_jobs->parallel_for(2, 1, hum_in_parallel, hums));
    assert_levels(400, 0.25, 0.25);
    assert_levels(1200, 0.25, 0.25);
}

TEST(voices_and_music_follow_the_world_that_is_restored) {
    const gft_entity bee = start_humming();
    const gft_voice hum = gft_read(bee, Hum)->voice;
    const gft_voice engine = game->engine =
        gft_audio->play(tone("b.wav", 1200), &(gft_voice_desc){.loop = true});
    const gft_snapshot checkpoint = gft_scene->snapshot(NULL);
    save_game();
    const gft_sound alarm = tone("c.wav", 2000);
    tone_file("m.wav", 3000);
    for (int i = 0; i < GFT_MAX_VOICES + 2; i++) {
        gft_audio->stop(game->engine);
        game->engine = gft_audio->play(alarm, &(gft_voice_desc){.loop = true});
        gft_audio->play_music(gft_music_load("m.wav"), NULL);
        assert_false(gft_is_null(game->engine));
        assert_succeeds(i % 8 ? gft_scene->open_save(SAVE, &error)
                              : gft_scene->restore(checkpoint, &error));
        gft_test_step(1);
        assert_true(gft_same(game->engine, engine) && gft_same(gft_read(bee, Hum)->voice, hum));
    }
    assert_levels(400, 0.25, 0.25);
    assert_levels(1200, 0.5, 0.5);
    assert_near(loudest(0, 2000) + loudest(0, 3000), 0, 0.03);
}

TEST(a_restoration_brings_back_a_loop_that_had_faded_out_and_keeps_its_pitch) {
    start_with(WORLD_SET);
    game->engine = gft_audio->play(tone("a.wav", 400), &(gft_voice_desc){.loop = true});
    gft_audio->set_pitch(game->engine, 2);
    save_game();
    gft_audio->set_pitch(game->engine, 1);
    gft_audio->fade_out(game->engine, 0.3f);
    gft_test_step(1);
    hear_from(captured() + RATE / 2); // the mixer is done with it before the frames are
    hear();
    assert_true(gft_audio->playing(game->engine) && level(0, 400) == 0);
    open_game();
    assert_levels(800, 0.5, 0.5);
}

TEST(a_saved_voice_goes_on_in_a_new_process_and_ends_on_time) {
    const char *set = WORLD_SET;
    machine_set_variable("SDL_AUDIODRIVER", "dummy");
    engine_start(set);
    game->engine = gft_audio->play(tone("a.wav", 400), NULL);
    gft_test_step(20);
    save_game();
    assert_true(gft_test_stop());
    engine_start(set);
    open_game();
    gft_test_step(9);
    assert_true(gft_audio->playing(game->engine));
    gft_test_step(2);
    assert_false(gft_audio->playing(game->engine));
}

TEST(a_save_without_voices_stops_those_whose_handles_it_takes_away) {
    engine_start("{'modules': ['memory', 'resource', 'sound', 'ecs', 'scene']}");
    gft_add(gft_ecs->create(), Hum)->sound = tone("a.wav", 400);
    save_game();
    assert_true(gft_test_stop());
    start_humming();
    game->engine = gft_audio->play(tone("b.wav", 1200), &(gft_voice_desc){.loop = true});
    for (int i = 0; i < GFT_MAX_VOICES + 2; i++) {
        open_game();
        gft_test_step(1);
    }
    assert_true(gft_audio->playing(game->engine));
    assert_levels(400, 0.25, 0.25);
}

TEST(an_mp3_that_states_its_length_is_decoded_to_its_last_frame) {
    const gft_bytes bare = sandbox_read_bytes(SOUNDS "gapless.mp3");
    static uint8_t tagged[8192] = {'I', 'D', '3', 3, [8] = 1};
    REQUIRE(138 + bare.size + 128 <= sizeof tagged);
    memcpy(tagged + 138, bare.data, bare.size);
    memcpy(tagged + 138 + bare.size, "TAG", 4);
    sandbox_write_bytes("bare.mp3", bare);
    sandbox_write_bytes("tagged.mp3", (gft_bytes){tagged, 138 + bare.size + 128});
    start();
    skip_without_mp3();
    for (int i = 0; i < 2; i++) {
        const gft_sound_data *sound = gft_sound_get(gft_sound_load(i ? "tagged.mp3" : "bare.mp3"));
        REQUIRE(sound->rate == 22050 && sound->frames == 11025 && sound->channels == 1);
        for (uint32_t frame = 0; frame < sound->frames; frame++) {
            assert_near(sound->samples[frame], sin(TURN * 1000 * frame / 22050) / 2, 0.05);
        }
    }
}

TEST(a_sound_of_too_many_channels_or_minutes_is_not_played) {
    // Each has 1,200 samples of a byte: in nine channels, or in one at 2 Hz.
    static const uint8_t files[][1244] = {
        "RIFF\0\0\0\0WAVEfmt \20\0\0\0\1\0\11\0\0\1\0\0\0\0\0\0\11\0\10\0data\xb0\4",
        "RIFF\0\0\0\0WAVEfmt \20\0\0\0\1\0\1\0\2\0\0\0\0\0\0\0\1\0\10\0data\xb0\4"};
    start();
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        const char *name = sandbox_format("%zu.wav", i);
        sandbox_write_bytes(name, (gft_bytes){files[i], sizeof files[i]});
        gft_audio->play(gft_sound_load(name), NULL);
        assert_contains(gft_test_log(),
                        sandbox_format("%s: the limits are 8 channels and 600 seconds", name));
    }
}

static bool make_music(gft_load *load) {
    gft_music_data *music = gft_new(load->allocator, gft_music_data, 1);
    REQUIRE(music);
    music->file = sandbox_read_bytes("m.wav");
    load->data = music;
    return true;
}

TEST(saved_music_plays_in_a_new_process_even_if_code_made_it) {
    const char *set = WORLD_SET;
    tone_file("m.wav", 3000);
    machine_set_variable("SDL_AUDIODRIVER", "dummy");
    engine_start(set);
    const gft_handle music =
        gft_resource->create(gft_type_of(gft_music), "theme", (gft_bytes){0}, make_music);
    gft_audio->play_music(gft_handle_as(gft_music, music), NULL);
    save_game();
    assert_true(gft_test_stop());
    start_with(set);
    open_game();
    assert_levels(3000, 0.5, 0.5);
}

static bool plays_by_the_frame;
static int frames_with_a_shot;

// A hum from frame 5, music from frame 50, and a shot of half a second from frame 10.
static void update(void) {
    const uint64_t frame = plays_by_the_frame ? present_frame() : 0;
    if (frame == 5) {
        game->engine = gft_audio->play(gft_sound_load("a.wav"), &(gft_voice_desc){.loop = true});
    } else if (frame == 10) {
        game->shot = gft_audio->play(gft_sound_load("a.wav"), &(gft_voice_desc){.volume = 0.01f});
    } else if (frame == 50) {
        gft_audio->play_music(gft_music_load("b.wav"), NULL);
    }
    frames_with_a_shot += frame && gft_audio->playing(game->shot);
}

TEST(a_held_game_is_silent_and_a_loop_or_going_on_has_the_sound_of_its_place) {
    tone_file("a.wav", 400);
    tone_file("b.wav", 1200);
    capture_mix();
    start_with_history(SET);
    plays_by_the_frame = true;
    gft_test_step(70);
    const int first_time = frames_with_a_shot;
    const gft_voice shot = game->shot;
    seek_frame(35);
    assert_true(gft_same(game->shot, shot) && gft_audio->playing(shot));
    assert_levels(400, 0, 0);
    assert_levels(1200, 0, 0);
    seek_frame(0);
    begin_loop(0, 70);
    frames_with_a_shot = 0;
    gft_test_step(55);
    assert_int_equal(frames_with_a_shot, first_time);
    assert_levels(1200, 0.5, 0.5);
    seek_frame(60);
    go_on();
    assert_levels(400, 0.5, 0.5);
    assert_levels(1200, 0.5, 0.5);
    seek_frame(41);
    go_on();
    plays_by_the_frame = false;
    assert_levels(400, 0.5, 0.5);
    assert_levels(1200, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(voices_mix_with_their_own_volume_and_pan),
        WITH_ENGINE(a_placed_voice_fades_with_distance_and_follows_the_listeners_head),
        WITH_ENGINE(a_sound_that_does_not_loop_is_heard_once_and_whole),
        WITH_ENGINE(each_format_plays_as_a_sound_and_as_music),
        WITH_ENGINE(a_sound_and_music_and_the_module_reload_while_they_play),
        WITH_ENGINE(a_broken_file_is_an_error_and_silence),
        WITH_ENGINE(the_oldest_voice_makes_way_but_a_loop_never_does),
        WITH_ENGINE(a_compressed_sound_is_decoded_to_its_last_frame),
        WITH_ENGINE(a_game_that_is_reset_has_its_music_and_each_loop_once),
        WITH_ENGINE(a_serial_system_starts_and_stops_a_sound),
        WITH_ENGINE(a_parallel_loop_starts_and_stops_the_same_voices_on_any_number_of_threads),
        WITH_ENGINE(what_a_parallel_loop_starts_is_heard),
        WITH_ENGINE(voices_and_music_follow_the_world_that_is_restored),
        WITH_ENGINE(a_restoration_brings_back_a_loop_that_had_faded_out_and_keeps_its_pitch),
        WITH_ENGINE(a_saved_voice_goes_on_in_a_new_process_and_ends_on_time),
        WITH_ENGINE(a_save_without_voices_stops_those_whose_handles_it_takes_away),
        WITH_ENGINE(an_mp3_that_states_its_length_is_decoded_to_its_last_frame),
        WITH_ENGINE(a_sound_of_too_many_channels_or_minutes_is_not_played),
        WITH_ENGINE(saved_music_plays_in_a_new_process_even_if_code_made_it),
        WITH_ENGINE(a_held_game_is_silent_and_a_loop_or_going_on_has_the_sound_of_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(audio), uses(jobs), optional(ecs), optional(scene),
           uses(frame), uses(timeline), state(game), attach, update);
