// The order of pairs and touches, which is the order of their events.
#include "../state.h"

#include <stdlib.h>

int collision_compare_pairs(collision_pair a, collision_pair b) {
    const bool same_entity = gft_same(a.entity, b.entity);
    const uint64_t left = collision_rank(same_entity ? a.other : a.entity);
    const uint64_t right = collision_rank(same_entity ? b.other : b.entity);
    return (left > right) - (left < right);
}

// Within a pair, an overlap that lasts comes before those in passing. The rest of the order only
// makes it total, so that the one which is kept does not depend on the sort.
static int order_touches(const void *left, const void *right) {
    const collision_touch *a = left, *b = right;
    const float keys[2][5] = {
        {a->passed, a->event.depth, a->event.normal.x, a->event.normal.y, a->event.normal.z},
        {b->passed, b->event.depth, b->event.normal.x, b->event.normal.y, b->event.normal.z}};
    int order = collision_compare_pairs(collision_pair_of(a), collision_pair_of(b));
    for (size_t i = 0; order == 0 && i < GFT_COUNT(keys[0]); i++) {
        order = (keys[0][i] > keys[1][i]) - (keys[0][i] < keys[1][i]);
    }
    return order;
}

uint32_t collision_sort_touches(collision_touch *touches, uint32_t count) {
    if (count == 0) {
        return 0;
    }
    qsort(touches, count, sizeof *touches, order_touches);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (collision_compare_pairs(collision_pair_of(&touches[kept - 1]),
                                    collision_pair_of(&touches[i])) != 0) {
            touches[kept++] = touches[i];
        }
    }
    return kept;
}

static int order_pairs(const void *a, const void *b) {
    return collision_compare_pairs(*(const collision_pair *)a, *(const collision_pair *)b);
}

uint32_t collision_sort_pairs(collision_pair *pairs, uint32_t count) {
    if (count == 0) {
        return 0;
    }
    qsort(pairs, count, sizeof *pairs, order_pairs);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (collision_compare_pairs(pairs[kept - 1], pairs[i]) != 0) {
            pairs[kept++] = pairs[i];
        }
    }
    return kept;
}

uint32_t collision_touch_place(collision_pair pair) {
    uint32_t low = 0;
    for (uint32_t high = collision->touches.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (collision_compare_pairs(collision->touches.items[middle], pair) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool collision_touching(gft_entity entity, gft_entity other) {
    return collision_is_listed((collision_pair){entity, other}) ||
           collision_solver_touching(entity, other);
}

bool collision_is_listed(collision_pair wanted) {
    const uint32_t place = collision_touch_place(wanted);
    return place < collision->touches.count &&
           collision_compare_pairs(collision->touches.items[place], wanted) == 0;
}

bool collision_add_pass(gft_touch_began event, bool notices, bool is_noticed) {
    const gft_touch_began reverse = {event.other, event.entity, gft_vec3_negate(event.normal),
                                     event.depth};
    return (!notices || gft_array_push(&collision->passes, (collision_touch){event, true})) &&
           (!is_noticed || gft_array_push(&collision->passes, (collision_touch){reverse, true}));
}
