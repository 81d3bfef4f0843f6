// Looks through folders for a file that is not exactly where its path says.
#include "locate.h"

#include "survey.h"

// The rest of `path` if its first part is `name` but for case; otherwise NULL.
static const char *after_part(const char *path, const char *name) {
    const char *end = path + strcspn(path, "/");
    return resource_folded_hash(path) == resource_folded_hash(name) ? end + (*end == '/') : NULL;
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
static void try_other_cases(const char *place, uint64_t as_of, resource_location *location) {
    gft_path folder;
    bool climbed = gft_path_join(&folder, place, "..");
    while (climbed && folder.text[gft_path_root(folder.text)] &&
           gft_platform->entry_kind(folder.text) == GFT_ENTRY_MISSING) {
        climbed = gft_path_join(&folder, folder.text, "..");
    }
    const char *rest = climbed ? gft_path_below(folder.text, place) : NULL;
    if (rest && (!as_of || resource_survey_may_have(as_of, folder.text, rest))) {
        gft_platform->list_folder(folder.text, try_name,
                                  &(case_search){folder.text, rest, location});
    }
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
        try_other_cases(places->list.items[i].text, as_of, &location);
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

gft_name resource_locate_renamed(const resource_origin *origin, resource_sighting seen,
                                 uint64_t as_of) {
    if (gft_platform->entry_kind(seen.file.text) == GFT_ENTRY_FILE) {
        return seen.file;
    }
    gft_name found = {0};
    for (uint32_t i = 0; !found.text && resource_content_folder(origin, i); i++) {
        found = resource_survey_find(as_of, resource_content_folder(origin, i), seen);
    }
    return found.text || !origin->own_folder.text
               ? found
               : resource_survey_find(as_of, origin->own_folder.text, seen);
}
