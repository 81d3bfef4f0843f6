// Finds set files and libraries by name.
#include "sets/search.h"

#include "install/paths.h"
#include "platform/files.h"
#include "platform/library.h"

#include <graft/runtime.h>

typedef struct stem_search {
    const char *suffix;
    name_list *stems;
} stem_search;

static void add_stem(const char *name, void *context) {
    const stem_search *search = context;
    const size_t length = strlen(name);
    const size_t suffix = strlen(search->suffix);
    if (length > suffix && strcmp(name + length - suffix, search->suffix) == 0) {
        char stem[256];
        (void)snprintf(stem, sizeof stem, "%.*s", (int)(length - suffix), name);
        name_list_add(search->stems, gft_names->intern(stem));
    }
}

void list_stems(const char *folder, const char *suffix, name_list *stems) {
    os_list_folder(folder, add_stem, &(stem_search){suffix, stems});
}

static const char *nearest(gft_spelling *spelling, name_list *known) {
    for (uint32_t i = 0; i < known->count; i++) {
        gft_names->consider(spelling, known->items[i].text);
    }
    gft_array_free(known);
    return gft_names->hint(spelling);
}

static bool is_file(gft_name path) {
    return path.text && os_file_status(path.text).kind == GFT_ENTRY_FILE;
}

// What the user has beats a built-in set of the same name, unless that is the file that asks.
gft_name find_set(const char *folder, const char *name, gft_name asking, gft_error *error) {
    char file_name[256];
    const size_t prefix = strlen(GFT_BUILT_IN(""));
    const bool is_built_in = strncmp(name, GFT_BUILT_IN(""), prefix) == 0;
    (void)snprintf(file_name, sizeof file_name, "%s.json", is_built_in ? name + prefix : name);
    const gft_name given = path_name(folder, name);
    const gft_name candidates[] = {given, path_name(gft_name_text(given), "graft.json"),
                                   path_name(install_paths()->sets.text, file_name)};
    for (size_t i = 0; given.text && i < GFT_COUNT(candidates); i++) {
        const bool not_a_set = i == 0 && !strpbrk(name, "./\\") && is_file(candidates[2]);
        if (is_file(candidates[i]) && !not_a_set &&
            !(i == 1 && candidates[i].text == asking.text)) {
            return candidates[i];
        }
    }
    gft_spelling spelling = {.wanted = name};
    name_list built_in = {0};
    list_stems(install_paths()->sets.text, ".json", &built_in);
    const char *hint = nearest(&spelling, &built_in);
    if (install_paths()->bundle.text && is_built_in) {
        gft_fail(error,
                 "this bundle was made without the modules of \"%s\"; to have them, bundle a set "
                 "that lists them all",
                 name + prefix);
    } else if (given.text && os_file_status(given.text).kind == GFT_ENTRY_FOLDER) {
        gft_fail(error, "the folder %s holds no graft.json", given.text);
    } else {
        gft_fail(error, "\"%s\" is neither a set file, a folder nor a built-in set%s", name,
                 hint[0] ? hint : "; `graft list` names the built-in ones");
    }
    return (gft_name){0};
}

gft_name library_candidate(const module_set *set, const set_entry *entry, uint32_t index) {
    if (entry->path.text || index >= set->module_folders.count) {
        return index == 0 ? entry->path : (gft_name){0};
    }
    char file_name[272];
    (void)snprintf(file_name, sizeof file_name, "%s" OS_LIBRARY_SUFFIX, entry->name.text);
    return path_name(set->module_folders.items[index].text, file_name);
}

gft_name find_library(const module_set *set, const set_entry *entry, gft_error *error) {
    gft_name path;
    for (uint32_t i = 0; (path = library_candidate(set, entry, i)).text; i++) {
        if (is_file(path)) {
            return path;
        }
    }
    gft_error folders = {""};
    name_list known = {0};
    for (uint32_t i = 0; i < set->module_folders.count; i++) {
        list_stems(set->module_folders.items[i].text, OS_LIBRARY_SUFFIX, &known);
        gft_fail(&folders, "%s%s%s", folders.message, i ? ", " : "",
                 set->module_folders.items[i].text);
    }
    gft_spelling spelling = {.wanted = entry->name.text};
    const char *hint = nearest(&spelling, &known);
    if (entry->path.text) {
        gft_fail(error, "there is no library at %s", entry->path.text);
    } else if (hint[0]) {
        gft_fail(error, "there is no module \"%s\"%s", entry->name.text, hint);
    } else {
        gft_fail(error, "there is no module \"%s\": %s" OS_LIBRARY_SUFFIX " is not in %s",
                 entry->name.text, entry->name.text, folders.message);
    }
    gft_json->locate(entry->document, entry->node, error);
    return (gft_name){0};
}
