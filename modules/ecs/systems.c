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
// does not depend on the thread count. Cuts fall on multiples of ROW_GROUP within a table, so two
// workers never write to one cache line.
enum {
    ROW_GROUP = ECS_COLUMN_ALIGNMENT,
    JOBS_WANTED = 32,
    MIN_JOB_ROWS = 256,
    MAX_JOB_ROWS = 16384
};

// Either a system, or a function given to parallel_each.
struct ecs_run {
    const ecs_query *query;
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

// Numbers the query's rows, in world->spans, and counts them.
static bool plan(const ecs_query *query, uint32_t *rows) {
    if (!gft_array_reserve(&world->spans, query->tables.count)) {
        gft_log_error("out of memory for running a system");
        return false;
    }
    uint32_t spans = 0;
    *rows = 0;
    for (uint32_t i = 0; i < query->tables.count; i++) {
        const uint32_t table = query->tables.items[i];
        const uint32_t count = world->tables.items[table].count;
        if (count) {
            world->spans.items[spans++] = (ecs_span){table, *rows};
            *rows += (count + ROW_GROUP - 1) / ROW_GROUP * ROW_GROUP;
        }
    }
    world->spans.count = spans;
    return true;
}

static uint32_t rows_per_job(uint32_t rows) {
    uint32_t size = MIN_JOB_ROWS;
    while (size < MAX_JOB_ROWS && size * JOBS_WANTED < rows) {
        size *= 2;
    }
    return size;
}

static uint32_t span_holding(uint32_t row) {
    uint32_t low = 0;
    for (uint32_t high = world->spans.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (world->spans.items[middle].first <= row) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// Hands each table's part of the range to the kernel, or without one to the run's `visit`.
static void walk(const ecs_run *run, gft_range range, gft_block_fn kernel) {
    gft_block block = {.dt = run->dt};
    ecs_block_set_types(&block, run->query);
    for (uint32_t i = span_holding(range.begin);
         i < world->spans.count && world->spans.items[i].first < range.end; i++) {
        const ecs_span span = world->spans.items[i];
        const ecs_table *table = &world->tables.items[span.table];
        const uint32_t first = range.begin > span.first ? range.begin - span.first : 0;
        const uint32_t reach = range.end - span.first;
        const uint32_t end = reach < table->count ? reach : table->count;
        ecs_block_set_rows(&block, run->query, table, first, end - first);
        if (kernel) {
            kernel(&block);
        } else {
            run->visit(&block, run->context);
        }
    }
}

static void call_system(const gft_function *functions, void *context) {
    const job *work = context;
    const bool avx2 = work->run->avx2 && functions[RUN_AVX2];
    walk(work->run, work->range, (gft_block_fn)functions[avx2 ? RUN_AVX2 : RUN_PORTABLE]);
}

static void run_job(gft_range range, void *context) {
    ecs_run *run = context;
    job work = {run, range};
    if (run->visit) {
        walk(run, range, NULL);
    } else if (!atomic_load_explicit(&run->failed, memory_order_relaxed) &&
               !gft_registry->invoke(run->system, call_system, &work)) {
        atomic_store_explicit(&run->failed, true, memory_order_relaxed);
    }
}

static bool execute(ecs_run *run, bool serial) {
    uint32_t rows;
    if (!run->query || !plan(run->query, &rows)) {
        return false;
    }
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
