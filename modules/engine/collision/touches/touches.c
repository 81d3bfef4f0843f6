// Keeps the list of touches from step to step, and posts events for those that began or ended.
#include "../state.h"

#include <graft/memory.h>

// Testing a collider that has changed costs about as much as this many colliders or touches do in a
// search of all.
enum { CHANGE_COST = 6 };

// A touch that enters or leaves the list.
typedef struct list_edit {
    collision_pair pair;
    uint32_t place; // in the list as it was
    bool enters;
} list_edit;

typedef GFT_ARRAY(list_edit) edit_list;

// Old and new touches are both in order, so one pass through them finds what only one side has. A
// touch in passing is always a new one. `edits` may be NULL, or has room for both sides.
static void post_changes(const collision_pair *touches, uint32_t count, edit_list *edits) {
    const collision_touch *found = collision->index->found.items;
    const uint32_t found_count = collision->index->found.count;
    for (uint32_t old = 0, now = 0; old < count || now < found_count;) {
        const int order =
            now == found_count ? -1
            : old == count     ? 1
                           : collision_compare_pairs(touches[old], collision_pair_of(&found[now]));
        const bool renewed = order == 0 && found[now].passed;
        if (order < 0 || renewed) {
            gft_post(gft_touch_ended, touches[old].entity, touches[old].other);
        }
        if (order > 0 || renewed) {
            const gft_touch_began *event = &found[now].event;
            gft_post(gft_touch_began, event->entity, event->other, event->normal, event->depth);
        }
        if (edits && order != 0) {
            const collision_pair pair = order < 0 ? touches[old] : collision_pair_of(&found[now]);
            edits->items[edits->count++] =
                (list_edit){pair, collision_touch_place(pair), order > 0};
        }
        old += order <= 0;
        now += order >= 0;
    }
}

static ptrdiff_t growth_by(const list_edit *edit) {
    return edit->enters ? 1 : -1;
}

// Shifts the touches that lie between this edit and the next.
static void shift_after(const edit_list *edits, uint32_t number, ptrdiff_t shift) {
    const uint32_t begin = edits->items[number].place + !edits->items[number].enters;
    const uint32_t end =
        number + 1 < edits->count ? edits->items[number + 1].place : collision->touches.count;
    collision_pair *run = collision->touches.items + begin;
    memmove(run + shift, run, (end - begin) * sizeof *run);
}

// No touch moves twice: the runs that go down are taken from the front, and the rest from the back.
static void apply_edits(const edit_list *edits) {
    ptrdiff_t shift = 0;
    for (uint32_t i = 0; i < edits->count; i++) {
        shift += growth_by(&edits->items[i]);
        if (shift < 0) {
            shift_after(edits, i, shift);
        }
    }
    const uint32_t count = (uint32_t)((ptrdiff_t)collision->touches.count + shift);
    for (uint32_t i = edits->count; i-- > 0; shift -= growth_by(&edits->items[i])) {
        if (shift > 0) {
            shift_after(edits, i, shift);
        }
    }
    for (uint32_t i = 0; i < edits->count; shift += growth_by(&edits->items[i++])) {
        if (edits->items[i].enters) {
            collision->touches.items[(ptrdiff_t)edits->items[i].place + shift] =
                edits->items[i].pair;
        }
    }
    collision->touches.count = count;
}

// This and the next return false, with nothing posted or changed, if memory ran out.
static bool update_changed_touches(void) {
    const collision_index *index = collision->index;
    edit_list edits = {.allocator = gft_memory->frame()};
    if (!collision_search_changes() ||
        !gft_array_reserve(&edits, (size_t)index->tested.count + index->found.count) ||
        !gft_array_reserve(&collision->touches,
                           (size_t)collision->touches.count + index->found.count)) {
        return false;
    }
    post_changes(index->tested.items, index->tested.count, &edits);
    apply_edits(&edits);
    return true;
}

static bool update_all_touches(void) {
    const collision_index *index = collision->index;
    if (!collision_search_all() || !gft_array_reserve(&collision->touches, index->found.count)) {
        return false;
    }
    post_changes(collision->touches.items, collision->touches.count, NULL);
    collision->touches.count = index->found.count;
    for (uint32_t i = 0; i < index->found.count; i++) {
        collision->touches.items[i] = collision_pair_of(&index->found.items[i]);
    }
    return true;
}

// A touch in passing ends in the next step, even if neither collider changes.
static bool remember_passes(void) {
    collision_index *index = collision->index;
    index->passed.count = 0;
    for (uint32_t i = 0; i < index->found.count; i++) {
        const collision_touch *touch = &index->found.items[i];
        if (touch->passed && !gft_array_push(&index->passed, collision_pair_of(touch))) {
            return false;
        }
    }
    return true;
}

void collision_hand_over_touches(void) {
    collision_index *index = collision->index;
    if (index->has_all_changes && !index->has_new_roles) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < collision->touches.count; i++) {
        const collision_pair pair = collision->touches.items[i];
        const gft_placed_collider *own = collision_placed_of(pair.entity),
                                  *other = collision_placed_of(pair.other);
        if (own && other && collision_is_solved_pair(own, other)) {
            gft_post(gft_touch_ended, pair.entity, pair.other);
        } else {
            collision->touches.items[kept++] = pair;
        }
    }
    collision->touches.count = kept;
    index->has_new_roles = false;
}

void collision_post_touches(void) {
    collision_index *index = collision->index;
    const bool few_changed =
        index->has_all_changes && (uint64_t)index->changes.count * CHANGE_COST <=
                                      (uint64_t)index->noticing.count + collision->touches.count;
    if (!(few_changed ? update_changed_touches() : update_all_touches())) {
        gft_log_error("this step's touches are put off: out of memory");
        return;
    }
    collision->passes.count = index->changes.count = 0;
    index->search++;
    index->has_all_changes = remember_passes();
}
