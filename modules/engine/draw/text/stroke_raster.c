// Rasterises the built-in font's glyphs. Heights snap to whole pixels, which keeps small text
// sharp. Widths do not, so text scales evenly.
#include "stroke_raster.h"

static const float regular_pen = 1.7f, bold_pen = 2.7f, dot_growth = 1.35f;
static const float monospace_advance = 11.6f, monospace_width = 8.2f;

// Maps the font units of stroke_paths.h to pixels, with Y still up.
typedef struct glyph_scaling {
    float scale, x_scale, x_shift;
    float radius;               // of the pen
    float x_height, cap_height; // above the baseline's stroke
} glyph_scaling;

float stroke_advance(uint32_t character, bool bold, bool monospace) {
    return monospace ? monospace_advance
                     : stroke_font_find(character)->advance + (bold ? bold_pen - regular_pen : 0);
}

static glyph_scaling fit(const draw_stroke_glyph *outline, stroke_request request) {
    const float scale = request.size / STROKE_LINE;
    const float pen = gft_max((request.bold ? bold_pen : regular_pen) * scale, 0.9f);
    const float width =
        request.monospace ? gft_min(outline->width, monospace_width) : outline->width;
    const float left = request.monospace ? (monospace_advance - width) / 2
                       : request.bold    ? outline->left + (bold_pen - regular_pen) / 2
                                         : outline->left;
    return (glyph_scaling){
        .scale = scale,
        .x_scale = width < outline->width ? scale * width / outline->width : scale,
        .x_shift = left * scale + request.shift,
        .radius = pen / 2,
        .x_height = gft_round((STROKE_X_HEIGHT + regular_pen) * scale) - pen,
        .cap_height = gft_round((STROKE_CAP_HEIGHT + regular_pen) * scale) - pen,
    };
}

// In pixels from the pen, with Y down.
static gft_vec2 place(const glyph_scaling *to, gft_vec2 point) {
    const float small = gft_clamp(point.y, 0, STROKE_X_HEIGHT);
    const float capital = gft_clamp(point.y, 0, STROKE_CAP_HEIGHT);
    const float rise = small / STROKE_X_HEIGHT * to->x_height +
                       (capital - small) / (STROKE_CAP_HEIGHT - STROKE_X_HEIGHT) *
                           (to->cap_height - to->x_height) +
                       (point.y - capital) * to->scale;
    return (gft_vec2){point.x * to->x_scale + to->x_shift, -rise - to->radius};
}

// The whole pixels that come within `reach` of the box between two points.
static gft_rect pixels_near(gft_vec2 a, gft_vec2 b, float reach) {
    const float x = floorf(gft_min(a.x, b.x) - reach), y = floorf(gft_min(a.y, b.y) - reach);
    return (gft_rect){x, y, ceilf(gft_max(a.x, b.x) + reach) - x,
                      ceilf(gft_max(a.y, b.y) + reach) - y};
}

static void rasterize_segment(gft_rect all, gft_vec2 from, gft_vec2 to, float radius) {
    const gft_vec2 along = gft_vec2_sub(to, from);
    const float length_2 = gft_vec2_dot(along, along);
    radius *= length_2 > 0 ? 1 : dot_growth;
    const gft_rect box = gft_rect_overlap(pixels_near(from, to, radius + 0.5f), all);
    for (int y = (int)box.y; y < (int)(box.y + box.height); y++) {
        uint8_t *row = drawing->glyph_cache.ink.items + (size_t)y * (size_t)all.width;
        for (int x = (int)box.x; x < (int)(box.x + box.width); x++) {
            const gft_vec2 at = gft_vec2_sub((gft_vec2){(float)x + 0.5f, (float)y + 0.5f}, from);
            const float share = gft_clamp(gft_vec2_dot(at, along) / (length_2 + 1e-9f), 0, 1);
            const float distance = gft_vec2_length(gft_vec2_sub(at, gft_vec2_scale(along, share)));
            const uint8_t coverage =
                (uint8_t)(255 * gft_clamp(radius + 0.5f - distance, 0, 1) + 0.5f);
            row[x] = coverage > row[x] ? coverage : row[x];
        }
    }
}

static gft_rect find_extent(const draw_stroke_glyph *outline, const glyph_scaling *to) {
    gft_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < 2 * outline->count; i++) {
        const draw_segment piece = drawing->segments.items[outline->first + i / 2];
        const gft_vec2 point = place(to, i % 2 ? piece.to : piece.from);
        low = (gft_vec2){gft_min(low.x, point.x), gft_min(low.y, point.y)};
        high = (gft_vec2){gft_max(high.x, point.x), gft_max(high.y, point.y)};
    }
    return pixels_near(low, high, to->radius * dot_growth + 1);
}

bool stroke_rasterize(stroke_request request, gft_glyph_bitmap *bitmap) {
    const draw_stroke_glyph *outline = stroke_font_find(request.character);
    *bitmap = (gft_glyph_bitmap){.stretch = 1};
    if (outline->count == 0) {
        return true;
    }
    const glyph_scaling to = fit(outline, request);
    const gft_rect extent = find_extent(outline, &to);
    drawing->glyph_cache.ink.count = 0;
    if (!gft_array_resize(&drawing->glyph_cache.ink, (size_t)(extent.width * extent.height))) {
        return false;
    }
    *bitmap =
        (gft_glyph_bitmap){drawing->glyph_cache.ink.items, (uint32_t)extent.width,
                           (uint32_t)extent.height, .corner = {extent.x, extent.y}, .stretch = 1};
    for (uint32_t i = 0; i < outline->count; i++) {
        const draw_segment piece = drawing->segments.items[outline->first + i];
        rasterize_segment((gft_rect){0, 0, extent.width, extent.height},
                          gft_vec2_sub(place(&to, piece.from), bitmap->corner),
                          gft_vec2_sub(place(&to, piece.to), bitmap->corner), to.radius);
    }
    return true;
}
