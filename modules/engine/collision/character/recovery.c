// Gets a character out of what it overlaps: what has moved into it, or what it was put into.
#include "walker.h"

enum { MAX_PUSHES = 8, RISES_PER_HEIGHT = 8 };

// As a share of the radius: how far a one-way surface may have risen into a falling character, and
// how far a dynamic body may sink into one.
#define SHALLOW 0.25f

static bool pushes(const walker *w, const obstacle *o, const contact *c) {
    const bool is_shallow = c->gap > -SHALLOW * w->radius;
    if (o->is_one_way) {
        return is_shallow && walker_is_stopped(w, o, c) &&
               (w->ground.collider || gft_vec3_dot(w->character->momentum, c->normal) <= 0);
    }
    // The solver allows some overlap. To give way to that would let any ball roll it downhill.
    return o->collider->mobility != GFT_MOBILITY_DYNAMIC || !is_shallow ||
           is_walkable(w, c->normal);
}

// It has no collider if the walker is free. The deepest comes first because that is never a seam.
static contact deepest_overlap(walker *w) {
    const gft_box box = walker_bounds(w);
    contact deepest = {.gap = -2 * w->slop};
    walker_cover(w, box, w->radius / 2);
    for (uint32_t i = 0; i < w->obstacles.count; i++) {
        const obstacle *o = &w->obstacles.items[i];
        if (gft_boxes_meet(box, o->bounds) && least_gap(o, w->at) < deepest.gap) {
            const contact c = walker_measure(w, o, w->at);
            deepest = c.gap < deepest.gap && pushes(w, o, &c) ? c : deepest;
        }
    }
    return deepest;
}

// Looks for a free place up to `limit` above, and comes down from there as far as it can.
static bool rise_out(walker *w, float limit) {
    const gft_vec3 start = w->at;
    const float rise = 2 * (w->half + w->radius) / RISES_PER_HEIGHT;
    for (int i = 1; (float)(i - 1) * rise < limit; i++) {
        w->at = gft_vec3_add_scaled(start, w->up, (float)i * rise);
        if (!deepest_overlap(w).collider) {
            contact met;
            walker_sweep(w, gft_vec3_scale(w->up, -rise), &met);
            return true;
        }
    }
    w->at = start;
    return false;
}

// It slides, and so is never pushed into or through something else.
static void push_out(walker *w, const contact *c) {
    const gft_vec3 start = w->at;
    // Ground pushes straight up, or what stands on a slope would creep down it.
    const bool lifts = is_walkable(w, c->normal) && !is_zero(w->character->gravity) &&
                       -c->gap < w->radius * height_of(w, c->normal);
    walker_slide(w, lifts ? gft_vec3_scale(w->up, -c->gap / height_of(w, c->normal))
                          : gft_vec3_scale(c->normal, -c->gap));
    // Out of a wedge the way is longer than the overlap is deep.
    const gft_vec3 way = gft_vec3_sub(w->at, start);
    const float gained = gft_vec3_dot(way, c->normal), length = gft_vec3_length(way);
    if (gained > 0.02f * length && -c->gap - gained > w->slop) {
        walker_slide(w, gft_vec3_scale(way, gft_min(-c->gap / gained - 1, w->radius / length)));
    }
}

// The way out of a floor that is thin or made of tiles cannot be told once it reaches the core.
static bool is_buried(const walker *w, const contact *c) {
    return c->collider && !w->ground.collider && c->gap <= -0.99f * w->radius &&
           !is_zero(w->character->gravity) && !gft_read(c->collider->entity, gft_character);
}

void walker_recover(walker *w) {
    contact c = deepest_overlap(w);
    if (is_buried(w, &c) && rise_out(w, w->half + 2 * w->radius)) {
        return;
    }
    for (int push = 0; push < MAX_PUSHES && c.collider; push++) {
        const gft_vec3 before = w->at;
        push_out(w, &c);
        if (is_zero(gft_vec3_sub(w->at, before))) {
            break;
        }
        c = deepest_overlap(w);
    }
    if (is_buried(w, &c)) {
        rise_out(w, 8 * (w->half + w->radius));
    }
}
