// Cuts a repeating or nine-sliced sprite into quads.
#ifndef DRAW_PATCHES_H
#define DRAW_PATCHES_H

#include "quads.h"

// A sprite that is about to be drawn.
typedef struct placed_sprite {
    const gft_sprite *sprite;
    gft_sprite_frame frame;
    transform_2d at;
    gft_color color;
} placed_sprite;

// Either of the two components may be NULL.
void patches_add(quad_list *list, const placed_sprite *placed, const gft_nine_slice *slices,
                 const gft_repeat *repeat);

#endif
