// Where allocators other than the null one lead.
#ifndef SERVICES_ALLOC_H
#define SERVICES_ALLOC_H

#include <graft/memory.h>

// The runtime's table for the memory interface while someone provides it, and NULL otherwise.
void alloc_route(const gft_memory_api *memory);

#endif
