// Boxes and spheres in the world, and how they meet.
#ifndef COLLISION_SHAPES_H
#define COLLISION_SHAPES_H

#include <graft/collision.h>

// A sphere is a box of no size with a radius.
GFT_STRUCT(collision_shape,
    (gft_vec3, center),
    (fixed(gft_vec3, 3), axes),
    (fixed(float, 3), half),
    (float, radius),
    (bool, is_sphere));

// The minimum translation that separates two shapes. A negative depth is the gap between them.
typedef struct collision_overlap {
    gft_vec3 normal;
    float depth;
} collision_overlap;

collision_shape shape_of(const gft_collider *collider, const gft_transform *pose);
collision_shape shape_sphere(gft_vec3 center, float radius);
// Half of the shape's least thickness, in the directions in which `motion` could make it tunnel.
float shape_thinnest(const collision_shape *shape, gft_vec3 motion);
gft_box shape_bounds(const collision_shape *shape);
bool shape_bounds_meet(gft_box a, gft_box b);
// The normal pushes `a` out of `b`. A negative depth is exact unless both are boxes.
collision_overlap shape_overlap(const collision_shape *a, const collision_shape *b);
// Fills in all but the entity. False if the ray misses the shape or starts in it.
bool shape_ray(const collision_shape *shape, const gft_ray *ray, gft_contact *contact);

#endif
