// Names, hierarchy, transforms, scene files, prefabs and saves.
#ifndef GRAFT_SCENE_H
#define GRAFT_SCENE_H

#include <graft/bits.h>
#include <graft/capture.h>
#include <graft/ecs.h>
#include <graft/math.h>
#include <graft/resource.h>

// The component that says where an entity is, relative to its parent.
GFT_STRUCT(gft_transform,
    (gft_vec3, position) help("In its parent's space"),
    (gft_quat, rotation) help("Relative to its parent"),
    (gft_vec3, scale, {1, 1, 1}) help("Along its own axes"));

// The component that says where an entity is drawn, in world space, as of the last
// GFT_PHASE_TRANSFORMS. It is interpolated between the last two fixed steps. Every entity with a
// gft_transform is given one. Read it, and leave the writing to the scene module.
GFT_STRUCT(gft_world_transform,
    (gft_affine, matrix, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}));

// A tag that hides its entity and all below it, in 3D and 2D. They are not drawn or picked, and
// cast neither shadow nor light. All else about them goes on, such as collisions and sounds.
GFT_TAG(gft_hidden);

// A scene file, parsed. Only the scene module looks inside.
typedef struct gft_scene_file_data gft_scene_file_data;
// A scene file or a prefab, as a resource. Loading it makes no entities; gft_scene->load does.
GFT_RESOURCE(gft_scene_file, gft_scene_file_data);

// Names, the hierarchy, scene files and saves. A module gets it with `uses(scene)`.
GFT_INTERFACE(scene, 1,
    // Makes a root entity with a gft_transform, which belongs to the calling module. The name is
    // copied, and may be NULL. Null, with an error in the log, if memory ran out. Main thread,
    // systems and observers; it may be deferred, as the changes of the ECS are.
    (gft_entity, spawn, (const char *name)),
    // Destroys the entity and all its descendants, whereas gft_ecs->destroy makes its children
    // roots. A null entity is ignored, and a stale one logs an error. Main thread, systems and
    // observers; it may be deferred, as the changes of the ECS are.
    (void, destroy, (gft_entity entity)),
    // The entity at a path of names from a root, such as "ship/turret"; null if there is none. Of
    // siblings with one name, it takes the first. Deferred changes do not count. Main thread,
    // systems and observers.
    (gft_entity, find, (const char *path)),
    // The entity's name, which lasts as long as the runtime; "" if it has none or is stale.
    // Deferred changes do not count. Main thread, systems and observers.
    (const char *, name, (gft_entity entity)),
    // The entity's parent; null if it is a root or is stale. Deferred changes do not count. Main
    // thread, systems and observers.
    (gft_entity, parent, (gft_entity entity)),
    // Makes the entity a child of `parent`, or a root if that is null. Its gft_transform stays as
    // it is, and is then relative to the new parent. False if either is stale, it would make a
    // cycle, or memory ran out; a deferred call logs a cycle later instead. Main thread, systems
    // and observers; it may be deferred, as the changes of the ECS are.
    (bool, set_parent, (gft_entity entity, gft_entity parent, gft_error *error)),

    // Makes the entities of a scene file, and applies each later edit of the file as a difference.
    // If the file is missing or broken, that is logged, and they appear when it is fixed. Each call
    // makes entities of its own, which go with `unload` or when the calling module leaves the run.
    // The scene module holds the resource. Null if the path is refused or memory ran out. Main
    // thread, outside systems, observers and `defer`.
    (gft_scene_file, load, (const char *path)),
    // Undoes the calling module's latest `load` of the file, and destroys those entities. A null
    // file is ignored, and one that the module has not loaded logs an error. Main thread, outside
    // systems, observers and `defer`.
    (void, unload, (gft_scene_file file)),
    // Writes the whole world as a scene file. Equal worlds give equal bytes. False if the file
    // cannot be written, a component's name is a key that scene files reserve, or memory ran out.
    // Main thread, outside systems, observers and `defer`.
    (bool, dump, (const char *path, gft_error *error)),

    // Makes the entities of a prefab, and returns the top one, which belongs to the calling module.
    // They follow edits of the file until it is destroyed. Null, with an error in the log, if the
    // file is missing or broken, or has not exactly one entity at the top. Main thread, outside
    // systems, observers and `defer`.
    (gft_entity, instantiate, (const char *path)),
    // Has the entity drawn at its new place at once, with no interpolation, as after a teleport.
    // Main thread, systems and observers; it may be deferred, as the changes of the ECS are.
    (void, snap, (gft_entity entity)),

    // Writes the world, the modules' state, the queued events and the time to a file, with the
    // resources that are in no content folder. The file is replaced in one step. False, with the
    // file as it was, if it cannot be written, a resource cannot be embedded, or memory ran out.
    // Main thread, outside systems, observers and `defer`.
    (bool, save, (const char *path, gft_error *error)),
    // Replaces the world, the modules' state, the queued events and the time with those of a save
    // file, and announces "world.restored". It then applies the edits that scene files have had
    // since; observers are called only for those. False if the file is missing, damaged or too new,
    // which changes nothing, or if memory ran out. Main thread, outside systems, observers and
    // `defer`.
    (bool, open_save, (const char *path, gft_error *error)),
    // Copies the world, the modules' state, the queued events and the time into memory, and keeps
    // their resources loaded. The copy lasts until it is discarded or the calling module leaves the
    // run. Null if memory ran out. Main thread, outside systems, observers and `defer`.
    (gft_snapshot, snapshot, (gft_error *error)),
    // Replaces the world, the modules' state, the queued events and the time with a snapshot's, and
    // announces "world.restored". It then applies the edits that scene files have had since. The
    // snapshot stays, and can be restored again. False if it is null or discarded, or if memory ran
    // out, which may leave only part of it restored. Main thread, outside systems, observers and
    // `defer`.
    (bool, restore, (gft_snapshot snapshot, gft_error *error)),
    // Frees a snapshot, and releases its resources. A null or discarded one is ignored. Main
    // thread.
    (void, discard, (gft_snapshot snapshot)),

    // The parent's child after `previous`, or its first child if that is null. Null after the last,
    // or if `previous` is not its child. Main thread.
    (gft_entity, next_child, (gft_entity parent, gft_entity previous)),
    // Registers the calling module's one participant in saves and snapshots. The descriptor is
    // copied; one without a struct `type`, `capture` or `restore` fails an assertion. Call it from
    // `attach`.
    (void, participant, (const gft_participant *participant)),

    // For a loader of gft_scene_file from another format: reads `text`, which it has written in the
    // form of a scene file, as the load's data. An unknown component is a warning, one that is given
    // again is read over the first, and a message names the entity in place of a line. False, with
    // the load's error, on failure. Call it only from a loader's `load`.
    (bool, import, (gft_load *load, gft_bytes text)),

    // For a module that draws: the indices of the entities that have gft_hidden, and of all below
    // them. The set lasts until the frame ends, and needs no freeing. Main thread, outside systems.
    (gft_bits, hidden, (void)));

// Hides the entity and all below it, or shows them again, by adding or removing gft_hidden. Main
// thread, systems and observers; it may be deferred, as the changes of the ECS are.
static inline void gft_hide(gft_entity entity, bool hidden) {
    if (hidden) {
        (void)gft_add(entity, gft_hidden);
    } else {
        gft_remove(entity, gft_hidden);
    }
}

// What gft_scene->hidden gives, for a module that has `optional(scene)`: none if that is absent.
static inline gft_bits gft_hidden_indices(void) {
    gft_bits none;
    memset(&none, 0, sizeof none);
    return gft_scene ? gft_scene->hidden() : none;
}

// Whether the entity or one of its ancestors has gft_hidden. Main thread, and systems that declare
// `looks_up(gft_hidden)`.
static inline bool gft_is_hidden(gft_entity entity) {
    while (!gft_is_null(entity) && !gft_read(entity, gft_hidden)) {
        entity = gft_scene->parent(entity);
    }
    return !gft_is_null(entity);
}

// The matrix that takes points of the transform's own space to its parent's.
static inline gft_affine gft_transform_matrix(const gft_transform *transform) {
    return gft_affine_make(transform->position, transform->rotation, transform->scale);
}

// Where the entity is in the world at this moment, from its gft_transform and its ancestors'.
// Unlike gft_world_transform it is right within a fixed step, and does not depend on the frame
// rate. A null or stale entity gives the identity. Main thread, and systems that declare
// `looks_up(gft_transform)` and write no transform.
static inline gft_affine gft_world_matrix(gft_entity entity) {
    gft_affine place = gft_affine_identity();
    for (; !gft_is_null(entity); entity = gft_scene->parent(entity)) {
        const gft_transform *transform = gft_read(entity, gft_transform);
        if (transform) {
            const gft_affine above = gft_transform_matrix(transform);
            place = gft_affine_mul(&above, &place);
        }
    }
    return place;
}

// The position, rotation and scale of gft_world_matrix, under the same rules. Any shear is lost.
static inline gft_transform gft_world_pose(gft_entity entity) {
    const gft_transform *own = gft_read(entity, gft_transform);
    if (own && gft_is_null(gft_scene->parent(entity))) {
        return *own;
    }
    const gft_affine place = gft_world_matrix(entity);
    gft_transform pose;
    gft_affine_split(&place, &pose.position, &pose.rotation, &pose.scale);
    return pose;
}

// How a message names an entity, as gft_entity_title gives it.
typedef struct gft_title {
    char text[128];
} gft_title;

// The entity's name in quotes, or its index if it has none. Main thread, systems and observers.
static inline gft_title gft_entity_title(gft_entity entity) {
    gft_title title;
    const char *name = gft_scene->name(entity);
    (void)(name[0] ? snprintf(title.text, sizeof title.text, "\"%.120s\"", name)
                   : snprintf(title.text, sizeof title.text, "the entity %u", entity.index));
    return title;
}

// Destroys every entity that has the component, with all its descendants. Main thread, outside
// systems.
#define gft_destroy_all(Component) gft_destroy_all_of(&gft_type_of(Component))
// What gft_destroy_all calls: destroys every entity that has the component `*type`, with all its
// descendants. Main thread, outside systems.
static inline void gft_destroy_all_of(const gft_type *const *type) {
    const gft_term term = {type, GFT_ACCESS_WITH};
    const gft_query matching = gft_ecs->query(&term, 1);
    gft_block block;
    memset(&block, 0, sizeof block);
    gft_ecs->defer();
    while (gft_ecs->next(matching, &block)) {
        for (uint32_t row = 0; row < block.count; row++) {
            gft_scene->destroy(block.entities[row]);
        }
    }
    gft_ecs->apply();
}

// Turns the transform about an axis of its parent's space.
static inline void gft_turn(gft_transform *transform, gft_vec3 axis, float degrees) {
    const gft_quat turn = gft_quat_from_axis(axis, gft_radians(degrees));
    transform->rotation = gft_quat_normalize(gft_quat_mul(turn, transform->rotation));
}

// Rotates the transform so that it faces `target`, which is a point in its parent's space.
static inline void gft_look_at(gft_transform *transform, gft_vec3 target) {
    transform->rotation = gft_quat_look(gft_vec3_sub(target, transform->position));
}

#endif
