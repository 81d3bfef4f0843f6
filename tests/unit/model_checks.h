// What the tests of both model formats share.
#ifndef TEST_MODEL_CHECKS_H
#define TEST_MODEL_CHECKS_H

#include "support/swap.h"

#include <graft/graft.h>

// The image module comes last, to show that their order does not matter.
#define SET "{'modules': ['memory', 'resource', 'model', 'image'], 'content': ['.']}"

#define assert_vec3(v, wanted_x, wanted_y, wanted_z) \
    do { \
        const gft_vec3 checked = (v); \
        assert_near(checked.x, wanted_x, 1e-5); \
        assert_near(checked.y, wanted_y, 1e-5); \
        assert_near(checked.z, wanted_z, 1e-5); \
    } while (0)

static inline gft_resource_info model_info(const char *name) {
    return gft_resource->info(gft_resource->load(gft_type_of(gft_model), name));
}

// Fails the test unless the file loads.
static inline const gft_model_data *model_from(const char *name) {
    const gft_resource_info info = model_info(name);
    if (info.state != GFT_RESOURCE_READY) {
        FAIL("%s: %s", name, info.error);
    }
    return gft_model_get(gft_model_load(name));
}

static inline const gft_vertex *corner_of(const gft_mesh *mesh, uint32_t corner) {
    REQUIRE(corner < mesh->index_count && mesh->indices[corner] < mesh->vertex_count);
    return &mesh->vertices[mesh->indices[corner]];
}

// The area of the mesh's triangles, each of which must be anticlockwise as its normals see it.
static inline float front_area(const gft_mesh *mesh) {
    float area = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        const gft_vertex *first = corner_of(mesh, i);
        const gft_vec3 twice =
            gft_vec3_cross(gft_vec3_sub(corner_of(mesh, i + 1)->position, first->position),
                           gft_vec3_sub(corner_of(mesh, i + 2)->position, first->position));
        REQUIRE(gft_vec3_dot(twice, first->normal) >= 0);
        area += gft_vec3_length(twice) / 2;
    }
    return area;
}

// An image of one pixel.
static inline void write_png(const char *name, uint8_t red) {
    const uint8_t pixel[] = {red, 0, 0, 255};
    sandbox_write(name, "");
    REQUIRE(gft_images->save_png(
        sandbox_path(name),
        &(gft_image_data){
            .width = 1, .height = 1, .pixels = pixel, .opaque = true, .radiance = NULL},
        NULL));
}

#endif
