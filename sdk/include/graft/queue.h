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
// popped yet. A pop in progress keeps its slot from being pushed to.
#ifndef GRAFT_QUEUE_H
#define GRAFT_QUEUE_H

#include <graft/array.h>

// Internal: the part of a queue that orders its pushes and pops. Each of those takes a ticket;
// tickets count up in 64 bits, and so never repeat. A slot's turn is twice the ticket that it waits
// for, plus one once it is filled. The gaps keep the two ends off each other's cache lines.
GFT_STRUCT(gft_queue_order,
    (array(uint64_t), turns),
    (fixed(uint64_t, 8), gap),
    (uint64_t, pushes),
    (fixed(uint64_t, 8), gap_between),
    (uint64_t, pops),
    (fixed(uint64_t, 8), gap_after));

// Declares the lock-free queue type `Name`, whose items are of a described type that holds no
// containers. Use it at file scope.
#define GFT_QUEUE(Name, Type) GFT_STRUCT(Name, (array(Type), slots), (gft_queue_order, order))

// Allocates `capacity` slots from the allocator `on`, for an all-zero queue that no other thread
// uses yet. Free them with gft_queue_free. False if the capacity is not a power of two, or if
// memory ran out.
#define gft_queue_open(queue, on, capacity) \
    ((queue)->slots.allocator = (queue)->order.turns.allocator = (on), \
     gft_raw_queue_open(&(queue)->order, &(queue)->slots, sizeof *(queue)->slots.items, capacity, \
                        GFT_SITE))
// Copies `*item` to the back of the queue. False if it is full or not open. Any thread, and it
// never waits.
#define gft_queue_push(queue, item) \
    gft_raw_queue_push(&(queue)->order, (queue)->slots.items, sizeof *(queue)->slots.items, \
                       GFT_QUEUE_ITEM(queue, item))
// Moves the front of the queue into `*item`. False if it is empty or not open. Any thread, and it
// never waits.
#define gft_queue_pop(queue, item) \
    gft_raw_queue_pop(&(queue)->order, (queue)->slots.items, sizeof *(queue)->slots.items, \
                      GFT_QUEUE_ITEM(queue, item))
// Frees the queue's memory, with any items in it. No other thread may be using it.
#define gft_queue_free(queue) \
    (gft_array_free(&(queue)->slots), gft_array_free(&(queue)->order.turns))

// Internal: yields `item`, and fails to compile if that points to another type than the queue
// holds.
#define GFT_QUEUE_ITEM(queue, item) ((void)(GFT_TYPEOF((queue)->slots.items - (item)))0, (item))

// Internal: does the work of gft_queue_open.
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

// Internal: takes the next ticket for a pop (`filled`) or a push. False if that ticket's slot is
// not ready.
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

// Internal: does the work of gft_queue_push.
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

// Internal: does the work of gft_queue_pop.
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
