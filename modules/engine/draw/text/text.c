// Text as the rest of the module sees it: measured, and turned into quads.
#include "text.h"

#include "font_packer.h"
#include "glyph_cache.h"
#include "glyphs.h"
#include "layout.h"
#include "stroke_font.h"

// How many line heights from its pen a glyph may reach. Some ligatures are whole words.
static const float shaped_reach = 8, unshaped_reach = 2;

gft_text_style text_style_or_default(const gft_text_style *style) {
    gft_text_style full = style ? *style : (gft_text_style){0};
    full.size = full.size > 0 ? full.size : gft_defaults(gft_text).size;
    full.color = color_or_white(full.color);
    return full;
}

gft_vec2 text_measure(const char *text, const gft_text_style *style) {
    const gft_text_style full = text_style_or_default(style);
    typeface with;
    text = text ? text : "";
    typeface_open(&with, &full, text);
    return layout_text(&with, text).size;
}

uint32_t text_carets(const char *text, const gft_text_style *style, gft_caret *carets,
                     uint32_t capacity) {
    const gft_text_style full = text_style_or_default(style);
    typeface with;
    text = text ? text : "";
    typeface_open(&with, &full, text);
    return layout_carets(&with, text, carets, capacity);
}

static void add_glyphs(quad_list *list, const typeface *with, const text_layout *layout,
                       const glyph_ink *ink, const transform_2d *at) {
    const gft_text_style *style = with->style;
    const float scale = gft_max(gft_vec2_length(at->across), gft_vec2_length(at->down));
    const float reach =
        scale * (style->size * (with->has_shaped ? shaped_reach : unshaped_reach) + ink->outline);
    const gft_rect near = {list->clip.x - reach, list->clip.y - reach, list->clip.width + 2 * reach,
                           list->clip.height + 2 * reach};
    const float top = -layout->size.y * layout_share_before(style->vertical_align);
    // Lines begin on whole pixels, so that a pixel font is sharp at multiples of its size.
    const bool snaps = with->faces[0].kind == FACE_SHAPED && is_upright(at);
    for (uint32_t i = 0; i < layout->count; i++) {
        const draw_placed_glyph *glyph = &layout->glyphs[i];
        transform_2d pen = {transform_point(at, glyph->line_left, top + glyph->pen.y), at->across,
                            at->down};
        pen.origin.x = snaps ? floorf(pen.origin.x + 0.5f) : pen.origin.x;
        pen.origin = transform_point(&pen, glyph->pen.x, 0);
        if (gft_rect_contains(near, pen.origin)) {
            glyphs_add(list, &with->faces[glyph->face], glyph->id, ink, pen);
        }
    }
}

void text_add(quad_list *list, const char *text, const gft_text_style *style,
              gft_color outline_color, transform_2d at) {
    typeface with;
    typeface_open(&with, style, text);
    const text_layout layout = layout_text(&with, text);
    list->out_of_memory |= layout.out_of_memory;
    outline_color.a *= gft_min(style->color.a, 1);
    if (style->outline > 0 && outline_color.a > 0) {
        const glyph_ink outline = glyphs_choose_ink(style, outline_color, style->outline, &at);
        add_glyphs(list, &with, &layout, &outline, &at);
    }
    const glyph_ink letters = glyphs_choose_ink(style, style->color, 0, &at);
    add_glyphs(list, &with, &layout, &letters, &at);
}

// The new build may have other glyphs.
bool text_attach(void) {
    const gft_allocator heap = gft_memory->heap();
    draw_glyph_cache *glyphs = &drawing->glyph_cache;
    draw_paragraph *p = &drawing->paragraph;
    glyphs->pages.allocator = glyphs->glyphs.allocator = glyphs->ink.allocator =
        glyphs->outline.allocator = heap;
    p->codes.allocator = p->infos.allocator = p->owners.allocator = p->graphemes.allocator =
        p->runs.allocator = heap;
    drawing->layout_cache.layouts.allocator = drawing->layout_cache.glyphs.allocator = heap;
    drawing->segments.allocator = drawing->letters.allocator = drawing->reported.allocator = heap;
    glyph_cache_clear();
    layout_forget_all();
    font_packer_attach();
    return stroke_font_build();
}
