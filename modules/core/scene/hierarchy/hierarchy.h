// The lowest layer: names, parents and transforms. It knows nothing of scene files or saves. Each
// of its files calls only those that are listed before it here.
#ifndef SCENE_HIERARCHY_H
#define SCENE_HIERARCHY_H

#include "../state/state.h"

#include <stdatomic.h>

// The limit on one name in a path such as "ship/turret".
enum { SCENE_MAX_NAME_BYTES = 1024 };

static inline scene_node *scene_node_at(uint32_t number) {
    return &scene->hierarchy.nodes.items[number];
}

static inline scene_matrix_ref *scene_matrix_at(uint32_t number) {
    return &scene->hierarchy.matrices.items[number];
}

// One pass that propagates transforms. A stale node is one that may have moved by itself.
typedef struct scene_pass {
    bool avx2;
    bool is_restoring;    // a changed row may hold another entity's matrix
    const gft_time *time; // NULL unless motion is interpolated
    uint32_t *stale;      // their numbers, in any order, if they are not more than the capacity
    uint32_t stale_capacity;
    _Atomic uint32_t stale_count;
    bool nearly_all_stale; // so that it saves nothing to find out which parents have kept still
} scene_pass;

// Adds to the pass's stale nodes, from any worker.
static inline void scene_list_stale(scene_pass *pass, const uint32_t *numbers, uint32_t count) {
    if (count) {
        const uint32_t first = atomic_fetch_add(&pass->stale_count, count);
        if (first + count <= pass->stale_capacity) {
            memcpy(pass->stale + first, numbers, count * sizeof *numbers);
        }
    }
}

// Whether the entity is in the world, whatever has been deferred.
static inline bool scene_exists(gft_entity entity) {
    const gft_entity living = gft_ecs->entity_at(entity.index);
    return !gft_is_null(entity) && gft_same(living, entity);
}

// roots.c. Those that return a uint32_t give a node's number, or SCENE_TOP for none.

bool scene_roots_make_room(void);
// Makes room for one more root or child. False when memory runs out.
static inline bool scene_roots_reserve(void) {
    const scene_roots *roots = &scene->hierarchy.roots;
    return roots->list.count + roots->promised < roots->list.capacity || scene_roots_make_room();
}
// Appends a root, for which there is room, and returns its serial.
uint64_t scene_root_add(gft_entity entity, gft_name name);
void scene_root_remove(uint64_t serial);
// The root after the one with that serial, or the first for 0. Main thread.
uint32_t scene_root_after(uint64_t serial);
uint32_t scene_root_named(gft_name name);
void scene_roots_clear(void);

// nodes.c

// The number of the entity's node; SCENE_TOP if it has none.
uint32_t scene_node_of(gft_entity entity);
// As scene_node_of, but quicker, since it is only for a node that may have a parent or children.
uint32_t scene_linked_node_of(gft_entity entity);
// Gives a node to a new entity that has scene_member, as the last child of `parent`. SCENE_TOP when
// memory runs out.
uint32_t scene_node_add(gft_entity entity, gft_name name, uint32_t parent);
// A living entity's node, which is made as a root if it had none. SCENE_TOP when memory runs out.
uint32_t scene_node_ensure(gft_entity entity);
// Has the node removed with its entity. False when memory runs out.
bool scene_node_link(uint32_t number);
// It becomes the last of its siblings. False when memory runs out.
bool scene_node_rename(uint32_t number, gft_name name);
// Makes the node the last child of `parent`. False when memory runs out.
bool scene_node_move(uint32_t number, uint32_t parent);
// Takes the node out of its level, if it is in one.
void scene_level_leave(uint32_t number);
// Removes the node. Its children become roots.
void scene_node_remove(uint32_t number);
// The first child of that name; SCENE_TOP if there is none.
uint32_t scene_child_named(uint32_t parent, gft_name name);
// The node after `number` among those below `root`, parents first; SCENE_TOP after the last.
uint32_t scene_node_after(uint32_t number, uint32_t root);
// The next child of the node's parent, or the next root; SCENE_TOP after the last.
uint32_t scene_next_sibling(uint32_t number);
// Removes every node, and leaves the entities.
void scene_clear_nodes(void);

// levels.c

// Puts the reparented nodes, and all below them, into their levels. False when memory runs out.
bool scene_levels_update(scene_pass *pass);

// interpolation.c

bool scene_interpolates(void);
// Whether the entity is drawn between its last two fixed steps. If so, it writes that transform.
bool scene_interpolate(gft_entity entity, const gft_transform *now, const gft_time *time,
                       gft_transform *blend);
// Has the entity drawn without interpolation until it moves in another step.
void scene_forget_motion(gft_entity entity);
// Call it when a frame ends. It drops what is known of entities that have lost their transforms or
// been moved since the last pass, which a keyframe does not hold.
void scene_settle_motions(void);
// Adds where the interpolated entities were before the last step. False when memory runs out.
bool scene_capture_motions(gft_chunk_list *list);
// After the world has been restored: interpolates only the entities in the list, as of that step.
// False if the list is damaged, or memory ran out.
bool scene_restore_motions(const gft_chunk_list *list, uint64_t step);
void scene_attach_interpolation(void);

// children.c

// Gives their world matrices to the stale nodes that have parents, and to all below what has moved.
void scene_place_all_children(scene_pass *pass);

// transforms.c

// Gives a world transform to each entity that has a transform, and takes it from the others.
void scene_pair_transforms(void);
// Makes a pass. Of the time, it reads the step and the blend.
void scene_propagate(const gft_time *time, bool is_restoring);

// passes.c

// Whether the capture that is being taken can do without world transforms.
bool scene_can_derive_transforms(void);
// False when memory runs out.
bool scene_capture_pass(scene_captured_pass *captured);
// Call it once the tree has been restored. False if it is damaged, or memory ran out.
bool scene_restore_pass(const scene_captured_pass *captured);
// Notes how the world is at the end of a frame, which held frames then leave alone.
void scene_mark_frame_end(void);
void scene_attach_transforms(void);

// tree.c. Those without a comment are the calls of <graft/scene.h>.

// A root with no transform; null on failure.
gft_entity scene_create(gft_name name);
// Takes the first name of a path, and moves `path` to the slash or the end after it. The result is
// empty if that name has never been interned.
gft_name scene_path_step(const char **path);
gft_entity scene_spawn(const char *name);
void scene_destroy(gft_entity entity);
gft_entity scene_find(const char *path);
gft_entity scene_find_below(gft_entity entity, const char *path);
const char *scene_name(gft_entity entity);
gft_entity scene_parent(gft_entity entity);
gft_entity scene_next_child(gft_entity parent, gft_entity previous);
bool scene_set_parent(gft_entity entity, gft_entity parent, gft_error *error);
void scene_snap(gft_entity entity);
// Whether the node is the root, or below it.
bool scene_node_is_within(uint32_t number, uint32_t root);
void scene_attach_tree(void);

// hidden.c

gft_bits scene_hidden(void);

// capture.c

// False when memory runs out.
bool scene_capture_tree(scene_captured_tree *captured);
// Call it once the world has been restored.
bool scene_restore_tree(const scene_captured_tree *captured, gft_error *error);

#endif
