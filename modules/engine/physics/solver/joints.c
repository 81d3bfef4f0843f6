// Solves joints, one after another. Their forces are kept in their components' copies.
#include "joint_rows.h"

#define JOINT_CYCLES_PER_SUBSTEP 0.25f
#define JOINT_DAMPING 2.0f

// One joint's turn in one pass.
typedef struct pass {
    twist velocities[2];
    const batch *batch;
    joint_rows *rows;
    softness soft; // rigid, when it relaxes
} pass;

static pass begin_pass(const batch *b, uint32_t number, softness soft) {
    joint_rows *rows = &b->joints[number];
    return (pass){
        {b->motions[rows->sides[0]].velocity, b->motions[rows->sides[1]].velocity}, b, rows, soft};
}

static void end_pass(const pass *p) {
    for (uint32_t side = 0; side < 2; side++) {
        if (p->rows->sides[side] < p->batch->body_count) {
            p->batch->motions[p->rows->sides[side]].velocity = p->velocities[side];
        }
    }
}

static float speed_along(const pass *p, const row *r) {
    const twist *v = p->velocities;
    return gft_vec3_dot(r->linear, gft_vec3_sub(v[0].linear, v[1].linear)) +
           gft_vec3_dot(r->turns[0], v[0].angular) - gft_vec3_dot(r->turns[1], v[1].angular);
}

static void apply(pass *p, const row *r, float force) {
    for (uint32_t side = 0; side < 2; side++) {
        const float impulse = (side ? -force : force) * p->batch->substep;
        twist *v = &p->velocities[side];
        v->linear = gft_vec3_add_scaled(
            v->linear, gft_vec3_mul(r->linear, p->rows->yields[side].linear), impulse);
        v->angular = gft_vec3_add_scaled(v->angular, r->spins[side], impulse);
    }
}

// The speed that a free row will have once the locks have been solved.
static float free_speed(const pass *p, const row *r) {
    float speeds[MOST_LOCKS], speed = speed_along(p, r);
    for (uint32_t i = 0; i < p->rows->lock_count; i++) {
        speeds[i] = speed_along(p, &p->rows->locks[i]);
        for (uint32_t k = 0; k < i; k++) {
            speeds[i] -= p->rows->locks[i].coupling[k] * speeds[k];
        }
        speed -= r->coupling[i] * speeds[i];
    }
    return speed;
}

// The force with which a free row would reach this speed.
static float force_for(const pass *p, const row *r, float force, float speed) {
    return force + r->mass * (speed - free_speed(p, r)) / p->batch->substep;
}

static void set_force(pass *p, const row *r, float *force, float wanted) {
    apply(p, r, wanted - *force);
    *force = wanted;
}

// `side` is 1 for a limit that the error must stay above, and -1 for one that it must stay below.
static void keep_within(pass *p, const row *r, float *force, float limit, float side) {
    const float room = side * (r->error - limit);
    const float wanted =
        room > 0 ? force_for(p, r, *force, -side * room / p->batch->substep)
                 : p->soft.mass_scale * force_for(p, r, *force, -side * room * p->soft.rate);
    set_force(p, r, force, side * gft_max(side * wanted, 0));
}

static float *part_of(gft_vec3 *v, uint32_t number) {
    return number == 0 ? &v->x : number == 1 ? &v->y : &v->z;
}

static void solve_free(pass *p) {
    const joint_rows *rows = p->rows;
    gft_joint *c = &rows->joint->settings;
    const float unit = joint_unit(c);
    for (uint32_t i = 0; i < rows->free_count && i < FREE_CONE; i++) {
        const row *r = &rows->free[i];
        if (c->spring > 0) {
            const softness spring = softness_of(c->spring, c->spring_damping, p->batch->substep);
            float *force = part_of(&c->state.spring, i);
            set_force(p, r, force,
                      spring.mass_scale *
                          force_for(p, r, *force,
                                    spring.rate * ((i ? 0 : rows->joint->target) - r->error)));
        }
        if (c->motor_force > 0) {
            float *force = part_of(&c->state.motor, i);
            set_force(p, r, force,
                      gft_clamp(force_for(p, r, *force, i ? 0 : c->motor_speed * unit),
                                -c->motor_force, c->motor_force));
        }
    }
    if (rows->free_count && joint_has_limits(c)) {
        keep_within(p, &rows->free[FREE_TRAVEL], &c->state.limits.x, c->limits.x * unit, 1);
        keep_within(p, &rows->free[FREE_TRAVEL], &c->state.limits.y, c->limits.y * unit, -1);
    }
    if (rows->free_count > FREE_CONE && c->cone > 0) {
        keep_within(p, &rows->free[FREE_CONE], &c->state.limits.z, c->cone * unit, -1);
    }
}

// Forward and back substitution give the forces that satisfy all the locks at once.
static void solve_locks(pass *p) {
    const row *locks = p->rows->locks;
    float *forces = p->rows->joint->settings.state.locks, changes[MOST_LOCKS];
    const uint32_t count = p->rows->lock_count;
    for (uint32_t i = 0; i < count; i++) {
        changes[i] = -speed_along(p, &locks[i]) - p->soft.rate * locks[i].error;
        for (uint32_t k = 0; k < i; k++) {
            changes[i] -= locks[i].coupling[k] * changes[k];
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        changes[i] *= locks[i].mass / p->batch->substep;
        for (uint32_t k = i + 1; k < count; k++) {
            changes[i] -= locks[k].coupling[i] * changes[k];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        set_force(p, &locks[i], &forces[i], p->soft.mass_scale * (forces[i] + changes[i]));
    }
}

static void solve_all(const batch *b, softness soft) {
    for (uint32_t i = 0; i < b->joint_count; i++) {
        pass p = begin_pass(b, i, soft);
        solve_free(&p);
        solve_locks(&p);
        end_pass(&p);
    }
}

size_t joint_rows_size(void) {
    return sizeof(joint_rows);
}

// What has been switched off since the last step pushes no more.
void joint_prepare(const batch *b, uint32_t number, joint *j, const uint32_t sides[2]) {
    joint_rows *rows = &b->joints[number];
    gft_joint *c = &j->settings;
    rows->joint = j;
    rows->travel = c->travel * joint_unit(c);
    for (uint32_t side = 0; side < 2; side++) {
        rows->sides[side] = sides[side];
        rows->yields[side] = b->step->bodies[j->bodies[side]].yield;
    }
    joint_rows_update(b, rows);
    const gft_vec3 none = {0};
    c->state.spring = c->spring > 0 ? c->state.spring : none;
    c->state.motor = c->motor_force > 0 ? c->state.motor : none;
    const gft_vec3 limits = joint_has_limits(c) ? c->state.limits : none;
    c->state.limits = (gft_vec3){limits.x, limits.y, c->cone > 0 ? c->state.limits.z : 0};
    for (uint32_t i = rows->lock_count; i < MOST_LOCKS; i++) {
        c->state.locks[i] = 0;
    }
}

// All that pushes along a free row.
static float free_force(gft_joint_state *state, uint32_t number) {
    return number == FREE_CONE
               ? state->limits.z
               : *part_of(&state->spring, number) + *part_of(&state->motor, number) +
                     (number ? 0 : state->limits.x + state->limits.y);
}

void joints_warm_start(const batch *b) {
    for (uint32_t number = 0; number < b->joint_count; number++) {
        pass p = begin_pass(b, number, (softness){0});
        gft_joint_state *state = &p.rows->joint->settings.state;
        for (uint32_t i = 0; i < p.rows->lock_count; i++) {
            apply(&p, &p.rows->locks[i], state->locks[i]);
        }
        for (uint32_t i = 0; i < p.rows->free_count; i++) {
            apply(&p, &p.rows->free[i], free_force(state, i));
        }
        end_pass(&p);
    }
}

void joints_solve(const batch *b) {
    solve_all(b, softness_of(JOINT_CYCLES_PER_SUBSTEP / b->substep, JOINT_DAMPING, b->substep));
}

void joints_relax(const batch *b) {
    for (uint32_t i = 0; i < b->joint_count; i++) {
        joint_rows_update(b, &b->joints[i]);
    }
    solve_all(b, (softness){.mass_scale = 1});
}

void joints_finish(const batch *b) {
    for (uint32_t number = 0; number < b->joint_count; number++) {
        const joint_rows *rows = &b->joints[number];
        gft_joint *c = &rows->joint->settings;
        gft_vec3 force = {0}, torque = {0};
        for (uint32_t i = 0; i < rows->lock_count + rows->free_count; i++) {
            const bool is_lock = i < rows->lock_count;
            const row *r = is_lock ? &rows->locks[i] : &rows->free[i - rows->lock_count];
            const float amount =
                is_lock ? c->state.locks[i] : free_force(&c->state, i - rows->lock_count);
            force = gft_vec3_add_scaled(force, r->linear, amount);
            torque = gft_vec3_add_scaled(torque, r->turns[0], amount);
        }
        c->travel = rows->travel / joint_unit(c);
        c->force = force;
        c->torque = gft_vec3_sub(torque, gft_vec3_cross(rows->lever, force));
    }
}
