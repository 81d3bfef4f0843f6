// A queue for each type of event, filled from the bus's tallies.
#include "tools/test_events.h"

#include <graft/array.h>
#include <graft/events.h>
#include <graft/map.h>
#include <graft/name.h>

enum { MOST_WAITING = 1 << 16 };

typedef struct event_queue {
    const gft_type *type;
    GFT_ARRAY(uint8_t) bytes;
    uint64_t seen;  // the tally's count when it was last gathered from
    uint32_t taken; // of the events in `bytes`
    bool has_gap;   // after them
} event_queue;

static GFT_MAP(event_queue) queues; // by the type's name

static void gather(event_queue *queue, const gft_event_tally *tally) {
    const size_t size = tally->type->size;
    if (!queue->type || queue->type->layout != tally->type->layout ||
        queue->taken * size == queue->bytes.count) {
        queue->bytes.count = queue->taken = 0;
    }
    queue->type = tally->type;
    queue->has_gap |= tally->count - queue->seen > tally->kept;
    for (uint64_t left = tally->count - queue->seen; left > 0 && !queue->has_gap; left--) {
        const size_t end = queue->bytes.count;
        queue->has_gap = end / size == MOST_WAITING || !gft_array_resize(&queue->bytes, end + size);
        if (!queue->has_gap) {
            memcpy(queue->bytes.items + end, tally->latest[left - 1], size);
        }
    }
    queue->seen = tally->count;
}

void test_events_gather(void) {
    gft_event_tally tally;
    for (uint32_t i = 0; gft_events->tally(i, &tally); i++) {
        event_queue *queue = gft_map_put(&queues, gft_name_key((gft_name){tally.type->name}));
        if (queue && tally.count > queue->seen) {
            gather(queue, &tally);
        }
    }
}

const void *test_events_take(const gft_type *type, gft_error *error) {
    test_events_gather();
    event_queue *queue = gft_map_get(&queues, gft_name_key((gft_name){type->name}));
    if (!queue || !queue->type) {
        return NULL;
    }
    const size_t at = (size_t)queue->taken * type->size;
    if (queue->type->layout != type->layout) {
        gft_fail(error, "the test's %s is not the module's; build both afresh", type->name);
    } else if (at < queue->bytes.count) {
        queue->taken++;
        return queue->bytes.items + at;
    } else if (queue->has_gap) {
        gft_fail(error,
                 "more than %d of %s came in one frame, or %d in all; use gft_test_count, or a "
                 "listener in the test's module",
                 GFT_EVENTS_KEPT, type->name, MOST_WAITING);
    }
    return NULL;
}

void test_events_close(void) {
    for (uint32_t slot = 0; slot < queues.capacity; slot++) {
        if (gft_map_used(&queues, slot)) {
            gft_array_free(&queues.items[slot].bytes);
        }
    }
    gft_map_free(&queues);
}
