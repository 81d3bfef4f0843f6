// Text layout: breaks text into lines, and places its glyphs.
#ifndef DRAW_TEXT_H
#define DRAW_TEXT_H

#include "quads.h"

// A copy with the defaults filled in. `style` may be NULL.
gft_text_style text_style_or_default(const gft_text_style *style);
gft_vec2 text_measure(const char *text, const gft_text_style *style);
// The text's anchor is the origin of `at`.
void text_layout(quad_list *list, const char *text, const gft_text_style *style, transform_2d at);

#endif
