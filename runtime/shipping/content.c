// The bundle's content: the set's own folders whole, and of the built-in folder only the files that
// something in the bundle names.
#include "platform/files.h"
#include "sets/install.h"
#include "shipping/bundle.h"
#include "watch/trees.h"

enum { DEEPEST_FOLDER = 64, SHORTEST_PATH = 4 };

typedef struct walk walk;
struct walk {
    bundle *b;
    const char *root;
    const char *place;
    bool (*take)(const walk *w, const char *path);
    const walk *outer;
    const char *folder;
    uint64_t identity;
    int depth;
    bool ok;
};

static bool has(const char *folder, const char *name) {
    return os_file_status(gft_name_text(path_name(folder, name))).kind != GFT_ENTRY_MISSING;
}

// A set that names no content folder has its project's folder for one.
static bool is_the_projects(const char *name) {
    static const char *const endings[] = {".c",  ".h",   ".cc",  ".cpp", ".hpp",  ".o",
                                          ".so", ".dll", ".exe", ".pdb", ".cmake"};
    static const char *const names[] = {"CMakeLists.txt", "CMakePresets.json", "Makefile",
                                        "compile_commands.json", "graft.json"};
    bool found = false;
    for (size_t i = 0; i < GFT_COUNT(endings); i++) {
        found = found || gft_path_ends_with(name, endings[i]);
    }
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        found = found || strcmp(name, names[i]) == 0;
    }
    return found;
}

static bool is_content_folder(const walk *w, const char *path, uint64_t identity) {
    for (const walk *above = w; above; above = above->outer) {
        if (above->identity == identity) {
            return false; // a link that leads round in a circle
        }
    }
    return !has(path, "CMakeFiles") && !has(path, MANIFEST_FILE) && !has(path, STAGING_FOLDER);
}

static bool walk_folder(walk w);

static void visit_entry(const char *name, void *context) {
    walk *w = context;
    const gft_name path = path_name(w->folder, name);
    const os_status status = os_file_status(gft_name_text(path));
    if (!w->ok || tree_ignores(name)) {
        return;
    }
    if (status.kind == GFT_ENTRY_FILE && !is_the_projects(name)) {
        w->ok = w->take(w, path.text);
    } else if (status.kind == GFT_ENTRY_FOLDER &&
               is_content_folder(w, path.text, status.identity)) {
        walk inner = *w;
        inner.outer = w;
        inner.folder = path.text;
        w->ok = walk_folder(inner);
    }
}

static bool walk_folder(walk w) {
    w.identity = os_file_status(w.folder).identity;
    w.ok = true;
    if (++w.depth > DEEPEST_FOLDER) {
        return gft_fail(w.b->error, "%s lies more than %d folders deep", w.folder, DEEPEST_FOLDER);
    }
    return os_list_folder(w.folder, visit_entry, &w)
               ? w.ok
               : gft_fail(w.b->error, "cannot read the folder %s", w.folder);
}

static bool copy_file(bundle *b, const char *root, const char *file, const char *place) {
    gft_file content;
    if (!staging_read(b, gft_name_text(path_name(root, file)), &content)) {
        return false;
    }
    content_note_names(b, gft_file_bytes(content), file);
    const bool ok = staging_add(b, gft_name_text(path_name(place, file)), gft_file_bytes(content));
    gft_file_free(&content);
    return ok;
}

static bool take_own(const walk *w, const char *path) {
    return copy_file(w->b, w->root, gft_path_below(w->root, path), w->place);
}

bool content_add_folder(bundle *b, const char *folder, const char *place) {
    gft_path keeper;
    // A set's content folder must exist, and archives lose empty ones.
    return walk_folder((walk){
               .b = b, .root = folder, .place = place, .take = take_own, .folder = folder}) &&
           (has(b->staging.text, place) || (gft_path_join(&keeper, place, "empty") &&
                                            staging_add(b, keeper.text, gft_bytes_of(""))));
}

static bool take_stock(const walk *w, const char *path) {
    return gft_path_below(install_paths()->sets.text, path) ||
           gft_array_push(&w->b->unneeded, gft_names->intern(gft_path_below(w->root, path))) ||
           gft_fail(w->b->error, "out of memory");
}

bool content_list_stock(bundle *b) {
    const char *root = install_paths()->content.text;
    return walk_folder((walk){.b = b, .root = root, .take = take_stock, .folder = root}) &&
           (gft_array_reserve(&b->named, b->unneeded.count) || gft_fail(b->error, "out of memory"));
}

// A word names a file by its path, from a content folder or from the file that it stands in. One
// such as "levels/" or "levels/%d.json" names all that begin as it does. In a library, other bytes
// may come before it.
static void note_word(bundle *b, const char *word, const char *file) {
    gft_path beside = {""};
    const char *slash = strchr(word, '/');
    const size_t fixed = strcspn(word, "%");
    const bool is_pattern =
        slash && slash < word + fixed && (word[fixed] || word[fixed - 1] == '/');
    if (file[0]) {
        gft_path_beside(&beside, file, word);
    }
    for (uint32_t i = b->unneeded.count; i-- > 0;) {
        const gft_name stock = b->unneeded.items[i];
        if (gft_path_ends_with(word, stock.text) || strcmp(beside.text, stock.text) == 0 ||
            (is_pattern && strncmp(word, stock.text, fixed) == 0)) {
            b->named.items[b->named.count++] = stock;
            gft_array_remove(&b->unneeded, i);
        }
    }
}

void content_note_names(bundle *b, gft_bytes bytes, const char *file) {
    char word[256];
    size_t length = 0;
    for (size_t at = 0; at <= bytes.size; at++) {
        const uint8_t c = at < bytes.size ? bytes.data[at] : 0;
        if (c > ' ' && c < 127 && c != '"' && c != '#' && length + 1 < sizeof word) {
            word[length++] = (char)c;
            continue;
        }
        word[length] = '\0';
        if (length >= SHORTEST_PATH && strpbrk(word, "./")) {
            note_word(b, word, file);
        }
        length = 0;
    }
}

bool content_add_stock_set(bundle *b, const char *path) {
    const char *root = install_paths()->content.text;
    const char *file = gft_path_below(root, path);
    return file ? copy_file(b, root, file, BUNDLE_STOCK)
                : gft_fail(b->error, "%s is not a built-in set", path);
}

bool content_add_stock(bundle *b) {
    bool ok = true;
    while (ok && b->named.count) {
        ok = copy_file(b, install_paths()->content.text, gft_array_pop(&b->named).text,
                       BUNDLE_STOCK);
    }
    return ok;
}
