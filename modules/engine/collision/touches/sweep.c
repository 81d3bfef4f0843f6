// Swept tests: finds what sliding entities passed through, which their final positions do not show.
//
// A slide may be only a trial on a copy of the transform, and what it passed may have been moving
// too. So each slide records a trail, which is tested here once everything has moved.
#include "../state.h"

#include <graft/memory.h>

#include <stdlib.h>

// A collider that has moved more than this multiple of a mover's path is left to its own sweep, or
// has been teleported. Below it, the two approach by less than the mover's thickness in a substep.
#define MAX_RELATIVE_TRAVEL 1.1f

typedef GFT_ARRAY(collision_move) move_list;

typedef struct path {
    gft_entity entity;
    gft_collider collider;
    gft_volume shape;           // as it is now
    GFT_ARRAY(gft_vec3) points; // of its centre, at even steps of time
    float length;
    gft_box bounds;
    gft_box around; // where the colliders that it may have met began
    bool complete;  // false if memory ran out
} path;

// False if it has lost its collider or its transform.
static bool read_shape(gft_entity entity, gft_collider *collider, gft_volume *shape) {
    const gft_collider *own = gft_read(entity, gft_collider);
    const gft_transform *transform = gft_read(entity, gft_transform);
    if (!own || !transform) {
        return false;
    }
    *collider = *own;
    return collision_volume_now(entity, own, transform, COLLISION_NOW, shape);
}

static float distance(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_length(gft_vec3_sub(a, b));
}

static float time_at(const path *way, uint32_t point) {
    return (float)point / (float)(way->points.count - 1);
}

// Whether the path enters `other`, which has moved by `shift` meanwhile. Writes the first overlap.
static bool enters(const path *way, gft_volume other, gft_vec3 shift, separation *overlap) {
    const gft_vec3 end = other.center;
    gft_volume own = way->shape;
    bool was_clear = false;
    for (uint32_t i = 0; i < way->points.count; i++) {
        own.center = way->points.items[i];
        other.center = gft_vec3_sub(end, gft_vec3_scale(shift, 1 - time_at(way, i)));
        *overlap = volumes_overlap(&own, &other);
        if (was_clear && overlap->gap <= 0) {
            return true;
        }
        was_clear = overlap->gap > 0;
    }
    return false;
}

static bool consider(uint64_t tag, void *context) {
    path *way = context;
    const gft_placed_collider *placed = &collision->index->placed.items[tag];
    const bool notices = (way->collider.notices & placed->layers) != 0;
    const bool is_noticed = (placed->notices & way->collider.layers) != 0;
    gft_collider collider;
    gft_volume now;
    if ((!notices && !is_noticed) || gft_same(placed->entity, way->entity) ||
        !gft_boxes_meet(way->around, placed->bounds) ||
        !read_shape(placed->entity, &collider, &now)) {
        return true;
    }
    const gft_vec3 shift = gft_vec3_sub(now.center, placed->volume.center);
    separation met;
    if (gft_vec3_length(shift) <= MAX_RELATIVE_TRAVEL * way->length &&
        gft_boxes_meet(way->bounds, gft_box_union(volume_bounds(&now), placed->bounds)) &&
        enters(way, now, shift, &met)) {
        way->complete &=
            collision_add_pass((gft_touch_began){way->entity, placed->entity, met.normal, -met.gap},
                               notices, is_noticed);
    }
    return true;
}

// Walks back from the entity's position, and empties each move that it did not continue from.
static void drop_trial_moves(collision_move *moves, uint32_t count, gft_vec3 position) {
    for (uint32_t i = count; i-- > 0;) {
        if (distance(position, moves[i].to) < distance(moves[i].from, moves[i].to) / 2) {
            position = moves[i].from;
        } else {
            moves[i].count = 0;
        }
    }
}

static void join_points(path *way, const collision_move *moves, uint32_t count) {
    way->points.count = 0;
    for (const collision_move *move = moves; move < moves + count; move++) {
        const gft_vec3 *points = collision->index->trails.items[move->worker].points.items;
        for (uint32_t i = way->points.count ? 1 : 0; i < move->count; i++) {
            way->complete &= gft_array_push(&way->points, points[move->first + i]);
        }
    }
}

// What else has moved the entity, such as its parent, is spread evenly over the path.
static void measure(path *way) {
    const gft_vec3 drift = gft_vec3_sub(way->shape.center, gft_array_last(&way->points));
    gft_vec3 *points = way->points.items;
    gft_volume shape = way->shape;
    way->length = 0;
    way->bounds = gft_box_empty();
    for (uint32_t i = 0; i < way->points.count; i++) {
        shape.center = points[i] = gft_vec3_add(points[i], gft_vec3_scale(drift, time_at(way, i)));
        way->length += i ? distance(points[i - 1], points[i]) : 0;
        way->bounds = gft_box_union(way->bounds, volume_bounds(&shape));
    }
}

// The moves are those of one entity, in order.
static void sweep_entity(path *way, collision_move *moves, uint32_t count) {
    way->entity = moves->entity;
    if (!read_shape(way->entity, &way->collider, &way->shape)) {
        return;
    }
    drop_trial_moves(moves, count, gft_read(way->entity, gft_transform)->position);
    join_points(way, moves, count);
    if (way->points.count < 2) {
        return;
    }
    measure(way);
    way->around = gft_box_pad(way->bounds, MAX_RELATIVE_TRAVEL * way->length);
    collision_in_box(COLLISION_SOLIDS, way->around, GFT_ALL_LAYERS, consider, way);
    collision_in_box(COLLISION_TRIGGERS, way->around, GFT_ALL_LAYERS, consider, way);
}

static int order_moves(const void *left, const void *right) {
    const collision_move *a = left, *b = right;
    const bool same_entity = gft_same(a->entity, b->entity);
    const uint64_t first = same_entity ? a->order : collision_rank(a->entity);
    const uint64_t second = same_entity ? b->order : collision_rank(b->entity);
    return (first > second) - (first < second);
}

typedef enum trail_pass { ADD_TRAVEL, TAKE_MOVES, CLEAR_TRAVEL } trail_pass;

// Collects the moves of the entities that have gone at least `least_travel`. False if memory ran
// out.
static bool gather_moves(move_list *moves, uint64_t least_travel) {
    const collision_index *index = collision->index;
    bool complete = true;
    for (trail_pass pass = ADD_TRAVEL; pass <= CLEAR_TRAVEL; pass++) {
        for (uint32_t worker = 0; worker < index->trails.count; worker++) {
            const collision_trail *trail = &index->trails.items[worker];
            for (uint32_t i = 0; i < trail->moves.count; i++) {
                const collision_move *move = &trail->moves.items[i];
                collision_entry *entry = collision_placed_of(move->entity)
                                             ? collision_entry_at(move->entity.index)
                                             : NULL;
                if (pass == TAKE_MOVES && (!entry || entry->travel >= least_travel)) {
                    complete &= gft_array_push(moves, *move);
                } else if (pass != TAKE_MOVES && entry) {
                    entry->travel = pass == ADD_TRAVEL ? entry->travel + move->travel : 0;
                }
            }
        }
    }
    return complete;
}

bool collision_clear_trails(void) {
    collision_index *index = collision->index;
    bool complete = true;
    for (uint32_t worker = 0; worker < index->trails.count; worker++) {
        collision_trail *trail = &index->trails.items[worker];
        complete &= !trail->out_of_memory;
        trail->moves.count = trail->points.count = 0;
        trail->out_of_memory = false;
    }
    index->move_count = 0;
    return complete;
}

void collision_sweep(bool ends_step) {
    if (collision->index->move_count == 0) {
        return;
    }
    move_list moves = {.allocator = gft_memory->frame()};
    path way = {.points.allocator = moves.allocator};
    way.complete = gather_moves(&moves, ends_step ? COLLISION_SUBSTEP : 0);
    if (moves.count) {
        qsort(moves.items, moves.count, sizeof *moves.items, order_moves);
    }
    for (uint32_t begin = 0, end = 0; begin < moves.count; begin = end) {
        while (end < moves.count && gft_same(moves.items[end].entity, moves.items[begin].entity)) {
            end++;
        }
        sweep_entity(&way, moves.items + begin, end - begin);
    }
    collision->passes.count =
        collision_sort_touches(collision->passes.items, collision->passes.count);
    if (!collision_clear_trails() || !way.complete) {
        gft_log_error("touches along a slide may be missed: out of memory");
    }
}
