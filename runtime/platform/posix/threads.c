// Threads on POSIX. Its static initialisers are all zero in glibc and musl.
#include "platform/threads.h"

#include "platform/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

GFT_STATIC_ASSERT(sizeof(gft_lock) >= sizeof(pthread_mutex_t), "gft_lock is too small");
GFT_STATIC_ASSERT(sizeof(os_condition) >= sizeof(pthread_cond_t), "os_condition is too small");

// As much as a main thread usually has, so that code behaves alike wherever it runs.
enum { STACK_BYTES = 8 << 20 };

struct os_thread {
    pthread_t id;
    void (*run)(uint32_t index);
    uint32_t index;
};

OS_THREAD_LOCAL uint32_t os_locks_held;

void os_lock(gft_lock *lock) {
    os_locks_held++;
    pthread_mutex_lock((pthread_mutex_t *)lock);
}

void os_unlock(gft_lock *lock) {
    pthread_mutex_unlock((pthread_mutex_t *)lock);
    os_locks_held--;
}

void os_wait(os_condition *condition, gft_lock *lock) {
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the callers loop
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)lock);
}

void os_wait_at_most(os_condition *condition, gft_lock *lock, uint32_t milliseconds) {
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    const uint64_t nanoseconds = (uint64_t)end.tv_nsec + milliseconds * OS_MILLISECOND;
    end.tv_sec += (time_t)(nanoseconds / OS_SECOND);
    end.tv_nsec = (long)(nanoseconds % OS_SECOND);
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the callers loop
    pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)lock, &end);
}

void os_wake_all(os_condition *condition) {
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

static void *enter(void *argument) {
    const os_thread *thread = argument;
    thread->run(thread->index);
    return NULL;
}

os_thread *os_thread_start(const char *name, void (*run)(uint32_t index), uint32_t index) {
    os_thread *thread = malloc(sizeof *thread);
    if (!thread) {
        return NULL;
    }
    *thread = (os_thread){.run = run, .index = index};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int failure = pthread_create(&thread->id, &attributes, enter, thread);
    pthread_attr_destroy(&attributes);
    if (failure) {
        free(thread);
        return NULL;
    }
    pthread_setname_np(thread->id, name);
    return thread;
}

void os_thread_join(os_thread *thread) {
    pthread_join(thread->id, NULL);
    free(thread);
}

// With no limit set, the main thread's stack is said to reach down to where others may yet be put.
void os_own_stack(uintptr_t *begin, uintptr_t *size) {
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        if (pthread_attr_getstack(&attributes, &lowest, &bytes) != 0) {
            bytes = 0;
        }
        pthread_attr_destroy(&attributes);
    }
    *size = bytes < STACK_BYTES ? bytes : STACK_BYTES;
    *begin = (uintptr_t)lowest + bytes - *size;
}

void os_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

void os_yield(void) {
    sched_yield();
}
