// Who listens to which events. Main thread.
#ifndef SERVICES_LISTENERS_H
#define SERVICES_LISTENERS_H

#include <graft/events.h>

void listeners_add(const gft_listener *given);
// Gives a batch to each of its type's listeners in turn.
void listeners_receive(const gft_type *type, const char *events, size_t count);
void listeners_close(void);

#endif
