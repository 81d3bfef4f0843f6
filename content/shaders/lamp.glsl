// The demo's lamps: a sphere drawn as a white-hot core in a halo of its own colour.
#include "shaders/surface.glsl"

#ifdef FRAGMENT
void shade(inout Surface surface) {
    float facing = dot(surface.normal, surface.toward_eye);
    float from_middle_2 = 1.0 - facing * facing;
    float core = clamp((0.05 - from_middle_2) * 50.0, 0.0, 1.0);
    float halo = square(max(1.0 - 1.2 * from_middle_2, 0.0)) / (0.5 + 14.0 * from_middle_2);
    surface.alpha = 0.0;
    surface.glow = surface.color * halo + 0.8 * core;
}
#endif
