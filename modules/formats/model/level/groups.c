// Finds which of a level's nodes must be posed together.
#include "level.h"

// A scene file nests two deep for each level of the hierarchy.
enum { MAX_DEPTH = 200 };

static void read_custom_properties(level_node *node) {
    const char *extras = node->source->extras;
    gft_json_document *document = extras ? gft_json->parse(gft_bytes_of(extras), NULL, NULL) : NULL;
    for (gft_json_value member = gft_json->first(document ? gft_json->root(document) : NULL);
         member; member = gft_json->next(member)) {
        const char *key = gft_json->key(member);
        node->has_animator |= strcspn(key, ".") == strlen("animator") &&
                              strncmp(key, "animator", strlen("animator")) == 0;
        node->has_prefab |= strcmp(key, "prefab") == 0;
    }
    gft_json->close(document);
}

static bool list_nodes(level *whole) {
    static const gft_node top = {.transform = {.rotation.w = 1, .scale = {1, 1, 1}}};
    const gft_rig *rig = whole->model->rig;
    whole->node_count = rig->node_count + 1;
    whole->nodes = gft_new(whole->load->scratch, level_node, whole->node_count);
    uint8_t *depths = gft_new(whole->load->scratch, uint8_t, whole->node_count);
    if (!whole->nodes || !depths) {
        return model_out_of_memory(whole->load);
    }
    whole->nodes[0] = (level_node){.source = &top, .end = whole->node_count};
    for (uint32_t i = 1; i < whole->node_count; i++) {
        const gft_node *source = &rig->nodes[i - 1];
        level_node *node = &whole->nodes[i];
        *node =
            (level_node){.source = source, .parent = source->parent + 1, .end = source->end + 1};
        if (depths[node->parent] == MAX_DEPTH) {
            return gft_fail(&whole->load->error, "a level's nodes may be at most %d deep",
                            MAX_DEPTH);
        }
        depths[i] = (uint8_t)(depths[node->parent] + 1);
        read_custom_properties(node);
    }
    for (uint32_t i = whole->model->part_count; i-- > 0;) {
        level_node *node = &whole->nodes[rig->parts[i].node + 1];
        node->first_part = i;
        node->part_count++;
    }
    return true;
}

static bool contains(const level *whole, uint32_t above, uint32_t node) {
    return above <= node && node < whole->nodes[above].end;
}

// The lowest node that is at or above both. `above` may be GFT_NO_INDEX.
static uint32_t common_ancestor(const level *whole, uint32_t above, uint32_t node) {
    above = above == GFT_NO_INDEX ? node : above;
    while (!contains(whole, above, node)) {
        above = whole->nodes[above].parent;
    }
    return above;
}

// Puts the node in one group with `top`, which is at or above it.
static void join(const level *whole, uint32_t top, uint32_t node) {
    whole->nodes[top].is_top = true;
    for (; node != top; node = whole->nodes[node].parent) {
        whole->nodes[node].is_held = true;
    }
}

static bool is_skinned(const level *whole, const level_node *node) {
    bool skinned = false;
    for (uint32_t i = 0; i < node->part_count; i++) {
        skinned |= whole->model->rig->parts[node->first_part + i].skin != GFT_NO_INDEX;
    }
    return skinned;
}

// A skeleton's group begins above its joints, at what Blender calls the armature.
static void group_skins(const level *whole) {
    const gft_rig *rig = whole->model->rig;
    for (uint32_t s = 0; s < rig->skin_count; s++) {
        for (uint32_t j = 0; j < rig->skins[s].joint_count; j++) {
            whole->nodes[rig->skins[s].joints[j].node + 1].is_joint = true;
        }
    }
    for (uint32_t s = 0; s < rig->skin_count; s++) {
        const gft_skin *skin = &rig->skins[s];
        uint32_t top = GFT_NO_INDEX;
        for (uint32_t j = 0; j < skin->joint_count; j++) {
            top = common_ancestor(whole, top, skin->joints[j].node + 1);
        }
        while (skin->joint_count && whole->nodes[top].is_joint) {
            top = whole->nodes[top].parent;
        }
        for (uint32_t j = 0; j < skin->joint_count; j++) {
            join(whole, top, skin->joints[j].node + 1);
        }
    }
}

// What hangs on a joint is in the rig too, so that code can name it as it would a joint.
static void group_sockets(const level *whole) {
    for (uint32_t i = 1; i < whole->node_count; i++) {
        level_node *node = &whole->nodes[i];
        const level_node *parent = &whole->nodes[node->parent];
        node->is_socket =
            (parent->is_joint || parent->is_socket) && !node->is_top && !node->has_animator;
        node->is_held |= node->is_socket;
    }
}

// Whether the track takes its node from its rest pose.
static bool moves(const gft_rig *rig, const gft_track *track) {
    const gft_transform *rest = &rig->nodes[track->node].transform;
    const float *at_rest = track->property == GFT_TRACK_POSITION   ? &rest->position.x
                           : track->property == GFT_TRACK_ROTATION ? &rest->rotation.x
                                                                   : &rest->scale.x;
    if (track->property == GFT_TRACK_WEIGHTS || track->interpolation == GFT_INTERPOLATION_CUBIC) {
        return true;
    }
    const uint32_t width = gft_track_width(rig, track);
    float values[4];
    memcpy(values, at_rest, width * sizeof *values);
    for (size_t i = 0; i < gft_track_length(rig, track); i++) {
        if (gft_abs(track->values[i] - values[i % width]) > 1e-6f) {
            return true;
        }
    }
    return false;
}

// The nearest node at or above this one for which the test holds, or GFT_NO_INDEX.
static uint32_t find_above(const level *whole, uint32_t node, bool (*test)(const level_node *)) {
    while (node && !test(&whole->nodes[node])) {
        node = whole->nodes[node].parent;
    }
    return test(&whole->nodes[node]) ? node : GFT_NO_INDEX;
}

static bool has_animator(const level_node *node) {
    return node->has_animator && !node->is_joint && !node->has_prefab;
}

static bool is_in_group(const level_node *node) {
    return node->is_top || node->is_held;
}

// The node that a track moves, unless it goes with a skin or with an animator that the file gives.
static uint32_t group_track(const level *whole, const gft_track *track) {
    const uint32_t number = track->node + 1;
    level_node *node = &whole->nodes[number];
    if (!moves(whole->model->rig, track) ||
        (track->property == GFT_TRACK_WEIGHTS && (is_skinned(whole, node) || node->has_prefab))) {
        return GFT_NO_INDEX;
    }
    node->is_moved |= track->property != GFT_TRACK_WEIGHTS;
    const uint32_t animated = find_above(whole, number, has_animator);
    if (animated != GFT_NO_INDEX) {
        join(whole, animated, number);
    }
    return animated == GFT_NO_INDEX ? number : GFT_NO_INDEX;
}

static void group_clip(const level *whole, const gft_clip *clip) {
    uint32_t top = GFT_NO_INDEX;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const uint32_t node = group_track(whole, &clip->tracks[i]);
        top = node == GFT_NO_INDEX ? top : common_ancestor(whole, top, node);
    }
    // A prefab has a drawable of its own, so the group's is above it.
    while (top != GFT_NO_INDEX && whole->nodes[top].has_prefab) {
        top = whole->nodes[top].parent;
    }
    for (uint32_t i = 0; top != GFT_NO_INDEX && i < clip->track_count; i++) {
        const uint32_t node = group_track(whole, &clip->tracks[i]);
        if (node != GFT_NO_INDEX) {
            join(whole, top, node);
        }
    }
}

static void group_morphs(const level *whole) {
    for (uint32_t i = 1; i < whole->node_count; i++) {
        if (whole->nodes[i].source->weight_count && !is_skinned(whole, &whole->nodes[i]) &&
            !whole->nodes[i].has_prefab) {
            const uint32_t above = find_above(whole, i, is_in_group);
            join(whole, above == GFT_NO_INDEX ? i : above, i);
        }
    }
}

// If the file is one character, its animator belongs on the entity that names it as a prefab.
static void raise_lone_group(const level *whole) {
    uint32_t groups = 0, top = 0;
    for (uint32_t i = 0; i < whole->node_count; i++) {
        const level_node *node = &whole->nodes[i];
        groups += (node->is_top && !node->is_held) + (uint32_t)node->has_animator;
        top = node->is_top && !node->is_held ? i : top;
    }
    bool has_all = groups == 1 && whole->nodes[top].is_top;
    for (uint32_t i = 0; has_all && i < whole->node_count; i++) {
        const level_node *node = &whole->nodes[i];
        has_all = !node->part_count || contains(whole, top, i) || is_skinned(whole, node);
    }
    if (has_all) {
        join(whole, 0, top);
    }
}

static uint32_t drawn_by(const level *whole, uint32_t number) {
    const gft_rig *rig = whole->model->rig;
    const level_node *node = &whole->nodes[number];
    for (uint32_t i = 0; i < node->part_count; i++) {
        const uint32_t skin = rig->parts[node->first_part + i].skin;
        if (skin != GFT_NO_INDEX) {
            return whole->nodes[rig->skins[skin].joints[0].node + 1].group;
        }
    }
    const bool is_posed = node->group == number || node->source->weight_count;
    return is_posed && !node->has_prefab ? node->group : GFT_NO_INDEX;
}

bool level_find_groups(level *whole) {
    if (!list_nodes(whole)) {
        return false;
    }
    group_skins(whole);
    group_sockets(whole);
    for (uint32_t i = 0; i < whole->model->rig->clip_count; i++) {
        group_clip(whole, &whole->model->rig->clips[i]);
    }
    group_morphs(whole);
    raise_lone_group(whole);
    for (uint32_t i = 0; i < whole->node_count; i++) {
        level_node *node = &whole->nodes[i];
        node->group = node->is_held  ? whole->nodes[node->parent].group
                      : node->is_top ? i
                                     : GFT_NO_INDEX;
    }
    for (uint32_t i = 0; i < whole->node_count; i++) {
        whole->nodes[i].drawn_by = drawn_by(whole, i);
    }
    return true;
}
