// Root motion: how far a clip takes its root joint over the ground, from where it began.
#include "posing.h"

typedef struct root_joint {
    uint32_t node;
    gft_affine parent; // in the upright space, in the clip's first pose
    gft_transform first;
} root_joint;

static bool find_root(const character *who, const bound_clip *clip, root_joint *root) {
    const skeleton *bones = who->bones;
    const gft_name name = who->animator->root;
    root->node = name.text ? character_find_node(who, name) : clip->root;
    if (root->node == GFT_NO_INDEX) {
        return false;
    }
    root->parent = gft_affine_identity();
    for (uint32_t node = bones->parents[root->node];
         node != GFT_NO_INDEX && !(bones->anchored && node == 0); node = bones->parents[node]) {
        const gft_transform transform = pose_get(clip->first, node);
        const gft_affine above = gft_transform_matrix(&transform);
        root->parent = gft_affine_mul(&above, &root->parent);
    }
    const gft_affine upright = gft_transform_matrix(&bones->upright);
    root->parent = gft_affine_mul(&upright, &root->parent);
    root->first = pose_get(clip->first, root->node);
    return true;
}

// The movement of the whole model that takes the root from its first place to where it is now, but
// for its height and its tilt.
static travel travel_to(const character *who, const root_joint *root, const gft_transform *now) {
    travel made = {.turn = gft_quat_identity()};
    if (who->animator->root_turns) {
        const gft_quat frame = gft_transform_of(&root->parent).rotation;
        const gft_quat own = gft_quat_mul(now->rotation, gft_quat_inverse(root->first.rotation));
        const gft_quat turn = gft_quat_mul(gft_quat_mul(frame, own), gft_quat_inverse(frame));
        made.turn = gft_quat_normalize((gft_quat){0, turn.y, 0, turn.w});
    }
    const gft_vec3 began = gft_affine_point(&root->parent, root->first.position);
    made.shift = gft_vec3_sub(gft_affine_point(&root->parent, now->position),
                              gft_quat_rotate(made.turn, began));
    made.shift.y = 0;
    return made;
}

static travel travel_at(const character *who, const root_joint *root, const motion_clip *played,
                        float time) {
    pose_group group;
    const bound_clip *clip = played->clip;
    pose_set(&group, 0, &root->first);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        bound_track bound = clip->tracks[i];
        if (bound.slot == root->node) {
            bound.slot = 0;
            track_sample(&played->source->clips[clip->index].tracks[bound.track], &bound, time,
                         &group);
        }
    }
    const gft_transform now = pose_get(&group, 0);
    return travel_to(who, root, &now);
}

// `second`, from where `first` ends.
static travel followed_by(travel first, travel second) {
    return (travel){gft_vec3_add(first.shift, gft_quat_rotate(first.turn, second.shift)),
                    gft_quat_mul(first.turn, second.turn)};
}

static travel reversed(travel way) {
    const gft_quat back = gft_quat_inverse(way.turn);
    return (travel){gft_quat_rotate(back, gft_vec3_scale(way.shift, -1)), back};
}

travel travel_between(const character *who, const motion_clip *clip, float from, float to,
                      int laps) {
    root_joint root;
    if (!find_root(who, clip->clip, &root)) {
        return (travel){.turn = gft_quat_identity()};
    }
    travel way = reversed(travel_at(who, &root, clip, from));
    const travel lap = laps ? travel_at(who, &root, clip, clip->clip->duration) : way;
    for (int i = 0; i < abs(laps); i++) {
        way = followed_by(way, laps > 0 ? lap : reversed(lap));
    }
    return followed_by(way, travel_at(who, &root, clip, to));
}

void travel_remove(const character *who, const motion_clip *clip, pose_group *sample) {
    root_joint root;
    gft_affine to_parent;
    if (!find_root(who, clip->clip, &root) || !gft_affine_invert(&to_parent, &root.parent)) {
        return;
    }
    gft_transform now = pose_get(sample, root.node);
    const travel back = reversed(travel_to(who, &root, &now));
    const gft_vec3 place = gft_affine_point(&root.parent, now.position);
    const gft_quat frame = gft_transform_of(&root.parent).rotation;
    now.position =
        gft_affine_point(&to_parent, gft_vec3_add(back.shift, gft_quat_rotate(back.turn, place)));
    now.rotation = gft_quat_mul(gft_quat_mul(gft_quat_inverse(frame), back.turn),
                                gft_quat_mul(frame, now.rotation));
    pose_set(sample, root.node, &now);
}
