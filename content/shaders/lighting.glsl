// Metallic-roughness lighting of a Surface: by the sky, the sun, and the lights of the pixel's tile.

uniform samplerBuffer light_list;
uniform sampler2DShadow shadow_map;

// What stays the same from one light to the next.
struct Reflector {
    vec3 normal;
    vec3 toward_eye;
    vec3 diffuse;
    vec3 specular; // seen head-on
    float facing;  // the cosine between the normal and the eye
    float spread;  // roughness squared
};

// Lambert's diffuse term and a GGX highlight, for a light of intensity 1.
vec3 reflected(Reflector r, vec3 toward_light) {
    float incidence = dot(r.normal, toward_light);
    float between = 1.0 + dot(toward_light, r.toward_eye); // half the squared length of their sum
    float aligned_2 = min(square(incidence + r.facing) / (2.0 * between + 1e-5), 1.0);
    incidence = max(incidence, 0.0);

    float spread_2 = r.spread * r.spread;
    float peak = square(aligned_2 * (spread_2 - 1.0) + 1.0);
    float hidden = mix(4.0 * incidence * r.facing, 2.0 * (incidence + r.facing), r.spread);
    float grazing = 1.0 - sqrt(max(0.5 * between, 0.0));
    vec3 fresnel = mix(r.specular, vec3(1.0), square(square(grazing)) * grazing);
    return (r.diffuse + fresnel * (spread_2 / (peak * hidden + 1e-9))) * incidence;
}

vec3 sky_light(Reflector r, float roughness) {
    vec3 mirrored = 2.0 * r.facing * r.normal - r.toward_eye;
    float grazing = square(square(1.0 - r.facing)) * square(1.0 - roughness);
    vec3 seen = sky_gradient(mirrored.y, roughness) + sun_haze(mirrored) * (1.0 - roughness);
    return frame.ambient * (r.diffuse * sky_gradient(r.normal.y, 1.0) +
                            mix(r.specular, vec3(1.0), grazing) * seen);
}

// From 0 in shadow to 1 in the sun.
float sunshine(Surface surface) {
#ifdef SHADOWED
    vec3 lifted = surface.position + surface.normal * (1.2 * frame.shadow_texel);
    vec3 seen = (frame.sun_view_projection * vec4(lifted, 1.0)).xyz;
    vec3 place = min(0.5 + 0.5 * seen, 1.0);
#ifdef FINE
    vec3 aside = vec3(0.6, -0.6, 0.0) / float(textureSize(shadow_map, 0).x);
    float lit = 0.25 * (texture(shadow_map, place + aside.xxz) + texture(shadow_map, place + aside.xyz) +
                        texture(shadow_map, place + aside.yxz) + texture(shadow_map, place + aside.yyz));
#else
    float lit = texture(shadow_map, place);
#endif
    // Shadows fade out toward the edge of the map.
    return max(lit, clamp(10.0 * max(abs(seen.x), abs(seen.y)) - 9.0, 0.0, 1.0));
#else
    return 1.0;
#endif
}

// Each tile has a list of at least one light. The test is at the end of the loop because a software
// renderer runs the rest of the body once more after a test that fails.
vec3 tile_light(Reflector r, vec3 position) {
    vec3 sum = vec3(0.0);
#ifdef LIGHTS
    ivec2 tile = ivec2(gl_FragCoord.xy * frame.tiles_per_pixel);
    int entry = tile.y * int(frame.tile_columns) + tile.x;
    do {
        vec4 place = texelFetch(light_list, 2 * entry); // w is 1 / range^2, or 0 if directional
        vec4 color = texelFetch(light_list, 2 * entry + 1); // w is the next entry
        vec3 offset = place.w > 0.0 ? place.xyz - position : place.xyz;
        float distance_2 = dot(offset, offset) + 1e-4;
        float nearness = inversesqrt(distance_2);
        float fade = max(1.0 - square(distance_2 * place.w), 0.0) * nearness;
        sum += color.rgb * (fade * fade) * reflected(r, offset * nearness);
        entry = int(color.w);
    } while (entry != 0);
#endif
    return sum;
}

vec3 illuminate(Surface surface) {
    float roughness = clamp(surface.roughness, 0.08, 1.0);
    Reflector r;
    r.normal = surface.normal;
    r.toward_eye = surface.toward_eye;
    r.diffuse = surface.color * (1.0 - surface.metallic);
    r.specular = mix(vec3(0.04), surface.color, surface.metallic);
    r.facing = clamp(dot(r.normal, r.toward_eye), 1e-3, 1.0);
    r.spread = roughness * roughness;
    vec3 light = surface.emissive + sky_light(r, roughness) + tile_light(r, surface.position) +
                 frame.sun_color * sunshine(surface) * reflected(r, frame.toward_sun);

    vec3 from_eye = surface.position - frame.eye;
    float thickness = dot(from_eye, from_eye) * square(frame.fog);
    return mix(frame.horizon + sun_haze(-surface.toward_eye), light, 1.0 / (1.0 + thickness));
}
