// Finds the touches at the end of a fixed step: all of them, or those of the bodies that changed.
#include "state.h"

// Adds the touch, if the body notices the other and they overlap. False if memory ran out.
static bool test_pair(const collision_body *body, const collision_body *other) {
    if (other == body || !(body->collider.notices & other->collider.layers)) {
        return true;
    }
    const collision_overlap overlap = shape_overlap(&body->shape, &other->shape);
    const gft_touch_began event = {body->entity, other->entity, overlap.normal, overlap.depth};
    return !(overlap.depth >= 0) ||
           gft_array_push(&collision->index->found, (collision_touch){.event = event});
}

// Adds the touches in passing, and puts all in order.
static bool finish_search(void) {
    collision_index *index = collision->index;
    for (uint32_t i = 0; i < collision->passes.count; i++) {
        const collision_touch *pass = &collision->passes.items[i];
        if (collision_body_of(pass->event.entity) && collision_body_of(pass->event.other) &&
            !gft_array_push(&index->found, *pass)) {
            return false;
        }
    }
    index->found.count = collision_sort_touches(index->found.items, index->found.count);
    return true;
}

typedef struct full_search {
    const collision_body *body;
    bool complete;
} full_search;

static bool test_neighbour(uint64_t tag, void *context) {
    full_search *search = context;
    search->complete &= test_pair(search->body, &collision->index->bodies.items[tag]);
    return search->complete;
}

bool collision_search_all(void) {
    collision_index *index = collision->index;
    full_search search = {.complete = true};
    index->found.count = 0;
    for (uint32_t i = 0; i < index->noticing.count; i++) {
        search.body = &index->bodies.items[index->noticing.items[i].index];
        gft_spatial->in_box(index->space, shape_bounds(&search.body->shape),
                            search.body->collider.notices, test_neighbour, &search);
    }
    return search.complete && finish_search();
}

// A body as it is, or as it was, whose neighbours are wanted.
typedef struct neighbour_search {
    gft_entity entity;
    uint32_t layers;
    uint32_t notices;
    bool complete;
} neighbour_search;

static bool propose(gft_entity entity, gft_entity other) {
    return gft_array_push(&collision->index->tested, (collision_pair){entity, other});
}

static bool propose_neighbour(uint64_t tag, void *context) {
    neighbour_search *own = context;
    const collision_body *other = &collision->index->bodies.items[tag];
    if (tag != own->entity.index) {
        own->complete &=
            !(own->notices & other->collider.layers) || propose(own->entity, other->entity);
        own->complete &=
            !(other->collider.notices & own->layers) || propose(other->entity, own->entity);
    }
    return own->complete;
}

static bool propose_neighbours(neighbour_search own, gft_box bounds) {
    own.complete = true;
    gft_spatial->in_box(collision->index->space, bounds, GFT_ALL_LAYERS, propose_neighbour, &own);
    gft_spatial->in_box(collision->index->sensors, bounds, GFT_ALL_LAYERS, propose_neighbour, &own);
    return own.complete;
}

// The touches that the old body noticed lie together. One that another noticed is found where the
// old body was, unless the other has changed as well, and then it is among the other's own.
static bool propose_former(const collision_change *change) {
    const collision_pair *touches = collision->touches.items;
    for (uint32_t i = collision_touch_place((collision_pair){.entity = change->entity});
         i < collision->touches.count && gft_same(touches[i].entity, change->entity); i++) {
        if (!propose(touches[i].entity, touches[i].other)) {
            return false;
        }
    }
    return propose_neighbours(
        (neighbour_search){.entity = change->entity, .layers = change->layers}, change->bounds);
}

static bool propose_present(const collision_body *body) {
    return propose_neighbours((neighbour_search){.entity = body->entity,
                                                 .layers = body->collider.layers,
                                                 .notices = body->collider.notices},
                              shape_bounds(&body->shape));
}

// Lists in `tested` every pair that may have begun or ended to touch.
static bool propose_pairs(void) {
    collision_index *index = collision->index;
    index->tested.count = 0;
    bool complete = true;
    for (uint32_t i = 0; i < index->changes.count; i++) {
        const collision_change *change = &index->changes.items[i];
        const collision_body *body = &index->bodies.items[change->slot];
        complete &= gft_is_null(change->entity) || propose_former(change);
        complete &= gft_is_null(body->entity) || propose_present(body);
    }
    for (uint32_t i = 0; i < index->passed.count; i++) {
        complete &= propose(index->passed.items[i].entity, index->passed.items[i].other);
    }
    for (uint32_t i = 0; i < collision->passes.count; i++) {
        const gft_touch_began *pass = &collision->passes.items[i].event;
        complete &= propose(pass->entity, pass->other);
    }
    return complete;
}

bool collision_search_changes(void) {
    collision_index *index = collision->index;
    bool complete = propose_pairs();
    const uint32_t proposed = collision_sort_pairs(index->tested.items, index->tested.count);
    index->found.count = index->tested.count = 0;
    for (uint32_t i = 0; complete && i < proposed; i++) {
        const collision_pair pair = index->tested.items[i];
        const collision_body *body = collision_body_of(pair.entity);
        const collision_body *other = collision_body_of(pair.other);
        if (body && other &&
            shape_bounds_meet(shape_bounds(&body->shape), shape_bounds(&other->shape))) {
            complete = test_pair(body, other);
        }
        if (collision_touching(pair.entity, pair.other)) {
            index->tested.items[index->tested.count++] = pair;
        }
    }
    return complete && finish_search();
}
