// The top layer: creating and destroying allocators, and the domains that they belong to.
#ifndef MEMORY_ALLOCATORS_H
#define MEMORY_ALLOCATORS_H

#include "requests/requests.h"

// allocators.c

// An allocator of a role other than private or scratch is made only once for its owner and name.
gft_allocator memory_create(const gft_allocator_desc *desc, memory_role role, gft_error *error);
void memory_destroy(gft_allocator handle);
// The calling module's part of the shared allocator of this kind.
gft_allocator memory_share(gft_allocator_kind kind);
// Flips the frame allocators, trims now and then, and destroys the allocators of departed modules.
void memory_maintain(void);
void memory_destroy_all(void);

// domains.c: what the set says of domains, which is their budgets and their kinds of allocator

// Changes nothing if a setting is wrong.
bool memory_apply_domain_settings(gft_error *error);
gft_allocator memory_domain(const gft_allocator_desc *desc, gft_error *error);
void memory_move_to_domain(gft_allocator handle, const char *domain);
// Warns, once, of budgets that have refused something and of settings for domains that nobody uses.
void memory_warn_of_domains(void);

// capture.c

void memory_attach_capture(void);

#endif
