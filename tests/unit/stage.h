// A small picture with a plain camera, and things to put before it.
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "support/engine.h"

#include "support/picture.h"

#include <graft/graft.h>

enum { BLACK = 0x000000, WHITE = 0xffffff, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff };

static inline void start_with(const char *renderer_settings) {
    engine_start_with(sandbox_format("{'extends': 'game', 'content': ['.'],"
                                     " 'settings': {'renderer': {%s}}}",
                                     renderer_settings),
                      (gft_options){.width = 200, .height = 200});
}

// A camera that sees from -5 to 5 each way, on black, under a sky that gives no light.
static inline gft_entity start_stage_with(const char *renderer_settings) {
    start_with(renderer_settings);
    const gft_entity stage = gft_scene->spawn("stage");
    gft_get(stage, gft_transform)->position.z = 10;
    gft_add(stage, gft_sky)->ambient = 0;
    gft_camera *camera = gft_add(stage, gft_camera);
    camera->projection = GFT_PROJECTION_ORTHOGRAPHIC;
    camera->background = (gft_color){0, 0, 0, 1};
    return stage;
}

static inline gft_entity start_stage(void) {
    return start_stage_with("'quality': 'fast'");
}

static inline gft_material make_material(const char *keys) {
    static int count;
    const char *name = sandbox_format("%d.material.json", count++);
    sandbox_write_json(name, sandbox_format("{%s}", keys));
    return gft_material_load(name);
}

static inline gft_entity add_quad(gft_material material, gft_vec3 position, float size,
                                  uint32_t tint) {
    const gft_entity quad = gft_scene->spawn(NULL);
    *gft_get(quad, gft_transform) = (gft_transform){position, {0, 0, 0, 1}, {size, size, size}};
    const gft_drawable look = {.model = gft_model_load("models/quad.obj"),
                               .material = material,
                               .tint = gft_color_hex(tint)};
    *gft_add(quad, gft_drawable) = look;
    return quad;
}

static inline void add_wall(void) {
    add_quad(make_material("'roughness': 1"), (gft_vec3){0}, 20, WHITE);
}

static inline gft_entity add_light(gft_vec3 position, gft_light light) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_get(entity, gft_transform)->position = position;
    gft_look_at(gft_get(entity, gft_transform), (gft_vec3){0});
    *gft_add(entity, gft_light) = light;
    return entity;
}

static inline gft_light sun_of(float intensity, float shadow_range) {
    return (gft_light){.kind = GFT_LIGHT_DIRECTIONAL,
                       .color = {1, 1, 1, 1},
                       .intensity = intensity,
                       .range = shadow_range,
                       .shadows = shadow_range > 0};
}

static inline picture shoot(void) {
    gft_test_step(1);
    gft_error error;
    if (!gft_renderer->screenshot(sandbox_path("shot.png"), &error)) {
        FAIL("%s", error.message);
    }
    return picture_read("shot.png");
}

// The most lamps that there may be light a patch as one of all their intensity does. The first is
// the only blue one, and the last the only green one.
static inline void assert_many_lamps_add_up(float range) {
    enum { LAMPS = 4095 };
    const gft_vec3 place = {0, 0, 1};
    add_quad(make_material("'roughness': 1"), (gft_vec3){0}, 0.5f, WHITE);
    gft_light lamp = {.color = {1, 1, 1, 1}, .intensity = 0.4f, .range = range};
    const gft_entity single = add_light(place, lamp);
    const uint32_t expected = picture_at(shoot(), 0.5, 0.5);
    assert_in_range(color_brightness(expected), 150, 190);
    gft_scene->destroy(single);
    for (int i = 0; i < LAMPS; i++) {
        const bool first = i == 0, last = i == LAMPS - 1;
        lamp.color = (gft_color){first || last ? 0 : 1.0f / (LAMPS - 2), last, first, 1};
        add_light(place, lamp);
    }
    assert_pixel(shoot(), 0.5, 0.5, expected);
    assert_string_equal(gft_test_log(), "");
}

static inline gft_render_counts count_frame(void) {
    gft_test_step(1);
    return gft_renderer->counts();
}

#endif
