// Packages: gathering what a resource was made from, and serving its loader from that.
// Main thread.
#ifndef RESOURCE_PACKAGE_H
#define RESOURCE_PACKAGE_H

#include "../cache/cache.h"

enum { RESOURCE_MAX_EMBEDDED_BYTES = 1 << 30 };
#define RESOURCE_TOO_LARGE_TO_EMBED \
    "it is larger than 1 GiB; put it in a content folder, or among the player's files"

// Keeps the bytes given to `create` if a loader can read them, and else leaves the package empty.
// False if memory ran out.
bool resource_package_given(const gft_type *type, gft_bytes bytes, gft_load_fn make,
                            resource_package *package);
// Fills an empty package for a resource that is to be embedded, and mentions any that its data or
// its package name. It is not `present` if there is nothing to embed. Either way the package is to
// be freed.
bool resource_package_gather(gft_handle handle, resource_package *package, gft_error *error);

// For a load from a package: a file that its loader read before. False if there is no such file.
bool resource_read_packaged(const gft_load *load, const char *path, gft_bytes *bytes,
                            gft_name *found);
// If `holder` is being loaded from a package, the name of what it used under this key; else NULL.
const char *resource_packaged_use(gft_handle holder, uint64_t key);

#endif
