// Catching crashes and endless loops, and jumping back out of them.
#ifndef PLATFORM_FAULT_H
#define PLATFORM_FAULT_H

#include <graft/base.h>

enum { OS_TRACE_FRAMES = 24, OS_TICKS_PER_SECOND = 10 };

typedef struct os_fault {
    const char *cause;
    bool has_address;
    uintptr_t address; // that could not be reached
    uint32_t frame_count;
    uintptr_t frames[OS_TRACE_FRAMES]; // innermost first, each within its instruction
} os_fault;

typedef enum os_tick_action {
    OS_TICK_CONTINUE,
    OS_TICK_FASTER, // go on, with the next tick after some 4 ms
    OS_TICK_UNWIND, // the innermost os_try
} os_tick_action;

// Comes for every tenth of a second that a thread has spent computing, so a machine that is busy,
// asleep or stopped gives none. That thread stands still meanwhile; the call may be on another.
typedef os_tick_action (*os_tick_fn)(void *thread_context, uintptr_t program_counter);

// Each may interrupt anything, as a signal handler does.
typedef struct os_fault_handlers {
    // Whether a crash on this thread is to unwind the innermost os_try.
    bool (*on_crash)(void);
    // Comes for any other crash. If it returns, the crash takes its usual course.
    void (*on_unowned_crash)(const os_fault *fault);
    os_tick_fn on_tick;
} os_fault_handlers;

void os_faults_start(const os_fault_handlers *wanted);
void os_faults_stop(void);
// Every thread that calls os_try enters first, and leaves last.
void os_faults_enter_thread(void *context);
void os_faults_leave_thread(void);

// Runs `call`. Returns NULL, or what cut it short; that lasts until the thread's next fault.
const os_fault *os_try(void (*call)(void *context), void *context);
// Cuts the innermost os_try short, or aborts if there is none.
_Noreturn void os_unwind(const char *cause);

bool os_is_debugged(void);
// Ends the process with status 1 and this message, running none of its code.
_Noreturn void os_die(const char *message);
// Calls os_die if the C library's heap has been left locked, as a double free leaves it.
void os_die_unless_heap_works(const char *message);

// Writes "function at file:line", or as much of it as can be found, for each inlined call there.
void os_describe_address(uintptr_t address, char *text, size_t capacity);

#endif
