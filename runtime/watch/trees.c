// Walks a tree of sources, leaving out what nobody edits.
#include "watch/trees.h"

#include "platform/files.h"

#include <graft/map.h>

typedef GFT_MAP(bool) identity_set;

typedef struct walk {
    const char *folder;
    identity_set *visited;
    void (*visit_folder)(gft_name path);
    void (*visit_file)(gft_name path);
} walk;

bool tree_ignores(const char *name) {
    static const char *const endings[] = {
        "~",    ".swp",  ".swo",      ".swx",         ".tmp",
        ".bak", ".orig", ".kate-swp", "___jb_tmp___", "___jb_old___"};
    for (size_t i = 0; i < GFT_COUNT(endings); i++) {
        if (gft_path_ends_with(name, endings[i])) {
            return true;
        }
    }
    // Vim tries whether a folder is writable with a file named 4913.
    return name[0] == '.' || name[0] == '#' || strcmp(name, "4913") == 0;
}

static bool is_build_tree(const char *folder) {
    gft_path marker;
    return gft_path_join(&marker, folder, "CMakeFiles") &&
           os_file_status(marker.text).kind == GFT_ENTRY_FOLDER;
}

static void visit_entry(const char *name, void *context);

static void walk_folder(walk w, const char *path, uint64_t identity) {
    const gft_name folder = gft_names->intern(path);
    if (folder.text && !gft_map_get(w.visited, identity) && gft_map_put(w.visited, identity)) {
        w.folder = folder.text;
        w.visit_folder(folder);
        os_list_folder(folder.text, visit_entry, &w);
    }
}

static void visit_entry(const char *name, void *context) {
    const walk *w = context;
    gft_path path;
    if (tree_ignores(name) || !gft_path_join(&path, w->folder, name)) {
        return;
    }
    const os_status status = os_file_status(path.text);
    if (status.kind == GFT_ENTRY_FILE) {
        w->visit_file(gft_names->intern(path.text));
    } else if (status.kind == GFT_ENTRY_FOLDER && !is_build_tree(path.text)) {
        walk_folder(*w, path.text, status.identity);
    }
}

void tree_walk(const char *root, void (*visit_folder)(gft_name path),
               void (*visit_file)(gft_name path)) {
    identity_set visited = {0};
    walk_folder((walk){root, &visited, visit_folder, visit_file}, root,
                os_file_status(root).identity);
    gft_map_free(&visited);
}
