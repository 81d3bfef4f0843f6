// Swaps a loader's result in, or keeps the last good version, and reports which.
#include "commit.h"

#include <graft/events.h>

void resource_report_failure(const char *path, const char *loader, const char *reason) {
    gft_log_error("Failed to load %s, loader=%s, reason=%s", path, loader ? loader : "none",
                  reason);
    gft_host->announce("resource.failed", path, reason);
}

static void report_failure_of(gft_handle handle, gft_registration loader, const char *reason) {
    const resource_entry *entry = &cache->entries.items[handle.index];
    if (gft_is_null(loader)) {
        loader = resource_choose_loader(entry->type, entry->path.text, (gft_bytes){0});
    }
    resource_report_failure(entry->path.text, gft_registry->name(loader), reason);
}

typedef GFT_ARRAY(char) lines;

static void append(lines *text, const char *more) {
    const size_t end = text->count;
    if (*more && gft_array_resize(text, end + strlen(more))) {
        memcpy(text->items + end, more, text->count - end);
    }
}

void resource_gather_warnings(gft_handle handle) {
    resource_entry *entry = &cache->entries.items[handle.index];
    lines text = {0};
    append(&text, gft_name_text(entry->current.warnings));
    for (uint32_t slot = 0; slot < entry->current.uses.capacity; slot++) {
        const resource_entry *used = gft_map_used(&entry->current.uses, slot)
                                         ? resource_at(entry->current.uses.items[slot])
                                         : NULL;
        if (used && used->state == GFT_RESOURCE_FAILED) {
            gft_error line;
            const char *error = gft_name_text(used->error);
            gft_fail(&line, "cannot load %s: %.*s", used->path.text, (int)strcspn(error, "\n"),
                     error);
            append(&text, line.message);
            append(&text, "\n");
        }
    }
    if (text.count) {
        gft_array_last(&text) = '\0';
    }
    entry->warnings = gft_names->intern(text.count ? text.items : NULL);
    gft_array_free(&text);
}

static bool uses(const resource_version *version, gft_handle handle) {
    for (uint32_t slot = 0; slot < version->uses.capacity; slot++) {
        if (gft_map_used(&version->uses, slot) && gft_same(version->uses.items[slot], handle)) {
            return true;
        }
    }
    return false;
}

// Posts the change. The warnings of the resources that use this one may have changed with it.
static void publish(gft_handle handle) {
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        if (uses(&cache->entries.items[slot].current, handle)) {
            resource_gather_warnings(gft_table_handle(&cache->entries, slot));
        }
    }
    gft_post(gft_resource_change, handle, cache->entries.items[handle.index].state);
}

// There must be room among the retired versions, unless the entry has no data.
static void replace_version(resource_entry *entry, resource_version version) {
    if (entry->current.data) {
        cache->retired.items[cache->retired.count++] = entry->current;
    } else {
        resource_free_version(&entry->current);
    }
    entry->current = version;
    entry->version++;
    entry->verifiers_passed = cache->verifier_count;
}

static bool reserve_retirement(gft_error *error) {
    return gft_array_reserve(&cache->retired, (size_t)cache->retired.count + 1) ||
           gft_fail(error, "out of memory");
}

static void commit(resource_run *run, resource_occasion occasion);

static void accept(resource_run *run, resource_occasion occasion) {
    const gft_handle handle = run->load.resource;
    resource_entry *entry = &cache->entries.items[handle.index];
    replace_version(entry, run->version);
    run->version = (resource_version){0};
    entry->state = GFT_RESOURCE_READY;
    entry->error = (gft_name){0};
    for (const char *line = entry->current.warnings.text; line && *line;) {
        const size_t length = strcspn(line, "\n");
        gft_log_warning("%s: %.*s", run->load.path, (int)length, line);
        line += length + 1;
    }
    for (resource_run *inner = run->first_embedded; inner; inner = inner->next_embedded) {
        commit(inner, occasion);
        run->lacks_loader |= inner->lacks_loader;
    }
    resource_gather_warnings(handle);
    if (occasion != RESOURCE_FIRST_REQUEST && cache->started && !run->parent) {
        gft_log_info("Reloaded %s", run->load.path);
        gft_host->announce("resource.reloaded", run->load.path, NULL);
    }
}

// False if that changes nothing.
static bool reject(const resource_run *run, resource_occasion occasion) {
    resource_entry *entry = &cache->entries.items[run->load.resource.index];
    const gft_name error = gft_names->intern(run->load.error.message);
    const bool still_lacks_loader = occasion == RESOURCE_NEW_LOADER && run->lacks_loader &&
                                    entry->state != GFT_RESOURCE_LOADING;
    if (still_lacks_loader || (run->lacks_loader && !cache->started)) {
        return false;
    }
    entry->state = entry->current.data ? GFT_RESOURCE_STALE : GFT_RESOURCE_FAILED;
    entry->error = error;
    report_failure_of(run->load.resource, run->loader, run->load.error.message);
    return true;
}

static void commit(resource_run *run, resource_occasion occasion) {
    const gft_handle handle = run->load.resource;
    gft_error *error = &run->load.error;
    const gft_type *type = cache->entries.items[handle.index].type;
    bool changed = true;
    if (run->succeeded && resource_verify(handle, type, run->version.data, 0, error) &&
        reserve_retirement(error)) {
        accept(run, occasion);
    } else {
        changed = reject(run, occasion);
    }
    if (changed && occasion != RESOURCE_FIRST_REQUEST) {
        publish(handle);
    }
}

void resource_load_now(gft_handle handle, resource_occasion occasion) {
    cache->entries.items[handle.index].file_changed = false;
    cache->entries.items[handle.index].lacks_loader = false;
    resource_run run;
    gft_bytes bytes = {0};
    if (resource_open_run(&run, handle) && resource_read_own_file(&run, &bytes)) {
        resource_decode(&run, bytes);
    }
    commit(&run, occasion);
    // Good or bad, the outcome depends on the files of this run alone. It closes on the old ones.
    resource_entry *entry = &cache->entries.items[handle.index];
    if (run.watched.list.count) {
        const resource_paths old = entry->watched;
        entry->watched = run.watched;
        run.watched = old;
    }
    entry->lacks_loader = run.lacks_loader;
    resource_close_run(&run);
}

void resource_judge_again(gft_handle handle) {
    const resource_entry before = cache->entries.items[handle.index];
    gft_error error;
    const bool passed =
        resource_verify(handle, before.type, before.current.data, before.verifiers_passed, &error);
    resource_entry *entry = &cache->entries.items[handle.index];
    entry->verifiers_passed = cache->verifier_count;
    if (passed) {
        return;
    }
    if (reserve_retirement(NULL)) {
        replace_version(entry, (resource_version){0});
    }
    entry->state = GFT_RESOURCE_FAILED;
    entry->error = gft_names->intern(error.message);
    entry->warnings = (gft_name){0};
    report_failure_of(handle, (gft_registration){0}, error.message);
    publish(handle);
}
