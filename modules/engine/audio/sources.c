// Plays the world's gft_sound_source components. It only reads the world, so they decide nothing in
// it. Every source keeps time, but only the loudest are mixed.
#include "mixing/samples.h"
#include "state.h"

#include <graft/scene.h>

// For one that is removed, or makes way for a louder one.
#define FADE_OUT_SECONDS 0.05f
// One that is mixed counts as so much louder, or two that are alike would keep changing places.
#define ADVANTAGE_OF_MIXED 1.25f

// A source that could be heard in this frame.
typedef struct candidate {
    gft_entity entity;
    float loudness;
    float volume;
    float pitch;
    gft_vec2 sides;
    double played; // before this frame
} candidate;

// The loudest first.
typedef struct ranking {
    candidate items[GFT_MAX_VOICES];
    uint32_t count;
} ranking;

static audio_source *source_of(gft_entity entity) {
    return gft_map_get(&audio->sources, gft_handle_key(entity));
}

static void release_channel(audio_source *source) {
    channel_control *control = channel_of(source->channel);
    if (control) {
        audio_end_within(&control->is_ending, &control->ending, FADE_OUT_SECONDS);
    }
    source->channel = 0;
}

static void rank(ranking *best, candidate entry) {
    if (best->count == GFT_MAX_VOICES) {
        const candidate *last = &best->items[GFT_MAX_VOICES - 1];
        const bool is_louder = entry.loudness > last->loudness;
        release_channel(source_of(is_louder ? last->entity : entry.entity));
        if (!is_louder) {
            return;
        }
        best->count--;
    }
    uint32_t at = best->count++;
    for (; at > 0 && best->items[at - 1].loudness < entry.loudness; at--) {
        best->items[at] = best->items[at - 1];
    }
    best->items[at] = entry;
}

// A loop that is turned off plays on to the sound's end from where it is.
static void change_looping(audio_source *source, bool loop) {
    const audio_clip *clip = source->loop ? clip_of(source->sound) : NULL;
    if (clip && clip->track) {
        const track *t = clip->track;
        source->played =
            (double)samples_wrap(t->loop, (uint64_t)samples_in(source->played, t->rate)) / t->rate;
    }
    channel_stop(source->channel);
    source->channel = 0;
    source->loop = loop;
}

// NULL if it is silent, or memory ran out.
static audio_source *follow_component(gft_entity entity, const gft_sound_source *component) {
    const bool is_on = component->enabled && !gft_is_null(component->sound);
    audio_source *source = is_on ? gft_map_put(&audio->sources, gft_handle_key(entity)) : NULL;
    if (!source) {
        return NULL;
    }
    if (!gft_same(source->sound, component->sound)) {
        release_channel(source);
        *source = (audio_source){entity, component->sound, .loop = component->loop};
    } else if (source->loop != component->loop) {
        change_looping(source, component->loop);
    }
    source->is_seen = true;
    return source;
}

static void consider(ranking *best, audio_source *source, const gft_sound_source *component,
                     gft_vec2 sides) {
    const float volume = audio_fraction(component->volume);
    const float loudness = volume * gft_max(sides.x, sides.y);
    const audio_clip *clip = loudness > 0 && !source->loop ? clip_of(source->sound) : NULL;
    const bool has_ended = clip && source->played >= clip->length && !channel_of(source->channel);
    if (loudness == 0 || has_ended) {
        release_channel(source);
        return;
    }
    rank(best, (candidate){.entity = source->entity,
                           .loudness = loudness * (source->channel ? ADVANTAGE_OF_MIXED : 1),
                           .volume = volume,
                           .pitch = audio_pitch(component->pitch),
                           .sides = sides,
                           .played = source->played});
}

static void follow_rows(const gft_block *rows, const audio_listener *listener, float dt,
                        ranking *best) {
    const gft_sound_source *components = gft_column(rows, gft_sound_source, 0);
    const gft_world_transform *worlds = gft_column(rows, gft_world_transform, 1);
    for (uint32_t i = 0; i < rows->count; i++) {
        const gft_sound_source *component = &components[i];
        audio_source *source = follow_component(rows->entities[i], component);
        if (source && listener) {
            const gft_vec3 place = worlds ? gft_affine_position(&worlds[i].matrix) : (gft_vec3){0};
            consider(best, source, component,
                     listener_hear(listener, place, worlds ? component->range : 0, 0));
        }
        // One whose file is still loading waits for it, so that its beginning is not lost.
        if (source &&
            (source->played > 0 || gft_resource_has_loaded(gft_handle_of(source->sound)))) {
            source->played += (double)dt * audio_pitch(component->pitch);
        }
    }
}

static void mix(const candidate *chosen) {
    audio_source *source = source_of(chosen->entity);
    const audio_clip *clip =
        gft_resource_has_loaded(gft_handle_of(source->sound)) ? clip_of(source->sound) : NULL;
    track *t = clip ? clip->track : NULL;
    const channel_control *before = channel_of(source->channel);
    if (before && before->track != t) {
        channel_stop(source->channel);
        source->channel = 0;
    }
    if (t && source->channel == 0) {
        const int64_t first = samples_in(chosen->played, t->rate);
        source->channel = channel_start((channel_control){.track = t,
                                                          .first_frame = first,
                                                          .loop = source->loop,
                                                          .joins_late = first > 0,
                                                          .bus = GFT_BUS_SOUNDS});
    }
    channel_control *control = channel_of(source->channel);
    if (control) {
        control->pitch = chosen->pitch;
        control->volume = chosen->volume;
        control->sides = chosen->sides;
    }
}

static void remove_unseen(void) {
    for (uint32_t slot = 0; slot < audio->sources.capacity; slot++) {
        // A removal may move another source into the slot.
        while (gft_map_used(&audio->sources, slot) && !audio->sources.items[slot].is_seen) {
            release_channel(&audio->sources.items[slot]);
            gft_map_remove(&audio->sources, audio->sources.keys[slot]);
        }
    }
    for (uint32_t slot = 0; slot < audio->sources.capacity; slot++) {
        if (gft_map_used(&audio->sources, slot)) {
            audio->sources.items[slot].is_seen = false;
        }
    }
}

void sources_follow(const audio_listener *listener, float dt) {
    ranking best;
    best.count = 0;
    if (gft_ecs) {
        const gft_term terms[] = {GFT_TERM(READ, gft_sound_source),
                                  GFT_TERM(MAYBE_READ, gft_world_transform)};
        const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
        for (gft_block rows = {0}; gft_ecs->next(query, &rows);) {
            follow_rows(&rows, listener, dt, &best);
        }
    }
    for (uint32_t i = 0; i < best.count; i++) {
        mix(&best.items[i]);
    }
    remove_unseen();
}

void sources_restore(const audio_source *saved, uint32_t count) {
    for (const audio_source *kept = saved; kept && kept < saved + count; kept++) {
        audio_source *live = gft_map_put(&audio->sources, gft_handle_key(kept->entity));
        if (!live) {
            continue;
        }
        if (!(live->loop && kept->loop && gft_same(live->sound, kept->sound))) {
            release_channel(live);
        }
        *live = (audio_source){kept->entity, kept->sound,   kept->loop,
                               kept->played, live->channel, .is_seen = true};
    }
    remove_unseen();
}
