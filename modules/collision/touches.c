// Finds what touches at the end of a fixed step, and posts how that differs from the step before.
#include "state.h"

#include <stdlib.h>

static int compare_pairs(collision_pair a, collision_pair b) {
    const bool same_entity = gft_same(a.entity, b.entity);
    const uint64_t left = collision_rank(same_entity ? a.other : a.entity);
    const uint64_t right = collision_rank(same_entity ? b.other : b.entity);
    return (left > right) - (left < right);
}

static collision_pair pair_of(const gft_touch_began *touch) {
    return (collision_pair){touch->entity, touch->other};
}

static int order_found(const void *a, const void *b) {
    return compare_pairs(pair_of(a), pair_of(b));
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
        s->complete &=
            gft_array_push(&index->found, (gft_touch_began){s->body->entity, other->entity,
                                                            overlap.normal, overlap.depth});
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
    if (index->found.count) {
        qsort(index->found.items, index->found.count, sizeof *index->found.items, order_found);
    }
    return s.complete;
}

// Both lists are in order, so one pass through them finds what only one of them has.
static void post_changes(const gft_touch_began *found, uint32_t count) {
    for (uint32_t old = 0, now = 0; old < collision->touches.count || now < count;) {
        const int order = now == count ? -1
                          : old == collision->touches.count
                              ? 1
                              : compare_pairs(collision->touches.items[old], pair_of(&found[now]));
        if (order < 0) {
            gft_post(gft_touch_ended, collision->touches.items[old].entity,
                     collision->touches.items[old].other);
        } else if (order > 0) {
            gft_post(gft_touch_began, found[now].entity, found[now].other, found[now].normal,
                     found[now].depth);
        }
        old += order <= 0;
        now += order >= 0;
    }
}

void collision_post_touches(void) {
    collision_refresh();
    const collision_index *index = collision->index;
    if (!find_touches() || !gft_array_reserve(&collision->touches, index->found.count)) {
        gft_log_error("this step's touches are put off: out of memory");
        return;
    }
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
