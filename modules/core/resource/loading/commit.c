// Swaps a loader's result in, or keeps the last good version, and reports which.
#include "loading.h"

#include <graft/events.h>
#include <graft/frame.h>

void resource_report_failure(const char *path, const char *loader, const char *reason) {
    gft_log_error("Failed to load %s, loader=%s, reason=%s", path, loader ? loader : "none",
                  reason);
    gft_host->announce("resource.failed", path, reason);
}

static void report_failure_of(gft_handle handle, gft_registration loader, const char *reason) {
    const resource_entry *entry = resource_entry_of(handle);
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
    resource_entry *entry = resource_entry_of(handle);
    lines text = {0};
    append(&text, gft_name_text(entry->current.warnings));
    gft_handle use;
    for (uint32_t slot = 0; resource_next_use(&entry->current, &slot, &use);) {
        const resource_entry *used = resource_entry_of(use);
        if (used->state == GFT_RESOURCE_FAILED) {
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

// The warnings of the resources that use this one tell whether it has failed.
static void tell_users(gft_handle handle) {
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        gft_handle used;
        for (uint32_t slot = 0; resource_next_use(&resource_entry_of(at)->current, &slot, &used);) {
            if (gft_same(used, handle)) {
                resource_gather_warnings(at);
            }
        }
    }
}

static void publish(gft_handle handle, gft_resource_state before) {
    const gft_resource_state state = resource_entry_of(handle)->state;
    if (before == GFT_RESOURCE_FAILED || state == GFT_RESOURCE_FAILED) {
        tell_users(handle);
    }
    gft_post(gft_resource_change, handle, state);
}

static void remember(const resource_run *run) {
    const gft_resource_record record = {.path = resource_entry_of(run->load.resource)->path,
                                        .loader = {gft_registry->name(run->loader)},
                                        .error = resource_entry_of(run->load.resource)->error,
                                        .frame = gft_frame->time()->frame,
                                        .seconds =
                                            (float)(gft_platform->now() - run->began) / 1e9f};
    resource_entry_of(run->load.resource)->load_seconds = record.seconds;
    gft_profile->mark("load", gft_name_text(record.path), run->began);
    if (cache->history.count == GFT_RESOURCE_HISTORY) {
        cache->history.items[cache->load_count++ % GFT_RESOURCE_HISTORY] = record;
    } else if (gft_array_push(&cache->history, record)) {
        cache->load_count++;
    }
}

uint32_t resource_history(gft_resource_record *records, uint32_t capacity) {
    const uint32_t count = capacity < cache->history.count ? capacity : cache->history.count;
    for (uint32_t i = 0; i < count; i++) {
        records[i] = cache->history.items[(cache->load_count - 1 - i) % GFT_RESOURCE_HISTORY];
    }
    return count;
}

// There must be room among the retired versions, unless the entry has no data.
static void replace_version(resource_entry *entry, resource_version version) {
    if (entry->current.data) {
        cache->retired.items[cache->retired.count++] = entry->current;
    } else {
        resource_free_version(&entry->current, entry->path);
    }
    entry->current = version;
    entry->version++;
    cache->revision++;
    entry->verifiers_passed = cache->verifier_count;
}

static bool reserve_retirement(gft_error *error) {
    return gft_array_reserve(&cache->retired, (size_t)cache->retired.count + 1) ||
           gft_fail(error, "out of memory");
}

static void commit(resource_run *run, resource_run *outermost);

static void accept(resource_run *run, resource_run *outermost) {
    const gft_handle handle = run->load.resource;
    resource_entry *entry = resource_entry_of(handle);
    const bool is_news = run->occasion == RESOURCE_FILE_CHANGED || entry->error.text;
    const bool has_new_warnings = entry->current.warnings.text != run->version.warnings.text;
    replace_version(entry, run->version);
    run->version = (resource_version){0};
    entry->state = GFT_RESOURCE_READY;
    entry->error = (gft_name){0};
    for (const char *line = entry->current.warnings.text;
         line && *line && (is_news || has_new_warnings);) {
        const size_t length = strcspn(line, "\n");
        gft_log_warning("%s: %.*s", run->load.path, (int)length, line);
        line += length + 1;
    }
    for (resource_run *inner = run->first_embedded; inner; inner = inner->next_embedded) {
        inner->occasion = run->occasion;
        commit(inner, outermost);
        run->lacks_loader |= inner->lacks_loader;
    }
    resource_gather_warnings(handle);
    if (is_news && cache->started && !run->parent && run->origin.file) {
        gft_log_info("Reloaded %s", run->load.path);
        gft_host->announce("resource.reloaded", run->load.path, NULL);
    }
}

static void mark_failed(gft_handle handle, gft_registration loader, const char *reason) {
    resource_entry *entry = resource_entry_of(handle);
    entry->state = entry->current.data ? GFT_RESOURCE_STALE : GFT_RESOURCE_FAILED;
    entry->error = gft_names->intern(reason);
    report_failure_of(handle, loader, reason);
}

// False if that changes nothing.
static bool reject(const resource_run *run) {
    const resource_entry *entry = resource_entry_of(run->load.resource);
    const bool is_known =
        run->occasion == RESOURCE_NEW_LOADER && entry->error.text &&
        (run->lacks_loader || strcmp(entry->error.text, run->load.error.message) == 0);
    if (is_known || (run->lacks_loader && !cache->started)) {
        return false;
    }
    mark_failed(run->load.resource, run->loader, run->load.error.message);
    return true;
}

// A save of the resource's own file is taken as it is meant, whatever it then lacks.
static bool is_no_worse(resource_run *run) {
    const resource_version *current = &resource_entry_of(run->load.resource)->current;
    const char *warnings = gft_name_text(run->version.warnings);
    return !current->data || !current->fingerprint || run->version.flaws <= current->flaws ||
           run->version.fingerprint != current->fingerprint ||
           gft_fail(&run->load.error, "%.*s", (int)strcspn(warnings, "\n"), warnings);
}

// An embedded file is loaded again with the one that it lies in, which therefore does the watching.
static void hand_over_watching(resource_run *run, resource_run *outermost) {
    while (run->sources.watched.count &&
           gft_array_push(&outermost->sources.watched, gft_array_last(&run->sources.watched))) {
        run->sources.watched.count--;
    }
}

static void commit(resource_run *run, resource_run *outermost) {
    const gft_handle handle = run->load.resource;
    gft_error *error = &run->load.error;
    const gft_resource_state before = resource_entry_of(handle)->state;
    run->version.warnings = gft_names->intern(run->warnings.items);
    bool changed = true;
    if (!run->failed && is_no_worse(run) &&
        resource_verify(handle, resource_entry_of(handle)->type, run->version.data, 0, error) &&
        reserve_retirement(error)) {
        accept(run, outermost);
    } else {
        changed = reject(run);
    }
    if (run->parent) {
        hand_over_watching(run, outermost);
    }
    if (changed) {
        remember(run);
    }
    if (changed && (run->occasion != RESOURCE_FIRST_REQUEST ||
                    resource_entry_of(outermost->load.resource)->counted)) {
        publish(handle, before);
    }
}

static bool has_missed_a_save(const resource_run *run) {
    for (uint32_t i = 0; i < run->sources.watched.count; i++) {
        const uint64_t *change =
            gft_map_get(&cache->changed_files, gft_name_key(run->sources.watched.items[i]));
        if (change && *change > run->changes_seen) {
            return true;
        }
    }
    return false;
}

void resource_commit(resource_run *run) {
    commit(run, run);
    if (has_missed_a_save(run)) {
        resource_enqueue(run->load.resource, RESOURCE_FILE_CHANGED);
    }
    // Good or bad, the outcome depends on the files of this run alone. It closes on the old ones.
    resource_entry *entry = resource_entry_of(run->load.resource);
    if (run->sources.watched.count) {
        const resource_sources old = entry->sources;
        entry->sources = run->sources;
        run->sources = old;
    }
    entry->lacks_loader = run->lacks_loader;
    if (!entry->queued) {
        resource_count_done(entry);
    }
}

void resource_fail(gft_handle handle, const char *reason) {
    const gft_resource_state before = resource_entry_of(handle)->state;
    mark_failed(handle, (gft_registration){0}, reason);
    resource_count_done(resource_entry_of(handle));
    publish(handle, before);
}

void resource_judge_again(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    gft_error error;
    const bool passed =
        resource_verify(handle, entry->type, entry->current.data, entry->verifiers_passed, &error);
    entry = resource_entry_of(handle);
    entry->verifiers_passed = cache->verifier_count;
    if (passed) {
        return;
    }
    if (reserve_retirement(NULL)) {
        replace_version(entry, (resource_version){0});
    }
    entry->warnings = (gft_name){0};
    resource_fail(handle, error.message);
}
