// Puts glyphs side by side on shelves, a pixel apart so that filtering does not mix them.
#include "atlas.h"

enum { MAX_HEIGHT = 16384 };

font_atlas font_begin_atlas(gft_load *load, uint32_t width) {
    return (font_atlas){.load = load,
                        .glyphs.allocator = load->allocator,
                        .pixels.allocator = load->allocator,
                        .width = width};
}

uint8_t *font_add_glyph(font_atlas *atlas, gft_glyph glyph) {
    if (atlas->x + glyph.width >= atlas->width) {
        atlas->x = 0;
        atlas->y = atlas->pixels.count / atlas->width;
    }
    const size_t bottom = (size_t)atlas->y + glyph.height + 1;
    if (glyph.width >= atlas->width || bottom > MAX_HEIGHT) {
        gft_fail(&atlas->load->error,
                 "its glyphs do not fit in %u by %d pixels; lower the setting font.size",
                 atlas->width, MAX_HEIGHT);
        return NULL;
    }
    glyph.x = (uint16_t)atlas->x;
    glyph.y = (uint16_t)atlas->y;
    const size_t size = bottom * atlas->width;
    if ((size > atlas->pixels.count && !gft_array_resize(&atlas->pixels, size)) ||
        !gft_array_push(&atlas->glyphs, glyph)) {
        gft_fail(&atlas->load->error, "out of memory");
        return NULL;
    }
    atlas->x += glyph.width + 1u;
    return atlas->pixels.items + (size_t)glyph.y * atlas->width + glyph.x;
}

gft_font_data font_finish(const font_atlas *atlas, int32_t ascent, int32_t line_height) {
    return (gft_font_data){.ascent = ascent,
                           .line_height = line_height,
                           .glyphs = atlas->glyphs.items,
                           .glyph_count = atlas->glyphs.count,
                           .atlas_width = atlas->width,
                           .atlas_height = atlas->pixels.count / atlas->width,
                           .atlas = atlas->pixels.items};
}
