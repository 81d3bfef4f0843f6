// Finds the entry that a path already has, or adds one.
#include "requests.h"

gft_handle resource_find_any(const gft_type *type, uint64_t key) {
    for (uint32_t i = 0; !type && i < resource_loaders().count; i++) {
        const gft_type *served = resource_loader_at(resource_loaders().items[i])->type;
        const gft_handle handle = resource_find(served, key);
        const resource_entry *entry = resource_even_if_dormant(handle);
        if (entry && (entry->current.data || !entry->lacks_loader)) {
            return handle;
        }
    }
    const gft_handle handle = resource_find(type, key);
    // A file that was asked for with no type, and is yet to be read, takes this one.
    const gft_handle untyped = gft_is_null(handle) ? resource_find(NULL, key) : (gft_handle){0};
    if (!gft_is_null(untyped) &&
        resource_outcome_of(resource_entry_of(untyped)).state == GFT_RESOURCE_LOADING) {
        resource_set_type(untyped, type);
        return untyped;
    }
    return handle;
}

bool resource_ask_afresh(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    const bool is_only_named = entry->state == GFT_RESOURCE_LOADING && !entry->queued &&
                               !entry->task && !entry->lacks_loader && gft_is_null(entry->outer);
    const bool is_afresh =
        entry->dormant || is_only_named || (entry->unasked && resource_set_aside(handle));
    entry->unasked = false;
    if (is_afresh) {
        resource_wake(handle);
        entry->trigger = RESOURCE_FIRST_REQUEST;
    }
    if (is_afresh && resource_is_in_memory(entry->file.text)) {
        entry->kept = (resource_outcome){0};
    }
    return is_afresh;
}

static uint64_t key_of_places(const resource_paths *places) {
    return resource_key_of(places->list.items, places->list.count);
}

static bool is_among(const resource_paths *places, gft_name file) {
    bool found = false;
    for (uint32_t i = 0; i < places->list.count; i++) {
        found |= places->list.items[i].text == file.text;
    }
    return found;
}

// Once a renamed file is asked for by its new name, another file of the old name is not this one.
static void adopt_new_name(gft_handle handle, const resource_paths *places, gft_name file) {
    resource_entry *entry = resource_entry_of(handle);
    const bool has_moved = !is_among(&entry->places, entry->file) ||
                           gft_platform->entry_kind(entry->file.text) == GFT_ENTRY_MISSING;
    if (has_moved && is_among(places, file) &&
        gft_array_resize(&entry->places.list, places->list.count)) {
        memcpy(entry->places.list.items, places->list.items, places->list.count * sizeof(gft_name));
        cache->move_count++;
    }
}

static gft_handle find_present(const gft_type *type, const resource_paths *places, gft_name file,
                               gft_name real_file) {
    const gft_handle same = resource_find_any(type, resource_key_of(&real_file, 1));
    const gft_name known = gft_is_null(same) ? (gft_name){0} : resource_entry_of(same)->real_file;
    if (known.text == real_file.text) {
        adopt_new_name(same, places, file);
        return same;
    }
    // Its entry may not have seen yet that it has been renamed, or that it has appeared.
    const gft_handle moved = resource_find_any(type, gft_platform->fingerprint(file.text));
    if (!gft_is_null(moved) &&
        gft_platform->entry_kind(resource_entry_of(moved)->file.text) == GFT_ENTRY_MISSING) {
        adopt_new_name(moved, places, file);
        return moved;
    }
    const gft_handle awaiting = resource_find_any(type, key_of_places(places));
    return !gft_is_null(awaiting) && is_among(&resource_entry_of(awaiting)->places, file)
               ? awaiting
               : (gft_handle){0};
}

// The name that a deleted or renamed file had still leads to its entry. What is embedded has no
// file.
static gft_handle find_absent(const gft_type *type, const resource_paths *places) {
    gft_handle handle = resource_find_any(type, key_of_places(places));
    for (uint32_t i = 0; gft_is_null(handle) && i < places->list.count; i++) {
        const gft_handle former =
            resource_find_any(type, resource_key_of(&places->list.items[i], 1));
        const resource_entry *entry = gft_is_null(former) ? NULL : resource_entry_of(former);
        if (entry && (entry->current.data || (entry->task && entry->task->parent))) {
            handle = former;
        }
    }
    return handle;
}

static gft_handle add(const resource_origin *origin, const gft_type *type, const char *path,
                      const resource_paths *places, resource_file_info seen, gft_name real_file) {
    // A file that may yet appear in several places goes by the name it was asked for.
    const char *file = seen.file.text ? seen.file.text : places->list.items[0].text;
    const char *shown =
        seen.file.text || places->list.count == 1 ? resource_display_path(origin, file) : path;
    const gft_handle handle = resource_add(type, shown, places->list.items, places->list.count);
    if (!gft_is_null(handle)) {
        resource_entry_of(handle)->own_folder = resource_own_folder(*origin, path, file);
        if (real_file.text) {
            resource_set_file(handle, resource_entry_of(handle)->path, seen, real_file);
        }
    }
    return handle;
}

// Returns the file that the places lead to, or an empty name.
static gft_name identify(const resource_origin *origin, const gft_type *type, const char *path,
                         const resource_paths *places, resource_identity *identity) {
    const resource_location location = resource_locate(places, 0);
    const gft_name file = location.ambiguous.text ? (gft_name){0} : location.file;
    const gft_name real_file = file.text ? resource_real_file(file) : file;
    const uint64_t path_key = key_of_places(places);
    identity->handle =
        real_file.text ? find_present(type, places, file, real_file) : find_absent(type, places);
    identity->is_new = gft_is_null(identity->handle);
    if (identity->is_new) {
        const resource_file_info seen = {
            .file = file, .fingerprint = file.text ? gft_platform->fingerprint(file.text) : 0};
        identity->handle = add(origin, type, path, places, seen, real_file);
        return file; // its own load warns of the case
    }
    const bool is_known = gft_same(resource_find_any(type, path_key), identity->handle);
    if (file.text && location.wrong_case && !is_known) {
        resource_explain_case(origin, path, file, &identity->warning);
    }
    resource_add_key(identity->handle, path_key);
    return file;
}

// A path in a file is not remembered here, since its holder keeps what it has used.
static bool look_up(const resource_origin *origin, const gft_type *type, const char *path,
                    resource_identity *identity, gft_error *error) {
    const uint64_t key = path && !origin->file ? resource_lookup_key(origin, type, path) : 0;
    identity->handle = key ? resource_recall_lookup(key, type) : (gft_handle){0};
    if (!gft_is_null(identity->handle)) {
        return true;
    }
    resource_paths places = {0};
    const bool allowed = resource_search(*origin, path, &places, error);
    const gft_name file = allowed ? identify(origin, type, path, &places, identity) : (gft_name){0};
    if (key && !gft_is_null(identity->handle)) {
        resource_remember_lookup(key, identity->handle, &places, file);
    }
    gft_array_free(&places.list);
    return allowed && (!gft_is_null(identity->handle) || gft_fail(error, "out of memory"));
}

bool resource_identify(resource_origin origin, const gft_type *type, const char *path,
                       resource_identity *identity, gft_error *error) {
    identity->handle = (gft_handle){0};
    identity->is_new = false;
    identity->warning.message[0] = '\0';
    gft_path mounted, named;
    // A mount may give out a copy of a file, for frames that are run again.
    if (path && origin.is_code && gft_frame->time()->resimulating && gft_path_root(path) &&
        resource_name_in_mount(path, named.text, sizeof named.text)) {
        path = named.text;
    }
    const gft_registration mount = resource_mount_named_in(path);
    if (!gft_is_null(mount)) {
        if (!resource_locate_in_mount(mount, path, &mounted, error)) {
            return false;
        }
        path = mounted.text;
        origin.is_code = true;
    }
    if (!look_up(&origin, type, path, identity, error)) {
        return false;
    }
    identity->is_new |= resource_ask_afresh(identity->handle);
    return true;
}
