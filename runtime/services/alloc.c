// The alloc interface. The null allocator is libc's, so nothing that the runtime keeps depends on
// a module.
#include "services/alloc.h"

#include <stdlib.h>

static const gft_memory_api *_Atomic provider;

void alloc_route(const gft_memory_api *memory) {
    provider = memory;
}

static void *resize(gft_allocator allocator, void *block, size_t old_size, size_t size,
                    const char *site) {
    if (!gft_is_null(allocator)) {
        const gft_memory_api *memory = provider;
        return memory ? memory->resize(allocator, block, old_size, size, site) : NULL;
    }
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

const gft_alloc_api *gft_alloc = &(const gft_alloc_api){resize};
