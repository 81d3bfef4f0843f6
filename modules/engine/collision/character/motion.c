// Collide and slide for a character. It moves sideways and up or down in separate sweeps, so that
// pressing on a steep slope never lifts it, and gravity never pulls it down a walkable one.
#include "walker.h"

enum { MAX_SWEEPS = 8 };

// A level motion that is under way.
typedef struct stride {
    gft_vec3 wish;  // what it would be with no walls
    gft_vec3 left;  // and is along them
    gft_vec3 slope; // the normal of the plane that it follows
    planes walls;
} stride;

// Where a walk has last turned at a wall.
typedef struct turning {
    gft_vec3 at;
    gft_vec3 wall; // its normal
    footing ground;
} turning;

// What has ended a way down.
typedef enum landing { LANDING_NONE, LANDING_GROUND, LANDING_WEDGE } landing;

void walker_slide(walker *w, gft_vec3 motion) {
    planes sides = {0};
    for (gft_vec3 left = motion; !is_zero(left);) {
        contact met;
        motion = gft_vec3_scale(motion, 1 - walker_sweep(w, left, &met));
        if (!met.collider) {
            return;
        }
        if (!is_walkable(w, met.normal)) {
            walker_report(w, &met);
        }
        left = planes_add(&sides, met.normal, motion);
    }
}

// How far a plane rises over a level vector.
static float rise_over(const walker *w, gft_vec3 normal, gft_vec3 level) {
    return -gft_vec3_dot(level, normal) / height_of(w, normal);
}

// Goes on along the slope, and returns whether something was hit. The length of the motion is
// measured along `surface`.
static bool stride_on(walker *w, stride *s, gft_vec3 surface, contact *met) {
    const float squared = gft_vec3_length_squared(s->left), rise = rise_over(w, surface, s->left);
    *met = (contact){0};
    if (squared > 0) {
        const gft_vec3 level = gft_vec3_scale(s->left, gft_sqrt(squared / (squared + rise * rise)));
        const float rest =
            1 -
            walker_sweep(w, gft_vec3_add_scaled(level, w->up, rise_over(w, s->slope, level)), met);
        s->wish = gft_vec3_scale(s->wish, rest);
        s->left = gft_vec3_scale(s->left, rest);
    }
    return met->collider != NULL;
}

// Whichever way a wall leans, the way on is along the line in which it meets the slope. Returns the
// level normal of that line.
static gft_vec3 level_normal(const walker *w, gft_vec3 wall, gft_vec3 slope) {
    const gft_vec3 across =
        gft_vec3_add_scaled(wall, slope, -height_of(w, wall) / height_of(w, slope));
    return gft_vec3_normalize(without(across, w->up));
}

static void turn_at_wall(walker *w, stride *s, const contact *met) {
    const gft_vec3 normal = level_normal(w, met->normal, s->slope);
    walker_report(w, met);
    s->left = without(planes_add(&s->walls, normal, s->wish), w->up);
    // Two walls meet in an upright crease, along which only rounding is left.
    if (gft_vec3_length_squared(s->left) < 1e-10f * gft_vec3_length_squared(s->wish)) {
        s->left = (gft_vec3){0};
    }
}

static void glide(walker *w, gft_vec3 motion) {
    stride s = {.wish = motion, .left = motion, .slope = w->up};
    contact met;
    for (int sweep = 0; sweep < MAX_SWEEPS && stride_on(w, &s, w->up, &met); sweep++) {
        if (is_walkable(w, met.normal)) {
            s.slope = met.normal;
        } else {
            turn_at_wall(w, &s, &met);
        }
    }
}

// Lowers the walker, and lets it slip off what it cannot stand on. With no ground it is falling.
static landing descend(walker *w, float depth, footing *found, gft_vec3 *normal) {
    planes sides = {0};
    gft_vec3 motion = gft_vec3_scale(w->up, -depth), left = motion;
    for (;;) {
        contact met;
        motion = gft_vec3_scale(motion, 1 - walker_sweep(w, left, &met));
        if (!met.collider) {
            return LANDING_NONE;
        }
        *normal = met.normal;
        if (!w->ground.collider && is_walkable(w, met.normal)) {
            *found = walker_footing(w, &met);
            return LANDING_GROUND;
        }
        if (w->ground.collider && walker_can_stand(w, &met, found)) {
            return LANDING_GROUND;
        }
        left = planes_add(&sides, met.normal, motion);
        // Steep sides hold it up together, if the crease between them is not steep itself.
        const gft_vec3 floor = gft_vec3_normalize(without(w->up, gft_vec3_normalize(left)));
        if (is_zero(left) || (sides.count > 1 && is_walkable(w, floor))) {
            const float above_feet =
                height_of(w, gft_vec3_sub(met.point, w->at)) + w->half + w->radius;
            *found = (footing){met.collider, met.point, floor, above_feet};
            return LANDING_WEDGE;
        }
    }
}

// How far a slope with this normal falls over a distance, if it is no steeper than the limit.
static float fall_over(const walker *w, float cosine, float distance) {
    cosine = gft_clamp(cosine, gft_max(w->walkable, 0.1f), 1);
    return distance * gft_sqrt(1 - cosine * cosine) / cosine;
}

// Puts the walker down on ground that is at most a step lower than where it was at `start`, or that
// has sloped away since. If there is none, it stays where it is.
static landing settle(walker *w, gft_vec3 start) {
    const gft_vec3 from = w->at;
    const float distance = gft_vec3_length(without(gft_vec3_sub(from, start), w->up));
    footing found = {0};
    gft_vec3 normal = w->up;
    const float depth = gft_max(height_of(w, gft_vec3_sub(from, start)), 0) +
                        w->character->step_height + 4 * w->slop;
    const landing result = descend(w, depth + fall_over(w, 0, distance), &found, &normal);
    const gft_vec3 way = gft_vec3_sub(w->at, from);
    if (result == LANDING_NONE ||
        -height_of(w, way) > depth + fall_over(w, height_of(w, normal), distance) ||
        gft_vec3_length(without(way, w->up)) > distance + 4 * w->slop) {
        w->at = from;
        return LANDING_NONE;
    }
    w->ground = found;
    return result;
}

// Goes up, on and down again. False, with nothing changed, if that gets it nowhere.
static bool step_up(walker *w, const stride *s, const contact *side) {
    const gft_vec3 start = w->at;
    const footing ground = w->ground;
    const gft_character reported = *w->character;
    contact met;
    walker_sweep(w, gft_vec3_scale(w->up, w->character->step_height + 4 * w->slop), &met);
    glide(w, s->wish);
    if (settle(w, start) == LANDING_GROUND &&
        gft_vec3_dot(without(gft_vec3_sub(w->at, start), w->up), side->normal) < 0) {
        return true;
    }
    w->at = start;
    w->ground = ground;
    *w->character = reported;
    return false;
}

// A leaning wall over a fold in the ground makes a corner with no second wall. True if the walker
// has slid past such a corner since `turn`, so that its next step would take it back.
static bool has_overshot(const walker *w, const turning *turn, gft_vec3 motion) {
    const gft_vec3 next = without(motion, level_normal(w, turn->wall, w->ground.surface));
    return gft_vec3_dot(next, gft_vec3_sub(w->at, turn->at)) < 0;
}

void walker_walk(walker *w, gft_vec3 motion) {
    const gft_vec3 start = w->at;
    stride s = {.wish = motion, .left = motion, .slope = w->ground.surface};
    turning turn = {0};
    contact met;
    for (int sweep = 0; sweep < MAX_SWEEPS && stride_on(w, &s, w->ground.surface, &met); sweep++) {
        const bool can_mount = walker_can_mount(w, &met);
        if (can_mount && is_walkable(w, met.normal)) {
            w->ground = walker_footing(w, &met);
            s.slope = met.normal;
        } else if (can_mount && step_up(w, &s, &met)) {
            return;
        } else {
            turn = (turning){w->at, met.normal, w->ground};
            turn_at_wall(w, &s, &met);
        }
    }
    landing result = settle(w, start);
    if (result != LANDING_NONE && turn.ground.collider && has_overshot(w, &turn, motion)) {
        w->at = turn.at;
        w->ground = turn.ground;
        result = settle(w, start);
    }
    if (result == LANDING_NONE) {
        w->ground = (footing){0};
    }
}

// False if a ceiling, or walls that lean together, have stopped it.
static bool ascend(walker *w, float height) {
    planes sides = {0};
    gft_vec3 motion = gft_vec3_scale(w->up, height), left = motion;
    for (;;) {
        contact met;
        motion = gft_vec3_scale(motion, 1 - walker_sweep(w, left, &met));
        if (!met.collider) {
            return true;
        }
        walker_report(w, &met);
        left = planes_add(&sides, met.normal, motion);
        if (height_of(w, gft_vec3_normalize(left)) < CEILING_COSINE) {
            return false;
        }
    }
}

static void fall(walker *w, float depth) {
    footing found;
    gft_vec3 normal;
    if (descend(w, depth, &found, &normal) != LANDING_NONE) {
        w->ground = found;
    }
}

void walker_find_ground(walker *w) {
    const gft_vec3 start = w->at;
    fall(w, 6 * w->slop);
    w->at = w->ground.collider ? w->at : start;
}

// It is at its highest when it goes sideways, so that it clears what its true path would.
bool walker_fly(walker *w, gft_vec3 motion) {
    const float rise = height_of(w, motion);
    const bool is_free = rise <= 0 || ascend(w, rise);
    const gft_vec3 start = w->at;
    glide(w, without(motion, w->up));
    // An edge that it has glided over must not throw it up.
    const float depth = gft_max(height_of(w, gft_vec3_sub(w->at, start)), 0) - rise;
    if (rise < 0) {
        fall(w, depth);
    }
    return is_free;
}
