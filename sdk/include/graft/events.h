// The event bus: typed news, copied and queued, for whoever listens.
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

typedef struct gft_listener {
    uint32_t struct_size;
    const char *name;
    const gft_type *const *type; // &gft_type_of(Event)
    void (*receive)(const void *events, uint32_t count);
} gft_listener;
GFT_DESCRIPTOR(gft_listener, receive);

enum { GFT_EVENTS_KEPT = 8 };

// The events of one type that have been delivered, whether or not anyone listened.
typedef struct gft_event_tally {
    const gft_type *type;
    uint64_t count;
    uint32_t kept;
    const void *latest[GFT_EVENTS_KEPT]; // the newest first; good until events are next delivered
    uint64_t frames[GFT_EVENTS_KEPT];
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

// Returns whether the events stay in the queue. It must not post any.
typedef bool (*gft_event_filter_fn)(const gft_queued_events *queued, void *context);

GFT_INTERFACE(events, 1,
    // Call from `attach`.
    (void, listen, (const gft_listener *listener)),
    // Any thread. An event is plain data: it may hold names and handles, but no containers.
    // False, with an error in the log, if it is not or if memory ran out.
    (bool, post, (const gft_type *type, const void *event)),
    // A quick way that gft_post tries: room for one event at the end of the queue, to be
    // filled at once. Any thread; NULL means that `post` must be used.
    (void *, reserve, (const gft_type *type)),
    // The types in the order in which they first came; false past the last. Main thread.
    (bool, tally, (uint32_t index, gft_event_tally *tally)),
    // Shows the queued events to `keep`, oldest first, and drops those that it refuses. The batch
    // that is being delivered is not among them, nor are events that other threads have posted
    // outside a loop since the last delivery. Main thread, outside loops.
    (void, filter_queued, (gft_event_filter_fn keep, void *context)));

GFT_INLINE void *gft_event_room(const gft_type *type, size_t size) {
    gft_outbox *const outbox = gft_main->outbox;
    if (GFT_LIKELY(gft_surely_on_main()) && GFT_LIKELY(outbox->type == type) &&
        GFT_LIKELY((size_t)(outbox->limit - outbox->next) >= size)) {
        outbox->next += size;
        return outbox->next - size;
    }
    return gft_events->reserve(type);
}

// Posts an event made from an initialiser. Fields that it leaves out are zero.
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

// Defines the listener `name`. The body that follows runs for each event, as `const Event *event`.
#define GFT_LISTENER(name, Event, event) \
    GFT_INLINE void name##_one(const Event *event); \
    static void name##_batch(const void *events, uint32_t count) { \
        for (uint32_t i = 0; i < count; i++) { \
            name##_one((const Event *)events + i); \
        } \
    } \
    static const gft_listener name = {sizeof(gft_listener), #name, &gft_type_of(Event), \
                                      name##_batch}; \
    GFT_INLINE void name##_one(GFT_UNUSED const Event *event)

#endif
