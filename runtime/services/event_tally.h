// How many events of each type there have been, and the last few. Main thread.
#ifndef SERVICES_EVENT_TALLY_H
#define SERVICES_EVENT_TALLY_H

#include <graft/events.h>

void event_tally_add(const gft_type *type, const char *events, size_t count);
// Implements gft_events->tally.
bool event_tally_at(uint32_t index, gft_event_tally *tally);
void event_tally_close(void);

#endif
