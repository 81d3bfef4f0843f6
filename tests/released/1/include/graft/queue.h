// A bounded queue that any threads push to and pop from, first in, first out, with no lock. It is a
// described struct, so state may hold one, and the items in it migrate with their type.
//
//     GFT_QUEUE(Orders, Order);
//     Orders orders = {0};
//     if (!gft_queue_open(&orders, allocator, 256)) { ... out of memory ... }
//     if (!gft_queue_push(&orders, &order)) { ... full ... }
//     while (gft_queue_pop(&orders, &order)) { ... }
//
// No call waits. While a thread is part-way through a push, the items behind its own cannot be
// popped yet; likewise a pop in progress keeps its slot from being pushed to.
#ifndef GRAFT_QUEUE_H
#define GRAFT_QUEUE_H

#include <graft/array.h>

// Pushes and pops each draw tickets, which count up in 64 bits and so never repeat. A slot's turn
// is twice the ticket that it waits for, plus one once it is filled. The gaps keep the two ends
// off each other's cache lines.
GFT_STRUCT(gft_queue_order,
    (array(uint64_t), turns),
    (fixed(uint64_t, 8), gap),
    (uint64_t, pushes),
    (fixed(uint64_t, 8), gap_between),
    (uint64_t, pops),
    (fixed(uint64_t, 8), gap_after));

// Declares the queue type `Name`, of a described type that holds no containers.
#define GFT_QUEUE(Name, Type) GFT_STRUCT(Name, (array(Type), slots), (gft_queue_order, order))

// For an all-zero queue that no other thread uses yet. The capacity is a power of two; false if it
// is not, or if memory ran out.
#define gft_queue_open(queue, on, capacity) \
    ((queue)->slots.allocator = (queue)->order.turns.allocator = (on), \
     gft_raw_queue_open(&(queue)->order, &(queue)->slots, sizeof *(queue)->slots.items, capacity, \
                        GFT_SITE))
// These copy `*item` in and out, and return false if the queue is full or empty.
#define gft_queue_push(queue, item) \
    gft_raw_queue_push(&(queue)->order, (queue)->slots.items, sizeof *(queue)->slots.items, \
                       GFT_QUEUE_ITEM(queue, item))
#define gft_queue_pop(queue, item) \
    gft_raw_queue_pop(&(queue)->order, (queue)->slots.items, sizeof *(queue)->slots.items, \
                      GFT_QUEUE_ITEM(queue, item))
#define gft_queue_free(queue) \
    (gft_array_free(&(queue)->slots), gft_array_free(&(queue)->order.turns))

// A pointer to another type fails to compile: the two could not be subtracted.
#define GFT_QUEUE_ITEM(queue, item) ((void)(GFT_TYPEOF((queue)->slots.items - (item)))0, (item))

static inline bool gft_raw_queue_open(gft_queue_order *order, void *slots, size_t item_size,
                                      size_t capacity, const char *site) {
    if (capacity == 0 || (capacity & (capacity - 1)) != 0 ||
        !gft_raw_array_resize(slots, item_size, capacity, site) ||
        !gft_raw_array_resize(&order->turns, sizeof(uint64_t), capacity, site)) {
        gft_raw_array_free(slots, item_size);
        return false;
    }
    for (size_t slot = 0; slot < capacity; slot++) {
        order->turns.items[slot] = 2 * slot;
    }
    order->pushes = order->pops = 0;
    return true;
}

// Draws the next ticket for a pop, if its slot is filled, or for a push, if it is not.
static inline bool gft_raw_queue_draw(gft_queue_order *order, bool filled, uint64_t *ticket) {
    uint64_t *next = filled ? &order->pops : &order->pushes;
    *ticket = __atomic_load_n(next, __ATOMIC_RELAXED);
    for (;;) {
        const uint64_t *turn = &order->turns.items[*ticket & (order->turns.count - 1)];
        const uint64_t seen = __atomic_load_n(turn, __ATOMIC_ACQUIRE);
        const uint64_t wanted = 2 * *ticket + filled;
        if (seen < wanted) {
            return false;
        }
        if (seen > wanted) {
            *ticket = __atomic_load_n(next, __ATOMIC_RELAXED);
        } else if (__atomic_compare_exchange_n(next, ticket, *ticket + 1, true, __ATOMIC_RELAXED,
                                               __ATOMIC_RELAXED)) {
            return true;
        }
    }
}

static inline bool gft_raw_queue_push(gft_queue_order *order, void *slots, size_t item_size,
                                      const void *item) {
    uint64_t ticket;
    if (!slots || !gft_raw_queue_draw(order, false, &ticket)) {
        return false;
    }
    const size_t slot = ticket & (order->turns.count - 1);
    memcpy((char *)slots + slot * item_size, item, item_size);
    __atomic_store_n(&order->turns.items[slot], 2 * ticket + 1, __ATOMIC_RELEASE);
    return true;
}

static inline bool gft_raw_queue_pop(gft_queue_order *order, const void *slots, size_t item_size,
                                     void *item) {
    uint64_t ticket;
    if (!slots || !gft_raw_queue_draw(order, true, &ticket)) {
        return false;
    }
    const size_t slot = ticket & (order->turns.count - 1);
    memcpy(item, (const char *)slots + slot * item_size, item_size);
    __atomic_store_n(&order->turns.items[slot], 2 * (ticket + order->turns.count),
                     __ATOMIC_RELEASE);
    return true;
}

#endif
