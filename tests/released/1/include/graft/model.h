// Models: glTF, GLB and OBJ files as meshes in memory.
#ifndef GRAFT_MODEL_H
#define GRAFT_MODEL_H

#include <graft/material.h>

typedef struct gft_vertex {
    gft_vec3 position;
    gft_vec3 normal;
    gft_vec2 uv;
    uint8_t color[4]; // linear; white where the file has none
} gft_vertex;

// Three indices make a triangle, anticlockwise from the front; two a line; one a point.
typedef enum gft_topology {
    GFT_TOPOLOGY_TRIANGLES,
    GFT_TOPOLOGY_LINES,
    GFT_TOPOLOGY_POINTS,
} gft_topology;

// Shapes of one kind and one material. Every index is in range.
typedef struct gft_mesh {
    const gft_vertex *vertices;
    const uint32_t *indices;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t material; // into the model's materials
    gft_box bounds;
    gft_topology topology;
    // Each is NULL, or has an item for every vertex.
    const gft_vec2 *second_uvs;
    // From the file, or else made if the material has a normal texture. As in glTF, the texture's
    // green points along cross(normal, xyz) * w.
    const gft_vec4 *tangents;
    GFT_SPARE(4);
} gft_mesh;

// One appearance of a mesh, placed by the nodes above it.
typedef struct gft_model_part {
    uint32_t mesh;
    gft_affine transform;
    GFT_SPARE(1);
} gft_model_part;

// Looks along the -Z of its transform.
typedef struct gft_model_camera {
    gft_name name;
    gft_affine transform;
    bool orthographic;
    float field_of_view; // perspective: degrees from the bottom to the top
    float height;        // orthographic: metres from the bottom to the top
    float aspect;        // width over height; 0 leaves it to the window
    float near_clip;
    float far_clip; // 0 is no limit
    GFT_SPARE(2);
} gft_model_camera;

GFT_ENUM(gft_light_kind, GFT_LIGHT_POINT, GFT_LIGHT_DIRECTIONAL, GFT_LIGHT_SPOT);

// Shines along the -Z of its transform.
typedef struct gft_model_light {
    gft_name name;
    gft_affine transform;
    gft_light_kind kind;
    gft_color color;
    float intensity;  // in candela; for a directional light, in lux
    float range;      // 0 is no limit
    float inner_cone; // these two: a spot's, in degrees from its axis
    float outer_cone;
    GFT_SPARE(2);
} gft_model_light;

typedef struct gft_model_scene {
    gft_name name;
    const gft_model_part *parts;
    const gft_model_camera *cameras;
    const gft_model_light *lights;
    uint32_t part_count;
    uint32_t camera_count;
    uint32_t light_count;
    GFT_SPARE(4);
} gft_model_scene;

// At rest. The parts, triangles and bounds are those of the file's default scene.
typedef struct gft_model_data {
    const gft_mesh *meshes;
    const gft_material_data *materials;
    const gft_model_part *parts;
    uint32_t mesh_count;
    uint32_t material_count;
    uint32_t part_count;
    uint64_t triangles; // with each part counted
    gft_box bounds;     // of the placed vertices; all zero if there are none
    const gft_model_scene *scenes;
    uint32_t scene_count; // at least one
    uint32_t default_scene;
    GFT_SPARE(4);
} gft_model_data;

GFT_RESOURCE(gft_model, gft_model_data);

// Main thread.
GFT_INTERFACE(models, 1,
    // The model "memory:NAME", of a copy of this one mesh in a plain material. It is held as one
    // that was loaded, and replaces another of that name. A bad mesh is logged, and gives the
    // placeholder. The mesh's `material` and `bounds` are not read.
    (gft_model, create, (const char *name, const gft_mesh *mesh)));

// Whether a mesh that was made in code can be drawn. It yields the bounds: all zero if it is empty.
static inline bool gft_mesh_check(const gft_mesh *mesh, gft_box *bounds, gft_error *error) {
    const uint32_t corners = mesh->topology == GFT_TOPOLOGY_LINES    ? 2
                             : mesh->topology == GFT_TOPOLOGY_POINTS ? 1
                                                                     : 3;
    if ((mesh->vertex_count && !mesh->vertices) || (mesh->index_count && !mesh->indices)) {
        return gft_fail(error, "the mesh's vertices or indices are NULL");
    }
    if (mesh->index_count % corners) {
        return gft_fail(error, "the mesh has %u indices; give %u for each shape", mesh->index_count,
                        corners);
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) {
            return gft_fail(error, "index %u of the mesh is %u, but it has only %u vertices", i,
                            mesh->indices[i], mesh->vertex_count);
        }
    }
    *bounds = mesh->vertex_count ? gft_box_empty() : GFT_VALUE(gft_box, {0, 0, 0}, {0, 0, 0});
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const gft_vec3 at = mesh->vertices[i].position;
        if (!isfinite(at.x) || !isfinite(at.y) || !isfinite(at.z)) {
            return gft_fail(error, "vertex %u of the mesh is not at a finite place", i);
        }
        *bounds = gft_box_grow(*bounds, at);
    }
    return true;
}

#endif
