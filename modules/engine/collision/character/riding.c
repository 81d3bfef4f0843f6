// Carries a character along with its ground. It compares where the ground's collider is with where
// that was, so it does not matter what has moved it.
#include "walker.h"

// How far a system has moved the pawn since the last step, in world space.
static gft_vec3 nudge_of(const pawn *p) {
    const gft_vec3 local =
        collision_flatten(gft_vec3_sub(p->transform.position, p->character.memory.position));
    gft_affine to_world;
    return !is_zero(local) && gft_affine_invert(&to_world, &p->from_world)
               ? gft_affine_direction(&to_world, local)
               : local;
}

static bool has_turned(const gft_character_memory *memory, const gft_placed_collider *ground) {
    const gft_quat a = memory->ground_rotation, b = ground->rotation;
    return a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
}

// A short level move, as an animation's root motion makes, leaves it on its ground.
static bool is_teleport(const pawn *p, gft_vec3 nudge) {
    const gft_vec3 down = gft_vec3_normalize(p->character.gravity);
    return gft_vec3_length(nudge) > p->radius ||
           gft_abs(gft_vec3_dot(nudge, down)) > 0.05f * p->radius;
}

bool pawn_check_ground(pawn *p) {
    gft_character *character = &p->character;
    const gft_character_memory *memory = &character->memory;
    if (!character->grounded) {
        return false;
    }
    const gft_placed_collider *ground = collision_placed_of(character->ground.entity);
    const float support = -gft_vec3_dot(character->ground.normal, character->gravity);
    character->momentum = (gft_vec3){0};
    if (!ground || !(support > 0) || is_teleport(p, nudge_of(p))) {
        character->grounded = false;
        return false;
    }
    // A collider that changes its shape may move its centre and yet stay where it is.
    return ground->form == memory->ground_form &&
           (has_turned(memory, ground) ||
            !is_zero(gft_vec3_sub(ground->volume.center, memory->ground_center)));
}

// The pawn stays upright, and takes only the part of the turn that is about its own axis.
static void turn_with(walker *w, gft_quat turn) {
    pawn *p = w->pawn;
    const float twist = height_of(w, gft_vec3_make(turn.x, turn.y, turn.z));
    if (twist != 0) {
        const float sine = gft_affine_determinant(&p->from_world) < 0 ? -twist : twist;
        const gft_vec3 axis =
            gft_vec3_scale(gft_vec3_normalize(gft_affine_direction(&p->from_world, w->up)), sine);
        const gft_quat yaw = gft_quat_normalize((gft_quat){axis.x, axis.y, axis.z, turn.w});
        p->transform.rotation = gft_quat_normalize(gft_quat_mul(yaw, p->transform.rotation));
        p->has_moved = true;
    }
}

// A parent that has moved has taken it some or all of the way already.
static gft_vec3 inherited_motion(const pawn *p) {
    return gft_is_null(p->parent)
               ? (gft_vec3){0}
               : gft_vec3_sub(gft_vec3_sub(p->center, p->character.memory.center), nudge_of(p));
}

void walker_ride(walker *w) {
    pawn *p = w->pawn;
    gft_character *character = w->character;
    const gft_character_memory *memory = &character->memory;
    const gft_placed_collider *ground = w->ground.collider;
    const gft_vec3 inherited = inherited_motion(p);
    gft_vec3 motion = gft_vec3_sub(ground->volume.center, memory->ground_center);
    if (has_turned(memory, ground) && !gft_read(ground->entity, gft_character)) {
        const gft_quat turn =
            gft_quat_mul(ground->rotation, gft_quat_inverse(memory->ground_rotation));
        const gft_vec3 arm = gft_vec3_sub(character->ground.point, memory->ground_center);
        motion = gft_vec3_add(motion, gft_vec3_sub(gft_quat_rotate(turn, arm), arm));
        if (!gft_same(p->parent, ground->entity) && gft_vec3_length(inherited) <= w->slop) {
            turn_with(w, turn);
        }
    }
    p->is_carried = true;
    w->carrier = ground;
    walker_slide(w, gft_vec3_sub(motion, inherited));
    character->momentum = gft_vec3_scale(gft_vec3_add(w->at, inherited), GFT_STEPS_PER_SECOND);
}
