// Shared libraries.
#ifndef PLATFORM_LIBRARY_H
#define PLATFORM_LIBRARY_H

#include <graft/platform.h>

#ifdef _WIN32
#define OS_LIBRARY_SUFFIX ".dll"
#define OS_PROGRAM_SUFFIX ".exe"
#define OS_SDL3_LIBRARY "SDL3.dll"
#define OS_BUNDLED_LIBRARIES "." // where a bundle's program finds the runtime, from its own folder
#define OS_BUNDLE_ROOT "."       // and the way back
#else
#define OS_LIBRARY_SUFFIX ".so"
#define OS_PROGRAM_SUFFIX ""
#define OS_SDL3_LIBRARY "libSDL3.so.0"
#define OS_BUNDLED_LIBRARIES "lib"
#define OS_BUNDLE_ROOT ".."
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

// Visits the sections that hold a library's string literals and initial values.
typedef void (*os_section_fn)(gft_bytes section, const void *context);
void os_library_data(gft_bytes image, os_section_fn visit, const void *context);

// A hash of the layout of the struct or class of this name, by the library's debug information. 0
// if that does not have it.
uint64_t os_library_layout_of(gft_bytes image, const char *type_name);

// Visits the names of the libraries that it is linked with.
void os_library_needs(gft_bytes image, gft_entry_fn visit, void *context);
// Visits the names that it offers to other libraries.
void os_library_exports(gft_bytes image, gft_entry_fn visit, void *context);

// Writes the image of the library `original` to `path`, a new file, such that loading and debugging
// the copy leaves the next build free to overwrite all of its files.
bool os_library_copy(const char *path, gft_bytes image, const char *original, gft_error *error);
// Loads the library at `path`, which may be `original` itself, with every symbol resolved.
bool os_library_open(os_library *library, const char *path, const char *original, gft_error *error);
gft_function os_library_function(const os_library *library, const char *name);
void os_library_close(os_library *library);

static inline bool os_library_holds(const os_library *library, uintptr_t address) {
    return address >= library->begin && address < library->end;
}

// The file that the runtime's own code was loaded from.
bool os_runtime_path(gft_path *out);

// Whether another person's machine will have a library.
typedef enum os_origin {
    OS_ORIGIN_UNKNOWN, // it is not loaded
    OS_ORIGIN_SYSTEM,  // surely, and no other copy will do
    OS_ORIGIN_DESKTOP, // probably, and then that copy is the one which suits its drivers
    OS_ORIGIN_EXTRA,   // probably not
    OS_ORIGIN_CODEC,   // perhaps, but that copy may not read the formats that ours does
} os_origin;

// Finds a loaded library by the name under which another needs it.
os_origin os_library_origin(gft_path *out, const char *name);
// Makes the library at `path` serve those that are loaded later and need one of its name; with
// `as_fallback`, only if the system has none. What it needs itself must have gone before.
bool os_library_preload(const char *path, bool as_fallback, gft_error *error);

#endif
