// Reads the file that a path stands for, wherever that has turned out to be.
#include "loading.h"

#include <graft/watch.h>

static bool read_watched(resource_task *task, gft_name path, gft_file *file, gft_error *error) {
    return gft_array_push(&task->sources.watched, path)
               ? gft_watch->read_file(path.text, task->load.scratch, file, error)
               : gft_fail(error, "out of memory");
}

void resource_watch_also(resource_task *task, gft_name file) {
    gft_file unused = {0};
    gft_error ignored;
    if (read_watched(task, file, &unused, &ignored)) {
        gft_file_free(&unused);
    }
}

static bool has_real_content(gft_bytes bytes, gft_error *error) {
    static const char pointer[] = "version https://git-lfs.github.com/spec/";
    return bytes.size < strlen(pointer) || memcmp(bytes.data, pointer, strlen(pointer)) != 0 ||
           gft_fail(error, "it is a Git LFS pointer, not the file itself; run `git lfs pull`");
}

static bool read_at(resource_task *task, gft_name place, gft_bytes *bytes, resource_file_info *seen,
                    gft_error *error) {
    const uint64_t fingerprint = gft_platform->fingerprint(place.text);
    gft_file file = {0};
    if (!read_watched(task, place, &file, error)) {
        return false;
    }
    *bytes = gft_file_bytes(file);
    seen->file = place;
    seen->fingerprint = fingerprint;
    return true;
}

// For a file that is in none of its places. Empty, with an error, if it is nowhere else either.
static gft_name find_elsewhere(resource_task *task, const resource_paths *places,
                               const resource_file_info *seen, gft_error *error) {
    const resource_origin *origin = &task->origin;
    const char *asked = resource_display_path(origin, seen->asked.text);
    const resource_location location =
        resource_locate(places, seen->file.text ? task->changes_seen : 0);
    gft_error notice;
    if (location.ambiguous.text) {
        gft_fail(error, "it could be %s or %s, which differ only in %s; spell it as one",
                 location.file.text, location.ambiguous.text,
                 location.wrong_case ? "letter case" : "how their accents are encoded");
        return (gft_name){0};
    }
    if (location.wrong_case) {
        resource_explain_case(origin, asked, location.file, &notice);
        resource_warn(&task->load, notice.message);
    }
    if (location.file.text || !seen->file.text) {
        return location.file;
    }
    const gft_name renamed = resource_locate_renamed(origin, *seen, task->changes_seen);
    if (renamed.text) {
        gft_fail(&notice, "%s has been renamed to %s; the old name works until the run ends", asked,
                 resource_display_path(origin, renamed.text));
        resource_warn(&task->load, notice.message);
    }
    return renamed;
}

// A missing file may yet be saved with its accents in the other form.
static void watch_other_spellings(resource_task *task, const resource_paths *places) {
    for (uint32_t i = 0; i < places->list.count; i++) {
        for (resource_accents form = RESOURCE_COMPOSED; form <= RESOURCE_DECOMPOSED; form++) {
            const gft_name other = resource_respell(places->list.items[i], form);
            if (other.text) {
                resource_watch_also(task, other);
            }
        }
    }
}

// The places that are passed over are watched as well, so that a nearer file takes over.
static bool read_first(resource_task *task, const resource_paths *places, gft_bytes *bytes,
                       resource_file_info *seen, gft_error *error) {
    gft_error looked = {""};
    for (uint32_t i = 0; i < places->list.count; i++) {
        const gft_name place = places->list.items[i];
        if (read_at(task, place, bytes, seen, error)) {
            return true;
        }
        if (gft_platform->entry_kind(place.text) != GFT_ENTRY_MISSING) {
            return false;
        }
        gft_fail(&looked, "%s%s%s", looked.message, i ? " and " : "", place.text);
    }
    gft_fail(error, "there is no such file%s; looked for %s",
             resource_is_utf8(resource_display_path(&task->origin, seen->asked.text))
                 ? ""
                 : ", and its name is not UTF-8; save the file that names it, such as an MTL or "
                   "OBJ file, as UTF-8",
             looked.message);
    const gft_name elsewhere = find_elsewhere(task, places, seen, error);
    if (!elsewhere.text) {
        watch_other_spellings(task, places);
    }
    if (!elsewhere.text && seen->file.text) {
        resource_watch_also(task, seen->file);
    }
    return elsewhere.text && read_at(task, elsewhere, bytes, seen, error);
}

// A file that has gone keeps what was last known of it.
static bool read_and_note(resource_task *task, const resource_paths *places, gft_bytes *bytes,
                          resource_file_info *seen, gft_error *error) {
    *seen = (resource_file_info){.asked = places->list.items[0]};
    for (uint32_t i = 0; i < task->earlier.count; i++) {
        if (task->earlier.items[i].asked.text == seen->asked.text) {
            *seen = task->earlier.items[i];
        }
    }
    const bool read = read_first(task, places, bytes, seen, error);
    if (seen->file.text && !gft_array_push(&task->sources.files_read, *seen)) {
        return gft_fail(error, "out of memory");
    }
    return read && has_real_content(*bytes, error);
}

void resource_read_own_file(void *data) {
    resource_task *task = data;
    gft_load *load = &task->load;
    if (task->borrows) {
        resource_copy_bytes(task, load->bytes);
    } else if (!task->origin.file) {
        task->failed = !gft_fail(&load->error, "no module has created it");
    } else if (!resource_cancelled(load)) {
        task->failed = !read_and_note(task, &task->places, &load->bytes, &task->own, &load->error);
        if (load->bytes.data) {
            task->origin.file = task->own.file.text;
            task->real_file = resource_real_file(task->own.file);
        }
    }
}

// For a load from a package: a file that its loader read before. False if there is no such file.
static bool read_from_package(const gft_load *load, const char *path, gft_bytes *bytes,
                              gft_name *found) {
    const resource_package *package = &resource_entry_of(load->resource)->package;
    for (uint32_t i = 0; path && i < package->files.count; i++) {
        const resource_packaged_file *file = &package->files.items[i];
        uint8_t *copy = strcmp(gft_name_text(file->asked), path) == 0
                            ? gft_new(load->scratch, uint8_t, (size_t)file->bytes.count + 1)
                            : NULL;
        if (!copy) {
            continue;
        }
        if (file->bytes.count) {
            memcpy(copy, file->bytes.items, file->bytes.count);
        }
        *bytes = (gft_bytes){copy, file->bytes.count};
        if (found) {
            *found = file->found;
        }
        return true;
    }
    return false;
}

bool resource_read(gft_load *load, const char *path, gft_bytes *bytes, gft_name *found,
                   gft_error *error) {
    resource_task *task = resource_task_of(load);
    if (task->from_package && read_from_package(load, path, bytes, found)) {
        return true;
    }
    resource_paths places = {0};
    resource_file_info seen = {0};
    gft_error cause;
    bool read = resource_search(task->origin, path, &places, error);
    if (read && !read_and_note(task, &places, bytes, &seen, &cause)) {
        read = gft_fail(error, "cannot read %s: %s", path, cause.message);
    }
    if (read) {
        gft_array_last(&task->sources.files_read).asked_as = gft_names->intern(path);
    }
    if (read && found) {
        *found = gft_names->intern(resource_display_path(&task->origin, gft_name_text(seen.file)));
    }
    gft_array_free(&places.list);
    return read;
}

size_t resource_peek(gft_load *load, const char *path, uint8_t *bytes, size_t capacity) {
    const resource_task *task = resource_task_of(load);
    gft_bytes file = {0};
    if (task->from_package && read_from_package(load, path, &file, NULL)) {
        const size_t size = file.size < capacity ? file.size : capacity;
        memcpy(bytes, file.data, size);
        return size;
    }
    resource_paths places = {0};
    const gft_name found = resource_search(task->origin, path, &places, NULL)
                               ? resource_locate(&places, 0).file
                               : (gft_name){0};
    gft_array_free(&places.list);
    return found.text ? gft_platform->read_head(found.text, bytes, capacity) : 0;
}
