// The words of a fault's report.
#ifndef MODULES_FAULT_TEXT_H
#define MODULES_FAULT_TEXT_H

#include "modules/call.h"

typedef struct fault_text {
    char text[8192];
    size_t length;
} fault_text;

// It neither allocates nor locks, since either may be what is broken.
void fault_text_append(fault_text *report, const char *text);
// Appends who faulted, where and how. `call` is NULL for a fault outside any. It neither allocates
// nor locks.
void fault_text_append_summary(fault_text *report, const guard_call *call, const os_fault *fault);
// How many of the fault's frames to show: those up to the outermost that is in `library`, which may
// be NULL.
uint32_t fault_trace_length(const os_fault *fault, const os_library *library);
// Appends a line for each of these frames, with its file and line where they can be found.
void fault_text_append_places(fault_text *report, const os_code_place *places, uint32_t count);
// Appends the fault's frames, as far as fault_trace_length says.
void fault_text_append_trace(fault_text *report, const os_fault *fault, const os_library *library);

#endif
