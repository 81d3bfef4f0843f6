// Looks at the process ten times a second. It counts its own looks and never reads a clock, so time
// in which the process was stopped or the machine asleep does not count.
#include "supervisor/monitor.h"

#include "base/progress.h"
#include "modules/fault_report.h"
#include "modules/guard.h"
#include "modules/last_words.h"
#include "platform/supervision.h"
#include "platform/system.h"
#include "supervisor/hangs.h"

// One call may take CALL_BYTES; past LEAK_BYTES, the process is replaced if it faults. The machine
// is nearly out of memory below a LOW_PART of it.
#define CALL_BYTES ((uint64_t)2 << 30)
#define LEAK_BYTES ((uint64_t)256 << 20)
enum { LOW_PART = 8, TRAILING_LOOKS = 100 };

static struct {
    os_thread *thread;
    gft_lock lock;
    os_condition wake;
    bool is_stopping;
    thread_history histories[HANDOVER_THREADS];
    uint32_t main_serial;
    uint64_t used_before_call;
    uint64_t used_lately; // it trails the present by some ten seconds
} monitor;

static _Noreturn void end_process_over(handed_thread *thread, const char *cause, fault_blame blame,
                                       const char *remark) {
    os_fault fault = thread ? os_halt_thread(&thread->thread) : (os_fault){0};
    const guard_frame *frame = thread ? guard_frame_of(thread) : NULL;
    guard_call call = frame ? *frame->call : (guard_call){0};
    call.timeout = frame ? frame->timeout : TIMEOUT_NONE;
    fault.cause = cause;
    last_words_end_process(
        &(fatal_fault){frame ? &call : NULL, frame ? frame->attempt : NULL, &fault, blame, remark});
}

static void look_for_hangs(void) {
    for (uint32_t i = 0; i < handover->thread_count; i++) {
        handed_thread *thread = &handover->threads[i];
        const hang_kind hang = hangs_look(thread, &monitor.histories[i]);
        if (hang == HANG_BLOCKED && fault_was_survived() && !handover->is_interrupted) {
            end_process_over(thread, "blocked call", BLAME_NOBODY,
                             "It may be waiting for a lock that an earlier fault has left held");
        } else if (hang == HANG_BLOCKED) {
            end_process_over(thread, "blocked call", BLAME_CALL, NULL);
        } else if (hang == HANG_ENDLESS) {
            end_process_over(thread, "it never ends", BLAME_CALL, NULL);
        }
    }
}

// A thread that is in a call of the user's code or of a loader, or NULL.
static handed_thread *likeliest_leaker(void) {
    for (uint32_t i = 0; i < handover->thread_count; i++) {
        handed_thread *thread = &handover->threads[i];
        const handed_module *record = handover_module_at(thread->module);
        if (thread->is_in_call && !thread->is_waiting &&
            (!record || !record->is_built_in || thread->attempt)) {
            return thread;
        }
    }
    return NULL;
}

static uint64_t growth(uint64_t now, uint64_t before) {
    return now > before ? now - before : 0;
}

static void look_at_memory(void) {
    const handed_thread *main_thread = &handover->threads[0];
    const os_memory_use memory = os_measure_memory();
    if (main_thread->serial != monitor.main_serial || !main_thread->is_in_call ||
        main_thread->timeout != TIMEOUT_NORMAL || main_thread->is_waiting) {
        monitor.main_serial = main_thread->serial;
        monitor.used_before_call = memory.used;
    }
    const uint64_t by_call = growth(memory.used, monitor.used_before_call);
    const uint64_t lately = growth(memory.used, monitor.used_lately);
    monitor.used_lately = memory.used - lately + lately / TRAILING_LOOKS;
    handover->is_leaking = by_call > LEAK_BYTES;
    const bool exhausts_machine = memory.available < memory.total / LOW_PART &&
                                  lately > memory.available && lately > LEAK_BYTES;
    if (exhausts_machine || memory.used > memory.allowed ||
        (by_call > CALL_BYTES && guard_watchdog() > 0)) {
        char remark[96];
        (void)snprintf(remark, sizeof remark, "The process had taken %llu MiB, and was taking more",
                       (unsigned long long)(memory.used >> 20));
        end_process_over(likeliest_leaker(), "out of memory", BLAME_MEMORY, remark);
    }
}

static void look(void) {
    os_follow_parent();
    if (handover->is_interrupted) {
        progress_quit(true);
    }
    if (progress_quitting()) {
        handover->is_ending = true;
    }
    if (!os_is_debugged()) {
        look_for_hangs();
        look_at_memory();
    }
}

static void run(uint32_t index) {
    (void)index;
    os_lock(&monitor.lock);
    while (!monitor.is_stopping) {
        os_wait_at_most(&monitor.wake, &monitor.lock, 1000 / HANG_LOOKS_PER_SECOND);
        if (!monitor.is_stopping) {
            look();
        }
    }
    os_unlock(&monitor.lock);
}

void monitor_start(void) {
    monitor.thread = os_thread_start("graft monitor", run, 0);
    if (!monitor.thread) {
        gft_log_warning("the system gave no thread to look for blocked calls");
    }
}

void monitor_stop(void) {
    if (monitor.thread) {
        os_lock(&monitor.lock);
        monitor.is_stopping = true;
        os_wake_all(&monitor.wake);
        os_unlock(&monitor.lock);
        os_thread_join(monitor.thread);
        monitor.thread = NULL;
    }
}
