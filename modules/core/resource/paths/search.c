// Turns a path into the places where its file may be. It goes by the text alone, so a symbolic link
// in a content folder counts as inside wherever it points.
#include "paths.h"

#include <graft/path.h>

resource_origin resource_origin_in(gft_handle holder) {
    const resource_entry *entry = resource_at(holder);
    resource_origin origin = {.follow_outside = settings->follow_outside};
    if (entry && !resource_is_in_memory(entry->file.text)) {
        origin.file = entry->file.text;
        origin.own_folder = entry->own_folder;
    }
    return origin;
}

const char *resource_content_folder(const resource_origin *origin, uint32_t index) {
    return origin->folders ? origin->folders[index] : gft_host->content_folder(index);
}

const char *resource_display_path(const resource_origin *origin, const char *file) {
    for (uint32_t i = 0; resource_content_folder(origin, i); i++) {
        const char *below = gft_path_below(resource_content_folder(origin, i), file);
        if (below) {
            return below;
        }
    }
    return file;
}

static bool is_in_own_folder(resource_origin origin, const char *file) {
    return origin.own_folder.text && gft_path_below(origin.own_folder.text, file);
}

static bool is_allowed(resource_origin origin, const char *path, const char *file) {
    const bool trusted = gft_path_root(path) ? origin.is_code : origin.follow_outside;
    return trusted || resource_display_path(&origin, file) != file ||
           is_in_own_folder(origin, file);
}

gft_name resource_own_folder(resource_origin origin, const char *path, const char *file) {
    gft_path folder;
    if (origin.is_code && gft_path_root(path) && gft_path_join(&folder, file, "..")) {
        return gft_names->intern(folder.text);
    }
    return is_in_own_folder(origin, file) ? origin.own_folder : (gft_name){0};
}

static bool look_in(const char *folder, resource_origin origin, const char *path,
                    resource_paths *places, gft_error *error) {
    gft_path file;
    if (!gft_path_join(&file, folder, path)) {
        return gft_fail(error, "the path \"%.60s...\" is longer than %zu bytes", path,
                        sizeof file.text - 1);
    }
    if (!is_allowed(origin, path, file.text)) {
        return true;
    }
    const gft_name place = gft_names->intern(file.text);
    for (uint32_t i = 0; i < places->list.count; i++) {
        if (places->list.items[i].text == place.text) {
            return true;
        }
    }
    return (place.text && gft_array_push(&places->list, place)) || gft_fail(error, "out of memory");
}

bool resource_search(resource_origin origin, const char *path, resource_paths *places,
                     gft_error *error) {
    places->list.allocator = cache->heap;
    if (!path || !*path) {
        return gft_fail(error, "the path is empty");
    }
    if (resource_is_in_memory(path)) {
        const gft_name name = gft_names->intern(path);
        return (name.text && gft_array_push(&places->list, name)) ||
               gft_fail(error, "out of memory");
    }
    gft_path beside = {""};
    if (gft_path_root(path) || (origin.file && gft_path_join(&beside, origin.file, ".."))) {
        if (!look_in(beside.text, origin, path, places, error)) {
            return false;
        }
    }
    // A path that climbs is meant from its file: from a content folder it would mean another place.
    const bool climbs = origin.file && strncmp(path, "..", 2) == 0 && gft_path_is_slash(path[2]);
    for (uint32_t i = 0; !climbs && resource_content_folder(&origin, i); i++) {
        if (!look_in(resource_content_folder(&origin, i), origin, path, places, error)) {
            return false;
        }
    }
    return places->list.count > 0 ||
           gft_fail(error,
                    "the path \"%s\" leaves the content folders; move the file into one, or add "
                    "its folder to the set's \"content\"",
                    path);
}
