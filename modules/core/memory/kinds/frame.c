// The frame allocator: two regions for each worker, which are used in alternate frames.
#include "kinds.h"

// A region this large is given up if a frame uses less than a quarter of it.
enum { WORTH_TRIMMING = 256 << 10 };

static void *allocate(memory_allocator *frame, memory_thread_cache *thread, size_t size,
                      size_t alignment) {
    if (memory->full_tracking && !thread->current.next_size) {
        thread->current.next_size = MEMORY_SMALLEST_MAPPING; // whole pages, for `quarantine`
    }
    return memory_region_take(&frame->account, &thread->current,
                              memory_round_up(size, MEMORY_ALIGNMENT), alignment);
}

static size_t allocate_run(GFT_UNUSED memory_allocator *frame, memory_thread_cache *thread,
                           size_t size, size_t alignment, void **blocks, size_t count) {
    return alignment > MEMORY_ALIGNMENT
               ? 0
               : memory_region_cut_run(&thread->current, memory_round_up(size, MEMORY_ALIGNMENT),
                                       blocks, count);
}

// Makes the region's pages untouchable, so that reading or writing a stale block is a fault.
static void quarantine(memory_allocator *frame, memory_region *region) {
    for (memory_link *link = region->chunks.first, *next; link; link = next) {
        next = link->next;
        const memory_chunk chunk = *(memory_chunk *)link;
        memory_mapping *kept = chunk.size >= MEMORY_SMALLEST_MAPPING
                                   ? gft_map_put(&frame->mappings, (uintptr_t)chunk.base)
                                   : NULL;
        if (kept) {
            *kept = (memory_mapping){chunk.base, chunk.size, .expired = frame->flips};
            memory_list_remove(&region->chunks, link);
            memory_unpoison(chunk.base, chunk.size);
            gft_platform->decommit_pages(chunk.base, chunk.size);
            memory_refund(&frame->account, chunk.size);
        }
    }
    memory_region_clear(region);
}

static void end_quarantines(memory_allocator *frame, bool all) {
    for (uint32_t slot = 0; slot < frame->mappings.capacity;) {
        const memory_mapping *kept = &frame->mappings.items[slot];
        if (gft_map_used(&frame->mappings, slot) &&
            (all || kept->expired + MEMORY_QUARANTINE <= frame->flips)) {
            gft_platform->unmap_pages(kept->base, kept->reserved);
            gft_map_remove(&frame->mappings, frame->mappings.keys[slot]);
        } else {
            slot++;
        }
    }
}

void memory_frame_flip(memory_allocator *frame) {
    gft_platform->lock(frame->lock);
    memory_add(&frame->epoch, 1);
    end_quarantines(frame, false);
    for (memory_thread_cache *thread = frame->threads;
         thread < frame->threads + frame->thread_count; thread++) {
        memory_region expired = thread->previous;
        if (memory->full_tracking) {
            quarantine(frame, &expired);
        }
        memory_region_rewind(&expired);
        thread->previous = thread->current;
        thread->current = expired;
        memory_count_expiry(&frame->account, &thread->tally, thread->flipped_bytes,
                            thread->flipped_blocks);
        thread->flipped_bytes = memory_read(&thread->tally.allocated);
        thread->flipped_blocks = memory_read(&thread->tally.allocations);
    }
    gft_platform->unlock(frame->lock);
}

static void reset(memory_allocator *frame, bool keep) {
    for (memory_thread_cache *thread = frame->threads;
         thread < frame->threads + frame->thread_count; thread++) {
        (keep ? memory_region_rewind : memory_region_clear)(&thread->current);
        (keep ? memory_region_rewind : memory_region_clear)(&thread->previous);
        thread->flipped_bytes = memory_read(&thread->tally.allocated);
        thread->flipped_blocks = memory_read(&thread->tally.allocations);
    }
    end_quarantines(frame, true);
}

// Only a half with nothing in it can go, so the halves of one thread cache go in different frames.
static void trim(memory_allocator *frame) {
    for (memory_thread_cache *thread = frame->threads;
         thread < frame->threads + frame->thread_count; thread++) {
        const uint64_t live = memory_tally_live(&thread->tally);
        const bool unused = memory_read(&thread->tally.allocated) == thread->flipped_bytes;
        if (unused && thread->current.committed > WORTH_TRIMMING &&
            thread->current.committed / 4 > live) {
            memory_region_clear(&thread->current);
        }
        if (live == 0 && thread->previous.committed > WORTH_TRIMMING) {
            memory_region_clear(&thread->previous);
        }
    }
}

const memory_kind memory_frame_kind = {
    .name = "frame",
    .path = MEMORY_PATH_FRAME,
    .locks = true,
    .has_thread_caches = true,
    .allocate = allocate,
    .reset = reset,
    .allocate_run = allocate_run,
    .trim = trim,
};
