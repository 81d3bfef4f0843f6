// Finds set files by name.
#include "sets/set_search.h"

#include "install/paths.h"
#include "platform/files.h"
#include "platform/system.h"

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

const char *hint_among(gft_spelling *spelling, name_list *known) {
    for (uint32_t i = 0; i < known->count; i++) {
        gft_names->consider(spelling, known->items[i].text);
    }
    gft_array_free(known);
    return gft_names->hint(spelling);
}

bool is_file(gft_name path) {
    return path.text && os_file_status(path.text).kind == GFT_ENTRY_FILE;
}

bool is_same_file(gft_name a, gft_name b) {
    gft_path real_a, real_b;
    return a.text == b.text || (os_real_path(&real_a, a.text) && os_real_path(&real_b, b.text) &&
                                strcmp(real_a.text, real_b.text) == 0);
}

static gft_name set_in(const char *folder, const char *name) {
    return path_name(gft_name_text(path_name(folder, name)), "graft.json");
}

// Where modules are installed: the folders of GRAFT_PATH, and then Graft's own.
static name_list package_folders(void) {
    name_list folders = {0};
    gft_path list;
    for (char *next = os_variable(&list, "GRAFT_PATH") ? list.text : NULL; next && *next;) {
        const size_t length = strcspn(next, OS_PATH_SEPARATOR);
        gft_path given, folder;
        (void)snprintf(given.text, sizeof given.text, "%.*s", (int)length, next);
        if (length && os_absolute_path(&folder, given.text)) {
            name_list_add(&folders, gft_names->intern(folder.text));
        }
        next += length + (next[length] != '\0');
    }
    name_list_add(&folders, install_paths()->packages);
    return folders;
}

static gft_name find_package(const char *name) {
    name_list folders = package_folders();
    gft_name found = {0};
    for (uint32_t i = 0; !found.text && i < folders.count; i++) {
        const gft_name candidate = set_in(folders.items[i].text, name);
        found = is_file(candidate) ? candidate : found;
    }
    gft_array_free(&folders);
    return found;
}

// Adds what is a set in the folder, each with `prefix` before it.
static void list_sets_in(const char *folder, const char *prefix, name_list *known) {
    name_list names = {0};
    list_stems(folder, "", &names);
    for (uint32_t i = 0; i < names.count; i++) {
        gft_path spelt;
        const char *name = names.items[i].text;
        if ((gft_path_ends_with(name, ".json") || is_file(set_in(folder, name))) &&
            snprintf(spelt.text, sizeof spelt.text, "%s%s", prefix, name) > 0) {
            name_list_add(known, gft_names->intern(spelt.text));
        }
    }
    gft_array_free(&names);
}

static const char *hint_for_set(gft_spelling *spelling, gft_name given) {
    name_list known = {0}, packages = package_folders();
    gft_path prefix;
    const char *name = spelling->wanted;
    (void)snprintf(prefix.text, sizeof prefix.text, "%.*s", (int)(gft_path_name(name) - name),
                   name);
    list_stems(install_paths()->sets.text, ".json", &known);
    list_sets_in(gft_name_text(path_name(gft_name_text(given), "..")), prefix.text, &known);
    for (uint32_t i = 0; i < packages.count; i++) {
        list_sets_in(packages.items[i].text, "", &known);
    }
    gft_array_free(&packages);
    return hint_among(spelling, &known);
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
    const gft_name package = strpbrk(name, "./\\:") ? (gft_name){0} : find_package(name);
    if (package.text) {
        return package;
    }
    gft_spelling spelling = {.wanted = name};
    const char *hint = hint_for_set(&spelling, given);
    if (install_paths()->bundle.text && is_built_in) {
        gft_fail(error,
                 "this bundle was made without the modules of \"%s\"; to have them, bundle a set "
                 "that lists them all",
                 name + prefix);
    } else if (given.text && os_file_status(given.text).kind == GFT_ENTRY_FOLDER) {
        gft_fail(error, "the folder %s holds no graft.json", given.text);
    } else {
        gft_fail(error, "\"%s\" is neither a set file, a folder nor a built-in or installed set%s",
                 name, hint[0] ? hint : "; `graft list` names the built-in ones");
    }
    return (gft_name){0};
}
