// Queries of the mesh in use. All are for the main thread, systems and frame jobs.
#ifndef NAVIGATION_QUERIES_H
#define NAVIGATION_QUERIES_H

#include "level.h"

// Gives each worker a searcher, unless they have them. Main thread.
bool queries_prepare(void);

// The nearest place to someone who stands at the point; none if there is no mesh.
mesh_place queries_locate(gft_vec3 point);
// A path from a place towards a goal, which need not be on the mesh. It counts as complete if it
// ends within `leeway` of the edge beside the goal. With `is_solid` the goal is within something,
// so coming that near from any side will do.
gft_route queries_route(mesh_place from, gft_vec3 goal, float leeway, bool is_solid,
                        gft_vec3 *points, uint32_t capacity);
// Whether one can walk straight from the place to the point, and where that ends.
bool queries_walk(mesh_place from, gft_vec3 to, gft_vec3 *stop);

// The functions of gft_navigation.
bool navigation_ready(void);
gft_route navigation_path(gft_vec3 from, gft_vec3 to, gft_vec3 *points, uint32_t capacity);
bool navigation_nearest(gft_vec3 point, float reach, gft_vec3 *found);
bool navigation_clear(gft_vec3 from, gft_vec3 to, gft_vec3 *stop);
void navigation_edges(gft_edge_fn visit, void *context);

// A vector as seen from above.
static inline gft_vec2 from_above(gft_vec3 v) {
    return (gft_vec2){v.x, v.z};
}

static inline float level_distance(gft_vec3 a, gft_vec3 b) {
    return gft_vec2_length(from_above(gft_vec3_sub(a, b)));
}

#endif
