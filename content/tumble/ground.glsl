// A sandy yard with a faint check, in grass that pales towards the hilltops.
#include "shaders/surface.glsl"

#ifdef FRAGMENT
uniform vec3 sand = vec3(0.62, 0.5, 0.33), grass = vec3(0.16, 0.3, 0.09), hilltop = vec3(0.4, 0.45, 0.17);

void shade(inout Surface surface) {
    vec2 square = floor(surface.position.xz / 2.0);
    float check = mod(square.x + square.y, 2.0);
    float outside = length(max(abs(surface.position.xz + vec2(0.0, 1.0)) - vec2(12.0, 6.0), 0.0));
    vec3 green = mix(grass, hilltop, clamp(surface.position.y / 7.0, 0.0, 1.0));
    surface.color = mix(sand * (1.0 - 0.07 * check), green, smoothstep(3.95, 4.05, outside));
}
#endif
