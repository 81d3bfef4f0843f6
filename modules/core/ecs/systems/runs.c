// A run spreads rows over the workers. Each job takes its rows a chunk at a time through all the
// run's systems, so a chunk is fetched from memory once.
#include "systems.h"

#include <graft/platform.h>

// A run is cut into jobs by its number of rows alone, so that the order of the events and changes
// that they make does not depend on the thread count.
enum { MIN_JOB_ROWS = 256, CHUNK_ROWS = 2048 };

typedef struct system_call {
    const ecs_task *task;
    uint32_t begin;
    uint32_t end;
    ecs_prefetcher *ahead;
} system_call;

static void call_system(const gft_function *functions, void *context) {
    const system_call *work = context;
    const bool avx2 = world->run->avx2 && functions[ECS_RUN_AVX2];
    ecs_plan_walk(work->task, work->begin, work->end,
                  (gft_block_fn)functions[avx2 ? ECS_RUN_AVX2 : ECS_RUN_PORTABLE], work->ahead);
}

static void run_task(ecs_task *task, uint32_t begin, uint32_t end, ecs_prefetcher *ahead) {
    system_call work = {task, begin, end, ahead};
    if (task->visit) {
        ecs_plan_walk(task, begin, end, NULL, NULL);
    } else if (!atomic_load_explicit(&task->failed, memory_order_relaxed) &&
               !gft_registry->invoke(task->system, call_system, &work)) {
        atomic_store_explicit(&task->failed, true, memory_order_relaxed);
    }
}

// NULL for the last chunk of a job.
static ecs_prefetcher *plan_prefetch(const ecs_run *run, uint32_t begin, uint32_t job_end,
                                     ecs_prefetcher *ahead) {
    ahead->slices = run->task_count * CHUNK_ROWS / ECS_SLICE_ROWS;
    ahead->count = 0;
    for (uint32_t i = 0; begin < job_end && i < run->task_count; i++) {
        ecs_plan_prefetch(&run->tasks[i], begin,
                          job_end - begin > CHUNK_ROWS ? begin + CHUNK_ROWS : job_end, ahead);
    }
    return ahead->count ? ahead : NULL;
}

// With `chunk_rows` of 0, the run has one task and is timed as a whole, so the clock is not read
// here.
static void run_job(gft_range range, void *context) {
    const ecs_run *run = context;
    ecs_worker *worker_state = &run->workers[range.worker];
    worker_state->buffer = range.block;
    if (!run->chunk_rows) {
        worker_state->task = run->tasks;
        run_task(run->tasks, range.begin, range.end, NULL);
        return;
    }
    uint64_t spent[ECS_MAX_WAVE] = {0};
    uint64_t moment = gft_platform->now();
    for (uint32_t begin = range.begin, end; begin < range.end; begin = end) {
        end = range.end - begin > run->chunk_rows ? begin + run->chunk_rows : range.end;
        ecs_prefetcher room, *ahead = plan_prefetch(run, end, range.end, &room);
        for (uint32_t i = 0; i < run->task_count; i++) {
            worker_state->task = &run->tasks[i];
            if (ecs_plan_touches(worker_state->task->plan, begin, end)) {
                run_task(worker_state->task, begin, end, ahead);
                const uint64_t later = gft_platform->now();
                spent[i] += later - moment;
                moment = later;
            }
        }
    }
    for (uint32_t i = 0; i < run->task_count; i++) {
        atomic_fetch_add_explicit(&run->tasks[i].nanoseconds, spent[i], memory_order_relaxed);
    }
}

static void note_writes(const ecs_task *tasks, uint32_t count) {
    world->run_number++;
    for (const ecs_task *task = tasks; task < tasks + count; task++) {
        for (uint32_t i = 0; i < task->query->term_count; i++) {
            const ecs_term term = task->query->terms[i];
            if (ecs_term_writes(term)) {
                ecs_component_at(term.component)->written_in = world->run_number;
            }
        }
    }
}

// A page's stamp is shared by rows that different jobs would take, so what such a filter sees would
// depend on the threads.
static bool filters_own_sparse_writes(const ecs_query *query) {
    return (query->changed & query->sparse) && (query->stamped & query->sparse);
}

bool ecs_execute(ecs_task *tasks, uint32_t count, bool serial) {
    if (!ecs_plans_update(tasks, count)) {
        gft_log_error("out of memory for running a system");
        return false;
    }
    const uint32_t rows = tasks->plan->rows;
    if (rows == 0) {
        return true;
    }
    serial |= filters_own_sparse_writes(tasks->query);
    const uint32_t share = ((rows - 1) / (ECS_MAX_JOBS * MIN_JOB_ROWS) + 1) * MIN_JOB_ROWS;
    const uint32_t job_rows = serial ? rows : share;
    const bool timed_whole = count == 1 && (tasks->visit || gft_jobs->workers() == 1);
    ecs_worker workers[GFT_MAX_THREADS];
    ecs_run run = {.tasks = tasks,
                   .task_count = count,
                   .serial = serial,
                   .avx2 = gft_platform->has_avx2(),
                   .dt = gft_frame->time()->dt,
                   .job_count = (rows - 1) / job_rows + 1,
                   .chunk_rows = timed_whole  ? 0
                                 : count == 1 ? job_rows
                                              : CHUNK_ROWS,
                   .workers = workers};
    note_writes(tasks, count);
    const uint64_t start = gft_platform->now();
    world->run = &run;
    ecs_defer_begin();
    const bool returned = gft_jobs->parallel_for(rows, job_rows, run_job, &run);
    ecs_defer_end();
    world->run = NULL;
    if (timed_whole) {
        tasks->nanoseconds = gft_platform->now() - start;
    }
    // The run's own writes come before this moment, and what it deferred after.
    for (uint32_t i = 0; i < count; i++) {
        tasks[i].since = world->clock;
    }
    world->clock++;
    ecs_apply_buffers(run.job_count);
    return returned;
}

void ecs_report_refusal(const char *system, const char *module, const char *action) {
    gft_log_error("the system %s of %s called %s, which cannot be done while a system runs. Post "
                  "an event, and make the call in its listener",
                  system, module, action);
}

bool ecs_parallel_each(gft_query query, uint64_t since, gft_block_visit_fn visit, void *context) {
    ecs_query *found = ecs_may_change("gft_ecs->parallel_each") ? ecs_query_get(query) : NULL;
    if (!found) {
        return false;
    }
    ecs_task task = {
        .query = found, .plan = &found->plan, .since = since, .visit = visit, .context = context};
    const bool returned = ecs_execute(&task, 1, false);
    if (task.refused) {
        ecs_report_refusal("given to parallel_each", ecs_caller(), task.refused);
    }
    return returned;
}
