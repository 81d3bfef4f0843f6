// Binds a clip to a skeleton: its own by index, and another model's by its nodes' names.
#include "clips.h"

// The extremes of one node's tracks.
typedef struct node_range {
    float shift;    // the furthest from its position at rest
    float scale;    // the largest
    bool is_driven; // it, or a node above it, has a track
} node_range;

typedef struct binder {
    const rigged_model *model;
    const skeleton *bones;
    const rigged_model *source;
    const skeleton *source_bones;
    bound_clip *clip;
    pose_group *first;
    pose_row *coverage;
    bound_track *tracks;
    node_range *ranges; // by node
    float heaviest;     // of its morph weights, or 1
} binder;

// Exporters put the rig's own name before a colon, as in "mixamorig1:Hips".
static const char *bare_name(gft_name name) {
    const char *colon = strrchr(gft_name_text(name), ':');
    return colon ? colon + 1 : gft_name_text(name);
}

static uint32_t match_node(const binder *work, uint32_t node) {
    if (work->bones == work->source_bones) {
        return node;
    }
    const gft_name name = work->source->rig->nodes[node].name;
    uint32_t found = skeleton_find(work->bones, name);
    for (uint32_t i = 0; found == GFT_NO_INDEX && name.text && i < work->bones->node_count; i++) {
        found =
            strcmp(bare_name(work->model->rig->nodes[i].name), bare_name(name)) == 0 ? i : found;
    }
    return found;
}

static gft_transform parent_at_rest(const skeleton *bones, uint32_t node) {
    const uint32_t parent = bones->parents[node];
    if (parent == GFT_NO_INDEX) {
        return bones->upright;
    }
    const gft_affine upright = gft_transform_matrix(&bones->upright);
    const gft_affine place = gft_affine_mul(&upright, &bones->places[parent]);
    return gft_transform_of(&place);
}

// Two files of one rig may differ in their units, and in which way is up above the hips.
static void convert_spaces(const binder *work, uint32_t from, uint32_t to, bound_track *bound) {
    const gft_transform source = parent_at_rest(work->source_bones, from);
    const gft_transform target = parent_at_rest(work->bones, to);
    const uint32_t parent = work->bones->parents[to];
    const float ratio = largest_part(source.scale) / largest_part(target.scale);
    if (bound->property == GFT_TRACK_POSITION && isfinite(ratio)) {
        bound->scale = ratio;
    }
    if (bound->property != GFT_TRACK_SCALE && work->bones->on_trunk[to] &&
        (parent == GFT_NO_INDEX || !work->ranges[parent].is_driven)) {
        bound->turn = gft_quat_mul(gft_quat_inverse(target.rotation), source.rotation);
    }
}

static bool is_constant(const gft_track *track, uint32_t width) {
    const size_t size = width * sizeof(float);
    return track->key_count == 1 ||
           (track->interpolation != GFT_INTERPOLATION_CUBIC &&
            memcmp(track->values, track->values + width, (track->key_count - 1) * size) == 0);
}

// Another rig's bones have other lengths, which such a track would only impose on this one.
static bool only_repeats_rest(const gft_rig *rig, const gft_track *track) {
    const gft_transform *rest = &rig->nodes[track->node].transform;
    const gft_vec3 expected = track->property == GFT_TRACK_POSITION ? rest->position : rest->scale;
    const size_t values = track->interpolation == GFT_INTERPOLATION_CUBIC ? 3 : 1;
    bool repeats = track->property == GFT_TRACK_POSITION || track->property == GFT_TRACK_SCALE;
    for (size_t i = 0; repeats && i < track->key_count * values; i++) {
        const float *value = track->values + i * 3;
        const bool is_tangent = i % values != values / 2;
        const gft_vec3 off = gft_vec3_sub((gft_vec3){value[0], value[1], value[2]},
                                          gft_vec3_scale(expected, is_tangent ? 0.0f : 1.0f));
        repeats = gft_vec3_length(off) <= 1e-4f * gft_vec3_length(expected) + 1e-6f;
    }
    return repeats;
}

// How far a cubic track can stray from its keys: a third of a tangent, over the longest gap.
static float overshoot(const gft_track *track, uint32_t width) {
    float gap = 0, steepest = 0;
    for (size_t key = 0; track->interpolation == GFT_INTERPOLATION_CUBIC && key < track->key_count;
         key++) {
        gap = key ? gft_max(gap, track->times[key] - track->times[key - 1]) : 0;
        for (size_t i = 0; i < width; i++) {
            const float *in = track->values + key * 3 * width + i;
            steepest = gft_max(steepest, gft_max(gft_abs(in[0]), gft_abs(in[(size_t)2 * width])));
        }
    }
    return gap * steepest / 3;
}

// It leaves the track's last key in the first pose.
static void measure_track(binder *work, const gft_track *track, const bound_track *bound,
                          uint32_t node) {
    node_range *range = &work->ranges[node];
    const gft_vec3 at_rest = work->model->rig->nodes[node].transform.position;
    const float beyond = overshoot(track, bound->width) * bound->scale;
    for (uint32_t key = 0; bound->property != GFT_TRACK_ROTATION && key < track->key_count; key++) {
        const size_t length =
            (size_t)bound->width * (track->interpolation == GFT_INTERPOLATION_CUBIC ? 3 : 1);
        gft_track one = *track;
        one.key_count = 1;
        one.values += key * length;
        track_sample(&one, bound, 0, work->first);
        const gft_transform now = pose_get(work->first, bound->slot);
        if (bound->property == GFT_TRACK_POSITION) {
            range->shift = gft_max(
                range->shift, gft_vec3_length(gft_vec3_sub(now.position, at_rest)) + 2 * beyond);
        } else if (bound->property == GFT_TRACK_SCALE) {
            range->scale = gft_max(range->scale, largest_part(now.scale) + beyond);
        }
        for (uint32_t i = 0; bound->property == GFT_TRACK_WEIGHTS && i < bound->width; i++) {
            work->heaviest =
                gft_max(work->heaviest,
                        gft_abs(POSE_AT(work->first, bound->slot + i, ROW_POSITION)) + beyond);
        }
    }
}

static void bind_track(binder *work, uint32_t index, uint32_t node) {
    const gft_rig *rig = work->source->rig;
    const gft_track *track = &rig->clips[work->clip->index].tracks[index];
    const gft_node *target = &work->model->rig->nodes[node];
    const bool is_weights = track->property == GFT_TRACK_WEIGHTS;
    bound_track bound = {index,
                         is_weights ? weight_slot(work->bones, target->first_weight) : node,
                         gft_track_width(rig, track),
                         track->property,
                         gft_quat_identity(),
                         1};
    if (is_weights && (bound.width != target->weight_count || !bound.width)) {
        return;
    }
    for (uint32_t slot = bound.slot; slot < bound.slot + (is_weights ? bound.width : 1); slot++) {
        ROW_AT(work->coverage, slot) = 1;
    }
    if (work->bones != work->source_bones && only_repeats_rest(rig, track)) {
        return;
    }
    if (work->bones != work->source_bones && !is_weights) {
        convert_spaces(work, track->node, node, &bound);
    }
    measure_track(work, track, &bound, node);
    track_sample(track, &bound, 0, work->first);
    if (!is_constant(track, bound.width)) {
        bound_clip *clip = work->clip;
        work->tracks[clip->track_count++] = bound;
        clip->scales |= bound.property == GFT_TRACK_SCALE;
        const bool travels = bound.property == GFT_TRACK_POSITION && work->bones->on_trunk[node];
        clip->root = travels && node < clip->root ? node : clip->root;
    }
}

// Goes down each chain of bones, adding up how much longer and larger the clip can make it.
static clip_reach find_reach(const binder *work) {
    const gft_rig *rig = work->model->rig;
    clip_reach *chains = arena_new(clip_reach, rig->node_count);
    float *scales = arena_new(float, rig->node_count);
    clip_reach most = {chains && scales ? 0 : INFINITY, 1};
    for (uint32_t i = 0; chains && scales && i < rig->node_count; i++) {
        const gft_node *node = &rig->nodes[i];
        const bool is_root = node->parent == GFT_NO_INDEX;
        const float above = is_root ? 1 : scales[node->parent];
        const float at_rest = largest_part(node->transform.scale), scale = work->ranges[i].scale;
        chains[i] = is_root ? (clip_reach){0, 1} : chains[node->parent];
        scales[i] = above;
        if (!rig->anchored || i > 0) {
            scales[i] *= at_rest;
            chains[i].stretch += above * work->ranges[i].shift;
            chains[i].growth *= scale > at_rest ? scale / at_rest : 1;
        }
        most = (clip_reach){gft_max(most.stretch, chains[i].stretch),
                            gft_max(most.growth, chains[i].growth)};
    }
    most.growth *= work->heaviest;
    return most;
}

// Returns how many of the tracks have a node.
static uint32_t match_tracks(const binder *work, const gft_clip *source, uint32_t *nodes) {
    uint32_t matched = 0;
    for (uint32_t i = 0; i < source->track_count; i++) {
        nodes[i] = i && source->tracks[i].node == source->tracks[i - 1].node
                       ? nodes[i - 1]
                       : match_node(work, source->tracks[i].node);
        if (nodes[i] != GFT_NO_INDEX) {
            work->ranges[nodes[i]].is_driven |= source->tracks[i].property == GFT_TRACK_ROTATION;
            matched++;
        }
    }
    for (uint32_t i = 0; i < work->bones->node_count; i++) {
        const uint32_t parent = work->bones->parents[i];
        work->ranges[i].is_driven |= parent != GFT_NO_INDEX && work->ranges[parent].is_driven;
    }
    return matched;
}

const bound_clip *clip_bind(const rigged_model *model, const skeleton *bones,
                            const rigged_model *source, const skeleton *source_bones,
                            uint32_t index) {
    const gft_clip *given = &source->rig->clips[index];
    binder work = {model,
                   bones,
                   source,
                   source_bones,
                   arena_new(bound_clip, 0),
                   arena_new(pose_group, bones->group_count),
                   arena_new(pose_row, bones->group_count),
                   arena_new(bound_track, given->track_count),
                   arena_new(node_range, bones->node_count),
                   1};
    uint32_t *nodes = arena_new(uint32_t, given->track_count);
    if (!work.clip || !work.first || !work.coverage || !work.tracks || !work.ranges || !nodes) {
        return NULL;
    }
    memcpy(work.first, bones->rest.first, bones->group_count * sizeof *work.first);
    *work.clip =
        (bound_clip){.index = index,
                     .duration = given->duration,
                     .first = work.first,
                     .coverage = work.coverage,
                     .tracks = work.tracks,
                     .root = GFT_NO_INDEX,
                     .is_foreign = match_tracks(&work, given, nodes) == 0 && given->track_count};
    for (uint32_t i = 0; i < given->track_count; i++) {
        if (nodes[i] != GFT_NO_INDEX) {
            bind_track(&work, i, nodes[i]);
        }
    }
    work.clip->reach = find_reach(&work);
    return clip_bake(work.clip, work.tracks, given, bones->group_count) ? work.clip : NULL;
}
