// A screen pass that spreads the light of bright things around them.
#include "shaders/screen.glsl"

#ifdef FRAGMENT
uniform float strength = 0.5;

vec3 repaint(vec2 uv) {
    float first = log2(1.0 / view.pixel_size.y) - 7.5; // so that it is as wide at any size
    vec3 halo = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        // Four samples round off the squares of a level.
        float level = max(floor(first) + float(i), 0.0);
        vec4 aside = vec4(0.7, 0.3, -0.7, -0.3) * exp2(level);
        vec3 mean = 0.25 * (blurred_at(uv + aside.xy * view.pixel_size, level) +
                            blurred_at(uv + aside.wx * view.pixel_size, level) +
                            blurred_at(uv + aside.zw * view.pixel_size, level) +
                            blurred_at(uv + aside.yz * view.pixel_size, level));
        halo += 0.25 * mean * sqrt(max(mean.r, max(mean.g, mean.b)));
    }
    vec3 own = picture_at(uv);
    return own + (1.0 - own) * min(strength * halo, 1.0);
}
#endif
