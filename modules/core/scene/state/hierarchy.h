// The data of the hierarchy: names, parents, and what the propagation of transforms keeps.
#ifndef SCENE_STATE_HIERARCHY_H
#define SCENE_STATE_HIERARCHY_H

#include <graft/array.h>
#include <graft/bits.h>
#include <graft/map.h>
#include <graft/scene.h>

// Marks the entities that have a node.
GFT_TAG(scene_member);

// An entity's place in the hierarchy. A node's number is its entity's index plus one. The number
// SCENE_TOP is the parent of the roots; as a child or a sibling, it means none.
//
// Only a node that has had a parent or a child, or is being parked, is linked in the ECS, and so
// removed with its entity. Any other stays behind until its index is used again, so that destroying
// it touches nothing here.
GFT_STRUCT(scene_node,
    (gft_entity, entity), // null while the node is unused
    (gft_name, name),
    (uint64_t, serial), // of a root: that of its scene_root
    (uint32_t, parent),
    (uint32_t, first_child),
    (uint32_t, last_child),
    (uint32_t, previous),
    (uint32_t, next),
    (uint32_t, previous_same_name), // a circular list of the siblings with one name, if indexed
    (uint32_t, next_same_name),
    (uint32_t, depth),    // 0 for a root, which is in no level
    (uint32_t, position), // in its level
    (uint8_t, child_count), // or SCENE_INDEXED: it has had so many that they are in `by_name`
    (bool, is_linked),
    (bool, is_first_of_name), // it is the one in `by_name`
    (bool, reparented)); // it has a new parent, and is not yet in the right level

enum { SCENE_TOP = 0, SCENE_INDEXED = 9 };

// A node that became a root. The entry is stale if `entity` has been destroyed, or is null because
// the node has since been moved or removed.
GFT_STRUCT(scene_root,
    (gft_entity, entity),
    (gft_name, name),
    (uint64_t, serial), // rises along the list
    (uint32_t, next_same_name)); // a place in the list; 0 for none

// Where in the list the roots of one name are. Lookups on any thread move `first` past stale ones.
typedef _Atomic uint32_t scene_root_cursor;
GFT_LEAF(scene_root_cursor, GFT_KIND_UINT, NULL);
GFT_STRUCT(scene_root_chain, (scene_root_cursor, first), (uint32_t, last));

// The roots in their order. Stale entries are dropped when the list is full.
GFT_STRUCT(scene_roots,
    (array(scene_root), list),
    (map(scene_root_chain), by_name),
    (scene_root_cursor, is_edited), // since they were last listed for a capture
    (uint32_t, promised), // room that is kept for the children, so that losing a parent cannot fail
    (uint64_t, last_serial),
    (uint32_t, last_place)); // where the last search by serial ended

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

// A root, in a capture.
GFT_STRUCT(scene_root_name,
    (gft_entity, entity),
    (gft_name, name));

// Where an entity that is being interpolated was before the last step, in a keyframe.
GFT_STRUCT(scene_motion_start,
    (gft_entity, entity), // null if it is not being interpolated
    (gft_transform, before));

GFT_STRUCT(scene_kept_matrix,
    (gft_entity, entity),
    (gft_world_transform, world));

// What a pass between two steps of a held frame has replaced, for when that frame goes on.
GFT_STRUCT(scene_preview,
    (bool, is_shown),
    (bool, had_reparented),
    (uint64_t, propagated), // these three are as in scene_hierarchy
    (uint64_t, settled),
    (uint64_t, propagated_step),
    (array(scene_kept_matrix), matrices));

// The tree as it was last listed for a capture, or restored from one.
GFT_STRUCT(scene_tree_history,
    (gft_chunk_list, roots),
    (gft_chunk_list, children),
    (uint32_t, root_count),
    (uint64_t, ecs_version),
    (uint64_t, revision), // equal only for captures between which no node changed
    (uint64_t, last_revision),
    (array(scene_root_name), listed_roots), // these two keep their memory warm
    (array(scene_parent_link), listed_children));

// The tree in a capture. Like all that a capture holds, it is read by its fields' names.
GFT_STRUCT(scene_captured_tree,
    (gft_chunk_list, roots),    // in their order
    (gft_chunk_list, children), // by their parents' indices, and then in their order
    (uint64_t, gft_unchecked)); // its revision

// The last pass that propagated transforms, in a capture.
GFT_STRUCT(scene_captured_pass,
    (bool, is_left_out), // the capture has no world transforms
    (uint64_t, step),
    (float, blend),
    (gft_chunk_list, motions));

GFT_STRUCT(scene_hierarchy,
    (array(scene_node), nodes),
    (scene_roots, roots),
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
    (float, propagated_blend), // and how far time was into the next
    (uint64_t, frame_end),     // an ECS checkpoint: the end of the last frame that was not held
    (uint64_t, frame_end_version), // of the ECS, then
    (bool, is_mid_frame), // a step has begun since
    (gft_bits, parents),       // the numbers of the nodes that may have children
    (bool, children_edited),   // since they were last listed for a capture
    (scene_preview, preview),
    (scene_tree_history, history),
    (array(scene_motion), motions)); // by entity index

#endif
