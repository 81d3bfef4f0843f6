// The resource module: its interface, and the work it does at fixed points in the frame.
#include "commit.h"
#include "request.h"

#include <graft/events.h>
#include <graft/frame.h>
#include <graft/memory.h>
#include <graft/watch.h>

static void retain(gft_handle resource) {
    if (resource_at(resource) && !resource_hold(resource, gft_host->caller())) {
        gft_log_error("Cannot retain %s: out of memory",
                      cache->entries.items[resource.index].path.text);
    }
}

static void release(gft_handle resource) {
    const gft_module caller = gft_host->caller();
    if (resource_at(resource) && !resource_let_go(resource, caller)) {
        const char *name = gft_host->module_name(caller);
        gft_log_warning("The module \"%s\" released %s, which it does not hold", name ? name : "",
                        cache->entries.items[resource.index].path.text);
    }
}

static const void *get(const gft_type *type, gft_handle resource) {
    const resource_entry *entry = resource_at(resource);
    const uint64_t key = resource_type_key(type || !entry ? type : entry->type);
    if (entry && entry->current.data && resource_type_key(entry->type) == key) {
        return entry->current.data;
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
        .references = entry->references,
    };
}

static void reload(gft_handle resource) {
    resource_entry *entry = resource_at(resource);
    if (entry && !entry->embedded) {
        entry->file_changed = cache->has_reloads = true;
    }
}

// Made at once and not on first use, since `get` is also called from jobs.
static void make_placeholder(gft_registration loader) {
    const uint64_t key = resource_type_key(resource_loader_type(loader));
    if (gft_map_get(&cache->placeholders, key)) {
        return;
    }
    resource_run run;
    resource_version *kept = NULL;
    if (resource_open_run(&run, (gft_handle){0}) && resource_call_placeholder(loader, &run.load)) {
        gft_fail(&run.load.error, "out of memory");
        kept = gft_map_put(&cache->placeholders, key);
    }
    if (kept) {
        *kept = (resource_version){.allocator = run.load.allocator, .data = run.load.data};
        run.version.allocator = (gft_allocator){0};
    } else {
        resource_report_failure("a placeholder", gft_registry->name(loader),
                                run.load.error.message);
    }
    resource_close_run(&run);
}

static void retry_those_without_loader(void) {
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        if (cache->entries.items[slot].lacks_loader) {
            resource_load_now(gft_table_handle(&cache->entries, slot), RESOURCE_NEW_LOADER);
        }
    }
}

static void add_loader(const gft_loader *loader) {
    gft_loader copy;
    gft_desc_copy(&copy, sizeof copy, loader);
    const gft_registration added = resource_add_loader(&copy);
    if (gft_is_null(added)) {
        return;
    }
    if (copy.placeholder) {
        make_placeholder(added);
    }
    retry_those_without_loader();
}

static void consult_new_verifiers(void) {
    cache->verifiers_caught_up = cache->verifier_count;
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        const resource_entry *entry = &cache->entries.items[slot];
        if (entry->current.data && entry->verifiers_passed < cache->verifier_count) {
            resource_judge_again(gft_table_handle(&cache->entries, slot));
        }
    }
}

// All are marked before any is loaded, so that each loads once however many of its files changed.
static void reload_changed_files(void) {
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        for (uint32_t i = 0; i < entry->watched.list.count && !entry->embedded; i++) {
            const uint64_t key = gft_name_key(entry->watched.list.items[i]);
            entry->file_changed |= gft_map_get(&cache->changed_files, key) != NULL;
        }
    }
    gft_map_free(&cache->changed_files);
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        if (cache->entries.items[slot].file_changed) {
            resource_load_now(gft_table_handle(&cache->entries, slot), RESOURCE_FILE_CHANGED);
        }
    }
}

static void begin_frame(void) {
    if (!cache->started) {
        cache->started = true;
        retry_those_without_loader();
    }
    if (cache->verifiers_caught_up != cache->verifier_count) {
        consult_new_verifiers();
    }
    if (cache->changed_files.count || cache->has_reloads) {
        cache->has_reloads = false;
        reload_changed_files();
    }
}

GFT_LISTENER(note_changed_file, gft_file_change, change) {
    if (!gft_map_put(&cache->changed_files, gft_name_key(change->path))) {
        gft_log_error("Cannot reload %s: out of memory", gft_name_text(change->path));
    }
}

GFT_LISTENER(note_removed_module, gft_news, news) {
    if (strcmp(gft_name_text(news->event), "module.removed") == 0) {
        resource_drop_departed_modules();
    }
}

static void attach(void) {
    gft_json->codec(&resource_codec);
    gft_events->listen(&note_changed_file);
    gft_events->listen(&note_removed_module);
    gft_frame->hook(GFT_PHASE_RELOAD, "reload", begin_frame);
    gft_frame->hook(GFT_PHASE_RELEASE, "collect", resource_collect);
}

static void shutdown(void) {
    resource_free_all();
}

static const gft_resource_api api = {
    .load = resource_load,
    .retain = retain,
    .release = release,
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
};

GFT_MODULE(resource, provides(resource, api), uses(memory), uses(platform), uses(watch),
           uses(registry), uses(events), uses(frame), uses(json), state(cache), settings(settings),
           attach, shutdown, not_saved);
