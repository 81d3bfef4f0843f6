// Opens and closes runs, and keeps their warnings.
#include "loading.h"

#include <graft/memory.h>

enum { MAX_WARNINGS = 50, LARGE_SCRATCH = 1 << 20 };

// The arenas are this module's, since a resource can outlive the module that first asked for it.
static gft_allocator create_arena(const char *name) {
    return gft_memory->create(&(gft_allocator_desc){.name = name,
                                                    .kind = GFT_ALLOCATOR_ARENA,
                                                    .owner = gft_self,
                                                    .domain = GFT_DOMAIN_RESOURCES},
                              NULL);
}

// A job may not ask the host or the entry, which can change meanwhile.
static bool copy_surroundings(resource_run *run, const resource_entry *entry) {
    uint32_t count = 0;
    while (gft_host->content_folder(count)) {
        count++;
    }
    const char **folders = gft_new(cache->heap, const char *, count + 1);
    for (uint32_t i = 0; folders && i < count; i++) {
        folders[i] = gft_host->content_folder(i);
    }
    run->origin = resource_origin_in(run->load.resource);
    run->origin.folders = folders;
    bool copied = folders != NULL;
    for (uint32_t i = 0; entry && copied && i < entry->places.list.count; i++) {
        copied = gft_array_push(&run->places.list, entry->places.list.items[i]);
    }
    for (uint32_t i = 0; entry && copied && i < entry->sources.sightings.count; i++) {
        copied = gft_array_push(&run->earlier, entry->sources.sightings.items[i]);
    }
    return copied;
}

resource_run *resource_open_run(gft_handle resource, resource_run *parent) {
    resource_entry *entry = resource_at(resource);
    resource_run *run = gft_new(cache->heap, resource_run, 1);
    if (!run) {
        return NULL;
    }
    run->places.list.allocator = run->earlier.allocator = run->warnings.allocator = cache->heap;
    run->sources.watched.allocator = run->sources.sightings.allocator = cache->heap;
    run->version.uses.allocator = cache->heap;
    run->load.resource = resource;
    run->load.path = entry ? entry->path.text : "";
    run->load.allocator = run->version.allocator = create_arena("resource");
    run->load.scratch = create_arena("load");
    run->began = gft_platform->now();
    run->changes_seen = cache->change_count;
    if (gft_is_null(run->load.allocator) || gft_is_null(run->load.scratch) ||
        !copy_surroundings(run, entry) ||
        (!parent && !gft_array_push(&cache->runs, (resource_run_slot){run}))) {
        resource_close_run(run);
        return NULL;
    }
    if (parent) {
        run->parent = parent;
        run->next_embedded = parent->first_embedded;
        parent->first_embedded = run;
    }
    if (entry) {
        entry->run = run;
    }
    return run;
}

bool resource_run_is_busy(const resource_run *run) {
    bool busy = !gft_is_null(run->job) && !gft_jobs->finished(run->job);
    for (const resource_run *inner = run->first_embedded; inner; inner = inner->next_embedded) {
        busy = busy || resource_run_is_busy(inner);
    }
    return busy;
}

void resource_abandon(resource_run *run) {
    run->abandoned = true;
    atomic_store(&run->cancelled, true);
    for (resource_run *inner = run->first_embedded; inner; inner = inner->next_embedded) {
        resource_abandon(inner);
    }
    resource_entry *entry = resource_at(run->load.resource);
    resource_drop_uses(&run->version, entry ? entry->path : (gft_name){0});
    if (entry && entry->run == run) {
        entry->run = NULL;
    }
}

static void free_run(void *data) {
    resource_run *run = data;
    gft_memory->reset(run->load.scratch); // takes no lock that the main thread may need
    gft_memory->destroy(run->load.scratch);
    uint32_t count = 0;
    while (run->origin.folders && run->origin.folders[count]) {
        count++;
    }
    gft_free(cache->heap, (void *)run->origin.folders, (count + 1) * sizeof(char *));
    gft_array_free(&run->places.list);
    gft_array_free(&run->earlier);
    gft_array_free(&run->warnings);
    gft_delete(cache->heap, run, 1);
}

void resource_close_run(resource_run *run) {
    // Giving back many pages takes longer than a frame can spare.
    const bool may_linger = run->pace == RESOURCE_BACKGROUND && !run->abandoned;
    resource_abandon(run);
    gft_jobs->wait(run->job);
    for (resource_run *inner = run->first_embedded, *next; inner; inner = next) {
        next = inner->next_embedded;
        resource_close_run(inner);
    }
    for (uint32_t i = 0; !run->parent && i < cache->runs.count; i++) {
        if (cache->runs.items[i].run == run) {
            gft_array_remove(&cache->runs, i);
        }
    }
    resource_free_version(&run->version, (gft_name){0});
    resource_free_sources(&run->sources);
    if (!may_linger || gft_memory->usage(run->load.scratch).committed < LARGE_SCRATCH ||
        gft_is_null(gft_jobs->start(free_run, run))) {
        free_run(run);
    }
}

bool resource_copy_bytes(resource_run *run, gft_bytes bytes) {
    uint8_t *copy = gft_allocate(run->load.scratch, bytes.size + 1, 0);
    if (!copy) {
        run->failed = true;
        return gft_fail(&run->load.error, "out of memory");
    }
    if (bytes.size) {
        memcpy(copy, bytes.data, bytes.size);
    }
    copy[bytes.size] = 0;
    run->load.bytes = (gft_bytes){copy, bytes.size};
    return true;
}

// Whether `line` is one of the lines of `text`, each of which ends with a line feed.
static bool has_line(const char *text, const char *line) {
    const size_t length = strlen(line);
    for (; text && *text; text += strcspn(text, "\n") + 1) {
        if (strncmp(text, line, length) == 0 && text[length] == '\n') {
            return true;
        }
    }
    return false;
}

void resource_warn(gft_load *load, const char *message) {
    resource_run *run = resource_run_of(load);
    if (run->warning_count > MAX_WARNINGS || has_line(run->warnings.items, message)) {
        return;
    }
    const char *line = run->warning_count++ < MAX_WARNINGS ? message : "more warnings are left out";
    const size_t end = run->warnings.count ? run->warnings.count - 1 : 0;
    const size_t added = strlen(line) + 2;
    if (gft_array_resize(&run->warnings, end + added)) {
        (void)snprintf(run->warnings.items + end, added, "%s\n", line);
    }
}

bool resource_cancelled(const gft_load *load) {
    return atomic_load(&((const resource_run *)load)->cancelled);
}
