// Posts the touches of bodies that have begun and ended in a step, and their impacts.
#include "../step.h"

static void post_ended(gft_entity first, gft_entity second, uint32_t noticers) {
    if (noticers & FIRST_NOTICES) {
        gft_post(gft_touch_ended, first, second);
    }
    if (noticers & SECOND_NOTICES) {
        gft_post(gft_touch_ended, second, first);
    }
}

static bool has_had_turn(const step *s, uint32_t index) {
    const physics_slot *slot = &physics->slots.items[index];
    return slot->pass == physics->pass && slot->body && slot->body < s->first_stand_in &&
           index < s->colliders.count && !gft_is_null(s->colliders.items[index].entity) &&
           !s->colliders.items[index].trigger;
}

// The old contacts of a collider that has had no turn in this step have all gone. Which blocks they
// are in depends on history, so they are taken by their indices.
static void post_abandoned(const step *s) {
    size_t lowest = GFT_NO_BIT;
    for (uint32_t i = 0; i < physics->last.count; i++) {
        const physics_block *block = &physics->last.blocks.items[i];
        for (uint32_t k = 0; k < block->holders.count; k++) {
            if (!has_had_turn(s, block->holders.items[k])) {
                gft_bits_add(&physics->abandoned, block->holders.items[k]); // there is room
                lowest = 0;
            }
        }
    }
    for (size_t index = gft_bits_next(&physics->abandoned, lowest); index != GFT_NO_BIT;
         index = gft_bits_next(&physics->abandoned, index)) {
        gft_bits_remove(&physics->abandoned, index);
        for (contact_span rest = store_contacts_of((uint32_t)index); rest.count;) {
            const contact_span run = contacts_take_pair(&rest);
            post_ended(run.items->first, run.items->second, contacts_noticed(run));
        }
    }
}

// The links are those of one pair. The one that has pushed hardest stands for all.
static void post_pair(const step *s, const physics_link *links, uint32_t count) {
    const physics_link *hardest = links;
    float impulse = 0;
    for (uint32_t i = 0; i < count; i++) {
        hardest = links[i].impulse > hardest->impulse ? &links[i] : hardest;
        impulse += links[i].impulse;
    }
    const physics_contact *c = contact_of(hardest);
    const uint32_t now = contacts_noticed((contact_span){contact_of(links), count}),
                   began = now & ~(uint32_t)links->was_noticed;
    const uint32_t struck = impulse > 0 && hardest->speed > s->impact_speed ? c->noticers : 0;
    float depth = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        depth = gft_max(depth, -hardest->gaps[i]);
    }
    post_ended(c->first, c->second, links->was_noticed & ~now);
    const gft_entity sides[] = {c->first, c->second};
    for (uint32_t side = 0; side < 2; side++) {
        const gft_vec3 normal = side ? gft_vec3_negate(c->normal) : c->normal;
        if (began >> side & 1) {
            gft_post(gft_touch_began, sides[side], sides[!side], normal, depth);
        }
        if (struck >> side & 1) {
            gft_post(gft_impact, sides[side], sides[!side],
                     gft_vec3_add(s->bodies[hardest->bodies[1]].center,
                                  gft_vec3_add(hardest->shifts[1], hardest->point)),
                     normal, impulse, hardest->speed);
        }
    }
}

static bool is_same_pair(const physics_link *a, const physics_link *b) {
    return gft_same(contact_of(a)->first, contact_of(b)->first) &&
           gft_same(contact_of(a)->second, contact_of(b)->second);
}

// The runtime puts what the workers post in the order of the blocks.
static void post_block(gft_range range, void *context) {
    const physics_block *block = &physics->next.blocks.items[range.begin];
    const physics_link *links = block->links.items;
    for (uint32_t i = 0; i < block->links.count;) {
        uint32_t first = i, end = i + 1;
        if (links[i].is_news) {
            while (first > 0 && is_same_pair(&links[first - 1], &links[i])) {
                first--;
            }
            while (end < block->links.count && is_same_pair(&links[end], &links[i])) {
                end++;
            }
            post_pair(context, links + first, end - first);
        }
        i = end;
    }
}

// The ends come first. A pair that has passed from one of its colliders to the other then ends
// before it begins again.
void contacts_post(const step *s) {
    post_abandoned(s);
    for (uint32_t i = 0; i < physics->next.count; i++) {
        const physics_block *block = &physics->next.blocks.items[i];
        for (uint32_t k = 0; k < block->partings.count; k++) {
            const physics_parting *parting = &block->partings.items[k];
            post_ended(parting->first, parting->second, parting->noticers);
        }
    }
    gft_jobs->parallel_for(physics->next.count, 1, post_block, (void *)s);
}
