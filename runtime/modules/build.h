// One build of a module, loaded from a private copy of its library.
#ifndef MODULES_BUILD_H
#define MODULES_BUILD_H

#include "base/names.h"
#include "platform/library.h"
#include "types/catalog.h"

#include <graft/module.h>

typedef struct generation {
    gft_module_desc desc;
    os_library library; // all zero for the host, which has none
    char *copy;         // the private copy's path
    type_list types;
    const gft_type *state_type;
    const gft_type *settings_type;
    name_list statics; // its writable variables, other than those the runtime binds
    bool has_run;
} generation;

// Reads, checks and loads the module `name`, and watches its file. Errors give the cause alone.
generation *generation_load(const char *path, const char *name, gft_error *error);
generation *generation_of_host(gft_module_entry_fn entry, gft_error *error);
// Code that has run stays mapped, since something may still point into it. NULL is accepted.
void generation_free(generation *code);

// Whether it provides an interface.
bool generation_provides_any(const generation *code);

// Stores an address in one of the generation's bound pointers, if it has that one.
void generation_bind(void *bound, const void *address);

#endif
