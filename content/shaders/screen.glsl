// All of a screen pass's shader but the function `repaint`, which the including file defines:
//
//     #include "shaders/screen.glsl"
//     #ifdef FRAGMENT
//     vec3 repaint(vec2 uv) { return picture_at(uv).bgr; }
//     #endif
//
// `uv` runs from 0 to 1 from the picture's top left. Colours are linear, and have been tone mapped.
#include "frame.glsl"

uniform vec4 arguments;
#define values arguments // of the gft_screen_pass

#ifdef VERTEX

out vec2 screen_uv;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    screen_uv = 0.5 + vec2(0.5, -0.5) * corner;
    relay_frame();
    gl_Position = vec4(corner, 0.0, 1.0);
}

#else

uniform sampler2D source_texture;
uniform sampler2D blurred_texture;
uniform sampler2D depth_texture;
in vec2 screen_uv;
out vec4 result;

vec3 picture_at(vec2 uv) {
    return texture(source_texture, vec2(uv.x, 1.0 - uv.y)).rgb;
}

// The mean of a square about 2^level pixels wide.
vec3 blurred_at(vec2 uv, float level) {
    return textureLod(blurred_texture, vec2(uv.x, 1.0 - uv.y), level).rgb;
}

// How far ahead of the camera the nearest opaque surface is, in metres.
float depth_at(vec2 uv) {
    float stored = texture(depth_texture, vec2(uv.x, 1.0 - uv.y)).r;
    return view.perspective > 0.0 ? 1.0 / mix(1.0 / view.clip.x, 1.0 / view.clip.y, stored)
                                  : mix(view.clip.x, view.clip.y, stored);
}

vec3 repaint(vec2 uv);

void main() {
    result = vec4(repaint(screen_uv), 1.0);
}

#endif
