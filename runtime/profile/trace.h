// The file of `--trace`, in Chrome's trace event format.
#ifndef PROFILE_TRACE_H
#define PROFILE_TRACE_H

#include <graft/base.h>

// Its texts last as long as the runtime.
typedef struct trace_span {
    const char *module;
    const char *name;
    const char *kind;
    uint64_t began;
    uint64_t ended;
} trace_span;

// Main thread, while no other runs.
bool trace_open(const char *path, gft_error *error);
// False, with an error in the log, if some of the file could not be written.
bool trace_close(void);
bool trace_is_open(void);

// Any thread. They do nothing unless a trace is open. `worker` is the calling thread's.
void trace_add(const trace_span *span, uint32_t worker);
// As gft_profile->mark. With 0 for `began`, it is an instant.
void trace_mark(const char *kind, const char *name, uint64_t began);

// Writes a frame, and all that has been added. Main thread, outside parallel loops.
void trace_frame(uint64_t number, uint64_t began, uint64_t ended);

// A registration's kind is the name of a struct, such as "ecs_system". Its last word is shown.
static inline const char *trace_short_kind(const char *kind) {
    const char *last = strrchr(kind, '_');
    return last ? last + 1 : kind;
}

#endif
