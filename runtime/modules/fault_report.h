// Reports the fault, and ends the process if it must, when a module's code does not return.
#ifndef MODULES_FAULT_REPORT_H
#define MODULES_FAULT_REPORT_H

#include "modules/call.h"
#include "platform/fault.h"

// Marks the owner as faulted and reports it, unless another thread has. If going on would hang,
// as with a lock left held, it ends the process instead.
void fault_report(const guard_call *call, const os_fault *fault, bool holds_lock);
// Ends the process over a call that cannot be unwound. Safe in a signal handler.
_Noreturn void fault_abort_stuck_call(const guard_call *call);
// In a bundle, this reports the crash and ends the process. Elsewhere it is left to the debugger.
void fault_report_unowned(const os_fault *fault);

#endif
