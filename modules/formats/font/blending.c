// The ways in which a COLR table combines two colours, which are those of CSS.
#include "blending.h"

static float hard_light(float source, float backdrop) {
    return source <= 0.5f ? 2 * source * backdrop : 1 - 2 * (1 - source) * (1 - backdrop);
}

static float soft_light(float source, float backdrop) {
    const float lighter =
        backdrop <= 0.25f ? ((16 * backdrop - 12) * backdrop + 4) * backdrop : sqrtf(backdrop);
    return backdrop +
           (2 * source - 1) * (source <= 0.5f ? backdrop * (1 - backdrop) : lighter - backdrop);
}

// One channel, not premultiplied.
static float mix(colr_blend mode, float source, float backdrop) {
    switch (mode) {
    case BLEND_SCREEN:
        return source + backdrop - source * backdrop;
    case BLEND_OVERLAY:
        return hard_light(backdrop, source); // NOLINT(readability-suspicious-call-argument)
    case BLEND_DARKEN:
        return gft_min(source, backdrop);
    case BLEND_LIGHTEN:
        return gft_max(source, backdrop);
    case BLEND_COLOR_DODGE:
        return gft_min(backdrop / gft_max(1 - source, 1e-6f), 1);
    case BLEND_COLOR_BURN:
        return 1 - gft_min((1 - backdrop) / gft_max(source, 1e-6f), 1);
    case BLEND_HARD_LIGHT:
        return hard_light(source, backdrop);
    case BLEND_SOFT_LIGHT:
        return soft_light(source, backdrop);
    case BLEND_DIFFERENCE:
        return gft_abs(source - backdrop);
    case BLEND_EXCLUSION:
        return source + backdrop - 2 * source * backdrop;
    case BLEND_MULTIPLY:
        return source * backdrop;
    default:
        return source;
    }
}

static float luminosity(gft_vec3 color) {
    return gft_vec3_dot(color, (gft_vec3){0.3f, 0.59f, 0.11f});
}

static float least_of(gft_vec3 color) {
    return gft_min(gft_min(color.x, color.y), color.z);
}

static float saturation(gft_vec3 color) {
    return gft_max(gft_max(color.x, color.y), color.z) - least_of(color);
}

// The hue of one colour, with a saturation and a luminosity, drawn towards grey until it is in
// range.
static gft_vec3 recolor(gft_vec3 hue, float vividness, float light) {
    const gft_vec3 white = {1, 1, 1};
    const gft_vec3 tint = gft_vec3_scale(gft_vec3_add_scaled(hue, white, -luminosity(hue)),
                                         vividness / gft_max(saturation(hue), 1e-6f));
    const float below = -least_of(tint), above = saturation(tint) - below;
    const float share = gft_min(below > light ? light / below : 1,
                                above > 1 - light ? (1 - light) / gft_max(above, 1e-6f) : 1);
    return gft_vec3_add_scaled(gft_vec3_scale(white, light), tint, share);
}

static gft_vec3 mix_colors(colr_blend mode, gft_vec3 source, gft_vec3 backdrop) {
    if (mode < BLEND_HUE || mode > BLEND_LUMINOSITY) {
        return (gft_vec3){mix(mode, source.x, backdrop.x), mix(mode, source.y, backdrop.y),
                          mix(mode, source.z, backdrop.z)};
    }
    return recolor(mode == BLEND_HUE || mode == BLEND_COLOR ? source : backdrop,
                   saturation(mode == BLEND_SATURATION || mode == BLEND_COLOR ? source : backdrop),
                   luminosity(mode == BLEND_LUMINOSITY ? source : backdrop));
}

static gft_vec3 straighten(gft_vec4 color) {
    return gft_vec3_scale((gft_vec3){color.x, color.y, color.z}, 1 / color.w);
}

// The share of each side that a Porter-Duff mode keeps: a constant, plus a multiple of the other's
// alpha.
static const struct {
    float source[2], backdrop[2];
} kept[] = {
    [BLEND_CLEAR] = {{0, 0}, {0, 0}},      [BLEND_SRC] = {{1, 0}, {0, 0}},
    [BLEND_DEST] = {{0, 0}, {1, 0}},       [BLEND_SRC_OVER] = {{1, 0}, {1, -1}},
    [BLEND_DEST_OVER] = {{1, -1}, {1, 0}}, [BLEND_SRC_IN] = {{0, 1}, {0, 0}},
    [BLEND_DEST_IN] = {{0, 0}, {0, 1}},    [BLEND_SRC_OUT] = {{1, -1}, {0, 0}},
    [BLEND_DEST_OUT] = {{0, 0}, {1, -1}},  [BLEND_SRC_ATOP] = {{0, 1}, {1, -1}},
    [BLEND_DEST_ATOP] = {{1, -1}, {0, 1}}, [BLEND_XOR] = {{1, -1}, {1, -1}},
    [BLEND_PLUS] = {{1, 0}, {1, 0}},
};

gft_vec4 blend_colors(colr_blend mode, gft_vec4 source, gft_vec4 backdrop) {
    const bool mixes = (size_t)mode >= GFT_COUNT(kept);
    const colr_blend apart = mixes ? BLEND_XOR : mode;
    const gft_vec4 result = brush_add(
        brush_scale(source, kept[apart].source[0] + kept[apart].source[1] * backdrop.w),
        brush_scale(backdrop, kept[apart].backdrop[0] + kept[apart].backdrop[1] * source.w));
    const float both = source.w * backdrop.w;
    if (!mixes || both <= 0) {
        return result;
    }
    const gft_vec3 mixed = mix_colors(mode, straighten(source), straighten(backdrop));
    return brush_add(result, brush_scale((gft_vec4){mixed.x, mixed.y, mixed.z, 1}, both));
}
