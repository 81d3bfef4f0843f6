// The data of the hierarchy: names, parents, and what the propagation of transforms keeps.
#ifndef SCENE_STATE_HIERARCHY_H
#define SCENE_STATE_HIERARCHY_H

#include <graft/array.h>
#include <graft/map.h>
#include <graft/scene.h>

// Marks the entities that have a node, so that their destruction is observed.
GFT_TAG(scene_member);

// A change of the hierarchy that was asked for in a system. Setting it on the entity has the ECS
// defer it in order with all else, and an observer carries it out.
GFT_ENUM(scene_command_kind, SCENE_NAME, SCENE_PARENT, SCENE_DESTROY, SCENE_SNAP);
GFT_STRUCT(scene_command, (scene_command_kind, kind), (gft_name, name), (gft_entity, parent));

// An entity's place in the hierarchy. A node's number is its entity's index plus one. Node
// SCENE_TOP is the parent of the roots; as a child or a sibling, that number means none.
GFT_STRUCT(scene_node,
    (gft_entity, entity), // null while the node is unused
    (gft_name, name),
    (uint32_t, parent),
    (uint32_t, first_child),
    (uint32_t, last_child),
    (uint32_t, previous),
    (uint32_t, next),
    (uint32_t, previous_same_name), // a circular list of the siblings with one name
    (uint32_t, next_same_name),
    (uint32_t, depth),    // 0 for a root, which is in no level
    (uint32_t, position), // in its level
    (bool, reparented)); // it has a new parent, and is not yet in the right level

enum { SCENE_TOP = 0 };

// Where the transforms of a node that has a parent or children are. The pointers are into the ECS.
// A row that moves there counts as changed, so they are renewed before they are next used.
GFT_STRUCT(scene_matrix_ref,
    (foreign(gft_affine), world), // with no transform, the nearest ancestor's, or NULL
    (foreign(const gft_transform), local),
    (uint32_t, visited_in), // the last pass in which it was stale, or moved
    (bool, moved),          // in that pass
    (bool, no_transform),
    (bool, is_child), // it is in a level
    (bool, is_parent)); // or has been one

// A node in its level, by its number and its parent's.
GFT_STRUCT(scene_level_entry, (uint32_t, node), (uint32_t, parent));
// The nodes at one depth.
GFT_STRUCT(scene_level, (array(scene_level_entry), entries));

// An entity's transform on either side of the last fixed step.
GFT_STRUCT(scene_motion,
    (gft_entity, entity),
    (uint64_t, step), // the count of steps when it was last seen to have moved
    (gft_transform, before),
    (gft_transform, after));

// One entity's parent and name. Saves store these fields by their names.
GFT_STRUCT(scene_parent_link, (gft_entity, entity), (gft_entity, parent), (gft_name, name));

GFT_STRUCT(scene_hierarchy,
    (array(scene_node), nodes),
    (map(uint32_t), by_name),     // by parent and name: the first such child
    (array(scene_matrix_ref), matrices),   // by node
    (array(scene_level), levels), // from depth 1
    (array(uint32_t), reparented), // the nodes whose parent has changed since the last pass
    (bool, needs_rebuild),             // a destruction or a new parent may have been missed
    (uint32_t, pass),             // counts the passes that propagate transforms
    (uint64_t, paired_version),   // of the ECS, when each transform last had a world transform
    (uint64_t, propagated),       // an ECS checkpoint: the end of the last pass
    (uint64_t, settled),          // an ECS checkpoint: the end of the pass before the last step
    (uint64_t, propagated_step),  // the count of fixed steps at the last pass
    (array(scene_motion), motions)); // by entity index

#endif
