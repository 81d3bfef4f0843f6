// The event bus: typed messages, copied and queued, for whoever listens.
//
//     GFT_STRUCT(Hit, (gft_entity, target), (int, damage));
//     GFT_LISTENER(on_hit, Hit, hit) { game->health -= hit->damage; }
//     gft_events->listen(&on_hit);              // in attach
//     gft_post(Hit, .target = orc, .damage = 3); // anywhere
//
// Events are delivered on the main thread in the order they were posted: after reloads, after
// input, after each fixed step and after update. Those posted by a listener wait for the next of
// these points. Those posted in a parallel loop are ordered by block, whichever thread ran it.
// Consecutive events of one type form a batch, which each listener receives whole, in turn.
#ifndef GRAFT_EVENTS_H
#define GRAFT_EVENTS_H

#include <graft/declare.h>
#include <graft/interface.h>
#include <graft/main_thread.h>

// A callback for the events of one type, for gft_events->listen. GFT_LISTENER defines one.
typedef struct gft_listener {
    uint32_t struct_size;
    const char *name;            // identifies it among its module's listeners, across reloads
    const gft_type *const *type; // &gft_type_of(Event)
    // Gets a batch of events on the main thread. They are valid only during the call.
    void (*receive)(const void *events, uint32_t count);
} gft_listener;
GFT_DESCRIPTOR(gft_listener, receive);

// How many of the latest events of each type a gft_event_tally shows.
enum { GFT_EVENTS_KEPT = 8 };

// The events of one type that have been delivered, whether or not anyone listened.
typedef struct gft_event_tally {
    const gft_type *type;
    uint64_t count;                      // since the run began
    uint32_t kept;                       // how many entries of `latest` and `frames` are set
    const void *latest[GFT_EVENTS_KEPT]; // the newest first; good until events are next delivered
    uint64_t frames[GFT_EVENTS_KEPT];    // the frame in which each of `latest` was delivered
    GFT_SPARE(2);
} gft_event_tally;

// Consecutive events of one type that are waiting to be delivered.
typedef struct gft_queued_events {
    const gft_type *type;
    const void *events;
    size_t count;
    gft_module poster; // of the first of them; null for the runtime
    GFT_SPARE(2);
} gft_queued_events;

// The callback of gft_events->filter_queued. It returns whether the events stay in the queue, and
// must not post any.
typedef bool (*gft_event_filter_fn)(const gft_queued_events *queued, void *context);

// The event bus. A module gets `gft_events` by listing `uses(events)` in GFT_MODULE.
GFT_INTERFACE(events, 1,
    // Registers a listener for the calling module, and copies the descriptor. It lasts until an
    // `attach` of that module no longer registers it, or the module leaves. Call it from `attach`,
    // on the main thread.
    (void, listen, (const gft_listener *listener)),
    // Copies an event into the queue. An event is plain data: it may hold names and handles, but no
    // containers. False, with an error in the log, if it has one, if memory ran out, or if 4 GiB
    // of events are waiting. Any thread.
    (bool, post, (const gft_type *type, const void *event)),
    // The fast path that gft_post tries: room for one event at the end of the queue, which the
    // caller must fill at once. NULL means that `post` must be used. Any thread.
    (void *, reserve, (const gft_type *type)),
    // Fills in the count and the latest events of one type. The types are numbered in the order in
    // which they were first delivered; false past the last. Main thread.
    (bool, tally, (uint32_t index, gft_event_tally *tally)),
    // Shows the queued events to `keep`, oldest first, and drops those that it refuses. The batch
    // that is being delivered is not among them, nor are events that other threads have posted
    // outside a loop since the last delivery. Main thread, outside loops.
    (void, filter_queued, (gft_event_filter_fn keep, void *context)));

// Internal: the most room that a new run takes beside its events.
enum { GFT_EVENT_RUN_BYTES = sizeof(gft_event_run) + 15 };

// Internal: where a run's events begin.
GFT_INLINE char *gft_event_run_begin(const char *previous_end) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (char *)(((uintptr_t)previous_end + 15) & ~(uintptr_t)15);
}

// Internal: begins a run in an outbox that has room for it, and returns the room for `size` bytes
// of events. The watchdog may cut it short, and the repair relies on the order of its stores.
GFT_INLINE char *gft_event_run_open(gft_outbox *outbox, const gft_type *type, size_t size,
                                    gft_module poster) {
    volatile gft_outbox *const ordered = outbox;
    char *const limit = outbox->limit, *const next = outbox->next;
    volatile gft_event_run *const run = (gft_event_run *)(void *)limit;
    char *const events = gft_event_run_begin(next);
    run->type = type;
    run->previous_end = next;
    run->poster = gft_handle_key(poster);
    ordered->limit = limit - sizeof(gft_event_run);
    ordered->next = events + size;
    ordered->type = type;
    return events;
}

// Internal: room in the queue for the event that gft_post makes, or NULL. On the main thread it
// usually needs no call.
GFT_INLINE void *gft_event_room(const gft_type *type, size_t size) {
    gft_outbox *const outbox = gft_main->outbox;
    if (GFT_LIKELY(gft_surely_on_main()) &&
        GFT_LIKELY((size_t)(outbox->limit - outbox->next) >= size + GFT_EVENT_RUN_BYTES)) {
        if (outbox->type == type) {
            outbox->next += size;
            return outbox->next - size;
        }
        if (GFT_LIKELY(!type->has_containers)) {
            return gft_event_run_open(outbox, type, size, *gft_main->caller);
        }
    }
    return gft_events->reserve(type);
}

// Posts an event made from an initialiser; fields that it leaves out are zero. The event's type
// must hold no containers. A failure is logged. Any thread.
#define gft_post(Event, ...) \
    do { \
        const Event gft_event = {__VA_ARGS__}; \
        Event *gft_room = (Event *)gft_event_room(gft_type_of(Event), sizeof(Event)); \
        if (GFT_LIKELY(gft_room != NULL)) { \
            *gft_room = gft_event; \
        } else { \
            const Event gft_copy = gft_event; \
            gft_events->post(gft_type_of(Event), &gft_copy); \
        } \
    } while (0)

// Defines the listener `name`, for gft_events->listen(&name) in `attach`. The body that follows
// runs on the main thread for each event, as `const Event *event`.
#define GFT_LISTENER(name, Event, event) \
    GFT_INLINE void name##_one(const Event *event); \
    static void name##_batch(const void *events, uint32_t count) { \
        if (GFT_LIKELY(count == 1)) { \
            name##_one((const Event *)events); \
            return; \
        } \
        for (uint32_t i = 0; i < count; i++) { \
            name##_one((const Event *)events + i); \
        } \
    } \
    static const gft_listener name = {sizeof(gft_listener), #name, &gft_type_of(Event), \
                                      name##_batch}; \
    GFT_INLINE void name##_one(GFT_UNUSED const Event *event)

#endif
