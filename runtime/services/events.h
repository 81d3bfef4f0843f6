// The runtime's side of the event bus.
#ifndef SERVICES_EVENTS_H
#define SERVICES_EVENTS_H

#include <graft/events.h>

// Main thread.
gft_outbox *events_outbox(void);
void events_open(void);
void events_deliver(void);
void events_discard(void);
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
