// Cuts polygons, convex or not, into triangles.
#ifndef MODEL_POLYGON_H
#define MODEL_POLYGON_H

#include <graft/math.h>

typedef struct polygon_corner {
    gft_vec3 position;
    uint32_t vertex; // what the triangles call it
    // For polygon_triangulate's own use:
    double u, v;
    uint32_t previous, next;
} polygon_corner;

// Points to the side from which the corners run anticlockwise. Its length is twice the area.
gft_vec3 polygon_normal(const polygon_corner *corners, uint32_t count);

// Writes `count` - 2 triangles, as three vertices each, that keep the polygon's winding.
void polygon_triangulate(polygon_corner *corners, uint32_t count, uint32_t *triangles);

#endif
