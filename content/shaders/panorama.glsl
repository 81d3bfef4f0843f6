// Reads an equirectangular image, whose middle is at -Z.

const float pi = 3.14159265;
uniform sampler2D source_texture;

// The image's mean over a solid angle about a direction of unit length.
vec3 panorama_at(vec3 direction, float solid_angle) {
    vec2 uv = vec2(0.5 + atan(direction.x, 1e-9 - direction.z) / (2.0 * pi),
                   acos(clamp(direction.y, -1.0, 1.0)) / pi);
    vec2 size = vec2(textureSize(source_texture, 0));
    float level = 0.5 * log2(solid_angle * size.x * size.y / (2.0 * pi * pi));
    return textureLod(source_texture, uv, max(level, 0.0)).rgb;
}
