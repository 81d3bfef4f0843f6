// Models that are made in code: from a caller's mesh, and the placeholder cube.
#include "loaders.h"
#include "rig/rig.h"

// The load's bytes are a gft_mesh.
static bool copy_mesh(gft_load *load) {
    gft_mesh mesh;
    memcpy(&mesh, load->bytes.data, sizeof mesh);
    if (mesh.index_count == 0) {
        return gft_fail(&load->error, "the mesh has no indices; give it at least one shape");
    }
    mesh.material = 0;
    mesh.deformation = NULL;
    model_builder counter = model_begin(load);
    const gft_model_part part = {.transform = gft_affine_identity()};
    return model_check_limits(&counter, mesh.vertex_count, mesh.index_count / 3) &&
           model_assemble_copy(load,
                               &(gft_model_data){.meshes = &mesh,
                                                 .materials = &gft_defaults(gft_material_data),
                                                 .parts = &part,
                                                 .mesh_count = 1,
                                                 .material_count = 1,
                                                 .part_count = 1});
}

gft_model model_create(const char *name, const gft_mesh *mesh) {
    const gft_bytes bytes = {(const uint8_t *)mesh, sizeof *mesh};
    const gft_handle made = gft_resource->create(gft_type_of(gft_model), name, bytes, copy_mesh);
    return gft_handle_as(gft_model, made);
}

enum { FACES = 6 };

static void add_face(model_geometry *cube, gft_vec3 normal, gft_vec3 up) {
    static const gft_vec2 corners[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    const gft_vec3 right = gft_vec3_cross(up, normal);
    for (size_t i = 0; i < GFT_COUNT(triangles); i++) {
        cube->indices.items[cube->indices.count++] = cube->vertices.count + triangles[i];
    }
    for (size_t i = 0; i < GFT_COUNT(corners); i++) {
        const gft_vec3 across = gft_vec3_add(gft_vec3_scale(right, corners[i].x - 0.5f),
                                             gft_vec3_scale(up, 0.5f - corners[i].y));
        cube->vertices.items[cube->vertices.count++] = (gft_vertex){
            .position = gft_vec3_add(gft_vec3_scale(normal, 0.5f), across),
            .normal = normal,
            .uv = corners[i],
            .color = {255, 255, 255, 255},
        };
    }
}

bool model_make_placeholder(gft_load *load) {
    static const gft_vec3 normals[FACES] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                            {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    model_builder builder = model_begin(load);
    model_geometry cube = model_begin_geometry(&builder, 0);
    if (!gft_array_reserve(&cube.vertices, FACES * 4) ||
        !gft_array_reserve(&cube.indices, FACES * 6)) {
        return model_out_of_memory(load);
    }
    for (size_t i = 0; i < FACES; i++) {
        add_face(&cube, normals[i], normals[i].y == 0 ? GFT_UP : GFT_FORWARD);
    }
    gft_material_data magenta = gft_defaults(gft_material_data);
    magenta.base_color = (gft_color){1, 0, 1, 1};
    const gft_affine identity = gft_affine_identity();
    return model_add_material(&builder, &magenta, &cube.material) &&
           model_add_mesh(&builder, &cube) && model_add_part(&builder, 0, &identity) &&
           model_finish(&builder);
}
