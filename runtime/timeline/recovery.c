// Decides how far back to go after a fault, and with which builds, and comes forward again.
#include "timeline/recovery.h"

#include "modules/wiring.h"
#include "reload/lifecycle.h"
#include "reload/reload.h"
#include "services/background.h"
#include "services/clock.h"
#include "services/job_journal.h"
#include "services/journal.h"
#include "timeline/divergence.h"
#include "timeline/marks.h"
#include "timeline/recorder.h"
#include "timeline/rerun.h"

// A build is new for this many steps of real time, which are a little over five seconds.
enum { NEW_FOR = 330 };

bool recovery_concerns(const module *m) {
    bool concerns = module_decides_world(m);
    for (uint32_t i = 0; !concerns && i < modules.count; i++) {
        concerns = module_is_game(modules.items[i]) && wiring_needs(modules.items[i]->code, m);
    }
    return concerns;
}

bool recovery_game_can_run(void) {
    bool can_run = true;
    for (uint32_t i = 0; can_run && i < modules.count; i++) {
        const module *m = modules.items[i];
        can_run = m->runnable || !m->initialized || !module_decides_world(m);
    }
    return can_run;
}

// The one that was swapped last is the likeliest to have spoilt things for the others.
module *recovery_culprit(void) {
    module *culprit = NULL;
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        if (m->faulted && recovery_concerns(m) && (!culprit || m->swap > culprit->swap)) {
            culprit = m;
        }
    }
    return culprit;
}

void recovery_lift_suspensions(void) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        m->broken = m->broken && !(m->attached && recovery_concerns(m));
    }
    lifecycle_refresh();
}

// The frames are about to be run again, and whoever faults then is dealt with then.
static void forgive_faults(void) {
    job_journal_settle();
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        if (m->faulted && !recovery_concerns(m)) {
            reload_recover_module(m);
        }
    }
    for (module *m; (m = module_first_faulted());) {
        m->faulted = false;
    }
}

// Finds the first frame that ran the module's build, if that is new as of `frame`.
static bool is_new(const module *m, uint64_t frame, uint64_t *first) {
    float age = 0;
    for (*first = frame; m->previous && age <= NEW_FOR; (*first)--) {
        const frame_record *before = history_frame(*first - 1);
        const module_build *code = era_build_of(before ? before->era : history_keyframe(0)->era, m);
        if (code != m->code) {
            return code != NULL;
        }
        if (!before) {
            return false;
        }
        age += before->length;
    }
    return false;
}

// The engine's own modules fault on what a game's new build has handed them.
static module *new_build_behind(module *faulted, uint64_t frame, uint64_t *first) {
    if (is_new(faulted, frame, first)) {
        return faulted;
    }
    module *suspect = NULL;
    for (uint32_t i = 0; build_provides_any(faulted->code) && i < modules.count; i++) {
        module *m = modules.items[i];
        uint64_t since = 0;
        if ((!suspect || m->swap > suspect->swap) && is_new(m, frame, &since)) {
            suspect = m;
            *first = since;
        }
    }
    return suspect;
}

// The frame's own early entry is still what the build before it chose.
static void forget_choices_after(uint64_t frame) {
    const frame_record *next = history_frame(frame + 1);
    if (next) {
        clock_forget_game_pace(next->journal.offset);
    }
}

// The frames from `first` on get the builds that are running in place of those of `bad`.
static void replace_builds(uint64_t first, const era *bad) {
    eras_follow();
    forget_choices_after(first);
    for (uint64_t frame = first; frame < history_end(); frame++) {
        frame_record *record = history_frame(frame);
        if (record->era == bad) {
            era_release(record->era);
            record->era = era_hold(eras_newest());
        } else {
            era_replace_builds(record->era, bad);
        }
    }
}

// The data goes along only as far as the next restoration.
static bool roll_back(module *m, uint64_t first, swap_purpose purpose) {
    era *bad = era_hold(eras_newest());
    eras_enter(bad);
    const bool rolled_back = reload_roll_back(m, purpose);
    if (rolled_back) {
        replace_builds(first, bad);
    }
    era_release(bad);
    return rolled_back;
}

// What came after the keyframe is given up.
static void settle_on(const keyframe *k, uint64_t *end) {
    forgive_faults();
    rerun_restore_keyframe(k);
    journal_truncate();
    history_truncate(k->place);
    *end = k->place;
}

// Brings the game to the start of the frame, with the builds that it had. If those fault on the
// way, as a job does that is started again, it stops at the keyframe.
static void go_back(uint64_t frame, uint64_t *end) {
    history_drop_keyframes_after(frame);
    const keyframe *k = history_keyframe_until(frame);
    if (k->place < frame && recorder_found_pointers()) {
        settle_on(k, end);
        return;
    }
    rerun_restore_keyframe(k);
    rerun_check check = divergence_begin(k);
    divergence_run_until(&check, frame);
    job_journal_settle();
    if (module_first_faulted()) {
        forgive_faults();
        rerun_restore_keyframe(k);
    } else if (!divergence_agrees(&check, NULL)) {
        settle_on(k, end);
    }
}

// Whether there is a build to go on with.
static bool retreat(module *faulted, uint64_t frame, uint64_t *end) {
    marks_add(GFT_MARK_FAULT, frame, faulted->name);
    forgive_faults();
    eras_enter(eras_newest());
    uint64_t first = 0;
    module *suspect = recorder_found_pointers() ? NULL : new_build_behind(faulted, frame, &first);
    if (suspect && roll_back(suspect, first, SWAP_FOR_HISTORY)) {
        history_drop_keyframes_after(first);
        rerun_restore_keyframe(history_keyframe_until(first));
        return true;
    }
    go_back(frame, end);
    if (roll_back(faulted, clock_time.frame, SWAP_FOR_EDIT)) {
        return true;
    }
    eras_enter(eras_newest());
    lifecycle_suspend(faulted);
    return false;
}

// Runs frames up to `stop`, or through the first that faults.
static void run_forward(uint64_t stop, uint64_t end) {
    while (clock_time.frame < stop && clock_time.frame < end && !recovery_culprit()) {
        background_pump();
        const frame_record *record = history_frame(clock_time.frame);
        recorder_run_frame(clock_time.frame + 1 == end ? FRAME_AGAIN : FRAME_RERUN,
                           record ? record->era : eras_newest());
    }
    if (!recovery_culprit()) {
        eras_enter(eras_newest());
    }
}

bool recovery_catch_up_to(uint64_t stop, uint64_t *end) {
    for (;;) {
        const uint64_t start = clock_time.frame;
        run_forward(stop, *end);
        module *culprit = recovery_culprit();
        if (!culprit || history_is_empty()) {
            return true;
        }
        if (!retreat(culprit, clock_time.frame - (clock_time.frame > start), end)) {
            return false;
        }
    }
}

bool recovery_catch_up(uint64_t *end) {
    return recovery_catch_up_to(*end, end);
}

bool recovery_run(module *culprit, uint64_t frame, uint64_t *end) {
    return retreat(culprit, frame, end) && recovery_catch_up(end);
}

void recovery_adopt_newest(void) {
    forget_choices_after(clock_time.frame);
    for (uint64_t frame = clock_time.frame; frame < history_end(); frame++) {
        frame_record *record = history_frame(frame);
        era *former = record->era;
        record->era = era_hold(eras_newest());
        era_release(former);
    }
}
