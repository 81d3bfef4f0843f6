// Makes a glyph's outline by widening its coverage, which works for every kind of font.
#ifndef DRAW_OUTLINE_H
#define DRAW_OUTLINE_H

#include "../state.h"

enum { OUTLINE_MAX_WIDTH = 32 }; // in the bitmap's pixels

// Replaces the bitmap, whose pixels then last until the next call. A `hollow` outline leaves out
// what the glyph wholly covers, so as not to show through it. False if memory ran out.
bool outline_widen(gft_glyph_bitmap *bitmap, float width, bool hollow);

#endif
