// Lists the files of the content folders, for a user to choose among.
#include "state.h"

enum { MAX_ENTRIES = 100000, MAX_DEPTH = 16 };

typedef struct walk {
    gft_path path; // of the folder that is being listed
    size_t root;   // the length of its content folder's path
    uint32_t depth;
    uint32_t entries;
    GFT_MAP(bool) listed; // by path: an earlier folder's file hides a later one's
} walk;

static bool is_build_tree(const char *folder) {
    gft_path cache;
    return gft_path_join(&cache, folder, "CMakeCache.txt") &&
           gft_platform->entry_kind(cache.text) == GFT_ENTRY_FILE;
}

static void add_file(walk *w) {
    const char *path = w->path.text + w->root + 1;
    const gft_content_file file = {gft_names->intern(path), gft_resource->type_of_path(path)};
    if (file.type && !gft_map_get(&w->listed, gft_name_key(file.path)) &&
        gft_map_put(&w->listed, gft_name_key(file.path))) {
        (void)gft_array_push(&inspect->content, file);
    }
}

static void visit(const char *name, void *context) {
    walk *w = context;
    const size_t length = strlen(w->path.text);
    if (name[0] == '.' || ++w->entries > MAX_ENTRIES ||
        !gft_path_join(&w->path, w->path.text, name)) {
        return;
    }
    if (gft_platform->entry_kind(w->path.text) != GFT_ENTRY_FOLDER) {
        add_file(w);
    } else if (w->depth < MAX_DEPTH && !is_build_tree(w->path.text)) {
        const gft_path folder = w->path;
        w->depth++;
        gft_platform->list_folder(folder.text, visit, w);
        w->depth--;
    }
    w->path.text[length] = '\0';
}

uint32_t inspect_content(bool afresh, const gft_content_file **files) {
    if (gft_resource && (afresh || !inspect->has_listed_content)) {
        inspect->has_listed_content = true;
        inspect->content.count = 0;
        walk w = {0};
        const char *folder;
        for (uint32_t i = 0; (folder = gft_host->content_folder(i)) != NULL; i++) {
            (void)snprintf(w.path.text, sizeof w.path.text, "%s", folder);
            w.root = strlen(w.path.text);
            gft_platform->list_folder(folder, visit, &w);
        }
        gft_map_free(&w.listed);
    }
    *files = inspect->content.items;
    return inspect->content.count;
}
