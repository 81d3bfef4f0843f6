// Builds a tree from the top by the surface-area heuristic: a ray meets a box about as often as the
// box's area says, so the best split has the least sum of area times items.
#include "tree.h"

#include <stdlib.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

// A split is chosen from an even sample of the range, which is as good and many times quicker.
enum { MOST_BINS = 16, SAMPLE = 64 };

typedef struct bounds {
    float min[4];
    float max[4];
} bounds;

typedef struct range {
    spatial_entry *entries;
    uint32_t count;
    bounds bounds;
} range;

typedef struct binning {
    int axis;
    float start;
    float scale; // 0 if the centres coincide
    int bins;
    uint32_t stride; // of the sample
} binning;

static const bounds nothing = {{INFINITY, INFINITY, INFINITY, INFINITY},
                               {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

// `min` and `max` are four floats each. Compilers do not find these two instructions reliably.
static inline void merge(bounds *into, const float *min, const float *max) {
#ifdef __x86_64__
    _mm_storeu_ps(into->min, _mm_min_ps(_mm_loadu_ps(into->min), _mm_loadu_ps(min)));
    _mm_storeu_ps(into->max, _mm_max_ps(_mm_loadu_ps(into->max), _mm_loadu_ps(max)));
#else
    for (int i = 0; i < 4; i++) {
        into->min[i] = gft_min(into->min[i], min[i]);
        into->max[i] = gft_max(into->max[i], max[i]);
    }
#endif
}

static inline gft_box box_of(const float *min, const float *max) {
    return (gft_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static inline float area_of(const range *r) {
    return box_area(box_of(r->bounds.min, r->bounds.max));
}

static inline void join(range *into, const range *other) {
    merge(&into->bounds, other->bounds.min, other->bounds.max);
    into->count += other->count;
}

static range range_of(spatial_entry *entries, uint32_t count) {
    bounds all = nothing;
    for (uint32_t i = 0; i < count; i++) {
        merge(&all, entries[i].min, entries[i].max);
    }
    return (range){entries, count, all};
}

// Along the axis on which the centres are furthest apart. Centres are kept doubled.
static binning binning_for(const range *r, uint32_t stride) {
    bounds centres = nothing;
    for (uint32_t i = 0; i < r->count; i += stride) {
        float centre[4];
        for (int k = 0; k < 4; k++) {
            centre[k] = r->entries[i].min[k] + r->entries[i].max[k];
        }
        merge(&centres, centre, centre);
    }
    int axis = 0;
    for (int k = 1; k < 3; k++) {
        axis = centres.max[k] - centres.min[k] > centres.max[axis] - centres.min[axis] ? k : axis;
    }
    const float width = centres.max[axis] - centres.min[axis];
    const int bins = r->count > 8 * SAMPLE ? MOST_BINS : r->count > SAMPLE ? 8 : 4;
    return (binning){axis, centres.min[axis], width > 1e-18f ? ((float)bins - 0.01f) / width : 0,
                     bins, stride};
}

static inline float position_of(const spatial_entry *entry, binning along) {
    return (entry->min[along.axis] + entry->max[along.axis] - along.start) * along.scale;
}

static void cut(const range *r, uint32_t left, range halves[2]) {
    halves[0] = range_of(r->entries, left);
    halves[1] = range_of(r->entries + left, r->count - left);
}

static int by_key(const void *a, const void *b) {
    const float left = ((const spatial_entry *)a)->min[3];
    const float right = ((const spatial_entry *)b)->min[3];
    return (left > right) - (left < right);
}

static void split_in_half(const range *r, range halves[2]) {
    const binning along = binning_for(r, 1);
    if (along.scale > 0) {
        for (uint32_t i = 0; i < r->count; i++) {
            r->entries[i].min[3] = position_of(&r->entries[i], along);
        }
        qsort(r->entries, r->count, sizeof *r->entries, by_key);
    }
    cut(r, r->count / 2, halves);
}

// The first bin of the right half. The first and the last are never empty, so neither half is.
static int best_split(const range *r, binning along) {
    range bins[MOST_BINS] = {0};
    for (int b = 0; b < along.bins; b++) {
        bins[b] = (range){NULL, 0, nothing};
    }
    for (uint32_t i = 0; i < r->count; i += along.stride) {
        range *bin = &bins[(int)position_of(&r->entries[i], along)];
        merge(&bin->bounds, r->entries[i].min, r->entries[i].max);
        bin->count++;
    }
    double right_costs[MOST_BINS] = {0};
    range side = {NULL, 0, nothing};
    for (int b = along.bins - 1; b > 0; b--) {
        join(&side, &bins[b]);
        right_costs[b] = (double)area_of(&side) * side.count;
    }
    side = (range){NULL, 0, nothing};
    double least = INFINITY;
    int best = 1;
    for (int b = 1; b < along.bins; b++) {
        join(&side, &bins[b - 1]);
        const double cost = (double)area_of(&side) * side.count + right_costs[b];
        best = cost < least ? b : best;
        least = cost < least ? cost : least;
    }
    return best;
}

static void split_by_area(const range *r, range halves[2]) {
    const binning along = binning_for(r, r->count / SAMPLE + 1);
    if (along.scale == 0) {
        split_in_half(r, halves);
        return;
    }
    // With no branch on the entry's side, since that would be mispredicted half of the time.
    const float first_right = (float)best_split(r, along);
    spatial_entry *const entries = r->entries;
    uint32_t left = 0;
    for (uint32_t i = 0, count = r->count; i < count; i++) {
        const bool goes_left = position_of(&entries[i], along) < first_right;
        const spatial_entry entry = entries[i];
        entries[i] = entries[left];
        entries[left] = entry;
        left += goes_left;
    }
    cut(r, left, halves);
}

// The next range to split: the one of most area among those too many for a node, else the fullest.
static uint32_t most_urgent(const range *ranges, uint32_t count, bool by_area) {
    uint32_t best = 0;
    double highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool by_count = !by_area || ranges[i].count <= LANES;
        const double urgency = by_count ? -1.0 / ranges[i].count : (double)area_of(&ranges[i]);
        if (i == 0 || urgency > highest) {
            highest = urgency;
            best = i;
        }
    }
    return best;
}

static uint32_t divide(range whole, bool by_area, range ranges[LANES]) {
    ranges[0] = whole;
    for (uint32_t count = 1; count < LANES; count++) {
        const uint32_t chosen = most_urgent(ranges, count, by_area);
        const range r = ranges[chosen];
        if (r.count <= LANES) {
            return count; // each is one node of items, and splitting it would only make emptier
                          // ones
        }
        range halves[2] = {0};
        (by_area ? split_by_area : split_in_half)(&r, halves);
        ranges[chosen] = halves[0];
        ranges[count] = halves[1];
    }
    return LANES;
}

static void place_item(spatial_tree *tree, uint32_t place, const spatial_entry *entry) {
    lane_set(tree, place, entry->item | ITEM_BIT, box_of(entry->min, entry->max), entry->layers);
}

static void fill_node(spatial_tree *tree, uint32_t node, range whole, uint32_t depth) {
    if (whole.count <= LANES) {
        for (uint32_t lane = 0; lane < whole.count; lane++) {
            place_item(tree, node * LANES + lane, &whole.entries[lane]);
        }
        return;
    }
    range ranges[LANES];
    const uint32_t count = divide(whole, depth < AREA_DEPTH, ranges);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (ranges[lane].count == 1) {
            place_item(tree, node * LANES + lane, ranges[lane].entries);
            continue;
        }
        const uint32_t below = node_make(tree);
        fill_node(tree, below, ranges[lane], depth + 1);
        uint32_t layers = 0;
        for (uint32_t i = 0; i < LANES; i++) {
            layers |= tree->nodes.items[below].layers[i];
        }
        lane_set(tree, node * LANES + lane, below,
                 box_of(ranges[lane].bounds.min, ranges[lane].bounds.max), layers);
    }
}

static void add_entry(spatial_tree *tree, uint32_t item) {
    const gft_box box = tree->items.items[item].box;
    tree->entries.items[tree->entries.count++] =
        (spatial_entry){{box.min.x, box.min.y, box.min.z, 0},
                        {box.max.x, box.max.y, box.max.z, 0},
                        item,
                        tree->items.items[item].layers};
}

void tree_build(spatial_tree *tree) {
    tree->entries.count = 0;
    for (uint32_t slot = 0; slot < tree->items.capacity; slot++) {
        if (gft_table_used(&tree->items, slot) && !gft_box_is_empty(tree->items.items[slot].box)) {
            add_entry(tree, slot);
        }
    }
    tree->nodes.count = tree->places.count = tree->free_count = tree->changes = 0;
    tree->area = 0;
    fill_node(tree, node_make(tree), range_of(tree->entries.items, tree->entries.count), 0);
    tree->built_cost = tree_cost(tree);
}

static void dismantle(spatial_tree *tree, uint32_t node) {
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t link = tree->nodes.items[node].links[lane];
        lane_set(tree, node * LANES + lane, NOWHERE, gft_box_empty(), 0);
        if (link_is_node(link)) {
            dismantle(tree, link);
            node_free(tree, link);
        } else if (link != NOWHERE) {
            add_entry(tree, link & ~ITEM_BIT);
        }
    }
}

void tree_rebalance(spatial_tree *tree, uint32_t node) {
    tree->entries.count = 0;
    dismantle(tree, node);
    fill_node(tree, node, range_of(tree->entries.items, tree->entries.count), AREA_DEPTH);
}
