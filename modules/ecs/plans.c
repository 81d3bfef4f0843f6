// Numbers a query's rows in one sequence, so that any range of them can be given to a worker.
#include "world.h"

// Each table begins at a multiple of this. Ranges do too, so two workers never write to one cache
// line.
enum { ROW_GROUP = ECS_COLUMN_ALIGNMENT };

bool ecs_plan_update(ecs_query *query) {
    ecs_plan *plan = &query->plan;
    if (plan->version == world->version) {
        return true;
    }
    if (!gft_array_reserve(&plan->spans, query->tables.count) ||
        !gft_array_reserve(&plan->starts, (size_t)query->tables.count * query->term_count)) {
        return false;
    }
    plan->version = world->version;
    plan->rows = plan->spans.count = plan->starts.count = 0;
    for (gft_block block = {0}; ecs_query_advance(query, &block);) {
        plan->spans.items[plan->spans.count++] =
            (ecs_span){block.entities, plan->rows, block.count};
        plan->rows += (block.count + ROW_GROUP - 1) / ROW_GROUP * ROW_GROUP;
        for (uint32_t term = 0; term < query->term_count; term++) {
            plan->starts.items[plan->starts.count++].data = block.columns[term];
        }
    }
    return true;
}

static uint32_t span_holding(const ecs_plan *plan, uint32_t row) {
    uint32_t low = 0;
    for (uint32_t high = plan->spans.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (plan->spans.items[middle].first <= row) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

void ecs_plan_walk(const ecs_query *query, uint32_t begin, uint32_t end, float dt,
                   gft_block_visit_fn visit, void *context) {
    const ecs_plan *plan = &query->plan;
    gft_block block = {.dt = dt};
    ecs_block_set_types(&block, query);
    for (uint32_t i = span_holding(plan, begin);
         i < plan->spans.count && plan->spans.items[i].first < end; i++) {
        const ecs_span span = plan->spans.items[i];
        const uint32_t skipped = begin > span.first ? begin - span.first : 0;
        const uint32_t reach = end - span.first;
        block.count = (reach < span.count ? reach : span.count) - skipped;
        block.entities = span.entities + skipped;
        for (uint32_t term = 0; term < query->term_count; term++) {
            uint8_t *data = plan->starts.items[i * query->term_count + term].data;
            block.columns[term] = data ? data + (size_t)skipped * block.types[term]->size : NULL;
        }
        visit(&block, context);
    }
}
