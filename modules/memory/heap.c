// The general heap: a free list for each size class, behind one lock. A block needs no header,
// since whoever frees it gives its size.
#include "allocator.h"

// Classes go up by 16 bytes to 128, and from there by four steps to each doubling.
enum {
    EVEN_CLASSES = 8,
    STEPS = 4,
    DOUBLINGS = 9,
    CLASS_COUNT = EVEN_CLASSES + STEPS * DOUBLINGS,
    LARGEST_CLASS = EVEN_CLASSES * MEMORY_ALIGNMENT << DOUBLINGS,
    FIRST_CHUNK = 256 << 10,
};

typedef struct size_class {
    uint32_t index;
    size_t size; // 0 for a block that gets a chunk to itself
} size_class;

// Steps are powers of two, so a multiple of the alignment falls in a class that is one too.
static size_class class_of(size_t size, size_t alignment) {
    const size_t padded = memory_round_up(size + MEMORY_RED_ZONE, alignment);
    if (padded > LARGEST_CLASS || alignment > MEMORY_CACHE_LINE) {
        return (size_class){0};
    }
    uint32_t doublings = 0;
    size_t steps = padded / MEMORY_ALIGNMENT - 1;
    for (; steps >= EVEN_CLASSES; steps /= 2) {
        doublings++;
    }
    return (size_class){doublings * STEPS + (uint32_t)steps,
                        (steps + 1) * MEMORY_ALIGNMENT << doublings};
}

static bool open_heap(memory_allocator *heap) {
    heap->region.next_size = FIRST_CHUNK;
    heap->lock = gft_platform->create_lock();
    heap->classes = gft_new((gft_allocator){0}, memory_free_list, CLASS_COUNT);
    return heap->lock && heap->classes;
}

static void close_heap(memory_allocator *heap) {
    gft_delete((gft_allocator){0}, heap->classes, CLASS_COUNT);
}

static void *allocate(memory_allocator *heap, size_t size, size_t alignment) {
    const size_class fit = class_of(size, alignment);
    gft_platform->lock(heap->lock);
    void *block = fit.size
                      ? memory_free_list_take(&heap->classes[fit.index], &heap->region, fit.size)
                      : memory_chunks_allocate(&heap->large, size, alignment);
    heap->live += block ? size : 0;
    gft_platform->unlock(heap->lock);
    return block;
}

static void release(memory_allocator *heap, void *block, size_t size, size_t alignment) {
    const size_class fit = class_of(size, alignment);
    gft_platform->lock(heap->lock);
    if (fit.size) {
        memory_free_list_push(&heap->classes[fit.index], block);
    } else {
        memory_chunks_release(&heap->large, block);
    }
    heap->live -= size;
    gft_platform->unlock(heap->lock);
}

static bool resize_in_place(memory_allocator *heap, size_t old_size, size_t size) {
    const size_t room = class_of(old_size, MEMORY_ALIGNMENT).size;
    if (room == 0 || room != class_of(size, MEMORY_ALIGNMENT).size) {
        return false;
    }
    gft_platform->lock(heap->lock);
    heap->live += size - old_size;
    gft_platform->unlock(heap->lock);
    return true;
}

static void reset(memory_allocator *heap) {
    gft_platform->lock(heap->lock);
    memory_chunks_clear(&heap->large);
    memory_region_rewind(&heap->region);
    memset(heap->classes, 0, CLASS_COUNT * sizeof *heap->classes);
    heap->live = 0;
    gft_platform->unlock(heap->lock);
}

static gft_allocator_usage usage(const memory_allocator *heap) {
    gft_platform->lock(heap->lock);
    const gft_allocator_usage result = memory_plain_usage(heap);
    gft_platform->unlock(heap->lock);
    return result;
}

const memory_kind memory_heap_kind = {
    .open = open_heap,
    .close = close_heap,
    .allocate = allocate,
    .release = release,
    .resize_in_place = resize_in_place,
    .reset = reset,
    .usage = usage,
};
