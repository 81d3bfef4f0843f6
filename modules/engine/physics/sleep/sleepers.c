// Puts islands to sleep, and wakes them. A sleeping island costs a step nothing.
#include "../step.h"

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

// If there is no room, they all stay awake.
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
    sleeper->fingerprint = fingerprint_of(s, entity);
    sleeper->island = first;
    sleeper->first_contact = physics->resting.count;
    sleeper->is_body = is_body;
    index_sleeper(physics->sleepers.count - 1);
    sleep_poll_if_needed(entity);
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
        if (!sleeper_of(entity) && !body_number(entity)) {
            add_sleeper(s, entity, first, false);
        }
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

bool sleep_adopt(const step *s, gft_entity entity) {
    if (!gft_array_reserve(&physics->sleepers, (size_t)physics->sleepers.count + 1)) {
        return false;
    }
    add_sleeper(s, entity, physics->sleepers.count, true);
    return true;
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
