// Changes that are made at once. They tell the observers, but leave what those defer for the caller
// to apply.
#include "rows.h"

GFT_NOINLINE uint8_t *ecs_move(gft_entity entity, ecs_location at, uint32_t component) {
    const ecs_link link = ecs_table_link(&world->tables.items[at.table], component);
    const uint32_t to = link.neighbor ? link.neighbor - 1 : ecs_table_toggle(at.table, component);
    if (to == ECS_NONE || !ecs_has_room(&world->tables.items[to])) {
        gft_log_error("no room to move an entity of %s for the component %s", ecs_caller(),
                      ecs_component_at(component)->type->name);
        return NULL;
    }
    ecs_table *source = &world->tables.items[at.table], *target = &world->tables.items[to];
    const uint32_t row = ecs_append_row(target, to, entity);
    // Both lists of columns are in one order, and differ only in the component.
    const ecs_column *from = source->columns.items, *into = target->columns.items;
    for (uint32_t left = (link.column ? target : source)->columns.count; left; left--) {
        from += from->component == component;
        into += into->component == component;
        ecs_copy_value(into++, row, from++, at.row);
    }
    ecs_swap_remove_row(source, at);
    if (link.column) {
        return target->entities.data;
    }
    const ecs_column *gained = ecs_table_column(target, component);
    ecs_row_stamp_alone(gained->stamps, row);
    return ecs_value(gained, row);
}

bool ecs_put(gft_entity entity, const gft_type *type, void *value, bool is_set) {
    ecs_location at;
    const uint32_t component =
        ecs_locate_for("gft_set", entity, &at) ? ecs_ensure_quickly(type) : ECS_NONE;
    uint8_t *old = component == ECS_NONE ? NULL : ecs_get(entity, type);
    uint8_t *stored = old || component == ECS_NONE ? old : ecs_add_unwritten(entity, at, component);
    if (type->has_containers && (old || !stored)) {
        gft_types->release(type, old ? old : value, 1);
    }
    if (!stored) {
        return false;
    }
    ecs_copy(stored, value, ecs_component_at(component)->size);
    if (!old) {
        ecs_notify_one(entity, component, GFT_ON_ADD);
    }
    if (is_set) {
        ecs_notify_one(entity, component, GFT_ON_SET);
    }
    return true;
}

// The containers are released only once the move is sure.
void ecs_remove_observed(gft_entity entity, ecs_location at, uint32_t component) {
    ecs_notify_one(entity, component, GFT_ON_REMOVE);
    ecs_component *entry = ecs_component_at(component);
    if (entry->sparse) {
        ecs_sparse_erase(entry, entity);
    } else {
        const uint32_t to = ecs_table_toggle(at.table, component);
        if (to != ECS_NONE && ecs_has_room(&world->tables.items[to])) {
            gft_types->release(entry->type, ecs_value_at(entity, at, component), 1);
        }
        ecs_note_removal(entry, entity);
        ecs_move(entity, at, component);
    }
}

GFT_NOINLINE static void remove_sparse_components(gft_entity entity) {
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            ecs_notify_one(entity, world->sparse.items[i], GFT_ON_REMOVE);
        }
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            ecs_sparse_erase(ecs_component_at(world->sparse.items[i]), entity);
        }
    }
}

static void announce_destruction(gft_entity entity, ecs_location at) {
    const ecs_table *table = &world->tables.items[at.table];
    const ecs_column *column = table->columns.items; // which stay where they are, as tables may not
    for (uint32_t left = table->columns.count; left; left--, column++) {
        if (ecs_is_observed(column->component, GFT_ON_REMOVE)) {
            ecs_notify(column->component, GFT_ON_REMOVE, &entity, ecs_value(column, at.row), 1);
        }
    }
}

// Every observer sees the entity whole, before anything in it is released.
void ecs_destroy_at(gft_entity entity, ecs_location at) {
    if (world->tables.items[at.table].observed) {
        announce_destruction(entity, at);
    }
    if (ecs_has_sparse(entity)) {
        remove_sparse_components(entity);
    }
    if (ecs_is_linked(entity)) {
        ecs_hierarchy_unlink(entity);
    }
    ecs_table *table = &world->tables.items[at.table];
    const uint32_t last = ecs_vacate_row(table, at);
    const ecs_column *column = table->columns.items;
    for (uint32_t left = table->columns.count; left; left--, column++) {
        ecs_component *component = ecs_component_at(column->component);
        ecs_note_removal(component, entity);
        if (column->has_containers) {
            gft_types->release(component->type, ecs_value(column, at.row), 1);
        }
        if (at.row != last) {
            ecs_copy_value(column, at.row, column, last);
        }
    }
    ecs_record_free(entity);
    world->count--;
    world->version++;
}
