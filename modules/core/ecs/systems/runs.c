// A run spreads rows over the workers. Each job takes its rows a chunk at a time through all the
// run's systems, so a chunk is fetched from memory once.
#include "systems.h"

#include <graft/bits.h>
#include <graft/platform.h>

// A run is cut into jobs by its number of rows alone, so that the order of the events and changes
// that they make does not depend on the thread count.
enum { MIN_JOB_ROWS = 256, CHUNK_ROWS = 2048 };

// A job at work.
typedef struct job {
    const ecs_run *run;
    ecs_worker *worker;
    ecs_walk walk;
} job;

static void walk_chunk(job *work) {
    ecs_chunk_walk(&work->walk);
    if (work->worker->buffer->unchecked) {
        ecs_check_destructions(work->worker->buffer);
    }
}

static void call_system(const gft_function *functions, void *context) {
    job *work = context;
    const bool avx2 = work->run->avx2 && functions[ECS_RUN_AVX2];
    work->walk.kernel = (gft_block_fn)functions[avx2 ? ECS_RUN_AVX2 : ECS_RUN_PORTABLE];
    walk_chunk(work);
}

static void run_task(job *work, uint32_t number, uint64_t spans) {
    const ecs_plan *plan = work->run->plan;
    ecs_task *task = &work->run->tasks[number];
    work->walk.task = work->worker->task = task;
    work->walk.spans = spans;
    work->walk.bindings = plan->bindings.items + plan->first_bindings.items[number];
    work->walk.bindings_end = plan->bindings.items + plan->first_bindings.items[number + 1];
    if (task->visit) {
        walk_chunk(work);
    } else if (!atomic_load_explicit(&task->failed, memory_order_relaxed) &&
               !gft_registry->invoke(task->system, call_system, work)) {
        atomic_store_explicit(&task->failed, true, memory_order_relaxed);
        work->worker->buffer->unchecked = 0;
    }
}

static void run_chunk(job *work) {
    const ecs_run *run = work->run;
    uint64_t spans[ECS_MAX_WAVE], tasks = 0;
    memset(spans, 0, run->task_count * sizeof *spans);
    for (uint32_t i = 0; i < work->walk.chunk.span_count; i++) {
        tasks |= work->walk.chunk.spans[i].tasks;
        for (uint64_t left = work->walk.chunk.spans[i].tasks; left; left &= left - 1) {
            spans[gft_lowest_bit(left)] |= (uint64_t)1 << i;
        }
    }
    for (uint64_t moment = run->timed ? gft_platform->now() : 0; tasks; tasks &= tasks - 1) {
        const uint32_t task = gft_lowest_bit(tasks);
        run_task(work, task, spans[task]);
        if (run->timed) {
            const uint64_t later = gft_platform->now();
            atomic_fetch_add_explicit(&run->tasks[task].nanoseconds, later - moment,
                                      memory_order_relaxed);
            moment = later;
        }
    }
}

static ecs_chunk_rows chunk_from(const ecs_run *run, uint32_t begin, uint32_t job_end) {
    const uint32_t rows = run->task_count > 1 ? CHUNK_ROWS : ECS_MAX_CHUNK_ROWS;
    return ecs_plan_chunk(run->plan, begin, job_end - begin > rows ? begin + rows : job_end);
}

static void run_job(gft_range range, void *context) {
    const ecs_run *run = context;
    job work = {.run = run, .worker = &run->workers[range.worker], .walk.block.dt = run->dt};
    work.worker->buffer = &world->buffers[range.block];
    ecs_prefetcher ahead;
    ahead.slices = run->task_count * CHUNK_ROWS / ECS_SLICE_ROWS;
    for (ecs_chunk_rows next = chunk_from(run, range.begin, range.end);
         work.walk.chunk.end < range.end;) {
        work.walk.chunk = next;
        ahead.count = 0;
        if (next.end < range.end) {
            next = chunk_from(run, next.end, range.end);
            if (run->task_count > 1) {
                ecs_chunk_prefetch(&next, run->plan, &ahead);
            }
        }
        work.walk.ahead = ahead.count ? &ahead : NULL;
        run_chunk(&work);
    }
}

// What a run writes is hidden from the views meanwhile, so that looking it up can be checked.
static void note_writes(const ecs_task *tasks, uint32_t count, bool begins) {
    world->run_number += begins;
    for (const ecs_task *task = tasks; task < tasks + count; task++) {
        for (uint32_t i = 0; i < task->query->term_count; i++) {
            const ecs_term term = task->query->terms[i];
            if (ecs_term_writes(term)) {
                ecs_component *component = ecs_component_at(term.component);
                component->written_in = world->run_number;
                if (component->view) {
                    component->view->shown.count = begins ? 0 : component->view->capacity;
                }
            }
        }
    }
}

// A page's stamp is shared by rows that different jobs would take, so what such a filter sees would
// depend on the threads.
static bool filters_own_sparse_writes(const ecs_query *query) {
    return (query->changed & query->sparse) && (query->stamped & query->sparse);
}

static bool run_jobs(ecs_run *run) {
    const uint32_t rows = run->plan->rows;
    run->serial |= filters_own_sparse_writes(run->tasks->query);
    const uint32_t share = ((rows - 1) / (ECS_MAX_JOBS * MIN_JOB_ROWS) + 1) * MIN_JOB_ROWS;
    const uint32_t job_rows = run->serial ? rows : share;
    ecs_worker workers[GFT_MAX_THREADS];
    run->avx2 = gft_platform->has_avx2();
    run->dt = gft_frame->time()->dt;
    run->job_count = (rows - 1) / job_rows + 1;
    run->workers = workers;
    note_writes(run->tasks, run->task_count, true);
    ecs_views_open();
    world->run = run;
    ecs_defer_begin();
    const bool returned = gft_jobs->parallel_for(rows, job_rows, run_job, run);
    ecs_defer_end();
    world->run = NULL;
    run->workers = NULL;
    note_writes(run->tasks, run->task_count, false);
    return returned;
}

bool ecs_execute(ecs_run *run) {
    if (!ecs_plan_update(run->plan, run->tasks, run->task_count)) {
        gft_log_error("out of memory for running a system");
        return false;
    }
    if (run->plan->rows == 0) {
        return true;
    }
    // A task with CHANGED terms runs alone.
    const bool returned =
        !ecs_query_may_yield(run->tasks->query, run->tasks->since) || run_jobs(run);
    // The run's own writes come before this moment, and what it deferred after.
    for (uint32_t i = 0; i < run->task_count; i++) {
        run->tasks[i].since = world->clock;
    }
    world->clock++;
    ecs_apply_buffers(run->job_count);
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
        .query = found, .since = ecs_moment_of(since), .visit = visit, .context = context};
    const bool returned =
        ecs_execute(&(ecs_run){.tasks = &task, .task_count = 1, .plan = &found->plan});
    if (task.refused) {
        ecs_report_refusal("given to parallel_each", ecs_caller(), task.refused);
    }
    return returned;
}
