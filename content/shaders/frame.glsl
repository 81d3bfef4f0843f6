// The per-frame uniforms that every shader has, and the sky's light. Colours are linear.
#ifndef FRAME_GLSL
#define FRAME_GLSL

// The renderer fills these in by position: keep the order.
struct Frame {
    vec3 toward_sun; float sun_glow;
    vec3 sun_color;  float ambient;
    vec3 zenith;     float fog;
    vec3 horizon;    float exposure;
    vec3 ground;     float seconds; // of simulated time
};

layout(std140) uniform View {
    Frame frame;
    vec3 eye;     float perspective;  // 1, or 0 for an orthographic camera
    vec3 forward; float shadow_texel; // in metres
    vec3 right;   float lights_start; // `right` and `up` lead from `forward` to the picture's edges
    vec3 up;      float lights_scale; // with lights_start, maps the lit depths to 0..1
    vec2 pixel_size;                  // as a fraction of the picture
    vec2 clip;                        // the near and the far
    vec4 panorama;                    // the cosine and sine of its turn, its brightness, its blur
    vec4 cascades[3];                 // from the widest shadow map to each: an offset and a scale
    mat4 sun_view_projection;         // of the widest
} view;

// llvmpipe fetches a uniform anew for every pixel, but a flat input once for eight. So at the fast
// quality `frame` reaches the pixels through the vertices, whose shader must call relay_frame.
#if defined(FINE)
#define frame view.frame
void relay_frame() {}
#elif defined(VERTEX)
#define frame view.frame
flat out Frame relayed_frame;
void relay_frame() {
    relayed_frame = frame;
}
#else
#define frame relayed_frame
flat in Frame relayed_frame;
#endif

float square(float x) {
    return x * x;
}

// The sun's light, scattered by the air around it.
vec3 sun_haze(vec3 direction) {
    float apart = 1.0 - dot(direction, frame.toward_sun);
    return frame.sun_color * (frame.sun_glow / square(1.0 + 12.0 * apart));
}

// The sky without the sun. `blur` runs from 0, which is sharp, to 1, which is diffuse irradiance.
vec3 sky_gradient(float height, float blur) {
    float sharp = 1.0 - blur;
    float above = 1.0 - square(square(square(1.0 - clamp(height, 0.0, 1.0))));
    float below = clamp(-8.0 * height, 0.0, 1.0);
    vec3 seen = mix(mix(frame.horizon, frame.zenith, above), frame.ground, below);
    vec3 gathered = mix(frame.ground, mix(frame.horizon, frame.zenith, 0.6), 0.5 + 0.5 * height);
    return mix(mix(gathered, frame.horizon, 0.15), seen, sharp * sharp);
}

#ifdef PANORAMA
// Levels 0 to 4 are for roughnesses of (level / 4)^2, and level 5 is diffuse irradiance.
uniform samplerCube environment;

vec3 into_panorama(vec3 direction) {
    vec2 turn = view.panorama.xy;
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y,
                turn.y * direction.x + turn.x * direction.z);
}

vec3 sky_mirrored(vec3 direction, float roughness) {
    return view.panorama.z * textureLod(environment, into_panorama(direction), 4.0 * sqrt(roughness)).rgb;
}

vec3 sky_gathered(vec3 normal) {
    return view.panorama.z * textureLod(environment, into_panorama(normal), 5.0).rgb;
}
#else
// The sky's specular light at this roughness, and its diffuse light.
vec3 sky_mirrored(vec3 direction, float roughness) {
    return sky_gradient(direction.y, roughness) + sun_haze(direction) * (1.0 - roughness);
}

vec3 sky_gathered(vec3 normal) {
    return sky_gradient(normal.y, 1.0);
}
#endif

// Tone mapping, applied after exposure. Colours below the knee stay as they are. Brighter ones keep
// their hue as they near 1, and the brightest fade to white.
vec3 tone_map(vec3 color) {
    const float knee = 0.7;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float over = peak - knee;
    float shown = knee + (1.0 - knee) * over / (over + 1.0 - knee);
    return mix(color * (shown / peak), vec3(shown), square(over / (over + 2.0)));
}

#endif
