// Finds modules' libraries.
#include "sets/search.h"

#include "install/paths.h"
#include "platform/library.h"

static GFT_ARRAY(gft_redirect) redirects;
static bool have_moved;

bool redirect_libraries(const gft_redirect *given, uint32_t count) {
    const size_t size = count * sizeof *given;
    if (count == redirects.count && (!count || memcmp(given, redirects.items, size) == 0)) {
        return true;
    }
    have_moved = true;
    if (!count) {
        gft_array_free(&redirects);
    } else if (gft_array_resize(&redirects, count)) {
        memcpy(redirects.items, given, size);
    }
    return redirects.count == count;
}

bool libraries_have_moved(void) {
    const bool moved = have_moved;
    have_moved = false;
    return moved;
}

// A set may name the very folder that is built, which may lie within the one that it stands for.
static gft_name redirected(gft_name path) {
    if (!path.text || gft_path_below(gft_name_text(install_paths()->modules), path.text)) {
        return path;
    }
    const gft_redirect *closest = NULL;
    for (const gft_redirect *r = redirects.items; r && r < redirects.items + redirects.count; r++) {
        if (gft_path_below(r->to.text, path.text) && !gft_path_below(r->to.text, r->from.text)) {
            return path;
        }
        if (gft_path_below(r->from.text, path.text) &&
            (!closest || strlen(r->from.text) > strlen(closest->from.text))) {
            closest = r;
        }
    }
    return closest ? path_name(closest->to.text, gft_path_below(closest->from.text, path.text))
                   : path;
}

gft_name library_candidate(const module_set *set, const set_entry *entry, uint32_t index) {
    if (entry->path.text || index >= set->module_folders.count) {
        return index == 0 ? redirected(entry->path) : (gft_name){0};
    }
    char file_name[272];
    (void)snprintf(file_name, sizeof file_name, "%s" OS_LIBRARY_SUFFIX, entry->name.text);
    return redirected(path_name(set->module_folders.items[index].text, file_name));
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
    const char *hint = hint_among(&spelling, &known);
    if (entry->path.text) {
        gft_fail(error, "there is no library at %s", gft_name_text(redirected(entry->path)));
    } else if (hint[0]) {
        gft_fail(error, "there is no module \"%s\"%s", entry->name.text, hint);
    } else {
        gft_fail(error, "there is no module \"%s\": %s" OS_LIBRARY_SUFFIX " is not in %s",
                 entry->name.text, entry->name.text, folders.message);
    }
    gft_json->locate(entry->document, entry->node, error);
    return (gft_name){0};
}
