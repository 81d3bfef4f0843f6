// Keeps the chain of calls into modules on each thread, and decides whom a fault is blamed on.
#include "modules/guard.h"

#include "modules/fault_report.h"
#include "platform/threads.h"
#include "profile/profile.h"

// A patient call gets this many times the watchdog's limit. A call that cannot be unwound, because
// it is never in its own code, gets GIVE_UP_FACTOR times its limit and then ends the process.
enum { LONG_FACTOR = 20, GIVE_UP_FACTOR = 10, HURRIED_TICKS = 25 };
// Whatever the limit, the process is not ended before so many quick ticks, or some 30 seconds. A
// loop around even a cheap call into other code is caught by only about one tick in fifty.
enum { FEWEST_TRIES = 7500 };

typedef struct frame {
    struct frame *outer;
    guard_call call;
    volatile uint32_t ticks;
} frame;

typedef struct thread_calls {
    frame *volatile innermost;
    volatile uint32_t hurried; // quick ticks since a call became overdue
    bool is_main;
} thread_calls;

static OS_THREAD_LOCAL thread_calls own;
static _Atomic uint32_t limit_ticks;
static module *_Atomic host;
static gft_main_thread main_thread;
const gft_main_thread *gft_main = &main_thread;

static void publish_caller(void) {
    static const gft_module nobody = {0};
    if (own.is_main) {
        const module *owner = guard_current().owner;
        main_thread.caller = owner ? &owner->handle : &nobody;
    }
}

static bool on_crash(void) {
    return own.innermost && own.innermost->call.owner;
}

// The time counts for the innermost call and for those around it that are as patient.
static const frame *count_tick(frame *first, uint32_t limit) {
    const frame *overdue = NULL;
    for (frame *f = first; f && f->call.patience == first->call.patience; f = f->outer) {
        if (++f->ticks > limit && !overdue) {
            overdue = f;
        }
    }
    return overdue;
}

static void forget_ticks(frame *first) {
    for (frame *f = first; f; f = f->outer) {
        f->ticks = 0;
    }
}

// Only the owner's own code can be left at any instruction: elsewhere a lock may be held or a table
// half changed. So once a call is overdue, the ticks come quickly, to catch it there.
static os_verdict on_tick(void *thread_context, uintptr_t program_counter) {
    thread_calls *thread = thread_context;
    frame *current = thread->innermost;
    const guard_patience patience = current ? current->call.patience : PATIENCE_ENDLESS;
    const uint32_t limit = patience == PATIENCE_ENDLESS
                               ? 0
                               : limit_ticks * (patience == PATIENCE_LONG ? LONG_FACTOR : 1);
    const frame *overdue =
        limit ? count_tick(current, thread->hurried ? limit * HURRIED_TICKS : limit) : NULL;
    if (!overdue || !overdue->call.owner || os_is_debugged()) {
        if (thread->hurried) {
            thread->hurried = 0;
            forget_ticks(current);
        }
        return OS_VERDICT_GO_ON;
    }
    if (thread->hurried++ == 0) {
        for (frame *f = current; f; f = f->outer) {
            f->ticks *= HURRIED_TICKS;
        }
    }
    if (overdue == current &&
        os_library_holds(&current->call.owner->code->library, program_counter)) {
        return OS_VERDICT_UNWIND;
    }
    if (thread->hurried > FEWEST_TRIES &&
        thread->hurried > limit * HURRIED_TICKS * GIVE_UP_FACTOR) {
        fault_give_up(&overdue->call);
    }
    return OS_VERDICT_HURRY;
}

void guard_enter_thread(void) {
    profile_enter_thread();
    os_faults_enter_thread(&own);
}

void guard_leave_thread(void) {
    os_faults_leave_thread();
    profile_leave_thread();
}

void guard_open(gft_outbox *outbox) {
    os_faults_start(&(os_fault_handlers){on_crash, fault_report_stray, on_tick});
    guard_enter_thread();
    os_own_stack(&main_thread.stack_begin, &main_thread.stack_size);
    main_thread.outbox = outbox;
    own.is_main = true;
    publish_caller();
}

void guard_close(void) {
    guard_leave_thread();
    os_faults_stop();
    own.innermost = NULL;
    guard_set_host(NULL);
    own.is_main = false;
}

void guard_set_watchdog(float seconds) {
    limit_ticks = seconds > 0 ? (uint32_t)(seconds * OS_TICKS_PER_SECOND) + 1 : 0;
}

void guard_set_host(module *m) {
    host = m;
    publish_caller();
}

void guard_reassure(void) {
    forget_ticks(own.innermost);
}

guard_call guard_current(void) {
    const frame *current = own.innermost;
    return current ? current->call : (guard_call){.owner = host, .what = "main", .kind = "call"};
}

bool guard_run(const guard_call *call, void (*run)(void *context), void *context) {
    frame entered = {.outer = own.innermost, .call = *call};
    if (entered.outer && entered.outer->call.patience > call->patience) {
        entered.call.patience = entered.outer->call.patience;
    }
    const uint32_t locks = os_locks_held;
    const uint32_t span =
        profile_enter(call->owner ? call->owner->name.text : "runtime", call->what, call->kind);
    atomic_signal_fence(memory_order_seq_cst);
    own.innermost = &entered;
    publish_caller();
    const os_fault *fault = os_try(run, context);
    if (fault) {
        entered.call.patience = PATIENCE_ENDLESS; // the report may take a while
        fault_report(call, fault, os_locks_held != locks);
        guard_reassure();
    }
    own.innermost = entered.outer;
    publish_caller();
    profile_leave(span);
    return !fault;
}
