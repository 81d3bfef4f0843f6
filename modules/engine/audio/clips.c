// Makes a track of each sound when it is first played, and again whenever it changes.
#include "decoding/decoding.h"
#include "state.h"

// A voice's length is a whole number of frames at this rate, whatever the device's. Recordings
// depend on that, since it decides the frame in which a voice ends.
enum { LENGTH_RATE = 48000 };

static bool check_sound(const gft_sound_data *sound, gft_error *error) {
    if (!sound) {
        gft_fail(error, "the set needs the sound module");
        return false;
    }
    if (sound->channels == 0 || sound->rate == 0) {
        return gft_fail(error, "its loader gave it %u channels at %u Hz, and neither may be 0",
                        sound->channels, sound->rate);
    }
    if (sound->channels > MOST_CHANNELS || sound->frames / sound->rate >= LONGEST_SOUND_SECONDS) {
        return gft_fail(
            error, "the limits are %d channels and %d seconds; mix it down, or play it as music",
            MOST_CHANNELS, LONGEST_SOUND_SECONDS);
    }
    return true;
}

static void fill(audio_clip *clip) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(clip->sound));
    const gft_sound_data *sound = gft_sound_get(clip->sound);
    gft_error error = {"out of memory"};
    const bool is_playable = check_sound(sound, &error);
    track *made = is_playable && audio->output ? track_of_sound(audio->heap, sound) : NULL;
    if (!is_playable || (audio->output && !made)) {
        gft_log_error("cannot play %s: %s", info.path, error.message);
    }
    const uint64_t frames = is_playable ? (uint64_t)sound->frames * LENGTH_RATE / sound->rate : 0;
    clip->length = is_playable ? (double)SDL_max(frames, 1) / LENGTH_RATE : 0;
    clip->version = info.version;
    // A swap of a loader's module loads its files again, which is no reason to begin a loop again.
    if (made && clip->track && track_equals(made, clip->track)) {
        track_release(made);
    } else {
        track_release(clip->track);
        clip->track = made;
    }
}

const audio_clip *clip_of(gft_sound sound) {
    audio_clip *clip = gft_map_get(&audio->clips, gft_handle_key(sound));
    if (!clip && gft_resource->info(gft_handle_of(sound)).state != GFT_RESOURCE_MISSING) {
        clip = gft_map_put(&audio->clips, gft_handle_key(sound));
    }
    if (clip && gft_is_null(clip->sound)) {
        clip->sound = sound;
        fill(clip);
    }
    if (clip) {
        clip->is_in_use = true;
    }
    return clip;
}

void clips_follow(void) {
    for (uint32_t slot = 0; slot < audio->clips.capacity; slot++) {
        if (!gft_map_used(&audio->clips, slot)) {
            continue;
        }
        audio_clip *clip = &audio->clips.items[slot];
        const gft_resource_info info = gft_resource->info(gft_handle_of(clip->sound));
        const bool was_in_use = clip->is_in_use;
        clip->is_in_use = false;
        if (info.state != GFT_RESOURCE_MISSING && info.version != clip->version) {
            fill(clip);
        } else if (info.state == GFT_RESOURCE_MISSING && !was_in_use) {
            track_release(clip->track);
            gft_map_remove(&audio->clips, gft_handle_key(clip->sound));
        }
    }
}

void clips_free(void) {
    for (uint32_t slot = 0; slot < audio->clips.capacity; slot++) {
        if (gft_map_used(&audio->clips, slot)) {
            track_release(audio->clips.items[slot].track);
        }
    }
    gft_map_free(&audio->clips);
}
