// The machine and the process, on POSIX.
#include "platform/system.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static void (*_Atomic interrupt_handler)(void);
static _Atomic uint64_t first_interrupt;

size_t os_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *os_map_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages; // NOLINT(performance-no-int-to-ptr)
}

void os_unmap_pages(void *pages, size_t size) {
    munmap(pages, size);
}

uint64_t os_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * OS_SECOND + (uint64_t)now.tv_nsec;
}

void os_sleep(uint64_t nanoseconds) {
    const struct timespec span = {(time_t)(nanoseconds / OS_SECOND),
                                  (long)(nanoseconds % OS_SECOND)};
    nanosleep(&span, NULL);
}

uint32_t os_core_count(void) {
    cpu_set_t allowed;
    const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

bool os_has_avx2(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

// `timeout` and terminals may send one request twice, which must not count as insisting.
static void on_interrupt(int number) {
    uint64_t first = 0;
    const uint64_t now = os_now();
    if (!atomic_compare_exchange_strong(&first_interrupt, &first, now) && now > first + OS_SECOND) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    void (*const handler)(void) = interrupt_handler;
    if (handler) {
        handler();
    }
}

void os_on_interrupt(void (*handler)(void)) {
    interrupt_handler = handler;
    first_interrupt = 0;
    const struct sigaction action = {.sa_handler = handler ? on_interrupt : SIG_DFL,
                                     .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}
