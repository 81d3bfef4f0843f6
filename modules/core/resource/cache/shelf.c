// Keeps the versions and the entries that only history needs. They are out of everyone's sight, and
// outside the budget for resources.
#include "cache.h"

#include <graft/memory.h>
#include <graft/timeline.h>

// The shelves may take this fraction of the timeline's budget.
enum { PARTS_OF_BUDGET = 4 };

static resource_shelved *find_shelved(const resource_entry *entry, uint32_t number) {
    for (uint32_t i = 0; i < entry->shelf.count; i++) {
        if (entry->shelf.items[i].number == number) {
            return &entry->shelf.items[i];
        }
    }
    return NULL;
}

static bool has_data(resource_outcome outcome) {
    return outcome.state == GFT_RESOURCE_READY || outcome.state == GFT_RESOURCE_STALE;
}

resource_outcome resource_outcome_of(const resource_entry *entry) {
    return resource_is_set_aside(entry)
               ? entry->kept
               : (resource_outcome){entry->version, entry->state, entry->error, entry->warnings,
                                    entry->loaded_by};
}

static resource_version *find_version(resource_entry *entry, uint32_t number) {
    if (entry->current.data && entry->version == number) {
        return &entry->current;
    }
    resource_shelved *shelved = find_shelved(entry, number);
    return shelved ? &shelved->version : NULL;
}

void resource_pin(gft_handle handle, uint32_t number) {
    resource_entry *entry = resource_entry_of(handle);
    resource_version *version = find_version(entry, number);
    entry->pins++;
    if (version) {
        version->pins++;
    }
}

void resource_unpin(gft_handle handle, uint32_t number) {
    resource_entry *entry = resource_entry_of(handle);
    resource_version *version = find_version(entry, number);
    entry->pins--;
    if (version && version->pins) {
        version->pins--;
    }
    cache->needs_tidying |= entry->dormant || entry->shelf.count;
}

void resource_shelve_current(resource_entry *entry) {
    const size_t bytes = gft_memory->usage(entry->current.allocator).committed;
    entry->shelf.items[entry->shelf.count++] =
        (resource_shelved){.number = entry->version, .version = entry->current, .bytes = bytes};
    gft_memory->move_to_domain(entry->current.allocator, GFT_DOMAIN_HISTORY);
    gft_handle use;
    for (uint32_t slot = 0; resource_next_use(&entry->current, &slot, &use);) {
        resource_entry_of(use)->users--;
        resource_entry_of(use)->pins++;
    }
    if (entry->current.uses.count) {
        resource_request_sweep();
    }
    entry->current = (resource_version){0};
    cache->shelved_bytes += bytes;
    cache->needs_tidying = true;
}

void resource_retire_package(resource_entry *entry, uint32_t number, resource_package *package) {
    resource_shelved *shelved = find_shelved(entry, number);
    if (shelved && !shelved->package.present) {
        shelved->package = *package;
        shelved->bytes += package->own.bytes.count;
        cache->shelved_bytes += package->own.bytes.count;
        *package = (resource_package){0};
    }
    resource_free_package(package);
}

static void set_outcome(resource_entry *entry, resource_outcome outcome) {
    entry->version = outcome.version;
    entry->state = outcome.state;
    entry->error = outcome.error;
    entry->warnings = outcome.warnings;
    entry->loaded_by = outcome.loaded_by;
    cache->revision++;
}

bool resource_set_aside(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    if (entry->state == GFT_RESOURCE_LOADING) {
        return true;
    }
    if (!gft_array_reserve(&entry->shelf, (size_t)entry->shelf.count + 1)) {
        return false;
    }
    entry->kept = resource_outcome_of(entry);
    if (entry->current.data) {
        resource_shelve_current(entry);
        resource_retire_package(entry, entry->version, &entry->package);
    }
    set_outcome(entry, (resource_outcome){.state = GFT_RESOURCE_LOADING});
    return true;
}

bool resource_put_to_sleep(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    if (!gft_array_reserve(&entry->shelf, (size_t)entry->shelf.count + 1)) {
        return false;
    }
    gft_platform->lock(cache->lock);
    entry->dormant = entry->module_refs.count == 0;
    if (entry->dormant) {
        resource_add_tombstone(handle, entry);
    }
    gft_platform->unlock(cache->lock);
    if (!entry->dormant) {
        return false;
    }
    entry->outdated |= entry->queued && entry->trigger != RESOURCE_FIRST_REQUEST;
    entry->queued = entry->unasked = false;
    entry->slept_at = cache->keyframes_taken;
    resource_count_done(entry);
    cache->needs_tidying = true;
    cache->revision++;
    return resource_set_aside(handle);
}

void resource_wake(gft_handle handle) {
    gft_platform->lock(cache->lock);
    resource_entry_of(handle)->dormant = false;
    gft_platform->unlock(cache->lock);
    cache->changes++;
}

static bool has_version(const resource_entry *entry, resource_outcome outcome) {
    const resource_shelved *shelved = find_shelved(entry, outcome.version);
    return !has_data(outcome) || (shelved && shelved->version.data);
}

bool resource_can_take_back(const resource_entry *entry) {
    return resource_is_set_aside(entry) && has_version(entry, entry->kept);
}

void resource_take_back(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    const resource_shelved *shelved = find_shelved(entry, entry->kept.version);
    if (shelved && has_data(entry->kept)) {
        resource_free_package(&entry->package);
        entry->current = shelved->version;
        entry->package = shelved->package;
        cache->shelved_bytes -= shelved->bytes;
        gft_array_swap_remove(&entry->shelf, (uint32_t)(shelved - entry->shelf.items));
        gft_memory->move_to_domain(entry->current.allocator, GFT_DOMAIN_RESOURCES);
    }
    gft_handle use;
    for (uint32_t slot = 0; resource_next_use(&entry->current, &slot, &use);) {
        resource_entry_of(use)->users++;
        resource_entry_of(use)->pins--;
        resource_wake(use);
    }
    set_outcome(entry, entry->kept);
    entry->kept = (resource_outcome){0};
    entry->was_ready = false;
    cache->has_outdated |= entry->outdated;
    resource_wake(handle);
    resource_request_sweep();
}

bool resource_show(gft_handle handle, resource_outcome outcome) {
    resource_entry *entry = resource_entry_of(handle);
    const bool is_hidden = entry->state == GFT_RESOURCE_LOADING;
    if (!is_hidden && outcome.version == entry->version) {
        set_outcome(entry, outcome);
        return true;
    }
    if (!has_version(entry, outcome) || !resource_set_aside(handle)) {
        return false;
    }
    entry->kept = outcome;
    if (!is_hidden) {
        resource_take_back(handle);
    }
    return true;
}

uint32_t resource_number_version(resource_entry *entry, resource_version *version) {
    const resource_shelved *dropped =
        resource_is_set_aside(entry) ? find_shelved(entry, entry->kept.version) : NULL;
    if (!dropped || dropped->version.data || !version->fingerprint ||
        dropped->version.fingerprint != version->fingerprint ||
        entry->kept.loaded_by != entry->loaded_by || entry->outdated) {
        return ++entry->highest_version;
    }
    version->pins = dropped->version.pins;
    gft_array_swap_remove(&entry->shelf, (uint32_t)(dropped - entry->shelf.items));
    return entry->kept.version;
}

// What identifies the version stays.
static void drop_data(resource_shelved *shelved) {
    gft_handle use;
    for (uint32_t slot = 0; resource_next_use(&shelved->version, &slot, &use);) {
        resource_entry_of(use)->pins--;
        cache->needs_tidying = true;
    }
    gft_map_free(&shelved->version.uses);
    gft_memory->destroy(shelved->version.allocator);
    resource_free_package(&shelved->package);
    shelved->version.allocator = (gft_allocator){0};
    shelved->version.data = NULL;
    cache->shelved_bytes -= shelved->bytes;
    shelved->bytes = 0;
}

static bool is_kept(const resource_entry *entry, const resource_shelved *shelved) {
    return resource_is_set_aside(entry) && shelved->number == entry->kept.version;
}

static bool is_own_file(const resource_entry *entry) {
    return !resource_is_in_memory(entry->file.text) && gft_is_null(entry->outer);
}

// Frames that are run again must find a file as it was, so it stays while a keyframe is older than
// its last use.
static bool is_needed(const resource_entry *entry) {
    return !entry->dormant || entry->pins || entry->was_ready ||
           (is_own_file(entry) && cache->keyframes.count &&
            cache->keyframes.items[0].serial <= entry->slept_at);
}

static void tidy(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    const bool stays = is_needed(entry);
    for (uint32_t i = entry->shelf.count; i-- > 0;) {
        resource_shelved *shelved = &entry->shelf.items[i];
        if (!stays || (!shelved->version.pins && !is_kept(entry, shelved))) {
            drop_data(shelved);
            gft_array_swap_remove(&entry->shelf, i);
        }
    }
    if (!stays) {
        resource_remove(handle, true);
    }
}

// Only a file can be read again. The largest are the likeliest to decide nothing but the picture.
static resource_shelved *largest_droppable(void) {
    resource_shelved *largest = NULL;
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        const resource_entry *entry = &cache->entries.items[slot];
        for (uint32_t i = 0; i < entry->shelf.count; i++) {
            resource_shelved *shelved = &entry->shelf.items[i];
            const bool is_droppable = is_kept(entry, shelved)
                                          ? is_own_file(entry)
                                          : !resource_is_in_memory(entry->file.text);
            if (is_droppable && shelved->bytes > (largest ? largest->bytes : 0)) {
                largest = shelved;
            }
        }
    }
    return largest;
}

void resource_tidy_shelves(void) {
    while (cache->needs_tidying) {
        cache->needs_tidying = false;
        for (gft_handle at = {0}; resource_next_entry(&at);) {
            tidy(at);
        }
        while (!cache->needs_tidying && cache->shelved_bytes &&
               cache->shelved_bytes > gft_timeline->status().budget / PARTS_OF_BUDGET) {
            resource_shelved *largest = largest_droppable();
            if (!largest) {
                break;
            }
            drop_data(largest);
        }
    }
}

void resource_empty_shelves(void) {
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        while (entry->shelf.count) {
            drop_data(&gft_array_pop(&entry->shelf));
        }
    }
}
