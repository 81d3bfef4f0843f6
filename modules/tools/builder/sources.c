// Watches the sources, and tells whether they have been touched since an earlier process built
// them.
#include "builder.h"

#include <graft/hash.h>
#include <graft/watch.h>

enum { DEEPEST_FOLDER = 16 };

typedef struct source_walk {
    const char *folder;
    uint32_t depth;
    uint64_t *sum;
} source_walk;

static void forget_sources(uint32_t first, uint32_t count) {
    while (count--) {
        gft_watch->forget(builder->watched.items[first].path.text);
        gft_array_remove(&builder->watched, first);
    }
}

static bool watch_source(builder_source source, gft_error *error) {
    const gft_name name = source.path;
    const gft_entry_kind kind = gft_platform->entry_kind(gft_name_text(name));
    gft_file file;
    if (kind == GFT_ENTRY_MISSING || !gft_array_push(&builder->watched, source)) {
        return gft_fail(error, "there is no source \"%s\" in %s",
                        gft_path_name(gft_name_text(name)),
                        gft_name_text(builder_path_in(name, "..")));
    }
    if (kind == GFT_ENTRY_FOLDER) {
        gft_watch->folder(name.text);
    } else if (gft_watch->read_file(name.text, (gft_allocator){0}, &file, NULL)) {
        gft_file_free(&file);
    }
    return true;
}

// The new watches begin before the old ones end, so that no save falls between them.
bool builder_watch_sources(const builder_plan *plan, gft_error *error) {
    const uint32_t old_count = builder->watched.count;
    bool ok = true;
    for (uint32_t p = 0; ok && p < plan->projects.count; p++) {
        const builder_project *project = &plan->projects.items[p];
        for (uint32_t i = 0; ok && i < project->settings.sources.count; i++) {
            ok =
                watch_source((builder_source){project->settings.sources.items[i], p, false}, error);
        }
        for (uint32_t i = 0; ok && i < project->outside_headers.count; i++) {
            ok = watch_source((builder_source){project->outside_headers.items[i], p, true}, error);
        }
    }
    forget_sources(ok ? 0 : old_count, ok ? old_count : builder->watched.count - old_count);
    return ok;
}

static void add_source(const char *name, void *context) {
    const source_walk *walk = context;
    gft_path path;
    if ((walk->depth && name[0] == '.') || !gft_path_join(&path, walk->folder, name)) {
        return;
    }
    const uint64_t fingerprint = gft_platform->fingerprint(path.text);
    *walk->sum = gft_hash_add(*walk->sum, fingerprint);
    if (!fingerprint && walk->depth < DEEPEST_FOLDER) {
        gft_platform->list_folder(path.text, add_source,
                                  &(source_walk){path.text, walk->depth + 1, walk->sum});
    }
}

uint64_t builder_fingerprint_sources(void) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < builder->watched.count; i++) {
        add_source(builder->watched.items[i].path.text, &(source_walk){"", 0, &sum});
    }
    return sum | 1;
}

uint64_t builder_fingerprint_headers(const builder_project *project) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < project->outside_headers.count; i++) {
        add_source(project->outside_headers.items[i].text, &(source_walk){"", 0, &sum});
    }
    return sum;
}
