// The events interface: posting. The main thread and the workers post with no lock, each to its own
// queue; every other thread shares an inbox.
#include "services/events.h"

#include "modules/guard.h"
#include "platform/threads.h"
#include "services/event_delivery.h"
#include "services/event_tally.h"
#include "services/job_journal.h"
#include "services/listeners.h"

#include <graft/jobs.h>
#include <graft/log.h>

#include <stdatomic.h>
#include <stdlib.h>

#define NO_ROOM "out of memory, or 4 GiB of events are waiting"

// The runs that one block of a parallel loop has posted.
typedef struct block_runs {
    uint32_t block;
    uint32_t worker;
    uint32_t first;
    uint32_t end;
} block_runs;

typedef struct worker_queue {
    _Alignas(64) event_queue queue;
    GFT_ARRAY(block_runs) blocks;
    uint32_t block;  // that is running
    uint32_t listed; // how many runs are in `blocks`
} worker_queue;

// What the main thread posts to. During a loop it changes places with the first worker's queue, so
// that inline code finds the right one.
static struct { _Alignas(64) event_queue queue; } pending;
static worker_queue worker_queues[GFT_MAX_THREADS];
static event_queue delivering;
static event_queue postponed; // delivered to the machinery while the game was held
static bool is_delivering;
static event_queue inbox;
static event_queue from_jobs; // of the game, until the journal lets them in
static gft_lock inbox_lock;
static atomic_bool inbox_has_events;
static GFT_ARRAY(block_runs) merging;
static OS_THREAD_LOCAL event_queue *own_queue;

static void add_listener(const gft_listener *listener) {
    listeners_add(listener);
    event_delivery_follow_listeners();
}

// The poster is looked up only for an event that begins a run.
static void *room_in(event_queue *queue, const gft_type *type) {
    gft_outbox *tail = &queue->tail;
    if (tail->type == type && (size_t)(tail->limit - tail->next) >= type->size) {
        tail->next += type->size;
        return tail->next - type->size;
    }
    return event_queue_add(queue, type, type->size, guard_caller());
}

static void *reserve(const gft_type *type) {
    return own_queue && !type->has_containers ? room_in(own_queue, type) : NULL;
}

static bool post_to(event_queue *queue, const gft_type *type, const void *event) {
    void *room = room_in(queue, type);
    return room && memcpy(room, event, type->size);
}

static bool post(const gft_type *type, const void *event) {
    if (type->has_containers) {
        gft_log_error("%s cannot be an event, because it holds a container", type->name);
        return false;
    }
    bool posted = false;
    if (own_queue) {
        posted = post_to(own_queue, type, event);
    } else {
        os_lock(&inbox_lock);
        posted = post_to(&inbox, type, event);
        inbox_has_events = true;
        os_unlock(&inbox_lock);
    }
    if (!posted) {
        gft_log_error("cannot post %s: " NO_ROOM, type->name);
    }
    return posted;
}

static bool add_events(event_queue *to, gft_module poster, const gft_type *type, const void *events,
                       size_t size) {
    char *room = event_queue_add(to, type, size, poster);
    return room && memcpy(room, events, size);
}

bool events_post_as(gft_module poster, const gft_type *type, const void *events, size_t count) {
    return add_events(&pending.queue, poster, type, events, count * type->size);
}

// `from` is sealed.
static void copy_runs(event_queue *to, const event_queue *from, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const gft_event_run *run = from->first_run - i;
        if (!add_events(to, event_run_poster(run), run->type, event_run_events(run),
                        event_run_size(run))) {
            gft_log_error("events of type %s were lost: " NO_ROOM, run->type->name);
        }
    }
}

static void take_runs(const event_queue *from, uint32_t first, uint32_t end) {
    copy_runs(&pending.queue, from, first, end);
}

static void move_inbox(void) {
    if (!inbox_has_events) {
        return;
    }
    os_lock(&inbox_lock);
    inbox_has_events = false;
    event_queue_seal(&inbox);
    for (uint32_t i = 0; i < event_queue_run_count(&inbox); i++) {
        const gft_event_run *run = inbox.first_run - i;
        const module *poster = module_of(event_run_poster(run));
        const bool is_gated = poster && module_is_game(poster) && job_journal_is_on();
        copy_runs(is_gated ? &from_jobs : &pending.queue, &inbox, i, i + 1);
    }
    event_queue_clear(&inbox);
    os_unlock(&inbox_lock);
}

static uint32_t count_from_jobs(void) {
    move_inbox();
    event_queue_seal(&from_jobs);
    uint32_t count = 0;
    for (uint32_t i = 0; i < event_queue_run_count(&from_jobs); i++) {
        const gft_event_run *run = from_jobs.first_run - i;
        count += event_run_size(run) / run->type->size;
    }
    return count;
}

// Queues the first `count` of the events that the game's jobs have posted.
static void admit_from_jobs(uint32_t count) {
    event_queue rest = {0};
    for (uint32_t i = 0; i < event_queue_run_count(&from_jobs); i++) {
        const gft_event_run *run = from_jobs.first_run - i;
        for (uint32_t at = 0; at < event_run_size(run); at += run->type->size) {
            if (!add_events(count ? &pending.queue : &rest, event_run_poster(run), run->type,
                            event_run_events(run) + at, run->type->size)) {
                gft_log_error("events of type %s were lost: " NO_ROOM, run->type->name);
            }
            count -= count > 0;
        }
    }
    event_queue_exchange(&from_jobs, &rest);
    event_queue_free(&rest);
}

static void empty_inbox(void) {
    move_inbox();
    const uint32_t due = job_journal_is_on() ? job_journal_events_due(count_from_jobs) : UINT32_MAX;
    if (due && count_from_jobs()) {
        admit_from_jobs(due);
    }
}

bool events_await_jobs(void) {
    return job_journal_is_busy() || count_from_jobs();
}

void events_discard_from_jobs(void) {
    move_inbox();
    event_queue_clear(&from_jobs);
}

static void deliver_all(event_queue *queue, listener_audience audience) {
    if (event_queue_run_count(queue)) {
        const listener_audience before = listeners_set_audience(audience);
        is_delivering = true;
        event_delivery_run(queue);
        is_delivering = false;
        listeners_set_audience(before);
        event_queue_clear(queue);
    }
}

void events_deliver(void) {
    empty_inbox();
    if (event_queue_run_count(&pending.queue) == 0 && event_queue_run_count(&postponed) == 0) {
        return;
    }
    event_queue_exchange(&pending.queue, &delivering);
    deliver_all(&postponed, AUDIENCE_GAME);
    deliver_all(&delivering, AUDIENCE_ALL);
    // Keeping to one buffer, when the listeners have posted nothing, keeps it in cache.
    if (event_queue_run_count(&pending.queue) == 0) {
        event_queue_exchange(&pending.queue, &delivering);
    }
}

// What tools post to each other would pile up for as long as the game is held.
static bool is_for_game(const gft_event_run *run) {
    return run->type != &event_queue_no_type && listeners_include_game(run->type);
}

void events_deliver_held(void) {
    move_inbox();
    event_queue_exchange(&pending.queue, &delivering);
    event_queue_seal(&delivering);
    for (uint32_t i = 0; i < event_queue_run_count(&delivering); i++) {
        if (is_for_game(delivering.first_run - i)) {
            copy_runs(&postponed, &delivering, i, i + 1);
        }
    }
    deliver_all(&delivering, AUDIENCE_MACHINERY);
}

void events_tell_now(listener_audience audience, const gft_type *type, const void *event) {
    const listener_audience before = listeners_set_audience(audience);
    listeners_receive(type, event, 1);
    listeners_set_audience(before);
}

bool events_are_being_delivered(void) {
    return is_delivering;
}

static void filter_queued(gft_event_filter_fn keep, void *context) {
    event_queue_filter(&postponed, event_delivery_progress(&postponed), keep, context);
    event_queue_filter(&delivering, event_delivery_progress(&delivering), keep, context);
    event_queue_filter(&pending.queue, 0, keep, context);
}

void events_discard(void) {
    events_discard_from_jobs();
    event_queue_clear(&postponed);
    event_queue_clear(&pending.queue);
}

void events_repair(void) {
    event_queue_repair(&pending.queue);
}

// If memory runs out, the runs go with the next block's: out of order is better than lost.
static void end_block(uint32_t worker) {
    worker_queue *own = &worker_queues[worker];
    const block_runs runs = {own->block, worker, own->listed, event_queue_run_count(own_queue)};
    if (runs.first < runs.end && gft_array_push(&own->blocks, runs)) {
        own->listed = runs.end;
    }
    own_queue->tail.type = NULL;
}

void events_enter_loop(uint32_t worker) {
    if (worker == 0) {
        event_queue_exchange(&pending.queue, &worker_queues[0].queue);
    } else {
        own_queue = &worker_queues[worker].queue;
    }
}

void events_enter_block(uint32_t worker, uint32_t block) {
    end_block(worker);
    worker_queues[worker].block = block;
}

void events_leave_loop(uint32_t worker) {
    end_block(worker);
    if (worker == 0) {
        event_queue_exchange(&pending.queue, &worker_queues[0].queue);
    } else {
        own_queue = NULL;
    }
}

static int by_block(const void *a, const void *b) {
    const block_runs *left = a, *right = b;
    return (left->block > right->block) - (left->block < right->block);
}

static void take_block(block_runs runs) {
    take_runs(&worker_queues[runs.worker].queue, runs.first, runs.end);
}

void events_merge(uint32_t workers) {
    merging.count = 0;
    for (uint32_t w = 0; w < workers; w++) {
        worker_queue *own = &worker_queues[w];
        if (event_queue_run_count(&own->queue)) {
            event_queue_seal(&own->queue);
        }
        for (uint32_t i = 0; i < own->blocks.count; i++) {
            if (!gft_array_push(&merging, own->blocks.items[i])) {
                take_block(own->blocks.items[i]);
            }
        }
    }
    if (merging.count) {
        qsort(merging.items, merging.count, sizeof *merging.items, by_block);
    }
    for (uint32_t i = 0; i < merging.count; i++) {
        take_block(merging.items[i]);
    }
    for (uint32_t w = 0; w < workers; w++) {
        worker_queue *own = &worker_queues[w];
        if (event_queue_run_count(&own->queue)) {
            take_runs(&own->queue, own->listed, event_queue_run_count(&own->queue));
            event_queue_clear(&own->queue);
            own->blocks.count = own->listed = 0;
        }
    }
}

gft_outbox *events_outbox(void) {
    return &pending.queue.tail;
}

void events_open(void) {
    own_queue = &pending.queue;
}

void events_close(void) {
    own_queue = NULL;
    event_queue_free(&pending.queue);
    event_queue_free(&delivering);
    event_queue_free(&postponed);
    event_queue_free(&inbox);
    event_queue_free(&from_jobs);
    for (uint32_t w = 0; w < GFT_MAX_THREADS; w++) {
        event_queue_free(&worker_queues[w].queue);
        gft_array_free(&worker_queues[w].blocks);
    }
    gft_array_free(&merging);
    event_delivery_close();
    listeners_close();
    event_tally_close();
}

const gft_events_api *gft_events =
    &(const gft_events_api){add_listener, post, reserve, event_tally_at, filter_queued};
