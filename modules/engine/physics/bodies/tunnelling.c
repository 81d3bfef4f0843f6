// The last guard against tunnelling. Contacts are found along the way that each body is expected to
// take, and hold only points of its surface. One that is knocked off that way, spun round such a
// point or crushed can get past them, so the centres of its colliders are kept from crossing.
#include "../step.h"

enum { MOST_HITS = 8 };

// The share of the motion after which the centre is half its thickness from what it hits.
static float share_before(const gft_placed_collider *collider, gft_vec3 motion,
                          const gft_contact *hit) {
    return gft_max(0, hit->distance -
                          collider->thickness / 2 / gft_abs(gft_vec3_dot(motion, hit->normal)));
}

static uint32_t cast_center(const body *b, const gft_placed_collider *collider, gft_vec3 motion,
                            gft_contact hits[MOST_HITS]) {
    return gft_collision->cast_ray(&(gft_ray){collider->volume.center, motion, 1},
                                   (gft_filter){.mask = b->mask, .ignore = b->entity}, hits,
                                   b->mask ? MOST_HITS : 0);
}

static void keep_pair_apart(const step *s, const physics_link *link) {
    const physics_contact *contact = contact_of(link);
    const gft_placed_collider *sides[] = {&s->colliders.items[contact->first.index],
                                          &s->colliders.items[contact->second.index]};
    const bool own = link->bodies[1] < s->first_stand_in && s->bodies[link->bodies[1]].mass > 0 &&
                     sides[1]->size < sides[0]->size;
    body *b = &s->bodies[link->bodies[own]];
    const gft_vec3 motion = gft_vec3_sub(
        b->moved, body_travel_at(&s->bodies[link->bodies[!own]], sides[own]->volume.center));
    gft_contact hits[MOST_HITS];
    for (uint32_t i = cast_center(b, sides[own], motion, hits); i-- > 0;) {
        if (gft_same(hits[i].entity, sides[!own]->entity)) {
            b->moved = gft_vec3_add_scaled(b->moved, motion,
                                           share_before(sides[own], motion, &hits[i]) - 1);
        }
    }
}

void tunnelling_keep_pairs_apart(const step *s) {
    for (uint32_t i = 0; i < physics->next.count; i++) {
        const physics_block *block = &physics->next.blocks.items[i];
        for (uint32_t k = 0; k < block->fast.count; k++) {
            keep_pair_apart(s, &block->links.items[block->fast.items[k]]);
        }
    }
}

static float share_before_scenery(const step *s, uint32_t number,
                                  const gft_placed_collider *collider) {
    const body *b = &s->bodies[number];
    gft_contact hits[MOST_HITS];
    const uint32_t count = cast_center(b, collider, b->moved, hits);
    for (uint32_t i = 0; i < count; i++) {
        const gft_placed_collider *other = &s->colliders.items[hits[i].entity.index];
        // A centre that has been put on a mesh is on neither side of it yet.
        const bool is_on_mesh = other->volume.shape == GFT_SHAPE_MESH && hits[i].distance == 0;
        if (!is_on_mesh && other->mobility != GFT_MOBILITY_DYNAMIC && !body_number(other->entity) &&
            !joints_keep_apart(s, number, other)) {
            return share_before(collider, b->moved, &hits[i]);
        }
    }
    return 1;
}

gft_vec3 tunnelling_safe_motion(const step *s, uint32_t number) {
    const body *b = &s->bodies[number];
    float share = 1;
    for (uint32_t i = 0; i < b->path_count && b->mass > 0; i++) {
        const uint32_t index = block_of(number)->paths.items[b->first_path + i].index;
        const gft_placed_collider *collider = &s->colliders.items[index];
        const float least = collider->thickness * collider->thickness / 4;
        if (b->is_sunk || (gft_vec3_length_squared(b->moved) > least &&
                           gft_vec3_length_squared(gft_vec3_sub(
                               b->moved, physics->slots.items[index].motion)) > least)) {
            share = gft_min(share, share_before_scenery(s, number, collider));
        }
    }
    return gft_vec3_scale(b->moved, share);
}
