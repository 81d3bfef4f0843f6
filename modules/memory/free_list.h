// Freed blocks of one size, chained through their own first bytes.
#ifndef MEMORY_FREE_LIST_H
#define MEMORY_FREE_LIST_H

#include "chunk.h"

GFT_STRUCT(memory_free_list, (pointer(memory_free_list), next));

static inline void memory_free_list_push(memory_free_list *list, void *block) {
    memory_free_list *link = block;
    memory_unpoison(link, sizeof *link);
    link->next = list->next;
    memory_poison(link, sizeof *link);
    list->next = link;
}

// The block freed last, or else a new one from the region. It is still poisoned.
static inline void *memory_free_list_take(memory_free_list *list, memory_region *region,
                                          size_t size) {
    memory_free_list *link = list->next;
    if (!link) {
        // Aligned as well as its size allows, so that it can later serve any request of that size.
        const size_t bits = size | MEMORY_CACHE_LINE;
        return memory_region_take(region, size, bits & -bits);
    }
    memory_unpoison(link, sizeof *link);
    list->next = link->next;
    memory_poison(link, sizeof *link);
    return link;
}

#endif
