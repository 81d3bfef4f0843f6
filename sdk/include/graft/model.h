// Models: glTF, GLB and OBJ files as meshes in memory.
#ifndef GRAFT_MODEL_H
#define GRAFT_MODEL_H

#include <graft/material.h>

// One vertex of a mesh. Texture coordinates start at the top left, as in glTF.
typedef struct gft_vertex {
    gft_vec3 position;
    gft_vec3 normal;
    gft_vec2 uv;
    uint8_t color[4]; // linear; white where the file has none
} gft_vertex;

// What a mesh's indices describe: three make a triangle, anticlockwise from the front; two a line;
// one a point.
typedef enum gft_topology {
    GFT_TOPOLOGY_TRIANGLES,
    GFT_TOPOLOGY_LINES,
    GFT_TOPOLOGY_POINTS,
} gft_topology;

// How a mesh is skinned and morphed. It is defined in <graft/rig.h>.
typedef struct gft_deformation gft_deformation;
// A model's nodes, skins and clips. It is defined in <graft/rig.h>.
typedef struct gft_rig gft_rig;

// Indexed primitives of one topology and one material. In a loaded model every index is in range,
// and the arrays belong to the resource.
typedef struct gft_mesh {
    const gft_vertex *vertices;
    const uint32_t *indices;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t material; // into the model's materials
    gft_box bounds;
    gft_topology topology;
    const gft_vec2 *second_uvs; // NULL, or one for each vertex
    // NULL, or one for each vertex: from the file, or else generated if the material has a normal
    // texture. As in glTF, the texture's green points along cross(normal, xyz) * w.
    const gft_vec4 *tangents;
    // NULL, or what `vertices` and `tangents` were made from by the rest pose's joints and weights.
    const gft_deformation *deformation;
    GFT_SPARE(3);
} gft_mesh;

// One instance of a mesh, given by its index, with the transforms of the nodes above it combined.
typedef struct gft_model_part {
    uint32_t mesh;
    gft_affine transform;
    GFT_SPARE(1);
} gft_model_part;

// A camera in a model file, for a game to place. It looks along the -Z of its transform.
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

// How a light shines: from a point in all directions, in parallel rays as the sun does, or in a
// cone.
GFT_ENUM(gft_light_kind, GFT_LIGHT_POINT, GFT_LIGHT_DIRECTIONAL, GFT_LIGHT_SPOT);

// A light in a model file, for a game to place. It shines along the -Z of its transform.
typedef struct gft_model_light {
    gft_name name;
    gft_affine transform;
    gft_light_kind kind;
    gft_color color;
    float intensity;  // in candela; for a directional light, in lux
    float range;      // 0 is no limit
    float inner_cone; // where a spot's light begins to fade, in degrees from its axis
    float outer_cone; // where a spot's light ends, in degrees from its axis
    GFT_SPARE(2);
} gft_model_light;

// One scene of a model file, with its node hierarchy flattened.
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

// A loaded model in its rest pose. The parts, triangles and bounds are those of the file's default
// scene. All of it belongs to the resource, and is valid until the frame ends.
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
    const gft_rig *rig; // NULL if its format has no nodes
    GFT_SPARE(3);
} gft_model_data;

// A handle to a model. This also declares gft_model_load, gft_model_request and gft_model_get; see
// GFT_RESOURCE.
GFT_RESOURCE(gft_model, gft_model_data);

// A component that shows a model at its entity's gft_world_transform. A renderer draws it, and
// gft_spatial->pick finds it.
GFT_STRUCT(gft_drawable,
    (gft_model, model) help("Null shows nothing"),
    (gft_material, material) help("Null is the model's own"),
    (gft_color, tint, {1, 1, 1, 1}) help("Multiplies the base colour and the emitted light"),
    (gft_image, image) help("Replaces the material's base colour image, unless null"));

// Models that are made in code, from the `model` module.
GFT_INTERFACE(models, 1,
    // Makes the model "memory:NAME" from a copy of one mesh, in a plain material, or replaces the
    // data of the one that has this name. The calling module holds a reference, as after a load. A
    // bad mesh is logged, and gives the placeholder. The mesh's `material`, `bounds` and
    // `deformation` are not read. Main thread.
    (gft_model, create, (const char *name, const gft_mesh *mesh)),
    // For a loader of models that have a rig: checks the draft, puts it in its rest pose, measures
    // it, and makes that the load's data. Of the draft it reads the meshes, the materials and each
    // part's `mesh`. Their arrays and the rig, which it completes, must be on the load's allocator.
    // False, with the load's error, if they are invalid or too large. Call it from a loader.
    (bool, assemble, (gft_load *load, const gft_model_data *draft, gft_rig *rig)));

// Checks that a mesh which was made in code can be drawn, and writes its bounds: all zero if it is
// empty. False, with the cause in `error`, for a missing array, an index out of range or a vertex
// that is not finite. Any thread.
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
