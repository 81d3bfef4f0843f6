// Counts modules' references under the lock, and says who holds a resource.
#include "cache.h"

#include <graft/host.h>

// The module's index in `module_refs`, or their count if it has no reference.
static uint32_t find_module_ref(const resource_entry *entry, gft_module module) {
    uint32_t index = 0;
    while (index < entry->module_refs.count &&
           !gft_same(entry->module_refs.items[index].module, module)) {
        index++;
    }
    return index;
}

static const char *caller_name(void) {
    const char *name = gft_host->module_name(gft_host->caller());
    return name ? name : "";
}

uint32_t resource_references_of(gft_handle handle, gft_module module) {
    gft_platform->lock(cache->lock);
    const resource_entry *entry = resource_at(handle);
    const uint32_t index = entry ? find_module_ref(entry, module) : 0;
    const uint32_t count =
        entry && index < entry->module_refs.count ? entry->module_refs.items[index].count : 0;
    gft_platform->unlock(cache->lock);
    return count;
}

static bool add_references(gft_handle handle, gft_module module, uint32_t count) {
    const resource_module_ref first = {module, {gft_host->module_name(module)}, 0};
    gft_platform->lock(cache->lock);
    resource_entry *entry = resource_at(handle);
    const uint32_t index = entry ? find_module_ref(entry, first.module) : 0;
    const bool held =
        entry && (index < entry->module_refs.count || gft_array_push(&entry->module_refs, first));
    if (held) {
        entry->module_refs.items[index].count += count;
        cache->reference_changes++;
    }
    // The first holder may be taking it out of the cache.
    cache->needs_sweep |= !held || entry->last_holder.text;
    gft_platform->unlock(cache->lock);
    return held;
}

bool resource_hold(gft_handle handle) {
    return add_references(handle, gft_host->caller(), 1);
}

bool resource_hold_for(gft_handle handle, gft_module module) {
    return add_references(handle, module, 1);
}

bool resource_hold_at_least(gft_handle handle, gft_module module, uint32_t count) {
    const uint32_t has = resource_references_of(handle, module);
    return has >= count || add_references(handle, module, count - has);
}

void resource_retain(gft_handle handle) {
    if (gft_is_null(handle) || resource_hold(handle)) {
        return;
    }
    gft_platform->lock(cache->lock);
    const char *path = resource_at(handle) ? resource_entry_of(handle)->path.text : NULL;
    gft_platform->unlock(cache->lock);
    if (path) {
        gft_log_error("Cannot retain %s: out of memory", path);
    } else {
        resource_report_stale(handle);
    }
}

static void remove_module_ref(resource_entry *entry, uint32_t index) {
    entry->last_holder = entry->module_refs.items[index].name;
    entry->touched = cache->needs_sweep = true;
    cache->reference_changes++;
    gft_array_swap_remove(&entry->module_refs, index);
}

void resource_release(gft_handle handle) {
    const gft_module caller = gft_host->caller();
    gft_platform->lock(cache->lock);
    resource_entry *entry = resource_at(handle);
    const uint32_t index = entry ? find_module_ref(entry, caller) : 0;
    const char *unheld = entry && index == entry->module_refs.count ? entry->path.text : NULL;
    if (entry && !unheld && --entry->module_refs.items[index].count == 0) {
        remove_module_ref(entry, index);
    }
    cache->reference_changes++;
    gft_platform->unlock(cache->lock);
    if (unheld) {
        gft_log_warning("The module \"%s\" released %s, which it does not hold", caller_name(),
                        unheld);
    }
}

bool resource_lease_until(gft_handle handle, uint64_t last_frame) {
    const uint64_t key = gft_handle_key(handle);
    resource_lease_record *lease = gft_map_put(&cache->leases, key);
    if (!lease || (!lease->last_frame && !resource_hold_for(handle, gft_self))) {
        gft_map_remove(&cache->leases, key);
        return false;
    }
    *lease = (resource_lease_record){handle, last_frame};
    return true;
}

// With no memory for the lease, the caller's reference stays.
void resource_lease(gft_handle handle) {
    if (resource_lease_until(handle, gft_frame->time()->frame + 1)) {
        resource_release(handle);
    }
}

static void end_leases_up_to(uint64_t frame) {
    for (uint32_t slot = 0; cache->leases.count && slot < cache->leases.capacity; slot++) {
        while (gft_map_used(&cache->leases, slot) &&
               cache->leases.items[slot].last_frame <= frame) {
            resource_release(cache->leases.items[slot].resource);
            gft_map_remove(&cache->leases, cache->leases.keys[slot]);
        }
    }
}

void resource_end_leases(void) {
    if (!gft_frame->time()->held) {
        end_leases_up_to(gft_frame->time()->frame);
    }
}

void resource_drop_leases(void) {
    end_leases_up_to(UINT64_MAX);
}

void resource_drop_references_of(gft_module module) {
    gft_platform->lock(cache->lock);
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        const uint32_t index = find_module_ref(entry, module);
        if (index < entry->module_refs.count) {
            remove_module_ref(entry, index);
        }
    }
    gft_platform->unlock(cache->lock);
}

uint32_t resource_count_references(const resource_entry *entry) {
    gft_platform->lock(cache->lock);
    uint32_t count = entry->users;
    for (uint32_t i = 0; i < entry->module_refs.count; i++) {
        count += entry->module_refs.items[i].count;
    }
    gft_platform->unlock(cache->lock);
    return count;
}

void resource_drop_departed_modules(void) {
    gft_platform->lock(cache->lock);
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        for (uint32_t i = entry->module_refs.count; i-- > 0;) {
            if (!gft_host->module_name(entry->module_refs.items[i].module)) {
                remove_module_ref(entry, i);
            }
        }
    }
    gft_platform->unlock(cache->lock);
}

void resource_report_stale(gft_handle handle) {
    gft_platform->lock(cache->lock);
    resource_tombstone *kept = gft_map_get(&cache->tombstones, handle.index);
    resource_tombstone found = {0};
    if (kept && gft_same(kept->resource, handle) && !kept->reported) {
        found = *kept;
        kept->reported = true;
    }
    gft_platform->unlock(cache->lock);
    if (found.path.text) {
        gft_log_warning("%s has been freed, but the module \"%s\" still uses it; its last holder "
                        "was \"%s\". Keep a reference for as long as it is in use",
                        found.path.text, caller_name(), gft_name_text(found.holder));
    }
}

// No other thread is left at exit.
void resource_report_held(void) {
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        const resource_entry *entry = &cache->entries.items[slot];
        gft_error holders = {""};
        for (uint32_t i = 0; i < entry->module_refs.count; i++) {
            const resource_module_ref *ref = &entry->module_refs.items[i];
            gft_fail(&holders, "%s%s\"%s\" (%u)", holders.message, i ? ", " : "",
                     gft_name_text(ref->name), ref->count);
        }
        if (entry->module_refs.count) {
            gft_log_at(settings->report_held ? GFT_LOG_WARNING : GFT_LOG_DEBUG,
                       "%s is still held at exit, by %s", entry->path.text, holders.message);
        }
    }
}

typedef struct link_list {
    gft_resource_link *items;
    uint32_t capacity;
    uint32_t count;
} link_list;

static void add_link(link_list *list, gft_resource_link link) {
    if (list->count < list->capacity) {
        list->items[list->count++] = link;
    }
}

static void add_uses_and_users(link_list *list, gft_handle handle) {
    for (gft_handle user = resource_next((gft_handle){0}); !gft_is_null(user);
         user = resource_next(user)) {
        const resource_entry *entry = resource_entry_of(user);
        gft_handle used;
        for (uint32_t slot = 0; resource_next_use(&entry->current, &slot, &used);) {
            if (gft_same(used, handle)) {
                add_link(list, (gft_resource_link){.kind = GFT_LINK_USED_BY,
                                                   .references = 1,
                                                   .name = entry->path.text,
                                                   .resource = user});
            } else if (gft_same(user, handle)) {
                add_link(list, (gft_resource_link){.kind = GFT_LINK_USES,
                                                   .references = 1,
                                                   .name = resource_entry_of(used)->path.text,
                                                   .resource = used});
            }
        }
    }
}

uint32_t resource_links(gft_handle handle, gft_resource_link *links, uint32_t capacity) {
    const resource_entry *entry = resource_at(handle);
    if (!entry) {
        return 0;
    }
    link_list list = {links, capacity, 0};
    gft_platform->lock(cache->lock);
    for (uint32_t i = 0; i < entry->module_refs.count; i++) {
        const resource_module_ref *ref = &entry->module_refs.items[i];
        add_link(&list, (gft_resource_link){.kind = GFT_LINK_HELD_BY,
                                            .references = ref->count,
                                            .name = gft_name_text(ref->name)});
    }
    gft_platform->unlock(cache->lock);
    add_uses_and_users(&list, handle);
    for (uint32_t i = 0; i < entry->sources.files_read.count; i++) {
        add_link(&list, (gft_resource_link){.kind = GFT_LINK_READS,
                                            .name = entry->sources.files_read.items[i].file.text});
    }
    return list.count;
}
