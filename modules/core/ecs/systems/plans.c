// Numbers the rows of a run's tables in one sequence, so that a range of it is the same entities
// for every system in the run, and can be given to a worker.
#include "systems.h"

void ecs_plan_init(ecs_plan *plan) {
    plan->components.allocator = plan->bindings.allocator = world->allocator;
    plan->first_bindings.allocator = plan->matches.allocator = world->allocator;
    plan->starts.allocator = plan->spans.allocator = world->allocator;
}

static bool bind_term(ecs_plan *plan, const ecs_query *query, uint32_t term) {
    const uint32_t component = query->terms[term].component;
    uint32_t known = 0;
    while (known < plan->components.count && plan->components.items[known] != component) {
        known++;
    }
    const ecs_binding binding = {term, 1 + known, ecs_component_at(component)->size,
                                 query->stamped >> term & 1};
    return (known < plan->components.count || gft_array_push(&plan->components, component)) &&
           gft_array_push(&plan->bindings, binding);
}

static bool bind_terms(ecs_plan *plan, const ecs_task *tasks, uint32_t count) {
    plan->components.count = plan->bindings.count = plan->first_bindings.count = 0;
    bool bound = gft_array_reserve(&plan->bindings, 1) && gft_array_push(&plan->first_bindings, 0);
    for (const ecs_task *task = tasks; bound && task < tasks + count; task++) {
        for (uint32_t term = 0; bound && term < task->query->term_count; term++) {
            bound = !ecs_term_has_column(task->query->terms[term]) ||
                    bind_term(plan, task->query, term);
        }
        bound = bound && gft_array_push(&plan->first_bindings, plan->bindings.count);
    }
    return bound;
}

static bool match_tables(ecs_plan *plan, const ecs_task *tasks, uint32_t count) {
    world->task_masks.count = plan->matches.count = 0;
    if (!gft_array_resize(&world->task_masks, world->tables.count)) {
        return false;
    }
    for (uint32_t task = 0; task < count; task++) {
        const ecs_query *query = tasks[task].query;
        for (uint32_t i = 0; i < query->tables.count; i++) {
            world->task_masks.items[query->tables.items[i]] |= (uint64_t)1 << task;
        }
    }
    for (uint32_t i = 0; i < world->sorted_tables.count; i++) {
        const uint32_t table = world->sorted_tables.items[i];
        const ecs_match match = {world->task_masks.items[table], table};
        if (match.tasks && !gft_array_push(&plan->matches, match)) {
            return false;
        }
    }
    return gft_array_reserve(&plan->spans, plan->matches.count);
}

static bool find_columns(ecs_plan *plan) {
    if (!gft_array_resize(&plan->starts,
                          plan->matches.count * (1 + (size_t)plan->components.count))) {
        return false;
    }
    ecs_column_start *start = plan->starts.items;
    for (uint32_t i = 0; i < plan->matches.count; i++) {
        const ecs_table *table = &world->tables.items[plan->matches.items[i].table];
        *start++ = (ecs_column_start){table->entities.data, NULL};
        for (uint32_t c = 0; c < plan->components.count; c++) {
            const uint32_t component = plan->components.items[c];
            const ecs_column *column =
                ecs_table_has(table, component) ? ecs_table_column(table, component) : NULL;
            *start++ =
                column ? (ecs_column_start){column->data, column->stamps} : (ecs_column_start){0};
        }
    }
    return true;
}

// Each table begins a group.
static void number_rows(ecs_plan *plan) {
    uint32_t rows = 0, spans = 0;
    for (uint32_t i = 0; i < plan->matches.count; i++) {
        const ecs_match match = plan->matches.items[i];
        const uint32_t count = world->tables.items[match.table].count;
        const ecs_column_start *starts =
            &plan->starts.items[i * (1 + (size_t)plan->components.count)];
        plan->spans.items[spans] = (ecs_span){match.tasks, starts, match.table, rows, count};
        spans += count != 0;
        rows += (count + ECS_GROUP - 1) / ECS_GROUP * ECS_GROUP;
    }
    plan->spans.count = spans;
    plan->rows = rows;
}

bool ecs_plan_update(ecs_plan *plan, const ecs_task *tasks, uint32_t count) {
    if (plan->laid_out != world->layout_version) {
        if (!bind_terms(plan, tasks, count) || !match_tables(plan, tasks, count) ||
            !find_columns(plan)) {
            return false;
        }
        plan->laid_out = world->layout_version;
        plan->numbered = 0;
    }
    if (plan->numbered != world->version) {
        number_rows(plan);
        plan->numbered = world->version;
    }
    return true;
}

ecs_chunk_rows ecs_plan_chunk(const ecs_plan *plan, uint32_t begin, uint32_t end) {
    const ecs_span *first = plan->spans.items;
    for (uint32_t left = plan->spans.count; left > 1; left -= left / 2) {
        first += first[left / 2].first <= begin ? left / 2 : 0;
    }
    ecs_chunk_rows chunk = {begin, end, first, 0, 0};
    const ecs_span *const limit = plan->spans.items + plan->spans.count;
    for (const ecs_span *span = first; span < limit && span->first < end; span++) {
        const bool is_sliced =
            span->first < begin || span->first + span->count > end || span->count >= ECS_SLICE_ROWS;
        chunk.sliced |= (uint64_t)is_sliced << chunk.span_count++;
    }
    return chunk;
}
