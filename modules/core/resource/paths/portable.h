// The names under which resources are written as JSON. Main thread.
#ifndef RESOURCE_PORTABLE_H
#define RESOURCE_PORTABLE_H

#include "../cache/cache.h"

// Writes the name of a resource that exists. With `portable`, a file that is in neither a content
// folder nor a mount gets the name in memory that it will have when it is embedded.
bool resource_spell(gft_handle handle, bool portable, char *text, size_t capacity);
// The portable name, interned; empty on failure.
gft_name resource_portable_name(gft_handle handle);
// A path that the resource's loader used, as it will be once the resource is embedded.
gft_name resource_portable_path(const resource_entry *entry, const char *path);
// Lists the resource among the mentions, once in each round.
void resource_mention(gft_handle handle);

#endif
