// Decides which items of two versions of an array are the same one: first those that have not
// changed, then those in one place that have most members in common, and then those of one "name".
#include "drafts/draft.h"

#include <graft/hash.h>

// Likeness is measured for every pair, so only among so many items that are left over.
enum { MOST_COMPARED = 256 };

// It is equal for nodes that say the same.
static uint64_t hash_content(const draft_node *node) {
    const gft_json_node *value = &node->value;
    uint64_t hash = value->kind == GFT_JSON_TEXT ? gft_hash_text(value->text)
                    : value->kind == GFT_JSON_NUMBER
                        ? gft_hash_bytes(&value->real, sizeof value->real)
                    : value->kind == GFT_JSON_BOOL ? value->truth
                                                   : 0;
    for (const draft_node *item = first_of(node); item; item = next_of(item)) {
        const uint64_t place = item->value.key ? gft_hash_text(item->value.key) : item->value.index;
        hash += gft_hash_mix(gft_hash_add(place, hash_content(item)));
    }
    return gft_hash_add(value->kind, hash);
}

// 0 if it has none.
static uint64_t hash_name(const draft_node *node) {
    const draft_node *name = member_of(node, "name");
    return name ? hash_content(name) | 1 : 0;
}

static void pair(alignment *pairs, draft_node *earlier, draft_node *later) {
    pairs->of_earlier.items[earlier->value.index] = later;
    pairs->of_later.items[later->value.index] = earlier;
}

static bool is_free(const alignment *pairs, const draft_node *earlier, const draft_node *later) {
    return (!earlier || !pairs->of_earlier.items[earlier->value.index]) &&
           (!later || !pairs->of_later.items[later->value.index]);
}

// From both ends first, so that an edit of one among equal items does not shift the others.
static void pair_ends(alignment *pairs, const draft_node *earlier, const draft_node *later) {
    draft_node *a = first_of(earlier), *b = first_of(later);
    for (; a && b && draft_are_equal(a, b); a = next_of(a), b = next_of(b)) {
        pair(pairs, a, b);
    }
    a = earlier->last;
    b = later->last;
    for (; a && b && is_free(pairs, a, b) && draft_are_equal(a, b);
         a = a->previous, b = b->previous) {
        pair(pairs, a, b);
    }
}

// Pairs in order those that are left over and have one key other than 0. False if memory ran out.
static bool pair_by_key(alignment *pairs, const draft_node *earlier, const draft_node *later,
                        uint64_t (*key_of)(const draft_node *)) {
    GFT_MAP(draft_node *) firsts = {0};
    GFT_ARRAY(draft_node *) followers = {0}; // by index: the next earlier item with the same key
    bool ok = gft_array_resize(&followers, earlier->value.count);
    for (draft_node *item = earlier->last; ok && item; item = item->previous) {
        const uint64_t key = is_free(pairs, item, NULL) ? key_of(item) : 0;
        draft_node **first = key ? gft_map_put(&firsts, key) : NULL;
        ok = first || !key;
        if (first) {
            followers.items[item->value.index] = *first;
            *first = item;
        }
    }
    for (draft_node *item = first_of(later); ok && item; item = next_of(item)) {
        draft_node **first = is_free(pairs, NULL, item) ? gft_map_get(&firsts, key_of(item)) : NULL;
        if (first && *first) {
            pair(pairs, *first, item);
            *first = followers.items[(*first)->value.index];
        }
    }
    gft_map_free(&firsts);
    gft_array_free(&followers);
    return ok;
}

// How many members they have in common; 0 if they are not to be taken for one. Two that have other
// names must be equal in all else.
static uint32_t likeness(const draft_node *a, const draft_node *b) {
    uint32_t shared = 0;
    for (const draft_node *item = first_of(a); item && item->value.key; item = next_of(item)) {
        shared += draft_are_equal(item, member_of(b, item->value.key));
    }
    const uint32_t names = (hash_name(a) ? 1u : 0) + (hash_name(b) ? 1u : 0);
    if (hash_name(a) != hash_name(b)) {
        return 2 * shared + names == a->value.count + b->value.count ? 1 + shared : 0;
    }
    return 1 + shared;
}

// Whether the nearest items before them that have been paired are each other's.
static bool are_level(const alignment *pairs, const draft_node *a, const draft_node *b) {
    while (a && is_free(pairs, a, NULL)) {
        a = a->previous;
    }
    while (b && is_free(pairs, NULL, b)) {
        b = b->previous;
    }
    return a ? pairs->of_earlier.items[a->value.index] == b : !b;
}

static void pair_by_likeness(alignment *pairs, const draft_node *earlier, const draft_node *later) {
    draft_node *left[MOST_COMPARED];
    uint32_t count = 0, tried = 0;
    for (draft_node *a = first_of(earlier); a && count < MOST_COMPARED; a = next_of(a)) {
        left[count] = a;
        count += is_free(pairs, a, NULL) && a->value.kind == GFT_JSON_OBJECT;
    }
    for (draft_node *b = first_of(later); b && tried < MOST_COMPARED; b = next_of(b)) {
        if (!is_free(pairs, NULL, b) || b->value.kind != GFT_JSON_OBJECT) {
            continue;
        }
        tried++;
        draft_node *best = NULL;
        uint32_t most = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t like = is_free(pairs, left[i], NULL) ? likeness(left[i], b) : 0;
            if (like > most && are_level(pairs, left[i], b)) {
                most = like;
                best = left[i];
            }
        }
        if (best) {
            pair(pairs, best, b);
        }
    }
}

bool draft_align(alignment *pairs, const draft_node *earlier, const draft_node *later) {
    *pairs = (alignment){0};
    if (!gft_array_resize(&pairs->of_earlier, earlier ? earlier->value.count : 0) ||
        !gft_array_resize(&pairs->of_later, later->value.count)) {
        return false;
    }
    if (!earlier) {
        return true;
    }
    pair_ends(pairs, earlier, later);
    if (!pair_by_key(pairs, earlier, later, hash_content)) {
        return false;
    }
    pair_by_likeness(pairs, earlier, later);
    return pair_by_key(pairs, earlier, later, hash_name);
}

void draft_free_alignment(alignment *pairs) {
    gft_array_free(&pairs->of_earlier);
    gft_array_free(&pairs->of_later);
}
