// Follows the world's drawables: gives each its instances, and keeps those in material order. It
// looks only at the rows that have changed, and at all of them only when some entity has gone.
#include "proxies.h"

#include "templates.h"

#include <graft/sort.h>

#define NO_BATCH UINT32_MAX

// When this many instances are vacant, and most of all, they are numbered afresh.
enum { MANY_VACANT = 4096 };

void roster_clear(void) {
    renderer_roster *roster = &renderer->roster;
    looks_clear();
    roster->members.allocator = roster->bounds.allocator = roster->vacant.allocator =
        roster->order.allocator = roster->batch_order.allocator = roster->shadow_order.allocator =
            renderer->heap;
    roster->members.count = roster->bounds.count = roster->vacant.count = 0;
    roster->order.count = roster->batch_order.count = roster->member_count = 0;
    roster->since = 0;
    roster->unsorted = true;
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        renderer->instances[i].since = 0;
    }
}

// `vacant` always has room for every instance.
static void dismiss(renderer_roster *roster, renderer_member *member) {
    for (uint32_t i = 0; i < renderer->looks.list.items[member->look].count; i++) {
        roster->bounds.items[member->first + i].batch = NO_BATCH;
        roster->vacant.items[roster->vacant.count++] = member->first + i;
    }
    member->generation = 0;
    roster->member_count--;
    roster->unsorted = true;
}

// An entity's instances lie together, so only one of a single part can fill a vacancy.
static bool admit(renderer_roster *roster, gft_entity entity, const gft_drawable *drawable) {
    const uint32_t number = looks_find(drawable);
    if (number == NO_LOOK) {
        return false;
    }
    const renderer_look *look = &renderer->looks.list.items[number];
    uint32_t first = roster->bounds.count;
    const size_t total = (size_t)first + look->count;
    if (look->count == 1 && roster->vacant.count) {
        first = gft_array_pop(&roster->vacant);
    } else if (!gft_array_reserve(&roster->vacant, total) ||
               !gft_array_resize(&roster->bounds, total)) {
        return false;
    }
    for (uint32_t i = 0; i < look->count; i++) {
        roster->bounds.items[first + i].batch = renderer->looks.pieces.items[look->first + i].batch;
    }
    roster->members.items[entity.index] = (renderer_member){entity.generation, number, first, 0};
    roster->member_count++;
    roster->unsorted = true;
    return true;
}

static bool follow_changes(renderer_roster *roster) {
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(WITH, gft_world_transform),
                              GFT_TERM(CHANGED, gft_drawable)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {.since = roster->since}; gft_ecs->next(query, &block);) {
        const gft_drawable *drawables = gft_column(&block, gft_drawable, 0);
        for (uint32_t i = 0; i < block.count; i++) {
            const gft_entity entity = block.entities[i];
            if (entity.index >= roster->members.count &&
                !gft_array_resize(&roster->members, (size_t)entity.index + 1)) {
                return false;
            }
            renderer_member *member = &roster->members.items[entity.index];
            if (member->generation == entity.generation &&
                looks_match(&renderer->looks.list.items[member->look], &drawables[i])) {
                continue;
            }
            if (member->generation) {
                dismiss(roster, member);
            }
            if (!admit(roster, entity, &drawables[i])) {
                return false;
            }
        }
    }
    roster->since = gft_ecs->checkpoint();
    return true;
}

// All that have come are members by now, so if the numbers agree then none has gone.
static void call_roll(renderer_roster *roster) {
    const gft_term terms[] = {GFT_TERM(WITH, gft_drawable), GFT_TERM(WITH, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint32_t present = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        present += block.count;
    }
    if (present == roster->member_count) {
        return;
    }
    roster->roll_call++;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            if (block.entities[i].index < roster->members.count) {
                roster->members.items[block.entities[i].index].seen = roster->roll_call;
            }
        }
    }
    for (uint32_t i = 0; i < roster->members.count; i++) {
        renderer_member *member = &roster->members.items[i];
        if (member->generation && member->seen != roster->roll_call) {
            dismiss(roster, member);
        }
    }
}

bool roster_update(void) {
    renderer_roster *roster = &renderer->roster;
    if (looks_are_outdated() ||
        (roster->vacant.count > MANY_VACANT && roster->vacant.count > roster->bounds.count / 2)) {
        roster_clear();
    }
    if (!follow_changes(roster)) {
        roster_clear();
        return false;
    }
    if (roster->world_version != gft_ecs->version()) {
        roster->world_version = gft_ecs->version();
        call_roll(roster);
    }
    return true;
}

// Small things go before large ones, which they tend to hide: the ground comes last. Among those
// within four times each other's size, batches of one program and one texture lie together.
static uint64_t key_of(const renderer_roster *roster, const renderer_batch *batch) {
    const gft_vec3 half = roster->bounds.items[roster->order.items[batch->first]].half_size;
    const uint64_t size_class = gft_sort_key_of(half.x + half.y + half.z) >> 24;
    return (uint64_t)batch->blended << 40 | size_class << 32 | batch->rank;
}

static uint64_t shadow_key_of(const renderer_batch *batch) {
    return (uint64_t)batch->blended << 32 | batch->twin;
}

static bool order_batches(renderer_roster *roster, bool for_shadows) {
    const uint32_t total = renderer->looks.batches.count;
    gft_sort_item *items = frame_items(gft_sort_item, 2 * (size_t)total);
    if (!items || !gft_array_reserve(&roster->batch_order, total) ||
        !gft_array_reserve(&roster->shadow_order, total)) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        const renderer_batch *batch = &renderer->looks.batches.items[i];
        if (batch->count) {
            items[count++] =
                (gft_sort_item){for_shadows ? shadow_key_of(batch) : key_of(roster, batch), i};
        }
    }
    items = gft_sort(items, items + total, count);
    uint32_t *order = for_shadows ? roster->shadow_order.items : roster->batch_order.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = items[i].value;
    }
    roster->batch_order.count = roster->shadow_order.count = count;
    return true;
}

bool roster_sort(void) {
    renderer_roster *roster = &renderer->roster;
    if (!roster->unsorted) {
        return true;
    }
    roster->order.count = roster->batch_order.count = 0;
    if (!gft_array_reserve(&roster->order, roster->bounds.count)) {
        return false;
    }
    renderer_batch *batches = renderer->looks.batches.items;
    const renderer_bounds *bounds = roster->bounds.items;
    for (uint32_t i = 0; i < renderer->looks.batches.count; i++) {
        batches[i].count = 0;
    }
    for (uint32_t i = 0; i < roster->bounds.count; i++) {
        if (bounds[i].batch != NO_BATCH) {
            batches[bounds[i].batch].count++;
        }
    }
    for (uint32_t i = 0; i < renderer->looks.batches.count; i++) {
        batches[i].first = roster->order.count;
        roster->order.count += batches[i].count;
        batches[i].count = 0;
    }
    for (uint32_t i = 0; i < roster->bounds.count; i++) {
        if (bounds[i].batch != NO_BATCH) {
            renderer_batch *batch = &batches[bounds[i].batch];
            roster->order.items[batch->first + batch->count++] = i;
        }
    }
    renderer->counting.sorted = true;
    roster->unsorted = !order_batches(roster, false) || !order_batches(roster, true);
    return !roster->unsorted;
}
