// Keeps an agent's next few corners up to date. It plans only when it has to, since two ways of
// nearly one length would otherwise take turns.
#include "walking.h"

#include <graft/hash.h>

// How far a target may move, and how much of the way to a corner may be hidden, in radii.
#define LEEWAY 0.5f

static uint64_t mesh_hash(void) {
    return gft_hash_add(navigation->current->hash, navigation->current->carving) | 1;
}

static bool has_new_order(const walk *w) {
    const gft_agent *agent = w->agent;
    return !agent->plan.mesh || !gft_same(agent->plan.target, agent->target) ||
           (gft_is_null(agent->target) &&
            gft_vec3_length(gft_vec3_sub(agent->plan.goal, w->aim.point)) != 0);
}

static bool has_strayed(const walk *w) {
    const gft_vec3 corner = w->agent->plan.corners[0];
    gft_vec3 stop;
    return !queries_walk(w->place, corner, &stop) &&
           gft_vec3_length(gft_vec3_sub(stop, corner)) > w->self.radius * LEEWAY;
}

static void make_plan(const walk *w) {
    gft_agent_plan *plan = &w->agent->plan;
    gft_vec3 points[GFT_AGENT_CORNERS + 1];
    const gft_route route =
        queries_route(w->place, w->aim.point, w->aim.contact + gft_max(w->agent->stop_distance, 0),
                      w->aim.is_prop, points, GFT_COUNT(points));
    // A search that gives up where it began has nothing more to offer.
    const bool goes_on = route.result == GFT_ROUTE_CUT && route.length > w->self.radius;
    *plan = (gft_agent_plan){.goes_on = goes_on,
                             .reaches = goes_on || route.result == GFT_ROUTE_COMPLETE,
                             .target = w->agent->target,
                             .goal = w->aim.point,
                             .mesh = mesh_hash(),
                             .least_left = plan->least_left,
                             .stalled = plan->stalled};
    for (uint32_t i = route.count > 1; i < route.count; i++) {
        plan->corners[plan->count++] = points[i];
    }
}

// Near a corner, seeing the next is enough: another agent may be standing on this one.
static bool has_passed_corner(const walk *w) {
    const gft_vec3 *corners = w->agent->plan.corners;
    const float distance = level_distance(w->self.feet, corners[0]);
    gft_vec3 stop;
    return distance <= w->agent->speed / GFT_STEPS_PER_SECOND ||
           ((w->is_due || distance < 3 * w->self.radius) &&
            queries_walk(w->place, corners[1], &stop));
}

static bool is_sound(const gft_agent_plan *plan) {
    bool sound = plan->count <= GFT_AGENT_CORNERS;
    for (uint32_t i = 0; sound && i < plan->count; i++) {
        sound = point_is_sound(plan->corners[i]);
    }
    return sound;
}

float plan_left(const walk *w) {
    const gft_agent_plan *plan = &w->agent->plan;
    float left = level_distance(w->self.feet, plan->corners[0]);
    for (uint32_t i = 1; i < plan->count; i++) {
        left += level_distance(plan->corners[i - 1], plan->corners[i]);
    }
    return left;
}

// Whether it has been overtaken by events, so that its length says nothing of progress any more.
static bool is_outdated(const walk *w) {
    const gft_agent_plan *plan = &w->agent->plan;
    if (!plan->count) {
        return w->is_due;
    }
    if (plan->goes_on && plan->count == 1) {
        return w->is_due || plan_left(w) < w->self.radius;
    }
    // One that has arrived would take the old end for the new one until its turn.
    const bool has_moved =
        gft_vec3_length(gft_vec3_sub(plan->goal, w->aim.point)) > w->self.radius * LEEWAY;
    return w->is_due
               ? has_moved || plan->mesh != mesh_hash()
               : has_moved && plan->count == 1 && plan->reaches && plan_left(w) < w->self.radius;
}

void plan_update(const walk *w) {
    gft_agent_plan *plan = &w->agent->plan;
    const bool is_new = has_new_order(w) || !is_sound(plan);
    if (is_new || is_outdated(w)) {
        make_plan(w);
        plan->least_left = plan->count ? plan_left(w) : 0;
        plan->stalled = is_new && w->agent->status != GFT_AGENT_STUCK ? 0 : plan->stalled;
    } else if (w->is_due && has_strayed(w)) {
        make_plan(w);
    }
    while (plan->count > 1 && has_passed_corner(w)) {
        memmove(plan->corners, plan->corners + 1, --plan->count * sizeof *plan->corners);
        plan->corners[plan->count] = (gft_vec3){0};
    }
}
