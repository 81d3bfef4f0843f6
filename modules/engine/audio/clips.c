// Sounds, converted to the mix's format when they are first played and whenever they change.
#include "state.h"

enum { MOST_CHANNELS = 8 };

// Adds silence until `size` bytes can be taken. SDL_AudioStreamFlush leaves the end of a sound
// behind in the resampler.
static bool push_through(SDL_AudioStream *stream, uint32_t channels, uint32_t size) {
    enum { FRAMES = 256 };
    static const float silence[FRAMES * MOST_CHANNELS] = {0};
    while ((uint32_t)SDL_AudioStreamAvailable(stream) < size) {
        if (SDL_AudioStreamPut(stream, silence, (int)(sizeof(float) * FRAMES * channels)) != 0) {
            return false;
        }
    }
    return true;
}

static bool convert(const gft_sound_data *sound, audio_clip *clip, gft_error *error) {
    if (sound->channels > MOST_CHANNELS || sound->frames / sound->rate >= LONGEST_CLIP_SECONDS ||
        (uint64_t)sound->frames * sound->channels > INT32_MAX / sizeof(float)) {
        return gft_fail(error, "the limits are %d channels and %d seconds; play it as music",
                        MOST_CHANNELS, LONGEST_CLIP_SECONDS);
    }
    SDL_AudioStream *stream = SDL_NewAudioStream(AUDIO_F32SYS, (Uint8)sound->channels,
                                                 (int)sound->rate, AUDIO_F32SYS, 2, MIX_RATE);
    const size_t given = (size_t)sound->frames * sound->channels * sizeof(float);
    const uint32_t frames = (uint32_t)((uint64_t)sound->frames * MIX_RATE / sound->rate);
    clip->size = (frames ? frames : 1) * MIX_FRAME_SIZE;
    if (!stream || SDL_AudioStreamPut(stream, sound->samples, (int)given) != 0 ||
        !push_through(stream, sound->channels, clip->size)) {
        SDL_FreeAudioStream(stream);
        return gft_fail(error, "%s", SDL_GetError());
    }
    clip->samples = gft_new(audio->heap, uint8_t, clip->size);
    if (clip->samples) {
        SDL_AudioStreamGet(stream, clip->samples, (int)clip->size);
    }
    SDL_FreeAudioStream(stream);
    return clip->samples || gft_fail(error, "out of memory");
}

static void empty(audio_clip *clip) {
    for (int channel = 0; clip->samples && channel < MIX_CHANNEL_COUNT; channel++) {
        if ((uintptr_t)audio->chunks[channel].abuf - (uintptr_t)clip->samples < clip->size) {
            Mix_HaltChannel(channel);
            audio->chunks[channel] = (Mix_Chunk){0};
        }
    }
    gft_free(audio->heap, clip->samples, clip->size);
    clip->samples = NULL;
}

static void fill(audio_clip *clip) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(clip->sound));
    const gft_sound_data *sound = gft_sound_get(clip->sound);
    gft_error error = {"the set needs the sound module"};
    clip->version = info.version;
    if (!sound || !convert(sound, clip, &error)) {
        gft_log_error("cannot play %s: %s", info.path, error.message);
    }
}

const audio_clip *audio_clip_of(gft_sound sound) {
    audio_clip *clip = gft_map_put(&audio->clips, gft_handle_key(sound));
    if (clip && gft_is_null(clip->sound)) {
        clip->sound = sound;
        fill(clip);
    }
    return clip && clip->samples ? clip : NULL;
}

void audio_refill_clip(audio_clip *clip) {
    empty(clip);
    fill(clip);
}

void audio_remove_clip(audio_clip *clip) {
    empty(clip);
    gft_map_remove(&audio->clips, gft_handle_key(clip->sound));
}

void audio_free_clips(void) {
    for (uint32_t slot = 0; slot < audio->clips.capacity; slot++) {
        if (gft_map_used(&audio->clips, slot)) {
            empty(&audio->clips.items[slot]);
        }
    }
}
