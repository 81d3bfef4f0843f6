// What inline code may know of the main thread, for paths so short that a call through a table
// would be much of their cost. Each has a slower way that works on every thread.
#ifndef GRAFT_MAIN_THREAD_H
#define GRAFT_MAIN_THREAD_H

#include <graft/log.h>

// The end of the main thread's queue of events, where gft_post writes.
typedef struct gft_outbox {
    const gft_type *type; // that may be added just now
    char *next;
    char *limit;
} gft_outbox;

// The pointers are the main thread's to follow.
typedef struct gft_main_thread {
    uintptr_t stack_begin;
    uintptr_t stack_size;
    gft_outbox *outbox;
    const gft_module *caller; // as gft_host->caller
} gft_main_thread;

// Bound in every module.
GFT_EXTERN GFT_HIDDEN const gft_main_thread *gft_main;

// Tells the main thread by its stack. It may be false there too, as under AddressSanitizer.
GFT_INLINE bool gft_surely_on_main(void) {
    char on_this_stack;
    return (uintptr_t)&on_this_stack - gft_main->stack_begin < gft_main->stack_size;
}

#endif
