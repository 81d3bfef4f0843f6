// All 2D drawing: each instance is a gft_quad. The output is sRGB, with premultiplied alpha.

#ifdef VERTEX
#define BETWEEN_STAGES out
#else
#define BETWEEN_STAGES in
#endif
BETWEEN_STAGES vec2 from_middle; // in pixels, along the quad's sides
BETWEEN_STAGES vec2 uv;
flat BETWEEN_STAGES vec4 shape;  // half its size less the radius, the radius, the thickness
flat BETWEEN_STAGES vec4 uv_limits;
flat BETWEEN_STAGES vec4 clip_limits;
flat BETWEEN_STAGES vec4 color;
flat BETWEEN_STAGES float textured;
#ifdef SHRUNK
flat BETWEEN_STAGES vec4 sampling; // from a pixel's middle to its samples, their mipmap level, and how many
#endif

#ifdef PAINTED
BETWEEN_STAGES vec2 across_quad;
flat BETWEEN_STAGES vec4 own_values;
#endif

uniform sampler2D source_texture;

vec3 encode(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

#ifdef VERTEX

layout(location = 0) in vec4 corner_across;
layout(location = 1) in vec4 down_radius_thickness;
layout(location = 2) in vec4 region;
layout(location = 3) in vec4 clip;
layout(location = 4) in vec4 tint;
#ifdef PAINTED
layout(location = 5) in vec4 given_values;
#endif
uniform vec4 arguments; // the picture's size

#ifdef SHRUNK
// A mipmap's texels mix a region's edges with its neighbours. So a region is read four times from a
// level that is finer than its pixels, and only from the texels that lie wholly within it.
void choose_sampling(vec2 size) {
    ivec2 image = textureSize(source_texture, 0);
    vec2 low = min(region.xy, region.xy + region.zw), high = max(region.xy, region.xy + region.zw);
    vec2 shrinking = (high - low) / size;
    float detail = log2(max(max(shrinking.x, shrinking.y), 1.0));
    bvec2 from_edge = lessThanEqual(low, vec2(0.0)), to_edge = greaterThanEqual(high, vec2(image));
    if (detail == 0.0 || (all(from_edge) && all(to_edge))) {
        sampling = vec4(0.0, 0.0, detail, 1.0);
        return;
    }
    int level = clamp(int(detail) - 1, 0, int(log2(float(max(image.x, image.y)))));
    for (; level > 0; level--) {
        vec2 texels = vec2(max(image >> level, 1));
        // Where a side was halved unevenly, a texel also holds a little of those beside it.
        vec2 spill = vec2(notEqual(image >> level << level, image));
        vec2 first = mix(ceil(low * texels / vec2(image)) + spill, vec2(0.0), from_edge);
        vec2 end = mix(floor(high * texels / vec2(image)) - spill, texels, to_edge);
        if (all(lessThan(first, end))) {
            uv_limits = vec4(first + 0.5, end - 0.5) / texels.xyxy;
            break;
        }
    }
    sampling = vec4(0.25 * shrinking * min(shrinking - 1.0, 1.0) * step(1.0, shrinking) / vec2(image), float(level), 4.0);
}
#endif

void main() {
    vec2 across = corner_across.zw, down = down_radius_thickness.xy;
    vec2 size = vec2(length(across), length(down));
    float least = min(size.x, size.y), thickness = down_radius_thickness.w;
    float radius = clamp(down_radius_thickness.z, 0.0, 0.5 * least);
    // Upright rectangles keep hard edges, so that neighbours meet without a seam.
    bool blurs = least < 1.0 || abs(across.x * across.y) > 0.01 || abs(down.x * down.y) > 0.01;
    bool soft = radius > 0.0 || thickness > 0.0 || (thickness == 0.0 && blurs);
    vec2 margin = soft ? 1.0 / size : vec2(0.0);
    vec2 at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * (1.0 + 2.0 * margin) - margin;
    from_middle = (at - 0.5) * size;
    shape = soft ? vec4(0.5 * size - radius, radius, thickness > 0.0 ? min(thickness, least) : least)
                 : vec4(size + 2.0, 0.0, 1e9);
#ifdef TEXTURED
    // Half a texel in from the region's edges, so that nothing of its neighbours is blended in.
    vec2 texel = 1.0 / vec2(textureSize(source_texture, 0));
    vec2 middle = region.xy + 0.5 * region.zw, reach = max(0.5 * abs(region.zw) - 0.5, 0.0);
    uv = (region.xy + at * region.zw) * texel;
    uv_limits = vec4(middle - reach, middle + reach) * texel.xyxy;
    textured = float(region.z != 0.0 || region.w != 0.0);
#else
    uv = at;
#endif
#ifdef SHRUNK
    choose_sampling(size);
#endif
#ifdef PAINTED
    across_quad = at;
    own_values = given_values;
    relay_frame();
#endif
    clip_limits = vec4(clip.x, arguments.y - clip.y - clip.w, clip.x + clip.z, arguments.y - clip.y);
    color = vec4(encode(tint.rgb), 1.0) * min(tint.a, 1.0);
    vec2 pixel = corner_across.xy + at.x * across + at.y * down;
    gl_Position = vec4((2.0 * pixel / arguments.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}

#else

out vec4 result;

// The source's colour, kept within the quad's region. It is white for a plain quad.
vec4 source_at(vec2 place) {
#ifdef TEXTURED
#ifdef SHRUNK
    vec4 texel = vec4(0.0);
    for (int i = 0; i < int(sampling.w); i++) {
        vec2 at = place + sampling.xy * (2.0 * vec2(i & 1, i >> 1) - 1.0);
        texel += textureLod(source_texture, clamp(at, uv_limits.xy, uv_limits.zw), sampling.z);
    }
    texel /= sampling.w;
#else
    vec4 texel = texture(source_texture, clamp(place, uv_limits.xy, uv_limits.zw));
#endif
#ifdef LIVE
    texel = vec4(encode(texel.rgb), 1.0) * texel.a;
#endif
    return mix(vec4(1.0), texel, textured);
#else
    return vec4(1.0);
#endif
}

#ifdef PAINTED
vec4 painted(); // in sprite.glsl
#endif

void main() {
    vec2 beyond = abs(from_middle) - shape.xy;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    float cover = clamp(0.5 - outside, 0.0, 1.0) - clamp(0.5 - outside - shape.w, 0.0, 1.0);
    vec2 kept = step(clip_limits.xy, gl_FragCoord.xy) - step(clip_limits.zw, gl_FragCoord.xy);
#ifdef PAINTED
    result = painted() * (cover * kept.x * kept.y);
#else
    result = color * (cover * kept.x * kept.y) * source_at(uv);
#endif
}

#endif
