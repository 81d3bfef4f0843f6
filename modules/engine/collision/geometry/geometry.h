// Shapes in the world, and how they meet. Nothing in this folder reads the world or the module's
// state, and all but the cooking may run on any thread.
#ifndef COLLISION_GEOMETRY_H
#define COLLISION_GEOMETRY_H

#include <graft/shapes.h>

// A hull of more corners keeps those that stand out most.
enum { HULL_POINTS = 128, HULL_FACES = 2 * HULL_POINTS - 4, HULL_EDGES = 3 * HULL_POINTS - 6 };
enum { MESH_TRIANGLES = 1 << 24 };

#define NO_CORNER UINT32_MAX

// It runs anticlockwise in the first of its faces.
typedef struct hull_edge {
    uint8_t points[2];
    uint8_t faces[2];
} hull_edge;

// Its corners are `count` of the hull's `loops`, anticlockwise from outside.
typedef struct hull_face {
    gft_vec3 normal;
    uint16_t first;
    uint16_t count;
} hull_face;

typedef struct hull {
    uint32_t point_count;
    uint32_t face_count;
    uint32_t edge_count;
    const gft_vec3 *points;
    const hull_face *faces;
    const hull_edge *edges;
    const uint8_t *loops;
} hull;

typedef struct mesh_triangle {
    uint32_t corners[3];
    // For the edge from each corner to the next: the third corner of the one other triangle that
    // has it, or NO_CORNER.
    uint32_t beyond[3];
    uint32_t part;
    uint32_t number; // within that part
} mesh_triangle;

// Points are relative to `center`, which for a hull is its centroid.
struct gft_geometry {
    gft_allocator arena; // of this and all that it points to
    gft_vec3 center;     // in the model's space
    gft_box bounds;
    uint32_t hash;
    hull hull;
    float volume;
    gft_vec3 covariance[3]; // the integral of the outer product of each point with itself
    const gft_vec3 *points;
    const mesh_triangle *triangles;
    uint32_t triangle_count;
    gft_space space; // of the triangles' boxes, tagged with their indices
};

// A mesh's triangle in the world, with what lies beyond its edges.
typedef struct triangle {
    gft_vec3 corners[3];
    gft_vec3 beyond[3];
    bool is_shared[3]; // whether that edge has a `beyond`
    gft_vec3 normal;   // of length 1, by the order of the corners
    uint32_t index;    // into the geometry's triangles
} triangle;

// How far apart two shapes are.
typedef struct separation {
    gft_vec3 normal;   // along which the first is pushed out of the second
    float gap;         // below zero where they overlap
    gft_vec3 point;    // on the second
    uint32_t triangle; // the index of the one that is nearest, if either is a mesh
} separation;

// Where a moving shape, or a ray, first meets another.
typedef struct hit {
    float time; // in lengths of the motion
    gft_vec3 normal;
    gft_vec3 point;
    uint32_t triangle;
} hit;

// Returning false ends the walk.
typedef bool (*triangle_fn)(const triangle *found, void *context);

static inline bool volume_is_round(const gft_volume *volume) {
    return volume->shape == GFT_SHAPE_SPHERE || volume->shape == GFT_SHAPE_CAPSULE;
}

// A direction in the space of a box's corners, which are at 1 and -1, or of a geometry's points.
static inline gft_vec3 volume_direction(const gft_volume *volume, gft_vec3 local) {
    const gft_vec3 x = gft_vec3_scale(volume->axes[0], local.x * volume->half[0]);
    return gft_vec3_add_scaled(gft_vec3_add_scaled(x, volume->axes[1], local.y * volume->half[1]),
                               volume->axes[2], local.z * volume->half[2]);
}

static inline bool box_holds(gft_box outer, gft_box inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

static inline bool is_along_z(gft_vec3 axis) {
    return axis.x == 0 && axis.y == 0;
}

// Two shapes that are both centred on Z = 0, as on a canvas, are separated within that plane,
// however thin they are along Z.
static inline bool volumes_share_plane(const gft_volume *a, const gft_volume *b) {
    return a->center.z == 0 && b->center.z == 0;
}

// Whether a surface with this normal stops anything, on a collider with this `one_way`.
static inline bool one_way_faces(gft_vec3 one_way, gft_vec3 normal) {
    return gft_vec3_length_squared(one_way) == 0 || gft_vec3_dot(one_way, normal) > 0.3f;
}

// Among equals, the lower triangle is.
static inline bool hit_is_earlier(const hit *a, const hit *b) {
    return a->time < b->time || (a->time == b->time && a->triangle < b->triangle);
}

// What to tell a trace of a space, so that it goes on to all that may be hit at the same time. Its
// order must not decide between those.
static inline float just_beyond(float time) {
    return time * 1.001f + 1e-6f;
}

// cooking.c. Main thread.

// `shape` is a hull or a mesh. NULL, with the cause, if the model has no such shape or memory ran
// out.
gft_geometry *geometry_cook(const gft_model_data *model, gft_shape shape, gft_error *error);
// A mesh of the model's first part. The other parts only say how its surface goes on past its
// edges.
gft_geometry *geometry_cook_with_ghosts(const gft_model_data *model, gft_error *error);
void geometry_free(gft_geometry *geometry);

// hull.c and mesh.c. Each fills in its part of the geometry, and may take scratch memory.

bool hull_build(gft_geometry *geometry, const gft_vec3 *points, uint32_t count,
                gft_allocator scratch, gft_error *error);
// `corners` has three points for each triangle, whose `part` and `number` are set. Those after the
// first `solid_count` are only neighbours.
bool mesh_build(gft_geometry *geometry, const gft_vec3 *corners, mesh_triangle *triangles,
                uint32_t count, uint32_t solid_count, gft_allocator scratch);

// volumes.c

// A box, a sphere or a capsule, or with a geometry a hull or a mesh.
gft_volume volume_posed(const gft_collider *collider, const gft_geometry *geometry,
                        const gft_transform *pose);
// The same for any matrix. A box that it shears becomes a hull.
gft_volume volume_mapped(const gft_collider *collider, const gft_geometry *geometry,
                         const gft_affine *matrix);
gft_box volume_bounds(const gft_volume *volume);
// Its half sizes along its own axes.
gft_vec3 volume_half_size(const gft_volume *volume);
// Half of its least thickness, in the directions in which `motion` could make it tunnel.
float volume_thinnest(const gft_volume *volume, gft_vec3 motion);
// Whether it is a hull or a mesh that a scale of zero has flattened, or has a number that is not
// finite. Such a volume meets nothing.
bool volume_is_broken(const gft_volume *volume);
// The corners of a box or of a hull, in the space of volume_direction.
const hull *volume_hull(const gft_volume *volume);
// From the world to that space, for a hull or a mesh.
gft_affine volume_inverse(const gft_volume *volume);

// moments.c and surfaces.c

void hull_measure(gft_geometry *geometry, gft_vec3 *points);
gft_moments volume_moments(const gft_volume *volume);
void volume_triangles(const gft_volume *volume, gft_triangle_fn visit, void *context);

// triangles.c

triangle mesh_triangle_at(const gft_volume *mesh, uint32_t index);
// Visits the triangles whose boxes meet this one, in no particular order.
void mesh_each_near(const gft_volume *mesh, gft_box box, triangle_fn visit, void *context);
// The same in the order of their indices, which suits a box that has up to a few thousand.
void mesh_near(const gft_volume *mesh, gft_box box, triangle_fn visit, void *context);

// What a shape that lies along some normal from a triangle meets of it.
typedef enum edge_kind {
    EDGE_EXPOSED, // its face, or a true edge or corner of the mesh
    EDGE_INNER,   // an edge or a corner within a flat or hollow surface
    EDGE_COVERED, // a true edge, but the shape meets the triangle beyond it first
} edge_kind;

edge_kind triangle_edge_kind(const triangle *t, gft_vec3 normal);

static inline bool triangle_is_exposed(const triangle *t, gft_vec3 normal) {
    return triangle_edge_kind(t, normal) == EDGE_EXPOSED;
}

// primitives.c, for two boxes or spheres. The gap of two boxes may be too small, and there is no
// point.

separation primitives_separation(const gft_volume *a, const gft_volume *b);

// separations.c

// A gap beyond `reach` may be reported as any larger one, and two meshes are infinitely far apart.
// Inner edges are passed over where the shapes overlap.
separation volumes_separation(const gft_volume *a, const gft_volume *b, float reach);
// The same with no point, and with a gap that is exact only at 0 or less, which is quicker.
separation volumes_overlap(const gft_volume *a, const gft_volume *b);
// `a` is not a mesh. Inner edges count; see triangle_is_exposed.
separation triangle_separation(const gft_volume *a, const triangle *t);

// casts.c and rays.c. Each is false if nothing is met within `limit` lengths of the motion. A shape
// that begins by touching is met at 0, unless the motion leads along it or away. Only surfaces
// that face `one_way` are met. `a` is not a mesh.

bool volumes_cast(const gft_volume *a, gft_vec3 motion, float limit, const gft_volume *b,
                  gft_vec3 one_way, hit *found);
// Inner edges count; see triangle_is_exposed.
bool triangle_cast(const gft_volume *a, gft_vec3 motion, float limit, const triangle *t,
                   hit *found);
// A ray that begins inside a convex shape misses it.
bool volume_ray(const gft_volume *volume, const gft_ray *ray, gft_vec3 one_way, hit *found);

// contacts.c: gft_shapes->collide.

uint32_t colliders_collide(const gft_placed_collider *a, const gft_placed_collider *b, float margin,
                           gft_vec3 motion, gft_manifold manifolds[GFT_PAIR_MANIFOLDS]);

#endif
