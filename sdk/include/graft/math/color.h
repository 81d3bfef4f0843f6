// Colours, in linear light with straight alpha.
#ifndef GRAFT_MATH_COLOR_H
#define GRAFT_MATH_COLOR_H

#include <graft/declare.h>

// Red, green and blue in linear light, and straight (not premultiplied) alpha. 1 is full.
typedef struct gft_color {
    float r, g, b, a;
} gft_color;
GFT_LEAF(gft_color, GFT_KIND_COLOR, NULL);

// Converts one sRGB channel, from 0 to 1, to linear light.
static inline float gft_srgb_to_linear(float encoded) {
    if (encoded <= 0.04045f) {
        return encoded / 12.92f;
    }
    // x^2.4 is x^2 times the fifth root of x^2, which Newton's method finds without libm.
    const double x = ((double)encoded + 0.055) / 1.055;
    double root = 1;
    for (int i = 0; i < 12; i++) {
        root = (4 * root + x * x / (root * root * root * root)) / 5;
    }
    return (float)(x * x * root);
}

// Converts linear light to the nearest of sRGB's levels, from 0 to 255.
static inline uint32_t gft_srgb_level(float linear) {
    uint32_t level = 0;
    for (uint32_t bit = 128; bit; bit /= 2) {
        level += linear >= gft_srgb_to_linear(((float)(level + bit) - 0.5f) / 255) ? bit : 0;
    }
    return level;
}

// An opaque colour from 0xRRGGBB in sRGB, as colour pickers give it.
static inline gft_color gft_color_hex(uint32_t rgb) {
    return GFT_VALUE(gft_color, gft_srgb_to_linear((float)(rgb >> 16 & 255) / 255),
                     gft_srgb_to_linear((float)(rgb >> 8 & 255) / 255),
                     gft_srgb_to_linear((float)(rgb & 255) / 255), 1);
}

// Multiplies two colours channel by channel, alpha too.
static inline gft_color gft_color_mul(gft_color a, gft_color b) {
    return GFT_VALUE(gft_color, a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a);
}

#endif
