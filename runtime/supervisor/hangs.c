// Only a frame's own calls have a time limit, since a load or a job may rightly take any time.
// Those hang when they keep the user waiting: for the run to end, or for a fix to be taken.
#include "supervisor/hangs.h"

#include "modules/fault_report.h"
#include "modules/guard.h"
#include "platform/files.h"
#include "watch/watch.h"

// In seconds. The factors are of the watchdog's limit.
enum {
    LEAST_BLOCKED = 2,
    OLD_BUILD_FACTOR = 5,
    INTERRUPTED = 2,
    INTERRUPTED_IF_TRUSTED = 10,
    FIX_OF_LONG_CALL = 5,
    FIX_OF_JOB = 10,
    DRAINED = 20,
    NEW_BUILD_FACTOR = 10,
};

// The innermost call of a thread, as one look has found it.
typedef struct call_view {
    const handed_module *record; // NULL in a series of listeners
    guard_timeout timeout;
    bool is_users;
    bool is_new;
    bool is_attempt;
} call_view;

static bool exceeds(uint32_t looks, float seconds) {
    return (float)looks > seconds * HANG_LOOKS_PER_SECOND;
}

static float blocked_limit(void) {
    return guard_watchdog() > LEAST_BLOCKED ? guard_watchdog() : LEAST_BLOCKED;
}

static bool has_next_build(const handed_module *record) {
    const uint64_t fingerprint = os_file_fingerprint(record->path.text);
    return record->has_next_build || (fingerprint && fingerprint != record->fingerprint);
}

static bool has_file_changed(handed_thread *thread) {
    os_lock(&thread->file_lock);
    const bool changed = os_file_fingerprint(thread->file.text) != thread->file_fingerprint;
    os_unlock(&thread->file_lock);
    return changed;
}

// The builder cannot run while the frame is held up, so a saved source counts as well as a build.
static bool is_fix_waiting(handed_thread *thread, const call_view *call) {
    if (call->is_attempt && has_file_changed(thread)) {
        return true;
    }
    for (uint32_t i = 0; !call->record && i < handover->module_count; i++) {
        if (!handover->modules[i].is_built_in && has_next_build(&handover->modules[i])) {
            return true;
        }
    }
    return (call->record && has_next_build(call->record)) ||
           (call->is_users && !handover->is_ending && watch_has_unseen_source_edit());
}

static bool has_new_build(const handed_module *record) {
    for (uint32_t i = 0; !record && i < handover->module_count; i++) {
        if (handover->modules[i].is_new) {
            return true;
        }
    }
    return record && record->is_new;
}

static bool frame_call_hangs(const call_view *call, const thread_history *history) {
    const uint32_t blocked = history->blocked[TIMEOUT_NORMAL];
    if (history->since_fix && call->is_users) {
        return exceeds(blocked, blocked_limit());
    }
    const bool is_suspect = call->is_new || fault_was_survived();
    return (call->is_users || call->is_new) && guard_watchdog() > 0 &&
           exceeds(blocked, blocked_limit() * (float)(is_suspect ? 1 : OLD_BUILD_FACTOR));
}

static bool long_call_hangs(const call_view *call, const thread_history *history) {
    return exceeds(history->since_fix,
                   call->timeout == TIMEOUT_LONG ? FIX_OF_LONG_CALL : FIX_OF_JOB) ||
           (call->is_users && exceeds(history->being_drained, DRAINED)) ||
           (call->is_new && guard_watchdog() > 0 &&
            exceeds(history->holding_up_frames, blocked_limit() * NEW_BUILD_FACTOR));
}

// A `shutdown` may be saving the game, and the engine's own calls wait for drivers and builds.
static bool outlasts_interrupt(const call_view *call, const thread_history *history) {
    const bool is_trusted = !call->is_attempt && (!call->is_users || call->timeout == TIMEOUT_LONG);
    return exceeds(history->since_interrupt, is_trusted ? INTERRUPTED_IF_TRUSTED : INTERRUPTED);
}

hang_kind hangs_look(handed_thread *thread, thread_history *history) {
    if (thread->serial != history->serial || !thread->is_in_call) {
        *history = (thread_history){.serial = thread->serial};
        return HANG_NONE;
    }
    if (thread->is_waiting) {
        return HANG_NONE;
    }
    const handed_module *record = handover_module_at(thread->module);
    const call_view call = {record, thread->timeout, !record || !record->is_built_in,
                            has_new_build(record), thread->attempt != 0};
    const os_thread_activity activity = os_activity_of(&thread->thread);
    const bool is_of_frame = call.timeout == TIMEOUT_NORMAL;
    history->since_interrupt +=
        handover->is_interrupted && (!is_of_frame || activity != OS_THREAD_RUNS);
    if (activity != OS_THREAD_AWAITS_STREAM) {
        history->blocked[call.timeout] += activity == OS_THREAD_IS_BLOCKED;
        history->holding_up_frames += thread == handover->threads || handover->threads->is_waiting;
        history->being_drained += handover->awaits_jobs;
        history->since_fix = is_fix_waiting(thread, &call) ? history->since_fix + 1 : 0;
    }
    if (!outlasts_interrupt(&call, history) &&
        !(is_of_frame ? frame_call_hangs(&call, history) : long_call_hangs(&call, history))) {
        return HANG_NONE;
    }
    return activity == OS_THREAD_RUNS || call.timeout == TIMEOUT_NONE ? HANG_ENDLESS : HANG_BLOCKED;
}
