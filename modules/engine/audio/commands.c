// Carries out the calls of gft_audio. Those from a parallel loop wait until it is over, and then go
// in the order of its blocks, so that nothing depends on which thread came first.
#include "state.h"

#include <graft/jobs.h>

#include <stdlib.h>

static void carry_out(const audio_command *command) {
    const audio_voice *given = &command->voice;
    audio_voice stale = {0};
    audio_voice *voice = voice_of(given->handle);
    voice = voice ? voice : &stale;
    switch (command->verb) {
    case AUDIO_PLAY:
        voice_add(*given);
        break;
    case AUDIO_STOP:
        voice_stop(given->handle);
        break;
    case AUDIO_FADE_TO:
        voice->fade = (audio_fade){.from = fade_volume(&voice->fade, audio_fraction(voice->volume)),
                                   .seconds = audio_fade_seconds(command->fade)};
        voice->volume = given->volume;
        break;
    case AUDIO_FADE_IN:
        voice->fade = (audio_fade){.seconds = audio_fade_seconds(command->fade)};
        break;
    case AUDIO_FADE_OUT:
        audio_end_within(&voice->is_ending, &voice->ending, audio_fade_seconds(command->fade));
        break;
    case AUDIO_SET_PITCH:
        voice->pitch = audio_pitch(given->pitch);
        break;
    case AUDIO_SET_PAN:
        voice->pan = given->pan;
        break;
    case AUDIO_SET_POSITION:
        voice->position = given->position;
        break;
    case AUDIO_SET_LISTENER:
        audio->is_listener_set = true;
        audio->ears = given->position;
        audio->facing = gft_quat_normalize(command->rotation);
        break;
    case AUDIO_SET_BUS_VOLUME:
        audio->buses[command->bus] = audio_fraction(given->volume);
        break;
    case AUDIO_PLAY_MUSIC:
        music_play(command->music, given->owner, command->once, command->fade);
        break;
    case AUDIO_STOP_MUSIC:
        music_stop(command->fade);
        break;
    case AUDIO_PAUSE_MUSIC:
        music_pause(command->paused);
        break;
    }
}

static int by_place(const void *left, const void *right) {
    const audio_command *a = left, *b = right;
    if (a->loop != b->loop) {
        return a->loop < b->loop ? -1 : 1;
    }
    return a->block != b->block ? (a->block < b->block ? -1 : 1)
                                : (a->number > b->number) - (a->number < b->number);
}

void audio_catch_up(void) {
    audio_backlog *backlog = &audio->backlog;
    const uint32_t count = backlog->commands.count;
    if (!count) {
        return;
    }
    backlog->commands.count = 0;
    qsort(backlog->commands.items, count, sizeof(audio_command), by_place);
    for (uint32_t i = 0; i < count; i++) {
        carry_out(&backlog->commands.items[i]);
    }
    gft_map_free(&backlog->outlooks);
    gft_map_free(&backlog->stops);
}

static uint64_t stop_key(gft_voice handle, gft_loop_position position) {
    return gft_hash_add(gft_hash_mix(gft_handle_key(handle)), position.block);
}

// Under the lock. False if memory ran out.
static bool add_to_backlog(audio_command command, gft_loop_position position) {
    audio_backlog *backlog = &audio->backlog;
    command.loop = position.loop;
    command.block = position.block;
    command.number = backlog->commands.count;
    if (!gft_array_push(&backlog->commands, command)) {
        return false;
    }
    if (command.verb != AUDIO_PLAY && command.verb != AUDIO_STOP) {
        return true;
    }
    audio_outlook *outlook = gft_map_put(&backlog->outlooks, gft_handle_key(command.voice.handle));
    if (outlook && command.verb == AUDIO_PLAY) {
        outlook->started = true;
        return true;
    }
    if (outlook && !outlook->stopped_in) {
        outlook->stopped_in = position.loop;
    }
    return outlook && gft_map_put(&backlog->stops, stop_key(command.voice.handle, position));
}

void audio_submit(audio_command command) {
    if (!gft_in_shared_loop()) {
        audio_catch_up();
        carry_out(&command);
        return;
    }
    const gft_loop_position position = gft_jobs->position();
    gft_platform->lock(audio->backlog.lock);
    const bool added = add_to_backlog(command, position);
    gft_platform->unlock(audio->backlog.lock);
    if (!added) {
        gft_log_error("a call for sound from a parallel loop was lost: out of memory");
    }
}

// A handle is a hash of when and where the voice was started. With the owner's name in it, a
// restored voice cannot have the handle of one that a module outside the save is playing.
static gft_voice make_handle(const char *owner, uint32_t block, uint32_t number) {
    uint64_t hash = gft_hash_add(gft_hash_text(owner ? owner : ""), audio->rounds);
    gft_voice handle;
    do {
        hash = gft_hash_mix(gft_hash_add(hash, (uint64_t)block << 32 | number));
        handle = (gft_voice){(uint32_t)hash, (uint32_t)(hash >> 32) | 1};
    } while (voice_of(handle));
    return handle;
}

static gft_voice make_handle_in_loop(const char *owner) {
    audio_backlog *backlog = &audio->backlog;
    const gft_loop_position position = gft_jobs->position();
    gft_platform->lock(backlog->lock);
    if (backlog->loop != position.loop) {
        backlog->loop = position.loop;
        gft_map_free(&backlog->starts);
        audio->rounds++;
    }
    uint32_t *starts = gft_map_put(&backlog->starts, position.block);
    const gft_voice handle =
        starts ? make_handle(owner, position.block, (*starts)++) : (gft_voice){0};
    gft_platform->unlock(backlog->lock);
    return handle;
}

gft_voice audio_submit_voice(audio_voice voice) {
    const char *owner = gft_host->module_name(voice.owner);
    if (gft_in_shared_loop()) {
        voice.handle = make_handle_in_loop(owner);
    } else {
        audio_catch_up();
        audio->rounds++;
        voice.handle = make_handle(owner, 0, 0);
    }
    if (!gft_is_null(voice.handle)) {
        audio_submit((audio_command){.verb = AUDIO_PLAY, .voice = voice});
    }
    return audio_playing(voice.handle) ? voice.handle : (gft_voice){0};
}

// A block knows of earlier loops' calls and of its own, but not of those of blocks beside it.
bool audio_playing(gft_voice handle) {
    if (!gft_in_shared_loop()) {
        audio_catch_up();
        return voice_of(handle) != NULL;
    }
    audio_backlog *backlog = &audio->backlog;
    const gft_loop_position position = gft_jobs->position();
    gft_platform->lock(backlog->lock);
    const audio_outlook *found = gft_map_get(&backlog->outlooks, gft_handle_key(handle));
    const audio_outlook outlook = found ? *found : (audio_outlook){0};
    const bool stopped =
        outlook.stopped_in && (outlook.stopped_in < position.loop ||
                               gft_map_get(&backlog->stops, stop_key(handle, position)));
    gft_platform->unlock(backlog->lock);
    return !stopped && (outlook.started || voice_of(handle));
}
