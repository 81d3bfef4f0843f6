// What every shader knows of the frame, and the sky that follows from it. Colours are linear.
#ifndef FRAME_GLSL
#define FRAME_GLSL

// The renderer fills this in by position: keep the order.
layout(std140) uniform Frame {
    vec3 eye;        float perspective;  // 1, or 0 for an orthographic camera
    vec3 forward;    float seconds;      // of simulated time
    vec3 right;      float exposure;     // `right` and `up` lead from `forward` to the picture's edges
    vec3 up;         float shadow_texel; // in metres
    vec3 toward_sun; float sun_glow;
    vec3 sun_color;  float ambient;
    vec3 zenith;     float fog;
    vec3 horizon;    float tile_columns;
    vec3 ground;
    vec2 tiles_per_pixel;
    mat4 sun_view_projection;
} frame;

float square(float x) {
    return x * x;
}

// The sun's light, scattered by the air around it.
vec3 sun_haze(vec3 direction) {
    float apart = 1.0 - dot(direction, frame.toward_sun);
    return frame.sun_color * (frame.sun_glow / (1.0 + 14.0 * apart));
}

// The sky without the sun. `blur` runs from 0 to 1, where it is the light of half the sky.
vec3 sky_gradient(float height, float blur) {
    float sharp = 1.0 - blur;
    float above = 1.0 - square(square(1.0 - clamp(height, 0.0, 1.0)));
    float below = clamp(-8.0 * height, 0.0, 1.0);
    vec3 seen = mix(mix(frame.horizon, frame.zenith, above), frame.ground, below);
    vec3 gathered = mix(frame.ground, mix(frame.horizon, frame.zenith, 0.6), 0.5 + 0.5 * height);
    return mix(mix(gathered, frame.horizon, 0.15), seen, sharp * sharp);
}

// Leaves colours below the knee as they are. Brighter ones keep their hue as they near 1, and the
// brightest pale to white.
vec3 tone_map(vec3 light) {
    const float knee = 0.7;
    vec3 color = light * frame.exposure;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float over = peak - knee;
    float shown = knee + (1.0 - knee) * over / (over + 1.0 - knee);
    return mix(color * (shown / peak), vec3(shown), square(over / (over + 2.0)));
}

#endif
