// Cuts a table's rows into the blocks that a query yields.
#include "systems.h"

bool ecs_block_begin(gft_block *block, const ecs_query *query) {
    for (uint32_t i = 0; i < query->term_count; i++) {
        const uint32_t component = query->terms[i].component;
        block->types[i] = ecs_component_at(component)->block_type;
        block->columns[i] = NULL;
        if (query->singletons >> i & 1) {
            const gft_entity holder = ecs_singleton_find(component);
            if (gft_is_null(holder)) {
                return false;
            }
            block->columns[i] = ecs_value_at(holder, ecs_record(holder.index), component);
        }
    }
    return true;
}

// Stamp 0 is the whole column's.
static bool stamped_since(const ecs_query *query, const ecs_table *table, uint32_t stamp,
                          uint64_t since) {
    for (uint32_t i = 0, terms = query->changed & ~query->sparse; terms >> i; i++) {
        if (terms >> i & 1) {
            const ecs_stamp *stamps = ecs_table_column(table, query->terms[i].component)->stamps;
            if (!stamps || ecs_stamp_read(&stamps[stamp]) > since) {
                return true;
            }
        }
    }
    return false;
}

static bool any_stamped_since(const ecs_stamp *const *columns, uint32_t count, uint32_t group,
                              uint64_t since) {
    bool stamped = false;
    for (uint32_t i = 0; i < count; i++) {
        stamped |= ecs_stamp_read(&columns[i][1 + group]) > since;
    }
    return stamped;
}

// Moves `row` to the next run of changed groups, and returns its end.
static uint32_t find_changed(const ecs_query *query, const ecs_table *table, uint32_t *row,
                             uint32_t end, uint64_t since) {
    const ecs_stamp *columns[GFT_MAX_TERMS];
    uint32_t count = 0;
    for (uint32_t i = 0, terms = query->changed; terms >> i; i++) {
        if (terms >> i & 1) {
            const ecs_stamp *stamps = ecs_table_column(table, query->terms[i].component)->stamps;
            if (!stamps) {
                return end;
            }
            if (ecs_stamp_read(stamps) > since) {
                columns[count++] = stamps;
            }
        }
    }
    const uint32_t groups = (end - 1) / ECS_GROUP + 1;
    uint32_t first = count ? *row / ECS_GROUP : groups;
    while (first < groups && !any_stamped_since(columns, count, first, since)) {
        first++;
    }
    if (first == groups) {
        return *row = end;
    }
    uint32_t stop = first + 1;
    while (stop < groups && any_stamped_since(columns, count, stop, since)) {
        stop++;
    }
    *row = first * ECS_GROUP > *row ? first * ECS_GROUP : *row;
    return stop < groups ? stop * ECS_GROUP : end;
}

// The sparse terms that give the row a column, or ECS_NONE if the row does not match.
static uint32_t sparse_columns(const ecs_query *query, const ecs_table *table, uint32_t row,
                               uint64_t since) {
    const uint32_t index = ecs_table_entities(table)[row].index;
    uint32_t columns = 0;
    bool changed = !query->changed || stamped_since(query, table, 1 + row / ECS_GROUP, since);
    for (uint32_t i = 0; query->sparse >> i; i++) {
        if (!(query->sparse >> i & 1)) {
            continue;
        }
        const ecs_term term = query->terms[i];
        const ecs_component *component = ecs_component_at(term.component);
        const bool present = ecs_sparse_has(component, index);
        if (present ? term.access == GFT_ACCESS_WITHOUT : ecs_term_is_required(term)) {
            return ECS_NONE;
        }
        columns |= (uint32_t)(present && ecs_term_has_column(term)) << i;
        changed |= term.access == GFT_ACCESS_CHANGED &&
                   ecs_stamp_read(ecs_sparse_stamp(component, index)) > since;
    }
    return changed ? columns : ECS_NONE;
}

// Sparse values lie together only for consecutive indices within a page.
static uint32_t find_sparse(const ecs_query *query, const ecs_table *table, uint32_t *row,
                            uint32_t end, uint64_t since) {
    uint32_t columns = ECS_NONE;
    while (*row < end && (columns = sparse_columns(query, table, *row, since)) == ECS_NONE) {
        ++*row;
    }
    const gft_entity *entities = ecs_table_entities(table);
    uint32_t stop = *row + (*row < end);
    while (stop < end && sparse_columns(query, table, stop, since) == columns &&
           (!columns || (entities[stop].index == entities[stop - 1].index + 1 &&
                         entities[stop].index % ECS_GROUP != 0))) {
        stop++;
    }
    return stop;
}

static void *column_at(const ecs_query *query, uint32_t term, const ecs_table *table,
                       uint32_t begin, uint32_t end) {
    const uint32_t component = query->terms[term].component;
    const bool stamped = query->stamped >> term & 1;
    if (ecs_table_has(table, component)) {
        const ecs_column *column = ecs_table_column(table, component);
        if (stamped) {
            ecs_stamp_rows(column->stamps, begin, end);
            ecs_expose_rows(column->stamps, begin, end);
        }
        return ecs_value(column, begin);
    }
    const uint32_t index = ecs_table_entities(table)[begin].index;
    if (!ecs_sparse_has(ecs_component_at(component), index)) {
        return NULL;
    }
    if (stamped) {
        ecs_stamp_now(ecs_sparse_stamp(ecs_component_at(component), index));
    }
    return ecs_sparse_value(ecs_component_at(component), index);
}

bool ecs_block_fill(gft_block *block, const ecs_query *query, const ecs_table *table, uint32_t *row,
                    uint32_t end) {
    if (query->sparse) {
        end = find_sparse(query, table, row, end, ecs_moment_of(block->since));
    } else if (query->changed && *row < end) {
        end = find_changed(query, table, row, end, ecs_moment_of(block->since));
    }
    if (*row >= end) {
        return false;
    }
    block->count = end - *row;
    block->entities = ecs_table_entities(table) + *row;
    for (uint32_t i = 0; i < query->term_count; i++) {
        if (ecs_term_has_column(query->terms[i])) {
            block->columns[i] = column_at(query, i, table, *row, end);
        }
    }
    *row = end;
    return true;
}

bool ecs_query_may_yield(const ecs_query *query, uint64_t since) {
    bool changed = !query->changed || (query->changed & query->sparse);
    for (uint32_t i = 0; !changed && i < query->tables.count; i++) {
        const ecs_table *table = &world->tables.items[query->tables.items[i]];
        changed = table->count && stamped_since(query, table, 0, since);
    }
    return changed;
}

bool ecs_query_next(gft_query handle, gft_block *block) {
    const ecs_query *query = ecs_query_get(handle);
    if (!query || (block->cursor == 0 && !ecs_block_begin(block, query))) {
        return false;
    }
    uint32_t row = (uint32_t)block->cursor;
    for (uint64_t i = block->cursor >> 32; i < query->tables.count; i++, row = 0) {
        const ecs_table *table = &world->tables.items[query->tables.items[i]];
        if (row < table->count && ecs_block_fill(block, query, table, &row, table->count)) {
            block->cursor = i << 32 | row;
            return true;
        }
    }
    return false;
}
