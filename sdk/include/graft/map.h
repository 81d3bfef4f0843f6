// A hash map from any uint64_t to values of one type, with open addressing. All zero is an empty
// map on the runtime's heap. Adding or removing a key may move the values.
//
//     GFT_MAP(float) prices = {0};
//     float *price = gft_map_put(&prices, gft_name_key(name));
//     for (uint32_t slot = 0; slot < prices.capacity; slot++) {
//         if (gft_map_used(&prices, slot)) { ... prices.keys[slot], prices.items[slot] ... }
//     }
#ifndef GRAFT_MAP_H
#define GRAFT_MAP_H

#include <graft/allocator.h>
#include <graft/hash.h>

// The type of a hash map from uint64_t to `Type`. All zero is an empty map on the runtime's heap.
// It owns its memory until gft_map_free, and has no lock. `keys` holds `capacity` keys, and then
// one byte for each slot that says whether it is used.
#define GFT_MAP(Type) \
    struct { \
        Type *items; \
        uint32_t count; \
        uint32_t capacity; \
        gft_allocator allocator; \
        uint64_t *keys; \
    }

// A pointer to the key's value, or NULL if it has none. It is valid until a key is added or
// removed.
#define gft_map_get(map, key) \
    ((GFT_TYPEOF((map)->items))gft_raw_map_get(map, sizeof *(map)->items, key))
// A pointer to the key's value, which is added as zero if it had none. It is valid until another
// key is added or removed. NULL, with the map unchanged, if memory ran out.
#define gft_map_put(map, key) \
    ((GFT_TYPEOF((map)->items))gft_raw_map_put(map, sizeof *(map)->items, key, GFT_SITE))
// Removes the key, which may move other values. Returns whether it was there.
#define gft_map_remove(map, key) gft_raw_map_remove(map, sizeof *(map)->items, key)
// Whether a slot, from 0 up to `capacity`, holds a key and a value.
#define gft_map_used(map, slot) (((const uint8_t *)((map)->keys + (map)->capacity))[slot] != 0)
// Frees the map's memory, but nothing that its values own. It leaves an empty map on the same
// allocator.
#define gft_map_free(map) gft_raw_map_free(map, sizeof *(map)->items)

// A map of any value type, for the gft_raw_map functions.
typedef GFT_MAP(void) gft_raw_map;

// The bytes that each slot takes in a map's `keys`: the key, and the flag that it is used.
enum { GFT_MAP_SLOT_BYTES = sizeof(uint64_t) + 1 };

// Internal: the slot that holds `key`, or the free one where it belongs. The map must have slots.
static inline uint32_t gft_raw_map_probe(const gft_raw_map *raw, uint64_t key) {
    const uint32_t mask = raw->capacity - 1;
    uint32_t slot = (uint32_t)gft_hash_mix(key) & mask;
    while (gft_map_used(raw, slot) && raw->keys[slot] != key) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

// The key's value in an untyped map, or NULL. Typed code uses gft_map_get.
static inline void *gft_raw_map_get(const void *map, size_t item_size, uint64_t key) {
    gft_raw_map raw;
    memcpy(&raw, map, sizeof raw);
    if (raw.count == 0) {
        return NULL;
    }
    const uint32_t slot = gft_raw_map_probe(&raw, key);
    return gft_map_used(&raw, slot) ? (char *)raw.items + slot * item_size : NULL;
}

// Frees an untyped map, and leaves it empty on the same allocator. Typed code uses gft_map_free.
static inline void gft_raw_map_free(void *map, size_t item_size) {
    gft_raw_map raw;
    memcpy(&raw, map, sizeof raw);
    gft_free(raw.allocator, raw.items, raw.capacity * item_size);
    gft_free(raw.allocator, raw.keys, (size_t)raw.capacity * GFT_MAP_SLOT_BYTES);
    raw = GFT_VALUE(gft_raw_map, NULL, 0, 0, raw.allocator, NULL);
    memcpy(map, &raw, sizeof raw);
}

// Internal: takes a free slot for a key that is not in the map, and returns its uncleared value.
static inline char *gft_raw_map_claim(gft_raw_map *raw, size_t item_size, uint64_t key) {
    const uint32_t slot = gft_raw_map_probe(raw, key);
    raw->keys[slot] = key;
    ((uint8_t *)(raw->keys + raw->capacity))[slot] = 1;
    raw->count++;
    return (char *)raw->items + slot * item_size;
}

// Internal: doubles the map's capacity. False, with the map unchanged, if memory ran out.
static inline bool gft_raw_map_grow(gft_raw_map *raw, size_t item_size, const char *site) {
    gft_raw_map grown = {NULL, 0, raw->capacity ? raw->capacity * 2 : 8, raw->allocator, NULL};
    grown.items = gft_allocate_zeroed_at(raw->allocator, grown.capacity, item_size, site);
    grown.keys = (uint64_t *)gft_allocate_zeroed_at(raw->allocator, grown.capacity,
                                                    GFT_MAP_SLOT_BYTES, site);
    if (!grown.items || !grown.keys) {
        gft_raw_map_free(&grown, item_size);
        return false;
    }
    for (uint32_t slot = 0; slot < raw->capacity; slot++) {
        if (gft_map_used(raw, slot)) {
            memcpy(gft_raw_map_claim(&grown, item_size, raw->keys[slot]),
                   (const char *)raw->items + slot * item_size, item_size);
        }
    }
    gft_raw_map_free(raw, item_size);
    *raw = grown;
    return true;
}

// The key's value in an untyped map, added as zero if it had none. NULL if memory ran out. Typed
// code uses gft_map_put.
static inline void *gft_raw_map_put(void *map, size_t item_size, uint64_t key, const char *site) {
    void *value = gft_raw_map_get(map, item_size, key);
    if (value) {
        return value;
    }
    gft_raw_map raw;
    memcpy(&raw, map, sizeof raw);
    if (raw.count >= raw.capacity / 4 * 3 && !gft_raw_map_grow(&raw, item_size, site)) {
        return NULL;
    }
    value = memset(gft_raw_map_claim(&raw, item_size, key), 0, item_size);
    memcpy(map, &raw, sizeof raw);
    return value;
}

// Removes a key from an untyped map, and returns whether it was there. Later keys move back into
// the gap, so a map never fills with tombstones. Typed code uses gft_map_remove.
static inline bool gft_raw_map_remove(void *map, size_t item_size, uint64_t key) {
    if (!gft_raw_map_get(map, item_size, key)) {
        return false;
    }
    gft_raw_map raw;
    memcpy(&raw, map, sizeof raw);
    char *items = (char *)raw.items;
    const uint32_t mask = raw.capacity - 1;
    uint32_t gap = gft_raw_map_probe(&raw, key);
    for (uint32_t slot = (gap + 1) & mask; gft_map_used(&raw, slot); slot = (slot + 1) & mask) {
        const uint32_t home = (uint32_t)gft_hash_mix(raw.keys[slot]) & mask;
        if (((slot - home) & mask) >= ((slot - gap) & mask)) {
            raw.keys[gap] = raw.keys[slot];
            memcpy(items + gap * item_size, items + slot * item_size, item_size);
            gap = slot;
        }
    }
    ((uint8_t *)(raw.keys + raw.capacity))[gap] = 0;
    raw.count--;
    memcpy(map, &raw, sizeof raw);
    return true;
}

#endif
