// The sun's shadow maps, fitted around what lies before the camera: one at the fast quality, and
// three cascades at the fine one.
#include "shadow.h"

#include "../gpu/compiler.h"
#include "submit.h"

enum { FAST_SIZE = 1024, FINE_SIZE = 2048, MIN_SIZE = 16, CASCADE_RATIO = 3 };

void shadow_free(void) {
    glDeleteFramebuffers(1, &renderer->shadow_map.framebuffer);
    glDeleteTextures(1, &renderer->shadow_map.texture);
    renderer->shadow_map = (renderer_shadow_map){0};
}

static void make_map(renderer_shadow_map *map, int size, int layers) {
    const GLenum kind = GL_TEXTURE_2D_ARRAY;
    *map = (renderer_shadow_map){.size = size, .layers = layers};
    glGenTextures(1, &map->texture);
    bind_to_unit(UNIT_SHADOW, kind, map->texture);
    glTexImage3D(kind, 0, GL_DEPTH_COMPONENT32F, size, size, layers, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &map->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

static gft_vec3 snap_along(gft_vec3 point, gft_vec3 axis, float step) {
    return gft_vec3_sub(point, gft_vec3_scale(axis, fmodf(gft_vec3_dot(point, axis), step)));
}

// Every cascade measures depth from the plane through `middle`. Each moves only by whole pixels, so
// that shadows do not shimmer.
static gft_view view_of_sun(const lighting *light, gft_vec3 middle, gft_vec3 center, float radius,
                            float pixels) {
    const gft_vec3 back = light->toward_sun;
    const gft_vec3 right =
        gft_vec3_normalize(gft_vec3_cross(gft_abs(back.y) < 0.99f ? GFT_UP : GFT_FORWARD, back));
    const gft_vec3 up = gft_vec3_cross(back, right);
    const float pixel = 2 * radius / pixels,
                ahead = gft_vec3_dot(gft_vec3_sub(center, middle), back);
    const gft_vec3 level = gft_vec3_sub(center, gft_vec3_scale(back, ahead));
    const gft_vec3 eye = snap_along(snap_along(level, right, pixel), up, pixel);
    const gft_affine place = {{{right.x, up.x, back.x, eye.x},
                               {right.y, up.y, back.y, eye.y},
                               {right.z, up.z, back.z, eye.z}}};
    const gft_camera camera = {.projection = GFT_PROJECTION_ORTHOGRAPHIC,
                               .height = 2 * radius,
                               .near_clip = -2 * light->shadow_range,
                               .far_clip = 2 * light->shadow_range};
    return gft_view_make(camera, &place, (gft_vec2){pixels, pixels});
}

cascades shadow_fit(const gft_view *camera, const lighting *light) {
    cascades maps = {0};
    if (!(light->shadow_range > 0) || instance_count() == 0) {
        return maps;
    }
    const uint16_t usual = fine_quality() ? FINE_SIZE : FAST_SIZE;
    const float size = gft_clamp((float)(settings->shadow_size ? settings->shadow_size : usual),
                                 MIN_SIZE, (float)renderer->max_side);
    maps.count = fine_quality() ? MAX_CASCADES : 1;
    float radius = light->shadow_range / 2;
    const gft_vec3 middle = gft_vec3_add(camera->eye, gft_vec3_scale(camera->forward, radius));
    for (int i = 0; i < maps.count; i++) {
        // The map fades out at its edge, so it reaches a little behind the camera.
        const gft_vec3 center =
            gft_vec3_add(camera->eye, gft_vec3_scale(camera->forward, 0.9f * radius));
        maps.views[i] = view_of_sun(light, middle, center, radius, size);
        radius /= CASCADE_RATIO;
    }
    return maps;
}

bool shadow_draw(const cascades *maps, const pose_address *poses) {
    renderer_shadow_map *map = &renderer->shadow_map;
    const int size = (int)maps->views[0].size.x;
    if (map->size != size || map->layers != maps->count) {
        shadow_free();
        make_map(map, size, maps->count);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, size, size);
    // Casters that are nearer to the sun than the near plane are clamped onto it.
    glEnable(GL_DEPTH_CLAMP);
    // With the shader's normal offset, this prevents shadow acne.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 4);
    bool complete = true;
    for (int i = 0; i < maps->count; i++) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, map->texture, 0, i);
        glClear(GL_DEPTH_BUFFER_BIT);
        submission pass = {.from = &maps->views[i], .features = FEATURE_DEPTH_ONLY, .poses = poses};
        submit_prepare(&pass);
        submit_opaque(&pass);
        complete &= !pass.bound.out_of_memory;
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
    return complete;
}
