// The inline steps from which changes to one entity are made, so that the usual ones call nothing.
#ifndef ECS_ROWS_H
#define ECS_ROWS_H
#include "changes.h"

GFT_INLINE bool ecs_locate_for(const char *action, gft_entity entity, ecs_location *at) {
    if (ecs_locate(entity, at)) {
        return true;
    }
    ecs_report_stale(action, entity);
    return false;
}

GFT_INLINE bool ecs_has_room(ecs_table *table) {
    return table->count < table->capacity || ecs_table_grow(table, 1);
}

// In this file, the argument `simple` is a compile-time constant. True promises that the tables are
// `simple` (see ecs_table), and the inlined code then calls no function.
GFT_INLINE void ecs_copy_in(uint8_t *to, const uint8_t *from, uint32_t size, bool simple) {
    if (simple) {
        ecs_copy_small(to, from, size);
    } else {
        ecs_copy(to, from, size);
    }
}

// Fills a row, whose values have been moved or released, with the table's last.
GFT_INLINE void ecs_swap_remove_row(ecs_table *table, ecs_location at, bool simple) {
    const uint32_t last = --table->count;
    if (at.row == last) {
        return;
    }
    const gft_entity moved = ecs_table_entities(table)[last];
    ecs_table_entities(table)[at.row] = moved;
    world->records.items[moved.index] =
        ecs_pack((ecs_location){moved.generation, at.table, at.row});
    const ecs_column *column = table->columns.items;
    for (uint32_t left = table->columns.count; left; left--, column++) {
        ecs_copy_in(ecs_value(column, at.row), ecs_value(column, last), column->size, simple);
    }
    if (!simple && !table->plain) {
        ecs_table_stamp_row(table, at.row);
    }
}

static inline void ecs_notify_one(gft_entity entity, uint32_t component, gft_observer_kind change) {
    if (ecs_is_observed(component, change)) {
        ecs_notify(component, change, &entity,
                   ecs_value_at(entity, ecs_record(entity.index), component), 1);
    }
}

// Gives an id that has been taken a row among the owner's entities. On failure the id is freed.
GFT_INLINE bool ecs_place_entity(gft_entity entity, gft_module owner) {
    uint32_t table = world->last_empty_table;
    if (table == ECS_NONE || !gft_same(world->tables.items[table].owner, owner)) {
        table = ecs_table_empty(owner);
    }
    if (table == ECS_NONE || !ecs_has_room(&world->tables.items[table])) {
        gft_log_error("no room for another entity of %s", ecs_caller());
        ecs_record_free(entity);
        return false;
    }
    ecs_append_row(&world->tables.items[table], table, entity);
    world->count++;
    return true;
}

GFT_INLINE uint32_t ecs_ensure_quickly(const gft_type *type) {
    const uint32_t component = ecs_component_cached(type);
    return component != ECS_NONE ? component : ecs_component_ensure(type);
}

// The table `to` has room.
GFT_INLINE uint8_t *ecs_move_to(gft_entity entity, ecs_location at, uint32_t component, uint32_t to,
                                bool simple) {
    ecs_table *source = &world->tables.items[at.table], *target = &world->tables.items[to];
    const uint32_t row = ecs_append_row(target, to, entity);
    // Both lists of columns are in one order, and differ only in the component.
    const bool gains = target->columns.count > source->columns.count;
    const ecs_column *from = source->columns.items, *into = target->columns.items;
    for (uint32_t left = gains ? source->columns.count : target->columns.count; left; left--) {
        from += from->component == component;
        into += into->component == component;
        ecs_copy_in(ecs_value(into, row), ecs_value(from, at.row), from->size, simple);
        from++;
        into++;
    }
    if (!simple && !target->plain) {
        ecs_table_stamp_row(target, row);
    }
    ecs_swap_remove_row(source, at, simple);
    return gains ? ecs_value(ecs_table_column(target, component), row) : target->entities.data;
}

GFT_INLINE uint8_t *ecs_move_quickly(gft_entity entity, ecs_location at, uint32_t component) {
    const ecs_table *source = &world->tables.items[at.table];
    const ecs_edge edge = source->recent[component % 2];
    if (GFT_LIKELY(edge.component == component && source->simple)) {
        const ecs_table *target = &world->tables.items[edge.table];
        if (GFT_LIKELY(target->simple && target->count < target->capacity)) {
            return ecs_move_to(entity, at, component, edge.table, true);
        }
    }
    return ecs_move(entity, at, component);
}

// Adds the component, and returns its value uninitialised. NULL when memory runs out.
GFT_INLINE uint8_t *ecs_add_unwritten(gft_entity entity, ecs_location at, uint32_t component) {
    ecs_component *entry = ecs_component_at(component);
    if (!entry->sparse) {
        return ecs_move_quickly(entity, at, component);
    }
    const uint32_t page = entity.index / ECS_GROUP;
    if ((page >= entry->pages.count || !entry->pages.items[page].data) &&
        !ecs_sparse_reserve(entry, entity.index)) {
        gft_log_error("out of memory for a %s of %s", entry->type->name, ecs_caller());
        return NULL;
    }
    ecs_sparse_mark(entry, entity.index);
    return ecs_sparse_value(entry, entity.index);
}

GFT_INLINE bool ecs_has_sparse(gft_entity entity) {
    bool has = false;
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        has |= ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index);
    }
    return has;
}

// Destroys an entity that has nothing to release or announce, with no call. False, having done
// nothing, for any other.
GFT_INLINE bool ecs_destroy_simple(gft_entity entity, ecs_location at) {
    if (!GFT_LIKELY(world->tables.items[at.table].simple && !ecs_has_sparse(entity) &&
                    entity.generation < ECS_MAX_GENERATION &&
                    world->free_list.count < world->free_list.capacity)) {
        return false;
    }
    world->free_list.items[world->free_list.count++] = entity.index;
    world->records.items[entity.index] =
        ecs_pack((ecs_location){entity.generation + 1, ECS_FREE, 0});
    world->count--;
    world->version++;
    ecs_swap_remove_row(&world->tables.items[at.table], at, true);
    return true;
}

// Removes the component, if the entity has it. True if observers may have been called.
GFT_INLINE bool ecs_remove_at(gft_entity entity, ecs_location at, const gft_type *type) {
    uint32_t component = ecs_component_cached(type);
    component = component != ECS_NONE ? component : ecs_component_find(type);
    if (!ecs_value_at(entity, at, component)) {
        return false;
    }
    ecs_component *entry = ecs_component_at(component);
    if (type->has_containers || ecs_is_observed(component, GFT_ON_REMOVE)) {
        ecs_remove_observed(entity, at, component);
        return true;
    }
    if (entry->sparse) {
        ecs_sparse_erase(entry, entity.index);
    } else {
        ecs_note_removal(entry, entity);
        ecs_move_quickly(entity, at, component);
    }
    return false;
}

#endif
