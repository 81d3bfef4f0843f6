// The log and assertions. Lines go to standard error, marked with the module that wrote them.
#ifndef GRAFT_LOG_H
#define GRAFT_LOG_H

#include <graft/declare.h>
#include <graft/interface.h>

GFT_HANDLE(gft_module);

// The module that this code belongs to. It stays the same across reloads.
GFT_EXTERN GFT_HIDDEN gft_module gft_self;

// The zero level is the default threshold.
typedef enum gft_log_level {
    GFT_LOG_DEBUG = -1,
    GFT_LOG_INFO,
    GFT_LOG_WARNING,
    GFT_LOG_ERROR,
} gft_log_level;

enum { GFT_LOG_KEPT = 512 };

typedef struct gft_log_line {
    uint64_t number; // counts from 1
    uint64_t frame;
    gft_log_level level;
    const char *module; // lives as long as the runtime
    char text[1000];    // cut short if it was longer
    GFT_SPARE(2);
} gft_log_line;

// Bound in every module. Any thread.
GFT_INTERFACE(log, 1,
    (void, write, (gft_module from, gft_log_level level, const char *format, va_list arguments)),
    // Reports a failed assertion and aborts. It does not return.
    (void, assertion, (gft_module from, const char *condition, const char *file, int line)),
    // How many lines have been written.
    (uint64_t, count, (void)),
    // Copies a line. False unless it is among the last GFT_LOG_KEPT.
    (bool, recall, (uint64_t number, gft_log_line *line)));

GFT_PRINTF(2, 3) static inline void gft_log_at(gft_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gft_log->write(gft_self, level, format, arguments);
    va_end(arguments);
}

#define gft_log_debug(...) gft_log_at(GFT_LOG_DEBUG, __VA_ARGS__)
#define gft_log_info(...) gft_log_at(GFT_LOG_INFO, __VA_ARGS__)
#define gft_log_warning(...) gft_log_at(GFT_LOG_WARNING, __VA_ARGS__)
#define gft_log_error(...) gft_log_at(GFT_LOG_ERROR, __VA_ARGS__)

#ifdef __GNUC__
#define GFT_UNREACHABLE() __builtin_unreachable()
#else
#define GFT_UNREACHABLE() __assume(0)
#endif

// For mistakes in code, never for bad input. Checked in every build.
#define GFT_ASSERT(condition) \
    ((condition) \
         ? (void)0 \
         : (gft_log->assertion(gft_self, #condition, __FILE__, __LINE__), GFT_UNREACHABLE()))

#endif
