// Turns a fault into a message with a stack trace.
#include "modules/fault_report.h"

#include "install/crash_report.h"
#include "modules/status.h"

#include <inttypes.h>

enum { FRAMES_WITHOUT_OWNER = 6 };

typedef struct report {
    char text[8192];
    size_t length;
} report;

// Calls nothing that allocates or locks, since either may be what is broken.
static void append(report *r, const char *text) {
    while (*text && r->length + 1 < sizeof r->text) {
        r->text[r->length++] = *text++;
    }
    r->text[r->length] = '\0';
}

static void begin(report *r, const guard_call *call, const char *cause) {
    const char *const parts[] = {"[runtime] error: the module \"",
                                 call->owner->name.text,
                                 "\" faulted in `",
                                 call->what,
                                 "`: ",
                                 cause};
    r->length = 0;
    for (size_t i = 0; i < GFT_COUNT(parts); i++) {
        append(r, parts[i]);
    }
}

static _Noreturn void die(const report *r) {
    if (gft_host->options()->shipped) {
        crash_report_and_exit(r->text);
    }
    os_die(r->text);
}

void fault_abort_stuck_call(const guard_call *call) {
    report r;
    begin(&r, call,
          "endless loop outside its own code, where it cannot be stopped safely. The run ends "
          "here.\n");
    die(&r);
}

// The trace ends with the outermost call that is the module's own; beyond is the runtime.
static void append_trace(report *r, const os_fault *fault, const os_library *library) {
    uint32_t count = !library || fault->frame_count < FRAMES_WITHOUT_OWNER ? fault->frame_count
                                                                           : FRAMES_WITHOUT_OWNER;
    for (uint32_t i = 0; library && i < fault->frame_count; i++) {
        count = os_library_holds(library, fault->frames[i]) ? i + 1 : count;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && fault->frames[i] == fault->frames[i - 1]) {
            append(r, i > 1 && fault->frames[i] == fault->frames[i - 2] ? "" : " (repeatedly)");
            continue;
        }
        char place[1024];
        os_describe_address(fault->frames[i], place, sizeof place);
        append(r, "\n    ");
        for (const char *c = place; *c; c++) {
            append(r, *c == '\n' ? "\n   " : (const char[]){*c, '\0'});
        }
    }
}

static void append_address(report *r, const os_fault *fault) {
    if (fault->has_address) {
        char address[40];
        (void)snprintf(address, sizeof address, " (address 0x%" PRIxPTR ")", fault->address);
        append(r, address);
    }
}

// The cause is on the disk before the trace is tried, which needs a heap that works.
static _Noreturn void end_shipped_run(report *r, const os_fault *fault, const os_library *library) {
    os_die_unless_heap_works(crash_report_write(r->text));
    append_trace(r, fault, library);
    append(r, "\n");
    crash_report_and_exit(r->text);
}

void fault_report_unowned(const os_fault *fault) {
    if (gft_host->options()->shipped) {
        report r = {0};
        append(&r, "[runtime] error: a fault outside any module's call: ");
        append(&r, fault->cause);
        append_address(&r, fault);
        end_shipped_run(&r, fault, NULL);
    }
}

void fault_report(const guard_call *call, const os_fault *fault, bool holds_lock) {
    report r;
    begin(&r, call, fault->cause);
    append_address(&r, fault);
    if (gft_host->options()->shipped) {
        end_shipped_run(&r, fault, &call->owner->code->library);
    }
    report fatal = r;
    append(&fatal,
           "\nIt left the C library's heap locked, as a double free does. The run ends here.\n");
    os_die_unless_heap_works(fatal.text);
    if (atomic_exchange(&call->owner->faulted, true) && !holds_lock) {
        return;
    }
    append_trace(&r, fault, &call->owner->code->library);
    if (holds_lock) {
        append(&r, "\nIt held a lock, so going on would hang. The run ends here.\n");
        die(&r);
    }
    const char *message = strstr(r.text, "the module");
    gft_log_error("%s", message);
    status_report_fault(call->owner, message, fault->has_address ? fault->address : 0);
    gft_fail(call->failure, "it faulted: %s", fault->cause);
}
