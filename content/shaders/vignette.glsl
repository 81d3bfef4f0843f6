// A screen pass that darkens the corners.
#include "shaders/screen.glsl"

#ifdef FRAGMENT
uniform float strength = 0.6;

vec3 repaint(vec2 uv) {
    vec2 apart = uv - 0.5;
    return picture_at(uv) * (1.0 - strength * smoothstep(0.08, 0.5, dot(apart, apart)));
}
#endif
