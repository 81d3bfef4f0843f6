// Reads the file that a path stands for, wherever that has turned out to be.
#include "loading.h"

#include <graft/watch.h>

static bool read_watched(resource_run *run, gft_name path, gft_file *file, gft_error *error) {
    return gft_array_push(&run->sources.watched, path)
               ? gft_watch->read_file(path.text, run->load.scratch, file, error)
               : gft_fail(error, "out of memory");
}

void resource_watch_also(resource_run *run, gft_name file) {
    gft_file unused = {0};
    gft_error ignored;
    if (read_watched(run, file, &unused, &ignored)) {
        gft_file_free(&unused);
    }
}

static bool has_real_content(gft_bytes bytes, gft_error *error) {
    static const char pointer[] = "version https://git-lfs.github.com/spec/";
    return bytes.size < strlen(pointer) || memcmp(bytes.data, pointer, strlen(pointer)) != 0 ||
           gft_fail(error, "it is a Git LFS pointer, not the file itself; run `git lfs pull`");
}

static bool read_at(resource_run *run, gft_name place, gft_bytes *bytes, resource_sighting *seen,
                    gft_error *error) {
    const uint64_t fingerprint = gft_platform->fingerprint(place.text);
    gft_file file = {0};
    if (!read_watched(run, place, &file, error)) {
        return false;
    }
    *bytes = gft_file_bytes(file);
    seen->file = place;
    seen->fingerprint = fingerprint;
    return true;
}

// For a file that is in none of its places. Empty, with an error, if it is nowhere else either.
static gft_name look_further(resource_run *run, const resource_paths *places,
                             const resource_sighting *seen, gft_error *error) {
    const resource_origin *origin = &run->origin;
    const char *asked = resource_shown_path(origin, seen->asked.text);
    const resource_location location =
        resource_locate(places, seen->file.text ? run->changes_seen : 0);
    gft_error notice;
    if (location.rival.text) {
        gft_fail(error, "it could be %s or %s, which differ only in letter case; spell it as one",
                 location.file.text, location.rival.text);
        return (gft_name){0};
    }
    if (location.miscased) {
        resource_explain_case(origin, asked, location.file, &notice);
        resource_warn(&run->load, notice.message);
    }
    if (location.file.text || !seen->file.text) {
        return location.file;
    }
    const gft_name renamed = resource_locate_renamed(origin, *seen, run->changes_seen);
    if (renamed.text) {
        gft_fail(&notice, "%s has been renamed to %s; the old name works until the run ends", asked,
                 resource_shown_path(origin, renamed.text));
        resource_warn(&run->load, notice.message);
    }
    return renamed;
}

// The places that are passed over are watched as well, so that a nearer file takes over.
static bool read_first(resource_run *run, const resource_paths *places, gft_bytes *bytes,
                       resource_sighting *seen, gft_error *error) {
    gft_error looked = {""};
    for (uint32_t i = 0; i < places->list.count; i++) {
        const gft_name place = places->list.items[i];
        if (read_at(run, place, bytes, seen, error)) {
            return true;
        }
        if (gft_platform->entry_kind(place.text) != GFT_ENTRY_MISSING) {
            return false;
        }
        gft_fail(&looked, "%s%s%s", looked.message, i ? " and " : "", place.text);
    }
    gft_fail(error, "there is no such file; looked for %s", looked.message);
    const gft_name elsewhere = look_further(run, places, seen, error);
    if (!elsewhere.text && seen->file.text) {
        resource_watch_also(run, seen->file);
    }
    return elsewhere.text && read_at(run, elsewhere, bytes, seen, error);
}

// A file that has gone keeps its last sighting.
static bool read_and_note(resource_run *run, const resource_paths *places, gft_bytes *bytes,
                          resource_sighting *seen, gft_error *error) {
    *seen = (resource_sighting){.asked = places->list.items[0]};
    for (uint32_t i = 0; i < run->earlier.count; i++) {
        if (run->earlier.items[i].asked.text == seen->asked.text) {
            *seen = run->earlier.items[i];
        }
    }
    const bool read = read_first(run, places, bytes, seen, error);
    if (seen->file.text && !gft_array_push(&run->sources.sightings, *seen)) {
        return gft_fail(error, "out of memory");
    }
    return read && has_real_content(*bytes, error);
}

void resource_read_own_file(void *data) {
    resource_run *run = data;
    gft_load *load = &run->load;
    if (run->borrows) {
        resource_copy_bytes(run, load->bytes);
    } else if (!run->origin.file) {
        run->failed = !gft_fail(&load->error, "no module has created it");
    } else if (!resource_cancelled(load)) {
        run->failed = !read_and_note(run, &run->places, &load->bytes, &run->own, &load->error);
        if (load->bytes.data) {
            run->origin.file = run->own.file.text;
            run->real_file = resource_real_file(run->own.file);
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
    resource_run *run = resource_run_of(load);
    if (run->from_package && read_from_package(load, path, bytes, found)) {
        return true;
    }
    resource_paths places = {0};
    resource_sighting seen = {0};
    gft_error cause;
    bool read = resource_search(run->origin, path, &places, error);
    if (read && !read_and_note(run, &places, bytes, &seen, &cause)) {
        read = gft_fail(error, "cannot read %s: %s", path, cause.message);
    }
    if (read) {
        gft_array_last(&run->sources.sightings).spelling = gft_names->intern(path);
    }
    if (read && found) {
        *found = gft_names->intern(resource_shown_path(&run->origin, gft_name_text(seen.file)));
    }
    gft_array_free(&places.list);
    return read;
}
