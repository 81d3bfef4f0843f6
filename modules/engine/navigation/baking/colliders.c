// Picks the static colliders, and gathers their triangles.
#include "baking.h"

#include <graft/body.h>
#include <graft/hash.h>

typedef struct gathering {
    level_input *input;
    gft_box bounds;
    uint32_t solid;
    bool is_too_many;
    bool is_out_of_memory;
} gathering;

const gft_placed_collider *collider_of(gft_entity entity) {
    const gft_collider_table table = gft_shapes->colliders();
    return !gft_is_null(entity) && entity.index < table.count &&
                   gft_same(table.items[entity.index].entity, entity)
               ? &table.items[entity.index]
               : NULL;
}

// A collider's `mobility` will not do: with no solver it is always static.
static bool is_static(const gft_placed_collider *collider) {
    bool stays = !gft_is_null(collider->entity) && !collider->trigger;
    for (gft_entity e = collider->entity; stays && !gft_is_null(e); e = gft_scene->parent(e)) {
        stays = !gft_read(e, gft_body) && !gft_read(e, gft_character) && !gft_read(e, gft_agent) &&
                !gft_read(e, gft_obstacle);
    }
    return stays;
}

// All of a convex collider is needed to tell its inside.
static void add_triangle(const gft_vec3 corners[3], void *context) {
    gathering *work = context;
    const gft_box box = {gft_vec3_min(corners[0], gft_vec3_min(corners[1], corners[2])),
                         gft_vec3_max(corners[0], gft_vec3_max(corners[1], corners[2]))};
    if (work->is_out_of_memory || (!work->solid && !gft_boxes_meet(box, work->bounds))) {
        return;
    }
    const navigation_triangle triangle = {{corners[0], corners[1], corners[2]}, work->solid};
    work->is_too_many = work->input->triangles.count == MAX_TRIANGLES;
    work->is_out_of_memory =
        !work->is_too_many && !gft_array_push(&work->input->triangles, triangle);
}

static bool add_collider(gathering *work, const gft_placed_collider *collider, gft_error *error) {
    if (!point_is_sound(collider->bounds.min) || !point_is_sound(collider->bounds.max)) {
        return gft_fail(error,
                        "the collider of %s reaches more than %g m from the origin; make it "
                        "smaller, or leave its layer out of the navmesh's \"mask\"",
                        gft_entity_title(collider->entity).text, (double)MAX_COORDINATE);
    }
    work->solid = collider->volume.shape == GFT_SHAPE_MESH ? 0 : work->input->triangles.count + 1;
    gft_shapes->triangles(&collider->volume, add_triangle, work);
    if (work->is_too_many) {
        return gft_fail(error,
                        "with %s the static colliders have more than %d triangles; use simpler "
                        "ones, or give the navmesh \"bounds\"",
                        gft_entity_title(collider->entity).text, MAX_TRIANGLES);
    }
    return !work->is_out_of_memory || gft_fail(error, "out of memory");
}

bool colliders_gather(level_input *input, gft_error *error) {
    const gft_collider_table table = gft_shapes->colliders();
    gathering work = {.input = input, .bounds = grid_bounds(&input->navmesh)};
    input->triangles.allocator = navigation->heap;
    bool ok = true;
    for (uint32_t i = 0; ok && i < table.count; i++) {
        const gft_placed_collider *collider = &table.items[i];
        if (is_static(collider) && (collider->layers & input->navmesh.mask) &&
            gft_boxes_meet(collider->bounds, work.bounds)) {
            ok = add_collider(&work, collider, error);
        }
    }
    if (!ok) {
        gft_array_free(&input->triangles);
    }
    return ok;
}

uint64_t colliders_hash_models(void) {
    const gft_collider_table table = gft_shapes->colliders();
    uint64_t hash = 0;
    for (uint32_t i = 0; i < table.count; i++) {
        const gft_shape shape = table.items[i].volume.shape;
        if ((shape == GFT_SHAPE_HULL || shape == GFT_SHAPE_MESH) && is_static(&table.items[i])) {
            hash = gft_hash_add(hash, table.items[i].form);
        }
    }
    return hash;
}
