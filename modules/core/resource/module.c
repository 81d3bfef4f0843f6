// The resource module: its interface, and the work that it does between frames. It is built in
// layers, each of which calls only the ones before it: cache/, paths/, loading/, requests/, saves/,
// captures/.
#include "captures/captures.h"

#include <graft/events.h>
#include <graft/memory.h>
#include <graft/parking.h>
#include <graft/timeline.h>
#include <graft/types.h>
#include <graft/watch.h>

static const void *get(const gft_type *type, gft_handle resource) {
    const resource_entry *entry = resource_even_if_dormant(resource);
    const uint64_t key = resource_type_key(type || !entry ? type : entry->type);
    if (entry && entry->current.data && resource_type_key(entry->type) == key) {
        return entry->current.data;
    }
    if (entry ? entry->dormant : !gft_is_null(resource)) {
        resource_report_stale(resource);
    }
    const resource_version *placeholder = gft_map_get(&cache->placeholders, key);
    return placeholder ? placeholder->data : NULL;
}

static gft_resource_info info(gft_handle resource) {
    const resource_entry *entry = resource_at(resource);
    if (!entry) {
        return (gft_resource_info){.state = GFT_RESOURCE_MISSING, .path = ""};
    }
    return (gft_resource_info){
        .state = entry->state,
        .version = entry->version,
        .type = entry->type,
        .path = entry->path.text,
        .error = entry->error.text,
        .warnings = entry->warnings.text,
        .references = resource_count_references(entry),
        .file =
            entry->sources.files_read.count ? entry->sources.files_read.items[0].file.text : NULL,
    };
}

static uint64_t revision(void) {
    return cache->revision;
}

static gft_resource_cost cost(gft_handle resource) {
    const resource_entry *entry = resource_at(resource);
    return entry ? (gft_resource_cost){.bytes = gft_memory->usage(entry->current.allocator).live,
                                       .seconds = entry->load_seconds}
                 : (gft_resource_cost){0};
}

// A reload counts as a change of a file, so that a missing file is looked for afresh. What
// came of it in a frame that is being run again is in the journal.
static void reload(gft_handle resource) {
    if (resource_is_rerun() || !resource_at(resource)) {
        return;
    }
    cache->changes_seen += cache->changes_seen == cache->change_count;
    cache->change_count++;
    const resource_entry *entry = resource_entry_of(resource);
    const bool has_other_cause = (entry->queued || entry->outdated) && !entry->asked_by_game;
    resource_enqueue(resource, RESOURCE_FILE_CHANGED);
    resource_entry_of(resource)->asked_by_game = !has_other_cause && !gft_frame->time()->held;
}

static bool describe_loader(uint32_t index, gft_loader_info *info) {
    const gft_registration_list loaders = resource_loaders();
    if (index < loaders.count) {
        const resource_loader *loader = resource_loader_at(loaders.items[index]);
        *info = (gft_loader_info){.name = gft_registry->name(loaders.items[index]),
                                  .owner = gft_registry->owner(loaders.items[index]),
                                  .type = loader->type,
                                  .extensions = gft_name_text(loader->extensions)};
    }
    return index < loaders.count;
}

static const gft_type *type_of_path(const char *path) {
    const resource_loader *loader =
        resource_loader_at(resource_choose_loader(NULL, path, (gft_bytes){0}));
    return loader ? loader->type : NULL;
}

static void trim(void) {
    cache->needs_trim = true;
}

// Made at once and not on first use, since `get` is also called from jobs.
static void make_placeholder(gft_registration loader) {
    const uint64_t key = resource_type_key(resource_loader_at(loader)->type);
    resource_task *task = resource_open_task((gft_handle){0}, NULL);
    if (!task) {
        resource_report_failure("a placeholder", gft_registry->name(loader), "out of memory");
        return;
    }
    resource_call call = {.function = RESOURCE_PLACEHOLDER, .load = &task->load};
    task->advancing = task->in_loader = true;
    resource_begin_call(&call, loader, false);
    resource_version *kept = NULL;
    if (resource_end_call(&call)) {
        gft_fail(&task->load.error, "out of memory");
        kept = gft_map_put(&cache->placeholders, key);
    }
    if (kept) {
        const resource_version old = *kept;
        *kept = (resource_version){.allocator = task->load.allocator, .data = task->load.data};
        task->version = old;
    } else {
        resource_report_failure("a placeholder", gft_registry->name(loader),
                                task->load.error.message);
    }
    resource_close_task(task);
}

static void add_loader(const gft_loader *loader) {
    gft_loader copy;
    gft_desc_copy(gft_loader, &copy, loader);
    const gft_registration added = resource_add_loader(&copy);
    if (gft_is_null(added)) {
        return;
    }
    cache->has_new_code = true;
    if (resource_loader_at(added)->reloaded) {
        resource_restart_loads(false);
    }
    if (copy.placeholder && !gft_map_get(&cache->placeholders, resource_type_key(copy.type))) {
        make_placeholder(added);
    }
    resource_retry_those_without_loader();
}

static void add_decompressor(const char *name, gft_function decompress) {
    resource_add_decompressor(name, decompress);
    resource_retry_those_without_loader();
}

// A seek registers loaders again as it goes, and the log of edits has what they made.
static bool has_outdated_loader(const resource_entry *entry) {
    const resource_loader *loader =
        resource_loader_at(gft_handle_as(gft_registration, entry->loader));
    if (loader || gft_is_null(entry->loader)) {
        const bool is_seeking = resource_is_rerun() || (cache->just_restored && cache->rewound);
        return loader && ((loader->reloaded && !is_seeking) ||
                          resource_is_of_other_build(entry, resource_outcome_of(entry)));
    }
    return !gft_is_null(resource_choose_loader(entry->type, entry->path.text, (gft_bytes){0}));
}

static void finish_queued_reloads(void) {
    for (uint32_t i = 0; i < cache->queue.count; i++) {
        const resource_entry *entry = resource_at(cache->queue.items[i]);
        if (entry && entry->queued && entry->trigger != RESOURCE_FIRST_REQUEST) {
            resource_complete(cache->queue.items[i], RESOURCE_BLOCKING);
        }
    }
}

// Rebuilt code may lay its data out anew, so this frame does not begin with any of the old.
static void follow_rebuilt_loaders(void) {
    cache->has_new_code = false;
    const uint64_t decompressors = resource_decompressor_build();
    bool any = false;
    for (gft_handle at = {0}; resource_next_entry(&at);) {
        const resource_entry *entry = resource_entry_of(at);
        if (has_outdated_loader(entry) ||
            (entry->decompressors && entry->decompressors != decompressors)) {
            resource_enqueue(at, RESOURCE_NEW_LOADER);
            any = true;
        }
    }
    for (uint32_t i = 0; i < resource_loaders().count; i++) {
        const gft_registration loader = resource_loaders().items[i];
        if (resource_loader_at(loader)->reloaded && resource_loader_at(loader)->has_placeholder) {
            make_placeholder(loader);
        }
        resource_loader_at(loader)->reloaded = false;
    }
    if (!any) {
        return;
    }
    resource_request_sweep();
    resource_sweep();
    finish_queued_reloads();
}

static void apply_new_verifiers(void) {
    cache->verifiers_caught_up = cache->verifier_count;
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        const resource_entry *entry = resource_entry_of(at);
        if (entry->current.data && entry->verifiers_passed < cache->verifier_count) {
            resource_verify_again(at);
        }
    }
}

// The sweep frees the changed resources that were only cached, so that they are not reloaded.
static void queue_changed_files(void) {
    for (gft_handle at = {0}; resource_next_entry(&at);) {
        const resource_sources *sources = &resource_entry_of(at)->sources;
        for (uint32_t i = 0; i < sources->watched.count; i++) {
            const uint64_t *change =
                gft_map_get(&cache->changed_files, gft_name_key(sources->watched.items[i]));
            if (change && *change > cache->changes_seen) {
                resource_enqueue(at, RESOURCE_FILE_CHANGED);
                resource_request_sweep();
            }
        }
    }
    cache->changes_seen = cache->change_count;
    resource_sweep();
}

static void begin_frame(void) {
    cache->embedding = false; // in case a fault cut a save short
    resource_start();
    if (cache->verifiers_caught_up != cache->verifier_count) {
        apply_new_verifiers();
    }
    resource_evict_as_recorded();
    resource_follow_edits();
    if (cache->changes_seen != cache->change_count) {
        queue_changed_files();
    }
    if (cache->decompressors_followed != resource_decompressors_version()) {
        cache->decompressors_followed = resource_decompressors_version();
        cache->has_new_code = true;
        resource_restart_loads(false);
    }
    if (cache->has_new_code) {
        follow_rebuilt_loaders();
    }
    resource_pump();
    if (cache->tasks.count == 0) {
        gft_map_free(&cache->changed_files);
    }
    if (cache->tasks.count == 0 && cache->queue.count == 0) {
        resource_clear_folder_index();
    }
}

static void note_change(gft_name file) {
    uint64_t *noted = gft_map_put(&cache->changed_files, gft_name_key(file));
    if (noted) {
        *noted = ++cache->change_count;
    } else {
        gft_log_error("Cannot reload %s: out of memory", gft_name_text(file));
    }
}

GFT_LISTENER(note_changed_file, gft_file_change, change) {
    note_change(change->path);
}

// A reload that is under way may have read the file already, so it begins again.
static void reload_now(const char *file) {
    if (file) {
        note_change(gft_names->intern(file));
        queue_changed_files();
    }
    for (uint32_t i = 0; i < cache->tasks.count; i++) {
        resource_task *task = cache->tasks.items[i].task;
        if (task->trigger != RESOURCE_FIRST_REQUEST && !task->abandoned && !task->advancing) {
            resource_abandon(task);
            resource_enqueue(task->load.resource, task->trigger);
        }
    }
    finish_queued_reloads();
}

GFT_LISTENER(note_removed_module, gft_module_change, change) {
    if (change->event == GFT_MODULE_REMOVED) {
        resource_drop_departed_modules();
    }
}

static void destroy_locks(void) {
    gft_platform->destroy_lock(cache->lock);
    gft_platform->destroy_lock(cache->folder_index.lock);
}

// The tables are outside the budget for resources, so that a load beyond it still gets its handle.
static void init(void) {
    const gft_allocator heap =
        gft_memory->domain(&(gft_allocator_desc){.name = GFT_DOMAIN_GENERAL}, NULL);
    cache->heap = heap;
    cache->run = gft_platform->now();
    cache->entries.allocator = cache->by_key.allocator = cache->placeholders.allocator = heap;
    cache->retired.allocator = cache->tombstones.allocator = cache->history.allocator = heap;
    cache->queue.allocator = cache->tasks.allocator = cache->changed_files.allocator = heap;
    cache->leases.allocator = cache->folder_index.known.allocator =
        cache->folder_index.paths.allocator = heap;
    cache->lookups.handles.allocator = cache->lookups.watched.allocator = heap;
    cache->lock = gft_platform->create_lock();
    cache->folder_index.lock = gft_platform->create_lock();
    if (!cache->lock || !cache->folder_index.lock) {
        destroy_locks();
        gft_module_fail("out of memory");
    }
}

static void attach(void) {
    gft_json->codec(&resource_codec);
    resource_parking_attach();
    resource_captures_attach();
    gft_events->listen(&note_changed_file);
    gft_events->listen(&note_removed_module);
    gft_frame->hook(GFT_PHASE_RELOAD, "reload", begin_frame);
    gft_frame->hook(GFT_PHASE_RELEASE, "end_leases", resource_end_leases);
    gft_frame->hook(GFT_PHASE_RELEASE, "sweep", resource_sweep);
    gft_frame->hook(GFT_PHASE_RELEASE, "dismiss_problems", resource_dismiss_problems);
    resource_request_sweep(); // the cache's budget may be new
}

static void detach(void) {
    resource_restart_loads(true);
}

static void shutdown(void) {
    resource_report_held();
    resource_free_all();
    resource_forget_lookups();
    resource_dismiss_problems();
    destroy_locks();
}

static const gft_resource_api api = {
    .load = resource_load,
    .retain = resource_retain,
    .release = resource_release,
    .get = get,
    .info = info,
    .next = resource_next,
    .loader = add_loader,
    .verifier = resource_add_verifier,
    .read = resource_read,
    .depend = resource_depend,
    .embed = resource_embed,
    .warn = resource_warn,
    .reload = reload,
    .request = resource_request,
    .progress = resource_progress,
    .cancelled = resource_cancelled,
    .create = resource_create,
    .trim = trim,
    .history = resource_history,
    .links = resource_links,
    .cost = cost,
    .revision = revision,
    .mount = resource_add_mount,
    .packer = resource_add_packer,
    .pack_value = resource_pack_value,
    .pack_bytes = resource_pack_bytes,
    .unpack_value = resource_unpack_value,
    .unpack_bytes = resource_unpack_bytes,
    .begin_embedding = resource_begin_embedding,
    .write_embedded = resource_write_embedded,
    .read_embedded = resource_read_embedded,
    .embed_made = resource_embed_made,
    .decompressor = add_decompressor,
    .find_decompressor = resource_find_decompressor,
    .peek = resource_peek,
    .reload_now = reload_now,
    .type_of_path = type_of_path,
    .loader_at = describe_loader,
};

GFT_MODULE(resource, provides(resource, api), uses(memory), uses(platform), uses(watch), uses(jobs),
           uses(journal), uses(registry), uses(events), uses(frame), uses(json), uses(types),
           uses(parking), uses(capture), uses(timeline), state(cache), settings(settings), init,
           attach, detach, shutdown, not_saved, posts(gft_resource_change));
