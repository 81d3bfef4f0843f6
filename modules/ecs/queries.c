// Queries, each with the list of tables that match it.
#include "runs.h"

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

bool ecs_queries_admit(void) {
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

static void review(ecs_query *query) {
    query->sparse = query->changed = query->stamped = query->singletons = 0;
    for (uint32_t i = 0; i < query->term_count; i++) {
        const ecs_term term = query->terms[i];
        const ecs_component *component = ecs_component_at(term.component);
        const bool of_own_entity =
            term.access != GFT_ACCESS_SINGLETON && term.access != GFT_ACCESS_LOOKS_UP;
        query->sparse |= (uint32_t)(component->sparse && of_own_entity) << i;
        query->changed |= (uint32_t)(term.access == GFT_ACCESS_CHANGED) << i;
        query->stamped |= (uint32_t)(component->watched && ecs_term_writes(term)) << i;
        query->singletons |= (uint32_t)(term.access == GFT_ACCESS_SINGLETON) << i;
    }
}

void ecs_queries_review(void) {
    for (uint32_t i = 0; i < world->queries.count; i++) {
        review(&world->queries.items[i]);
    }
}

static bool match_all(ecs_query *query) {
    review(query);
    query->tables.count = 0;
    for (uint32_t i = 0; i < world->ranked.count; i++) {
        const uint32_t table = world->ranked.items[i];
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
            match_all(&world->queries.items[i]);
        }
    }
    world->version++;
}

static bool resolve_terms(ecs_query *query, const gft_term *terms, uint32_t count) {
    if (count > GFT_MAX_TERMS) {
        gft_log_error("%s made a query of %u terms, and the most is %d", ecs_caller(), count,
                      GFT_MAX_TERMS);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const ecs_term term = {ecs_component_claim(*terms[i].type), terms[i].access};
        if (term.component == ECS_NONE) {
            return false;
        }
        if (ecs_term_has_column(term) && !ecs_component_at(term.component)->size) {
            gft_log_error("%s asks for a column of the tag %s, which holds nothing; use `with`",
                          ecs_caller(), (*terms[i].type)->name);
            return false;
        }
        query->terms[i] = term;
    }
    query->term_count = count;
    return true;
}

static bool enlist(ecs_query *draft, uint64_t key) {
    for (uint32_t i = 0; i < draft->term_count; i++) {
        if (draft->terms[i].access == GFT_ACCESS_CHANGED &&
            !ecs_component_watch(draft->terms[i].component)) {
            return false;
        }
    }
    uint32_t *entry =
        match_all(draft) && gft_array_reserve(&world->queries, (size_t)world->queries.count + 1)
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
