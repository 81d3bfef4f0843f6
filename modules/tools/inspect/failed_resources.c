// Releases resources that an edit named and that failed to load, once nothing refers to them. This
// module holds their references, so a corrected typo would otherwise stay listed as a failure.
#include "state.h"

enum { ENTITIES_PER_FRAME = 4096, FRAMES_BETWEEN_SEARCHES = 10, MAX_HOLDERS = 64 };

static uint32_t own_references(gft_handle resource) {
    gft_resource_link links[MAX_HOLDERS];
    const uint32_t count = gft_resource->links(resource, links, MAX_HOLDERS);
    for (uint32_t i = 0; i < count; i++) {
        if (links[i].kind == GFT_LINK_HELD_BY &&
            strcmp(links[i].name, gft_host->module_name(gft_self)) == 0) {
            return links[i].references;
        }
    }
    return 0;
}

static void mark_in_use(const gft_type *type, gft_handle *handle, GFT_UNUSED void *context) {
    if (type->family == gft_type_of(gft_model)->family) {
        gft_map_remove(&inspect->unused_files, gft_handle_key(*handle));
    }
}

// Lists the failed resources that this module holds, and returns whether there are any. One that
// cannot be listed for lack of memory waits for a later search.
static bool list_candidates(void) {
    bool any = false;
    for (gft_handle at = {0}; at = gft_resource->next(at), !gft_is_null(at);) {
        const bool is_candidate = gft_resource->info(at).error && own_references(at);
        gft_handle *kept =
            is_candidate ? gft_map_put(&inspect->unused_files, gft_handle_key(at)) : NULL;
        if (kept) {
            *kept = at;
        }
        any = any || is_candidate;
    }
    return any;
}

// Returns whether it has reached the last entity.
static bool search_entities(void) {
    const uint32_t limit = gft_ecs ? gft_ecs->index_limit() : 0;
    for (uint32_t visits = 0; visits < ENTITIES_PER_FRAME && inspect->searched < limit; visits++) {
        const gft_entity entity = gft_ecs->entity_at(inspect->searched++);
        const gft_type *type;
        for (uint32_t i = 0; !gft_is_null(entity) && (type = gft_ecs->component(entity, i)); i++) {
            if (!gft_is_tag(type)) {
                gft_types->each_handle(type, (void *)gft_ecs->read(entity, type), mark_in_use,
                                       NULL);
            }
        }
    }
    return inspect->searched >= limit;
}

static void search_states(void) {
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (info.state_type && !info.not_saved) {
            gft_types->each_handle(info.state_type, info.state, mark_in_use, NULL);
        }
    }
}

static void release_unused(void) {
    for (uint32_t slot = 0; slot < inspect->unused_files.capacity; slot++) {
        if (gft_map_used(&inspect->unused_files, slot)) {
            const gft_handle resource = inspect->unused_files.items[slot];
            const bool is_broken = gft_resource->info(resource).error != NULL;
            for (uint32_t left = is_broken ? own_references(resource) : 0; left; left--) {
                gft_resource->release(resource);
            }
        }
    }
    gft_map_free(&inspect->unused_files);
}

// A search goes on over several frames in a large world, and is repeated while a broken file is
// held.
static void search(void) {
    if (!gft_resource || !inspect->may_hold_broken) {
        return;
    }
    if (!inspect->unused_files.count) {
        if (++inspect->frames_since_search < FRAMES_BETWEEN_SEARCHES) {
            return;
        }
        inspect->frames_since_search = inspect->searched = 0;
        inspect->may_hold_broken = list_candidates();
    }
    if (inspect->unused_files.count && search_entities()) {
        search_states();
        release_unused();
    }
}

GFT_LISTENER(note_failed_file, gft_coded_news, news) {
    inspect->may_hold_broken |= news->code == GFT_NEWS_RESOURCE_FAILED;
}

void inspect_note_edit(const gft_type *type, void *value) {
    gft_types->each_handle(type, value, mark_in_use, NULL);
    inspect->may_hold_broken |= gft_host->problem_count() > 0;
}

void inspect_attach_failed_resources(void) {
    gft_events->listen(&note_failed_file);
    gft_frame->hook(GFT_PHASE_UPDATE, "release_broken_files", search);
}
