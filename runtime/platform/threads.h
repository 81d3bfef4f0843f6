// Threads, locks and condition variables.
#ifndef PLATFORM_THREADS_H
#define PLATFORM_THREADS_H

#include <graft/platform.h>

// The quick model, which is also safe in a signal handler. For a program that opens the runtime
// with dlopen, glibc keeps only about 1,600 bytes for such variables: put anything large on the
// heap.
#if defined(__GNUC__) && defined(__ELF__)
#define OS_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define OS_THREAD_LOCAL _Thread_local
#endif

// Storage for the system's own objects. All zero is ready for use, and neither needs destroying.
struct gft_lock {
    uint64_t storage[8];
};

typedef struct os_condition {
    uint64_t storage[8];
} os_condition;

struct gft_rwlock {
    _Atomic uint32_t readers; // and a high bit while a writer holds the lock or waits for it
    gft_lock writer;          // held by that writer
    gft_lock waiting;
    os_condition readers_left;
};

typedef struct os_thread os_thread;

// How many locks this thread holds. Unwinding past one would leave it held for ever.
extern OS_THREAD_LOCAL uint32_t os_locks_held;

void os_lock(gft_lock *lock);
void os_unlock(gft_lock *lock);
void os_lock_read(gft_rwlock *lock);
void os_unlock_read(gft_rwlock *lock);
void os_lock_write(gft_rwlock *lock);
void os_unlock_write(gft_rwlock *lock);
void os_wait(os_condition *condition, gft_lock *lock);
// As os_wait, but for no longer than this.
void os_wait_at_most(os_condition *condition, gft_lock *lock, uint32_t milliseconds);
void os_wake_all(os_condition *condition);

// NULL if the system has no more threads to give.
os_thread *os_thread_start(const char *name, void (*run)(uint32_t index), uint32_t index);
void os_thread_join(os_thread *thread);
// The upper part of this thread's stack, which is surely no other thread's. It may be empty.
void os_own_stack(uintptr_t *begin, uintptr_t *size);
// Tells the processor that this is a spin loop.
void os_pause(void);
// Lets the scheduler run another thread.
void os_yield(void);

#endif
