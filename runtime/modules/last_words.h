// The report that a process leaves for its supervisor when a fault may end it. Any thread, and
// signal handlers. Only a supervised run calls these.
#ifndef MODULES_LAST_WORDS_H
#define MODULES_LAST_WORDS_H

#include "modules/call.h"

typedef struct fatal_fault {
    const guard_call *call;      // NULL if the thread was in none
    const file_attempt *attempt; // NULL if it was in none
    const os_fault *fault;
    fault_blame blame;
    const char *remark; // a sentence that follows the cause, or NULL
} fatal_fault;

// Writes the report. One thread at a time has one; if the caller has already, it has faulted while
// it dealt with that fault, and the process ends here.
void last_words_write(const fatal_fault *fatal);
// Takes the calling thread's report back, since the process has survived.
void last_words_withdraw(void);
// Writes the report and ends the process.
_Noreturn void last_words_end_process(const fatal_fault *fatal);

#endif
