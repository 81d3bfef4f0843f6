// The stress set: a disc of objects that heave and turn under drifting lamps, all of it in sight.
// The set is content/sets/stress.json; the models and materials are made in code.
#include "state.h"

// In radians; with it, points spread evenly over a disc.
static const float golden_angle = 2.39996323f;

GFT_STRUCT(stress_heave, (float, angle), (float, height, 1));
GFT_STRUCT(stress_drift, (float, speed)); // radians a second, about the middle

GFT_SYSTEM(heave, write(gft_transform, t), write(stress_heave, h)) {
    const float turned = h->angle + dt;
    const float angle = turned - GFT_TAU * gft_round(turned * (1 / GFT_TAU));
    const float sine = gft_sin(angle);
    t->position.y = h->height + 0.5f * sine;
    t->rotation.y = sine;
    t->rotation.w = gft_cos(angle);
    h->angle = angle;
}

GFT_SYSTEM(drift, write(gft_transform, t), read(stress_drift, d)) {
    const float sine = gft_sin(d->speed * dt), cosine = gft_cos(d->speed * dt);
    const gft_vec3 at = t->position;
    t->position.x = cosine * at.x + sine * at.z;
    t->position.z = cosine * at.z - sine * at.x;
}

static float disc_radius(void) {
    return 0.9f * gft_sqrt((float)settings->objects + 100);
}

// Point `i` of `count`.
static gft_vec3 on_disc(uint32_t i, uint32_t count, float height) {
    const float radius = disc_radius() * gft_sqrt(((float)i + 0.5f) / (float)count);
    const float angle = (float)fmod(i * (double)golden_angle, (double)GFT_TAU);
    return (gft_vec3){radius * gft_cos(angle), height, radius * gft_sin(angle)};
}

// Null if memory ran out.
static gft_entity spawn_at(const char *name, gft_vec3 position) {
    const gft_entity entity = gft_scene->spawn(name);
    gft_transform *place = gft_get(entity, gft_transform);
    if (place) {
        place->position = position;
    }
    return entity;
}

static bool spawn_objects(const gft_material *materials, uint32_t material_count) {
    const gft_model shapes[] = {
        gft_model_load("models/cube.obj"), gft_model_load("models/crystal.obj"),
        gft_model_load("models/cube.obj"), gft_model_load("models/ball.obj")};
    bool made = true;
    for (uint32_t i = 0; made && i < settings->objects; i++) {
        const gft_vec3 at = on_disc(i, settings->objects, 1);
        const gft_entity entity = spawn_at(NULL, at);
        const uint32_t material = (uint32_t)((uint64_t)i * material_count / settings->objects);
        made = gft_set(entity, gft_drawable, .model = shapes[i % GFT_COUNT(shapes)],
                       .material = materials[material], .tint = {1, 1, 1, 1}) &&
               ((float)i >= settings->moving * (float)settings->objects ||
                gft_set(entity, stress_heave, 0.3f * gft_vec3_length(at), 1));
    }
    return made;
}

static bool spawn_lamps(void) {
    bool made = true;
    for (uint32_t i = 0; made && i < settings->lights; i++) {
        const gft_entity entity = spawn_at(NULL, on_disc(i, settings->lights, 3.5f));
        made = gft_set(entity, gft_light, .color = hue_color((float)i / 21), .intensity = 14,
                       .range = 6) &&
               gft_set(entity, stress_drift, i % 2 ? 0.05f : -0.08f);
    }
    return made;
}

static bool spawn_stage(void) {
    const float radius = disc_radius();
    const gft_entity camera = spawn_at("camera", (gft_vec3){0, 1.05f * radius, 1.55f * radius});
    const gft_entity sun = spawn_at("sun", (gft_vec3){-3, 2, -1});
    const gft_entity ground = spawn_at("ground", (gft_vec3){0, 0, 0});
    if (!gft_set(camera, gft_camera, .field_of_view = 44, .near_clip = 1, .far_clip = 10 * radius,
                 .exposure = 1) ||
        !gft_set(sun, gft_light, GFT_LIGHT_DIRECTIONAL, {1, 0.8f, 0.6f, 1}, 0.3f, 3.4f * radius,
                 .shadows = settings->shadows) ||
        !gft_set(ground, gft_drawable, gft_model_load("models/plane.obj"),
                 .tint = {0.1f, 0.1f, 0.12f, 1}) ||
        !gft_set(ground, gft_sky, {0.02f, 0.03f, 0.09f, 1}, {0.1f, 0.08f, 0.14f, 1},
                 .ground = {0, 0, 0, 1}, .ambient = 0)) {
        return false;
    }
    gft_look_at(gft_get(camera, gft_transform), (gft_vec3){0, 0, 0.33f * radius});
    gft_look_at(gft_get(sun, gft_transform), (gft_vec3){0, 0, 0});
    gft_get(ground, gft_transform)->scale = (gft_vec3){12 * radius, 1, 12 * radius};
    return true;
}

static void init(void) {
    const uint32_t count = settings->materials ? settings->materials : 1;
    gft_material *materials = gft_new(gft_memory->frame(), gft_material, count);
    if (!materials || !materials_make(materials, count, settings->textures) ||
        !spawn_objects(materials, count) || !spawn_lamps() || !spawn_stage()) {
        gft_module_fail("out of memory; lower stress.objects");
    }
}

static void attach(void) {
    gft_ecs->system(&heave);
    gft_ecs->system(&drift);
    stopwatch_attach();
}

static void shutdown(void) {
    stopwatch_report();
}

GFT_MODULE(stress, uses(memory), uses(resource), uses(images), uses(ecs), uses(scene), uses(frame),
           uses(platform), uses(renderer), state(stress), settings(settings), init, attach,
           shutdown, not_saved);
