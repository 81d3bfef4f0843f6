// The runtime's side of the profile interface.
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include <graft/profile.h>

#include <stdatomic.h>

// Whether spans are being recorded. It changes between frames.
extern atomic_bool profile_on;

// `trace_file` may be NULL.
bool profile_open(const char *trace_file, gft_error *error);
// False if the trace could not be written.
bool profile_close(void);
void profile_begin_frame(void);
void profile_end_frame(void);

// First and last on each thread whose spans are to be measured.
void profile_enter_thread(void);
void profile_leave_thread(void);

uint32_t profile_push(const char *owner, const char *name, const char *kind);
void profile_pop(uint32_t down_to);

#define PROFILE_OFF UINT32_MAX

// Opens a span on this thread. The texts must last as long as the runtime.
static inline uint32_t profile_enter(const char *owner, const char *name, const char *kind) {
    return atomic_load_explicit(&profile_on, memory_order_relaxed) ? profile_push(owner, name, kind)
                                                                   : PROFILE_OFF;
}

// Takes what profile_enter gave, and closes that span with any that are still open within it.
static inline void profile_leave(uint32_t depth) {
    if (depth != PROFILE_OFF) {
        profile_pop(depth);
    }
}

#endif
