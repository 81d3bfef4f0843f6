// Chooses the keyframe to run from, and proves each span the first time that it is entered.
#include "timeline/seek.h"

#include "services/clock.h"
#include "services/events.h"
#include "services/frame.h"
#include "services/journal.h"
#include "timeline/divergence.h"
#include "timeline/rerun.h"

// Restoring a capture costs about as much as running this many frames.
enum { RESTORE_FRAMES = 3 };

static bool can_be_proved(const keyframe *from, const keyframe *to) {
    bool possible = to->proof == PROOF_NONE && !from->taken->is_foreign;
    for (uint64_t frame = from->place; possible && frame < to->place; frame++) {
        possible = !history_frame(frame)->is_disturbed;
    }
    return possible;
}

// Runs the whole span, and then leaves the game at `stop` if the span agrees.
static bool prove(const keyframe *from, keyframe *to, uint64_t stop) {
    rerun_check check = divergence_begin(from);
    const bool keeps_stop = stop > from->place + RESTORE_FRAMES;
    capture *at_stop = keeps_stop && divergence_run_until(&check, stop) && !events_await_jobs()
                           ? rerun_capture()
                           : NULL;
    const journal_position journal = journal_tell();
    bool ok = divergence_run_until(&check, to->place);
    if (ok) {
        ok = divergence_agrees(&check, to);
        to->proof = ok ? PROOF_AGREES : PROOF_DIVERGES;
    }
    ok =
        ok && (at_stop ? rerun_restore(at_stop, from->era, journal) : rerun_restore_keyframe(from));
    capture_release(at_stop);
    return ok;
}

// A fault in frames that once ran well is a divergence too, and has been reported.
static moment settle_on_keyframe(const keyframe *from, const keyframe *to, uint64_t place) {
    for (module *m; (m = module_first_faulted());) {
        m->faulted = false;
    }
    const keyframe *nearest = to && to->place - place < place - from->place ? to : from;
    rerun_restore_keyframe(nearest);
    return (moment){nearest->place, 0};
}

// The frame before the place is always run, since what it has drawn is shown there.
moment seek_to(moment wanted, bool is_in_history) {
    const uint64_t last_frame = wanted.place - (wanted.place > history_first_place());
    const keyframe *there = history_keyframe_until(wanted.place);
    const keyframe *from = history_keyframe_until(last_frame);
    keyframe *to = history_keyframe_after(from->place);
    const bool needs_proof = to && can_be_proved(from, to);
    const bool runs_on = is_in_history && !needs_proof && clock_time.frame >= from->place &&
                         clock_time.frame <= wanted.place;
    bool ok = !(to && to->proof == PROOF_DIVERGES) && (runs_on || rerun_restore_keyframe(from)) &&
              (!needs_proof || prove(from, to, last_frame)) && rerun_until(wanted.place);
    if (there != from && there->proof != PROOF_AGREES) {
        from = there;
        to = history_keyframe_after(there->place);
        ok = !module_first_faulted() && rerun_restore_keyframe(there);
    }
    if (ok && wanted.steps) {
        rerun_begin_frame();
        for (uint32_t i = 0; i < wanted.steps; i++) {
            frame_step();
        }
        frame_set_kind(FRAME_LIVE);
        ok = !module_first_faulted();
    }
    return ok ? wanted : settle_on_keyframe(from, to, wanted.place);
}
