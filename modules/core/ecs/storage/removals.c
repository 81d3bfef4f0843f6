// For each component that someone asks about, the entities that have lately lost it.
#include "storage.h"

enum { FIRST_CAPACITY = 1024, KEPT_FRAMES = 16 };

// The first entry that is later than the moment.
static uint32_t first_after(const ecs_removal_log *log, uint64_t moment) {
    uint32_t low = 0;
    for (uint32_t high = log->moments.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (log->moments.items[middle] <= moment) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool reserve(ecs_removal_log *log, size_t total) {
    return gft_array_reserve(&log->entities, total) && gft_array_reserve(&log->moments, total);
}

// Drops the entries that every reader should have seen, and grows if that frees less than half.
static void make_room(ecs_removal_log *log) {
    const uint32_t dropped = first_after(log, world->removals_horizon);
    const uint32_t kept = log->moments.count - dropped;
    if (dropped) {
        log->complete_since = log->moments.items[dropped - 1];
        memmove(log->entities.items, log->entities.items + dropped, kept * sizeof(gft_entity));
        memmove(log->moments.items, log->moments.items + dropped, kept * sizeof(uint64_t));
        log->entities.count = log->moments.count = kept;
    }
    if (!reserve(log, 2 * (size_t)kept)) {
        ecs_removals_forget(log);
    }
}

void ecs_removals_add(ecs_removal_log *log, gft_entity entity) {
    if (log->moments.count == log->moments.capacity) {
        make_room(log);
    }
    log->entities.items[log->entities.count++] = entity;
    log->moments.items[log->moments.count++] = world->clock;
}

void ecs_removals_forget(ecs_removal_log *log) {
    log->entities.count = log->moments.count = 0;
    log->complete_since = world->clock;
}

bool ecs_removals_start(ecs_removal_log *log) {
    log->entities.allocator = log->moments.allocator = world->allocator;
    ecs_removals_forget(log);
    return reserve(log, FIRST_CAPACITY);
}

bool ecs_removals_since(const ecs_removal_log *log, uint64_t since, gft_entity_list *list) {
    if (since < log->complete_since || since > world->clock) {
        return false;
    }
    const uint32_t first = first_after(log, since);
    *list = (gft_entity_list){log->entities.items + first, log->entities.count - first};
    return true;
}

void ecs_removals_end_frame(void) {
    // Those who only draw read nothing in a seek, nor the game while it is held.
    const gft_time *time = gft_frame->time();
    if (time->frames_run % KEPT_FRAMES == 0 && !time->held &&
        (!time->resimulating || time->looping)) {
        world->removals_horizon = world->next_removals_horizon;
        world->next_removals_horizon = world->clock;
    }
}
