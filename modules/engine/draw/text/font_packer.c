// Packs a font as its measures, its glyphs and its atlas.
#include "font_packer.h"

GFT_STRUCT(font_header,
    (int32_t, ascent),
    (int32_t, line_height),
    (uint32_t, glyph_count),
    (uint32_t, atlas_width),
    (uint32_t, atlas_height));

// A glyph's padding is left out.
enum { GLYPH_BYTES = offsetof(gft_glyph, advance) + sizeof(int16_t) };

static void pack(gft_packing *packing, const void *data) {
    const gft_font_data *font = data;
    const font_header header = {font->ascent, font->line_height, font->glyph_count,
                                font->atlas_width, font->atlas_height};
    gft_resource->pack_value(packing, gft_type_of(font_header), &header);
    for (uint32_t i = 0; i < font->glyph_count; i++) {
        gft_glyph glyph;
        memcpy(memset(&glyph, 0, sizeof glyph), &font->glyphs[i], GLYPH_BYTES);
        gft_resource->pack_bytes(packing, &glyph, 1, sizeof glyph);
    }
    gft_resource->pack_bytes(packing, font->atlas, font->atlas_height, font->atlas_width);
}

static bool is_sound(const gft_font_data *font) {
    bool sound =
        font->glyph_count && font->line_height > 0 && font->atlas_width && font->atlas_height;
    for (uint32_t i = 0; sound && i < font->glyph_count; i++) {
        const gft_glyph *glyph = &font->glyphs[i];
        sound = (uint32_t)glyph->x + glyph->width <= font->atlas_width &&
                (uint32_t)glyph->y + glyph->height <= font->atlas_height;
    }
    return sound;
}

static bool unpack(gft_load *load) {
    font_header header = {0};
    gft_font_data *font = gft_new(load->allocator, gft_font_data, 1);
    if (!font) {
        return gft_fail(&load->error, "out of memory");
    }
    if (!gft_resource->unpack_value(load, gft_type_of(font_header), &header)) {
        return false;
    }
    *font = (gft_font_data){.ascent = header.ascent,
                            .line_height = header.line_height,
                            .glyph_count = header.glyph_count,
                            .atlas_width = header.atlas_width,
                            .atlas_height = header.atlas_height};
    font->glyphs = gft_resource->unpack_bytes(load, header.glyph_count, sizeof(gft_glyph));
    font->atlas = gft_resource->unpack_bytes(load, header.atlas_height, header.atlas_width);
    load->data = font;
    return font->glyphs && font->atlas &&
           (is_sound(font) ||
            gft_fail(&load->error, "it is empty, or a glyph lies outside its atlas"));
}

void font_packer_attach(void) {
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_font), .pack = pack, .unpack = unpack});
}
