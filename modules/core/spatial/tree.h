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

// Its box and its layers are in its lane. One whose box is empty has no place.
GFT_STRUCT(spatial_item, (uint64_t, tag), (uint32_t, place));

// What a build sorts. Each half fills a vector register.
GFT_STRUCT(spatial_entry, (gft_vec3, min), (uint32_t, item), (gft_vec3, max), (uint32_t, layers));

// Room for a whole build is reserved as items are added, so nothing after that can fail.
GFT_STRUCT(spatial_tree,
    (table(spatial_item), items),
    (array(spatial_node), nodes), // the root is the first
    (array(uint32_t), places), // by node: the lane that holds it; for a free one, the next free
    (array(spatial_entry), entries),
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

// Of the item at this place.
static inline spatial_entry entry_at(const spatial_tree *tree, uint32_t place) {
    const spatial_node *node = &tree->nodes.items[place / LANES];
    const uint32_t lane = place % LANES;
    const gft_box box = lane_box(node, lane);
    return (spatial_entry){box.min, node->links[lane] & ~ITEM_BIT, box.max, node->layers[lane]};
}

static inline gft_box entry_box(spatial_entry entry) {
    return (gft_box){entry.min, entry.max};
}

static inline void lane_write(spatial_node *node, uint32_t lane, uint32_t link, gft_box box,
                              uint32_t layers) {
    const float sides[] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    for (uint32_t side = 0; side < 6; side++) {
        node->sides[side * LANES + lane] = sides[side];
    }
    node->layers[lane] = layers;
    node->links[lane] = link;
}

static inline bool link_is_node(uint32_t link) {
    return (link & ITEM_BIT) == 0;
}

// Half of it, which compares the same.
static inline float box_area(gft_box box) {
    const gft_vec3 size = gft_box_size(box);
    return gft_box_is_empty(box) ? 0 : size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline bool boxes_equal(gft_box a, gft_box b) {
    return a.min.x == b.min.x && a.min.y == b.min.y && a.min.z == b.min.z && a.max.x == b.max.x &&
           a.max.y == b.max.y && a.max.z == b.max.z;
}

// nodes.c

uint32_t node_make(spatial_tree *tree);
void node_free(spatial_tree *tree, uint32_t node);
gft_box node_bounds(const spatial_node *node, uint32_t *layers);
// Fills the lane, and tells what is put there its place.
void lane_set(spatial_tree *tree, uint32_t place, uint32_t link, gft_box box, uint32_t layers);
// Brings the lanes above the node up to date.
void node_refit(spatial_tree *tree, uint32_t node);
// The surface-area cost: the nodes that a random ray is expected to visit.
double tree_cost(const spatial_tree *tree);

// build.c

// From the items that have a place, and from `count` more, which lie in the room of `entries`
// behind as many as the tree has others.
void tree_build(spatial_tree *tree, const spatial_entry *more, uint32_t count);
// Builds again what is below the node, as shallow as it can be.
void tree_rebalance(spatial_tree *tree, uint32_t node);

// edit.c

void tree_open(spatial_tree *tree, gft_allocator allocator);
bool tree_add(spatial_tree *tree, const gft_space_item *items, uint32_t count, gft_proxy *proxies);
bool tree_update(spatial_tree *tree, gft_proxy proxy, const gft_space_item *item);
bool tree_remove(spatial_tree *tree, gft_proxy proxy);

#endif
