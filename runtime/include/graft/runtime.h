// The runtime, for programs that embed it: create, step, destroy. Modules do not include this.
//
// Interface calls carry no context, so a process has one runtime at a time. The thread that creates
// it is the main thread, and makes all of these calls but gft_runtime_request_quit.
#ifndef GRAFT_RUNTIME_H
#define GRAFT_RUNTIME_H

#include <graft/module.h>
#include <graft/path.h>

#ifdef GFT_BUILDING_RUNTIME
// Internal: marks a function that libgraft exports.
#define GFT_RUNTIME_API GFT_EXTERN GFT_EXPORT
#else
// Internal: marks a function that libgraft exports.
#define GFT_RUNTIME_API GFT_EXTERN
#endif

// The running engine, from gft_runtime_create. A process has one at a time.
typedef struct gft_runtime gft_runtime;

// The built-in set of this name, even if the working directory has a folder of that name too.
#define GFT_BUILT_IN(name) "graft:" name

// Receives one log line at a time, on the thread that wrote it. The texts are valid during the
// call. It must not log.
typedef void (*gft_log_fn)(gft_log_level level, const char *module, const char *message,
                           void *context);

// The arguments of gft_runtime_create. Zero means the default in each member.
typedef struct gft_runtime_desc {
    uint32_t struct_size;
    // A built-in set's name, a set file, or a folder that holds graft.json. NULL is no set at all.
    const char *set;
    // Settings that override the set's, each "module.key=value". The value is JSON, or else text.
    const char *const *overrides;
    uint32_t override_count;
    const char *events_file; // receives the news as JSON lines
    // The program's own GFT_MODULE, through which it uses interfaces as any module does. Between
    // frames, it is the calling module.
    gft_module_entry_fn host;
    gft_log_level log_level; // lines below this are dropped
    gft_log_fn log;          // instead of standard error
    void *log_context;       // is passed to `log`
    bool quit_on_signal;     // SIGINT, SIGTERM, SIGHUP and SIGPIPE end the run in order
    const char *record_file; // receives all that is needed to replay the run
    const char *replay_file; // gives the run its time and input, and ends it
    gft_options options;
    const char *trace_file; // receives a trace in Chrome's format
    // A second set, named as `set` is, which is merged into that one as if it extended it.
    const char *extra_set;
    // A module's library to try out. It runs in the game that lies beside or above it, without that
    // set's tools; if none lists it, in `set`, with providers of all that it needs.
    const char *library;
    // A run that watches keeps history, can be sought through <graft/timeline.h>, and goes back in
    // time after a fault. `struct_size` must be set.
    bool timeline;
    // A set that `set` is merged into as if it extended it. `struct_size` must be set.
    const char *base_set;
    // Of the set's modules, only the one of this name starts. `struct_size` must be set.
    const char *only_module;
} gft_runtime_desc;
GFT_DESCRIPTOR(gft_runtime_desc, library);

// Makes this process the supervisor of the run that `desc` describes. Call it before
// gft_runtime_create, while the process has one thread. It returns false in a child process, which
// is to run the game and is replaced if it dies or hangs; on Windows, that child has come here from
// `main`. It also returns false, with no child, if the run has no timeline or is being debugged.
// It returns true in the supervisor when the run is over, with the status to exit with.
GFT_RUNTIME_API bool gft_runtime_supervise(const gft_runtime_desc *desc, int *status);

// Creates the runtime, loads the set's modules and starts them. The calling thread becomes the main
// thread. Free the result with gft_runtime_destroy. NULL if a runtime exists already or the set
// cannot start; modules that had started are then stopped again.
GFT_RUNTIME_API gft_runtime *gft_runtime_create(const gft_runtime_desc *desc, gft_error *error);

// Runs one frame, first waiting if the frame rate is limited. False when the run is over: its
// frames are done, or someone asked to quit. Main thread.
GFT_RUNTIME_API bool gft_runtime_step(gft_runtime *runtime);

// Reserves a path for a file that the program will write later in the run. It fails as
// gft_host->check_output does, which from then on refuses the path to outputs of other kinds. A run
// has one such path for each kind. A NULL path reserves nothing, and succeeds. Main thread.
GFT_RUNTIME_API bool gft_runtime_reserve_output(gft_runtime *runtime, gft_output_kind kind,
                                                const char *path, gft_error *error);

// Stops the modules in reverse order, and frees the runtime with all its names and types. False if
// the run is to count as a failure. Main thread.
GFT_RUNTIME_API bool gft_runtime_destroy(gft_runtime *runtime);

// Ends the run before its next frame. Any thread, and signal handlers.
GFT_RUNTIME_API void gft_runtime_request_quit(void);

// Asks a run in another process to do as gft_host->reset does, and waits for its answer. With 0 for
// the id, the run must be the only one, or the only one whose set is in the working directory. This
// needs no runtime of its own. False if no such run is found, it refuses, or it does not answer in
// 10 seconds.
GFT_RUNTIME_API bool gft_runtime_send_reset(int process_id, const char *module, gft_error *error);

// Asks a supervised run in another process to move its world into a new process with the newest
// builds, and waits until it has. It finds the run and fails as gft_runtime_send_reset does.
GFT_RUNTIME_API bool gft_runtime_send_move(int process_id, gft_error *error);

// Writes `path` as seen from the working directory to `out`. It needs no runtime, so it serves to
// make the arguments of one. False if the result is too long. Any thread.
GFT_RUNTIME_API bool gft_runtime_absolute_path(gft_path *out, const char *path);

// Call this first in `main`. It returns the arguments as UTF-8, which on Windows they are not, and
// makes the standard streams take UTF-8 and plain line ends. The result is never freed.
GFT_RUNTIME_API char **gft_runtime_prepare_program(char **arguments);

// Has the process run under AddressSanitizer, as modules that are built with it need. Unless it
// does already, this starts the program again with the compiler's library for that preloaded, and
// does not return. Call it after gft_runtime_prepare_program, and before all else. False if it
// cannot.
GFT_RUNTIME_API bool gft_runtime_sanitize(gft_error *error);

// Offers a known name to a search for the nearest, as gft_names->consider does, and returns the
// hint so far. It needs no runtime. Any thread.
GFT_RUNTIME_API const char *gft_runtime_suggest(gft_spelling *spelling, const char *known);

// Finds the graft.json of the game that a file lies in: the nearest one above it, but not in a
// folder that everyone can write to. It needs no runtime. False if there is none. Any thread.
GFT_RUNTIME_API bool gft_runtime_find_game(gft_path *set, const char *file);

// The library's version, as the constant text "MAJOR.MINOR.PATCH". It needs no runtime. Any thread.
GFT_RUNTIME_API const char *gft_runtime_version(void);

// A set or a module that can be named in a run. Its pointers are valid only during the callback.
typedef struct gft_catalog_entry {
    const char *name;
    const char *path;
    const char *problem;           // why it cannot be used, or NULL
    const gft_module_desc *module; // NULL for a set, and when there is a problem
    const char *description;       // of a set
    const gft_name *modules;       // of a set
    uint32_t module_count;         // of `modules`
} gft_catalog_entry;

// The callback of gft_runtime_list_sets and gft_runtime_list_modules.
typedef void (*gft_catalog_fn)(const gft_catalog_entry *entry, void *context);

// Calls `visit` for each built-in set, in the order of their file names. None is started. Main
// thread.
GFT_RUNTIME_API void gft_runtime_list_sets(gft_runtime *runtime, gft_catalog_fn visit,
                                           void *context);
// Calls `visit` for each module that `set` lists or has in its folders, in the order of their
// names; with NULL, for the built-in ones. Their libraries are loaded, but none is started. False
// if the set cannot be read. Main thread.
GFT_RUNTIME_API bool gft_runtime_list_modules(gft_runtime *runtime, const char *set,
                                              gft_catalog_fn visit, void *context,
                                              gft_error *error);

// Reads what a set, which need not be the running one, gives as a module's settings, over `value`,
// whose containers the caller frees. `set_file` receives the set's path. False if the set cannot be
// read, or the settings do not fit `type`. Main thread.
GFT_RUNTIME_API bool gft_runtime_read_settings(gft_runtime *runtime, const char *set,
                                               const char *module, const gft_type *type,
                                               void *value, gft_path *set_file, gft_error *error);

// A list of described types, which is valid only during the callback that it is given to.
typedef struct gft_type_span {
    const gft_type *const *items;
    uint32_t count;
} gft_type_span;

// What a running module offers, for gft_runtime_describe_modules.
typedef struct gft_module_offer {
    gft_module module;
    const gft_module_desc *desc;
    gft_type_span components;
    gft_type_span events; // that it posts, or has declared
    gft_type_span listens_to;
} gft_module_offer;

// The callback of gft_runtime_describe_modules.
typedef void (*gft_offer_fn)(const gft_module_offer *offer, void *context);

// Calls `visit` for each of the set's running modules, in the order in which they started. False
// if memory ran out. Main thread.
GFT_RUNTIME_API bool gft_runtime_describe_modules(gft_runtime *runtime, gft_offer_fn visit,
                                                  void *context, gft_error *error);

// The arguments of gft_runtime_write_schemas. `set` and `folder` must be given.
typedef struct gft_schemas_desc {
    uint32_t struct_size;
    const char *set;    // as in gft_runtime_desc; it need not be the running one
    const char *folder; // which is made if it is missing
    // For a step of a build: a module that is missing is left out, and the folder gets
    // `schemas.d`, which tells a build tool what `set.schema.json` depends on.
    bool is_build_step;
} gft_schemas_desc;
GFT_DESCRIPTOR(gft_schemas_desc, is_build_step);

// Writes a JSON Schema for set files, and one for each format that the set's modules declare, as
// NAME.schema.json. Their libraries are loaded, but none is started. Main thread.
GFT_RUNTIME_API bool gft_runtime_write_schemas(gft_runtime *runtime, const gft_schemas_desc *desc,
                                               gft_error *error);

// The arguments of gft_runtime_bundle. `set` and `folder` must be given.
typedef struct gft_bundle_desc {
    uint32_t struct_size;
    const char *set;    // as in gft_runtime_desc
    const char *folder; // new, empty, or an earlier bundle
    const char *name;   // of its program; NULL for the set's name
    // The folder of the development build, or NULL. Modules that the set has there are taken from
    // `optimised_build` instead.
    const char *everyday_build;
    const char *optimised_build; // the folder of the build to ship; needed with `everyday_build`
    // A built-in set that extends none. If `set` has all of its modules, the bundle gets it too,
    // and its tools start only in a run that names it as gft_runtime_desc's `extra_set`.
    const char *extra_set;
} gft_bundle_desc;
GFT_DESCRIPTOR(gft_bundle_desc, extra_set);

// Writes a folder that runs the set without Graft, and gives its program's path. It builds nothing.
// False if a part is missing or cannot be written, or if the folder holds something other than an
// earlier bundle. Main thread.
GFT_RUNTIME_API bool gft_runtime_bundle(gft_runtime *runtime, const gft_bundle_desc *desc,
                                        gft_path *program, gft_error *error);

#endif
