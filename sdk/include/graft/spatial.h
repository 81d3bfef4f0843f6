// Spatial queries: which boxes a ray, a volume or a moving box meets.
//
// A space is a set of boxes, each with layers and a tag of the caller's choosing. A query sees the
// boxes that share a layer with its mask, and answers with their tags. Touching counts as meeting.
#ifndef GRAFT_SPATIAL_H
#define GRAFT_SPATIAL_H

#include <graft/ecs.h>
#include <graft/math.h>

// A set of boxes in a bounding volume hierarchy, from gft_spatial->create.
GFT_HANDLE(gft_space);
// One box within a space, from gft_spatial->add.
GFT_HANDLE(gft_proxy);

// The mask that sees every layer.
#define GFT_ALL_LAYERS UINT32_MAX

// A component that gives an entity its layers for gft_spatial->pick, one for each bit. Without it,
// an entity is on the first.
GFT_STRUCT(gft_layers,
    (uint32_t, mask, 1) help("A bit for each layer that it is picked on"));

// A box to put in a space, with a bit for each of its layers and a tag that queries answer with. A
// box with a NaN in it, or with its min above its max, meets nothing until it is moved. Coordinates
// beyond 1e18 count as 1e18.
typedef struct gft_space_item {
    gft_box box;
    uint32_t layers;
    uint64_t tag;
} gft_space_item;

// The points origin + t * direction, for t from 0 to `reach`.
typedef struct gft_ray {
    gft_vec3 origin;
    gft_vec3 direction;
    float reach;
} gft_ray;

// The answer of a query for one box. Its other fields mean nothing unless `found` is set.
typedef struct gft_space_hit {
    bool found;
    float distance; // t along a ray; metres for `nearest`. 0 from inside
    uint64_t tag;
} gft_space_hit;

// Where gft_spatial->pick met an entity, in world space.
typedef struct gft_pick {
    gft_entity entity; // null if nothing was hit
    float distance;
    gft_vec3 point;
    gft_vec3 normal;   // of the triangle, on the ray's side
    uint32_t part;     // of the entity's model
    uint32_t triangle; // of that part's mesh
    GFT_SPARE(2);
} gft_pick;

// A component that gives its entity a shape for `pick`. The functions run on the main thread, and
// must not change the world.
typedef struct gft_pickable {
    uint32_t struct_size;
    const gft_type *type; // the component, which is not a tag
    // Writes the box around the shape, in the entity's own space. False if it has no shape.
    bool (*bounds)(const void *component, gft_box *bounds);
    // If the ray meets the shape, placed by `world`, at no more than `hit->distance`, writes the
    // hit's distance, normal, part and triangle, and returns true. `hit->entity` is the shape's.
    bool (*cast_ray)(const void *component, const gft_affine *world, const gft_ray *ray,
                     gft_pick *hit);
    // Optional: a number that changes whenever bounds may have changed although no component has,
    // as when a file is loaded again.
    uint64_t (*revision)(void);
    // The rest are optional, and read only if `struct_size` is set. This is used in place of
    // `bounds`, for a shape that depends on more of its entity than the one component.
    bool (*entity_bounds)(gft_entity entity, gft_box *bounds);
    // Another pickable component, whose shape an entity is without while it has this one.
    const gft_type *replaces;
} gft_pickable;
GFT_DESCRIPTOR(gft_pickable, revision);

// Receives the tag of each box that a query finds, in no particular order. Returning false ends the
// query. It must not change the space.
typedef bool (*gft_found_fn)(uint64_t tag, void *context);
// Receives the tags of two boxes that overlap, in no particular order of pairs. Returning false
// ends the query. It must not change the space.
typedef bool (*gft_pair_fn)(uint64_t a, uint64_t b, void *context);

// Gives the distance along the ray at which it really meets what is in the box with this tag, or
// INFINITY. It need not look beyond `limit`, and must not change the space.
typedef float (*gft_refine_fn)(uint64_t tag, float limit, void *context);

// Spaces and picking, from the `spatial` module.
GFT_INTERFACE(spatial, 1,
    // Makes an empty space, which is destroyed when the calling module leaves the run. Null if
    // memory ran out. Main thread.
    (gft_space, create, (void)),
    // Frees the space and its boxes. A stale space is ignored. Main thread.
    (void, destroy, (gft_space space)),
    // Copies the items into the space, and writes a proxy for each unless `proxies` is NULL. Adding
    // many in one call builds a better tree. False, with none added, if the space is stale or full,
    // or memory ran out. Main thread.
    (bool, add, (gft_space space, const gft_space_item *items, uint32_t count, gft_proxy *proxies)),
    // Gives a box a new place, layers and tag. False if the space or the proxy is stale. Main
    // thread.
    (bool, update, (gft_space space, gft_proxy proxy, const gft_space_item *item)),
    // Takes a box out, which makes its proxy stale. False if the space or the proxy is stale
    // already. Main thread.
    (bool, remove, (gft_space space, gft_proxy proxy)),
    // Measures the tree's quality, as the number of nodes that a random ray through the space is
    // expected to visit. 0 for a stale space. Main thread, systems and frame jobs.
    (float, cost, (gft_space space)),

    // Calls `found` for each box that overlaps or touches `box`. Main thread, systems and frame
    // jobs. A stale space holds nothing.
    (void, in_box, (gft_space space, gft_box box, uint32_t mask, gft_found_fn found,
                    void *context)),
    // Calls `found` for each box that overlaps or touches the sphere. Main thread, systems and
    // frame jobs. A stale space holds nothing.
    (void, in_sphere, (gft_space space, gft_vec3 center, float radius, uint32_t mask,
                       gft_found_fn found, void *context)),
    // Calls `found` for each box that is not wholly behind any of the planes. A plane's front is
    // where its x, y and z, dotted with the point, plus its w, is 0 or more. Main thread, systems
    // and frame jobs. A stale space holds nothing.
    (void, in_frustum, (gft_space space, const gft_vec4 *planes, uint32_t plane_count,
                        uint32_t mask, gft_found_fn found, void *context)),
    // Calls `found` once for each two boxes that overlap or touch, with `a` in the first mask and
    // `b` in the second. Main thread, systems and frame jobs. A stale space holds nothing.
    (void, pairs, (gft_space space, uint32_t mask_a, uint32_t mask_b, gft_pair_fn found,
                   void *context)),
    // Finds the first box that the ray meets. Main thread, systems and frame jobs. A stale space
    // holds nothing.
    (gft_space_hit, ray, (gft_space space, const gft_ray *ray, uint32_t mask)),
    // Finds the first box that is met by a box of this half size whose centre moves along the ray.
    // Main thread, systems and frame jobs. A stale space holds nothing.
    (gft_space_hit, sweep, (gft_space space, const gft_ray *ray, gft_vec3 half_size,
                            uint32_t mask)),
    // Finds the box that is closest to the point, within `reach`. Main thread, systems and frame
    // jobs. A stale space holds nothing.
    (gft_space_hit, nearest, (gft_space space, gft_vec3 point, float reach, uint32_t mask)),

    // Finds the first entity that the ray meets, where entities were at the last
    // GFT_PHASE_TRANSFORMS. It meets the triangles of each gft_drawable from either side, and the
    // shapes of other `pickable` components. Without the `ecs` and `model` modules it logs an error
    // and finds nothing. Main thread.
    (gft_pick, pick, (const gft_ray *ray, uint32_t mask)),
    // Lets `pick` find the entities that have a component and a gft_world_transform. The descriptor
    // is copied. Call it from `attach`.
    (void, pickable, (const gft_pickable *pickable)),

    // As `sweep`, for shapes within the boxes. It calls `refine` for the boxes that are met, roughly
    // nearest first, and skips those beyond the least distance that it has been given. Main thread,
    // systems and frame jobs. A stale space holds nothing.
    (gft_space_hit, trace, (gft_space space, const gft_ray *ray, gft_vec3 half_size, uint32_t mask,
                            gft_refine_fn refine, void *context)));

// Where a ray meets a triangle from either side, in lengths of its direction; INFINITY if it does
// not. It writes the triangle's normal on the ray's side, which is not of unit length.
static inline float gft_ray_triangle(const gft_ray *ray, const gft_vec3 corners[3],
                                     gft_vec3 *normal) {
    // This solves origin + t * direction = a + u * (b - a) + v * (c - a) by Cramer's rule. The
    // slack keeps a ray from slipping between two triangles that share an edge.
    const float slack = 1e-5f;
    const gft_vec3 ab = gft_vec3_sub(corners[1], corners[0]);
    const gft_vec3 ac = gft_vec3_sub(corners[2], corners[0]);
    const gft_vec3 offset = gft_vec3_sub(ray->origin, corners[0]);
    const gft_vec3 swept = gft_vec3_cross(offset, ray->direction);
    *normal = gft_vec3_cross(ab, ac);
    const float facing = -gft_vec3_dot(ray->direction, *normal);
    const float u = gft_vec3_dot(ac, swept) / facing;
    const float v = -gft_vec3_dot(ab, swept) / facing;
    const float t = gft_vec3_dot(offset, *normal) / facing;
    *normal = facing < 0 ? gft_vec3_scale(*normal, -1) : *normal;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && t >= 0 ? t : INFINITY;
}

// For a pickable's `cast_ray`: if the ray meets the triangle at no more than `hit->distance`,
// writes the hit's distance, normal, part and triangle, and returns true.
static inline bool gft_pick_triangle(const gft_ray *ray, const gft_vec3 corners[3], uint32_t part,
                                     uint32_t triangle, gft_pick *hit) {
    gft_vec3 normal;
    const float distance = gft_ray_triangle(ray, corners, &normal);
    if (!(distance <= hit->distance && distance < INFINITY)) {
        return false;
    }
    hit->distance = distance;
    hit->normal = normal;
    hit->part = part;
    hit->triangle = triangle;
    return true;
}

#endif
