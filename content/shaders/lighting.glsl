// Metallic-roughness lighting of a Surface: by the sky, the sun, and the lights of the pixel's cell.

const vec3 light_cells = vec3(40.0, 24.0, 24.0); // columns, rows and slices, as in the renderer

uniform samplerBuffer light_list;
uniform sampler2DShadow shadow_map;

// What stays the same from one light to the next.
struct Reflector {
    vec3 normal;
    vec3 toward_eye;
    vec3 diffuse;
    vec3 specular; // at this angle of view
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
    return (r.diffuse + r.specular * highlight) * incidence;
}

vec3 sky_light(Reflector r, float roughness) {
    vec3 mirrored = 2.0 * r.facing * r.normal - r.toward_eye;
    vec3 seen = sky_gradient(mirrored.y, roughness) + sun_haze(mirrored) * (1.0 - roughness);
    return frame.ambient * (r.diffuse * sky_gradient(r.normal.y, 1.0) + r.specular * seen);
}

// From 0 in shadow to 1 in the sun.
float sunshine() {
#ifdef SHADOWED
    vec3 place = min(0.5 + 0.5 * seen_by_sun, 1.0);
#ifdef FINE
    vec3 aside = vec3(0.6, -0.6, 0.0) / float(textureSize(shadow_map, 0).x);
    float lit = 0.25 * (texture(shadow_map, place + aside.xxz) + texture(shadow_map, place + aside.xyz) +
                        texture(shadow_map, place + aside.yxz) + texture(shadow_map, place + aside.yyz));
#else
    float lit = texture(shadow_map, place);
#endif
    // Shadows fade out toward the edge of the map.
    return max(lit, clamp(10.0 * max(abs(seen_by_sun.x), abs(seen_by_sun.y)) - 9.0, 0.0, 1.0));
#else
    return 1.0;
#endif
}

// Each cell has a list of at least one light. The test is at the end of the loop because a software
// renderer runs the rest of the body once more after a test that fails.
vec3 cell_light(Reflector r, vec3 point) {
    vec3 sum = vec3(0.0);
#ifdef LIGHTS
    vec3 place_in_grid = vec3(gl_FragCoord.xy * pixel_size, sqrt(max(light_depth, 0.0)));
    vec3 cell = floor(min(place_in_grid * light_cells, light_cells - 1.0));
    int entry = int((cell.z * light_cells.y + cell.y) * light_cells.x + cell.x);
    do {
        vec4 place = texelFetch(light_list, 2 * entry); // w is 1 / range^2, or 0 if directional
        vec4 color = texelFetch(light_list, 2 * entry + 1); // w is the next entry
        vec3 offset = place.xyz - point * float(place.w > 0.0);
        float distance_2 = dot(offset, offset) + 1e-4;
        float nearness = inversesqrt(distance_2);
        float fade = max(1.0 - square(distance_2 * place.w), 0.0) * nearness;
        sum += color.rgb * (fade * fade) * reflected(r, offset * nearness);
        entry = int(color.w);
    } while (entry != 0);
#endif
    return sum;
}

// The light that reaches the eye, exposed.
vec3 illuminate(Surface surface) {
    float roughness = clamp(surface.roughness, 0.08, 1.0);
    Reflector r;
    r.normal = surface.normal;
    r.toward_eye = surface.toward_eye;
    r.diffuse = surface.color * (1.0 - surface.metallic);
    r.facing = clamp(dot(r.normal, r.toward_eye), 1e-3, 1.0);
    r.spread = roughness * roughness;
    float grazing = square(square(1.0 - r.facing) * (1.0 - roughness));
    r.specular = mix(mix(vec3(0.04), surface.color, surface.metallic), vec3(1.0), grazing);

    vec3 light = surface.emissive + sky_light(r, roughness) + cell_light(r, surface.position) +
                 frame.sun_color * sunshine() * reflected(r, frame.toward_sun);
    float clear = 1.0 / (1.0 + square(surface.range * frame.fog));
    return mix(frame.horizon + sun_haze(-surface.toward_eye), light, clear) * frame.exposure;
}
