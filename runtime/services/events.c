// The events interface: posting. The main thread and the workers post with no lock, each to its own
// queue; every other thread shares an inbox.
#include "services/events.h"

#include "platform/threads.h"
#include "services/event_queue.h"
#include "services/event_tally.h"
#include "services/listeners.h"
#include "types/catalog.h"

#include <graft/host.h>
#include <graft/jobs.h>
#include <graft/log.h>

#include <stdatomic.h>
#include <stdlib.h>

typedef struct worker_queue {
    _Alignas(64) event_queue queue;
} worker_queue;

typedef struct posted_run {
    const event_queue *queue;
    const event_run *run;
} posted_run;

static worker_queue pending;
static worker_queue worker_queues[GFT_MAX_THREADS];
static event_queue delivering;
static uint32_t runs_begun; // of those in `delivering`
static event_queue inbox;
static gft_lock inbox_lock;
static atomic_bool inbox_has_events;
static GFT_ARRAY(posted_run) merging;
static OS_THREAD_LOCAL event_queue *own_queue;

static void *reserve(const gft_type *type) {
    event_queue *queue = own_queue;
    if (!queue || queue->tail.type != type ||
        (size_t)(queue->tail.limit - queue->tail.next) < type->size) {
        return NULL;
    }
    char *room = queue->tail.next;
    queue->tail.next = room + type->size;
    return room;
}

static bool can_be_event(const gft_type *type) {
    gft_error error;
    if (type->has_containers) {
        gft_log_error("%s cannot be an event, because it holds a container", type->name);
        return false;
    }
    // A listener of another layout gets a converted copy, so a disagreement is no reason to refuse.
    if (!type_share(type, &error)) {
        gft_log_debug("%s", error.message);
    }
    return true;
}

static bool post(const gft_type *type, const void *event) {
    event_queue *queue = own_queue;
    if ((!queue || queue->tail.type != type) && !can_be_event(type)) {
        return false;
    }
    char *room = NULL;
    if (queue) {
        queue->poster = gft_host->caller();
        room = event_queue_add(queue, type, type->size);
        room = room ? memcpy(room, event, type->size) : NULL;
    } else {
        os_lock(&inbox_lock);
        inbox.poster = gft_host->caller();
        room = event_queue_add(&inbox, type, type->size);
        room = room ? memcpy(room, event, type->size) : NULL;
        inbox_has_events = true;
        os_unlock(&inbox_lock);
    }
    if (!room) {
        gft_log_error("cannot post %s: out of memory", type->name);
    }
    return room != NULL;
}

static void take_run(const event_queue *from, const event_run *run) {
    if (!event_queue_append(&pending.queue, from, run)) {
        gft_log_error("events of type %s were lost: out of memory", run->type->name);
    }
}

static void take_all(event_queue *from) {
    event_queue_seal(from);
    for (uint32_t i = 0; i < from->runs.count; i++) {
        take_run(from, &from->runs.items[i]);
    }
    event_queue_clear(from);
}

static void empty_inbox(void) {
    if (inbox_has_events) {
        os_lock(&inbox_lock);
        inbox_has_events = false;
        take_all(&inbox);
        os_unlock(&inbox_lock);
    }
}

void events_deliver(void) {
    empty_inbox();
    if (pending.queue.runs.count == 0) {
        return;
    }
    event_queue_exchange(&pending.queue, &delivering);
    event_queue_seal(&delivering);
    for (runs_begun = 0; runs_begun < delivering.runs.count;) {
        const event_run *run = &delivering.runs.items[runs_begun++];
        const size_t count = (run->end - run->begin) / run->type->size;
        if (count) {
            event_tally_add(run->type, delivering.bytes + run->begin, count);
            listeners_receive(run->type, delivering.bytes + run->begin, count);
        }
    }
    event_queue_clear(&delivering);
    // Keeping to one buffer, when the listeners have posted nothing, keeps it in cache.
    if (pending.queue.runs.count == 0) {
        event_queue_exchange(&pending.queue, &delivering);
    }
}

static void filter_queued(gft_event_filter_fn keep, void *context) {
    event_queue_filter(&delivering, runs_begun, keep, context);
    event_queue_filter(&pending.queue, 0, keep, context);
}

void events_discard(void) {
    empty_inbox();
    event_queue_clear(&pending.queue);
}

void events_enter_block(uint32_t worker, uint32_t block) {
    if (worker == 0) {
        event_queue_seal(&pending.queue); // which closes the outbox
    }
    own_queue = &worker_queues[worker].queue;
    event_queue_seal(own_queue);
    own_queue->block = block;
}

void events_leave_loop(uint32_t worker) {
    event_queue_seal(&worker_queues[worker].queue);
    own_queue = worker == 0 ? &pending.queue : NULL;
}

// The runs of one block lie in one queue, in order.
static int by_block(const void *a, const void *b) {
    const event_run *left = ((const posted_run *)a)->run;
    const event_run *right = ((const posted_run *)b)->run;
    if (left->block != right->block) {
        return left->block < right->block ? -1 : 1;
    }
    return (left > right) - (left < right);
}

void events_merge(uint32_t workers) {
    merging.count = 0;
    for (uint32_t w = 0; w < workers; w++) {
        const event_queue *queue = &worker_queues[w].queue;
        for (uint32_t i = 0; i < queue->runs.count; i++) {
            if (!gft_array_push(&merging, (posted_run){queue, &queue->runs.items[i]})) {
                take_run(queue, &queue->runs.items[i]); // out of order is better than lost
            }
        }
    }
    if (merging.count) {
        qsort(merging.items, merging.count, sizeof *merging.items, by_block);
    }
    for (uint32_t i = 0; i < merging.count; i++) {
        take_run(merging.items[i].queue, merging.items[i].run);
    }
    for (uint32_t w = 0; w < workers; w++) {
        if (worker_queues[w].queue.runs.count) {
            event_queue_clear(&worker_queues[w].queue);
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
    event_queue_free(&inbox);
    for (uint32_t w = 0; w < GFT_MAX_THREADS; w++) {
        event_queue_free(&worker_queues[w].queue);
    }
    gft_array_free(&merging);
    listeners_close();
    event_tally_close();
}

const gft_events_api *gft_events =
    &(const gft_events_api){listeners_add, post, reserve, event_tally_at, filter_queued};
