// The one way into a module's code. A crash or an endless loop there is reported, marks the module
// as faulted, and makes the call return false.
#ifndef MODULES_GUARD_H
#define MODULES_GUARD_H

#include "modules/call.h"

// A guarded call that is under way. Signal handlers read it.
typedef struct guard_frame {
    struct guard_frame *outer;
    const guard_call *volatile call;
    guard_timeout timeout; // the call's own, or its caller's if that is longer
    volatile uint32_t ticks;
    uint32_t refusals;           // that providers have counted in this call
    const file_attempt *attempt; // if the call is one
} guard_frame;

// What `gft_main` points to.
extern GFT_HIDDEN gft_main_thread guard_main_thread;

// The main thread calls these first and last. `outbox` is published to modules in `gft_main`, and
// `repair_outbox` is called after each fault on that thread.
void guard_open(gft_outbox *outbox, void (*repair_outbox)(void));
void guard_close(void);
// Every other thread that calls into modules calls these first and last.
void guard_enter_thread(void);
void guard_leave_thread(void);
// 0 turns the watchdog off.
void guard_set_watchdog(float seconds);
// The seconds that were set. Any thread.
float guard_watchdog(void);
// Sets the module that counts as the caller outside every guarded call.
void guard_set_host(module *m);

// Calls `run` on behalf of `call->owner`. False if it crashed or the watchdog stopped it.
bool guard_run(const guard_call *call, void (*run)(void *context), void *context);
// Implements gft_host->attempt.
bool guard_attempt(const char *file, void (*run)(void *context), void *context, gft_error *error);
// For many short calls on the main thread, which share one guard and are not profiled. `run` calls
// guard_hand_over before each. Returns NULL, or the call whose fault has ended the series.
const guard_call *guard_run_series(void (*run)(guard_frame *frame));

// Makes `call` the one that is running, with the watchdog's normal time ahead of it. False if its
// owner has faulted, and so must not be called.
static inline bool guard_hand_over(guard_frame *frame, const guard_call *call) {
    const module *owner = call->owner;
    frame->ticks = 0;
    frame->refusals = 0;
    frame->call = call;
    guard_main_thread.caller = &owner->handle;
    return !atomic_load_explicit(&owner->faulted, memory_order_relaxed);
}

// The owner of the innermost call on this thread, or the host. Null if there is neither.
gft_module guard_caller(void);
// The innermost call on this thread. Outside any, its owner is the host, which may be NULL.
guard_call guard_current(void);
// The innermost call of a thread that has been halted, or NULL if it is in no module's.
const guard_frame *guard_frame_of(const handed_thread *thread);
// Tells the watchdog that this thread is waiting for another, not looping.
void guard_reset_watchdog(void);
// Implements gft_registry->stop_runaway.
void guard_stop_runaway(const char *cause);
// Implements gft_registry->count_refusal.
uint32_t guard_count_refusal(void);

#endif
