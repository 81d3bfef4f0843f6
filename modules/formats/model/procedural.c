// Models that are made in code, from one mesh.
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
    if (!model_claim(&builder, mesh.vertex_count, mesh.index_count / 3) ||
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
