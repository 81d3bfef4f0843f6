// Has characters push the bodies that they walk into, weigh on those that they stand on, and take
// the blows of those that hit them.
#include "../step.h"

#include <graft/character.h>

// A body bears at most this many times its own mass, so that a pebble is not shot away.
#define MOST_BORNE 10

typedef bool (*character_fn)(const step *s, const gft_character *character);

static bool each_character(const step *s, character_fn visit) {
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_character), 1);
    bool complete = true;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_character *characters = gft_column(&block, gft_character, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_character character =
                s->plane ? gft_character_in_2d(characters[row], s->plane, 0) : characters[row];
            complete &= visit(s, &character);
        }
    }
    return complete;
}

// The dynamic body that the contact is with, or null.
static gft_entity body_at(const step *s, const gft_character_contact *contact) {
    const gft_placed_collider *collider = placed_in(s->colliders, contact->entity);
    return collider && collider->mobility == GFT_MOBILITY_DYNAMIC ? collider->body
                                                                  : (gft_entity){0};
}

// The level direction in which it pushes the wall, or zero if it does not.
static gft_vec3 push_on(const gft_character *character, uint32_t wall) {
    const gft_vec3 down = gft_vec3_normalize(character->gravity),
                   normal = character->walls[wall].normal;
    const gft_vec3 push = gft_vec3_normalize(
        gft_vec3_add_scaled(gft_vec3_negate(normal), down, gft_vec3_dot(normal, down)));
    return wall < character->wall_count && character->strength > 0 &&
                   gft_vec3_dot(push, character->move) > 0 &&
                   isfinite(gft_vec3_length_squared(character->move) +
                            gft_vec3_length_squared(character->walls[wall].point))
               ? push
               : gft_vec3_make(0, 0, 0);
}

static bool wake_pushed(const step *s, const gft_character *character) {
    bool complete = true;
    for (uint32_t i = 0; i < character->wall_count && i < GFT_CHARACTER_WALLS; i++) {
        complete &= gft_vec3_length_squared(push_on(character, i)) == 0 ||
                    sleep_wake_entity(body_at(s, &character->walls[i]));
    }
    return complete;
}

bool characters_wake_bodies(const step *s) {
    return each_character(s, wake_pushed);
}

static void add_force(body *b, gft_vec3 force, gft_vec3 lever) {
    b->acceleration = gft_vec3_add(b->acceleration, gft_vec3_mul(force, b->yield.linear));
    b->spin_acceleration = gft_vec3_add(
        b->spin_acceleration, tensor_times(&b->yield.angular, gft_vec3_cross(lever, force)));
}

// It pushes at the height of the centre of mass, as someone does who wants a crate to slide, and no
// harder than it takes to keep that place moving at its own speed.
static void push(const step *s, const gft_character *character, uint32_t wall) {
    body *b = &s->bodies[body_number(body_at(s, &character->walls[wall]))];
    const gft_vec3 direction = push_on(character, wall),
                   down = gft_vec3_normalize(character->gravity);
    const gft_vec3 reach = gft_vec3_sub(character->walls[wall].point, b->center),
                   lever = gft_vec3_add_scaled(reach, down, -gft_vec3_dot(reach, down));
    const gft_vec3 turn = gft_vec3_cross(lever, direction);
    const float yield = gft_vec3_dot(direction, gft_vec3_mul(direction, b->yield.linear)) +
                        gft_vec3_dot(turn, tensor_times(&b->yield.angular, turn));
    const float lag = gft_vec3_dot(gft_vec3_sub(character->move, b->velocity), direction) -
                      gft_vec3_dot(b->spin, turn);
    if (yield > 0 && lag > 0) {
        add_force(
            b,
            gft_vec3_scale(direction, gft_min(lag / (yield * STEP_SECONDS), character->strength)),
            lever);
    }
}

static bool apply_forces(const step *s, const gft_character *character) {
    for (uint32_t i = 0; i < character->wall_count && i < GFT_CHARACTER_WALLS; i++) {
        push(s, character, i);
    }
    body *ground = &s->bodies[body_number(body_at(s, &character->ground))];
    const gft_vec3 weight = gft_vec3_scale(
        character->gravity, gft_clamp(character->mass, 0, MOST_BORNE * ground->mass));
    if (character->grounded && ground->mass > 0 &&
        isfinite(gft_vec3_length_squared(weight) +
                 gft_vec3_length_squared(character->ground.point))) {
        add_force(ground, weight, gft_vec3_sub(character->ground.point, ground->center));
    }
    return true;
}

// To the solver, a character is a smooth body of its mass that cannot turn. What becomes of that is
// dropped: the character finds its own way out of whatever has moved into it.
static void add_stand_in(step *s, const gft_placed_collider *collider,
                         const gft_character *character) {
    if (!collider || collider->mobility != GFT_MOBILITY_STATIC || collider->trigger ||
        !(character->mass > 1e-6f) ||
        !isfinite(character->mass + gft_vec3_length_squared(character->velocity))) {
        return;
    }
    const float yield = 1 / character->mass;
    physics_slot *slot = slot_of(collider->entity);
    slot->pass = physics->pass;
    slot->body = s->body_count++;
    slot->motion = gft_vec3_scale(character->velocity, STEP_SECONDS);
    slot->is_dynamic = false;
    slot->margin = NEARNESS * collider->size;
    slot->path = collider->bounds;
    s->bodies[slot->body] = (body){.entity = collider->entity,
                                   .center = collider->volume.center,
                                   .velocity = character->velocity,
                                   .yield.linear = {yield, yield, yield},
                                   .mass = character->mass,
                                   .size = INFINITY,
                                   .turned = gft_quat_identity()};
}

void characters_push(step *s) {
    if (s->body_count == 1) {
        return;
    }
    each_character(s, apply_forces);
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_character), 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            add_stand_in(s, placed_in(s->colliders, block.entities[row]),
                         gft_column(&block, gft_character, 0) + row);
        }
    }
}
