// One load of one resource. Until it is committed it changes nothing that users can see.
#ifndef RESOURCE_RUN_H
#define RESOURCE_RUN_H

#include "../paths/paths.h"
#include "loaders.h"

#include <stdatomic.h>

// What is to be done next. Reading and decoding are jobs; the rest is for the main thread.
typedef enum resource_stage {
    RESOURCE_STAGE_READ,
    RESOURCE_STAGE_DECODE,
    RESOURCE_STAGE_LOAD,
    RESOURCE_STAGE_EMBEDDED, // the files within it
    RESOURCE_STAGE_USES,     // waiting for the resources that it uses
    RESOURCE_STAGE_COMMIT,
} resource_stage;

typedef enum resource_pace {
    RESOURCE_BLOCKING,   // it is loaded now, with all that it uses
    RESOURCE_AT_ONCE,    // it is loaded now, and what it uses in the background
    RESOURCE_BACKGROUND, // it waits for nothing
} resource_pace;

// While `job` runs, the main thread touches only `cancelled`, `abandoned` and the version's uses.
struct resource_run {
    gft_load load; // first, so that a loader's pointer to it is a pointer to the run
    resource_stage stage;
    resource_pace pace;
    resource_occasion occasion;
    gft_job job;
    gft_registration loader;
    gft_load_fn make;  // in place of a loader
    bool from_package; // its entry's, in place of the disk. Such a run is blocking
    resource_call call;
    bool failed;
    bool lacks_loader;
    bool driven;    // it is being advanced, further up the stack
    bool in_loader; // on the main thread
    bool borrows;   // its bytes lie in its parent's, and are yet to be copied
    bool abandoned;
    atomic_bool cancelled;
    resource_origin origin;
    resource_paths places;
    GFT_ARRAY(resource_sighting) earlier; // the last load's
    resource_sighting own;
    gft_name real_file;
    resource_sources sources;
    resource_version version;
    GFT_ARRAY(char) warnings;
    uint32_t warning_count;
    uint64_t began;
    uint64_t changes_seen;
    resource_run *parent;         // of an embedded file
    resource_run *first_embedded; // these are committed only if this run is
    resource_run *next_embedded;
};

static inline resource_run *resource_run_of(gft_load *load) {
    return (resource_run *)load;
}

// NULL if memory ran out. `resource` is null for a placeholder, and `parent` is usually NULL.
resource_run *resource_open_run(gft_handle resource, resource_run *parent);
// Frees whatever has not been committed, first waiting for its jobs.
void resource_close_run(resource_run *run);
// Parts the run from its entry. It is closed when its jobs have ended.
void resource_abandon(resource_run *run);
bool resource_run_is_busy(const resource_run *run);
// Gives the run its own copy of the bytes, followed by a zero. Any thread.
bool resource_copy_bytes(resource_run *run, gft_bytes bytes);

// As in the interface.
void resource_warn(gft_load *load, const char *message);
bool resource_cancelled(const gft_load *load);

#endif
