// Keeps unused resources within the cache's budget. One is unused if no module holds it or anything
// that leads to it.
#include "loading.h"

#include <graft/memory.h>

#include <stdlib.h>

typedef struct candidate {
    gft_handle handle;
    uint64_t last_used;
    size_t bytes;
} candidate;

typedef GFT_ARRAY(candidate) candidates;

static void stamp(resource_entry *entry, uint64_t time);

static void stamp_uses(const resource_version *version, uint64_t time) {
    gft_handle used;
    for (uint32_t slot = 0; resource_next_use(version, &slot, &used);) {
        stamp(resource_entry_of(used), time);
    }
}

// A resource is therefore never older than one that uses it.
static void stamp(resource_entry *entry, uint64_t time) {
    if (entry->last_used < time) {
        entry->last_used = time;
        stamp_uses(&entry->current, time);
        if (entry->run) {
            stamp_uses(&entry->run->version, time);
        }
    }
}

// Whatever is in use gets the time that this returns.
static uint64_t stamp_all(void) {
    cache->sweep += 2;
    gft_platform->lock(cache->lock);
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        if (entry->holdings.count || entry->touched) {
            stamp(entry, entry->holdings.count ? cache->sweep : cache->sweep - 1);
        }
        entry->touched = false;
    }
    gft_platform->unlock(cache->lock);
    return cache->sweep;
}

static int compare_ages(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->last_used != b->last_used) {
        return a->last_used < b->last_used ? -1 : 1;
    }
    return (a->handle.index > b->handle.index) - (a->handle.index < b->handle.index);
}

// If memory runs out, some are left for the next sweep.
static candidates list_unused(void) {
    const uint64_t now = stamp_all();
    candidates unused = {0};
    cache->cached_bytes = 0;
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        const resource_entry *entry = resource_entry_of(at);
        if (entry->last_used != now) {
            const size_t bytes = gft_memory->usage(entry->current.allocator).committed;
            if (gft_array_push(&unused, (candidate){at, entry->last_used, bytes})) {
                cache->cached_bytes += bytes;
            }
        }
    }
    if (unused.count) {
        qsort(unused.items, unused.count, sizeof(candidate), compare_ages);
    }
    return unused;
}

// Only what is whole, up to date, and could be asked for again.
static bool is_worth_keeping(const resource_entry *entry) {
    return entry->state == GFT_RESOURCE_READY && !entry->queued && !entry->run &&
           !resource_is_in_memory(entry->file.text);
}

static bool evict(const candidate *unused) {
    const resource_entry *entry = resource_entry_of(unused->handle);
    if (entry->users) {
        return false;
    }
    if (entry->run) {
        resource_abandon(entry->run);
    }
    const bool removed = resource_remove(unused->handle, false);
    cache->cached_bytes -= removed ? unused->bytes : 0;
    return removed;
}

// Freeing one can set another free, so this goes round. Returns whether a worthless one is left.
static bool evict_among(const candidate *first, uint32_t count, uint64_t budget) {
    bool worthless_left = false;
    for (bool freed = true; freed;) {
        freed = worthless_left = false;
        for (uint32_t i = 0; i < count; i++) {
            const resource_entry *entry = resource_at(first[i].handle);
            const bool worthless = entry && !is_worth_keeping(entry);
            if (worthless || (entry && (cache->cached_bytes > budget || budget == 0))) {
                const bool evicted = evict(&first[i]);
                freed |= evicted;
                worthless_left |= worthless && !evicted;
            }
        }
    }
    return worthless_left;
}

static void free_retired(void) {
    while (cache->retired.count) {
        resource_free_version(&gft_array_pop(&cache->retired), gft_names->intern("an edited file"));
    }
}

void resource_sweep(void) {
    free_retired();
    gft_platform->lock(cache->lock);
    const bool needed = cache->needs_sweep || cache->needs_trim;
    cache->needs_sweep = false;
    gft_platform->unlock(cache->lock);
    if (!needed) {
        return;
    }
    candidates unused = list_unused();
    // A worthless one that cached ones use can go only with them.
    const bool spoilt = evict_among(unused.items, unused.count, UINT64_MAX);
    const uint64_t budget = spoilt || cache->needs_trim ? 0 : settings->cache_bytes;
    cache->needs_trim = false;
    for (uint32_t begin = 0, end = 0; begin < unused.count; begin = end) {
        while (end < unused.count && unused.items[end].last_used == unused.items[begin].last_used) {
            end++;
        }
        evict_among(unused.items + begin, end - begin, budget);
    }
    gft_array_free(&unused);
}

void resource_free_all(void) {
    free_retired();
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        resource_remove(at, true);
    }
    for (uint32_t slot = 0; slot < cache->placeholders.capacity; slot++) {
        if (gft_map_used(&cache->placeholders, slot)) {
            resource_free_version(&cache->placeholders.items[slot], (gft_name){0});
        }
    }
}
