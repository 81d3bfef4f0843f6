// Exact usage, added up from the tallies when it is asked for.
#ifndef MEMORY_USAGE_H
#define MEMORY_USAGE_H

#include "../base/state.h"

void memory_add_tallies(memory_tally *sum, const memory_allocator *allocator);
gft_allocator_usage memory_usage(gft_allocator handle);
gft_allocator_usage memory_domain_usage(const char *domain);
gft_allocator_usage memory_module_usage(const char *module);
uint32_t memory_ledgers(gft_memory_ledger *ledgers, uint32_t capacity);
size_t memory_live(void);
// Of all domains together.
gft_memory_sample memory_take_sample(void);
void memory_report(void);

#endif
