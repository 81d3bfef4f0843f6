// Finds each awake collider's neighbours, and its contacts with them.
#include "../step.h"

#include <stdlib.h>

// A contact is found again once its points may have moved by this share of the smaller size.
#define REUSE_WITHIN 0.02f
// Colliders begin to touch within this share of that size, and part at four times as much.
#define TOUCH_WITHIN 0.005f

// One collider's turn.
typedef struct finder {
    const step *s;
    body *body;
    uint32_t number; // of the body
    const gft_placed_collider *own;
    const physics_slot *slot;
    physics_block *block;
    contact_span old; // its contacts from the last step that have not been passed yet
} finder;

// That collider and one neighbour.
typedef struct pair {
    const gft_placed_collider *other;
    uint32_t number; // of its body, or 0
    gft_vec3 offset; // of the own centre from the other's
    gft_vec3 motion; // relative to the other
    float margin;
    float size;
    uint32_t forms;
    contact_span old;
} pair;

// The slot alone rules out most: a pair of awake dynamic colliders belongs to the lower index.
static bool wants(const finder *f, uint32_t index) {
    const physics_slot *slot = &physics->slots.items[index];
    const gft_placed_collider *other = &f->s->colliders.items[index];
    const uint32_t number = slot->pass == physics->pass ? slot->body : 0;
    if (number && (number == f->number || (slot->is_dynamic && index < f->own->entity.index) ||
                   !gft_boxes_meet(f->slot->path, slot->path))) {
        return false;
    }
    const bool is_dynamic = other->mobility == GFT_MOBILITY_DYNAMIC;
    if (!number && !gft_boxes_meet(f->slot->path, other->bounds)) {
        return false;
    }
    if (f->body->mass == 0) {
        return is_dynamic && !number &&
               !other->trigger; // a kinematic body has only to wake what is in its way
    }
    const bool has_body = other->mobility != GFT_MOBILITY_STATIC;
    const gft_body *idle = has_body && !number ? gft_read(other->body, gft_body) : NULL;
    if (!(f->body->mask & other->layers) ||
        (has_body && !((idle ? idle->mask : f->s->bodies[number].mask) & f->own->layers))) {
        return false;
    }
    return !f->body->first_joint || !joints_keep_apart(f->s, f->number, other);
}

static bool add_neighbour(uint64_t tag, void *context) {
    finder *f = context;
    GFT_PREFETCH(&physics->slots.items[tag]);
    if (!gft_array_push(&f->block->indices, (uint32_t)tag)) {
        f->block->out_of_memory = true;
    }
    return true;
}

// Keeps those that it wants, and has the caches fetch them while the rest are looked at.
static void sift_neighbours(const finder *f) {
    uint32_t *indices = f->block->indices.items, kept = 0;
    for (uint32_t i = 0; i < f->block->indices.count; i++) {
        if (wants(f, indices[i])) {
            const gft_placed_collider *other = &f->s->colliders.items[indices[i]];
            GFT_PREFETCH(&other->rotation);
            GFT_PREFETCH(&other->volume.center);
            indices[kept++] = indices[i];
        }
    }
    f->block->indices.count = kept;
}

static int order_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sort_indices(uint32_t *indices, uint32_t count) {
    if (count > 32) {
        qsort(indices, count, sizeof *indices, order_indices);
    }
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t index = indices[i];
        uint32_t at = i;
        for (; at > 0 && indices[at - 1] > index; at--) {
            indices[at] = indices[at - 1];
        }
        indices[at] = index;
    }
}

static void part(finder *f, contact_span gone) {
    const uint8_t noticers = contacts_noticed(gone);
    if (noticers &&
        !gft_array_push(&f->block->partings,
                        (physics_parting){gone.items->first, gone.items->second, noticers})) {
        f->block->out_of_memory = true;
    }
}

// Passes the old contacts up to those with `other`, which it returns. With null it passes all.
static contact_span take_old(finder *f, gft_entity other) {
    while (f->old.count && (gft_is_null(other) || f->old.items->second.index <= other.index)) {
        const contact_span run = contacts_take_pair(&f->old);
        if (gft_same(run.items->second, other) && gft_same(run.items->first, f->own->entity)) {
            return run;
        }
        part(f, run);
    }
    return (contact_span){0};
}

// The small rotation from one to the other, as a vector. A ball's does not count.
static gft_vec3 turn_between(gft_quat then, const gft_placed_collider *now) {
    const gft_quat turn = gft_quat_mul(now->rotation, gft_quat_inverse(then));
    return gft_vec3_scale((gft_vec3){turn.x, turn.y, turn.z}, now->reach == 0 ? 0.0f
                                                              : turn.w < 0    ? -2.0f
                                                                              : 2.0f);
}

// How the two have moved since their contacts were found.
typedef struct drift {
    gft_vec3 shift;
    gft_vec3 turns[2];
} drift;

static bool can_reuse(const finder *f, const pair *p, drift *since) {
    const physics_contact *old = p->old.items;
    if (!old || !old->is_reusable || old->forms != p->forms) {
        return false;
    }
    *since = (drift){
        gft_vec3_sub(p->offset, old->offset),
        {turn_between(old->rotations[0], f->own), turn_between(old->rotations[1], p->other)}};
    const float room =
        REUSE_WITHIN * p->size - gft_vec3_length(since->turns[0]) * f->own->reach -
        gft_vec3_length(since->turns[1]) *
            gft_min(p->other->reach, gft_vec3_length(p->offset) + f->own->reach + p->size);
    return room > 0 && gft_vec3_length_squared(since->shift) < room * room &&
           gft_vec3_length_squared(p->motion) < 4 * room * room;
}

// `lead` is the manifold's.
static void add_link(const finder *f, const pair *p, physics_contact *contact, const drift *since,
                     gft_vec3 lead) {
    physics_block *block = f->block;
    physics_link *link = &block->links.items[block->links.count++];
    const gft_surface *own = &f->own->surface, *other = &p->other->surface;
    *link = (physics_link){
        .bodies = {f->number, p->number},
        .block = 1 + f->number / BLOCK_BODIES,
        .contact = (uint32_t)(contact - block->contacts.items),
        .shifts = {gft_vec3_sub(f->own->volume.center, f->body->center),
                   gft_vec3_add(gft_vec3_sub(f->own->volume.center, f->s->bodies[p->number].center),
                                lead)},
        .friction =
            p->number < f->s->first_stand_in ? gft_sqrt(own->friction * other->friction) : 0,
        .restitution = gft_min(gft_max(own->restitution, other->restitution), 1),
        .size = p->size,
        .count = contact->count,
        .was_noticed = contacts_noticed(p->old)};
    // To first order, each gap has changed by a linear function of its point.
    const float common =
        gft_vec3_dot(contact->normal,
                     gft_vec3_sub(since->shift, gft_vec3_cross(since->turns[1], contact->offset)));
    const gft_vec3 slope =
        gft_vec3_cross(contact->normal, gft_vec3_sub(since->turns[0], since->turns[1]));
    // A character rests a little inside what it touches.
    const float allowance = p->number < f->s->first_stand_in ? 0 : TOUCH_WITHIN * p->other->size;
    float least = INFINITY;
    for (uint32_t i = 0; i < contact->count; i++) {
        link->gaps[i] =
            contact->gaps[i] + allowance + common + gft_vec3_dot(slope, contact->points[i]);
        least = gft_min(least, link->gaps[i]);
    }
    contact->noticers = (uint8_t)(((f->own->notices & p->other->layers) ? FIRST_NOTICES : 0) |
                                  ((p->other->notices & f->own->layers) ? SECOND_NOTICES : 0));
    contact->is_touching =
        least - allowance <= (link->was_noticed ? 4.0f : 1.0f) * TOUCH_WITHIN * p->size;
    f->body->is_sunk |= !p->number && least < -f->own->thickness / 2;
}

// Each old force goes to the nearest new point, so that the load as a whole is kept.
static void inherit_forces(physics_contact *fresh, uint32_t count, const physics_contact *old) {
    physics_contact *heir = NULL;
    float best = 0.9f;
    for (uint32_t i = 0; i < count; i++) {
        const float likeness = gft_vec3_dot(fresh[i].normal, old->normal);
        heir = likeness > best ? &fresh[i] : heir;
        best = gft_max(likeness, best);
    }
    if (!heir) {
        return;
    }
    heir->friction = gft_vec3_add(heir->friction, old->friction);
    heir->twist += old->twist;
    for (uint32_t k = 0; k < old->count; k++) {
        uint32_t nearest = 0;
        for (uint32_t i = 0; i < heir->count; i++) {
            nearest =
                gft_vec3_length_squared(gft_vec3_sub(heir->points[i], old->points[k])) <
                        gft_vec3_length_squared(gft_vec3_sub(heir->points[nearest], old->points[k]))
                    ? i
                    : nearest;
        }
        heir->forces[nearest] += old->forces[k];
    }
}

// Returns how many of the contacts that it has added have points.
static uint32_t find_afresh(const finder *f, const pair *p) {
    gft_manifold manifolds[GFT_PAIR_MANIFOLDS];
    const uint32_t count = gft_shapes->collide(f->own, p->other, p->margin, p->motion, manifolds);
    physics_contact *fresh = f->block->contacts.items + f->block->contacts.count;
    const bool is_slow = gft_vec3_length_squared(p->motion) < p->margin * p->margin;
    const bool is_one_way = gft_vec3_length_squared(f->own->surface.one_way) +
                                gft_vec3_length_squared(p->other->surface.one_way) >
                            0;
    // Whether there is none depends on the motion, at a seam or a one-way surface.
    const bool is_reusable =
        is_slow && !is_one_way && (count || p->other->mobility == GFT_MOBILITY_DYNAMIC);
    const uint32_t kept = count ? count : is_reusable;
    for (uint32_t i = 0; i < kept; i++) {
        fresh[i] = (physics_contact){.first = f->own->entity,
                                     .second = p->other->entity,
                                     .is_reusable = is_reusable,
                                     .forms = p->forms,
                                     .offset = p->offset,
                                     .rotations = {f->own->rotation, p->other->rotation}};
    }
    for (uint32_t i = 0; i < count; i++) {
        fresh[i].count = (uint8_t)manifolds[i].count;
        fresh[i].normal = manifolds[i].normal;
        for (uint32_t k = 0; k < manifolds[i].count; k++) {
            fresh[i].points[k] = manifolds[i].points[k];
            fresh[i].gaps[k] = manifolds[i].gaps[k];
        }
    }
    for (uint32_t i = 0; i < p->old.count; i++) {
        inherit_forces(fresh, count, &p->old.items[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        add_link(f, p, &fresh[i], &(drift){0}, manifolds[i].lead);
    }
    if (count && p->number && gft_vec3_length_squared(p->motion) > p->size * p->size &&
        !gft_array_push(&f->block->fast, f->block->links.count - 1)) {
        f->block->out_of_memory = true;
    }
    f->block->contacts.count += kept;
    return count;
}

static uint32_t reuse(const finder *f, const pair *p, const drift *since) {
    for (uint32_t i = 0; i < p->old.count; i++) {
        physics_contact *contact = &f->block->contacts.items[f->block->contacts.count++];
        *contact = p->old.items[i];
        if (contact->count) {
            add_link(f, p, contact, since, gft_vec3_make(0, 0, 0));
        }
    }
    return p->old.items->count;
}

static void note_woken(physics_block *block, gft_entity body_entity) {
    const physics_sleeper *sleeper = sleeper_of(body_entity);
    if (sleeper && !gft_array_push(&block->woken, sleeper->island)) {
        block->out_of_memory = true;
    }
}

static void meet(finder *f, const gft_placed_collider *other) {
    physics_block *block = f->block;
    const physics_slot *slot = slot_of(other->entity);
    pair p = {.other = other,
              .number = body_number(other->entity),
              .offset = gft_vec3_sub(f->own->volume.center, other->volume.center),
              .size = other->mobility == GFT_MOBILITY_DYNAMIC ? gft_min(f->own->size, other->size)
                                                              : f->own->size,
              .forms = f->own->form * 31 + other->form,
              .old = take_old(f, other->entity)};
    p.motion = p.number ? gft_vec3_sub(f->slot->motion, slot->motion) : f->slot->motion;
    p.margin = f->slot->margin + (p.number ? slot->margin : REUSE_WITHIN * p.size);
    const uint32_t most = p.old.count + GFT_PAIR_MANIFOLDS;
    if (!gft_array_reserve(&block->contacts, (size_t)block->contacts.count + most) ||
        !gft_array_reserve(&block->links, (size_t)block->links.count + most)) {
        block->out_of_memory = true;
        return;
    }
    drift since;
    if (!(can_reuse(f, &p, &since) ? reuse(f, &p, &since) : find_afresh(f, &p))) {
        part(f, p.old);
    } else if (!p.number) {
        note_woken(block, other->body);
    }
}

static void find_for_collider(finder *f) {
    physics_block *block = f->block;
    block->indices.count = 0;
    for (size_t offset = 0; offset < f->old.count * sizeof *f->old.items; offset += 64) {
        GFT_PREFETCH((const char *)f->old.items + offset);
    }
    gft_shapes->nearby(f->slot->path, add_neighbour, f);
    sift_neighbours(f);
    sort_indices(block->indices.items, block->indices.count);
    for (uint32_t i = 0; i < block->indices.count; i++) {
        const gft_placed_collider *other = &f->s->colliders.items[block->indices.items[i]];
        if (f->body->mass > 0) {
            meet(f, other);
        } else {
            note_woken(block, other->body);
        }
    }
    take_old(f, (gft_entity){0});
}

static void find_for_block(gft_range range, void *context) {
    const step *s = context;
    physics_block *block = block_of(range.begin);
    for (uint32_t number = range.begin; number < range.end; number++) {
        body *b = &s->bodies[number];
        b->first_contact = block->contacts.count;
        for (uint32_t i = 0; i < b->path_count; i++) {
            const uint32_t index = block->paths.items[b->first_path + i].index;
            find_for_collider(&(finder){s, b, number, &s->colliders.items[index],
                                        &physics->slots.items[index], block,
                                        store_contacts_of(index)});
        }
        b->contact_count = block->contacts.count - b->first_contact;
    }
    block->out_of_memory |= !gft_array_reserve(&block->holders, block->paths.count);
}

bool contacts_find(const step *s) {
    bool complete =
        gft_jobs->parallel_for(s->first_stand_in, BLOCK_BODIES, find_for_block, (void *)s);
    for (uint32_t i = 0; i < physics->next.count; i++) {
        complete &= !physics->next.blocks.items[i].out_of_memory;
    }
    return complete;
}
