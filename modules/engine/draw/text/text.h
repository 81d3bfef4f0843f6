// Text as the rest of the module sees it: measured, and turned into quads.
#ifndef DRAW_TEXT_H
#define DRAW_TEXT_H

#include "../quads.h"

// A copy with the defaults filled in. `style` may be NULL.
gft_text_style text_style_or_default(const gft_text_style *style);
gft_vec2 text_measure(const char *text, const gft_text_style *style);
uint32_t text_carets(const char *text, const gft_text_style *style, gft_caret *carets,
                     uint32_t capacity);
// The text's anchor is the origin of `at`. `outline_color` takes the place of the style's.
void text_add(quad_list *list, const char *text, const gft_text_style *style,
              gft_color outline_color, transform_2d at);

// Builds the built-in font, and empties the caches. False if memory ran out.
bool text_attach(void);

#endif
