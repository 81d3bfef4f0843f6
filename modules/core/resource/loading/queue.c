// Starts queued loads and finishes those that are ready, within the frame's budget.
#include "loading.h"

#include <graft/host.h>
#include <graft/jobs.h>

// A load holds its whole file from when it is read until it is committed.
enum { MAX_WORKING = 64, SAVE_WAIT_NANOSECONDS = 15000000 };

// The frame in which a load ends depends on the machine, so a recording keeps it.
GFT_STRUCT(resource_loaded, (gft_name, path));

typedef struct budget {
    uint64_t last; // when the last step ended
    uint64_t longest_step;
    uint64_t end;
    uint32_t steps;
    uint32_t finished;
} budget;

// A task that is still marked as advancing was cut short by a fault in the code that asked for it.
static void close_abandoned_tasks(bool wait) {
    for (uint32_t i = cache->tasks.count; i-- > 0;) {
        resource_task *task = cache->tasks.items[i].task;
        if (task->advancing || (task->abandoned && (wait || !resource_task_is_busy(task)))) {
            resource_close_task(task);
        }
    }
}

void resource_restart_loads(bool wait) {
    for (uint32_t i = 0; i < cache->tasks.count; i++) {
        resource_task *task = cache->tasks.items[i].task;
        if (!task->abandoned && !task->advancing) {
            resource_abandon(task);
            resource_enqueue(task->load.resource, task->trigger);
        }
    }
    if (wait) {
        close_abandoned_tasks(true);
    }
}

void resource_retry_those_without_loader(void) {
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        if (resource_entry_of(at)->lacks_loader) {
            resource_enqueue(at, RESOURCE_NEW_LOADER);
            resource_complete(at, RESOURCE_BLOCKING);
        }
    }
}

void resource_start(void) {
    if (!cache->started) {
        cache->started = true;
        resource_retry_those_without_loader();
    }
}

// A step cannot be interrupted, so none begins unless one as long as the longest would fit. The
// first always does, so that any budget gets through the queue.
static bool has_room(const budget *left) {
    return left->steps == 0 ||
           (left->last + left->longest_step < left->end && left->finished < settings->budget_count);
}

static bool take_step(budget *left, resource_task *task) {
    const resource_stage before = task->stage;
    const resource_loaded loaded = {resource_entry_of(task->load.resource)->path};
    const bool finished = resource_advance(task, RESOURCE_BACKGROUND);
    if (finished) {
        gft_journal->note(gft_type_of(resource_loaded), &loaded);
    }
    const uint64_t now = gft_platform->now();
    left->longest_step =
        now - left->last > left->longest_step ? now - left->last : left->longest_step;
    left->last = now;
    left->steps += finished || task->stage != before;
    left->finished += finished;
    return finished;
}

static bool is_working(const resource_task *task) {
    return task->stage < RESOURCE_STAGE_USES;
}

static void drop_from_queue(uint32_t count) {
    cache->queue.count -= count;
    if (count) {
        memmove(cache->queue.items, cache->queue.items + count,
                cache->queue.count * sizeof(gft_handle));
    }
}

static void revive(budget *left, gft_handle handle) {
    gft_journal->note(gft_type_of(resource_loaded),
                      &(resource_loaded){resource_entry_of(handle)->path});
    resource_complete(handle, RESOURCE_BLOCKING);
    left->steps++;
    left->finished++;
}

// One whose file changed while it was loading goes to the back until that load is over.
static void start_queued(budget *left) {
    uint32_t working = 0;
    for (uint32_t i = 0; i < cache->tasks.count; i++) {
        working += is_working(cache->tasks.items[i].task);
    }
    uint32_t taken = 0;
    for (const uint32_t count = cache->queue.count;
         taken < count && working < MAX_WORKING && has_room(left); taken++) {
        const gft_handle handle = cache->queue.items[taken];
        const resource_entry *entry = resource_at(handle);
        if (entry && entry->queued && entry->task && !gft_array_push(&cache->queue, handle)) {
            break;
        }
        if (entry && entry->queued && !entry->task &&
            resource_can_revive(resource_entry_of(handle))) {
            revive(left, handle);
            continue;
        }
        resource_task *task =
            entry && entry->queued && !entry->task ? resource_begin_queued(handle) : NULL;
        working += task && !take_step(left, task) && is_working(task);
    }
    drop_from_queue(taken);
}

static void stream(uint64_t start) {
    const double milliseconds =
        settings->budget_milliseconds > 0 ? settings->budget_milliseconds : 0;
    budget left = {.last = start,
                   .end = start + (uint64_t)(milliseconds < 1e6 ? milliseconds * 1e6 : 1e12)};
    for (uint32_t i = 0; i < cache->tasks.count && has_room(&left);) {
        resource_task *task = cache->tasks.items[i].task;
        i += task->abandoned || !take_step(&left, task);
    }
    start_queued(&left);
}

// In the order they were asked for and on this thread, so that every run gives the same handles.
static void finish_everything(void) {
    resource_restart_loads(true);
    for (uint32_t i = 0; i < cache->queue.count; i++) {
        if (resource_at(cache->queue.items[i])) {
            resource_complete(cache->queue.items[i], RESOURCE_BLOCKING);
        }
    }
    cache->queue.count = 0;
}

// False if none of that path is queued.
static bool finish_queued(gft_name path) {
    for (uint32_t i = 0; i < cache->queue.count; i++) {
        const gft_handle handle = cache->queue.items[i];
        const resource_entry *entry = resource_at(handle);
        if (entry && entry->queued && entry->path.text == path.text) {
            gft_array_remove(&cache->queue, i);
            resource_complete(handle, RESOURCE_BLOCKING);
            return true;
        }
    }
    return false;
}

// Only a loader had asked for it, and no loader runs for what history has.
static void finish_dependency(gft_name path) {
    for (gft_handle at = {0}; resource_next_entry(&at);) {
        const resource_entry *entry = resource_entry_of(at);
        if (entry->path.text == path.text && resource_is_set_aside(entry)) {
            resource_wake(at);
            resource_enqueue(at, RESOURCE_FIRST_REQUEST);
            finish_queued(path);
            return;
        }
    }
}

static void finish_as_recorded(void) {
    for (resource_loaded loaded; gft_journal->recall(gft_type_of(resource_loaded), &loaded);) {
        if (!finish_queued(loaded.path) && cache->keyframes.count) {
            finish_dependency(loaded.path);
        }
    }
}

// The journal has the frame for a load that the game waits for, but not for a file that has just
// been saved, nor for one that a loop's new code is the first to ask for.
static void finish_unrecorded(void) {
    for (uint32_t i = cache->tasks.count; i-- > 0;) {
        resource_task *task = i < cache->tasks.count ? cache->tasks.items[i].task : NULL;
        if (task && !task->abandoned && task->trigger != RESOURCE_FIRST_REQUEST) {
            resource_advance(task, RESOURCE_BLOCKING);
        }
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < cache->queue.count; i++) {
        const gft_handle handle = cache->queue.items[i];
        const resource_entry *entry = resource_at(handle);
        if (!entry || !entry->queued) {
            continue;
        }
        if (entry->trigger != RESOURCE_FIRST_REQUEST ||
            (gft_frame->time()->looping && !resource_is_set_aside(entry))) {
            resource_complete(handle, RESOURCE_BLOCKING);
        } else {
            cache->queue.items[waiting++] = handle;
        }
    }
    cache->queue.count = waiting;
}

// They count loads that a replay does not make one by one, and edits, which it does not load.
static void journal_counts(bool has_worked) {
    resource_counts counts = {cache->loads_done, cache->loads_total, resource_progress().running};
    if (gft_journal->mode() != GFT_JOURNAL_REPLAYING) {
        if (has_worked || memcmp(&counts, &cache->journaled_counts, sizeof counts) != 0) {
            cache->journaled_counts = counts;
            gft_journal->note(gft_type_of(resource_counts), &counts);
        }
    } else if (gft_journal->recall(gft_type_of(resource_counts), &counts)) {
        cache->journaled_counts = counts;
        cache->loads_done = counts.done;
        cache->loads_total = counts.total;
    }
}

// Someone who has saved one file is looking at the screen, so the frame waits a little for it
// rather than showing it a frame later.
static void stream_saved_file(uint64_t start) {
    uint64_t now = start;
    do {
        stream(now);
        now = gft_platform->now();
    } while (cache->tasks.count && now - start < SAVE_WAIT_NANOSECONDS);
}

static bool is_one_saved_file(void) {
    const resource_entry *entry =
        cache->queue.count == 1 ? resource_at(cache->queue.items[0]) : NULL;
    return entry && entry->trigger == RESOURCE_FILE_CHANGED && cache->tasks.count == 0 &&
           gft_jobs->workers() > 1;
}

static bool waits_for_loads(void) {
    return settings->pacing == RESOURCE_PACING_AUTO ? gft_host->options()->lockstep
                                                    : settings->pacing == RESOURCE_PACING_WAIT;
}

static void advance_loads(uint64_t start) {
    if (gft_frame->time()->held) {
        finish_unrecorded();
    } else if (waits_for_loads()) {
        finish_everything();
    } else if (gft_journal->mode() != GFT_JOURNAL_REPLAYING) {
        (is_one_saved_file() ? stream_saved_file : stream)(start);
    } else {
        finish_as_recorded();
        if (gft_frame->time()->looping) {
            finish_unrecorded();
        }
    }
}

void resource_pump(void) {
    const bool has_work = cache->tasks.count || cache->queue.count;
    cache->main_seconds = 0;
    if (has_work) {
        const uint64_t start = gft_platform->now();
        close_abandoned_tasks(false);
        advance_loads(start);
        cache->main_seconds = (float)(gft_platform->now() - start) / 1e9f;
    } else if (resource_is_rerun()) {
        finish_as_recorded();
    }
    if (!gft_frame->time()->held && (cache->keyframes.count || !waits_for_loads())) {
        journal_counts(has_work);
    }
}

gft_resource_progress resource_progress(void) {
    const bool is_recalled =
        gft_journal->mode() == GFT_JOURNAL_REPLAYING && cache->loads_done != cache->loads_total;
    uint32_t running = is_recalled ? cache->journaled_counts.running : 0;
    for (uint32_t i = 0; !is_recalled && i < cache->tasks.count; i++) {
        running += !cache->tasks.items[i].task->abandoned;
    }
    return (gft_resource_progress){.done = cache->loads_done,
                                   .total = cache->loads_total,
                                   .running = running,
                                   .main_seconds = cache->main_seconds,
                                   .cached_bytes = cache->cached_bytes};
}
