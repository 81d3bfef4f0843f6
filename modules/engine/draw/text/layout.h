// Breaks a text into lines and places its glyphs. Drawing, measuring and carets all go by this.
#ifndef DRAW_LAYOUT_H
#define DRAW_LAYOUT_H

#include "typeface.h"

typedef struct text_layout {
    const draw_placed_glyph *glyphs; // they last until the next layout
    uint32_t count;
    gft_vec2 size;
    bool out_of_memory;
} text_layout;

text_layout layout_text(const typeface *with, const char *text);
// As gft_draw->carets.
uint32_t layout_carets(const typeface *with, const char *text, gft_caret *carets,
                       uint32_t capacity);
void layout_forget_all(void);

// How much of a text lies before its anchor.
static inline float layout_share_before(gft_align align) {
    return align == GFT_ALIGN_CENTER ? 0.5f : align == GFT_ALIGN_END ? 1 : 0;
}

#endif
