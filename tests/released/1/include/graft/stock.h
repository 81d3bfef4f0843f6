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

enum { GFT_STOCK_CAPACITY = 256 };

struct gft_stock {
    gft_allocator allocator;
    size_t size;
    // The rest starts as zero. A frame allocator's blocks are cut from one piece, which counts as
    // one allocation.
    uint8_t *next;
    uint8_t *end;
    uint32_t count;
    uint32_t limit;
    void *blocks[GFT_STOCK_CAPACITY];
};

#define gft_stock_take(stock) gft_stock_take_at(stock, GFT_SITE)

// With one store of `next` for all paths, a loop keeps it in a register.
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
    stock->next = next;
    return block;
}

// `block` is not NULL.
GFT_INLINE void gft_stock_give(gft_stock *stock, void *block) {
    if (GFT_LIKELY(stock->count < stock->limit)) {
        stock->blocks[stock->count++] = block;
    } else {
        gft_memory->spill_stock(stock, block);
    }
}

static inline void gft_stock_empty(gft_stock *stock) {
    stock->next = stock->end;
    gft_memory->spill_stock(stock, NULL);
}

#endif
