// Prefilters the sky's image into one face of one level of the cube map that frame.glsl reads.
#include "shaders/panorama.glsl"

uniform vec4 arguments; // the face, the level, and its width in pixels

#ifdef VERTEX

out vec3 ray;

void main() {
    vec2 at = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    vec3 faces[6] = vec3[](vec3(1.0, -at.y, -at.x), vec3(-1.0, -at.y, at.x), vec3(at.x, 1.0, at.y),
                           vec3(at.x, -1.0, -at.y), vec3(at.x, -at.y, 1.0), vec3(-at.x, -at.y, -1.0));
    ray = faces[int(arguments.x)];
    gl_Position = vec4(at, 0.0, 1.0);
}

#else

in vec3 ray;
out vec4 result;

// Importance sampling: sample `i` of `count`, on a spiral about +Z. The density is that of diffuse
// reflection, or of a specular lobe of this spread. Its w is the solid angle that it stands for.
vec4 sample_direction(float i, float count, float spread, bool matt) {
    float share = (i + 0.5) / count, turn = 2.39996323 * i, spread_2 = spread * spread;
    float half_2 = (1.0 - share) / (1.0 + (spread_2 - 1.0) * share);
    float z = matt ? sqrt(1.0 - share) : 2.0 * half_2 - 1.0;
    float peak = 1.0 + (spread_2 - 1.0) * half_2;
    float density = matt ? z / pi : spread_2 / (4.0 * pi * peak * peak + 1e-20);
    return vec4(sqrt(max(1.0 - z * z, 0.0)) * vec2(cos(turn), sin(turn)), z, 1.0 / (count * density));
}

void main() {
    vec3 normal = normalize(ray);
    float level = arguments.y, pixel = 2.0 / (arguments.z * arguments.z);
    if (level < 1.5) { // a pixel of these is wider than their blur
        result = vec4(panorama_at(normal, pixel * (1.0 + level)), 1.0);
        return;
    }
    vec3 side = normalize(cross(abs(normal.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
    mat3 about_normal = mat3(side, cross(normal, side), normal);
    bool matt = level > 4.5;
    float spread = pow(min(level / 4.0, 1.0), 4.0), count = level < 2.5 ? 48.0 : level < 3.5 ? 192.0 : 512.0;
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < count; i++) {
        vec4 toward = sample_direction(i, count, spread, matt);
        float weight = matt ? 1.0 : max(toward.z, 0.0);
        sum += weight * vec4(panorama_at(about_normal * toward.xyz, max(2.0 * toward.w, pixel)), 1.0);
    }
    result = vec4(sum.rgb / sum.a, 1.0);
}

#endif
