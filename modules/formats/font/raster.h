// Draws one glyph at one size, from an outline or from the images of a bitmap font.
#ifndef FONT_RASTER_H
#define FONT_RASTER_H

#include "state.h"

// As gft_shaping->rasterize.
bool raster_glyph(gft_font font, const gft_glyph_request *request, gft_glyph_bitmap *bitmap);
// Selects the smallest of a bitmap font's sizes that is at least `em`, or else its largest, and
// returns it.
float raster_select_strike(FT_Face face, float em);
// One of red, green, blue and alpha, or the coverage of an image that has no colour, from 0 to 255.
float raster_channel_at(const FT_Bitmap *image, uint32_t x, uint32_t y, uint32_t channel);

#endif
