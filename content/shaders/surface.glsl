// All of a material's shader but the function `shade`, which the including file defines:
//
//     #include "shaders/surface.glsl"
//     #ifdef FRAGMENT
//     void shade(inout Surface surface) { surface.color *= fract(surface.position.y); }
//     #endif
#include "frame.glsl"

#ifdef VERTEX
#define BETWEEN_STAGES out
#else
#define BETWEEN_STAGES in
#endif
BETWEEN_STAGES vec3 position;
BETWEEN_STAGES vec3 normal;
BETWEEN_STAGES vec2 uv;
BETWEEN_STAGES vec4 color;
BETWEEN_STAGES vec3 to_eye;
BETWEEN_STAGES vec3 seen_by_sun;  // from -1 to 1 in its shadow map
BETWEEN_STAGES float light_depth; // from 0 to 1 where point lights reach
flat BETWEEN_STAGES vec3 emissive;
flat BETWEEN_STAGES vec3 finish; // metallic, roughness and the alpha cutoff
flat BETWEEN_STAGES vec2 pixel_size;

#ifdef VERTEX

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in mat3x4 placement; // the rows of the instance's transform
layout(location = 7) in vec4 tint;
uniform mat4 view_projection;
// The base colour; the emitted light; the texture's scale and offset; `finish`. The spare
// fourth numbers of the second and the last are the sine and cosine of the texture's rotation.
uniform vec4 material[4];

void main() {
    position = vec4(vertex_position, 1.0) * placement;
    // Cofactors keep a normal at right angles to its surface under any scale.
    vec3 x = placement[0].xyz, y = placement[1].xyz, z = placement[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    normal = normalize(vertex_normal * cofactors) * (dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0);
    mat2 turn = mat2(material[3].w, -material[1].w, material[1].w, material[3].w);
    uv = turn * (vertex_uv * material[2].xy) + material[2].zw;
    color = vertex_color * tint * material[0];
    emissive = tint.rgb * material[1].rgb;
    finish = material[3].xyz;

    float depth = dot(position - view.eye, view.forward);
    to_eye = mix(-view.forward * max(depth, 1e-6), view.eye - position, view.perspective);
    light_depth = (depth - view.lights_start) * view.lights_scale;
    pixel_size = view.pixel_size;
    // The step along the normal keeps a surface from shadowing itself.
    seen_by_sun = (view.sun_view_projection * vec4(position + 1.2 * view.shadow_texel * normal, 1.0)).xyz;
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
    vec3 emissive;
    vec3 glow; // added to the picture as it is, whatever the alpha
};

void shade(inout Surface surface);

#include "lighting.glsl"

uniform sampler2D base_color_texture;
out vec4 result;

Surface describe_surface() {
    vec4 base = color;
#ifdef TEXTURED
    base *= texture(base_color_texture, uv);
#endif
    vec3 outward = normalize(normal) * (gl_FrontFacing ? 1.0 : -1.0);
    float range = length(to_eye);
    return Surface(position, outward, to_eye * (1.0 / range), range, uv, base.rgb, base.a, finish.x,
                   finish.y, emissive, vec3(0.0));
}

void main() {
    Surface surface = describe_surface();
    shade(surface);
#ifdef MASKED
    if (surface.alpha < finish.z) {
        discard;
    }
#endif
#ifndef BLENDED
    surface.alpha = 1.0;
#endif
#if defined(DEPTH_ONLY)
    result = vec4(0.0);
#elif defined(UNLIT)
    result = vec4(surface.color * surface.alpha + surface.glow, surface.alpha);
#else
    result = vec4(tone_map(illuminate(surface)) * surface.alpha + surface.glow, surface.alpha);
#endif
}

#endif
