// Moves a component out of the tables into pages, and back.
#include "changes.h"

// Takes all the memory that moving the table's values out will need.
static bool prepare_to_evict(uint32_t from, uint32_t component) {
    const uint32_t to = ecs_table_toggle(from, component);
    const ecs_table *table = &world->tables.items[from];
    bool ready = to != ECS_NONE && ecs_table_grow(&world->tables.items[to], table->count);
    for (uint32_t row = 0; ready && row < table->count; row++) {
        ready = ecs_sparse_reserve(ecs_component_at(component),
                                   ecs_table_entities(table)[row].index) != NULL;
    }
    return ready;
}

static void evict(uint32_t from, uint32_t component) {
    for (uint32_t row = world->tables.items[from].count; row-- > 0;) {
        const gft_entity entity = ecs_table_entities(&world->tables.items[from])[row];
        const ecs_location at = ecs_record(entity.index);
        ecs_component *entry = ecs_component_at(component);
        ecs_copy(ecs_sparse_value(entry, entity.index), ecs_value_at(entity, at, component),
                 entry->size);
        ecs_sparse_mark(entry, entity.index);
        ecs_move(entity, at, component);
    }
}

static bool has_rows_with(uint32_t table, uint32_t component) {
    return world->tables.items[table].count &&
           ecs_table_has(&world->tables.items[table], component);
}

static void list_as_sparse(uint32_t component) {
    uint32_t at = world->sparse.count++;
    for (; at && ecs_component_sorts_before(component, world->sparse.items[at - 1]); at--) {
        world->sparse.items[at] = world->sparse.items[at - 1];
    }
    world->sparse.items[at] = component;
    ecs_component_at(component)->sparse = true;
}

void ecs_make_dense(uint32_t component) {
    uint32_t at = 0;
    while (world->sparse.items[at] != component) {
        at++;
    }
    ecs_forget_shortcuts();
    gft_array_remove(&world->sparse, at);
    ecs_component_at(component)->sparse = false;
    ecs_tables_refresh();
    ecs_queries_rematch(component);
}

void ecs_make_sparse(const gft_type *type) {
    const uint32_t component =
        ecs_may_define("gft_ecs->make_sparse") ? ecs_component_ensure(type) : ECS_NONE;
    if (component == ECS_NONE || ecs_component_at(component)->sparse ||
        !ecs_may_change("gft_ecs->make_sparse")) {
        return;
    }
    bool ready = gft_array_reserve(&world->sparse, (size_t)world->sparse.count + 1);
    for (uint32_t i = 0; ready && i < world->tables.count; i++) {
        ready = !has_rows_with(i, component) || prepare_to_evict(i, component);
    }
    if (!ready || !ecs_queries_reserve(component)) {
        gft_log_error("out of memory for making %s sparse; it stays in the tables", type->name);
        return;
    }
    for (uint32_t i = 0; i < world->tables.count; i++) {
        if (has_rows_with(i, component)) {
            evict(i, component);
        }
    }
    list_as_sparse(component);
    ecs_tables_refresh();
    ecs_queries_rematch(component);
}
