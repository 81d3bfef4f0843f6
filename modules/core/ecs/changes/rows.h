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

// Shortens the table by one, and has its last entity take the row at `at`. Returns the row that
// entity had, whose values are the caller's to move.
GFT_INLINE uint32_t ecs_vacate_row(ecs_table *table, ecs_location at) {
    const uint32_t last = --table->count;
    table->has_lost_rows = true;
    if (at.row != last) {
        const gft_entity moved = ecs_table_entities(table)[last];
        ecs_table_entities(table)[at.row] = moved;
        world->records.items[moved.index] =
            ecs_pack((ecs_location){moved.generation, at.table, at.row});
    }
    return last;
}

GFT_INLINE void ecs_copy_value(const ecs_column *to, size_t to_row, const ecs_column *from,
                               size_t from_row) {
    const size_t size = from->size;
    ecs_stamp *stamps = to->stamps;
    ecs_copy(to->data + to_row * size, from->data + from_row * size, size);
    ecs_row_stamp_alone(stamps, to_row);
}

// Fills a row, whose values have been moved or released, with the table's last.
GFT_INLINE void ecs_swap_remove_row(ecs_table *table, ecs_location at) {
    const uint32_t last = ecs_vacate_row(table, at);
    if (at.row == last) {
        return;
    }
    const ecs_column *column = table->columns.items;
    for (uint32_t left = table->columns.count; left; left--, column++) {
        ecs_copy(ecs_value(column, at.row), ecs_value(column, last), column->size);
    }
    for (uint32_t i = 0; table->stamped && i < table->columns.count; i++) {
        ecs_row_stamp_alone(table->columns.items[i].stamps, at.row);
    }
}

static inline void ecs_notify_one(gft_entity entity, uint32_t component, gft_observer_kind change) {
    if (ecs_is_observed(component, change)) {
        ecs_notify(component, change, &entity,
                   ecs_value_at(entity, ecs_record(entity.index), component), 1);
    }
}

// As ecs_table_empty, with no call for the owner of the call before.
GFT_INLINE uint32_t ecs_table_of_owner(gft_module owner) {
    const uint32_t last = world->last_empty_table;
    return last != ECS_NONE &&
                   gft_handle_key(world->tables.items[last].owner) == gft_handle_key(owner)
               ? last
               : ecs_table_empty(owner);
}

// Gives an id that has been taken a row among the owner's entities. On failure the id is freed.
GFT_INLINE bool ecs_place_entity(gft_entity entity, gft_module owner) {
    const uint32_t table = ecs_table_of_owner(owner);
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

// Adds the component, and returns its value uninitialised. NULL when memory runs out.
GFT_INLINE uint8_t *ecs_add_unwritten(gft_entity entity, ecs_location at, uint32_t component) {
    ecs_component *entry = ecs_component_at(component);
    if (!entry->sparse) {
        return ecs_move(entity, at, component);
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

GFT_INLINE bool ecs_has_more_than_a_row(gft_entity entity) {
    return (world->sparse.count | world->linked.words.count) != 0 &&
           (ecs_has_sparse(entity) || ecs_is_linked(entity));
}

// Destroys an entity that has nothing to release or announce, with no call. False, having done
// nothing, for any other.
GFT_INLINE bool ecs_destroy_simple(gft_entity entity, ecs_location at) {
    if (!GFT_LIKELY(world->tables.items[at.table].plain && !ecs_has_more_than_a_row(entity) &&
                    entity.generation < ECS_MAX_GENERATION &&
                    world->free_list.count < world->free_list.capacity)) {
        return false;
    }
    world->free_list.items[world->free_list.count++] = entity.index;
    world->records.items[entity.index] =
        ecs_pack((ecs_location){entity.generation + 1, ECS_FREE, 0});
    world->count--;
    world->version++;
    ecs_swap_remove_row(&world->tables.items[at.table], at);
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
        ecs_sparse_erase(entry, entity);
    } else {
        ecs_note_removal(entry, entity);
        ecs_move(entity, at, component);
    }
    return false;
}

#endif
