// One build of a module, loaded from a private copy of its library.
#ifndef MODULES_BUILD_H
#define MODULES_BUILD_H

#include "base/names.h"
#include "handover/handover.h"
#include "platform/library.h"
#include "types/catalog.h"

#include <graft/module.h>

typedef struct module_build {
    gft_module_desc desc;
    os_library library; // all zero for the host, which has none
    char *copy;         // the private copy's path
    handed_build identity;
    type_list types;
    const gft_type *state_type;
    const gft_type *settings_type;
    name_list statics; // its writable variables, other than those the runtime binds
    uint32_t holds;    // references beyond the first
    bool has_run;
} module_build;

// Reads, checks and loads the module `name`, and watches its file. Errors give the cause alone.
module_build *build_load(const char *path, const char *name, gft_error *error);
// Loads the build that an earlier process of this run had, from that one's private copy.
module_build *build_load_earlier(handed_build earlier, const char *path, const char *name,
                                 gft_error *error);
// The hash that a build of this library would have; 0 if it cannot be read. It watches the file.
uint64_t build_hash_of_file(const char *path);
// Makes a build from the descriptor of the program's own module, which has no library.
module_build *build_of_host(gft_module_entry_fn entry, gft_error *error);
// Adds a reference, which build_free takes away, and returns the build.
module_build *build_hold(module_build *code);
// Code that has run stays mapped, since something may still point into it. NULL is accepted.
void build_free(module_build *code);

// Whether it provides an interface.
bool build_provides_any(const module_build *code);

// Stores an address in one of a build's bound pointers. `bound` is NULL if it lacks that pointer.
void build_bind(void *bound, const void *address);

#endif
