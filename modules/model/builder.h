// Gathers the meshes, materials and parts that a reader finds, and makes the model of them.
// A call that returns false has written the load's error.
#ifndef MODEL_BUILDER_H
#define MODEL_BUILDER_H

#include <graft/array.h>
#include <graft/model.h>

// Over all of a model's meshes, each counted once.
enum {
    MODEL_MAX_VERTICES = 50000000,
    MODEL_MAX_TRIANGLES = 50000000,
    MODEL_MAX_PARTS = 1000000,
};

// A mesh in the making.
typedef struct model_geometry {
    GFT_ARRAY(gft_vertex) vertices;
    GFT_ARRAY(uint32_t) indices;
    uint32_t material;
} model_geometry;

typedef struct model_builder {
    gft_load *load;
    GFT_ARRAY(gft_mesh) meshes;
    GFT_ARRAY(gft_material_data) materials;
    GFT_ARRAY(gft_model_part) parts;
    uint64_t claimed_vertices;
    uint64_t claimed_triangles;
} model_builder;

model_builder model_begin(gft_load *load);
model_geometry model_begin_geometry(const model_builder *builder, uint32_t material);

// Counts these against the limits. Call it before taking memory for them.
bool model_claim(model_builder *builder, uint64_t vertices, uint64_t triangles);

// The geometry has at least one triangle, and its arrays become the mesh's.
bool model_add_mesh(model_builder *builder, const model_geometry *geometry);
bool model_add_material(model_builder *builder, const gft_material_data *material, uint32_t *index);
bool model_add_part(model_builder *builder, uint32_t mesh, const gft_affine *transform);
// Sets the load's data.
bool model_finish(model_builder *builder);

GFT_PRINTF(2, 3) void model_warn(gft_load *load, const char *format, ...);

static inline bool model_out_of_memory(gft_load *load) {
    return gft_fail(&load->error, "out of memory");
}

static inline bool model_is_finite(gft_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// A channel from 0 to 1 as a byte. Anything else is clamped, and NaN is 0.
static inline uint8_t model_color_byte(float channel) {
    return (uint8_t)gft_round(gft_clamp(channel, 0, 1) * 255);
}

// The direction as a unit vector, at any scale. Straight up if it has none.
gft_vec3 model_unit_normal(gft_vec3 direction);

#endif
