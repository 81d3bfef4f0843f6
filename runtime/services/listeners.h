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

// Whose listeners are called.
typedef enum listener_audience {
    AUDIENCE_ALL,
    AUDIENCE_GAME,      // as module_is_game has it
    AUDIENCE_MACHINERY, // every other module
} listener_audience;

// Returns the audience that there was.
listener_audience listeners_set_audience(listener_audience chosen);
void listeners_add(const gft_listener *given);
// Lists the type's listeners that can run, in order, or else one call that does nothing. False if
// one of them needs its events converted, or memory ran out.
bool listeners_list_calls(const gft_type *type, listener_calls *calls);
// Whether a module of the game listens to the type.
bool listeners_include_game(const gft_type *type);
// Adds the types that the module listens to. False if memory ran out.
bool listeners_list_types(gft_module owner, type_list *types);
// Gives a batch to one listener, converted if need be.
void listeners_receive_one(gft_registration registration, const gft_type *type, const void *events,
                           uint32_t count);
// Gives a batch to each of its type's listeners in turn.
void listeners_receive(const gft_type *type, const void *events, uint32_t count);
void listeners_close(void);

#endif
