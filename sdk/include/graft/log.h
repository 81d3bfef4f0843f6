// The log and assertions. Lines go to standard error, marked with the module that wrote them.
#ifndef GRAFT_LOG_H
#define GRAFT_LOG_H

#include <graft/declare.h>
#include <graft/interface.h>

// A handle to a module in the run. It stays the same across reloads, and goes stale when the module
// is removed or reset.
GFT_HANDLE(gft_module);

// The module that this code belongs to. It stays the same across reloads.
GFT_EXTERN GFT_HIDDEN gft_module gft_self;

// How serious a log line is. Lines below the run's threshold, GFT_LOG_INFO by default, are dropped.
typedef enum gft_log_level {
    GFT_LOG_DEBUG = -1,
    GFT_LOG_INFO,
    GFT_LOG_WARNING,
    GFT_LOG_ERROR,
} gft_log_level;

// How many of the latest lines gft_log->recall can give.
enum { GFT_LOG_KEPT = 512 };

// A line of the log, as gft_log->recall copies it out.
typedef struct gft_log_line {
    uint64_t number; // counts from 1
    uint64_t frame;  // in which it was written
    gft_log_level level;
    const char *module; // lives as long as the runtime
    char text[1000];    // cut short if it was longer
    GFT_SPARE(2);
} gft_log_line;

// The log. Every module has `gft_log` without asking for it.
GFT_INTERFACE(log, 1,
    // Writes a formatted line under the name of `from`, unless its level is below the threshold.
    // gft_log_info and the like are the usual way. Any thread.
    (void, write, (gft_module from, gft_log_level level, const char *format, va_list arguments)),
    // Reports a failed GFT_ASSERT, and does not return. Within a module's callback it counts as a
    // fault of that module; elsewhere it aborts the process. Any thread.
    (void, assertion, (gft_module from, const char *condition, const char *file, int line)),
    // How many lines have been written, which is also the number of the latest. Any thread.
    (uint64_t, count, (void)),
    // Copies the line with this number. False unless it is among the last GFT_LOG_KEPT. Any thread.
    (bool, recall, (uint64_t number, gft_log_line *line)),
    // Faults the running module with this cause, which is copied, and does not return. Outside a
    // module's callbacks it aborts the process. Any thread.
    (void, fault, (const char *cause)));

// Logs a line at this level, formatted as by printf, under this module's name. Any thread.
GFT_PRINTF(2, 3) static inline void gft_log_at(gft_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gft_log->write(gft_self, level, format, arguments);
    va_end(arguments);
}

// Logs a detail, formatted as by printf, which only `--verbose` shows. Any thread.
#define gft_log_debug(...) gft_log_at(GFT_LOG_DEBUG, __VA_ARGS__)
// Logs a line, formatted as by printf, which `--quiet` hides. Any thread.
#define gft_log_info(...) gft_log_at(GFT_LOG_INFO, __VA_ARGS__)
// Logs a warning, formatted as by printf. Any thread.
#define gft_log_warning(...) gft_log_at(GFT_LOG_WARNING, __VA_ARGS__)
// Logs an error, formatted as by printf. The run goes on. Any thread.
#define gft_log_error(...) gft_log_at(GFT_LOG_ERROR, __VA_ARGS__)

#ifdef __GNUC__
// Tells the compiler that this place is never reached. Reaching it is undefined behaviour.
#define GFT_UNREACHABLE() __builtin_unreachable()
#else
// Tells the compiler that this place is never reached. Reaching it is undefined behaviour.
#define GFT_UNREACHABLE() __assume(0)
#endif

// Faults the running module if the condition is false. It is for mistakes in code, never for bad
// input, and is checked in every build. Any thread.
#define GFT_ASSERT(condition) \
    ((condition) \
         ? (void)0 \
         : (gft_log->assertion(gft_self, #condition, __FILE__, __LINE__), GFT_UNREACHABLE()))

#endif
