// A queue of events, kept as runs of one type, so that posting is a bump and a run is a batch.
// Events fill its buffer from the bottom, and their runs' records fill it from the top.
#ifndef SERVICES_EVENT_QUEUE_H
#define SERVICES_EVENT_QUEUE_H

#include <graft/events.h>

typedef struct event_queue {
    gft_outbox tail; // its type is that of the last run, while more may join it
    char *bytes;
    gft_event_run *first_run; // run number N is at `first_run - N`
} event_queue;

// The type of a run that has been dropped, and of the record after a sealed queue's last run. Its
// index is that of no real type.
extern const gft_type event_queue_no_type;

static inline uint32_t event_queue_run_count(const event_queue *queue) {
    return queue->bytes ? (uint32_t)(queue->first_run - (gft_event_run *)(void *)queue->tail.limit)
                        : 0;
}

static inline const char *event_run_events(const gft_event_run *run) {
    return gft_event_run_begin(run->previous_end);
}

static inline gft_module event_run_poster(const gft_event_run *run) {
    return (gft_module){(uint32_t)run->poster, (uint32_t)(run->poster >> 32)};
}

// The bytes of a run in a sealed queue.
static inline uint32_t event_run_size(const gft_event_run *run) {
    return (uint32_t)(run[-1].previous_end - event_run_events(run));
}

// Room for `size` bytes of events at the end. NULL if memory ran out, or the queue would pass 4
// GiB.
char *event_queue_add(event_queue *queue, const gft_type *type, size_t size, gft_module poster);
// Records where the last run ends. That holds until more is added.
void event_queue_seal(event_queue *queue);
// Drops those of the runs from number `first` on that `keep` refuses.
void event_queue_filter(event_queue *queue, uint32_t first, gft_event_filter_fn keep,
                        void *context);
// Makes the queue whole after inline code that was opening a run has been cut short.
void event_queue_repair(event_queue *queue);
void event_queue_exchange(event_queue *a, event_queue *b);
void event_queue_clear(event_queue *queue);
void event_queue_free(event_queue *queue);

#endif
