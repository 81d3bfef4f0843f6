// The third layer: what is known about blocks and allocators, for finding bugs and for reports.
// Each of its files calls only those that are listed before it here.
#ifndef MEMORY_TRACKING_H
#define MEMORY_TRACKING_H

#include "../kinds/kinds.h"

// tracker.c: site tracking, whose records are on the runtime's heap

// A block as the caller that frees or resizes it describes it, which may be wrong.
typedef struct memory_block_ref {
    memory_allocator *allocator;
    uint8_t *block;
    size_t size;
    size_t alignment;
} memory_block_ref;

// The next three are only for a run that tracks sites. This records a new block, and is false if
// memory ran out.
bool memory_track(memory_allocator *allocator, uint8_t *block, size_t size, size_t alignment,
                  const char *site);
// Reports what is wrong, and corrects the description. False if the block must be left alone.
bool memory_check_block(memory_block_ref *ref, const char *verb);
void memory_track_release(const memory_block_ref *ref);

// The rest do nothing in other runs. Call the next two before the blocks are freed.
void memory_track_reset(memory_allocator *allocator);
void memory_track_flip(memory_allocator *frame);
// Names the expired frame block at the address of a fault, if there is one.
void memory_explain_fault(const char *module, uintptr_t address);

// Logs the blocks that are still live, by site, unless the allocator is meant to be freed whole.
void memory_report_leaks(const memory_allocator *allocator);
uint32_t memory_top_sites(gft_site_usage *sites, uint32_t capacity);

// double_frees.c: the check that a development run has. It moves no block and adds no guard, so a
// game's memory lies as it will in a bundle.

// False if memory ran out; `memory_double_frees_close` is then still to be called.
bool memory_double_frees_open(void);
void memory_double_frees_close(void);

// The rest are only for a run that `checks_frees`, on any thread. A site is a GFT_SITE or NULL.

// Notes a block that has been handed out. If memory runs out, the block merely goes unchecked.
void memory_note_block(const memory_block_ref *ref, const char *site);
// Notes that a block is about to be freed. False, with an error in the log, if it is free already.
bool memory_note_free(const memory_block_ref *ref, const char *site);
// False, with an error in the log, if the block has been freed.
bool memory_may_resize(const memory_block_ref *ref, const char *site);

// usage.c: exact usage, added up from the tallies when it is asked for

void memory_add_tallies(memory_tally *sum, const memory_allocator *allocator);
gft_allocator_usage memory_usage(gft_allocator handle);
gft_allocator_usage memory_domain_usage(const char *domain);
gft_allocator_usage memory_module_usage(const char *module);
uint32_t memory_ledgers(gft_memory_ledger *ledgers, uint32_t capacity);
size_t memory_live(void);
// Of all domains together.
gft_memory_sample memory_take_sample(void);
void memory_report(void);

// health.c: health figures, which are added to a file as JSON lines if the set names one

// As gft_memory->health.
void memory_health_since(gft_memory_sample *since, gft_health_figure figures[GFT_HEALTH_FIGURES]);
// Call at the end of each frame.
void memory_update_health(void);
// The last line tells of the last frame, since by now the other modules have freed all they had.
void memory_close_health(void);

#endif
