// Names, hierarchy, transforms and scene files.
#ifndef GRAFT_SCENE_H
#define GRAFT_SCENE_H

#include <graft/ecs.h>
#include <graft/math.h>
#include <graft/resource.h>

// Where an entity is, within its parent.
GFT_STRUCT(gft_transform,
    (gft_vec3, position),
    (gft_quat, rotation),
    (gft_vec3, scale, {1, 1, 1}));

// Where it is in the world, as of the last GFT_PHASE_TRANSFORMS. Every entity with a gft_transform
// is given one. Read it, and leave the writing to the scene module.
GFT_STRUCT(gft_world_transform, (gft_affine, matrix, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}));

// A scene file, parsed. Only the scene module looks inside.
typedef struct gft_scene_file_data gft_scene_file_data;
GFT_RESOURCE(gft_scene_file, gft_scene_file_data);

// Main thread, outside systems; `find`, `name` and `parent` also work in systems and frame jobs.
GFT_INTERFACE(scene, 1,
    // An entity with a gft_transform and no parent. The name is copied, and may be NULL.
    (gft_entity, spawn, (const char *name)),
    // Destroys the entity and all below it. (After gft_ecs->destroy, its children are roots.)
    (void, destroy, (gft_entity entity)),
    // By its names from the top, such as "ship/turret"; null if there is none.
    (gft_entity, find, (const char *path)),
    // "" if it has none.
    (const char *, name, (gft_entity entity)),
    (gft_entity, parent, (gft_entity entity)),
    // A null parent makes it a root. Its gft_transform stays as it is. Refuses a cycle.
    (bool, set_parent, (gft_entity entity, gft_entity parent, gft_error *error)),

    // Makes the file's entities, and applies each later save of it as a difference. If it is
    // missing or broken, they appear when it is mended. Each call makes a set of its own, which
    // goes when the calling module leaves the run.
    (gft_scene_file, load, (const char *path)),
    // Undoes the calling module's latest `load` of the file.
    (void, unload, (gft_scene_file file)),
    // Writes the whole world as a scene file. Equal worlds give equal bytes.
    (bool, dump, (const char *path, gft_error *error)));

// Turns the transform about an axis of its parent's space.
static inline void gft_turn(gft_transform *transform, gft_vec3 axis, float degrees) {
    const gft_quat turn = gft_quat_from_axis(axis, gft_radians(degrees));
    transform->rotation = gft_quat_normalize(gft_quat_mul(turn, transform->rotation));
}

static inline void gft_look_at(gft_transform *transform, gft_vec3 target) {
    transform->rotation = gft_quat_look(gft_vec3_sub(target, transform->position));
}

#endif
