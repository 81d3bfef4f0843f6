// Flattens the built-in font's paths into line segments, and works out each glyph's side bearings.
#ifndef DRAW_STROKE_FONT_H
#define DRAW_STROKE_FONT_H

#include "stroke_paths.h"

// False if memory ran out.
bool stroke_font_build(void);
// The character's glyph, or the one for missing characters.
const draw_stroke_glyph *stroke_font_find(uint32_t character);
bool stroke_font_has(uint32_t character);

#endif
