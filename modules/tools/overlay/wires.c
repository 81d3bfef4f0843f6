// Draws lines within a budget. Each frame counts them by distance, which says how far the next
// may draw.
#include "wires.h"

enum { CIRCLE_LINES = 24 };

wires wires_begin(void) {
    const bool on_canvas = gft_how_many(gft_canvas) && !gft_how_many(gft_camera);
    return (wires){.view = gft_view_of_world(gft_draw->size(GFT_PLANE_WINDOW)),
                   .on_canvas = on_canvas,
                   .unit = on_canvas ? 16 : 0.4f,
                   .outer = gft_draw->pen((gft_pen){.layer = GFT_LAYER_DEBUG})};
}

// The nearest band that has any lines is always drawn, as far as the budget goes.
void wires_end(const wires *out) {
    uint32_t band = 0;
    for (uint32_t sum = 0; band < WIRES_BANDS; band++) {
        if (sum && sum + out->wanted[band] > WIRES_MOST && out->wanted[band]) {
            break;
        }
        sum += out->wanted[band];
    }
    overlay->hidden_bands = (uint8_t)(WIRES_BANDS - band);
    gft_draw->pen(out->outer);
}

bool wires_sees(const wires *out, gft_box box) {
    if (!out->on_canvas) {
        return gft_view_sees(&out->view, box);
    }
    const gft_vec2 low = gft_draw->convert((gft_vec2){0}, GFT_PLANE_WINDOW, GFT_PLANE_CANVAS);
    const gft_vec2 high = gft_draw->convert(out->view.size, GFT_PLANE_WINDOW, GFT_PLANE_CANVAS);
    return box.max.x >= low.x && box.max.y >= low.y && box.min.x <= high.x && box.min.y <= high.y;
}

// There are eight bands to each doubling of the distance: the exponent of its square, and two bits.
static uint32_t band_of(const wires *out, gft_vec3 point) {
    const float square = 1 + gft_vec3_length_squared(gft_vec3_sub(point, out->view.eye));
    uint32_t bits;
    memcpy(&bits, &square, sizeof bits);
    const uint32_t band = (bits >> 21) - (127 << 2);
    return band < WIRES_BANDS ? band : WIRES_BANDS - 1;
}

void wires_line(wires *out, gft_vec3 from, gft_vec3 to) {
    if (!wires_sees(out, gft_box_grow((gft_box){from, from}, to))) {
        return;
    }
    const uint32_t band = out->on_canvas ? 0 : band_of(out, from);
    out->wanted[band]++;
    if (band + overlay->hidden_bands >= WIRES_BANDS || out->drawn == WIRES_MOST) {
        return;
    }
    out->drawn++;
    if (out->on_canvas) {
        gft_draw->line(gft_vec2_make(from.x, from.y), gft_vec2_make(to.x, to.y), out->color, 1);
    } else {
        gft_draw->debug_line(from, to, out->color);
    }
}

void wires_arc(wires *out, gft_vec3 center, gft_vec3 x, gft_vec3 y, float from, float to) {
    const float turns = gft_abs(to - from) / GFT_TAU;
    const int count = turns < 1 ? (int)(turns * CIRCLE_LINES - 0.01f) + 1 : CIRCLE_LINES;
    const float span = turns < 1 ? to - from : GFT_TAU;
    gft_vec3 last = center;
    for (int i = 0; i <= count; i++) {
        const float angle = from + span * (float)i / (float)count;
        const gft_vec3 at = gft_vec3_add(center, gft_vec3_add(gft_vec3_scale(x, gft_cos(angle)),
                                                              gft_vec3_scale(y, gft_sin(angle))));
        if (i) {
            wires_line(out, last, at);
        }
        last = at;
    }
}

// A corner's number has a bit for each axis.
void wires_box(wires *out, gft_vec3 center, const gft_vec3 half[3]) {
    gft_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = center;
        for (int axis = 0; axis < 3; axis++) {
            corners[i] =
                gft_vec3_add(corners[i], gft_vec3_scale(half[axis], i >> axis & 1 ? 1 : -1));
        }
        for (int bit = 1; bit <= i; bit *= 2) {
            if (i & bit) {
                wires_line(out, corners[i - bit], corners[i]);
            }
        }
    }
}

void wires_cross(wires *out, gft_vec3 at) {
    const float size = out->unit / 8;
    const gft_vec3 arms[] = {{size, 0, 0}, {0, size, 0}, {0, 0, size}};
    for (size_t i = 0; i < GFT_COUNT(arms); i++) {
        wires_line(out, gft_vec3_sub(at, arms[i]), gft_vec3_add(at, arms[i]));
    }
}
