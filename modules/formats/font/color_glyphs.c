// Draws the glyphs of a COLR table: layers in version 0, and a graph of paints in version 1.
#include "color_glyphs.h"

#include "blending.h"

#include <freetype/ftoutln.h>

// These bound the work that a damaged font can ask for. MAX_COATS is how often each pixel is
// painted, on average.
enum { MAX_DEPTH = 32, MAX_PAINTS = 8192, MAX_COATS = 128, MAX_SIDE = 512 };

typedef struct painter {
    palette colors;
    colr_place table;
    uint32_t width, height;         // 0 in the first walk, which only finds the extent
    gft_vec2 low, high;             // that extent, in pixels
    const uint8_t *path[MAX_DEPTH]; // the paints that lead to this one
    uint32_t depth, paints;
    uint64_t pixels_painted;
    bool out_of_memory;
} painter;

// What a paint is drawn into. Rows run upwards, as a font's Y does.
typedef struct layer {
    gft_vec4 *pixels;    // NULL in the first walk
    const uint8_t *mask; // for the pixels of `clip` alone; NULL lets all of them through
    struct {
        int x, y, width, height;
    } clip;
    paint_matrix to_pixels;
} layer;

static void paint(painter *p, const layer *onto, colr_place node);

static float mask_at(const layer *onto, int x, int y) {
    const int index =
        (onto->clip.y + onto->clip.height - 1 - y) * onto->clip.width + x - onto->clip.x;
    return onto->mask ? (float)onto->mask[index] / 255 : 1;
}

// With a brush, or else with the pixels of another layer.
static void fill(painter *p, const layer *onto, const brush *with, const gft_vec4 *pixels) {
    p->pixels_painted += (uint64_t)onto->clip.width * (uint64_t)onto->clip.height;
    for (int y = onto->clip.y; onto->pixels && y < onto->clip.y + onto->clip.height; y++) {
        for (int x = onto->clip.x; x < onto->clip.x + onto->clip.width; x++) {
            const float cover = mask_at(onto, x, y);
            const size_t at = (size_t)y * p->width + (size_t)x;
            if (cover > 0) {
                const gft_vec4 color =
                    with ? brush_color(with, (gft_vec2){(float)x + 0.5f, (float)y + 0.5f})
                         : pixels[at];
                onto->pixels[at] =
                    blend_colors(BLEND_SRC_OVER, brush_scale(color, cover), onto->pixels[at]);
            }
        }
    }
}

// Leaves it in the face's glyph slot, in 64ths of a pixel.
static bool load_outline(const painter *p, uint32_t id, const paint_matrix *to_pixels,
                         FT_BBox *box) {
    if (FT_Load_Glyph(p->colors.face, id, FT_LOAD_NO_SCALE) != 0 ||
        p->colors.face->glyph->outline.n_points == 0) {
        return false;
    }
    FT_Outline *outline = &p->colors.face->glyph->outline;
    for (int i = 0; i < outline->n_points; i++) {
        const gft_vec2 at = paint_matrix_apply(
            to_pixels, (gft_vec2){(float)outline->points[i].x, (float)outline->points[i].y});
        if (!(gft_abs(at.x) + gft_abs(at.y) < 1e5f)) {
            return false;
        }
        outline->points[i] =
            (FT_Vector){(FT_Pos)gft_round(at.x * 64), (FT_Pos)gft_round(at.y * 64)};
    }
    FT_Outline_Get_CBox(outline, box);
    return true;
}

// Paints within a glyph's outline: with a brush, or else with a node of the graph.
static void paint_within(painter *p, const layer *onto, uint32_t id, const brush *with,
                         colr_place node) {
    FT_BBox box;
    if (!load_outline(p, id, &onto->to_pixels, &box)) {
        return;
    }
    const gft_vec2 low = {floorf((float)box.xMin / 64), floorf((float)box.yMin / 64)};
    const gft_vec2 high = {ceilf((float)box.xMax / 64), ceilf((float)box.yMax / 64)};
    if (!p->width) {
        p->low = (gft_vec2){gft_min(p->low.x, low.x), gft_min(p->low.y, low.y)};
        p->high = (gft_vec2){gft_max(p->high.x, high.x), gft_max(p->high.y, high.y)};
        return;
    }
    layer inner = *onto;
    inner.clip.x = (int)gft_max(low.x, (float)onto->clip.x);
    inner.clip.y = (int)gft_max(low.y, (float)onto->clip.y);
    inner.clip.width =
        (int)gft_min(high.x, (float)(onto->clip.x + onto->clip.width)) - inner.clip.x;
    inner.clip.height =
        (int)gft_min(high.y, (float)(onto->clip.y + onto->clip.height)) - inner.clip.y;
    if (inner.clip.width <= 0 || inner.clip.height <= 0) {
        return;
    }
    const size_t size = (size_t)inner.clip.width * (size_t)inner.clip.height;
    uint8_t *mask = gft_new((gft_allocator){0}, uint8_t, size);
    const FT_Bitmap target = {.rows = (unsigned)inner.clip.height,
                              .width = (unsigned)inner.clip.width,
                              .pitch = inner.clip.width,
                              .buffer = mask,
                              .num_grays = 256,
                              .pixel_mode = FT_PIXEL_MODE_GRAY};
    FT_Outline_Translate(&p->colors.face->glyph->outline, (FT_Pos)inner.clip.x * -64,
                         (FT_Pos)inner.clip.y * -64);
    p->out_of_memory |= !mask;
    p->pixels_painted += size / 4;
    if (mask &&
        FT_Outline_Get_Bitmap(fonts->library, &p->colors.face->glyph->outline, &target) == 0) {
        for (int i = 0; onto->mask && i < (int)size; i++) {
            const int x = inner.clip.x + i % inner.clip.width,
                      y = inner.clip.y + inner.clip.height - 1 - i / inner.clip.width;
            mask[i] = (uint8_t)((float)mask[i] * mask_at(onto, x, y));
        }
        inner.mask = mask;
        if (with) {
            fill(p, &inner, with, NULL);
        } else {
            paint(p, &inner, node);
        }
    }
    gft_free((gft_allocator){0}, mask, size);
}

static void paint_composite(painter *p, const layer *onto, colr_place node) {
    const size_t count = (size_t)p->width * p->height;
    gft_vec4 *pixels = count ? gft_new((gft_allocator){0}, gft_vec4, 2 * count) : NULL;
    p->pixels_painted += count;
    if (count && !pixels) {
        p->out_of_memory = true;
        return;
    }
    const layer backdrop = {pixels, NULL, onto->clip, onto->to_pixels};
    const layer source = {pixels ? pixels + count : NULL, NULL, onto->clip, onto->to_pixels};
    paint(p, &backdrop, colr_follow(node, 5, 3));
    paint(p, &source, colr_follow(node, 1, 3));
    for (size_t i = 0; i < count; i++) {
        pixels[i] = blend_colors((colr_blend)colr_number(node, 4, 1), source.pixels[i], pixels[i]);
    }
    if (pixels) {
        fill(p, onto, NULL, pixels);
    }
    gft_free((gft_allocator){0}, pixels, 2 * count * sizeof *pixels);
}

static bool may_go_on(painter *p) {
    return p->paints++ < MAX_PAINTS &&
           p->pixels_painted <= (uint64_t)MAX_COATS * p->width * p->height;
}

static void paint_glyph(painter *p, const layer *onto, uint32_t id) {
    const colr_place root = colr_find_root(p->table, id), record = colr_find_layers(p->table, id);
    if (root.size) {
        paint(p, onto, root);
        return;
    }
    for (uint32_t i = 0; i < colr_number(record, 4, 2) && may_go_on(p); i++) {
        const colr_place entry =
            colr_skip(colr_follow(p->table, 8, 4), 4 * ((uint64_t)colr_number(record, 2, 2) + i));
        const brush solid = brush_solid(&p->colors, colr_number(entry, 2, 2));
        paint_within(p, onto, colr_number(entry, 0, 2), &solid, root);
    }
}

static void paint(painter *p, const layer *onto, colr_place node) {
    bool is_cycle = false;
    for (uint32_t i = 0; i < p->depth; i++) {
        is_cycle |= p->path[i] == node.data;
    }
    if (is_cycle || p->depth == MAX_DEPTH || !may_go_on(p)) {
        return;
    }
    p->path[p->depth++] = node.data;
    const uint32_t format = colr_number(node, 0, 1);
    brush with;
    if (format == COLR_LAYERS) {
        const colr_place list = colr_follow(p->table, 18, 4);
        for (size_t i = 0; i < colr_number(node, 1, 1); i++) {
            paint(p, onto, colr_follow(list, 4 + 4 * (colr_number(node, 2, 4) + i), 4));
        }
    } else if (format == COLR_GLYPH) {
        paint_within(p, onto, colr_number(node, 4, 2), NULL, colr_follow(node, 1, 3));
    } else if (format == COLR_COLOR_GLYPH) {
        paint_glyph(p, onto, colr_number(node, 1, 2));
    } else if (format == COLR_COMPOSITE) {
        paint_composite(p, onto, node);
    } else if (format >= COLR_TRANSFORM && format < COLR_COMPOSITE) {
        layer moved = *onto;
        paint_matrix_follow(&moved.to_pixels, node);
        paint(p, &moved, colr_follow(node, 1, 3));
    } else if (p->width && brush_read(&with, &p->colors, node, &onto->to_pixels)) {
        fill(p, onto, &with, NULL);
    }
    p->depth--;
}

bool color_glyph_exists(const font_face *face, uint32_t id) {
    const colr_place table = colr_table_of(face);
    return colr_find_root(table, id).size || colr_find_layers(table, id).size;
}

// Returns the longer side, which is not positive if the glyph is blank.
static float find_extent(painter *p, const layer *all, uint32_t id) {
    *p =
        (painter){p->colors, p->table, .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    const colr_place box = colr_find_clip_box(p->table, id);
    if (box.size) {
        const gft_vec2 low = paint_matrix_apply(&all->to_pixels, colr_point(box, 1)),
                       high = paint_matrix_apply(&all->to_pixels, colr_point(box, 5));
        p->low = (gft_vec2){floorf(low.x), floorf(low.y)};
        p->high = (gft_vec2){ceilf(high.x), ceilf(high.y)};
    } else {
        paint_glyph(p, all, id);
    }
    p->paints = 0;
    return gft_min(p->high.x - p->low.x, p->high.y - p->low.y) > 0
               ? gft_max(p->high.x - p->low.x, p->high.y - p->low.y)
               : 0;
}

static void write_pixels(const painter *p, const gft_vec4 *pixels) {
    uint8_t *next = fonts->pixels.items;
    for (size_t y = p->height; y-- > 0;) {
        for (size_t x = 0; x < p->width; x++) {
            const gft_vec4 color = pixels[y * p->width + x];
            const float channels[] = {color.x, color.y, color.z, color.w};
            for (size_t i = 0; i < GFT_COUNT(channels); i++) {
                *next++ = (uint8_t)gft_round(gft_min(gft_max(channels[i], 0), 1) * 255);
            }
        }
    }
}

static float to_srgb(float light) {
    return light <= 0.0031308f ? 12.92f * gft_max(light, 0)
                               : 1.055f * powf(gft_min(light, 1), 1 / 2.4f) - 0.055f;
}

bool color_glyph_draw(const font_face *face, const gft_glyph_request *request,
                      gft_glyph_bitmap *bitmap) {
    const float scale = request->em / (float)face->outlines->units_per_EM;
    const float room = gft_min((float)request->max_side, MAX_SIDE);
    const gft_color text = request->foreground;
    painter p = {.colors = {face->outlines,
                            .foreground = {to_srgb(text.r), to_srgb(text.g), to_srgb(text.b), 1}},
                 .table = colr_table_of(face)};
    layer all = {.to_pixels = {{scale, 0}, {0, scale}, {request->shift, 0}}};
    float side = find_extent(&p, &all, request->id);
    if (side > room) {
        bitmap->stretch = side / (room - 3);
        all.to_pixels.x.x = all.to_pixels.y.y = scale / bitmap->stretch;
        side = find_extent(&p, &all, request->id);
    }
    if (side <= 0 || side > room) {
        return true;
    }
    all.to_pixels.origin = gft_vec2_sub(all.to_pixels.origin, p.low);
    p.width = (uint32_t)(p.high.x - p.low.x);
    p.height = (uint32_t)(p.high.y - p.low.y);
    all.clip.width = (int)p.width;
    all.clip.height = (int)p.height;
    const size_t count = (size_t)p.width * p.height;
    all.pixels = gft_array_resize(&fonts->pixels, 4 * count)
                     ? gft_new((gft_allocator){0}, gft_vec4, count)
                     : NULL;
    if (!all.pixels) {
        return false;
    }
    paint_glyph(&p, &all, request->id);
    write_pixels(&p, all.pixels);
    gft_free((gft_allocator){0}, all.pixels, count * sizeof *all.pixels);
    *bitmap = (gft_glyph_bitmap){.width = p.width,
                                 .height = p.height,
                                 .corner = {p.low.x, -p.high.y},
                                 .stretch = bitmap->stretch,
                                 .is_color = true,
                                 .has_foreground = p.colors.has_used_foreground};
    return !p.out_of_memory;
}
