// Boards within a darker frame, on each face of a cube.
#include "shaders/surface.glsl"

#ifdef FRAGMENT
void shade(inout Surface surface) {
    vec2 from_middle = abs(surface.uv - 0.5);
    float border = smoothstep(0.38, 0.4, max(from_middle.x, from_middle.y));
    float seam = smoothstep(0.42, 0.5, abs(fract((surface.uv.y - 0.11) / 0.26) - 0.5));
    surface.color *= mix(1.0 - 0.3 * seam, 0.6, border);
}
#endif
