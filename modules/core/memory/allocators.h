// What the set says of domains: their budgets and their kinds of allocator.
#ifndef MEMORY_DOMAINS_H
#define MEMORY_DOMAINS_H

#include "base/state.h"

// Changes nothing if a setting is wrong.
bool memory_apply_domain_settings(gft_error *error);
gft_allocator memory_domain(const gft_allocator_desc *desc, gft_error *error);
// Warns, once, of budgets that have refused something and of settings for domains that nobody uses.
void memory_warn_of_domains(void);

#endif
