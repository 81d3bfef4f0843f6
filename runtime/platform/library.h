// Shared libraries.
#ifndef PLATFORM_LIBRARY_H
#define PLATFORM_LIBRARY_H

#include <graft/path.h>

#ifdef _WIN32
#define OS_LIBRARY_SUFFIX ".dll"
#else
#define OS_LIBRARY_SUFFIX ".so"
#endif

typedef struct os_library {
    void *handle;
    uintptr_t begin; // the addresses it is mapped at
    uintptr_t end;
} os_library;

// Whether the bytes are a whole library for this machine. Loading a part of one would crash.
bool os_library_check(gft_bytes image, gft_error *error);

// Visits the writable variables of a library that has passed the check, if it has kept its symbols.
// `offset` counts from os_library.begin. Those that the toolchain adds are left out.
typedef void (*os_variable_fn)(const char *name, uintptr_t offset, void *context);
void os_library_variables(gft_bytes image, os_variable_fn visit, void *context);

// Writes the image to `path`, a new file, and loads it with every symbol resolved.
bool os_library_open(os_library *library, const char *path, gft_bytes image, gft_error *error);
gft_function os_library_function(const os_library *library, const char *name);
void os_library_close(os_library *library);

static inline bool os_library_holds(const os_library *library, uintptr_t address) {
    return address >= library->begin && address < library->end;
}

// The file that the runtime's own code was loaded from.
bool os_runtime_path(gft_path *out);

#endif
