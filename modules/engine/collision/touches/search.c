// Finds the touches at the end of a fixed step: all of them, or those of the colliders that
// changed.
#include "../state.h"

enum { PAIRS_PER_BLOCK = 128 };

// Lists the pair, if the collider notices the other and they may overlap. False if memory ran out.
static bool list_pair(const gft_placed_collider *collider, const gft_placed_collider *other) {
    return other == collider || !(collider->notices & other->layers) ||
           collision_is_solved_pair(collider, other) ||
           !gft_boxes_meet(collider->bounds, other->bounds) ||
           gft_array_push(
               &collision->index->found,
               (collision_touch){.event = {.entity = collider->entity, .other = other->entity}});
}

static void measure_pairs(gft_range range, GFT_UNUSED void *context) {
    const gft_placed_collider *placed = collision->index->placed.items;
    for (uint32_t i = range.begin; i < range.end; i++) {
        gft_touch_began *event = &collision->index->found.items[i].event;
        const separation apart = volumes_overlap(&placed[event->entity.index].volume,
                                                 &placed[event->other.index].volume);
        event->normal = apart.normal;
        event->depth = -apart.gap;
    }
}

// Keeps those of the listed pairs that overlap.
static void test_pairs(void) {
    collision_index *index = collision->index;
    gft_jobs->parallel_for(index->found.count, PAIRS_PER_BLOCK, measure_pairs, NULL);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < index->found.count; i++) {
        if (index->found.items[i].event.depth >= 0) {
            index->found.items[kept++] = index->found.items[i];
        }
    }
    index->found.count = kept;
}

// The first group in which a collider can have touches that are not the solver's.
static uint32_t first_group(bool is_solved) {
    return is_solved ? COLLISION_TRIGGERS : COLLISION_SOLIDS;
}

// Adds the touches in passing, and puts all in order.
static bool finish_search(void) {
    collision_index *index = collision->index;
    for (uint32_t i = 0; i < collision->passes.count; i++) {
        const collision_touch *pass = &collision->passes.items[i];
        if (collision_placed_of(pass->event.entity) && collision_placed_of(pass->event.other) &&
            !gft_array_push(&index->found, *pass)) {
            return false;
        }
    }
    index->found.count = collision_sort_touches(index->found.items, index->found.count);
    return true;
}

typedef struct full_search {
    const gft_placed_collider *collider;
    bool complete;
} full_search;

// Whether a mesh's touch with another shape can be taken from that one's, which is its mirror
// image.
static bool is_mirrored(const gft_placed_collider *mesh, const gft_placed_collider *other) {
    return mesh->volume.shape == GFT_SHAPE_MESH && other->volume.shape != GFT_SHAPE_MESH &&
           (mesh->notices & other->layers) && (other->notices & mesh->layers);
}

static bool test_neighbour(uint64_t tag, void *context) {
    full_search *search = context;
    const gft_placed_collider *other = &collision->index->placed.items[tag];
    search->complete &= is_mirrored(search->collider, other) || list_pair(search->collider, other);
    return search->complete;
}

static bool add_mirrored(void) {
    collision_index *index = collision->index;
    const gft_placed_collider *placed = index->placed.items;
    for (uint32_t i = 0, count = index->found.count; i < count; i++) {
        const gft_touch_began own = index->found.items[i].event;
        const gft_touch_began mirror = {own.other, own.entity, gft_vec3_negate(own.normal),
                                        own.depth};
        if (is_mirrored(&placed[own.other.index], &placed[own.entity.index]) &&
            !gft_array_push(&index->found, (collision_touch){.event = mirror})) {
            return false;
        }
    }
    return true;
}

bool collision_search_all(void) {
    collision_index *index = collision->index;
    full_search search = {.complete = true};
    index->found.count = 0;
    for (uint32_t i = 0; i < index->noticing.count; i++) {
        search.collider = &index->placed.items[index->noticing.items[i].index];
        for (uint32_t group = first_group(collision_is_solved(search.collider));
             group < COLLISION_SENSORS; group++) {
            collision_in_box((collision_group)group, search.collider->bounds,
                             search.collider->notices, test_neighbour, &search);
        }
    }
    test_pairs();
    return search.complete && add_mirrored() && finish_search();
}

// A collider as it is, or as it was, whose neighbours are wanted.
typedef struct neighbour_search {
    gft_entity entity;
    uint32_t layers;
    uint32_t notices;
    bool is_solved;
    bool complete;
} neighbour_search;

static bool propose(gft_entity entity, gft_entity other) {
    return gft_array_push(&collision->index->tested, (collision_pair){entity, other});
}

static bool propose_neighbour(uint64_t tag, void *context) {
    neighbour_search *own = context;
    const gft_placed_collider *other = &collision->index->placed.items[tag];
    if (tag != own->entity.index) {
        own->complete &= !(own->notices & other->layers) || propose(own->entity, other->entity);
        own->complete &= !(other->notices & own->layers) || propose(other->entity, own->entity);
    }
    return own->complete;
}

static bool propose_neighbours(neighbour_search own, gft_box bounds) {
    own.complete = true;
    for (uint32_t group = first_group(own.is_solved); group < COLLISION_GROUPS; group++) {
        collision_in_box((collision_group)group, bounds, GFT_ALL_LAYERS, propose_neighbour, &own);
    }
    return own.complete;
}

// The touches that the old collider noticed lie together. One that another noticed is found where
// the old collider was, unless the other has changed as well, and then it is among the other's own.
static bool propose_former(const collision_change *change) {
    const collision_pair *touches = collision->touches.items;
    for (uint32_t i = collision_touch_place((collision_pair){.entity = change->entity});
         i < collision->touches.count && gft_same(touches[i].entity, change->entity); i++) {
        if (!propose(touches[i].entity, touches[i].other)) {
            return false;
        }
    }
    return propose_neighbours((neighbour_search){.entity = change->entity,
                                                 .layers = change->layers,
                                                 .is_solved = change->is_solved},
                              change->bounds);
}

static bool propose_present(const gft_placed_collider *collider) {
    return propose_neighbours((neighbour_search){.entity = collider->entity,
                                                 .layers = collider->layers,
                                                 .notices = collider->notices,
                                                 .is_solved = collision_is_solved(collider)},
                              collider->bounds);
}

// Lists in `tested` every pair that may have begun or ended to touch.
static bool propose_pairs(void) {
    collision_index *index = collision->index;
    index->tested.count = 0;
    bool complete = true;
    for (uint32_t i = 0; i < index->changes.count; i++) {
        const collision_change *change = &index->changes.items[i];
        const gft_placed_collider *collider = &index->placed.items[change->slot];
        complete &= gft_is_null(change->entity) || propose_former(change);
        complete &= gft_is_null(collider->entity) || propose_present(collider);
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
        const gft_placed_collider *collider = collision_placed_of(pair.entity);
        const gft_placed_collider *other = collision_placed_of(pair.other);
        if (collider && other) {
            complete = list_pair(collider, other);
        }
        if (collision_is_listed(pair)) {
            index->tested.items[index->tested.count++] = pair;
        }
    }
    test_pairs();
    return complete && finish_search();
}
