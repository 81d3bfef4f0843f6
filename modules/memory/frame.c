// The frame allocator: two regions for each worker, which take turns from frame to frame. Workers
// take no lock. All other threads share one last lane, which has one.
#include "allocator.h"

#include <graft/jobs.h>

static bool open_frame(memory_allocator *frame) {
    const uint32_t count = gft_jobs->workers() + 1;
    frame->lock = gft_platform->create_lock();
    frame->lanes = gft_new((gft_allocator){0}, memory_lane, count);
    frame->lane_count = frame->lanes ? count : 0;
    return frame->lock && frame->lanes;
}

static void close_frame(memory_allocator *frame) {
    for (uint32_t i = 0; i < frame->lane_count; i++) {
        memory_region_clear(&frame->lanes[i].current.region);
        memory_region_clear(&frame->lanes[i].previous.region);
    }
    gft_delete((gft_allocator){0}, frame->lanes, frame->lane_count);
}

static void *take(memory_lane *lane, size_t size, size_t alignment) {
    void *block = memory_region_take(&lane->current.region, size + MEMORY_RED_ZONE, alignment);
    lane->current.live += block ? size : 0;
    return block;
}

static void *allocate(memory_allocator *frame, size_t size, size_t alignment) {
    const uint32_t worker = gft_jobs->worker();
    if (worker != GFT_NO_WORKER) {
        return take(&frame->lanes[worker], size, alignment);
    }
    gft_platform->lock(frame->lock);
    void *block = take(&frame->lanes[frame->lane_count - 1], size, alignment);
    gft_platform->unlock(frame->lock);
    return block;
}

void memory_frame_turn(memory_allocator *frame) {
    gft_platform->lock(frame->lock);
    for (uint32_t i = 0; i < frame->lane_count; i++) {
        memory_lane *lane = &frame->lanes[i];
        memory_region expired = lane->previous.region;
        memory_region_rewind(&expired);
        lane->previous = lane->current;
        lane->current = (memory_frame_half){.region = expired};
    }
    gft_platform->unlock(frame->lock);
}

static void reset(memory_allocator *frame) {
    memory_frame_turn(frame);
    memory_frame_turn(frame);
}

static gft_allocator_usage usage(const memory_allocator *frame) {
    gft_allocator_usage sum = {0};
    gft_platform->lock(frame->lock);
    for (uint32_t i = 0; i < frame->lane_count; i++) {
        const memory_lane *lane = &frame->lanes[i];
        sum.live += lane->current.live + lane->previous.live;
        sum.committed +=
            lane->current.region.chunks.committed + lane->previous.region.chunks.committed;
    }
    gft_platform->unlock(frame->lock);
    return sum;
}

const memory_kind memory_frame_kind = {
    .open = open_frame,
    .close = close_frame,
    .allocate = allocate,
    .reset = reset,
    .usage = usage,
};
