// Colliders: what touches what, queries of their shapes, and movement that slides along them. For
// what walks see <graft/character.h>, and for what falls and bounces <graft/physics.h>.
//
//     gft_add(player, gft_collider)->shape = GFT_SHAPE_SPHERE;
//     gft_collision->slide(player, gft_get(player, gft_transform), motion, WALLS);
//     GFT_LISTENER(on_touch, gft_touch_began, touch) { ... touch->entity, touch->other ... }
#ifndef GRAFT_COLLISION_H
#define GRAFT_COLLISION_H

#include <graft/model.h>
#include <graft/scene.h>
#include <graft/spatial.h>

#include <stdalign.h>

// The shapes that a gft_collider can have.
GFT_ENUM(gft_shape,
    GFT_SHAPE_BOX,
    GFT_SHAPE_SPHERE,
    GFT_SHAPE_CAPSULE, // along the entity's Y, with `radius`, and `size.y` as its whole height
    GFT_SHAPE_HULL,    // the convex hull of the entity's model
    GFT_SHAPE_MESH); // the triangles of the entity's model, which are solid from both sides

// A component that makes its entity solid, or a trigger. The entity needs a gft_transform. The
// shape moves, turns and scales with that and with its parents'. What is round stays round, and
// takes the largest scale.
GFT_STRUCT(gft_collider,
    (gft_shape, shape) help("What it is solid as"),
    (gft_vec3, size, {1, 1, 1}) help("Of a box; its Y is also a capsule's height"),
    (float, radius, 0.5f) help("Of a sphere or a capsule") range(0, INFINITY),
    (gft_vec3, offset) help("Of the shape's centre, in the entity's own space"),
    (uint32_t, layers, 1) help("A bit for each layer that it is on"),
    (uint32_t, notices, GFT_ALL_LAYERS)
        help("The layers whose colliders it gets touch events for; 0 is the cheapest"),
    (bool, trigger) help("It raises touch events, but stops no slide and no ray"));

// A component that gives a hull or mesh collider another model than that of its gft_drawable.
GFT_STRUCT(gft_collider_model,
    (gft_model, model) help("Of a hull or a mesh, in place of the drawn one"));

// A straight line between two points in the plane of X and Y.
GFT_STRUCT(gft_edge,
    (gft_vec2, from) help("One end"),
    (gft_vec2, to) help("The other end"));

// A component that gives a hull or mesh collider a flat shape in place of a model. Each edge
// becomes a wall across Z = 0. Where two edges share an end, a mesh has no seam.
GFT_STRUCT(gft_collider_outline,
    (array(gft_edge), edges) help("In the entity's own space"),
    (array(gft_edge), ghosts)
        help("How other colliders go on from these edges, for no seam there. They stop nothing"),
    (float, depth, 32) help("Of the walls, along Z") range(0, INFINITY));

// A component that says what a collider is made of. It also applies to the entity's descendants,
// down to those that have their own.
GFT_STRUCT(gft_surface,
    (float, friction, 0.6f) help("A pair has the geometric mean of its two") range(0, INFINITY),
    (float, restitution) help("The share of its speed that a bounce keeps") range(0, 1),
    (float, density, 100)
        help("Kilograms a cubic metre, from which a body gets its mass") range(0, INFINITY),
    // Unless it is zero, the collider stops only what comes from this side, in the collider's own
    // space: [0, 1, 0] is a platform that can be jumped through from below.
    (gft_vec3, one_way) help("Unless zero, the side from which it stops things"));

// A component that makes its entity's collider a platform: solid from above, and open from below
// and from the sides. Above is the collider's own +Y, or its -Y under a gft_physics_2d.
GFT_STRUCT(gft_one_way, (bool, enabled, true) help("If not, its gft_surface decides"));

// A component that makes all colliders, characters and bodies two-dimensional, in a canvas's units
// and with Y running down. Z and depth then play no part. A world has at most one, on any entity.
GFT_STRUCT(gft_physics_2d,
    (gft_vec2, gravity, {0, 980}) help("Of bodies, and of the characters that set none of their own"),
    (float, metre, 32)
        help("In the canvas's units. A shape weighs as if it were a metre deep") range(0, INFINITY));

// The event that two colliders have begun to touch. It is posted at the end of a fixed step, once
// for each side that notices the other. An earlier listener may have destroyed either entity.
GFT_STRUCT(gft_touch_began,
    (gft_entity, entity),
    (gft_entity, other),
    (gft_vec3, normal), // the direction of the shortest way out for `entity`
    (float, depth)); // how far it would have to move along `normal`

// The event that a touch has ended: the colliders have parted, or one has been removed or
// destroyed. It is posted at the end of a fixed step.
GFT_STRUCT(gft_touch_ended, (gft_entity, entity), (gft_entity, other));

// What a call of gft_collision->slide ran into. Normals are in world space.
typedef struct gft_slide {
    // The last obstacle, or null if the way was free. A surface that faces -Y, as a floor on a
    // canvas does, is preferred to a wall, since `grounded` does not report it.
    gft_entity other;
    gft_vec3 normal; // of the surface of `other`
    bool grounded;   // it stands on something that slopes by 45 degrees at most; see `slide`
    // The last obstacle that was within 45 degrees of level, as a floor or a ceiling is; or null.
    alignas(8) gft_entity floor;
    gft_entity wall; // the last obstacle that was steeper than 45 degrees, or null
} gft_slide;

// What a query has found, in world space.
typedef struct gft_contact {
    gft_entity entity; // null if nothing was found
    // Along a ray or a cast, in lengths of its direction or motion. For `nearest` it is from the
    // point, and for `overlap` it is the depth, as a number of zero or less.
    float distance;
    gft_vec3 point;    // on the collider; for `nearest` from inside it, the point that was given
    gft_vec3 normal;   // of the collider's surface, pointing out
    uint32_t part;     // for a mesh: of its model, as in gft_pick
    uint32_t triangle; // for a mesh: of that part
    GFT_SPARE(1);
} gft_contact;

// A model's convex hull or triangles. The collision module owns it.
typedef struct gft_geometry gft_geometry;

// A shape at a place in the world. Make one with gft_sphere_volume, gft_capsule_volume,
// gft_box_volume or gft_collision->volume_of. To move it, change its `center`.
GFT_STRUCT(gft_volume,
    (gft_shape, shape),
    (gft_vec3, center),
    (fixed(gft_vec3, 3), axes), // of length 1; a hull's or a mesh's may be sheared or mirrored
    // Along each axis: half of a box's size, half of the line between the centres of a capsule's
    // ends, or the scale of a hull or a mesh.
    (fixed(float, 3), half),
    (float, radius), // of a sphere or a capsule
    (foreign(const gft_geometry), geometry)); // of a hull or a mesh; valid until the next refresh

// Which colliders a query sees. All zero is every solid one that is on any layer.
typedef struct gft_filter {
    uint32_t mask;     // the layers; 0 is all of them
    gft_entity ignore; // its collider is left out, and so are those of its descendants
    bool triggers;     // triggers count too
    GFT_SPARE(2);
} gft_filter;

// Is shown each collider that a ray hits, for gft_collision->ray_where. It returns true to end the
// ray there, and false to let it pass.
typedef bool (*gft_accept_fn)(const gft_contact *hit, void *context);

// A box of this whole size, turned by the unit quaternion `rotation`.
static inline gft_volume gft_box_volume(gft_vec3 center, gft_vec3 size, gft_quat rotation) {
    return GFT_VALUE(gft_volume, GFT_SHAPE_BOX, center,
                     {gft_quat_rotate(rotation, GFT_RIGHT), gft_quat_rotate(rotation, GFT_UP),
                      gft_quat_rotate(rotation, gft_vec3_make(0, 0, 1))},
                     {gft_abs(size.x) / 2, gft_abs(size.y) / 2, gft_abs(size.z) / 2}, 0, NULL);
}

// A sphere. With a radius of 0 it is a point.
static inline gft_volume gft_sphere_volume(gft_vec3 center, float radius) {
    return GFT_VALUE(gft_volume, GFT_SHAPE_SPHERE, center, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                     {0, 0, 0}, radius, NULL);
}

// A capsule: all that is within `radius` of the line from `a` to `b`.
static inline gft_volume gft_capsule_volume(gft_vec3 a, gft_vec3 b, float radius) {
    const gft_vec3 line = gft_vec3_sub(b, a);
    gft_volume volume =
        gft_box_volume(gft_vec3_lerp(a, b, 0.5f), gft_vec3_make(0, gft_vec3_length(line), 0),
                       gft_quat_between(GFT_UP, line));
    volume.shape = GFT_SHAPE_CAPSULE;
    volume.radius = radius;
    return volume;
}

// Collision queries and sliding movement. They see the colliders as of the last refresh, which
// happens when each fixed step begins and ends, when each frame ends, and when a snapshot is
// restored. Equal worlds give equal answers.
GFT_INTERFACE(collision, 1,
    // Moves `transform`, which is the entity's or a copy of it, by `motion`, sliding along the
    // colliders on the layers in `mask`. `motion` is in world space, also for an entity that has a
    // parent. It passes through no wall, however thin, and what it passes on the way is touched for
    // one step. It goes at most about 29,000 times the collider's thickness. An entity with no
    // collider moves freely. Up is +Y, or -Y under a gft_physics_2d. Main thread, systems and frame
    // jobs.
    (gft_slide, slide, (gft_entity entity, gft_transform *transform, gft_vec3 motion,
                        uint32_t mask)),
    // Finds the first collider that the ray hits on the layers in `mask`, skipping triggers and any
    // that it starts in. A miss gives a null entity. Main thread, systems and frame jobs.
    (gft_contact, ray, (const gft_ray *ray, uint32_t mask)),
    // Finds the collider nearest to the point, within `reach`, on the layers in `mask`. Triggers
    // count. The entity is null if there is none. Main thread, systems and frame jobs.
    (gft_contact, nearest, (gft_vec3 point, float reach, uint32_t mask)),
    // Writes up to `capacity` entities whose colliders, on the layers in `mask`, overlap the
    // sphere. They come in the order of their ids, and triggers count. Returns how many it wrote.
    // Main thread, systems and frame jobs.
    (uint32_t, within, (gft_vec3 center, float radius, uint32_t mask, gft_entity *entities,
                        uint32_t capacity)),
    // Whether `entity` noticed a touch with `other` when the last fixed step ended. Main thread,
    // systems and frame jobs.
    (bool, touching, (gft_entity entity, gft_entity other)),
    // Makes queries and slides see the colliders that were made, moved or removed since the current
    // fixed step began, or the last one ended. Main thread, outside systems.
    (void, refresh, (void)),

    // Writes the first `capacity` colliders that the ray hits, nearest first, and returns how many
    // it wrote. Each comes once, and those that the ray starts in are skipped. Main thread, systems
    // and frame jobs.
    (uint32_t, cast_ray, (const gft_ray *ray, gft_filter filter, gft_contact *hits,
                          uint32_t capacity)),
    // Writes the first `capacity` colliders that the volume would hit if it were moved by `motion`,
    // nearest first, and returns how many it wrote. One that it overlaps already is hit at 0, unless
    // the motion leads along it or out of it. The volume is not a mesh. Main thread, systems and
    // frame jobs.
    (uint32_t, cast, (const gft_volume *volume, gft_vec3 motion, gft_filter filter,
                      gft_contact *hits, uint32_t capacity)),
    // Writes up to `capacity` colliders that the volume overlaps, deepest first, and returns how many
    // it wrote. Each normal is the volume's shortest way out. The volume is not a mesh. Main
    // thread, systems and frame jobs.
    (uint32_t, overlap, (const gft_volume *volume, gft_filter filter, gft_contact *hits,
                         uint32_t capacity)),
    // Writes the shape of the entity's collider, as the queries see it. False if they do not know
    // it. Main thread, systems and frame jobs.
    (bool, volume_of, (gft_entity entity, gft_volume *volume)),
    // Shows `accept` each collider that the ray hits, nearest first, and returns the first that it
    // accepts; a null entity if it accepts none. `accept` may make queries of its own. Main thread,
    // systems and frame jobs.
    (gft_contact, ray_where, (const gft_ray *ray, gft_filter filter, gft_accept_fn accept,
                              void *context)));

#endif
