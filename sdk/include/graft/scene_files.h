// For tools: what the loaded scene files say, and which entity each of their entries has become.
//
// A file's entries are numbered from 1 in its order, with each prefab written out where it is
// named. In a stated component, a gft_entity has an entry's number for its index.
#ifndef GRAFT_SCENE_FILES_H
#define GRAFT_SCENE_FILES_H

#include <graft/scene.h>

// The keys of an entity's object that are not components.
#define GFT_RESERVED_KEYS "name", "children", "parent", "prefab", "overrides"

// In the text for gft_scene->import, an optional key of an entity's object. Its text says where the
// entity is in the original file, and begins each message about it in place of the entity's name.
#define GFT_IMPORTED_FROM "$from"

// In the text for gft_scene->import, this before a component's key passes over the key unless the
// entity has that component already.
#define GFT_IF_PRESENT "?"
// Likewise, this passes over it with no warning unless a module declares the component.
#define GFT_IF_DECLARED "~"

// One entry in one load of a file. It is valid until the world next follows its files.
typedef struct gft_scene_origin {
    gft_scene_file file;
    uint32_t number;
    bool is_instance; // the load was by gft_scene->instantiate
    uint32_t load[2]; // which load it is, for the scene module
    GFT_SPARE(1);
} gft_scene_origin;

// What a file says of one entry, apart from its components.
typedef struct gft_scene_entry {
    gft_name name;
    uint32_t parent;        // its number, or 0
    uint32_t prefab_number; // its number in `prefab`, where 1 is the top; 0 if it has none
    gft_scene_file prefab;  // the one that this file names, which it is a part of
    GFT_SPARE(1);
} gft_scene_entry;

// The scene module's view of its files. A module gets it with `uses(scene_files)`.
GFT_INTERFACE(scene_files, 1,
    // Writes the origin of the first entry, if any, of a level: one of the files that gft_scene->load
    // or the setting has loaded. False past the last. Main thread.
    (bool, level_at, (uint32_t index, gft_scene_origin *origin)),
    // Writes where an entity comes from. False if no file has made it, or if the world has yet to
    // follow an edit of that file. Main thread.
    (bool, origin, (gft_entity entity, gft_scene_origin *origin)),
    // The entity of the entry with that number in the same load. It is null if there is none, and
    // stale if it has been destroyed. Main thread.
    (gft_entity, entity, (const gft_scene_origin *origin, uint32_t number)),
    // Describes an entry. False if the file has none of that number. Main thread.
    (bool, entry, (gft_scene_file file, uint32_t number, gft_scene_entry *entry)),
    // One of the entry's components as the file states it, valid until the frame ends, with the type
    // that it was read as. NULL past the last. Main thread.
    (const void *, component, (gft_scene_file file, uint32_t number, uint32_t index,
                               const gft_type **type)),
    // Has the world follow at once the files that have been loaded again, and those whose prefabs
    // have. Main thread, in GFT_PHASE_RELOAD or while the game is held.
    (void, follow, (void)),
    // Gives the entities of every level the parents and the components that their files state, and
    // makes again those that have been destroyed. What else they have stays. False if memory ran
    // out. Main thread, outside systems, observers and `defer`.
    (bool, reset_levels, (void)),
    // Says that the calling module gives each entity with this component a child of that name. A
    // reference in a file may then lead to that child or below it. Call it from `attach`.
    (void, makes_child, (const gft_type *component, const char *name)),
    // Sets those references, for an entity whose child is up to date. One whose entity has gone is
    // set again if its path leads to another. Main thread, outside systems, observers and `defer`.
    (void, children_made, (gft_entity parent)),
    // Whether an entity is such a child. Main thread.
    (bool, is_made_child, (gft_entity entity)),
    // In a stated component, such a reference has the number of the last entry on its path. Once the
    // numbers in a copy have become entities, this takes each of them the rest of the way. Main thread.
    (void, lead_on, (gft_scene_file file, uint32_t number, const gft_type *type, void *copy)));

// Whether a key of an entity's object in a scene file means something other than a component.
static inline bool gft_is_reserved_key(const char *key) {
    static const char *const keys[] = {GFT_RESERVED_KEYS};
    for (size_t i = 0; i < GFT_COUNT(keys); i++) {
        if (key[0] == keys[i][0] && strcmp(key, keys[i]) == 0) {
            return true;
        }
    }
    return false;
}

#endif
