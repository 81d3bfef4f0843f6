// Box3D's side of the physics rows: its defaults, its own scheduler, and the four sub-steps that
// its manual advises.
#include "engine.h"

#include <graft/log.h>

#include <box3d/box3d.h>

#include <stdlib.h>

enum { SUB_STEPS = 4, CONTACTS_PER_BODY = 8 };

static b3WorldId world;
static b3BodyId *bodies;
static b3MeshData *ground;

static b3Vec3 to_box3d(gft_vec3 v) {
    return (b3Vec3){v.x, v.y, v.z};
}

// The caller frees them.
static b3Vec3 *vertices_of(const stage_mesh *mesh) {
    b3Vec3 *vertices = calloc(mesh->vertex_count, sizeof *vertices);
    GFT_ASSERT(vertices);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = to_box3d(mesh->vertices[i]);
    }
    return vertices;
}

static b3ShapeDef shape_settings(void) {
    b3ShapeDef settings = b3DefaultShapeDef();
    settings.baseMaterial.friction = STAGE_FRICTION;
    return settings;
}

static void add_ground(const stage *scene) {
    b3BodyDef settings = b3DefaultBodyDef();
    settings.position.y = -scene->floor.y / 2;
    const b3BodyId body = b3CreateBody(world, &settings);
    const b3ShapeDef shape = shape_settings();
    if (!scene->ground.index_count) {
        const b3BoxHull box =
            b3MakeBoxHull(scene->floor.x / 2, scene->floor.y / 2, scene->floor.z / 2);
        b3CreateHullShape(body, &shape, &box.base);
        return;
    }
    const b3MeshDef mesh = {.vertices = vertices_of(&scene->ground),
                            .indices = (int32_t *)scene->ground.indices,
                            .vertexCount = (int)scene->ground.vertex_count,
                            .triangleCount = (int)scene->ground.index_count / 3,
                            .identifyEdges = true};
    ground = b3CreateMesh(&mesh, NULL, 0);
    b3CreateMeshShape(body, &shape, ground, (b3Vec3){1, 1, 1});
    free(mesh.vertices);
}

static b3BodyId add_body(const stage_body *given, const b3HullData *rock) {
    const gft_quat turn = given->rotation;
    b3BodyDef settings = b3DefaultBodyDef();
    settings.type = b3_dynamicBody;
    settings.position = (b3Pos){given->position.x, given->position.y, given->position.z};
    settings.rotation = (b3Quat){{turn.x, turn.y, turn.z}, turn.w};
    settings.enableSleep = given->can_sleep;
    const b3BodyId body = b3CreateBody(world, &settings);
    const b3ShapeDef shape = shape_settings();
    if (given->shape == STAGE_BALL) {
        b3CreateSphereShape(body, &shape, &(b3Sphere){.radius = STAGE_BALL_RADIUS});
    } else if (given->shape == STAGE_CAPSULE) {
        const float end = STAGE_CAPSULE_HEIGHT / 2 - STAGE_CAPSULE_RADIUS;
        b3CreateCapsuleShape(body, &shape,
                             &(b3Capsule){{0, -end, 0}, {0, end, 0}, STAGE_CAPSULE_RADIUS});
    } else {
        const b3BoxHull box = b3MakeCubeHull(0.5f);
        b3CreateHullShape(body, &shape, given->shape == STAGE_ROCK ? rock : &box.base);
    }
    return body;
}

static b3HullData *hull_of(const stage_mesh *mesh) {
    b3Vec3 *vertices = vertices_of(mesh);
    b3HullData *hull = b3CreateHull(vertices, (int)mesh->vertex_count, (int)mesh->vertex_count);
    free(vertices);
    return hull;
}

static void open_world(const stage *scene) {
    GFT_ASSERT(scene->count > 0);
    const int count = (int)scene->count;
    b3WorldDef settings = b3DefaultWorldDef();
    settings.gravity = (b3Vec3){0, -STAGE_GRAVITY, 0};
    settings.workerCount = STAGE_THREADS;
    settings.capacity = (b3Capacity){.dynamicShapeCount = count,
                                     .dynamicBodyCount = count,
                                     .contactCount = CONTACTS_PER_BODY * count};
    settings.enableSleep = false;
    for (uint32_t i = 0; i < scene->count; i++) {
        settings.enableSleep |= scene->bodies[i].can_sleep;
    }
    world = b3CreateWorld(&settings);
    bodies = calloc(scene->count, sizeof *bodies);
    GFT_ASSERT(bodies);
    add_ground(scene);
    b3HullData *rock = scene->rock.index_count ? hull_of(&scene->rock) : NULL;
    for (uint32_t i = 0; i < scene->count; i++) {
        bodies[i] = add_body(&scene->bodies[i], rock);
    }
    if (rock) {
        b3DestroyHull(rock);
    }
}

static void step(void) {
    b3World_Step(world, STAGE_STEP_SECONDS, SUB_STEPS);
}

static engine_sample sample(uint32_t number) {
    const b3Pos at = b3Body_GetPosition(bodies[number]);
    const b3Vec3 velocity = b3Body_GetLinearVelocity(bodies[number]);
    return (engine_sample){{(float)at.x, (float)at.y, (float)at.z},
                           {velocity.x, velocity.y, velocity.z},
                           .awake = b3Body_IsAwake(bodies[number])};
}

static void close_world(void) {
    b3DestroyWorld(world);
    if (ground) {
        b3DestroyMesh(ground);
    }
    ground = NULL;
    free(bodies);
}

const engine engine_box3d = {open_world, step, sample, close_world, NULL, NULL};
