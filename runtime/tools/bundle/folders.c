// Walks a content folder, passing over what no game loads: hidden and scratch files, sources, build
// trees and other bundles.
#include "install/paths.h"
#include "platform/files.h"
#include "tools/bundle/bundle.h"
#include "watch/trees.h"

enum { DEEPEST_FOLDER = 64 };

typedef struct walk walk;
struct walk {
    const folder_visitor *visitor;
    const walk *outer;
    const char *folder;
    uint64_t identity;
    int depth;
    bool ok;
};

static bool has(const char *folder, const char *name) {
    return os_file_status(gft_name_text(path_name(folder, name))).kind != GFT_ENTRY_MISSING;
}

static bool is_source_or_build_file(const char *name) {
    static const char *const endings[] = {".c",   ".h",   ".cc",  ".cpp", ".cxx", ".c++",  ".hh",
                                          ".hpp", ".hxx", ".h++", ".inl", ".o",   ".a",    ".so",
                                          ".dll", ".exe", ".lib", ".pdb", ".mk",  ".cmake"};
    static const char *const names[] = {
        "CMakeLists.txt", "CMakePresets.json",     "CMakeUserPresets.json", "Makefile",
        "GNUmakefile",    "compile_commands.json", "meson.build",           "graft.json"};
    bool found = false;
    for (size_t i = 0; i < GFT_COUNT(endings); i++) {
        found = found || gft_path_ends_with(name, endings[i]);
    }
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        found = found || (strlen(name) == strlen(names[i]) && gft_path_ends_with(name, names[i]));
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
    if (!w->ok || !path.text) {
        w->ok = w->ok &&
                gft_fail(w->visitor->b->error, "the path of %s in %s is too long", name, w->folder);
        return;
    }
    const os_status status = os_file_status(path.text);
    if (status.kind == GFT_ENTRY_FOLDER && !tree_ignores(name) &&
        is_content_folder(w, path.text, status.identity)) {
        walk inner = *w;
        inner.outer = w;
        inner.folder = path.text;
        w->ok = walk_folder(inner);
    } else {
        const bool is_content =
            status.kind == GFT_ENTRY_FILE && !tree_ignores(name) && !is_source_or_build_file(name);
        w->ok = w->visitor->visit(w->visitor, path, is_content);
    }
}

static bool walk_folder(walk w) {
    gft_error *error = w.visitor->b->error;
    w.identity = os_file_status(w.folder).identity;
    w.ok = true;
    if (++w.depth > DEEPEST_FOLDER) {
        return gft_fail(error, "%s lies more than %d folders deep", w.folder, DEEPEST_FOLDER);
    }
    return os_list_folder(w.folder, visit_entry, &w)
               ? w.ok
               : gft_fail(error, "cannot read the folder %s", w.folder);
}

bool folders_walk(const folder_visitor *visitor) {
    return walk_folder((walk){.visitor = visitor, .folder = visitor->root});
}
