// The sun's shadows, for surface.glsl. `sunshine()` runs from 0 in shadow to 1 in the sun.

#ifndef SHADOWED
float sunshine() {
    return 1.0;
}
#else
uniform sampler2DArrayShadow shadow_map;

// 0 in the middle of a map, and 1 at its edge.
float outwardness(vec2 place) {
    return max(abs(place.x), abs(place.y));
}

#ifdef FINE
vec2 into_cascade(vec2 place, int cascade) {
    return place * view.cascades[cascade].z + view.cascades[cascade].xy;
}

// Percentage-closer filtering: nine samples from the finest cascade that contains the point.
float sample_shadow() {
    int cascade = outwardness(into_cascade(seen_by_sun.xy, 2)) < 0.98   ? 2
                  : outwardness(into_cascade(seen_by_sun.xy, 1)) < 0.98 ? 1 : 0;
    // The offset along the normal prevents shadow acne.
    vec3 outward = normalize(normal) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 lift = outward * (2.2 * view.shadow_texel / view.cascades[cascade].z);
    vec3 seen = seen_by_sun + mat3(view.sun_view_projection) * lift;
    vec3 place = min(0.5 + 0.5 * vec3(into_cascade(seen.xy, cascade), seen.z), 1.0);
    float texel = 1.0 / float(textureSize(shadow_map, 0).x), lit = 0.0;
    for (int i = 0; i < 9; i++) {
        vec2 aside = texel * vec2(i % 3 - 1, i / 3 - 1);
        lit += texture(shadow_map, vec4(place.xy + aside, cascade, place.z));
    }
    return lit / 9.0;
}
#else
float sample_shadow() {
    vec3 place = min(0.5 + 0.5 * seen_by_sun, 1.0);
    return texture(shadow_map, vec4(place.xy, 0.0, place.z));
}
#endif

// Shadows fade out toward the edge of the widest map.
float sunshine() {
    return max(sample_shadow(), clamp(10.0 * outwardness(seen_by_sun.xy) - 9.0, 0.0, 1.0));
}
#endif
