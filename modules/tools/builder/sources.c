// Tells whether the sources have been touched since a build that an earlier process made.
#include "builder.h"

#include <graft/hash.h>

enum { DEEPEST_FOLDER = 16 };

typedef struct source_walk {
    const char *folder;
    uint32_t depth;
    uint64_t *sum;
} source_walk;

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
        add_source(builder->watched.items[i].text, &(source_walk){"", 0, &sum});
    }
    return sum | 1;
}
