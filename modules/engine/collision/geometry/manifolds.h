// The points at which two convex shapes meet.
#ifndef COLLISION_MANIFOLDS_H
#define COLLISION_MANIFOLDS_H

#include "convex.h"

// A point on the surface of `a`.
typedef struct manifold_point {
    gft_vec3 at;
    float gap;
} manifold_point;

// Two convex shapes, of which `a` is at the origin.
typedef struct encounter {
    const convex *a;
    convex *b;
    const triangle *triangle; // that `b` is, or NULL
    gft_vec3 origin;          // in the triangle's space
    gft_vec3 motion;          // of `a`
    float margin;
    float slop;     // an overlap of less than this is no obstacle
    bool is_flat;   // see volumes_share_plane
    bool has_seams; // `b` is scenery, which may have neighbours that continue its faces
} encounter;

// clipping.c

// Fills the manifold with the points that span the most area, one of which is the deepest.
void manifold_reduce(gft_manifold *manifold, const manifold_point *points, uint32_t count);
// Fills the manifold with what lies over a face of one shape, and within `reach` of it.
void manifold_clip(gft_manifold *manifold, const convex *a, const convex *b, const axis *face,
                   float reach);

// manifolds.c

// Fills the manifold, and returns the plane that was found between the two, whether they meet or
// not.
axis manifold_find(const encounter *e, gft_manifold *manifold);

#endif
