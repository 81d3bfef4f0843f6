// Names, hierarchy, transforms, scene files, prefabs and saves.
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

// Where it is drawn, as of the last GFT_PHASE_TRANSFORMS: between its places in the last two fixed
// steps. Every entity with a gft_transform is given one. Read it, and leave the writing to the
// scene module.
GFT_STRUCT(gft_world_transform, (gft_affine, matrix, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}));

// A scene file, parsed. Only the scene module looks inside.
typedef struct gft_scene_file_data gft_scene_file_data;
GFT_RESOURCE(gft_scene_file, gft_scene_file_data);

GFT_HANDLE(gft_snapshot);

// How a module adds to saves and snapshots something that is not plain state, as the audio module
// adds its voices. The calls come on the main thread, on behalf of that module.
typedef struct gft_participant {
    uint32_t struct_size;
    const gft_type *type; // a struct, which is saved and migrated as state is
    // Fills in `value`, which is at its defaults. Its containers are freed for it. False if memory
    // ran out.
    bool (*capture)(void *value);
    // Takes up a captured value, which lasts for the call, after the world and all state are back.
    void (*restore)(const void *value);
    // Optional: a handle type of the module's whose handles `restore` makes good again. They are
    // then saved in components and state, as entities are.
    const gft_type *handle_type;
    // Optional: a save that has nothing of this participant's has replaced the only components or
    // state that held this handle.
    void (*orphaned)(gft_handle handle);
} gft_participant;
GFT_DESCRIPTOR(gft_participant, orphaned);

// Main thread. The calls up to `set_parent` also work in systems and observers, where their changes
// are deferred as the ECS's are; `find`, `name` and `parent` see them once they have been applied.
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
    // A null parent makes it a root. Its gft_transform stays as it is. Refuses a cycle; if the
    // call is deferred, with an error in the log.
    (bool, set_parent, (gft_entity entity, gft_entity parent, gft_error *error)),

    // Makes the file's entities, and applies each later save of it as a difference. If it is
    // missing or broken, they appear when it is mended. Each call makes a set of its own, which
    // goes when the calling module leaves the run.
    (gft_scene_file, load, (const char *path)),
    // Undoes the calling module's latest `load` of the file.
    (void, unload, (gft_scene_file file)),
    // Writes the whole world as a scene file. Equal worlds give equal bytes.
    (bool, dump, (const char *path, gft_error *error)),

    // Loads a prefab, and returns its top entity, which follows edits of the file until it is
    // destroyed. Null, with an error in the log, if the file is missing or broken.
    (gft_entity, instantiate, (const char *path)),
    // Has the entity drawn at its new place at once, as after a teleport.
    (void, snap, (gft_entity entity)),

    // Writes the world, the modules' state, the queued events and the time, with the resources that
    // are in no content folder. The file is replaced in one step.
    (bool, save, (const char *path, gft_error *error)),
    // Replaces them with a save's, announces "world.restored", and applies the edits that scene
    // files have had since. Observers are told only of those. A file that is refused changes nothing.
    (bool, open_save, (const char *path, gft_error *error)),
    // The same in memory. A snapshot can be restored many times, and lasts until it is discarded or
    // the calling module leaves the run. Null on failure.
    (gft_snapshot, snapshot, (gft_error *error)),
    (bool, restore, (gft_snapshot snapshot, gft_error *error)),
    (void, discard, (gft_snapshot snapshot)),

    // The parent's child after `previous`, or its first if that is null; null at the end.
    (gft_entity, next_child, (gft_entity parent, gft_entity previous)),
    // Registers the calling module's one participant. Call from `attach`.
    (void, participant, (const gft_participant *participant)));

// gft_scene->destroy for every entity that has the component. Main thread, outside systems.
#define gft_destroy_all(Component) gft_destroy_all_of(&gft_type_of(Component))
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

static inline void gft_look_at(gft_transform *transform, gft_vec3 target) {
    transform->rotation = gft_quat_look(gft_vec3_sub(target, transform->position));
}

#endif
