// The log of edits, by which content goes back and forth with the timeline. The edits after
// `edit_position` are the future, or were made while the game was held or looping.
#include "cache.h"

#include <graft/timeline.h>

bool resource_has_later_edits(void) {
    return cache->edits.count && gft_array_last(&cache->edits).serial > cache->edit_position;
}

static bool is_in_live_frame(void) {
    const gft_time *time = gft_frame->time();
    return !time->resimulating && !time->held && time->phase != GFT_PHASE_RESET;
}

bool resource_begin_edit(gft_handle handle, resource_edit *edit) {
    const resource_entry *entry = resource_entry_of(handle);
    *edit = (resource_edit){.resource = handle, .before = resource_outcome_of(entry)};
    if (!cache->keyframes.count || resource_is_rerun() || resource_is_in_memory(entry->file.text) ||
        edit->before.state == GFT_RESOURCE_LOADING ||
        !gft_array_reserve(&cache->edits, (size_t)cache->edits.count + 1)) {
        return false;
    }
    resource_pin(handle, edit->before.version);
    return true;
}

void resource_journal_edit(const resource_edit *edit) {
    const resource_entry *entry = resource_entry_of(edit->resource);
    cache->edit_position = edit->serial;
    gft_journal->note(gft_type_of(resource_edited),
                      &(resource_edited){entry->path, cache->run, edit->serial});
}

void resource_end_edit(resource_edit edit) {
    const resource_entry *entry = resource_entry_of(edit.resource);
    const bool is_present = !resource_has_later_edits() && is_in_live_frame();
    edit.after = resource_outcome_of(entry);
    edit.serial = ++cache->edits_made;
    edit.is_told = true;
    // A failure like the one that is showing still overtakes the edits of the future.
    const bool is_idle = resource_same_outcome(edit.before, edit.after) && !edit.published;
    if (is_idle || !gft_array_push(&cache->edits, edit)) {
        resource_unpin(edit.resource, edit.before.version);
        return;
    }
    resource_pin(edit.resource, edit.after.version);
    if (is_present) {
        resource_journal_edit(&edit);
    }
    // A loader that is attached again while the modules start loads its files again.
    const bool is_of_start = edit.is_rebuild && gft_frame->time()->frames_run == 0;
    if (gft_is_null(entry->outer) && !is_of_start) {
        gft_timeline->edited(entry->path.text);
    }
}

static void unpin_edit(const resource_edit *edit) {
    resource_unpin(edit->resource, edit->before.version);
    resource_unpin(edit->resource, edit->after.version);
}

void resource_forget_old_edits(void) {
    uint64_t oldest = cache->keyframes.count ? cache->edit_position : UINT64_MAX;
    for (uint32_t i = 0; cache->edits.count && i < cache->keyframes.count; i++) {
        const uint64_t position = cache->keyframes.items[i].edit_position;
        oldest = position < oldest ? position : oldest;
    }
    uint32_t old = 0;
    while (old < cache->edits.count && cache->edits.items[old].serial <= oldest) {
        unpin_edit(&cache->edits.items[old++]);
    }
    cache->edits.count -= old;
    if (old) {
        memmove(cache->edits.items, cache->edits.items + old,
                cache->edits.count * sizeof(resource_edit));
    }
}

void resource_merge_later_edits(void) {
    uint32_t first = cache->edits.count;
    while (first && cache->edits.items[first - 1].serial > cache->edit_position) {
        first--;
    }
    uint32_t end = first;
    for (uint32_t i = first; i < cache->edits.count; i++) {
        const resource_edit edit = cache->edits.items[i];
        resource_edit *merged = &cache->edits.items[first];
        while (merged < &cache->edits.items[end] &&
               (edit.is_told || !gft_same(merged->resource, edit.resource))) {
            merged++;
        }
        if (merged == &cache->edits.items[end]) {
            cache->edits.items[end++] = edit;
            merged->serial = ++cache->edits_made;
            continue;
        }
        resource_unpin(edit.resource, merged->after.version);
        resource_unpin(edit.resource, edit.before.version);
        merged->after = edit.after;
        merged->published |= edit.published;
        merged->announced |= edit.announced;
        merged->is_rebuild &= edit.is_rebuild;
    }
    cache->edits.count = end;
}

void resource_drop_edit(uint32_t index) {
    unpin_edit(&cache->edits.items[index]);
    gft_array_remove(&cache->edits, index);
}
