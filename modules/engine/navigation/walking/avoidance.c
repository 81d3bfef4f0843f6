// Steers round characters and moving obstacles, by trying velocities and weighing how soon each
// would run into something. The soonest does not depend on the order in which neighbours are met.
#include "walking.h"

#include <stdlib.h>

#define HORIZON 1.0f   // the seconds that an agent looks ahead
#define CLEARANCE 1.1f // that it keeps, as a multiple of its radius
#define CROWD_RADII 12 // how far a crowd round a goal is taken to reach, in an agent's radii
#define NEVER 1e9f

// The velocities that are tried lie this many degrees apart, to either side of the wanted one.
enum { TURN_DEGREES = 20, TURNS = 7, MAX_NEIGHBOURS = 24 };

// Something near an agent, in the agent's terms: a disc, or if it has an axis a rectangle. The
// agent's own radius has been added to it.
typedef struct neighbour {
    gft_vec2 offset;
    gft_vec2 velocity;
    gft_vec2 half; // a disc's radius is its X
    gft_vec2 axis;
    float gap; // about how far away its outline is
} neighbour;

typedef struct neighbours {
    neighbour items[MAX_NEIGHBOURS];
    uint32_t count;
} neighbours;

bool walker_of(gft_entity entity, navigation_walker *walker) {
    const gft_placed_collider *collider = collider_of(entity);
    if (!collider) {
        return false;
    }
    const gft_vec3 center = gft_box_center(collider->bounds), size = gft_box_size(collider->bounds);
    *walker = (navigation_walker){.entity = entity,
                                  .feet = {center.x, collider->bounds.min.y, center.z},
                                  .radius = gft_max(size.x, size.z) / 2,
                                  .height = size.y};
    return point_is_sound(walker->feet);
}

static int compare_walkers(const void *a, const void *b) {
    const navigation_walker *first = a, *second = b;
    return first->feet.x != second->feet.x ? (first->feet.x < second->feet.x ? -1 : 1)
                                           : (first->entity.index < second->entity.index ? -1 : 1);
}

void avoidance_prepare(void) {
    navigation->walkers.count = 0;
    navigation->widest_walker = 0;
    bool ok = true;
    for (gft_block block = {0}; gft_ecs->next(navigation->characters, &block);) {
        const gft_character *characters = gft_column(&block, gft_character, 0);
        for (uint32_t i = 0; ok && i < block.count; i++) {
            navigation_walker walker;
            if (walker_of(block.entities[i], &walker)) {
                walker.velocity = from_above(characters[i].velocity);
                navigation->widest_walker = gft_max(navigation->widest_walker, walker.radius);
                ok = gft_array_push(&navigation->walkers, walker);
            }
        }
    }
    if (!ok) {
        gft_log_error("agents overlook some characters: out of memory");
    }
    if (navigation->walkers.count) {
        qsort(navigation->walkers.items, navigation->walkers.count, sizeof(navigation_walker),
              compare_walkers);
    }
}

// With no room left, it takes the place of the furthest.
static void add_neighbour(neighbours *around, neighbour added, float range) {
    if (added.gap > range) {
        return;
    }
    if (around->count < MAX_NEIGHBOURS) {
        around->items[around->count++] = added;
        return;
    }
    neighbour *furthest = around->items;
    for (uint32_t i = 1; i < MAX_NEIGHBOURS; i++) {
        furthest = around->items[i].gap > furthest->gap ? &around->items[i] : furthest;
    }
    *furthest = added.gap < furthest->gap ? added : *furthest;
}

static bool is_in_the_way(const walk *w, gft_entity other, float bottom, float top) {
    return !gft_same(other, w->self.entity) && !gft_same(other, w->agent->target) &&
           top > w->self.feet.y && bottom < w->self.feet.y + w->self.height;
}

static void find_walkers(const walk *w, float range, neighbours *around) {
    const navigation_walker *walkers = navigation->walkers.items;
    const float own = w->self.radius * CLEARANCE, reach = range + own + navigation->widest_walker;
    uint32_t first = 0;
    for (uint32_t end = navigation->walkers.count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (walkers[middle].feet.x < w->self.feet.x - reach) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (uint32_t i = first;
         i < navigation->walkers.count && walkers[i].feet.x <= w->self.feet.x + reach; i++) {
        const navigation_walker *other = &walkers[i];
        const gft_vec2 offset = from_above(gft_vec3_sub(other->feet, w->self.feet));
        if (gft_abs(offset.y) <= reach &&
            is_in_the_way(w, other->entity, other->feet.y, other->feet.y + other->height)) {
            const neighbour disc = {.offset = offset,
                                    .velocity = other->velocity,
                                    .half.x = own + other->radius,
                                    .gap = gft_vec2_length(offset) - own - other->radius};
            add_neighbour(around, disc, range);
        }
    }
}

static void find_movers(const walk *w, float range, neighbours *around) {
    const float own = w->self.radius * CLEARANCE;
    for (uint32_t i = 0; i < navigation->movers.count; i++) {
        const navigation_mover *mover = &navigation->movers.items[i];
        const gft_footprint *box = &mover->footprint;
        if (is_in_the_way(w, mover->entity, box->center.y - box->half.y,
                          box->center.y + box->half.y)) {
            neighbour rectangle = {.offset = from_above(gft_vec3_sub(box->center, w->self.feet)),
                                   .velocity = mover->velocity,
                                   .half = {box->half.x + own, box->half.z + own},
                                   .axis = box->axis};
            rectangle.gap = gft_vec2_length(rectangle.offset) - gft_vec2_length(rectangle.half);
            add_neighbour(around, rectangle, range);
        }
    }
}

// From within, only going further in counts as running into it.
static float time_to_disc(const neighbour *disc, gft_vec2 velocity) {
    const float closing = gft_vec2_dot(disc->offset, velocity);
    const float outside = gft_vec2_dot(disc->offset, disc->offset) - disc->half.x * disc->half.x;
    const float root = closing * closing - gft_vec2_dot(velocity, velocity) * outside;
    return closing <= 0 || root <= 0 ? NEVER : gft_max(outside / (closing + gft_sqrt(root)), 0);
}

static float time_to_rectangle(const neighbour *box, gft_vec2 velocity) {
    const gft_vec2 axes[2] = {box->axis, {-box->axis.y, box->axis.x}};
    const float halves[2] = {box->half.x, box->half.y};
    float enters = 0, leaves = NEVER, least_depth = NEVER;
    bool goes_deeper = false;
    for (int i = 0; i < 2; i++) {
        const float offset = gft_vec2_dot(box->offset, axes[i]);
        const float speed = gft_vec2_dot(velocity, axes[i]), depth = halves[i] - gft_abs(offset);
        goes_deeper = depth < least_depth ? offset * speed > 0 : goes_deeper;
        least_depth = gft_min(least_depth, depth);
        if (speed != 0) {
            enters = gft_max(enters, offset / speed - halves[i] / gft_abs(speed));
            leaves = gft_min(leaves, offset / speed + halves[i] / gft_abs(speed));
        } else if (depth <= 0) {
            return NEVER;
        }
    }
    return (least_depth > 0 ? goes_deeper : enters < leaves) ? enters : NEVER;
}

// From 0, if the velocity runs into nothing within the horizon, to 1 if it does at once.
static float danger_of(const neighbours *around, gft_vec2 velocity, float horizon) {
    float soonest = horizon;
    for (uint32_t i = 0; i < around->count; i++) {
        const neighbour *other = &around->items[i];
        const gft_vec2 relative = gft_vec2_sub(velocity, other->velocity);
        const bool is_disc = other->axis.x == 0 && other->axis.y == 0;
        soonest = gft_min(soonest, is_disc ? time_to_disc(other, relative)
                                           : time_to_rectangle(other, relative));
    }
    return 1 - soonest / horizon;
}

// Going aside is better than standing, and keeping to a side is better than changing it.
static float cost_of(const walk *w, gft_vec2 velocity, gft_vec2 wanted) {
    const float speed = gft_vec2_length(wanted);
    const float change = gft_vec2_length(gft_vec2_sub(velocity, w->self.velocity));
    return 1 - gft_vec2_dot(velocity, wanted) / (speed * speed) +
           0.6f * (1 - gft_vec2_length(velocity) / speed) + 0.3f * change / speed;
}

static bool stays_on_mesh(const walk *w, gft_vec2 direction) {
    const gft_vec3 ahead = {direction.x, 0, direction.y};
    gft_vec3 stop;
    return queries_walk(
        w->place, gft_vec3_add(w->place.point, gft_vec3_scale(ahead, w->self.radius / 2)), &stop);
}

static gft_vec2 turned_right(gft_vec2 v, float degrees) {
    const float cosine = gft_cos(gft_radians(degrees)), sine = gft_sin(gft_radians(degrees));
    return (gft_vec2){v.x * cosine - v.y * sine, v.x * sine + v.y * cosine};
}

// One that is held up bears further and further right, which turns a jam into a roundabout. Once it
// is stuck it tries each side in turn.
static gft_vec2 bear_aside(const walk *w, gft_vec2 wanted) {
    const uint32_t stalled = w->agent->plan.stalled, attempt = stalled / STUCK_STEPS;
    const float degrees = gft_min(4 * (float)(stalled % STUCK_STEPS), 70);
    return turned_right(wanted, attempt % 2 ? -degrees : degrees);
}

gft_vec2 avoidance_steer(const walk *w, gft_vec2 wanted, float left) {
    const float speed = gft_vec2_length(wanted);
    const float horizon = gft_clamp(left / speed, 1.0f / GFT_STEPS_PER_SECOND, HORIZON);
    neighbours around;
    around.count = 0;
    find_walkers(w, 2 * speed * horizon, &around); // the other may come as fast
    find_movers(w, 2 * speed * horizon, &around);
    if (danger_of(&around, wanted, horizon) == 0) {
        return wanted;
    }
    if (w->agent->plan.stalled >= STUCK_STEPS && w->agent->plan.count == 1 &&
        left < CROWD_RADII * w->self.radius) {
        return (gft_vec2){0}; // or a crowd would circle its goal for ever
    }
    wanted = bear_aside(w, wanted);
    const float caution = 3;
    gft_vec2 best = {0};
    float least = cost_of(w, best, wanted) + caution * danger_of(&around, best, horizon);
    // A turn to the left costs a little more, so two that meet head on both keep to the right.
    for (int i = 0; i <= 2 * TURNS; i++) {
        const int turn = i % 2 ? (i + 1) / 2 : -i / 2;
        const gft_vec2 full = turned_right(wanted, (float)(turn * TURN_DEGREES));
        for (int halved = 0; halved < 2; halved++) {
            const gft_vec2 velocity = gft_vec2_scale(full, halved ? 0.5f : 1);
            float cost = cost_of(w, velocity, wanted) + (turn < 0 ? 0.02f : 0);
            cost += cost < least ? caution * danger_of(&around, velocity, horizon) : 0;
            if (cost < least && stays_on_mesh(w, gft_vec2_scale(full, 1 / speed))) {
                least = cost;
                best = velocity;
            }
        }
    }
    return best;
}
