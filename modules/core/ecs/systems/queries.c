// Makes queries, and finds those that exist by their terms.
#include "systems.h"

static bool resolve_terms(ecs_query *query, const gft_term *terms, uint32_t count) {
    if (count > GFT_MAX_TERMS) {
        gft_log_error("%s made a query of %u terms, and the most is %d", ecs_caller(), count,
                      GFT_MAX_TERMS);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const ecs_term term = {ecs_component_ensure(*terms[i].type), terms[i].access};
        if (term.component == ECS_NONE) {
            return false;
        }
        if (ecs_term_has_column(term) && !ecs_component_at(term.component)->size) {
            gft_log_error("%s asks for a column of the tag %s, which holds nothing; use `with`",
                          ecs_caller(), (*terms[i].type)->name);
            return false;
        }
        const gft_type *named = ecs_component_at(term.component)->block_type;
        if (!named || named->layout != (*terms[i].type)->layout) {
            ecs_component_choose_block_type(term.component);
        }
        query->terms[i] = term;
    }
    query->term_count = count;
    return true;
}

static bool add_query(ecs_query *draft, uint64_t key) {
    for (uint32_t i = 0; i < draft->term_count; i++) {
        if (draft->terms[i].access == GFT_ACCESS_CHANGED &&
            !ecs_component_track(draft->terms[i].component)) {
            return false;
        }
    }
    uint32_t *entry = ecs_query_match_tables(draft) &&
                              gft_array_reserve(&world->queries, (size_t)world->queries.count + 1)
                          ? gft_map_put(&world->query_by_hash, key)
                          : NULL;
    if (entry) {
        *entry = world->queries.count++;
        ecs_plan_init(&draft->plan);
        world->queries.items[*entry] = *draft;
    }
    return entry != NULL;
}

gft_query ecs_query_make(const gft_term *terms, uint32_t count) {
    ecs_query draft = {.tables.allocator = world->allocator};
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
    if (!add_query(&draft, key)) {
        gft_array_free(&draft.tables);
        gft_log_error("out of memory for a query of %s", ecs_caller());
        return (gft_query){0};
    }
    return (gft_query){world->queries.count - 1, 1};
}

static bool renew_listing(ecs_listing *listing, gft_query query) {
    uint32_t total = 0;
    for (gft_block block = {0}; ecs_query_next(query, &block);) {
        total += block.count;
    }
    if (total > listing->capacity) {
        const uint32_t capacity = total + listing->capacity / 2;
        *listing = (ecs_listing){
            .entities = gft_allocate(gft_memory->frame(), capacity * sizeof(gft_entity), 0)};
        if (!listing->entities) {
            return false;
        }
        listing->capacity = capacity;
    }
    *listing = (ecs_listing){listing->entities, listing->capacity, 0, query.index, world->version};
    for (gft_block block = {0}; total && ecs_query_next(query, &block);) {
        memcpy(listing->entities + listing->count, block.entities,
               block.count * sizeof(gft_entity));
        listing->count += block.count;
    }
    return true;
}

// A loop's owner is its cursor. Another at that address shows that the first has ended, however it
// was left, so an inner loop takes the same memory each time.
gft_entity_list ecs_having(const gft_type *type, void *owner) {
    const gft_query query = ecs_may_define("gft_each")
                                ? ecs_query_make(&(gft_term){&type, GFT_ACCESS_WITH}, 1)
                                : (gft_query){0};
    if (gft_is_null(query)) {
        return (gft_entity_list){0};
    }
    ecs_listing *listing = gft_map_put(&world->listings, (uintptr_t)owner);
    if (!listing || ((listing->version != world->version || listing->query != query.index) &&
                     !renew_listing(listing, query))) {
        gft_log_error("out of memory for a loop of %s over %s", ecs_caller(), type->name);
        return (gft_entity_list){0};
    }
    return (gft_entity_list){listing->entities, listing->count};
}

void ecs_forget_listings(void) {
    for (uint32_t slot = 0; slot < world->listings.capacity; slot++) {
        world->listings.items[slot] = (ecs_listing){0};
    }
}

bool ecs_removed(const gft_type *type, uint64_t since, gft_entity_list *list) {
    *list = (gft_entity_list){0};
    const uint32_t number =
        ecs_may_define("gft_ecs->removed") ? ecs_component_ensure(type) : ECS_NONE;
    if (number == ECS_NONE) {
        return false;
    }
    ecs_component *component = ecs_component_at(number);
    if (component->logs_removals) {
        return !ecs_is_restored_checkpoint(since) && // no keyframe holds the logs
               ecs_removals_since(&component->removals, ecs_moment_of(since), list);
    }
    component->logs_removals = ecs_removals_start(&component->removals);
    ecs_tables_refresh();
    return false;
}
