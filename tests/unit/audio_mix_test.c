// What the mixer makes of sounds: loops, resampling, pitch, fades and the limiter.
// Labels: threaded needs-audio
#include "hearing.h"
#include "rewinding.h"
#include "support/swap.h"

static gft_voice play_loop(const char *name) {
    return gft_audio->play(gft_sound_load(name), &(gft_voice_desc){.loop = true});
}

// Runs the frame that starts something, after silence, and returns where that begins in the mix.
static long begin(void) {
    const long before = captured();
    gft_test_step(1);
    return onset_after(before);
}

static void await_silence(void) {
    hear();
    assert_near(extremes_of(captured(), captured() + 1).peak, 0, 0);
}

// The level on the left in the window whose middle is so long after that frame.
static double level_at(long frame, double seconds, int hertz) {
    hear_from(frame + (long)(seconds * RATE) - WINDOW / 2);
    return level(0, hertz);
}

TEST(a_loop_at_any_rate_is_a_pure_tone_across_its_seams) {
    start();
    const uint32_t rates[] = {8000, 22050, 44100, 48000, 96000};
    for (size_t i = 0; i < 2 * GFT_COUNT(rates); i++) {
        const char *name = sandbox_format("%zu.wav", i);
        wave_file(name, (wave_desc){rates[i / 2], rates[i / 2] / 50, .hertz = {3000}});
        const gft_voice voice = i % 2 ? play_loop(name) : (gft_voice){0};
        if (i % 2 == 0) {
            gft_audio->play_music(gft_music_load(name), NULL);
        }
        hear();
        assert_near(level(0, 3000), 0.5, 0.001);
        assert_in_range(all_but(3000), 85, 200);
        gft_audio->stop(voice);
        gft_audio->stop_music(0);
    }
}

TEST(a_sound_at_the_rate_of_the_mix_is_heard_sample_for_sample) {
    static float noise[WINDOW];
    for (uint32_t i = 0; i < WINDOW; i++) {
        noise[i] = (float)(gft_hash_mix(i + 1) % 1000 + 1) / 1000 * (i % 3 ? 1.0f : -1.0f);
    }
    wave_file("a.wav", (wave_desc){RATE, WINDOW, .samples = noise});
    start();
    gft_audio->play(gft_sound_load("a.wav"), NULL);
    hear_from(begin());
    for (int i = 0; i < WINDOW; i++) {
        assert_near(heard[i][1], noise[i], 0);
    }
}

TEST(pitch_moves_a_tone_and_what_it_moves_out_of_hearing_does_not_alias) {
    wave_file("low.wav", (wave_desc){44100, 4410, .hertz = {1600}});
    wave_file("high.wav", (wave_desc){44100, 4410, .hertz = {17000}});
    start();
    const float pitches[] = {GFT_MIN_PITCH, 0.75f, 1.5f, 2, 3.5f, GFT_MAX_PITCH};
    for (size_t i = 0; i < GFT_COUNT(pitches); i++) {
        const gft_voice low = play_loop("low.wav"), high = play_loop("high.wav");
        const int hertz = (int)(1600 * pitches[i]);
        gft_audio->set_pitch(low, pitches[i]);
        gft_audio->set_pitch(high, pitches[i]);
        gft_audio->set_volume(high, pitches[i] > 1 ? 1 : 0);
        hear();
        assert_near(level(0, hertz), 0.5, 0.001);
        assert_in_range(all_but(hertz), 80, 200);
        gft_audio->stop(low);
        gft_audio->stop(high);
    }
}

TEST(playing_goes_by_the_frames_with_pitch_and_fades) {
    engine_start(SET);
    const gft_sound sound = tone("a.wav", 400);
    const gft_voice fast = gft_audio->play(sound, NULL), slow = gft_audio->play(sound, NULL);
    const gft_voice fading = play_loop("a.wav");
    gft_audio->set_pitch(fast, 2);
    gft_audio->set_pitch(slow, 0.5f);
    for (int frame = 1; frame <= 70; frame++) {
        gft_audio->fade_out(fading, 0.34f); // the later calls do not put its end off
        gft_test_step(1);
        assert_int_equal(gft_audio->playing(fast), frame < 15);
        assert_int_equal(gft_audio->playing(slow), frame < 60);
        assert_int_equal(gft_audio->playing(fading), frame < 21);
    }
}

TEST(a_voice_fades_in_and_to_a_volume_and_out_in_the_time_that_is_asked) {
    hum_file("a.wav");
    start();
    gft_voice voice = play_loop("a.wav");
    gft_audio->fade_in(voice, 1);
    long began = begin();
    assert_near(level_at(began, 0.25, 200), 0.125, 0.01);
    assert_near(level_at(began, 0.75, 200), 0.375, 0.01);
    assert_near(level_at(began, 1.1, 200), 0.5, 0.001);
    gft_audio->stop(voice);
    await_silence();
    voice = play_loop("a.wav");
    gft_audio->fade_to(voice, 0.5f, 0.5f);
    began = begin();
    assert_near(level_at(began, 0.25, 200), 0.375, 0.01);
    assert_near(level_at(began, 0.6, 200), 0.25, 0.001);
    gft_audio->stop(voice);
    await_silence();
    gft_audio->fade_out(play_loop("a.wav"), 0.5f);
    began = begin();
    assert_near(level_at(began, 0.25, 200), 0.25, 0.015);
    assert_near(level_at(began, 0.6, 200), 0, 0);
    assert_no_click();
}

TEST(music_cross_fades_at_an_even_loudness_and_fades_out) {
    hum_file("a.wav");
    wave_file("b.wav", (wave_desc){22050, 2205, 2, .hertz = {100, 100}});
    start();
    gft_audio->play_music(gft_music_load("a.wav"), NULL);
    long frame = begin() + WINDOW;
    gft_audio->play_music(gft_music_load("b.wav"), &(gft_music_desc){.fade = 1});
    gft_test_step(1);
    const long latest = captured() + 2 * RATE;
    int crossing = 0;
    for (double old = 1; old > 0.001; frame += WINDOW) {
        REQUIRE(frame < latest);
        hear_from(frame);
        old = level(0, 200);
        assert_near(hypot(old, level(0, 100)), 0.5, 0.01);
        crossing += old > 0.1 && level(0, 100) > 0.1;
    }
    assert_in_range(crossing, 14, 16); // windows, for three quarters of a second
    gft_audio->stop_music(0.5f);
    gft_test_step(1);
    int fading = 0;
    for (const long end = captured() + RATE; frame < end; frame += WINDOW) {
        hear_from(frame);
        fading += level(0, 100) > 0.05 && level(0, 100) < 0.45;
    }
    assert_near(level(0, 100), 0, 0);
    assert_in_range(fading, 7, 9);
    assert_no_click();
}

TEST(nothing_that_a_game_does_to_a_voice_clicks) {
    hum_file("a.wav");
    start();
    for (int round = 0; round < 3; round++) { // each change comes at some other part of the wave
        const gft_voice voice = play_loop("a.wav");
        hear();
        gft_audio->set_volume(voice, 0.1f);
        hear();
        gft_audio->set_volume(voice, 1);
        gft_audio->set_pan(voice, 1);
        hear();
        gft_audio->set_pitch(voice, 0.7f);
        gft_audio->set_bus_volume(GFT_BUS_MASTER, 0);
        hear();
        gft_audio->set_bus_volume(GFT_BUS_MASTER, 1);
        hear();
        gft_audio->stop(voice);
        await_silence();
    }
    assert_no_click();
}

TEST(music_pauses_and_stops_with_no_click) {
    hum_file("a.wav");
    start();
    gft_audio->play_music(gft_music_load("a.wav"), NULL);
    for (int round = 0; round < 3; round++) {
        hear();
        gft_audio->pause_music(true);
        await_silence();
        gft_audio->pause_music(false);
    }
    hear();
    assert_near(level(0, 200), 0.5, 0.001);
    gft_audio->stop_music(0);
    await_silence();
    assert_no_click();
}

TEST(a_voice_that_makes_way_does_not_click) {
    wave_file("long.wav", (wave_desc){8000, 8000 * 500, .hertz = {200}});
    wave_file("quiet.wav", (wave_desc){RATE, .frames = RATE});
    start();
    const gft_voice voice = gft_audio->play(gft_sound_load("long.wav"), NULL);
    const long began = begin();
    hear();
    for (int i = 0; i < GFT_MAX_VOICES; i++) {
        gft_audio->play(gft_sound_load("quiet.wav"), NULL);
    }
    assert_false(gft_audio->playing(voice));
    await_silence();
    assert_near(extremes_of(began + WINDOW, captured()).step, HUM_STEP, SMOOTH_STEP - HUM_STEP);
}

TEST(a_file_that_is_saved_while_it_plays_does_not_click) {
    start();
    for (int is_music = 0; is_music < 2; is_music++) {
        const char *name = is_music ? "m.wav" : "a.wav";
        hum_file(name);
        const gft_voice voice = is_music ? (gft_voice){0} : play_loop(name);
        if (is_music) {
            gft_audio->play_music(gft_music_load(name), NULL);
        }
        for (int hertz = 100; hertz <= 200; hertz += 100) {
            hear();
            wave_file(name, (wave_desc){32000, 3200, .hertz = {hertz}});
            gft_test_until(loudest(0, hertz) > 0.49);
        }
        gft_audio->stop(voice);
        gft_audio->stop_music(0);
        await_silence();
    }
    assert_no_click();
}

TEST(swaps_of_the_modules_are_not_heard_at_all) {
    hum_file("a.wav");
    sandbox_copy(SOUNDS "looped.flac", "m.flac");
    swap_prepare("audio");
    swap_prepare("sound");
    start();
    gft_audio->play(gft_sound_load("a.wav"), &(gft_voice_desc){.loop = true, .pan = -1});
    const long began = begin();
    swap_module("audio");
    gft_audio->play_music(gft_music_load("m.flac"), NULL); // whose reader is in the second build
    gft_audio->set_bus_volume(GFT_BUS_MUSIC, 0);
    hear();
    swap_module("sound");
    swap_module("audio");
    gft_test_until(gft_resource->progress().done == gft_resource->progress().total);
    hear();
    for (long frame = began + WINDOW, end = captured(); frame < end; frame += WINDOW) {
        hear_from(frame);
        assert_near(level(0, 200), 0.5, 0.001);
        assert_in_range(all_but(200), 85, 200);
    }
    gft_audio->set_bus_volume(GFT_BUS_MUSIC, 1);
    assert_levels(400, 0.5, 0.5);
}

TEST(holding_the_game_and_going_on_do_not_click) {
    hum_file("a.wav");
    capture_mix();
    start_with_history(SET);
    play_loop("a.wav");
    for (int round = 0; round < 3; round++) {
        gft_test_step(40);
        hear();
        assert_near(level(0, 200), 0.5, 0.001);
        seek_frame(present_frame() - 2);
        await_silence();
        go_on();
    }
    assert_no_click();
}

TEST(a_mix_that_is_too_loud_is_turned_down_without_distortion_and_recovers) {
    hum_file("a.wav");
    start();
    gft_voice voices[16];
    for (size_t i = 0; i < GFT_COUNT(voices); i++) {
        voices[i] = play_loop("a.wav");
    }
    hear_from(begin() + WINDOW);
    assert_near(level(0, 200), 1, 0.01);
    assert_in_range(all_but(200), 60, 200);
    for (size_t i = 1; i < GFT_COUNT(voices); i++) {
        gft_audio->stop(voices[i]);
    }
    gft_test_until(fabs(loudest(0, 200) - 0.5) < 0.001);
    assert_near(extremes_of(0, captured()).peak, 1, 0.001);
}

TEST(samples_and_arguments_that_are_no_numbers_do_not_poison_the_mix) {
    static const float poison[64] = {NAN, INFINITY, 3e38f, -3e38f, -INFINITY, 1e-42f};
    wave_file("bad.wav", (wave_desc){44100, GFT_COUNT(poison), .samples = poison});
    hum_file("a.wav");
    start();
    play_loop("a.wav");
    gft_audio->play(gft_sound_load("bad.wav"), NULL);
    gft_audio->play_music(gft_music_load("bad.wav"), &(gft_music_desc){.once = true, .fade = NAN});
    const gft_voice odd = gft_audio->play(
        gft_sound_load("a.wav"), &(gft_voice_desc){.range = 1, .position = {NAN, INFINITY, 0}});
    gft_audio->set_pitch(odd, NAN);
    gft_audio->set_pan(odd, NAN);
    gft_audio->fade_to(odd, NAN, INFINITY);
    hear_from(begin() + 3 * RATE / 2);
    assert_near(level(0, 200), 0.5, 0.001);
    assert_near(extremes_of(0, captured()).peak, 1, 0.001);
}

TEST(more_channels_than_two_are_mixed_down_to_their_sides) {
    const int hertz[] = {400, 800, 1200, 100, 1600, 2000};
    const gft_vec2 sides[] = {{0.2f, 0}, {0, 0.2f},   {0.141f, 0.141f},
                              {0, 0},    {0.141f, 0}, {0, 0.141f}};
    wave_file("six.wav", (wave_desc){16000, 1600, 6, .hertz = {400, 800, 1200, 100, 1600, 2000}});
    sandbox_copy(SOUNDS "surround.ogg", "six.ogg"); // the same at 0.2, in Vorbis's order
    start();
    gft_audio->set_volume(play_loop("six.wav"), 0.4f);
    gft_audio->play_music(gft_music_load("six.ogg"), NULL);
    for (int is_music = 0; is_music < 2; is_music++) {
        gft_audio->set_bus_volume(GFT_BUS_MUSIC, (float)is_music);
        gft_audio->set_bus_volume(GFT_BUS_SOUNDS, (float)!is_music);
        hear();
        for (size_t i = 0; i < GFT_COUNT(hertz); i++) {
            assert_near(level(0, hertz[i]), sides[i].x, 0.03);
            assert_near(level(1, hertz[i]), sides[i].y, 0.03);
        }
    }
}

// Each file has 0.1 s of 2 kHz, 0.3 s of 400 Hz and 0.1 s of 3 kHz, and loops from 0.15 to 0.35 s.
static void looped_wave_file(const char *name) {
    static float samples[22050];
    for (int i = 0; i < 22050; i++) {
        samples[i] = (float)sin(TURN * (i < 4410 ? 2000 : i < 17640 ? 400 : 3000) * i / 44100) / 2;
    }
    wave_file(name, (wave_desc){44100, 22050, .samples = samples, .loop = {6615, 15435}});
}

TEST(a_file_with_loop_points_plays_its_intro_once_and_then_its_loop) {
    const char *const names[] = {"looped.wav", "looped.aiff", "looped.flac", "looped.ogg",
                                 "looped.opus"};
    const int purity[] = {80, 80, 80, 35, 30}; // in decibels; the last two are lossy
    looped_wave_file(names[0]);
    for (size_t i = 1; i < GFT_COUNT(names); i++) {
        sandbox_copy(sandbox_format(SOUNDS "%s", names[i]), names[i]);
    }
    start();
    for (size_t i = 0; i < 2 * GFT_COUNT(names); i++) {
        const gft_voice voice = i % 2 ? play_loop(names[i / 2]) : (gft_voice){0};
        if (i % 2 == 0) {
            gft_audio->play_music(gft_music_load(names[i / 2]), NULL);
        }
        const long began = begin();
        assert_near(level_at(began, 0.05, 2000), 0.5, 0.03);
        for (int window = 0; window < 16; window++) {
            assert_near(level_at(began, 0.18 + 0.04 * window, 400), 0.5, 0.03);
            assert_in_range(all_but(400), purity[i / 2], 200);
        }
        gft_audio->stop(voice);
        gft_audio->stop_music(0);
        await_silence();
    }
}

TEST(what_does_not_loop_plays_past_its_loop_points_to_its_end) {
    looped_wave_file("a.wav");
    start();
    gft_audio->play(gft_sound_load("a.wav"), &(gft_voice_desc){.volume = 0.5f});
    gft_audio->play_music(gft_music_load("a.wav"), &(gft_music_desc){.once = true});
    const long began = begin();
    assert_near(level_at(began, 0.45, 3000), 0.75, 0.01);
    assert_near(extremes_of(began + RATE / 2 + 100, began + RATE).peak, 0, 0);
}

TEST(music_with_a_long_loop_is_seamless_with_or_without_frames) {
    wave_file("m.wav", (wave_desc){96000, 96000, .hertz = {200}, .loop = {4800, 91200}});
    start();
    gft_audio->play_music(gft_music_load("m.wav"), NULL);
    const long began = begin();
    hear_from(began + 2 * RATE);
    gft_test_until(captured() > began + 4 * RATE);
    for (long frame = began + WINDOW; frame < began + 4 * RATE; frame += WINDOW - 100) {
        hear_from(frame);
        assert_near(level(0, 200), 0.5, 0.001);
        assert_in_range(all_but(200), 85, 200);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_loop_at_any_rate_is_a_pure_tone_across_its_seams),
        WITH_ENGINE(a_sound_at_the_rate_of_the_mix_is_heard_sample_for_sample),
        WITH_ENGINE(pitch_moves_a_tone_and_what_it_moves_out_of_hearing_does_not_alias),
        WITH_ENGINE(playing_goes_by_the_frames_with_pitch_and_fades),
        WITH_ENGINE(a_voice_fades_in_and_to_a_volume_and_out_in_the_time_that_is_asked),
        WITH_ENGINE(music_cross_fades_at_an_even_loudness_and_fades_out),
        WITH_ENGINE(nothing_that_a_game_does_to_a_voice_clicks),
        WITH_ENGINE(music_pauses_and_stops_with_no_click),
        WITH_ENGINE(a_voice_that_makes_way_does_not_click),
        WITH_ENGINE(a_file_that_is_saved_while_it_plays_does_not_click),
        WITH_ENGINE(swaps_of_the_modules_are_not_heard_at_all),
        WITH_ENGINE(holding_the_game_and_going_on_do_not_click),
        WITH_ENGINE(a_mix_that_is_too_loud_is_turned_down_without_distortion_and_recovers),
        WITH_ENGINE(samples_and_arguments_that_are_no_numbers_do_not_poison_the_mix),
        WITH_ENGINE(more_channels_than_two_are_mixed_down_to_their_sides),
        WITH_ENGINE(a_file_with_loop_points_plays_its_intro_once_and_then_its_loop),
        WITH_ENGINE(what_does_not_loop_plays_past_its_loop_points_to_its_end),
        WITH_ENGINE(music_with_a_long_loop_is_seamless_with_or_without_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(audio), uses(frame), uses(timeline));
