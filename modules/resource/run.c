// Reads a resource's files and runs its loader.
#include "run.h"

#include "search.h"

#include <graft/memory.h>
#include <graft/watch.h>

enum { MAX_DEPTH = 32, MAX_WARNINGS = 50 };

// The arenas are this module's, since a resource can outlive the module that first asked for it.
static gft_allocator create_arena(const char *name, gft_error *error) {
    return gft_memory->create(&(gft_allocator_desc){.name = name,
                                                    .kind = GFT_ALLOCATOR_ARENA,
                                                    .owner = gft_self,
                                                    .domain = GFT_DOMAIN_RESOURCES},
                              error);
}

bool resource_open_run(resource_run *run, gft_handle resource) {
    const resource_entry *entry = resource_at(resource);
    *run = (resource_run){.load = {.resource = resource, .path = entry ? entry->path.text : ""}};
    run->load.allocator = run->version.allocator = create_arena("resource", &run->load.error);
    run->load.scratch = run->warnings.allocator = create_arena("load", &run->load.error);
    return !gft_is_null(run->load.allocator) && !gft_is_null(run->load.scratch);
}

void resource_close_run(resource_run *run) {
    for (resource_run *inner = run->first_embedded; inner; inner = inner->next_embedded) {
        resource_close_run(inner);
    }
    resource_free_version(&run->version);
    resource_forget(&run->watched);
    gft_memory->destroy(run->load.scratch);
}

// An embedded file is loaded again with the file that it lies in, which therefore does the
// watching.
static bool read_watched(resource_run *run, gft_name path, gft_file *file, gft_error *error) {
    resource_run *outermost = run;
    while (outermost->parent) {
        outermost = outermost->parent;
    }
    if (!gft_array_push(&outermost->watched.list, path)) {
        return gft_fail(error, "out of memory");
    }
    return gft_watch->read_file(path.text, run->load.scratch, file, error);
}

void resource_watch_also(resource_run *run, gft_name file) {
    gft_file unused = {0};
    gft_error ignored;
    if (read_watched(run, file, &unused, &ignored)) {
        gft_file_free(&unused);
    }
}

// Reads the first of the places that has something in it. Those passed over are watched as well.
static bool read_first(resource_run *run, const resource_paths *places, gft_bytes *bytes,
                       gft_name *found, gft_error *error) {
    gft_error looked = {""};
    for (uint32_t i = 0; i < places->list.count; i++) {
        const gft_name place = places->list.items[i];
        gft_file file = {0};
        if (read_watched(run, place, &file, error)) {
            *bytes = gft_file_bytes(file);
            *found = place;
            return true;
        }
        if (gft_platform->entry_kind(place.text) != GFT_ENTRY_MISSING) {
            return false;
        }
        gft_fail(&looked, "%s%s%s", looked.message, i ? " and " : "", place.text);
    }
    return gft_fail(error, "there is no such file; looked for %s", looked.message);
}

static bool has_real_content(gft_bytes bytes, gft_error *error) {
    static const char pointer[] = "version https://git-lfs.github.com/spec/";
    return bytes.size < strlen(pointer) || memcmp(bytes.data, pointer, strlen(pointer)) != 0 ||
           gft_fail(error, "it is a Git LFS pointer, not the file itself; run `git lfs pull`");
}

bool resource_read_own_file(resource_run *run, gft_bytes *bytes) {
    resource_entry *entry = &cache->entries.items[run->load.resource.index];
    gft_name found = {0};
    if (!read_first(run, &entry->places, bytes, &found, &run->load.error)) {
        return false;
    }
    const gft_name path = gft_names->intern(resource_shown_path(gft_name_text(found)));
    if (!path.text) {
        return gft_fail(&run->load.error, "out of memory");
    }
    entry->places.list.items[0] = found;
    entry->places.list.count = 1;
    entry->path = path;
    run->load.path = path.text;
    resource_refile(run->load.resource);
    return has_real_content(*bytes, &run->load.error);
}

bool resource_read(gft_load *load, const char *path, gft_bytes *bytes, gft_name *found,
                   gft_error *error) {
    resource_paths places = {0};
    gft_name file = {0};
    gft_error cause;
    bool read = resource_search(resource_origin_in(load->resource), path, &places, error);
    if (read && !(read_first(resource_run_of(load), &places, bytes, &file, &cause) &&
                  has_real_content(*bytes, &cause))) {
        read = gft_fail(error, "cannot read %s: %s", path, cause.message);
    }
    if (read && found) {
        *found = gft_names->intern(resource_shown_path(gft_name_text(file)));
    }
    gft_array_free(&places.list);
    return read;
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

void resource_decode(resource_run *run, gft_bytes bytes) {
    gft_load *load = &run->load;
    const gft_type *type = cache->entries.items[load->resource.index].type;
    run->loader = resource_choose_loader(type, load->path, bytes);
    if (!gft_registry->data(run->loader)) {
        run->lacks_loader = true;
        resource_explain_no_loader(type, load->path, bytes, &load->error);
        return;
    }
    if (cache->depth == MAX_DEPTH) {
        gft_fail(&load->error, "resources are nested more than %d deep", MAX_DEPTH);
        return;
    }
    cache->entries.items[load->resource.index].type = resource_loader_type(run->loader);
    cache->entries.items[load->resource.index].run = run;
    resource_refile(load->resource);
    load->bytes = bytes;
    const uint32_t depth = cache->depth++;
    run->succeeded = resource_call_loader(run->loader, load);
    cache->depth = depth;
    cache->entries.items[load->resource.index].run = NULL;
    run->version.data = load->data;
    run->version.warnings = gft_names->intern(run->warnings.items);
}
