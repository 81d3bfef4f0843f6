// Reads the awake bodies from their components, and works out where their colliders are going.
#include "../step.h"

#include <graft/character.h>

typedef struct parts {
    mass_sum sum;
    physics_block *block;
    bool is_waiting; // for one that has no valid shape
} parts;

static void add_part(const gft_placed_collider *collider, void *context) {
    parts *found = context;
    found->is_waiting |= gft_is_null(collider->entity);
    mass_add(&found->sum, collider);
    if (!collider->trigger && !found->is_waiting &&
        !gft_array_push(&found->block->paths,
                        (gft_collider_path){.index = collider->entity.index})) {
        found->block->out_of_memory = true;
    }
}

// With no torque the angular momentum stays as it is, while the inertia turns with the body. This
// is a midpoint step of Euler's equations, which is kept from adding energy.
static gft_vec3 precess(gft_vec3 spin, const tensor *inertia, const tensor *inverse) {
    const gft_vec3 momentum = tensor_times(inertia, spin);
    if (!(gft_vec3_length_squared(gft_vec3_cross(momentum, spin)) >
          1e-8f * gft_vec3_length_squared(momentum) * gft_vec3_length_squared(spin))) {
        return spin;
    }
    gft_vec3 after = spin, turned = momentum;
    for (uint32_t round = 0; round < 3; round++) {
        turned = gft_quat_rotate(
            rotation_by(gft_vec3_scale(gft_vec3_add(spin, after), -STEP_SECONDS / 2)), momentum);
        after = tensor_times(inverse, turned);
    }
    return gft_vec3_scale(
        after, gft_sqrt(gft_min(gft_vec3_dot(momentum, spin) / gft_vec3_dot(turned, after), 1)));
}

static void apply_loads(const step *s, body *b, const gft_body *c, const gft_mass *mass) {
    const gft_vec3 lever = gft_vec3_sub(c->at_points.point, b->center);
    const gft_vec3 force = gft_vec3_add(c->force, c->at_points.force),
                   impulse = gft_vec3_add(c->impulse, c->at_points.impulse);
    const gft_vec3 torque = gft_vec3_add(c->torque, gft_vec3_cross(lever, c->at_points.force));
    const gft_vec3 angular_impulse =
        gft_vec3_add(c->angular_impulse, gft_vec3_cross(lever, c->at_points.impulse));
    const gft_vec3 moves = axes_left_free(c->lock_position),
                   turns = axes_left_free(c->lock_rotation);
    b->velocity =
        gft_vec3_add(gft_vec3_mul(c->velocity, moves), gft_vec3_mul(impulse, b->yield.linear));
    b->spin = gft_vec3_add(gft_vec3_mul(c->angular_velocity, turns),
                           tensor_times(&b->yield.angular, angular_impulse));
    b->acceleration = gft_vec3_add_scaled(gft_vec3_mul(force, b->yield.linear),
                                          gft_vec3_mul(s->gravity, moves), c->gravity_scale);
    b->spin_acceleration = tensor_times(&b->yield.angular, torque);
    b->can_sleep = c->can_sleep && !body_has_loads(c);
    if (turns.x * turns.y * turns.z > 0) {
        b->spin = precess(no_longer_than(b->spin, MAX_SPIN),
                          &(tensor){{mass->inertia[0], mass->inertia[1], mass->inertia[2]}},
                          &b->yield.angular);
    }
}

static body_problem find_problem(const gft_body *c, const parts *found, const gft_mass *mass,
                                 const gft_transform *pose) {
    if (found->is_waiting) {
        return BODY_WAITING;
    }
    if (!gft_vec3_is_finite(pose->position) ||
        !isfinite(gft_quat_dot(pose->rotation, pose->rotation))) {
        return BODY_BAD_PLACE;
    }
    if (!(c->mass >= 0 && c->damping >= 0 && c->angular_damping >= 0) ||
        !isfinite(c->mass + c->damping + c->angular_damping + c->gravity_scale)) {
        return BODY_BAD_FIELD;
    }
    const float inertia = mass->inertia[0].x + mass->inertia[1].y + mass->inertia[2].z;
    return c->kinematic || (mass->mass > 1e-20f && inertia > 1e-30f && inertia < 1e30f)
               ? BODY_SOUND
               : BODY_NO_VOLUME;
}

// In 2D, a copy in `room` that keeps to the plane.
static const gft_body *component_of(const step *s, gft_entity entity, gft_body *room) {
    const gft_body *c = gft_read(entity, gft_body);
    if (!s->plane) {
        return c;
    }
    *room = *c;
    room->lock_position.z = room->lock_rotation.x = room->lock_rotation.y = true;
    room->velocity.z = room->angular_velocity.x = room->angular_velocity.y = 0;
    return room;
}

static void read_body(const step *s, body *b, physics_block *block) {
    gft_body room;
    const gft_body *c = component_of(s, b->entity, &room);
    const gft_transform pose = gft_world_pose(b->entity);
    parts found = {.block = block};
    *b = (body){.entity = b->entity,
                .first_path = block->paths.count,
                .mask = c->mask,
                .rest_time = c->rest_time,
                .turned = gft_quat_identity(),
                .has_parent = !gft_is_null(gft_scene->parent(b->entity))};
    block->out_of_memory |= !each_part(s->colliders, b->entity, add_part, &found);
    const gft_mass mass = mass_finish(&found.sum, c->mass, pose.position);
    b->problem = find_problem(c, &found, &mass, &pose);
    if (b->problem != BODY_SOUND) {
        block->paths.count = b->first_path;
        return;
    }
    b->path_count = block->paths.count - b->first_path;
    if (c->kinematic) { // it turns about its origin, as a door or a lever does
        b->center = pose.position;
        b->velocity = c->velocity;
        b->spin = c->angular_velocity;
    } else {
        b->center = mass.center;
        b->mass = mass.mass;
        b->yield = mass_compliance(&mass, c);
        b->damping = c->damping;
        b->spin_damping = c->angular_damping;
        apply_loads(s, b, c, &mass);
    }
    if (!isfinite(gft_vec3_length_squared(b->velocity) + gft_vec3_length_squared(b->spin) +
                  gft_vec3_length_squared(b->acceleration) +
                  gft_vec3_length_squared(b->spin_acceleration))) {
        b->problem = BODY_BAD_MOTION;
        b->velocity = b->spin = b->acceleration = b->spin_acceleration = gft_vec3_make(0, 0, 0);
    }
    b->velocity = no_longer_than(b->velocity, MAX_SPEED);
    b->spin = no_longer_than(b->spin, MAX_SPIN);
}

static void plan_paths(const step *s, uint32_t number, physics_block *block) {
    body *b = &s->bodies[number];
    const float turning = gft_vec3_length(b->spin) * STEP_SECONDS,
                gain = gft_vec3_length(b->acceleration) * STEP_SECONDS * STEP_SECONDS;
    slot_of(b->entity)->pass = physics->pass;
    slot_of(b->entity)->body =
        b->problem == BODY_SOUND || b->problem == BODY_BAD_MOTION ? number : 0;
    b->size = b->path_count ? INFINITY : 0.5f;
    b->radius = b->path_count ? 0 : 0.5f;
    for (uint32_t i = 0; i < b->path_count; i++) {
        gft_collider_path *path = &block->paths.items[b->first_path + i];
        const gft_placed_collider *collider = &s->colliders.items[path->index];
        const gft_vec3 lever = gft_vec3_sub(collider->volume.center, b->center);
        physics_slot *slot = &physics->slots.items[path->index];
        slot->pass = physics->pass;
        slot->body = number;
        slot->is_dynamic = b->mass > 0;
        slot->motion =
            gft_vec3_scale(gft_vec3_add(b->velocity, gft_vec3_cross(b->spin, lever)), STEP_SECONDS);
        slot->margin = NEARNESS * collider->size +
                       gft_min(gain + turning * collider->reach, collider->size / 2);
        slot->path = path->bounds = gft_box_pad(gft_box_sweep(collider->bounds, slot->motion),
                                                slot->margin + NEARNESS * collider->size);
        b->size = gft_min(b->size, collider->size);
        b->radius =
            gft_max(b->radius, gft_vec3_length(lever) + collider->reach + collider->volume.radius);
    }
}

static void gather_block(gft_range range, void *context) {
    const step *s = context;
    physics_block *block = block_of(range.begin);
    for (uint32_t number = range.begin ? range.begin : 1; number < range.end; number++) {
        read_body(s, &s->bodies[number], block);
        plan_paths(s, number, block);
    }
}

bool bodies_gather(step *s) {
    const uint32_t count = 1 + (uint32_t)gft_bits_count(&physics->bodies);
    s->bodies = buffer_reserve(&physics->body_buffer,
                               ((size_t)count + gft_how_many(gft_character)) * sizeof(body));
    if (!s->bodies || !store_open(&physics->next, 2 + (count - 1) / BLOCK_BODIES)) {
        return false;
    }
    s->bodies[0] = (body){.turned = gft_quat_identity()};
    s->body_count = 1;
    for (size_t index = gft_bits_next(&physics->bodies, 0); index != GFT_NO_BIT;
         index = gft_bits_next(&physics->bodies, index + 1)) {
        s->bodies[s->body_count++].entity = gft_ecs->entity_at((uint32_t)index);
    }
    s->first_stand_in = count;
    physics->pass++;
    bool complete = gft_jobs->parallel_for(count, BLOCK_BODIES, gather_block, s);
    for (uint32_t i = 0; i < physics->next.count; i++) {
        const physics_block *block = &physics->next.blocks.items[i];
        gft_shapes->announce(block->paths.items, block->paths.count);
        complete &= !block->out_of_memory;
    }
    return complete;
}
