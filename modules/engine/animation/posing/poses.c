// Works out a pose: samples each layer's clips, blends them, and places the nodes and the parts.
#include "posing.h"

#include <graft/host.h>

// A worker's local poses, and rows of one number a slot.
enum { POSE_RESULT, POSE_LAYER, POSE_SAMPLE, POSES };
enum { ROWS_TOTALS, ROWS_MASK, ROW_SETS };

typedef struct workspace {
    pose_group *result, *layer, *sample;
    pose_row *totals, *mask;
    uint32_t groups;
} workspace;

static pose_row *align_rows(pose_row *rows) {
    return (pose_row *)((char *)rows + (0 - (uintptr_t)rows) % sizeof *rows);
}

static bool open_workspace(const character *who, workspace *space) {
    animation_worker *worker = who->worker;
    const size_t groups = who->bones->group_count;
    const size_t matrices = (size_t)who->bones->node_groups * LANES + who->bones->joint_count + 1;
    if (!gft_array_reserve(&worker->groups, POSES * groups + 1) ||
        !gft_array_reserve(&worker->rows, ROW_SETS * groups + 1) ||
        !gft_array_reserve(&worker->matrices, matrices) ||
        !gft_array_reserve(&worker->weights, (size_t)who->model.rig->weight_count + 1)) {
        return false;
    }
    // Each array has an item to spare, so that its rows can begin where AVX2 loads them quickest.
    pose_group *poses = (pose_group *)align_rows(worker->groups.items->rows);
    pose_row *rows = align_rows(worker->rows.items);
    *space = (workspace){poses + POSE_RESULT * groups, poses + POSE_LAYER * groups,
                         poses + POSE_SAMPLE * groups, rows + ROWS_TOTALS * groups,
                         rows + ROWS_MASK * groups,    (uint32_t)groups};
    return true;
}

// How far time is from the step before the last to the last.
static float between_steps(bool is_drawn) {
    return is_drawn && !gft_host->options()->lockstep ? gft_frame->time()->blend : 1;
}

static void sample(const character *who, const shown_playback *shown, const motion_clip *clip,
                   bool is_base, pose_group *out) {
    clip_sample(clip->clip, clip->source, who->bones->group_count,
                motion_clip_time(&shown->played, clip, shown->time), out);
    if (is_base && who->animator->root_motion != GFT_ROOT_MOTION_OFF) {
        travel_remove(who, clip, out);
    }
}

static void clear_sum(const workspace *space, pose_group *sum) {
    memset(sum, 0, space->groups * sizeof *sum);
    memset(space->totals, 0, space->groups * sizeof *space->totals);
}

// One clip alone, which is the usual case, needs no blending.
static void play_base(const character *who, const workspace *space, float between) {
    const machine_layer *layer = &who->machine->layers[0];
    uint32_t samples = 0;
    shown_playback shown;
    for (uint32_t cursor = 0; playback_next_shown(who, layer, between, &cursor, &shown);) {
        if (shown.weight == 1 && shown.played.count == 1) {
            sample(who, &shown, &shown.played.clips[0], true, space->result);
            return;
        }
        for (uint32_t i = 0; i < shown.played.count; i++) {
            if (samples++ == 0) {
                clear_sum(space, space->result);
            }
            sample(who, &shown, &shown.played.clips[i], true, space->sample);
            pose_accumulate(space->result, space->totals, space->sample,
                            shown.weight * shown.played.clips[i].weight, NULL, space->groups);
        }
    }
    if (samples) {
        pose_average(space->result, space->totals, space->groups);
    } else {
        memcpy(space->result, who->bones->rest.first, space->groups * sizeof *space->result);
    }
}

static void set_mask(const character *who, const gft_name *names, uint32_t count, float value,
                     pose_row *mask) {
    const gft_node *nodes = who->model.rig->nodes;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t top = character_find_node(who, names[i]);
        for (uint32_t node = top; top != GFT_NO_INDEX && node < nodes[top].end; node++) {
            ROW_AT(mask, node) = value;
            for (uint32_t w = 0; w < nodes[node].weight_count; w++) {
                ROW_AT(mask, weight_slot(who->bones, nodes[node].first_weight + w)) = value;
            }
        }
    }
}

static void make_mask(const character *who, const machine_layer *layer, const workspace *space) {
    for (uint32_t slot = 0; slot < space->groups * LANES; slot++) {
        ROW_AT(space->mask, slot) = layer->mask_count ? 0 : 1;
    }
    set_mask(who, layer->mask, layer->mask_count, 1, space->mask);
    set_mask(who, layer->except, layer->except_count, 0, space->mask);
}

// What a layer's clips do not move shows through it.
static void play_layer(const character *who, const machine_layer *layer, const workspace *space,
                       float between) {
    uint32_t samples = 0;
    shown_playback shown;
    for (uint32_t cursor = 0; playback_next_shown(who, layer, between, &cursor, &shown);) {
        for (uint32_t i = 0; i < shown.played.count; i++) {
            const bound_clip *clip = shown.played.clips[i].clip;
            const float weight = shown.weight * shown.played.clips[i].weight;
            if (samples++ == 0) {
                make_mask(who, layer, space);
                clear_sum(space, space->layer);
            }
            sample(who, &shown, &shown.played.clips[i], false, space->sample);
            if (layer->mode == MACHINE_OVERRIDE) {
                pose_accumulate(space->layer, space->totals, space->sample, weight, clip->coverage,
                                space->groups);
            } else {
                pose_add(space->result, space->sample,
                         layer->mode == MACHINE_ADDITIVE ? clip->first : who->bones->rest.first,
                         weight, clip->coverage, space->mask, space->groups);
            }
        }
    }
    if (samples && layer->mode == MACHINE_OVERRIDE) {
        pose_average(space->layer, space->totals, space->groups);
        pose_override(space->result, space->layer, space->totals, space->mask, space->groups);
    }
}

evaluated_pose pose_evaluate(const character *who, bool is_drawn) {
    animation_worker *worker = who->worker;
    workspace space;
    if (!open_workspace(who, &space)) {
        animation_report(0, "a model cannot be posed: out of memory");
        return (evaluated_pose){0};
    }
    const float between = between_steps(is_drawn);
    play_base(who, &space, between);
    for (uint32_t i = 1; i < who->machine->layer_count; i++) {
        play_layer(who, &who->machine->layers[i], &space, between);
    }
    constrain_locally(who, space.result);
    pose_to_model(who->bones, space.result, worker->matrices.items);
    for (uint32_t i = 0; i < who->model.rig->weight_count; i++) {
        worker->weights.items[i] = POSE_AT(space.result, weight_slot(who->bones, i), ROW_POSITION);
    }
    worker->pose = (gft_pose){.model = who->model.data,
                              .nodes = worker->matrices.items,
                              .weights = worker->weights.items};
    return (evaluated_pose){&worker->pose, space.result,
                            constrain_in_model(who, is_drawn, worker->matrices.items)};
}

static void add_reach(const motion_clip *played, const machine_layer *layer, bool travels,
                      clip_reach *sum) {
    const bound_clip *clip = played->clip;
    const bool is_added = layer->mode != MACHINE_OVERRIDE;
    sum->stretch += clip->reach.stretch * (is_added || travels ? 2.0f : 1.0f);
    sum->growth *= is_added && clip->scales ? INFINITY : clip->reach.growth;
    sum->growth *= is_added && played->source && played->source->weight_count ? 3.0f : 1.0f;
}

float pose_reach(const character *who) {
    const gft_animator *animator = who->animator;
    clip_reach sum = {0, 1};
    shown_playback shown;
    for (uint32_t i = 0; i < who->machine->layer_count; i++) {
        const machine_layer *layer = &who->machine->layers[i];
        for (uint32_t cursor = 0;
             playback_next_shown(who, layer, between_steps(true), &cursor, &shown);) {
            for (uint32_t c = 0; c < shown.played.count; c++) {
                add_reach(&shown.played.clips[c], layer,
                          animator->root_motion != GFT_ROOT_MOTION_OFF, &sum);
            }
        }
    }
    for (uint32_t i = 0; i < animator->morphs.count; i++) {
        sum.growth *= gft_max(gft_abs(animator->morphs.items[i].value), 1);
    }
    for (uint32_t i = 0; i < animator->joints.count; i++) {
        const gft_joint_pose *joint = &animator->joints.items[i];
        const bool is_free =
            joint->space == GFT_JOINT_WORLD || largest_part(joint->transform.position) > 0;
        sum.growth *= is_free ? INFINITY : gft_max(largest_part(joint->transform.scale), 1);
    }
    const float reach = (who->bones->reach + sum.stretch) * sum.growth;
    return reach >= 0 ? reach * 1.001f : INFINITY;
}
