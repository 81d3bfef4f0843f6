// A module's view of the run it is part of: how it was started, who is calling, and how to fail.
#ifndef GRAFT_HOST_H
#define GRAFT_HOST_H

#include <graft/log.h>
#include <graft/name.h>

// How the run was started. It does not change.
typedef struct gft_options {
    bool headless;  // no display and no sound device: render offscreen
    bool no_watch;  // nothing reloads
    bool poll;      // look for changed files by polling, for drives that give no notice
    bool no_avx2;   // take the portable paths even where AVX2 is present
    uint32_t width; // of the picture; 0 leaves it to the window's settings
    uint32_t height;
    uint32_t threads; // for jobs, the main one included; 0 is one a core
    uint32_t fps;     // at most this many frames a second; 0 is the default
    uint64_t frames;  // if not 0, run this many frames of exactly one fixed step each
} gft_options;

// An event that carries the runtime's news, such as "module.reloaded" or "resource.failed".
GFT_STRUCT(gft_news,
    (gft_name, event),
    (gft_name, name),      // the module, or the resource's path
    (text(1024), reason)); // of a failure

// A module in the run. `state` is good until the frame ends.
typedef struct gft_module_info {
    gft_module module;
    const char *name;           // interned
    const gft_type *state_type; // NULL if it has no state, or has not started
    void *state;
    bool not_saved;
} gft_module_info;

// Bound in every module. Any thread, unless it says otherwise.
GFT_INTERFACE(host, 1,
    (const gft_options *, options, (void)),
    // The set's content folders, as absolute paths in the order of search; NULL past the last.
    // Main thread.
    (const char *, content_folder, (uint32_t index)),
    // The set file's absolute path; NULL if there is none. Main thread.
    (const char *, set_file, (void)),
    // The folder of the CMake package that belongs to this runtime: the value for graft_DIR.
    (const char *, package_folder, (void)),
    // The module on whose behalf this thread runs: the owner of the innermost callback.
    (gft_module, caller, (void)),
    // A module's name, which lives as long as the runtime; NULL once it has left the run.
    (const char *, module_name, (gft_module module)),
    // Makes the running `init` or `attach` fail when it returns. See gft_module_fail.
    (void, fail, (const char *reason)),
    // Posts a gft_news, and adds it to the file of `--events`. `reason` may be NULL.
    (void, announce, (const char *event, const char *name, const char *reason)),
    // Before the next frame, shuts down the module of that name and those that need it, and starts
    // them afresh. With NULL it is every module, and time starts again. Main thread.
    (void, reset, (const char *module)),
    // Ends the run after this frame. If any caller passes false, the exit status is 1.
    (void, quit, (bool success)),
    // The modules, each after those that it needs; false past the last. Main thread.
    (bool, module_at, (uint32_t index, gft_module_info *info)));

// Call this from `init` or `attach`, then return. A failed `init` gets no `shutdown`, so it undoes
// its own work first; the containers in its state are freed for it.
GFT_PRINTF(1, 2) static inline void gft_module_fail(const char *format, ...) {
    gft_error reason;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason.message, sizeof reason.message, format, arguments);
    va_end(arguments);
    (gft_host->fail)(reason.message); // in brackets, since test frameworks have a macro `fail`
}

#endif
