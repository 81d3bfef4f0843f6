// One run of a loader, in two halves. Decoding gathers its results in the run and changes nothing
// that users of the resource can see; committing then makes them current, all at once.
#ifndef RESOURCE_RUN_H
#define RESOURCE_RUN_H

#include "loaders.h"

struct resource_run {
    gft_load load; // first, so that a loader's pointer to it is a pointer to the run
    gft_registration loader;
    bool succeeded;
    bool lacks_loader;
    resource_version version;
    resource_paths watched;
    GFT_ARRAY(char) warnings;
    uint32_t warning_count;
    resource_run *parent;         // of an embedded file
    resource_run *first_embedded; // these are committed only if this run is
    resource_run *next_embedded;
};

static inline resource_run *resource_run_of(gft_load *load) {
    return (resource_run *)load;
}

// Close a run also if opening it failed, which leaves the reason in its error.
bool resource_open_run(resource_run *run, gft_handle resource);
// Frees whatever has not been committed.
void resource_close_run(resource_run *run);

// Reads the entry's own file, and settles its place if that is the first time it is found.
bool resource_read_own_file(resource_run *run, gft_bytes *bytes);
// Chooses the loader and runs it.
void resource_decode(resource_run *run, gft_bytes bytes);
// Makes a change to the file reload this resource, although it has no use for the bytes.
void resource_watch_also(resource_run *run, gft_name file);

// As in the interface.
bool resource_read(gft_load *load, const char *path, gft_bytes *bytes, gft_name *found,
                   gft_error *error);
void resource_warn(gft_load *load, const char *message);

#endif
