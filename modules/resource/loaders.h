// Other modules' loaders and verifiers: keeping them, choosing among them and calling them.
#ifndef RESOURCE_LOADERS_H
#define RESOURCE_LOADERS_H

#include "cache.h"

#include <graft/registry.h>

// Null, with an error in the log, if the loader cannot be kept.
gft_registration resource_add_loader(const gft_loader *loader);
void resource_add_verifier(const gft_type *type, const char *name, gft_verify_fn verify);

gft_registration_list resource_loaders(void);
const gft_type *resource_loader_type(gft_registration loader);

// The loader for this file, among those of `type` if that is not NULL; null if there is none.
gft_registration resource_choose_loader(const gft_type *type, const char *path, gft_bytes bytes);
// Says why there is none, and returns false.
bool resource_explain_no_loader(const gft_type *type, const char *path, gft_bytes bytes,
                                gft_error *error);

// Each writes load->error on failure.
bool resource_call_loader(gft_registration loader, gft_load *load);
bool resource_call_placeholder(gft_registration loader, gft_load *load);

// Asks the type's verifiers whose serial is above `passed`.
bool resource_verify(gft_handle resource, const gft_type *type, const void *data, uint32_t passed,
                     gft_error *error);

#endif
