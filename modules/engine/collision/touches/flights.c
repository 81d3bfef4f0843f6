// Finds the triggers that a body or a character has gone right through within a step, and what such
// a trigger has gone through.
#include "../state.h"

typedef struct flight {
    const gft_placed_collider *flier;
    gft_box bounds;
    bool complete; // false if memory ran out
} flight;

static bool consider(uint64_t tag, void *context) {
    flight *f = context;
    const gft_placed_collider *flier = f->flier, *other = &collision->index->placed.items[tag];
    const bool notices = (flier->notices & other->layers) != 0,
               is_noticed = (other->notices & flier->layers) != 0;
    if (!(notices || is_noticed) || !(flier->trigger || other->trigger) ||
        !gft_boxes_meet(f->bounds, other->bounds)) {
        return true;
    }
    const gft_vec3 motion = gft_vec3_sub(collision_entry_at(flier->entity.index)->flight,
                                         collision_entry_at((uint32_t)tag)->flight);
    gft_volume start = flier->volume;
    start.center = gft_vec3_sub(start.center, motion);
    hit first;
    if (volumes_cast(&start, motion, 1, &other->volume, gft_vec3_make(0, 0, 0), &first) &&
        volumes_overlap(&start, &other->volume).gap > 0) {
        f->complete &= collision_add_pass(
            (gft_touch_began){flier->entity, other->entity, first.normal, 0}, notices, is_noticed);
    }
    return true;
}

void collision_sweep_flights(void) {
    collision_index *index = collision->index;
    flight f = {.complete = true};
    for (uint32_t i = 0; i < index->flying.count; i++) {
        const uint32_t slot = index->flying.items[i];
        f.flier = &index->placed.items[slot];
        f.bounds =
            gft_box_sweep(f.flier->bounds, gft_vec3_negate(collision_entry_at(slot)->flight));
        for (uint32_t group = f.flier->trigger ? COLLISION_SOLIDS : COLLISION_TRIGGERS;
             group < COLLISION_GROUPS && f.flier->volume.shape != GFT_SHAPE_MESH; group++) {
            collision_in_box((collision_group)group, f.bounds, GFT_ALL_LAYERS, consider, &f);
        }
    }
    while (index->flying.count) {
        collision_entry_at(gft_array_pop(&index->flying))->flight = gft_vec3_make(0, 0, 0);
    }
    if (!f.complete) {
        gft_log_error("touches in passing may be missed: out of memory");
    }
}
