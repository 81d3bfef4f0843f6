// Keeps the chain of calls into modules on each thread, and decides whom a fault is blamed on.
#include "modules/guard.h"

#include "modules/fault_report.h"
#include "platform/files.h"
#include "platform/threads.h"
#include "profile/profile.h"

#include <graft/hash.h>

// TIMEOUT_LONG is LONG_FACTOR times the watchdog's limit. A call that cannot be unwound, because
// it is never in its own code, gets GIVE_UP_FACTOR times its limit and then ends the process.
enum { LONG_FACTOR = 20, GIVE_UP_FACTOR = 10, FAST_TICKS = 25 };
// Whatever the limit, the process is not ended before so many quick ticks, or some 30 seconds. A
// loop around even a cheap call into other code is caught by only about one tick in fifty.
// Under a supervisor, which starts another process, a few seconds will do.
enum { FEWEST_TRIES = 7500, SUPERVISED_TRIES = 500 };

typedef struct thread_calls {
    guard_frame *volatile innermost;
    volatile uint32_t fast_ticks; // quick ticks since a call became overdue
    bool is_main;
    os_watched_thread watched;
} thread_calls;

static OS_THREAD_LOCAL thread_calls this_thread;
static thread_calls *_Atomic supervised_threads[HANDOVER_THREADS];
static uint32_t earlier_refusals; // of attempts, by the processes before this one
static _Atomic uint32_t limit_ticks;
static module *_Atomic host;
static void (*after_main_fault)(void);
gft_main_thread guard_main_thread;
const gft_main_thread *gft_main = &guard_main_thread;

static module *current_owner(void) {
    const guard_frame *current = this_thread.innermost;
    return current ? current->call->owner : host;
}

static void tell_supervisor(handed_thread *shared, const guard_frame *current) {
    const module *owner = current ? current->call->owner : NULL;
    atomic_store_explicit(&shared->module, owner ? handover_number_of(owner->record) : 0,
                          memory_order_release);
    atomic_store_explicit(&shared->is_in_call, current != NULL, memory_order_relaxed);
    if (current) {
        atomic_store_explicit(&shared->timeout, current->timeout, memory_order_relaxed);
    } else {
        const uint32_t serial = atomic_load_explicit(&shared->serial, memory_order_relaxed);
        atomic_store_explicit(&shared->serial, serial + 1, memory_order_relaxed);
    }
}

static void publish_caller(void) {
    static const gft_module nobody = {0};
    if (handover_thread) {
        tell_supervisor(handover_thread, this_thread.innermost);
    }
    if (this_thread.is_main) {
        const module *owner = current_owner();
        guard_main_thread.caller = owner ? &owner->handle : &nobody;
    }
}

static bool on_crash(void) {
    return this_thread.innermost && this_thread.innermost->call->owner;
}

static void on_exit_call(const os_fault *fault) {
    const guard_frame *current = on_crash() ? this_thread.innermost : NULL;
    const guard_call call = guard_current();
    fault_report_exit(current ? &call : NULL, current ? current->attempt : NULL, fault);
}

// The time counts for the innermost call and for those around it that have the same timeout.
static const guard_frame *count_tick(guard_frame *first, uint32_t limit) {
    const guard_frame *overdue = NULL;
    for (guard_frame *f = first; f && f->timeout == first->timeout; f = f->outer) {
        if (++f->ticks > limit && !overdue) {
            overdue = f;
        }
    }
    return overdue;
}

static void reset_ticks(guard_frame *first) {
    for (guard_frame *f = first; f; f = f->outer) {
        f->ticks = 0;
    }
}

// Only the owner's own code can be left at any instruction: elsewhere a lock may be held or a table
// half changed. So once a call is overdue, the ticks come quickly, to catch it there.
static os_tick_action on_tick(void *thread_context, uintptr_t program_counter) {
    thread_calls *thread = thread_context;
    guard_frame *current = thread->innermost;
    const guard_timeout timeout = current ? current->timeout : TIMEOUT_NONE;
    const uint32_t limit =
        timeout == TIMEOUT_NONE ? 0 : limit_ticks * (timeout == TIMEOUT_LONG ? LONG_FACTOR : 1);
    const guard_frame *overdue =
        limit ? count_tick(current, thread->fast_ticks ? limit * FAST_TICKS : limit) : NULL;
    if (!overdue || !overdue->call->owner || os_is_debugged()) {
        if (thread->fast_ticks) {
            thread->fast_ticks = 0;
            reset_ticks(current);
        }
        return OS_TICK_CONTINUE;
    }
    if (thread->fast_ticks++ == 0) {
        for (guard_frame *f = current; f; f = f->outer) {
            f->ticks *= FAST_TICKS;
        }
    }
    if (overdue == current &&
        os_library_holds(&current->call->owner->code->library, program_counter)) {
        return OS_TICK_UNWIND;
    }
    if (handover ? thread->fast_ticks > SUPERVISED_TRIES
                 : thread->fast_ticks > FEWEST_TRIES &&
                       thread->fast_ticks > limit * FAST_TICKS * GIVE_UP_FACTOR) {
        fault_abort_stuck_call(overdue->call, &thread->watched);
    }
    return OS_TICK_FASTER;
}

void guard_enter_thread(void) {
    profile_enter_thread();
    this_thread.watched = os_watch_own_thread();
    os_faults_enter_thread(&this_thread);
    handover_enter_thread();
    if (handover_thread) {
        supervised_threads[handover_thread - handover->threads] = &this_thread;
    }
}

void guard_leave_thread(void) {
    os_faults_leave_thread();
    profile_leave_thread();
}

void guard_open(gft_outbox *outbox, void (*repair_outbox)(void)) {
    os_faults_start(&(os_fault_handlers){on_crash, fault_report_unowned, on_tick,
                                         handover ? on_exit_call : NULL});
    earlier_refusals = handover ? handover->refusal_count : 0;
    guard_enter_thread();
    os_own_stack(&guard_main_thread.stack_begin, &guard_main_thread.stack_size);
    guard_main_thread.outbox = outbox;
    after_main_fault = repair_outbox;
    this_thread.is_main = true;
    publish_caller();
}

void guard_close(void) {
    guard_leave_thread();
    os_faults_stop();
    this_thread.innermost = NULL;
    guard_set_host(NULL);
    this_thread.is_main = false;
}

void guard_set_watchdog(float seconds) {
    limit_ticks = seconds > 0 ? (uint32_t)(seconds * OS_TICKS_PER_SECOND) + 1 : 0;
}

float guard_watchdog(void) {
    return (float)limit_ticks / OS_TICKS_PER_SECOND;
}

void guard_set_host(module *m) {
    host = m;
    publish_caller();
}

void guard_reset_watchdog(void) {
    if (handover_thread) {
        handover_thread->serial++;
    }
    reset_ticks(this_thread.innermost);
}

void guard_stop_runaway(const char *cause) {
    static OS_THREAD_LOCAL char kept[256]; // the caller's stack is about to go
    const guard_frame *current = this_thread.innermost;
    if (current && current->call->owner &&
        (current->timeout != TIMEOUT_LONG || current->call->is_registered) && limit_ticks &&
        !os_is_debugged()) {
        (void)snprintf(kept, sizeof kept, "%s", cause);
        os_unwind(kept);
    }
}

uint32_t guard_count_refusal(void) {
    guard_frame *current = this_thread.innermost;
    return current ? ++current->refusals : 0;
}

guard_call guard_current(void) {
    const guard_frame *current = this_thread.innermost;
    if (!current) {
        return (guard_call){.owner = host, .what = "main", .kind = "call"};
    }
    guard_call call = *current->call;
    call.timeout = current->timeout;
    return call;
}

const guard_frame *guard_frame_of(const handed_thread *thread) {
    const thread_calls *calls = supervised_threads[thread - handover->threads];
    const guard_frame *current = calls ? calls->innermost : NULL;
    return current && current->call->owner ? current : NULL;
}

gft_module guard_caller(void) {
    const module *owner = current_owner();
    return owner ? owner->handle : (gft_module){0};
}

// `entered` has only its call and its attempt so far.
static bool run_in_frame(guard_frame *entered, void (*run)(void *context), void *context) {
    guard_frame *const outer = this_thread.innermost;
    const guard_timeout timeout = entered->call->timeout;
    entered->outer = outer;
    const guard_timeout given = outer && outer->timeout > timeout ? outer->timeout : timeout;
    entered->timeout = given;
    const uint32_t locks = os_locks_held;
    atomic_signal_fence(memory_order_seq_cst);
    this_thread.innermost = entered;
    publish_caller();
    const os_fault *fault = os_try(run, context);
    if (fault) {
        entered->timeout = TIMEOUT_NONE; // the report may take a while
        if (this_thread.is_main) {
            after_main_fault();
        }
        publish_caller();
        guard_call call = *entered->call;
        call.timeout = given;
        fault_report(&(caught_fault){&call, entered->attempt, fault, os_locks_held != locks});
        guard_reset_watchdog();
    }
    this_thread.innermost = outer;
    publish_caller();
    return !fault;
}

bool guard_run(const guard_call *call, void (*run)(void *context), void *context) {
    guard_frame entered = {.call = call};
    const uint32_t span =
        profile_enter(call->owner ? call->owner->name.text : "runtime", call->what, call->kind);
    const bool ok = run_in_frame(&entered, run, context);
    profile_leave(span);
    return ok;
}

static uint64_t key_of_attempt(const char *file, uint64_t fingerprint, const module *owner) {
    return gft_hash_add(gft_hash_add(gft_hash_text(file), fingerprint),
                        owner->code->identity.hash) |
           1;
}

// Tells the supervisor of the attempt. False if it has faulted in an earlier process.
static bool begin_attempt(file_attempt *attempt, const module *owner) {
    const uint64_t fingerprint = os_file_fingerprint(attempt->file);
    attempt->key = key_of_attempt(attempt->file, fingerprint, owner);
    if (handover_is_refused(attempt->key, earlier_refusals)) {
        return gft_fail(attempt->error,
                        "the module \"%s\" has faulted on this version of the file, which is not "
                        "tried again until it changes",
                        owner->name.text);
    }
    os_lock(&handover_thread->file_lock);
    (void)snprintf(handover_thread->file.text, sizeof handover_thread->file.text, "%s",
                   attempt->file);
    handover_thread->file_fingerprint = fingerprint;
    os_unlock(&handover_thread->file_lock);
    handover_thread->attempt = attempt->key;
    return true;
}

bool guard_attempt(const char *file, void (*run)(void *context), void *context, gft_error *error) {
    const guard_call call = guard_current();
    const file_attempt *outer = this_thread.innermost ? this_thread.innermost->attempt : NULL;
    file_attempt attempt = {file, 0, error};
    if (!file && outer) {
        attempt = (file_attempt){outer->file, outer->key, error};
    }
    const bool is_told = file && handover_thread && call.owner;
    if (is_told && !begin_attempt(&attempt, call.owner)) {
        return false;
    }
    gft_error cause = {"it faulted"};
    attempt.error = &cause;
    const bool ok = run_in_frame(&(guard_frame){.call = &call, .attempt = &attempt}, run, context);
    if (is_told) {
        handover_thread->attempt = 0;
    }
    return ok || gft_fail(error, "%s", cause.message);
}

typedef struct series {
    guard_frame frame;
    void (*run)(guard_frame *frame);
} series;

static void run_series(void *context) {
    series *s = context;
    s->run(&s->frame);
}

const guard_call *guard_run_series(void (*run)(guard_frame *frame)) {
    static const guard_call by_nobody = {.what = "series", .kind = "call"};
    series s = {{.call = &by_nobody}, run};
    return run_in_frame(&s.frame, run_series, &s) ? NULL : s.frame.call;
}
