// A broken or missing file is also resolved by no longer asking for it, as when a mistyped path is
// corrected. No news says so, so this compares the runtime's problems with the cache.
#include "cache.h"

#include <graft/host.h>

// Whether there are problems, and either they or the cache have changed since the last call.
static bool needs_check(void) {
    gft_problem_info newest;
    if (!gft_host->problem_at(gft_host->problem_count() - 1, &newest)) {
        return false;
    }
    const uint64_t before = cache->problems_checked;
    cache->problems_checked = gft_hash_add(cache->revision, newest.serial);
    return cache->problems_checked != before;
}

void resource_dismiss_problems(void) {
    if (!needs_check()) {
        return;
    }
    GFT_MAP(gft_name) unused = {0};
    gft_problem_info problem;
    for (uint32_t i = 0; gft_host->problem_at(i, &problem); i++) {
        gft_name *path = problem.code == GFT_NEWS_RESOURCE_FAILED
                             ? gft_map_put(&unused, gft_name_key(problem.name))
                             : NULL;
        if (path) {
            *path = problem.name;
        }
    }
    for (uint32_t slot = 0; unused.count && slot < cache->entries.capacity; slot++) {
        if (gft_table_used(&cache->entries, slot) && cache->entries.items[slot].error.text) {
            gft_map_remove(&unused, gft_name_key(cache->entries.items[slot].path));
        }
    }
    for (uint32_t slot = 0; slot < unused.capacity; slot++) {
        if (gft_map_used(&unused, slot)) {
            gft_host->dismiss_problem(GFT_NEWS_RESOURCE_FAILED, unused.items[slot].text);
        }
    }
    gft_map_free(&unused);
}
