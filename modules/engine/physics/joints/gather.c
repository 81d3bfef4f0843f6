// Reads the awake joints from their components, and writes the solver's results back.
#include "../step.h"

gft_entity body_above(gft_entity entity) {
    while (!gft_is_null(entity) &&
           !(gft_read(entity, gft_body) && gft_read(entity, gft_transform))) {
        entity = gft_scene->parent(entity);
    }
    return entity;
}

#define EACH_AWAKE_JOINT(index) \
    for (size_t index = gft_bits_next(&physics->joints, 0); index != GFT_NO_BIT; \
         index = gft_bits_next(&physics->joints, index + 1))

static bool is_dynamic(gft_entity entity) {
    const gft_body *c = gft_read(entity, gft_body);
    return c && !c->kinematic;
}

// A joint whose `other` has been destroyed holds nothing.
static bool has_both_sides(const gft_joint *c) {
    return gft_is_null(c->other) || gft_ecs->alive(c->other);
}

static bool is_finite(const gft_joint *c) {
    const float sum = gft_vec3_length_squared(c->anchor) + gft_vec3_length_squared(c->axis) +
                      gft_vec3_length_squared(c->other_anchor) + c->limits.x + c->limits.y +
                      c->cone + c->motor_speed + c->spring + c->spring_damping + c->target;
    return isfinite(sum) && !isnan(c->motor_force);
}

// NULL if it is sound.
static const char *find_problem(gft_entity entity, const gft_joint *c) {
    if (!is_finite(c) || c->motor_force < 0 || c->spring < 0 || c->spring_damping < 0 ||
        c->cone < 0) {
        return "is left out: it has a number that is not finite, or a negative force, spring or "
               "cone";
    }
    if (gft_vec3_length_squared(c->axis) == 0 || c->limits.x > c->limits.y) {
        return "is left out: its axis is zero, or its low limit is above its high one";
    }
    if (gft_same(body_above(entity), body_above(c->other))) {
        return "is left out: it needs a body on its entity or on an ancestor, and an `other` "
               "outside that body";
    }
    return NULL;
}

// The bodies of a joint that is new, or has woken, are all awake or all without a part in the step.
bool joints_wake_bodies(void) {
    bool complete = true;
    for (uint32_t before = UINT32_MAX; complete && before != physics->woken_count;) {
        before = physics->woken_count;
        EACH_AWAKE_JOINT(index) {
            const gft_entity entity = gft_ecs->entity_at((uint32_t)index);
            const gft_joint *c = gft_read(entity, gft_joint);
            if (physics->sleeping_bodies && has_both_sides(c) && !find_problem(entity, c)) {
                complete &= sleep_wake_entity(body_above(entity)) &&
                            sleep_wake_entity(body_above(c->other));
            }
        }
    }
    return complete;
}

static bool is_usable(const gft_joint_state *state) {
    float sum = gft_vec3_length_squared(state->position) +
                gft_quat_dot(state->rotation, state->rotation) +
                gft_vec3_length_squared(state->spring) + gft_vec3_length_squared(state->motor) +
                gft_vec3_length_squared(state->limits);
    for (uint32_t i = 0; i < GFT_COUNT(state->locks); i++) {
        sum += state->locks[i];
    }
    return state->joined && isfinite(sum);
}

// In 2D, all turning is about Z, and a difference in Z is no distance.
static void keep_to_plane(joint *j) {
    const gft_joint_kind kind = j->settings.kind;
    j->levers[0].z = j->levers[1].z = j->gap.z = 0;
    if (kind == GFT_JOINT_HINGE || kind == GFT_JOINT_BALL) {
        j->axis = gft_vec3_make(0, 0, 1);
    }
}

static void place_anchors(const step *s, joint *j) {
    gft_joint *c = &j->settings;
    const gft_transform own = gft_world_pose(j->entity), other = gft_world_pose(c->other);
    const gft_quat frame = gft_quat_normalize(own.rotation),
                   base = gft_quat_normalize(other.rotation);
    if (!is_usable(&c->state) || !gft_same(c->state.other, c->other) || !isfinite(c->travel)) {
        c->state = (gft_joint_state){
            .joined = true,
            .other = c->other,
            .position =
                gft_quat_rotate(gft_quat_inverse(base), gft_vec3_sub(own.position, other.position)),
            .rotation = gft_quat_mul(gft_quat_inverse(base), frame)};
        c->travel = 0;
    }
    // Both are from the other's origin, in its axes.
    const gft_vec3 anchor = gft_vec3_mul(c->anchor, own.scale),
                   joined =
                       gft_vec3_add(c->state.position, gft_quat_rotate(c->state.rotation, anchor));
    const gft_vec3 end =
        c->kind == GFT_JOINT_DISTANCE ? gft_vec3_mul(c->other_anchor, other.scale) : joined;
    const gft_vec3 reaches[] = {gft_quat_rotate(frame, anchor), gft_quat_rotate(base, end)};
    j->levers[0] =
        gft_vec3_add(gft_vec3_sub(own.position, s->bodies[j->bodies[0]].center), reaches[0]);
    j->levers[1] =
        gft_vec3_add(gft_vec3_sub(other.position, s->bodies[j->bodies[1]].center), reaches[1]);
    j->gap = gft_vec3_add(gft_vec3_sub(own.position, other.position),
                          gft_vec3_sub(reaches[0], reaches[1]));
    j->frames[0] = frame;
    j->frames[1] = gft_quat_normalize(gft_quat_mul(base, c->state.rotation));
    j->axis = gft_vec3_normalize(c->axis);
    if (s->plane) {
        keep_to_plane(j);
    }
    gft_vec3 span = gft_vec3_sub(joined, end);
    span.z = s->plane ? 0 : span.z;
    j->target = c->kind == GFT_JOINT_DISTANCE && c->target == 0 ? gft_vec3_length(span)
                                                                : c->target * joint_unit(c);
}

static void add_joint(step *s, gft_entity entity) {
    const gft_joint *c = gft_read(entity, gft_joint);
    const char *problem = has_both_sides(c) ? find_problem(entity, c) : NULL;
    if (problem) {
        step_report(entity, "joint", problem);
    }
    const gft_entity above[] = {body_above(entity), body_above(c->other)};
    joint *j = &s->joints[s->joint_count];
    *j = (joint){.entity = entity,
                 .settings = *c,
                 .bodies = {body_number(above[0]), body_number(above[1])},
                 .owners = {gft_is_null(above[0]) ? entity : above[0],
                            gft_is_null(above[1]) ? c->other : above[1]}};
    const bool is_held =
        (is_dynamic(above[0]) && !j->bodies[0]) || (is_dynamic(above[1]) && !j->bodies[1]);
    if (problem || !has_both_sides(c) || is_held ||
        s->bodies[j->bodies[0]].mass + s->bodies[j->bodies[1]].mass == 0) {
        return;
    }
    place_anchors(s, j);
    if (!isfinite(gft_vec3_length_squared(j->gap) + j->frames[0].w + j->frames[1].w)) {
        step_report(entity, "joint",
                    "is left out: the transform of one of its sides is not finite");
        return;
    }
    s->joint_count++;
    for (uint32_t side = 0; side < 2; side++) {
        if (j->bodies[side]) {
            j->next[side] = s->bodies[j->bodies[side]].first_joint;
            s->bodies[j->bodies[side]].first_joint = s->joint_count;
        }
    }
}

bool joints_gather(step *s) {
    s->joints =
        buffer_reserve(&physics->joint_buffer, gft_bits_count(&physics->joints) * sizeof(joint));
    s->joint_count = 0;
    if (!s->joints) {
        return false;
    }
    EACH_AWAKE_JOINT(index) {
        add_joint(s, gft_ecs->entity_at((uint32_t)index));
    }
    return true;
}

bool joints_keep_apart(const step *s, uint32_t number, const gft_placed_collider *other) {
    const gft_entity owner = gft_is_null(other->body) ? other->entity : other->body;
    for (uint32_t next = s->bodies[number].first_joint; next;) {
        const joint *j = &s->joints[next - 1];
        const bool side = j->bodies[0] != number;
        if (!j->settings.collide && gft_same(j->owners[!side], owner)) {
            return true;
        }
        next = j->next[side];
    }
    return false;
}

void joints_store(const step *s) {
    for (uint32_t i = 0; i < s->joint_count; i++) {
        *gft_get(s->joints[i].entity, gft_joint) = s->joints[i].settings;
    }
}
