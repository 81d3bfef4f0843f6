// Counts who holds how much memory. Each thread counts in a tally of its own, and flushes it to the
// shared gauges only when it has changed by MEMORY_FLUSH_BYTES. So counting needs no atomic
// read-modify-write, and no work between frames.
#ifndef MEMORY_LEDGER_H
#define MEMORY_LEDGER_H

#include <graft/memory.h>
#include <graft/name.h>

#include <stdatomic.h>

enum { MEMORY_FLUSH_BYTES = 32 << 10, MEMORY_LARGE_BLOCK = 1 << 20 };

typedef _Atomic uint64_t memory_counter;
GFT_LEAF(memory_counter, GFT_KIND_UINT, NULL);

// Written by one thread at a time, and read by any. One tally may free more than it allocated.
GFT_STRUCT(memory_tally,
    (memory_counter, allocated), // bytes
    (memory_counter, allocations),
    (memory_counter, freed),
    (memory_counter, releases),
    (memory_counter, large), // allocations over MEMORY_LARGE_BLOCK
    (uint64_t, flushed)); // the live bytes that the gauges know of

GFT_STRUCT(memory_gauge,
    (memory_counter, live), // to within MEMORY_FLUSH_BYTES for each tally
    (memory_counter, peak),
    (memory_counter, committed));

// The totals of a domain or a module. Ledgers last as long as the memory module.
GFT_STRUCT(memory_ledger,
    (pointer(memory_ledger), next),
    (gft_name, name),
    (memory_gauge, gauge),
    (memory_tally, retired), // the counts of allocators that are gone
    (memory_counter, budget),
    (memory_counter, refusals),
    (uint32_t, place), // in the list that memory_ledgers is filling
    (bool, warned),    // of the refusals
    (bool, used));

// An allocator's own gauge, and the ledgers that it counts in.
GFT_STRUCT(memory_account,
    (memory_gauge, gauge),
    (pointer(memory_ledger), domain),
    (pointer(memory_ledger), module),
    (bool, leaves_spares), // its large mappings are kept for reuse: see spares.h
    (uint32_t, slot)); // the allocator's slot

static inline uint64_t memory_read(const memory_counter *counter) {
    return atomic_load_explicit(counter, memory_order_relaxed);
}

// For a counter with one writer.
static inline void memory_add(memory_counter *counter, uint64_t amount) {
    atomic_store_explicit(counter, memory_read(counter) + amount, memory_order_relaxed);
}

static inline void memory_count_allocation(memory_tally *tally, size_t size) {
    memory_add(&tally->allocated, size);
    memory_add(&tally->allocations, 1);
}

static inline void memory_count_release(memory_tally *tally, size_t size) {
    memory_add(&tally->freed, size);
    memory_add(&tally->releases, 1);
}

static inline uint64_t memory_tally_live(const memory_tally *tally) {
    return memory_read(&tally->allocated) - memory_read(&tally->freed);
}

static inline bool memory_needs_flush(const memory_tally *tally) {
    return memory_tally_live(tally) - tally->flushed + MEMORY_FLUSH_BYTES >
           2 * (uint64_t)MEMORY_FLUSH_BYTES;
}

// Brings the gauges up to date with a tally.
void memory_flush_tally(memory_account *account, memory_tally *tally);
// Counts the bytes and blocks up to these totals as freed.
void memory_count_expiry(memory_account *account, memory_tally *tally, uint64_t bytes,
                         uint64_t blocks);
void memory_tally_add(memory_tally *sum, const memory_tally *tally);
// `sum` holds every tally that the gauge stands for.
gft_allocator_usage memory_usage_of(memory_gauge *gauge, const memory_tally *sum);

// Counts bytes as taken from the system. False, with nothing counted, if that passes the budget.
bool memory_charge(memory_account *account, size_t size);
void memory_refund(memory_account *account, size_t size);
// Moves the account's gauge to another domain, whatever its budget.
void memory_transfer(memory_account *account, memory_ledger *domain);
// Whether a charge would now succeed.
bool memory_can_afford(const memory_account *account, size_t size);

// These need the state's lock. NULL if there is none, and if memory ran out.
memory_ledger *memory_find_ledger(memory_ledger *first, gft_name name);
memory_ledger *memory_open_ledger(memory_ledger **first, gft_name name);
void memory_free_ledgers(memory_ledger *first);

#endif
