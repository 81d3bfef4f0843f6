// The font module's state and settings, and what it keeps of a font's file.
#ifndef FONT_STATE_H
#define FONT_STATE_H

#include <graft/array.h>
#include <graft/module.h>
#include <graft/shaping.h>

#include <freetype/freetype.h>
#include <hb.h>

// The data of a font that was loaded from a file.
typedef struct font_file {
    gft_font_data data; // first, so that `data.scalable` leads here
    gft_bytes bytes;
    uint64_t hash; // of the bytes
    float em;      // of the atlas, in pixels
    bool is_color;
} font_file;

// A file that FreeType and HarfBuzz have open. Both read its bytes in place, so it may be used only
// after faces_find has found the file to be there still.
GFT_STRUCT(font_face,
    (gft_font, font),
    (foreign(const uint8_t), bytes),
    (uint64_t, hash),
    (foreign(struct FT_FaceRec_), outlines),
    (foreign(hb_font_t), shaper));

GFT_STATE(font_state, fonts,
    (foreign(struct FT_LibraryRec_), library),
    (foreign(hb_buffer_t), buffer),
    (array(font_face), faces),
    (array(gft_font), fallbacks),
    (array(gft_shaped_glyph), glyphs), // of the last run that was shaped
    (array(uint8_t), pixels)); // of the last glyph that was rasterised

GFT_SETTINGS(font_settings, settings,
    (int, size, 32) help("The pixels to an em of a font's atlas") range(4, 256),
    (array(gft_name), fallbacks) help("Fonts for the characters that another lacks, in order"),
    (gft_name, language) help("A tag such as \"ja\", for fonts whose letters differ by language"));

// NULL if the font has only an atlas.
static inline const font_file *font_file_of(gft_font font) {
    const gft_font_data *data = gft_font_get(font);
    return data && data->scalable == data ? (const font_file *)data : NULL;
}

#endif
