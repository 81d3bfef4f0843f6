// The fourth layer: the ways to ask for a resource, from code, from a loader and from JSON. Each of
// its files calls only those that are listed before it here.
#ifndef RESOURCE_REQUESTS_H
#define RESOURCE_REQUESTS_H

#include "../loading/loading.h"

// lookups.c: what paths that were written in no file have led to

uint64_t resource_lookup_key(const resource_origin *origin, const gft_type *type, const char *path);
// Null if the path must be searched for.
gft_handle resource_recall_lookup(uint64_t key, const gft_type *type);
// `file` is what the search of the places found, or empty. If memory runs out, the next request
// searches again.
void resource_remember_lookup(uint64_t key, gft_handle handle, const resource_paths *places,
                              gft_name file);
void resource_forget_lookups(void);

// identity.c: there is one entry for each file, however its path is spelt

typedef struct resource_identity {
    gft_handle handle; // null if the path is refused or memory ran out
    bool is_new;
    gft_error warning; // about the path's spelling, or empty
} resource_identity;

// With no type, the file's entry is whichever one a loader has taken.
gft_handle resource_find_any(const gft_type *type, uint64_t key);
// Call when the resource is asked for. If only history had it, it is then as a new entry is, and
// this returns true.
bool resource_ask_afresh(gft_handle handle);
bool resource_identify(resource_origin origin, const gft_type *type, const char *path,
                       resource_identity *identity, gft_error *error);

// dependencies.c: the uses between resources, which may never form a cycle

// What a resource uses: while its loader runs, that is what the task has named so far.
resource_version *resource_version_of(gft_handle holder);
// Gives the holder a reference, unless that would close a cycle, which the error then spells out.
bool resource_add_use(gft_handle holder, uint64_t key, gft_handle used, gft_error *error);

// request.c

// The calls of <graft/resource.h>.
gft_handle resource_load(const gft_type *type, const char *path);
gft_handle resource_request(const gft_type *type, const char *path);
gft_handle resource_create(const gft_type *type, const char *name, gft_bytes bytes,
                           gft_load_fn make);
gft_handle resource_depend(gft_load *load, const gft_type *type, const char *path,
                           gft_error *error);
gft_handle resource_embed(gft_load *load, const gft_type *type, const char *label, gft_bytes bytes);
gft_handle resource_embed_made(gft_load *load, const gft_type *type, const char *label,
                               gft_bytes bytes, gft_load_fn make);

extern const gft_json_codec resource_codec;

// A blocking load for the caller, of a path from a file that is not trusted. Null, with an error,
// if the path is refused.
gft_handle resource_request_untrusted(const gft_type *type, const char *path, gft_error *error);
// The entry of "memory:NAME", which nobody may hold yet. Null if memory ran out.
gft_handle resource_find_or_add_in_memory(const gft_type *type, const char *name);
// A task that will replace the resource's data with what it makes of the bytes, once it is
// advanced. NULL, with the failure reported, if there can be none.
resource_task *resource_begin_from_bytes(gft_handle handle, gft_bytes bytes);

#endif
