// Puts the resources back as a capture lists them. A snapshot only sees to it that they are there
// and held. A keyframe also takes back the loads, references and content that came after it.
#include "captures.h"

typedef struct restoration {
    const resource_capture *capture;
    const resource_listed *listed;
    uint32_t count;
    GFT_MAP(gft_handle) handles; // by the capture's keys
    bool is_foreign;
    bool is_keyframe;
    bool out_of_memory;
} restoration;

static gft_handle handle_for(const restoration *work, uint64_t key) {
    const gft_handle *found = gft_map_get(&work->handles, key);
    return found ? *found : (gft_handle){0};
}

static void find_handles(restoration *work, resource_chunk_values list) {
    for (uint32_t i = 0; i < work->count; i++) {
        const gft_handle handle = work->is_foreign ? resource_find_listed(list, &work->listed[i])
                                                   : resource_handle_of_key(work->listed[i].key);
        gft_handle *kept = gft_map_put(&work->handles, work->listed[i].key);
        work->out_of_memory |= !kept;
        if (kept) {
            *kept = handle;
        }
    }
}

// A file that has been saved is loaded once the game is held or live.
static void cancel_loads(void) {
    resource_restart_loads(false);
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        entry->outdated |= entry->queued && entry->trigger != RESOURCE_FIRST_REQUEST;
        cache->has_outdated |= entry->outdated;
        entry->queued = entry->counted = false;
    }
    cache->queue.count = 0;
}

// What the game has made in memory is part of its state, and not content.
static void bring_back(const restoration *work, const resource_listed *listed, gft_handle handle) {
    resource_wake(handle);
    resource_entry_of(handle)->unasked = false;
    if (work->is_keyframe && !work->is_foreign) {
        resource_entry_of(handle)->last_used = listed->last_used;
        if (resource_is_in_memory(resource_entry_of(handle)->file.text) &&
            listed->outcome.state != GFT_RESOURCE_LOADING) {
            resource_show(handle, listed->outcome);
        }
    }
}

// A game that compares versions is to see a change only if the file has been saved since.
static void match_version(const resource_listed *listed, resource_entry *entry) {
    const bool is_edited = entry->current.fingerprint != listed->fingerprint &&
                           gft_journal->file_mode() != GFT_JOURNAL_REPLAYING;
    const uint32_t number = listed->outcome.version + is_edited;
    if (entry->current.data && !entry->current.pins && number > entry->highest_version &&
        number < INT32_MAX) {
        entry->version = entry->highest_version = number;
        cache->revision++;
    }
}

static bool is_wanted_here(const resource_entry *entry) {
    return entry->translated || resource_count_references(entry);
}

// One that nothing here has a handle to is loaded when it is asked for, since the module that held
// it may have to tell its loader how. One in a mount waits for that mount's module to be restored.
static void load_foreign(const resource_listed *listed, gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    const gft_registration mount = resource_mount_named_in(gft_name_text(listed->name));
    if (is_wanted_here(entry) && gft_is_null(mount)) {
        resource_load_now(handle);
        match_version(listed, resource_entry_of(handle));
    } else {
        entry->was_ready = entry->state == GFT_RESOURCE_LOADING;
    }
}

void resource_finish_restoration(void) {
    for (gft_handle at = {0}; gft_capture->context()->is_foreign && resource_next_entry(&at);) {
        if (resource_entry_of(at)->was_ready && is_wanted_here(resource_entry_of(at))) {
            resource_wake(at);
            resource_load_now(at);
        }
    }
}

static void restore_entries(const restoration *work) {
    for (uint32_t i = 0; i < work->count; i++) {
        const resource_listed *listed = &work->listed[i];
        const gft_handle handle = handle_for(work, listed->key);
        if (gft_is_null(handle) || listed->outcome.state == GFT_RESOURCE_LOADING) {
            continue;
        }
        if (work->is_foreign) {
            load_foreign(listed, handle);
        } else {
            resource_load_now(handle);
            resource_revive_uses(handle);
        }
    }
}

// After a snapshot, the game may carry over handles that it has taken since, so it loses none.
static void restore_references(restoration *work) {
    const resource_chunk_values list =
        resource_open_chunk(work->capture->references, gft_type_of(resource_listed_reference));
    const resource_listed_reference *references = list.values;
    gft_module_info module;
    for (uint32_t m = 0; gft_host->module_at(m, &module); m++) {
        if (module.is_game && work->is_keyframe) {
            resource_drop_references_of(module.module);
        }
        for (uint32_t i = 0; module.is_game && i < list.count; i++) {
            const gft_handle handle = handle_for(work, references[i].key);
            if (references[i].module.text == module.name && !gft_is_null(handle)) {
                const uint32_t count =
                    references[i].count < INT32_MAX ? references[i].count : INT32_MAX;
                work->out_of_memory |= !resource_hold_at_least(handle, module.module, count);
            }
        }
    }
    resource_close_chunk(list);
}

static void restore_leases(restoration *work) {
    resource_drop_leases();
    for (uint32_t i = 0; i < work->count; i++) {
        const gft_handle handle = handle_for(work, work->listed[i].key);
        work->out_of_memory |= !gft_is_null(handle) && work->listed[i].leased_until &&
                               !resource_lease_until(handle, work->listed[i].leased_until);
    }
}

static void restore_loading(restoration *work) {
    const resource_capture *capture = work->capture;
    for (uint32_t i = 0; i < capture->loading.count; i++) {
        const gft_handle handle = handle_for(work, capture->loading.items[i]);
        if (!gft_is_null(handle)) {
            work->out_of_memory |= !resource_set_aside(handle);
            resource_enqueue(handle, RESOURCE_FIRST_REQUEST);
        }
    }
    cache->journaled_counts = capture->counts;
    cache->loads_done = capture->counts.done;
    cache->loads_total = capture->counts.total;
}

// One that another module still holds stays in sight until the game asks for it.
static void evict_unasked(void) {
    for (bool evicted = true; evicted;) {
        evicted = false;
        for (gft_handle at = {0}; resource_next_entry(&at);) {
            const resource_entry *entry = resource_entry_of(at);
            const bool is_unused = !entry->dormant && !entry->users && !entry->task;
            evicted |=
                is_unused && (entry->unasked || entry->was_ready) && resource_put_to_sleep(at);
        }
    }
}

static void begin_keyframe(const restoration *work) {
    cancel_loads();
    cache->just_restored = true;
    cache->rewound = gft_capture->context()->rewinds_content && !work->is_foreign;
    cache->edit_position = work->is_foreign ? cache->edits_made : work->capture->edit_position;
    resource_rewind_content(cache->rewound ? cache->edit_position : UINT64_MAX);
    for (gft_handle at = {0}; resource_next_entry(&at);) {
        resource_entry_of(at)->unasked = !resource_entry_of(at)->dormant;
    }
}

void resource_restore_capture(const void *value) {
    const gft_capture_context *context = gft_capture->context();
    restoration work = {.capture = value,
                        .is_foreign = context->is_foreign,
                        .is_keyframe = context->kind == GFT_CAPTURE_KEYFRAME};
    if (!work.is_foreign && work.capture->run != cache->run) {
        return; // this module has been reset since
    }
    const resource_chunk_values list =
        resource_open_chunk(work.capture->entries, gft_type_of(resource_listed));
    work.listed = list.values;
    work.count = list.count;
    if (work.is_foreign) {
        resource_read_captured(work.capture, true);
    }
    find_handles(&work, list);
    if (work.is_keyframe) {
        begin_keyframe(&work);
    }
    for (uint32_t i = 0; i < work.count; i++) {
        const gft_handle handle = handle_for(&work, work.listed[i].key);
        if (!gft_is_null(handle)) {
            bring_back(&work, &work.listed[i], handle);
        }
    }
    restore_references(&work);
    restore_entries(&work);
    if (work.is_keyframe) {
        restore_leases(&work);
        restore_loading(&work);
        evict_unasked();
    }
    resource_request_sweep();
    resource_close_chunk(list);
    gft_map_free(&work.handles);
    if (work.out_of_memory) {
        gft_module_fail("out of memory");
    }
}
