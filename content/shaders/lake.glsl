// The demo's lake: ripples that mirror the sky. Its material is unlit, so this is all its light.
#include "shaders/surface.glsl"

#ifdef FRAGMENT
// A wave from -1 to 1 with a period of 1, which costs less than a sine.
vec4 wave(vec4 phase) {
    vec4 saw = 2.0 * fract(phase) - 1.0;
    return 4.0 * saw * (1.0 - abs(saw));
}

void shade(inout Surface surface) {
    vec3 p = surface.position;
    vec4 swell = wave(p.x * vec4(0.05, -0.08, 0.03, 0.11) + p.z * vec4(0.09, 0.06, -0.13, 0.04));
    vec4 ripples = wave(p.x * vec4(0.11, -0.17, 0.31, -0.23) + p.z * vec4(0.23, 0.41, 0.67, 1.03) +
                        0.3 * swell + frame.seconds * vec4(0.11, 0.17, -0.23, 0.31));
    float range = surface.range;
    float tilt = 0.5 / (15.0 + range); // far ripples would only flicker
    vec3 up = normalize(vec3(tilt * (ripples.x - ripples.z), 1.0, tilt * dot(ripples, vec4(0.7))));

    vec3 mirrored = reflect(-surface.toward_eye, up);
    mirrored.y = abs(mirrored.y);
    float glint = 3.0 / (1.0 + 900.0 * (1.0 - dot(mirrored, frame.toward_sun)));
    vec3 sky = sky_gradient(mirrored.y, 0.0) + sun_haze(mirrored) + frame.sun_color * glint;
    float grazing = square(square(1.0 - max(dot(up, surface.toward_eye), 0.0)));
    surface.color = tone_map(mix(surface.color, sky, 0.1 + 0.6 * grazing) * frame.exposure);
}
#endif
