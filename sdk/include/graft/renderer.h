// What the renderer draws: components that it finds on entities with a gft_world_transform.
//
//     gft_add(gft_scene->spawn("cube"), gft_drawable)->model = gft_model_load("models/cube.obj");
//
// That alone gives a picture: a world with no camera, no light or no sky is lent one.
#ifndef GRAFT_RENDERER_H
#define GRAFT_RENDERER_H

#include <graft/model.h>

GFT_STRUCT(gft_drawable,
    (gft_model, model),
    (gft_material, material),        // null is the model's own
    (gft_color, tint, {1, 1, 1, 1}), // multiplies the base colour and the emitted light
    (gft_image, image)); // replaces the material's base colour image, unless null

GFT_ENUM(gft_projection, GFT_PROJECTION_PERSPECTIVE, GFT_PROJECTION_ORTHOGRAPHIC);

// Looks along its entity's -Z. Of several, the one with the highest priority is used.
GFT_STRUCT(gft_camera,
    (gft_projection, projection),
    (float, field_of_view, 50), // perspective: degrees from the bottom to the top
    (float, height, 10),        // orthographic: metres from the bottom to the top
    (float, near_clip, 0.1f),
    (float, far_clip, 1000),
    (float, exposure, 1),                  // multiplies all light before tone mapping
    (gft_color, background, {0, 0, 0, 0}), // shown in place of the sky, unless its alpha is 0
    (int, priority));

GFT_ENUM(gft_light_kind, GFT_LIGHT_POINT, GFT_LIGHT_DIRECTIONAL);

// A directional light shines along its entity's -Z, and the brightest one is the sun.
GFT_STRUCT(gft_light,
    (gft_light_kind, kind),
    (gft_color, color, {1, 1, 1, 1}),
    (float, intensity, 1), // 1 turns a white surface that faces it white; a point light at 1 metre
    (float, range, 10),    // where a point light ends; how far from the camera shadows reach
    (bool, shadows)); // of the sun alone

// The backdrop, which also lights every surface and is mirrored in the smooth ones. It needs no
// transform. Of several, one is used.
GFT_STRUCT(gft_sky,
    (gft_color, zenith, {0.13f, 0.24f, 0.48f, 1}),
    (gft_color, horizon, {0.52f, 0.58f, 0.66f, 1}),
    (gft_color, ground, {0.1f, 0.11f, 0.13f, 1}),
    (float, ambient, 1), // multiplies the light that it gives
    (float, sun_glow),   // how much of the sun's light is seen around it
    (float, fog)); // per metre: at 1 / fog metres, a surface is half lost in the horizon

typedef struct gft_render_counts {
    // Of the last frame, shadows left out.
    uint64_t triangles;
    uint32_t instances;
    uint32_t draws;
    // On the GPU now.
    uint32_t models;
    uint32_t images;
    uint32_t programs;
    uint32_t retired; // GL objects that wait for the GPU to be done with them
} gft_render_counts;

// Main thread.
GFT_INTERFACE(renderer, 1,
    // Saves the last frame that was drawn, as a PNG file.
    (bool, screenshot, (const char *path, gft_error *error)),
    // Shows lines of text over the picture, in place of the last text on that topic. NULL clears
    // the topic. Both are copied, the text up to 4,095 bytes.
    (void, banner, (const char *topic, const char *text)),
    (void, counts, (gft_render_counts *counts)));

#endif
