// Site tracking: keeps a record of every block, checks each use of a block against its record, and
// reports the top sites and the leaks.
#include "tracking.h"

enum { GUARD_BYTE = 0xfb, MAX_LEAKS_NAMED = 20 };

static void describe(gft_error *found, const char *problem, const memory_allocator *allocator,
                     const memory_record *record) {
    gft_fail(found, "%s: the block of %zu bytes from %s, in the %s allocator \"%s\"", problem,
             record->size, gft_name_text(record->site), memory_kind_of(allocator)->name,
             gft_name_text(allocator->name));
}

static const char *caller_name(void) {
    const char *name = gft_host->module_name(gft_host->caller());
    return name ? name : "runtime";
}

static gft_name site_name(const char *site) {
    char text[160];
    if (!site) {
        (void)snprintf(text, sizeof text, "the module \"%s\" (gft_allocate would give the line)",
                       caller_name());
    }
    return gft_names->intern(site ? site : text);
}

// Writes the guard, and returns whether it was whole before.
static bool renew_guard(const memory_record *record, bool check) {
    uint8_t *guard = record->block + record->size;
    memory_reveal(guard, MEMORY_GUARD);
    const bool whole =
        !check || (guard[0] == GUARD_BYTE && memcmp(guard, guard + 1, MEMORY_GUARD - 1) == 0);
    memset(guard, GUARD_BYTE, MEMORY_GUARD);
    memory_poison(guard, MEMORY_GUARD);
    return whole;
}

static void check_guard(const memory_allocator *allocator, const memory_record *record) {
    if (record->status == MEMORY_LIVE && !renew_guard(record, true)) {
        gft_error found;
        describe(&found, "overrun", allocator, record);
        gft_log_error("%s, was written past its end", found.message);
    }
}

static void end_record(memory_record *record, memory_block_status status) {
    memory_site *site = gft_map_get(&memory->sites, gft_name_key(record->site));
    if (record->status == MEMORY_LIVE && site) {
        site->live -= record->size;
    }
    record->status = status;
}

bool memory_track(memory_allocator *allocator, uint8_t *block, size_t size, size_t alignment,
                  const char *site) {
    const gft_name name = site_name(site);
    gft_platform->lock(memory->tracker_lock);
    memory_site *counts = gft_map_put(&memory->sites, gft_name_key(name));
    memory_record *record = counts ? gft_map_put(&allocator->records, (uintptr_t)block) : NULL;
    if (record) {
        *record = (memory_record){block, size, alignment, name, allocator->flips, MEMORY_LIVE};
        renew_guard(record, false);
        counts->name = name;
        counts->allocations++;
        counts->live += size;
        counts->peak = counts->live > counts->peak ? counts->live : counts->peak;
    }
    gft_platform->unlock(memory->tracker_lock);
    return record != NULL;
}

void memory_track_release(const memory_block_ref *ref) {
    gft_platform->lock(memory->tracker_lock);
    memory_record *record = gft_map_get(&ref->allocator->records, (uintptr_t)ref->block);
    if (record) {
        end_record(record, MEMORY_FREED);
    }
    gft_platform->unlock(memory->tracker_lock);
}

// The record of the block that holds an address, in any allocator. Needs both locks.
static const memory_record *search(uintptr_t address, memory_block_status status,
                                   memory_allocator **holder) {
    uint32_t index = 0;
    while ((*holder = memory_next(&index)) != NULL) {
        const memory_record *exact = gft_map_get(&(*holder)->records, address);
        if (exact && exact->status == status) {
            return exact;
        }
    }
    for (index = 0; (*holder = memory_next(&index)) != NULL;) {
        for (uint32_t slot = 0; slot < (*holder)->records.capacity; slot++) {
            const memory_record *record = &(*holder)->records.items[slot];
            if (gft_map_used(&(*holder)->records, slot) && record->status == status &&
                address - (uintptr_t)record->block < record->size) {
                return record;
            }
        }
    }
    return NULL;
}

static bool check_record(memory_block_ref *ref, const memory_record *record, const char *verb) {
    gft_error found;
    if (record->status != MEMORY_LIVE) {
        const bool freed = record->status == MEMORY_FREED;
        describe(&found, freed ? "double free" : "frame memory used after its frame",
                 ref->allocator, record);
        gft_log_error("%s, was %s by \"%s\" when it was gone already", found.message, verb,
                      caller_name());
        return false;
    }
    if (record->size != ref->size || record->alignment != ref->alignment) {
        describe(&found, "wrong size", ref->allocator, record);
        gft_log_error("%s, aligned to %zu, was %s by \"%s\" as %zu bytes aligned to %zu",
                      found.message, record->alignment, verb, caller_name(), ref->size,
                      ref->alignment);
        ref->size = record->size;
        ref->alignment = record->alignment;
    }
    check_guard(ref->allocator, record);
    return true;
}

static bool are_parts_of_one(const memory_allocator *a, const memory_allocator *b) {
    return a == b || (a->role == MEMORY_SHARED && b->role == MEMORY_SHARED && a->kind == b->kind);
}

// For a block that the named allocator does not have in use.
static bool check_unknown_block(memory_block_ref *ref, const char *verb) {
    memory_allocator *holder = NULL;
    const memory_record *record = NULL;
    for (memory_block_status status = MEMORY_LIVE; status <= MEMORY_EXPIRED && !record; status++) {
        record = search((uintptr_t)ref->block, status, &holder);
        if (record && record->block == ref->block && are_parts_of_one(holder, ref->allocator)) {
            ref->allocator = holder;
            return check_record(ref, record, verb);
        }
    }
    const memory_record *own = gft_map_get(&ref->allocator->records, (uintptr_t)ref->block);
    if (own) {
        return check_record(ref, own, verb);
    }
    gft_error found = {"it is in no allocator's block"};
    if (record) {
        describe(&found, record->block == ref->block ? "it belongs elsewhere" : "it is inside",
                 holder, record);
    }
    gft_log_error("foreign pointer: \"%s\" %s %zu bytes in \"%s\", which did not give them out; %s",
                  caller_name(), verb, ref->size, gft_name_text(ref->allocator->name),
                  found.message);
    return false;
}

bool memory_check_block(memory_block_ref *ref, const char *verb) {
    gft_platform->lock(memory->lock);
    gft_platform->lock(memory->tracker_lock);
    const memory_record *record = gft_map_get(&ref->allocator->records, (uintptr_t)ref->block);
    const bool valid = record && record->status == MEMORY_LIVE ? check_record(ref, record, verb)
                                                               : check_unknown_block(ref, verb);
    gft_platform->unlock(memory->tracker_lock);
    gft_platform->unlock(memory->lock);
    return valid;
}

void memory_track_reset(memory_allocator *allocator) {
    if (!memory->tracks_sites) {
        return;
    }
    gft_platform->lock(memory->tracker_lock);
    for (uint32_t slot = 0; slot < allocator->records.capacity; slot++) {
        if (gft_map_used(&allocator->records, slot)) {
            check_guard(allocator, &allocator->records.items[slot]);
            end_record(&allocator->records.items[slot], MEMORY_FREED);
        }
    }
    gft_map_free(&allocator->records);
    gft_platform->unlock(memory->tracker_lock);
}

void memory_track_flip(memory_allocator *frame) {
    if (!memory->tracks_sites) {
        return;
    }
    gft_platform->lock(memory->tracker_lock);
    frame->flips++;
    for (uint32_t slot = 0; slot < frame->records.capacity;) {
        memory_record *record = &frame->records.items[slot];
        const uint64_t age = gft_map_used(&frame->records, slot) ? frame->flips - record->flip : 0;
        if (age >= 2 + MEMORY_QUARANTINE) {
            gft_map_remove(&frame->records, (uintptr_t)record->block);
            continue;
        }
        if (age == 2) {
            check_guard(frame, record);
            end_record(record, MEMORY_EXPIRED);
        }
        slot++;
    }
    gft_platform->unlock(memory->tracker_lock);
}

void memory_explain_fault(const char *module, uintptr_t address) {
    gft_platform->lock(memory->lock);
    gft_platform->lock(memory->tracker_lock);
    memory_allocator *holder = NULL;
    const memory_record *record = search(address, MEMORY_EXPIRED, &holder);
    if (record) {
        gft_error found;
        describe(&found, "frame memory used after its frame", holder, record);
        gft_log_error("%s, is what \"%s\" faulted on; it lasted only until the next frame ended",
                      found.message, module);
    }
    gft_platform->unlock(memory->tracker_lock);
    gft_platform->unlock(memory->lock);
}

typedef GFT_MAP(memory_site) site_map;

static bool ranks_above(const memory_site *site, const gft_site_usage *other) {
    return site->peak != other->peak ? site->peak > other->peak
                                     : strcmp(gft_name_text(site->name), other->site) < 0;
}

// Inserts a site into the `count` best so far, and returns their new count.
static uint32_t rank(const memory_site *site, gft_site_usage *best, uint32_t count,
                     uint32_t capacity) {
    uint32_t place = count;
    for (; place > 0 && ranks_above(site, &best[place - 1]); place--) {
        if (place < capacity) {
            best[place] = best[place - 1];
        }
    }
    if (place < capacity) {
        best[place] = (gft_site_usage){.site = gft_name_text(site->name),
                                       .live = site->live,
                                       .peak = site->peak,
                                       .allocations = site->allocations};
    }
    return count + (count < capacity);
}

uint32_t memory_top_sites(gft_site_usage *sites, uint32_t capacity) {
    uint32_t count = 0;
    gft_platform->lock(memory->tracker_lock);
    for (uint32_t slot = 0; slot < memory->sites.capacity; slot++) {
        if (gft_map_used(&memory->sites, slot)) {
            count = rank(&memory->sites.items[slot], sites, count, capacity);
        }
    }
    gft_platform->unlock(memory->tracker_lock);
    return count;
}

static void gather_leaks(const memory_allocator *allocator, site_map *leaks) {
    gft_platform->lock(memory->tracker_lock);
    for (uint32_t slot = 0; slot < allocator->records.capacity; slot++) {
        const memory_record *record = &allocator->records.items[slot];
        memory_site *site = gft_map_used(&allocator->records, slot) && record->status == MEMORY_LIVE
                                ? gft_map_put(leaks, gft_name_key(record->site))
                                : NULL;
        if (site) {
            site->name = record->site;
            site->peak = site->live += record->size;
            site->allocations++;
        }
    }
    gft_platform->unlock(memory->tracker_lock);
}

void memory_report_leaks(const memory_allocator *allocator) {
    if (!memory->full_tracking || allocator->freed_whole ||
        allocator->kind == GFT_ALLOCATOR_ARENA || allocator->kind == GFT_ALLOCATOR_FRAME) {
        return;
    }
    site_map leaks = {0};
    gather_leaks(allocator, &leaks);
    gft_site_usage worst[MAX_LEAKS_NAMED];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < leaks.capacity; slot++) {
        if (gft_map_used(&leaks, slot)) {
            count = rank(&leaks.items[slot], worst, count, MAX_LEAKS_NAMED);
        }
    }
    const gft_log_level level = gft_host->options()->audit ? GFT_LOG_ERROR : GFT_LOG_WARNING;
    for (uint32_t i = 0; i < count; i++) {
        gft_log_at(level, "leak: \"%s\" left %zu bytes in %llu block%s of \"%s\", from %s",
                   allocator->account.module->name.text, worst[i].live,
                   (unsigned long long)worst[i].allocations, worst[i].allocations == 1 ? "" : "s",
                   gft_name_text(allocator->name), worst[i].site);
    }
    if (leaks.count > count) {
        gft_log_at(level, "leak: and more, from %u other sites", leaks.count - count);
    }
    gft_map_free(&leaks);
}
