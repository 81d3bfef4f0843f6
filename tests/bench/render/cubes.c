// Graft's side of the render rows, as a game's module.
#include "field.h"

#include <graft/graft.h>

GFT_SETTINGS(cubes_settings, settings, (bool, moving), (bool, lamps));
GFT_STATE(cubes_state, cubes, (uint64_t, began));

GFT_STRUCT(cubes_clock, (float, seconds));

GFT_SYSTEM(wave, write(gft_transform, t), with(gft_drawable), singleton(cubes_clock, clock)) {
    t->position.z = field_wave(t->position, clock->seconds);
}

static gft_entity spawn_at(gft_vec3 position, gft_quat rotation) {
    const gft_entity entity = gft_scene->spawn(NULL);
    GFT_ASSERT(gft_set(entity, gft_transform, position, rotation, {1, 1, 1}));
    return entity;
}

static void init(void) {
    const gft_model cube = gft_model_load("models/cube.obj");
    const gft_quat ahead = gft_quat_identity();
    for (uint32_t i = 0; i < FIELD_CUBES; i++) {
        gft_set(spawn_at(field_cube(i), field_tilt()), gft_drawable, cube, .tint = field_color(i));
    }
    for (uint32_t i = 0; settings->lamps && i < FIELD_LAMPS; i++) {
        gft_set(spawn_at(field_lamp(i), ahead), gft_light, .color = {1, 1, 1, 1}, .intensity = 12,
                .range = FIELD_LAMP_RANGE);
    }
    const gft_entity eye = spawn_at((gft_vec3){0, 0, FIELD_DISTANCE}, ahead);
    gft_set(eye, gft_light, GFT_LIGHT_DIRECTIONAL, {1, 1, 1, 1}, .intensity = 0.5f);
    gft_set(eye, gft_camera, .field_of_view = FIELD_DEGREES, .near_clip = 1, .far_clip = 1000,
            .exposure = 1, .background = {0, 0, 0, 1});
}

static void attach(void) {
    if (settings->moving) {
        gft_ecs->system(&wave);
    }
}

// From one frame's update to a later one's, so that whole frames are timed.
static void update(void) {
    const uint64_t frame = gft_frame->time()->frame;
    gft_singleton(cubes_clock)->seconds = (float)gft_frame->time()->seconds;
    if (frame == FIELD_WARM_FRAMES) {
        cubes->began = gft_platform->now();
    } else if (frame > FIELD_WARM_FRAMES && frame + 1 == gft_host->options()->frames) {
        const gft_render_counts counts = gft_renderer->counts();
        GFT_ASSERT(counts.instances == FIELD_CUBES);
        GFT_ASSERT(counts.updated == (settings->moving ? FIELD_CUBES : 0));
        gft_log_info(FIELD_RESULT "%f", (double)(gft_platform->now() - cubes->began) / 1e6 /
                                            (double)(frame - FIELD_WARM_FRAMES));
    }
}

GFT_MODULE(cubes, uses(resource), uses(ecs), uses(scene), uses(frame), uses(platform),
           uses(renderer), state(cubes), settings(settings), init, attach, update);
