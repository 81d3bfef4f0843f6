// Free lists, whose blocks stay poisoned while their links are read and written.
#ifndef MEMORY_FREE_LIST_H
#define MEMORY_FREE_LIST_H

#include "poison.h"

static inline void memory_free_list_push(memory_free_list *list, void *block) {
    memory_free_list *link = block;
    memory_unpoison(link, sizeof *link);
    link->next = list->next;
    memory_poison(link, sizeof *link);
    list->next = link;
}

// The block freed last. The list is not empty.
static inline void *memory_free_list_pop(memory_free_list *list) {
    memory_free_list *link = list->next;
    memory_reveal(link, sizeof *link);
    list->next = link->next;
    memory_poison(link, sizeof *link);
    return link;
}

#endif
