// A bounding volume hierarchy with eight lanes to a node. A lane holds a node or one item, with its
// exact box, so there are no leaves to visit, and one AVX2 instruction works on a whole node.
#ifndef SPATIAL_TREE_H
#define SPATIAL_TREE_H

#include <graft/array.h>
#include <graft/spatial.h>
#include <graft/table.h>

enum { LANES = 8, MAX_ITEMS = 1 << 28 };

// A build goes by area down to AREA_DEPTH and by halves below, which adds at most 10 levels.
// Insertion rebalances at 4 + log2(items) levels, at most 32, which leaves as many.
enum { AREA_DEPTH = 24, MAX_DEPTH = 48, STACK_SIZE = MAX_DEPTH * LANES };

#define NOWHERE UINT32_MAX
#define ITEM_BIT ((uint32_t)1 << 31)

// A place is node * LANES + lane.
GFT_STRUCT(spatial_node,
    (fixed(float, 6 * LANES), sides), // the lanes' min x, then y and z, then their max x, y and z
    (fixed(uint32_t, LANES), layers), // of all below; 0 in an empty lane
    (fixed(uint32_t, LANES), links)); // a node, an item with ITEM_BIT, or NOWHERE

GFT_STRUCT(spatial_item, (uint64_t, tag), (gft_box, box), (uint32_t, layers), (uint32_t, place));

// What a build sorts.
GFT_STRUCT(spatial_entry,
    (fixed(float, 4), min),
    (fixed(float, 4), max),
    (uint32_t, item),
    (uint32_t, layers));

// Room for a whole build is reserved as items are added, so nothing after that can fail.
GFT_STRUCT(spatial_tree,
    (table(spatial_item), items),
    (array(spatial_node), nodes), // the root is the first
    (array(uint32_t), places), // by node: the lane that holds it; for a free one, the next free
    (array(spatial_entry), entries),
    (array(gft_proxy), added), // by the call in progress
    (uint32_t, first_free),
    (uint32_t, free_count),
    (uint32_t, changes), // since the last build
    (double, area), // of all lanes that hold nodes
    (double, built_cost),
    (gft_module, owner));

static inline float lane_side(const spatial_node *node, int side, uint32_t lane) {
    return node->sides[side * LANES + (int)lane];
}

static inline gft_box lane_box(const spatial_node *node, uint32_t lane) {
    return (gft_box){
        {lane_side(node, 0, lane), lane_side(node, 1, lane), lane_side(node, 2, lane)},
        {lane_side(node, 3, lane), lane_side(node, 4, lane), lane_side(node, 5, lane)}};
}

static inline bool link_is_node(uint32_t link) {
    return (link & ITEM_BIT) == 0;
}

// Half of it, which compares the same.
static inline float box_area(gft_box box) {
    const gft_vec3 size = gft_box_size(box);
    return gft_box_is_empty(box) ? 0 : size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline bool boxes_meet(gft_box a, gft_box b) {
    return a.min.x <= b.max.x && a.min.y <= b.max.y && a.min.z <= b.max.z && b.min.x <= a.max.x &&
           b.min.y <= a.max.y && b.min.z <= a.max.z;
}

// nodes.c

uint32_t node_make(spatial_tree *tree);
void node_free(spatial_tree *tree, uint32_t node);
gft_box node_bounds(const spatial_node *node, uint32_t *layers);
// Fills the lane, and tells what is put there its place.
void lane_set(spatial_tree *tree, uint32_t place, uint32_t link, gft_box box, uint32_t layers);
// Brings the lanes above the node up to date.
void node_refit(spatial_tree *tree, uint32_t node);

// build.c

void tree_build(spatial_tree *tree);
// Builds again what is below the node, as shallow as it can be.
void tree_rebalance(spatial_tree *tree, uint32_t node);

// edit.c

void tree_open(spatial_tree *tree, gft_allocator allocator);
bool tree_add(spatial_tree *tree, const gft_space_item *items, uint32_t count, gft_proxy *proxies);
bool tree_update(spatial_tree *tree, gft_proxy proxy, const gft_space_item *item);
bool tree_remove(spatial_tree *tree, gft_proxy proxy);
double tree_cost(const spatial_tree *tree);

#endif
