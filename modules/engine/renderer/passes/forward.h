// One picture of the world: the sun's shadows, opaque surfaces, the sky, then blended surfaces.
#ifndef RENDERER_PASSES_H
#define RENDERER_PASSES_H

#include "../world/lights.h"

// What all of a frame's pictures have in common.
typedef struct scenery {
    lighting light;
    bool drawable; // the instances are on the GPU
    bool panorama;
    bool complete; // false if something is missing, for lack of memory
} scenery;

scenery passes_begin(void);
void passes_draw(scenery *world, const gft_view *camera, const renderer_target *target);
// In place of that: fills the picture with one colour.
void passes_clear(scenery *world, const gft_view *camera, const renderer_target *target,
                  gft_color color);
// Draws each camera that has a target into its image.
void passes_draw_images(scenery *world);
// Frees the targets of images that no camera has drawn into in this frame, or all.
void passes_sweep(bool all);

#endif
