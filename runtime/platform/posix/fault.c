// Crashes as signals, endless loops by a timer on each thread's processor time, and siglongjmp.
#include "platform/fault.h"

#include "platform/posix/imports.h"
#include "platform/system.h"
#include "platform/threads.h"

#include <errno.h>
#include <execinfo.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

// Debuggers pass this signal on without stopping.
enum { TICK_SIGNAL = SIGVTALRM, HANDLER_STACK_BYTES = 256 << 10, NEAR_BYTES = 64 << 10 };
enum { HALT_PATIENCE_MILLISECONDS = 1000 };

#if defined(__x86_64__)
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define STACK_POINTER(context) ((context)->uc_mcontext.gregs[REG_RSP])
#else
#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.pc)
#define STACK_POINTER(context) ((context)->uc_mcontext.sp)
#endif

typedef struct thread_state {
    sigjmp_buf *volatile innermost;
    volatile bool tracing;
    os_fault fault;
    stack_t stack;
    stack_t former_stack;
    timer_t timer;
    bool has_timer;
    bool ticks_fast;
    void *context;
    uintptr_t ticked_at; // where the last tick found it
} thread_state;

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, TICK_SIGNAL};
static struct sigaction former_actions[GFT_COUNT(signals)];
static os_fault_handlers handlers;
static const char *volatile exit_message;
static pid_t own_process; // a module's forked copy of it may exit or crash as it likes
static const os_fault *_Atomic halted;
static OS_THREAD_LOCAL thread_state self;

// Records the calls that led to `counter`, or to here if it is 0.
static void trace(uintptr_t counter) {
    void *frames[OS_TRACE_FRAMES + 8];
    self.fault.frames[0] = counter;
    self.fault.frame_count = counter ? 1 : 0;
    self.tracing = true; // on a smashed stack, tracing crashes too
    const int count = backtrace(frames, (int)GFT_COUNT(frames));
    bool reached = counter == 0;
    for (int i = 0; i < count && self.fault.frame_count < OS_TRACE_FRAMES; i++) {
        if (reached) {
            self.fault.frames[self.fault.frame_count++] = (uintptr_t)frames[i] - 1;
        }
        reached = reached || (uintptr_t)frames[i] == counter;
    }
}

static _Noreturn void trace_and_jump(uintptr_t counter) {
    trace(counter);
    siglongjmp(*self.innermost, 1);
}

// Nothing can be traced from a call to nowhere, so this steps back into the caller.
static void undo_call(ucontext_t *context) {
#if defined(__x86_64__)
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    PROGRAM_COUNTER(context) = *(const greg_t *)STACK_POINTER(context) - 1;
    STACK_POINTER(context) += 8;
#else
    PROGRAM_COUNTER(context) = context->uc_mcontext.regs[30] - 4;
#endif
}

static os_fault describe_bad_access(uintptr_t address, ucontext_t *context) {
    const uintptr_t stack = (uintptr_t)STACK_POINTER(context);
    if (address == (uintptr_t)PROGRAM_COUNTER(context)) {
        undo_call(context);
        return (os_fault){.cause = "call through a bad function pointer",
                          .kind = OS_FAULT_ACCESS,
                          .has_address = true,
                          .address = address};
    }
    if (address + NEAR_BYTES > stack && address < (uintptr_t)self.innermost) {
        return (os_fault){.cause = "stack overflow"};
    }
    return (os_fault){.cause = address < NEAR_BYTES ? "null pointer dereference"
                                                    : "invalid memory access",
                      .kind = OS_FAULT_ACCESS,
                      .has_address = true,
                      .address = address};
}

static os_fault describe(const siginfo_t *info, ucontext_t *context) {
    switch (info->si_signo) {
    case SIGSEGV:
    case SIGBUS:
        return info->si_code == SI_KERNEL
                   ? (os_fault){.cause = "invalid memory access", .kind = OS_FAULT_ACCESS}
                   : describe_bad_access((uintptr_t)info->si_addr, context);
    case SIGFPE:
        return (os_fault){.cause = "division by zero"};
    case SIGABRT:
        return (os_fault){.cause = "abort", .kind = OS_FAULT_ABORT};
    default:
        return (os_fault){.cause =
                              "illegal instruction or trap, as for an index outside its array"};
    }
}

static void on_crash(int number, siginfo_t *info, void *context) {
    const bool is_ours = getpid() == own_process && (info->si_code > 0 || info->si_pid == getpid());
    if (self.innermost && self.tracing) {
        siglongjmp(*self.innermost, 1);
    }
    if (self.innermost && is_ours && handlers.on_crash()) {
        self.fault = describe(info, context);
        trace_and_jump((uintptr_t)PROGRAM_COUNTER((ucontext_t *)context));
    }
    if (is_ours) {
        ucontext_t copy = *(ucontext_t *)context;
        if (!self.tracing) {
            self.fault = describe(info, &copy);
            trace((uintptr_t)PROGRAM_COUNTER(&copy));
        }
        handlers.on_unowned_crash(&self.fault);
        self.tracing = false;
    }
    for (size_t i = 0; i < GFT_COUNT(signals); i++) {
        if (signals[i] == number) {
            sigaction(number, &former_actions[i], NULL);
        }
    }
    // A real fault happens again on return, now for the former handler.
    if (info->si_code <= 0 || number == SIGTRAP) {
        (void)raise(number);
    }
}

static void pace_ticks(bool fast) {
    const struct timespec span = {0,
                                  (long)(fast ? OS_MILLISECOND : OS_SECOND / OS_TICKS_PER_SECOND)};
    self.ticks_fast = fast;
    if (self.has_timer) {
        timer_settime(self.timer, 0, &(struct itimerspec){span, span}, NULL);
    }
}

// On ARM64 the stubs through which a library calls others have no unwind tables.
static void trace_past_stub(GFT_UNUSED const ucontext_t *context) {
#if defined(__aarch64__)
    if (self.fault.frame_count == 1) {
        self.fault.frames[self.fault.frame_count++] = context->uc_mcontext.regs[30] - 1;
    }
#endif
}

static void on_tick(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    const int saved_errno = errno;
    const uintptr_t counter = (uintptr_t)PROGRAM_COUNTER((ucontext_t *)context);
    if (self.tracing) {
        return;
    }
    self.ticked_at = counter;
    const os_tick_action action = handlers.on_tick(self.context, counter);
    if (self.ticks_fast != (action != OS_TICK_CONTINUE)) {
        pace_ticks(action != OS_TICK_CONTINUE);
    }
    if (action == OS_TICK_UNWIND) {
        self.fault = (os_fault){.cause = "endless loop"};
        trace(counter);
        trace_past_stub(context);
        siglongjmp(*self.innermost, 1);
    }
    errno = saved_errno;
}

static void on_halt(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    self.fault = (os_fault){0};
    self.innermost = NULL;
    trace((uintptr_t)PROGRAM_COUNTER((ucontext_t *)context));
    halted = &self.fault;
    for (;;) {
        pause();
    }
}

os_fault os_halt_thread(const os_watched_thread *thread) {
    if (thread->id == (uint64_t)gettid()) {
        self.fault = (os_fault){0};
        trace(self.ticked_at);
        return self.fault;
    }
    const struct sigaction action = {.sa_sigaction = on_halt, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGURG, &action, NULL);
    tgkill(getpid(), (pid_t)thread->id, SIGURG);
    for (int waited = 0; !halted && waited < HALT_PATIENCE_MILLISECONDS; waited++) {
        os_sleep(OS_MILLISECOND);
    }
    const os_fault *found = halted;
    return found ? *found : (os_fault){0};
}

// `caller` is the address to which the call would return.
static void announce_exit(const char *cause, const void *caller) {
    if (handlers.on_exit && getpid() == own_process) {
        self.fault = (os_fault){.cause = cause};
        trace((uintptr_t)caller);
        self.fault.frames[0]--;
        self.tracing = false;
        handlers.on_exit(&self.fault);
    }
}

static void on_exit_elsewhere(void) {
    announce_exit("call of `exit`", __builtin_return_address(0));
}

static _Noreturn void watched_exit(int status) {
    announce_exit("call of `exit`", __builtin_return_address(0));
    exit(status);
}

static _Noreturn void watched_sudden_exit(int status) {
    announce_exit("call of `_Exit`", __builtin_return_address(0));
    _exit(status);
}

static int counted_lock(pthread_mutex_t *mutex) {
    const int failure = pthread_mutex_lock(mutex);
    os_locks_held += !failure;
    return failure;
}

static int counted_try_lock(pthread_mutex_t *mutex) {
    const int failure = pthread_mutex_trylock(mutex);
    os_locks_held += !failure;
    return failure;
}

static int counted_unlock(pthread_mutex_t *mutex) {
    const int failure = pthread_mutex_unlock(mutex);
    os_locks_held -= !failure;
    return failure;
}

// A handler from `atexit` alone would come after those of other libraries, and never for `_Exit`.
void os_faults_watch_library(const os_library *library) {
    if (handlers.on_exit) {
        redirect_import(library, "exit", (gft_function)watched_exit);
        redirect_import(library, "_Exit", (gft_function)watched_sudden_exit);
        redirect_import(library, "_exit", (gft_function)watched_sudden_exit);
        redirect_import(library, "pthread_mutex_lock", (gft_function)counted_lock);
        redirect_import(library, "pthread_mutex_trylock", (gft_function)counted_try_lock);
        redirect_import(library, "pthread_mutex_unlock", (gft_function)counted_unlock);
    }
}

void os_faults_start(const os_fault_handlers *wanted) {
    handlers = *wanted;
    own_process = getpid();
    if (handlers.on_exit) {
        (void)atexit(on_exit_elsewhere);
        (void)at_quick_exit(on_exit_elsewhere);
    }
    void *frame = NULL;
    backtrace(&frame, 1); // its first call loads a library, which a handler must not do
    for (size_t i = 0; i < GFT_COUNT(signals); i++) {
        // With nothing blocked in the handler, the jump need not save and restore the signal mask.
        const struct sigaction action = {
            .sa_sigaction = signals[i] == TICK_SIGNAL ? on_tick : on_crash,
            .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
        sigaction(signals[i], &action, &former_actions[i]);
    }
}

void os_faults_stop(void) {
    handlers.on_exit = NULL;
    for (size_t i = 0; i < GFT_COUNT(signals); i++) {
        sigaction(signals[i], &former_actions[i], NULL);
    }
}

void os_faults_enter_thread(void *context) {
    self.context = context;
    self.stack =
        (stack_t){.ss_sp = os_map_pages(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES};
    if (self.stack.ss_sp) {
        sigaltstack(&self.stack, &self.former_stack);
    }
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL};
    event._sigev_un._tid = gettid();
    self.has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &self.timer) == 0;
    pace_ticks(false);
}

void os_faults_leave_thread(void) {
    if (self.has_timer) {
        self.has_timer = false;
        timer_delete(self.timer);
    }
    if (self.stack.ss_sp) {
        sigaltstack(&self.former_stack, NULL);
        os_unmap_pages(self.stack.ss_sp, HANDLER_STACK_BYTES);
    }
}

const os_fault *os_try(void (*call)(void *context), void *context) {
    sigjmp_buf point;
    sigjmp_buf *const outer = self.innermost;
    if (sigsetjmp(point, 0)) {
        self.innermost = outer;
        self.tracing = false;
        return &self.fault;
    }
    self.innermost = &point;
    call(context);
    self.innermost = outer;
    return NULL;
}

void os_unwind(const char *cause) {
    if (!self.innermost || !handlers.on_crash()) {
        abort();
    }
    self.fault = (os_fault){.cause = cause};
    trace_and_jump(0);
}

void os_exit_at_once(void) {
    _exit(1);
}

void os_die(const char *message) {
    const ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written; // there is nobody left to tell
    _exit(1);
}

static void on_alarm(int number) {
    (void)number;
    os_die(exit_message);
}

void os_die_unless_heap_works(const char *message) {
    static gft_lock one_at_a_time;
    struct sigaction former;
    os_lock(&one_at_a_time);
    exit_message = message;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, &former);
    alarm(3);
    malloc_trim(SIZE_MAX / 2); // takes the lock of every arena in turn
    alarm(0);
    sigaction(SIGALRM, &former, NULL);
    os_unlock(&one_at_a_time);
}
