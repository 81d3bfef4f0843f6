// The event queue's storage.
#include "services/event_queue.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16384 };

static size_t used_by(const event_queue *queue) {
    return queue->bytes ? (size_t)(queue->tail.next - queue->bytes) : 0;
}

static bool make_room(event_queue *queue, size_t total) {
    const size_t capacity = queue->bytes ? (size_t)(queue->tail.limit - queue->bytes) : 0;
    if (total <= capacity) {
        return true;
    }
    const size_t used = used_by(queue);
    const size_t wanted = total + capacity / 2 + FIRST_CAPACITY;
    char *bytes = realloc(queue->bytes, wanted);
    if (!bytes) {
        return false;
    }
    queue->bytes = bytes;
    queue->tail.next = bytes + used;
    queue->tail.limit = bytes + wanted;
    return true;
}

char *event_queue_add(event_queue *queue, const gft_type *type, size_t size) {
    size_t begin = used_by(queue);
    if (queue->tail.type != type) {
        event_queue_seal(queue);
        begin = (begin + 15) / 16 * 16;
        if (!make_room(queue, begin + size) ||
            !gft_array_push(&queue->runs,
                            (event_run){type, begin, begin, queue->block, queue->poster})) {
            return NULL;
        }
        queue->tail.type = type;
    } else if (!make_room(queue, begin + size)) {
        return NULL;
    }
    queue->tail.next = queue->bytes + begin + size;
    return queue->bytes + begin;
}

void event_queue_seal(event_queue *queue) {
    if (queue->tail.type) {
        gft_array_last(&queue->runs).end = used_by(queue);
        queue->tail.type = NULL;
    }
}

bool event_queue_append(event_queue *queue, const event_queue *from, const event_run *run) {
    queue->poster = run->poster;
    char *room = event_queue_add(queue, run->type, run->end - run->begin);
    return room && memcpy(room, from->bytes + run->begin, run->end - run->begin);
}

// The last run is left open if it stays, so that looking at a queue does not split a batch.
void event_queue_filter(event_queue *queue, uint32_t first, gft_event_filter_fn keep,
                        void *context) {
    for (uint32_t i = first; i < queue->runs.count; i++) {
        event_run *run = &queue->runs.items[i];
        const bool is_open = queue->tail.type && i + 1 == queue->runs.count;
        const size_t size = (is_open ? used_by(queue) : run->end) - run->begin;
        const gft_queued_events queued = {.type = run->type,
                                          .events = queue->bytes + run->begin,
                                          .count = size / run->type->size,
                                          .poster = run->poster};
        if (queued.count && !keep(&queued, context)) {
            run->end = run->begin;
            queue->tail.type = is_open ? NULL : queue->tail.type;
        }
    }
}

void event_queue_exchange(event_queue *a, event_queue *b) {
    const event_queue held = *a;
    *a = *b;
    *b = held;
}

void event_queue_clear(event_queue *queue) {
    queue->tail.type = NULL;
    queue->tail.next = queue->bytes;
    queue->runs.count = 0;
}

void event_queue_free(event_queue *queue) {
    free(queue->bytes);
    gft_array_free(&queue->runs);
    *queue = (event_queue){0};
}
