// Hashes all that could disturb a sleeper. A sleeper wakes when its hash differs, and the lists of
// changes only say which to test. So a restored game wakes just what the original did.
#include "../step.h"

#include <graft/hash.h>

// Of the fields from one to another, between which there is no padding.
#define HASH_FIELDS(value, first, last) \
    gft_hash_bytes(&(value)->first, \
                   (size_t)((const char *)(&(value)->last + 1) - (const char *)&(value)->first))

static uint64_t hash_collider(const gft_placed_collider *c) {
    const uint64_t place =
        gft_hash_add(HASH_FIELDS(c, form, surface), HASH_FIELDS(&c->volume, center, center));
    return gft_hash_mix(gft_hash_add(gft_hash_add(place, HASH_FIELDS(c, layers, notices)),
                                     (uint64_t)c->entity.index << 1 | c->trigger));
}

static uint64_t hash_place(gft_entity entity) {
    const gft_affine place = gft_world_matrix(entity);
    return gft_hash_add(gft_hash_bytes(&place, sizeof place), gft_ecs->alive(entity));
}

// A sum does not depend on the order in which the neighbours are found.
typedef struct surroundings {
    gft_collider_table colliders;
    const gft_placed_collider *own;
    uint64_t sum;
} surroundings;

static bool add_scenery(uint64_t tag, void *context) {
    surroundings *around = context;
    const gft_placed_collider *other = &around->colliders.items[tag];
    if (other->mobility != GFT_MOBILITY_DYNAMIC && other->layers &&
        gft_boxes_meet(gft_box_pad(around->own->bounds,
                                   DISTURBING_SHARE * gft_min(around->own->size, other->size)),
                       other->bounds)) {
        around->sum += hash_collider(other);
    }
    return true;
}

static void add_part(const gft_placed_collider *collider, void *context) {
    surroundings *around = context;
    if (gft_is_null(collider->entity)) {
        return;
    }
    around->own = collider;
    around->sum += hash_collider(collider);
    if (!collider->trigger) {
        gft_shapes->nearby(gft_box_pad(collider->bounds, DISTURBING_SHARE * collider->size),
                           add_scenery, around);
    }
}

uint64_t fingerprint_of_colliders(const step *s, gft_entity entity) {
    surroundings around = {.colliders = s->colliders};
    if (gft_read(entity, gft_body)) {
        each_part(s->colliders, entity, add_part, &around);
    }
    return around.sum;
}

static uint64_t hash_body(gft_entity entity, const gft_body *c) {
    return gft_hash_add(
        gft_hash_add(HASH_FIELDS(c, velocity, asleep), HASH_FIELDS(c, force, at_points)),
        hash_place(entity));
}

static uint64_t hash_joint(gft_entity entity, const gft_joint *c) {
    const gft_entity sides[] = {body_above(entity), c->other, body_above(c->other)};
    uint64_t hash = gft_hash_add(HASH_FIELDS(c, kind, kind), HASH_FIELDS(c, anchor, collide));
    hash = gft_hash_add(gft_hash_add(hash, c->state.joined), gft_hash_bytes(sides, sizeof sides));
    return gft_hash_add(gft_hash_add(hash, hash_place(entity)), hash_place(c->other));
}

uint64_t fingerprint_of_components(gft_entity entity) {
    const gft_body *own = gft_read(entity, gft_transform) ? gft_read(entity, gft_body) : NULL;
    const gft_joint *link = gft_read(entity, gft_joint);
    return gft_hash_add(own ? hash_body(entity, own) : 0, link ? hash_joint(entity, link) : 0);
}

bool fingerprint_needs_polling(gft_entity entity) {
    const gft_joint *link = gft_read(entity, gft_joint);
    const gft_entity parent = gft_scene->parent(entity);
    const physics_sleeper *other = link ? sleeper_of(link->other) : NULL;
    if (link && !gft_is_null(link->other) &&
        !(other && other->is_body && other->island == sleeper_of(entity)->island)) {
        return true;
    }
    // Its collider would tell of a move of its ancestors.
    return !gft_is_null(parent) &&
           !(gft_read(entity, gft_body) && placed_in(gft_shapes->colliders(), entity));
}
