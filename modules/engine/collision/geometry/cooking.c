// Makes a model's hull or triangle mesh, in an arena of its own.
#include "geometry.h"

#include <graft/hash.h>
#include <graft/memory.h>

typedef struct soup {
    gft_vec3 *corners; // three for each triangle, in the model's space
    mesh_triangle *triangles;
    uint32_t count;
    bool keeps_slivers; // triangles of no area, whose corners still belong to a hull
} soup;

static void add_part(soup *all, const gft_model_data *model, uint32_t number) {
    const gft_model_part *part = &model->parts[number];
    const gft_mesh *mesh = &model->meshes[part->mesh];
    for (uint32_t i = 0; mesh->topology == GFT_TOPOLOGY_TRIANGLES && i < mesh->index_count / 3;
         i++) {
        gft_vec3 *corners = &all->corners[(size_t)3 * all->count];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = gft_affine_point(&part->transform,
                                          mesh->vertices[mesh->indices[3 * i + k]].position);
        }
        const float area = gft_vec3_length_squared(gft_vec3_cross(
            gft_vec3_sub(corners[1], corners[0]), gft_vec3_sub(corners[2], corners[0])));
        if (area < INFINITY && (area > 0 || all->keeps_slivers)) {
            all->triangles[all->count++] = (mesh_triangle){.part = number, .number = i};
        }
    }
}

static uint64_t count_triangles(const gft_model_data *model) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->part_count; i++) {
        const gft_mesh *mesh = &model->meshes[model->parts[i].mesh];
        count += mesh->topology == GFT_TOPOLOGY_TRIANGLES ? mesh->index_count / 3 : 0;
    }
    return count;
}

static bool cook(gft_geometry *geometry, const gft_model_data *model, gft_shape shape,
                 uint32_t solid_parts, gft_allocator scratch, gft_error *error) {
    const uint64_t most = count_triangles(model);
    if (most > MESH_TRIANGLES) {
        return gft_fail(
            error, "it has %llu triangles, and the limit is %d; give the collider a simpler model",
            (unsigned long long)most, MESH_TRIANGLES);
    }
    soup all = {
        gft_new(scratch, gft_vec3, 3 * most + 1),
        gft_new(shape == GFT_SHAPE_MESH ? geometry->arena : scratch, mesh_triangle, most + 1), 0,
        shape == GFT_SHAPE_HULL};
    if (!all.corners || !all.triangles) {
        return gft_fail(error, "out of memory");
    }
    uint32_t solid_count = 0;
    for (uint32_t i = 0; i < model->part_count; i++) {
        add_part(&all, model, i);
        solid_count = i < solid_parts ? all.count : solid_count;
    }
    if (solid_count == 0) {
        return gft_fail(error, "it has no triangles");
    }
    geometry->hash = (uint32_t)gft_hash_bytes(all.corners, 3 * sizeof(gft_vec3) * all.count);
    if (shape == GFT_SHAPE_HULL) {
        return hull_build(geometry, all.corners, 3 * all.count, scratch, error);
    }
    return mesh_build(geometry, all.corners, all.triangles, all.count, solid_count, scratch) ||
           gft_fail(error, "out of memory");
}

static gft_allocator open_arena(void) {
    return gft_memory->create(&(gft_allocator_desc){.name = "collision geometry",
                                                    .kind = GFT_ALLOCATOR_ARENA,
                                                    .domain = GFT_DOMAIN_WORLD,
                                                    .owner = gft_self,
                                                    .freed_whole = true},
                              NULL);
}

static gft_geometry *cook_in_arena(const gft_model_data *model, gft_shape shape,
                                   uint32_t solid_parts, gft_error *error) {
    const gft_allocator arena = open_arena(), scratch = open_arena();
    gft_geometry *geometry =
        gft_is_null(arena) || gft_is_null(scratch) ? NULL : gft_new(arena, gft_geometry, 1);
    if (!geometry) {
        gft_fail(error, "out of memory");
        gft_memory->destroy(arena);
    } else {
        geometry->arena = arena;
        if (!cook(geometry, model, shape, solid_parts, scratch, error)) {
            geometry_free(geometry);
            geometry = NULL;
        }
    }
    gft_memory->destroy(scratch);
    return geometry;
}

gft_geometry *geometry_cook(const gft_model_data *model, gft_shape shape, gft_error *error) {
    return cook_in_arena(model, shape, model->part_count, error);
}

gft_geometry *geometry_cook_with_ghosts(const gft_model_data *model, gft_error *error) {
    return cook_in_arena(model, GFT_SHAPE_MESH, 1, error);
}

void geometry_free(gft_geometry *geometry) {
    if (geometry) {
        gft_spatial->destroy(geometry->space);
        gft_memory->destroy(geometry->arena);
    }
}
