// Keeps each query's list of the tables that match it.
#include "storage.h"

void ecs_table_insert(uint32_t *list, uint32_t *count, uint32_t table) {
    uint32_t low = 0;
    for (uint32_t high = *count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (world->tables.items[list[middle]].sort_key <= world->tables.items[table].sort_key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    memmove(list + low + 1, list + low, (*count - low) * sizeof *list);
    list[low] = table;
    ++*count;
}

static bool matches(const ecs_query *query, const ecs_table *table) {
    for (uint32_t i = 0; i < query->term_count; i++) {
        const ecs_term term = query->terms[i];
        const bool present = ecs_table_has(table, term.component);
        if (query->sparse >> i & 1 ? present
            : present              ? term.access == GFT_ACCESS_WITHOUT
                                   : ecs_term_is_required(term)) {
            return false;
        }
    }
    return true;
}

bool ecs_queries_add_table(void) {
    const ecs_table *table = &gft_array_last(&world->tables);
    for (uint32_t i = 0; i < world->queries.count; i++) {
        ecs_query *query = &world->queries.items[i];
        if (matches(query, table) &&
            !gft_array_reserve(&query->tables, (size_t)query->tables.count + 1)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < world->queries.count; i++) {
        ecs_query *query = &world->queries.items[i];
        if (matches(query, table)) {
            ecs_table_insert(query->tables.items, &query->tables.count, world->tables.count - 1);
        }
    }
    return true;
}

static void refresh_masks(ecs_query *query) {
    query->sparse = query->changed = query->stamped = query->singletons = 0;
    for (uint32_t i = 0; i < query->term_count; i++) {
        const ecs_term term = query->terms[i];
        const ecs_component *component = ecs_component_at(term.component);
        const bool of_own_entity =
            term.access != GFT_ACCESS_SINGLETON && term.access != GFT_ACCESS_LOOKS_UP;
        query->sparse |= (uint32_t)(component->sparse && of_own_entity) << i;
        query->changed |= (uint32_t)(term.access == GFT_ACCESS_CHANGED) << i;
        query->stamped |= (uint32_t)(component->tracked && ecs_term_writes(term)) << i;
        query->singletons |= (uint32_t)(term.access == GFT_ACCESS_SINGLETON) << i;
    }
}

void ecs_queries_refresh(void) {
    for (uint32_t i = 0; i < world->queries.count; i++) {
        refresh_masks(&world->queries.items[i]);
    }
}

bool ecs_query_match_tables(ecs_query *query) {
    refresh_masks(query);
    query->tables.count = 0;
    for (uint32_t i = 0; i < world->sorted_tables.count; i++) {
        const uint32_t table = world->sorted_tables.items[i];
        if (matches(query, &world->tables.items[table]) && !gft_array_push(&query->tables, table)) {
            return false;
        }
    }
    return true;
}

static bool names(const ecs_query *query, uint32_t component) {
    bool named = false;
    for (uint32_t i = 0; i < query->term_count; i++) {
        named |= query->terms[i].component == component;
    }
    return named;
}

bool ecs_queries_reserve(uint32_t component) {
    bool reserved = true;
    for (uint32_t i = 0; reserved && i < world->queries.count; i++) {
        ecs_query *query = &world->queries.items[i];
        reserved =
            !names(query, component) || gft_array_reserve(&query->tables, world->tables.count);
    }
    return reserved;
}

void ecs_queries_rematch(uint32_t component) {
    for (uint32_t i = 0; i < world->queries.count; i++) {
        if (names(&world->queries.items[i], component)) {
            ecs_query_match_tables(&world->queries.items[i]);
        }
    }
    ecs_forget_shortcuts();
    world->version++;
}

ecs_query *ecs_query_get(gft_query handle) {
    return handle.generation == 1 && handle.index < world->queries.count
               ? &world->queries.items[handle.index]
               : NULL;
}
