// The memory behind a table: one aligned block for each column, and its stamps.
#include "storage.h"

ecs_column ecs_column_for(uint32_t component) {
    const ecs_component *entry = ecs_component_at(component);
    return (ecs_column){
        .size = entry->size, .component = component, .has_containers = entry->type->has_containers};
}

// All the rows of a tag share one value.
static size_t bytes_of(const ecs_column *column) {
    return column->size ? (size_t)column->capacity * column->size : ECS_COLUMN_ALIGNMENT;
}

static size_t stamp_count(const ecs_column *column) {
    return 2 + (size_t)column->capacity / ECS_GROUP;
}

static void free_blocks(const ecs_column *column) {
    if (column->data) {
        gft_memory->release(world->allocator, column->data, bytes_of(column), ECS_COLUMN_ALIGNMENT);
    }
    gft_delete(world->allocator, column->stamps, stamp_count(column));
}

void ecs_stamp_rows(ecs_stamp *stamps, uint32_t begin, uint32_t end) {
    if (stamps) {
        ecs_stamp_now(&stamps[0]);
        for (uint32_t group = begin / ECS_GROUP; group * ECS_GROUP < end; group++) {
            ecs_stamp_now(&stamps[1 + group]);
        }
    }
}

bool ecs_column_track(ecs_column *column) {
    if (!column->data || column->stamps) {
        return true;
    }
    column->stamps = gft_new(world->allocator, ecs_stamp, stamp_count(column));
    ecs_stamp_rows(column->stamps, 0, column->capacity);
    return column->stamps != NULL;
}

bool ecs_column_reserve(ecs_column *column, uint32_t count, uint32_t capacity) {
    if (capacity <= column->capacity) {
        return true;
    }
    if (column->size && capacity > SIZE_MAX / column->size) {
        return false;
    }
    ecs_column grown = *column;
    grown.capacity = capacity;
    grown.stamps = NULL;
    grown.data = gft_allocate(world->allocator, bytes_of(&grown), ECS_COLUMN_ALIGNMENT);
    const bool tracked =
        column->component != ECS_NONE && ecs_component_at(column->component)->tracked;
    if (!grown.data || (tracked && !ecs_column_track(&grown))) {
        free_blocks(&grown);
        return false;
    }
    if (!column->size) {
        memset(grown.data, 0, ECS_COLUMN_ALIGNMENT);
    } else if (count) {
        memcpy(grown.data, column->data, (size_t)count * column->size);
    }
    free_blocks(column);
    *column = grown;
    world->version++;
    return true;
}

void ecs_column_free(ecs_column *column, const gft_type *type, uint32_t count) {
    if (column->has_containers && count) {
        gft_types->release(type, column->data, count);
    }
    free_blocks(column);
    column->data = NULL;
    column->stamps = NULL;
    column->capacity = 0;
}
