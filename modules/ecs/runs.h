// Queries, and the runs that take systems over their rows.
#ifndef ECS_RUNS_H
#define ECS_RUNS_H

#include "changes.h"
#include "lookahead.h"

// queries.c

gft_query ecs_query_make(const gft_term *terms, uint32_t count);
// NULL for a null or unknown handle.
ecs_query *ecs_query_get(gft_query handle);
// Offers the newest table to every query. If memory runs out, none keeps it.
bool ecs_queries_admit(void);
// Works out the masks again, after a component has been watched.
void ecs_queries_review(void);
// Makes room for every table in the queries that name the component, and later matches them again.
bool ecs_queries_reserve(uint32_t component);
void ecs_queries_rematch(uint32_t component);

static inline bool ecs_term_writes(ecs_term term) {
    return term.access == GFT_ACCESS_WRITE || term.access == GFT_ACCESS_MAYBE_WRITE;
}

static inline bool ecs_term_has_column(ecs_term term) {
    return ecs_term_writes(term) || term.access == GFT_ACCESS_READ ||
           term.access == GFT_ACCESS_MAYBE_READ;
}

static inline bool ecs_term_is_required(ecs_term term) {
    return term.access == GFT_ACCESS_READ || term.access == GFT_ACCESS_WRITE ||
           term.access == GFT_ACCESS_WITH || term.access == GFT_ACCESS_CHANGED;
}

// blocks.c

// Sets the block's types and singletons. False if a singleton is missing.
bool ecs_block_begin(gft_block *block, const ecs_query *query);
// Fills the block with the first rows that match from `*row` up to `end`, stamps what it lets be
// written, and moves `*row` past them. False if there are none.
bool ecs_block_fill(gft_block *block, const ecs_query *query, const ecs_table *table, uint32_t *row,
                    uint32_t end);
bool ecs_query_next(gft_query handle, gft_block *block);

// runs.c

// A system, or a function given to parallel_each, within a run.
typedef struct ecs_member {
    const ecs_query *query;
    ecs_plan *plan;
    uint64_t since;
    gft_registration system;
    gft_block_visit_fn visit;
    void *context;
    _Atomic uint64_t nanoseconds;
    _Atomic(const char *) refused;    // a call that it made and may not
    _Atomic(const char *) undeclared; // a component that it looked up while another wrote it
    atomic_bool failed;
} ecs_member;

// What a worker is doing.
typedef struct ecs_seat {
    _Alignas(ECS_COLUMN_ALIGNMENT) ecs_member *member;
    uint32_t lane;
} ecs_seat;

enum { ECS_MAX_WAVE = 64 };
enum { ECS_RUN_PORTABLE, ECS_RUN_AVX2 };

struct ecs_run {
    ecs_member *members;
    uint32_t member_count;
    bool serial;
    bool avx2;
    float dt;
    uint32_t lane_count;
    uint32_t chunk_rows;
    ecs_seat *seats; // by worker
};

// Runs the members together, and then what they deferred. False if a job did not return normally.
bool ecs_execute(ecs_member *members, uint32_t count, bool serial);
bool ecs_parallel_each(gft_query query, uint64_t since, gft_block_visit_fn visit, void *context);
// NULL unless this thread is in a run.
ecs_seat *ecs_own_seat(void);
void ecs_report_refusal(const char *system, const char *module, const char *action);

// plans.c

// Brings the members' plans up to date, in one numbering. False when memory runs out.
bool ecs_plans_update(ecs_member *members, uint32_t count);
// Visits the member's rows from `begin` up to `end`, with `kernel` or else with its `visit`.
// `ahead` may be NULL.
void ecs_plan_walk(const ecs_member *member, uint32_t begin, uint32_t end, gft_block_fn kernel,
                   ecs_lookahead *ahead);
// Adds the columns of those rows, as far as they lie in one table.
void ecs_plan_foresee(const ecs_member *member, uint32_t begin, uint32_t end, ecs_lookahead *ahead);
bool ecs_plan_touches(const ecs_plan *plan, uint32_t begin, uint32_t end);

// schedule.c and systems.c

void ecs_schedule_update(void);
void ecs_system_add(const gft_system *desc);
// Runs the systems of the present phase.
void ecs_systems_run(void);
bool ecs_system_at(uint32_t index, gft_system_info *info);

#endif
