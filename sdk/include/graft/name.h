// Interned strings, which lasting state may hold, and help with misspelt ones.
#ifndef GRAFT_NAME_H
#define GRAFT_NAME_H

#include <graft/declare.h>
#include <graft/interface.h>

// An interned string, which lives as long as the runtime. Equal names have equal pointers; zero is
// the empty name, whose `text` is NULL.
typedef struct gft_name {
    const char *text;
} gft_name;
GFT_LEAF(gft_name, GFT_KIND_NAME, NULL);

// Finds the known name nearest to a misspelt one. Set `wanted`, offer each known name to
// gft_names->consider, then append gft_names->hint to the message.
typedef struct gft_spelling {
    const char *wanted;
    const char *nearest; // NULL while nothing is close; points to the name as it was offered
    uint32_t distance;   // how many edits turn `wanted` into `nearest`
    char hint[160];      // the storage for what gft_names->hint returns
} gft_spelling;

// Interned strings. Every module has `gft_names` without asking for it.
GFT_INTERFACE(names, 1,
    // The name for this text, which is copied if it is new and never freed. The empty name for
    // NULL, for "", and if memory ran out. Any thread.
    (gft_name, intern, (const char *text)),
    // The name for this text if it was ever interned, and otherwise the empty name. It takes no
    // memory. Any thread.
    (gft_name, find, (const char *text)),
    // Offers a known name to a search, which keeps the pointer if it is the nearest so far. Any
    // thread.
    (void, consider, (gft_spelling *spelling, const char *known)),
    // The text `; did you mean "NAME"?`, which lies in `spelling`, or "" if nothing was close. Any
    // thread.
    (const char *, hint, (gft_spelling *spelling)));

// The name's text, which is "" and never NULL for the empty name.
static inline const char *gft_name_text(gft_name name) {
    return name.text ? name.text : "";
}

// The name as a key for GFT_MAP. Keys differ between runs, and so does the order of such a map.
static inline uint64_t gft_name_key(gft_name name) {
    return (uint64_t)(uintptr_t)name.text;
}

#endif
