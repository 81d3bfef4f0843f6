// Reports the fault, and ends the process if it must, when a module's code does not return.
#ifndef MODULES_FAULT_REPORT_H
#define MODULES_FAULT_REPORT_H

#include "modules/call.h"

// A fault from which the guard has unwound.
typedef struct caught_fault {
    const guard_call *call;
    const file_attempt *attempt; // if the call is one
    const os_fault *fault;
    bool holds_lock;
} caught_fault;

// Marks the owner as faulted and reports it, unless another thread has, or the fault counts against
// a file. If the process cannot be trusted to go on, as with a lock left held, this ends it.
void fault_report(const caught_fault *caught);
// Whether this process has gone on after a fault, which may have left a lock held. Any thread.
bool fault_was_survived(void);
// Ends the process over a call that cannot be unwound. Safe in a signal handler.
_Noreturn void fault_abort_stuck_call(const guard_call *call, const os_watched_thread *thread);
// In a bundle or under a supervisor, this reports the crash and ends the process. Elsewhere it is
// left to the debugger.
void fault_report_unowned(const os_fault *fault);
// Under a supervisor, reports a call of `exit` and ends the process, unless the run is ending
// anyway. `call` and `attempt` may be NULL.
void fault_report_exit(const guard_call *call, const file_attempt *attempt, const os_fault *fault);

#endif
