// Turns a fault into a message with a stack trace.
#include "modules/fault_text.h"

#include "modules/state.h"

#include <inttypes.h>

enum { FRAMES_WITHOUT_OWNER = 6 };

void fault_text_append(fault_text *report, const char *text) {
    while (*text && report->length + 1 < sizeof report->text) {
        report->text[report->length++] = *text++;
    }
    report->text[report->length] = '\0';
}

void fault_text_append_summary(fault_text *report, const guard_call *call, const os_fault *fault) {
    if (call) {
        const char *const parts[] = {"the module \"", call->owner->name.text, "\" faulted in `",
                                     call->what, "`: "};
        for (size_t i = 0; i < GFT_COUNT(parts); i++) {
            fault_text_append(report, parts[i]);
        }
    } else {
        fault_text_append(report, "a fault outside any module's call: ");
    }
    fault_text_append(report, fault->cause);
    if (call && fault->has_address && state_is_overrun_at(call->owner, fault->address)) {
        fault_text_append(report, ", past the end of its state");
    }
    if (fault->has_address) {
        char address[40];
        (void)snprintf(address, sizeof address, " (address 0x%" PRIxPTR ")", fault->address);
        fault_text_append(report, address);
    }
}

// Beyond the module's outermost call is the runtime.
uint32_t fault_trace_length(const os_fault *fault, const os_library *library) {
    uint32_t count = !library || fault->frame_count < FRAMES_WITHOUT_OWNER ? fault->frame_count
                                                                           : FRAMES_WITHOUT_OWNER;
    for (uint32_t i = 0; library && i < fault->frame_count; i++) {
        count = os_library_holds(library, fault->frames[i]) ? i + 1 : count;
    }
    return count;
}

static bool is_same_place(const os_code_place *a, const os_code_place *b) {
    return a->offset == b->offset && strcmp(a->library, b->library) == 0;
}

void fault_text_append_places(fault_text *report, const os_code_place *places, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && is_same_place(&places[i], &places[i - 1])) {
            const bool is_said = i > 1 && is_same_place(&places[i], &places[i - 2]);
            fault_text_append(report, is_said ? "" : " (repeatedly)");
            continue;
        }
        char lines[1024];
        os_describe_place(&places[i], lines, sizeof lines);
        fault_text_append(report, "\n    ");
        for (const char *c = lines; *c; c++) {
            fault_text_append(report, *c == '\n' ? "\n   " : (const char[]){*c, '\0'});
        }
    }
}

void fault_text_append_trace(fault_text *report, const os_fault *fault, const os_library *library) {
    os_code_place places[OS_TRACE_FRAMES];
    const uint32_t count = fault_trace_length(fault, library);
    for (uint32_t i = 0; i < count; i++) {
        os_locate_address(fault->frames[i], &places[i]);
    }
    fault_text_append_places(report, places, count);
}
