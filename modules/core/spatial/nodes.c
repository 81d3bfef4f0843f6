// Keeps nodes, their lanes and the places that point back at them consistent.
#include "tree.h"

#include <graft/log.h>

uint32_t node_make(spatial_tree *tree) {
    uint32_t index = tree->first_free;
    if (tree->free_count) {
        tree->first_free = tree->places.items[index];
        tree->free_count--;
    } else {
        GFT_ASSERT(tree->nodes.count < tree->nodes.capacity);
        index = tree->nodes.count++;
        tree->places.count++;
    }
    spatial_node *node = &tree->nodes.items[index];
    for (int lane = 0; lane < LANES; lane++) {
        for (int side = 0; side < 6; side++) {
            node->sides[side * LANES + lane] = side < 3 ? INFINITY : -INFINITY;
        }
        node->layers[lane] = 0;
        node->links[lane] = NOWHERE;
    }
    tree->places.items[index] = NOWHERE;
    return index;
}

void node_free(spatial_tree *tree, uint32_t node) {
    tree->places.items[node] = tree->first_free;
    tree->first_free = node;
    tree->free_count++;
}

gft_box node_bounds(const spatial_node *node, uint32_t *layers) {
    gft_box bounds = gft_box_empty();
    *layers = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        bounds = gft_box_union(bounds, lane_box(node, lane));
        *layers |= node->layers[lane];
    }
    return bounds;
}

void lane_set(spatial_tree *tree, uint32_t place, uint32_t link, gft_box box, uint32_t layers) {
    spatial_node *node = &tree->nodes.items[place / LANES];
    const uint32_t lane = place % LANES;
    if (link_is_node(node->links[lane])) {
        tree->area -= (double)box_area(lane_box(node, lane));
    }
    lane_write(node, lane, link, box, layers);
    if (link_is_node(link)) {
        tree->area += (double)box_area(box);
        tree->places.items[link] = place;
    } else if (link != NOWHERE) {
        tree->items.items[link & ~ITEM_BIT].place = place;
    }
}

void node_refit(spatial_tree *tree, uint32_t node) {
    for (uint32_t place = tree->places.items[node]; place != NOWHERE;
         place = tree->places.items[node]) {
        uint32_t layers = 0;
        const gft_box bounds = node_bounds(&tree->nodes.items[node], &layers);
        const spatial_node *above = &tree->nodes.items[place / LANES];
        const gft_box before = lane_box(above, place % LANES);
        if (layers == above->layers[place % LANES] && boxes_equal(bounds, before)) {
            return;
        }
        lane_set(tree, place, node, bounds, layers);
        node = place / LANES;
    }
}

double tree_cost(const spatial_tree *tree) {
    uint32_t layers = 0;
    const double whole =
        tree->nodes.count ? (double)box_area(node_bounds(tree->nodes.items, &layers)) : 0;
    return whole > 0 ? 1 + tree->area / whole : 1;
}
