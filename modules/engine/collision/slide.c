// Collide and slide: moves a collider in substeps that are too short to tunnel through anything,
// and resolves penetration after each.
#include "state.h"

enum { MAX_SUBSTEPS = 1 << 16, MAX_PUSHES = 4 };

#define MIN_GROUND_NORMAL_Y 0.7071f // 45 degrees
#define SKIN 1e-4f // the overlap that a slide leaves, so that a resting contact persists

typedef struct mover {
    collision_shape shape;
    gft_entity self;
    uint32_t mask;
    bool level_only;     // walls are passed over
    gft_entity obstacle; // the one that it is deepest in
    collision_overlap overlap;
    gft_slide result;
} mover;

static bool is_level(gft_vec3 normal) {
    return gft_abs(normal.y) >= MIN_GROUND_NORMAL_Y;
}

static bool keep_deepest(uint64_t tag, void *context) {
    mover *m = context;
    const collision_body *body = collision_live_body(tag);
    if (body && !gft_same(body->entity, m->self) && !body->collider.trigger) {
        const collision_overlap overlap = shape_overlap(&m->shape, &body->shape);
        if (overlap.depth >= 2 * SKIN && (!m->level_only || is_level(overlap.normal)) &&
            collision_is_better(overlap.depth, body->entity, m->overlap.depth, m->obstacle)) {
            m->obstacle = body->entity;
            m->overlap = overlap;
        }
    }
    return true;
}

static void report_obstacle(mover *m) {
    gft_slide *result = &m->result;
    const gft_vec3 normal = m->overlap.normal;
    const bool is_ground = normal.y >= MIN_GROUND_NORMAL_Y;
    const bool hides_floor = !is_level(normal) && result->normal.y <= -MIN_GROUND_NORMAL_Y;
    *(is_level(normal) ? &result->floor : &result->wall) = m->obstacle;
    result->grounded = result->grounded || is_ground;
    if (!hides_floor && !(m->level_only && is_ground)) {
        result->other = m->obstacle;
        result->normal = normal;
    }
}

// False if nothing is in the way.
static bool push_out_of_deepest(mover *m, bool level_only) {
    m->level_only = level_only;
    m->obstacle = (gft_entity){0};
    gft_spatial->in_box(collision->index->space, shape_bounds(&m->shape), m->mask, keep_deepest, m);
    if (gft_is_null(m->obstacle)) {
        return false;
    }
    // Ground pushes straight up, or what stands on a slope would creep down it.
    const gft_vec3 normal = m->overlap.normal;
    const float depth = m->overlap.depth - SKIN;
    m->shape.center = gft_vec3_add(m->shape.center, normal.y >= MIN_GROUND_NORMAL_Y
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
    const float longest = gft_max(shape_thinnest(&m->shape, motion), 0.001f) * 0.9f;
    const float travel = gft_min(length / longest, MAX_SUBSTEPS);
    const uint32_t substeps = (uint32_t)gft_min(travel + 1, MAX_SUBSTEPS);
    const gft_vec3 substep = gft_vec3_scale(
        motion, length > longest * MAX_SUBSTEPS ? longest / length : 1 / (float)substeps);
    collision_move *move = begin_move(m->self, substeps + 1);
    add_point(move, m->shape.center);
    for (uint32_t i = 0; i < substeps; i++) {
        m->shape.center = gft_vec3_add(m->shape.center, substep);
        push_out(m);
        add_point(move, m->shape.center);
    }
    if (move) {
        move->travel = (uint32_t)(travel * COLLISION_SUBSTEP);
    }
    return move;
}

static collision_move *slide_root(mover *m, const gft_collider *collider, gft_transform *transform,
                                  gft_vec3 motion) {
    m->shape = shape_of(collider, transform);
    const gft_vec3 offset = gft_vec3_sub(transform->position, m->shape.center);
    collision_move *move = move_in_substeps(m, motion);
    transform->position = gft_vec3_add(m->shape.center, offset);
    return move;
}

// Uses the parent's transform as of the last refresh, as queries do. False in a parallel loop if
// the parent was set since then, because other workers may be writing its transform.
static bool find_parent_space(gft_entity entity, gft_entity parent, collision_parent_space *frame) {
    const collision_node *node = collision_body_of(entity) ? collision_node_of(entity) : NULL;
    const bool is_known = node && gft_same(node->parent, parent);
    if (!is_known && gft_jobs->in_loop()) {
        return false;
    }
    *frame = collision_parent_space_of(parent, is_known ? COLLISION_LAST_REFRESH : COLLISION_NOW);
    return true;
}

static collision_move *slide_child(mover *m, const gft_collider *collider, gft_transform *transform,
                                   gft_vec3 motion) {
    collision_parent_space frame;
    gft_affine from_world;
    if (!find_parent_space(m->self, gft_scene->parent(m->self), &frame) ||
        !gft_affine_invert(&from_world, &frame.to_world)) {
        return NULL;
    }
    const gft_transform pose = {gft_affine_point(&frame.to_world, transform->position),
                                gft_quat_mul(frame.pose.rotation, transform->rotation),
                                gft_vec3_mul(frame.pose.scale, transform->scale)};
    m->shape = shape_of(collider, &pose);
    const gft_vec3 start = m->shape.center;
    collision_move *move = move_in_substeps(m, motion);
    transform->position =
        gft_vec3_add(transform->position,
                     gft_affine_direction(&from_world, gft_vec3_sub(m->shape.center, start)));
    return move;
}

gft_slide collision_slide(gft_entity entity, gft_transform *transform, gft_vec3 motion,
                          uint32_t mask) {
    mover m = {.self = entity, .mask = mask};
    const collision_body *body = collision_body_of(entity);
    const gft_collider *collider = body                  ? &body->collider
                                   : gft_jobs->in_loop() ? NULL
                                                         : gft_read(entity, gft_collider);
    if (!(gft_vec3_length(motion) < 1e18f)) {
        return m.result;
    }
    const gft_vec3 from = transform->position;
    if (!collider) {
        transform->position = gft_vec3_add(from, motion);
        return m.result;
    }
    collision_move *move = gft_is_null(gft_scene->parent(entity))
                               ? slide_root(&m, collider, transform, motion)
                               : slide_child(&m, collider, transform, motion);
    if (move) {
        move->from = from;
        move->to = transform->position;
    }
    return m.result;
}
