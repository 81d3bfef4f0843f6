// White stripes from pole to pole, which show how a ball turns.
#include "shaders/surface.glsl"

#ifdef FRAGMENT
void shade(inout Surface surface) {
    float stripe = smoothstep(0.23, 0.27, abs(fract(3.0 * surface.uv.x) - 0.5));
    surface.color = mix(surface.color, vec3(0.9), stripe);
}
#endif
