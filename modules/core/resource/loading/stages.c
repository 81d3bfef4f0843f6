// The stages of a load. Blocking and background loads go through the same ones.
#include "loading.h"

enum { MAX_DEPTH = 32 };

// With one thread, jobs would all run before the next frame, whatever the budget.
static bool uses_jobs(const resource_task *task) {
    return task->mode == RESOURCE_BACKGROUND && gft_jobs->workers() > 1;
}

static void begin_reading(resource_task *task) {
    task->job = uses_jobs(task) ? gft_jobs->start(resource_read_own_file, task) : (gft_job){0};
    if (gft_is_null(task->job)) {
        resource_read_own_file(task);
    }
}

static void record_file(resource_task *task) {
    const gft_name path =
        gft_names->intern(resource_display_path(&task->origin, task->own.file.text));
    if (path.text) {
        resource_set_file(task->load.resource, path, task->own, task->real_file);
        task->load.path = path.text;
        task->version.fingerprint = task->own.fingerprint;
    }
}

static bool choose_loader(resource_task *task) {
    gft_load *load = &task->load;
    const gft_type *type = resource_entry_of(load->resource)->type;
    if (gft_is_null(task->loader)) {
        task->loader = resource_choose_loader(type, load->path, load->bytes);
    }
    const resource_loader *loader = resource_loader_at(task->loader);
    if (!loader) {
        task->lacks_loader = task->origin.file != NULL;
        return resource_explain_no_loader(type, load->path, load->bytes, &load->error);
    }
    if (resource_type_key(type) != resource_type_key(loader->type)) {
        resource_set_type(load->resource, loader->type);
    }
    resource_entry *entry = resource_entry_of(load->resource);
    entry->loader = gft_handle_of(task->loader);
    task->loaded_by = loader->code;
    return entry->depth < MAX_DEPTH ||
           gft_fail(&load->error, "resources are nested more than %d deep", MAX_DEPTH);
}

static void begin_decoding(resource_task *task) {
    if (task->real_file.text) {
        record_file(task);
    }
    task->failed =
        task->failed || (!task->make && !choose_loader(task)) || !resource_lend_decompressors(task);
    if (!task->failed && !task->make && resource_loader_at(task->loader)->decodes) {
        task->call = (resource_call){.function = RESOURCE_DECODE, .load = &task->load};
        task->job = resource_begin_call(&task->call, task->loader, uses_jobs(task));
    }
}

static bool call_load(resource_task *task) {
    const resource_loader *loader = resource_loader_at(task->loader);
    if (task->make) {
        gft_fail(&task->load.error, "the loader gave no reason");
        return task->make(&task->load);
    }
    if (task->call.load && !resource_end_call(&task->call)) {
        resource_explain_misnamed(&task->load);
        return false;
    }
    if (loader && !loader->loads) {
        return true;
    }
    task->call = (resource_call){.function = RESOURCE_LOAD, .load = &task->load};
    resource_begin_call(&task->call, task->loader, false);
    return resource_end_call(&task->call);
}

static void load_on_main_thread(resource_task *task) {
    task->in_loader = true;
    task->failed = task->failed || !call_load(task) ||
                   (!task->load.data && !gft_fail(&task->load.error, "the loader gave no data"));
    task->in_loader = false;
    task->lacks_loader |= task->failed && task->lacks_decompressor && task->origin.file;
    task->version.data = task->load.data;
    task->version.flaws = task->load.flaws;
}

// A resource that the version leads to and that is still loading, or null.
static gft_handle find_loading(const resource_version *version) {
    gft_handle used;
    for (uint32_t slot = 0; resource_next_use(version, &slot, &used);) {
        resource_entry *entry = resource_entry_of(used);
        if (entry->visit == cache->visit) {
            continue;
        }
        entry->visit = cache->visit;
        const bool is_coming = entry->task ? !entry->task->advancing : entry->queued;
        if (entry->state == GFT_RESOURCE_LOADING && gft_is_null(entry->outer) && is_coming) {
            return used;
        }
        const gft_handle deeper = find_loading(&entry->current);
        if (!gft_is_null(deeper)) {
            return deeper;
        }
    }
    return (gft_handle){0};
}

// Waiting for them keeps a placeholder from showing for a moment in place of a new texture.
static bool has_all_it_uses(const resource_task *task) {
    while (task->mode != RESOURCE_SHALLOW) {
        cache->visit++;
        const gft_handle loading = find_loading(&task->version);
        if (gft_is_null(loading) || task->mode == RESOURCE_BACKGROUND) {
            return gft_is_null(loading);
        }
        resource_complete(loading, RESOURCE_BLOCKING);
    }
    return true;
}

static bool run_stages(resource_task *task, resource_load_mode mode);

// False if the stage has to wait.
static bool do_stage(resource_task *task) {
    bool done = true;
    if (task->stage == RESOURCE_STAGE_READ) {
        begin_reading(task);
    } else if (task->stage == RESOURCE_STAGE_DECODE) {
        begin_decoding(task);
    } else if (task->stage == RESOURCE_STAGE_LOAD) {
        load_on_main_thread(task);
    } else if (task->stage == RESOURCE_STAGE_EMBEDDED && !task->failed) {
        for (resource_task *inner = task->first_embedded; inner; inner = inner->next_embedded) {
            done &= run_stages(inner, task->mode);
        }
    } else if (!task->failed) {
        done = has_all_it_uses(task);
    }
    return done;
}

// True if only the commit is left.
static bool run_stages(resource_task *task, resource_load_mode mode) {
    task->mode = mode;
    for (; task->stage != RESOURCE_STAGE_COMMIT; task->stage++) {
        if (!gft_is_null(task->job)) {
            if (mode == RESOURCE_BACKGROUND && !gft_jobs->finished(task->job)) {
                return false;
            }
            gft_jobs->wait(task->job);
            task->job = (gft_job){0};
        }
        if (!do_stage(task)) {
            return false;
        }
    }
    return true;
}

bool resource_advance(resource_task *task, resource_load_mode mode) {
    task->advancing = true;
    if (!run_stages(task, mode)) {
        task->advancing = false;
        return false;
    }
    resource_commit(task);
    resource_close_task(task);
    return true;
}

resource_task *resource_begin_queued(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    entry->queued = entry->lacks_loader = false;
    resource_task *task = resource_open_task(handle, NULL);
    if (task) {
        task->trigger = entry->trigger;
    } else {
        resource_fail(handle, "out of memory");
    }
    return task;
}

// History is to find a file as it was. A live run reads it again if it may have changed.
bool resource_can_revive(resource_entry *entry) {
    if (!resource_can_take_back(entry)) {
        return false;
    }
    if (resource_is_in_memory(entry->file.text) || !gft_is_null(entry->outer)) {
        return true;
    }
    return !resource_is_of_other_build(entry, entry->kept) &&
           (resource_is_rerun() || cache->just_restored ||
            (entry->kept.state == GFT_RESOURCE_READY && !entry->outdated));
}

void resource_revive_uses(gft_handle handle) {
    gft_handle use;
    for (uint32_t slot = 0; resource_next_use(&resource_entry_of(handle)->current, &slot, &use);) {
        resource_entry *used = resource_entry_of(use);
        if (used->state == GFT_RESOURCE_LOADING) {
            used->trigger = RESOURCE_FIRST_REQUEST;
            used->queued |= !used->task;
            resource_complete(use, RESOURCE_BLOCKING);
        }
    }
    const resource_entry *entry = resource_entry_of(handle);
    cache->has_new_code |= resource_is_of_other_build(entry, resource_outcome_of(entry));
}

static void revive(gft_handle handle) {
    resource_entry_of(handle)->queued = false;
    resource_take_back(handle);
    resource_revive_uses(handle);
    resource_entry *entry = resource_entry_of(handle);
    if (entry->error.text) {
        gft_host->report(GFT_NEWS_RESOURCE_FAILED, entry->path.text, entry->error.text);
    }
    if (entry->counted) {
        resource_publish_again(handle, GFT_RESOURCE_LOADING);
    }
    resource_count_done(entry);
}

void resource_complete(gft_handle handle, resource_load_mode mode) {
    resource_task *task = resource_entry_of(handle)->task;
    if (task && (task->advancing || task->parent)) {
        return;
    }
    if (task) {
        resource_advance(task, mode);
    }
    if (resource_entry_of(handle)->queued && resource_can_revive(resource_entry_of(handle))) {
        revive(handle);
    }
    task = resource_entry_of(handle)->queued ? resource_begin_queued(handle) : NULL;
    if (task) {
        resource_advance(task, mode);
    }
}
