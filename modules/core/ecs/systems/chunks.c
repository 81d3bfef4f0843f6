// Takes a task over its rows in one chunk of a run, a block at a time.
#include "systems.h"

#include <graft/bits.h>

// The span's first row in the chunk, and the row after its last.
static uint32_t first_row(const ecs_chunk_rows *chunk, const ecs_span *span) {
    return chunk->begin > span->first ? chunk->begin - span->first : 0;
}

static uint32_t end_row(const ecs_chunk_rows *chunk, const ecs_span *span) {
    return chunk->end - span->first < span->count ? chunk->end - span->first : span->count;
}

void ecs_chunk_prefetch(const ecs_chunk_rows *chunk, const ecs_plan *plan, ecs_prefetcher *ahead) {
    const ecs_span *span = chunk->spans;
    const size_t begin = first_row(chunk, span), end = end_row(chunk, span);
    for (uint64_t tasks = span->tasks; tasks; tasks &= tasks - 1) {
        const uint32_t task = gft_lowest_bit(tasks), *first = plan->first_bindings.items;
        for (uint32_t i = first[task]; i < first[task + 1]; i++) {
            const ecs_binding binding = plan->bindings.items[i];
            const uint8_t *data = span->starts[binding.start].data;
            if (data) {
                ecs_prefetch_add(ahead, data + begin * binding.size, (end - begin) * binding.size);
            }
        }
    }
}

GFT_INLINE void deliver(ecs_walk *walk) {
    if (walk->kernel) {
        walk->kernel(&walk->block);
    } else {
        walk->task->visit(&walk->block, walk->task->context);
    }
}

// For a query that takes only some of a table's rows.
static void walk_filtered(ecs_walk *walk) {
    for (uint64_t spans = walk->spans; spans; spans &= spans - 1) {
        const ecs_span *span = &walk->chunk.spans[gft_lowest_bit(spans)];
        uint32_t row = first_row(&walk->chunk, span);
        while (ecs_block_fill(&walk->block, walk->task->query, &world->tables.items[span->table],
                              &row, end_row(&walk->chunk, span))) {
            deliver(walk);
        }
    }
}

static void walk_rows(ecs_walk *walk, const ecs_span *span, uint32_t begin, uint32_t end) {
    gft_block *block = &walk->block;
    block->count = end - begin;
    block->entities = (const gft_entity *)(const void *)span->starts->data + begin;
    for (const ecs_binding *binding = walk->bindings; binding < walk->bindings_end; binding++) {
        const ecs_column_start start = span->starts[binding->start];
        block->columns[binding->term] =
            start.data ? start.data + (size_t)begin * binding->size : NULL;
        if (binding->is_stamped) {
            ecs_stamp_rows(start.stamps, begin, end);
        }
    }
    deliver(walk);
}

// For a span that reaches beyond the chunk, or that is long enough to prefetch the next chunk in.
GFT_NOINLINE static void walk_in_slices(ecs_walk *walk, const ecs_span *span) {
    uint32_t row = first_row(&walk->chunk, span);
    const uint32_t end = end_row(&walk->chunk, span);
    for (; walk->ahead && end - row >= ECS_SLICE_ROWS; row += ECS_SLICE_ROWS) {
        ecs_prefetch_slice(walk->ahead);
        walk_rows(walk, span, row, row + ECS_SLICE_ROWS);
    }
    if (row < end) {
        walk_rows(walk, span, row, end);
    }
}

// With a constant `count` of bindings, that loop unrolls.
GFT_INLINE void walk_whole(ecs_walk *walk, size_t count) {
    const ecs_binding *bindings = walk->bindings;
    const uint64_t sliced = walk->chunk.sliced;
    for (uint64_t spans = walk->spans; spans; spans &= spans - 1) {
        const ecs_span *span = &walk->chunk.spans[gft_lowest_bit(spans)];
        if (sliced & spans & (0 - spans)) {
            walk_in_slices(walk, span);
            continue;
        }
        const ecs_column_start *starts = span->starts;
        walk->block.count = span->count;
        walk->block.entities = (const gft_entity *)(const void *)starts->data;
        for (size_t i = 0; i < count; i++) {
            walk->block.columns[bindings[i].term] = starts[bindings[i].start].data;
        }
        for (size_t i = 0; walk->stamps && i < count; i++) {
            if (bindings[i].is_stamped) {
                ecs_stamp_rows(starts[bindings[i].start].stamps, 0, span->count);
            }
        }
        deliver(walk);
    }
}

void ecs_chunk_walk(ecs_walk *walk) {
    const ecs_query *query = walk->task->query;
    walk->block.since = walk->task->since;
    walk->stamps = query->stamped != 0;
    if (!ecs_block_begin(&walk->block, query)) {
        return;
    }
    const size_t count = (size_t)(walk->bindings_end - walk->bindings);
    if (query->sparse | query->changed) {
        walk_filtered(walk);
    } else if (count == 2) {
        walk_whole(walk, 2);
    } else {
        walk_whole(walk, count);
    }
}
