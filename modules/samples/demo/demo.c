// The demo: an orrery on a lake at dusk. The scene file places what stands still; this module adds
// a swarm of crystals and a ring of lamps, and moves everything in fixed steps.
// Its set is content/sets/demo.json, and its scene content/scenes/demo.scene.json.
// Edit a system, rebuild, and the running demo carries on with the change.
#include "flight.h"

// Circles the Y axis of its parent's space, rising, falling and tumbling on the way.
GFT_STRUCT(demo_orbit,
    (float, angle), // radians
    (float, speed, 0.3f), // radians a second
    (float, radius, 3),
    (float, height),
    (float, swell), // metres above and below `height`
    (float, waves, 3), // of the swell in one circle: a whole number
    (float, tumbles),  // half turns about itself in one circle: an even number
    (float, offset)); // where in its swell and its tumble it starts

GFT_STRUCT(demo_spin,
    (gft_vec3, axis, {0, 1, 0}),
    (float, speed, 10)); // degrees a second

GFT_SETTINGS(demo_settings, settings,
    (uint16_t, crystals, 1000) help("How many there are at the start"),
    (uint8_t, lamps, 24) help("How many there are at the start"));

// It has no branch and calls nothing that is not inlined, so it runs on eight entities at a time.
GFT_SYSTEM(orbit, write(gft_transform, t), write(demo_orbit, o)) {
    const float turned = o->angle + o->speed * dt;
    const float angle = turned - GFT_TAU * gft_round(turned * (1 / GFT_TAU));
    const float tumble = angle * o->tumbles * 0.5f + o->offset;
    const float lean = gft_sin(tumble);
    t->position.x = o->radius * gft_sin(angle);
    t->position.y = o->height + o->swell * gft_sin(angle * o->waves + o->offset);
    t->position.z = o->radius * gft_cos(angle);
    t->rotation.x = lean * 0.8f;
    t->rotation.y = lean * 0.36f;
    t->rotation.z = lean * 0.48f;
    t->rotation.w = gft_cos(tumble);
    o->angle = angle;
}

GFT_SYSTEM(spin, write(gft_transform, t), read(demo_spin, s)) {
    gft_turn(t, gft_vec3_normalize(s->axis), s->speed * dt);
}

// From 0 to 1, and always the same for the same two numbers.
static float chance(uint32_t item, uint32_t trait) {
    return (float)(gft_hash_mix(gft_hash_add(item, trait)) >> 40) / (1 << 24);
}

// From -1 to 1, and mostly near 0.
static float scatter(uint32_t item, uint32_t trait) {
    return chance(item, trait) - chance(item, trait + 100);
}

// Gold, rose, violet and teal as `along` runs from 0 to 1.
static gft_color palette(float along) {
    static const uint32_t stops[] = {0xffb432, 0xff4a6e, 0x9a5cff, 0x22e0d8};
    const size_t last = GFT_COUNT(stops) - 1;
    const float place = gft_clamp(along, 0, 0.999f) * (float)last;
    const int stop = (int)place;
    const gft_color from = gft_color_hex(stops[stop]), to = gft_color_hex(stops[stop + 1]);
    const float t = place - (float)stop;
    return (gft_color){gft_lerp(from.r, to.r, t), gft_lerp(from.g, to.g, t),
                       gft_lerp(from.b, to.b, t), 1};
}

// Null if memory ran out.
static gft_entity spawn(gft_entity parent, gft_drawable prototype, float size) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_drawable *drawable = gft_add(entity, gft_drawable);
    if (!drawable) {
        return (gft_entity){0};
    }
    *drawable = prototype;
    gft_get(entity, gft_transform)->scale = (gft_vec3){size, size, size};
    return gft_scene->set_parent(entity, parent, NULL) ? entity : (gft_entity){0};
}

static bool set_orbit(gft_entity entity, demo_orbit path) {
    demo_orbit *component = gft_add(entity, demo_orbit);
    if (component) {
        *component = path;
    }
    return component != NULL;
}

// Three rings about the planet, of which the inner ones turn faster.
static bool spawn_crystals(void) {
    const gft_entity swarm = gft_scene->spawn("swarm");
    gft_transform *place = gft_get(swarm, gft_transform);
    if (!place) {
        return false;
    }
    place->position.y = 4.1f;
    place->rotation = gft_quat_from_euler(gft_radians(17), 0, gft_radians(11));
    gft_drawable prototype = {.model = gft_model_load("models/crystal.obj"),
                              .material = gft_material_load("materials/crystal.material.json")};
    for (uint32_t i = 0; i < settings->crystals; i++) {
        const float along = (float)(int)(3 * gft_sqrt(chance(i, 0))) / 2;
        const float radius = 3.4f + 2.7f * along + 0.6f * scatter(i, 1);
        const float rarity = chance(i, 2) * chance(i, 3);
        prototype.tint = palette(along + 0.3f * scatter(i, 4));
        const demo_orbit path = {.angle = GFT_TAU * chance(i, 5),
                                 .speed = 3 / (radius * gft_sqrt(radius)),
                                 .radius = radius,
                                 .swell = 0.22f * scatter(i, 6),
                                 .waves = 3,
                                 .tumbles = 2 * gft_round(2 + 3 * chance(i, 7)),
                                 .offset = GFT_TAU * chance(i, 8)};
        if (!set_orbit(spawn(swarm, prototype, 0.13f + 0.3f * rarity), path)) {
            return false;
        }
    }
    return true;
}

// Two rings that pass each other low over the floor.
static bool spawn_lamps(void) {
    const gft_entity lamps = gft_scene->spawn("lamps");
    gft_drawable prototype = {.model = gft_model_load("models/ball.obj"),
                              .material = gft_material_load("materials/lamp.material.json")};
    for (uint32_t i = 0; i < settings->lamps; i++) {
        const bool inner = i % 3 == 0;
        prototype.tint = palette((float)(i * 3 % 7) / 6);
        const demo_orbit path = {.angle = GFT_TAU * (float)i / (float)settings->lamps,
                                 .speed = inner ? -0.3f : 0.16f,
                                 .radius = inner ? 4 : 7.4f + 1.3f * (float)(i % 3 - 1),
                                 .height = 0.75f,
                                 .swell = 0.25f,
                                 .waves = 5,
                                 .offset = GFT_TAU * chance(i, 9)};
        const gft_entity lamp = spawn(lamps, prototype, 0.9f);
        gft_light *light = set_orbit(lamp, path) ? gft_add(lamp, gft_light) : NULL;
        if (!light) {
            return false;
        }
        *light = (gft_light){.color = prototype.tint, .intensity = 3, .range = 2.8f};
    }
    return true;
}

static void init(void) {
    gft_scene->load("scenes/demo.scene.json");
    if (!spawn_crystals() || !spawn_lamps()) {
        gft_module_fail("out of memory");
        return;
    }
    flight_log_controls();
}

static void attach(void) {
    gft_ecs->system(&orbit);
    gft_ecs->system(&spin);
    flight_attach();
}

GFT_MODULE(demo, uses(resource), uses(ecs), uses(scene), uses(input), uses(frame),
           settings(settings), init, attach);
