// A module's view of the run it is part of: how it was started, who is calling, and how to fail.
#ifndef GRAFT_HOST_H
#define GRAFT_HOST_H

#include <graft/log.h>
#include <graft/name.h>

#include <stdalign.h>

// How the run was started, as gft_host->options gives it. It does not change.
typedef struct gft_options { // NOLINT(clang-analyzer-optin.performance.Padding): released layout
    bool headless;           // no display and no sound device: render offscreen
    bool no_watch;           // nothing reloads
    bool poll;               // look for changed files by polling, for drives that give no notice
    bool no_avx2;            // take the portable paths even where AVX2 is present
    uint32_t width;          // of the picture; 0 leaves it to the window's settings
    uint32_t height;         // of the picture; 0 leaves it to the window's settings
    uint32_t threads;        // for jobs, the main one included; 0 is one a core
    uint32_t fps;            // at most this many frames a second; 0 is the default
    uint64_t frames;         // if not 0, run this many frames, in lockstep
    uint64_t seed; // for a game's random numbers. If 0 is asked for: 1 in lockstep, else any
    bool lockstep; // a frame is exactly one fixed step, and waits for what is loading
    bool shipped;  // it is a bundle: a fault writes a report and ends the process
    bool trial;    // it is `graft check`: the player's files are left alone
    bool audit;    // modules check their callers, however slow that is; a leak is an error
    alignas(8) bool release; // the builder makes optimised modules, beside the development build
    bool sanitize;           // it makes them with AddressSanitizer, beside the development build
    bool dormant;            // the game's own modules start and load files, but do nothing else
    GFT_SPARE(2);
    // Cheap checks for a game's mistakes are on, such as for a double free. `graft run` asks for
    // this, and any run that reloads has it; a bundle never does.
    bool development;
} gft_options;

// An event that carries the run's news by name, such as "module.reloaded" or "resource.failed". Use
// it to show news, and gft_coded_news to act on it.
GFT_STRUCT(gft_news,
    (gft_name, event),     // the name of the kind of news
    (gft_name, name),      // the module, or the resource's path
    (text(1024), reason)); // of a failure

// The kinds of news that Graft itself reports. Each comment gives the name that the kind has in
// gft_news and in the file of `--events`, and what the news is about.
GFT_ENUM(gft_news_code,
    GFT_NEWS_OTHER,              // a name of a module's own, given to gft_host->announce
    GFT_NEWS_RUNTIME_STARTED,    // "runtime.started": the set file
    GFT_NEWS_MODULE_ADDED,       // "module.added": the module's name
    GFT_NEWS_MODULE_RELOADED,    // "module.reloaded": the module's name
    GFT_NEWS_MODULE_WAITING,     // "module.waiting": the module's name
    GFT_NEWS_MODULE_REJECTED,    // "module.rejected": the module's name
    GFT_NEWS_MODULE_FAULTED,     // "module.faulted": the module's name
    GFT_NEWS_MODULE_ROLLED_BACK, // "module.rolled_back": the module's name
    GFT_NEWS_MODULE_SUSPENDED,   // "module.suspended": the module's name
    GFT_NEWS_MODULE_RESET,       // "module.reset": the module's name
    GFT_NEWS_MODULE_REMOVED,     // "module.removed": the module's name
    GFT_NEWS_SET_RELOADED,       // "set.reloaded": the set file
    GFT_NEWS_SET_REJECTED,       // "set.rejected": the set file
    GFT_NEWS_BUILD_SUCCEEDED,    // "build.succeeded": the set file
    GFT_NEWS_BUILD_FAILED,       // "build.failed": the set file
    GFT_NEWS_RESOURCE_RELOADED,  // "resource.reloaded": the resource's path
    GFT_NEWS_RESOURCE_FAILED,    // "resource.failed": the resource's path
    GFT_NEWS_WORLD_RESTORED,     // "world.restored": "scene"
    GFT_NEWS_RUNTIME_RESUMED,    // "runtime.resumed", in a new process: the set file
    GFT_NEWS_WORLD_DIVERGED); // "world.diverged": the module that is not deterministic

// An event that is posted right after each gft_news. Listen to this one to act on a kind of news.
GFT_STRUCT(gft_coded_news,
    (gft_news_code, code),
    (gft_name, name)); // what the news is about: a module, or a file's path

// A failure that has been reported and is not yet resolved, as gft_host->problem_at copies it out.
typedef struct gft_problem_info {
    gft_news_code code;
    gft_name event;    // the name of the news that reported it, such as "resource.failed"
    gft_name name;     // what has failed: a module, or a file's path
    uint64_t serial;   // counts from 1, and is larger for each later report
    char reason[1024]; // cut short if it was longer
    GFT_SPARE(2);
} gft_problem_info;

// What has happened to a module, in a gft_module_change.
GFT_ENUM(gft_module_event,
    GFT_MODULE_ADDED,       // to a run that was under way
    GFT_MODULE_RELOADED,    // a new build has been swapped in
    GFT_MODULE_WAITING,     // its new build waits for another module's
    GFT_MODULE_REJECTED,    // its new build cannot be used, or it cannot start
    GFT_MODULE_FAULTED,     // it crashed, or the watchdog stopped it
    GFT_MODULE_ROLLED_BACK, // to its previous build, after a fault
    GFT_MODULE_SUSPENDED,   // it does not run until its next build
    GFT_MODULE_RESET,       // it has been started afresh
    GFT_MODULE_REMOVED); // it has been shut down, and its handle is stale

// An event that says what has happened to a module. It is posted along with the news
// "module.added", "module.reloaded" and so on.
GFT_STRUCT(gft_module_change,
    (gft_module_event, event),
    (gft_name, name),     // the module's
    (gft_name, reason),   // why it waits, was rejected or faulted; otherwise empty
    (uint64_t, address)); // that a fault touched, or 0

// Whether a module's code is being called.
GFT_ENUM(gft_module_state,
    GFT_MODULE_STATE_RUNNING,
    GFT_MODULE_STATE_SUSPENDED, // until its next build
    GFT_MODULE_STATE_BLOCKED); // a module that it needs is not running

// A module's state and history, as gft_host->module_status gives them.
GFT_STRUCT(gft_module_status,
    (gft_module_state, state),
    (uint32_t, generation),  // one more than its reloads
    (uint64_t, reloaded_in), // the frame of the last
    (gft_name, fault),       // the last, with its stack; empty if there has been none
    (uint64_t, faulted_in),  // the frame of the last fault
    (gft_name, refusal),     // why its newest build is not the one that runs
    (gft_name, path),        // of its library; empty for the program's own module
    (bool, reloadable)); // it has a library, and does not say `not_reloadable`

// How a module relates to an interface: it needs it, can do without it, or provides it.
GFT_ENUM(gft_role, GFT_ROLE_USES, GFT_ROLE_OPTIONAL, GFT_ROLE_PROVIDES);

// An interface in a module's descriptor, as gft_host->module_link gives it. `provider` is empty if
// the runtime provides the interface, or nobody does.
GFT_STRUCT(gft_module_link, (gft_name, name), (gft_role, role), (gft_name, provider));

// A module in the run, as gft_host->module_at gives it. `state` and `settings` are valid until the
// frame ends.
typedef struct gft_module_info {
    gft_module module;
    const char *name;           // interned
    const gft_type *state_type; // NULL if it has no state, or has not started
    void *state;
    bool not_saved; // it says `not_saved` in GFT_MODULE
    bool is_game;   // it is no tool and is saved, so it stands still while the timeline is held
    const gft_type *settings_type; // NULL if it has no settings
    const void *settings;
} gft_module_info;

// The kinds of file that a run writes at a path which its user gives.
typedef enum gft_output_kind {
    GFT_OUTPUT_DUMP,
    GFT_OUTPUT_EVENTS,
    GFT_OUTPUT_RECORDING,
    GFT_OUTPUT_TRACE,
    GFT_OUTPUT_SCREENSHOT,
    GFT_OUTPUT_SAVE,
} gft_output_kind;

// The most bytes that gft_host->leave_note keeps for a module.
enum { GFT_MAX_NOTE_BYTES = 1024 };

// The run that a module is part of. Every module has `gft_host` without asking for it.
GFT_INTERFACE(host, 1,
    // How the run was started. The pointer stays valid for the whole run. Any thread.
    (const gft_options *, options, (void)),
    // The absolute path of the set file, which lives as long as the runtime. NULL if there is no
    // set. Main thread.
    (const char *, set_file, (void)),
    // The set's name, such as "breakout" for both breakout.json and breakout/graft.json. It lives
    // as long as the runtime. NULL if there is no set. Main thread.
    (const char *, set_name, (void)),
    // The absolute path of one of the set's content folders, which are numbered in the order of
    // search. It lives as long as the runtime. NULL past the last. Main thread and parallel loops.
    (const char *, content_folder, (uint32_t index)),
    // The folder of the CMake package that belongs to this runtime: the value for graft_DIR. It
    // lives as long as the runtime. Any thread.
    (const char *, package_folder, (void)),
    // The path of a private folder for the run's temporary files, which is deleted when the run
    // ends. Make no folders in it. Ask for it before each use: if something has removed it, this
    // makes it again, empty. Any thread.
    (const char *, run_folder, (void)),

    // The module on whose behalf this thread runs: the owner of the innermost callback. Outside all
    // callbacks it is the program's own module, or null if there is none. Any thread.
    (gft_module, caller, (void)),
    // Calls `run` on behalf of `self`, which is gft_self. A provider that serves a call does so to
    // own what it takes meanwhile, such as references to resources. False if the module is
    // suspended, or `run` did not return normally. Main thread.
    (bool, run_as, (gft_module self, void (*run)(void *context), void *context)),
    // Makes the running `init` or `attach` fail when it returns, and copies the reason. From any
    // other callback it only logs an error. gft_module_fail is this with a format. Main thread.
    (void, fail, (const char *reason)),
    // Publishes news under a name of the module's own, such as "level.failed": it posts a gft_news
    // and a gft_coded_news, and adds a line to the file of `--events`. With a `reason`, which may
    // be NULL, it is a problem until "level.reloaded", "level.removed" or "level.succeeded" is
    // announced for the same `name`. The texts are copied. Any thread.
    (void, announce, (const char *event, const char *name, const char *reason)),

    // A module's name, which lives as long as the runtime; NULL once it has left the run. Any
    // thread.
    (const char *, module_name, (gft_module module)),
    // Describes one of the modules, which are numbered so that each comes after those that it
    // needs. False past the last. Main thread.
    (bool, module_at, (uint32_t index, gft_module_info *info)),
    // Fills in a module's state and history. False if the module has left the run. Main thread.
    (bool, module_status, (gft_module module, gft_module_status *status)),
    // Describes one of the interfaces that a module uses or provides. False past the last, and if
    // the module has left the run. Main thread.
    (bool, module_link, (gft_module module, uint32_t index, gft_module_link *link)),

    // Loads the module's library again, to be swapped in before the next frame as a new build would
    // be. A failure is reported as the news "module.rejected". Main thread.
    (void, reload, (gft_module module)),
    // Before the next frame, shuts down the module of that name and those that need it, and starts
    // them afresh. With NULL it is every module but the set's tools, and time starts again. An
    // unknown name is logged as an error. Main thread.
    (void, reset, (const char *module)),
    // Ends the run after this frame. If any caller passes false, the exit status is 1. Any thread.
    (void, quit, (bool success)),

    // Whether a file of this kind may be written at `path`. Call it before writing to a path that a
    // user typed. It fails, with a whole message, if that would replace a file that the run has
    // read, another of its outputs, or anything but an empty file or an earlier output of the same
    // kind. It writes nothing. Main thread.
    (bool, check_output, (gft_output_kind kind, const char *path, gft_error *error)),

    // Publishes news of one of Graft's own kinds, which must not be GFT_NEWS_OTHER: it posts a
    // gft_news and a gft_coded_news, and adds a line to the file of `--events`. News with a
    // `reason` becomes a problem, in place of an earlier one about the same thing. News that the
    // thing was reloaded, removed or built resolves its problem. The texts are copied. Any thread.
    (void, report, (gft_news_code code, const char *name, const char *reason)),
    // How many problems are unresolved. The runtime keeps the newest 1,024. Any thread.
    (uint32_t, problem_count, (void)),
    // Copies an unresolved problem, the oldest being at index 0. False past the last. Any thread.
    (bool, problem_at, (uint32_t index, gft_problem_info *problem)),
    // Removes the problem that has this code and name, if there is one, and publishes no news. It
    // is for a failure that has ceased to matter, such as of a file that nobody uses. Any thread.
    (void, dismiss_problem, (gft_news_code code, const char *name)),

    // Calls `run` for the calling module, to work on a file that may be damaged, as the resource
    // module calls loaders. In `graft run`, a fault in it counts against the file: the module goes
    // on, unless its build is new, and later processes of the run refuse that version of the file.
    // `file` is an absolute path, or NULL for the file of the enclosing attempt. False if `run`
    // faulted or was refused. Any thread that is in one of the module's callbacks.
    (bool, attempt, (const char *file, void (*run)(void *context), void *context,
                     gft_error *error)),
    // Keeps a copy of a few bytes for the calling module, in case the game moves into a new
    // process. It replaces the module's earlier note. False if the run has no supervisor, or the
    // note is larger than GFT_MAX_NOTE_BYTES. Main thread.
    (bool, leave_note, (const void *note, size_t size)),
    // Copies out the note that the calling module left in an earlier process of this run. False if
    // there is none of this size, or the module has left another since. Main thread.
    (bool, read_note, (void *note, size_t size)));

// Whether the module is in the run, and is one of the game's own, as gft_module_info's `is_game`
// says. Main thread.
static inline bool gft_module_is_game(gft_module module) {
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (gft_same(info.module, module)) {
            return info.is_game;
        }
    }
    return false;
}

// Makes the running `init` or `attach` fail, with a formatted reason. Call it there, and then
// return. A failed `init` gets no `shutdown`, so it undoes its own work first; the containers in
// its state are freed for it.
GFT_PRINTF(1, 2) static inline void gft_module_fail(const char *format, ...) {
    gft_error reason;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason.message, sizeof reason.message, format, arguments);
    va_end(arguments);
    (gft_host->fail)(reason.message); // in brackets, since test frameworks have a macro `fail`
}

#endif
