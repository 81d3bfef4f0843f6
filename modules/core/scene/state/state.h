// The scene module's data, and the calls that its files make to each other.
#ifndef SCENE_STAGE_H
#define SCENE_STAGE_H

#include "files.h"
#include "saves.h"

#include <graft/module.h>
#include <graft/table.h>

// Marks the entities that have a node, so that their destruction is observed.
GFT_TAG(scene_member);

// A change of the hierarchy that was asked for in a system. Setting it on the entity has the ECS
// defer it in order with all else, and an observer carries it out.
GFT_ENUM(scene_verb, SCENE_NAME, SCENE_PARENT, SCENE_DESTROY, SCENE_SNAP);
GFT_STRUCT(scene_order, (scene_verb, verb), (gft_name, name), (gft_entity, parent));

// An entity's place in the hierarchy. Its number is the entity's index plus one; node SCENE_TOP
// stands above the roots, and as a child or sibling that number means none.
GFT_STRUCT(scene_node,
    (gft_entity, entity), // null while the node is unused
    (gft_name, name),
    (uint32_t, parent),
    (uint32_t, first_child),
    (uint32_t, last_child),
    (uint32_t, previous),
    (uint32_t, next),
    (uint32_t, previous_namesake), // a ring of the siblings with one name
    (uint32_t, next_namesake),
    (uint32_t, depth),    // 0 for a root, which is in no level
    (uint32_t, position), // in its level
    (bool, displaced)); // it has a new parent, and is not yet in the right level

enum { SCENE_TOP = 0 };

// What propagation needs of a node. The pointer is into the ECS, where a row that moves counts as
// changed, so it is renewed before it is next used.
GFT_STRUCT(scene_pose,
    (foreign(gft_affine), world), // if bare, the nearest ancestor's, or NULL
    (uint32_t, moved_in),         // the last pass in which it moved
    (bool, bare)); // the entity has no transform

GFT_STRUCT(scene_link, (uint32_t, node), (uint32_t, parent));
// The nodes at one depth.
GFT_STRUCT(scene_level, (array(scene_link), links));

// An entity's transform on either side of the last fixed step.
GFT_STRUCT(scene_motion,
    (gft_entity, entity),
    (uint64_t, step), // the count of steps when it was last seen to have moved
    (gft_transform, before),
    (gft_transform, after));

// Where an instance's applied outline comes from.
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
    (scene_outline, applied));

// A prefab that a file named before it failed to load. An edit of the prefab may mend the file.
GFT_STRUCT(scene_broken_use, (gft_handle, user), (scene_prefab_use, use));

// What a module that has been taken out of the set had in the hierarchy, and the files it had
// loaded.
GFT_STRUCT(scene_parked, (gft_name, module), (array(scene_kin), links), (array(scene_instance), instances));

GFT_STATE(scene_stage, stage,
    (gft_allocator, allocator),
    (array(scene_node), nodes),
    (map(uint32_t), by_name), // by parent and name: the first such child
    (array(scene_pose), poses),   // by node
    (array(scene_level), levels), // from depth 1
    (array(uint32_t), displaced),
    (bool, doubtful), // a destruction or a displacement may have been missed
    (uint32_t, pass),
    (uint64_t, paired_version), // of the ECS
    (uint64_t, propagated),     // a checkpoint: the end of the last pass
    (uint64_t, settled),        // the end of the last pass before the last fixed step
    (uint64_t, propagated_step),
    (array(scene_motion), motions), // by entity index
    (array(scene_instance), instances),
    (gft_name, first_path), // the `file` setting, as it was last acted on
    (gft_scene_file, first_file),
    (gft_scene_file, next_file), // that will replace it
    (bool, awaiting_file),       // the setting names a file that has yet to load
    (scene_holdings, kept),      // the resources in restored state
    (array(scene_broken_use), broken_uses),
    (array(scene_parked), parked),
    (table(scene_snapshot), snapshots),
    (array(scene_state), absent_states), // from the last restoration, for the next save
    (map(bool), unread_saves), // by real path: it holds values that no copy of it has
    (bool, writing_save),
    (foreign(const gft_json_document), save_document), // being read, or NULL
    (pointer(scene_directory), directory)); // of the file being read or written, or NULL

GFT_SETTINGS(scene_settings, settings,
    (gft_name, file),
    (bool, skip_unknown_components),
    (bool, interpolate, true));

static inline scene_node *scene_node_at(uint32_t number) {
    return &stage->nodes.items[number];
}

static inline bool scene_is_container(gft_form form) {
    return form == GFT_FORM_ARRAY || form == GFT_FORM_MAP || form == GFT_FORM_TABLE;
}

// nodes.c

// The number of the entity's node; SCENE_TOP if it has none.
uint32_t scene_node_of(gft_entity entity);
// A living entity's node, made as a root if it had none. SCENE_TOP when memory runs out.
uint32_t scene_node_claim(gft_entity entity);
void scene_node_rename(uint32_t number, gft_name name);
void scene_node_move(uint32_t number, uint32_t parent);
// Its children become roots.
void scene_node_drop(uint32_t number);
uint32_t scene_child_named(uint32_t parent, gft_name name);
// The node after `number` among those below `root`, parents first; SCENE_TOP after the last.
uint32_t scene_node_after(uint32_t number, uint32_t root);
// Forgets every node.
void scene_clear_nodes(void);

// tree.c

// A root with no transform; null on failure.
gft_entity scene_create(gft_name name);
gft_entity scene_spawn(const char *name);
void scene_destroy(gft_entity entity);
gft_entity scene_find(const char *path);
const char *scene_name(gft_entity entity);
gft_entity scene_parent(gft_entity entity);
gft_entity scene_next_child(gft_entity parent, gft_entity previous);
bool scene_set_parent(gft_entity entity, gft_entity parent, gft_error *error);
void scene_snap(gft_entity entity);
void scene_attach_tree(void);

// levels.c

void scene_level_leave(uint32_t number);
// Puts the displaced nodes, and all below them, into their levels. False when memory runs out.
bool scene_levels_update(void);

// transforms.c

// Sets the node's matrix to its own transform.
void scene_remake_matrix(uint32_t number);
void scene_attach_transforms(void);

// motion.c

bool scene_interpolates(void);
// Whether the entity is drawn on its way to `now`, and if so, where.
bool scene_blend(gft_entity entity, const gft_transform *now, const gft_time *time,
                 gft_affine *matrix);
void scene_forget_motion(gft_entity entity);
void scene_attach_motion(void);

// kernels.c. Each has an AVX2 path and a portable one, which give the same bits.

void scene_make_matrices(gft_world_transform *out, const gft_transform *in, uint32_t count,
                         bool avx2);
// Brings up to date those of the nodes that have moved in this pass, or whose parents have.
void scene_join_matrices(const scene_link *links, uint32_t count, bool avx2);

// parse.c and recognize.c

bool scene_parse(gft_load *load);
bool scene_placeholder(gft_load *load);
bool scene_recognize(gft_bytes bytes);

// references.c

bool scene_read_reference(const gft_json_reader *reader, const gft_type *type, const char *text,
                          gft_handle *handle, gft_error *error);
bool scene_write_reference(const gft_type *type, gft_handle handle, char *text, size_t capacity);
// For the families with no codec. In a save, a participant's handles are their ids.
bool scene_read_other_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                             gft_handle *handle, gft_error *error);
bool scene_write_other_handle(const gft_type *type, gft_handle handle, char *text, size_t capacity);

// matching.c

// For each entry of `after`, the number of the entry of `before` that is the same entity, or 0.
// `earlier` starts as zeros. False if memory ran out.
bool scene_match_entries(const scene_outline *before, const scene_outline *after,
                         uint32_t *earlier);
// The same for a `before` of which only the identities are known.
bool scene_match_identities(const scene_outline *before, const scene_outline *after,
                            uint32_t *earlier);

// difference.c

// Changes the world by what differs between `applied` and `file`, and updates it and its origin.
// If it is only bindings, the entities in both are left as they are. False if memory ran out.
bool scene_apply(scene_outline *applied, const scene_outline *file, scene_origin *origin);
// Destroys what is left of the outline's entities.
void scene_withdraw(const scene_outline *applied);

// instances.c

// A last instance that has not been applied, which takes over the scene module's reference to the
// file. NULL, with that released, if memory ran out.
scene_instance *scene_instance_add(gft_scene_file file, gft_module owner);
void scene_instance_follow(uint32_t index);
// Leaves its entities in the world.
void scene_instance_forget(uint32_t index);
gft_scene_file scene_load(const char *path);
gft_entity scene_instantiate(const char *path);
void scene_unload(gft_scene_file file);
void scene_follow_setting(void);
// Follows the `file` setting, and the saves of every loaded file.
void scene_follow_files(void);
// Has those files read again whose prefabs have been edited; after a change of the modules, also
// those that named an unknown component or field.
void scene_retry_files(bool modules_changed);
void scene_unload_ownerless(void);

// parking.c

void scene_attach_parking(void);
void scene_free_parked(void);

// dump.c

bool scene_dump(const char *path, gft_error *error);

// holdings.c. Call these on behalf of the scene module.

// Takes a reference, unless it has one. False when memory runs out.
bool scene_hold(scene_holdings *holdings, gft_handle resource);
bool scene_hold_all_in(scene_holdings *holdings, scene_values values);
// Holds those of the values' resources that `among` holds.
bool scene_hold_again(scene_holdings *holdings, const scene_holdings *among, scene_values values);
void scene_let_go(scene_holdings *holdings);
// A load that fails holds nothing, so this keeps its prefabs until the user is next read, or goes.
void scene_hold_broken(gft_handle user, const gft_scene_file_data *failed);
void scene_let_go_of_mended(void);

#endif
