// Models that are made in code: from a caller's mesh, and the placeholder cube.
#include "builder.h"
#include "loaders.h"

// NULL stays NULL. `copied` turns false if memory runs out.
static void *copy_of(gft_load *load, const void *items, size_t count, size_t size, bool *copied) {
    void *copy = items ? gft_allocate_zeroed(load->allocator, count, size) : NULL;
    *copied &= copy || !items;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

// The load's bytes are a gft_mesh.
static bool copy_mesh(gft_load *load) {
    gft_mesh mesh;
    memcpy(&mesh, load->bytes.data, sizeof mesh);
    model_builder builder = model_begin(load);
    if (mesh.index_count == 0) {
        return gft_fail(&load->error, "the mesh has no indices; give it at least one shape");
    }
    if (!model_check_limits(&builder, mesh.vertex_count, mesh.index_count / 3) ||
        !gft_mesh_check(&mesh, &mesh.bounds, &load->error)) {
        return false;
    }
    model_geometry geometry = model_begin_geometry(&builder, 0);
    bool copied = gft_array_resize(&geometry.vertices, mesh.vertex_count) &&
                  gft_array_resize(&geometry.indices, mesh.index_count);
    geometry.topology = mesh.topology;
    geometry.second_uvs =
        copy_of(load, mesh.second_uvs, mesh.vertex_count, sizeof(gft_vec2), &copied);
    geometry.tangents = copy_of(load, mesh.tangents, mesh.vertex_count, sizeof(gft_vec4), &copied);
    if (!copied) {
        return model_out_of_memory(load);
    }
    memcpy(geometry.vertices.items, mesh.vertices, mesh.vertex_count * sizeof(gft_vertex));
    memcpy(geometry.indices.items, mesh.indices, mesh.index_count * sizeof(uint32_t));
    const gft_affine identity = gft_affine_identity();
    return model_add_material(&builder, &gft_defaults(gft_material_data), &geometry.material) &&
           model_add_mesh(&builder, &geometry) && model_add_part(&builder, 0, &identity) &&
           model_finish(&builder);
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
