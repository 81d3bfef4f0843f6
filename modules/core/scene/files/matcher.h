// The pairing of two versions of a scene file, which matching.c and moves.c share.
#ifndef SCENE_MATCHER_H
#define SCENE_MATCHER_H

#include "files.h"

// The entries that have one key, such as the children of one parent that have one name.
typedef struct bucket {
    uint32_t first; // of those in the earlier version; the rest follow by `next_same_name`
    uint32_t last;
    uint32_t earlier_count;
    uint32_t later_count;
} bucket;

typedef struct entry_links {
    uint64_t content; // from scene_hash_content
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t next_same_name;
    uint32_t next_alike;
    uint32_t partner;    // the same entity's number in the other version, or 0
    bool has_been_swept; // in the later version: its children have been matched by their names
} entry_links;

// The links are by an entry's number, and 0 stands above the top.
typedef struct version {
    const scene_definition *definition;
    entry_links *links;
} version;

typedef struct matcher {
    version before;
    version after;
    uint32_t pair_count;
    GFT_MAP(bucket) buckets;
} matcher;

static inline const scene_entry *entry_at(version file, uint32_t number) {
    return &file.definition->entries.items[number - 1];
}

static inline void pair(matcher *work, uint32_t old, uint32_t number) {
    work->before.links[old].partner = number;
    work->after.links[number].partner = old;
    work->pair_count++;
}

// matching.c

// A hash of the entry's transform, or 0 if it has none.
uint64_t scene_hash_place(version file, uint32_t number);
// A hash of the entry and all below it, whose links have theirs already.
uint64_t scene_hash_content(version file, uint32_t number);
bool scene_have_equal_components(const matcher *work, uint32_t old, uint32_t number);
// Pairs, by their names, the descendants of each pair that is new. False if memory ran out.
bool scene_match_descendants(matcher *work);

#endif
