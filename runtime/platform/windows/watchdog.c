// Ticks on Windows: a thread of its own stops each guarded thread that has been computing, and asks
// what is to become of it.
#include "platform/system.h"
#include "platform/threads.h"
#include "platform/windows/guarded.h"

#define TICK (OS_SECOND / OS_TICKS_PER_SECOND)
#define HURRIED_TICK (4 * OS_MILLISECOND)
// Processor time is counted in steps of 16 ms, so on fast ticks recent work counts as busy.
#define LATELY (40 * OS_MILLISECOND)

static gft_lock lock;
static guarded_thread *threads;
static os_tick_fn tick_handler;
static os_thread *watchdog;
static HANDLE stop_request;

static uint64_t nanoseconds_of(FILETIME time) {
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

static uint64_t processor_time(HANDLE thread) {
    FILETIME created, ended, kernel, user;
    return GetThreadTimes(thread, &created, &ended, &kernel, &user)
               ? nanoseconds_of(kernel) + nanoseconds_of(user)
               : 0;
}

os_watched_thread os_watch_own_thread(void) {
    return (os_watched_thread){.id = GetCurrentThreadId()};
}

// Windows lets no thread that is ready to run go without the processor for long.
os_thread_activity os_activity_of(os_watched_thread *thread) {
    const uint64_t before = thread->computed;
    HANDLE handle = OpenThread(THREAD_QUERY_INFORMATION, FALSE, (DWORD)thread->id);
    if (!handle) {
        return OS_THREAD_RUNS;
    }
    thread->computed = processor_time(handle);
    CloseHandle(handle);
    return thread->computed == before ? OS_THREAD_IS_BLOCKED : OS_THREAD_RUNS;
}

static bool tick_is_due(guarded_thread *thread) {
    const uint64_t computed = processor_time(thread->handle);
    if (computed < thread->computed + (thread->ticks_fast ? 1 : TICK)) {
        return thread->ticks_fast && os_now() - thread->seen_busy < LATELY;
    }
    thread->computed = computed;
    thread->seen_busy = os_now();
    return true;
}

// Nothing here may take a lock that the stopped thread could hold.
static void tick(guarded_thread *thread) {
    if (SuspendThread(thread->handle) == (DWORD)-1) {
        return;
    }
    CONTEXT registers = {.ContextFlags = CONTEXT_FULL};
    if (GetThreadContext(thread->handle, &registers) && !thread->tracing) {
        const os_tick_action action = tick_handler(thread->context, registers.Rip);
        thread->ticks_fast = action != OS_TICK_CONTINUE;
        if (action == OS_TICK_UNWIND) {
            thread->fault = (os_fault){.cause = "endless loop"};
            guarded_unwind(thread, &registers);
            SetThreadContext(thread->handle, &registers);
        }
    }
    ResumeThread(thread->handle);
}

static void run_watchdog(uint32_t index) {
    (void)index;
    bool fast = false;
    while (WaitForSingleObject(stop_request, fast ? 0 : (DWORD)(TICK / 4 / OS_MILLISECOND)) ==
           WAIT_TIMEOUT) {
        fast = false;
        os_lock(&lock);
        for (guarded_thread *thread = threads; thread; thread = thread->next) {
            if (tick_is_due(thread)) {
                tick(thread);
            }
            fast = fast || (thread->ticks_fast && os_now() - thread->seen_busy < LATELY);
        }
        os_unlock(&lock);
        if (fast) {
            os_sleep(HURRIED_TICK);
        }
    }
}

void watchdog_start(os_tick_fn on_tick) {
    tick_handler = on_tick;
    stop_request = CreateEventW(NULL, TRUE, FALSE, NULL);
    watchdog = stop_request ? os_thread_start("graft watchdog", run_watchdog, 0) : NULL;
}

void watchdog_stop(void) {
    if (watchdog) {
        SetEvent(stop_request);
        os_thread_join(watchdog);
    }
    if (stop_request) {
        CloseHandle(stop_request);
    }
    watchdog = NULL;
    stop_request = NULL;
}

void watchdog_add(guarded_thread *thread, void *context) {
    thread->handle = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_SET_CONTEXT |
                                    THREAD_QUERY_INFORMATION,
                                FALSE, GetCurrentThreadId());
    thread->context = context;
    thread->ticks_fast = false;
    thread->computed = processor_time(GetCurrentThread());
    os_lock(&lock);
    thread->next = threads;
    threads = thread;
    os_unlock(&lock);
}

void watchdog_remove(guarded_thread *thread) {
    os_lock(&lock);
    for (guarded_thread **link = &threads; *link; link = &(*link)->next) {
        if (*link == thread) {
            *link = thread->next;
            break;
        }
    }
    os_unlock(&lock);
    CloseHandle(thread->handle);
}
