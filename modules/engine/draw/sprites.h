// Turns sprites into quads.
#ifndef DRAW_SPRITES_H
#define DRAW_SPRITES_H

#include "tessellate.h"

// The columns of a block of entities that have sprites or texts. One that they lack is NULL.
typedef struct draw_rows {
    const gft_entity *entities;
    const gft_world_transform *places;
    const gft_sprite *sprites;
    const gft_sprite_effect *effects;
    const gft_nine_slice *slices;
    const gft_repeat *repeats;
    const gft_text *texts;
    const gft_text_outline *outlines;
} draw_rows;

// Whether two sprites may be in one run.
static inline bool sprites_are_alike(const gft_sprite *a, const gft_sprite *b) {
    return gft_same(a->image, b->image) && a->layer == b->layer && a->plane == b->plane &&
           a->pixel_exact == b->pixel_exact && a->hidden == b->hidden;
}

// Adds a run of sprites that are alike.
void sprites_add(tessellator *out, const draw_rows *rows, uint32_t first, uint32_t count);

#endif
