// A still world for the render rows, as a game's module: a wall of cubes in sight, under a sun that
// casts shadows, and the rest strewn far around it. They are made in no spatial order.
#include "field.h"

#include <graft/graft.h>

enum { COLUMNS = 40, ROWS = TOWN_IN_SIGHT / COLUMNS, DISTANCE = 40, BULLETS = 16 };

GFT_SETTINGS(town_settings, settings, (uint32_t, cubes, TOWN_IN_SIGHT), (bool, bullets));
GFT_STATE(town_state, town, (uint64_t, began), (gft_model, cube), (fixed(gft_entity, BULLETS), bullets));

GFT_TAG(town_bullet);

GFT_SYSTEM(fly, write(gft_transform, t), with(town_bullet)) {
    t->position.x += 60 * dt;
}

static gft_entity add_cube(gft_vec3 position, uint32_t number) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_set(entity, gft_transform, .position = position, .rotation = field_tilt());
    gft_set(entity, gft_drawable, town->cube, .tint = field_color(number));
    return entity;
}

static gft_vec3 in_wall(uint32_t number) {
    const uint32_t row = number / COLUMNS;
    return (gft_vec3){1.6f * ((float)(number % COLUMNS) - (COLUMNS - 1) / 2.0f),
                      1.45f * ((float)row - (ROWS - 1) / 2.0f), 0};
}

// Beyond the far plane and the shadows, on every side.
static gft_vec3 out_of_sight(gft_random *random) {
    const float angle = gft_random_float(random, 0, 2 * GFT_PI);
    const float distance = gft_random_float(random, 400, 2000);
    return (gft_vec3){distance * gft_cos(angle), 0, distance * gft_sin(angle)};
}

static void init(void) {
    town->cube = gft_model_load("models/cube.obj");
    gft_random random = gft_random_seeded(1);
    const uint32_t stride = settings->cubes / TOWN_IN_SIGHT;
    for (uint32_t i = 0; i < settings->cubes; i++) {
        const bool is_seen = i % stride == 0 && i / stride < TOWN_IN_SIGHT;
        add_cube(is_seen ? in_wall(i / stride) : out_of_sight(&random), i / stride);
    }
    const gft_entity eye = gft_scene->spawn(NULL), sun = gft_scene->spawn(NULL);
    gft_get(eye, gft_transform)->position.z = DISTANCE;
    gft_set(eye, gft_camera, .field_of_view = FIELD_DEGREES, .near_clip = 1, .far_clip = 200,
            .exposure = 1, .background = {0, 0, 0, 1});
    gft_look_at(gft_get(sun, gft_transform), (gft_vec3){1, -2, -1});
    gft_set(sun, gft_light, GFT_LIGHT_DIRECTIONAL, {1, 1, 1, 1}, .intensity = 0.5f, .range = 100,
            .shadows = true);
}

static void attach(void) {
    gft_ecs->system(&fly);
}

static void shoot(gft_entity *bullet) {
    gft_scene->destroy(*bullet);
    *bullet = add_cube((gft_vec3){-8, 0, 10}, 0);
    gft_add(*bullet, town_bullet);
}

static void update(void) {
    const uint64_t frame = gft_frame->time()->frame;
    if (settings->bullets) {
        shoot(&town->bullets[frame % BULLETS]);
    }
    if (frame == TOWN_WARM_FRAMES) {
        town->began = gft_platform->now();
    } else if (frame > TOWN_WARM_FRAMES && frame + 1 == gft_host->options()->frames) {
        const gft_render_counts counts = gft_renderer->counts();
        GFT_ASSERT(counts.instances == TOWN_IN_SIGHT + (settings->bullets ? BULLETS : 0u));
        GFT_ASSERT(counts.culled == settings->cubes - TOWN_IN_SIGHT && counts.shadow_draws > 0);
        gft_log_info(FIELD_RESULT "%f", (double)(gft_platform->now() - town->began) / 1e6 /
                                            (double)(frame - TOWN_WARM_FRAMES));
    }
}

GFT_MODULE(town, uses(resource), uses(ecs), uses(scene), uses(frame), uses(platform),
           uses(renderer), state(town), settings(settings), init, attach, update);
