// Keeps loaded the resources that components name. Handles are written through plain pointers, so
// once a frame the components that may have changed are searched for them.
#include "storage.h"

#include <graft/resource.h>

enum { MAX_OFFSETS = 16 };

// The search of one component. If its handles lie at a few fixed places, only those are read.
typedef struct search {
    ecs_component *component;
    uint32_t offsets[MAX_OFFSETS];
    uint32_t offset_count;
} search;

static void hold(ecs_component *component, gft_handle resource) {
    uint64_t *seen = gft_map_put(&component->held, gft_handle_key(resource));
    if (!seen) {
        gft_log_error("out of memory for holding the resources of %s", component->type->name);
        return;
    }
    if (*seen == 0) {
        gft_resource->retain(resource);
    }
    *seen = *seen == ECS_FOR_EVER ? ECS_FOR_EVER : world->clock;
}

static void hold_if_resource(const gft_type *type, gft_handle *handle, void *context) {
    if (!gft_is_null(*handle) && ecs_is_resource(type)) {
        hold(context, *handle);
    }
}

static void note_offset(const gft_type *type, gft_handle *handle, void *context) {
    search *work = context;
    if (ecs_is_resource(type) && work->offset_count++ < MAX_OFFSETS) {
        work->offsets[work->offset_count - 1] =
            (uint32_t)((const char *)handle - (const char *)work->component->type->defaults);
    }
}

static void search_values(const gft_type *type, const void *values, size_t count, void *context) {
    const search *work = context;
    if (type->has_containers || work->offset_count > MAX_OFFSETS) {
        for (size_t i = 0; i < count; i++) {
            gft_types->each_handle(type, (char *)values + i * type->size, hold_if_resource,
                                   work->component);
        }
        return;
    }
    for (uint32_t field = 0; field < work->offset_count; field++) {
        gft_handle handle, previous = {0};
        for (size_t i = 0; i < count; i++, previous = handle) {
            memcpy(&handle, (const char *)values + i * type->size + work->offsets[field],
                   sizeof handle);
            if (!gft_same(handle, previous) && !gft_is_null(handle)) {
                hold(work->component, handle);
            }
        }
    }
}

static bool has_changed(uint32_t number) {
    const ecs_component *component = ecs_component_at(number);
    bool changed = component->last_removal > world->last_sweep;
    for (uint32_t i = 0; !changed && i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        const ecs_column *column =
            table->count && ecs_table_has(table, number) ? ecs_table_column(table, number) : NULL;
        changed = column && (!column->stamps || ecs_stamp_read(column->stamps) > world->last_sweep);
    }
    for (uint32_t i = 0; !changed && i < component->pages.count; i++) {
        changed = component->pages.items[i].present &&
                  ecs_stamp_read(ecs_sparse_stamp(component, i * ECS_GROUP)) > world->last_sweep;
    }
    return changed;
}

static void release_unseen(ecs_component *component) {
    for (uint32_t slot = 0; slot < component->held.capacity; slot++) {
        while (gft_map_used(&component->held, slot) && component->held.items[slot] < world->clock) {
            const uint64_t key = component->held.keys[slot];
            gft_resource->release((gft_handle){(uint32_t)key, (uint32_t)(key >> 32)});
            gft_map_remove(&component->held, key);
        }
    }
}

void ecs_sweep_resources(void) {
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_component *component = ecs_component_at(i);
        if (!gft_resource) {
            gft_map_free(&component->held);
        } else if ((component->holds_resources || component->held.count) &&
                   (!ecs_component_track(i) || has_changed(i))) {
            search work = {.component = component};
            gft_types->each_handle(component->type, (void *)component->type->defaults, note_offset,
                                   &work);
            ecs_each_value(component->type, search_values, &work);
            release_unseen(component);
        }
    }
    world->last_sweep = world->clock++;
}
