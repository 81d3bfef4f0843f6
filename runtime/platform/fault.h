// Catching crashes and endless loops, and jumping back out of them.
#ifndef PLATFORM_FAULT_H
#define PLATFORM_FAULT_H

#include "platform/library.h"

enum { OS_TRACE_FRAMES = 24, OS_TICKS_PER_SECOND = 10 };

typedef enum os_fault_kind {
    OS_FAULT_OTHER,
    OS_FAULT_ACCESS, // of memory that cannot be reached
    OS_FAULT_ABORT,
} os_fault_kind;

typedef struct os_fault {
    const char *cause;
    os_fault_kind kind;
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
    // Optional: comes when code ends the process, as with `exit`. If it returns, that goes ahead.
    void (*on_exit)(const os_fault *fault);
} os_fault_handlers;

void os_faults_start(const os_fault_handlers *wanted);
void os_faults_stop(void);
// If there is an `on_exit`, makes it come for this library's calls of `_Exit` too, and where it can
// counts the library's mutexes in os_locks_held. On Windows it takes over the library's `abort`.
void os_faults_watch_library(const os_library *library);
// Every thread that calls os_try enters first, and leaves last.
void os_faults_enter_thread(void *context);
void os_faults_leave_thread(void);

// Runs `call`. Returns NULL, or what cut it short; that lasts until the thread's next fault.
const os_fault *os_try(void (*call)(void *context), void *context);
// Cuts the innermost os_try short, or aborts if there is none.
_Noreturn void os_unwind(const char *cause);

bool os_is_debugged(void);
// Ends the process with status 1, running none of its code.
_Noreturn void os_exit_at_once(void);
// Ends the process with status 1 and this message, running none of its code.
_Noreturn void os_die(const char *message);
// Calls os_die if the C library's heap has been left locked, as a double free leaves it.
void os_die_unless_heap_works(const char *message);

// Whether the C library has crashed, or has aborted on a check of its own, as its heap does.
bool os_fault_is_in_c_library(const os_fault *fault);

// One of this process's threads, for another to look at.
typedef struct os_watched_thread {
    uint64_t id;
    uint64_t computed; // its processor time at the last look
} os_watched_thread;

typedef enum os_thread_activity {
    OS_THREAD_RUNS, // or waits for a processor or the disk
    OS_THREAD_IS_BLOCKED,
    OS_THREAD_AWAITS_STREAM, // it reads standard input, or writes to something that is full
} os_thread_activity;

os_watched_thread os_watch_own_thread(void);
os_thread_activity os_activity_of(os_watched_thread *thread);
// Stops another thread for good, or the one that a tick is for, and gives the calls that it was in,
// if they can be found.
os_fault os_halt_thread(const os_watched_thread *thread);

// A place in code, in terms that hold in another process too.
typedef struct os_code_place {
    char library[1024]; // its path; empty if the place is in none
    char symbol[64];    // the exported function there, if any
    uint64_t offset;
} os_code_place;

// It takes no memory from the heap.
void os_locate_address(uintptr_t address, os_code_place *place);
// Writes "function at file:line", or as much of it as can be found, for each inlined call there.
void os_describe_place(const os_code_place *place, char *text, size_t capacity);

static inline void os_describe_address(uintptr_t address, char *text, size_t capacity) {
    os_code_place place;
    os_locate_address(address, &place);
    os_describe_place(&place, text, capacity);
}

#endif
