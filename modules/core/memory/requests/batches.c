// Blocks by the batch: in runs where the allocator's kind can, and otherwise one by one.
#include "requests.h"

#include <graft/stock.h>

enum { LARGEST_PIECE = 16 << 10 };

bool memory_allocate_batch(gft_allocator handle, size_t size, size_t alignment, void **blocks,
                           size_t count, const char *site) {
    for (size_t done = 0; done < count;) {
        const size_t taken =
            memory_allocate_run(handle, size, alignment, blocks + done, count - done, site);
        if (!taken && (blocks[done] = memory_allocate(handle, size, alignment, site)) == NULL) {
            while (done-- > 0) {
                memory_release(handle, blocks[done], size, alignment);
            }
            return false;
        }
        done += taken ? taken : 1;
    }
    return true;
}

static void set_limit(gft_stock *stock) {
    stock->limit = memory->guard ? 0 : GFT_STOCK_CAPACITY;
}

static void *take_piece(gft_stock *stock) {
    const memory_allocator *frame = memory_find(stock->allocator);
    if (!frame || frame->checked_path != MEMORY_PATH_FRAME || stock->size - 1 >= LARGEST_PIECE) {
        return NULL;
    }
    const size_t stride = memory_round_up(stock->size, MEMORY_ALIGNMENT);
    const size_t size = LARGEST_PIECE / stride * stride;
    uint8_t *piece = memory_allocate(stock->allocator, size, 0, NULL);
    if (piece) {
        stock->next = piece + stride;
        stock->end = piece + size;
    }
    return piece;
}

void *memory_refill_stock(gft_stock *stock, const char *site) {
    set_limit(stock);
    void *first = take_piece(stock);
    if (first) {
        return first;
    }
    const size_t taken = stock->limit ? memory_allocate_run(stock->allocator, stock->size, 0,
                                                            stock->blocks, stock->limit, site)
                                      : 0;
    if (!taken) {
        return memory_allocate(stock->allocator, stock->size, 0, site);
    }
    stock->count = (uint32_t)taken - 1;
    return stock->blocks[stock->count];
}

void memory_spill_stock(gft_stock *stock, void *block) {
    set_limit(stock);
    memory_release_run(stock->allocator, stock->size, stock->blocks, stock->count);
    stock->count = 0;
    if (block && stock->limit) {
        stock->blocks[stock->count++] = block;
    } else {
        memory_release(stock->allocator, block, stock->size, 0);
    }
}
