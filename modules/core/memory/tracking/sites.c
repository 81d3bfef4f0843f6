// What site tracking has gathered, by site: the top sites, and the leaks.
#include "tracking.h"

enum { MOST_LEAKS_NAMED = 20 };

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
    gft_platform->lock(directory->tracker_lock);
    for (uint32_t slot = 0; slot < directory->sites.capacity; slot++) {
        if (gft_map_used(&directory->sites, slot)) {
            count = rank(&directory->sites.items[slot], sites, count, capacity);
        }
    }
    gft_platform->unlock(directory->tracker_lock);
    return count;
}

static void gather_leaks(const memory_allocator *allocator, site_map *leaks) {
    gft_platform->lock(directory->tracker_lock);
    for (uint32_t slot = 0; slot < allocator->records.capacity; slot++) {
        const memory_record *record = &allocator->records.items[slot];
        memory_site *site = gft_map_used(&allocator->records, slot) && record->fate == MEMORY_LIVE
                                ? gft_map_put(leaks, gft_name_key(record->site))
                                : NULL;
        if (site) {
            site->name = record->site;
            site->peak = site->live += record->size;
            site->allocations++;
        }
    }
    gft_platform->unlock(directory->tracker_lock);
}

void memory_report_leaks(const memory_allocator *allocator) {
    if (!directory->hunts_bugs || allocator->freed_whole ||
        allocator->kind == GFT_ALLOCATOR_ARENA || allocator->kind == GFT_ALLOCATOR_FRAME) {
        return;
    }
    site_map leaks = {0};
    gather_leaks(allocator, &leaks);
    gft_site_usage worst[MOST_LEAKS_NAMED];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < leaks.capacity; slot++) {
        if (gft_map_used(&leaks, slot)) {
            count = rank(&leaks.items[slot], worst, count, MOST_LEAKS_NAMED);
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
