// Makes a glyph's outline by widening its coverage, which works for every kind of font.
#include "outline.h"

// Coverage up to FAINT is not widened: scaled images have a haze of it, which would fray the
// outline.
enum {
    FAINT = 12,
    FULL = UINT8_MAX,
    MAX_REACH = OUTLINE_MAX_WIDTH + 1,
    MAX_SIDE = 2 * MAX_REACH + 1
};

// What a round pen adds to the coverage at its middle, at each distance from there.
typedef struct round_pen {
    int reach;
    int16_t gain[MAX_SIDE][MAX_SIDE];
} round_pen;

static int cover_at(const gft_glyph_bitmap *bitmap, int x, int y) {
    if (x < 0 || y < 0 || x >= (int)bitmap->width || y >= (int)bitmap->height) {
        return 0;
    }
    const size_t at = (size_t)y * bitmap->width + (size_t)x;
    return bitmap->pixels[bitmap->is_color ? 4 * at + 3 : at];
}

static bool is_inside(const gft_glyph_bitmap *bitmap, int x, int y) {
    return cover_at(bitmap, x, y) + cover_at(bitmap, x - 1, y) + cover_at(bitmap, x + 1, y) +
               cover_at(bitmap, x, y - 1) + cover_at(bitmap, x, y + 1) ==
           5 * FULL;
}

// A pixel's coverage says how far within it the glyph's edge lies.
static void stamp(const round_pen *pen, int cover, uint8_t *corner, size_t pitch) {
    for (int y = 0; y <= 2 * pen->reach; y++, corner += pitch) {
        for (int x = 0; x <= 2 * pen->reach; x++) {
            const int widened = cover + pen->gain[y][x];
            corner[x] = (uint8_t)(widened > FULL        ? FULL
                                  : widened > corner[x] ? widened
                                                        : corner[x]);
        }
    }
}

bool outline_widen(gft_glyph_bitmap *bitmap, float width, bool hollow) {
    width = gft_min(width, OUTLINE_MAX_WIDTH);
    round_pen pen = {.reach = (int)width + 1};
    for (int y = -pen.reach; y <= pen.reach; y++) {
        for (int x = -pen.reach; x <= pen.reach; x++) {
            const float distance = gft_vec2_length((gft_vec2){(float)x, (float)y});
            pen.gain[y + pen.reach][x + pen.reach] = (int16_t)((width - distance) * FULL);
        }
    }
    const size_t margin = (size_t)pen.reach, pitch = bitmap->width + 2 * margin,
                 rows = bitmap->height + 2 * margin;
    drawing->glyph_cache.outline.count = 0;
    if (!gft_array_resize(&drawing->glyph_cache.outline, pitch * rows)) {
        return false;
    }
    uint8_t *pixels = drawing->glyph_cache.outline.items;
    for (int pass = 0; pass < 2; pass++) {
        for (int y = 0; y < (int)bitmap->height; y++) {
            for (int x = 0; x < (int)bitmap->width; x++) {
                uint8_t *corner = pixels + (size_t)y * pitch + x;
                const int cover = cover_at(bitmap, x, y);
                if (pass == 0 && cover > FAINT && !is_inside(bitmap, x, y)) {
                    stamp(&pen, cover, corner, pitch);
                } else if (pass == 1 && cover == FULL) {
                    corner[margin * pitch + margin] = hollow ? 0 : FULL;
                }
            }
        }
    }
    *bitmap = (gft_glyph_bitmap){
        pixels, (uint32_t)pitch, (uint32_t)rows, .stretch = bitmap->stretch,
        .corner = {bitmap->corner.x - (float)margin, bitmap->corner.y - (float)margin}};
    return true;
}
