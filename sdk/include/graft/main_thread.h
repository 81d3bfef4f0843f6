// What inline code may know of the main thread, for paths so short that a call through a table
// would be much of their cost. Each has a slower way that works on every thread.
#ifndef GRAFT_MAIN_THREAD_H
#define GRAFT_MAIN_THREAD_H

#include <graft/log.h>

// The record of consecutive events of one type in a queue. Only inline code of the SDK uses it.
typedef struct gft_event_run {
    const gft_type *type;
    char *previous_end; // of the run before; this one begins at the next multiple of 16
    uint64_t poster;    // the gft_handle_key of the module that posted its first event
} gft_event_run;

// The end of the main thread's queue of events, where gft_post writes. Only inline code of the SDK
// uses it.
typedef struct gft_outbox {
    const gft_type *type; // that may be added just now
    char *next;           // where the next event goes
    char *limit;          // the end of the room for events, and the next gft_event_run
} gft_outbox;

// What inline code of the SDK reads about the main thread. Only the main thread may follow the
// pointers.
typedef struct gft_main_thread {
    uintptr_t stack_begin; // the lowest address of a range that is surely the main thread's stack
    uintptr_t stack_size;  // that range's length in bytes, which may be 0
    gft_outbox *outbox;
    const gft_module *caller; // as gft_host->caller
    bool shares_loop; // other threads are running a parallel loop with it; for it alone to read
} gft_main_thread;

// The facts about the main thread. The runtime sets this pointer in every module.
GFT_EXTERN GFT_HIDDEN const gft_main_thread *gft_main;

// True only on the main thread, which it tells by the stack's address. It may be false there too,
// as under AddressSanitizer. Any thread.
GFT_INLINE bool gft_surely_on_main(void) {
    char on_this_stack;
    return (uintptr_t)&on_this_stack - gft_main->stack_begin < gft_main->stack_size;
}

#endif
