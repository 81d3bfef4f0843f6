// Steps agents: finds each one's goal, judges how it is getting on, and writes its character's
// `move`.
#include "walking.h"

// Agents take turns at what need not be done in each step, such as following a target that moves.
enum { TURN_STEPS = 8, AGENTS_PER_BLOCK = 16 };
#define MAX_SPEED 1000.0f

typedef struct steering {
    gft_entity entity;
    gft_agent *agent;
    const gft_character *character; // NULL if it has none
    gft_agent_status status;
    gft_vec2 velocity;
    const char *mistake; // what is wrong with the entity, or NULL
} steering;

typedef GFT_ARRAY(steering) steering_list;

static bool has_goal(const gft_agent *agent) {
    return !gft_is_null(agent->target) || agent->destination.x != GFT_NO_DESTINATION;
}

// False if its target is gone.
static bool find_goal(walk *w) {
    const gft_entity target = w->agent->target;
    navigation_walker other;
    if (gft_is_null(target)) {
        w->aim.point = w->agent->destination;
    } else if (!gft_ecs->alive(target)) {
        return false;
    } else if (walker_of(target, &other)) {
        const bool is_solid = !collider_of(target)->trigger;
        w->aim = (goal){other.feet, is_solid ? other.radius + w->self.radius : 0,
                        is_solid && !gft_read(target, gft_character)};
    } else {
        const gft_affine place = gft_world_matrix(target);
        w->aim.point = gft_affine_position(&place);
    }
    return true;
}

// Once there, it lets itself be pushed a little before it walks back.
static bool is_at_end(const walk *w) {
    const gft_agent_plan *plan = &w->agent->plan;
    const float slack = w->self.radius * (w->agent->status == GFT_AGENT_ARRIVED ? 0.5f : 0.02f);
    const bool is_near_goal = plan->reaches &&
                              gft_abs(w->self.feet.y - w->aim.point.y) <= w->self.height &&
                              level_distance(w->self.feet, w->aim.point) <=
                                  w->aim.contact + w->agent->stop_distance + slack;
    return plan->count == 1 && !plan->goes_on && (is_near_goal || plan_left(w) <= slack);
}

// A way that has become much longer, as after a fall, is measured anew.
static bool is_stuck(const walk *w, float left) {
    gft_agent_plan *plan = &w->agent->plan;
    const float progress = gft_min(w->self.radius / 4, w->agent->speed / 20);
    if (left <= plan->least_left - progress || left > plan->least_left + 8 * w->self.radius) {
        plan->least_left = left;
        plan->stalled = 0;
    } else {
        plan->stalled += plan->stalled < UINT32_MAX;
    }
    return plan->stalled >= STUCK_STEPS;
}

static gft_agent_status follow_plan(const walk *w, gft_vec2 *velocity) {
    gft_agent_plan *plan = &w->agent->plan;
    plan_update(w);
    if (!plan->count || is_at_end(w)) {
        plan->stalled = 0;
        plan->least_left = 0;
        return plan->reaches ? GFT_AGENT_ARRIVED : GFT_AGENT_UNREACHABLE;
    }
    const float left = plan_left(w);
    const gft_vec2 way = from_above(gft_vec3_sub(plan->corners[0], w->self.feet));
    const float distance = gft_vec2_length(way);
    const float speed = gft_min(w->agent->speed, left * GFT_STEPS_PER_SECOND);
    if (distance > 1e-6f && speed > 1e-6f) {
        *velocity = avoidance_steer(w, gft_vec2_scale(way, speed / distance), left);
    }
    const bool stuck = is_stuck(w, left);
    return !plan->reaches ? GFT_AGENT_UNREACHABLE : stuck ? GFT_AGENT_STUCK : GFT_AGENT_MOVING;
}

static const char *find_mistake(const steering *s, walk *w) {
    const gft_agent *agent = s->agent;
    if (!s->character || !walker_of(s->entity, &w->self)) {
        return "it needs a \"character\" and a \"collider\", within 100 km of the origin";
    }
    if (!(agent->speed >= 0 && agent->speed <= MAX_SPEED)) {
        return "its \"speed\" must be from 0 to 1000";
    }
    if (!(agent->stop_distance >= 0 && agent->stop_distance <= MAX_COORDINATE)) {
        return "its \"stop_distance\" must be from 0 to 100000";
    }
    return gft_is_null(agent->target) && !point_is_sound(agent->destination)
               ? "its \"destination\" must be finite, and within 100 km of the origin"
               : NULL;
}

static gft_agent_status steer(steering *s) {
    walk w = {.agent = s->agent,
              .is_due = (gft_frame->time()->step + s->entity.index) % TURN_STEPS == 0};
    const bool is_idle = !has_goal(s->agent);
    s->mistake = is_idle ? NULL : find_mistake(s, &w);
    if (is_idle || s->mistake || !find_goal(&w) || !navigation->current) {
        s->agent->plan = (gft_agent_plan){0};
        const bool is_lost = !gft_is_null(s->agent->target) && !gft_ecs->alive(s->agent->target);
        return is_idle ? GFT_AGENT_IDLE
                       : (s->mistake || is_lost ? GFT_AGENT_UNREACHABLE : GFT_AGENT_WAITING);
    }
    w.self.velocity = from_above(s->character->velocity);
    w.place = queries_locate(w.self.feet);
    if (!w.place.polygon) {
        // In the air it is soon back; on ground that has no mesh it can go nowhere.
        s->agent->plan = (gft_agent_plan){0};
        return s->character->grounded ? GFT_AGENT_UNREACHABLE : GFT_AGENT_WAITING;
    }
    return follow_plan(&w, &s->velocity);
}

static void steer_range(gft_range range, void *context) {
    const steering_list *list = context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        list->items[i].status = steer(&list->items[i]);
    }
}

// It turns about the world's Y, by the angle between where it faces and where it goes.
static void face_ahead(gft_entity entity, gft_vec2 velocity, float turn_speed) {
    const gft_vec2 ahead =
        from_above(gft_quat_rotate(gft_world_pose(entity).rotation, GFT_FORWARD));
    const float most = gft_radians(turn_speed) / GFT_STEPS_PER_SECOND;
    const float angle =
        gft_atan2(ahead.y * velocity.x - ahead.x * velocity.y, gft_vec2_dot(ahead, velocity));
    gft_transform *transform = gft_abs(angle) > 1e-4f ? gft_get(entity, gft_transform) : NULL;
    if (transform) {
        const gft_quat above = gft_world_pose(gft_scene->parent(entity)).rotation;
        gft_turn(transform, gft_quat_rotate(gft_quat_inverse(above), GFT_UP),
                 gft_degrees(gft_clamp(angle, -most, most)));
    }
}

static void apply(const steering *s) {
    gft_agent *agent = s->agent;
    const bool has_changed = s->status != agent->status;
    if (s->character && (s->status != GFT_AGENT_IDLE || has_changed)) {
        gft_get(s->entity, gft_character)->move = (gft_vec3){s->velocity.x, 0, s->velocity.y};
    }
    if (agent->turn_speed > 0 && gft_vec2_length(s->velocity) > 0) {
        face_ahead(s->entity, s->velocity, agent->turn_speed);
    }
    if (s->mistake && has_changed) {
        gft_log_error("the agent %s cannot walk: %s", gft_entity_title(s->entity).text, s->mistake);
    }
    if (has_changed) {
        agent->status = s->status;
        gft_post(gft_agent_changed, s->entity, s->status);
    }
}

// The workers write only their own agents' plans, and so may read any other component.
void agents_step(void) {
    steering_list list = {.allocator = navigation->heap};
    bool ok = true;
    for (gft_block block = {0}; gft_ecs->next(navigation->agents, &block);) {
        const gft_character *characters = gft_column(&block, gft_character, 1);
        ok &= gft_array_reserve(&list, (size_t)list.count + block.count);
        for (uint32_t i = 0; ok && i < block.count; i++) {
            list.items[list.count++] = (steering){.entity = block.entities[i],
                                                  .agent = gft_get(block.entities[i], gft_agent),
                                                  .character = characters ? &characters[i] : NULL};
        }
    }
    if (!ok) {
        gft_log_error("some agents are not steered: out of memory");
    }
    if (list.count) {
        avoidance_prepare();
        ok = gft_jobs->parallel_for(list.count, AGENTS_PER_BLOCK, steer_range, &list);
    }
    for (uint32_t i = 0; ok && i < list.count; i++) {
        apply(&list.items[i]);
    }
    gft_array_free(&list);
}
