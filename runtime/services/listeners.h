// Who listens to which events. Main thread.
#ifndef SERVICES_LISTENERS_H
#define SERVICES_LISTENERS_H

#include "modules/call.h"

#include <graft/array.h>
#include <graft/events.h>
#include <graft/registry.h>

// How to call a listener without the registry. It holds until modules or listeners change.
typedef struct listener_call {
    guard_call guarded; // first, so that it leads back to the rest
    void (*receive)(const void *events, uint32_t count);
    gft_registration registration;
    bool is_last;
} listener_call;

typedef GFT_ARRAY(listener_call) listener_calls;

void listeners_add(const gft_listener *given);
// Lists the type's listeners that can run, in order, or else one call that does nothing. False if
// one of them needs its events converted, or memory ran out.
bool listeners_list_calls(const gft_type *type, listener_calls *calls);
// Gives a batch to one listener, converted if need be.
void listeners_receive_one(gft_registration registration, const gft_type *type, const void *events,
                           uint32_t count);
// Gives a batch to each of its type's listeners in turn.
void listeners_receive(const gft_type *type, const void *events, uint32_t count);
void listeners_close(void);

#endif
