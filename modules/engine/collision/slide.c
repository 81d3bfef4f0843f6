// Collide and slide: moves a collider in substeps that are too short to tunnel through anything,
// and resolves penetration after each.
#include "state.h"

enum { MAX_SUBSTEPS = 1 << 16, MAX_PUSHES = 4 };

#define MIN_GROUND_NORMAL_Y 0.7071f // 45 degrees
#define SKIN 1e-4f // the overlap that a slide leaves, so that a resting contact persists

typedef struct mover {
    gft_volume shape;
    gft_box bounds; // of the shape
    gft_vec3 substep;
    gft_entity self;
    uint32_t mask;
    bool level_only;     // walls are passed over
    gft_entity obstacle; // the one that it is deepest in
    separation overlap;
    gft_slide result;
} mover;

static float upwards(gft_vec3 normal) {
    return normal.y * collision_up().y;
}

static bool is_level(gft_vec3 normal) {
    return gft_abs(normal.y) >= MIN_GROUND_NORMAL_Y;
}

// A one-way surface stops only what was on its solid side before this substep.
static bool is_stopped(const mover *m, gft_vec3 one_way, separation overlap) {
    return gft_vec3_length_squared(one_way) == 0 ||
           (one_way_faces(one_way, overlap.normal) &&
            -overlap.gap <= 3 * SKIN - 1.01f * gft_vec3_dot(m->substep, overlap.normal));
}

static bool keep_deepest(uint64_t tag, void *context) {
    mover *m = context;
    const gft_placed_collider *other = collision_live_collider(tag);
    if (other && !gft_same(other->entity, m->self) && gft_boxes_meet(m->bounds, other->bounds)) {
        const separation overlap = volumes_overlap(&m->shape, &other->volume);
        if (-overlap.gap >= 2 * SKIN && (!m->level_only || is_level(overlap.normal)) &&
            is_stopped(m, other->surface.one_way, overlap) &&
            collision_is_better(-overlap.gap, other->entity, -m->overlap.gap, m->obstacle)) {
            m->obstacle = other->entity;
            m->overlap = overlap;
        }
    }
    return true;
}

static void report_obstacle(mover *m) {
    gft_slide *result = &m->result;
    const gft_vec3 normal = m->overlap.normal;
    const bool is_ground = upwards(normal) >= MIN_GROUND_NORMAL_Y;
    const bool hides_floor = !is_level(normal) && result->normal.y <= -MIN_GROUND_NORMAL_Y;
    *(is_level(normal) ? &result->floor : &result->wall) = m->obstacle;
    result->grounded = result->grounded || is_ground;
    if (!hides_floor && !(m->level_only && normal.y >= MIN_GROUND_NORMAL_Y)) {
        result->other = m->obstacle;
        result->normal = normal;
    }
}

// False if nothing is in the way.
static bool push_out_of_deepest(mover *m, bool level_only) {
    m->level_only = level_only;
    m->obstacle = (gft_entity){0};
    m->bounds = volume_bounds(&m->shape);
    collision_in_box(COLLISION_SOLIDS, m->bounds, m->mask, keep_deepest, m);
    if (gft_is_null(m->obstacle)) {
        return false;
    }
    // Ground pushes straight up, or what stands on a slope would creep down it.
    const gft_vec3 normal = m->overlap.normal;
    const float depth = -m->overlap.gap - SKIN;
    m->shape.center = gft_vec3_add(m->shape.center, upwards(normal) >= MIN_GROUND_NORMAL_Y
                                                        ? gft_vec3_make(0, depth / normal.y, 0)
                                                        : gft_vec3_scale(normal, depth));
    report_obstacle(m);
    return true;
}

static void push_out(mover *m) {
    for (int push = 0; push < MAX_PUSHES; push++) {
        if (!push_out_of_deepest(m, false)) {
            return;
        }
    }
    // The walls of a sharp corner push it back and forth, and can use up every iteration.
    push_out_of_deepest(m, true);
}

// Adds a move to this worker's trail, with room for its points. NULL if none is kept.
static collision_move *begin_move(gft_entity entity, uint32_t point_count) {
    collision_index *index = collision->index;
    const uint32_t worker = gft_jobs->worker();
    if (worker >= index->trails.count) {
        return NULL;
    }
    collision_trail *trail = &index->trails.items[worker];
    const collision_move move = {
        .entity = entity,
        .order = atomic_fetch_add_explicit(&index->move_count, 1, memory_order_relaxed),
        .worker = worker,
        .first = trail->points.count};
    if (!gft_array_resize(&trail->points, (size_t)move.first + point_count) ||
        !gft_array_push(&trail->moves, move)) {
        trail->out_of_memory = true;
        return NULL;
    }
    return &gft_array_last(&trail->moves);
}

static void add_point(collision_move *move, gft_vec3 point) {
    if (move) {
        collision->index->trails.items[move->worker].points.items[move->first + move->count++] =
            point;
    }
}

// Returns the move that it has left in the trail, or NULL.
static collision_move *move_in_substeps(mover *m, gft_vec3 motion) {
    const float length = gft_vec3_length(motion);
    const float longest = gft_max(volume_thinnest(&m->shape, motion), 0.001f) * 0.9f;
    const float travel = gft_min(length / longest, MAX_SUBSTEPS);
    const uint32_t substeps = (uint32_t)gft_min(travel + 1, MAX_SUBSTEPS);
    m->substep = gft_vec3_scale(motion, length > longest * MAX_SUBSTEPS ? longest / length
                                                                        : 1 / (float)substeps);
    collision_move *move = begin_move(m->self, substeps + 1);
    add_point(move, m->shape.center);
    for (uint32_t i = 0; i < substeps; i++) {
        m->shape.center = gft_vec3_add(m->shape.center, m->substep);
        push_out(m);
        add_point(move, m->shape.center);
    }
    if (move) {
        move->travel = (uint32_t)(travel * COLLISION_SUBSTEP);
    }
    return move;
}

static collision_move *slide_root(mover *m, gft_transform *transform, gft_vec3 motion) {
    const gft_vec3 offset = gft_vec3_sub(transform->position, m->shape.center);
    collision_move *move = move_in_substeps(m, motion);
    transform->position = gft_vec3_add(m->shape.center, offset);
    return move;
}

static collision_move *slide_child(mover *m, gft_transform *transform, gft_vec3 motion,
                                   collision_moment moment) {
    gft_affine from_world = collision_parent_matrix(gft_scene->parent(m->self), moment);
    if (!gft_affine_invert(&from_world, &from_world)) {
        return NULL;
    }
    const gft_vec3 start = m->shape.center;
    collision_move *move = move_in_substeps(m, motion);
    transform->position =
        gft_vec3_add(transform->position,
                     gft_affine_direction(&from_world, gft_vec3_sub(m->shape.center, start)));
    return move;
}

// It uses the parent's transform as of the last refresh, as queries do. If the parent was set since
// then, a parallel loop cannot move the entity, because other workers may be writing that
// transform.
gft_slide collision_slide(gft_entity entity, gft_transform *transform, gft_vec3 motion,
                          uint32_t mask) {
    mover m = {.self = entity, .mask = mask};
    const bool is_placed = collision_placed_of(entity) != NULL;
    const gft_collider *collider = is_placed ? &collision_entry_at(entity.index)->collider
                                   : gft_jobs->in_loop() ? NULL
                                                         : gft_read(entity, gft_collider);
    const gft_entity parent = gft_scene->parent(entity);
    const bool is_known =
        gft_is_null(parent) ||
        (is_placed && gft_same(collision_node_at(entity.index + 1)->parent, parent));
    const collision_moment moment = is_known ? COLLISION_LAST_REFRESH : COLLISION_NOW;
    if (!(gft_vec3_length(motion) < 1e18f) || (collider && !is_known && gft_jobs->in_loop())) {
        return m.result;
    }
    motion = collision_flatten(motion);
    const gft_vec3 from = transform->position;
    if (!collider || !collision_volume_now(entity, collider, transform, moment, &m.shape)) {
        transform->position = gft_vec3_add(from, motion);
        return m.result;
    }
    collision_move *move = gft_is_null(parent) ? slide_root(&m, transform, motion)
                                               : slide_child(&m, transform, motion, moment);
    if (move) {
        move->from = from;
        move->to = transform->position;
    }
    return m.result;
}
