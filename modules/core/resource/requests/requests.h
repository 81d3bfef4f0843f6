// The ways to ask for a resource: from code, from a loader, and from JSON.
#ifndef RESOURCE_REQUEST_H
#define RESOURCE_REQUEST_H

#include "../cache/cache.h"

#include <graft/json.h>

// As in the interface.
gft_handle resource_load(const gft_type *type, const char *path);
gft_handle resource_request(const gft_type *type, const char *path);
gft_handle resource_create(const gft_type *type, const char *name, gft_bytes bytes,
                           gft_load_fn make);
gft_handle resource_depend(gft_load *load, const gft_type *type, const char *path,
                           gft_error *error);
gft_handle resource_embed(gft_load *load, const gft_type *type, const char *label, gft_bytes bytes);

extern const gft_json_codec resource_codec;

// A blocking load for the caller, of a path from a file that is not trusted. Null, with an error,
// if the path is refused.
gft_handle resource_request_untrusted(const gft_type *type, const char *path, gft_error *error);
// The entry of "memory:NAME", which nobody may hold yet. Null if memory ran out.
gft_handle resource_find_or_add_in_memory(const gft_type *type, const char *name);
// A run that will replace the resource's data with what it makes of the bytes, once it is driven.
// NULL, with the failure reported, if there can be none.
resource_run *resource_begin_making(gft_handle handle, gft_bytes bytes);

#endif
