// Turns text into glyphs. <graft/shaping.h> says what each function does.
#ifndef FONT_SHAPE_H
#define FONT_SHAPE_H

#include "state.h"

bool shape_analyze(const uint32_t *paragraph, uint32_t length, gft_character_info *info);
bool shape_covers(gft_font font, const uint32_t *characters, uint32_t count);
bool shape_run(gft_font font, const gft_text_run *run, const gft_shaped_glyph **glyphs,
               uint32_t *count);

#endif
