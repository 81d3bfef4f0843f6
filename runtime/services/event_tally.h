// How many events of each type there have been, and the last few. Main thread.
#ifndef SERVICES_EVENT_TALLY_H
#define SERVICES_EVENT_TALLY_H

#include <graft/events.h>

// `latest` has the last `kept` of the `count` events, the newest first.
void event_tally_add(const gft_type *type, uint32_t count, const void *const *latest,
                     uint32_t kept);
// Implements gft_events->tally.
bool event_tally_at(uint32_t index, gft_event_tally *tally);
void event_tally_close(void);

#endif
