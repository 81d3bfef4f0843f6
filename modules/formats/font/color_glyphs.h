// Draws the glyphs of a COLR table: layers in version 0, and a graph of paints in version 1.
#ifndef FONT_COLOR_GLYPHS_H
#define FONT_COLOR_GLYPHS_H

#include "state.h"

bool color_glyph_exists(const font_face *face, uint32_t id);
// Draws into `fonts->pixels`. False if memory ran out.
bool color_glyph_draw(const font_face *face, const gft_glyph_request *request,
                      gft_glyph_bitmap *bitmap);

#endif
