// Advances one playback's clock, and finds the events and the root motion on the way.
#include "playing.h"

#include <graft/events.h>

// However fast a clip is played, a step goes at most so many times through it.
enum { MAX_LAPS = 16 };

static const float step_seconds = 1.0f / GFT_STEPS_PER_SECOND;

// The way that a clock has gone in one step.
typedef struct passage {
    float from;
    float to;
    int laps; // how often it has wrapped round; negative if backwards
    bool is_backward;
    bool reaches_end; // of a motion that does not loop
} passage;

// An event at the start of a stretch is in it, and one at its end belongs to the next, if any.
static void post_events(const character *who, const motion *played, float from, float to,
                        bool is_backward, bool with_end) {
    const machine_state *state = played->state;
    for (uint32_t i = 0; i < state->event_count; i++) {
        const float at = gft_clamp(state->events[i].at, 0, played->length);
        const bool is_within = is_backward ? at <= from && at > to : at >= from && at < to;
        if (is_within || (with_end && at == to)) {
            gft_post(gft_animation_event, who->entity, state->events[i].name, state->name);
        }
    }
}

static void post_passage(const character *who, const motion *played, const passage *way) {
    const float start = way->is_backward ? played->length : 0, end = played->length - start;
    float from = way->from;
    for (int lap = 0; lap < abs(way->laps); lap++, from = start) {
        post_events(who, played, from, end, way->is_backward, true);
    }
    post_events(who, played, from, way->to, way->is_backward, way->reaches_end);
}

// How often a clip of a blend has wrapped round by this time, through its own phase.
static int laps_by_phase(const motion_clip *clip, float time) {
    return clip->phase == 0 ? 0 : (int)floorf(time + clip->phase - floorf(clip->phase));
}

static void add_root_motion(const character *who, gft_animator *animator, const motion *played,
                            const passage *way, float weight) {
    for (uint32_t i = 0; i < played->count; i++) {
        const motion_clip *clip = &played->clips[i];
        const travel made = travel_between(who, clip, motion_clip_time(played, clip, way->from),
                                           motion_clip_time(played, clip, way->to),
                                           way->laps + laps_by_phase(clip, way->to) -
                                               laps_by_phase(clip, way->from));
        const float side = made.turn.w < 0 ? -1.0f : 1.0f, share = weight * clip->weight;
        animator->moved = gft_vec3_add(animator->moved, gft_vec3_scale(made.shift, share));
        animator->turned +=
            gft_degrees(2 * gft_atan2(made.turn.y * side, made.turn.w * side)) * share;
    }
}

static void follow_parameters(const machine_state *state, const gft_animator *animator,
                              gft_playback *playback) {
    const gft_vec2 wanted = motion_parameters(state, animator);
    const gft_vec2 left = gft_vec2_sub(wanted, playback->at);
    const float part =
        state && state->smoothing > 0 ? step_seconds / (state->smoothing + step_seconds) : 1;
    playback->last_at = playback->at;
    playback->at = part < 1 && gft_vec2_length(left) > 1e-4f && isfinite(left.x + left.y)
                       ? gft_vec2_add(playback->at, gft_vec2_scale(left, part))
                       : wanted;
}

static passage move_clock(const motion *played, gft_playback *playback, float speed) {
    const float most = MAX_LAPS * played->length, wanted = speed * played->pace * step_seconds;
    const float advance = isfinite(wanted) ? gft_clamp(wanted, -most, most) : 0;
    passage way = {.from = motion_wrap(played, playback->loop, playback->time),
                   .is_backward = speed < 0};
    const float end = way.is_backward ? 0 : played->length;
    // Backwards, a clip that plays once begins at its end, and a loop may have wrapped to just
    // there.
    const bool is_at_end =
        playback->loop ? playback->time == played->length : playback->played == 0;
    if (way.is_backward && is_at_end && way.from == 0) {
        way.from = played->length;
    }
    way.to = motion_wrap(played, playback->loop, way.from + advance);
    way.laps = playback->loop && played->length > 0 && advance != 0
                   ? (int)floorf((way.from + advance) / played->length)
                   : 0;
    const bool has_ended = !playback->loop && (way.to == end || played->pace == 0);
    way.reaches_end = has_ended && !playback->ended;
    playback->ended = has_ended;
    playback->time = way.to;
    playback->advance = playback->loop ? advance : way.to - way.from;
    playback->played +=
        played->length > 0 && played->pace > 0 ? gft_abs(playback->advance) / played->length : 1;
    return way;
}

void playback_advance(const character *who, gft_animator *animator, const machine_layer *layer,
                      gft_playback *playback, bool leading) {
    follow_parameters(machine_find_state(layer, playback->name, NULL), animator, playback);
    motion played;
    motion_find(who, layer, playback, playback->at, &played);
    playback->advance = 0;
    // The clip may be back with the model's next save.
    if (played.is_missing && !played.is_blend) {
        return;
    }
    playback->loop = (played.state ? played.state->loop : playback->loop) && !played.ends;
    const float speed =
        animator->speed * (played.state ? machine_evaluate(played.state->speed, animator) : 1);
    const bool had_ended = playback->ended;
    const passage way = move_clock(&played, playback, speed);
    if (leading && played.state && playback->weight > 0 && !(had_ended && playback->ended)) {
        post_passage(who, &played, &way);
    }
    if (leading && way.reaches_end) {
        gft_post(gft_animation_ended, who->entity, playback->name);
    }
    if (!who->sheet && !layer->name.text && animator->root_motion != GFT_ROOT_MOTION_OFF) {
        add_root_motion(who, animator, &played, &way, playback->weight);
    }
}
