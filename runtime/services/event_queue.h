// A queue of events, kept as runs of one type, so that posting is a bump and a run is a batch.
#ifndef SERVICES_EVENT_QUEUE_H
#define SERVICES_EVENT_QUEUE_H

#include <graft/array.h>
#include <graft/events.h>

typedef struct event_run {
    const gft_type *type;
    size_t begin;
    size_t end; // of the last run, only once the queue is sealed
    uint32_t block;
    gft_module poster; // of its first event
} event_run;

typedef struct event_queue {
    gft_outbox tail; // its type is that of the last run, while more may join it
    char *bytes;
    GFT_ARRAY(event_run) runs;
    uint32_t block;    // of the parallel loop, for the runs that begin now
    gft_module poster; // of the runs that begin now
} event_queue;

// Room for `size` bytes of events at the end, or NULL.
char *event_queue_add(event_queue *queue, const gft_type *type, size_t size);
// Ends the last run.
void event_queue_seal(event_queue *queue);
// Adds a run of a sealed queue.
bool event_queue_append(event_queue *queue, const event_queue *from, const event_run *run);
// Empties those of the runs from `first` on that `keep` refuses.
void event_queue_filter(event_queue *queue, uint32_t first, gft_event_filter_fn keep,
                        void *context);
void event_queue_exchange(event_queue *a, event_queue *b);
void event_queue_clear(event_queue *queue);
void event_queue_free(event_queue *queue);

#endif
