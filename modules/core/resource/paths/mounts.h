// Folders outside the content whose files are named by a prefix, such as "player:". Main thread.
#ifndef RESOURCE_MOUNTS_H
#define RESOURCE_MOUNTS_H

#include "../cache/cache.h"

#include <graft/registry.h>

void resource_add_mount(const gft_mount *given);
// The mount whose prefix the path begins with; null if there is none.
gft_registration resource_mount_named_in(const char *path);
// The absolute path for one that begins with the mount's prefix.
bool resource_locate_in_mount(gft_registration mount, const char *path, gft_path *file,
                              gft_error *error);
// Writes the file's name, with its prefix. False if it is in no mount.
bool resource_name_in_mount(const char *file, char *text, size_t capacity);

#endif
