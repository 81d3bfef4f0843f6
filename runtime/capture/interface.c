// The capture interface.
#include "capture/checksum.h"
#include "capture/chunk_lists.h"
#include "capture/chunks.h"
#include "capture/participants.h"
#include "capture/restore.h"
#include "capture/saves.h"
#include "capture/snapshots.h"
#include "capture/take.h"
#include "modules/guard.h"
#include "services/frame.h"

#include <graft/timeline.h>

static gft_snapshot take(gft_error *error) {
    if (!capture_is_possible(GFT_CAPTURE_SNAPSHOT, "taking a snapshot", error)) {
        return (gft_snapshot){0};
    }
    gft_error cause = {"out of memory"};
    capture *taken = capture_take(GFT_CAPTURE_SNAPSHOT, &cause);
    const gft_snapshot snapshot =
        taken ? snapshots_add(taken, guard_current().owner) : (gft_snapshot){0};
    if (gft_is_null(snapshot)) {
        gft_fail(error, "cannot take a snapshot: %s", cause.message);
    }
    return snapshot;
}

// What the game does comes again when its frame is run again.
static void note_change(const char *what) {
    const module *caller = guard_current().owner;
    if (!caller || !module_decides_world(caller)) {
        gft_timeline->edited(what);
    }
}

static bool restore(gft_snapshot snapshot, gft_error *error) {
    if (!capture_is_possible(GFT_CAPTURE_SNAPSHOT, "restoring a snapshot", error)) {
        return false;
    }
    capture *taken = snapshots_get(snapshot);
    if (!taken) {
        return gft_fail(error, "the snapshot is null, or has been discarded");
    }
    note_change("restore");
    const bool ok = capture_restore(capture_hold(taken), false, error); // a call may discard it
    capture_release(taken);
    return ok;
}

static bool run_steps(uint32_t count, gft_error *error) {
    if (!capture_is_possible(GFT_CAPTURE_SNAPSHOT, "running steps", error)) {
        return false;
    }
    note_change("run_steps");
    return frame_run_steps(count, error);
}

static uint64_t checksum(gft_snapshot snapshot) {
    if (!capture_is_possible(GFT_CAPTURE_SNAPSHOT, "a checksum", NULL)) {
        return 0;
    }
    capture *present = gft_is_null(snapshot) ? capture_take(GFT_CAPTURE_SNAPSHOT, NULL) : NULL;
    const capture *chosen = gft_is_null(snapshot) ? present : snapshots_get(snapshot);
    const uint64_t sum = chosen ? capture_checksum(chosen) : 0;
    capture_release(present);
    return sum;
}

static const gft_capture_context *context(void) {
    return &capture_context;
}

static gft_chunk_view read_chunk(gft_chunk handle) {
    const chunk *held = chunk_of(handle);
    return held ? (gft_chunk_view){held->type, held->values, held->count} : (gft_chunk_view){0};
}

const gft_capture_api *gft_capture = &(const gft_capture_api){
    .take = take,
    .restore = restore,
    .discard = snapshots_discard,
    .run_steps = run_steps,
    .checksum = checksum,
    .participant = participant_add,
    .context = context,
    .add_chunk = capture_add_chunk,
    .share_chunk = capture_share_chunk,
    .read_chunk = read_chunk,
    .copy_chunk = capture_copy_chunk,
    .add_cost = capture_add_cost,
    .add_chunks = chunk_list_add,
    .share_chunks = chunk_list_share,
    .count_values = chunk_list_count,
    .copy_chunks = chunk_list_copy,
    .keep_pointers = capture_keep_pointers,
    .each_part = saves_each_part,
    .restore_save = saves_restore,
    .saved_type = saves_type_of,
    .is_saved = saves_hold,
};
