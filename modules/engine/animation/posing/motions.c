// What a playback plays, and how it is shown between two steps.
#include "posing.h"

static const char *path_of(gft_model model) {
    return gft_resource->info(gft_handle_of(model)).path;
}

// A name that is no state of a file which has yet to load may well be one.
static bool is_worth_reporting(const character *who, uint64_t key, bool may_be_state) {
    const gft_handle machine = gft_handle_of(who->animator->machine);
    return !(may_be_state && !gft_is_null(machine) && !gft_resource_has_loaded(machine)) &&
           animation_is_new_mistake(key);
}

// `source` is NULL for a sprite.
GFT_NOINLINE static void report_no_clip(const character *who, const rigged_model *source,
                                        gft_name name, bool may_be_state) {
    const gft_handle file = source ? gft_handle_of(source->handle) : gft_handle_of(who->image);
    const gft_resource_info info = gft_resource->info(file);
    const uint64_t key = gft_hash_add(
        gft_hash_add(gft_hash_add(gft_handle_key(file), info.version), 'c'), gft_name_key(name));
    if ((source && !source->data) || !is_worth_reporting(who, key, may_be_state)) {
        return;
    }
    const uint32_t count = !source       ? who->sheet->clip_count
                           : source->rig ? source->rig->clip_count
                                         : 0;
    gft_spelling spelling = {.wanted = gft_name_text(name)};
    for (uint32_t i = 0; i < count; i++) {
        gft_names->consider(&spelling, gft_name_text(source ? source->rig->clips[i].name
                                                            : who->sheet->clips[i].name));
    }
    if (may_be_state) {
        machine_find_state(&who->machine->layers[0], name, &spelling);
    }
    animation_report(key, "%s has no clip \"%s\"%s", info.path, spelling.wanted,
                     spelling.nearest ? gft_names->hint(&spelling)
                     : count          ? "; `graft check --json` lists its clips"
                                      : ", nor any other");
}

static float add_sprite_clip(const character *who, const machine_clip *wanted, float weight,
                             motion *found) {
    const gft_sprite_clip *clip =
        wanted->clip.text ? character_sprite_clip(who, wanted->clip) : NULL;
    if (!clip && wanted->clip.text) {
        report_no_clip(who, NULL, wanted->clip, !found->state);
        found->is_missing = true;
    }
    found->ends = clip && clip->ends && !found->is_blend;
    found->clips[found->count++] =
        (motion_clip){.weight = weight, .phase = wanted->phase, .frames = clip};
    return clip ? clip->duration : 0;
}

// Returns the clip's duration.
static float add_clip(const character *who, const machine_clip *wanted, float weight,
                      motion *found) {
    if (who->sheet) {
        return add_sprite_clip(who, wanted, weight, found);
    }
    rigged_model source = who->model;
    const bool has_own_source = !gft_is_null(wanted->source);
    const bound_clip *clip = &who->bones->rest;
    if (wanted->clip.text || has_own_source) {
        clip = !has_own_source || cache_open_model(wanted->source, &source)
                   ? cache_clip(who->worker, &who->model, &source, wanted->clip)
                   : NULL;
    }
    if (!clip) {
        report_no_clip(who, &source, wanted->clip, !found->state);
        found->is_missing = true;
        clip = &who->bones->rest;
    } else if (clip->is_foreign) {
        animation_report(gft_hash_add(who->model.key, source.key),
                         "the clips of %s do not fit %s: none of their joints' names are the same",
                         path_of(source.handle), path_of(who->model.handle));
    }
    found->clips[found->count++] = (motion_clip){clip, source.rig, weight, wanted->phase, NULL};
    return clip->duration;
}

// A blend's clips all go through their cycles together, in the mean of their durations.
static void add_blend(const character *who, gft_vec2 at, motion *found) {
    const machine_state *state = found->state;
    float weights[MAX_BLEND_CLIPS], seconds = 0, timed = 0;
    machine_blend(state, at, weights);
    for (uint32_t i = 0; i < state->clip_count; i++) {
        machine_clip wanted = state->clips[i];
        wanted.source = gft_is_null(wanted.source) ? who->animator->source : wanted.source;
        const float duration = weights[i] > 0 ? add_clip(who, &wanted, weights[i], found) : 0;
        seconds += weights[i] * duration / wanted.speed;
        timed += duration > 0 ? weights[i] : 0;
    }
    found->length = 1;
    found->pace = seconds > 0 ? timed / seconds : 0;
}

void motion_find(const character *who, const machine_layer *layer, const gft_playback *playback,
                 gft_vec2 at, motion *found) {
    const machine_state *state = machine_find_state(layer, playback->name, NULL);
    found->state = state;
    found->count = 0;
    found->is_missing = found->ends = false;
    found->is_blend = state && state->axis_count;
    found->length = 0;
    found->pace = 1;
    if (found->is_blend) {
        add_blend(who, at, found);
    } else if (state && state->clip_count) {
        machine_clip wanted = state->clips[0];
        wanted.source = gft_is_null(wanted.source) ? who->animator->source : wanted.source;
        found->length = add_clip(who, &wanted, 1, found);
    } else if (!layer->name.text) {
        const machine_clip plain = {.clip = playback->name, .source = playback->source};
        const machine_clip nothing = {0};
        found->length = add_clip(who, state ? &nothing : &plain, 1, found);
    }
}

float motion_clip_time(const motion *played, const motion_clip *clip, float time) {
    const float cycle = time + clip->phase;
    return !played->is_blend ? time
                             : (clip->phase == 0 ? time : cycle - floorf(cycle)) *
                                   (clip->frames ? clip->frames->duration : clip->clip->duration);
}

float motion_wrap(const motion *played, bool loop, float time) {
    const float laps = loop && played->length > 0 ? floorf(time / played->length) : 0;
    return gft_clamp(time - laps * played->length, 0, played->length);
}

gft_vec2 motion_parameters(const machine_state *state, const gft_animator *animator) {
    return (gft_vec2){state && state->axis_count > 0 ? machine_value(state->axes[0], animator) : 0,
                      state && state->axis_count > 1 ? machine_value(state->axes[1], animator) : 0};
}

gft_playback *playback_newest(const gft_animator *animator, gft_name layer) {
    for (uint32_t i = animator->playing.count; i-- > 0;) {
        if (animator->playing.items[i].layer.text == layer.text) {
            return &animator->playing.items[i];
        }
    }
    return NULL;
}

gft_playback playback_begin(const character *who, const machine_layer *layer, gft_name name) {
    const gft_animator *animator = who->animator;
    const machine_state *state = name.text ? machine_find_state(layer, name, NULL) : layer->start;
    const float weight = gft_clamp(machine_evaluate(layer->weight, animator), 0, 1);
    const gft_vec2 at = motion_parameters(state, animator);
    return (gft_playback){.layer = layer->name,
                          .name = state ? state->name : name,
                          .source = state ? (gft_model){0} : animator->source,
                          .loop = state ? state->loop : animator->loop,
                          .share = 1,
                          .weight = weight,
                          .last_weight = weight,
                          .at = at,
                          .last_at = at};
}

static float between_values(float before, float now, float between) {
    return between == 1 ? now : gft_lerp(before, now, between);
}

// What has been written to the animator since the last step shows at once, as far as it can without
// a step: a first clip, and a jump in time.
bool playback_next_shown(const character *who, const machine_layer *layer, float between,
                         uint32_t *cursor, shown_playback *shown) {
    const gft_animator *animator = who->animator;
    const gft_playback *newest = playback_newest(animator, layer->name);
    const bool is_base = !layer->name.text;
    gft_playback playback;
    do {
        const uint32_t at = (*cursor)++;
        if (at >= (newest ? animator->playing.count : 1)) {
            return false;
        }
        playback = newest ? animator->playing.items[at]
                          : playback_begin(who, layer, is_base ? animator->clip : (gft_name){0});
        const bool is_current =
            !newest ||
            (&animator->playing.items[at] == newest && playback.name.text == animator->clip.text &&
             (!gft_is_null(animator->machine) || gft_same(playback.source, animator->source)));
        if (is_base && is_current && playback.time != animator->time) {
            playback.time = animator->time;
            playback.advance = 0;
        }
        shown->weight =
            gft_clamp(between_values(playback.last_weight, playback.weight, between), 0, 1);
    } while (playback.layer.text != layer->name.text || shown->weight == 0);
    const gft_vec2 at = {between_values(playback.last_at.x, playback.at.x, between),
                         between_values(playback.last_at.y, playback.at.y, between)};
    motion_find(who, layer, &playback, at, &shown->played);
    shown->time = motion_wrap(&shown->played, playback.loop,
                              playback.time - playback.advance * (1 - between));
    return true;
}
