// One paragraph of a text, in `drawing->paragraph`: split into graphemes, and placed a line at a
// time.
#ifndef DRAW_PARAGRAPH_H
#define DRAW_PARAGRAPH_H

#include "typeface.h"

// The placing of one text.
typedef struct typesetter {
    const typeface *with;
    const char *text;
    float top;       // of the line that is being placed
    bool unreported; // a missing glyph is yet to be logged
    bool out_of_memory;
} typesetter;

// Reads from `offset` in the text up to a separator or the end, and returns the offset of that.
uint32_t paragraph_read(typesetter *setter, uint32_t offset);
// Shapes graphemes as one line, sets their advances and the paragraph's runs, and adds the glyphs
// to those of the layout cache. Returns the line's width.
float paragraph_place(typesetter *setter, uint32_t first, uint32_t end);

// The bytes of the "\n", line separator or paragraph separator that a text begins with, or else 0.
static inline uint32_t paragraph_separator_size(const char *text) {
    const bool is_wide =
        text[0] == '\xe2' && text[1] == '\x80' && (text[2] == '\xa8' || text[2] == '\xa9');
    return is_wide ? 3 : text[0] == '\n';
}

static inline const gft_character_info *paragraph_info(uint32_t grapheme) {
    return &drawing->paragraph.infos.items[drawing->paragraph.graphemes.items[grapheme].first];
}

#endif
