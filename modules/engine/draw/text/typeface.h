// The fonts that a text is drawn with, and the choice among them for each grapheme.
#ifndef DRAW_TYPEFACE_H
#define DRAW_TYPEFACE_H

#include "../state.h"

typedef enum face_kind {
    FACE_BUILT_IN,
    FACE_ATLAS,  // a font that was made in code
    FACE_SHAPED, // a font from a file
} face_kind;

typedef struct text_face {
    face_kind kind;
    gft_font font;
    const gft_font_data *data;
    uint64_t identity;
    // As shares of the text's line height: an em if it is shaped, or else one of its pixels or
    // units.
    float unit;
    bool is_color;
    uint64_t sized_identity; // which also depends on `unit`
} text_face;

// The style's font, then the fallbacks, and then the built-in font, unless that is the first.
typedef struct typeface {
    const gft_text_style *style;
    text_face faces[GFT_MAX_FALLBACK_FONTS + 2];
    uint32_t count;
    uint32_t built_in; // its index
    uint64_t identity; // of all the faces
    float ascent;      // from a line's top to its baseline
    bool has_shaped;
    bool is_loading; // a font is yet to come, and may have what is missing
} typeface;

// The built-in font stands in for one that has not loaded.
void typeface_open(typeface *with, const gft_text_style *style, const char *text);
// Sets the grapheme's `face` and `code`. False if the glyph is missing, and that is yet to be
// logged.
bool typeface_choose(const typeface *with, draw_grapheme *grapheme, const uint32_t *codes,
                     const char *bytes);
// These two are for faces that are not shaped.
bool face_has(const text_face *face, uint32_t code);
float face_advance(const text_face *face, uint32_t code, const gft_text_style *style);

#endif
