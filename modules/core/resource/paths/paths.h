// Where a path may lead, and which paths are refused.
#ifndef RESOURCE_SEARCH_H
#define RESOURCE_SEARCH_H

#include "../cache/cache.h"

#define RESOURCE_MEMORY_PREFIX "memory:"

// Where a path was written.
typedef struct resource_origin {
    const char *file;    // the absolute path of the file that holds it, or NULL
    gft_name own_folder; // as in that file's entry
    bool is_code;        // then an absolute path is trusted
    bool follow_outside;
    const char *const *folders; // for a job: the content folders, and then NULL
} resource_origin;

static inline bool resource_is_in_memory(const char *path) {
    return strncmp(path, RESOURCE_MEMORY_PREFIX, strlen(RESOURCE_MEMORY_PREFIX)) == 0;
}

// `holder` may be null, for content that is no resource.
resource_origin resource_origin_in(gft_handle holder);

// The places to look, in order; at least one. Free the list afterwards, also on failure.
bool resource_search(resource_origin origin, const char *path, resource_paths *places,
                     gft_error *error);

// The `own_folder` of a file that was reached from `origin`.
gft_name resource_own_folder(resource_origin origin, const char *path, const char *file);

// The part of `file` below its content folder, or else all of it.
const char *resource_shown_path(const resource_origin *origin, const char *file);
// NULL past the last.
const char *resource_content_folder(const resource_origin *origin, uint32_t index);

#endif
