// Site tracking: a record of every block, kept on the runtime's heap, and the errors that it shows.
#ifndef MEMORY_TRACKER_H
#define MEMORY_TRACKER_H

#include "../base/state.h"

// What a caller says of a block that it frees or resizes.
typedef struct memory_claim {
    memory_allocator *allocator;
    uint8_t *block;
    size_t size;
    size_t alignment;
} memory_claim;

// These three are only for a run that tracks sites. False if memory ran out.
bool memory_track(memory_allocator *allocator, uint8_t *block, size_t size, size_t alignment,
                  const char *site);
// Reports what is wrong, and corrects the claim. False if the block must be left alone.
bool memory_check_claim(memory_claim *claim, const char *verb);
void memory_track_release(const memory_claim *claim);

// The rest do nothing in other runs. Call these two before the blocks go.
void memory_track_reset(memory_allocator *allocator);
void memory_track_turn(memory_allocator *frame);
// Names the expired frame block at the address of a fault, if there is one.
void memory_explain_fault(const char *module, uintptr_t address);

// In sites.c.
void memory_report_leaks(const memory_allocator *allocator);
uint32_t memory_top_sites(gft_site_usage *sites, uint32_t capacity);

#endif
