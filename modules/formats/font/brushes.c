// What a COLR table paints with: colours, gradients and transforms.
#include "brushes.h"

#include <freetype/ftcolor.h>

static gft_vec2 turn(const paint_matrix *matrix, gft_vec2 v) {
    return gft_vec2_add(gft_vec2_scale(matrix->x, v.x), gft_vec2_scale(matrix->y, v.y));
}

gft_vec2 paint_matrix_apply(const paint_matrix *matrix, gft_vec2 point) {
    return gft_vec2_add(turn(matrix, point), matrix->origin);
}

static paint_matrix about(gft_vec2 center, gft_vec2 x, gft_vec2 y) {
    const paint_matrix linear = {.x = x, .y = y};
    return (paint_matrix){x, y, gft_vec2_sub(center, turn(&linear, center))};
}

static gft_vec2 direction_of(float half_turns) {
    return (gft_vec2){gft_cos(half_turns * GFT_PI), gft_sin(half_turns * GFT_PI)};
}

static gft_vec2 fixed_pair(colr_place place, size_t offset) {
    return (gft_vec2){(float)(int32_t)colr_number(place, offset, 4) / 65536,
                      (float)(int32_t)colr_number(place, offset + 4, 4) / 65536};
}

// A transform's numbers follow its format and a link. Formats from COLR_SCALE on come in fours, of
// which the last two have a centre.
static paint_matrix read_transform(colr_place paint) {
    const uint32_t format = colr_number(paint, 0, 1);
    if (format < COLR_TRANSLATE) {
        const colr_place affine = colr_follow(paint, 4, 3);
        return (paint_matrix){fixed_pair(affine, 0), fixed_pair(affine, 8), fixed_pair(affine, 16)};
    }
    if (format < COLR_SCALE) {
        return (paint_matrix){{1, 0}, {0, 1}, colr_point(paint, 4)};
    }
    const bool has_two = format < COLR_UNIFORM_SCALE || format >= COLR_SKEW;
    const float first = colr_fraction(paint, 4), second = has_two ? colr_fraction(paint, 6) : first;
    const gft_vec2 center = format & 2 ? colr_point(paint, has_two ? 8 : 6) : (gft_vec2){0};
    const gft_vec2 x = direction_of(first), y = direction_of(second);
    return format < COLR_ROTATE ? about(center, (gft_vec2){first, 0}, (gft_vec2){0, second})
           : format < COLR_SKEW
               ? about(center, x, (gft_vec2){-x.y, x.x})
               : about(center, (gft_vec2){1, y.y / y.x}, (gft_vec2){-x.y / x.x, 1});
}

void paint_matrix_follow(paint_matrix *matrix, colr_place paint) {
    const paint_matrix inner = read_transform(paint);
    *matrix = (paint_matrix){turn(matrix, inner.x), turn(matrix, inner.y),
                             paint_matrix_apply(matrix, inner.origin)};
}

static paint_matrix inverse_of(const paint_matrix *m) {
    const float scale = 1 / (m->x.x * m->y.y - m->x.y * m->y.x);
    paint_matrix inverse = {.x = {m->y.y * scale, -m->x.y * scale},
                            .y = {-m->y.x * scale, m->x.x * scale}};
    inverse.origin = gft_vec2_scale(turn(&inverse, m->origin), -1);
    return inverse;
}

static gft_vec4 color_of(palette *colors, uint32_t index, float opacity) {
    FT_Palette_Data sizes;
    FT_Color *entries = NULL;
    opacity = gft_clamp(opacity, 0, 1);
    if (FT_Palette_Data_Get(colors->face, &sizes) != 0 || index >= sizes.num_palette_entries ||
        FT_Palette_Select(colors->face, 0, &entries) != 0) {
        colors->has_used_foreground = true;
        return brush_scale(colors->foreground, opacity);
    }
    const FT_Color entry = entries[index];
    return brush_scale((gft_vec4){entry.red, entry.green, entry.blue, 255},
                       (float)entry.alpha * opacity / (255 * 255));
}

brush brush_solid(palette *colors, uint32_t palette_index) {
    return (brush){COLR_SOLID, .colors = {color_of(colors, palette_index, 1)}};
}

static bool read_stops(brush *with, palette *colors, colr_place paint) {
    const colr_place line = colr_follow(paint, 1, 3);
    const size_t stop_size = colr_number(paint, 0, 1) % 2 ? 10 : 6;
    const uint32_t extend = colr_number(line, 0, 1);
    with->extend = extend <= EXTEND_REFLECT ? (colr_extend)extend : EXTEND_PAD;
    while (with->stop_count < BRUSH_MAX_STOPS && with->stop_count < colr_number(line, 1, 2)) {
        const colr_place stop = colr_skip(line, 3 + with->stop_count * stop_size);
        const float offset = colr_fraction(stop, 0);
        uint32_t at = with->stop_count++;
        for (; at > 0 && with->offsets[at - 1] > offset; at--) {
            with->offsets[at] = with->offsets[at - 1];
            with->colors[at] = with->colors[at - 1];
        }
        with->offsets[at] = offset;
        with->colors[at] = color_of(colors, colr_number(stop, 2, 2), colr_fraction(stop, 4));
    }
    return with->stop_count > 0;
}

bool brush_read(brush *with, palette *colors, colr_place paint, const paint_matrix *to_pixels) {
    *with = (brush){.format = colr_number(paint, 0, 1) & ~1u,
                    .from_pixels = inverse_of(to_pixels),
                    .from = colr_point(paint, 4)};
    if (with->format == COLR_SOLID) {
        with->colors[0] = color_of(colors, colr_number(paint, 1, 2), colr_fraction(paint, 3));
        return true;
    }
    if (with->format == COLR_LINEAR) {
        // Lines of one colour run towards the third point, so the gradient runs square to those.
        const gft_vec2 along = gft_vec2_sub(colr_point(paint, 12), with->from);
        const gft_vec2 across = {along.y, -along.x};
        const float reach = gft_vec2_dot(gft_vec2_sub(colr_point(paint, 8), with->from), across);
        with->to =
            gft_vec2_add(with->from, gft_vec2_scale(across, reach / gft_vec2_dot(across, across)));
    } else if (with->format == COLR_RADIAL) {
        with->from_extent = (float)colr_number(paint, 8, 2);
        with->to = colr_point(paint, 10);
        with->to_extent = (float)colr_number(paint, 14, 2);
    } else if (with->format == COLR_SWEEP) {
        with->from_extent = colr_fraction(paint, 8) + 1; // they are stored less half a turn
        with->to_extent = colr_fraction(paint, 10) + 1;
    } else {
        return false;
    }
    return read_stops(with, colors, paint);
}

// The greatest offset whose circle passes through the point. NAN if there is none.
static float radial_offset(const brush *with, gft_vec2 point, gft_vec2 along) {
    const float radius = with->from_extent, growth = with->to_extent - radius;
    const float a = gft_vec2_dot(along, along) - growth * growth;
    const float b = gft_vec2_dot(point, along) + radius * growth;
    const float c = gft_vec2_dot(point, point) - radius * radius;
    const float root = sqrtf(b * b - a * c);
    const float first = a == 0 ? c / (2 * b) : gft_max((b + root) / a, (b - root) / a);
    const float second = a == 0 ? first : gft_min((b + root) / a, (b - root) / a);
    return radius + first * growth >= 0 ? first : radius + second * growth >= 0 ? second : NAN;
}

static float offset_at(const brush *with, gft_vec2 pixel) {
    const gft_vec2 point = gft_vec2_sub(paint_matrix_apply(&with->from_pixels, pixel), with->from);
    const gft_vec2 along = gft_vec2_sub(with->to, with->from);
    if (with->format == COLR_SWEEP) {
        const float angle = gft_atan2(point.y, point.x) / GFT_PI;
        return ((angle < 0 ? angle + 2 : angle) - with->from_extent) /
               (with->to_extent - with->from_extent);
    }
    return with->format == COLR_RADIAL ? radial_offset(with, point, along)
                                       : gft_vec2_dot(point, along) / gft_vec2_dot(along, along);
}

gft_vec4 brush_color(const brush *with, gft_vec2 pixel) {
    if (with->format == COLR_SOLID) {
        return with->colors[0];
    }
    float offset = offset_at(with, pixel);
    const float first = with->offsets[0], span = with->offsets[with->stop_count - 1] - first;
    if (with->extend != EXTEND_PAD && span > 0) {
        const float period = with->extend == EXTEND_REFLECT ? 2 * span : span;
        const float within = offset - first - floorf((offset - first) / period) * period;
        offset = first + (within > span ? period - within : within);
    }
    if (isnan(offset)) {
        return (gft_vec4){0};
    }
    uint32_t after = 0;
    while (after < with->stop_count && with->offsets[after] <= offset) {
        after++;
    }
    if (after == 0 || after == with->stop_count) {
        return with->colors[after ? after - 1 : 0];
    }
    const float share =
        (offset - with->offsets[after - 1]) / (with->offsets[after] - with->offsets[after - 1]);
    return brush_add(brush_scale(with->colors[after - 1], 1 - share),
                     brush_scale(with->colors[after], share));
}
