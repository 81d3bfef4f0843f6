// Ray casts and sphere queries.
#include "state.h"

typedef struct closest {
    collision_shape point;
    float reach;
    gft_entity entity;
    collision_overlap overlap;
} closest;

static bool keep_closest(uint64_t tag, void *context) {
    closest *c = context;
    const collision_body *body = collision_live_body(tag);
    if (body) {
        const collision_overlap overlap = shape_overlap(&c->point, &body->shape);
        if (overlap.depth >= -c->reach &&
            collision_is_better(overlap.depth, body->entity, c->overlap.depth, c->entity)) {
            c->entity = body->entity;
            c->overlap = overlap;
        }
    }
    return true;
}

gft_contact collision_nearest(gft_vec3 point, float reach, uint32_t mask) {
    closest c = {.point = shape_sphere(point, 0), .reach = reach};
    gft_spatial->in_sphere(collision->index->space, point, reach, mask, keep_closest, &c);
    const float distance = gft_max(-c.overlap.depth, 0);
    return (gft_contact){.entity = c.entity,
                         .distance = distance,
                         .point = gft_vec3_sub(point, gft_vec3_scale(c.overlap.normal, distance)),
                         .normal = c.overlap.normal};
}

typedef struct first_hit {
    const gft_ray *ray;
    gft_contact contact;
} first_hit;

static bool keep_first(uint64_t tag, void *context) {
    first_hit *first = context;
    const collision_body *body = collision_live_body(tag);
    gft_contact contact = {0};
    if (body && !body->collider.trigger && shape_ray(&body->shape, first->ray, &contact) &&
        collision_is_better(-contact.distance, body->entity, -first->contact.distance,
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

typedef struct sphere_query {
    collision_shape sphere;
    gft_entity *entities;
    uint32_t count;
    uint32_t capacity;
} sphere_query;

static bool gather(uint64_t tag, void *context) {
    sphere_query *g = context;
    const collision_body *body = collision_live_body(tag);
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
    sphere_query g = {.sphere = shape_sphere(center, radius), .capacity = capacity};
    g.entities = entities;
    gft_spatial->in_sphere(collision->index->space, center, radius, mask, gather, &g);
    return g.count;
}
