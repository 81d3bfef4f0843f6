// Builds a tree from the top by the surface-area heuristic: a ray meets a box about as often as the
// box's area says, so the best split has the least sum of area times items.
#include "float4.h"

#include <stdlib.h>

// A split is chosen from an even sample of the range, which is as good and many times quicker.
enum { MOST_BINS = 16, SAMPLE = 64 };

typedef struct range {
    spatial_entry *entries;
    uint32_t count;
    float area; // as far as a sample tells
} range;

typedef struct binning {
    size_t axis; // in bytes
    float start;
    float scale; // 0 if the centres coincide
    int bins;
    uint32_t stride; // of the sample
} binning;

// Twice the centre of the entry's box, which orders the same and needs no division.
static inline float centre_of(const spatial_entry *entry, size_t axis) {
    float low, high;
    memcpy(&low, (const char *)&entry->min + axis, sizeof low);
    memcpy(&high, (const char *)&entry->max + axis, sizeof high);
    return low + high;
}

static inline float position_of(const spatial_entry *entry, binning along) {
    return (centre_of(entry, along.axis) - along.start) * along.scale;
}

// Along the axis on which the centres are furthest apart.
static inline binning binning_for(range r, uint32_t stride) {
    bounds centres = bounds_empty();
    for (uint32_t i = 0; i < r.count; i += stride) {
        const bounds box = bounds_of(&r.entries[i]);
        const float4 centre = float4_add(box.min, box.max);
        centres = bounds_union(centres, (bounds){centre, centre});
    }
    const gft_vec3 low = float4_xyz(centres.min),
                   size = float4_xyz(float4_sub(centres.max, centres.min));
    const float starts[] = {low.x, low.y, low.z};
    const float width = gft_max(gft_max(size.x, size.y), size.z);
    const size_t axis = (size_t)(size.x < width) + (size_t)(gft_max(size.x, size.y) < width);
    const int bins = r.count > 8 * SAMPLE ? MOST_BINS : 8;
    return (binning){axis * sizeof(float), starts[axis],
                     width > 1e-18f ? ((float)bins - 0.01f) / width : 0, bins, stride};
}

static int by_centre(const spatial_entry *a, const spatial_entry *b, size_t axis) {
    const float left = centre_of(a, axis), right = centre_of(b, axis);
    return left != right ? (left > right) - (left < right)
                         : (a->item > b->item) - (a->item < b->item);
}

static int by_x(const void *a, const void *b) {
    return by_centre(a, b, offsetof(gft_vec3, x));
}

static int by_y(const void *a, const void *b) {
    return by_centre(a, b, offsetof(gft_vec3, y));
}

static int by_z(const void *a, const void *b) {
    return by_centre(a, b, offsetof(gft_vec3, z));
}

static void split_in_half(range r, range halves[2]) {
    const binning along = binning_for(r, 1);
    if (along.scale > 0) {
        qsort(r.entries, r.count, sizeof *r.entries,
              along.axis == offsetof(gft_vec3, x)   ? by_x
              : along.axis == offsetof(gft_vec3, y) ? by_y
                                                    : by_z);
    }
    halves[0] = (range){r.entries, r.count / 2, r.area / 2};
    halves[1] = (range){r.entries + r.count / 2, r.count - r.count / 2, r.area / 2};
}

// Items are tested a node at a time, so where they have been counted exactly, it is nodes that
// cost.
static inline uint32_t weight_of(uint32_t count, binning along) {
    return along.stride == 1 ? (count + LANES - 1) / LANES : count;
}

// Returns the first bin of the right half, and gives the halves their areas. The first bin and the
// last are never empty, so neither half is.
static inline int best_split(range r, binning along, range halves[2]) {
    bounds bins[MOST_BINS];
    uint32_t counts[MOST_BINS] = {0};
    for (int b = 0; b < MOST_BINS; b++) {
        bins[b] = bounds_empty();
    }
    uint32_t right = 0;
    for (uint32_t i = 0; i < r.count; i += along.stride, right++) {
        const int b = (int)position_of(&r.entries[i], along);
        bins[b] = bounds_union(bins[b], bounds_of(&r.entries[i]));
        counts[b]++;
    }
    float left_areas[MOST_BINS] = {0}, right_areas[MOST_BINS] = {0};
    bounds from_left = bounds_empty(), from_right = from_left;
    for (int b = 1; b < along.bins; b++) {
        from_left = bounds_union(from_left, bins[b - 1]);
        from_right = bounds_union(from_right, bins[along.bins - b]);
        left_areas[b] = bounds_area(from_left);
        right_areas[along.bins - b] = bounds_area(from_right);
    }
    double least = INFINITY;
    int best = 1;
    uint32_t left = 0;
    for (int b = 1; b < along.bins; b++) {
        left += counts[b - 1];
        right -= counts[b - 1];
        const double cost = (double)left_areas[b] * weight_of(left, along) +
                            (double)right_areas[b] * weight_of(right, along);
        best += (b - best) * (cost < least);
        least = cost < least ? cost : least;
    }
    halves[0].area = left_areas[best];
    halves[1].area = right_areas[best];
    return best;
}

static void split_by_area(range r, range halves[2]) {
    const binning along = binning_for(r, r.count / SAMPLE + 1);
    if (along.scale == 0) {
        split_in_half(r, halves);
        return;
    }
    // With no branch on the entry's side, since that would be mispredicted half of the time.
    const float first_right = (float)best_split(r, along, halves);
    spatial_entry *left = r.entries;
    for (spatial_entry *next = r.entries; next < r.entries + r.count; next++) {
        const bool goes_left = position_of(next, along) < first_right;
        entries_swap(next, left);
        left += goes_left;
    }
    halves[0].entries = r.entries;
    halves[0].count = (uint32_t)(left - r.entries);
    halves[1].entries = left;
    halves[1].count = r.count - halves[0].count;
}

// Splits the range of most area, or else the fullest, again and again. One that fits in a node is
// left alone, since splitting it would only make emptier nodes.
static uint32_t divide(range whole, bool by_area, range ranges[LANES]) {
    ranges[0] = whole;
    for (uint32_t count = 1; count < LANES; count++) {
        uint32_t chosen = 0;
        float highest = -1;
        for (uint32_t i = 0; i < count; i++) {
            const float size = by_area ? ranges[i].area : (float)ranges[i].count;
            const float urgency = (size + 1) * (float)(ranges[i].count > LANES) - 1;
            chosen += (i - chosen) * (urgency > highest);
            highest = gft_max(urgency, highest);
        }
        if (highest < 0) {
            return count;
        }
        range halves[2];
        if (by_area) {
            split_by_area(ranges[chosen], halves);
        } else {
            split_in_half(ranges[chosen], halves);
        }
        ranges[chosen] = halves[0];
        ranges[count] = halves[1];
    }
    return LANES;
}

// All that is below a lane.
typedef struct contents {
    bounds bounds;
    uint32_t layers;
} contents;

static inline contents place_item(spatial_tree *tree, uint32_t place, const spatial_entry *entry) {
    lane_write(&tree->nodes.items[place / LANES], place % LANES, entry->item | ITEM_BIT,
               entry_box(*entry), entry->layers);
    tree->items.items[entry->item].place = place;
    return (contents){bounds_of(entry), entry->layers};
}

static inline contents join(contents a, contents b) {
    return (contents){bounds_union(a.bounds, b.bounds), a.layers | b.layers};
}

// The node's lanes are empty.
static contents fill_node(spatial_tree *tree, uint32_t node, range whole, uint32_t depth) {
    contents all = {bounds_empty(), 0};
    if (whole.count <= LANES) {
        for (uint32_t lane = 0; lane < whole.count; lane++) {
            all = join(all, place_item(tree, node * LANES + lane, &whole.entries[lane]));
        }
        return all;
    }
    range ranges[LANES];
    const uint32_t count = divide(whole, depth < AREA_DEPTH, ranges);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (ranges[lane].count == 1) {
            all = join(all, place_item(tree, node * LANES + lane, ranges[lane].entries));
            continue;
        }
        const uint32_t below = node_make(tree);
        const contents held = fill_node(tree, below, ranges[lane], depth + 1);
        lane_set(tree, node * LANES + lane, below,
                 (gft_box){float4_xyz(held.bounds.min), float4_xyz(held.bounds.max)}, held.layers);
        all = join(all, held);
    }
    return all;
}

// Empties the node into `entries`, and frees those below it.
static void collect_entries(spatial_tree *tree, uint32_t node) {
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t link = tree->nodes.items[node].links[lane];
        if (link_is_node(link)) {
            collect_entries(tree, link);
            node_free(tree, link);
        } else if (link != NOWHERE) {
            tree->entries.items[tree->entries.count++] = entry_at(tree, node * LANES + lane);
        }
        lane_set(tree, node * LANES + lane, NOWHERE, gft_box_empty(), 0);
    }
}

void tree_build(spatial_tree *tree, const spatial_entry *more, uint32_t count) {
    tree->entries.count = 0;
    if (tree->nodes.count) {
        collect_entries(tree, 0);
    }
    range whole = {tree->entries.items, tree->entries.count, 0};
    for (uint32_t i = 0; i < count; i++) {
        const spatial_entry entry = more[i];
        whole.entries[whole.count] = entry;
        whole.count += !gft_box_is_empty(entry_box(entry));
    }
    tree->nodes.count = tree->places.count = tree->free_count = tree->changes = 0;
    tree->area = 0;
    fill_node(tree, node_make(tree), whole, 0);
    tree->built_cost = tree_cost(tree);
}

void tree_rebalance(spatial_tree *tree, uint32_t node) {
    tree->entries.count = 0;
    collect_entries(tree, node);
    fill_node(tree, node, (range){tree->entries.items, tree->entries.count, 0}, AREA_DEPTH);
}
