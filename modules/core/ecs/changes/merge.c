// Merges the deferred changes of one entity into one move between tables.
//
// Only commands that follow each other directly are merged, and none that is observed. The tables
// between them would each have gained a last row and lost it again, so the world ends exactly as if
// they had been carried out one by one, the order of its rows included.
#include "buffers.h"
#include "rows.h"

// The table that the command leads to from `table`; ECS_NONE if it must be carried out alone.
GFT_INLINE uint32_t table_after(const ecs_command *command, const ecs_table *source,
                                uint32_t table) {
    const uint32_t number =
        command->action <= ECS_REMOVE ? ecs_component_cached(command->type) : ECS_NONE;
    if (number == ECS_NONE || ecs_component_at(number)->observed ||
        ecs_component_at(number)->sparse) {
        return ECS_NONE;
    }
    const ecs_link link = ecs_table_link(&world->tables.items[table], number);
    const bool has = link.column != 0;
    if (has && command->type->has_containers) {
        return ECS_NONE;
    }
    if (has != (command->action == ECS_REMOVE)) {
        return table;
    }
    // Undoing an earlier command would leave the entity in a row that it ought to have left.
    return has == (source && ecs_table_has(source, number)) ? link.neighbor - 1 : ECS_NONE;
}

// Follows the entity's commands from `first`, and returns the one that it stops at. `source` is its
// table, or NULL if it has no row yet.
GFT_INLINE const ecs_command *follow(const ecs_command *first, const ecs_command *limit,
                                     gft_entity entity, const ecs_table *source, uint32_t *table) {
    const ecs_command *end = first;
    for (; end < limit && gft_handle_key(end->entity) == gft_handle_key(entity); end++) {
        const uint32_t next = table_after(end, source, *table);
        if (next == ECS_NONE) {
            break;
        }
        *table = next;
    }
    return end;
}

// A value has no column to go to if a later command has removed its component.
GFT_INLINE void write_values(const ecs_command *command, const ecs_command *end,
                             const ecs_table *table, uint32_t row) {
    const uint32_t *components = world->component_by_type.items;
    for (; command < end; command++) {
        const uint32_t component = components[command->type->index] - 1;
        if (command->value && ecs_table_has(table, component)) {
            ecs_write_row(ecs_transfer_to(ecs_table_column(table, component), NULL), row,
                          command->value);
        }
    }
}

// Returns the entity's new row. The table `to` has room.
static uint32_t move_row(gft_entity entity, ecs_location at, uint32_t to) {
    ecs_table *source = &world->tables.items[at.table], *target = &world->tables.items[to];
    const uint32_t row = ecs_append_row(target, to, entity);
    const ecs_column *from = source->columns.items;
    for (uint32_t left = source->columns.count; left; left--, from++) {
        if (ecs_table_has(target, from->component)) {
            ecs_copy_value(ecs_table_column(target, from->component), row, from, at.row);
        } else {
            ecs_note_removal(ecs_component_at(from->component), entity);
        }
    }
    ecs_swap_remove_row(source, at);
    return row;
}

GFT_NOINLINE static const ecs_command *merge_changes(const ecs_command *first,
                                                     const ecs_command *limit) {
    ecs_location at;
    if (!ecs_locate(first->entity, &at)) {
        return first;
    }
    uint32_t to = at.table;
    const ecs_command *end = follow(first, limit, first->entity, &world->tables.items[to], &to);
    if (to != at.table && !ecs_has_room(&world->tables.items[to])) {
        return first;
    }
    const uint32_t row = to != at.table ? move_row(first->entity, at, to) : at.row;
    write_values(first, end, &world->tables.items[to], row);
    return end;
}

// The entity's first row is in the table that its commands lead to.
static const ecs_command *merge_creation(const ecs_command *creation, const ecs_command *limit) {
    const gft_entity entity = creation->entity;
    world->unplaced--;
    uint32_t to = ecs_table_of_owner(ecs_creator(creation));
    const ecs_command *end = to != ECS_NONE ? follow(creation + 1, limit, entity, NULL, &to) : NULL;
    ecs_table *table = end ? &world->tables.items[to] : NULL;
    if (!end || !ecs_has_room(table)) {
        ecs_place_entity(entity, ecs_creator(creation));
        return creation + 1;
    }
    world->count++;
    write_values(creation + 1, end, table, ecs_append_row(table, to, entity));
    return end;
}

uint32_t ecs_merge_commands(const ecs_command_buffer *buffer, uint32_t limit) {
    const ecs_command *first = &buffer->commands.items[buffer->applied];
    const ecs_command *end = buffer->commands.items + limit;
    if (first->action != ECS_CREATE) {
        return (uint32_t)(merge_changes(first, end) - first);
    }
    return buffer->applied < buffer->placed ? 1 : (uint32_t)(merge_creation(first, end) - first);
}
