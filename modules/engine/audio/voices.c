// Voices. They live by the frames' clock, and each is heard through one of SDL_mixer's channels.
#include "state.h"

// Within this fraction of its range, a sound comes more and more from both sides.
#define NEAR_EARS 0.1f

audio_voice *audio_voice_of(gft_voice handle) {
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        if (gft_same(audio->voices.items[i].handle, handle)) {
            return &audio->voices.items[i];
        }
    }
    return NULL;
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
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        const audio_voice *voice = &audio->voices.items[i];
        if (voice->channel >= 0) {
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
    voice->channel = -1;
    if (!gft_map_get(&audio->clips, gft_handle_key(voice->sound)) &&
        gft_resource->info(gft_handle_of(voice->sound)).state == GFT_RESOURCE_MISSING) {
        return; // a keyframe has brought back a voice that had outlived its sound
    }
    const audio_clip *clip = audio_clip_of(voice->sound);
    voice->length = clip ? (double)clip->size / MIX_FRAME_SIZE / MIX_RATE : 0;
    const double played =
        voice->loop || !(voice->played > 0) ? 0 : SDL_min(voice->played, LONGEST_CLIP_SECONDS);
    const uint64_t skipped = (uint64_t)(played * MIX_RATE) * MIX_FRAME_SIZE;
    if (clip && skipped < clip->size && audio_is_heard() && !audio->muted && !voice->silent) {
        voice->channel = free_channel();
        Mix_Chunk *chunk = &audio->chunks[voice->channel];
        *chunk =
            (Mix_Chunk){0, clip->samples + skipped, clip->size - (uint32_t)skipped, MIX_MAX_VOLUME};
        mix(voice);
        Mix_PlayChannel(voice->channel, chunk, voice->loop ? -1 : 0);
    }
}

void audio_stop_voice(gft_voice handle) {
    const audio_voice *voice = audio_voice_of(handle);
    if (voice && voice->channel >= 0) {
        Mix_HaltChannel(voice->channel);
    }
    if (voice) {
        gft_array_remove(&audio->voices, (uint32_t)(voice - audio->voices.items));
    }
}

void audio_add_voice(audio_voice voice) {
    if (gft_resource->info(gft_handle_of(voice.sound)).state == GFT_RESOURCE_MISSING) {
        return;
    }
    for (uint32_t i = 0; audio->voices.count == GFT_MAX_VOICES && i < GFT_MAX_VOICES; i++) {
        if (!audio->voices.items[i].loop) {
            audio_stop_voice(audio->voices.items[i].handle);
        }
    }
    voice.channel = -1;
    if (audio->voices.count < GFT_MAX_VOICES && gft_array_push(&audio->voices, voice)) {
        start(&gft_array_last(&audio->voices));
    }
}

void audio_advance_voices(void) {
    for (uint32_t i = audio->voices.count; i-- > 0;) {
        audio_voice *voice = &audio->voices.items[i];
        voice->played += gft_frame->time()->real_dt;
        if (!voice->loop && voice->played >= voice->length) {
            gft_array_remove(&audio->voices, i);
        } else if (voice->loop && !gft_host->module_name(voice->owner)) {
            audio_stop_voice(voice->handle);
        } else if (voice->loop && voice->silent) {
            voice->silent = false;
            start(voice);
        } else {
            mix(voice);
        }
    }
}

void audio_mute_voices(void) {
    Mix_HaltChannel(-1);
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        audio->voices.items[i].channel = -1;
    }
}

void audio_unmute_voices(void) {
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        start(&audio->voices.items[i]);
    }
}

static bool is_voiced(gft_sound sound) {
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        if (gft_same(audio->voices.items[i].sound, sound)) {
            return true;
        }
    }
    return false;
}

static void restart_voices(gft_sound sound) {
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        if (gft_same(audio->voices.items[i].sound, sound)) {
            start(&audio->voices.items[i]);
        }
    }
}

void audio_follow_clips(void) {
    for (uint32_t slot = 0; slot < audio->clips.capacity; slot++) {
        if (!gft_map_used(&audio->clips, slot)) {
            continue;
        }
        audio_clip *clip = &audio->clips.items[slot];
        const gft_sound sound = clip->sound;
        const gft_resource_info info = gft_resource->info(gft_handle_of(sound));
        if (info.state != GFT_RESOURCE_MISSING && info.version != clip->version) {
            audio_refill_clip(clip);
            restart_voices(sound);
        } else if (info.state == GFT_RESOURCE_MISSING && !is_voiced(sound)) {
            audio_remove_clip(clip);
        }
    }
}
