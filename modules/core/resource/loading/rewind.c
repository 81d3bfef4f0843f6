// Takes content back and forth through the log of edits, with the events that each edit had.
#include "loading.h"

#include <graft/timeline.h>

// What a build made of a file is of no use once that build has been given up.
static bool is_usable(const resource_edit *edit) {
    return !edit->is_rebuild ||
           !resource_is_of_other_build(resource_entry_of(edit->resource), edit->after);
}

// What the resource of the edit at `first`, which is its earliest, had at that position.
static resource_outcome outcome_at(uint32_t first, uint64_t position) {
    const resource_edit *edits = cache->edits.items;
    resource_outcome outcome = edits[first].before;
    for (uint32_t i = first; i < cache->edits.count && edits[i].serial <= position; i++) {
        if (gft_same(edits[i].resource, edits[first].resource) && is_usable(&edits[i])) {
            outcome = edits[i].after;
        }
    }
    return outcome;
}

// False if its data has been dropped. The resource then keeps what it has, until it is read again.
static bool show(gft_handle handle, resource_outcome outcome) {
    if (!resource_show(handle, outcome)) {
        resource_entry_of(handle)->outdated = cache->has_outdated = true;
        return false;
    }
    resource_revive_uses(handle);
    return true;
}

static void announce(gft_handle handle) {
    const resource_entry *entry = resource_entry_of(handle);
    const char *error = resource_outcome_of(entry).error.text;
    gft_host->report(error ? GFT_NEWS_RESOURCE_FAILED : GFT_NEWS_RESOURCE_RELOADED,
                     entry->path.text, error);
}

void resource_rewind_content(uint64_t position) {
    const uint32_t count = cache->edits.count;
    for (uint32_t i = 0; i < count; i++) {
        const gft_handle handle = cache->edits.items[i].resource;
        cache->edits.items[i].is_told = false;
        uint32_t earliest = 0;
        while (!gft_same(cache->edits.items[earliest].resource, handle)) {
            earliest++;
        }
        if (earliest != i) {
            continue;
        }
        const resource_outcome had = resource_outcome_of(resource_entry_of(handle));
        const resource_outcome wanted = outcome_at(i, position);
        if (!resource_same_outcome(had, wanted) && show(handle, wanted) &&
            resource_entry_of(handle)->error.text) {
            announce(handle);
        }
    }
}

static void make_again(resource_edit edit) {
    const gft_resource_state before = resource_entry_of(edit.resource)->state;
    show(edit.resource, edit.after);

    if (edit.announced) {
        announce(edit.resource);
    }
    if (edit.published && gft_is_null(resource_entry_of(edit.resource)->outer)) {
        resource_publish_again(edit.resource, before);
    }
}

static void make_journaled_edits(void) {
    for (resource_edited noted; gft_journal->recall(gft_type_of(resource_edited), &noted);) {
        for (uint32_t i = 0; noted.run == cache->run && i < cache->edits.count; i++) {
            const resource_edit edit = cache->edits.items[i];
            if (edit.serial == noted.serial && edit.serial > cache->edit_position) {
                cache->edit_position = edit.serial;
                if (is_usable(&edit)) {
                    make_again(edit);
                }
            }
        }
    }
}

// Whether an edit that was made while the game was held has taken its place.
static bool is_overtaken(uint32_t index) {
    bool found = false;
    for (uint32_t i = index + 1; i < cache->edits.count; i++) {
        found |= gft_same(cache->edits.items[i].resource, cache->edits.items[index].resource);
    }
    return found;
}

static void make_later_edits(void) {
    for (uint32_t i = cache->edits.count;
         i-- > 0 && cache->edits.items[i].serial > cache->edit_position;) {
        if (!is_usable(&cache->edits.items[i])) {
            resource_drop_edit(i);
        }
    }
    resource_merge_later_edits();
    for (uint32_t i = 0; i < cache->edits.count; i++) {
        resource_edit *edit = &cache->edits.items[i];
        if (edit->serial <= cache->edit_position) {
            continue;
        }
        resource_journal_edit(edit);
        const resource_entry *entry = resource_entry_of(edit->resource);
        if (gft_is_null(entry->outer)) {
            gft_timeline->edited(entry->path.text);
        }
        if (edit->is_told) {
            continue;
        }
        const bool is_seen = !is_overtaken(i) && entry->state != GFT_RESOURCE_LOADING;
        edit->published &= is_seen;
        edit->announced &= is_seen;
        if (!is_overtaken(i)) {
            make_again(*edit);
        }
    }
}

// What a frame asked for before it faulted is no edit of the waiting game, or that frame would be
// tried again for ever.
static void queue_outdated(void) {
    cache->has_outdated = false;
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        resource_entry *entry = resource_entry_of(at);
        if (entry->outdated && entry->asked_by_game && gft_frame->time()->held) {
            cache->has_outdated = true;
        } else if (entry->outdated && !resource_is_set_aside(entry)) {
            entry->outdated = false;
            resource_enqueue(at, RESOURCE_FILE_CHANGED);
        }
    }
}

void resource_follow_edits(void) {
    const gft_time *time = gft_frame->time();
    if (cache->rewound && !time->held && resource_has_later_edits()) {
        make_journaled_edits();
    }
    if (!time->resimulating && !time->held && resource_has_later_edits()) {
        make_later_edits();
    }
    if (cache->has_outdated && !resource_is_rerun()) {
        queue_outdated();
    }
}
