// All of a material's shader but the function `shade`, which the including file defines:
//
//     #include "shaders/surface.glsl"
//     #ifdef FRAGMENT
//     void shade(inout Surface surface) { surface.color *= fract(surface.position.y); }
//     #endif
//
// To move vertices too, define DISPLACED before the include, and `displace` under VERTEX.
#include "frame.glsl"

#ifdef VERTEX
#define BETWEEN_STAGES out
#else
#define BETWEEN_STAGES in
#endif
BETWEEN_STAGES vec3 position;
BETWEEN_STAGES vec3 normal;
BETWEEN_STAGES vec4 tangent;
BETWEEN_STAGES vec2 uv;
BETWEEN_STAGES vec2 finish_uv, emissive_uv, normal_uv, occlusion_uv;
BETWEEN_STAGES vec2 coat_uv, coat_roughness_uv, coat_normal_uv;
BETWEEN_STAGES vec4 color;
BETWEEN_STAGES vec3 to_eye;
BETWEEN_STAGES vec3 seen_by_sun;  // from -1 to 1 in its widest shadow map
BETWEEN_STAGES float light_depth; // from 0 to 1 where lamps reach
flat BETWEEN_STAGES vec3 emissive;
flat BETWEEN_STAGES vec2 finish;    // metallic and roughness
flat BETWEEN_STAGES vec4 strengths; // the alpha cutoff; of the normal and occlusion maps; transmission
flat BETWEEN_STAGES vec3 coat;      // its strength, its roughness, and that of its normal map
flat BETWEEN_STAGES vec2 pixel_size;

#ifdef VERTEX

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec2 vertex_second_uv;
layout(location = 5) in vec4 vertex_tangent;
layout(location = 6) in int instance;
// Five texels for each instance: three rows of its transform, its colour, and its emitted light
// with its packed metallic and roughness.
uniform samplerBuffer instances;
uniform mat4 view_projection;
// `strengths`, `coat`, and for each map two rows that take a vertex's coordinates to the map's.
uniform vec4 arguments[18];

#include "deformation.glsl"

// In the world's space.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 color;
    vec3 local;  // its position in the mesh, before that is morphed or skinned
    vec3 origin; // of its instance
};

#ifdef DISPLACED
void displace(inout Vertex vertex);
#endif

vec2 mapped(vec2 first_uv, int map) {
    vec4 u = arguments[2 + 2 * map], v = arguments[3 + 2 * map];
    vec3 given = vec3(u.w > 0.0 ? vertex_second_uv : first_uv, 1.0);
    return vec2(dot(u.xyz, given), dot(v.xyz, given));
}

void pass_maps(vec2 first_uv) {
    uv = mapped(first_uv, 0);
#ifdef FINISH_MAP
    finish_uv = mapped(first_uv, 1);
#endif
#ifdef EMISSIVE_MAP
    emissive_uv = mapped(first_uv, 2);
#endif
#ifdef NORMAL_MAP
    normal_uv = mapped(first_uv, 3);
#endif
#ifdef OCCLUSION_MAP
    occlusion_uv = mapped(first_uv, 4);
#endif
#ifdef COATED
    coat_uv = mapped(first_uv, 5);
    coat_roughness_uv = mapped(first_uv, 6);
    coat_normal_uv = mapped(first_uv, 7);
    coat = arguments[1].xyz;
#endif
    strengths = arguments[0];
}

void main() {
    int first = 5 * instance;
    mat3x4 placement = mat3x4(texelFetch(instances, first), texelFetch(instances, first + 1),
                              texelFetch(instances, first + 2));
    vec4 rest = texelFetch(instances, first + 4);
    vec3 origin = vec4(0.0, 0.0, 0.0, 1.0) * placement;
    mat3 given = mat3(vertex_position, vertex_normal, vertex_tangent.xyz);
#ifdef MORPHED
    given += morphed_offsets();
#endif
#ifdef SKINNED
    placement = skinned_placement(placement);
#endif
    // Cofactors keep a normal at right angles to its surface under any scale.
    vec3 x = placement[0].xyz, y = placement[1].xyz, z = placement[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    float handedness = dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    Vertex vertex = Vertex(vec4(given[0], 1.0) * placement,
                           normalize(given[1] * cofactors) * handedness, vertex_uv,
                           vertex_color * texelFetch(instances, first + 3), vertex_position, origin);
#ifdef DISPLACED
    displace(vertex);
#endif
    position = vertex.position;
    normal = vertex.normal;
#ifdef TANGENTS
    tangent = vec4(given[2] * mat3(x, y, z), vertex_tangent.w * handedness);
#endif
    pass_maps(vertex.uv);
    color = vertex.color;
    emissive = rest.rgb;
    float metallic = floor(0.5 * rest.w);
    finish = vec2(metallic / 255.0, rest.w - 2.0 * metallic);

    float depth = dot(position - view.eye, view.forward);
    to_eye = mix(-view.forward * max(depth, 1e-6), view.eye - position, view.perspective);
    light_depth = (depth - view.lights_start) * view.lights_scale;
    pixel_size = view.pixel_size;
#ifdef FINE
    vec3 lifted = position;
#else
    // The offset toward the sun's side prevents shadow acne.
    vec3 lifted = position + 1.2 * view.shadow_texel * normal * sign(dot(normal, frame.toward_sun));
#endif
    seen_by_sun = (view.sun_view_projection * vec4(lifted, 1.0)).xyz;
    relay_frame();
    gl_Position = view_projection * vec4(position, 1.0);
}

#else

// One point of a surface, in the world's space, as its material describes it.
struct Surface {
    vec3 position;
    vec3 normal;     // of unit length
    vec3 toward_eye; // of unit length
    float range;     // from the eye
    vec2 uv;
    vec3 color;
    float alpha;
    float metallic;
    float roughness;
    float occlusion; // how much of the sky's light reaches it
    vec3 emissive;
    vec3 glow; // added to the picture as it is, whatever the alpha
};

void shade(inout Surface surface);

#include "lighting.glsl"

uniform sampler2D base_color_texture, finish_texture, emissive_texture;
uniform sampler2D normal_texture, occlusion_texture;
uniform sampler2D coat_texture, coat_roughness_texture, coat_normal_texture;
out vec4 result;

vec3 unit_or_zero(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

// The normal of the side that is seen: plain, and as a map bends it.
vec3 plain_normal() {
    return normalize(normal) * (gl_FrontFacing ? 1.0 : -1.0);
}

vec3 mapped_normal(sampler2D map, vec2 at, float strength) {
    vec3 outward = normalize(normal);
#ifdef TANGENTS
    vec3 red = unit_or_zero(tangent.xyz - outward * dot(outward, tangent.xyz));
    vec3 green = cross(outward, red) * tangent.w;
#else
    // The map's red points along u and its green against v, wherever those run on the surface.
    vec3 across = dFdx(position), up = dFdy(position);
    vec2 uv_across = dFdx(at), uv_up = dFdy(at);
    float turn = sign(uv_across.x * uv_up.y - uv_across.y * uv_up.x);
    vec3 along_u = turn * (across * uv_up.y - up * uv_across.y);
    vec3 along_v = turn * (up * uv_across.x - across * uv_up.x);
    vec3 red = unit_or_zero(along_u - outward * dot(outward, along_u));
    vec3 green = -unit_or_zero(along_v - outward * dot(outward, along_v));
#endif
    vec3 bent = (2.0 * texture(map, at).xyz - 1.0) * vec3(strength, strength, 1.0);
    return normalize(mat3(red, green, outward) * bent + 1e-6 * outward) * (gl_FrontFacing ? 1.0 : -1.0);
}

Surface describe_surface() {
    float range = length(to_eye);
    Surface surface = Surface(position, plain_normal(), to_eye * (1.0 / range), range, uv, color.rgb,
                              color.a, finish.x, finish.y, 1.0, emissive, vec3(0.0));
#ifdef NORMAL_MAP
    surface.normal = mapped_normal(normal_texture, normal_uv, strengths.y);
#endif
#ifdef TEXTURED
    vec4 base = texture(base_color_texture, uv);
    surface.color *= base.rgb;
    surface.alpha *= base.a;
#endif
#ifdef FINISH_MAP
    vec4 factors = texture(finish_texture, finish_uv);
    surface.metallic *= factors.b;
    surface.roughness *= factors.g;
#endif
#ifdef EMISSIVE_MAP
    surface.emissive *= texture(emissive_texture, emissive_uv).rgb;
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(occlusion_texture, occlusion_uv).r, strengths.z);
#endif
    return surface;
}

// The clear coat at one point.
struct Varnish {
    vec3 normal;
    float strength;
    float roughness;
};

Varnish describe_varnish() {
    Varnish varnish = Varnish(plain_normal(), 0.0, 0.0);
#ifdef COATED
    varnish.strength = coat.x;
    varnish.roughness = coat.y;
#endif
#ifdef COAT_MAP
    varnish.strength *= texture(coat_texture, coat_uv).r;
#endif
#ifdef COAT_ROUGHNESS_MAP
    varnish.roughness *= texture(coat_roughness_texture, coat_roughness_uv).g;
#endif
#ifdef COAT_NORMAL_MAP
    varnish.normal = mapped_normal(coat_normal_texture, coat_normal_uv, coat.z);
#endif
    return varnish;
}

// The clear coat is lit as a black surface of its own. What it reflects does not reach the base.
vec3 under_coat(Surface surface, Varnish varnish, float sunlit, vec3 light) {
#ifdef COATED
    surface.normal = varnish.normal;
    surface.color = surface.emissive = vec3(0.0);
    surface.metallic = 0.0;
    surface.roughness = varnish.roughness;
    light = light * (1.0 - varnish.strength * reflector_of(surface).specular) +
            varnish.strength * given_off(surface, sunlit);
#endif
    return light;
}

// Once a neighbouring pixel has been discarded, derivatives are undefined, and so is `texture`.
// `shade` may discard, so all maps are sampled before it, and a mask discards last of all.
void main() {
    Surface surface = describe_surface();
    Varnish varnish = describe_varnish();
    float sunlit = sunshine();
    shade(surface);
    bool masked_out = surface.alpha < strengths.x;
#ifndef BLENDED
    surface.alpha = 1.0;
#endif
    float cover = surface.alpha;
#ifdef GLASS
    // The diffuse light passes through, without refraction or tint. Rough glass is milky.
    float clear = min(strengths.w, 1.0) * (1.0 - surface.metallic) * (1.0 - square(surface.roughness));
    float slant = 1.0 - abs(dot(surface.normal, surface.toward_eye));
    cover *= 1.0 - clear * dot(surface.color, vec3(0.32)) * (1.0 - square(slant * slant));
    surface.color *= 1.0 - clear;
#endif
#if defined(DEPTH_ONLY)
    result = vec4(0.0);
#elif defined(UNLIT)
    result = vec4(surface.color * surface.alpha + surface.glow, cover);
#else
    vec3 light = through_air(surface, under_coat(surface, varnish, sunlit, given_off(surface, sunlit)));
    result = vec4(tone_map(light) * surface.alpha + surface.glow, cover);
#endif
#ifdef MASKED
    if (masked_out) {
        discard;
    }
#endif
}

#endif
