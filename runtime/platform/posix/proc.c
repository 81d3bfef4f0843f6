// Reads /proc. Nothing here takes memory from the heap, which may be damaged or locked.
#include "platform/posix/proc.h"

#include "platform/fault.h"
#include "platform/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct proc_text {
    char text[2048];
} proc_text;

// The start of the file, or nothing.
static proc_text read_proc(const char *path) {
    proc_text file = {""};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        const ssize_t size = read(descriptor, file.text, sizeof file.text - 1);
        file.text[size > 0 ? size : 0] = '\0';
        close(descriptor);
    }
    return file;
}

static proc_text read_about(int id, const char *name) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/task/%d/%s", id, id, name);
    return read_proc(path);
}

static uint64_t number_after(const proc_text *file, const char *key) {
    const char *line = strstr(file->text, key);
    return line ? strtoull(line + strlen(key), NULL, 10) : 0;
}

char proc_state_of(int id) {
    const proc_text stat = read_about(id, "stat");
    const char *name_end = strrchr(stat.text, ')');
    return (char)(name_end && name_end[1] ? name_end[2] : 0);
}

bool os_is_debugged(void) {
    const proc_text status = read_proc("/proc/self/status");
    return number_after(&status, "TracerPid:") != 0;
}

os_watched_thread os_watch_own_thread(void) {
    return (os_watched_thread){.id = (uint64_t)gettid()};
}

os_thread_activity os_activity_of(os_watched_thread *thread) {
    if (proc_state_of((int)thread->id) != 'S') {
        return OS_THREAD_RUNS;
    }
    const proc_text call = read_about((int)thread->id, "syscall");
    char *end = NULL;
    const long number = strtol(call.text, &end, 10);
    const bool reads_input = number == SYS_read && strtol(end, NULL, 16) == STDIN_FILENO;
    return end != call.text && (reads_input || number == SYS_write || number == SYS_writev)
               ? OS_THREAD_AWAITS_STREAM
               : OS_THREAD_IS_BLOCKED;
}

os_memory_use os_measure_memory(void) {
    const proc_text own = read_proc("/proc/self/status");
    const proc_text machine = read_proc("/proc/meminfo");
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_RSS, &limit);
    return (os_memory_use){.used = (number_after(&own, "RssAnon:") + number_after(&own, "VmPTE:"))
                                   << 10,
                           .allowed = limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX : limit.rlim_cur,
                           .available = number_after(&machine, "MemAvailable:") << 10,
                           .total = number_after(&machine, "MemTotal:") << 10};
}
