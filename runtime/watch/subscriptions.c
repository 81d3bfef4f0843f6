// Maps the system's hints to watched files.
#include "watch/subscriptions.h"

#include "platform/files.h"

#include <graft/map.h>

enum { MOST_LINKS = 16 };

static GFT_MAP(gft_name) entries; // by folder and name: the file, or the empty name for a rescan
static GFT_MAP(int) folders;      // by path and depth of watching: what os_notify_add gave
static GFT_MAP(gft_name) trees;   // by what os_notify_add gave
static bool exhausted;

static uint64_t entry_key(int folder, const char *name) {
    return gft_hash_add(os_notify_name_key(name), (uint64_t)folder);
}

static void add_entry(const char *path, gft_name file, int links);

// The folders above come first, so that a change between the two steps is not missed.
static int watch_folder(const char *path, bool writes, int links) {
    const uint64_t key = gft_hash_add(gft_hash_text(path), writes);
    const int *known = gft_map_get(&folders, key);
    if (known) {
        return *known;
    }
    add_entry(path, (gft_name){0}, links);
    const int folder = os_notify_add(path, writes);
    int *slot = gft_map_put(&folders, key);
    if (slot) {
        *slot = folder;
    }
    exhausted = exhausted || folder == OS_NOTIFY_EXHAUSTED;
    return folder;
}

static void add_entry(const char *path, gft_name file, int links) {
    gft_path other;
    if (!path[gft_path_root(path)] || !gft_path_root(path) || !gft_path_join(&other, path, "..")) {
        return;
    }
    const int folder = watch_folder(other.text, file.text != NULL, links);
    if (folder >= 0) {
        const uint64_t key = entry_key(folder, gft_path_name(path));
        const gft_name *taken = gft_map_get(&entries, key);
        const bool contested = taken && taken->text != file.text;
        gft_name *slot = gft_map_put(&entries, key);
        if (slot) {
            *slot = contested ? (gft_name){0} : file;
        }
        exhausted = exhausted || !slot;
    }
    if (links < MOST_LINKS && os_link_target(&other, path)) {
        add_entry(other.text, file, links + 1);
    }
}

void subscriptions_add_file(gft_name path) {
    add_entry(path.text, path, 0);
}

void subscriptions_add_tree(gft_name path) {
    const int folder = watch_folder(path.text, true, 0);
    gft_name *slot = folder >= 0 ? gft_map_put(&trees, (uint64_t)folder) : NULL;
    if (slot) {
        *slot = path;
    }
}

void subscriptions_add_root(const char *path) {
    watch_folder(path, true, 0);
}

subscription_match subscriptions_match(const os_hint *hint) {
    if (hint->kind == OS_HINT_OVERFLOW) {
        return (subscription_match){.needs_rescan = true};
    }
    const gft_name *file = gft_map_get(&entries, entry_key(hint->folder, hint->name));
    const gft_name *tree = gft_map_get(&trees, (uint64_t)hint->folder);
    if (file) {
        return (subscription_match){.file = *file, .needs_rescan = !file->text};
    }
    return (subscription_match){.tree = tree ? *tree : (gft_name){0}};
}

bool subscriptions_exhausted(void) {
    return exhausted;
}

void subscriptions_clear(void) {
    gft_map_free(&entries);
    gft_map_free(&folders);
    gft_map_free(&trees);
}

void subscriptions_close(void) {
    subscriptions_clear();
    os_notify_close();
    exhausted = false;
}
