// Decides what a fault means for its module and for the process, and reports it.
#include "modules/fault_report.h"

#include "base/progress.h"
#include "install/crash_report.h"
#include "modules/fault_text.h"
#include "modules/last_words.h"
#include "modules/status.h"
#include "platform/system.h"

// A loop that runs off the end of a block faults within EDGE_BYTES of where a page begins or ends.
enum { EDGE_BYTES = 256, NULL_BYTES = 64 << 10, PROBE_BYTES = 64 << 20 };

// A thread that is still writing over the heap will soon fault itself, and has more to tell.
#define CULPRIT_GRACE (100 * OS_MILLISECOND)

static const char log_prefix[] = "[runtime] error: ";
static atomic_bool has_survived;

static void begin(fault_text *report, const guard_call *call, const os_fault *fault) {
    report->length = 0;
    fault_text_append(report, log_prefix);
    fault_text_append_summary(report, call, fault);
}

static _Noreturn void die(const fault_text *report) {
    if (gft_host->options()->shipped) {
        crash_report_and_exit(report->text);
    }
    os_die(report->text);
}

static bool can_be_replaced(void) {
    return handover && !handover->is_ending && !progress_quitting();
}

void fault_abort_stuck_call(const guard_call *call, const os_watched_thread *thread) {
    os_fault fault = handover ? os_halt_thread(thread) : (os_fault){0};
    fault.cause = "endless loop outside its own code, where it cannot be stopped safely";
    if (handover) {
        last_words_end_process(&(fatal_fault){.call = call, .fault = &fault, .blame = BLAME_CALL});
    }
    fault_text report;
    begin(&report, call, &fault);
    fault_text_append(&report, ". The run ends here.\n");
    die(&report);
}

// The cause is on the disk before the trace is tried, which needs a heap that works.
static _Noreturn void end_shipped_run(const guard_call *call, const os_fault *fault) {
    fault_text report;
    begin(&report, call, fault);
    os_die_unless_heap_works(crash_report_write(report.text));
    fault_text_append_trace(&report, fault, call ? &call->owner->code->library : NULL);
    fault_text_append(&report, "\n");
    crash_report_and_exit(report.text);
}

void fault_report_unowned(const os_fault *fault) {
    if (gft_host->options()->shipped) {
        end_shipped_run(NULL, fault);
    }
    if (can_be_replaced()) {
        os_sleep(CULPRIT_GRACE);
        last_words_end_process(&(fatal_fault){.fault = fault, .blame = BLAME_DAMAGE});
    }
}

void fault_report_exit(const guard_call *call, const file_attempt *attempt, const os_fault *fault) {
    if (!can_be_replaced()) {
        handover->is_ending = true;
        return;
    }
    last_words_write(
        &(fatal_fault){call, attempt, fault, BLAME_CALL, "To end the run, call gft_host->quit"});
    (void)fflush(stdout);
    os_exit_at_once();
}

static bool is_out_of_memory(void) {
    void *probe = handover->is_leaking ? NULL : os_map_pages(PROBE_BYTES);
    if (probe) {
        os_unmap_pages(probe, PROBE_BYTES);
    }
    return !probe;
}

static bool ran_off_a_block(const os_fault *fault) {
    return fault->has_address && fault->address >= NULL_BYTES &&
           (fault->address + EDGE_BYTES) % os_page_size() < (size_t)2 * EDGE_BYTES;
}

// Code that has been running well trips over what some other code has written.
static bool is_bystander(const caught_fault *caught) {
    const handed_module *own = caught->call->owner->record;
    const handed_module *last = handover_last_swapped();
    return caught->fault->kind == OS_FAULT_ACCESS && own && !own->is_new &&
           ((last && last->is_new) || (own->is_built_in && !caught->attempt));
}

// Ends the process unless it is sound. Even so, its last words are written in case it is not.
static void leave_if_unsound(const caught_fault *caught) {
    fatal_fault fatal = {caught->call, caught->attempt, caught->fault, BLAME_DAMAGE, NULL};
    if (ran_off_a_block(caught->fault)) {
        last_words_end_process(&fatal);
    }
    if (is_out_of_memory()) {
        fatal.blame = BLAME_MEMORY;
        fatal.remark = "It was running out of memory";
    } else if (os_fault_is_in_c_library(caught->fault)) {
        fatal.remark = "The C library may have met a damaged heap, as after a double free or a "
                       "write past the end of a block";
    } else if (caught->holds_lock) {
        fatal.blame = BLAME_CALL;
        fatal.remark = "It held a lock";
    }
    last_words_write(&fatal);
    if (fatal.remark || is_bystander(caught)) {
        os_exit_at_once();
    }
}

// With no supervisor, nothing knows whether a build is new, and only Graft's own are trusted.
static bool counts_against_file(const caught_fault *caught) {
    const module *owner = caught->call->owner;
    return caught->attempt &&
           (owner->record ? !owner->record->is_new : module_is_built_in(owner) && !owner->previous);
}

static void report_and_go_on(const caught_fault *caught) {
    const guard_call *call = caught->call;
    fault_text report;
    begin(&report, call, caught->fault);
    fault_text fatal = report;
    fault_text_append(&fatal, can_be_replaced() ? ""
                                                : "\nIt left the C library's heap locked, as a "
                                                  "double free does. The run ends here.");
    fault_text_append(&fatal, "\n");
    os_die_unless_heap_works(fatal.text);
    const bool is_excused = counts_against_file(caught);
    if (!is_excused && atomic_exchange(&call->owner->faulted, true) && !caught->holds_lock) {
        return;
    }
    fault_text_append_trace(&report, caught->fault, &call->owner->code->library);
    if (caught->holds_lock) {
        fault_text_append(&report,
                          "\nIt held a lock, so going on would hang. The run ends here.\n");
        die(&report);
    }
    const char *message = report.text + strlen(log_prefix);
    if (caught->attempt) {
        gft_fail(caught->attempt->error, "%s", message);
    }
    if (is_excused && caught->attempt->key) {
        handover_refuse(caught->attempt->key);
    } else if (!is_excused) {
        gft_log_error("%s", message);
        status_report_fault(call->owner, message,
                            caught->fault->has_address ? caught->fault->address : 0);
        gft_fail(call->failure, "it faulted: %s", caught->fault->cause);
    }
}

void fault_report(const caught_fault *caught) {
    if (gft_host->options()->shipped) {
        end_shipped_run(caught->call, caught->fault);
    }
    const bool is_supervised = can_be_replaced();
    if (is_supervised) {
        leave_if_unsound(caught);
    } else if (handover) {
        handover->is_ending = true;
    }
    report_and_go_on(caught);
    has_survived = true;
    if (is_supervised) {
        last_words_withdraw();
    }
}

bool fault_was_survived(void) {
    return has_survived;
}
