// A stock: blocks of one size that are taken from an allocator, and returned to it, by the batch.
// It is for loops in which a call for each block would be most of the cost. It belongs to one
// thread, and is emptied before the function that made it returns.
//
//     gft_stock sparks = {.allocator = pool, .size = sizeof(Spark)};
//     Spark *spark = gft_stock_take(&sparks); // NULL when memory runs out
//     gft_stock_give(&sparks, spent);
//     gft_stock_empty(&sparks);
//
// Its blocks are ordinary ones of the default alignment. While a sanitizer or site tracking watches
// it keeps none, so they see each block come and go.
#ifndef GRAFT_STOCK_H
#define GRAFT_STOCK_H

#include <graft/memory.h>

// The most free blocks that a stock keeps.
enum { GFT_STOCK_CAPACITY = 256 };

// A cache of free blocks of one size, for one thread. Set `allocator` and `size`, leave the rest
// zero, and call gft_stock_empty when you are done with it.
struct gft_stock {
    gft_allocator allocator;
    size_t size; // of each block
    // Internal: the next block of a piece from a frame allocator, which counts as one allocation.
    uint8_t *next;
    uint8_t *end;                     // internal: where the piece from a frame allocator ends
    uint32_t count;                   // internal: how many of `blocks` are in use
    uint32_t limit;                   // internal: how many of `blocks` may be used
    void *blocks[GFT_STOCK_CAPACITY]; // internal: the free blocks
};

// Takes an uncleared block from the stock, which refills itself from its allocator. NULL if memory
// ran out. The block may outlive the stock, and is freed with gft_stock_give or gft_free.
#define gft_stock_take(stock) gft_stock_take_at(stock, GFT_SITE)

// What gft_stock_take calls, with the caller's GFT_SITE. NULL if memory ran out.
GFT_INLINE void *gft_stock_take_at(gft_stock *stock, const char *site) {
    uint8_t *next = stock->next;
    void *block = next;
    if (next != stock->end) {
        next += (stock->size + 15) & ~(size_t)15;
    } else if (GFT_LIKELY(stock->count > 0)) {
        block = stock->blocks[--stock->count];
    } else {
        block = gft_memory->refill_stock(stock, site);
        next = stock->next;
    }
    stock->next = next; // one store for all paths, so that a loop keeps it in a register
    return block;
}

// Frees a block into the stock. It must not be NULL, and must be of the stock's allocator and size.
GFT_INLINE void gft_stock_give(gft_stock *stock, void *block) {
    if (GFT_LIKELY(stock->count < stock->limit)) {
        stock->blocks[stock->count++] = block;
    } else {
        gft_memory->spill_stock(stock, block);
    }
}

// Returns the stock's free blocks to its allocator. Call it before the stock goes out of scope.
static inline void gft_stock_empty(gft_stock *stock) {
    stock->next = stock->end;
    gft_memory->spill_stock(stock, NULL);
}

#endif
