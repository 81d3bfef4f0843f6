// The sky, on one triangle that covers the picture behind everything else.
#include "shaders/frame.glsl"

#ifdef VERTEX

out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    ray = view.forward + corner.x * view.right + corner.y * view.up;
    relay_frame();
    gl_Position = vec4(corner, 1.0, 1.0);
}

#else

in vec3 ray;
out vec4 result;

void main() {
    vec3 direction = normalize(ray);
    float apart = 1.0 - dot(direction, frame.toward_sun);
    float disc = 12.0 * clamp((2.5e-4 - apart) * 3e4, 0.0, 1.0) + 3.0 / (1.0 + 700.0 * apart);
    vec3 light = sky_gradient(direction.y, 0.0) + sun_haze(direction) +
                 frame.sun_color * (frame.sun_glow * disc);
    result = vec4(tone_map(light * frame.exposure), 1.0);
}

#endif
