// A copy of this program as a child, for which this process stands in: the child has its standard
// streams and gets its signals, and never outlives it.
#ifndef PLATFORM_SUPERVISION_H
#define PLATFORM_SUPERVISION_H

#include <graft/base.h>

// How a child has ended.
typedef struct os_ending {
    int status;     // its exit status, if `signal` is 0
    int signal;     // that ended it
    bool is_wanted; // the user has ended it, as with a second Ctrl-C
    bool is_crash;  // the system has, for a fault of its own
    char cause[96];
} os_ending;

// Zeroed memory that this process will share with its children, or NULL. Where a child starts at
// `main`, as on Windows, it gets its parent's memory instead, and `is_child` says so.
void *os_share_memory(size_t size, bool *is_child);

// Takes over this process's signals. `on_quit` comes when the user asks the run to end, perhaps on
// another thread. The process must have no other threads.
void os_supervision_begin(void (*on_quit)(void));
// Gives the child's id, or -1. Where the child is a fork, the call returns there too, with 0.
int os_child_start(gft_error *error);
// Asks `is_stuck` after each second in which nothing has happened, and kills the child if so.
os_ending os_child_wait(bool (*is_stuck)(void));
// Waits while there is no child, still taking requests to quit.
void os_supervision_idle(uint32_t milliseconds);
// Ends this process by the signal that ended the child, or else gives the child's exit status.
int os_supervision_end(const os_ending *ending);

// The child calls this now and then, so that it stops and continues along with its parent.
void os_follow_parent(void);

#endif
