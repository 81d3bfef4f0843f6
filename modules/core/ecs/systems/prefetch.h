// Fetches a job's next chunk, a slice at a time, while its systems work on the present one.
// Otherwise the first system to touch a column waits for memory, which is idle while the others
// run.
#ifndef ECS_PREFETCH_H
#define ECS_PREFETCH_H

#include <graft/base.h>

// The rows that a system takes between two slices.
enum { ECS_SLICE_ROWS = 256 };

typedef struct ecs_prefetch_range {
    const uint8_t *bytes;
    size_t size;
    size_t fetched;
    size_t slice;
} ecs_prefetch_range;

typedef struct ecs_prefetcher {
    uint32_t slices; // that the present chunk gives time for
    uint32_t count;
    ecs_prefetch_range ranges[16];
} ecs_prefetcher;

// A range that it has already, or has no room for, is left out.
static inline void ecs_prefetch_add(ecs_prefetcher *ahead, const uint8_t *bytes, size_t size) {
    for (uint32_t i = 0; i < ahead->count; i++) {
        if (ahead->ranges[i].bytes == bytes) {
            return;
        }
    }
    if (ahead->count < GFT_COUNT(ahead->ranges)) {
        ahead->ranges[ahead->count++] =
            (ecs_prefetch_range){bytes, size, 0, size / ahead->slices + 1};
    }
}

static inline void ecs_prefetch_slice(ecs_prefetcher *ahead) {
    enum { CACHE_LINE = 64 };
    for (ecs_prefetch_range *s = ahead->ranges; s < ahead->ranges + ahead->count; s++) {
        const size_t end = s->size < s->fetched + s->slice ? s->size : s->fetched + s->slice;
        size_t at = s->fetched;
        for (; at < end; at += CACHE_LINE) {
            GFT_PREFETCH(s->bytes + at);
        }
        s->fetched = at;
    }
}

#endif
