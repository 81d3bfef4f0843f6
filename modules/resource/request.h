// The ways to ask for a resource: from code, from a loader, and from JSON.
#ifndef RESOURCE_REQUEST_H
#define RESOURCE_REQUEST_H

#include "cache.h"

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

#endif
