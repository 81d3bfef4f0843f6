// The memory behind a table: one aligned block for each column.
#include "world.h"

enum { FIRST_CAPACITY = 8 };

static void free_block(const ecs_column *column) {
    if (column->data) {
        gft_memory->release(world->allocator, column->data, (size_t)column->capacity * column->size,
                            ECS_COLUMN_ALIGNMENT);
    }
}

bool ecs_column_reserve(ecs_column *column, uint32_t count, uint32_t capacity) {
    if (capacity <= column->capacity) {
        return true;
    }
    if (capacity > SIZE_MAX / column->size) {
        return false;
    }
    uint8_t *data = gft_memory->allocate(world->allocator, (size_t)capacity * column->size,
                                         ECS_COLUMN_ALIGNMENT);
    if (!data) {
        return false;
    }
    if (count) {
        memcpy(data, column->data, (size_t)count * column->size);
    }
    free_block(column);
    column->data = data;
    column->capacity = capacity;
    world->version++;
    return true;
}

void ecs_column_free(ecs_column *column, const gft_type *type, uint32_t count) {
    if (column->has_containers && count) {
        gft_types->release(type, column->data, count);
    }
    free_block(column);
    column->data = NULL;
    column->capacity = 0;
}

bool ecs_table_reserve(ecs_table *table) {
    if (table->count < table->capacity) {
        return true;
    }
    // If only some columns grow, those keep their room for the next attempt.
    const uint32_t capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        if (!ecs_column_reserve(&table->columns.items[i], table->count, capacity)) {
            return false;
        }
    }
    if (!ecs_column_reserve(&table->entities, table->count, capacity)) {
        return false;
    }
    table->capacity = capacity;
    return true;
}

void ecs_value_release(const ecs_column *column, uint32_t row) {
    if (column->has_containers) {
        gft_types->release(world->components.items[column->component].type, ecs_value(column, row),
                           1);
    }
}

void ecs_table_clear(ecs_table *table) {
    for (uint32_t i = 0; i < table->columns.count; i++) {
        ecs_column *column = &table->columns.items[i];
        ecs_column_free(column, world->components.items[column->component].type, table->count);
    }
    ecs_column_free(&table->entities, gft_type_of(gft_entity), table->count);
    table->count = 0;
    table->capacity = 0;
    world->version++;
}
