// Numbers the rows of a run's tables in one sequence, so that a range of it is the same entities
// for every system in the run, and can be given to a worker.
#include "systems.h"

// Returns how many rows there are. Each table begins a group.
static uint32_t number_rows(const ecs_task *tasks, uint32_t count) {
    uint32_t *first_rows = world->first_rows.items;
    memset(first_rows, 0, world->tables.count * sizeof *first_rows);
    for (const ecs_task *task = tasks; task < tasks + count; task++) {
        for (uint32_t i = 0; i < task->query->tables.count; i++) {
            first_rows[task->query->tables.items[i]] = 1;
        }
    }
    uint32_t rows = 0;
    for (uint32_t i = 0; i < world->sorted_tables.count; i++) {
        const uint32_t table = world->sorted_tables.items[i];
        if (first_rows[table]) {
            first_rows[table] = rows;
            rows += (world->tables.items[table].count + ECS_GROUP - 1) / ECS_GROUP * ECS_GROUP;
        }
    }
    return rows;
}

static bool lay_out(ecs_plan *plan, const ecs_query *query) {
    plan->spans.count = plan->starts.count = 0;
    if (!gft_array_reserve(&plan->spans, query->tables.count) ||
        !gft_array_reserve(&plan->starts, (size_t)query->tables.count * query->term_count)) {
        return false;
    }
    for (uint32_t i = 0; i < query->tables.count; i++) {
        const uint32_t index = query->tables.items[i];
        const ecs_table *table = &world->tables.items[index];
        if (!table->count) {
            continue;
        }
        plan->spans.items[plan->spans.count++] = (ecs_span){
            ecs_table_entities(table), index, world->first_rows.items[index], table->count};
        for (const ecs_term *term = query->terms; term < query->terms + query->term_count; term++) {
            plan->starts.items[plan->starts.count++].data =
                ecs_term_has_column(*term) && ecs_table_has(table, term->component)
                    ? ecs_table_column(table, term->component)->data
                    : NULL;
        }
    }
    return true;
}

bool ecs_plans_update(ecs_task *tasks, uint32_t count) {
    bool current = true;
    for (uint32_t i = 0; i < count; i++) {
        current &= tasks[i].plan->version == world->version;
    }
    if (current) {
        return true;
    }
    if (!gft_array_resize(&world->first_rows, (size_t)world->tables.count + 1)) {
        return false;
    }
    const uint32_t rows = number_rows(tasks, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!lay_out(tasks[i].plan, tasks[i].query)) {
            return false;
        }
        tasks[i].plan->rows = rows;
        tasks[i].plan->version = world->version;
    }
    return true;
}

// The first span that ends after the row.
static uint32_t span_from(const ecs_plan *plan, uint32_t row) {
    uint32_t low = 0;
    for (uint32_t high = plan->spans.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (plan->spans.items[middle].first + plan->spans.items[middle].count <= row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool ecs_plan_touches(const ecs_plan *plan, uint32_t begin, uint32_t end) {
    const uint32_t span = span_from(plan, begin);
    return span < plan->spans.count && plan->spans.items[span].first < end;
}

GFT_INLINE void deliver(const ecs_task *task, const gft_block *block, gft_block_fn kernel) {
    if (kernel) {
        kernel(block);
    } else {
        task->visit(block, task->context);
    }
}

static uint32_t rows_before(ecs_span span, uint32_t end) {
    return end - span.first < span.count ? end - span.first : span.count;
}

void ecs_plan_prefetch(const ecs_task *task, uint32_t begin, uint32_t end, ecs_prefetcher *ahead) {
    const ecs_query *query = task->query;
    const ecs_plan *plan = task->plan;
    const uint32_t i = span_from(plan, begin);
    if (i == plan->spans.count || plan->spans.items[i].first > begin) {
        return;
    }
    const ecs_span span = plan->spans.items[i];
    const uint32_t row = begin - span.first;
    const uint32_t stop = rows_before(span, end);
    for (uint32_t term = 0; term < query->term_count; term++) {
        const uint8_t *data = plan->starts.items[i * query->term_count + term].data;
        if (data) {
            const size_t size = ecs_component_at(query->terms[term].component)->size;
            ecs_prefetch_add(ahead, data + row * size, (stop - row) * size);
        }
    }
}

void ecs_plan_walk(const ecs_task *task, uint32_t begin, uint32_t end, gft_block_fn kernel,
                   ecs_prefetcher *ahead) {
    const ecs_query *query = task->query;
    const ecs_plan *plan = task->plan;
    gft_block block = {.dt = world->run->dt, .since = task->since};
    if (!ecs_block_begin(&block, query)) {
        return;
    }
    const bool plain = !(query->sparse | query->changed | query->stamped | query->singletons);
    for (uint32_t i = span_from(plan, begin);
         i < plan->spans.count && plan->spans.items[i].first < end; i++) {
        const ecs_span span = plan->spans.items[i];
        uint32_t row = begin > span.first ? begin - span.first : 0;
        const uint32_t stop = rows_before(span, end);
        if (!plain) {
            while (ecs_block_fill(&block, query, &world->tables.items[span.table], &row, stop)) {
                deliver(task, &block, kernel);
            }
            continue;
        }
        do {
            block.count = stop - row;
            if (ahead) {
                block.count = block.count < ECS_SLICE_ROWS ? block.count : ECS_SLICE_ROWS;
                ecs_prefetch_slice(ahead);
            }
            block.entities = span.entities + row;
            for (uint32_t term = 0; term < query->term_count; term++) {
                uint8_t *data = plan->starts.items[i * query->term_count + term].data;
                block.columns[term] = data ? data + (size_t)row * block.types[term]->size : NULL;
            }
            row += block.count;
            deliver(task, &block, kernel);
        } while (row < stop);
    }
}
