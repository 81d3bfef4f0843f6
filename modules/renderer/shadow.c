// The sun's shadow map: one, fitted around what lies before the camera.
#include "shadow.h"

#include "compiler.h"
#include "submit.h"

enum { FAST_SIZE = 1024, FINE_SIZE = 2048 };

void shadow_free(void) {
    glDeleteFramebuffers(1, &renderer->shadow_map.framebuffer);
    glDeleteTextures(1, &renderer->shadow_map.texture);
    renderer->shadow_map = (renderer_shadow_map){0};
}

static void make_map(renderer_shadow_map *map, int size) {
    map->size = size;
    glGenTextures(1, &map->texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOW);
    glBindTexture(GL_TEXTURE_2D, map->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, size, size, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &map->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map->texture, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

view shadow_prepare(const view *camera, const lighting *light, const draw_list *list) {
    const int size = fine_quality() ? FINE_SIZE : FAST_SIZE;
    if (renderer->shadow_map.size != size) {
        shadow_free();
        make_map(&renderer->shadow_map, size);
    }
    const float radius = light->shadow_range / 2;
    const gft_vec3 center = gft_vec3_add(camera->eye, gft_vec3_scale(camera->forward, radius));
    return view_of_sun(gft_vec3_scale(light->toward_sun, -1), center, radius, list->casters, size);
}

bool shadow_draw(const view *sun, const draw_list *list) {
    const renderer_shadow_map *map = &renderer->shadow_map;
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, map->size, map->size);
    glClear(GL_DEPTH_BUFFER_BIT);
    // With the shader's step along the normal, this keeps a surface from shadowing itself.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 4);
    submission pass = {.list = list, .from = sun, .features = FEATURE_DEPTH_ONLY};
    const bool complete = submit_prepare(&pass) && submit_opaque(&pass);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOW);
    glBindTexture(GL_TEXTURE_2D, map->texture);
    return complete;
}
