// A handle table: items found by generational handles, so that a stale handle finds nothing.
// All zero is an empty table on the runtime's heap. Adding may move the items.
//
//     GFT_TABLE(Sound) sounds = {0};
//     gft_handle handle = gft_table_add(&sounds);
//     Sound *sound = gft_table_get(&sounds, handle);
//     for (uint32_t slot = 0; slot < sounds.capacity; slot++) {
//         if (gft_table_used(&sounds, slot)) { ... sounds.items[slot] ... }
//     }
#ifndef GRAFT_TABLE_H
#define GRAFT_TABLE_H

#include <graft/allocator.h>

// Internal: the bookkeeping for one slot of a table. Its generation is odd while it is used. Free
// slots are chained by index plus one.
typedef struct gft_table_slot {
    uint32_t generation;
    uint32_t next_free;
} gft_table_slot;

// The type of a table of `Type` whose items are found by handle. All zero is an empty table on the
// runtime's heap. It owns its memory until gft_table_free, and has no lock.
#define GFT_TABLE(Type) \
    struct { \
        Type *items; \
        uint32_t count; \
        uint32_t capacity; \
        gft_allocator allocator; \
        gft_table_slot *slots; \
        uint32_t first_free; \
    }

// Adds a zeroed item, which may move the others, and returns its gft_handle. Null if memory ran
// out.
#define gft_table_add(table) gft_raw_table_add(table, sizeof *(table)->items, GFT_SITE)
// Makes room for `total` items in all, so that adding them does not move the items. False if memory
// ran out.
#define gft_table_reserve(table, total) \
    gft_raw_table_reserve(table, sizeof *(table)->items, total, GFT_SITE)
// Whether a handle, of any type, names an item of the table. False for a null or stale one.
#define gft_table_has(table, handle) \
    ((handle).index < (table)->capacity && ((handle).generation & 1) != 0 && \
     (table)->slots[(handle).index].generation == (handle).generation)
// A pointer to the item that a handle of any type names, valid until one is added. NULL for a null
// or stale handle.
#define gft_table_get(table, handle) \
    (gft_table_has(table, handle) ? &(table)->items[(handle).index] : NULL)
// Removes the item that a handle of any type names, which makes the handle stale. False for a null
// or stale one.
#define gft_table_remove(table, handle) gft_raw_table_remove(table, gft_handle_of(handle))

// Whether a slot, from 0 up to `capacity`, holds an item.
#define gft_table_used(table, slot) (((table)->slots[slot].generation & 1) != 0)
// The gft_handle of the item in a used slot.
#define gft_table_handle(table, slot) GFT_VALUE(gft_handle, slot, (table)->slots[slot].generation)
// Frees the table's memory, but nothing that its items own. It leaves an empty table on the same
// allocator, whose handles start afresh.
#define gft_table_free(table) gft_raw_table_free(table, sizeof *(table)->items)

// A table of any item type, for the gft_raw_table functions.
typedef GFT_TABLE(void) gft_raw_table;

// Frees an untyped table, and leaves it empty on the same allocator. Typed code uses
// gft_table_free.
static inline void gft_raw_table_free(void *table, size_t item_size) {
    gft_raw_table raw;
    memcpy(&raw, table, sizeof raw);
    gft_free(raw.allocator, raw.items, raw.capacity * item_size);
    gft_delete(raw.allocator, raw.slots, raw.capacity);
    raw = GFT_VALUE(gft_raw_table, NULL, 0, 0, raw.allocator, NULL, 0);
    memcpy(table, &raw, sizeof raw);
}

// Internal: enlarges the table, to at least `total` slots. False, with it unchanged, if memory ran
// out.
static inline bool gft_raw_table_grow(gft_raw_table *raw, size_t item_size, size_t total,
                                      const char *site) {
    if (raw->capacity > UINT32_MAX / 2 || total > UINT32_MAX / 2) {
        return false;
    }
    gft_raw_table grown = *raw;
    grown.capacity = raw->capacity ? raw->capacity + raw->capacity / 2 : 8;
    grown.capacity = grown.capacity < total ? (uint32_t)total : grown.capacity;
    grown.items = gft_allocate_zeroed_at(raw->allocator, grown.capacity, item_size, site);
    grown.slots = (gft_table_slot *)gft_allocate_zeroed_at(raw->allocator, grown.capacity,
                                                           sizeof(gft_table_slot), site);
    if (!grown.items || !grown.slots) {
        gft_raw_table_free(&grown, item_size);
        return false;
    }
    if (raw->capacity) {
        memcpy(grown.items, raw->items, raw->capacity * item_size);
        memcpy(grown.slots, raw->slots, raw->capacity * sizeof *raw->slots);
    }
    for (uint32_t slot = raw->capacity; slot + 1 < grown.capacity; slot++) {
        grown.slots[slot].next_free = slot + 2;
    }
    grown.slots[grown.capacity - 1].next_free = raw->first_free;
    grown.first_free = raw->capacity + 1;
    gft_raw_table_free(raw, item_size);
    *raw = grown;
    return true;
}

// Makes room for `total` items in an untyped table. False if memory ran out. Typed code uses
// gft_table_reserve.
static inline bool gft_raw_table_reserve(void *table, size_t item_size, size_t total,
                                         const char *site) {
    gft_raw_table raw;
    memcpy(&raw, table, sizeof raw);
    const bool ok = total <= raw.capacity || gft_raw_table_grow(&raw, item_size, total, site);
    memcpy(table, &raw, sizeof raw);
    return ok;
}

// Adds a zeroed item to an untyped table. Null if memory ran out. Typed code uses gft_table_add.
static inline gft_handle gft_raw_table_add(void *table, size_t item_size, const char *site) {
    gft_raw_table raw;
    memcpy(&raw, table, sizeof raw);
    if (!raw.first_free && !gft_raw_table_grow(&raw, item_size, 0, site)) {
        return GFT_VALUE(gft_handle, 0, 0);
    }
    const uint32_t slot = raw.first_free - 1;
    raw.first_free = raw.slots[slot].next_free;
    raw.slots[slot].generation++;
    raw.count++;
    memset((char *)raw.items + slot * item_size, 0, item_size);
    memcpy(table, &raw, sizeof raw);
    return gft_table_handle(&raw, slot);
}

// Removes an item from an untyped table. False for a null or stale handle. Typed code uses
// gft_table_remove.
static inline bool gft_raw_table_remove(void *table, gft_handle handle) {
    gft_raw_table raw;
    memcpy(&raw, table, sizeof raw);
    if (!gft_table_has(&raw, handle)) {
        return false;
    }
    // A slot whose generations have run out is retired, so that no handle is ever given twice.
    if (++raw.slots[handle.index].generation != 0) {
        raw.slots[handle.index].next_free = raw.first_free;
        raw.first_free = handle.index + 1;
    }
    raw.count--;
    memcpy(table, &raw, sizeof raw);
    return true;
}

#endif
