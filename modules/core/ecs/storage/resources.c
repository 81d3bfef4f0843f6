// Keeps loaded the resources that components name. Handles are written through plain pointers, so
// once a frame the values that may have changed are searched for them. Each resource has a witness,
// which is one value that names it. Only when a witness is lost are the other values searched.
#include "storage.h"

#include <graft/resource.h>

enum { MAX_OFFSETS = 16 };

// The search of one component. If its handles lie at a few fixed places, only those are read.
typedef struct search {
    uint32_t number;
    ecs_component *component;
    uint32_t offsets[MAX_OFFSETS];
    uint32_t offset_count;
    uint32_t table, row; // of the value in hand, as in ecs_held_resource
    bool found_changes;
} search;

// `stamp` is NULL if there was no memory to track changes.
static bool is_newer(const ecs_stamp *stamp, uint64_t since) {
    return !stamp || ecs_stamp_read(stamp) > since;
}

static const ecs_stamp *group_stamp(const ecs_column *column, uint32_t row) {
    return column->stamps ? &column->stamps[1 + row / ECS_GROUP] : NULL;
}

static const ecs_stamp *page_stamp(const ecs_component *component, uint32_t index) {
    return component->tracked ? ecs_sparse_stamp(component, index) : NULL;
}

// Whether the witness is still there, and has not changed since the last sweep.
static bool has_witness(const search *work, const ecs_held_resource *held) {
    if (held->table == ECS_NONE) {
        return ecs_sparse_has(work->component, held->row) &&
               !is_newer(page_stamp(work->component, held->row), world->last_sweep);
    }
    const ecs_table *table = &world->tables.items[held->table];
    return held->row < table->count &&
           !is_newer(group_stamp(ecs_table_column(table, work->number), held->row),
                     world->last_sweep);
}

// A witness that has lasted is kept, as it is likelier to last than a value that has just changed.
static void hold(const search *work, gft_handle resource) {
    ecs_held_resource *held = gft_map_put(&work->component->held, gft_handle_key(resource));
    if (!held) {
        gft_log_error("out of memory for holding the resources of %s", work->component->type->name);
        return;
    }
    if (held->seen == 0) {
        gft_resource->retain(resource);
    }
    if (held->seen < world->clock && (held->seen == 0 || !has_witness(work, held))) {
        *held = (ecs_held_resource){world->clock, work->table, work->row};
    }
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

// `values` are those of the rows from `begin` up to `end`.
static void search_values(search *work, uint8_t *values, uint32_t begin, uint32_t end) {
    const gft_type *type = work->component->type;
    const size_t size = work->component->size;
    work->found_changes = true;
    if (type->has_containers || work->offset_count > MAX_OFFSETS) {
        for (work->row = begin; work->row < end; work->row++) {
            gft_types->each_handle(type, values + (work->row - begin) * size, hold_if_resource,
                                   work);
        }
        return;
    }
    for (uint32_t field = 0; field < work->offset_count; field++) {
        gft_handle handle, previous = {0};
        for (uint32_t row = begin; row < end; row++, previous = handle) {
            memcpy(&handle, values + (row - begin) * size + work->offsets[field], sizeof handle);
            if (!gft_same(handle, previous) && !gft_is_null(handle)) {
                work->row = row;
                hold(work, handle);
            }
        }
    }
}

static void search_table(search *work, const ecs_table *table, uint64_t since) {
    const ecs_column *column = ecs_table_column(table, work->number);
    for (uint32_t row = 0; is_newer(column->stamps, since) && row < table->count;
         row += ECS_GROUP) {
        if (is_newer(group_stamp(column, row), since)) {
            search_values(work, ecs_value(column, row), row,
                          table->count - row > ECS_GROUP ? row + ECS_GROUP : table->count);
        }
    }
}

static void search_changes(search *work, uint64_t since) {
    for (work->table = 0; work->table < world->tables.count; work->table++) {
        if (ecs_table_has(&world->tables.items[work->table], work->number)) {
            search_table(work, &world->tables.items[work->table], since);
        }
    }
    work->table = ECS_NONE;
    const ecs_component *component = work->component;
    for (uint32_t page = 0; page < component->pages.count; page++) {
        uint64_t slots = component->pages.items[page].present;
        for (; slots && is_newer(page_stamp(component, page * ECS_GROUP), since);
             slots &= slots - 1) {
            const uint32_t index = page * ECS_GROUP + gft_lowest_bit(slots);
            search_values(work, ecs_sparse_value(component, index), index, index + 1);
        }
    }
}

static bool is_lost(const search *work, uint32_t slot) {
    const ecs_held_resource *held = &work->component->held.items[slot];
    return gft_map_used(&work->component->held, slot) && held->seen < world->clock &&
           !has_witness(work, held);
}

static void release_lost(search *work) {
    ecs_component *component = work->component;
    bool searched_all = false;
    for (uint32_t slot = 0; slot < component->held.capacity; slot++) {
        if (!searched_all && is_lost(work, slot)) {
            search_changes(work, 0);
            searched_all = true;
        }
        while (is_lost(work, slot)) {
            const uint64_t key = component->held.keys[slot];
            gft_resource->release((gft_handle){(uint32_t)key, (uint32_t)(key >> 32)});
            gft_map_remove(&component->held, key);
        }
    }
}

static void sweep(uint32_t number) {
    search work = {.number = number, .component = ecs_component_at(number)};
    const gft_type *type = work.component->type;
    ecs_component_track(number);
    gft_types->each_handle(type, (void *)type->defaults, note_offset, &work);
    search_changes(&work, world->last_sweep);
    if (work.found_changes || world->swept_version != world->version) {
        release_lost(&work);
    }
}

void ecs_sweep_resources(void) {
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_component *component = ecs_component_at(i);
        if (!gft_resource) {
            gft_map_free(&component->held);
        } else if (component->holds_resources || component->held.count) {
            sweep(i);
        }
    }
    world->swept_version = world->version;
    world->last_sweep = gft_resource ? world->clock : 0;
    world->clock++;
}
