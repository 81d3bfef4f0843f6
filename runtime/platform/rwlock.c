// The read-write lock, made of the system's mutex so that it prefers writers on every system.
// Readers touch one counter; only those that meet a writer queue on its mutex.
#include "platform/threads.h"

#include <stdatomic.h>

enum { WRITING = 1 << 30 };

void os_lock_read(gft_rwlock *lock) {
    os_locks_held++;
    uint32_t seen = atomic_load_explicit(&lock->readers, memory_order_relaxed);
    while (!(seen & WRITING)) {
        if (atomic_compare_exchange_weak(&lock->readers, &seen, seen + 1)) {
            return;
        }
    }
    os_lock(&lock->writer);
    lock->readers++;
    os_unlock(&lock->writer);
}

void os_unlock_read(gft_rwlock *lock) {
    if (--lock->readers == WRITING) {
        os_lock(&lock->waiting);
        os_wake_all(&lock->readers_left);
        os_unlock(&lock->waiting);
    }
    os_locks_held--;
}

void os_lock_write(gft_rwlock *lock) {
    os_lock(&lock->writer);
    if (atomic_fetch_or(&lock->readers, WRITING) == 0) {
        return;
    }
    os_lock(&lock->waiting);
    while (lock->readers != WRITING) {
        os_wait(&lock->readers_left, &lock->waiting);
    }
    os_unlock(&lock->waiting);
}

void os_unlock_write(gft_rwlock *lock) {
    lock->readers = 0;
    os_unlock(&lock->writer);
}
