// The third layer: queries, and the runs that take systems over their rows. Each of its files calls
// only those that stand above it here.
#ifndef ECS_SYSTEMS_H
#define ECS_SYSTEMS_H

#include "../changes/changes.h"
#include "prefetch.h"

enum { ECS_MAX_WAVE = 64 };
// The places of a system's two functions in its registration.
enum { ECS_RUN_PORTABLE, ECS_RUN_AVX2 };

// blocks.c

// Sets the block's types and singletons, and clears its other columns. False if a singleton is
// missing.
bool ecs_block_begin(gft_block *block, const ecs_query *query);
// Fills the block with the first rows that match from `*row` up to `end`, stamps what it lets be
// written, and moves `*row` past them. False if there are none.
bool ecs_block_fill(gft_block *block, const ecs_query *query, const ecs_table *table, uint32_t *row,
                    uint32_t end);
// False if the query has CHANGED terms, and no row can match them.
bool ecs_query_may_yield(const ecs_query *query, uint64_t since);
bool ecs_query_next(gft_query handle, gft_block *block);

// plans.c

// The part of a run's rows that a job takes through all the tasks before it goes on. It has at most
// 64 spans.
typedef struct ecs_chunk_rows {
    uint32_t begin;
    uint32_t end;
    const ecs_span *spans; // from the first that ends after `begin`
    uint32_t span_count;
    uint64_t sliced; // a bit for each span that is not simply one block
} ecs_chunk_rows;

enum { ECS_MAX_CHUNK_ROWS = 64 * ECS_GROUP };

void ecs_plan_init(ecs_plan *plan);
// Brings the plan of these tasks up to date. False when memory runs out.
bool ecs_plan_update(ecs_plan *plan, const ecs_task *tasks, uint32_t count);
ecs_chunk_rows ecs_plan_chunk(const ecs_plan *plan, uint32_t begin, uint32_t end);

// chunks.c

// One task's turn on one chunk.
typedef struct ecs_walk {
    ecs_chunk_rows chunk;
    ecs_prefetcher *ahead; // or NULL
    const ecs_task *task;
    uint64_t spans; // a bit for each of the chunk's that the task matches
    const ecs_binding *bindings;
    const ecs_binding *bindings_end;
    gft_block_fn kernel; // NULL to call the task's `visit`
    bool stamps;
    gft_block block; // has the run's `dt`
} ecs_walk;

void ecs_chunk_walk(ecs_walk *walk);
// Adds the columns that the plan's tasks use in the chunk's first span.
void ecs_chunk_prefetch(const ecs_chunk_rows *chunk, const ecs_plan *plan, ecs_prefetcher *ahead);

// queries.c

gft_query ecs_query_make(const gft_term *terms, uint32_t count);
gft_entity_list ecs_having(const gft_type *type, void *owner);
// Their frame memory is about to go. The map keeps its room, so that a steady frame takes none.
void ecs_forget_listings(void);
bool ecs_removed(const gft_type *type, uint64_t since, gft_entity_list *list);

// runs.c

// Runs the tasks together, and then what they deferred. The caller fills in the run up to `timed`.
// False if a job did not return normally.
bool ecs_execute(ecs_run *run);
bool ecs_parallel_each(gft_query query, uint64_t since, gft_block_visit_fn visit, void *context);
void ecs_report_refusal(const char *system, const char *module, const char *action);

// schedule.c and systems.c

void ecs_schedule_update(void);
void ecs_system_add(const gft_system *desc);
// Runs the systems of the present phase.
void ecs_systems_run(void);
bool ecs_system_at(uint32_t index, gft_system_info *info);

#endif
