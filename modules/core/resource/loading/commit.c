// Swaps a loader's result in, or keeps the last good version, and reports which.
#include "loading.h"

#include <graft/events.h>

void resource_report_failure(const char *path, const char *loader, const char *reason) {
    gft_log_error("Failed to load %s, loader=%s, reason=%s", path, loader ? loader : "none",
                  reason);
    gft_host->report(GFT_NEWS_RESOURCE_FAILED, path, reason);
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
static void update_users_warnings(gft_handle handle) {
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
    const gft_resource_state state = resource_outcome_of(resource_entry_of(handle)).state;
    if (before == GFT_RESOURCE_FAILED || state == GFT_RESOURCE_FAILED) {
        update_users_warnings(handle);
    }
    gft_post(gft_resource_change, handle, state);
}

void resource_publish_again(gft_handle handle, gft_resource_state before) {
    const resource_entry *entry = resource_entry_of(handle);
    gft_handle use;
    for (uint32_t slot = 0;
         !entry->error.text && resource_next_use(&entry->current, &slot, &use);) {
        if (gft_same(resource_entry_of(use)->outer, handle)) {
            resource_publish_again(use, GFT_RESOURCE_LOADING);
        }
    }
    publish(handle, before);
}

static void add_to_history(const resource_task *task) {
    const gft_resource_record record = {.path = resource_entry_of(task->load.resource)->path,
                                        .loader = {gft_registry->name(task->loader)},
                                        .error = resource_entry_of(task->load.resource)->error,
                                        .frame = gft_frame->time()->frame,
                                        .seconds =
                                            (float)(gft_platform->now() - task->began) / 1e9f};
    resource_entry_of(task->load.resource)->load_seconds = record.seconds;
    gft_profile->mark("load", gft_name_text(record.path), task->began);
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

// Call reserve_retirement first.
static void replace_version(resource_entry *entry, resource_version version) {
    if (entry->current.pins) {
        resource_shelve_current(entry);
    } else if (entry->current.data) {
        cache->retired.items[cache->retired.count++] = entry->current;
    } else {
        resource_free_version(&entry->current, entry->path);
    }
    entry->version = resource_number_version(entry, &version);
    entry->current = version;
    cache->revision++;
    entry->verifiers_passed = cache->verifier_count;
}

static bool reserve_retirement(resource_entry *entry, gft_error *error) {
    return (entry->current.pins
                ? gft_array_reserve(&entry->shelf, (size_t)entry->shelf.count + 1)
                : gft_array_reserve(&cache->retired, (size_t)cache->retired.count + 1)) ||
           gft_fail(error, "out of memory");
}

// What it had before it was set aside has been overtaken by a load.
static void forget_kept(resource_entry *entry) {
    cache->needs_tidying |= resource_is_set_aside(entry);
    entry->kept = (resource_outcome){0};
    entry->outdated = entry->was_ready = false;
    cache->changes++;
}

static void commit(resource_task *task, resource_task *outermost);

// Returns whether it has announced a reload.
static bool accept(resource_task *task, resource_task *outermost) {
    const gft_handle handle = task->load.resource;
    resource_entry *entry = resource_entry_of(handle);
    const bool should_report = task->trigger == RESOURCE_FILE_CHANGED || entry->error.text;
    const bool has_new_warnings = entry->current.warnings.text != task->version.warnings.text;
    replace_version(entry, task->version);
    forget_kept(entry);
    task->version = (resource_version){0};
    entry->state = GFT_RESOURCE_READY;
    entry->error = (gft_name){0};
    for (const char *line = entry->current.warnings.text;
         line && *line && (should_report || has_new_warnings);) {
        const size_t length = strcspn(line, "\n");
        gft_log_warning("%s: %.*s", task->load.path, (int)length, line);
        line += length + 1;
    }
    for (resource_task *inner = task->first_embedded; inner; inner = inner->next_embedded) {
        inner->trigger = task->trigger;
        commit(inner, outermost);
        task->lacks_loader |= inner->lacks_loader;
    }
    resource_gather_warnings(handle);
    if (should_report && cache->started && !task->parent && task->origin.file) {
        gft_log_info("Reloaded %s", task->load.path);
        gft_host->report(GFT_NEWS_RESOURCE_RELOADED, task->load.path, NULL);
        return true;
    }
    if (should_report) {
        gft_host->dismiss_problem(GFT_NEWS_RESOURCE_FAILED, task->load.path);
    }
    return false;
}

static void mark_failed(gft_handle handle, gft_registration loader, const char *reason) {
    resource_entry *entry = resource_entry_of(handle);
    entry->state = entry->current.data ? GFT_RESOURCE_STALE : GFT_RESOURCE_FAILED;
    entry->error = gft_names->intern(reason);
    forget_kept(entry);
    report_failure_of(handle, loader, reason);
}

// Records the task's failure. False if there is nothing new to report.
static bool reject(const resource_task *task) {
    const resource_entry *entry = resource_entry_of(task->load.resource);
    const bool is_known =
        task->trigger == RESOURCE_NEW_LOADER && entry->error.text &&
        (task->lacks_loader || strcmp(entry->error.text, task->load.error.message) == 0);
    if (is_known || (task->lacks_loader && !cache->started)) {
        return false;
    }
    mark_failed(task->load.resource, task->loader, task->load.error.message);
    return true;
}

// A reload is refused if a change to another file has left the result with more flaws. An edit of
// the resource's own file is always accepted.
static bool is_no_worse(resource_task *task) {
    const resource_version *current = &resource_entry_of(task->load.resource)->current;
    const char *warnings = gft_name_text(task->version.warnings);
    return !current->data || !current->fingerprint || task->version.flaws <= current->flaws ||
           task->version.fingerprint != current->fingerprint ||
           gft_fail(&task->load.error, "%.*s", (int)strcspn(warnings, "\n"), warnings);
}

// An embedded file is loaded again with the one that it lies in, which therefore does the watching.
static void hand_over_watching(resource_task *task, resource_task *outermost) {
    while (task->sources.watched.count &&
           gft_array_push(&outermost->sources.watched, gft_array_last(&task->sources.watched))) {
        task->sources.watched.count--;
    }
}

static void commit(resource_task *task, resource_task *outermost) {
    const gft_handle handle = task->load.resource;
    gft_error *error = &task->load.error;
    const gft_resource_state before = resource_entry_of(handle)->state;
    task->version.warnings = gft_names->intern(task->warnings.items);
    resource_edit edit;
    const bool is_edit = resource_begin_edit(handle, &edit);
    resource_entry_of(handle)->loaded_by = task->loaded_by;
    resource_entry_of(handle)->decompressors =
        task->asked_for_decompressor ? task->decompressor_build : 0;
    bool changed = true;
    if (!task->failed && is_no_worse(task) &&
        resource_verify(handle, resource_entry_of(handle)->type, task->version.data, 0, error) &&
        reserve_retirement(resource_entry_of(handle), error)) {
        edit.announced = accept(task, outermost);
    } else {
        edit.announced = changed = reject(task);
    }
    if (task->parent) {
        hand_over_watching(task, outermost);
    }
    if (changed) {
        add_to_history(task);
    }
    if (changed && (task->trigger != RESOURCE_FIRST_REQUEST ||
                    resource_entry_of(outermost->load.resource)->counted)) {
        publish(handle, before);
    }
    if (is_edit) {
        // A first request tells of itself again, when it is made again.
        edit.published = changed && before != GFT_RESOURCE_LOADING;
        edit.announced &= edit.published;
        edit.is_rebuild = task->trigger == RESOURCE_NEW_LOADER;
        resource_end_edit(edit);
    }
}

static bool has_missed_a_save(const resource_task *task) {
    for (uint32_t i = 0; i < task->sources.watched.count; i++) {
        const uint64_t *change =
            gft_map_get(&cache->changed_files, gft_name_key(task->sources.watched.items[i]));
        if (change && *change > task->changes_seen) {
            return true;
        }
    }
    return false;
}

void resource_commit(resource_task *task) {
    commit(task, task);
    if (has_missed_a_save(task)) {
        resource_enqueue(task->load.resource, RESOURCE_FILE_CHANGED);
    }
    // Whether or not the load succeeded, its outcome depends only on the files that this task read.
    // The task takes the entry's former list, and frees it when it is closed.
    resource_entry *entry = resource_entry_of(task->load.resource);
    if (task->sources.watched.count) {
        const resource_sources old = entry->sources;
        entry->sources = task->sources;
        task->sources = old;
    }
    entry->lacks_loader = task->lacks_loader;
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

void resource_verify_again(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    gft_error error;
    const bool passed =
        resource_verify(handle, entry->type, entry->current.data, entry->verifiers_passed, &error);
    entry = resource_entry_of(handle);
    entry->verifiers_passed = cache->verifier_count;
    if (passed) {
        return;
    }
    if (reserve_retirement(entry, NULL)) {
        replace_version(entry, (resource_version){0});
    }
    entry->warnings = (gft_name){0};
    resource_fail(handle, error.message);
}
