// One step of the simulation, stage by stage. Nothing in the world is moved before all the memory
// has been taken.
#include "step.h"

void step_report(gft_entity entity, const char *component, const char *problem) {
    physics_slot *slot = slot_of(entity);
    if (!gft_same(slot->reported, entity)) {
        slot->reported = entity;
        gft_log_error("the %s of %s %s", component, gft_entity_title(entity).text, problem);
    }
}

static bool find_constraints(step *s) {
    if (!joints_wake_bodies() || !bodies_gather(s) || !joints_gather(s)) {
        return false;
    }
    characters_push(s);
    return contacts_find(s);
}

// Sets `has_woken` if the awake bodies have met any sleeper.
static bool wake_those_met(bool *has_woken) {
    for (uint32_t i = 0; i < physics->next.count; i++) {
        const physics_block *block = &physics->next.blocks.items[i];
        for (uint32_t k = 0; k < block->woken.count; k++) {
            *has_woken = true;
            if (!sleep_wake(block->woken.items[k])) {
                return false;
            }
        }
    }
    return true;
}

// What the second round meets stands still for this step, and wakes in the next.
static bool solve(step *s) {
    bool has_woken = false;
    return characters_wake_bodies(s) && find_constraints(s) && wake_those_met(&has_woken) &&
           (!has_woken || find_constraints(s)) && islands_find(s) && islands_solve(s);
}

static void index_block(gft_range range, GFT_UNUSED void *context) {
    store_index(range.begin, 0);
}

static void keep_contacts(void) {
    store_unindex();
    const physics_generation spent = physics->last;
    physics->last = physics->next;
    physics->next = spent;
    gft_jobs->parallel_for(physics->last.count, 1, index_block, NULL);
}

static bool is_idle(void) {
    bool has_contacts = false;
    for (uint32_t i = 0; i < physics->last.count; i++) {
        has_contacts |= physics->last.blocks.items[i].contacts.count > 0;
    }
    return !has_contacts && gft_bits_next(&physics->bodies, 0) == GFT_NO_BIT &&
           gft_bits_next(&physics->joints, 0) == GFT_NO_BIT;
}

// A stand-in that touches nothing is an island too, but none of the game's.
static uint32_t count_own_islands(const step *s) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->island_count; i++) {
        count += s->island_bodies[s->islands[i].first_body] < s->first_stand_in;
    }
    return count;
}

void physics_step(void) {
    step s = {.colliders = gft_shapes->colliders(), .plane = gft_shapes->physics_2d()};
    s.gravity =
        s.plane ? gft_vec3_make(s.plane->gravity.x, s.plane->gravity.y, 0) : settings->gravity;
    s.impact_speed = gft_max(0.05f * gft_vec3_length(s.gravity), 0.05f);
    const bool is_watched = store_make_slots() && watch_world(&s);
    memset(physics->counts, 0, sizeof physics->counts);
    if (is_watched && is_idle() && !physics->sleeping_bodies) {
        return;
    }
    if (!is_watched || !solve(&s)) {
        gft_log_error("the bodies stand still for a step: out of memory");
        return;
    }
    sleep_make_room(&s);
    bodies_advance(&s);
    joints_store(&s);
    contacts_post(&s);
    sleep_begin(&s);
    keep_contacts();
    memcpy(physics->counts,
           (uint32_t[]){s.first_stand_in - 1, s.link_count, s.joint_count, count_own_islands(&s)},
           sizeof physics->counts);
}
