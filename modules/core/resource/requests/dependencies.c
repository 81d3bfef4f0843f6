// Links a resource to one that it uses, after a search for the way back.
#include "requests.h"

resource_version *resource_version_of(gft_handle holder) {
    resource_entry *entry = resource_entry_of(holder);
    return entry->task && entry->task->in_loader ? &entry->task->version : &entry->current;
}

static bool leads_to(gft_handle from, gft_handle holder, gft_error *chain);

static bool any_use_leads_to(const resource_version *version, gft_handle holder, gft_error *chain) {
    gft_handle used;
    for (uint32_t slot = 0; resource_next_use(version, &slot, &used);) {
        if (leads_to(used, holder, chain)) {
            return true;
        }
    }
    return false;
}

// Whether `from` uses `holder`, however indirectly. If so, the way is added before `chain`.
static bool leads_to(gft_handle from, gft_handle holder, gft_error *chain) {
    resource_entry *entry = resource_entry_of(from);
    if (entry->visit == cache->visit) {
        return false;
    }
    entry->visit = cache->visit;
    // While a loader runs, either version may be the one that stays.
    if (!gft_same(from, holder) && !any_use_leads_to(&entry->current, holder, chain) &&
        !(entry->task && any_use_leads_to(&entry->task->version, holder, chain))) {
        return false;
    }
    gft_fail(chain, " -> %s%s", entry->path.text, chain->message);
    // The cycle may be broken in any of its files, and the holder is then to be loaded again.
    resource_task *task = resource_entry_of(holder)->task;
    if (task && task->in_loader && gft_is_null(entry->outer) && entry->real_file.text) {
        resource_watch_also(task, entry->file);
    }
    return true;
}

bool resource_add_use(gft_handle holder, uint64_t key, gft_handle used, gft_error *error) {
    gft_error chain = {""};
    cache->visit++;
    if (leads_to(used, holder, &chain)) {
        return gft_fail(error, "resources may not use each other in a cycle: %s%s",
                        resource_entry_of(holder)->path.text, chain.message);
    }
    gft_handle *use = gft_map_put(&resource_version_of(holder)->uses, key);
    if (!use) {
        return gft_fail(error, "out of memory");
    }
    *use = used;
    resource_entry_of(used)->users++;
    return true;
}
