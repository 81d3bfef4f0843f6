// A thread whose calls can be cut short, as the exception handler and the watchdog share it.
#ifndef PLATFORM_WINDOWS_GUARDED_H
#define PLATFORM_WINDOWS_GUARDED_H

#include "platform/fault.h"
#include "platform/windows/win32.h"

// An os_try in progress. Restoring its registers makes it return.
typedef struct try_point {
    CONTEXT registers;
    struct try_point *outer;
    volatile bool unwound;
} try_point;

typedef struct guarded_thread {
    try_point *volatile innermost;
    volatile bool tracing;
    bool overflowed;
    os_fault fault;
    uintptr_t stack_begin;
    uintptr_t stack_size;

    // The watchdog's.
    struct guarded_thread *next;
    HANDLE handle;
    void *context;
    bool ticks_fast;
    uint64_t computed; // its processor time at the last tick
    uint64_t seen_busy;
} guarded_thread;

// Records the calls that led to these registers, and then changes them into those that end the
// thread's innermost os_try.
void guarded_unwind(guarded_thread *thread, CONTEXT *registers);

void watchdog_start(os_tick_fn on_tick);
void watchdog_stop(void);
// For the calling thread.
void watchdog_add(guarded_thread *thread, void *context);
void watchdog_remove(guarded_thread *thread);

#endif
