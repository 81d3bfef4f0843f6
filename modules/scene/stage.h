// The scene module's data, and the calls that its files make to each other.
#ifndef SCENE_STAGE_H
#define SCENE_STAGE_H

#include "outline.h"

#include <graft/module.h>

// An entity's place in the hierarchy. Its number is the entity's index plus one; node SCENE_TOP
// stands above the roots, and as a child or sibling that number means none. The ECS does not say
// when it destroys an entity, so a node may outlive its own until the tree is next pruned.
GFT_STRUCT(scene_node,
    (gft_entity, entity), // null while the node is unused
    (gft_name, name),
    (uint32_t, parent),
    (uint32_t, first_child),
    (uint32_t, last_child),
    (uint32_t, previous),
    (uint32_t, next));

enum { SCENE_TOP = 0 };

// One step of propagation. The pointers are into the ECS, and are good for one of its versions.
GFT_STRUCT(scene_link,
    (foreign(gft_affine), world),        // NULL if the entity has no transform
    (foreign(const gft_affine), parent), // of the nearest ancestor that has one, or NULL
    (uint32_t, node));

// One load of a scene file.
GFT_STRUCT(scene_instance,
    (gft_scene_file, file),
    (gft_module, owner),
    (uint32_t, version), // of the resource, when it was last applied
    (bool, loaded),      // whether a good version ever was
    (scene_outline, applied));

GFT_STATE(scene_stage, stage,
    (gft_allocator, allocator),
    (array(scene_node), nodes),
    (array(scene_link), links),    // breadth first, so parents come before their children
    (array(uint32_t), level_ends), // where each depth's links end
    (uint64_t, linked_version),    // of the ECS
    (bool, linked),                // false once the hierarchy has been edited
    (array(scene_instance), instances),
    (gft_name, first_path), // the `file` setting, as it was last acted on
    (gft_scene_file, first_file),
    (gft_scene_file, next_file), // that will replace it
    (bool, awaiting_file),       // the setting names a file that has yet to load
    (pointer(scene_directory), directory)); // of the file being read or written, or NULL

GFT_SETTINGS(scene_settings, settings,
    (gft_name, file),
    (bool, skip_unknown_components));

// tree.c

// A root with no components; null on failure.
gft_entity scene_create(gft_name name);
gft_entity scene_spawn(const char *name);
void scene_destroy(gft_entity entity);
gft_entity scene_find(const char *path);
const char *scene_name(gft_entity entity);
gft_entity scene_parent(gft_entity entity);
bool scene_set_parent(gft_entity entity, gft_entity parent, gft_error *error);
// The number of a living entity's node; SCENE_TOP if it has none.
uint32_t scene_node_of(gft_entity entity);
// Drops the nodes of entities that were destroyed through the ECS. Their children become roots.
void scene_prune(void);

// transforms.c

void scene_propagate(void);

// kernels.c. Each has an AVX2 path and a portable one, which give the same bits.

void scene_make_matrices(gft_world_transform *out, const gft_transform *in, uint32_t count,
                         bool avx2);
void scene_join_matrices(const scene_link *links, uint32_t count, bool avx2);

// parse.c and recognize.c

bool scene_parse(gft_load *load);
bool scene_placeholder(gft_load *load);
bool scene_recognize(gft_bytes bytes);

// references.c

bool scene_read_reference(const gft_json_reader *reader, const gft_type *type, const char *text,
                          gft_handle *handle, gft_error *error);
bool scene_write_reference(const gft_type *type, gft_handle handle, char *text, size_t capacity);

// difference.c

// Changes the world by what differs between `applied` and `file`, and updates `applied`. False if
// memory ran out.
bool scene_apply(scene_outline *applied, const scene_outline *file);
// Destroys what is left of the outline's entities.
void scene_withdraw(const scene_outline *applied);

// instances.c

gft_scene_file scene_load(const char *path);
void scene_unload(gft_scene_file file);
// Follows the `file` setting, and the saves of every loaded file.
void scene_follow_files(void);
void scene_unload_ownerless(void);

// dump.c

bool scene_dump(const char *path, gft_error *error);

#endif
