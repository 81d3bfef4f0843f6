// The files that the audio module decodes, whole and half written.
// Labels: threaded needs-audio
#include "hearing.h"

static gft_bytes fixture(const char *name) {
    return sandbox_read_bytes(sandbox_format(SOUNDS "%s", name));
}

static gft_resource_info info_of(const gft_type *type, const char *name) {
    return gft_resource->info(gft_resource->load(type, name));
}

TEST(each_encoding_decodes_to_its_tone_and_its_length) {
    engine_start(SET);
    const char *const names[] = {"ima.wav", "ms.wav", "ulaw.wav", "tone.opus", "gapless.mp3"};
    for (size_t i = 0; i < GFT_COUNT(names) && is_readable(names[i]); i++) {
        sandbox_write_bytes(names[i], fixture(names[i]));
        const gft_sound_data *sound = gft_sound_get(gft_sound_load(names[i]));
        assert_int_equal(sound->channels, 1);
        assert_int_equal(sound->frames * 2, sound->rate);
        for (uint32_t frame = 100; frame < sound->frames - 100; frame++) {
            assert_near(sound->samples[frame], sin(TURN * 1000 * frame / sound->rate) / 2, 0.1);
        }
        assert_near(gft_music_get(gft_music_load(names[i]))->seconds, 0.5, 0);
    }
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

TEST(a_piped_wav_of_any_encoding_loads_as_a_sound_and_as_music) {
    engine_start(SET);
    wave_file("float.wav", (wave_desc){8000, 4000, .hertz = {1000}});
    gft_bytes files[] = {sandbox_read_bytes("float.wav"), fixture("ulaw.wav")};
    files[0].size = 44 + 4 * 4000;
    for (size_t round = 0; round < 2 * GFT_COUNT(files); round++) {
        static uint8_t piped[16384];
        const size_t i = round % 2;
        const int unknown = round < 2 ? 0xff : 0;
        memcpy(piped, files[i].data, files[i].size);
        memset(piped + 4, unknown, 4);
        memset(piped + (i ? 54 : 40), unknown, 4); // the size of the data
        const char *name = sandbox_format("%zu.wav", round);
        sandbox_write_bytes(name, (gft_bytes){piped, files[i].size});
        assert_int_equal(gft_sound_get(gft_sound_load(name))->frames, 4000);
        assert_near(gft_music_get(gft_music_load(name))->seconds, 0.5, 0);
    }
}

// Its first frames are its largest, so a guess from them would give a part of its two seconds.
TEST(an_mp3_that_states_no_length_is_decoded_to_its_end_and_loops) {
    sandbox_write_bytes("a.mp3", fixture("untagged.mp3"));
    start();
    skip_without_mp3();
    assert_in_range(gft_sound_get(gft_sound_load("a.mp3"))->frames, 44100, 44100 + 4 * 576);
    assert_near(gft_music_get(gft_music_load("a.mp3"))->seconds, 2.05, 0.05);
    gft_audio->play_music(gft_music_load("a.mp3"), NULL);
    gft_test_step(1);
    hear_from(onset_after(0) + 5 * RATE / 2);
    assert_near(level(0, 1000), 0.5, 0.03);
}

static const gft_sound_data *load_joined(const char *name, gft_bytes first, gft_bytes second) {
    static uint8_t joined[16384];
    REQUIRE(first.size + second.size <= sizeof joined);
    memcpy(joined, first.data, first.size);
    memcpy(joined + first.size, second.data, second.size);
    sandbox_write_bytes(name, (gft_bytes){joined, first.size + second.size});
    return gft_sound_get(gft_sound_load(name));
}

TEST(ogg_files_that_were_joined_and_an_mp3_with_a_padded_tag_are_whole) {
    engine_start(SET);
    assert_int_equal(load_joined("a.ogg", fixture("tone.ogg"), fixture("tone.ogg"))->frames, 22050);
    assert_near(gft_music_get(gft_music_load("a.ogg"))->seconds, 1, 0);
    skip_without_mp3();
    static const uint8_t tag[200] = {'I', 'D', '3', 3, [9] = 100};
    assert_int_equal(
        load_joined("a.mp3", (gft_bytes){tag, sizeof tag}, fixture("gapless.mp3"))->frames, 11025);
}

TEST(a_joined_ogg_file_whose_second_part_is_half_written_keeps_the_last_version) {
    engine_start(SET);
    assert_int_equal(load_joined("a.ogg", fixture("tone.ogg"), fixture("tone.ogg"))->frames, 22050);
    gft_bytes cut = fixture("tone.ogg");
    cut.size -= 100;
    load_joined("a.ogg", fixture("tone.ogg"), cut);
    gft_test_until(info_of(gft_type_of(gft_sound), "a.ogg").state == GFT_RESOURCE_STALE);
    assert_int_equal(gft_sound_get(gft_sound_load("a.ogg"))->frames, 22050);
}

// It is 4.1 seconds of 200 Hz, with a Skeleton, and its last tenth of a second loops.
TEST(vorbis_music_loops_without_a_click_from_its_last_page) {
    sandbox_write_bytes("a.ogg", fixture("late-loop.ogg"));
    start();
    assert_int_equal(gft_sound_get(gft_sound_load("a.ogg"))->loop.start, 176400);
    gft_audio->play_music(gft_music_load("a.ogg"), NULL);
    gft_test_step(1);
    const long onset = onset_after(0);
    const extremes most = extremes_of(onset + 4 * RATE, onset + 9 * RATE / 2);
    assert_true(most.peak > 0.45 && most.step < 0.03);
    assert_string_equal(gft_test_log(), "");
}

TEST(music_that_is_cut_plays_with_a_warning_if_there_is_nothing_better) {
    const gft_bytes whole = fixture("ulaw.wav");
    sandbox_write_bytes("a.wav", (gft_bytes){whole.data, whole.size - 3000});
    engine_start(SET);
    assert_near(gft_music_get(gft_music_load("a.wav"))->seconds, 0.125, 0);
    assert_contains(info_of(gft_type_of(gft_music), "a.wav").warnings, "its end is missing");
    assert_contains(info_of(gft_type_of(gft_sound), "a.wav").error, "cut short");
}

TEST(loop_points_are_read_as_frames_or_times_in_any_spelling) {
    engine_start(SET);
    const char *const names[] = {"looped.aiff", "looped.flac", "looped.ogg", "looped.opus"};
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        sandbox_write_bytes(names[i], fixture(names[i]));
        const gft_sound_data *sound = gft_sound_get(gft_sound_load(names[i]));
        assert_int_equal(sound->loop.start, sound->rate * 15 / 100);
        assert_int_equal(sound->loop.end, sound->rate * 35 / 100);
    }
}

TEST(loop_points_that_are_no_part_of_the_sound_loop_all_of_it) {
    start();
    const gft_sound_loop loops[] = {{4000, 9000}, {300, 200}, {0, 9000}};
    for (size_t i = 0; i < GFT_COUNT(loops); i++) {
        const char *name = sandbox_format("%zu.wav", i);
        wave_file(name, (wave_desc){8000, 400, .hertz = {200}, .loop = loops[i]});
        gft_audio->play_music(gft_music_load(name), NULL);
        const gft_voice voice =
            gft_audio->play(gft_sound_load(name), &(gft_voice_desc){.loop = true, .volume = 0.5f});
        hear();
        assert_near(level(0, 200), 0.75, 0.001);
        gft_audio->stop(voice);
    }
}

TEST(a_half_written_file_keeps_the_last_good_version) {
    const char *const names[] = {"ima.wav",  "looped.aiff", "tone.flac",
                                 "tone.ogg", "tone.opus",   "gapless.mp3"};
    const gft_type *const *types[] = {&gft_type_of(gft_sound), &gft_type_of(gft_music)};
    engine_start(SET);
    for (size_t i = 0; i < 2 * GFT_COUNT(names) && is_readable(names[i / 2]); i++) {
        const char *name = sandbox_format("%zu-%s", i, names[i / 2]);
        const gft_type *type = *types[i % 2];
        const gft_bytes whole = fixture(names[i / 2]);
        sandbox_write_bytes(name, whole);
        const gft_resource_info good = info_of(type, name);
        assert_int_equal(good.state, GFT_RESOURCE_READY);
        const size_t sizes[] = {whole.size / 2, whole.size * 9 / 10};
        for (size_t cut = 0; cut < GFT_COUNT(sizes); cut++) {
            const uint32_t version = info_of(type, name).version;
            sandbox_write_bytes(name, (gft_bytes){whole.data, sizes[cut]});
            gft_test_until(info_of(type, name).state == GFT_RESOURCE_STALE);
            assert_contains(info_of(type, name).error, "cut short");
            assert_int_equal(info_of(type, name).version, version);
            sandbox_write_bytes(name, whole);
            gft_test_until(info_of(type, name).state == GFT_RESOURCE_READY);
        }
    }
}

TEST(a_file_that_lacks_only_its_end_loads_with_a_warning_if_there_is_nothing_better) {
    const gft_bytes whole = fixture("gapless.mp3");
    sandbox_write_bytes("a.mp3", (gft_bytes){whole.data, whole.size * 9 / 10});
    engine_start(SET);
    skip_without_mp3();
    assert_in_range(gft_sound_get(gft_sound_load("a.mp3"))->frames, 9000, 11024);
    assert_contains(info_of(gft_type_of(gft_sound), "a.mp3").warnings, "its end is missing");
}

TEST(a_file_past_the_limits_or_of_another_kind_is_refused_by_name) {
    wave_file("nine.wav", (wave_desc){8000, 10, .channels = 9});
    wave_file("fast.wav", (wave_desc){768001, .frames = 10});
    sandbox_write("text.ogg", "This is no sound at all.");
    static uint8_t slow[8192]; // 4,000 frames at 6 Hz
    const gft_bytes file = fixture("ulaw.wav");
    memcpy(slow, file.data, file.size);
    memcpy(slow + 24, &(uint32_t){6}, 4);
    sandbox_write_bytes("slow.wav", (gft_bytes){slow, file.size});
    engine_start(SET);
    assert_contains(info_of(gft_type_of(gft_music), "nine.wav").error, "9 channels");
    assert_contains(info_of(gft_type_of(gft_music), "fast.wav").error, "768000 Hz");
    assert_contains(info_of(gft_type_of(gft_sound), "text.ogg").error, "it is not WAV, AIFF");
    assert_contains(info_of(gft_type_of(gft_sound), "slow.wav").error, "600 seconds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_encoding_decodes_to_its_tone_and_its_length),
        WITH_ENGINE(a_piped_wav_of_any_encoding_loads_as_a_sound_and_as_music),
        WITH_ENGINE(an_mp3_that_states_no_length_is_decoded_to_its_end_and_loops),
        WITH_ENGINE(ogg_files_that_were_joined_and_an_mp3_with_a_padded_tag_are_whole),
        WITH_ENGINE(a_joined_ogg_file_whose_second_part_is_half_written_keeps_the_last_version),
        WITH_ENGINE(vorbis_music_loops_without_a_click_from_its_last_page),
        WITH_ENGINE(music_that_is_cut_plays_with_a_warning_if_there_is_nothing_better),
        WITH_ENGINE(loop_points_are_read_as_frames_or_times_in_any_spelling),
        WITH_ENGINE(loop_points_that_are_no_part_of_the_sound_loop_all_of_it),
        WITH_ENGINE(a_half_written_file_keeps_the_last_good_version),
        WITH_ENGINE(a_file_that_lacks_only_its_end_loads_with_a_warning_if_there_is_nothing_better),
        WITH_ENGINE(a_file_past_the_limits_or_of_another_kind_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(audio));
