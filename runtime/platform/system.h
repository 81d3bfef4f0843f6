// The machine and the process: pages, the clock, the processor, and requests to stop.
#ifndef PLATFORM_SYSTEM_H
#define PLATFORM_SYSTEM_H

#include <graft/path.h>

#define OS_MILLISECOND ((uint64_t)1000000)
#define OS_SECOND (1000 * OS_MILLISECOND)

size_t os_page_size(void);
void *os_map_pages(size_t size);
void *os_reserve_pages(size_t size, size_t alignment);
bool os_commit_pages(void *pages, size_t size, bool huge);
void os_decommit_pages(void *pages, size_t size);
void os_unmap_pages(void *pages, size_t size);

// In bytes. What cannot be found is 0.
typedef struct os_memory_use {
    uint64_t used;      // by this process, without the files that it has mapped
    uint64_t allowed;   // to it, by a limit that the system does not enforce
    uint64_t available; // on the machine, without swapping
    uint64_t total;
} os_memory_use;

// It takes no memory from the heap.
os_memory_use os_measure_memory(void);

uint64_t os_now(void);
// A signal may cut it short.
void os_sleep(uint64_t nanoseconds);

bool os_random_bytes(uint8_t *bytes, size_t count);

#ifdef _WIN32
#define OS_PATH_SEPARATOR ";" // between the folders of a list
#else
#define OS_PATH_SEPARATOR ":"
#endif

// An environment variable that holds paths. False if it is not set, or is too long.
bool os_variable(gft_path *out, const char *name);

int os_process_id(void);
// Whether it is certain that no running process has this id.
bool os_process_is_gone(int id);
// Makes the standard streams take UTF-8 and bytes as they are, and gives main's arguments as UTF-8.
char **os_prepare_program(char **arguments);

// The cores that this process may run on.
uint32_t os_core_count(void);
bool os_has_avx2(void);

// Calls `handler`, perhaps from a signal handler, when the user or the system asks the process to
// end, or its terminal or a pipe that it writes to has closed. A request that is repeated a second
// or more later ends it at once. NULL undoes this.
void os_on_interrupt(void (*handler)(void));

#endif
