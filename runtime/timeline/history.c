// Stores the frames' records and the keyframes, and keeps them within a budget.
#include "timeline/history.h"

#include "services/tape.h"
#include "timeline/marks.h"

// A gap between keyframes may be a THINNING'th of its age. To keep to the budget it may grow to
// WIDEST_GAP frames, or to a few intervals if that is more; past that, the oldest history goes.
enum { THINNING = 120, WIDEST_GAP = 3600, WIDEST_INTERVALS = 4 };

static GFT_ARRAY(keyframe) keyframes;
static GFT_ARRAY(frame_record) frames; // from the place of the first keyframe on

static void free_keyframe(keyframe freed) {
    capture_release(freed.taken);
    era_release(freed.era);
}

static void drop_frames_from(uint32_t index) {
    while (frames.count > index) {
        era_release(gft_array_pop(&frames).era);
    }
}

void history_clear(void) {
    drop_frames_from(0);
    while (keyframes.count) {
        free_keyframe(gft_array_pop(&keyframes));
    }
    gft_array_free(&frames);
    gft_array_free(&keyframes);
    marks_keep(0, 0);
}

bool history_is_empty(void) {
    return keyframes.count == 0;
}

uint64_t history_first_place(void) {
    return keyframes.count ? keyframes.items[0].place : 0;
}

uint64_t history_end(void) {
    return history_first_place() + frames.count;
}

size_t history_bytes(void) {
    return captures_history_bytes() + tape_bytes() + frames.count * sizeof(frame_record);
}

uint32_t history_keyframe_count(void) {
    return keyframes.count;
}

frame_record *history_frame(uint64_t frame) {
    return frame >= history_first_place() && frame < history_end()
               ? &frames.items[frame - history_first_place()]
               : NULL;
}

keyframe *history_keyframe(uint32_t index) {
    return index < keyframes.count ? &keyframes.items[index] : NULL;
}

static uint32_t count_until(uint64_t place) {
    uint32_t count = keyframes.count;
    while (count && keyframes.items[count - 1].place > place) {
        count--;
    }
    return count;
}

keyframe *history_keyframe_until(uint64_t place) {
    return history_keyframe(count_until(place) - 1);
}

keyframe *history_keyframe_after(uint64_t place) {
    return history_keyframe(count_until(place));
}

frame_record *history_begin_frame(uint64_t frame, era *e, journal_position journal) {
    GFT_ASSERT(keyframes.count && frame >= history_first_place() && frame <= history_end());
    if (frame == history_end() && !gft_array_push(&frames, (frame_record){0})) {
        return NULL;
    }
    frame_record *record = history_frame(frame);
    era *former = record->era;
    *record = (frame_record){
        .journal = journal, .era = era_hold(e), .is_disturbed = record->is_disturbed};
    era_release(former);
    return record;
}

// What was known of the two spans on either side says nothing of the one that they become.
static void remove_keyframe(uint32_t index) {
    const keyframe removed = keyframes.items[index];
    gft_array_remove(&keyframes, index);
    if (index < keyframes.count && keyframes.items[index].proof == PROOF_AGREES) {
        keyframes.items[index].proof = removed.proof;
    }
    free_keyframe(removed);
}

bool history_add_keyframe(keyframe added) {
    GFT_ASSERT(!keyframes.count || gft_array_last(&keyframes).place <= added.place);
    if (!gft_array_push(&keyframes, added)) {
        capture_release(added.taken);
        return false;
    }
    era_hold(added.era);
    const uint32_t before = keyframes.count - 2;
    if (keyframes.count > 1 && (keyframes.items[before].place == added.place ||
                                (before && keyframes.items[before].is_passing))) {
        remove_keyframe(before);
    }
    return true;
}

void history_drop_keyframes_after(uint64_t place) {
    handover_drop_keyframes_after(place);
    while (keyframes.count > 1 && gft_array_last(&keyframes).place > place) {
        free_keyframe(gft_array_pop(&keyframes));
    }
}

void history_truncate(uint64_t place) {
    history_drop_keyframes_after(place);
    drop_frames_from((uint32_t)(place - history_first_place()));
    marks_keep(0, place);
}

static void drop_oldest(void) {
    const uint32_t dropped = (uint32_t)(keyframes.items[1].place - keyframes.items[0].place);
    for (uint32_t i = 0; i < dropped; i++) {
        era_release(frames.items[i].era);
    }
    frames.count -= dropped;
    memmove(frames.items, frames.items + dropped, frames.count * sizeof *frames.items);
    remove_keyframe(0);
    tape_forget_before(keyframes.items[0].journal.offset);
    marks_keep(history_first_place(), UINT64_MAX);
}

void history_forget_before(uint64_t place) {
    while (keyframes.count > 1 && keyframes.items[1].place <= place) {
        drop_oldest();
    }
}

// The gap that removing a keyframe between two others would leave.
static uint64_t gap_without(uint32_t index) {
    return keyframes.items[index + 1].place - keyframes.items[index - 1].place;
}

static uint64_t age_of(uint32_t index) {
    return gft_array_last(&keyframes).place - keyframes.items[index + 1].place + 1;
}

// The journal may not have all of an edit, so the keyframe after one stays for as long as its
// frames do, unless another follows closely.
static bool follows_edit(uint32_t index) {
    return history_frame(keyframes.items[index].place - 1)->is_disturbed;
}

// The one whose gap would be the smallest for its age; 0 if none can go.
static uint32_t least_needed(uint64_t widest) {
    uint32_t best = 0;
    for (uint32_t i = 1; i + 1 < keyframes.count; i++) {
        if (gap_without(i) <= widest && !follows_edit(i) &&
            (!best || gap_without(i) * age_of(best) < gap_without(best) * age_of(i))) {
            best = i;
        }
    }
    return best;
}

void history_trim(size_t budget, uint64_t interval) {
    for (uint32_t i = keyframes.count - 1; i-- > 1;) {
        const uint64_t gap = gap_without(i), age = age_of(i);
        const bool is_crowded =
            gap <= interval && age > interval && (!follows_edit(i) || follows_edit(i + 1));
        if (is_crowded || (gap <= age / THINNING && gap <= WIDEST_GAP && !follows_edit(i))) {
            remove_keyframe(i);
        }
    }
    const uint64_t widest =
        interval * WIDEST_INTERVALS > WIDEST_GAP ? interval * WIDEST_INTERVALS : WIDEST_GAP;
    while (keyframes.count > 2 && history_bytes() > budget) {
        const uint32_t index = least_needed(widest);
        if (index) {
            remove_keyframe(index);
        } else {
            drop_oldest();
        }
    }
}

bool history_find_step(uint64_t step, uint64_t end, uint64_t *place, uint32_t *steps) {
    for (uint64_t frame = end; frame-- > history_first_place();) {
        const frame_record *record = history_frame(frame);
        const uint64_t last_step = record->first_step + record->steps;
        const uint64_t step_before =
            frame > history_first_place() ? record[-1].end_step : keyframes.items[0].step;
        const bool ends_there = record->end_step == step && (step != step_before || record->steps);
        if (ends_there || (step > record->first_step && step <= last_step)) {
            *place = ends_there ? frame + 1 : frame;
            *steps = ends_there ? 0 : (uint32_t)(step - record->first_step);
            return true;
        }
    }
    *place = history_first_place();
    *steps = 0;
    return keyframes.count && keyframes.items[0].step == step;
}
