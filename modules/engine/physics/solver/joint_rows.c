// Works out the rows of each kind of joint, and factors them.
#include "joint_rows.h"

// The two sides as they are now.
typedef struct stance {
    gft_vec3 levers[2];
    gft_vec3 gap;
    gft_vec3 own_axis;
    gft_vec3 axes[3]; // the second side's axis, and two at right angles to it
    gft_quat turn;    // from the second frame to the first, the short way round
} stance;

static stance stance_of(const batch *b, const joint_rows *rows) {
    const joint *j = rows->joint;
    stance now = {.gap = j->gap};
    gft_quat frames[2];
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t number = rows->sides[side];
        now.levers[side] = gft_quat_rotate(b->turns[number], j->levers[side]);
        frames[side] = gft_quat_mul(b->turns[number], j->frames[side]);
        now.gap = gft_vec3_add_scaled(now.gap,
                                      gft_vec3_add(b->motions[number].travel.linear,
                                                   gft_vec3_sub(now.levers[side], j->levers[side])),
                                      side ? -1 : 1);
    }
    now.own_axis = gft_quat_rotate(frames[0], j->axis);
    now.axes[0] = gft_quat_rotate(frames[1], j->axis);
    now.axes[1] = gft_quat_rotate(frames[1], gft_vec3_perpendicular(j->axis));
    now.axes[2] = gft_vec3_cross(now.axes[0], now.axes[1]);
    const gft_quat turn = gft_quat_mul(frames[0], gft_quat_inverse(frames[1]));
    now.turn = turn.w < 0 ? (gft_quat){-turn.x, -turn.y, -turn.z, -turn.w} : turn;
    return now;
}

// `second` is the lever on the second body.
static row linear_row(const stance *now, gft_vec3 second, gft_vec3 direction) {
    return (row){
        .linear = direction,
        .turns = {gft_vec3_cross(now->levers[0], direction), gft_vec3_cross(second, direction)},
        .error = gft_vec3_dot(now->gap, direction)};
}

static row angular_row(gft_vec3 axis, float error) {
    return (row){.turns = {axis, axis}, .error = error};
}

static void lock_point(joint_rows *rows, const stance *now) {
    const gft_vec3 world[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (uint32_t i = 0; i < 3; i++) {
        rows->locks[rows->lock_count++] = linear_row(now, now->levers[1], world[i]);
    }
}

static void lock_rotation(joint_rows *rows, const stance *now) {
    const gft_vec3 error = {2 * now->turn.x, 2 * now->turn.y, 2 * now->turn.z};
    for (uint32_t i = 0; i < 3; i++) {
        rows->locks[rows->lock_count++] =
            angular_row(now->axes[i], gft_vec3_dot(error, now->axes[i]));
    }
}

// Of all the angles that are whole turns apart, it takes the one nearest to the last.
static float twist_of(const joint_rows *rows, const stance *now) {
    const gft_joint *c = &rows->joint->settings;
    const float angle =
        2 * gft_atan2(gft_vec3_dot((gft_vec3){now->turn.x, now->turn.y, now->turn.z}, now->axes[0]),
                      now->turn.w);
    return joint_has_limits(c) || c->spring > 0
               ? angle + GFT_TAU * gft_round((rows->travel - angle) / GFT_TAU)
               : angle;
}

static void free_ball(joint_rows *rows, const stance *now) {
    const gft_vec3 swing = gft_vec3_cross(now->axes[0], now->own_axis),
                   about = gft_vec3_normalize(swing),
                   middle = gft_vec3_add(now->axes[0], now->own_axis);
    const float angle =
        gft_atan2(gft_vec3_length(swing), gft_vec3_dot(now->axes[0], now->own_axis));
    rows->free[FREE_TRAVEL] =
        angular_row(gft_vec3_length_squared(middle) > 0 ? gft_vec3_normalize(middle) : now->axes[0],
                    twist_of(rows, now));
    for (uint32_t i = 0; i < 2; i++) {
        rows->free[FREE_SWING + i] =
            angular_row(now->axes[1 + i], angle * gft_vec3_dot(about, now->axes[1 + i]));
    }
    rows->free[FREE_CONE] = angular_row(about, angle);
    const gft_joint *c = &rows->joint->settings;
    rows->free_count = c->cone > 0 || c->spring > 0 || c->motor_force > 0 ? MOST_FREE : 1;
}

static void keep_distance(joint_rows *rows, const stance *now) {
    const gft_joint *c = &rows->joint->settings;
    rows->free[FREE_TRAVEL] = linear_row(
        now, now->levers[1],
        gft_vec3_length_squared(now->gap) > 0 ? gft_vec3_normalize(now->gap) : now->axes[0]);
    if (!joint_has_limits(c) && c->spring == 0 && c->motor_force == 0) {
        rows->locks[rows->lock_count] = rows->free[FREE_TRAVEL];
        rows->locks[rows->lock_count++].error -= rows->joint->target;
    }
}

static void make_rows(joint_rows *rows, const stance *now) {
    const gft_joint_kind kind = rows->joint->settings.kind;
    rows->lock_count = 0;
    rows->free_count = kind != GFT_JOINT_FIXED;
    if (kind == GFT_JOINT_DISTANCE) {
        keep_distance(rows, now);
    } else if (kind == GFT_JOINT_SLIDER) {
        const gft_vec3 second = gft_vec3_add(now->levers[1], now->gap);
        lock_rotation(rows, now);
        rows->locks[rows->lock_count++] = linear_row(now, second, now->axes[1]);
        rows->locks[rows->lock_count++] = linear_row(now, second, now->axes[2]);
        rows->free[FREE_TRAVEL] = linear_row(now, second, now->axes[0]);
    } else {
        lock_point(rows, now);
    }
    if (kind == GFT_JOINT_FIXED) {
        lock_rotation(rows, now);
    } else if (kind == GFT_JOINT_BALL) {
        free_ball(rows, now);
    } else if (kind == GFT_JOINT_HINGE) {
        const gft_vec3 swing = gft_vec3_cross(now->axes[0], now->own_axis);
        rows->locks[rows->lock_count++] =
            angular_row(now->axes[1], gft_vec3_dot(swing, now->axes[1]));
        rows->locks[rows->lock_count++] =
            angular_row(now->axes[2], gft_vec3_dot(swing, now->axes[2]));
        rows->free[FREE_TRAVEL] = angular_row(now->axes[0], twist_of(rows, now));
    }
}

// The speed along `a` that a unit of impulse along `b` gives.
static float yield_between(const joint_rows *rows, const row *a, const row *b) {
    return gft_vec3_dot(gft_vec3_mul(gft_vec3_add(rows->yields[0].linear, rows->yields[1].linear),
                                     a->linear),
                        b->linear) +
           gft_vec3_dot(a->turns[0], b->spins[0]) + gft_vec3_dot(a->turns[1], b->spins[1]);
}

// A row that the locks before it, or locked axes, leave no room to move has no mass, and does
// nothing.
static void factor(const joint_rows *rows, row *r, uint32_t lock_count) {
    for (uint32_t side = 0; side < 2; side++) {
        r->spins[side] = tensor_times(&rows->yields[side].angular, r->turns[side]);
    }
    const float whole = yield_between(rows, r, r);
    float left = whole, shared[MOST_LOCKS];
    for (uint32_t i = 0; i < lock_count; i++) {
        const row *lock = &rows->locks[i];
        shared[i] = yield_between(rows, r, lock);
        for (uint32_t k = 0; k < i; k++) {
            shared[i] -= shared[k] * lock->coupling[k];
        }
        r->coupling[i] = shared[i] * lock->mass;
        left -= shared[i] * r->coupling[i];
    }
    r->mass = left > 2e-6f * whole && left > 1e-30f ? 1 / left : 0;
}

void joint_rows_update(const batch *b, joint_rows *rows) {
    const stance now = stance_of(b, rows);
    make_rows(rows, &now);
    rows->lever = now.levers[0];
    rows->travel = rows->free_count ? rows->free[FREE_TRAVEL].error : 0;
    for (uint32_t i = 0; i < rows->lock_count; i++) {
        factor(rows, &rows->locks[i], i);
    }
    for (uint32_t i = 0; i < rows->free_count; i++) {
        factor(rows, &rows->free[i], rows->lock_count);
    }
}
