// Interned strings, which lasting state may hold, and help with misspelt ones.
#ifndef GRAFT_NAME_H
#define GRAFT_NAME_H

#include <graft/declare.h>
#include <graft/interface.h>

// Text that lives as long as the runtime. Equal names have equal pointers; zero is the empty name.
typedef struct gft_name {
    const char *text;
} gft_name;
GFT_LEAF(gft_name, GFT_KIND_NAME, NULL);

// Finds the known name nearest to a misspelt one. Set `wanted`, offer each known name to
// gft_names->consider, then append gft_names->hint to the message.
typedef struct gft_spelling {
    const char *wanted;
    const char *nearest; // NULL while nothing is close; points to the name as it was offered
    uint32_t distance;
    char hint[160];
} gft_spelling;

// Bound in every module. Any thread.
GFT_INTERFACE(names, 1,
    // The empty name for NULL, for "", and when memory has run out.
    (gft_name, intern, (const char *text)),
    // The name if it was ever interned, else the empty name. Takes no memory.
    (gft_name, find, (const char *text)),
    (void, consider, (gft_spelling *spelling, const char *known)),
    // `; did you mean "NAME"?`, or "" if nothing was close.
    (const char *, hint, (gft_spelling *spelling)));

static inline const char *gft_name_text(gft_name name) {
    return name.text ? name.text : "";
}

// The name as a key for GFT_MAP. Keys differ between runs, and so does the order of such a map.
static inline uint64_t gft_name_key(gft_name name) {
    return (uint64_t)(uintptr_t)name.text;
}

#endif
