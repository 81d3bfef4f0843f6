// Our side of the physics rows, as a game would write it. A step is a whole frame.
#include "bench.h"
#include "engine.h"

#include <graft/graft.h>

#include <stdlib.h>

enum { WORLD_LAYER = 1, WALKER_LAYER = 2 };

static gft_entity *entities;
static gft_snapshot latest;

GFT_SYSTEM(steer, write(gft_character, walker)) {
    walker->move = stage_steer(walker->move);
}

static gft_model model_of(const char *name, const stage_mesh *mesh) {
    gft_vertex *vertices = calloc(mesh->vertex_count, sizeof *vertices);
    GFT_ASSERT(vertices);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = (gft_vertex){.position = mesh->vertices[i], .normal = GFT_UP};
    }
    const gft_model model = gft_models->create(name, &(gft_mesh){.vertices = vertices,
                                                                 .indices = mesh->indices,
                                                                 .vertex_count = mesh->vertex_count,
                                                                 .index_count = mesh->index_count});
    free(vertices);
    return model;
}

static gft_entity spawn_at(gft_vec3 position) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_get(entity, gft_transform)->position = position;
    return entity;
}

static void add_ground(const stage *scene) {
    const gft_entity ground = spawn_at(gft_vec3_make(0, -scene->floor.y / 2, 0));
    if (scene->ground.index_count) {
        gft_add(ground, gft_drawable)->model = model_of("ground", &scene->ground);
        gft_add(ground, gft_collider)->shape = GFT_SHAPE_MESH;
    } else {
        gft_add(ground, gft_collider)->size = scene->floor;
    }
}

static gft_entity add_body(const stage_body *body, gft_model rock) {
    const gft_entity entity = spawn_at(body->position);
    gft_get(entity, gft_transform)->rotation = body->rotation;
    gft_add(entity, gft_body)->can_sleep = body->can_sleep;
    gft_collider *collider = gft_add(entity, gft_collider);
    if (body->shape == STAGE_BALL) {
        collider->shape = GFT_SHAPE_SPHERE;
        collider->radius = STAGE_BALL_RADIUS;
    } else if (body->shape == STAGE_CAPSULE) {
        collider->shape = GFT_SHAPE_CAPSULE;
        collider->radius = STAGE_CAPSULE_RADIUS;
        collider->size.y = STAGE_CAPSULE_HEIGHT;
    } else if (body->shape == STAGE_ROCK) {
        collider->shape = GFT_SHAPE_HULL;
        gft_add(entity, gft_drawable)->model = rock;
    }
    return entity;
}

static gft_entity add_walker(const stage_walker *walker) {
    const gft_entity entity = spawn_at(walker->position);
    gft_collider *collider = gft_add(entity, gft_collider);
    collider->shape = GFT_SHAPE_CAPSULE;
    collider->radius = STAGE_CAPSULE_RADIUS;
    collider->size.y = STAGE_WALKER_HEIGHT;
    collider->layers = WALKER_LAYER;
    collider->notices = WORLD_LAYER;
    gft_character *character = gft_add(entity, gft_character);
    character->move = walker->move;
    character->step_height = STAGE_WALKER_STEP;
    character->slope_limit = STAGE_WALKER_SLOPE;
    character->mask = WORLD_LAYER;
    return entity;
}

static void open_world(const stage *scene) {
    const gft_model rock =
        scene->rock.index_count ? model_of("rock", &scene->rock) : (gft_model){0};
    entities = calloc(scene->count, sizeof *entities);
    GFT_ASSERT(entities);
    add_ground(scene);
    for (uint32_t i = 0; i < scene->count; i++) {
        entities[i] =
            scene->walkers ? add_walker(&scene->walkers[i]) : add_body(&scene->bodies[i], rock);
    }
    if (scene->walkers) {
        gft_ecs->system(&steer);
    }
}

static engine_sample sample(uint32_t number) {
    const gft_vec3 position = gft_read(entities[number], gft_transform)->position;
    const gft_character *walker = gft_read(entities[number], gft_character);
    if (walker) {
        return (engine_sample){position, walker->velocity, .grounded = walker->grounded};
    }
    const gft_body *body = gft_read(entities[number], gft_body);
    return (engine_sample){position, body->velocity, .awake = !body->asleep};
}

// The frame lets the modules forget this world, so that the next is not charged for it.
static void close_world(void) {
    gft_capture->discard(latest);
    latest = (gft_snapshot){0};
    gft_destroy_all(gft_collider);
    bench_frame();
    free(entities);
}

static void capture(void) {
    const gft_snapshot earlier = latest;
    latest = gft_capture->take(NULL);
    gft_capture->discard(earlier);
}

static void restore(void) {
    GFT_ASSERT(gft_capture->restore(latest, NULL));
}

const engine engine_graft = {open_world, bench_frame, sample, close_world, capture, restore};
