// The runtime's side of the event bus.
#ifndef SERVICES_EVENTS_H
#define SERVICES_EVENTS_H

#include "services/listeners.h"

#include <graft/events.h>

// Main thread.
gft_outbox *events_outbox(void);
void events_open(void);
void events_deliver(void);
// For a frame in which the game is held: only the machinery gets the events, and the game gets them
// at the next events_deliver.
void events_deliver_held(void);
// Gives one event to its listeners at once, ahead of the queue.
void events_tell_now(listener_audience audience, const gft_type *type, const void *event);
// Queues events as if that module had posted them. False if there is no room.
bool events_post_as(gft_module poster, const gft_type *type, const void *events, size_t count);
// Whether a listener is being called.
bool events_are_being_delivered(void);
void events_discard(void);
// Whether a background job of the game has yet to end, or its events to be queued. A capture holds
// neither.
bool events_await_jobs(void);
// Drops what the game's background jobs have posted and has yet to be queued.
void events_discard_from_jobs(void);
// Call after a fault, which may have cut a gft_post short.
void events_repair(void);
void events_close(void);

// A worker posts to a queue of its own from the first of these calls to the third. When the loop
// is over, the main thread moves what they all posted to its queue, in the order of the blocks.
void events_enter_loop(uint32_t worker);
void events_enter_block(uint32_t worker, uint32_t block);
void events_leave_loop(uint32_t worker);
void events_merge(uint32_t workers);

#endif
