// Makes entities, many at once, straight into their final table.
#include "changes.h"

enum { FILL_BYTES = 4096 };

static bool defer_batch(const gft_batch *batch) {
    bool made = true;
    for (uint32_t number = 0; made && number < batch->count; number++) {
        const gft_entity entity =
            ecs_defer_creation(batch->owner, batch->columns, batch->column_count, number);
        made = !gft_is_null(entity);
        if (batch->entities) {
            batch->entities[number] = entity;
        }
    }
    return made;
}

// ECS_NONE on failure.
static uint32_t final_table(const gft_batch *batch) {
    uint32_t table = ecs_table_empty(batch->owner);
    for (uint32_t i = 0; table != ECS_NONE && i < batch->column_count; i++) {
        const uint32_t component = ecs_component_ensure(batch->columns[i].type);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (batch->columns[earlier].type->name == batch->columns[i].type->name) {
                gft_log_error("a batch names %s twice", batch->columns[i].type->name);
                return ECS_NONE;
            }
        }
        if (component == ECS_NONE) {
            return ECS_NONE;
        }
        table = ecs_component_at(component)->sparse ? table : ecs_table_toggle(table, component);
    }
    return table;
}

// Copies grow by doubling, up to a size that stays in cache.
static void fill_with_defaults(uint8_t *values, const gft_type *type, uint32_t count) {
    const size_t total = (size_t)count * type->size;
    memcpy(values, type->defaults, type->size);
    for (size_t filled = type->size, piece = filled; filled < total;) {
        memcpy(values + filled, values, piece < total - filled ? piece : total - filled);
        filled += piece;
        piece = piece < FILL_BYTES ? filled : piece;
    }
}

static void release_written(const ecs_table *table, gft_batch_column column, uint32_t count) {
    const uint32_t number = ecs_component_named(column.type);
    ecs_component *component = ecs_component_at(number);
    if (!component->sparse) {
        gft_types->release(column.type, ecs_value(ecs_table_column(table, number), table->count),
                           count);
    }
    for (uint32_t i = 0; component->sparse && i < count; i++) {
        ecs_sparse_erase(component, ecs_peek_id(i));
    }
}

// Writes the values of the entities to come. On failure there is nothing to release.
static bool write_column(const ecs_table *table, gft_batch_column column, uint32_t count) {
    const uint32_t number = ecs_component_named(column.type);
    ecs_component *component = ecs_component_at(number);
    if (!component->sparse) {
        const ecs_column *target = ecs_table_column(table, number);
        uint8_t *values = ecs_value(target, table->count);
        ecs_stamp_rows(target->stamps, table->count, table->count + count);
        if (target->size && !column.values) {
            fill_with_defaults(values, column.type, count);
        }
        return !target->size || !column.values ||
               gft_types->convert(column.type, values, column.type, column.values, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = ecs_peek_id(i).index;
        uint8_t *value = ecs_sparse_reserve(component, index);
        if (!value ||
            !gft_types->convert(column.type, value, column.type, ecs_batch_value(column, i), 1)) {
            release_written(table, column, i);
            return false;
        }
        ecs_sparse_mark(component, index);
    }
    return true;
}

static bool write_columns(const ecs_table *table, const gft_batch *batch) {
    for (uint32_t i = 0; i < batch->column_count; i++) {
        if (!write_column(table, batch->columns[i], batch->count)) {
            while (i-- > 0) {
                release_written(table, batch->columns[i], batch->count);
            }
            return false;
        }
    }
    return true;
}

static void assign_ids(uint32_t index, uint32_t count) {
    ecs_table *table = &world->tables.items[index];
    gft_entity *entities = ecs_table_entities(table);
    uint64_t *records = world->records.items;
    const uint32_t *free_list = world->free_list.items;
    const uint32_t end = table->count + count;
    uint32_t row = table->count, left = world->free_list.count, fresh = world->records.count;
    for (; row < end && left; row++) {
        const uint32_t reused = free_list[--left];
        const uint32_t generation = (uint32_t)records[reused] & ECS_MAX_GENERATION;
        records[reused] = ecs_pack((ecs_location){generation, index, row});
        memcpy(&entities[row], &(gft_entity){reused, generation}, sizeof *entities); // in one store
    }
    for (; row < end; row++, fresh++) {
        entities[row] = (gft_entity){fresh, 1};
        records[fresh] = ecs_pack((ecs_location){1, index, row});
    }
    table->count = end;
    world->free_list.count = left;
    world->records.count = fresh;
    world->count += count;
    world->version++;
}

// Calls the observers of a batch. Its rows stay where they are until the drain, with one exception:
// an observer's new entities may grow the table that has no columns. So the entities are looked up
// afresh for each sparse component.
static void announce(uint32_t table, uint32_t first, const gft_batch *batch,
                     gft_observer_kind change) {
    for (uint32_t i = 0; i < batch->column_count; i++) {
        const uint32_t component = ecs_component_named(batch->columns[i].type);
        if (!ecs_is_observed(component, change) ||
            (change == GFT_ON_SET && !batch->columns[i].values)) {
            continue;
        }
        const uint32_t together = ecs_component_at(component)->sparse ? 1 : batch->count;
        for (uint32_t row = first; row < first + batch->count; row += together) {
            const gft_entity *entities = ecs_table_entities(&world->tables.items[table]) + row;
            const gft_entity one = entities[0];
            ecs_notify(component, change, together == 1 ? &one : entities,
                       ecs_value_at(one, ecs_record(one.index), component), together);
        }
    }
}

bool ecs_create_batch(const gft_batch *desc) {
    gft_batch batch;
    gft_desc_copy(gft_batch, &batch, desc);
    batch.owner = gft_is_null(batch.owner) ? gft_host->caller() : batch.owner;
    // What the ecs module makes, as it does singletons, belongs to nobody.
    batch.owner = gft_same(batch.owner, gft_self) ? (gft_module){0} : batch.owner;
    if (!ecs_is_direct() || batch.count == 0) {
        return defer_batch(&batch);
    }
    ecs_expect(batch.count);
    const uint32_t table = final_table(&batch);
    if (table == ECS_NONE || !ecs_records_reserve(batch.count) ||
        !ecs_table_grow(&world->tables.items[table], batch.count) ||
        !write_columns(&world->tables.items[table], &batch)) {
        gft_log_error("cannot make a batch of %u entities for %s", batch.count, ecs_caller());
        return false;
    }
    const uint32_t first = world->tables.items[table].count;
    assign_ids(table, batch.count);
    if (batch.entities) {
        memcpy(batch.entities, ecs_table_entities(&world->tables.items[table]) + first,
               batch.count * sizeof(gft_entity));
    }
    if (!batch.unobserved) {
        announce(table, first, &batch, GFT_ON_ADD);
        announce(table, first, &batch, GFT_ON_SET);
        ecs_drain();
    }
    return true;
}
