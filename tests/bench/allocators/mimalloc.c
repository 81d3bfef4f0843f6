// Finds mimalloc's functions.
#include "allocators/mimalloc.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

mimalloc_api mimalloc;

static void bind(void *library, const char *name, void *function) {
    const void *found = library ? dlsym(library, name) : NULL;
    if (!found) {
        (void)fprintf(stderr, "cannot load mimalloc: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    memcpy(function, &found, sizeof found);
}

void mimalloc_load(void) {
    void *library = dlopen(BENCH_MIMALLOC, RTLD_NOW | RTLD_LOCAL);
    bind(library, "mi_malloc", &mimalloc.allocate);
    bind(library, "mi_malloc_small", &mimalloc.allocate_small);
    bind(library, "mi_zalloc_small", &mimalloc.allocate_small_zeroed);
    bind(library, "mi_free", &mimalloc.release);
    bind(library, "mi_heap_new", &mimalloc.heap_new);
    bind(library, "mi_heap_malloc_small", &mimalloc.heap_allocate_small);
    bind(library, "mi_heap_destroy", &mimalloc.heap_destroy);
}
