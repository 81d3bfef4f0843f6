// The sky, on one triangle that covers the picture behind everything else.
#include "shaders/frame.glsl"
#include "shaders/panorama.glsl"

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
#ifdef PANORAMA
    float blur = view.panorama.w;
    float pixel = 2.0 * length(view.up) * view.pixel_size.y;
    vec3 sharp = view.panorama.z * panorama_at(into_panorama(direction), pixel * pixel);
    vec3 sky = mix(sharp, sky_mirrored(direction, blur), min(16.0 * blur, 1.0));
#else
    vec3 sky = sky_gradient(direction.y, 0.0);
#endif
    vec3 light = sky + sun_haze(direction) + frame.sun_color * (frame.sun_glow * disc);
    result = vec4(tone_map(light * frame.exposure), 1.0);
}

#endif
