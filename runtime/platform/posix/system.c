// The machine and the process, on POSIX.
#include "platform/system.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static void (*_Atomic interrupt_handler)(void);
static _Atomic uint64_t first_interrupt;

size_t os_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static char *map(void *place, size_t size, int access) {
    void *pages =
        mmap(place, size, access, MAP_PRIVATE | MAP_ANONYMOUS | (place ? MAP_FIXED : 0), -1, 0);
    return pages == MAP_FAILED ? NULL : pages; // NOLINT(performance-no-int-to-ptr)
}

void *os_map_pages(size_t size) {
    return map(NULL, size, PROT_READ | PROT_WRITE);
}

// Takes enough to hold an aligned range, and gives back both ends.
void *os_reserve_pages(size_t size, size_t alignment) {
    const size_t page = os_page_size();
    if (size == 0 || size > SIZE_MAX / 4 || alignment > SIZE_MAX / 4 ||
        (alignment & (alignment - 1)) != 0) {
        return NULL;
    }
    const size_t whole = (size + page - 1) & ~(page - 1);
    const size_t spare = alignment > page ? alignment - page : 0;
    char *start = map(NULL, whole + spare, PROT_NONE);
    if (!start || !spare) {
        return start;
    }
    const size_t before = -(uintptr_t)start & (alignment - 1);
    char *aligned = start + before;
    if (before) {
        munmap(start, before);
    }
    if (spare > before) {
        munmap(aligned + whole, spare - before);
    }
    return aligned;
}

bool os_commit_pages(void *pages, size_t size, bool huge) {
    if (huge) {
        madvise(pages, size, MADV_HUGEPAGE);
    }
    return mprotect(pages, size, PROT_READ | PROT_WRITE) == 0;
}

void os_decommit_pages(void *pages, size_t size) {
    map(pages, size, PROT_NONE);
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

bool os_random_bytes(uint8_t *bytes, size_t count) {
    return getentropy(bytes, count) == 0;
}

int os_process_id(void) {
    return (int)getpid();
}

bool os_process_is_gone(int id) {
    return kill(id, 0) != 0 && errno == ESRCH;
}

char **os_prepare_program(char **arguments) {
    (void)signal(SIGXFSZ, SIG_IGN); // so that a file past the user's size limit is a failed write
    return arguments;
}

bool os_variable(gft_path *out, const char *name) {
    const char *value = getenv(name);
    return value && snprintf(out->text, sizeof out->text, "%s", value) < (int)sizeof out->text;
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

// `timeout` and terminals may send one request twice, which must not count as a demand to exit at
// once.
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

// Every later write to the closed pipe would raise it again, also after the run has ended.
static void on_closed_pipe(int number) {
    (void)signal(number, SIG_IGN);
    void (*const handler)(void) = interrupt_handler;
    if (handler) {
        handler();
    }
}

static void catch_signal(int number, void (*action)(int number)) {
    sigaction(number, &(const struct sigaction){.sa_handler = action, .sa_flags = SA_RESTART},
              NULL);
}

// `nohup` and service managers ignore a signal so that the program outlives its terminal or its
// log.
static void catch_unless_ignored(int number, void (*action)(int number)) {
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler != SIG_IGN) {
        catch_signal(number, action);
    }
}

void os_on_interrupt(void (*handler)(void)) {
    interrupt_handler = handler;
    first_interrupt = 0;
    catch_signal(SIGINT, handler ? on_interrupt : SIG_DFL);
    catch_signal(SIGTERM, handler ? on_interrupt : SIG_DFL);
    catch_unless_ignored(SIGHUP, handler ? on_interrupt : SIG_DFL);
    catch_unless_ignored(SIGPIPE, handler ? on_closed_pipe : SIG_DFL);
}
