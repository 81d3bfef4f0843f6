// The arenas that Recast and Detour allocate from.
#include "arena.h"

#include "../state.h"

#include <setjmp.h>
#include <stdlib.h>

enum { PAGE_BYTES = 256 << 10, MAX_ARENA_BYTES = 1 << 30, ALIGNMENT = 16 };

typedef struct page {
    struct page *previous;
    size_t size; // with this header
    _Alignas(ALIGNMENT) char bytes[];
} page;

struct arena {
    page *last;
    char *next;
    size_t room;  // from `next` on
    size_t total; // of the pages
    jmp_buf escape;
};

// Only one background job runs at a time.
static arena **threads_arena(void) {
    const uint32_t worker = gft_jobs->worker(), last = navigation->threads.count - 1;
    return &navigation->threads.items[worker < last ? worker : last].arena;
}

arena *arena_create(void) {
    return gft_new(navigation->heap, arena, 1);
}

void arena_destroy(arena *memory) {
    while (memory && memory->last) {
        page *freed = memory->last;
        memory->last = freed->previous;
        gft_free(navigation->heap, freed, freed->size);
    }
    gft_delete(navigation->heap, memory, 1);
}

// The frames that the escape skips own nothing but memory of the arena.
bool arena_run(arena *memory, bool (*run)(void *context), void *context) {
    *threads_arena() = memory;
    if (setjmp(memory->escape)) {
        *threads_arena() = NULL;
        return false;
    }
    const bool ok = run(context);
    *threads_arena() = NULL;
    return ok;
}

static void *add_page(arena *memory, size_t bytes) {
    const size_t size = sizeof(page) + bytes;
    page *added = memory->total + size <= MAX_ARENA_BYTES
                      ? gft_alloc->resize(navigation->heap, NULL, 0, size, GFT_SITE)
                      : NULL;
    if (!added) {
        longjmp(memory->escape, 1);
    }
    added->previous = memory->last;
    added->size = size;
    memory->last = added;
    memory->total += size;
    return added->bytes;
}

void *arena_allocate(size_t size) {
    arena *memory = *threads_arena();
    if (!memory) {
        return malloc(size);
    }
    if (size > PAGE_BYTES / 4) {
        return add_page(memory, size < MAX_ARENA_BYTES ? size : MAX_ARENA_BYTES);
    }
    size = size / ALIGNMENT * ALIGNMENT + ALIGNMENT;
    if (size > memory->room) {
        memory->next = add_page(memory, PAGE_BYTES);
        memory->room = PAGE_BYTES;
    }
    memory->room -= size;
    memory->next += size;
    return memory->next - size;
}

void arena_release(void *block) {
    if (!*threads_arena()) {
        free(block);
    }
}
