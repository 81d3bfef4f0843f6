// Decides what a character can stand on and step onto. The normal of a round capsule's contact with
// an edge says little about either, so short rays look at the surfaces around it.
#include "walker.h"

// What a ray has found.
typedef struct probe {
    bool is_hit;
    bool is_walkable;
    float height;
    gft_vec3 normal;
} probe;

static probe cast_probe(const walker *w, gft_vec3 from, gft_vec3 direction, float reach) {
    const gft_ray ray = {gft_vec3_add(w->origin, from), direction, reach};
    const gft_filter filter = {.mask = w->character->mask, .ignore = w->pawn->entity};
    gft_contact found;
    if (!collision_cast_ray(&ray, filter, &found, 1)) {
        return (probe){0};
    }
    found.normal.z = w->is_flat && gft_abs(found.normal.z) < 1e-4f ? 0 : found.normal.z;
    return (probe){true, is_walkable(w, found.normal),
                   height_of(w, from) + found.distance * height_of(w, direction), found.normal};
}

// The level direction from the capsule's axis to the contact.
static gft_vec3 inwards(const walker *w, const contact *c) {
    return gft_vec3_normalize(without(gft_vec3_negate(c->normal), w->up));
}

// How far to either side of an edge the rays look.
static float edge_margin(const walker *w) {
    return 8 * w->slop;
}

// Looks down from just above the contact to `depth` below it, at `distance` beyond it.
static probe look_down(const walker *w, const contact *c, float distance, float depth) {
    const float above = 3 * edge_margin(w);
    const gft_vec3 from =
        gft_vec3_add_scaled(gft_vec3_add_scaled(c->point, inwards(w, c), distance), w->up, above);
    return cast_probe(w, from, gft_vec3_negate(w->up), above + depth);
}

// The surface just beyond the contact.
static probe top_of(const walker *w, const contact *c) {
    if (is_walkable(w, c->face)) {
        return (probe){true, true, height_of(w, c->point), c->face};
    }
    return look_down(w, c, edge_margin(w), 3 * edge_margin(w));
}

// The surface at the foot of the contact, if that is no more than a step down.
static probe foot_of(const walker *w, const contact *c) {
    return look_down(w, c, -edge_margin(w), w->character->step_height + 2 * edge_margin(w));
}

// The height that a step at the contact is measured from.
static float base_of(const walker *w, const contact *c) {
    const footing *ground = &w->ground;
    const float level = height_of(w, ground->point) - ground->climbed;
    const float rise =
        -gft_vec3_dot(without(ground->surface, w->up), gft_vec3_sub(c->point, ground->point)) /
        height_of(w, ground->surface);
    if (gft_abs(rise) <= w->slop) {
        return level;
    }
    // A slope may or may not go on up to the step.
    const probe foot = foot_of(w, c);
    return foot.is_walkable ? gft_min(foot.height + edge_margin(w), level + gft_max(rise, 0))
                            : level + gft_min(rise, 0);
}

// A steep contact is part of a step if the way is free at the height of the highest step: as far as
// its side could lean, and then for a narrow tread.
static bool is_step(const walker *w, const contact *c, const probe *top) {
    const float step = w->character->step_height, lean = height_of(w, c->normal);
    const float room = base_of(w, c) + step + 2 * w->slop - height_of(w, c->point);
    if (step <= 0 || room < 0 || lean < -0.1f) {
        return false;
    }
    const float side = gft_vec3_length(without(c->normal, w->up));
    const float run = top->is_walkable ? 0 : room * gft_max(lean, 0) / side;
    const float back = side * w->radius, tread = gft_min(w->radius, step) / 4;
    const gft_vec3 ahead = inwards(w, c);
    const probe way =
        cast_probe(w, gft_vec3_add_scaled(gft_vec3_add_scaled(c->point, w->up, room), ahead, -back),
                   ahead, back + run + tread);
    return !way.is_hit || way.is_walkable;
}

// A wide capsule meets even a high edge at a gentle angle.
static bool is_within_a_step(const walker *w, const contact *c) {
    const float rise = height_of(w, gft_vec3_sub(c->point, w->ground.point)) + w->ground.climbed;
    return !is_zero(c->face) || rise <= w->character->step_height + 2 * w->slop ||
           foot_of(w, c).is_hit;
}

footing walker_footing(const walker *w, const contact *c) {
    const probe top = top_of(w, c);
    return (footing){c->collider, c->point, top.is_walkable ? top.normal : c->normal, 0};
}

bool walker_can_mount(const walker *w, const contact *c) {
    if (is_walkable(w, c->normal)) {
        return is_within_a_step(w, c);
    }
    const probe top = top_of(w, c);
    return is_step(w, c, &top);
}

// It keeps to the side of a step while it climbs that, or has a floor below. So it can stop halfway
// up a stair, but does not hang from the edge of a cliff.
static bool is_held(const walker *w, const contact *c) {
    const float to_axis = w->radius * gft_vec3_length(without(c->normal, w->up));
    return gft_vec3_dot(w->character->move, inwards(w, c)) > 0 || foot_of(w, c).is_walkable ||
           look_down(w, c, -to_axis, w->character->step_height + 2 * w->slop).is_walkable;
}

bool walker_can_stand(const walker *w, const contact *c, footing *found) {
    if (is_walkable(w, c->normal)) {
        *found = walker_footing(w, c);
        return is_within_a_step(w, c);
    }
    const probe top = top_of(w, c);
    const float climbed = height_of(w, gft_vec3_sub(c->point, w->ground.point)) + w->ground.climbed;
    *found = top.is_walkable ? (footing){c->collider, c->point, top.normal, 0}
                             : (footing){c->collider, c->point, w->up, climbed};
    return is_step(w, c, &top) && is_held(w, c);
}
