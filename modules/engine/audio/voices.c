// Voices. They live by the frames' clock, and each is heard through one of the mixer's channels.
#include "mixing/samples.h"
#include "state.h"

audio_voice *voice_of(gft_voice handle) {
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        if (gft_same(audio->voices.items[i].handle, handle)) {
            return &audio->voices.items[i];
        }
    }
    return NULL;
}

void voice_stop(gft_voice handle) {
    const audio_voice *voice = voice_of(handle);
    if (voice) {
        channel_stop(voice->channel);
        gft_array_remove(&audio->voices, (uint32_t)(voice - audio->voices.items));
    }
}

void voice_add(audio_voice voice) {
    if (gft_resource->info(gft_handle_of(voice.sound)).state == GFT_RESOURCE_MISSING) {
        return;
    }
    for (uint32_t i = 0; audio->voices.count == GFT_MAX_VOICES && i < GFT_MAX_VOICES; i++) {
        if (!audio->voices.items[i].loop) {
            voice_stop(audio->voices.items[i].handle);
        }
    }
    if (audio->voices.count < GFT_MAX_VOICES) {
        const audio_clip *clip = clip_of(voice.sound);
        voice.length = clip ? clip->length : 0;
        voice.channel = 0;
        audio->voices.items[audio->voices.count++] = voice;
    }
}

// A loop begins again; anything else goes on from where it had got to.
static int start_channel(const audio_voice *voice, track *t, bool replaces) {
    const int64_t first = voice->loop ? 0 : samples_in(voice->played, t->rate);
    return channel_start((channel_control){.track = t,
                                           .first_frame = first,
                                           .loop = voice->loop,
                                           .joins_late = replaces || first > 0,
                                           .bus = GFT_BUS_SOUNDS});
}

static void follow_with_channel(audio_voice *voice, track *t, const audio_listener *listener) {
    const channel_control *before = channel_of(voice->channel);
    const bool is_outdated = before && before->track != t;
    // A restoration can take back a fade that the mixer has finished already.
    const bool is_revived = !before && voice->loop && !voice->is_ending;
    if (is_outdated || is_revived) {
        channel_stop(voice->channel);
        voice->channel = 0;
    }
    if (t && voice->channel == 0) {
        voice->channel = start_channel(voice, t, is_outdated);
    }
    channel_control *control = channel_of(voice->channel);
    if (control) {
        control->pitch = audio_pitch(voice->pitch);
        control->volume = audio_fraction(voice->volume);
        control->fade = voice->fade;
        control->sides = listener_hear(listener, voice->position, voice->range, voice->pan);
        control->is_ending = voice->is_ending;
        control->ending = voice->ending;
    }
}

void voices_follow(const audio_listener *listener) {
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        audio_voice *voice = &audio->voices.items[i];
        // There is none if a keyframe has brought back a voice that had outlived its sound.
        const audio_clip *clip = clip_of(voice->sound);
        voice->length = clip ? clip->length : voice->length;
        if (clip && listener && (voice->loop || !voice->silent)) {
            follow_with_channel(voice, clip->track, listener);
        }
    }
}

void voices_advance(float dt) {
    for (uint32_t i = audio->voices.count; i-- > 0;) {
        audio_voice *voice = &audio->voices.items[i];
        voice->played += (double)dt * audio_pitch(voice->pitch);
        voice->fade.elapsed += dt;
        voice->ending.elapsed += dt;
        const bool has_faded = voice->is_ending && fade_is_over(&voice->ending);
        if (has_faded || (!voice->loop && voice->played >= voice->length)) {
            gft_array_remove(&audio->voices, i); // the mixer is a little behind, and finishes it
        } else if (voice->loop && !gft_host->module_name(voice->owner)) {
            voice_stop(voice->handle);
        }
    }
}
