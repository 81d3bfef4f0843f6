// Components that go beside a gft_sprite, and change how the `draw` module draws it.
//
//     "sprite": {"image": "hills.png"}, "repeat": {"endless_x": true}
//     "sprite": {"image": "spark.png"}, "sprite_effect": {"blend": "add"}
#ifndef GRAFT_SPRITE_H
#define GRAFT_SPRITE_H

#include <graft/material.h>
#include <graft/sprite_sheet.h>

// A component that fills its sprite's `size` with copies of the image, in place of stretching it.
// Beside a gft_nine_slice, it repeats the edges and the middle, and its fields are not used.
GFT_STRUCT(gft_repeat,
    (gft_vec2, offset) help("Moves the copies within the sprite, in the image's pixels"),
    (bool, endless_x) help("They go on to the left and the right without end"),
    (bool, endless_y) help("They go on upwards and downwards without end"));

// A component that keeps the corners of its sprite's image at their own size, and stretches only
// the edges and the middle to the sprite's `size`. The borders are in the image's pixels.
GFT_STRUCT(gft_nine_slice,
    (float, left) help("The width of the left border") range(0, INFINITY),
    (float, top) help("The height of the top border") range(0, INFINITY),
    (float, right) help("The width of the right border") range(0, INFINITY),
    (float, bottom) help("The height of the bottom border") range(0, INFINITY));

// How a sprite's colour is combined with what lies below it. Each is weakened by the sprite's
// alpha.
GFT_ENUM(gft_blend,
    GFT_BLEND_NORMAL,    // it covers it
    GFT_BLEND_ADD,       // as light does
    GFT_BLEND_MULTIPLY,  // as a shadow or stained glass does
    GFT_BLEND_SCREEN,    // it lightens, but never past white
    GFT_BLEND_SUBTRACT); // it takes its colour away

// A component that gives its sprite a blend mode, a shader or a material. Sprites that differ only
// in `values` are still one draw.
GFT_STRUCT(gft_sprite_effect,
    (gft_blend, blend) help("How it is combined with what lies below it"),
    (gft_shader, shader) help("Optional: colours each of its pixels"), // see shaders/sprite.glsl
    (gft_material, material) help("Optional: gives a base_color, parameters and a shader"),
    (gft_vec4, values) help("The shader's `sprite.values`"));

#endif
