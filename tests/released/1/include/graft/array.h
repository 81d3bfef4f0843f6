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

#define GFT_ARRAY(Type) \
    struct { \
        Type *items; \
        uint32_t count; \
        uint32_t capacity; \
        gft_allocator allocator; \
    }

// These three return false, with the array unchanged, when memory runs out.
#define gft_array_reserve(array, total) \
    ((size_t)(total) <= (size_t)(array)->capacity || \
     (gft_raw_array_grow(array, sizeof *(array)->items, total, GFT_SITE) && \
      (array)->items != NULL))
#define gft_array_push(array, ...) \
    (gft_array_reserve(array, (size_t)(array)->count + 1) \
         ? ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true) \
         : false)
// New items are zero.
#define gft_array_resize(array, total) \
    gft_raw_array_resize(array, sizeof *(array)->items, total, GFT_SITE)

#define gft_array_pop(array) ((array)->items[--(array)->count])
#define gft_array_last(array) ((array)->items[(array)->count - 1])
// Closes the gap, keeping the order.
#define gft_array_remove(array, at) gft_raw_array_remove(array, sizeof *(array)->items, at)
// Fills the gap with the last item.
#define gft_array_swap_remove(array, at) \
    ((array)->items[at] = gft_array_last(array), (void)(array)->count--)
// Leaves an empty array on the same allocator.
#define gft_array_free(array) gft_raw_array_free(array, sizeof *(array)->items)

// Any array, without its item type. The functions copy it in and out, since C does not let one
// struct type be accessed as another.
typedef GFT_ARRAY(void) gft_raw_array;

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

static inline void gft_raw_array_remove(void *array, size_t item_size, uint32_t at) {
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    char *gap = (char *)raw.items + at * item_size;
    raw.count--;
    memmove(gap, gap + item_size, (raw.count - at) * item_size);
    memcpy(array, &raw, sizeof raw);
}

static inline void gft_raw_array_free(void *array, size_t item_size) {
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    gft_free(raw.allocator, raw.items, raw.capacity * item_size);
    memset(array, 0, offsetof(gft_raw_array, allocator));
}

#endif
