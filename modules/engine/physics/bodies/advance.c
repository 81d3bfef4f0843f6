// Writes what the solver has found to the bodies' components and transforms.
#include "../step.h"

static gft_vec3 carried(const body *b, gft_vec3 point) {
    return gft_vec3_add(point, body_travel_at(b, point));
}

static bool has_moved(const body *b) {
    return gft_vec3_length_squared(b->moved) + b->turned.x * b->turned.x +
               b->turned.y * b->turned.y + b->turned.z * b->turned.z >
           0;
}

static void clear_loads(gft_body *c) {
    const gft_vec3 none = {0};
    c->force = c->torque = c->impulse = c->angular_impulse = none;
    c->at_points = (gft_point_loads){none, none, none};
}

static void write_component(const body *b, bool sleeps) {
    gft_body *c = gft_get(b->entity, gft_body);
    const gft_vec3 none = {0};
    c->velocity = sleeps ? none : no_longer_than(b->velocity, MAX_SPEED);
    c->angular_velocity = sleeps ? none : no_longer_than(b->spin, MAX_SPIN);
    c->rest_time = sleeps ? 0 : b->rest_time;
    c->asleep = sleeps;
    clear_loads(c);
}

// An island that falls asleep stays where its contacts were found.
static void advance_block(gft_range range, void *context) {
    const step *s = context;
    for (uint32_t number = range.begin ? range.begin : 1; number < range.end; number++) {
        body *b = &s->bodies[number];
        if (b->problem != BODY_SOUND && b->problem != BODY_BAD_MOTION) {
            clear_loads(gft_get(b->entity, gft_body));
            continue;
        }
        const bool sleeps = s->islands[s->island_of[number]].sleeps;
        b->moved = sleeps ? gft_vec3_make(0, 0, 0) : tunnelling_safe_motion(s, number);
        b->turned = sleeps ? gft_quat_identity() : b->turned;
        write_component(b, sleeps);
        if (!b->has_parent && has_moved(b)) {
            gft_transform *transform = gft_get(b->entity, gft_transform);
            transform->position = carried(b, transform->position);
            transform->rotation = gft_quat_normalize(gft_quat_mul(b->turned, transform->rotation));
        }
    }
}

// In the parent's space, where a mirror reverses every turn but those about its own axis.
static gft_quat local_turn(const gft_affine *before, const gft_affine *now, gft_quat turned) {
    gft_transform former, latest;
    gft_affine_split(before, &former.position, &former.rotation, &former.scale);
    gft_affine_split(now, &latest.position, &latest.rotation, &latest.scale);
    const gft_quat turn =
        gft_quat_mul(gft_quat_inverse(latest.rotation), gft_quat_mul(turned, former.rotation));
    return latest.scale.x < 0 ? (gft_quat){turn.x, -turn.y, -turn.z, turn.w} : turn;
}

static void move_child(const body *b, const gft_affine *before) {
    const gft_affine now = gft_world_matrix(gft_scene->parent(b->entity));
    gft_affine inverse;
    if ((!has_moved(b) &&
         memcmp((const uint8_t *)before, (const uint8_t *)&now, sizeof now) == 0) ||
        !gft_affine_invert(&inverse, &now)) {
        return;
    }
    gft_transform *transform = gft_get(b->entity, gft_transform);
    const gft_vec3 goal = carried(b, gft_affine_point(before, transform->position));
    transform->position = gft_vec3_add(
        transform->position,
        gft_affine_direction(&inverse,
                             gft_vec3_sub(goal, gft_affine_point(&now, transform->position))));
    transform->rotation =
        gft_quat_normalize(gft_quat_mul(local_turn(before, &now, b->turned), transform->rotation));
}

// NULL if there is nothing to say.
static const char *describe(body_problem problem) {
    switch (problem) {
    case BODY_NO_VOLUME:
        return "is held still: its colliders have no volume, or far too much; give them a size "
               "along every axis";
    case BODY_BAD_FIELD:
        return "is held still: its mass, damping or gravity_scale is negative or not finite";
    case BODY_BAD_PLACE:
        return "is held still: its transform is not finite";
    case BODY_BAD_MOTION:
        return "has been stopped: its velocity, or a force on it, was not finite";
    default:
        return NULL;
    }
}

// Notes where the parents are, and tells of the bodies that have a problem. Returns how many it
// listed.
static uint32_t list_children(const step *s, uint32_t *deepest) {
    uint32_t count = 0;
    for (uint32_t number = 1; number < s->first_stand_in; number++) {
        const body *b = &s->bodies[number];
        if (describe(b->problem)) {
            step_report(b->entity, "body", describe(b->problem));
        }

        if (b->has_parent && body_number(b->entity)) {
            child *c = &s->children[count++];
            *c = (child){number, 0, gft_world_matrix(gft_scene->parent(b->entity))};
            for (gft_entity above = b->entity; !gft_is_null(above);
                 above = body_above(gft_scene->parent(above))) {
                c->depth++;
            }
            *deepest = c->depth > *deepest ? c->depth : *deepest;
        }
    }
    return count;
}

void bodies_advance(const step *s) {
    tunnelling_keep_pairs_apart(s);
    uint32_t deepest = 0;
    const uint32_t count = list_children(s, &deepest);
    gft_jobs->parallel_for(s->first_stand_in, BLOCK_BODIES, advance_block, (void *)s);
    for (uint32_t depth = 1; depth <= deepest; depth++) {
        for (uint32_t i = 0; i < count; i++) {
            if (s->children[i].depth == depth) {
                move_child(&s->bodies[s->children[i].number], &s->children[i].above);
            }
        }
    }
}
