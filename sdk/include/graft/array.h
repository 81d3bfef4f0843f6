// A dynamic array that grows by half. All zero is an empty array on the runtime's heap; set
// `allocator` before the first item to put it elsewhere. Growing moves the items.
//
//     GFT_ARRAY(int) scores = {0};
//     if (!gft_array_push(&scores, 12)) { ... out of memory ... }
//     gft_array_free(&scores);
//
// The macros take the array's address and may evaluate their arguments more than once.
#ifndef GRAFT_ARRAY_H
#define GRAFT_ARRAY_H

#include <graft/allocator.h>

// The type of a dynamic array of `Type`. All zero is an empty array on the runtime's heap. It owns
// its items' memory until gft_array_free, and has no lock.
#define GFT_ARRAY(Type) \
    struct { \
        Type *items; \
        uint32_t count; \
        uint32_t capacity; \
        gft_allocator allocator; \
    }

// Makes room for `total` items in all, which may move the items. False, with the array unchanged,
// if memory ran out.
#define gft_array_reserve(array, total) \
    ((size_t)(total) <= (size_t)(array)->capacity || \
     (gft_raw_array_grow(array, sizeof *(array)->items, total, GFT_SITE) && \
      (array)->items != NULL))
// Appends a value, which may move the items. False, with the array unchanged, if memory ran out.
#define gft_array_push(array, ...) \
    (gft_array_reserve(array, (size_t)(array)->count + 1) \
         ? ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true) \
         : false)
// Sets the count to `total`, which may move the items. New items are zero. False, with the array
// unchanged, if memory ran out.
#define gft_array_resize(array, total) \
    gft_raw_array_resize(array, sizeof *(array)->items, total, GFT_SITE)

// Removes the last item and returns it. The array must not be empty.
#define gft_array_pop(array) ((array)->items[--(array)->count])
// The last item, which can be assigned to. The array must not be empty.
#define gft_array_last(array) ((array)->items[(array)->count - 1])
// Removes the item at index `at`, which must exist, and moves the later ones down to keep the
// order.
#define gft_array_remove(array, at) gft_raw_array_remove(array, sizeof *(array)->items, at)
// Removes the item at index `at`, which must exist, by moving the last item into its place.
#define gft_array_swap_remove(array, at) \
    ((array)->items[at] = gft_array_last(array), (void)(array)->count--)
// Frees the array's memory, but nothing that its items own. It leaves an empty array on the same
// allocator.
#define gft_array_free(array) gft_raw_array_free(array, sizeof *(array)->items)

// An array of any item type. The gft_raw_array functions copy it in and out, since C does not let
// one struct type be accessed as another.
typedef GFT_ARRAY(void) gft_raw_array;

// Enlarges an untyped array to hold at least `total` items, even if it has room already. False,
// with the array unchanged, if memory ran out. Typed code uses gft_array_reserve.
static inline bool gft_raw_array_grow(void *array, size_t item_size, size_t total,
                                      const char *site) {
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    size_t capacity = raw.capacity < 8 ? 8 : (size_t)raw.capacity + raw.capacity / 2;
    if (capacity < total || capacity > UINT32_MAX) {
        capacity = total;
    }
    if (capacity > UINT32_MAX || capacity > SIZE_MAX / item_size) {
        return false;
    }
    raw.items = gft_alloc->resize(raw.allocator, raw.items, raw.capacity * item_size,
                                  capacity * item_size, site);
    if (!raw.items) {
        return false;
    }
    raw.capacity = (uint32_t)capacity;
    memcpy(array, &raw, sizeof raw);
    return true;
}

// Sets the count of an untyped array, and zeroes new items. False, with the array unchanged, if
// memory ran out. Typed code uses gft_array_resize.
static inline bool gft_raw_array_resize(void *array, size_t item_size, size_t total,
                                        const char *site) {
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    if (total > raw.capacity && !gft_raw_array_grow(&raw, item_size, total, site)) {
        return false;
    }
    if (total > raw.count) {
        memset((char *)raw.items + raw.count * item_size, 0, (total - raw.count) * item_size);
    }
    raw.count = (uint32_t)total;
    memcpy(array, &raw, sizeof raw);
    return true;
}

// Removes the item at `at` from an untyped array, keeping the order. Typed code uses
// gft_array_remove.
static inline void gft_raw_array_remove(void *array, size_t item_size, uint32_t at) {
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    char *gap = (char *)raw.items + at * item_size;
    raw.count--;
    memmove(gap, gap + item_size, (raw.count - at) * item_size);
    memcpy(array, &raw, sizeof raw);
}

// Frees an untyped array, and leaves it empty on the same allocator. Typed code uses
// gft_array_free.
static inline void gft_raw_array_free(void *array, size_t item_size) {
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    gft_free(raw.allocator, raw.items, raw.capacity * item_size);
    memset(array, 0, offsetof(gft_raw_array, allocator));
}

#endif
