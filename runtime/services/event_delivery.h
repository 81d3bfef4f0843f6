// Takes a queue's runs to their listeners, in order. Main thread.
#ifndef SERVICES_EVENT_DELIVERY_H
#define SERVICES_EVENT_DELIVERY_H

#include "services/event_queue.h"

// Delivers and tallies all of a queue that is not empty. Nothing may be added to it meanwhile.
void event_delivery_run(event_queue *queue);
// How many of the queue's runs have begun to be delivered.
uint32_t event_delivery_progress(const event_queue *queue);
// Has the runs that are still to come go to the listeners as they are now.
void event_delivery_follow_listeners(void);
void event_delivery_close(void);

#endif
