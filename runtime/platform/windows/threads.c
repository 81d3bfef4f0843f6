// Threads on Windows. Its slim locks and condition variables start as zero.
#include "platform/threads.h"

#include "platform/windows/win32.h"

#include <process.h>
#include <stdlib.h>

// As much as the main thread is linked with, so that code behaves alike wherever it runs.
enum { STACK_BYTES = 8 << 20 };

struct os_thread {
    HANDLE handle;
    void (*run)(uint32_t index);
    uint32_t index;
};

OS_THREAD_LOCAL uint32_t os_locks_held;

void os_lock(gft_lock *lock) {
    os_locks_held++;
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void os_unlock(gft_lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
    os_locks_held--;
}

void os_wait(os_condition *condition, gft_lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void os_wait_at_most(os_condition *condition, gft_lock *lock, uint32_t milliseconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, milliseconds, 0);
}

void os_wake_all(os_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall enter(void *argument) {
    const os_thread *thread = argument;
    thread->run(thread->index);
    return 0;
}

// Only Windows 10 since 2016 has this function.
static void name_thread(HANDLE thread, const char *name) {
    typedef HRESULT(WINAPI * describe_fn)(HANDLE, PCWSTR);
    const gft_function describe =
        (gft_function)GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription");
    wchar_t *wide = widen(name);
    if (describe && wide) {
        ((describe_fn)describe)(thread, wide);
    }
    free(wide);
}

os_thread *os_thread_start(const char *name, void (*run)(uint32_t index), uint32_t index) {
    os_thread *thread = malloc(sizeof *thread);
    if (!thread) {
        return NULL;
    }
    *thread = (os_thread){.run = run, .index = index};
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread->handle) {
        free(thread);
        return NULL;
    }
    name_thread(thread->handle, name);
    return thread;
}

void os_thread_join(os_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

void os_own_stack(uintptr_t *begin, uintptr_t *size) {
    ULONG_PTR lowest = 0;
    ULONG_PTR highest = 0;
    GetCurrentThreadStackLimits(&lowest, &highest);
    *begin = lowest;
    *size = highest - lowest;
}

void os_pause(void) {
    YieldProcessor();
}

void os_yield(void) {
    SwitchToThread();
}
