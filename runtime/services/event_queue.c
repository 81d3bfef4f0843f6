// The event queue's storage.
#include "services/event_queue.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16384 };

const gft_type event_queue_no_type = {.name = "", .size = 1, .index = UINT32_MAX};

static bool grow(event_queue *queue, size_t more) {
    const uint32_t runs = event_queue_run_count(queue);
    const size_t used = queue->bytes ? (size_t)(queue->tail.next - queue->bytes) : 0;
    const uint64_t needed = (uint64_t)used + more + (runs + 2) * sizeof(gft_event_run);
    const uint64_t wanted = needed + needed / 2 + FIRST_CAPACITY;
    const size_t capacity = (size_t)(wanted < UINT32_MAX ? wanted : UINT32_MAX) / 16 * 16;
    char *bytes = needed <= capacity ? malloc(capacity) : NULL;
    if (!bytes) {
        return false;
    }
    gft_event_run *first_run = (gft_event_run *)(void *)(bytes + capacity) - 1;
    for (uint32_t i = 0; i < runs; i++) {
        gft_event_run run = *(queue->first_run - i);
        run.previous_end = bytes + (run.previous_end - queue->bytes);
        *(first_run - i) = run;
    }
    if (used) {
        memcpy(bytes, queue->bytes, used);
    }
    free(queue->bytes);
    *queue = (event_queue){
        {queue->tail.type, bytes + used, (char *)(first_run - runs)}, bytes, first_run};
    return true;
}

char *event_queue_add(event_queue *queue, const gft_type *type, size_t size, gft_module poster) {
    gft_outbox *tail = &queue->tail;
    const size_t needed = tail->type == type ? size : size + GFT_EVENT_RUN_BYTES;
    if ((size_t)(tail->limit - tail->next) < needed && !grow(queue, needed)) {
        return NULL;
    }
    if (tail->type != type) {
        return gft_event_run_open(tail, type, size, poster);
    }
    tail->next += size;
    return tail->next - size;
}

void event_queue_seal(event_queue *queue) {
    if (queue->bytes) {
        *(queue->first_run - event_queue_run_count(queue)) =
            (gft_event_run){.type = &event_queue_no_type, .previous_end = queue->tail.next};
    }
}

// The last run is left open if it stays, so that looking at a queue does not split a batch.
void event_queue_filter(event_queue *queue, uint32_t first, gft_event_filter_fn keep,
                        void *context) {
    event_queue_seal(queue);
    const uint32_t count = event_queue_run_count(queue);
    for (uint32_t i = first; i < count; i++) {
        gft_event_run *run = queue->first_run - i;
        const gft_queued_events queued = {.type = run->type,
                                          .events = event_run_events(run),
                                          .count = event_run_size(run) / run->type->size,
                                          .poster = event_run_poster(run)};
        if (run->type != &event_queue_no_type && !keep(&queued, context)) {
            run->type = &event_queue_no_type;
            queue->tail.type = i + 1 == count ? NULL : queue->tail.type;
        }
    }
}

// gft_event_run_open adds the record, then the room for the event, and sets the type last.
void event_queue_repair(event_queue *queue) {
    uint32_t count = event_queue_run_count(queue);
    if (count && (queue->first_run - (count - 1))->previous_end == queue->tail.next) {
        queue->tail.limit = (char *)(queue->first_run - --count);
    }
    if (queue->tail.type) {
        queue->tail.type = (queue->first_run - (count - 1))->type;
    }
}

void event_queue_exchange(event_queue *a, event_queue *b) {
    const event_queue held = *a;
    *a = *b;
    *b = held;
}

void event_queue_clear(event_queue *queue) {
    queue->tail = (gft_outbox){NULL, queue->bytes, (char *)queue->first_run};
}

void event_queue_free(event_queue *queue) {
    free(queue->bytes);
    *queue = (event_queue){0};
}
