// The names interface: interning, and the nearest spelling.
#include "base/names.h"

#include "platform/threads.h"

#include <graft/map.h>

#include <stdatomic.h>
#include <stdlib.h>

enum { LONGEST_COMPARED = 128, RECENT_BITS = 8 };

static gft_rwlock lock;
// By the text's hash; a text whose hash is taken goes under the next free one.
static GFT_MAP(char *) interned;

// By the address of the text that was asked for, which is mostly a literal: the name that it was
// then. It saves the hash and the lock, over which a parallel system's threads would contend.
static const char *_Atomic recent[1 << RECENT_BITS];

// Leaves `*key` at the text's own key, or at the free one where it belongs.
static gft_name look_up(const char *text, uint64_t *key) {
    char *const *slot = gft_map_get(&interned, *key);
    while (slot && strcmp(*slot, text) != 0) {
        slot = gft_map_get(&interned, ++*key);
    }
    return (gft_name){slot ? *slot : NULL};
}

static gft_name find(const char *text) {
    if (!text || !text[0]) {
        return (gft_name){0};
    }
    const char *_Atomic *guess = &recent[gft_hash_mix((uintptr_t)text) >> (64 - RECENT_BITS)];
    gft_name name = {atomic_load_explicit(guess, memory_order_acquire)};
    if (name.text && strcmp(name.text, text) == 0) {
        return name;
    }
    uint64_t key = gft_hash_text(text);
    os_lock_read(&lock);
    name = look_up(text, &key);
    os_unlock_read(&lock);
    atomic_store_explicit(guess, name.text, memory_order_release);
    return name;
}

static gft_name intern(const char *text) {
    gft_name name = find(text);
    if (name.text || !text || !text[0]) {
        return name;
    }
    const size_t size = strlen(text) + 1;
    uint64_t key = gft_hash_text(text);
    os_lock_write(&lock);
    name = look_up(text, &key);
    char *copy = name.text ? NULL : malloc(size);
    char **slot = copy ? gft_map_put(&interned, key) : NULL;
    if (slot) {
        name.text = *slot = memcpy(copy, text, size);
    } else {
        free(copy);
    }
    os_unlock_write(&lock);
    return name;
}

bool names_by_key(name_map *map) {
    bool ok = true;
    os_lock_read(&lock);
    for (uint32_t slot = 0; ok && slot < interned.capacity; slot++) {
        if (gft_map_used(&interned, slot)) {
            const gft_name name = {interned.items[slot]};
            gft_name *entry = gft_map_put(map, gft_name_key(name));
            ok = entry && (*entry = name).text;
        }
    }
    os_unlock_read(&lock);
    return ok;
}

void names_close(void) {
    for (uint32_t slot = 0; slot < interned.capacity; slot++) {
        if (gft_map_used(&interned, slot)) {
            free(interned.items[slot]);
        }
    }
    gft_map_free(&interned);
    for (size_t i = 0; i < GFT_COUNT(recent); i++) {
        recent[i] = NULL;
    }
}

bool name_list_has(const name_list *list, gft_name name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].text == name.text) {
            return true;
        }
    }
    return false;
}

bool name_list_add(name_list *list, gft_name name) {
    return name.text && (name_list_has(list, name) || gft_array_push(list, name));
}

static bool alike(char a, char b) {
    return a == b || ((a | 32) == (b | 32) && (a | 32) >= 'a' && (a | 32) <= 'z');
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// The edits that turn one into the other, where swapping two neighbours is one and case is none.
static uint32_t distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
    uint32_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (uint32_t i = 0; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        for (uint32_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] =
                least(least(above[j], row[j - 1]) + 1, above[j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

static void consider(gft_spelling *spelling, const char *known) {
    const size_t wanted_length = strlen(spelling->wanted);
    const size_t known_length = strlen(known);
    if (wanted_length > LONGEST_COMPARED || known_length > LONGEST_COMPARED) {
        return;
    }
    const uint32_t edits =
        distance(spelling->wanted, (uint32_t)wanted_length, known, (uint32_t)known_length);
    const uint32_t allowed = least((uint32_t)(wanted_length + 1) / 3, 4);
    if (edits <= allowed && (!spelling->nearest || edits < spelling->distance)) {
        spelling->nearest = known;
        spelling->distance = edits;
    }
}

static const char *hint(gft_spelling *spelling) {
    if (!spelling->nearest) {
        return "";
    }
    (void)snprintf(spelling->hint, sizeof spelling->hint, "; did you mean \"%s\"?",
                   spelling->nearest);
    return spelling->hint;
}

const gft_names_api *gft_names = &(const gft_names_api){intern, find, consider, hint};
