// What the calls that change one entity share.
#ifndef ECS_ROWS_H
#define ECS_ROWS_H

#include "changes.h"

// Defers a change that has no value. For an ECS_ADD it returns the value that will be added.
void *ecs_defer_simply(ecs_action action, gft_entity entity, const gft_type *type);

GFT_INLINE bool ecs_locate_for(const char *action, gft_entity entity, ecs_place *at) {
    if (ecs_locate(entity, at)) {
        return true;
    }
    ecs_report_stale(action, entity);
    return false;
}

GFT_INLINE bool ecs_has_room(ecs_table *table) {
    return table->count < table->capacity || ecs_table_grow(table, 1);
}

// In this file, `simple` is a constant which says that the tables are known to be so, and then
// nothing is called.
GFT_INLINE void ecs_copy_in(uint8_t *to, const uint8_t *from, uint32_t size, bool simple) {
    if (simple) {
        ecs_copy_small(to, from, size);
    } else {
        ecs_copy(to, from, size);
    }
}

// Fills a row, whose values have been moved or released, with the table's last.
GFT_INLINE void ecs_close_row(ecs_table *table, ecs_place at, bool simple) {
    const uint32_t last = --table->count;
    if (at.row == last) {
        return;
    }
    const gft_entity moved = ecs_table_entities(table)[last];
    ecs_table_entities(table)[at.row] = moved;
    world->records.items[moved.index] = ecs_pack((ecs_place){moved.generation, at.table, at.row});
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

#endif
