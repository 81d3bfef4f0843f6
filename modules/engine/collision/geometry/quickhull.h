// The convex hull of a cloud of points, as triangles.
#ifndef COLLISION_QUICKHULL_H
#define COLLISION_QUICKHULL_H

#include "geometry.h"

// Its corners are indices into the cloud, anticlockwise from outside.
typedef struct hull_triangle {
    uint32_t corners[3];
} hull_triangle;

// Writes the triangles, and returns how many there are. 0, with the cause, if the points lie in one
// plane or memory ran out.
uint32_t quickhull(const gft_vec3 *points, uint32_t count, hull_triangle triangles[HULL_FACES],
                   gft_allocator scratch, gft_error *error);

#endif
