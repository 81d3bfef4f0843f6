// The third layer: queries, and the runs that take systems over their rows. Each of its files calls
// only those that stand above it here.
#ifndef ECS_SYSTEMS_H
#define ECS_SYSTEMS_H

#include "../changes/changes.h"
#include "prefetch.h"

enum { ECS_MAX_WAVE = 64 };
// The places of a system's two functions in its registration.
enum { ECS_RUN_PORTABLE, ECS_RUN_AVX2 };

// queries.c

gft_query ecs_query_make(const gft_term *terms, uint32_t count);
bool ecs_removed(const gft_type *type, uint64_t since, gft_entity_list *list);

// blocks.c

// Sets the block's types and singletons. False if a singleton is missing.
bool ecs_block_begin(gft_block *block, const ecs_query *query);
// Fills the block with the first rows that match from `*row` up to `end`, stamps what it lets be
// written, and moves `*row` past them. False if there are none.
bool ecs_block_fill(gft_block *block, const ecs_query *query, const ecs_table *table, uint32_t *row,
                    uint32_t end);
bool ecs_query_next(gft_query handle, gft_block *block);

// plans.c

// Brings the tasks' plans up to date, in one numbering. False when memory runs out.
bool ecs_plans_update(ecs_task *tasks, uint32_t count);
// Visits the task's rows from `begin` up to `end`, with `kernel` or else with its `visit`.
// `ahead` may be NULL.
void ecs_plan_walk(const ecs_task *task, uint32_t begin, uint32_t end, gft_block_fn kernel,
                   ecs_prefetcher *ahead);
// Adds the columns of those rows, as far as they lie in one table.
void ecs_plan_prefetch(const ecs_task *task, uint32_t begin, uint32_t end, ecs_prefetcher *ahead);
bool ecs_plan_touches(const ecs_plan *plan, uint32_t begin, uint32_t end);

// runs.c

// Runs the tasks together, and then what they deferred. False if a job did not return normally.
bool ecs_execute(ecs_task *tasks, uint32_t count, bool serial);
bool ecs_parallel_each(gft_query query, uint64_t since, gft_block_visit_fn visit, void *context);
void ecs_report_refusal(const char *system, const char *module, const char *action);

// schedule.c and systems.c

void ecs_schedule_update(void);
void ecs_system_add(const gft_system *desc);
// Runs the systems of the present phase.
void ecs_systems_run(void);
bool ecs_system_at(uint32_t index, gft_system_info *info);

#endif
