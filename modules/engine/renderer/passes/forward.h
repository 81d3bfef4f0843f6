// The forward pass for one camera: the sun's shadows, opaque surfaces, the sky, then blended
// surfaces.
#ifndef RENDERER_FORWARD_H
#define RENDERER_FORWARD_H

#include "../world/lights.h"
#include "../world/posed.h"

// What all of a frame's cameras share.
typedef struct frame_scene {
    lighting light;
    const pose_address *poses; // by instance; NULL if nothing is posed
    bool drawable;             // the instances are on the GPU
    bool panorama;
    bool complete; // false if something is missing, for lack of memory
} frame_scene;

// `camera` is the window's, or NULL if that shows none of the world.
frame_scene forward_begin(const gft_view *camera);
void forward_draw(frame_scene *world, const gft_view *camera, const renderer_target *target);
// Use in place of forward_draw, to fill the target with one colour.
void forward_clear(frame_scene *world, const gft_view *camera, const renderer_target *target,
                   gft_color color);
// Draws each camera that has a target into its image.
void forward_draw_images(frame_scene *world);
// Frees the targets of images that no camera has drawn into in this frame, or all.
void forward_free_targets(bool all);

#endif
