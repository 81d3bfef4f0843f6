// Metallic-roughness lighting of a Surface: by the sky, the sun, and the lights of the pixel's cell.
#include "shadow.glsl"

// The share of specular light that the roughest surface loses to self-shadowing. A metal gets it
// back as multiple scattering, which is given off evenly.
const float hidden_share = 0.6;

// What stays the same from one light to the next.
struct Reflector {
    vec3 position;
    vec3 normal;
    vec3 toward_eye;
    vec3 diffuse;
    vec3 head_on;  // F0: its reflectance at normal incidence
    vec3 specular; // its reflectance at this angle of view
    float facing;  // the cosine between the normal and the eye
    float spread;  // roughness squared
};

// Lambert's diffuse term and a GGX highlight, for a light of intensity 1. The squared cosine between
// the normal and the half vector is aligned / between, kept apart so that one division serves all.
vec3 reflected(Reflector r, vec3 toward_light) {
    float incidence = dot(r.normal, toward_light);
    float between = 2.0001 + 2.0 * dot(toward_light, r.toward_eye);
    float aligned = min(square(incidence + r.facing), between);
    incidence = max(incidence, 0.0);

    float peak = between - aligned + aligned * r.spread * r.spread;
    float hidden = mix(4.0 * incidence * r.facing, 2.0 * (incidence + r.facing), r.spread);
    float highlight = square(r.spread * between) / (peak * peak * hidden + 1e-20);
#ifdef FINE
    // Schlick's Fresnel term for each light; the fast quality takes it once, at the normal.
    float slant = max(1.0 - 0.5 * sqrt(between), 0.0);
    vec3 specular = mix(r.head_on, vec3(1.0), square(slant * slant) * slant);
#else
    vec3 specular = r.specular;
#endif
    return (r.diffuse + specular * highlight) * incidence;
}

vec3 sky_light(Reflector r, float roughness, float occlusion) {
    vec3 mirrored = mix(2.0 * r.facing * r.normal - r.toward_eye, r.normal, r.spread * r.spread);
    vec3 specular = r.specular * (1.0 - hidden_share * r.spread);
    return frame.ambient * occlusion * (r.diffuse * sky_gathered(r.normal) +
                                        specular * sky_mirrored(mirrored, roughness));
}

// The w of `place` is 1 / range^2, or 0 for a directional light.
vec3 lamp_light(Reflector r, vec4 place, vec3 color, vec4 cone) {
    vec3 offset = place.xyz - r.position * float(place.w > 0.0);
    float distance_2 = dot(offset, offset) + 1e-4;
    float nearness = inversesqrt(distance_2);
    float fade = max(1.0 - square(distance_2 * place.w), 0.0) * nearness;
#ifdef SPOTS
    fade *= clamp(dot(cone.xyz, offset) * nearness + cone.w, 0.0, 1.0);
#endif
    return color * (fade * fade) * reflected(r, offset * nearness);
}

#if defined(UNBINNED)
layout(std140) uniform Lights { vec4 lights[3 * 257]; };

vec3 lamps_light(Reflector r) {
    vec3 sum = vec3(0.0);
    int end = 3 * int(lights[1].w);
    for (int i = 3; i <= end; i += 3) {
        sum += lamp_light(r, lights[i], lights[i + 1].rgb, lights[i + 2]);
    }
    return sum;
}
#elif defined(LIGHTS)
const vec3 cell_counts = vec3(48.0, 28.0, 24.0); // columns, rows and slices, as in the renderer
uniform usamplerBuffer light_cells;
uniform samplerBuffer light_list;

// Each cell has a list of at least one light. The test is at the end of the loop because a software
// renderer runs the rest of the body once more after a test that fails.
vec3 lamps_light(Reflector r) {
    vec3 place_in_grid = vec3(gl_FragCoord.xy * pixel_size, sqrt(max(light_depth, 0.0)));
    vec3 cell = floor(min(place_in_grid * cell_counts, cell_counts - 1.0));
    int next = int((cell.z * cell_counts.y + cell.y) * cell_counts.x + cell.x);
    vec3 sum = vec3(0.0);
    do {
        uint link = texelFetch(light_cells, next).x;
        int first = 3 * int(link & 4095u);
        sum += lamp_light(r, texelFetch(light_list, first), texelFetch(light_list, first + 1).rgb,
                          texelFetch(light_list, first + 2));
        next = int(link >> 12);
    } while (next != 0);
    return sum;
}
#else
vec3 lamps_light(Reflector r) {
    return vec3(0.0);
}
#endif

Reflector reflector_of(Surface surface) {
    float roughness = clamp(surface.roughness, 0.0, 1.0);
    Reflector r;
    r.position = surface.position;
    r.normal = surface.normal;
    r.toward_eye = surface.toward_eye;
    r.facing = clamp(dot(r.normal, r.toward_eye), 1e-3, 1.0);
    r.spread = square(max(roughness, 0.08)); // or a lamp's highlight would fall between the pixels
    r.head_on = mix(vec3(0.04), surface.color, surface.metallic);
    float grazing = square(square(1.0 - r.facing) * (1.0 - roughness));
    r.specular = mix(r.head_on, vec3(1.0), grazing);
    r.diffuse = surface.color * mix(1.0 - r.specular * (1.0 - r.spread), hidden_share * r.spread * surface.color,
                                    surface.metallic);
    return r;
}

// The light that leaves the surface toward the eye. `sunlit` is what sunshine() gave.
vec3 given_off(Surface surface, float sunlit) {
    Reflector r = reflector_of(surface);
    return surface.emissive + sky_light(r, clamp(surface.roughness, 0.0, 1.0), surface.occlusion) +
           lamps_light(r) + frame.sun_color * sunlit * reflected(r, frame.toward_sun);
}

// The part of that light which reaches the eye, after exposure.
vec3 through_air(Surface surface, vec3 light) {
    float clear = 1.0 / (1.0 + square(surface.range * frame.fog));
    return mix(frame.horizon + sun_haze(-surface.toward_eye), light, clear) * frame.exposure;
}
