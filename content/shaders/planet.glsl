// The demo's planet, which shines with its own colours and has a rim of air.
#include "shaders/surface.glsl"

#ifdef FRAGMENT
void shade(inout Surface surface) {
    float rim = 1.0 - max(dot(surface.normal, surface.toward_eye), 0.0);
    surface.emissive *= surface.color * (1.0 + 0.7 * surface.normal.y);
    surface.emissive += vec3(0.25, 0.7, 1.0) * rim * rim * rim;
}
#endif
