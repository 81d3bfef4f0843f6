// The geometry behind <graft/collision.h>, for modules that build on colliders, as `physics` and
// `navigation` do. A game does not need this header.
#ifndef GRAFT_SHAPES_H
#define GRAFT_SHAPES_H

#include <graft/collision.h>

// What moves a collider. With no solver registered, every collider is static.
GFT_ENUM(gft_mobility,
    GFT_MOBILITY_STATIC,    // it belongs to no gft_body
    GFT_MOBILITY_KINEMATIC, // it belongs to a kinematic one
    GFT_MOBILITY_DYNAMIC); // it belongs to one that the solver moves

// A collider as of the last refresh. All of it follows from the world as it was then.
GFT_STRUCT(gft_placed_collider,
    (gft_entity, entity), // null while the slot is empty
    (gft_entity, body),   // the nearest entity with a gft_body, from this one upwards; or null
    (gft_mobility, mobility),
    (uint32_t, layers),
    (uint32_t, notices),
    (bool, trigger),
    (gft_box, bounds),
    (float, size),      // the middle one of its three half sizes, which tolerances are shares of
    (float, thickness), // the least of its half sizes
    (float, reach),     // how far its surface can move when it turns by a radian about its centre
    (uint32_t, form),   // a hash of its shape, which moving and turning leave as it is
    (gft_quat, rotation),
    (gft_surface, surface), // with `one_way` in world space, and of length 1 or 0
    (gft_volume, volume));

// The colliders, by the index of their entities. It is valid until the next refresh.
typedef struct gft_collider_table {
    const gft_placed_collider *items;
    uint32_t count;
} gft_collider_table;

// The most points of a manifold, and the most manifolds between two colliders.
enum { GFT_MANIFOLD_POINTS = 4, GFT_PAIR_MANIFOLDS = 6 };

// Where two colliders meet with one normal.
typedef struct gft_manifold {
    gft_vec3 normal; // along which the first is pushed out of the second
    uint32_t count;
    gft_vec3 points[GFT_MANIFOLD_POINTS]; // from the first's centre
    float gaps[GFT_MANIFOLD_POINTS];      // along the normal; below zero where they overlap
    gft_vec3 lead; // how far the first has yet to move, relative to the second, before they meet
} gft_manifold;

// How a shape's volume is spread, at a density of 1.
typedef struct gft_moments {
    float volume;
    gft_vec3 inertia[3]; // the rows of its tensor about the volume's centre, in world space
} gft_moments;

// A collider that has come, gone or changed, other than by the motion of its dynamic body.
GFT_STRUCT(gft_collider_change,
    (uint32_t, index),  // of its entity
    (gft_entity, body), // that it had before
    (gft_box, bounds)); // that it had before, if it was solid; otherwise empty

// A list of changes, which is valid until the next refresh.
typedef struct gft_collider_changes {
    const gft_collider_change *items;
    uint32_t count;
    bool is_complete; // if not, anything may have changed
} gft_collider_changes;

// A box that a collider will stay within during this step.
GFT_STRUCT(gft_collider_path, (uint32_t, index), (gft_box, bounds));

// Receives one triangle in world space. Those of a convex shape are anticlockwise from outside.
typedef void (*gft_triangle_fn)(const gft_vec3 corners[3], void *context);

// The callbacks of the one module that moves bodies.
typedef struct gft_solver {
    uint32_t struct_size;
    // Moves the bodies. It is called on the main thread at the end of each fixed step, just after a
    // refresh and before characters move. It posts the touch events between the solid colliders of
    // dynamic bodies and other solid ones.
    void (*step)(void);
    // Whether such a pair touched when the last step ended. Main thread, systems and frame jobs.
    bool (*touching)(gft_entity entity, gft_entity other);
} gft_solver;
GFT_DESCRIPTOR(gft_solver, touching);

// The colliders and their geometry. A module gets it with `uses(shapes)`.
GFT_INTERFACE(shapes, 1,
    // Every collider. Main thread, systems and frame jobs.
    (gft_collider_table, colliders, (void)),
    // Calls `found`, in no particular order, with the index of each solid collider whose bounds or
    // announced path may meet the box. It may also give some that are merely near, and triggers
    // that are on no layer, so test each. Main thread, systems and frame jobs.
    (void, nearby, (gft_box box, gft_found_fn found, void *context)),
    // Returns how many colliders the body has. If they fit in `capacity`, it writes their indices,
    // in order. The slot of one that has no valid shape yet is empty. Main thread, systems and frame
    // jobs.
    (uint32_t, parts, (gft_entity body, uint32_t *indices, uint32_t capacity)),
    // Finds where `a` is within `margin` of `b`, or will meet it in moving by `motion` relative to
    // it, and returns the number of manifolds. Contacts with the inner edges of meshes, the seams
    // between colliders and the open side of one-way ones are left out. `a` is not a mesh. Any
    // thread.
    (uint32_t, collide, (const gft_placed_collider *a, const gft_placed_collider *b, float margin,
                         gft_vec3 motion, gft_manifold manifolds[GFT_PAIR_MANIFOLDS])),
    // A volume's size and inertia. A mesh has none. Under a gft_physics_2d, its size is its area in
    // square metres. Any thread.
    (gft_moments, moments, (const gft_volume *volume)),
    // Calls `visit` for each triangle of the volume's surface. What is round gets a few dozen. Any
    // thread.
    (void, triangles, (const gft_volume *volume, gft_triangle_fn visit, void *context)),

    // Registers the calling module as the solver. The descriptor is copied. Call it from `attach`.
    (void, solver, (const gft_solver *solver)),
    // The changes since the last call. Call it from the solver's `step`.
    (gft_collider_changes, changes, (void)),
    // Has `nearby` find the colliders anywhere in these boxes, until the next refresh. Call it from the
    // solver's `step`.
    (void, announce, (const gft_collider_path *paths, uint32_t count)),
    // The world's gft_physics_2d as of the last refresh, or NULL if it has none. With one, every
    // collider is centred on Z = 0. Main thread, systems and frame jobs.
    (const gft_physics_2d *, physics_2d, (void)));

#endif
