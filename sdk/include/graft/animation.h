// Animation: plays the clips of a model or a sprite sheet. `"animator": {"clip": "Run"}` beside a
// `drawable` or a `sprite` is enough.
//
//     gft_animator *animator = gft_add(hero, gft_animator);
//     gft_animator_play(animator, "Run");
//     gft_animator_set(animator, "speed", 3); // a parameter of its state machine
//     gft_animator_fire(animator, "jump");
//
// Those calls only write to the component, so they work in any system that has it for writing. The
// `animation` module acts on it at the end of each fixed step. A clip or a node may also be named
// by its index from 0, as "#3".
#ifndef GRAFT_ANIMATION_H
#define GRAFT_ANIMATION_H

#include <graft/rig.h>

// A `.animator.json` file, parsed. Only the animation module looks inside.
typedef struct gft_state_machine_data gft_state_machine_data;
// A file of states, blends, layers, events and transitions, as a resource.
GFT_RESOURCE(gft_state_machine, gft_state_machine_data);

// A name with a number: a parameter of a state machine, or the weight of a morph target.
GFT_STRUCT(gft_named_value,
    (gft_name, name) help("Of the parameter or the morph target"),
    (float, value) help("The number that it is given"));

// What a gft_joint_pose is measured from.
GFT_ENUM(gft_joint_space,
    GFT_JOINT_ANIMATED, // it is added to what the clips give, along the joint's own axes
    GFT_JOINT_REST,     // it is added to the rest pose, and the clips do not move the joint
    GFT_JOINT_WORLD); // it is the joint's place in the world, as gft_animation->joint gives it

// Sets one joint from code. What is below the joint goes with it.
GFT_STRUCT(gft_joint_pose,
    (gft_name, joint) help("Its name in the model"),
    (gft_transform, transform) help("Where it is put"),
    (gft_joint_space, space) help("What `transform` is relative to"),
    (float, weight, 1) help("From 0, for no effect, to 1") range(0, 1));

// Two-bone inverse kinematics: bends a limb so that its end reaches a point.
GFT_STRUCT(gft_ik,
    (gft_name, joint) help("The limb's end: a hand or a foot"),
    (gft_entity, target) help("An entity to reach for, or null"),
    (gft_vec3, position) help("In the target's own space, or with no target in the world"),
    (float, weight, 1) help("From 0, for no effect, to 1") range(0, 1),
    (gft_vec3, pole)
        help("Where the elbow or knee points, in the model's space; zero is as animated"),
    (gft_name, middle) help("The elbow or knee; empty is the parent of `joint`"),
    (gft_name, upper) help("The shoulder or hip; empty is the parent of `middle`"),
    (bool, keep_rotation) help("The end faces as it was animated, as a planted foot does"));

// Turns a joint to face a point.
GFT_STRUCT(gft_aim,
    (gft_name, joint) help("Its name in the model"),
    (gft_entity, target) help("An entity to face, or null"),
    (gft_vec3, position) help("In the target's own space, or with no target in the world"),
    (float, weight, 1) help("From 0, for no effect, to 1") range(0, 1),
    (gft_vec3, forward, {0, 0, 1}) help("Where the joint faces at rest, in the model's space"),
    (float, limit, 80) help("The most degrees by which it turns") range(0, 180));

// What becomes of the way that a clip travels over the ground.
GFT_ENUM(gft_root_motion,
    GFT_ROOT_MOTION_OFF,   // it stays in the pose, so the model leaves its entity behind
    GFT_ROOT_MOTION_APPLY, // it is taken out of the pose, and moves the entity
    GFT_ROOT_MOTION_REPORT); // it is taken out of the pose, and only written to `moved` and
                                  // `turned`

// A clip or a state that is playing, or fading out. The animation module keeps these.
GFT_STRUCT(gft_playback,
    (gft_name, layer) help("Empty for the base layer"),
    (gft_name, name) help("Of the state, or else of the clip"),
    (gft_model, source) help("The model that has the clip"),
    (bool, loop) help("It begins again at its end"),
    (bool, ended) help("It has reached its end, and does not loop"),
    (float, time) help("Seconds into a clip; in a blend, from 0 to 1 through its cycle"),
    (float, played) help("How many times through since it began"),
    (float, fade) help("Seconds that it takes to fade in"),
    (float, share) help("Of its layer, from 0 to 1"),
    (float, weight) help("`share` times the layer's weight"),
    (gft_vec2, at) help("A blend's parameters, smoothed"),
    // These three say what the last step changed, for drawing between steps.
    (float, advance) help("How far the last step moved `time`"),
    (float, last_weight) help("`weight` before the last step"),
    (gft_vec2, last_at) help("`at` before the last step"));

// A component that poses the model of its entity's gft_drawable. With no drawable, it sets the
// `frame` of a gft_sprite whose image is a sprite sheet.
GFT_STRUCT(gft_animator,
    // The clip, or the state of `machine`, to play; empty is the rest pose, or the first state.
    // Changing it starts a cross-fade. A machine writes its current state here.
    (gft_name, clip) help("The clip or state to play"),
    (float, speed, 1) help("Multiplies the pace of all that plays; negative is backwards"),
    (bool, loop, true) help("If not, the clip plays once and holds its last pose"),
    (float, fade, 0.2f) help("Seconds of a cross-fade") range(0, INFINITY),
    (float, time) help("Seconds into the clip; write it to jump there"),
    // Optional: another model to take clips from, which bind by their nodes' names. With an empty
    // `clip`, its first one plays.
    (gft_model, source) help("Another model to take clips from"),
    (gft_state_machine, machine) help("A state machine that chooses the clips"),
    (array(gft_named_value), parameters) help("Of the machine; the others have its defaults"),
    (array(gft_name), triggers) help("Fired since the last step"),
    (array(gft_name), hidden) help("Nodes that are not drawn, with all below them"),
    (array(gft_named_value), morphs) help("Weights that replace those of the clips"),
    (array(gft_joint_pose), joints) help("Joints that are set from code"),
    (array(gft_aim), look_at) help("Joints that turn to face a point"),
    (array(gft_ik), ik) help("Limbs that reach for a point"),
    (gft_root_motion, root_motion) help("What becomes of a clip's travel"),
    (gft_name, root) help("The joint that travels; empty finds it, such as the hips"),
    (bool, root_turns) help("Its turning about Y is root motion too"),
    // The animation module writes the rest, in each fixed step.
    (bool, ended) help("`clip` does not loop, and has reached its end"),
    (gft_vec3, moved) help("The step's root motion, in the space of the entity's parent"),
    (float, turned) help("The step's root motion, in degrees about the entity's Y"),
    (array(gft_playback), playing) help("The clips that are playing or fading out"));

// A component that keeps its entity at a joint of its parent's model, by writing its gft_transform.
// The joint's scale at rest is left out, so an attached model keeps its size on any rig.
GFT_STRUCT(gft_attachment,
    (gft_name, joint) help("Its name in the parent's model"),
    (gft_transform, offset) help("From the joint, along its axes"),
    (bool, placed) help("The animation module sets it, when it has first put the entity there"));

// A component that gives its entity the gft_transform of a node, as posed by the nearest
// gft_animator at or above the entity. The moving entities of a level have it.
GFT_STRUCT(gft_animated_node,
    (gft_name, node) help("Its name in the model"));

// The event that a state has passed one of the times that its "events" name. It is posted at the
// end of a fixed step.
GFT_STRUCT(gft_animation_event, (gft_entity, entity), (gft_name, name), (gft_name, clip));

// The event that a clip or a state which does not loop has reached its end. It is posted at the end
// of a fixed step.
GFT_STRUCT(gft_animation_ended, (gft_entity, entity), (gft_name, clip));

// One of a model's parts in a pose. Its vertices are morphed, then skinned, and then transformed.
typedef struct gft_posed_part {
    gft_affine transform;  // to the model's space; the identity if it has a skin
    gft_box bounds;        // around its vertices, before `transform`
    uint32_t first_joint;  // of its skin, in the pose's `palette`; GFT_NO_INDEX if it has none
    uint32_t first_weight; // of its targets, in the pose's `weights`; GFT_NO_INDEX if it has none
    bool hidden;
    bool mirrored; // its skin turns its triangles inside out
    GFT_SPARE(1);
} gft_posed_part;

// A model's pose. It belongs to the animation module, and is valid until the same thread next calls
// that, or the phase ends.
typedef struct gft_pose {
    const gft_model_data *model;
    const gft_affine *nodes; // for each of the rig's, its place in the model's space
    const float *weights;    // for each of the rig's
    // Only gft_animation->drawn_pose gives the rest.
    const gft_posed_part *parts; // for each of the model's
    const gft_affine *palette;   // the joints of each skin in turn, as gft_skin_vertex takes them
    uint32_t palette_count;
} gft_pose;

// Poses, which are worked out only when they are asked for. Each call reads the entity's
// gft_animator and gft_drawable, and fails if it lacks one, or if its model has no rig. A system
// that calls them says `looks_up(gft_animator)` and `looks_up(gft_transform)`.
GFT_INTERFACE(animation, 1,
    // Writes where a joint, or any other node, is in the world as of the last fixed step. Its scale
    // is relative to that at rest. False on failure; an unknown name is logged once, with the
    // nearest one. Main thread, systems and frame jobs.
    (bool, joint, (gft_entity entity, const char *name, gft_transform *place)),
    // The pose as of the last fixed step, which is the same at any frame rate. NULL on failure. Main
    // thread, systems and frame jobs.
    (const gft_pose *, pose, (gft_entity entity)),
    // Writes the exact bounds of the shown vertices as of the last fixed step, in the model's space.
    // They are all zero if there are none. It visits every vertex. False on failure. Main thread,
    // systems and frame jobs.
    (bool, bounds, (gft_entity entity, gft_box *bounds)),
    // For renderers: the pose between the last two fixed steps, with its parts. NULL on failure. Main
    // thread and frame jobs, after the world transforms have been worked out.
    (const gft_pose *, drawn_pose, (gft_entity entity)),
    // For renderers: a distance from the model's origin beyond which no vertex of the drawn pose
    // lies. It costs no pose, and may be infinite. 0 on failure. Main thread and frame jobs.
    (float, reach, (gft_entity entity)));

// Cross-fades to a looping clip, or to a state of the machine. If that is playing, it goes on.
static inline void gft_animator_play(gft_animator *animator, const char *clip) {
    animator->clip = gft_names->intern(clip);
    animator->loop = true;
}

// Cross-fades to a clip that plays once, from its start. gft_animation_ended tells of its end.
static inline void gft_animator_play_once(gft_animator *animator, const char *clip) {
    animator->clip = gft_names->intern(clip);
    animator->loop = animator->ended = false;
    animator->time = 0;
}

// Internal: finds or adds the item with this name, in an array of items that begin with theirs.
// NULL, with an error in the log, if memory ran out.
static inline void *gft_animator_item(void *array, const gft_type *type, const char *text) {
    const gft_name name = gft_names->intern(text);
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    for (size_t i = 0; i < raw.count; i++) {
        char *item = (char *)raw.items + i * type->size;
        if (memcmp(item, &name, sizeof name) == 0) {
            return item;
        }
    }
    if (!gft_raw_array_resize(array, type->size, (size_t)raw.count + 1, GFT_SITE)) {
        gft_log_error("out of memory for \"%s\" of an animator", text);
        return NULL;
    }
    memcpy(&raw, array, sizeof raw);
    char *added = (char *)raw.items + (size_t)(raw.count - 1) * type->size;
    return memcpy(memcpy(added, type->defaults, type->size), &name, sizeof name);
}

// Internal: sets the value of this name in an array of gft_named_value.
static inline void gft_animator_set_value(void *array, const char *name, float value) {
    gft_named_value *item =
        (gft_named_value *)gft_animator_item(array, gft_type_of(gft_named_value), name);
    if (item) {
        item->value = value;
    }
}

// Sets a parameter of the state machine. True is 1, and false is 0.
static inline void gft_animator_set(gft_animator *animator, const char *parameter, float value) {
    gft_animator_set_value(&animator->parameters, parameter, value);
}

// Fires a trigger of the state machine. It holds for one fixed step, whether or not that uses it.
static inline void gft_animator_fire(gft_animator *animator, const char *trigger) {
    gft_animator_item(&animator->triggers, gft_type_of(gft_name), trigger);
}

// Sets the weight of the morph targets of this name, in place of what the clips give them.
static inline void gft_animator_morph(gft_animator *animator, const char *target, float weight) {
    gft_animator_set_value(&animator->morphs, target, weight);
}

// Hides a named part of the model with all that is below it, or shows it again.
static inline void gft_animator_show(gft_animator *animator, const char *node, bool shown) {
    const gft_name *item =
        (const gft_name *)gft_animator_item(&animator->hidden, gft_type_of(gft_name), node);
    if (item && shown) {
        gft_array_remove(&animator->hidden, (uint32_t)(item - animator->hidden.items));
    }
}

// The animator's pose for this joint, which is added with its defaults if there is none. The
// pointer is valid until another is added. NULL if memory ran out.
static inline gft_joint_pose *gft_animator_joint(gft_animator *animator, const char *joint) {
    return (gft_joint_pose *)gft_animator_item(&animator->joints, gft_type_of(gft_joint_pose),
                                               joint);
}

// The animator's look-at for this joint, which is added with its defaults if there is none. The
// pointer is valid until another is added. NULL if memory ran out.
static inline gft_aim *gft_animator_look_at(gft_animator *animator, const char *joint) {
    return (gft_aim *)gft_animator_item(&animator->look_at, gft_type_of(gft_aim), joint);
}

// The animator's IK for the limb that ends in this joint, which is added with its defaults if there
// is none. The pointer is valid until another is added. NULL if memory ran out.
static inline gft_ik *gft_animator_ik(gft_animator *animator, const char *joint) {
    return (gft_ik *)gft_animator_item(&animator->ik, gft_type_of(gft_ik), joint);
}

#endif
