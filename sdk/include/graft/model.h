// Models: glTF, GLB and OBJ files as triangles in memory.
#ifndef GRAFT_MODEL_H
#define GRAFT_MODEL_H

#include <graft/material.h>

typedef struct gft_vertex {
    gft_vec3 position;
    gft_vec3 normal;
    gft_vec2 uv;      // the set that the base colour texture uses
    uint8_t color[4]; // linear; white where the file has none
} gft_vertex;

// Triangles of one material, anticlockwise from the front. Every index is in range.
typedef struct gft_mesh {
    const gft_vertex *vertices;
    const uint32_t *indices;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t material; // into the model's materials
    gft_box bounds;
} gft_mesh;

// One appearance of a mesh, placed by the nodes above it.
typedef struct gft_model_part {
    uint32_t mesh;
    gft_affine transform;
} gft_model_part;

// The file's default scene, at rest.
typedef struct gft_model_data {
    const gft_mesh *meshes;
    const gft_material_data *materials;
    const gft_model_part *parts;
    uint32_t mesh_count;
    uint32_t material_count;
    uint32_t part_count;
    uint64_t triangles; // with each part counted
    gft_box bounds;     // of the placed vertices; all zero if there are none
} gft_model_data;

GFT_RESOURCE(gft_model, gft_model_data);

#endif
