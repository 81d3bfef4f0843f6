// Makes drawables pickable: tells the spatial module a model's bounds, and where a ray meets it.
#include "loaders.h"

#include <graft/spatial.h>

// Solves origin + t * direction = a + u * (b - a) + v * (c - a) by Cramer's rule. The slack keeps a
// ray from slipping between two triangles that share an edge.
static float triangle_distance(const gft_ray *ray, const gft_vec3 corners[3], gft_vec3 *normal) {
    const float slack = 1e-5f;
    const gft_vec3 ab = gft_vec3_sub(corners[1], corners[0]);
    const gft_vec3 ac = gft_vec3_sub(corners[2], corners[0]);
    const gft_vec3 offset = gft_vec3_sub(ray->origin, corners[0]);
    const gft_vec3 swept = gft_vec3_cross(offset, ray->direction);
    *normal = gft_vec3_cross(ab, ac);
    const float facing = -gft_vec3_dot(ray->direction, *normal);
    const float u = gft_vec3_dot(ac, swept) / facing;
    const float v = -gft_vec3_dot(ab, swept) / facing;
    const float t = gft_vec3_dot(offset, *normal) / facing;
    *normal = facing < 0 ? gft_vec3_scale(*normal, -1) : *normal;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && t >= 0 ? t : INFINITY;
}

// The triangles are taken to the ray, since a flattened part has no inverse to take the ray to
// them.
static bool pick_in_mesh(const gft_ray *ray, const gft_mesh *mesh, const gft_affine *matrix,
                         gft_pick candidate, gft_pick *best) {
    bool hit = false;
    for (uint32_t i = 0; mesh->topology == GFT_TOPOLOGY_TRIANGLES && i < mesh->index_count;
         i += 3) {
        gft_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = gft_affine_point(matrix, mesh->vertices[mesh->indices[i + k]].position);
        }
        candidate.distance = triangle_distance(ray, corners, &candidate.normal);
        candidate.triangle = i / 3;
        if (candidate.distance <= best->distance && candidate.distance < INFINITY) {
            *best = candidate;
            hit = true;
        }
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
        hit |= pick_in_mesh(ray, &model->meshes[model->parts[i].mesh], &matrix,
                            (gft_pick){.part = i}, best);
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
