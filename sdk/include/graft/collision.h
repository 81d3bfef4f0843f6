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

GFT_ENUM(gft_shape, GFT_SHAPE_BOX, GFT_SHAPE_SPHERE);

// It moves, turns and scales with its entity's gft_transform, and with its parents'. A sphere takes
// the largest scale.
GFT_STRUCT(gft_collider,
    (gft_shape, shape),
    (gft_vec3, size, {1, 1, 1}), // of a box
    (float, radius, 0.5f),       // of a sphere
    (gft_vec3, offset),          // of its centre
    (uint32_t, layers, 1),       // that it is on
    (uint32_t, notices, GFT_ALL_LAYERS), // whose touches it gets events for. 0 saves the most time
    (bool, trigger)); // it is touched, but stops no slide and no ray

// Posted at the end of a fixed step, in the order of the entities, once for each side that notices
// the other. An earlier listener may have destroyed either.
GFT_STRUCT(gft_touch_began,
    (gft_entity, entity),
    (gft_entity, other),
    (gft_vec3, normal), // the shortest way out for `entity`
    (float, depth)); // and its length

// They have parted, or one has lost its collider or been destroyed.
GFT_STRUCT(gft_touch_ended, (gft_entity, entity), (gft_entity, other));

// What a slide met. Normals are in the world's space.
typedef struct gft_slide {
    // The last thing that was in the way; null if the way was free. A surface that faces -Y, as a
    // floor on a canvas does, goes before a wall, since `grounded` does not tell of it.
    gft_entity other;
    gft_vec3 normal; // of the surface of `other`
    bool grounded;   // it stands on something that slopes by 45 degrees at most, with +Y as up
    // The last floor or ceiling in the way, that is, within 45 degrees of level; or null.
    alignas(8) gft_entity floor;
    gft_entity wall; // the last steeper thing in the way, or null. A corner gives both
} gft_slide;

typedef struct gft_contact {
    gft_entity entity; // null if there is none
    float distance;
    gft_vec3 point;
    gft_vec3 normal;
    GFT_SPARE(2);
} gft_contact;

// Main thread; all but `refresh` also work in systems and frame jobs. They see the colliders where
// they were when the current fixed step began, or the last one ended. `mask` is the layers to see.
// Equal worlds give equal answers, however they came about.
GFT_INTERFACE(collision, 1,
    // Moves `transform`, which is the entity's or a copy of it, by as much of `motion` as the
    // entity's collider has room for. `motion` is in the world's space, also for an entity that has
    // a parent. It passes through no wall, however thin, and what it passes on the way is touched
    // for one step. It goes at most about 29,000 times the collider's thickness.
    (gft_slide, slide, (gft_entity entity, gft_transform *transform, gft_vec3 motion,
                        uint32_t mask)),
    // The first collider on the ray, leaving out any that it starts in.
    (gft_contact, ray, (const gft_ray *ray, uint32_t mask)),
    (gft_contact, nearest, (gft_vec3 point, float reach, uint32_t mask)),
    // Writes up to `capacity` entities whose colliders are within the sphere, in the order of their
    // ids, and returns how many it wrote.
    (uint32_t, within, (gft_vec3 center, float radius, uint32_t mask, gft_entity *entities,
                        uint32_t capacity)),
    // Whether a touch that `entity` notices has begun and not ended.
    (bool, touching, (gft_entity entity, gft_entity other)),
    // Has the calls above see what has been made and moved since.
    (void, refresh, (void)));

#endif
