// Takes memory from the system, within the budget, and gives it back.
#include "poison.h"
#include "spares.h"

enum { FIRST_CHUNK = 1 << 10, LARGEST_STEP = 4 << 20, OVERHEAD = 2 * MEMORY_CACHE_LINE };

void *memory_map(memory_account *account, size_t size, size_t alignment, size_t charge) {
    if (!memory_charge(account, charge)) {
        return NULL;
    }
    void *pages = gft_platform->reserve_pages(size, alignment);
    if (pages && gft_platform->commit_pages(pages, size, false)) {
        return pages;
    }
    if (pages) {
        gft_platform->unmap_pages(pages, size);
    }
    memory_refund(account, charge);
    return NULL;
}

void memory_unmap(memory_account *account, void *pages, size_t size, size_t charge) {
    memory_unpoison(pages, size);
    gft_platform->unmap_pages(pages, size);
    memory_refund(account, charge);
}

// An arena's large chunk, such as a file or a mesh, is filled at once. A fault for each small page
// would take longer than that does.
static uint8_t *map_fresh(const memory_account *account, size_t size) {
    if (!account->leaves_spares || size < GFT_HUGE_PAGE_SIZE) {
        return gft_platform->map_pages(size);
    }
    uint8_t *base = gft_platform->reserve_pages(size, GFT_HUGE_PAGE_SIZE);
    if (base && !gft_platform->commit_pages(base, size, true)) {
        gft_platform->unmap_pages(base, size);
        return NULL;
    }
    return base;
}

// `*size` has been charged. A spare mapping may be larger, though not under a budget.
static uint8_t *map_chunk(memory_account *account, size_t *size) {
    const memory_spare spare =
        account->leaves_spares
            ? memory_spares_take(*size, account->domain->budget ? *size : SIZE_MAX)
            : (memory_spare){0};
    if (spare.base && memory_charge(account, spare.size - *size)) {
        *size = spare.size;
        return spare.base;
    }
    if (spare.base) {
        gft_platform->unmap_pages(spare.base, spare.size);
    }
    uint8_t *base = map_fresh(account, *size);
    if (!base) {
        memory_spares_drop(true);
    }
    return base ? base : map_fresh(account, *size);
}

// The usable bytes are whole cache lines, so that no two chunks share one.
void *memory_chunks_allocate(memory_account *account, memory_list *chunks, size_t size,
                             size_t alignment) {
    alignment = alignment < MEMORY_CACHE_LINE ? MEMORY_CACHE_LINE : alignment;
    size_t total = MEMORY_CACHE_LINE + alignment + memory_round_up(size, MEMORY_CACHE_LINE);
    const bool mapped = total >= MEMORY_SMALLEST_MAPPING;
    total = mapped ? memory_round_up(total, gft_platform->page_size()) : total;
    if (!memory_charge(account, total)) {
        return NULL;
    }
    uint8_t *base = mapped ? map_chunk(account, &total)
                           : gft_alloc->resize((gft_allocator){0}, NULL, 0, total, NULL);
    if (!base) {
        memory_refund(account, total);
        return NULL;
    }
    uint8_t *block = base + sizeof(memory_chunk);
    block += -(uintptr_t)block & (alignment - 1);
    memory_chunk *chunk = memory_chunk_of(block);
    *chunk = (memory_chunk){.base = base, .size = total, .account = account};
    memory_list_push(chunks, &chunk->link);
    memory_poison(block, (size_t)(base + total - block));
    return block;
}

void memory_chunks_release(memory_list *chunks, void *block) {
    const memory_chunk old = *memory_chunk_of(block);
    memory_list_remove(chunks, &old.link);
    if (old.account->leaves_spares &&
        memory_spares_keep((memory_spare){.base = old.base, .size = old.size})) {
        memory_refund(old.account, old.size);
    } else if (old.size >= MEMORY_SMALLEST_MAPPING) {
        memory_unmap(old.account, old.base, old.size, old.size);
    } else {
        memory_unpoison(old.base, old.size);
        gft_free((gft_allocator){0}, old.base, old.size);
        memory_refund(old.account, old.size);
    }
}

void memory_chunks_clear(memory_list *chunks) {
    for (memory_link *link = chunks->first, *next; link; link = next) {
        next = link->next;
        memory_chunks_release(chunks, (memory_chunk *)link + 1);
    }
}

static void start_on(memory_region *region, memory_chunk *chunk) {
    region->cursor = (uint8_t *)(chunk + 1);
    region->room =
        (size_t)(chunk->base + chunk->size - region->cursor) & ~(size_t)(MEMORY_CACHE_LINE - 1);
}

// Near the budget the steps shrink, so that all of it can be used.
static bool grow(memory_account *account, memory_region *region, size_t needed) {
    size_t step = region->next_size ? region->next_size : FIRST_CHUNK;
    while (step > FIRST_CHUNK && !memory_can_afford(account, step + gft_platform->page_size())) {
        step /= 2;
    }
    const size_t size = needed > step - OVERHEAD ? needed : step - OVERHEAD;
    void *block = memory_chunks_allocate(account, &region->chunks, size, 0);
    if (!block) {
        return false;
    }
    memory_chunk *chunk = memory_chunk_of(block);
    start_on(region, chunk);
    region->committed += chunk->size;
    region->next_size = chunk->size < LARGEST_STEP / 2 ? chunk->size * 2 : LARGEST_STEP;
    return true;
}

void *memory_region_take(memory_account *account, memory_region *region, size_t size,
                         size_t alignment) {
    if ((-(uintptr_t)region->cursor & (alignment - 1)) + size > region->room &&
        !grow(account, region, size + (alignment > MEMORY_CACHE_LINE ? alignment : 0))) {
        return NULL;
    }
    memory_region_cut(region, -(uintptr_t)region->cursor & (alignment - 1));
    return memory_region_cut(region, size);
}

size_t memory_region_cut_run(memory_region *region, size_t size, void **pieces, size_t count) {
    count = count < region->room / size ? count : region->room / size;
    uint8_t *first = count ? memory_region_cut(region, count * size) : NULL;
    for (size_t i = 0; i < count; i++) {
        pieces[i] = first + (count - 1 - i) * size;
    }
    return count;
}

void memory_region_rewind(memory_region *region) {
    memory_link *first = region->chunks.first;
    if (first && first->next) {
        const size_t total = region->committed;
        memory_region_clear(region);
        region->next_size = total;
    } else if (first) {
        start_on(region, (memory_chunk *)first);
        memory_poison(region->cursor, region->room);
    }
}

void memory_region_clear(memory_region *region) {
    memory_chunks_clear(&region->chunks);
    *region = (memory_region){0};
}
