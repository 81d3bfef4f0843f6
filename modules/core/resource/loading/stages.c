// The stages of a load. Blocking and background loads go through the same ones.
#include "loading.h"

enum { MAX_DEPTH = 32 };

// With one thread, jobs would all run before the next frame, whatever the budget.
static bool uses_jobs(const resource_run *run) {
    return run->pace == RESOURCE_BACKGROUND && gft_jobs->workers() > 1;
}

static void begin_reading(resource_run *run) {
    run->job = uses_jobs(run) ? gft_jobs->start(resource_read_own_file, run) : (gft_job){0};
    if (gft_is_null(run->job)) {
        resource_read_own_file(run);
    }
}

static void settle_file(resource_run *run) {
    const gft_name path = gft_names->intern(resource_shown_path(&run->origin, run->own.file.text));
    if (path.text) {
        resource_settle(run->load.resource, path, run->own, run->real_file);
        run->load.path = path.text;
        run->version.fingerprint = run->own.fingerprint;
    }
}

static bool choose_loader(resource_run *run) {
    gft_load *load = &run->load;
    const gft_type *type = resource_entry_of(load->resource)->type;
    if (gft_is_null(run->loader)) {
        run->loader = resource_choose_loader(type, load->path, load->bytes);
    }
    const resource_loader *loader = resource_loader_at(run->loader);
    if (!loader) {
        run->lacks_loader = run->origin.file != NULL;
        return resource_explain_no_loader(type, load->path, load->bytes, &load->error);
    }
    if (resource_type_key(type) != resource_type_key(loader->type)) {
        resource_set_type(load->resource, loader->type);
    }
    resource_entry *entry = resource_entry_of(load->resource);
    entry->loader = gft_handle_of(run->loader);
    return entry->depth < MAX_DEPTH ||
           gft_fail(&load->error, "resources are nested more than %d deep", MAX_DEPTH);
}

static void begin_decoding(resource_run *run) {
    if (run->real_file.text) {
        settle_file(run);
    }
    run->failed = run->failed || (!run->make && !choose_loader(run));
    if (!run->failed && !run->make && resource_loader_at(run->loader)->decodes) {
        run->call = (resource_call){.function = RESOURCE_DECODE, .load = &run->load};
        run->job = resource_begin_call(&run->call, run->loader, uses_jobs(run));
    }
}

static bool call_load(resource_run *run) {
    const resource_loader *loader = resource_loader_at(run->loader);
    if (run->make) {
        gft_fail(&run->load.error, "the loader gave no reason");
        return run->make(&run->load);
    }
    if (run->call.load && !resource_end_call(&run->call)) {
        return false;
    }
    if (loader && !loader->loads) {
        return true;
    }
    run->call = (resource_call){.function = RESOURCE_LOAD, .load = &run->load};
    resource_begin_call(&run->call, run->loader, false);
    return resource_end_call(&run->call);
}

static void load_on_main_thread(resource_run *run) {
    run->in_loader = true;
    run->failed = run->failed || !call_load(run) ||
                  (!run->load.data && !gft_fail(&run->load.error, "the loader gave no data"));
    run->in_loader = false;
    run->version.data = run->load.data;
    run->version.flaws = run->load.flaws;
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
        const bool is_coming = entry->run ? !entry->run->driven : entry->queued;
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
static bool has_all_it_uses(const resource_run *run) {
    while (run->pace != RESOURCE_AT_ONCE) {
        cache->visit++;
        const gft_handle loading = find_loading(&run->version);
        if (gft_is_null(loading) || run->pace == RESOURCE_BACKGROUND) {
            return gft_is_null(loading);
        }
        resource_complete(loading, RESOURCE_BLOCKING);
    }
    return true;
}

static bool advance(resource_run *run, resource_pace pace);

// False if the stage has to wait.
static bool do_stage(resource_run *run) {
    bool done = true;
    if (run->stage == RESOURCE_STAGE_READ) {
        begin_reading(run);
    } else if (run->stage == RESOURCE_STAGE_DECODE) {
        begin_decoding(run);
    } else if (run->stage == RESOURCE_STAGE_LOAD) {
        load_on_main_thread(run);
    } else if (run->stage == RESOURCE_STAGE_EMBEDDED && !run->failed) {
        for (resource_run *inner = run->first_embedded; inner; inner = inner->next_embedded) {
            done &= advance(inner, run->pace);
        }
    } else if (!run->failed) {
        done = has_all_it_uses(run);
    }
    return done;
}

// True if only the commit is left.
static bool advance(resource_run *run, resource_pace pace) {
    run->pace = pace;
    for (; run->stage != RESOURCE_STAGE_COMMIT; run->stage++) {
        if (!gft_is_null(run->job)) {
            if (pace == RESOURCE_BACKGROUND && !gft_jobs->finished(run->job)) {
                return false;
            }
            gft_jobs->wait(run->job);
            run->job = (gft_job){0};
        }
        if (!do_stage(run)) {
            return false;
        }
    }
    return true;
}

bool resource_drive(resource_run *run, resource_pace pace) {
    run->driven = true;
    if (!advance(run, pace)) {
        run->driven = false;
        return false;
    }
    resource_commit(run);
    resource_close_run(run);
    return true;
}

resource_run *resource_begin_queued(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    entry->queued = entry->lacks_loader = false;
    resource_run *run = resource_open_run(handle, NULL);
    if (run) {
        run->occasion = entry->occasion;
    } else {
        resource_fail(handle, "out of memory");
    }
    return run;
}

void resource_complete(gft_handle handle, resource_pace pace) {
    resource_run *run = resource_entry_of(handle)->run;
    if (run && (run->driven || run->parent)) {
        return;
    }
    if (run) {
        resource_drive(run, pace);
    }
    run = resource_entry_of(handle)->queued ? resource_begin_queued(handle) : NULL;
    if (run) {
        resource_drive(run, pace);
    }
}
