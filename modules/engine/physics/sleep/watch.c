// Follows the world's changes: which bodies and joints are awake, and which sleepers to test.
#include "../step.h"

typedef struct watch {
    const step *s;
    bool complete; // false if memory ran out
} watch;

// A kinematic body that stands still is scenery, unless it has forces for the step to clear.
static bool takes_part(const gft_body *c) {
    return c &&
           (!c->kinematic ||
            gft_vec3_length_squared(c->velocity) + gft_vec3_length_squared(c->angular_velocity) !=
                0 ||
            body_has_loads(c));
}

static void set_bit(gft_bits *bits, uint32_t index, bool is_set) {
    if (is_set) {
        gft_bits_add(bits, index); // there is room for every entity
    } else {
        gft_bits_remove(bits, index);
    }
}

void watch_list(uint32_t index) {
    const gft_entity entity = gft_ecs->entity_at(index);
    const bool has_place = gft_read(entity, gft_transform) != NULL;
    set_bit(&physics->bodies, index, has_place && takes_part(gft_read(entity, gft_body)));
    set_bit(&physics->joints, index, has_place && gft_read(entity, gft_joint));
}

// Tests the sleeper that has or had this index, and returns whether there still is one.
static bool test_sleeper(watch *w, uint32_t index, bool with_colliders) {
    const uint32_t number = physics->slots.items[index].sleeper;
    const physics_sleeper *sleeper = number ? &physics->sleepers.items[number - 1] : NULL;
    if (sleeper && (fingerprint_of_components(sleeper->entity) != sleeper->fingerprints[0] ||
                    (with_colliders && fingerprint_of_colliders(w->s, sleeper->entity) !=
                                           sleeper->fingerprints[1]))) {
        w->complete &= sleep_wake(number - 1);
    } else if (sleeper) {
        sleep_poll_if_needed(sleeper->entity);
    }
    return physics->slots.items[index].sleeper != 0;
}

static void test_entity(watch *w, gft_entity entity) {
    if (!gft_is_null(entity) && entity.index < physics->slots.count) {
        test_sleeper(w, entity.index, true);
    }
}

static bool test_neighbour(uint64_t tag, void *context) {
    watch *w = context;
    test_entity(w, w->s->colliders.items[tag].body);
    return true;
}

// A collider's size is less than the diagonal of its bounds.
static void test_around(watch *w, gft_box bounds) {
    gft_shapes->nearby(
        gft_box_pad(bounds, DISTURBING_SHARE * gft_vec3_length(gft_box_size(bounds))),
        test_neighbour, w);
}

static void follow_colliders(watch *w, gft_collider_changes changes) {
    for (uint32_t i = 0; i < changes.count && physics->sleeping_bodies; i++) {
        const gft_collider_change *change = &changes.items[i];
        const gft_placed_collider *now = &w->s->colliders.items[change->index];
        test_entity(w, change->body);
        test_entity(w, now->body);
        if (!gft_box_is_empty(change->bounds)) {
            test_around(w, change->bounds);
        }
        if (!gft_is_null(now->entity) && now->mobility != GFT_MOBILITY_DYNAMIC && !now->trigger) {
            test_around(w, now->bounds);
        }
    }
}

// False if the ECS cannot tell.
static bool follow_removals(watch *w, const gft_type *type) {
    gft_entity_list removed;
    const bool is_known = gft_ecs->removed(type, physics->checkpoint, &removed);
    for (uint32_t i = 0; is_known && i < removed.count; i++) {
        const uint32_t index = removed.items[i].index;
        if (index < physics->slots.count && !test_sleeper(w, index, false)) {
            watch_list(index);
        }
    }
    return is_known;
}

static gft_query changes_of(const gft_type *const *type) {
    const gft_term terms[] = {
        {type, GFT_ACCESS_READ}, {type, GFT_ACCESS_CHANGED}, GFT_TERM(CHANGED, gft_transform)};
    return gft_ecs->query(terms, GFT_COUNT(terms));
}

// `adopts` is for the second time round, when all that was to wake has woken.
static void follow_bodies(watch *w, bool adopts, bool *has_marked) {
    const gft_query query = changes_of(&gft_type_of(gft_body));
    for (gft_block block = {.since = physics->checkpoint}; gft_ecs->next(query, &block);) {
        const gft_body *components = gft_column(&block, gft_body, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_entity entity = block.entities[row];
            const gft_body *c = &components[row];
            if (slot_of(entity)->sleeper && (adopts || test_sleeper(w, entity.index, false))) {
                continue;
            }
            const bool is_marked = sleep_is_wanted(entity, c);
            *has_marked |= is_marked;
            set_bit(&physics->bodies, entity.index, takes_part(c));
            if (adopts && is_marked) {
                w->complete &= sleep_adopt(w->s, entity);
            }
        }
    }
}

static void follow_joints(watch *w) {
    const gft_query query = changes_of(&gft_type_of(gft_joint));
    for (gft_block block = {.since = physics->checkpoint}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            const uint32_t index = block.entities[row].index;
            set_bit(&physics->joints, index, !test_sleeper(w, index, false));
        }
    }
}

static void test_all(watch *w, bool has_new_gravity) {
    for (uint32_t i = 0; i < physics->sleepers.count; i++) {
        if (has_new_gravity) {
            w->complete &= sleep_wake(i);
        } else {
            test_entity(w, physics->sleepers.items[i].entity);
        }
    }
}

bool watch_world(const step *s) {
    watch w = {s, true};
    const gft_collider_changes changes = gft_shapes->changes();
    // Each is always asked for, since the first request for a type starts its log.
    bool is_known = follow_removals(&w, gft_type_of(gft_body));
    is_known &= follow_removals(&w, gft_type_of(gft_joint));
    is_known &= follow_removals(&w, gft_type_of(gft_transform));
    const bool has_new_gravity =
        gft_vec3_length_squared(gft_vec3_sub(physics->gravity, s->gravity)) != 0;
    if (!is_known || !changes.is_complete || physics->checkpoint == 0 || has_new_gravity) {
        physics->checkpoint = 0;
        gft_bits_clear(&physics->bodies);
        gft_bits_clear(&physics->joints);
        test_all(&w, has_new_gravity);
    } else {
        follow_colliders(&w, changes);
    }
    for (size_t index = gft_bits_next(&physics->polled, 0); index != GFT_NO_BIT;
         index = gft_bits_next(&physics->polled, index + 1)) {
        test_sleeper(&w, (uint32_t)index, false);
    }
    bool has_marked = false;
    follow_joints(&w);
    follow_bodies(&w, false, &has_marked);
    if (has_marked) {
        follow_bodies(&w, true, &has_marked);
    }
    physics->gravity = w.complete ? s->gravity : physics->gravity;
    physics->checkpoint = w.complete ? gft_ecs->moment() : 0;
    return w.complete;
}
