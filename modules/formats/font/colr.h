// Reads a font's COLR table in place. FreeType could, but Debian builds it without version 1.
#ifndef FONT_COLR_H
#define FONT_COLR_H

#include "state.h"

#include <graft/endian.h>

// The formats of paints. Each gradient and transform has a variable form, whose number is one more.
enum {
    COLR_LAYERS = 1,
    COLR_SOLID = 2,
    COLR_LINEAR = 4,
    COLR_RADIAL = 6,
    COLR_SWEEP = 8,
    COLR_GLYPH = 10,
    COLR_COLOR_GLYPH = 11,
    COLR_TRANSFORM = 12,
    COLR_TRANSLATE = 14,
    COLR_SCALE = 16,
    COLR_UNIFORM_SCALE = 20,
    COLR_ROTATE = 24,
    COLR_SKEW = 28,
    COLR_COMPOSITE = 32,
};

// What a gradient does past its ends.
typedef enum colr_extend { EXTEND_PAD, EXTEND_REPEAT, EXTEND_REFLECT } colr_extend;

// How two paints are combined: Porter and Duff's modes, and then those that mix colours.
typedef enum colr_blend {
    BLEND_CLEAR,
    BLEND_SRC,
    BLEND_DEST,
    BLEND_SRC_OVER,
    BLEND_DEST_OVER,
    BLEND_SRC_IN,
    BLEND_DEST_IN,
    BLEND_SRC_OUT,
    BLEND_DEST_OUT,
    BLEND_SRC_ATOP,
    BLEND_DEST_ATOP,
    BLEND_XOR,
    BLEND_PLUS,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_COLOR_DODGE,
    BLEND_COLOR_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
    BLEND_MULTIPLY,
    BLEND_HUE,
    BLEND_SATURATION,
    BLEND_COLOR,
    BLEND_LUMINOSITY,
} colr_blend;

// A place in the table, as the bytes from there to its end. Past the end, every number reads as 0.
typedef gft_bytes colr_place;

// The table lies within the file's bytes, so it outlasts its blob.
colr_place colr_table_of(const font_face *face);
// In version 1, the root of the glyph's graph.
colr_place colr_find_root(colr_place table, uint32_t id);
// In version 0, the glyph's record, which has its first layer and how many there are.
colr_place colr_find_layers(colr_place table, uint32_t id);
// In version 1, the box that bounds the glyph, if the font gives one. A record has a range of
// glyphs.
colr_place colr_find_clip_box(colr_place table, uint32_t id);

static inline uint32_t colr_number(colr_place place, size_t offset, size_t size) {
    return offset + size <= place.size ? (uint32_t)gft_big_endian(place.data + offset, size) : 0;
}

static inline colr_place colr_skip(colr_place place, uint64_t bytes) {
    return bytes < place.size ? (colr_place){place.data + bytes, place.size - (size_t)bytes}
                              : (colr_place){0};
}

// Follows the link of `size` bytes at `offset`. A link of 0 leads nowhere.
static inline colr_place colr_follow(colr_place place, size_t offset, size_t size) {
    const uint32_t link = colr_number(place, offset, size);
    return link ? colr_skip(place, link) : (colr_place){0};
}

// A length in the font's units.
static inline float colr_length(colr_place place, size_t offset) {
    return (int16_t)colr_number(place, offset, 2);
}

static inline gft_vec2 colr_point(colr_place place, size_t offset) {
    return (gft_vec2){colr_length(place, offset), colr_length(place, offset + 2)};
}

// A number from -2 to 2: a scale, an alpha, or an angle in half turns.
static inline float colr_fraction(colr_place place, size_t offset) {
    return colr_length(place, offset) / 16384;
}

#endif
