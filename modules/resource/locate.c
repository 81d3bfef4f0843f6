// Looks through folders for a file that is not exactly where its path says.
#include "locate.h"

enum { MAX_FOLDER_DEPTH = 16, MAX_NAMES_SEARCHED = 50000 };

// Takes one letter, and gives it in lower case if it is Latin, Greek or Cyrillic.
static uint32_t take_folded(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    const bool is_pair = (bytes[0] & 0xe0) == 0xc0 && (bytes[1] & 0xc0) == 0x80;
    *text += is_pair ? 2 : 1;
    if (!is_pair) {
        return bytes[0] >= 'A' && bytes[0] <= 'Z' ? bytes[0] + 32u
                                                  : bytes[0] | (bytes[0] & 128u) << 8;
    }
    const uint32_t point = (bytes[0] & 0x1fu) << 6 | (bytes[1] & 0x3fu);
    if ((point >= 0xc0 && point <= 0xde && point != 0xd7) || (point >= 0x391 && point <= 0x3ab) ||
        (point >= 0x410 && point <= 0x42f)) {
        return point + 32;
    }
    if ((point >= 0x139 && point <= 0x148) || (point >= 0x179 && point <= 0x17e)) {
        return point + (point & 1);
    }
    if (point >= 0x100 && point <= 0x177) {
        return point | 1;
    }
    return point >= 0x400 && point <= 0x40f ? point + 80 : point;
}

// The rest of `path` if its first part is `name` but for case; otherwise NULL.
static const char *after_part(const char *path, const char *name) {
    while (*name && *path && *path != '/') {
        if (take_folded(&name) != take_folded(&path)) {
            return NULL;
        }
    }
    return *name || (*path && *path != '/') ? NULL : path + (*path == '/');
}

typedef struct case_search {
    const char *folder;
    const char *rest;
    resource_location *location;
} case_search;

static void try_name(const char *name, void *context) {
    const case_search *search = context;
    const char *rest = after_part(search->rest, name);
    gft_path path;
    if (!rest || !gft_path_join(&path, search->folder, name)) {
        return;
    }
    resource_location *location = search->location;
    if (*rest) {
        gft_platform->list_folder(path.text, try_name, &(case_search){path.text, rest, location});
    } else {
        *(location->file.text ? &location->rival : &location->file) = gft_names->intern(path.text);
    }
}

// Begins at the deepest folder that is spelt right.
static void try_other_cases(const char *place, resource_location *location) {
    gft_path folder;
    bool climbed = gft_path_join(&folder, place, "..");
    while (climbed && folder.text[gft_path_root(folder.text)] &&
           gft_platform->entry_kind(folder.text) == GFT_ENTRY_MISSING) {
        climbed = gft_path_join(&folder, folder.text, "..");
    }
    const char *rest = climbed ? gft_path_below(folder.text, place) : NULL;
    if (rest) {
        gft_platform->list_folder(folder.text, try_name,
                                  &(case_search){folder.text, rest, location});
    }
}

resource_location resource_locate(const resource_paths *places) {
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
        try_other_cases(places->list.items[i].text, &location);
        location.miscased = location.file.text != NULL;
    }
    return location;
}

void resource_explain_case(const resource_origin *origin, const char *asked, gft_name file,
                           gft_error *warning) {
    gft_fail(warning, "the path \"%s\" is in the wrong letter case; the file is %s", asked,
             resource_shown_path(origin, file.text));
}

gft_name resource_real_file(gft_name file) {
    gft_path real;
    return gft_platform->real_path(&real, file.text) ? gft_names->intern(real.text) : file;
}

typedef struct rename_search {
    const char *name;
    const char *extension;
    uint64_t fingerprint;
    bool same_name; // the quick pass, for a file that has only moved
    const char *folder;
    uint32_t depth;
    uint32_t names;
    gft_name found;
} rename_search;

static void search_folder(rename_search *search, const char *folder);

// An editor that saves by renaming gives the old file a hidden name or another extension, so such
// a file is never taken for the new home.
static void try_renamed(const char *name, void *context) {
    rename_search *search = context;
    const bool is_like = *search->extension && gft_path_ends_with(name, search->extension);
    const bool is_namesake = strcmp(name, search->name) == 0;
    gft_path path;
    if (search->found.text || name[0] == '.' || (is_like && search->same_name && !is_namesake) ||
        ++search->names > MAX_NAMES_SEARCHED || !gft_path_join(&path, search->folder, name)) {
        return;
    }
    if (!is_like && !is_namesake) {
        search_folder(search, path.text);
    } else if (gft_platform->fingerprint(path.text) == search->fingerprint) {
        search->found = gft_names->intern(path.text);
    }
}

static void search_folder(rename_search *search, const char *folder) {
    if (folder && !search->found.text && search->depth < MAX_FOLDER_DEPTH) {
        const char *outer = search->folder;
        search->folder = folder;
        search->depth++;
        gft_platform->list_folder(folder, try_renamed, search);
        search->depth--;
        search->folder = outer;
    }
}

gft_name resource_locate_renamed(const resource_origin *origin, resource_sighting seen) {
    if (gft_platform->entry_kind(seen.file.text) == GFT_ENTRY_FILE) {
        return seen.file;
    }
    const char *name = gft_path_name(seen.file.text);
    const char *dot = strrchr(name, '.');
    rename_search search = {
        .name = name, .extension = dot ? dot : "", .fingerprint = seen.fingerprint};
    for (int pass = 0; pass < 2; pass++) {
        search.same_name = pass == 0;
        search.names = 0;
        for (uint32_t i = 0; resource_content_folder(origin, i); i++) {
            search_folder(&search, resource_content_folder(origin, i));
        }
        search_folder(&search, origin->own_folder.text);
    }
    return search.found;
}
