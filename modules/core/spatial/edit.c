// Adds, moves and removes items in place, and builds afresh when that has made the tree too slow.
#include "tree.h"

#define LIMIT 1e18f // so that areas and squared distances stay finite
#define TOLERATED_COST 1.3

static gft_box usable(gft_box box) {
    if (!(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z)) {
        return gft_box_empty();
    }
    const gft_vec3 low = {-LIMIT, -LIMIT, -LIMIT};
    const gft_vec3 high = {LIMIT, LIMIT, LIMIT};
    return (gft_box){gft_vec3_min(gft_vec3_max(box.min, low), high),
                     gft_vec3_min(gft_vec3_max(box.max, low), high)};
}

// A build is paid for by the changes since the last, so that it adds a constant to each. The cost
// hides decay while the whole spreads, or beside one huge box; so in the end there is a build
// anyway.
static void rebuild_if_degraded(spatial_tree *tree, uint32_t changes) {
    const uint32_t period = tree->items.count / 4 + LANES;
    tree->changes += changes;
    if (tree->changes >= period &&
        (tree->changes / period >= 128 || tree_cost(tree) > TOLERATED_COST * tree->built_cost)) {
        tree_build(tree, NULL, 0);
    }
}

static uint32_t levels_for(uint32_t count) {
    uint32_t levels = 0;
    for (; count > 1; count /= 2) {
        levels++;
    }
    return levels;
}

static uint32_t count_below(const spatial_tree *tree, uint32_t link) {
    uint32_t count = link != NOWHERE && !link_is_node(link);
    for (uint32_t lane = 0; link_is_node(link) && lane < LANES; lane++) {
        count += count_below(tree, tree->nodes.items[link].links[lane]);
    }
    return count;
}

// Rebuilds the lowest node above this one that is too deep for the items it holds.
static void rebalance_above(spatial_tree *tree, uint32_t node) {
    for (uint32_t height = 1; node != 0 && height <= 2 + levels_for(count_below(tree, node));
         height++) {
        node = tree->places.items[node] / LANES;
    }
    tree_rebalance(tree, node);
}

// The lane that grows least, or a free one if the box would enlarge that one too much.
static uint32_t best_lane(const spatial_node *node, gft_box box) {
    uint32_t best = NOWHERE;
    uint32_t vacant = NOWHERE;
    float least = INFINITY;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        if (node->links[lane] == NOWHERE) {
            vacant = lane;
            continue;
        }
        const gft_box held = lane_box(node, lane);
        const float growth = box_area(gft_box_union(held, box)) -
                             (link_is_node(node->links[lane]) ? box_area(held) : 0);
        if (growth < least || best == NOWHERE) {
            least = growth;
            best = lane;
        }
    }
    const bool fits = best != NOWHERE && link_is_node(node->links[best]) &&
                      least <= box_area(lane_box(node, best));
    return fits || vacant == NOWHERE ? best : vacant;
}

static void insert(spatial_tree *tree, spatial_entry entry) {
    const gft_box box = entry_box(entry);
    if (gft_box_is_empty(box)) {
        return;
    }
    uint32_t node = 0;
    uint32_t depth = 0;
    uint32_t lane = best_lane(tree->nodes.items, box);
    for (; link_is_node(tree->nodes.items[node].links[lane]); depth++) {
        node = tree->nodes.items[node].links[lane];
        lane = best_lane(&tree->nodes.items[node], box);
    }
    const uint32_t occupant = tree->nodes.items[node].links[lane];
    if (occupant != NOWHERE) {
        const spatial_entry other = entry_at(tree, node * LANES + lane);
        const uint32_t pair = node_make(tree);
        lane_set(tree, node * LANES + lane, pair, entry_box(other), other.layers);
        lane_set(tree, pair * LANES, occupant, entry_box(other), other.layers);
        node = pair;
        lane = 1;
    }
    lane_set(tree, node * LANES + lane, entry.item | ITEM_BIT, box, entry.layers);
    node_refit(tree, node);
    if (occupant != NOWHERE && depth > 4 + levels_for(tree->items.count)) {
        rebalance_above(tree, node);
    }
}

// A node that is left with one lane gives it to the node above, so nodes never outnumber items.
static void extract(spatial_tree *tree, spatial_item *item) {
    if (item->place == NOWHERE) {
        return;
    }
    uint32_t index = item->place / LANES;
    lane_set(tree, item->place, NOWHERE, gft_box_empty(), 0);
    item->place = NOWHERE;
    const spatial_node *node = &tree->nodes.items[index];
    uint32_t used = 0;
    uint32_t last = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        used += node->links[lane] != NOWHERE;
        last = node->links[lane] != NOWHERE ? lane : last;
    }
    if (used == 1 && index != 0) {
        const uint32_t place = tree->places.items[index];
        lane_set(tree, place, node->links[last], lane_box(node, last), node->layers[last]);
        lane_set(tree, index * LANES + last, NOWHERE, gft_box_empty(), 0);
        node_free(tree, index);
        index = place / LANES;
    }
    node_refit(tree, index);
}

void tree_open(spatial_tree *tree, gft_allocator allocator) {
    tree->items.allocator = tree->nodes.allocator = tree->places.allocator =
        tree->entries.allocator = allocator;
}

static bool make_room(spatial_tree *tree, size_t total) {
    if (total > MAX_ITEMS) {
        gft_log_error("a space holds at most %d boxes", MAX_ITEMS);
        return false;
    }
    return gft_table_reserve(&tree->items, total) && gft_array_reserve(&tree->nodes, total + 1) &&
           gft_array_reserve(&tree->places, tree->nodes.capacity) &&
           gft_array_reserve(&tree->entries, total + 1);
}

static spatial_entry entry_of(const gft_space_item *item, uint32_t index) {
    const gft_box box = usable(item->box);
    return (spatial_entry){box.min, index, box.max, item->layers};
}

static bool record(spatial_tree *tree, const gft_space_item *items, uint32_t count,
                   spatial_entry *added) {
    for (uint32_t i = 0; i < count; i++) {
        const gft_handle handle = gft_table_add(&tree->items);
        if (gft_is_null(handle)) {
            for (uint32_t k = 0; k < i; k++) {
                gft_table_remove(&tree->items, gft_table_handle(&tree->items, added[k].item));
            }
            return false;
        }
        tree->items.items[handle.index] = (spatial_item){items[i].tag, NOWHERE};
        added[i] = entry_of(&items[i], handle.index);
    }
    return true;
}

bool tree_add(spatial_tree *tree, const gft_space_item *items, uint32_t count, gft_proxy *proxies) {
    if (!make_room(tree, (size_t)tree->items.count + count)) {
        return false;
    }
    // A rebalancing uses no more entries than there are items with a place, so these are safe.
    spatial_entry *added = tree->entries.items + tree->items.count;
    if (!record(tree, items, count, added)) {
        return false;
    }
    for (uint32_t i = 0; proxies && i < count; i++) {
        const gft_handle handle = gft_table_handle(&tree->items, added[i].item);
        proxies[i] = gft_handle_as(gft_proxy, handle);
    }
    if (count > tree->items.count / 4 || tree->nodes.count == 0) {
        tree_build(tree, added, count);
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        insert(tree, added[i]);
    }
    rebuild_if_degraded(tree, count);
    return true;
}

bool tree_update(spatial_tree *tree, gft_proxy proxy, const gft_space_item *given) {
    spatial_item *item = gft_table_get(&tree->items, proxy);
    if (!item) {
        return false;
    }
    item->tag = given->tag;
    const spatial_entry entry = entry_of(given, proxy.index);
    // A box that has left its neighbours would stretch every node above it.
    const uint32_t node = item->place / LANES;
    uint32_t layers = 0;
    if (item->place != NOWHERE &&
        gft_boxes_meet(entry_box(entry), node_bounds(&tree->nodes.items[node], &layers))) {
        lane_set(tree, item->place, proxy.index | ITEM_BIT, entry_box(entry), entry.layers);
        node_refit(tree, node);
    } else {
        extract(tree, item);
        insert(tree, entry);
    }
    rebuild_if_degraded(tree, 1);
    return true;
}

bool tree_remove(spatial_tree *tree, gft_proxy proxy) {
    spatial_item *item = gft_table_get(&tree->items, proxy);
    if (!item) {
        return false;
    }
    extract(tree, item);
    gft_table_remove(&tree->items, proxy);
    rebuild_if_degraded(tree, 1);
    return true;
}
