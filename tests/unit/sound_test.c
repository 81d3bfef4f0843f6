// WAV files, and the silence that stands in for a bad one.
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
    engine_step(1);
    assert_silent("absent.wav");
    uint8_t file[64];
    for (size_t size = make_wave(file, 1, 2, "abcd"); size--;) {
        const char *name = sandbox_format("%zu.wav", size);
        sandbox_write_bytes(name, (gft_bytes){file, size});
        assert_silent(name);
    }
    assert_contains(engine_log(), "cut short");
    sandbox_write_bytes("adpcm.wav", (gft_bytes){file, make_wave(file, 2, 2, "abcd")});
    assert_silent("adpcm.wav");
    assert_contains(engine_log(), "save it as PCM");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(every_sample_format_gives_the_same_values),
        WITH_ENGINE(a_missing_cut_or_compressed_file_is_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource));
