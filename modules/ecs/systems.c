// Systems, and the runs that spread a query's rows over the workers.
#include "world.h"

#include <graft/jobs.h>
#include <graft/platform.h>
#include <graft/registry.h>

#include <stdatomic.h>

// What is kept beside each system's registration.
GFT_STRUCT(ecs_system,
    (gft_query, query),
    (bool, every_frame),
    (bool, serial),
    (bool, misuse_reported));

enum { RUN_PORTABLE, RUN_AVX2 };

// A run is cut into jobs by its number of rows alone, so that the order of the events they post
// does not depend on the thread count.
enum { JOBS_WANTED = 32, MIN_JOB_ROWS = 256, MAX_JOB_ROWS = 16384 };

// Either a system, or a function given to parallel_each.
struct ecs_run {
    ecs_query *query;
    float dt;
    gft_registration system;
    bool avx2;
    gft_block_visit_fn visit;
    void *context;
    _Atomic(const char *) refused; // a call that it made and may not
    atomic_bool failed;
};

typedef struct job {
    const ecs_run *run;
    gft_range range;
} job;

bool ecs_may_define(const char *action) {
    if (gft_jobs->worker() != GFT_NO_WORKER && world->run) {
        atomic_store_explicit(&world->run->refused, action, memory_order_relaxed);
        return false;
    }
    if (gft_jobs->worker() != 0) {
        gft_log_error("%s called %s in a job; it is for the main thread", ecs_caller(), action);
        return false;
    }
    return true;
}

bool ecs_may_change(const char *action) {
    if (!ecs_may_define(action)) {
        return false;
    }
    if (world->backups.count) {
        gft_log_error("%s called %s during a reload that can still be undone; in attach, only "
                      "register",
                      ecs_caller(), action);
        return false;
    }
    return true;
}

static uint32_t rows_per_job(uint32_t rows) {
    uint32_t size = MIN_JOB_ROWS;
    while (size < MAX_JOB_ROWS && size * JOBS_WANTED < rows) {
        size *= 2;
    }
    return size;
}

static void call_kernel(const gft_block *block, void *context) {
    (*(const gft_block_fn *)context)(block);
}

static void call_system(const gft_function *functions, void *context) {
    const job *work = context;
    const bool avx2 = work->run->avx2 && functions[RUN_AVX2];
    gft_block_fn kernel = (gft_block_fn)functions[avx2 ? RUN_AVX2 : RUN_PORTABLE];
    ecs_plan_walk(work->run->query, work->range.begin, work->range.end, work->run->dt, call_kernel,
                  &kernel);
}

static void run_job(gft_range range, void *context) {
    ecs_run *run = context;
    job work = {run, range};
    if (run->visit) {
        ecs_plan_walk(run->query, range.begin, range.end, run->dt, run->visit, run->context);
    } else if (!atomic_load_explicit(&run->failed, memory_order_relaxed) &&
               !gft_registry->invoke(run->system, call_system, &work)) {
        atomic_store_explicit(&run->failed, true, memory_order_relaxed);
    }
}

static bool execute(ecs_run *run, bool serial) {
    if (!run->query) {
        return false;
    }
    if (!ecs_plan_update(run->query)) {
        gft_log_error("out of memory for running a system");
        return false;
    }
    const uint32_t rows = run->query->plan.rows;
    if (rows == 0) {
        return true;
    }
    bool returned = true;
    run->dt = gft_frame->time()->dt;
    world->run = run;
    if (serial) {
        run_job((gft_range){.end = rows}, run);
    } else {
        returned = gft_jobs->parallel_for(rows, rows_per_job(rows), run_job, run);
    }
    world->run = NULL;
    return returned;
}

static void report_misuse(const char *system, const char *module, const char *action) {
    gft_log_error("the system %s of %s called %s, which was refused: the world's structure cannot "
                  "change while a system runs. Post an event, and make the change in its listener",
                  system, module, action);
}

bool ecs_parallel_each(gft_query query, gft_block_visit_fn visit, void *context) {
    if (!ecs_may_define("gft_ecs->parallel_each")) {
        return false;
    }
    ecs_run run = {.query = ecs_query_get(query), .visit = visit, .context = context};
    const bool returned = execute(&run, false);
    if (run.refused) {
        report_misuse("given to parallel_each", ecs_caller(), run.refused);
    }
    return returned;
}

void ecs_systems_run(bool every_frame) {
    const gft_registration_list systems = gft_registry->list(gft_self, gft_type_of(ecs_system));
    for (uint32_t i = 0; i < systems.count; i++) {
        const gft_registration registration = systems.items[i];
        ecs_system *system = gft_registry->data(registration);
        if (!system || system->every_frame != every_frame) {
            continue;
        }
        ecs_run run = {.query = ecs_query_get(system->query),
                       .system = registration,
                       .avx2 = gft_platform->has_avx2()};
        execute(&run, system->serial);
        if (run.refused && !system->misuse_reported) {
            system->misuse_reported = true;
            report_misuse(gft_registry->name(registration),
                          gft_host->module_name(gft_registry->owner(registration)), run.refused);
        }
    }
}

void ecs_system_add(const gft_system *desc) {
    gft_system system;
    gft_desc_copy(&system, sizeof system, desc);
    if (!ecs_may_define("gft_ecs->system")) {
        return;
    }
    if (!system.name || !system.run) {
        gft_log_error("%s registered a system without a name or a `run` function", ecs_caller());
        return;
    }
    const gft_query query = ecs_query_make(system.terms, system.term_count);
    if (gft_is_null(query)) {
        gft_log_error("the system %s of %s will not run", system.name, ecs_caller());
        return;
    }
    const gft_registration_desc registration = {
        .size = sizeof registration,
        .provider = gft_self,
        .kind = gft_type_of(ecs_system),
        .name = system.name,
        .functions = {
            [RUN_PORTABLE] = (gft_function)system.run, [RUN_AVX2] = (gft_function)system.run_avx2}};
    ecs_system *kept = gft_registry->data(gft_registry->add(&registration));
    if (kept) {
        *kept = (ecs_system){query, system.every_frame, system.serial, false};
    }
}
