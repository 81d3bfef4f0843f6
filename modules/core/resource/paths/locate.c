// Finds a file that is not exactly where its path says: one with its accents in another form, one
// in another letter case, or one that has been renamed. What it learns of the folders is kept in an
// index until a file changes, so that many files that go missing together share one search. Any
// thread.
#include "paths.h"

#include <graft/path.h>

enum { MAX_FOLDER_DEPTH = 16, MAX_NAMES_SEARCHED = 500000 };

static uint64_t folded_hash(const char *path) {
    return resource_hash_part(path, true);
}

void resource_clear_folder_index(void) {
    gft_map_free(&cache->folder_index.known);
    gft_array_free(&cache->folder_index.paths);
}

// The lock is held while the disk is searched, so that other loads wait for the result.
static void lock_index(uint64_t as_of) {
    resource_folder_index *folder_index = &cache->folder_index;
    gft_platform->lock(folder_index->lock);
    if (as_of > folder_index->as_of) {
        resource_clear_folder_index();
        folder_index->as_of = as_of;
    }
}

typedef struct listing {
    uint64_t key; // of the folder
    bool complete;
} listing;

static void note_name(const char *name, void *context) {
    listing *folder = context;
    folder->complete &= gft_map_put(&cache->folder_index.known,
                                    gft_hash_add(folder->key, folded_hash(name))) != NULL;
}

// False only if the folder surely has no entry that is the first part of `path` but for letter
// case.
static bool index_may_have(uint64_t as_of, const char *folder, const char *path) {
    resource_folder_index *folder_index = &cache->folder_index;
    listing names = {gft_hash_text(folder), true};
    lock_index(as_of);
    if (!gft_map_get(&folder_index->known, names.key)) {
        gft_platform->list_folder(folder, note_name, &names);
        names.complete = names.complete && gft_map_put(&folder_index->known, names.key);
    }
    const bool found =
        gft_map_get(&folder_index->known, gft_hash_add(names.key, folded_hash(path))) != NULL;
    gft_platform->unlock(folder_index->lock);
    return found || !names.complete;
}

typedef struct walk {
    const char *ending; // an extension with its dot, or else a whole name
    uint64_t key;       // of the root and the ending
    const char *folder;
    uint32_t depth;
    uint32_t names;
    bool complete; // false if memory ran out
} walk;

static void walk_folder(walk *w, const char *folder);

// Of several names for one file, the first is kept.
static bool note_file(uint64_t key, const char *path) {
    resource_folder_index *folder_index = &cache->folder_index;
    const uint32_t offset = folder_index->paths.count;
    const size_t size = strlen(path) + 1;
    if (gft_map_get(&folder_index->known, key)) {
        return true;
    }
    uint32_t *place = gft_array_resize(&folder_index->paths, offset + size)
                          ? gft_map_put(&folder_index->known, key)
                          : NULL;
    if (place) {
        memcpy(folder_index->paths.items + offset, path, size);
        *place = offset;
    }
    return place != NULL;
}

// An editor that saves by renaming gives the old file a hidden name or another extension, so such
// a file is never taken for the new home.
static void visit_entry(const char *name, void *context) {
    walk *w = context;
    gft_path path;
    if (name[0] == '.' || ++w->names > MAX_NAMES_SEARCHED ||
        !gft_path_join(&path, w->folder, name)) {
        return;
    }
    const bool is_like =
        w->ending[0] == '.' ? gft_path_ends_with(name, w->ending) : strcmp(name, w->ending) == 0;
    const uint64_t fingerprint = is_like ? gft_platform->fingerprint(path.text) : 0;
    if (fingerprint) {
        w->complete &= note_file(gft_hash_add(w->key, fingerprint), path.text);
    } else {
        walk_folder(w, path.text);
    }
}

static void walk_folder(walk *w, const char *folder) {
    if (w->depth < MAX_FOLDER_DEPTH) {
        const char *outer = w->folder;
        w->folder = folder;
        w->depth++;
        gft_platform->list_folder(folder, visit_entry, w);
        w->depth--;
        w->folder = outer;
    }
}

// The file below `root` that has the fingerprint and the extension of the one that was seen, or its
// name if it had no extension. Empty if there is none.
static gft_name index_find(uint64_t as_of, const char *root, resource_file_info seen) {
    resource_folder_index *folder_index = &cache->folder_index;
    const char *name = gft_path_name(seen.file.text);
    const char *dot = strrchr(name, '.');
    walk w = {.ending = dot ? dot : name, .complete = true};
    w.key = gft_hash_add(gft_hash_text(w.ending), gft_hash_text(root));
    lock_index(as_of);
    if (!gft_map_get(&folder_index->known, w.key)) {
        walk_folder(&w, root);
        if (w.complete) {
            (void)gft_map_put(&folder_index->known,
                              w.key); // without it, the next search walks again
        }
    }
    const uint32_t *offset =
        gft_map_get(&folder_index->known, gft_hash_add(w.key, seen.fingerprint));
    const gft_name found =
        offset ? gft_names->intern((const char *)folder_index->paths.items + *offset)
               : (gft_name){0};
    gft_platform->unlock(folder_index->lock);
    return found;
}

typedef struct spelling_search {
    const char *folder;
    const char *rest;
    bool wrong_case; // on the way to `folder`
    resource_location *location;
} spelling_search;

// A file that differs only in the form of its accents has the same name, and so comes first.
static void note_match(resource_location *location, const char *path, bool wrong_case) {
    if (!location->file.text || (location->wrong_case && !wrong_case)) {
        *location = (resource_location){.file = gft_names->intern(path), .wrong_case = wrong_case};
    } else if (location->wrong_case == wrong_case) {
        location->ambiguous = gft_names->intern(path);
    }
}

static void try_name(const char *name, void *context) {
    const spelling_search *search = context;
    gft_path path;
    if (folded_hash(search->rest) != folded_hash(name) ||
        !gft_path_join(&path, search->folder, name)) {
        return;
    }
    const bool wrong_case = search->wrong_case || resource_hash_part(search->rest, false) !=
                                                      resource_hash_part(name, false);
    const char *slash = strchr(search->rest, '/');
    if (slash && slash[1]) {
        gft_platform->list_folder(
            path.text, try_name,
            &(spelling_search){path.text, slash + 1, wrong_case, search->location});
    } else {
        note_match(search->location, path.text, wrong_case);
    }
}

// Finds the deepest folder of `place` that is spelt right, and returns the rest, or NULL.
static const char *split_at_missing(const char *place, gft_path *folder) {
    bool climbed = gft_path_join(folder, place, "..");
    while (climbed && folder->text[gft_path_root(folder->text)] &&
           gft_platform->entry_kind(folder->text) == GFT_ENTRY_MISSING) {
        climbed = gft_path_join(folder, folder->text, "..");
    }
    return climbed ? gft_path_below(folder->text, place) : NULL;
}

static void try_other_spellings(const char *place, uint64_t as_of, resource_location *location) {
    gft_path folder;
    const char *rest = split_at_missing(place, &folder);
    if (rest && (!as_of || index_may_have(as_of, folder.text, rest))) {
        gft_platform->list_folder(folder.text, try_name,
                                  &(spelling_search){folder.text, rest, false, location});
    }
}

gft_name resource_respell(gft_name place, resource_accents accents) {
    gft_path folder, respelt, path;
    resource_normalize(&respelt, place.text, strlen(place.text), accents);
    const char *rest =
        strcmp(respelt.text, place.text) != 0 ? split_at_missing(place.text, &folder) : NULL;
    if (!rest) {
        return (gft_name){0};
    }
    resource_normalize(&respelt, rest, strlen(rest), accents);
    return strcmp(respelt.text, rest) != 0 && gft_path_join(&path, folder.text, respelt.text)
               ? gft_names->intern(path.text)
               : (gft_name){0};
}

resource_location resource_locate(const resource_paths *places, uint64_t as_of) {
    resource_location location = {0};
    if (resource_is_in_memory(places->list.items[0].text)) {
        return location;
    }
    for (uint32_t i = 0; !location.file.text && i < places->list.count; i++) {
        if (gft_platform->entry_kind(places->list.items[i].text) != GFT_ENTRY_MISSING) {
            location.file = places->list.items[i];
        }
    }
    for (uint32_t i = 0; !location.file.text && i < places->list.count; i++) {
        try_other_spellings(places->list.items[i].text, as_of, &location);
    }
    return location;
}

void resource_explain_case(const resource_origin *origin, const char *asked, gft_name file,
                           gft_error *warning) {
    gft_fail(warning, "the path \"%s\" is in the wrong letter case; the file is %s", asked,
             resource_display_path(origin, file.text));
}

gft_name resource_real_file(gft_name file) {
    gft_path real;
    return gft_platform->real_path(&real, file.text) ? gft_names->intern(real.text) : file;
}

gft_name resource_locate_renamed(const resource_origin *origin, resource_file_info seen,
                                 uint64_t as_of) {
    if (gft_platform->entry_kind(seen.file.text) == GFT_ENTRY_FILE) {
        return seen.file;
    }
    gft_name found = {0};
    for (uint32_t i = 0; !found.text && resource_content_folder(origin, i); i++) {
        found = index_find(as_of, resource_content_folder(origin, i), seen);
    }
    return found.text || !origin->own_folder.text
               ? found
               : index_find(as_of, origin->own_folder.text, seen);
}
