// WAV files, and the silence that stands in for a bad one.
// Labels: arm64
#include "support/engine.h"

#include <graft/graft.h>

#define SET "{'modules': ['memory', 'resource', 'sound']}"

// One stereo frame at 8 kHz, after a chunk of odd size. Returns the file's size.
static size_t make_wave(uint8_t file[64], uint8_t format, uint8_t width, const char *samples) {
    static const uint8_t header[] =
        "RIFF\0\0\0\0WAVEnote\1\0\0\0x\0fmt \20\0\0\0?\0\2\0\x40\x1f\0\0\0\0\0\0\0\0?\0data?\0\0";
    memcpy(file, header, sizeof header);
    file[30] = format;
    file[44] = (uint8_t)(8 * width);
    file[50] = (uint8_t)(2 * width);
    memcpy(file + sizeof header, samples, 2 * (size_t)width);
    return sizeof header + 2 * (size_t)width;
}

TEST(every_sample_format_gives_the_same_values) {
    engine_start(SET);
    const char *const samples[] = {"\0\xc0", "\0\x80\0\x40", "\0\0\x80\0\0\x40",
                                   "\0\0\0\x80\0\0\0\x40", "\0\0\x80\xbf\0\0\0\x3f"};
    for (uint8_t i = 0; i < 5; i++) {
        uint8_t file[64];
        const char *name = sandbox_format("%d.wav", i);
        sandbox_write_bytes(name,
                            (gft_bytes){file, make_wave(file, i < 4 ? 1 : 3,
                                                        (uint8_t)(i < 4 ? i + 1 : 4), samples[i])});
        const gft_sound_data *sound = gft_sound_get(gft_sound_load(name));
        assert_int_equal(sound->frames, 1);
        assert_int_equal(sound->channels, 2);
        assert_int_equal(sound->rate, 8000);
        assert_near(sound->samples[0], -1, 0);
        assert_near(sound->samples[1], 0.5, 0);
    }
}

static void assert_silent(const char *name) {
    const gft_sound handle = gft_sound_load(name);
    const gft_sound_data *sound = gft_sound_get(handle);
    assert_int_equal(gft_resource->info(gft_handle_of(handle)).state, GFT_RESOURCE_FAILED);
    assert_int_equal(sound->frames * sound->channels, 4800);
    for (uint32_t i = 0; i < sound->frames; i++) {
        assert_near(sound->samples[i], 0, 0);
    }
}

TEST(a_missing_cut_or_compressed_file_is_silence) {
    engine_start(SET);
    gft_test_step(1);
    assert_silent("absent.wav");
    uint8_t file[64];
    for (size_t size = make_wave(file, 1, 2, "abcd"); size--;) {
        const char *name = sandbox_format("%zu.wav", size);
        sandbox_write_bytes(name, (gft_bytes){file, size});
        assert_silent(name);
    }
    assert_contains(gft_test_log(), "cut short");
    sandbox_write_bytes("adpcm.wav", (gft_bytes){file, make_wave(file, 2, 2, "abcd")});
    assert_silent("adpcm.wav");
    assert_contains(gft_test_log(), "save it as PCM");
}

static const gft_sound_data *load_bytes(const char *name, const uint8_t *file, size_t size) {
    sandbox_write_bytes(name, (gft_bytes){file, size});
    return gft_sound_get(gft_sound_load(name));
}

TEST(a_wav_that_was_written_to_a_pipe_has_all_that_follows_its_header) {
    engine_start(SET);
    const uint32_t sizes[] = {0xffffffff, 0x7ffff000, 0x80000000, 0};
    for (size_t i = 0; i < GFT_COUNT(sizes); i++) {
        uint8_t file[64];
        const size_t size = make_wave(file, 1, 2, "\0\x80\0\x40");
        memcpy(file + 50, &sizes[i], sizeof sizes[i]);
        const gft_sound_data *sound = load_bytes(sandbox_format("%zu.wav", i), file, size);
        assert_int_equal(sound->frames, 1);
        assert_near(sound->samples[1], 0.5, 0);
    }
}

TEST(a_wav_whose_size_is_yet_to_be_filled_in_keeps_the_last_good_version) {
    engine_start(SET);
    uint8_t file[64];
    load_bytes("a.wav", file, make_wave(file, 1, 2, "\0\x80\0\x40"));
    const size_t size = make_wave(file, 1, 2, "abcd");
    file[50] = 0;
    sandbox_write_bytes("a.wav", (gft_bytes){file, size});
    assert_contains(gft_test_await_news("resource.failed"), "still being written");
    assert_near(gft_sound_get(gft_sound_load("a.wav"))->samples[1], 0.5, 0);
}

TEST(the_first_loop_of_a_sampler_chunk_gives_the_loop_points) {
    engine_start(SET);
    const uint32_t sampler[17] = {0x6c706d73, 60, [9] = 1, [13] = 100, 199}; // "smpl"
    uint8_t file[64 + sizeof sampler];
    const size_t size = make_wave(file, 1, 2, "abcd");
    memcpy(file + size, sampler, sizeof sampler);
    const gft_sound_data *sound = load_bytes("a.wav", file, size + sizeof sampler);
    assert_int_equal(sound->loop.start, 100);
    assert_int_equal(sound->loop.end, 200);
    assert_int_equal(load_bytes("none.wav", file, size)->loop.end, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(every_sample_format_gives_the_same_values),
        WITH_ENGINE(a_missing_cut_or_compressed_file_is_silence),
        WITH_ENGINE(a_wav_that_was_written_to_a_pipe_has_all_that_follows_its_header),
        WITH_ENGINE(a_wav_whose_size_is_yet_to_be_filled_in_keeps_the_last_good_version),
        WITH_ENGINE(the_first_loop_of_a_sampler_chunk_gives_the_loop_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource));
