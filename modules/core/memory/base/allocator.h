// What an allocator is made of, and what each kind of allocator has to provide.
#ifndef MEMORY_ALLOCATOR_H
#define MEMORY_ALLOCATOR_H

#include "chunk.h"

#include <graft/bits.h>
#include <graft/jobs.h>
#include <graft/map.h>
#include <graft/platform.h>
#include <graft/registry.h>

// With a sanitizer or site tracking, MEMORY_GUARD bytes follow each, for an overrun to land in.
enum { MEMORY_GUARD = 16, MEMORY_CLASSES = 44, MEMORY_SPAN_HINTS = 512, MEMORY_ORDERS = 31 };
enum { MEMORY_QUARANTINED = 1024, MEMORY_LARGEST_QUARANTINED = 1 << 16 };

typedef _Atomic uint32_t memory_generation;
GFT_LEAF(memory_generation, GFT_KIND_UINT, NULL);

// Freed blocks of one size, chained through their own first bytes.
GFT_STRUCT(memory_free_list, (pointer(memory_free_list), next));

// A thread's free blocks of one of a heap's classes, and its spans that have more. The blocks are
// kept in a stack of addresses, so that freeing one does not wait for its memory.
GFT_STRUCT(memory_bin,
    (foreign(void *), blocks),
    (uint32_t, count),
    (uint32_t, limit),
    (memory_list, spans));

// One worker's part of a heap or a frame allocator. The threads that are not workers share one
// more, which comes last.
GFT_STRUCT(memory_thread_cache,
    (memory_tally, tally),
    (memory_region, current), // a frame allocator's two halves
    (memory_region, previous),
    (uint64_t, flipped_bytes), // the tally when they were last flipped
    (uint64_t, flipped_blocks),
    (fixed(memory_bin, MEMORY_CLASSES), bins),
    (fixed(memory_counter, MEMORY_SPAN_HINTS), own_spans), // some of them: see memory_span_hint
    (fixed(uint8_t, MEMORY_CACHE_LINE), gap)); // keeps the next worker off this one's cache lines

GFT_STRUCT(memory_buddy,
    (uint32_t, orders), // a bit for each list that is not empty
    (fixed(memory_list, MEMORY_ORDERS), free));

GFT_STRUCT(memory_slabs,
    (memory_list, partial),
    (memory_list, empty),
    (size_t, size), // of one slab
    (uint32_t, capacity),
    (gft_registration, hooks));

// A block of the page allocator, or an expired chunk of a tracked frame allocator.
GFT_STRUCT(memory_mapping,
    (foreign(uint8_t), base),
    (size_t, reserved),
    (size_t, committed),
    (uint64_t, expired)); // the flip at which it expired

GFT_ENUM(memory_block_status, MEMORY_LIVE, MEMORY_FREED, MEMORY_EXPIRED);

// What site tracking knows of a block.
GFT_STRUCT(memory_record,
    (foreign(uint8_t), block),
    (size_t, size),
    (size_t, alignment),
    (gft_name, site),
    (uint64_t, flip),
    (memory_block_status, status));

// Which branch of the fast path serves an allocator's ordinary requests. CHECKED runs the check for
// double frees, and then takes the allocator's `checked_path`.
GFT_ENUM(memory_path, MEMORY_PATH_NONE, MEMORY_PATH_POOL, MEMORY_PATH_ARENA, MEMORY_PATH_FRAME,
    MEMORY_PATH_HEAP, MEMORY_PATH_KIND, MEMORY_PATH_CHECKED);

GFT_ENUM(memory_role,
    MEMORY_PRIVATE,
    MEMORY_DOMAIN,   // what `domain` finds
    MEMORY_SHARED,   // a module's part of the shared heap or frame allocator
    MEMORY_SCRATCH);

// A freed block that is kept from being used again for a while.
GFT_STRUCT(memory_held_block, (foreign(uint8_t), block), (size_t, size), (size_t, alignment));

// For a game under AddressSanitizer: a stale pointer then finds its block still poisoned.
GFT_STRUCT(memory_quarantine,
    (fixed(memory_held_block, MEMORY_QUARANTINED), blocks), // a ring
    (uint32_t, next));

GFT_STRUCT(memory_allocator,
    (memory_generation, generation), // odd while it exists
    (uint32_t, next_free),           // the index, plus one, of the next unused slot
    (memory_counter, epoch), // of its slot: a frame's end adds one, and freeing all blocks two
    (memory_path, path),
    (uint32_t, thread_count),
    (pointer(memory_thread_cache), threads),
    (size_t, block_size),
    (memory_free_list, freed),     // of a pool
    (memory_free_list, magazines), // of a pool too: see pool.c
    (memory_tally, tally),         // of the kinds without thread caches
    (memory_region, region),       // of a pool or an arena
    (gft_allocator_kind, kind),
    (memory_role, role),
    (gft_name, name),
    (gft_module, owner),
    (memory_counter, owner_key), // the same, for a shared part, where it is read with no lock
    (memory_account, account),
    (foreign(gft_lock), lock),
    (memory_list, large),    // blocks that have a chunk each
    (memory_list, full),     // a heap's spans or a slab's slabs with no room; all a buddy's zones
    (uint32_t, empty_count), // spans, slabs or zones that are kept with nothing in them
    (size_t, alignment),     // of a pool's or a slab's blocks, and the distance between them
    (size_t, stride),
    (memory_slabs, slabs),
    (pointer(memory_buddy), buddy),
    (pointer(memory_quarantine), quarantine), // or NULL
    (map(memory_mapping), mappings), // by address
    (map(memory_record), records),   // by address; under the tracker's lock
    (uint64_t, flips),               // of a frame allocator
    (memory_path, checked_path),
    (bool, huge_pages),
    (bool, freed_whole),
    (fixed(uint8_t, MEMORY_CACHE_LINE), gap));

#endif
