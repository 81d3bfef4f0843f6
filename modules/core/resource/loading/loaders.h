// Other modules' loaders and verifiers: keeping them, choosing among them and calling them.
#ifndef RESOURCE_LOADERS_H
#define RESOURCE_LOADERS_H

#include "../cache/cache.h"

#include <graft/registry.h>

GFT_STRUCT(resource_loader,
    (foreign(const gft_type), type),
    (gft_name, extensions),
    (bool, decodes), // these three: which functions it has
    (bool, loads),
    (bool, stands_in),
    (bool, renewed)); // registered again, so what it has made may no longer fit its code

// A loader's functions, as they are stored.
typedef enum resource_function {
    RESOURCE_DECODE,
    RESOURCE_LOAD,
    RESOURCE_PLACEHOLDER,
    RESOURCE_RECOGNIZE,
} resource_function;

typedef struct resource_call {
    resource_function function;
    gft_load *load;
    bool returned;
    bool succeeded;
} resource_call;

// NULL if it has gone.
static inline resource_loader *resource_loader_at(gft_registration loader) {
    return gft_registry->data(loader);
}

// Null, with an error in the log, if the loader cannot be kept.
gft_registration resource_add_loader(const gft_loader *loader);
void resource_add_verifier(const gft_type *type, const char *name, gft_verify_fn verify);

gft_registration_list resource_loaders(void);

// The loader for this file, among those of `type` if that is not NULL; null if there is none.
gft_registration resource_choose_loader(const gft_type *type, const char *path, gft_bytes bytes);
// The type's loader of that name; null if there is none.
gft_registration resource_loader_named(const gft_type *type, gft_name name);
// The type's loader that consists of this one function; null if there is none.
gft_registration resource_loader_of(const gft_type *type, gft_load_fn function);
// Says why there is none, and returns false.
bool resource_explain_no_loader(const gft_type *type, const char *path, gft_bytes bytes,
                                gft_error *error);

// Null if the call is over already.
gft_job resource_begin_call(resource_call *call, gft_registration loader, bool in_job);
// Whether it went well. If not, the load's error says why.
bool resource_end_call(const resource_call *call);

// Asks the type's verifiers whose serial is above `passed`.
bool resource_verify(gft_handle resource, const gft_type *type, const void *data, uint32_t passed,
                     gft_error *error);

#endif
