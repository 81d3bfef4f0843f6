// Gathers the meshes, materials and parts that a reader finds, and makes the model of them.
// A call that returns false has written the load's error.
#ifndef MODEL_BUILDER_H
#define MODEL_BUILDER_H

#include <graft/array.h>
#include <graft/map.h>
#include <graft/rig.h>

// Over all of a model's meshes, each counted once.
enum {
    MODEL_MAX_VERTICES = 50000000,
    MODEL_MAX_TRIANGLES = 50000000,
    MODEL_MAX_PARTS = 1000000,
    MODEL_MAX_DEFORMED = 30000000, // vertices, times their morph targets and sets of four joints
    MODEL_MAX_WEIGHTS = 1000000,   // of morph targets, over all nodes
    MODEL_MAX_KEYS = 16000000,
};

// A mesh that is being built.
typedef struct model_geometry {
    GFT_ARRAY(gft_vertex) vertices;
    GFT_ARRAY(uint32_t) indices;
    uint32_t material;
    gft_topology topology;
    gft_vec2 *second_uvs;
    gft_vec4 *tangents;
    const gft_deformation *deformation;
} model_geometry;

// An image file, the bytes of one that lies within the model's, or pixels that were made for it.
typedef struct model_image {
    const char *path;
    gft_bytes bytes;
    int32_t number; // among the file's images, and then those that were made
    const gft_image_data *made;
} model_image;

// A texture whose image is to be loaded on the main thread.
typedef struct model_texture_request {
    uint32_t material;
    size_t slot; // the offset of the gft_texture in gft_material_data
    model_image image;
} model_texture_request;

typedef struct model_builder {
    gft_load *load;
    GFT_ARRAY(gft_mesh) meshes;
    GFT_ARRAY(gft_material_data) materials;
    GFT_ARRAY(gft_model_part) parts;
    GFT_ARRAY(gft_model_camera) cameras;
    GFT_ARRAY(gft_model_light) lights;
    GFT_ARRAY(gft_model_scene) scenes; // until the end, each has only the counts up to its own end
    uint32_t default_scene;
    GFT_ARRAY(model_texture_request) texture_requests;
    uint64_t counted_vertices;
    uint64_t counted_triangles;
    const gft_rig *rig; // of the default scene
    // The mesh that a hash of a mesh and its pose has led to; and 1 for a mesh that has been posed.
    GFT_MAP(uint32_t) posed_meshes;
    uint64_t posed_elements;
} model_builder;

model_builder model_begin(gft_load *load);
model_geometry model_begin_geometry(const model_builder *builder, uint32_t material);

// Adds these to the model's totals, and fails past the limits. Call it before taking memory for
// them.
bool model_check_limits(model_builder *builder, uint64_t vertices, uint64_t triangles);

// The geometry has at least one shape, and its arrays become the mesh's.
bool model_add_mesh(model_builder *builder, const model_geometry *geometry);
bool model_add_material(model_builder *builder, const gft_material_data *material, uint32_t *index);
// Fails if the transform takes the mesh beyond the range of a float.
bool model_check_reach(const model_builder *builder, uint32_t mesh, const gft_affine *transform);
bool model_add_part(model_builder *builder, uint32_t mesh, const gft_affine *transform);
// Asks for an image for the material that will be added next.
bool model_request_texture(model_builder *builder, size_t slot, model_image image);
// Makes a scene of the parts, cameras and lights that were added since the last one.
bool model_end_scene(model_builder *builder, gft_name name);
// Warns if nothing of the material can be seen.
void model_warn_if_invisible(gft_load *load, const gft_material_data *material, const char *name,
                             const char *remedy);
// Sets the load's data, and its draft for model_load_images.
bool model_finish(model_builder *builder);
// Loads the images of a finished model. Those within the file are labelled with the prefix and
// their number. It needs the main thread.
void model_load_textures(gft_load *load, const model_builder *builder, const char *prefix);

GFT_PRINTF(2, 3) void model_warn(gft_load *load, const char *format, ...);

static inline bool model_out_of_memory(gft_load *load) {
    return gft_fail(&load->error, "out of memory");
}

#define MODEL_SLOT(name) offsetof(gft_material_data, name##_texture)

static inline gft_texture *model_texture_at(gft_material_data *material, size_t slot) {
    return (gft_texture *)((char *)material + slot);
}

static inline bool model_is_unit(gft_vec3 v) {
    return gft_abs(gft_vec3_dot(v, v) - 1) < 1e-6f;
}

// A channel from 0 to 1 as a byte. Anything else is clamped, and NaN is 0.
static inline uint8_t model_color_byte(float channel) {
    return (uint8_t)gft_round(gft_clamp(channel, 0, 1) * 255);
}

// Gives the geometry tangents that follow the first or the second texture coordinates.
bool model_make_tangents(gft_load *load, model_geometry *geometry, bool from_second_uvs);

// The direction as a unit vector, at any scale. Straight up if it has none.
gft_vec3 model_unit_normal(gft_vec3 direction);

static inline gft_vec3 model_flat_normal(gft_vec3 a, gft_vec3 b, gft_vec3 c) {
    return model_unit_normal(gft_vec3_cross(gft_vec3_sub(b, a), gft_vec3_sub(c, a)));
}

#endif
