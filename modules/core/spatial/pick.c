// Picks among the world's drawables. Their tree is brought up to date by the first pick of a frame,
// so a game that does not pick pays nothing.
#include "query.h"
#include "state.h"

#include <graft/renderer.h>
#include <graft/scene.h>

typedef struct picking {
    const gft_ray *ray;
    gft_pick best;
} picking;

static bool is_unchanged(gft_proxy proxy, const gft_space_item *item) {
    const spatial_item *held = gft_table_get(&spatial->drawables.items, proxy);
    if (!held || held->place == NOWHERE) {
        return false;
    }
    const spatial_entry entry = entry_at(&spatial->drawables, held->place);
    return entry.layers == item->layers && boxes_equal(entry_box(entry), item->box);
}

static void note_drawable(gft_entity entity, const gft_drawable *drawable,
                          const gft_affine *matrix) {
    const gft_model_data *model =
        gft_is_null(drawable->model) ? NULL : gft_model_get(drawable->model);
    spatial_drawn *drawn = model ? gft_map_put(&spatial->drawn, gft_handle_key(entity)) : NULL;
    if (!drawn) {
        return;
    }
    const gft_layers *layers = gft_read(entity, gft_layers);
    const gft_space_item item = {gft_affine_box(matrix, model->bounds), layers ? layers->mask : 1,
                                 gft_handle_key(entity)};
    drawn->look = spatial->looks;
    if (!is_unchanged(drawn->proxy, &item) &&
        !tree_update(&spatial->drawables, drawn->proxy, &item) &&
        !tree_add(&spatial->drawables, &item, 1, &drawn->proxy)) {
        gft_log_error("an entity cannot be picked: out of memory");
    }
}

static void look_at_world(void) {
    spatial->looks++;
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(READ, gft_world_transform)};
    const gft_query drawables = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(drawables, &block);) {
        const gft_drawable *drawable = gft_column(&block, gft_drawable, 0);
        const gft_world_transform *world = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            note_drawable(block.entities[i], &drawable[i], &world[i].matrix);
        }
    }
    for (uint32_t slot = 0; slot < spatial->drawn.capacity; slot++) {
        while (gft_map_used(&spatial->drawn, slot) &&
               spatial->drawn.items[slot].look != spatial->looks) {
            tree_remove(&spatial->drawables, spatial->drawn.items[slot].proxy);
            gft_map_remove(&spatial->drawn, spatial->drawn.keys[slot]);
        }
    }
    spatial->drawables_are_current = true;
}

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
static void pick_in_mesh(const gft_ray *ray, const gft_mesh *mesh, const gft_affine *matrix,
                         gft_pick candidate, gft_pick *best) {
    for (uint32_t i = 0; mesh->topology == GFT_TOPOLOGY_TRIANGLES && i < mesh->index_count;
         i += 3) {
        gft_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = gft_affine_point(matrix, mesh->vertices[mesh->indices[i + k]].position);
        }
        candidate.distance = triangle_distance(ray, corners, &candidate.normal);
        candidate.triangle = i / 3;
        if (candidate.distance <= best->distance) {
            *best = candidate;
        }
    }
}

static float pick_in_entity(uint64_t tag, float limit, void *context) {
    picking *p = context;
    const gft_entity entity = {(uint32_t)tag, (uint32_t)(tag >> 32)};
    const gft_drawable *drawable = gft_read(entity, gft_drawable);
    const gft_world_transform *world = gft_read(entity, gft_world_transform);
    const gft_model_data *model = drawable && world ? gft_model_get(drawable->model) : NULL;
    gft_pick best = {.distance = limit};
    for (uint32_t i = 0; model && i < model->part_count; i++) {
        const gft_affine matrix = gft_affine_mul(&world->matrix, &model->parts[i].transform);
        pick_in_mesh(p->ray, &model->meshes[model->parts[i].mesh], &matrix,
                     (gft_pick){.entity = entity, .part = i}, &best);
    }
    if (gft_is_null(best.entity)) {
        return INFINITY;
    }
    p->best = best;
    return best.distance;
}

gft_pick spatial_pick(const gft_ray *ray, uint32_t mask) {
    if (!gft_ecs || !gft_resource) {
        gft_log_error("`pick` needs the ecs and resource modules");
        return (gft_pick){0};
    }
    if (!spatial->drawables_are_current) {
        look_at_world();
    }
    picking p = {.ray = ray};
    query_ray((query){&spatial->drawables, mask, spatial->avx2}, ray, gft_vec3_make(0, 0, 0),
              pick_in_entity, &p);
    p.best.point = gft_vec3_add(ray->origin, gft_vec3_scale(ray->direction, p.best.distance));
    p.best.normal = gft_vec3_normalize(p.best.normal);
    return p.best;
}
