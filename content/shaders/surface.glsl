// All of a material's shader but the function `shade`, which the including file defines:
//
//     #include "shaders/surface.glsl"
//     #ifdef FRAGMENT
//     void shade(inout Surface surface) { surface.color *= fract(surface.position.y); }
//     #endif
#include "frame.glsl"

// The base colour; the emitted light; the texture's scale and offset; metallic, roughness, cutoff.
uniform vec4 material[4];

#ifdef VERTEX

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in mat3x4 placement; // the rows of the instance's transform
layout(location = 7) in vec4 tint;
uniform mat4 view_projection;

out vec3 position;
out vec3 normal;
out vec2 uv;
out vec4 color;
flat out vec3 emissive;

void main() {
    position = vec4(vertex_position, 1.0) * placement;
    // Cofactors keep a normal at right angles to its surface under any scale.
    vec3 x = placement[0].xyz, y = placement[1].xyz, z = placement[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    normal = normalize(vertex_normal * cofactors) * (dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0);
    uv = vertex_uv * material[2].xy + material[2].zw;
    color = vertex_color * tint * material[0];
    emissive = tint.rgb * material[1].rgb;
    gl_Position = view_projection * vec4(position, 1.0);
}

#else

// One point of a surface, in the world's space, as its material describes it.
struct Surface {
    vec3 position;
    vec3 normal;     // of unit length
    vec3 toward_eye; // of unit length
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

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 color;
flat in vec3 emissive;
uniform sampler2D base_color_texture;
out vec4 result;

Surface describe_surface() {
    vec4 base = color;
#ifdef TEXTURED
    base *= texture(base_color_texture, uv);
#endif
    vec3 outward = normalize(gl_FrontFacing ? normal : -normal);
    vec3 toward_eye = frame.perspective > 0.0 ? normalize(frame.eye - position) : -frame.forward;
    return Surface(position, outward, toward_eye, uv, base.rgb, base.a, material[3].x,
                   material[3].y, emissive, vec3(0.0));
}

void main() {
    Surface surface = describe_surface();
    shade(surface);
#ifdef MASKED
    if (surface.alpha < material[3].z) {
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
