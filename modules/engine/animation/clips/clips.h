// The second layer: a model's skeleton and its clips in the forms that are quick to sample, and the
// cache of those. Each of its files calls only those that are listed before it here.
//
// A local pose has a slot for each node, and after those a slot for each morph weight, which is the
// X of its position. Slots are in groups of eight, number by number.
#ifndef ANIMATION_CLIPS_H
#define ANIMATION_CLIPS_H

#include "../state.h"

enum { LANES = 8, MEMO_SLOTS = 256 };
enum { ROW_POSITION = 0, ROW_ROTATION = 3, ROW_SCALE = 7, GROUP_ROWS = 10 };

typedef struct pose_row {
    float lane[LANES];
} pose_row;

typedef struct pose_group {
    pose_row rows[GROUP_ROWS];
} pose_group;

// Number `row` of a slot.
#define POSE_AT(pose, slot, row) ((pose)[(slot) / LANES].rows[row].lane[(slot) % LANES])

// A slot's number, in rows that have one for each.
#define ROW_AT(rows, slot) ((rows)[(slot) / LANES].lane[(slot) % LANES])

// A model that has loaded, and has a rig.
typedef struct rigged_model {
    gft_model handle;
    uint64_t key; // of this version of it
    const gft_model_data *data;
    const gft_rig *rig;
} rigged_model;

// How far a clip can take the vertices beyond their reach at rest: first further out, and then by a
// factor.
typedef struct clip_reach {
    float stretch;
    float growth;
} clip_reach;

// One of a clip's tracks, and the slot that it moves. Its values are turned and scaled from the
// clip's own skeleton to this one.
typedef struct bound_track {
    uint32_t track;
    uint32_t slot;
    uint32_t width;
    gft_track_property property;
    gft_quat turn;
    float scale;
} bound_track;

// The tracks that share one list of times, as whole rows of a pose for each of those times.
typedef struct baked_frames {
    const float *times;
    uint32_t count;
    const pose_row *rows; // of each frame in turn: the rotations' fours, then the vectors' threes
    uint32_t rotation_count;
    uint32_t vector_count;
    const uint32_t *targets; // for each of those: its first row, counted from the pose's start
} baked_frames;

// A clip, for one skeleton. It does not point into the resources.
typedef struct bound_clip {
    uint32_t index; // among its own model's
    float duration;
    const pose_group *first;  // its pose at time 0
    const pose_row *coverage; // 1 for each slot that it moves, and 0 for the rest
    baked_frames baked;
    const bound_track *tracks; // those that change; the loose ones first
    uint32_t track_count;
    uint32_t loose_count; // that are not baked
    uint32_t root;        // the node that it travels by, or GFT_NO_INDEX
    clip_reach reach;
    bool scales;     // some node's scale changes in it
    bool is_foreign; // none of its nodes is in the skeleton
} bound_clip;

typedef struct node_link {
    uint32_t node;
    uint32_t parent;
} node_link;

typedef struct skeleton {
    uint32_t node_count;
    uint32_t node_groups;
    uint32_t group_count; // with the weights'
    uint32_t joint_count; // of all skins
    uint32_t *parents;
    node_link *links; // the nodes that have a parent, by their depth
    uint32_t link_count;
    bool *has_offset;       // by part: it is not at its node's own place
    uint32_t *first_joints; // for each skin, in a palette
    bool anchored;
    // From the model's space to one that has Y up and is in metres. It is the identity unless the
    // rig is anchored at a node that is tilted or scaled, as Mixamo's armatures are.
    gft_transform upright;
    bool *on_trunk;     // by node: most of what moves the model's vertices is at or below it
    gft_affine *places; // of the nodes at rest, in the model's space
    GFT_MAP(uint32_t) nodes_by_name;
    bound_clip rest;
    float reach; // at rest, however the joints turn
} skeleton;

static inline uint32_t weight_slot(const skeleton *bones, uint32_t weight) {
    return bones->node_groups * LANES + weight;
}

static inline gft_vec3 from_upright(const skeleton *bones, gft_vec3 v) {
    return gft_vec3_scale(gft_quat_rotate(gft_quat_inverse(bones->upright.rotation), v),
                          1 / bones->upright.scale.x);
}

static inline float largest_part(gft_vec3 v) {
    return gft_max(gft_abs(v.x), gft_max(gft_abs(v.y), gft_abs(v.z)));
}

static inline gft_box box_grown_by(gft_box box, float margin) {
    const gft_vec3 more = {margin, margin, margin};
    return (gft_box){gft_vec3_sub(box.min, more), gft_vec3_add(box.max, more)};
}

typedef struct memo_slot {
    uint64_t key;
    const void *value;
} memo_slot;

// What one thread works with.
typedef struct animation_worker {
    memo_slot memo[MEMO_SLOTS]; // the cache's entries that it has used, so that it needs no lock
    GFT_ARRAY(pose_group) groups;
    GFT_ARRAY(pose_row) rows;
    GFT_ARRAY(gft_affine) matrices;
    GFT_ARRAY(gft_posed_part) parts;
    GFT_ARRAY(gft_box) boxes;
    GFT_ARRAY(float) weights;
    GFT_ARRAY(bool) hidden;
    gft_pose pose;
} animation_worker;

static inline animation_worker *own_worker(void) {
    const uint32_t index = gft_jobs->worker();
    GFT_ASSERT(index != GFT_NO_WORKER);
    return &animation->workers[index];
}

// tracks.c: the exact value of one track

// The last key at or before the time, and how far the time is from there to the next, from 0 to 1.
typedef struct key_place {
    uint32_t key;
    float fraction;
} key_place;

key_place find_key(const float *times, uint32_t count, float time);
// Writes the track's value at a time into its slots.
void track_sample(const gft_track *track, const bound_track *bound, float time, pose_group *pose);
gft_transform pose_get(const pose_group *pose, uint32_t slot);
void pose_set(pose_group *pose, uint32_t slot, const gft_transform *transform);

// kernels.c: whole poses. Each gives the same bits with and without AVX2.

void sample_frames(const baked_frames *baked, float time, pose_group *pose);
// `source` is the rig that the clip came from.
void clip_sample(const bound_clip *clip, const gft_rig *source, uint32_t groups, float time,
                 pose_group *pose);
// Adds a pose to a sum, and its weights to `totals`. `coverage` scales each slot's, unless it is
// NULL.
void pose_accumulate(pose_group *sum, pose_row *totals, const pose_group *pose, float weight,
                     const pose_row *coverage, uint32_t groups);
// Turns a sum into its mean. A slot with no weight is left with no meaning.
void pose_average(pose_group *sum, const pose_row *totals, uint32_t groups);
// Moves each slot toward that of `over`, by `weights` times `mask`.
void pose_override(pose_group *pose, const pose_group *over, const pose_row *weights,
                   const pose_row *mask, uint32_t groups);
// Adds how `sample` differs from `reference`, by `weight` times `coverage` times `mask`.
void pose_add(pose_group *pose, const pose_group *sample, const pose_group *reference, float weight,
              const pose_row *coverage, const pose_row *mask, uint32_t groups);

// matrices.c

// Writes the nodes' places in the model's space. `places` has room for whole groups.
void pose_to_model(const skeleton *bones, const pose_group *pose, gft_affine *places);
// Writes the skin's palette, and returns the bounds of its vertices, each grown by `margin` first.
gft_box skin_to_palette(const gft_skin *skin, const gft_affine *places, float margin,
                        gft_affine *palette);

// The next three files take memory from the cache's arena, under its lock, and fail if it runs out.

// Zeroed room for `count` items and one more, aligned for AVX2. NULL if memory ran out.
#define arena_new(Type, count) ((Type *)arena_room((size_t)(count) + 1, sizeof(Type)))

static inline void *arena_room(size_t count, size_t size) {
    void *room = gft_allocate(animation->arena, count * size, sizeof(pose_row));
    return room ? memset(room, 0, count * size) : NULL;
}

// skeleton.c

const skeleton *skeleton_make(const rigged_model *model);
// By its name, or as "#3"; GFT_NO_INDEX if there is none.
uint32_t skeleton_find(const skeleton *bones, gft_name name);

// baking.c

// Bakes what it can of the clip's `tracks`, and moves the others to the front.
bool clip_bake(bound_clip *clip, bound_track *tracks, const gft_clip *source, uint32_t groups);

// binding.c

const bound_clip *clip_bind(const rigged_model *model, const skeleton *bones,
                            const rigged_model *source, const skeleton *source_bones,
                            uint32_t index);

// cache.c. What it gives lasts until the frame ends, and is NULL if memory ran out. Any worker.

// False if the model has not loaded, or has no rig.
bool cache_open_model(gft_model handle, rigged_model *model);
const skeleton *cache_skeleton(animation_worker *worker, const rigged_model *model);
// Also NULL if the source has no such clip. An empty name is its first.
const bound_clip *cache_clip(animation_worker *worker, const rigged_model *model,
                             const rigged_model *source, gft_name name);
// Empties the cache if any of its models has changed or gone. Main thread.
void cache_drop_outdated(void);
void cache_clear(void);

#endif
