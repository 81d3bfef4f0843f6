// Keeps unused resources within the cache's budget. One is unused if no module holds it or anything
// that leads to it.
#include "loading.h"

#include <graft/memory.h>

#include <stdlib.h>

// The game can tell that a file has been evicted by asking for it again. That may follow from a
// saved file, or from a cache that a new process lacks, so the journal has the evictions of the
// frame's start and of its end.
GFT_STRUCT(resource_evicted, (gft_name, path), (gft_name, type));
GFT_STRUCT(resource_evicted_late, (gft_name, path), (gft_name, type));

typedef struct candidate {
    gft_handle handle;
    uint64_t last_used;
    size_t bytes;
} candidate;

typedef GFT_ARRAY(candidate) candidates;

static void mark_used(resource_entry *entry, uint64_t time);

static void mark_uses(const resource_version *version, uint64_t time) {
    gft_handle used;
    for (uint32_t slot = 0; resource_next_use(version, &slot, &used);) {
        mark_used(resource_entry_of(used), time);
    }
}

// It marks all that the entry uses too, so a resource is never older than one that uses it.
static void mark_used(resource_entry *entry, uint64_t time) {
    if (entry->last_used < time) {
        entry->last_used = time;
        mark_uses(&entry->current, time);
        if (entry->task) {
            mark_uses(&entry->task->version, time);
        }
        if (entry->keeps_outer && resource_at(entry->outer)) {
            mark_used(resource_entry_of(entry->outer), time);
        }
    }
}

// Whatever is in use gets the time that this returns.
static uint64_t mark_all(void) {
    cache->sweep += 2;
    gft_platform->lock(cache->lock);
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        const bool is_held = entry->module_refs.count || entry->snapshots;
        if (is_held || entry->touched) {
            mark_used(entry, is_held ? cache->sweep : cache->sweep - 1);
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
    const uint64_t now = mark_all();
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

// A resource is cached only if it has loaded, is up to date, and could be asked for again.
static bool is_cacheable(const resource_entry *entry) {
    return entry->state == GFT_RESOURCE_READY && !entry->queued && !entry->task &&
           !entry->unasked && !resource_is_in_memory(entry->file.text);
}

static bool awaits_reload(const resource_entry *entry) {
    return (entry->queued && entry->trigger != RESOURCE_FIRST_REQUEST) ||
           (entry->task && entry->task->trigger != RESOURCE_FIRST_REQUEST);
}

static bool evict_entry(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    if (entry->users) {
        return false;
    }
    entry->outdated |= awaits_reload(entry);
    if (entry->task) {
        resource_abandon(entry->task);
    }
    const bool is_for_history = cache->keyframes.count || entry->pins || entry->shelf.count;
    return is_for_history ? resource_put_to_sleep(handle) : resource_remove(handle, false);
}

static const gft_type *journal_type(void) {
    return gft_frame->time()->phase == GFT_PHASE_RELOAD ? gft_type_of(resource_evicted)
                                                        : gft_type_of(resource_evicted_late);
}

static resource_evicted describe(const resource_entry *entry) {
    return (resource_evicted){entry->path, {entry->type ? entry->type->name : NULL}};
}

// The search goes on from `*slot`, since files are mostly evicted in the order of their slots.
static gft_handle find_described(resource_evicted wanted, uint32_t *slot) {
    for (uint32_t tried = 0; tried < cache->entries.capacity; tried++) {
        *slot = (*slot + 1) % cache->entries.capacity;
        const resource_evicted found = describe(&cache->entries.items[*slot]);
        if (found.path.text && found.path.text == wanted.path.text &&
            found.type.text == wanted.type.text) {
            return gft_table_handle(&cache->entries, *slot);
        }
    }
    return (gft_handle){0};
}

void resource_evict_as_recorded(void) {
    uint32_t slot = 0;
    for (resource_evicted noted; gft_journal->recall(journal_type(), &noted);) {
        const gft_handle handle = find_described(noted, &slot);
        resource_entry *entry = resource_even_if_dormant(handle);
        if (entry && entry->dormant) {
            entry->was_ready = false;
        } else if (entry && !entry->snapshots && evict_entry(handle)) {
            resource_request_sweep();
        }
    }
}

static bool evict(const candidate *unused) {
    const resource_entry *entry = resource_entry_of(unused->handle);
    const resource_evicted evicted = describe(entry);
    const bool is_journaled = gft_journal->mode() == GFT_JOURNAL_RECORDING &&
                              cache->keyframes.count && !resource_is_in_memory(entry->file.text);
    const bool removed = evict_entry(unused->handle);
    if (removed && is_journaled) {
        gft_journal->note(journal_type(), &evicted);
    }
    cache->cached_bytes -= removed ? unused->bytes : 0;
    return removed;
}

// Freeing one resource can leave another unused, so this repeats until nothing is freed. Returns
// whether one is left that may not be cached.
static bool evict_among(const candidate *first, uint32_t count, uint64_t budget) {
    bool uncacheable_left = false;
    for (bool freed = true; freed;) {
        freed = uncacheable_left = false;
        for (uint32_t i = 0; i < count; i++) {
            const resource_entry *entry = resource_at(first[i].handle);
            const bool uncacheable = entry && !is_cacheable(entry);
            if (uncacheable || (entry && (cache->cached_bytes > budget || budget == 0))) {
                const bool evicted = evict(&first[i]);
                freed |= evicted;
                uncacheable_left |= uncacheable && !evicted;
            }
        }
    }
    return uncacheable_left;
}

static void free_retired(void) {
    while (cache->retired.count) {
        resource_free_version(&gft_array_pop(&cache->retired), gft_names->intern("an edited file"));
    }
}

static void evict_unused(void) {
    gft_platform->lock(cache->lock);
    const bool needed = cache->needs_sweep || cache->needs_trim;
    cache->needs_sweep = false;
    gft_platform->unlock(cache->lock);
    if (!needed) {
        return;
    }
    candidates unused = list_unused();
    cache->changes++;
    // One that may not be cached, but that cached resources use, can be freed only with them.
    const bool blocked = evict_among(unused.items, unused.count, UINT64_MAX);
    const uint64_t budget = blocked || cache->needs_trim ? 0 : settings->cache_bytes;
    cache->needs_trim = false;
    for (uint32_t begin = 0, end = 0; begin < unused.count; begin = end) {
        while (end < unused.count && unused.items[end].last_used == unused.items[begin].last_used) {
            end++;
        }
        evict_among(unused.items + begin, end - begin, budget);
    }
    gft_array_free(&unused);
}

// After a restoration, other modules need a frame to take the references of the restored world.
// A held game must find the cache as it left it.
void resource_sweep(void) {
    free_retired();
    if (gft_frame->time()->phase == GFT_PHASE_RELEASE) {
        resource_evict_as_recorded();
    }
    cache->just_restored &= gft_frame->time()->phase != GFT_PHASE_RELEASE;
    if (!cache->just_restored && !gft_frame->time()->held) {
        evict_unused();
    }
    resource_tidy_shelves();
}

void resource_free_all(void) {
    free_retired();
    resource_empty_shelves();
    for (gft_handle at = {0}; resource_next_entry(&at);) {
        resource_remove(at, true);
    }
    for (uint32_t slot = 0; slot < cache->placeholders.capacity; slot++) {
        if (gft_map_used(&cache->placeholders, slot)) {
            resource_free_version(&cache->placeholders.items[slot], (gft_name){0});
        }
    }
}
