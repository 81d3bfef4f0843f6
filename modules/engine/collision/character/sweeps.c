// Moves a character in a straight line until it hits something, and finds the way on from there.
#include "walker.h"

enum { MAX_ADVANCES = 24 };

// Finds when the capsule touches the obstacle, if that is before `*time`. The gap from a convex
// shape is a convex function of time, so Newton's method never oversteps. What the capsule would
// only graze is no hit: that is why it does not catch on the seams of a floor or a wall.
static bool cast(const walker *w, const obstacle *o, gft_vec3 motion, float *time, contact *met) {
    contact c = walker_measure(w, o, w->at), first = {0};
    if (o->is_one_way && c.gap < -4 * w->slop) {
        return false;
    }
    const float near = 0.05f * w->slop, deepest = gft_min(-w->slop, c.gap - near);
    float now = 0, touched = 0;
    for (int round = 0;; round++) {
        const float closing = -gft_vec3_dot(motion, c.normal);
        if (!(c.gap - closing * (1 - now) < deepest) || !(closing > 0)) {
            return false;
        }
        if (!first.collider && (c.gap <= near || round == MAX_ADVANCES)) {
            first = c;
            touched = now;
        }
        if (c.gap <= deepest + 2 * near || round == MAX_ADVANCES) {
            break;
        }
        now += (first.collider ? c.gap - deepest : c.gap) / closing;
        if (!first.collider && now >= *time) {
            return false;
        }
        c = walker_measure(w, o, gft_vec3_add_scaled(w->at, motion, now));
    }
    if (!walker_is_stopped(w, o, &first) ||
        (met->collider && touched == *time && first.gap >= met->gap)) {
        return false;
    }
    *time = touched;
    *met = first;
    return true;
}

// Whether the capsule stays on one side of a triangle's plane, or reaches it only after `time`.
static bool is_clear_of_plane(const walker *w, const obstacle *o, gft_vec3 motion, float time) {
    const float distance = gft_vec3_dot(o->normal, w->at) - o->offset;
    const float gap = gft_abs(distance) - o->clearance,
                closing = gft_vec3_dot(o->normal, motion) * (distance < 0 ? 1.0f : -1.0f);
    return gap >= -w->slop && (gap - closing >= -w->slop || gap - closing * time > w->slop);
}

float walker_sweep(walker *w, gft_vec3 motion, contact *met) {
    const gft_box path = gft_box_sweep(walker_bounds(w), motion);
    walker_cover(w, path, w->radius / 2);
    float time = 1;
    *met = (contact){0};
    for (uint32_t i = 0; i < w->obstacles.count; i++) {
        const obstacle *o = &w->obstacles.items[i];
        if (gft_boxes_meet(path, o->bounds) &&
            !(o->is_triangle && is_clear_of_plane(w, o, motion, time))) {
            cast(w, o, motion, &time, met);
        }
    }
    w->at = gft_vec3_add_scaled(w->at, motion, time);
    return time;
}

static bool is_allowed(const planes *p, gft_vec3 motion) {
    const float rounding = -1e-4f * gft_vec3_length(motion);
    for (uint32_t i = 0; i < p->count; i++) {
        if (gft_vec3_dot(motion, p->normals[i]) < rounding) {
            return false;
        }
    }
    return true;
}

gft_vec3 planes_add(planes *p, gft_vec3 normal, gft_vec3 motion) {
    if (p->count == GFT_COUNT(p->normals)) {
        return (gft_vec3){0};
    }
    const gft_vec3 along = without(motion, normal);
    gft_vec3 left = along;
    bool is_found = is_allowed(p, left);
    for (uint32_t i = 0; i < p->count && !is_found; i++) {
        const gft_vec3 crease = gft_vec3_normalize(gft_vec3_cross(normal, p->normals[i]));
        left = gft_vec3_scale(crease, gft_vec3_dot(motion, crease));
        is_found = gft_vec3_dot(along, p->normals[i]) < 0 && is_allowed(p, left);
    }
    p->normals[p->count++] = normal;
    // What rounding leaves of a motion that is straight into a plane has no meaningful direction.
    return is_found && gft_vec3_length_squared(left) > 1e-10f * gft_vec3_length_squared(motion)
               ? left
               : (gft_vec3){0};
}
