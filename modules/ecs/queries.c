// Queries, each with the list of tables that match it, and the blocks that they yield.
#include "world.h"

static bool matches(const ecs_query *query, const ecs_table *table) {
    for (uint32_t i = 0; i < query->term_count; i++) {
        const bool present = ecs_table_has(table, query->terms[i].component);
        if (present == (query->terms[i].access == GFT_ACCESS_WITHOUT)) {
            return false;
        }
    }
    return true;
}

static bool offer(ecs_query *query, uint32_t table) {
    return !matches(query, &world->tables.items[table]) || gft_array_push(&query->tables, table);
}

bool ecs_queries_admit(void) {
    const uint32_t table = world->tables.count - 1;
    uint32_t offered = 0;
    while (offered < world->queries.count && offer(&world->queries.items[offered], table)) {
        offered++;
    }
    if (offered == world->queries.count) {
        return true;
    }
    for (uint32_t i = 0; i < offered; i++) {
        ecs_query *query = &world->queries.items[i];
        if (matches(query, &world->tables.items[table])) {
            query->tables.count--;
        }
    }
    return false;
}

static bool resolve_terms(ecs_query *query, const gft_term *terms, uint32_t count) {
    if (count > GFT_MAX_TERMS) {
        gft_log_error("%s made a query of %u terms, and the most is %d", ecs_caller(), count,
                      GFT_MAX_TERMS);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        query->terms[i] = (ecs_term){ecs_component_claim(*terms[i].type), terms[i].access};
        if (query->terms[i].component == ECS_NONE) {
            return false;
        }
    }
    query->term_count = count;
    return true;
}

static bool enlist(ecs_query *draft, uint64_t key) {
    for (uint32_t table = 0; table < world->tables.count; table++) {
        if (!offer(draft, table)) {
            return false;
        }
    }
    uint32_t *entry = gft_array_reserve(&world->queries, (size_t)world->queries.count + 1)
                          ? gft_map_put(&world->query_by_hash, key)
                          : NULL;
    if (entry) {
        *entry = world->queries.count++;
        world->queries.items[*entry] = *draft;
    }
    return entry != NULL;
}

gft_query ecs_query_make(const gft_term *terms, uint32_t count) {
    ecs_query draft = {
        .tables.allocator = world->allocator,
        .plan = {.spans.allocator = world->allocator, .starts.allocator = world->allocator}};
    if (!ecs_may_define("gft_ecs->query") || !resolve_terms(&draft, terms, count)) {
        return (gft_query){0};
    }
    const size_t size = count * sizeof(ecs_term);
    uint64_t key = gft_hash_bytes(draft.terms, size);
    for (const uint32_t *found; (found = gft_map_get(&world->query_by_hash, key)); key++) {
        const ecs_query *known = &world->queries.items[*found];
        if (known->term_count == count && memcmp(known->terms, draft.terms, size) == 0) {
            return (gft_query){*found, 1};
        }
    }
    if (!enlist(&draft, key)) {
        gft_array_free(&draft.tables);
        gft_log_error("out of memory for a query of %s", ecs_caller());
        return (gft_query){0};
    }
    return (gft_query){world->queries.count - 1, 1};
}

ecs_query *ecs_query_get(gft_query handle) {
    return handle.generation == 1 && handle.index < world->queries.count
               ? &world->queries.items[handle.index]
               : NULL;
}

void ecs_block_set_types(gft_block *block, const ecs_query *query) {
    for (uint32_t i = 0; i < query->term_count; i++) {
        block->types[i] = world->components.items[query->terms[i].component].type;
    }
}

static void set_rows(gft_block *block, const ecs_query *query, const ecs_table *table) {
    block->count = table->count;
    block->entities = ecs_table_entities(table);
    for (uint32_t i = 0; i < query->term_count; i++) {
        const ecs_term term = query->terms[i];
        const bool has_data = term.access == GFT_ACCESS_READ || term.access == GFT_ACCESS_WRITE;
        const ecs_column *column = has_data ? ecs_table_column(table, term.component) : NULL;
        block->columns[i] = column ? column->data : NULL;
    }
}

bool ecs_query_advance(const ecs_query *query, gft_block *block) {
    while (block->cursor < query->tables.count) {
        const ecs_table *table = &world->tables.items[query->tables.items[block->cursor++]];
        if (table->count) {
            ecs_block_set_types(block, query);
            set_rows(block, query, table);
            return true;
        }
    }
    return false;
}

bool ecs_query_next(gft_query handle, gft_block *block) {
    const ecs_query *query = ecs_query_get(handle);
    return query && ecs_query_advance(query, block);
}
