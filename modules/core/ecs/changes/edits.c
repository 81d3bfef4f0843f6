// Changes that are made at once. They tell the observers, but leave what those defer for the caller
// to apply.
#include "rows.h"

ECS_NOINLINE uint8_t *ecs_move(gft_entity entity, ecs_location at, uint32_t component) {
    const ecs_edge edge = world->tables.items[at.table].recent[component % 2];
    const uint32_t to =
        edge.component == component ? edge.table : ecs_table_toggle(at.table, component);
    if (to == ECS_NONE || !ecs_has_room(&world->tables.items[to])) {
        gft_log_error("no room to move an entity of %s for the component %s", ecs_caller(),
                      ecs_component_at(component)->type->name);
        return NULL;
    }
    return ecs_move_to(entity, at, component, to, false);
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
        ecs_sparse_erase(entry, entity.index);
    } else {
        const uint32_t to = ecs_table_toggle(at.table, component);
        if (to != ECS_NONE && ecs_has_room(&world->tables.items[to])) {
            gft_types->release(entry->type, ecs_value_at(entity, at, component), 1);
        }
        ecs_note_removal(entry, entity);
        ecs_move(entity, at, component);
    }
}

// Every observer sees the entity whole, before anything in it is released.
ECS_NOINLINE static void release_components(gft_entity entity, ecs_location at) {
    for (uint32_t i = 0; i < world->tables.items[at.table].columns.count; i++) {
        ecs_notify_one(entity, world->tables.items[at.table].columns.items[i].component,
                       GFT_ON_REMOVE);
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            ecs_notify_one(entity, world->sparse.items[i], GFT_ON_REMOVE);
        }
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            ecs_sparse_erase(ecs_component_at(world->sparse.items[i]), entity.index);
        }
    }
    const ecs_table *table = &world->tables.items[at.table];
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const ecs_column *column = &table->columns.items[i];
        ecs_component *component = ecs_component_at(column->component);
        ecs_note_removal(component, entity);
        if (column->has_containers) {
            gft_types->release(component->type, ecs_value(column, at.row), 1);
        }
    }
}

void ecs_destroy_at(gft_entity entity, ecs_location at) {
    if (!world->tables.items[at.table].plain || ecs_has_sparse(entity)) {
        release_components(entity, at);
    }
    ecs_swap_remove_row(&world->tables.items[at.table], at, false);
    ecs_record_free(entity);
    world->count--;
    world->version++;
}
