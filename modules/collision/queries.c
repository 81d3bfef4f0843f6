// Slides, rays and spheres. The space gives its boxes in an order that depends on its past, so each
// answer is the best by some measure, and among equals the one with the lowest id.
#include "state.h"

enum { MOST_STRIDES = 1024, MOST_PUSHES = 4 };

#define STEEPEST_GROUND 0.7071f // the normal's Y
#define SLACK 1e-4f // an overlap that a slide leaves alone, and so what keeps a touch going

// NULL for an entity that has been destroyed since the last refresh.
static const collision_body *live_body(uint64_t tag) {
    const collision_body *body = &collision->index->bodies.items[tag];
    return gft_ecs->alive(body->entity) ? body : NULL;
}

static bool is_better(float score, gft_entity entity, float best, gft_entity holder) {
    return gft_is_null(holder) || score > best || (score == best && entity.index < holder.index);
}

typedef struct deepest {
    collision_shape shape;
    gft_entity self;
    bool solid_only;
    float least; // depth that counts
    gft_entity entity;
    collision_overlap overlap;
} deepest;

static bool keep_deepest(uint64_t tag, void *context) {
    deepest *d = context;
    const collision_body *body = live_body(tag);
    if (body && !gft_same(body->entity, d->self) && !(d->solid_only && body->collider.trigger)) {
        const collision_overlap overlap = shape_overlap(&d->shape, &body->shape);
        if (overlap.depth >= d->least &&
            is_better(overlap.depth, body->entity, d->overlap.depth, d->entity)) {
            d->entity = body->entity;
            d->overlap = overlap;
        }
    }
    return true;
}

static void push_out(deepest *d, uint32_t mask, gft_slide *slide) {
    for (int push = 0; push < MOST_PUSHES; push++) {
        d->entity = (gft_entity){0};
        gft_spatial->in_box(collision->index->space, shape_bounds(&d->shape), mask, keep_deepest,
                            d);
        if (gft_is_null(d->entity)) {
            return;
        }
        // Ground pushes straight up, or what stands on a slope would creep down it.
        const gft_vec3 normal = d->overlap.normal;
        const bool is_ground = normal.y >= STEEPEST_GROUND;
        const float depth = d->overlap.depth - SLACK;
        d->shape.center =
            gft_vec3_add(d->shape.center, is_ground ? gft_vec3_make(0, depth / normal.y, 0)
                                                    : gft_vec3_scale(normal, depth));
        *slide = (gft_slide){
            .other = d->entity, .normal = normal, .grounded = slide->grounded || is_ground};
    }
}

gft_slide collision_slide(gft_entity entity, gft_transform *transform, gft_vec3 motion,
                          uint32_t mask) {
    gft_slide slide = {0};
    const collision_body *body = collision_body_of(entity);
    const gft_collider *collider = body                  ? &body->collider
                                   : gft_jobs->in_loop() ? NULL
                                                         : gft_read(entity, gft_collider);
    const float length = gft_vec3_length(motion);
    if (!(length < 1e18f)) {
        return slide;
    }
    if (!collider) {
        transform->position = gft_vec3_add(transform->position, motion);
        return slide;
    }
    deepest d = {.shape = shape_of(collider, transform),
                 .self = entity,
                 .solid_only = true,
                 .least = 2 * SLACK};
    const gft_vec3 offset = gft_vec3_sub(transform->position, d.shape.center);
    const float *half = d.shape.half;
    const float thinnest = d.shape.radius + gft_min(half[0], gft_min(half[1], half[2]));
    const float longest = gft_max(thinnest, 0.001f) * 0.9f;
    const int strides = (int)gft_min(length / longest + 1, MOST_STRIDES);
    const gft_vec3 stride = gft_vec3_scale(
        motion, length > longest * MOST_STRIDES ? longest / length : 1 / (float)strides);
    for (int i = 0; i < strides; i++) {
        d.shape.center = gft_vec3_add(d.shape.center, stride);
        push_out(&d, mask, &slide);
    }
    transform->position = gft_vec3_add(d.shape.center, offset);
    return slide;
}

gft_contact collision_nearest(gft_vec3 point, float reach, uint32_t mask) {
    deepest d = {.shape = shape_sphere(point, 0), .least = -reach};
    gft_spatial->in_sphere(collision->index->space, point, reach, mask, keep_deepest, &d);
    const float distance = gft_max(-d.overlap.depth, 0);
    return (gft_contact){.entity = d.entity,
                         .distance = distance,
                         .point = gft_vec3_sub(point, gft_vec3_scale(d.overlap.normal, distance)),
                         .normal = d.overlap.normal};
}

typedef struct first_hit {
    const gft_ray *ray;
    gft_contact contact;
} first_hit;

static bool keep_first(uint64_t tag, void *context) {
    first_hit *first = context;
    const collision_body *body = live_body(tag);
    gft_contact contact = {0};
    if (body && !body->collider.trigger && shape_ray(&body->shape, first->ray, &contact) &&
        is_better(-contact.distance, body->entity, -first->contact.distance,
                  first->contact.entity)) {
        first->contact = contact;
        first->contact.entity = body->entity;
    }
    return true;
}

// The candidates are the boxes that meet a thin beam around the ray.
gft_contact collision_ray(const gft_ray *ray, uint32_t mask) {
    first_hit first = {.ray = ray};
    const float speed = gft_vec3_length(ray->direction);
    if (!(speed > 0)) {
        return first.contact;
    }
    const gft_vec3 ahead = gft_vec3_scale(ray->direction, 1 / speed);
    const gft_vec3 side =
        gft_vec3_normalize(gft_vec3_cross(ahead, gft_abs(ahead.y) < 0.7f ? GFT_UP : GFT_RIGHT));
    const gft_vec3 axes[] = {ahead, side, gft_vec3_cross(ahead, side)};
    const float margin = 1e-3f + 1e-5f * gft_vec3_length(ray->origin);
    gft_vec4 planes[6];
    for (size_t i = 0; i < 3; i++) {
        const gft_vec3 n = axes[i];
        const float at = gft_vec3_dot(n, ray->origin);
        const float length = i == 0 ? gft_min(ray->reach * speed, 1e18f) : 0;
        planes[2 * i] = (gft_vec4){n.x, n.y, n.z, margin - at};
        planes[2 * i + 1] = (gft_vec4){-n.x, -n.y, -n.z, margin + at + length};
    }
    gft_spatial->in_frustum(collision->index->space, planes, GFT_COUNT(planes), mask, keep_first,
                            &first);
    return first.contact;
}

typedef struct gathering {
    collision_shape sphere;
    gft_entity *entities;
    uint32_t count;
    uint32_t capacity;
} gathering;

static bool gather(uint64_t tag, void *context) {
    gathering *g = context;
    const collision_body *body = live_body(tag);
    if (!body || !(shape_overlap(&g->sphere, &body->shape).depth >= 0)) {
        return true;
    }
    uint32_t at = g->count;
    while (at > 0 && g->entities[at - 1].index > tag) {
        at--;
    }
    if (at < g->capacity) {
        g->count += g->count < g->capacity;
        memmove(g->entities + at + 1, g->entities + at, (g->count - at - 1) * sizeof(gft_entity));
        g->entities[at] = body->entity;
    }
    return true;
}

uint32_t collision_within(gft_vec3 center, float radius, uint32_t mask, gft_entity *entities,
                          uint32_t capacity) {
    gathering g = {.sphere = shape_sphere(center, radius), .capacity = capacity};
    g.entities = entities;
    gft_spatial->in_sphere(collision->index->space, center, radius, mask, gather, &g);
    return g.count;
}
