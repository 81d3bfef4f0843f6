// Morphs and skins a vertex, for surface.glsl.
#if defined(MORPHED) || defined(SKINNED)
// The texels of `pose_texels` at which the instance's joints and its morph weights begin. A joint
// has three, the rows of its matrix, and a weight has one.
layout(location = 7) in ivec2 pose_address;
uniform samplerBuffer pose_texels;
#endif

#ifdef SKINNED
layout(location = 8) in ivec2 vertex_influences; // the first and the end
uniform usamplerBuffer skin_influences;          // a gft_influence in each texel

// The placement of this vertex, with its joints' matrices applied first.
mat3x4 skinned_placement(mat3x4 placement) {
    mat3x4 skin = mat3x4(0.0);
    for (int i = vertex_influences.x; i < vertex_influences.y; i++) {
        uvec2 influence = texelFetch(skin_influences, i).xy;
        int joint = pose_address.x + 3 * int(influence.x);
        skin += uintBitsToFloat(influence.y) *
                mat3x4(texelFetch(pose_texels, joint), texelFetch(pose_texels, joint + 1),
                       texelFetch(pose_texels, joint + 2));
    }
    return mat4(skin[0], skin[1], skin[2], vec4(0.0, 0.0, 0.0, 1.0)) * placement;
}
#endif

#ifdef MORPHED
layout(location = 9) in ivec2 vertex_offsets; // the first and the end
uniform usamplerBuffer morph_offsets;         // a gft_morph_offset in each five texels

vec2 morph_pair(int texel) {
    return uintBitsToFloat(texelFetch(morph_offsets, texel).xy);
}

// What the morph targets add to this vertex: to its position, its normal and its tangent.
mat3 morphed_offsets() {
    mat3 sum = mat3(0.0);
    for (int texel = 5 * vertex_offsets.x; texel < 5 * vertex_offsets.y; texel += 5) {
        uvec2 head = texelFetch(morph_offsets, texel).xy;
        float weight = texelFetch(pose_texels, pose_address.y + int(head.x)).x;
        if (weight != 0.0) {
            sum += weight * mat3(uintBitsToFloat(head.y), morph_pair(texel + 1),
                                 morph_pair(texel + 2), morph_pair(texel + 3), morph_pair(texel + 4));
        }
    }
    return sum;
}
#endif
