// Text layout: breaks text into lines, and places its glyphs.
#include "text.h"

#include "atlas.h"

enum { TAB_SPACES = 4 };

// A style with its font looked up.
typedef struct face {
    const gft_text_style *style;
    const gft_font_data *font; // NULL for the built-in one
    float unit;                // the size of one of the font's pixels or units
} face;

typedef struct line {
    const char *end;
    const char *next; // NULL after the last
    float width;
} line;

gft_text_style text_style_or_default(const gft_text_style *style) {
    gft_text_style full = style ? *style : (gft_text_style){0};
    full.size = full.size > 0 ? full.size : gft_defaults(gft_text).size;
    full.color = color_or_white(full.color);
    return full;
}

// The built-in font stands in for one that has not loaded.
static face face_of(const gft_text_style *style) {
    const bool loaded = gft_resource_has_loaded(gft_handle_of(style->font));
    const gft_font_data *font = loaded ? gft_font_get(style->font) : NULL;
    return (face){style, font, style->size / (float)(font ? font->line_height : STROKE_LINE)};
}

static const gft_glyph *glyph_in(const gft_font_data *font, uint32_t character) {
    const gft_glyph *glyph = gft_font_glyph(font, character);
    return glyph ? glyph : gft_font_glyph(font, '?');
}

static float advance_of(const face *with, uint32_t character) {
    const float times = character == '\t' ? (float)TAB_SPACES : (float)(character >= ' ');
    character = character < ' ' ? ' ' : character;
    if (!with->font) {
        return times * with->unit *
               atlas_advance(character, with->style->bold, with->style->monospace);
    }
    const gft_glyph *glyph = glyph_in(with->font, character);
    return glyph ? times * with->unit * (float)glyph->advance : 0;
}

// It is broken at the last space that fits, or else within the word.
static line take_line(const face *with, const char *start) {
    line at_space = {0};
    float width = 0;
    const char *next = start;
    while (*next && *next != '\n') {
        const char *here = next;
        const uint32_t character = utf8_next(&next);
        const float advance = advance_of(with, character);
        if (character == ' ') {
            at_space = at_space.next == here ? (line){at_space.end, next, at_space.width}
                                             : (line){here, next, width};
        } else if (with->style->wrap > 0 && width + advance > with->style->wrap && here > start) {
            return at_space.next ? at_space : (line){here, here, width};
        }
        width += advance;
    }
    return (line){next, *next ? next + 1 : NULL, width};
}

static gft_vec2 measure(const face *with, const char *text) {
    gft_vec2 size = {0};
    while (text) {
        const line taken = take_line(with, text);
        size = (gft_vec2){gft_max(size.x, taken.width), size.y + with->style->size};
        text = taken.next;
    }
    return size;
}

gft_vec2 text_measure(const char *text, const gft_text_style *style) {
    const gft_text_style full = text_style_or_default(style);
    const face with = face_of(&full);
    return measure(&with, text ? text : "");
}

static bool is_upright(const transform_2d *at) {
    return at->across.y == 0 && at->down.x == 0 && at->across.x == at->down.y && at->down.y > 0;
}

// The origin of `pen` is on the baseline.
static void add_built_in_glyph(quad_list *list, const face *with, uint32_t character,
                               transform_2d pen) {
    const gft_text_style *style = with->style;
    const float pixels = style->size * gft_vec2_length(pen.down);
    glyph_request request = {.character = character,
                             .size = gft_clamp(roundf(pixels * 4) / 4, 1, list->largest_glyph),
                             .bold = style->bold,
                             .monospace = style->monospace};
    float unit = style->size / request.size;
    if (is_upright(&pen) && pixels <= list->largest_glyph) {
        // Large glyphs would fill the atlas four times over, for a difference that nobody sees.
        const float step = pixels < 48 ? 1.0f / GLYPH_PHASES : 1;
        const float x = floorf(pen.origin.x / step + 0.5f) * step;
        request.phase = (uint32_t)gft_clamp((x - floorf(x)) * GLYPH_PHASES, 0, GLYPH_PHASES - 1);
        pen = (transform_2d){{floorf(x), floorf(pen.origin.y + 0.5f)}, {1, 0}, {0, 1}};
        unit = 1;
    }
    const draw_glyph *glyph = atlas_find(request);
    if (glyph) {
        const gft_rect box = {glyph->offset.x * unit, glyph->offset.y * unit,
                              glyph->region.width * unit, glyph->region.height * unit};
        gft_quad quad = transform_quad(&pen, box, style->color);
        quad.region = glyph->region;
        quads_add(list, quad, &(gft_quad_batch){.source = GFT_QUAD_SOURCE_GLYPHS});
    }
}

// The origin of `pen` is on the baseline.
static void add_font_glyph(quad_list *list, const face *with, uint32_t character,
                           transform_2d pen) {
    const gft_glyph *glyph = glyph_in(with->font, character);
    if (!glyph || glyph->width == 0) {
        return;
    }
    if (is_upright(&pen)) {
        const bool own_size = gft_abs(with->unit * pen.down.y - 1) < 1e-3f;
        pen.origin.x = own_size ? floorf(pen.origin.x + 0.5f) : pen.origin.x;
        pen.origin.y = floorf(pen.origin.y + 0.5f);
    }
    // With the blank pixel around it, so that its edges stay smooth when it is scaled.
    const gft_rect region = {(float)glyph->x - 1, (float)glyph->y - 1, (float)glyph->width + 2,
                             (float)glyph->height + 2};
    const gft_rect box = {(float)(glyph->left - 1) * with->unit,
                          (float)(-glyph->top - 1) * with->unit, region.width * with->unit,
                          region.height * with->unit};
    gft_quad quad = transform_quad(&pen, box, with->style->color);
    quad.region = region;
    quads_add(list, quad,
              &(gft_quad_batch){.source = GFT_QUAD_SOURCE_FONT,
                                .resource = gft_handle_of(with->style->font)});
}

static float share_before(gft_align align) {
    return align == GFT_ALIGN_CENTER ? 0.5f : align == GFT_ALIGN_END ? 1 : 0;
}

// Whether a glyph whose pen is here could reach into the clip.
static bool is_near_clip(const quad_list *list, gft_vec2 pen, float reach) {
    const gft_rect clip = list->clip;
    return gft_rect_contains(
        (gft_rect){clip.x - reach, clip.y - reach, clip.width + 2 * reach, clip.height + 2 * reach},
        pen);
}

void text_layout(quad_list *list, const char *text, const gft_text_style *style, transform_2d at) {
    const face with = face_of(style);
    const float reach = style->size * (gft_vec2_length(at.across) + gft_vec2_length(at.down));
    float y = with.unit * (float)(with.font ? with.font->ascent : STROKE_ASCENT);
    if (style->vertical_align != GFT_ALIGN_START) {
        y -= measure(&with, text).y * share_before(style->vertical_align);
    }
    while (text) {
        const line taken = take_line(&with, text);
        float x = -taken.width * share_before(style->align);
        while (text < taken.end) {
            const uint32_t character = utf8_next(&text);
            const transform_2d pen = {transform_point(&at, x, y), at.across, at.down};
            if (character > ' ' && is_near_clip(list, pen.origin, reach)) {
                (with.font ? add_font_glyph : add_built_in_glyph)(list, &with, character, pen);
            }
            x += advance_of(&with, character);
        }
        text = taken.next;
        y += style->size;
    }
}
