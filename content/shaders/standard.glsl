// The shader of every material that names no other. Copy it to start your own.
#include "shaders/surface.glsl"

#ifdef FRAGMENT
void shade(inout Surface surface) {
    // Try: surface.color *= 0.5 + 0.5 * surface.normal;
}
#endif
