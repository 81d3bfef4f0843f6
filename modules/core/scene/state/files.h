// The data of scene files. A definition is what one file says: its entities in order, and their
// components as values. An instance is one load of a file into the world.
#ifndef SCENE_STATE_FILES_H
#define SCENE_STATE_FILES_H

#include "hierarchy.h"

#include <graft/json.h>
#include <graft/types.h>

// The newest version of the format of scene files.
enum { SCENE_VERSION = 1 };

// A component's value. Its type lasts for ever, so the value stays readable however its
// struct is edited later.
GFT_STRUCT(scene_component, (foreign(const gft_type), type), (foreign(void), value));

// Entries are numbered from 1 in the order of the file, and 0 is none. A parent precedes its
// children. In a parsed file, a gft_entity within a component holds an entry's number as its index.
GFT_STRUCT(scene_entry,
    (gft_name, name),
    (uint32_t, parent),
    (uint64_t, identity), // equal for the same entity in two versions of a file
    (uint32_t, first_component),
    (uint32_t, component_count),
    (gft_entity, entity)); // null in a parsed file

// What one scene file says.
GFT_STRUCT(scene_definition,
    (array(scene_entry), entries),
    (array(scene_component), components),
    (gft_chunk_list, chunks)); // of a copy that has not changed since it was captured

// A prefab that a file names, and the version of it that the file was read with.
GFT_STRUCT(scene_prefab_use, (gft_handle, prefab), (uint32_t, version));

// The entries that one "prefab" key stands for.
typedef struct scene_prefab_span {
    uint32_t first; // the number of its top
    uint32_t count;
    gft_handle prefab;
} scene_prefab_span;

struct gft_scene_file_data {
    scene_definition definition; // with its prefabs written out
    GFT_ARRAY(scene_prefab_use) prefabs;
    GFT_ARRAY(scene_prefab_span) spans; // in the order of the file
};

// The children of one parent that have one name.
GFT_STRUCT(scene_name_group, (uint32_t, first), (uint32_t, count));

// A definition being made, whose entries can be found by path.
GFT_STRUCT(scene_path_index,
    (scene_definition, definition),
    (map(scene_name_group), name_groups),
    (foreign(const gft_json_document), document), // when reading
    (bool, is_growing),        // entries are still being added, so references are put off
    (array(uint8_t), put_off), // their paths, each with its zero
    (map(uint32_t), leaving),  // by the hash of a late reference's path: the last entry on it
    (array(uint32_t), number_of)); // when writing: by entity index

// A reference in a file to an entity that a module makes below one of the file's own.
GFT_STRUCT(scene_late_reference,
    (gft_name, component) help("That holds it"),
    (uint32_t, number) help("Among the references of that component, from 0"),
    (gft_entity, below) help("The last entity on its path that the file has"),
    (gft_name, path) help("The rest, from there"),
    (gft_entity, value) help("What it was last set to, which at first is `below`"));

// A component of each entity that has such references.
GFT_STRUCT(scene_late_references,
    (array(scene_late_reference), references) help("Each is set when its entity has been made"));

// Where an instance's applied definition comes from.
GFT_ENUM(scene_origin,
    SCENE_FROM_FILE,
    SCENE_FROM_SAVE,      // its values have the save's types
    SCENE_FROM_BINDINGS); // a save of version 1, which has only identities and entities

// One load of a scene file.
GFT_STRUCT(scene_instance,
    (gft_scene_file, file),
    (gft_module, owner),
    (uint32_t, version), // of the resource, when it was last applied
    (bool, loaded),      // whether a good version ever was
    (bool, is_prefab),   // it goes with its top entity
    (scene_origin, origin),
    (scene_definition, applied));

// What is to be done about a value of a template once all its entities exist.
GFT_STRUCT(scene_late_value,
    (uint32_t, entry), // its index
    (scene_component, component),
    (bool, has_references),
    (bool, is_left_out)); // the entity is made without it

// A definition that is prepared for making its entities, each straight in its table.
GFT_STRUCT(scene_template,
    (scene_definition, definition), // its references stay unresolved
    (foreign(gft_batch_column), columns), // of each entry in turn; they point into the definition
    (array(uint32_t), column_counts),     // by entry
    (array(scene_late_value), late_values),
    (uint64_t, schema_version)); // of the ECS, when it was prepared

// The instances that one module has made of a prefab, for as long as they need nothing of their own
// but their entities.
GFT_STRUCT(scene_spawner,
    (gft_scene_file, file),
    (gft_module, owner),
    (uint32_t, version), // of the resource
    (scene_template, prepared),
    (gft_chunk_list, entity_chunks), // as they were last captured
    (array(gft_entity), entities)); // of each instance in turn, one for each entry

// A prefab that a file named before it failed to load. An edit of the prefab may fix the file.
GFT_STRUCT(scene_failed_use, (gft_handle, user), (scene_prefab_use, use));

// What a load met that no module declares, and that a rebuilt or added module may declare.
GFT_ENUM(scene_unknown,
    SCENE_UNKNOWN_NOTHING,
    SCENE_UNKNOWN_SKIPPED,   // a component, which was left out with a warning
    SCENE_UNKNOWN_COMPONENT, // the load failed on a component, here or in a prefab
    SCENE_UNKNOWN_FIELD); // the load failed on a component's field, here or in a prefab

// A file to reload when the modules change, and why.
GFT_STRUCT(scene_retry, (gft_handle, file), (scene_unknown, unknown));

// What a module that has been taken out of the set had in the hierarchy, and the files it had
// loaded.
GFT_STRUCT(scene_parked,
    (gft_name, module),
    (array(scene_parent_link), links),
    (array(scene_instance), instances));

// An instance or a spawner, in a capture. Its definition is a chunk of the entries, a chunk that
// has for each component the number in this list of the chunk with its value, and then those
// chunks.
GFT_STRUCT(scene_captured_load,
    (gft_scene_file, file),
    (gft_name, owner),
    (uint32_t, version),
    (bool, loaded),
    (bool, is_prefab),
    (scene_origin, origin),
    (gft_chunk_list, definition),
    (gft_chunk_list, entities)); // of a spawner

GFT_STRUCT(scene_captured_files,
    (array(scene_captured_load), instances),
    (array(scene_captured_load), spawners),
    (gft_name, first_path), // the rest are as in scene_files
    (gft_scene_file, first_file),
    (gft_scene_file, next_file),
    (bool, awaiting_file));

GFT_STRUCT(scene_files,
    (array(scene_instance), instances),
    (array(scene_spawner), spawners), // by path and owner's name, so that history has no say
    (gft_name, first_path),       // the `file` setting, as it was last acted on
    (gft_scene_file, first_file), // what that setting has loaded
    (gft_scene_file, next_file),  // replaces `first_file` once it has loaded
    (bool, awaiting_file),        // the setting names a file that has yet to load
    (array(scene_failed_use), failed_uses),
    (map(scene_retry), retries), // by the index of the file's handle
    (array(scene_parked), parked),
    (map(gft_name), made_children), // by the hash of a component's name
    (pointer(scene_path_index), paths)); // of the file being read or written, or NULL

#endif
