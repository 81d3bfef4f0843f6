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

static size_t exposure_words(const ecs_column *column) {
    return 1 + (size_t)column->capacity / ECS_GROUP;
}

void ecs_column_untrack(ecs_column *column) {
    if (column->stamps) {
        gft_delete(world->allocator, column->stamps - exposure_words(column),
                   exposure_words(column) + stamp_count(column));
    }
    column->stamps = NULL;
}

static void free_blocks(ecs_column *column) {
    if (column->data) {
        gft_memory->release(world->allocator, column->data, bytes_of(column), ECS_COLUMN_ALIGNMENT);
    }
    ecs_column_untrack(column);
}

void ecs_stamp_rows(ecs_stamp *stamps, uint32_t begin, uint32_t end) {
    if (stamps) {
        ecs_stamp_now(&stamps[0]);
        for (uint32_t group = begin / ECS_GROUP; group * ECS_GROUP < end; group++) {
            ecs_stamp_now(&stamps[1 + group]);
        }
    }
}

void ecs_expose_rows(ecs_stamp *stamps, uint32_t begin, uint32_t end) {
    for (uint32_t row = begin - begin % ECS_GROUP; stamps && row < end; row += ECS_GROUP) {
        ecs_expose(stamps, row);
    }
}

static bool add_stamps(ecs_column *column) {
    ecs_stamp *words =
        gft_new(world->allocator, ecs_stamp, exposure_words(column) + stamp_count(column));
    column->stamps = words ? words + exposure_words(column) : NULL;
    ecs_stamp_rows(column->stamps, 0, column->capacity);
    return words != NULL;
}

bool ecs_column_track(ecs_column *column) {
    if (!column->data || column->stamps) {
        return true;
    }
    const bool added = add_stamps(column);
    ecs_expose_rows(column->stamps, 0, column->capacity); // nothing was noted so far
    return added;
}

bool ecs_column_reserve(ecs_column *column, uint32_t count, uint32_t capacity) {
    return capacity <= column->capacity || ecs_column_resize(column, count, capacity);
}

bool ecs_column_resize(ecs_column *column, uint32_t count, uint32_t capacity) {
    if (column->size && capacity > SIZE_MAX / column->size) {
        return false;
    }
    ecs_column resized = *column;
    resized.capacity = capacity;
    resized.stamps = NULL;
    resized.data = gft_allocate(world->allocator, bytes_of(&resized), ECS_COLUMN_ALIGNMENT);
    const bool tracked =
        column->component != ECS_NONE && ecs_component_at(column->component)->tracked;
    if (!resized.data || (tracked && !add_stamps(&resized))) {
        free_blocks(&resized);
        return false;
    }
    if (!column->size) {
        memset(resized.data, 0, ECS_COLUMN_ALIGNMENT);
    } else if (count) {
        memcpy(resized.data, column->data, (size_t)count * column->size);
    }
    free_blocks(column);
    *column = resized;
    world->version++;
    return true;
}

void ecs_column_free(ecs_column *column, const gft_type *type, uint32_t count) {
    if (column->has_containers && count) {
        gft_types->release(type, column->data, count);
    }
    free_blocks(column);
    column->data = NULL;
    column->capacity = 0;
}
