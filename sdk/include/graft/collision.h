// Colliders: what touches what, and movement that slides along what is in the way. Nothing is
// pushed or bounced for you.
//
//     gft_add(player, gft_collider)->shape = GFT_SHAPE_SPHERE;
//     gft_collision->slide(player, gft_get(player, gft_transform), motion, WALLS);
//     GFT_LISTENER(on_touch, gft_touch_began, touch) { ... touch->entity, touch->other ... }
#ifndef GRAFT_COLLISION_H
#define GRAFT_COLLISION_H

#include <graft/scene.h>
#include <graft/spatial.h>

#include <stdalign.h>

// The shapes that a gft_collider can have.
GFT_ENUM(gft_shape, GFT_SHAPE_BOX, GFT_SHAPE_SPHERE);

// A component that makes its entity solid, or a trigger. The entity needs a gft_transform. The
// shape moves, turns and scales with that and with its parents'; a sphere takes the largest scale.
GFT_STRUCT(gft_collider,
    (gft_shape, shape),
    (gft_vec3, size, {1, 1, 1}), // of a box
    (float, radius, 0.5f),       // of a sphere
    (gft_vec3, offset),          // of the shape's centre, in the entity's own space
    (uint32_t, layers, 1),       // a bit for each layer that it is on
    // The layers whose colliders it gets touch events for. 0 is the cheapest.
    (uint32_t, notices, GFT_ALL_LAYERS),
    (bool, trigger)); // it raises touch events, but stops no slide and no ray

// The event that two colliders have begun to touch. It is posted at the end of a fixed step, in the
// order of the entities, once for each side that notices the other. An earlier listener may have
// destroyed either entity.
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
    bool grounded;   // it stands on something that slopes by 45 degrees at most, with +Y as up
    // The last obstacle that was within 45 degrees of level, as a floor or a ceiling is; or null.
    alignas(8) gft_entity floor;
    gft_entity wall; // the last obstacle that was steeper than 45 degrees, or null
} gft_slide;

// The result of gft_collision->ray or gft_collision->nearest, in world space.
typedef struct gft_contact {
    gft_entity entity; // null if nothing was found
    float distance;    // along a ray, in lengths of its direction; for `nearest`, from the point
    gft_vec3 point;    // on the collider; for `nearest` from inside it, the point that was given
    gft_vec3 normal;   // of the collider's surface, pointing out
    GFT_SPARE(2);
} gft_contact;

// Collision queries and sliding movement. They see the colliders as of the last refresh, which
// happens when each fixed step begins and ends, when each frame ends, and when a snapshot is
// restored. Equal worlds give equal answers.
GFT_INTERFACE(collision, 1,
    // Moves `transform`, which is the entity's or a copy of it, by `motion`, sliding along the
    // colliders on the layers in `mask`. `motion` is in world space, also for an entity that has a
    // parent. It passes through no wall, however thin, and what it passes on the way is touched for
    // one step. It goes at most about 29,000 times the collider's thickness. An entity with no
    // collider moves freely. Main thread, systems and frame jobs.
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
    (void, refresh, (void)));

#endif
