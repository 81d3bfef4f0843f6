// Jobs that outlast a frame. They have threads of their own, so that they never hold up a loop.
#include "services/background.h"

#include "modules/guard.h"
#include "platform/threads.h"

#include <graft/table.h>

typedef struct job {
    module *owner;
    const module *starter; // differs from the owner in a job that calls a registration
    const char *name;
    void (*run)(void *data);
    gft_invoke_fn call; // in place of `run`
    gft_function functions[GFT_REGISTRATION_FUNCTIONS];
    void *data;
    bool begun;
} job;

static struct {
    gft_lock lock;
    os_condition changed;
    GFT_TABLE(job) jobs;      // those that have not ended
    GFT_ARRAY(gft_job) queue; // in the order they were started, from `head` on
    uint32_t head;
    uint32_t thread_limit;
    uint32_t thread_count;
    os_thread *threads[GFT_MAX_THREADS];
    bool closing;
} background;

static void run_job(void *context) {
    const job *j = context;
    if (j->run) {
        j->run(j->data);
    } else if (!j->owner->faulted) {
        j->call(j->functions, j->data);
    }
}

static void run_guarded(job *j) {
    handed_module *record = j->owner ? j->owner->record : NULL;
    const bool is_early = record && record->is_new && record->age < HANDOVER_NEW_FOR;
    if (is_early) {
        record->early_jobs++;
    }
    guard_run(
        &(guard_call){.owner = j->owner, .what = j->name, .timeout = TIMEOUT_NONE, .kind = "job"},
        run_job, j);
    if (is_early) {
        record->early_jobs--;
    }
}

// Runs the job unless it has begun. The lock is held before and after, but not during.
static bool try_to_run(gft_job handle) {
    job *j = gft_table_get(&background.jobs, handle);
    if (!j || j->begun) {
        return false;
    }
    j->begun = true;
    job taken = *j;
    os_unlock(&background.lock);
    run_guarded(&taken);
    os_lock(&background.lock);
    gft_table_remove(&background.jobs, handle);
    os_wake_all(&background.changed);
    return true;
}

static bool run_next(void) {
    if (background.head == background.queue.count) {
        background.head = background.queue.count = 0;
        return false;
    }
    try_to_run(background.queue.items[background.head++]);
    return true;
}

static void work(uint32_t index) {
    (void)index;
    guard_enter_thread();
    os_lock(&background.lock);
    while (!background.closing) {
        if (!run_next()) {
            os_wait(&background.changed, &background.lock);
        }
    }
    os_unlock(&background.lock);
    guard_leave_thread();
}

static gft_job enqueue(const job *wanted) {
    os_lock(&background.lock);
    gft_job handle = {0};
    if (gft_array_reserve(&background.queue, background.queue.count + 1)) {
        const gft_handle added = gft_table_add(&background.jobs);
        handle = gft_handle_as(gft_job, added);
    }
    if (!gft_is_null(handle)) {
        background.jobs.items[handle.index] = *wanted;
        background.queue.items[background.queue.count++] = handle;
        os_wake_all(&background.changed);
    }
    if (background.thread_count < background.thread_limit &&
        background.thread_count < background.jobs.count) {
        background.threads[background.thread_count] = os_thread_start("graft jobs", work, 0);
        background.thread_count += background.threads[background.thread_count] != NULL;
    }
    os_unlock(&background.lock);
    return handle;
}

gft_job background_start(void (*run)(void *data), void *data) {
    module *owner = guard_current().owner;
    return enqueue(&(job){owner, owner, "a background job", .run = run, .data = data});
}

gft_job background_invoke(module *owner, const char *name, const gft_function *functions,
                          gft_invoke_fn call, void *context) {
    job wanted = {owner, guard_current().owner, name, .call = call, .data = context};
    memcpy(wanted.functions, functions, sizeof wanted.functions);
    return enqueue(&wanted);
}

bool background_finished(gft_job handle) {
    os_lock(&background.lock);
    const bool finished = !gft_table_has(&background.jobs, handle);
    os_unlock(&background.lock);
    return finished;
}

void background_wait(gft_job handle) {
    os_lock(&background.lock);
    while (!try_to_run(handle) && gft_table_has(&background.jobs, handle)) {
        handover_set_waiting(true);
        os_wait(&background.changed, &background.lock);
        handover_set_waiting(false);
    }
    os_unlock(&background.lock);
}

void background_pump(void) {
    if (background.thread_count == 0 && background.queue.count) {
        os_lock(&background.lock);
        while (run_next()) {
        }
        os_unlock(&background.lock);
    }
}

static gft_job any_job_of(const module *owner) {
    gft_job found = {0};
    os_lock(&background.lock);
    for (uint32_t slot = 0; gft_is_null(found) && slot < background.jobs.capacity; slot++) {
        const job *j = &background.jobs.items[slot];
        if (gft_table_used(&background.jobs, slot) &&
            (!owner || j->owner == owner || j->starter == owner)) {
            found = gft_handle_as(gft_job, gft_table_handle(&background.jobs, slot));
        }
    }
    os_unlock(&background.lock);
    return found;
}

bool background_busy(const module *owner) {
    return !gft_is_null(any_job_of(owner));
}

static void set_draining(bool draining) {
    if (handover) {
        handover->awaits_jobs = draining;
    }
}

void background_drain(const module *owner) {
    for (gft_job handle = any_job_of(owner); !gft_is_null(handle); handle = any_job_of(owner)) {
        set_draining(true);
        background_wait(handle);
        set_draining(false);
    }
}

void background_open(uint32_t threads) {
    background.thread_limit = threads;
    background.closing = false;
}

void background_close(void) {
    os_lock(&background.lock);
    background.closing = true;
    os_wake_all(&background.changed);
    os_unlock(&background.lock);
    while (background.thread_count) {
        os_thread_join(background.threads[--background.thread_count]);
    }
    gft_table_free(&background.jobs);
    gft_array_free(&background.queue);
    background.head = 0;
}
