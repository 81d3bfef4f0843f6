// Restores keyframes, and runs the frames after them as they were recorded.
#include "timeline/rerun.h"

#include "capture/restore.h"
#include "capture/take.h"
#include "services/background.h"
#include "services/clock.h"
#include "services/events.h"
#include "services/frame.h"
#include "services/job_journal.h"
#include "services/journal.h"

bool rerun_restore(const capture *taken, era *e, journal_position journal) {
    // They belong to a future that is being left.
    job_journal_settle();
    events_discard_from_jobs();
    eras_enter(e);
    const frame_kind kind = repeats_set_kind(e ? FRAME_RERUN : FRAME_LOOPED);
    gft_error error;
    const bool ok = capture_restore(taken, e != NULL && !taken->is_foreign, &error);
    repeats_set_kind(kind);
    if (!ok) {
        gft_log_error("the timeline cannot restore a keyframe: %s", error.message);
    }
    journal_seek(journal);
    return ok;
}

bool rerun_restore_keyframe(const keyframe *k) {
    return rerun_restore(k->taken, k->era, k->journal);
}

void rerun_begin_frame(void) {
    background_pump();
    eras_enter(history_frame(clock_time.frame)->era);
    frame_begin(FRAME_RERUN);
}

bool rerun_until(uint64_t place) {
    while (clock_time.frame < place && !module_first_faulted()) {
        rerun_begin_frame();
        frame_end();
    }
    return !module_first_faulted();
}

capture *rerun_capture(void) {
    return module_first_faulted() ? NULL : capture_take(GFT_CAPTURE_KEYFRAME, NULL);
}
