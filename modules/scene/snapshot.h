// A snapshot: the world, the modules' state and the time, copied. A save is one in a file.
#ifndef SCENE_SNAPSHOT_H
#define SCENE_SNAPSHOT_H

#include "outline.h"

#include <graft/log.h>

// Values of one type, in the layout that it had when they were copied.
GFT_STRUCT(scene_values,
    (foreign(const gft_type), type),
    (foreign(uint8_t), data),
    (uint32_t, count),
    (gft_allocator, allocator));

// Entities that follow each other in a table, and have the same sparse components too.
GFT_STRUCT(scene_group, (gft_name, owner), (uint32_t, count), (array(scene_values), columns));

GFT_STRUCT(scene_state, (gft_name, module), (scene_values, value));

GFT_STRUCT(scene_kin, (gft_entity, entity), (gft_entity, parent), (gft_name, name));

// Which entity an entry of a scene file was given.
GFT_STRUCT(scene_binding, (uint64_t, identity), (gft_entity, entity));
GFT_STRUCT(scene_bound_file,
    (gft_name, path),
    (gft_name, owner),
    (bool, is_prefab),
    (array(scene_binding), bindings));

// The part of a snapshot that needs no type but its own.
GFT_STRUCT(scene_roster,
    (uint64_t, step),
    (array(gft_entity), ids),      // of the groups' entities in order, and then the vacant ones
    (array(scene_kin), hierarchy), // parents first
    (array(scene_bound_file), files));

GFT_STRUCT(scene_holdings, (map(gft_handle), resources));

GFT_STRUCT(scene_snapshot,
    (gft_allocator, allocator),
    (scene_roster, roster),
    (array(scene_group), groups),
    (array(scene_state), states),
    (scene_holdings, held),
    (gft_module, owner));

#endif
