// The general heap. Each worker keeps a few free blocks of each size class, which it takes and
// returns with no lock; they come from spans, and go back to them, by the batch and under the lock.
// A block needs no header, since whoever frees it gives its size.
#include "heap.h"

#include "../base/free_list.h"
#include "span_notes.h"

enum {
    BIN_BYTES = 1 << 20,
    FIRST_IN_BIN = 256,
    MAX_IN_BIN = 4096,
    MAX_IN_REFILL = 128,
    MAX_EMPTY_SPANS = 12,
};

GFT_STATIC_ASSERT(sizeof(memory_span) <= MEMORY_CACHE_LINE, "a span's header is one cache line");

static uint32_t class_size(uint32_t size_class) {
    const uint32_t doublings = size_class < 8 ? 0 : size_class / 4 - 1;
    return (size_class - doublings * 4 + 1) * MEMORY_ALIGNMENT << doublings;
}

// MEMORY_CLASSES for a block that gets a chunk to itself. Steps are powers of two, so a multiple of
// the alignment falls in a class that is one too.
static uint32_t class_for(size_t size, size_t alignment) {
    return memory_is_in_span(size, alignment) ? memory_class_of(memory_round_up(size, alignment))
                                              : MEMORY_CLASSES;
}

const memory_account *memory_heap_account_of(void *block, size_t size, size_t alignment) {
    return class_for(size, alignment) == MEMORY_CLASSES ? memory_chunk_of(block)->account
                                                        : memory_span_of(block)->account;
}

static memory_list *list_of(memory_allocator *heap, const memory_span *span) {
    return span->full ? &heap->full : &span->thread->bins[span->size_class].spans;
}

static void set_full(memory_allocator *heap, memory_span *span, bool full) {
    memory_list_remove(list_of(heap, span), &span->link);
    span->full = full;
    memory_list_push(list_of(heap, span), &span->link);
}

static size_t mapping_size(void) {
    return (size_t)MEMORY_SPAN_SIZE + (memory->checks_frees ? MEMORY_SPAN_NOTE_BYTES : 0);
}

static memory_span *add_span(memory_allocator *heap, memory_thread_cache *thread,
                             uint32_t size_class) {
    const size_t page = gft_platform->page_size();
    uint8_t *base = memory_map(&heap->account, mapping_size(), MEMORY_SPAN_SIZE, page);
    if (!base) {
        return NULL;
    }
    memory_span *span = memory_span_of(base);
    *span = (memory_span){.thread = thread,
                          .account = &heap->account,
                          .size_class = size_class,
                          .cut = (uint32_t)((uint8_t *)span - base) + MEMORY_CACHE_LINE,
                          .charged = (uint32_t)page};
    memory_poison(base + span->cut, MEMORY_SPAN_SIZE - span->cut);
    memory_list_push(list_of(heap, span), &span->link);
    heap->empty_count++;
    *memory_span_hint(thread, span) = memory_span_number(span);
    return span;
}

// Only a reset leaves live blocks in a span that goes.
static void note_all_freed(const memory_span *span, uint8_t *base) {
    const uint32_t size = class_size(span->size_class);
    for (uint32_t at = (uint32_t)((const uint8_t *)span - base) + MEMORY_CACHE_LINE; at < span->cut;
         at += size) {
        memory_span_note_free(memory_span_note_of(base + at, size), MEMORY_SITE_RESET);
    }
}

// Gives back the span's blocks, and keeps its notes in place of those that were retired first.
static void retire_span(memory_allocator *heap, memory_span *span) {
    uint8_t *base = memory_base_of(span, MEMORY_SPAN_SIZE);
    if (span->used) {
        note_all_freed(span, base);
    }
    memory_refund(&heap->account, span->charged);
    memory_unpoison(base, MEMORY_SPAN_SIZE);
    gft_platform->decommit_pages(base, MEMORY_SPAN_SIZE);
    gft_platform->lock(memory->spares_lock);
    memory_retired_span *place =
        &memory->retired_spans[memory->retired_count++ % MEMORY_RETIRED_SPANS];
    uint8_t *oldest = place->base;
    place->base = base;
    gft_platform->unlock(memory->spares_lock);
    if (oldest) {
        gft_platform->unmap_pages(oldest, mapping_size());
    }
}

void memory_drop_retired_spans(void) {
    for (size_t i = 0; i < MEMORY_RETIRED_SPANS && memory->retired_spans[i].base; i++) {
        gft_platform->unmap_pages(memory->retired_spans[i].base, mapping_size());
    }
}

static void remove_span(memory_allocator *heap, memory_span *span) {
    uint64_t noted = memory_span_number(span);
    atomic_compare_exchange_strong(memory_span_hint(span->thread, span), &noted, 0);
    heap->empty_count -= span->used == 0;
    memory_list_remove(list_of(heap, span), &span->link);
    if (memory->checks_frees) {
        retire_span(heap, span);
    } else {
        memory_unmap(&heap->account, memory_base_of(span, MEMORY_SPAN_SIZE), MEMORY_SPAN_SIZE,
                     span->charged);
    }
}

// NULL if the budget does not allow more of the span's pages to be touched.
static void *take_from_span(memory_allocator *heap, memory_span *span) {
    const uint32_t size = class_size(span->size_class);
    void *block = NULL;
    if (span->freed.next) {
        block = memory_free_list_pop(&span->freed);
    } else {
        if (span->cut + size > span->charged) {
            const size_t touched = memory_round_up(span->cut + size, gft_platform->page_size());
            if (!memory_charge(&heap->account, touched - span->charged)) {
                return NULL;
            }
            span->charged = (uint32_t)touched;
        }
        block = memory_base_of(span, MEMORY_SPAN_SIZE) + span->cut;
        span->cut += size;
    }
    heap->empty_count -= span->used++ == 0;
    if (!span->freed.next && span->cut + size > MEMORY_SPAN_SIZE) {
        set_full(heap, span, true);
    }
    return block;
}

static void return_to_span(memory_allocator *heap, void *block) {
    memory_span *span = memory_span_of(block);
    memory_free_list_push(&span->freed, block);
    if (span->full) {
        set_full(heap, span, false);
    }
    if (--span->used == 0 && ++heap->empty_count > MAX_EMPTY_SPANS) {
        remove_span(heap, span);
    }
}

static void drain(memory_allocator *heap, memory_bin *bin, uint32_t kept) {
    while (bin->count > kept) {
        return_to_span(heap, bin->blocks[--bin->count]);
    }
}

static void drain_thread_cache(memory_allocator *heap, memory_thread_cache *thread) {
    for (memory_bin *bin = thread->bins; bin < thread->bins + MEMORY_CLASSES; bin++) {
        drain(heap, bin, 0);
    }
}

static void remove_spans(memory_allocator *heap, const memory_list *spans, bool all) {
    for (memory_link *link = spans->first, *next; link; link = next) {
        next = link->next;
        if (all || ((memory_span *)link)->used == 0) {
            remove_span(heap, (memory_span *)link);
        }
    }
}

static void remove_open_spans(memory_allocator *heap, bool all) {
    for (uint32_t i = 0; i < heap->thread_count * MEMORY_CLASSES; i++) {
        remove_spans(heap, &heap->threads[i / MEMORY_CLASSES].bins[i % MEMORY_CLASSES].spans, all);
    }
}

// The spare line keeps another thread's stack off this one's cache lines.
static size_t stack_size(uint32_t limit) {
    return limit ? limit * sizeof(void *) + MEMORY_CACHE_LINE : 0;
}

// A bin starts small and doubles when it overflows, since most classes are hardly used.
static bool grow_bin(memory_bin *bin, uint32_t size) {
    uint32_t limit = bin->limit ? 2 * bin->limit : FIRST_IN_BIN;
    if (limit * size > BIN_BYTES) {
        limit = BIN_BYTES / size;
    }
    if (limit == bin->limit || limit > MAX_IN_BIN) {
        return false;
    }
    void **blocks = gft_alloc->resize((gft_allocator){0}, bin->blocks, stack_size(bin->limit),
                                      stack_size(limit), NULL);
    if (blocks) {
        bin->blocks = blocks;
        bin->limit = limit;
    }
    return blocks != NULL;
}

// Returns one block, and puts those beside it in the bin as long as they touch no new page.
static void *refill(memory_allocator *heap, memory_thread_cache *thread, uint32_t size_class) {
    memory_bin *bin = &thread->bins[size_class];
    const uint32_t size = class_size(size_class);
    if (!bin->blocks && !grow_bin(bin, size)) {
        return NULL;
    }
    memory_span *span =
        bin->spans.first ? (memory_span *)bin->spans.first : add_span(heap, thread, size_class);
    void *block = span ? take_from_span(heap, span) : NULL;
    for (; block && !span->full && bin->count < bin->limit / 2 && bin->count < MAX_IN_REFILL &&
           (span->freed.next || span->cut + size <= span->charged);
         bin->count++) {
        bin->blocks[bin->count] = take_from_span(heap, span);
    }
    return block;
}

static void *allocate(memory_allocator *heap, memory_thread_cache *thread, size_t size,
                      size_t alignment) {
    const uint32_t size_class = class_for(size, alignment);
    if (size_class < MEMORY_CLASSES && thread->bins[size_class].count) {
        memory_bin *bin = &thread->bins[size_class];
        return bin->blocks[--bin->count];
    }
    if (!memory_can_afford(&heap->account, size + alignment + 2 * gft_platform->page_size())) {
        drain_thread_cache(heap, thread);
        remove_open_spans(heap, false);
    }
    return size_class < MEMORY_CLASSES
               ? refill(heap, thread, size_class)
               : memory_chunks_allocate(&heap->account, &heap->large, size, alignment);
}

static void release(memory_allocator *heap, memory_thread_cache *thread, void *block, size_t size,
                    size_t alignment) {
    const uint32_t size_class = class_for(size, alignment);
    if (size_class == MEMORY_CLASSES) {
        memory_chunks_release(&heap->large, block);
    } else if (memory_span_of(block)->thread != thread) {
        return_to_span(heap, block);
    } else {
        memory_bin *bin = &thread->bins[size_class];
        if (bin->count == bin->limit && !grow_bin(bin, class_size(size_class))) {
            drain(heap, bin, bin->limit / 2);
        }
        bin->blocks[bin->count++] = block;
    }
}

static bool resize_in_place(GFT_UNUSED memory_allocator *heap, GFT_UNUSED void *block,
                            size_t old_size, size_t size) {
    const uint32_t size_class = class_for(size, MEMORY_ALIGNMENT);
    return size_class < MEMORY_CLASSES && size_class == class_for(old_size, MEMORY_ALIGNMENT);
}

static void reset(memory_allocator *heap, GFT_UNUSED bool keep) {
    memory_chunks_clear(&heap->large);
    remove_spans(heap, &heap->full, true);
    remove_open_spans(heap, true);
    for (uint32_t i = 0; i < heap->thread_count * MEMORY_CLASSES; i++) {
        memory_bin *bin = &heap->threads[i / MEMORY_CLASSES].bins[i % MEMORY_CLASSES];
        gft_free((gft_allocator){0}, bin->blocks, stack_size(bin->limit));
        *bin = (memory_bin){0};
    }
}

static void trim(memory_allocator *heap) {
    for (uint32_t i = 0; i < heap->thread_count; i++) {
        drain_thread_cache(heap, &heap->threads[i]);
    }
    remove_open_spans(heap, false);
}

const memory_kind memory_heap_kind = {
    .name = "heap",
    .path = MEMORY_PATH_HEAP,
    .locks = true,
    .has_thread_caches = true,
    .allocate = allocate,
    .reset = reset,
    .release = release,
    .resize_in_place = resize_in_place,
    .trim = trim,
};
