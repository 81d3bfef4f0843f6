// Records what the watcher reports, for a test whose module has state(changes) and attach.
#ifndef TEST_WATCH_CHANGES_H
#define TEST_WATCH_CHANGES_H

#include "support/engine.h"

#include <graft/graft.h>

GFT_STATE(Changes, changes, (array(gft_file_change), list), (text(64), last_content));

GFT_LISTENER(on_change, gft_file_change, change) {
    REQUIRE(gft_array_push(&changes->list, *change));
    (void)snprintf(changes->last_content, sizeof changes->last_content, "%s",
                   sandbox_read(change->path.text));
}

static inline void attach(void) {
    gft_events->listen(&on_change);
}

static inline void watch(const char *name) {
    gft_file file;
    if (gft_watch->read_file(sandbox_path(name), (gft_allocator){0}, &file, NULL)) {
        gft_file_free(&file);
    }
}

static inline void start_watching(const char *name) {
    sandbox_write(name, "first");
    engine_start("{}");
    watch(name);
}

static inline int changes_of(const char *name) {
    const gft_name path = gft_names->find(sandbox_path(name));
    int count = 0;
    for (uint32_t i = 0; i < changes->list.count; i++) {
        count += changes->list.items[i].path.text == path.text;
    }
    return count;
}

static inline void await_content(const char *content) {
    gft_test_until(strcmp(changes->last_content, content) == 0);
}

// A deletion takes the slowest way through the watcher, so all that was to be said of earlier
// changes has been said when it is reported.
static inline void drain(void) {
    const char *marker = sandbox_path(sandbox_format(".marker%u", changes->list.count));
    sandbox_write(marker, "here");
    watch(marker);
    sandbox_remove(marker);
    gft_test_until(changes_of(marker) == 1);
}

#endif
