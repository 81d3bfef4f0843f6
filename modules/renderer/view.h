// A point of view: the camera's, or the sun's when it casts shadows.
#ifndef RENDERER_VIEW_H
#define RENDERER_VIEW_H

#include "state.h"

typedef struct view {
    float view_projection[16]; // by columns
    gft_vec4 planes[6];        // of the frustum, facing in
    gft_vec3 eye;
    gft_vec3 right, up, forward; // of unit length
    gft_vec2 reach;              // half the picture's size: one metre ahead, if in perspective
    gft_camera camera;           // with its numbers made usable
} view;

// From the world's camera, or a default one.
view view_of_world(float aspect);
// Looks along `direction` at the sphere, from far enough back to take in all of `casters`. It moves
// only by whole pixels of a picture `pixels` wide, so that shadows do not shimmer.
view view_of_sun(gft_vec3 direction, gft_vec3 center, float radius, gft_box casters, int pixels);

// False only if the box is surely out of sight.
bool view_sees(const view *from, gft_box box);

#endif
