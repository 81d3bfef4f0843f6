// The third layer: from an entity's animator to its pose. It changes nothing in the world. Each of
// its files calls only those that are listed before it here.
#ifndef ANIMATION_POSING_H
#define ANIMATION_POSING_H

#include "../clips/clips.h"
#include "../machine/machine.h"

// An entity with an animator, and all that it refers to.
typedef struct character {
    gft_entity entity;
    const gft_animator *animator;
    rigged_model model;
    const skeleton *bones;
    gft_image image;               // of a sprite, which has this and a sheet in place of those two
    const gft_sprite_sheet *sheet; // NULL for a model
    const gft_state_machine_data *machine;
    animation_worker *worker;
} character;

// One clip's part in a motion.
typedef struct motion_clip {
    const bound_clip *clip;
    const gft_rig *source;
    float weight;
    float phase;
    const gft_sprite_clip *frames; // of a sprite, in place of the first two; NULL if it is missing
} motion_clip;

// What a playback plays: one clip, or those of a blend that have any weight.
typedef struct motion {
    const machine_state *state; // NULL for a clip that is no state
    motion_clip clips[MAX_BLEND_CLIPS];
    uint32_t count;
    bool is_blend;
    bool is_missing; // a clip of it cannot be found, and the rest pose stands in
    bool ends;       // it is a sheet's clip that has a number of repeats, and so never loops
    float length;    // what the playback's `time` runs up to
    float pace;      // how much that gains in a second, at a speed of 1
} motion;

// A playback as it is to be shown.
typedef struct shown_playback {
    motion played;
    float time;
    float weight;
} shown_playback;

// characters.c

// False if the entity cannot be posed, for now or at all. `animator` may be NULL.
bool character_open(character *who, gft_entity entity, const gft_animator *animator);
// The same for playing, which a sprite with a sheet can do too.
bool character_open_to_play(character *who, gft_entity entity, const gft_animator *animator);
// By its name, or as "#3". NULL if the sprite's sheet has no such clip.
const gft_sprite_clip *character_sprite_clip(const character *who, gft_name name);
// GFT_NO_INDEX if there is no such node, which is reported once.
uint32_t character_find_node(const character *who, gft_name name);
// A node's scale in the upright space at rest, with 1 in place of any 0.
gft_vec3 rest_scale(const character *who, uint32_t node);
// A node's place without that scale.
gft_affine without_rest_scale(const character *who, uint32_t node, const gft_affine *place);

// motions.c

void motion_find(const character *who, const machine_layer *layer, const gft_playback *playback,
                 gft_vec2 at, motion *found);
// The seconds into one of the motion's clips, at a playback's time.
float motion_clip_time(const motion *played, const motion_clip *clip, float time);
// The time within the motion's length that a clock has come to.
float motion_wrap(const motion *played, bool loop, float time);
// A blend's parameters as they are set now.
gft_vec2 motion_parameters(const machine_state *state, const gft_animator *animator);
// The layer's newest playback, or NULL.
gft_playback *playback_newest(const gft_animator *animator, gft_name layer);
// A playback that begins to play what the animator or the state names, with all of its layer.
gft_playback playback_begin(const character *who, const machine_layer *layer, gft_name name);
// Gives each playback of the layer that shows, `between` the last two steps. `cursor` begins at 0.
bool playback_next_shown(const character *who, const machine_layer *layer, float between,
                         uint32_t *cursor, shown_playback *shown);

// travel.c

// A movement over the ground, in the skeleton's upright space: a turn about Y, and then a shift.
typedef struct travel {
    gft_vec3 shift;
    gft_quat turn;
} travel;

// How the clip travels from one time to another, having wrapped round so many times between.
travel travel_between(const character *who, const motion_clip *clip, float from, float to,
                      int laps);
// Takes the travel out of a sample of the clip.
void travel_remove(const character *who, const motion_clip *clip, pose_group *sample);

// constraints.c

// Applies the animator's `morphs`, and those of its `joints` that are not in the world's space.
void constrain_locally(const character *who, pose_group *pose);
// Applies its other `joints`, its `look_at` and its `ik`. Returns whether it has any of those.
bool constrain_in_model(const character *who, bool is_drawn, gft_affine *places);

// poses.c

typedef struct evaluated_pose {
    gft_pose *pose; // NULL if memory ran out
    const pose_group *locals;
    bool is_constrained; // so the nodes' places do not follow from `locals`
} evaluated_pose;

// It lasts until the worker's next.
evaluated_pose pose_evaluate(const character *who, bool is_drawn);
float pose_reach(const character *who);

// parts.c

// Gives an evaluated pose its parts and its palette. False if memory ran out.
bool pose_add_parts(const character *who, gft_pose *pose);

// queries.c: the calls of <graft/animation.h>

bool animation_joint(gft_entity entity, const char *name, gft_transform *place);
const gft_pose *animation_pose(gft_entity entity);
bool animation_bounds(gft_entity entity, gft_box *bounds);
const gft_pose *animation_drawn_pose(gft_entity entity);
float animation_reach(gft_entity entity);
// Lets gft_spatial->pick find posed models, if the set has that module.
void animation_attach_picking(void);

#endif
