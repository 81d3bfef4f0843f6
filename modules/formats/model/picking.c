// Makes drawables pickable: tells the spatial module a model's bounds, and where a ray meets it.
#include "loaders.h"

#include <graft/spatial.h>

// The triangles are taken to the ray, since a flattened part has no inverse to take the ray to
// them.
static bool pick_in_mesh(const gft_ray *ray, const gft_mesh *mesh, const gft_affine *matrix,
                         uint32_t part, gft_pick *best) {
    bool hit = false;
    for (uint32_t i = 0; mesh->topology == GFT_TOPOLOGY_TRIANGLES && i < mesh->index_count;
         i += 3) {
        gft_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = gft_affine_point(matrix, mesh->vertices[mesh->indices[i + k]].position);
        }
        hit |= gft_pick_triangle(ray, corners, part, i / 3, best);
    }
    return hit;
}

static const gft_model_data *model_of(const gft_drawable *drawable) {
    return gft_is_null(drawable->model) ? NULL : gft_model_get(drawable->model);
}

static bool bounds_of(const void *drawable, gft_box *bounds) {
    const gft_model_data *model = model_of(drawable);
    if (model) {
        *bounds = model->bounds;
    }
    return model != NULL;
}

static bool cast_ray(const void *drawable, const gft_affine *world, const gft_ray *ray,
                     gft_pick *best) {
    const gft_model_data *model = model_of(drawable);
    bool hit = false;
    for (uint32_t i = 0; model && i < model->part_count; i++) {
        const gft_affine matrix = gft_affine_mul(world, &model->parts[i].transform);
        hit |= pick_in_mesh(ray, &model->meshes[model->parts[i].mesh], &matrix, i, best);
    }
    return hit;
}

static uint64_t revision(void) {
    return gft_resource->revision();
}

void model_attach_picking(void) {
    if (gft_spatial) {
        gft_spatial->pickable(&(gft_pickable){.type = gft_type_of(gft_drawable),
                                              .bounds = bounds_of,
                                              .cast_ray = cast_ray,
                                              .revision = revision});
    }
}
