// Turns one placed glyph into a quad, and rasterises it at that size if it is not in the cache.
#include "glyphs.h"

#include "glyph_cache.h"
#include "outline.h"
#include "stroke_raster.h"

// Small text can begin at PHASES positions within a pixel. Large glyphs would fill the cache as
// many times over, for a difference that nobody sees.
enum { PHASES = 4, LARGEST_PHASED = 48 };
// It leaves room in a page for the widest outline.
enum { MAX_SIDE = GFT_GLYPHS_SIDE - 2 * (OUTLINE_MAX_WIDTH + 2) };

static float to_quarters(float pixels) {
    return roundf(pixels * 4) / 4;
}

static bool copy_from_atlas(const gft_font_data *font, uint32_t code, gft_glyph_bitmap *bitmap) {
    const gft_glyph *glyph = gft_font_glyph(font, code);
    const bool fits = glyph->width <= MAX_SIDE && glyph->height <= MAX_SIDE && glyph->height > 0;
    *bitmap = (gft_glyph_bitmap){.width = fits ? glyph->width : 0,
                                 .height = glyph->height,
                                 .corner = {glyph->left, (float)-glyph->top},
                                 .stretch = 1};
    if (!gft_array_resize(&drawing->glyph_cache.ink, (size_t)bitmap->width * bitmap->height)) {
        return false;
    }
    for (size_t y = 0; bitmap->width && y < bitmap->height; y++) {
        memcpy(drawing->glyph_cache.ink.items + y * glyph->width,
               font->atlas + (glyph->y + y) * font->atlas_width + glyph->x, glyph->width);
    }
    bitmap->pixels = drawing->glyph_cache.ink.items;
    return true;
}

static bool rasterize(const text_face *face, uint32_t id, const gft_text_style *style,
                      glyph_size size, gft_glyph_bitmap *bitmap) {
    if (face->kind == FACE_SHAPED) {
        const gft_glyph_request request = {.id = id,
                                           .em = size.line * face->unit,
                                           .shift = size.shift,
                                           .max_side = MAX_SIDE,
                                           .foreground = style->color};
        return gft_shaping->rasterize(face->font, &request, bitmap);
    }
    const float line = gft_min(size.line * face->unit * STROKE_LINE, MAX_SIDE * 0.9f);
    return face->kind == FACE_ATLAS
               ? copy_from_atlas(face->data, id, bitmap)
               : stroke_rasterize(
                     (stroke_request){id, line, size.shift, style->bold, style->monospace}, bitmap);
}

// The key of a colour glyph that has parts in the text's colour.
static uint64_t with_color(uint64_t key, gft_color color) {
    color.a = 1;
    return gft_hash_add(key, gft_hash_bytes(&color, sizeof color));
}

static const draw_glyph *find_glyph(quad_list *list, const text_face *face, uint32_t id,
                                    const glyph_ink *ink, glyph_size size) {
    const bool hollow = size.outline > 0 && ink->style->color.a < 1;
    const bool is_built_in = face->kind == FACE_BUILT_IN;
    const int flags = hollow + (is_built_in ? 2 * ink->style->bold + 4 * ink->style->monospace : 0);
    const uint64_t quarters = (uint64_t)(size.line * 4) << 20 | (uint64_t)(size.outline * 4) << 8 |
                              (uint64_t)(size.shift * 4) << 4 | (uint64_t)flags;
    const uint64_t key = gft_hash_add(face->sized_identity ^ quarters << 24, id);
    const draw_glyph *glyph = glyph_cache_find(key);
    if (!glyph && face->is_color) {
        glyph = glyph_cache_find(with_color(key, ink->color));
    }
    if (glyph || drawing->glyph_cache.full) {
        return glyph;
    }
    gft_glyph_bitmap bitmap;
    if (!rasterize(face, id, ink->style, size, &bitmap) ||
        (size.outline > 0 && bitmap.width &&
         !outline_widen(&bitmap, size.outline / bitmap.stretch, hollow))) {
        list->out_of_memory = true;
        return NULL;
    }
    return glyph_cache_add(bitmap.has_foreground ? with_color(key, ink->color) : key, &bitmap);
}

// A colour glyph keeps its colours, and takes only the text's alpha. `unit` is one of its pixels.
static void add_cached(quad_list *list, const draw_glyph *glyph, const transform_2d *pen,
                       float unit, gft_color color) {
    if (!glyph || glyph->region.width == 0) {
        return;
    }
    unit *= glyph->stretch;
    const gft_rect box = {glyph->corner.x * unit, glyph->corner.y * unit,
                          glyph->region.width * unit, glyph->region.height * unit};
    const bool is_color = drawing->glyph_cache.pages.items[glyph->page].is_color;
    gft_quad quad = transform_quad(pen, box, is_color ? (gft_color){1, 1, 1, color.a} : color);
    quad.region = glyph->region;
    quads_add(list, quad, &(gft_quad_batch){.source = GFT_QUAD_SOURCE_GLYPHS, .page = glyph->page});
}

static void add_from_atlas(quad_list *list, const text_face *face, uint32_t code,
                           const glyph_ink *ink, transform_2d pen) {
    const gft_glyph *glyph = gft_font_glyph(face->data, code);
    const float unit = face->unit * ink->style->size;
    if (glyph->width == 0) {
        return;
    }
    if (is_upright(&pen)) {
        const bool own_size = gft_abs(unit * pen.down.y - 1) < 1e-3f;
        pen.origin.x = own_size ? floorf(pen.origin.x + 0.5f) : pen.origin.x;
        pen.origin.y = floorf(pen.origin.y + 0.5f);
    }
    if (ink->outline > 0) {
        const glyph_size size = {
            .outline = to_quarters(gft_clamp(ink->outline / unit, 0.25f, OUTLINE_MAX_WIDTH))};
        add_cached(list, find_glyph(list, face, code, ink, size), &pen, unit, ink->color);
        return;
    }
    // With the blank pixel around it, so that its edges stay smooth when it is scaled.
    const gft_rect region = {(float)glyph->x - 1, (float)glyph->y - 1, (float)glyph->width + 2,
                             (float)glyph->height + 2};
    const gft_rect box = {(float)(glyph->left - 1) * unit, (float)(-glyph->top - 1) * unit,
                          region.width * unit, region.height * unit};
    gft_quad quad = transform_quad(&pen, box, ink->color);
    quad.region = region;
    quads_add(
        list, quad,
        &(gft_quad_batch){.source = GFT_QUAD_SOURCE_FONT, .resource = gft_handle_of(face->font)});
}

glyph_ink glyphs_choose_ink(const gft_text_style *style, gft_color color, float outline,
                            const transform_2d *at) {
    const float pixels = style->size * gft_vec2_length(at->down);
    const float largest =
        gft_min(glyph_cache_largest_size(),
                outline > 0 ? OUTLINE_MAX_WIDTH * style->size / outline : INFINITY);
    const float line = to_quarters(gft_max(gft_min(pixels, largest), 1));
    const float width =
        gft_max(to_quarters(gft_min(outline * line / style->size, OUTLINE_MAX_WIDTH)), 0.25f);
    const bool is_exact = is_upright(at) && pixels <= largest;
    return (glyph_ink){style,
                       color,
                       outline,
                       {line, 0, outline > 0 ? width : 0},
                       !is_exact                 ? 0.0f
                       : pixels < LARGEST_PHASED ? PHASES
                                                 : 1.0f};
}

void glyphs_add(quad_list *list, const text_face *face, uint32_t id, const glyph_ink *ink,
                transform_2d pen) {
    if (face->kind == FACE_ATLAS) {
        add_from_atlas(list, face, id, ink, pen);
        return;
    }
    glyph_size size = ink->size;
    if (ink->phases > 0) {
        const float x = floorf(pen.origin.x * ink->phases + 0.5f) / ink->phases, whole = floorf(x);
        size.shift = x - whole;
        pen = (transform_2d){{whole, floorf(pen.origin.y + 0.5f)}, {1, 0}, {0, 1}};
    }
    add_cached(list, find_glyph(list, face, id, ink, size), &pen,
               ink->phases > 0 ? 1 : ink->style->size / size.line, ink->color);
}
