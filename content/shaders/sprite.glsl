// All of a sprite's shader but the function `paint`, which the including file defines:
//
//     #include "shaders/sprite.glsl"
//     #ifdef FRAGMENT
//     void paint(inout Sprite sprite) { sprite.color.rgb += sprite.values.x; }
//     #endif
//
// Colours are linear, and are not multiplied by their alphas.
#define PAINTED
#include "frame.glsl"
#include "flat.glsl"

#ifdef FRAGMENT

struct Sprite {
    vec4 color;  // the image's, times the tint. It is what gets drawn
    vec4 tint;
    vec2 uv;     // in the whole image, for image_at
    vec2 texel;  // the size of one of the image's pixels, in `uv`
    vec2 place;  // from 0 to 1 across the sprite; or across each copy or slice of it
    vec4 values; // of the gft_sprite_effect
};

vec4 straight_linear(vec4 stored) {
    vec3 level = stored.a > 0.0 ? stored.rgb / stored.a : vec3(0.0);
    return vec4(mix(level / 12.92, pow((level + 0.055) / 1.055, vec3(2.4)), step(0.04045, level)), stored.a);
}

// The image's colour, which never comes from beyond the sprite's own frame or region.
vec4 image_at(vec2 at) {
    return straight_linear(source_at(at));
}

void paint(inout Sprite sprite);

vec4 painted() {
#ifdef TEXTURED
    vec2 texel = 1.0 / vec2(textureSize(source_texture, 0));
#else
    vec2 texel = vec2(1.0);
#endif
    Sprite sprite = Sprite(straight_linear(color * source_at(uv)), straight_linear(color), uv, texel,
                           across_quad, own_values);
    paint(sprite);
    return vec4(encode(sprite.color.rgb), 1.0) * clamp(sprite.color.a, 0.0, 1.0);
}

#endif
