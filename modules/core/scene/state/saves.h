// The data of saves, and the scene's part in captures. A scene_snapshot is the outline of a game
// that is being written to a save, or has been read from one.
#ifndef SCENE_STATE_SAVES_H
#define SCENE_STATE_SAVES_H

#include "files.h"

#include <graft/log.h>
#include <graft/table.h>

// Values of one type, in the layout that it had when they were copied.
GFT_STRUCT(scene_values,
    (foreign(const gft_type), type),
    (foreign(uint8_t), data),
    (uint32_t, count),
    (gft_allocator, allocator));

// One component of a group. If it has no `values.data`, they are the defaults, or have been left in
// the world or in the save.
GFT_STRUCT(scene_column,
    (scene_values, values),
    (array(uint32_t), rows)); // that have it, in order; none if all do, as in a table

// Entities that follow each other in a table.
GFT_STRUCT(scene_group, (gft_name, owner), (uint32_t, count), (array(scene_column), columns));

// A module's GFT_STATE, or what its participant captured.
GFT_STRUCT(scene_module_state, (gft_name, module), (scene_values, value), (bool, is_capture));

// What a scene file said when it was last applied. Loads of one version of a file share one.
GFT_STRUCT(scene_source,
    (scene_definition, definition),
    (uint32_t, version), // of the resource, if the definition is the file's in this run; else 0
    (bool, resolved),    // its references are entities, and not entries' numbers
    (bool, stored)); // its values have the types that they had in a save

// Which entity an entry of a scene file was given.
GFT_STRUCT(scene_binding, (uint64_t, identity), (gft_entity, entity));

// One load of a scene file. A save stores it, and its bindings, by their fields' names.
GFT_STRUCT(scene_bound_file,
    (gft_scene_file, renamed(path, file)),
    (gft_name, owner),
    (bool, is_prefab),
    (uint32_t, source), // its number from 1, or 0 if what the file said is not known
    (array(scene_binding), bindings)); // one for each of the source's entries

// An entry of a source, in a file.
GFT_STRUCT(scene_saved_entry, (gft_name, name), (uint32_t, parent), (uint32_t, components));

// The part of a snapshot whose layout is fixed, whatever types the game has. A save stores it under
// the key "roster", by its fields' names.
GFT_STRUCT(scene_snapshot_header,
    (uint64_t, step),
    (array(gft_entity), ids),      // of the groups' entities in order, and then the vacant ones
    (array(scene_parent_link), hierarchy), // parents first
    (array(scene_bound_file), files));

// One reference to each of some resources, by the keys of their handles.
GFT_STRUCT(scene_resource_refs, (map(gft_handle), resources));

GFT_STRUCT(scene_snapshot,
    (gft_allocator, allocator),
    (scene_snapshot_header, header),
    (array(scene_group), groups),
    (array(scene_module_state), states),
    (array(scene_values), events), // oldest first
    (array(scene_source), sources));

// The state of a module that is not in the run, in a capture.
GFT_STRUCT(scene_captured_state,
    (gft_name, module),
    (bool, is_capture),
    (gft_chunk, value));

// What may differ between equal games.
GFT_STRUCT(scene_captured_details,
    (scene_captured_pass, pass),
    (scene_captured_files, files),
    (array(scene_captured_state), absent_states),
    (array(gft_scene_file), kept)); // resources of any type

// The value of the scene's participant.
GFT_STRUCT(scene_capture,
    (scene_captured_tree, tree),
    (scene_captured_details, gft_unchecked));

// Names the copy of a save that has been opened.
GFT_STRUCT(scene_opened_save, (uint64_t, frame), (uint64_t, path_hash));

GFT_STRUCT(scene_saves,
    (scene_resource_refs, kept),              // the resources that restored module state names
    (array(scene_module_state), absent_states), // of absent modules, for the next save
    (map(bool), unread_saves), // by real path: the file has values that exist nowhere else
    (array(scene_opened_save), opened), // oldest first
    (bool, writing_save),
    (bool, opening_save),
    (foreign(const gft_json_document), save_document)); // being read, or NULL

#endif
