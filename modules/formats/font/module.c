// The font module: draws the glyphs of TTF and OTF files through SDL2_ttf.
#include "atlas.h"
#include "packer.h"

#include <graft/dot_font.h>
#include <graft/endian.h>
#include <graft/host.h>
#include <graft/module.h>
#include <graft/platform.h>

#include <SDL_ttf.h>

enum { MIN_SIZE = 4, MAX_SIZE = 256, GLYPHS_ACROSS = 32, HEADER = 12, TABLE_RECORD = 16 };

// FreeType lets only one thread at a time open or close a font.
GFT_STATE(font_state, fonts, (foreign(gft_lock), lock));

GFT_SETTINGS(font_settings, settings, (int, size, 32));

// Latin, Greek and Cyrillic; more Latin; punctuation and currencies; arrows.
static const uint32_t ranges[][2] = {{0x20, 0x7e},     {0xa0, 0x24f},    {0x370, 0x4ff},
                                     {0x1e00, 0x1eff}, {0x2010, 0x2027}, {0x20a0, 0x20bf},
                                     {0x2190, 0x2195}};

static bool is_font(gft_bytes bytes) {
    // No font has 256 tables, so the byte after the signature is zero.
    return bytes.size >= HEADER &&
           (memcmp(bytes.data, "\0\1\0\0", 5) == 0 || memcmp(bytes.data, "OTTO", 5) == 0 ||
            memcmp(bytes.data, "true", 5) == 0) &&
           bytes.data[5] > 0;
}

// FreeType would leave out the tables that a half-written file lacks.
static bool check_file(gft_bytes bytes, gft_error *error) {
    if (!is_font(bytes) || bytes.size > INT32_MAX) {
        return gft_fail(error, "it is not a TTF or OTF font; save it as one of those");
    }
    const size_t end = HEADER + (size_t)bytes.data[5] * TABLE_RECORD;
    bool whole = end <= bytes.size;
    for (size_t at = HEADER; whole && at < end; at += TABLE_RECORD) {
        whole = (uint64_t)gft_big_endian(bytes.data + at + 8, 4) +
                    gft_big_endian(bytes.data + at + 12, 4) <=
                bytes.size;
    }
    return whole ||
           gft_fail(error, "the file is cut short after %zu bytes; save it again", bytes.size);
}

static SDL_Rect inked_part(const SDL_Surface *surface) {
    int left = surface->w, top = surface->h, right = 0, bottom = 0;
    for (int y = 0; y < surface->h; y++) {
        const uint8_t *row = (const uint8_t *)surface->pixels + (ptrdiff_t)y * surface->pitch;
        for (int x = 0; x < surface->w; x++) {
            if (row[x]) {
                left = SDL_min(left, x);
                top = SDL_min(top, y);
                right = SDL_max(right, x + 1);
                bottom = y + 1;
            }
        }
    }
    return right ? (SDL_Rect){left, top, right - left, bottom - top} : (SDL_Rect){0};
}

// A shaded surface's bytes are the coverage. It is a line high, and larger where the glyph reaches
// out of that. A glyph of no width has none.
static bool add_character(font_atlas *atlas, TTF_Font *font, uint32_t character) {
    int left, right, bottom, top, advance;
    if (!TTF_GlyphIsProvided32(font, character) ||
        TTF_GlyphMetrics32(font, character, &left, &right, &bottom, &top, &advance) != 0) {
        return true;
    }
    if (right - left > GLYPHS_ACROSS * MAX_SIZE || top - bottom > GLYPHS_ACROSS * MAX_SIZE) {
        return gft_fail(&atlas->load->error, "the glyph for U+%04X is absurdly large", character);
    }
    SDL_Surface *surface = TTF_RenderGlyph32_Shaded(
        font, character, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    const SDL_Rect box = surface ? inked_part(surface) : (SDL_Rect){0};
    const gft_glyph glyph = {.character = character,
                             .width = (uint16_t)box.w,
                             .height = (uint16_t)box.h,
                             .left = (int16_t)(box.x + SDL_min(left, 0)),
                             .top = (int16_t)(SDL_max(TTF_FontAscent(font), top) - box.y),
                             .advance = (int16_t)advance};
    const size_t pitch = surface ? (size_t)surface->pitch : 0;
    const uint8_t *ink =
        surface ? (const uint8_t *)surface->pixels + (size_t)box.y * pitch + box.x : NULL;
    const bool added = font_add_glyph(atlas, glyph, ink, pitch);
    SDL_FreeSurface(surface);
    return added;
}

static bool draw_glyphs(gft_load *load, TTF_Font *font) {
    font_atlas atlas = font_begin_atlas(load, (uint32_t)settings->size * GLYPHS_ACROSS);
    bool drawn = true;
    for (size_t i = 0; i < GFT_COUNT(ranges); i++) {
        for (uint32_t character = ranges[i][0]; drawn && character <= ranges[i][1]; character++) {
            drawn = add_character(&atlas, font, character);
        }
    }
    return drawn && font_finish(&atlas, TTF_FontAscent(font), TTF_FontLineSkip(font));
}

static bool decode_font(gft_load *load) {
    if (settings->size < MIN_SIZE || settings->size > MAX_SIZE) {
        return gft_fail(&load->error, "the setting font.size is %d; give one from %d to %d",
                        settings->size, MIN_SIZE, MAX_SIZE);
    }
    if (!check_file(load->bytes, &load->error)) {
        return false;
    }
    gft_platform->lock(fonts->lock);
    TTF_Font *font = TTF_OpenFontRW(SDL_RWFromConstMem(load->bytes.data, (int)load->bytes.size), 1,
                                    settings->size);
    gft_platform->unlock(fonts->lock);
    if (!font) {
        return gft_fail(&load->error, "it cannot be decoded (%s); save it again", TTF_GetError());
    }
    const bool drawn = draw_glyphs(load, font);
    gft_platform->lock(fonts->lock);
    TTF_CloseFont(font);
    gft_platform->unlock(fonts->lock);
    return drawn;
}

static bool make_dot_font(gft_load *load) {
    enum { WIDTH = GFT_DOT_FONT_WIDTH, HEIGHT = GFT_DOT_FONT_HEIGHT, ASCENT = 7 };
    font_atlas atlas = font_begin_atlas(load, 128);
    bool drawn = true;
    for (uint32_t character = ' '; drawn && character <= '~'; character++) {
        uint8_t ink[WIDTH * HEIGHT];
        for (uint32_t i = 0; i < sizeof ink; i++) {
            ink[i] = gft_dot_font_inks((char)character, i % WIDTH, i / WIDTH) ? 255 : 0;
        }
        const gft_glyph glyph = {character, .width = WIDTH, .height = HEIGHT, .top = ASCENT,
                                 .advance = WIDTH + 1};
        drawn = font_add_glyph(&atlas, glyph, ink, WIDTH);
    }
    return drawn && font_finish(&atlas, ASCENT, HEIGHT + 1);
}

static void init(void) {
    fonts->lock = gft_platform->create_lock();
    if (!fonts->lock || TTF_Init() != 0) {
        gft_module_fail("SDL2_ttf cannot start: %s",
                        fonts->lock ? TTF_GetError() : "out of memory");
        gft_platform->destroy_lock(fonts->lock);
    }
}

static void attach(void) {
    font_attach_packer();
    gft_resource->loader(&(gft_loader){.struct_size = sizeof(gft_loader),
                                       .name = "font",
                                       .type = gft_type_of(gft_font),
                                       .extensions = ".ttf .otf",
                                       .recognize = is_font,
                                       .decode = decode_font,
                                       .placeholder = make_dot_font});
}

static void shutdown(void) {
    TTF_Quit();
    gft_platform->destroy_lock(fonts->lock);
}

GFT_MODULE(font, uses(resource), uses(platform), state(fonts), not_saved, settings(settings), init,
           attach, shutdown);
