// Puts islands to sleep, and wakes them. A sleeping island costs a step nothing.
#include "../step.h"

#include <stdlib.h>

#define SLEEP_AFTER 0.5f // seconds

// A body rests while no point of it is faster than a tenth of its size in a second, nor than
// gravity makes it in 5 ms. What floats freely must be all but still.
static bool is_resting(const step *s, const body *b, bool is_supported) {
    const float fall = 0.005f * gft_vec3_length(s->gravity);
    const float limit =
        gft_min(0.1f * b->size, fall > 0 ? fall : INFINITY) * (is_supported ? 1 : 0.001f);
    const float speed = gft_vec3_length(b->velocity) + gft_vec3_length(b->spin) * b->radius;
    return b->can_sleep && speed <= limit && gft_vec3_length(b->moved) <= 2 * limit * STEP_SECONDS;
}

// Of its bodies that stand in for no character. Those come last.
static uint32_t own_count(const step *s, const island *home) {
    uint32_t count = home->body_count;
    while (count && s->island_bodies[home->first_body + count - 1] >= s->first_stand_in) {
        count--;
    }
    return count;
}

void sleep_time_island(const step *s, island *home) {
    home->sleeps = own_count(s, home) > 0;
    for (uint32_t i = 0; i < own_count(s, home); i++) {
        body *b = &s->bodies[s->island_bodies[home->first_body + i]];
        b->rest_time = is_resting(s, b, home->is_supported)
                           ? gft_clamp(b->rest_time + STEP_SECONDS, 0, SLEEP_AFTER)
                           : 0;
        home->sleeps &= b->rest_time >= SLEEP_AFTER;
    }
    for (uint32_t i = 0; i < home->joint_count; i++) {
        const gft_joint *c = &s->joints[s->island_joints[home->first_joint + i]].settings;
        home->sleeps &= c->motor_speed == 0 || c->motor_force == 0;
    }
}

void sleep_make_room(const step *s) {
    size_t sleepers = physics->sleepers.count, contacts = physics->resting.count;
    for (uint32_t i = 0; i < s->island_count; i++) {
        const island *home = &s->islands[i];
        for (uint32_t k = 0; home->sleeps && k < home->body_count; k++) {
            contacts += s->bodies[s->island_bodies[home->first_body + k]].contact_count;
        }
        sleepers += home->sleeps ? home->body_count + home->joint_count : 0;
    }
    if (!gft_array_reserve(&physics->sleepers, sleepers) ||
        !gft_array_reserve(&physics->resting, contacts)) {
        gft_log_error("resting bodies stay awake: out of memory");
        for (uint32_t i = 0; i < s->island_count; i++) {
            s->islands[i].sleeps = false;
        }
    }
}

static void index_sleeper(uint32_t number) {
    const physics_sleeper *sleeper = &physics->sleepers.items[number];
    slot_of(sleeper->entity)->sleeper = number + 1;
    physics->sleeping_bodies += sleeper->is_body;
    gft_bits_remove(&physics->bodies, sleeper->entity.index);
    gft_bits_remove(&physics->joints, sleeper->entity.index);
}

// There is room for it.
static physics_sleeper *add_sleeper(const step *s, gft_entity entity, uint32_t first,
                                    bool is_body) {
    physics_sleeper *sleeper = &physics->sleepers.items[physics->sleepers.count++];
    memset(sleeper, 0, sizeof *sleeper); // chunks are shared by their bytes
    sleeper->entity = entity;
    sleeper->fingerprints[0] = fingerprint_of_components(entity);
    sleeper->fingerprints[1] = fingerprint_of_colliders(s, entity);
    sleeper->island = first;
    sleeper->first_contact = physics->resting.count;
    sleeper->is_body = is_body;
    index_sleeper(physics->sleepers.count - 1);
    return sleeper;
}

void sleep_poll_if_needed(gft_entity entity) {
    if (fingerprint_needs_polling(entity)) {
        gft_bits_add(&physics->polled, entity.index);
    }
}

static void put_to_sleep(const step *s, const island *home) {
    const uint32_t first = physics->sleepers.count;
    for (uint32_t i = 0; i < own_count(s, home); i++) {
        const uint32_t number = s->island_bodies[home->first_body + i];
        const body *b = &s->bodies[number];
        add_sleeper(s, b->entity, first, true)->contact_count = b->contact_count;
        for (uint32_t k = 0; k < b->contact_count; k++) {
            physics_contact *contact = &block_of(number)->contacts.items[b->first_contact + k];
            physics->resting.items[physics->resting.count++] = *contact;
            contact->first = (gft_entity){0};
        }
    }
    for (uint32_t i = 0; i < home->joint_count; i++) {
        const gft_entity entity = s->joints[s->island_joints[home->first_joint + i]].entity;
        const uint32_t number =
            body_number(entity); // a moving kinematic body stays awake, and so does its joint
        if (!sleeper_of(entity) &&
            !(number < s->first_stand_in && gft_same(s->bodies[number].entity, entity))) {
            add_sleeper(s, entity, first, false);
        }
    }
    for (uint32_t i = first; i < physics->sleepers.count; i++) {
        sleep_poll_if_needed(physics->sleepers.items[i].entity);
    }
}

// Closes the gaps that those who have woken have left.
static void compact(void) {
    uint32_t kept = 0, contacts = 0, first = 0;
    for (uint32_t i = 0; i < physics->sleepers.count; i++) {
        physics_sleeper *sleeper = &physics->sleepers.items[i];
        if (gft_is_null(sleeper->entity)) {
            continue;
        }
        first = sleeper->island == i ? kept : first;
        if (sleeper->contact_count) {
            memmove(physics->resting.items + contacts,
                    physics->resting.items + sleeper->first_contact,
                    sleeper->contact_count * sizeof(physics_contact));
        }
        sleeper->island = first;
        sleeper->first_contact = contacts;
        contacts += sleeper->contact_count;
        slot_of(sleeper->entity)->sleeper = kept + 1;
        memmove(&physics->sleepers.items[kept++], sleeper, sizeof *sleeper);
    }
    physics->sleepers.count = kept;
    physics->resting.count = contacts;
    physics->woken_count = 0;
}

void sleep_begin(const step *s) {
    if (physics->woken_count > physics->sleepers.count / 2) {
        compact();
    }
    for (uint32_t i = 0; i < s->island_count; i++) {
        if (s->islands[i].sleeps) {
            put_to_sleep(s, &s->islands[i]);
        }
    }
}

bool sleep_is_wanted(gft_entity entity, const gft_body *component) {
    return component->asleep && component->can_sleep && !component->kinematic &&
           !slot_of(entity)->sleeper && !slot_of(entity)->contact_count &&
           !gft_read(entity, gft_joint);
}

// An island that is being gathered at the end of the sleepers.
typedef struct adoption {
    const step *s;
    uint32_t first;
    gft_box bounds; // of the collider whose neighbours are wanted
    bool complete;
} adoption;

static void adopt(adoption *a, gft_entity entity) {
    a->complete =
        a->complete && gft_array_reserve(&physics->sleepers, (size_t)physics->sleepers.count + 1);
    if (a->complete) {
        add_sleeper(a->s, entity, a->first, true);
    }
}

static bool adopt_neighbour(uint64_t tag, void *context) {
    adoption *a = context;
    const gft_placed_collider *other = &a->s->colliders.items[tag];
    const gft_body *component = gft_read(other->body, gft_body);
    if (component && !other->trigger && gft_boxes_meet(a->bounds, other->bounds) &&
        sleep_is_wanted(other->body, component)) {
        adopt(a, other->body);
    }
    return true;
}

static void adopt_around(const gft_placed_collider *collider, void *context) {
    adoption *a = context;
    if (!gft_is_null(collider->entity) && !collider->trigger) {
        a->bounds = gft_box_pad(collider->bounds, DISTURBING_SHARE * collider->size);
        gft_shapes->nearby(a->bounds, adopt_neighbour, a);
    }
}

static int order_sleepers(const void *left, const void *right) {
    const physics_sleeper *a = left, *b = right;
    return (a->entity.index > b->entity.index) - (a->entity.index < b->entity.index);
}

// The neighbours come in an order that depends on history, so they are sorted.
bool sleep_adopt(const step *s, gft_entity entity) {
    adoption a = {s, physics->sleepers.count, .complete = true};
    adopt(&a, entity);
    for (uint32_t i = a.first; i < physics->sleepers.count; i++) {
        const bool is_listed =
            each_part(s->colliders, physics->sleepers.items[i].entity, adopt_around, &a);
        a.complete &= is_listed;
    }
    if (physics->sleepers.count > a.first) {
        qsort(physics->sleepers.items + a.first, physics->sleepers.count - a.first,
              sizeof(physics_sleeper), order_sleepers);
    }
    for (uint32_t i = a.first; i < physics->sleepers.count; i++) {
        slot_of(physics->sleepers.items[i].entity)->sleeper = i + 1;
        sleep_poll_if_needed(physics->sleepers.items[i].entity);
    }
    return a.complete;
}

static void wake_one(physics_sleeper *sleeper) {
    const gft_entity entity = sleeper->entity;
    gft_body *component = sleeper->is_body ? gft_get(entity, gft_body) : NULL;
    if (component) {
        component->asleep = false;
        component->rest_time = 0;
    }
    physics->sleeping_bodies -= sleeper->is_body;
    physics->woken_count++;
    sleeper->entity = (gft_entity){0};
    slot_of(entity)->sleeper = 0;
    gft_bits_remove(&physics->polled, entity.index);
    watch_list(entity.index);
}

// Its contacts become the last step's.
bool sleep_wake(uint32_t number) {
    physics_sleeper *sleepers = physics->sleepers.items;
    if (gft_is_null(sleepers[number].entity)) {
        return true;
    }
    const uint32_t first = sleepers[number].island;
    uint32_t end = first, count = 0;
    while (end < physics->sleepers.count && sleepers[end].island == first) {
        count += sleepers[end++].contact_count;
    }
    physics_block *block = &physics->last.blocks.items[0];
    const uint32_t start = block->contacts.count;
    if (!gft_array_reserve(&block->contacts, (size_t)start + count) ||
        !gft_array_reserve(&block->holders, (size_t)start + count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        block->contacts.items[block->contacts.count++] =
            physics->resting.items[sleepers[first].first_contact + i];
    }
    store_index(0, start);
    for (uint32_t i = first; i < end; i++) {
        wake_one(&sleepers[i]);
    }
    return true;
}

bool sleep_wake_entity(gft_entity entity) {
    const physics_sleeper *sleeper = sleeper_of(entity);
    return !sleeper || sleep_wake(sleeper->island);
}

void sleep_index(void) {
    physics->woken_count = physics->sleeping_bodies = 0;
    for (uint32_t i = 0; i < physics->sleepers.count; i++) {
        if (gft_is_null(physics->sleepers.items[i].entity)) {
            physics->woken_count++;
        } else {
            index_sleeper(i);
        }
    }
}
