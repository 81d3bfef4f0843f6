// Tells a call that hangs from one that is merely slow.
#ifndef SUPERVISOR_HANGS_H
#define SUPERVISOR_HANGS_H

#include "handover/handover.h"

enum { HANG_LOOKS_PER_SECOND = 10 };

typedef enum hang_kind { HANG_NONE, HANG_BLOCKED, HANG_ENDLESS } hang_kind;

// What has been seen of a thread's outermost call, in looks.
typedef struct thread_history {
    uint32_t serial;
    uint32_t blocked[TIMEOUT_NONE + 1]; // by the timeout of its innermost call
    uint32_t holding_up_frames;
    uint32_t since_interrupt;
    uint32_t since_fix;
    uint32_t being_drained;
} thread_history;

// Takes another look at the thread. It uses no memory from the heap.
hang_kind hangs_look(handed_thread *thread, thread_history *history);

#endif
