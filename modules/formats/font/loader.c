// Loads TTF, OTF and TTC files: checks them, keeps their bytes, and draws their atlas.
#include "loader.h"

#include "atlas.h"
#include "raster.h"

#include <graft/dot_font.h>
#include <graft/endian.h>
#include <graft/hash.h>

#include <freetype/tttables.h>
#include <freetype/tttags.h>

enum { MIN_SIZE = 4, MAX_SIZE = 256, GLYPHS_ACROSS = 32, HEADER = 12, TABLE_RECORD = 16 };

// The atlas has Latin, Greek and Cyrillic; more Latin; punctuation and currencies; arrows.
static const uint32_t ranges[][2] = {{0x20, 0x7e},     {0xa0, 0x24f},    {0x370, 0x4ff},
                                     {0x1e00, 0x1eff}, {0x2010, 0x2027}, {0x20a0, 0x20bf},
                                     {0x2190, 0x2195}};

static bool is_collection(gft_bytes bytes) {
    return bytes.size >= HEADER + 4 && memcmp(bytes.data, "ttcf", 5) == 0;
}

// No font has 256 tables, so the byte after the signature is zero.
static bool is_font(gft_bytes bytes) {
    return is_collection(bytes) ||
           (bytes.size >= HEADER &&
            (memcmp(bytes.data, "\0\1\0\0", 5) == 0 || memcmp(bytes.data, "OTTO", 5) == 0 ||
             memcmp(bytes.data, "true", 5) == 0) &&
            bytes.data[5] > 0);
}

// FreeType would leave out the tables that a half-written file lacks.
static bool check_file(gft_bytes bytes, gft_error *error) {
    if (!is_font(bytes) || bytes.size > INT32_MAX) {
        return gft_fail(error, "it is not a TTF or OTF font; save it as one of those");
    }
    const uint64_t start = is_collection(bytes) ? gft_big_endian(bytes.data + HEADER, 4) : 0;
    bool whole = start + HEADER <= bytes.size;
    const uint64_t end =
        whole ? start + HEADER + (uint64_t)bytes.data[start + 5] * TABLE_RECORD : 0;
    whole = whole && end <= bytes.size;
    for (uint64_t at = start + HEADER; whole && at < end; at += TABLE_RECORD) {
        whole = (uint64_t)gft_big_endian(bytes.data + at + 8, 4) +
                    gft_big_endian(bytes.data + at + 12, 4) <=
                bytes.size;
    }
    return whole ||
           gft_fail(error, "the file is cut short after %zu bytes; save it again", bytes.size);
}

static bool add_character(font_atlas *atlas, FT_Face face, uint32_t character) {
    const FT_UInt id = FT_Get_Char_Index(face, character);
    if (!id || FT_Load_Glyph(face, id, FT_LOAD_DEFAULT) != 0) {
        return true;
    }
    const FT_GlyphSlotRec *slot = face->glyph;
    if (slot->bitmap.width > GLYPHS_ACROSS * MAX_SIZE ||
        slot->bitmap.rows > GLYPHS_ACROSS * MAX_SIZE) {
        return gft_fail(&atlas->load->error, "the glyph for U+%04X is absurdly large", character);
    }
    const bool inked =
        FT_Render_Glyph(face->glyph, FT_RENDER_MODE_NORMAL) == 0 && slot->bitmap.buffer;
    const gft_glyph glyph = {.character = character,
                             .width = (uint16_t)(inked ? slot->bitmap.width : 0),
                             .height = (uint16_t)(inked ? slot->bitmap.rows : 0),
                             .left = (int16_t)slot->bitmap_left,
                             .top = (int16_t)slot->bitmap_top,
                             .advance = (int16_t)((slot->advance.x + 32) / 64)};
    uint8_t *ink = font_add_glyph(atlas, glyph);
    for (uint32_t y = 0; ink && y < glyph.height; y++) {
        for (uint32_t x = 0; x < glyph.width; x++) {
            ink[(size_t)y * atlas->width + x] = (uint8_t)raster_channel_at(&slot->bitmap, x, y, 3);
        }
    }
    return ink != NULL;
}

// A font of images has the atlas of its nearest size. One that has none of the atlas's characters,
// or only colour images, gets a blank for the character 0.
static bool draw_atlas(gft_load *load, FT_Face face, font_file *file) {
    const bool scalable = FT_IS_SCALABLE(face);
    const float size = (float)settings->size;
    file->em = !scalable                                         ? raster_select_strike(face, size)
               : FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size) == 0 ? size
                                                                 : 0;
    if (file->em <= 0) {
        return gft_fail(&load->error, "it has neither outlines nor images that can be drawn");
    }
    font_atlas atlas =
        font_begin_atlas(load, (uint32_t)gft_clamp(file->em, MIN_SIZE, MAX_SIZE) * GLYPHS_ACROSS);
    bool drawn = true;
    for (size_t i = 0; (scalable || !file->is_color) && i < GFT_COUNT(ranges); i++) {
        for (uint32_t character = ranges[i][0]; drawn && character <= ranges[i][1]; character++) {
            drawn = add_character(&atlas, face, character);
        }
    }
    if (!drawn || (!atlas.glyphs.count && !font_add_glyph(&atlas, (gft_glyph){0}))) {
        return false;
    }
    const FT_Size_Metrics *sized = &face->size->metrics;
    const FT_Pos ascent = scalable ? FT_MulFix(face->ascender, sized->y_scale) : sized->ascender;
    const FT_Pos height = scalable ? FT_MulFix(face->height, sized->y_scale) : sized->height;
    const int32_t usual = (int32_t)ceilf(file->em);
    file->data = height > 0 ? font_finish(&atlas, (int32_t)((ascent + 63) / 64),
                                          (int32_t)((height + 63) / 64))
                            : font_finish(&atlas, usual, usual);
    return true;
}

static bool has_table(FT_Face face, FT_ULong tag) {
    FT_ULong length = 0;
    return FT_Load_Sfnt_Table(face, tag, 0, NULL, &length) == 0;
}

static bool describe(gft_load *load, FT_Face face) {
    font_file *file = gft_new(load->allocator, font_file, 1);
    uint8_t *bytes = gft_new(load->allocator, uint8_t, load->bytes.size);
    if (!file || !bytes) {
        return gft_fail(&load->error, "out of memory");
    }
    const bool has_layers = has_table(face, TTAG_COLR);
    *file =
        (font_file){.bytes = {memcpy(bytes, load->bytes.data, load->bytes.size), load->bytes.size},
                    .hash = gft_hash_bytes(bytes, load->bytes.size),

                    .is_color = FT_IS_SCALABLE(face) ? has_layers : FT_HAS_COLOR(face)};
    if (!file->is_color && has_table(face, FT_MAKE_TAG('S', 'V', 'G', ' '))) {
        gft_resource->warn(
            load,
            "its colour glyphs are SVG, which is not drawn; use the font's COLR or bitmap edition");
    }
    if (!draw_atlas(load, face, file)) {
        return false;
    }
    load->data = file->data.scalable = &file->data;
    return true;
}

// Each load has a FreeType of its own, since one may be used by only one thread at a time.
static bool decode_font(gft_load *load) {
    if (settings->size < MIN_SIZE || settings->size > MAX_SIZE) {
        return gft_fail(&load->error, "the setting font.size is %d; give one from %d to %d",
                        settings->size, MIN_SIZE, MAX_SIZE);
    }
    if (!check_file(load->bytes, &load->error)) {
        return false;
    }
    FT_Library library = NULL;
    FT_Face face = NULL;
    FT_Error error = FT_Init_FreeType(&library);
    error =
        error ? error
              : FT_New_Memory_Face(library, load->bytes.data, (FT_Long)load->bytes.size, 0, &face);
    const bool loaded =
        error ? gft_fail(&load->error, "it cannot be decoded (FreeType's error %d); save it again",
                         error)
              : describe(load, face);
    FT_Done_FreeType(library);
    return loaded;
}

static bool make_dot_font(gft_load *load) {
    enum { WIDTH = GFT_DOT_FONT_WIDTH, HEIGHT = GFT_DOT_FONT_HEIGHT, ASCENT = 7 };
    font_atlas atlas = font_begin_atlas(load, 128);
    bool drawn = true;
    for (uint32_t character = ' '; drawn && character <= '~'; character++) {
        const gft_glyph glyph = {character, .width = WIDTH, .height = HEIGHT, .top = ASCENT,
                                 .advance = WIDTH + 1};
        uint8_t *ink = font_add_glyph(&atlas, glyph);
        for (uint32_t i = 0; ink && i < WIDTH * HEIGHT; i++) {
            ink[i / WIDTH * atlas.width + i % WIDTH] =
                gft_dot_font_inks((char)character, i % WIDTH, i / WIDTH) ? 255 : 0;
        }
        drawn = ink != NULL;
    }
    gft_font_data *font = drawn ? gft_new(load->allocator, gft_font_data, 1) : NULL;
    if (font) {
        *font = font_finish(&atlas, ASCENT, HEIGHT + 1);
    }
    load->data = font;
    return font || gft_fail(&load->error, "out of memory");
}

void font_attach_loader(void) {
    gft_resource->loader(&(gft_loader){.struct_size = sizeof(gft_loader),
                                       .name = "font",
                                       .type = gft_type_of(gft_font),
                                       .extensions = ".ttf .otf .ttc .otc",
                                       .recognize = is_font,
                                       .decode = decode_font,
                                       .placeholder = make_dot_font});
}
