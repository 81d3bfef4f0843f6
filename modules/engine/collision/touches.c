// Finds the contacts at the end of a fixed step, and posts events for those that began or ended.
#include "state.h"

#include <stdlib.h>

static int compare_pairs(collision_pair a, collision_pair b) {
    const bool same_entity = gft_same(a.entity, b.entity);
    const uint64_t left = collision_rank(same_entity ? a.other : a.entity);
    const uint64_t right = collision_rank(same_entity ? b.other : b.entity);
    return (left > right) - (left < right);
}

static collision_pair pair_of(const collision_touch *touch) {
    return (collision_pair){touch->event.entity, touch->event.other};
}

// Within a pair, an overlap that lasts comes before those in passing. The rest of the order only
// makes it total, so that the one which is kept does not depend on the sort.
static int order_touches(const void *left, const void *right) {
    const collision_touch *a = left, *b = right;
    const float keys[2][5] = {
        {a->passed, a->event.depth, a->event.normal.x, a->event.normal.y, a->event.normal.z},
        {b->passed, b->event.depth, b->event.normal.x, b->event.normal.y, b->event.normal.z}};
    int order = compare_pairs(pair_of(a), pair_of(b));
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
        if (compare_pairs(pair_of(&touches[kept - 1]), pair_of(&touches[i])) != 0) {
            touches[kept++] = touches[i];
        }
    }
    return kept;
}

static int order_pairs(const void *a, const void *b) {
    return compare_pairs(*(const collision_pair *)a, *(const collision_pair *)b);
}

typedef struct search {
    const collision_body *body;
    bool complete;
} search;

static bool consider(uint64_t tag, void *context) {
    search *s = context;
    collision_index *index = collision->index;
    const collision_body *other = &index->bodies.items[tag];
    const collision_overlap overlap = shape_overlap(&s->body->shape, &other->shape);
    if (other != s->body && overlap.depth >= 0) {
        const gft_touch_began event = {s->body->entity, other->entity, overlap.normal,
                                       overlap.depth};
        s->complete &= gft_array_push(&index->found, (collision_touch){.event = event});
    }
    return s->complete;
}

static bool find_touches(void) {
    collision_index *index = collision->index;
    search s = {.complete = true};
    index->found.count = 0;
    for (uint32_t i = 0; i < index->noticing.count; i++) {
        s.body = &index->bodies.items[index->noticing.items[i].index];
        gft_spatial->in_box(index->space, shape_bounds(&s.body->shape), s.body->collider.notices,
                            consider, &s);
    }
    for (uint32_t i = 0; i < collision->passes.count; i++) {
        const collision_touch *pass = &collision->passes.items[i];
        if (collision_body_of(pass->event.entity) && collision_body_of(pass->event.other)) {
            s.complete &= gft_array_push(&index->found, *pass);
        }
    }
    index->found.count = collision_sort_touches(index->found.items, index->found.count);
    return s.complete;
}

// Both lists are in order, so one pass through them finds what only one of them has. A touch in
// passing is always a new one.
static void post_changes(const collision_touch *found, uint32_t count) {
    for (uint32_t old = 0, now = 0; old < collision->touches.count || now < count;) {
        const int order = now == count ? -1
                          : old == collision->touches.count
                              ? 1
                              : compare_pairs(collision->touches.items[old], pair_of(&found[now]));
        const bool renewed = order == 0 && found[now].passed;
        if (order < 0 || renewed) {
            gft_post(gft_touch_ended, collision->touches.items[old].entity,
                     collision->touches.items[old].other);
        }
        if (order > 0 || renewed) {
            const gft_touch_began *event = &found[now].event;
            gft_post(gft_touch_began, event->entity, event->other, event->normal, event->depth);
        }
        old += order <= 0;
        now += order >= 0;
    }
}

void collision_post_touches(void) {
    const collision_index *index = collision->index;
    if (!find_touches() || !gft_array_reserve(&collision->touches, index->found.count)) {
        gft_log_error("this step's touches are put off: out of memory");
        return;
    }
    collision->passes.count = 0;
    post_changes(index->found.items, index->found.count);
    for (collision->touches.count = 0; collision->touches.count < index->found.count;
         collision->touches.count++) {
        collision->touches.items[collision->touches.count] =
            pair_of(&index->found.items[collision->touches.count]);
    }
}

bool collision_touching(gft_entity entity, gft_entity other) {
    const collision_pair wanted = {entity, other};
    return collision->touches.count &&
           bsearch(&wanted, collision->touches.items, collision->touches.count, sizeof wanted,
                   order_pairs);
}
