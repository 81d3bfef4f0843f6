// The module's state: every allocator, found by its handle without a lock.
#ifndef MEMORY_STATE_H
#define MEMORY_STATE_H

#include "allocator.h"

#include <graft/module.h>
#include <graft/queue.h>

enum { MEMORY_SLOTS_PER_PAGE = 256, MEMORY_SLOT_PAGES = 4096, MEMORY_SHARE_HINTS = 256 };
enum { MEMORY_SPARES = 32, MEMORY_SHARDS = 16, MEMORY_FRAME_NOTES = 256 };
enum { MEMORY_RETIRED_SPANS = 64, MEMORY_SHORTCUTS = 256, MEMORY_SITE_BITS = 15 };

// Pages of slots are added as needed and never move, so one thread can create an allocator while
// others use theirs.
GFT_STRUCT(memory_slot_page, (pointer(memory_allocator), slots));

// Leads from the handle of a heap whose fast path is open straight to the main thread's cache.
GFT_STRUCT(memory_shortcut,
    (memory_counter, handle), // its gft_handle_key, or MEMORY_NO_SHORTCUT
    (pointer(memory_thread_cache), cache));

// The key of no handle that is ever given out.
#define MEMORY_NO_SHORTCUT UINT64_MAX

GFT_QUEUE(memory_scratch_queue, gft_allocator);

GFT_STRUCT(memory_spare, (foreign(uint8_t), base), (size_t, size), (uint64_t, since));

GFT_STRUCT(memory_site, (gft_name, name), (size_t, live), (size_t, peak), (uint64_t, allocations));

typedef const char *_Atomic memory_site_place;

// A span that its heap has given up, and whose notes are kept for a while. See span_notes.h.
GFT_STRUCT(memory_retired_span, (foreign(uint8_t), base));

// What the check for double frees knows of an address that is in no span. The sites lie in
// libraries that have run, and those stay mapped.
GFT_STRUCT(memory_block_note,
    (foreign(const char), site),
    (foreign(const char), freed_at),
    (size_t, size),
    (uint64_t, expires), // the epoch of its allocator in which the block is gone
    (uint32_t, slot),    // of its allocator
    (bool, freed),
    (bool, purge_next));

// The notes of some of the addresses, so that threads seldom wait for each other.
GFT_STRUCT(memory_shard,
    (foreign(gft_lock), lock), // no other is taken under it
    (map(memory_block_note), notes),
    (uint32_t, purge_at),                                   // a count of notes
    (fixed(uint64_t, MEMORY_FRAME_NOTES), frame_addresses), // of the notes below
    (fixed(memory_block_note, MEMORY_FRAME_NOTES), frame_notes));

GFT_STRUCT(memory_health,
    (uint64_t, started), // by the platform's clock, as `written` is
    (uint64_t, written),
    (gft_memory_sample, at_last_line),
    (gft_memory_sample, latest));

GFT_STRUCT(memory_domain_setting,
    (gft_name, name) help("Of the domain"),
    (double, budget_mb) help("The most MiB that it may hand out; 0 is no limit") range(0, INFINITY),
    (gft_name, allocator) help("A kind of allocator, in place of its module's choice"),
    (size_t, block_size) help("Of that allocator, in bytes"));

GFT_SETTINGS(memory_settings, settings,
    (array(memory_domain_setting), domains) help("Budgets and allocators for domains"),
    (bool, track_sites) help("Records the file and line of every block"),
    (bool, count_sites) help("Ranks the lines that allocate, at less cost"),
    (bool, check_frees, true) help("Looks for double frees, in a development run"),
    (gft_name, health_file) help("Gets a JSON line of figures now and then; relative to the set"),
    (double, health_seconds, 300) help("Between those lines") range(0, INFINITY));

GFT_STATE(memory_state, memory,
    (bool, has_checker), // AddressSanitizer or Valgrind
    (bool, tracks_sites),
    (bool, full_tracking), // sites are tracked in full, not merely counted
    (bool, checks_frees),  // in place of site tracking, which checks more
    (size_t, guard),
    (fixed(memory_shortcut, MEMORY_SHORTCUTS), shortcuts), // by slot; written under `lock`
    (foreign(memory_site_place), site_places), // if it `checks_frees`: see span_notes.h
    (fixed(memory_shard, MEMORY_SHARDS), shards),
    (fixed(memory_slot_page, MEMORY_SLOT_PAGES), slot_pages),
    // By module index and kind: the slot, plus one, of the shared part that was asked for last.
    (fixed(memory_generation, 2 * MEMORY_SHARE_HINTS), share_hints),
    (memory_scratch_queue, idle_scratch),

    (foreign(gft_lock), lock), // for creating and destroying, and for all down to the next lock
    (uint32_t, slot_count),
    (uint32_t, first_free),           // an index plus one
    (array(gft_allocator), threaded), // those with thread caches, for memory_maintain
    (pointer(memory_ledger), domains),
    (pointer(memory_ledger), modules),

    (foreign(gft_lock), tracker_lock), // taken after the one above, and before an allocator's
    (map(memory_site), sites),

    (foreign(gft_lock), spares_lock), // taken last of all
    (fixed(memory_spare, MEMORY_SPARES), spares),
    (uint32_t, spare_count),
    (memory_counter, spare_bytes),
    (fixed(memory_retired_span, MEMORY_RETIRED_SPANS), retired_spans), // a ring
    (uint32_t, retired_count),

    (uint64_t, frames),
    (bool, has_orphans), // a module has left since the last frame ended
    (bool, has_new_settings),
    (memory_health, health));

static inline memory_allocator *memory_slot(uint32_t index) {
    return &memory->slot_pages[index / MEMORY_SLOTS_PER_PAGE].slots[index % MEMORY_SLOTS_PER_PAGE];
}

static inline gft_allocator memory_handle_of(const memory_allocator *allocator) {
    return (gft_allocator){allocator->account.slot, allocator->generation};
}

// A handle that is always stale. It stands in for an allocator that could not be made, where the
// null one would hand out blocks that nobody frees.
#define MEMORY_STALE_HANDLE ((gft_allocator){0, 2})

// NULL for a null or stale handle.
static inline memory_allocator *memory_find(gft_allocator handle) {
    const uint32_t slot_page = handle.index / MEMORY_SLOTS_PER_PAGE;
    if (!(handle.generation & 1) || slot_page >= MEMORY_SLOT_PAGES ||
        !memory->slot_pages[slot_page].slots) {
        return NULL;
    }
    memory_allocator *slot = memory_slot(handle.index);
    const uint32_t generation = atomic_load_explicit(&slot->generation, memory_order_acquire);
    return generation == handle.generation ? slot : NULL;
}

// The first allocator from `*index` on, which it moves past it; NULL at the end. Needs the lock.
static inline memory_allocator *memory_next(uint32_t *index) {
    while (*index < memory->slot_count) {
        memory_allocator *slot = memory_slot((*index)++);
        if (slot->generation & 1) {
            return slot;
        }
    }
    return NULL;
}

#endif
