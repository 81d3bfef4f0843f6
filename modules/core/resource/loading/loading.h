// The third layer: loading an entry, at once or in the background, and evicting it. Each of its
// files calls only those that are listed before it here.
#ifndef RESOURCE_LOADING_H
#define RESOURCE_LOADING_H

#include "../paths/paths.h"

#include <stdatomic.h>

// known_formats.c: files that can be named although nothing in the set loads them. Any thread.

typedef struct resource_format {
    const char *name;
    const char *extensions; // without their dots
    struct {
        size_t offset;
        const char *bytes; // NULL if nothing tells it for sure
    } signature;
    const char *remedy; // if Graft has no loader for it; otherwise NULL, and it has these:
    const char *module;
    const char *library; // that the module needs, or NULL
} resource_format;

// The format that has these first bytes, or else this extension; NULL if none has.
const resource_format *resource_find_format(const char *path, gft_bytes bytes);
// Names the format and the remedy, and returns false.
bool resource_explain_format(const resource_format *format, gft_error *error);

// loaders.c: other modules' loaders and verifiers

GFT_STRUCT(resource_loader,
    (foreign(const gft_type), type),
    (foreign(const gft_type), embeds),
    (gft_name, extensions),
    (uint64_t, code), // tells one build of it from another
    (bool, decodes), // this and the next two say which functions it has
    (bool, loads),
    (bool, has_placeholder),
    (bool, reloaded)); // registered again, so what it has made may no longer fit its code

// A loader's functions, as they are stored.
typedef enum resource_function {
    RESOURCE_DECODE,
    RESOURCE_LOAD,
    RESOURCE_PLACEHOLDER,
    RESOURCE_RECOGNIZE,
} resource_function;

typedef struct resource_call {
    resource_function function;
    gft_load *load;
    bool returned;
    bool succeeded;
} resource_call;

// NULL if it has gone.
static inline resource_loader *resource_loader_at(gft_registration loader) {
    return gft_registry->data(loader);
}

// Null, with an error in the log, if the loader cannot be kept.
gft_registration resource_add_loader(const gft_loader *loader);
void resource_add_verifier(const gft_type *type, const char *name, gft_verify_fn verify);

gft_registration_list resource_loaders(void);

// The loader for this file, among those of `type` if that is not NULL; null if there is none.
gft_registration resource_choose_loader(const gft_type *type, const char *path, gft_bytes bytes);
// The type of the files of this extension that have resources of type `inner` within them, or NULL.
const gft_type *resource_outer_type(const gft_type *inner, const char *path);
// The type's loader of that name; null if there is none.
gft_registration resource_loader_named(const gft_type *type, gft_name name);
// The type's loader that consists of this one function; null if there is none.
gft_registration resource_loader_of(const gft_type *type, gft_load_fn function);
// Says why there is none, and returns false.
bool resource_explain_no_loader(const gft_type *type, const char *path, gft_bytes bytes,
                                gft_error *error);
// Replaces the error of a load that has failed, if its file is in a format that has no loader.
void resource_explain_misnamed(gft_load *load);

// Whether the outcome is that of another build of the entry's loader than the present one.
bool resource_is_of_other_build(const resource_entry *entry, resource_outcome outcome);

// Null if the call is over already.
gft_job resource_begin_call(resource_call *call, gft_registration loader, bool in_job);
// Whether it went well. If not, the load's error says why.
bool resource_end_call(const resource_call *call);

// Asks the type's verifiers whose serial is above `passed`.
bool resource_verify(gft_handle resource, const gft_type *type, const void *data, uint32_t passed,
                     gft_error *error);

// task.c. A task is one load of one resource. Until it is committed, it changes nothing that users
// can see.

// What is to be done next. Reading and decoding are jobs; the rest is for the main thread.
typedef enum resource_stage {
    RESOURCE_STAGE_READ,
    RESOURCE_STAGE_DECODE,
    RESOURCE_STAGE_LOAD,
    RESOURCE_STAGE_EMBEDDED, // the files within it
    RESOURCE_STAGE_USES,     // waiting for the resources that it uses
    RESOURCE_STAGE_COMMIT,
} resource_stage;

typedef enum resource_load_mode {
    RESOURCE_BLOCKING,   // it is loaded now, with all that it uses
    RESOURCE_SHALLOW,    // it is loaded now, and what it uses in the background
    RESOURCE_BACKGROUND, // it waits for nothing
} resource_load_mode;

typedef struct resource_decompressor_code {
    const char *name;
    gft_function function;
} resource_decompressor_code;

// While `job` runs, the main thread touches only `cancelled`, `abandoned` and the version's uses.
struct resource_task {
    gft_load load; // first, so that a loader's pointer to it is a pointer to the task
    resource_stage stage;
    resource_load_mode mode;
    resource_trigger trigger;
    gft_job job;
    gft_registration loader;
    uint64_t loaded_by; // that loader's `code`
    gft_load_fn make;   // in place of a loader
    bool from_package;  // it reads its entry's package, not the disk, and is blocking
    resource_call call;
    GFT_ARRAY(resource_decompressor_code) decompressors; // a job may not ask the registry
    uint64_t decompressor_build;                         // tells that list from any other
    bool asked_for_decompressor;
    bool lacks_decompressor;
    bool failed;
    bool lacks_loader;
    bool advancing; // it is being advanced, further up the stack
    bool in_loader; // on the main thread
    bool borrows;   // its bytes lie in its parent's, and are yet to be copied
    bool abandoned;
    atomic_bool cancelled;
    resource_origin origin;
    resource_paths places;
    GFT_ARRAY(resource_file_info) earlier; // the last load's
    resource_file_info own;
    gft_name real_file;
    resource_sources sources;
    resource_version version;
    GFT_ARRAY(char) warnings;
    uint32_t warning_count;
    uint64_t began;
    uint64_t changes_seen;
    resource_task *parent;         // of an embedded file
    resource_task *first_embedded; // these are committed only if this task is
    resource_task *next_embedded;
};

static inline resource_task *resource_task_of(gft_load *load) {
    return (resource_task *)load;
}

// NULL if memory ran out. `resource` is null for a placeholder, and `parent` is usually NULL.
resource_task *resource_open_task(gft_handle resource, resource_task *parent);
// Frees whatever has not been committed, first waiting for its jobs.
void resource_close_task(resource_task *task);
// Detaches the task from its entry, and cancels it. It is closed when its jobs have ended.
void resource_abandon(resource_task *task);
bool resource_task_is_busy(const resource_task *task);
// Gives the task its own copy of the bytes, followed by a zero. Any thread.
bool resource_copy_bytes(resource_task *task, gft_bytes bytes);

// The calls of <graft/resource.h>.
void resource_warn(gft_load *load, const char *message);
bool resource_cancelled(const gft_load *load);

// decompressors.c: other modules' functions that loaders may call

void resource_add_decompressor(const char *name, gft_function decompress);
// Changes whenever one is registered or removed.
uint32_t resource_decompressors_version(void);
// A number, not 0, that tells these decompressors in these builds from any others.
uint64_t resource_decompressor_build(void);
// Gives the task its list of them. False, with the load's error, if memory ran out.
bool resource_lend_decompressors(resource_task *task);

// The calls of <graft/resource.h>.
gft_function resource_find_decompressor(gft_load *load, const char *name);

// read.c. Any thread.

// Reads the task's own file, or marks the task as failed. `data` is the task.
void resource_read_own_file(void *data);
// Makes a change to the file reload this resource, although it has no use for the bytes.
void resource_watch_also(resource_task *task, gft_name file);

// The calls of <graft/resource.h>.
bool resource_read(gft_load *load, const char *path, gft_bytes *bytes, gft_name *found,
                   gft_error *error);
size_t resource_peek(gft_load *load, const char *path, uint8_t *bytes, size_t capacity);

// commit.c

// Makes the task's result the entry's data. If the task has failed, the entry keeps what it had.
void resource_commit(resource_task *task);
// Marks the entry as failed, for a load that could not even begin.
void resource_fail(gft_handle handle, const char *reason);

// Lets verifiers that came after the resource check it. If one refuses it, its data goes.
void resource_verify_again(gft_handle handle);

// Lists the loader's warnings, and the resources it uses that have failed.
void resource_gather_warnings(gft_handle handle);

// Posts the events that its load did, for the files within it too.
void resource_publish_again(gft_handle handle, gft_resource_state before);

// Logs and announces a failure. `loader` may be NULL.
void resource_report_failure(const char *path, const char *loader, const char *reason);

// The calls of <graft/resource.h>.
uint32_t resource_history(gft_resource_record *records, uint32_t capacity);

// stages.c

// Goes as far as the mode allows. True if the task has then been committed and closed.
bool resource_advance(resource_task *task, resource_load_mode mode);
// Starts the load that the entry is queued for. NULL, with the entry failed, if memory ran out.
resource_task *resource_begin_queued(gft_handle handle);
// Ends the entry's running and queued loads now. `mode` is not RESOURCE_BACKGROUND.
void resource_complete(gft_handle handle, resource_load_mode mode);

// Whether its queued load can end by taking back the data that it had, without reading a file.
bool resource_can_revive(resource_entry *entry);
// Loads now what the resource uses and has been set aside.
void resource_revive_uses(gft_handle handle);

// rewind.c: moving through the log of edits

// Gives each edited resource what it had after the edit of that serial.
void resource_rewind_content(uint64_t position);
// Makes the edits that belong to this frame: those in the journal, if it is being run again, and in
// a live frame those that history has been wound back over.
void resource_follow_edits(void);

// queue.c

void resource_retry_those_without_loader(void);
// Says that every module has attached, so that a file with no loader has failed.
void resource_start(void);
// Does one frame's share of the loads.
void resource_pump(void);
// Puts the loads that have begun back in the queue, because code that they rely on is changing.
// With `wait`, their tasks are closed before it returns.
void resource_restart_loads(bool wait);

// The calls of <graft/resource.h>.
gft_resource_progress resource_progress(void);

// eviction.c

// Frees the retired versions, and as many unused resources as the cache has no room for. A resource
// goes before those that it uses.
void resource_sweep(void);
// In a replay, evicts what was evicted at this point of the frame.
void resource_evict_as_recorded(void);
void resource_free_all(void);

#endif
