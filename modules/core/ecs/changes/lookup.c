// Answers questions about one entity, counting the changes that the caller has deferred.
#include "buffers.h"

bool ecs_alive(gft_entity entity) {
    ecs_command_buffer *buffer = world->deferrals ? ecs_own_buffer() : NULL;
    ecs_location at;
    return buffer ? ecs_will_live(buffer, ecs_last_command(buffer, entity), entity)
                  : ecs_locate(entity, &at);
}

// A system that reads from other entities what a neighbour in its wave writes would see a value
// that depends on the threads.
static void check_declared(ecs_task *task, uint32_t component) {
    if (world->run->task_count == 1 ||
        ecs_component_at(component)->written_in != world->run_number) {
        return;
    }
    for (uint32_t i = 0; i < task->query->term_count; i++) {
        if (task->query->terms[i].component == component &&
            ecs_term_writes(task->query->terms[i])) {
            return;
        }
    }
    atomic_store_explicit(&task->undeclared, ecs_component_at(component)->type->name,
                          memory_order_relaxed);
}

uint8_t *ecs_stored_value(gft_entity entity, const gft_type *type, bool writes) {
    ecs_location at;
    if (!ecs_locate(entity, &at)) {
        return NULL;
    }
    uint32_t component = ecs_component_cached(type);
    component = component != ECS_NONE ? component : ecs_component_find(type);
    uint8_t *value = ecs_value_at(entity, at, component);
    const ecs_worker *worker_state = value && world->run ? ecs_own_worker() : NULL;
    const ecs_table *table = &world->tables.items[at.table];
    const ecs_column *written =
        writes && ecs_table_has(table, component) ? ecs_table_column(table, component) : NULL;
    if (worker_state && !world->run->serial) {
        check_declared(worker_state->task, component);
        if (written && written->stamps) {
            ecs_expose(written->stamps, at.row);
        }
    } else if (written) {
        ecs_row_hand_out(written, at.row);
    } else if (value && writes) {
        ecs_stamp_now(ecs_sparse_stamp(ecs_component_at(component), entity.index));
    }
    return value;
}

GFT_NOINLINE static void *find_slowly(gft_entity entity, const gft_type *type, bool writes) {
    ecs_command_buffer *buffer = world->deferrals ? ecs_own_buffer() : NULL;
    const uint32_t last = buffer ? ecs_last_command(buffer, entity) : 0;
    if (last && !ecs_will_live(buffer, last, entity)) {
        return NULL;
    }
    const uint32_t deferred = last ? ecs_command_about(buffer, last, type) : 0;
    return deferred ? ecs_deferred_value(buffer, deferred) : ecs_stored_value(entity, type, writes);
}

// gft_get and gft_read come here for what their views do not show.
GFT_INLINE void *find(gft_entity entity, const gft_type *type, bool writes) {
    ecs_location at;
    if (GFT_LIKELY(!world->deferrals && ecs_locate(entity, &at))) {
        const ecs_table *table = &world->tables.items[at.table];
        const uint32_t component = ecs_component_cached(type);
        if (GFT_LIKELY(ecs_table_has(table, component))) {
            const ecs_column *column = ecs_table_column(table, component);
            if (writes) {
                ecs_row_hand_out(column, at.row);
            }
            if (!world->main_buffer.commands.count && !world->backups.count) {
                ecs_views_open();
            }
            return ecs_value(column, at.row);
        }
    }
    return find_slowly(entity, type, writes);
}

void *ecs_get(gft_entity entity, const gft_type *type) {
    return find(entity, type, true);
}

const void *ecs_read(gft_entity entity, const gft_type *type) {
    return find(entity, type, false);
}

// Merges the table's components with the sparse ones.
const gft_type *ecs_component_of(gft_entity entity, uint32_t index) {
    ecs_location at;
    if (!ecs_locate(entity, &at)) {
        return NULL;
    }
    const ecs_table *table = &world->tables.items[at.table];
    const ecs_column *columns = table->columns.items;
    uint32_t column = 0;
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        const uint32_t sparse = world->sparse.items[i];
        if (!ecs_sparse_has(ecs_component_at(sparse), entity.index)) {
            continue;
        }
        while (column < table->columns.count &&
               ecs_component_sorts_before(columns[column].component, sparse)) {
            column++;
        }
        if (index < column) {
            break;
        }
        if (index-- == column) {
            return ecs_component_at(sparse)->type;
        }
    }
    return index < table->columns.count ? ecs_component_at(columns[index].component)->type : NULL;
}

gft_module ecs_owner(gft_entity entity) {
    ecs_location at;
    return ecs_locate(entity, &at) ? world->tables.items[at.table].owner : (gft_module){0};
}

gft_entity ecs_singleton_find(uint32_t component) {
    const ecs_component *entry = ecs_component_at(component);
    ecs_location at;
    if (ecs_locate(entry->singleton, &at) && ecs_value_at(entry->singleton, at, component)) {
        return entry->singleton;
    }
    for (uint32_t i = 0; i < world->sorted_tables.count; i++) {
        const ecs_table *table = &world->tables.items[world->sorted_tables.items[i]];
        if (table->count && ecs_table_has(table, component)) {
            return ecs_table_entities(table)[0];
        }
    }
    for (uint32_t index = 0; index / ECS_GROUP < entry->pages.count; index++) {
        if (ecs_sparse_has(entry, index)) {
            return (gft_entity){index, ecs_record(index).generation};
        }
    }
    return (gft_entity){0};
}
