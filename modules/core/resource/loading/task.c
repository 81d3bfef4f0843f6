// Opens and closes load tasks, and keeps their warnings.
#include "loading.h"

#include <graft/memory.h>

enum { MAX_WARNINGS = 50, LARGE_SCRATCH = 1 << 20 };

// The arenas belong to the resource module, since a resource can outlive the module that first
// asked for it.
static gft_allocator create_arena(const char *name) {
    return gft_memory->create(&(gft_allocator_desc){.name = name,
                                                    .kind = GFT_ALLOCATOR_ARENA,
                                                    .owner = gft_self,
                                                    .domain = GFT_DOMAIN_RESOURCES},
                              NULL);
}

// A job may not ask the host or the entry, which can change meanwhile.
static bool copy_search_context(resource_task *task, const resource_entry *entry) {
    uint32_t count = 0;
    while (gft_host->content_folder(count)) {
        count++;
    }
    const char **folders = gft_new(cache->heap, const char *, count + 1);
    for (uint32_t i = 0; folders && i < count; i++) {
        folders[i] = gft_host->content_folder(i);
    }
    task->origin = resource_origin_in(task->load.resource);
    task->origin.folders = folders;
    bool copied = folders != NULL;
    for (uint32_t i = 0; entry && copied && i < entry->places.list.count; i++) {
        copied = gft_array_push(&task->places.list, entry->places.list.items[i]);
    }
    for (uint32_t i = 0; entry && copied && i < entry->sources.files_read.count; i++) {
        copied = gft_array_push(&task->earlier, entry->sources.files_read.items[i]);
    }
    return copied;
}

resource_task *resource_open_task(gft_handle resource, resource_task *parent) {
    resource_entry *entry = resource_at(resource);
    resource_task *task = gft_new(cache->heap, resource_task, 1);
    if (!task) {
        return NULL;
    }
    task->places.list.allocator = task->earlier.allocator = task->warnings.allocator = cache->heap;
    task->sources.watched.allocator = task->sources.files_read.allocator = cache->heap;
    task->version.uses.allocator = cache->heap;
    task->load.resource = resource;
    task->load.path = entry ? entry->path.text : "";
    task->load.allocator = task->version.allocator = create_arena("resource");
    task->load.scratch = create_arena("load");
    task->began = gft_platform->now();
    task->changes_seen = cache->change_count;
    if (gft_is_null(task->load.allocator) || gft_is_null(task->load.scratch) ||
        !copy_search_context(task, entry) ||
        (!parent && !gft_array_push(&cache->tasks, (resource_task_slot){task}))) {
        resource_close_task(task);
        return NULL;
    }
    if (parent) {
        task->parent = parent;
        task->next_embedded = parent->first_embedded;
        parent->first_embedded = task;
    }
    if (entry) {
        entry->task = task;
    }
    return task;
}

bool resource_task_is_busy(const resource_task *task) {
    bool busy = !gft_is_null(task->job) && !gft_jobs->finished(task->job);
    for (const resource_task *inner = task->first_embedded; inner; inner = inner->next_embedded) {
        busy = busy || resource_task_is_busy(inner);
    }
    return busy;
}

void resource_abandon(resource_task *task) {
    task->abandoned = true;
    atomic_store(&task->cancelled, true);
    for (resource_task *inner = task->first_embedded; inner; inner = inner->next_embedded) {
        resource_abandon(inner);
    }
    resource_entry *entry = resource_at(task->load.resource);
    resource_drop_uses(&task->version, entry ? entry->path : (gft_name){0});
    if (entry && entry->task == task) {
        entry->task = NULL;
    }
}

static void free_task(void *data) {
    resource_task *task = data;
    gft_memory->reset(task->load.scratch); // takes no lock that the main thread may need
    gft_memory->destroy(task->load.scratch);
    uint32_t count = 0;
    while (task->origin.folders && task->origin.folders[count]) {
        count++;
    }
    gft_free(cache->heap, (void *)task->origin.folders, (count + 1) * sizeof(char *));
    gft_array_free(&task->places.list);
    gft_array_free(&task->earlier);
    gft_array_free(&task->warnings);
    gft_delete(cache->heap, task, 1);
}

void resource_close_task(resource_task *task) {
    // Giving back many pages takes longer than a frame can spare.
    const bool may_free_later = task->mode == RESOURCE_BACKGROUND && !task->abandoned;
    resource_abandon(task);
    gft_jobs->wait(task->job);
    for (resource_task *inner = task->first_embedded, *next; inner; inner = next) {
        next = inner->next_embedded;
        resource_close_task(inner);
    }
    for (uint32_t i = 0; !task->parent && i < cache->tasks.count; i++) {
        if (cache->tasks.items[i].task == task) {
            gft_array_remove(&cache->tasks, i);
        }
    }
    resource_free_version(&task->version, (gft_name){0});
    resource_free_sources(&task->sources);
    if (!may_free_later || gft_memory->usage(task->load.scratch).committed < LARGE_SCRATCH ||
        gft_is_null(gft_jobs->start(free_task, task))) {
        free_task(task);
    }
}

bool resource_copy_bytes(resource_task *task, gft_bytes bytes) {
    uint8_t *copy = gft_allocate(task->load.scratch, bytes.size + 1, 0);
    if (!copy) {
        task->failed = true;
        return gft_fail(&task->load.error, "out of memory");
    }
    if (bytes.size) {
        memcpy(copy, bytes.data, bytes.size);
    }
    copy[bytes.size] = 0;
    task->load.bytes = (gft_bytes){copy, bytes.size};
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
    resource_task *task = resource_task_of(load);
    if (task->warning_count > MAX_WARNINGS || has_line(task->warnings.items, message)) {
        return;
    }
    const char *line =
        task->warning_count++ < MAX_WARNINGS ? message : "more warnings are left out";
    const size_t end = task->warnings.count ? task->warnings.count - 1 : 0;
    const size_t added = strlen(line) + 2;
    if (gft_array_resize(&task->warnings, end + added)) {
        (void)snprintf(task->warnings.items + end, added, "%s\n", line);
    }
}

bool resource_cancelled(const gft_load *load) {
    return atomic_load(&((const resource_task *)load)->cancelled);
}
