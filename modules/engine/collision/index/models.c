// Keeps each model's hull and mesh for as long as the model stays as it is.
#include "../state.h"

const collision_cooked *collision_cook(gft_model model, gft_shape shape) {
    const uint64_t key =
        ((uint64_t)model.index << 32 | model.generation) << 1 | (shape == GFT_SHAPE_MESH);
    collision_cooked *cooked = gft_map_put(&collision->index->cooked, key);
    if (!cooked || !gft_is_null(cooked->model)) {
        return cooked;
    }
    *cooked = (collision_cooked){.model = model,
                                 .version = gft_resource->info(gft_handle_of(model)).version};
    // Whoever loads the model tells of its failure, and the placeholder is nothing to stand on.
    if (gft_resource_has_loaded(gft_handle_of(model))) {
        gft_error error;
        cooked->geometry = geometry_cook(gft_model_get(model), shape, &error);
        cooked->problem = gft_names->intern(cooked->geometry ? NULL : error.message);
    }
    return cooked;
}

static void unplace_users(gft_model model) {
    for (uint32_t slot = 0; slot < collision->index->entries.count; slot++) {
        collision_entry *entry = collision_entry_at(slot);
        if (gft_same(entry->model, model)) {
            entry->is_reported = false;
            collision_unplace(slot);
            collision_mark_stale(entry->entity);
        }
    }
}

void collision_follow_models(void) {
    collision_index *index = collision->index;
    const uint64_t revision = gft_resource->revision();
    for (uint32_t slot = 0;
         revision != index->resource_revision && slot < index->cooked.capacity;) {
        const collision_cooked *cooked =
            gft_map_used(&index->cooked, slot) ? &index->cooked.items[slot] : NULL;
        const gft_resource_info info =
            gft_resource->info(cooked ? gft_handle_of(cooked->model) : (gft_handle){0});
        if (!cooked || (info.state != GFT_RESOURCE_MISSING && info.version == cooked->version)) {
            slot++;
            continue;
        }
        unplace_users(cooked->model);
        geometry_free(cooked->geometry);
        gft_map_remove(&index->cooked, index->cooked.keys[slot]); // which may move another here
    }
    index->resource_revision = revision;
}

void collision_free_cooked(void) {
    const collision_index *index = collision->index;
    for (uint32_t slot = 0; slot < index->cooked.capacity; slot++) {
        if (gft_map_used(&index->cooked, slot)) {
            geometry_free(index->cooked.items[slot].geometry);
        }
    }
}
