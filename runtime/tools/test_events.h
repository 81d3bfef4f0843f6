// Keeps the events that have been delivered, until a test has expected them.
#ifndef TOOLS_TEST_EVENTS_H
#define TOOLS_TEST_EVENTS_H

#include <graft/log.h>

// Takes in those that are new. Of each type it gets the last GFT_EVENTS_KEPT.
void test_events_gather(void);
// The oldest that has not been taken, valid until more are gathered. NULL if there is none; and
// with an error if it has been lost, or has another layout.
const void *test_events_take(const gft_type *type, gft_error *error);
void test_events_close(void);

#endif
