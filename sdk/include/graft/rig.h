// What moves a model: its nodes, skins, morph targets and clips, as a loader has read them. To play
// them, see <graft/animation.h>.
#ifndef GRAFT_RIG_H
#define GRAFT_RIG_H

#include <graft/model.h>
#include <graft/scene.h>

// Stands in an index of a rig for "none".
#define GFT_NO_INDEX UINT32_MAX

// The most joints that may move one vertex.
enum { GFT_MAX_INFLUENCES = 256 };

// One joint's share in moving a vertex.
typedef struct gft_influence {
    uint32_t joint; // among those of the part's skin
    float weight;   // those of one vertex add up to 1
} gft_influence;

// What one morph target adds to one vertex, at a weight of 1.
typedef struct gft_morph_offset {
    uint32_t target; // among the weights of the part's node
    gft_vec3 position;
    gft_vec3 normal;
    gft_vec3 tangent;
} gft_morph_offset;

// How a mesh is skinned and morphed. Vertex number V has the influences from `first_influences[V]`
// up to `first_influences[V + 1]`, and its offsets are found in the same way.
struct gft_deformation {
    const gft_vertex *vertices;       // in the bind pose, with no morph target applied
    const gft_vec4 *tangents;         // of those vertices; NULL if the mesh has none
    const uint32_t *first_influences; // NULL if the mesh has no joints
    const gft_influence *influences;
    const uint32_t *first_offsets; // NULL if the mesh has no morph targets
    const gft_morph_offset *offsets;
    // gft_models->assemble works these two out.
    gft_box bounds;    // of `vertices`
    float morph_reach; // the furthest that weights from -1 to 1 can take a vertex
    GFT_SPARE(2);
};

// A node of a model's hierarchy: a joint, a mesh's place, a camera, a light or an empty.
typedef struct gft_node {
    gft_name name;
    uint32_t parent; // GFT_NO_INDEX for a root
    uint32_t end;    // its descendants lie between it and this; gft_models->assemble works it out
    gft_transform transform; // at rest, within its parent
    uint32_t first_weight;   // of its mesh's morph targets, among the rig's weights
    uint32_t weight_count;
    uint32_t camera;    // its number from 1 among the default scene's cameras, or 0
    uint32_t light;     // its number from 1 among the default scene's lights, or 0
    const char *extras; // its custom properties as a JSON object, or NULL
    GFT_SPARE(2);
} gft_node;

// The weight of one morph target at rest.
typedef struct gft_morph_weight {
    gft_name name; // may be empty
    float weight;
} gft_morph_weight;

// A node, as one of the joints of a skin.
typedef struct gft_skin_joint {
    uint32_t node;
    gft_affine inverse_bind; // from the bind pose to the joint's own space
    // Of the vertices that it moves, in the bind pose; empty if there are none.
    // gft_models->assemble works it out.
    gft_box bounds;
} gft_skin_joint;

// The joints that some meshes follow.
typedef struct gft_skin {
    gft_skin_joint *joints;
    uint32_t joint_count;
    GFT_SPARE(1);
} gft_skin;

// What moves one of a model's parts.
typedef struct gft_rig_part {
    uint32_t node;
    uint32_t skin;     // GFT_NO_INDEX if it moves with its node, as a rigid body
    gft_affine offset; // where a part with no skin lies within its node
    GFT_SPARE(1);
} gft_rig_part;

// What a track changes about its node.
typedef enum gft_track_property {
    GFT_TRACK_POSITION, // 3 numbers a value
    GFT_TRACK_ROTATION, // 4 numbers a value: a quaternion
    GFT_TRACK_SCALE,    // 3 numbers a value
    GFT_TRACK_WEIGHTS,  // the node's `weight_count` numbers a value
} gft_track_property;

// How a track goes from one key to the next, as in glTF.
typedef enum gft_interpolation {
    GFT_INTERPOLATION_LINEAR, // spherical, for a rotation
    GFT_INTERPOLATION_STEP,
    GFT_INTERPOLATION_CUBIC, // a key has three values: the tangent in, its own, and the tangent out
} gft_interpolation;

// The keys of one property of one node. Before the first and after the last, it keeps their values.
typedef struct gft_track {
    uint32_t node;
    gft_track_property property;
    gft_interpolation interpolation;
    uint32_t key_count; // at least one
    const float *times; // in seconds, never falling
    const float *values;
    GFT_SPARE(1);
} gft_track;

// One animation, such as a walk.
typedef struct gft_clip {
    gft_name name;  // gft_models->assemble calls one that has none "#INDEX"
    float duration; // seconds until its last key; gft_models->assemble works it out
    uint32_t track_count;
    const gft_track *tracks;
    GFT_SPARE(2);
} gft_clip;

// The hierarchy of a model's default scene, and its clips. Users only read it. The nodes are in
// depth-first order, so each is followed by its descendants.
struct gft_rig {
    gft_node *nodes;
    gft_rig_part *parts; // one for each of the model's
    gft_skin *skins;
    gft_morph_weight *weights;
    gft_clip *clips;
    uint32_t node_count;
    uint32_t skin_count;
    uint32_t weight_count;
    uint32_t clip_count;
    // The first node stands for the entity that shows the model, so its own transform is left out
    // of the model's space. The moving pieces of a level are so.
    bool anchored;
    GFT_SPARE(4);
};

// How many numbers make one value of a track of this rig.
static inline uint32_t gft_track_width(const gft_rig *rig, const gft_track *track) {
    return track->property == GFT_TRACK_WEIGHTS    ? rig->nodes[track->node].weight_count
           : track->property == GFT_TRACK_ROTATION ? 4
                                                   : 3;
}

// How many numbers a track of this rig has in its `values`.
static inline size_t gft_track_length(const gft_rig *rig, const gft_track *track) {
    return (size_t)track->key_count * gft_track_width(rig, track) *
           (track->interpolation == GFT_INTERPOLATION_CUBIC ? 3 : 1);
}

// The transform whose matrix is this, without any shear that it has.
static inline gft_transform gft_transform_of(const gft_affine *matrix) {
    gft_transform transform;
    gft_affine_split(matrix, &transform.position, &transform.rotation, &transform.scale);
    return transform;
}

// The sum of a vertex's morph offsets, each by its weight. With NULL `weights` it is zero.
static inline gft_morph_offset gft_morph_vertex(const gft_deformation *deformation, uint32_t vertex,
                                                const float *weights) {
    gft_morph_offset sum = {0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    if (!weights || !deformation->first_offsets) {
        return sum;
    }
    for (uint32_t i = deformation->first_offsets[vertex];
         i < deformation->first_offsets[vertex + 1]; i++) {
        const gft_morph_offset *offset = &deformation->offsets[i];
        const float weight = weights[offset->target];
        sum.position = gft_vec3_add(sum.position, gft_vec3_scale(offset->position, weight));
        sum.normal = gft_vec3_add(sum.normal, gft_vec3_scale(offset->normal, weight));
        sum.tangent = gft_vec3_add(sum.tangent, gft_vec3_scale(offset->tangent, weight));
    }
    return sum;
}

// The matrix that skins a vertex. `palette` has each joint's place times its `inverse_bind`. With a
// NULL one it is the identity.
static inline gft_affine gft_skin_vertex(const gft_deformation *deformation, uint32_t vertex,
                                         const gft_affine *palette) {
    if (!palette) {
        return gft_affine_identity();
    }
    gft_affine sum = {{{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}}};
    for (uint32_t i = deformation->first_influences[vertex];
         i < deformation->first_influences[vertex + 1]; i++) {
        const gft_influence influence = deformation->influences[i];
        for (int row = 0; row < 3; row++) {
            const gft_vec4 *added = &palette[influence.joint].rows[row];
            sum.rows[row].x += added->x * influence.weight;
            sum.rows[row].y += added->y * influence.weight;
            sum.rows[row].z += added->z * influence.weight;
            sum.rows[row].w += added->w * influence.weight;
        }
    }
    return sum;
}

#endif
