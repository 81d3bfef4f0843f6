// Voices. They live by the frames' clock, and each is heard through one of SDL_mixer's channels.
#include "state.h"

// Within this fraction of its range, a sound comes more and more from both sides.
#define NEAR_EARS 0.1f

static audio_voice *voice_at(uint32_t slot) {
    return gft_table_used(&audio->voices, slot) ? &audio->voices.items[slot] : NULL;
}

static void mix(const audio_voice *voice) {
    float volume = audio_fraction(voice->volume) * audio_gain(GFT_BUS_SOUNDS), pan = voice->pan;
    if (voice->range > 0) {
        const gft_vec3 from_ears = gft_quat_rotate(gft_quat_inverse(audio->facing),
                                                   gft_vec3_sub(voice->position, audio->ears));
        const float distance = gft_vec3_length(from_ears);
        const float nearness = audio_fraction(1 - distance / voice->range);
        volume *= nearness * nearness;
        pan += from_ears.x / gft_max(distance, voice->range * NEAR_EARS);
    }
    if (voice->channel >= 0) {
        Mix_Volume(voice->channel, (int)gft_round(volume * MIX_MAX_VOLUME));
        Mix_SetPanning(voice->channel, (Uint8)gft_round(audio_fraction(1 - pan) * 255),
                       (Uint8)gft_round(audio_fraction(1 + pan) * 255));
    }
}

// One that is idle if there is any, or else one that is finishing a sound whose voice has gone.
static int free_channel(void) {
    bool voiced[MIX_CHANNEL_COUNT] = {false};
    for (uint32_t slot = 0; slot < audio->voices.capacity; slot++) {
        const audio_voice *voice = voice_at(slot);
        if (voice && voice->channel >= 0) {
            voiced[voice->channel] = true;
        }
    }
    int found = 0;
    for (int channel = 0; channel < MIX_CHANNEL_COUNT; channel++) {
        found = voiced[channel] ? found : channel;
        if (!voiced[channel] && !Mix_Playing(channel)) {
            break;
        }
    }
    Mix_HaltChannel(found);
    return found;
}

// A loop begins again; anything else goes on from where it had got to.
static void start(audio_voice *voice) {
    const audio_clip *clip = audio_clip_of(voice->sound);
    voice->channel = -1;
    voice->length = clip ? (double)clip->size / MIX_FRAME_SIZE / MIX_RATE : 0;
    const uint64_t skipped =
        voice->loop ? 0 : (uint64_t)(voice->played * MIX_RATE) * MIX_FRAME_SIZE;
    if (clip && skipped < clip->size) {
        voice->channel = free_channel();
        Mix_Chunk *chunk = &audio->chunks[voice->channel];
        *chunk =
            (Mix_Chunk){0, clip->samples + skipped, clip->size - (uint32_t)skipped, MIX_MAX_VOLUME};
        mix(voice);
        Mix_PlayChannel(voice->channel, chunk, voice->loop ? -1 : 0);
    }
}

void audio_stop(gft_voice handle) {
    if (!audio_is_in_reach()) {
        return;
    }
    const audio_voice *voice = gft_table_get(&audio->voices, handle);
    if (voice && voice->channel >= 0) {
        Mix_HaltChannel(voice->channel);
    }
    gft_table_remove(&audio->voices, handle);
}

static void stop_oldest(void) {
    gft_handle oldest = {0};
    for (uint32_t slot = 0; slot < audio->voices.capacity; slot++) {
        const audio_voice *voice = voice_at(slot);
        if (voice && !voice->loop &&
            (gft_is_null(oldest) || voice->played > audio->voices.items[oldest.index].played)) {
            oldest = gft_table_handle(&audio->voices, slot);
        }
    }
    audio_stop(gft_handle_as(gft_voice, oldest));
}

gft_voice audio_play(gft_sound sound, const gft_voice_desc *given) {
    gft_voice_desc desc;
    gft_desc_copy(gft_voice_desc, &desc, given);
    if (!audio_is_in_reach() ||
        gft_resource->info(gft_handle_of(sound)).state == GFT_RESOURCE_MISSING) {
        return (gft_voice){0};
    }
    if (audio->voices.count == GFT_MAX_VOICES) {
        stop_oldest();
    }
    const gft_handle handle =
        audio->voices.count < GFT_MAX_VOICES ? gft_table_add(&audio->voices) : (gft_handle){0};
    audio_voice *voice = gft_table_get(&audio->voices, handle);
    if (voice) {
        *voice = (audio_voice){.sound = sound,
                               .owner = gft_host->caller(),
                               .volume = desc.volume == 0 ? 1 : desc.volume,
                               .pan = desc.pan,
                               .loop = desc.loop,
                               .range = desc.range,
                               .position = desc.position};
        start(voice);
    }
    return gft_handle_as(gft_voice, handle);
}

bool audio_playing(gft_voice handle) {
    return gft_table_has(&audio->voices, handle);
}

void audio_set_volume(gft_voice handle, float volume) {
    audio_voice *voice = gft_table_get(&audio->voices, handle);
    if (voice) {
        voice->volume = volume;
    }
}

void audio_set_pan(gft_voice handle, float pan) {
    audio_voice *voice = gft_table_get(&audio->voices, handle);
    if (voice) {
        voice->pan = pan;
    }
}

void audio_set_position(gft_voice handle, gft_vec3 position) {
    audio_voice *voice = gft_table_get(&audio->voices, handle);
    if (voice) {
        voice->position = position;
    }
}

void audio_advance_voices(void) {
    for (uint32_t slot = 0; slot < audio->voices.capacity; slot++) {
        audio_voice *voice = voice_at(slot);
        if (!voice) {
            continue;
        }
        const gft_handle handle = gft_table_handle(&audio->voices, slot);
        voice->played += gft_frame->time()->real_dt;
        if (!voice->loop && voice->played >= voice->length) {
            gft_table_remove(&audio->voices, handle);
        } else if (voice->loop && !gft_host->module_name(voice->owner)) {
            audio_stop(gft_handle_as(gft_voice, handle));
        } else {
            mix(voice);
        }
    }
}

bool audio_is_voiced(gft_sound sound) {
    for (uint32_t slot = 0; slot < audio->voices.capacity; slot++) {
        const audio_voice *voice = voice_at(slot);
        if (voice && gft_same(voice->sound, sound)) {
            return true;
        }
    }
    return false;
}

void audio_restart_voices(gft_sound sound) {
    for (uint32_t slot = 0; slot < audio->voices.capacity; slot++) {
        audio_voice *voice = voice_at(slot);
        if (voice && gft_same(voice->sound, sound)) {
            start(voice);
        }
    }
}
