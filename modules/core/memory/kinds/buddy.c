// The buddy allocator: zones of `block_size` bytes are halved until a block fits, and a freed block
// joins its other half if that is free too. A block of order n has 2^n bytes, and is aligned to
// that.
#include "kinds.h"

enum { SMALLEST_ORDER = 4, SMALLEST_ZONE = 64 << 10, DEFAULT_ZONE = 1 << 20, MAX_EMPTY_ZONES = 1 };

// Lies just after the zone's blocks.
GFT_STRUCT(memory_zone,
    (memory_link, link),
    (gft_bits, free)); // by node of the binary tree: whether it is in a free list

static uint32_t order_for(size_t size, size_t alignment) {
    return gft_highest_bit((size > alignment ? size : alignment) - 1) + 1;
}

static uint32_t top_order(const memory_allocator *buddy) {
    return gft_highest_bit(buddy->block_size);
}

static size_t mapping_size(const memory_allocator *buddy) {
    return buddy->block_size + gft_platform->page_size();
}

static size_t node_count(const memory_allocator *buddy) {
    return buddy->block_size >> (SMALLEST_ORDER - 1);
}

static memory_zone *zone_of(const memory_allocator *buddy, uint8_t *block) {
    return (memory_zone *)(memory_base_of(block, buddy->block_size) + buddy->block_size);
}

static size_t node_of(const memory_allocator *buddy, const uint8_t *block, uint32_t order) {
    return (buddy->block_size | ((uintptr_t)block & (buddy->block_size - 1))) >> order;
}

// The links lie in free blocks, and are poisoned except while a list is being changed.
static void expose(const memory_link *link, bool exposed) {
    if (link && exposed) {
        memory_reveal(link, sizeof *link);
    } else if (link) {
        memory_poison(link, sizeof *link);
    }
}

static void expose_both(const memory_link *one, const memory_link *other, bool exposed) {
    if (memory->has_checker) {
        expose(one, exposed);
        expose(other, exposed);
    }
}

static inline void list_block(memory_allocator *buddy, uint8_t *block, uint32_t order) {
    memory_list *list = &buddy->buddy->free[order];
    const memory_link *first = list->first;
    expose_both((memory_link *)block, first, true);
    memory_list_push(list, (memory_link *)block);
    expose_both((memory_link *)block, first, false);
    buddy->buddy->orders |= 1u << order;
    (void)gft_bits_add(&zone_of(buddy, block)->free, node_of(buddy, block, order));
}

static inline void unlist_block(memory_allocator *buddy, uint8_t *block, uint32_t order) {
    memory_list *list = &buddy->buddy->free[order];
    expose_both((memory_link *)block, NULL, true);
    const memory_link link = *(memory_link *)block;
    expose_both((memory_link *)block, NULL, false);
    expose_both(link.next, link.previous, true);
    memory_list_remove(list, &link);
    expose_both(link.next, link.previous, false);
    buddy->buddy->orders &= ~((uint32_t)!list->first << order);
    gft_bits_remove(&zone_of(buddy, block)->free, node_of(buddy, block, order));
}

static void remove_zone(memory_allocator *buddy, memory_zone *zone) {
    memory_list_remove(&buddy->full, &zone->link);
    gft_bits_free(&zone->free);
    memory_unmap(&buddy->account, (uint8_t *)zone - buddy->block_size, mapping_size(buddy),
                 mapping_size(buddy) + node_count(buddy) / 8);
}

static bool add_zone(memory_allocator *buddy) {
    uint8_t *base = memory_map(&buddy->account, mapping_size(buddy), buddy->block_size,
                               mapping_size(buddy) + node_count(buddy) / 8);
    if (!base) {
        return false;
    }
    memory_zone *zone = zone_of(buddy, base);
    memory_list_push(&buddy->full, &zone->link);
    if (!gft_bits_reserve(&zone->free, node_count(buddy))) {
        remove_zone(buddy, zone);
        return false;
    }
    memory_poison(base, buddy->block_size);
    list_block(buddy, base, top_order(buddy));
    buddy->empty_count++;
    return true;
}

static uint8_t *take(memory_allocator *buddy, uint32_t order) {
    if (!(buddy->buddy->orders >> order) && !add_zone(buddy)) {
        return NULL;
    }
    uint32_t found = order + gft_lowest_bit(buddy->buddy->orders >> order);
    uint8_t *block = (uint8_t *)buddy->buddy->free[found].first;
    unlist_block(buddy, block, found);
    buddy->empty_count -= found == top_order(buddy);
    while (found-- > order) {
        list_block(buddy, block + ((size_t)1 << found), found);
    }
    return block;
}

static void *allocate(memory_allocator *buddy, GFT_UNUSED memory_thread_cache *thread, size_t size,
                      size_t alignment) {
    const uint32_t order = order_for(size, alignment);
    return order > top_order(buddy)
               ? memory_chunks_allocate(&buddy->account, &buddy->large, size, alignment)
               : take(buddy, order);
}

// Blocks in use leave no mark, so one large block can be handed out as many small ones.
static size_t allocate_run(memory_allocator *buddy, GFT_UNUSED memory_thread_cache *thread,
                           size_t size, size_t alignment, void **blocks, size_t count) {
    const uint32_t order = order_for(size, alignment);
    if (order > top_order(buddy)) {
        return 0;
    }
    // The smallest free block is used up first, so that batches fill gaps too.
    const uint32_t orders = buddy->buddy->orders >> order;
    const uint32_t free_doublings = orders ? gft_lowest_bit(orders) : top_order(buddy) - order;
    const uint32_t doublings =
        gft_highest_bit(count) < free_doublings ? gft_highest_bit(count) : free_doublings;
    uint8_t *run = take(buddy, order + doublings);
    const size_t taken = run ? (size_t)1 << doublings : 0;
    for (size_t i = 0; i < taken; i++) {
        blocks[i] = run + (i << order);
    }
    return taken;
}

static void release(memory_allocator *buddy, GFT_UNUSED memory_thread_cache *thread, void *block,
                    size_t size, size_t alignment) {
    uint32_t order = order_for(size, alignment);
    const uint32_t top = top_order(buddy);
    if (order > top) {
        memory_chunks_release(&buddy->large, block);
        return;
    }
    uint8_t *joined = block;
    memory_zone *zone = zone_of(buddy, joined);
    for (; order < top && gft_bits_has(&zone->free, node_of(buddy, joined, order) ^ 1); order++) {
        const size_t half = (size_t)1 << order;
        uint8_t *both = memory_base_of(joined, 2 * half);
        unlist_block(buddy, both == joined ? both + half : both, order);
        joined = both;
    }
    if (order == top && buddy->empty_count == MAX_EMPTY_ZONES) {
        remove_zone(buddy, zone);
    } else {
        buddy->empty_count += order == top;
        list_block(buddy, joined, order);
    }
}

static bool resize_in_place(memory_allocator *buddy, GFT_UNUSED void *block, size_t old_size,
                            size_t size) {
    const uint32_t order = order_for(size, MEMORY_ALIGNMENT);
    return order <= top_order(buddy) && order == order_for(old_size, MEMORY_ALIGNMENT);
}

static void reset(memory_allocator *buddy, GFT_UNUSED bool keep) {
    memory_chunks_clear(&buddy->large);
    while (buddy->full.first) {
        remove_zone(buddy, (memory_zone *)buddy->full.first);
    }
    *buddy->buddy = (memory_buddy){0};
    buddy->empty_count = 0;
}

static void trim(memory_allocator *buddy) {
    for (; buddy->empty_count; buddy->empty_count--) {
        uint8_t *base = (uint8_t *)buddy->buddy->free[top_order(buddy)].first;
        unlist_block(buddy, base, top_order(buddy));
        remove_zone(buddy, zone_of(buddy, base));
    }
}

static bool open_buddy(memory_allocator *buddy, gft_error *error) {
    const size_t size = buddy->block_size ? buddy->block_size : DEFAULT_ZONE;
    if (size < SMALLEST_ZONE || size >> MEMORY_ORDERS != 0 || (size & (size - 1)) != 0) {
        return gft_fail(
            error, "its block_size is %zu, and must be a power of two from 64 KiB to 1 GiB", size);
    }
    buddy->block_size = size;
    buddy->buddy = gft_new((gft_allocator){0}, memory_buddy, 1);
    return buddy->buddy || gft_fail(error, "out of memory");
}

static void close_buddy(memory_allocator *buddy) {
    gft_delete((gft_allocator){0}, buddy->buddy, 1);
}

const memory_kind memory_buddy_kind = {
    .name = "buddy",
    .path = MEMORY_PATH_KIND,
    .allocate = allocate,
    .reset = reset,
    .open = open_buddy,
    .close = close_buddy,
    .release = release,
    .allocate_run = allocate_run,
    .resize_in_place = resize_in_place,
    .trim = trim,
};
