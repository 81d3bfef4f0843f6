// Colliders and models for the tests of shapes, characters and bodies.
#ifndef TEST_SCENERY_H
#define TEST_SCENERY_H

#include "support/engine.h"

#include <graft/graft.h>

// What a set needs for colliders of every shape, as a part of its list of modules.
#define COLLISION_MODULES \
    "'memory', 'resource', 'material', 'model', 'ecs', 'scene', 'spatial', 'collision'"

#define assert_vec3_near(value, expected_x, expected_y, expected_z, tolerance) \
    do { \
        const gft_vec3 near_vector = (value); \
        assert_near(near_vector.x, expected_x, tolerance); \
        assert_near(near_vector.y, expected_y, tolerance); \
        assert_near(near_vector.z, expected_z, tolerance); \
    } while (0)

static inline gft_transform *transform_of(gft_entity entity) {
    gft_transform *transform = gft_get(entity, gft_transform);
    REQUIRE(transform);
    return transform;
}

static inline gft_vec3 position_of(gft_entity entity) {
    return gft_world_pose(entity).position;
}

static inline gft_entity add_collider(gft_shape shape, gft_vec3 at) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_add(entity, gft_collider)->shape = shape;
    transform_of(entity)->position = at;
    return entity;
}

static inline gft_entity add_box(gft_vec3 at, gft_vec3 size) {
    const gft_entity entity = add_collider(GFT_SHAPE_BOX, at);
    gft_get(entity, gft_collider)->size = size;
    return entity;
}

static inline gft_entity add_sphere(gft_vec3 at, float radius) {
    const gft_entity entity = add_collider(GFT_SHAPE_SPHERE, at);
    gft_get(entity, gft_collider)->radius = radius;
    return entity;
}

static inline gft_entity add_capsule(gft_vec3 at, float radius, float height) {
    const gft_entity entity = add_collider(GFT_SHAPE_CAPSULE, at);
    gft_get(entity, gft_collider)->radius = radius;
    gft_get(entity, gft_collider)->size.y = height;
    return entity;
}

// `shape` is a hull or a mesh.
static inline gft_entity add_model(gft_shape shape, gft_model model, gft_vec3 at) {
    const gft_entity entity = add_collider(shape, at);
    gft_add(entity, gft_collider_model)->model = model;
    return entity;
}

// Its top is at a height of 0.
static inline gft_entity add_floor(void) {
    return add_box((gft_vec3){0, -0.5f, 0}, (gft_vec3){200, 1, 200});
}

// Each three corners make a triangle.
static inline gft_model model_of_triangles(const char *name, const gft_vec3 *corners,
                                           uint32_t count) {
    gft_vertex *vertices = gft_new((gft_allocator){0}, gft_vertex, count);
    uint32_t *indices = gft_new((gft_allocator){0}, uint32_t, count);
    REQUIRE(vertices && indices);
    for (uint32_t i = 0; i < count; i++) {
        vertices[i].position = corners[i];
        indices[i] = i;
    }
    const gft_model model = gft_models->create(name, &(gft_mesh){.vertices = vertices,
                                                                 .indices = indices,
                                                                 .vertex_count = count,
                                                                 .index_count = count});
    gft_delete((gft_allocator){0}, vertices, count);
    gft_delete((gft_allocator){0}, indices, count);
    return model;
}

// A square of cells about the origin, whose corners `height` lifts. It may be NULL.
static inline gft_model grid_model(const char *name, uint32_t cells, float cell_size,
                                   float (*height)(float x, float z)) {
    static const uint8_t steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    const uint32_t count = 6 * cells * cells;
    gft_vec3 *corners = gft_new((gft_allocator){0}, gft_vec3, count);
    REQUIRE(corners);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t column = i / 6 % cells + steps[i % 6][0],
                       row = i / 6 / cells + steps[i % 6][1];
        const float x = ((float)column - (float)cells / 2) * cell_size,
                    z = ((float)row - (float)cells / 2) * cell_size;
        corners[i] = (gft_vec3){x, height ? height(x, z) : 0, z};
    }
    const gft_model model = model_of_triangles(name, corners, count);
    gft_delete((gft_allocator){0}, corners, count);
    return model;
}

// A cloud of points on an ellipsoid with these half sizes, for a hull.
static inline gft_model rock_model(const char *name, gft_random *dice, uint32_t triangles,
                                   gft_vec3 half) {
    gft_vec3 corners[900];
    REQUIRE(3 * triangles <= GFT_COUNT(corners));
    for (uint32_t i = 0; i < 3 * triangles; i++) {
        corners[i] = gft_vec3_mul(gft_random_direction(dice), half);
    }
    return model_of_triangles(name, corners, 3 * triangles);
}

static inline gft_quat any_rotation(gft_random *dice) {
    const gft_vec3 axis = gft_random_direction(dice);
    return gft_quat_from_axis(axis, gft_random_float(dice, 0, GFT_TAU));
}

#endif
