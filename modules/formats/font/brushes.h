// What a COLR table paints with: colours, gradients and transforms. A colour here is
// premultiplied sRGB and alpha, in a gft_vec4.
#ifndef FONT_BRUSHES_H
#define FONT_BRUSHES_H

#include "colr.h"

enum { BRUSH_MAX_STOPS = 64 };

// The point (a, b) goes to `origin + a * x + b * y`.
typedef struct paint_matrix {
    gft_vec2 x, y, origin;
} paint_matrix;

// The colours that a glyph's paints name by their index.
typedef struct palette {
    FT_Face face;
    gft_vec4 foreground; // for the index that stands for the text's colour
    bool has_used_foreground;
} palette;

typedef struct brush {
    uint32_t format;
    paint_matrix from_pixels;
    gft_vec2 from, to;            // a line's ends, or the circles' centres
    float from_extent, to_extent; // the circles' radii, or a sweep's angles in half turns
    colr_extend extend;
    uint32_t stop_count;
    float offsets[BRUSH_MAX_STOPS]; // rising
    gft_vec4 colors[BRUSH_MAX_STOPS];
} brush;

gft_vec2 paint_matrix_apply(const paint_matrix *matrix, gft_vec2 point);
// Applies a paint that is a transform before `matrix`.
void paint_matrix_follow(paint_matrix *matrix, colr_place paint);

brush brush_solid(palette *colors, uint32_t palette_index);
// False if the paint is neither a colour nor a gradient.
bool brush_read(brush *with, palette *colors, colr_place paint, const paint_matrix *to_pixels);
gft_vec4 brush_color(const brush *with, gft_vec2 pixel);

static inline gft_vec4 brush_add(gft_vec4 a, gft_vec4 b) {
    return (gft_vec4){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static inline gft_vec4 brush_scale(gft_vec4 color, float share) {
    return (gft_vec4){color.x * share, color.y * share, color.z * share, color.w * share};
}

#endif
