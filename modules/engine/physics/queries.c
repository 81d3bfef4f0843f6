// gft_physics, and the touches that the collision module asks about.
#include "step.h"

static void add_part(const gft_placed_collider *collider, void *context) {
    mass_add(context, collider);
}

static gft_mass mass_of(gft_entity entity) {
    const gft_body *c = gft_read(entity, gft_body);
    mass_sum sum = {0};
    if (!c || !each_part(gft_shapes->colliders(), entity, add_part, &sum)) {
        return (gft_mass){0};
    }
    return mass_finish(&sum, c->mass, sum.count ? sum.origin : gft_world_pose(entity).position);
}

static gft_vec3 velocity_at(gft_entity entity, gft_vec3 point) {
    const gft_body *c = gft_read(entity, gft_body);
    if (!c) {
        return gft_vec3_make(0, 0, 0);
    }
    const gft_vec3 center = c->kinematic ? gft_world_pose(entity).position : mass_of(entity).center;
    return gft_vec3_add(c->velocity,
                        gft_vec3_cross(c->angular_velocity, gft_vec3_sub(point, center)));
}

static contact_span contacts_of_sleeper(const physics_sleeper *sleeper) {
    return sleeper && sleeper->contact_count
               ? (contact_span){physics->resting.items + sleeper->first_contact,
                                sleeper->contact_count}
               : (contact_span){0};
}

static bool is_noticed(gft_entity first, gft_entity second, uint32_t side) {
    const gft_placed_collider *collider = placed_in(gft_shapes->colliders(), first);
    contact_span rest = store_contacts_of(first.index);
    rest = rest.count || !collider ? rest : contacts_of_sleeper(sleeper_of(collider->body));
    while (rest.count) {
        const contact_span run = contacts_take_pair(&rest);
        if (gft_same(run.items->first, first) && gft_same(run.items->second, second)) {
            return contacts_noticed(run) & side;
        }
    }
    return false;
}

bool physics_touching(gft_entity entity, gft_entity other) {
    return is_noticed(entity, other, FIRST_NOTICES) || is_noticed(other, entity, SECOND_NOTICES);
}

typedef struct listing {
    gft_collider_table colliders;
    gft_entity wanted;
    gft_contact_point *points;
    uint32_t capacity;
    uint32_t count;
} listing;

static bool is_wanted(const listing *list, const gft_placed_collider *collider) {
    return gft_is_null(list->wanted) || gft_same(collider->entity, list->wanted) ||
           gft_same(collider->body, list->wanted);
}

static void list_span(listing *list, contact_span span) {
    for (uint32_t i = 0; i < span.count; i++) {
        const physics_contact *c = &span.items[i];
        const gft_placed_collider *first = placed_in(list->colliders, c->first),
                                  *second = placed_in(list->colliders, c->second);
        if (!c->is_touching || !first || !second ||
            !(is_wanted(list, first) || is_wanted(list, second))) {
            continue;
        }
        for (uint32_t k = 0; k < c->count; k++, list->count++) {
            if (list->count < list->capacity) {
                list->points[list->count] =
                    (gft_contact_point){.entity = c->first,
                                        .other = c->second,
                                        .point = gft_vec3_add(first->volume.center, c->points[k]),
                                        .normal = c->normal,
                                        .depth = -c->gaps[k],
                                        .force = c->forces[k]};
            }
        }
    }
}

static uint32_t contacts(gft_entity entity, gft_contact_point *points, uint32_t capacity) {
    listing list = {gft_shapes->colliders(), entity, NULL, capacity, 0};
    list.points = points;
    for (uint32_t i = 0; i < physics->last.count; i++) {
        const physics_block *block = &physics->last.blocks.items[i];
        list_span(&list, (contact_span){block->contacts.items, block->contacts.count});
    }
    for (uint32_t i = 0; i < physics->sleepers.count; i++) {
        const physics_sleeper *sleeper = &physics->sleepers.items[i];
        list_span(&list, contacts_of_sleeper(gft_is_null(sleeper->entity) ? NULL : sleeper));
    }
    return list.count;
}

static gft_physics_counts counts(void) {
    const uint32_t *last = physics->counts;
    return (gft_physics_counts){.awake = last[0],
                                .asleep = physics->sleeping_bodies,
                                .contacts = last[1],
                                .joints = last[2],
                                .islands = last[3]};
}

const gft_physics_api physics_api = {mass_of, velocity_at, contacts, counts};
