// Spatial queries: which boxes a ray, a volume or a moving box meets.
//
// A space is a set of boxes, each with layers and a tag of the caller's choosing. A query sees the
// boxes that share a layer with its mask, and answers with their tags. Touching counts as meeting.
#ifndef GRAFT_SPATIAL_H
#define GRAFT_SPATIAL_H

#include <graft/ecs.h>
#include <graft/math.h>

GFT_HANDLE(gft_space);
GFT_HANDLE(gft_proxy); // one box, within its space

#define GFT_ALL_LAYERS UINT32_MAX

// Gives a drawable entity its layers for `pick`. Without it, an entity is on the first.
GFT_STRUCT(gft_layers, (uint32_t, mask, 1));

// A box with a NaN in it, or with its min above its max, meets nothing until it is moved.
// Coordinates beyond 1e18 count as 1e18.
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

typedef struct gft_space_hit {
    bool found;
    float distance; // t along a ray; metres for `nearest`. 0 from inside
    uint64_t tag;
} gft_space_hit;

typedef struct gft_pick {
    gft_entity entity; // null if nothing was hit
    float distance;
    gft_vec3 point;
    gft_vec3 normal;   // of the triangle, on the ray's side
    uint32_t part;     // of the entity's model
    uint32_t triangle; // of that part's mesh
    GFT_SPARE(2);
} gft_pick;

// Receives what a query finds, in no particular order. Returning false ends the query.
typedef bool (*gft_found_fn)(uint64_t tag, void *context);
typedef bool (*gft_pair_fn)(uint64_t a, uint64_t b, void *context);

// Changes are for the main thread. The queries on a space also work in systems and frame jobs.
// A stale space holds nothing.
GFT_INTERFACE(spatial, 1,
    // A space that goes with the calling module; null if memory ran out.
    (gft_space, create, (void)),
    (void, destroy, (gft_space space)),
    // Adds all the items or, if memory runs out, none. `proxies` may be NULL.
    (bool, add, (gft_space space, const gft_space_item *items, uint32_t count, gft_proxy *proxies)),
    // These two return false for a stale proxy.
    (bool, update, (gft_space space, gft_proxy proxy, const gft_space_item *item)),
    (bool, remove, (gft_space space, gft_proxy proxy)),
    // The nodes that a random ray through the space is expected to visit.
    (float, cost, (gft_space space)),

    (void, in_box, (gft_space space, gft_box box, uint32_t mask, gft_found_fn found,
                    void *context)),
    (void, in_sphere, (gft_space space, gft_vec3 center, float radius, uint32_t mask,
                       gft_found_fn found, void *context)),
    // The boxes that are not wholly behind any plane. The front is where x, y and z, dotted with the
    // point, plus w, is 0 or more.
    (void, in_frustum, (gft_space space, const gft_vec4 *planes, uint32_t plane_count,
                        uint32_t mask, gft_found_fn found, void *context)),
    // Each pair that meets, once, with `a` in the first mask and `b` in the second.
    (void, pairs, (gft_space space, uint32_t mask_a, uint32_t mask_b, gft_pair_fn found,
                   void *context)),
    (gft_space_hit, ray, (gft_space space, const gft_ray *ray, uint32_t mask)),
    // The first box that is met by a box of this half size whose centre moves along the ray.
    (gft_space_hit, sweep, (gft_space space, const gft_ray *ray, gft_vec3 half_size,
                            uint32_t mask)),
    (gft_space_hit, nearest, (gft_space space, gft_vec3 point, float reach, uint32_t mask)),

    // The first triangle of any gft_drawable that the ray meets, from either side, as of the last
    // GFT_PHASE_TRANSFORMS. Main thread; it needs the ecs and resource modules.
    (gft_pick, pick, (const gft_ray *ray, uint32_t mask)));

#endif
