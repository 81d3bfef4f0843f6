// A convex shape as its corners and planes, for the algorithms that work on any such shape.
#ifndef COLLISION_CONVEX_H
#define COLLISION_CONVEX_H

#include "geometry.h"

// All that is within `radius` of the hull of the points, which are its *core*. To keep their
// precision far from the world's origin, two shapes are given relative to the centre of one.
typedef struct convex {
    const hull *hull; // NULL for a sphere or a capsule
    gft_vec3 center;
    float radius;
    float handedness; // -1 if it is mirrored, so that its faces' loops run clockwise
    uint32_t count;
    gft_vec3 points[HULL_POINTS];
    gft_vec4 planes[HULL_FACES]; // each face's normal, and its distance from the origin
} convex;

// What gives the normal of an `axis`.
typedef enum axis_kind { AXIS_FACE_OF_A, AXIS_FACE_OF_B, AXIS_EDGES } axis_kind;

// A direction along which two convex shapes are apart, or overlap.
typedef struct axis {
    gft_vec3 normal; // along which `a` is pushed out of `b`
    float gap;
    axis_kind kind;
    uint32_t of_a; // the face or the edge
    uint32_t of_b;
} axis;

// The nearest points of two cores.
typedef struct nearest_points {
    gft_vec3 on_a;
    gft_vec3 on_b;
} nearest_points;

static inline gft_vec3 convex_normal(const convex *c, uint32_t face) {
    return (gft_vec3){c->planes[face].x, c->planes[face].y, c->planes[face].z};
}

// convex.c

void convex_of_volume(convex *c, const gft_volume *volume, gft_vec3 origin);
// Its first face is the one towards the origin.
void convex_of_triangle(convex *c, const triangle *t, gft_vec3 origin);
void convex_move(convex *c, gft_vec3 motion);
// The index of the point that is furthest along the direction.
uint32_t convex_support(const convex *c, gft_vec3 direction);
// The face whose normal is nearest to the direction.
uint32_t convex_face_towards(const convex *c, gft_vec3 direction);
// How far the shape is in front of the plane through `point`.
float convex_gap_to_plane(const convex *c, gft_vec3 normal, gft_vec3 point);
nearest_points segments_nearest(gft_vec3 a, gft_vec3 a_end, gft_vec3 b, gft_vec3 b_end);

// axes.c: the separating axis test. `b` has faces.

// The axis of the largest gap of each kind. One that was not tried has a gap of -FLT_MAX.
typedef struct best_axes {
    axis of_a;
    axis of_b;
    axis edges;
} best_axes;

// It stops at the first gap beyond `reach`. Shapes that are further apart than that may seem to be
// nearer. With `is_flat`, Z is not tried.
best_axes axes_find(const convex *a, const convex *b, bool is_flat, float reach);
// A face is preferred unless the other's gap is larger by more than `bias`.
axis axes_choose(const best_axes *best, float bias);
nearest_points axes_edge_points(const convex *a, const convex *b, const axis *edges);

// gjk.c

// Writes the separation of the cores. False if they overlap.
bool gjk_separation(const convex *a, const convex *b, separation *apart);

// separations.c

separation convex_separation(const convex *a, const convex *b, bool is_flat);
// Of a sphere's or a capsule's core, whose ends are given, from a triangle.
separation segment_separation(gft_vec3 from, gft_vec3 to, const gft_vec3 corners[3],
                              gft_vec3 normal);

// casts.c

// It leaves `b` moved back by the way that `a` has come.
bool convex_cast(const convex *a, convex *b, bool is_flat, gft_vec3 motion, float limit,
                 hit *found);

#endif
