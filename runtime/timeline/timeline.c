// Runs the kind of frame that the timeline's mode calls for, and follows the modules' changes and
// faults.
#include "timeline/timeline.h"

#include "platform/system.h"
#include "reload/lifecycle.h"
#include "reload/manager.h"
#include "reload/reload.h"
#include "reload/reset.h"
#include "services/clock.h"
#include "services/frame.h"
#include "services/journal.h"
#include "services/tape.h"
#include "timeline/divergence.h"
#include "timeline/evidence.h"
#include "timeline/marks.h"
#include "timeline/modes.h"
#include "timeline/recorder.h"
#include "timeline/recovery.h"
#include "timeline/rerun.h"

#include <inttypes.h>

// A run that nobody may be watching waits at least this long for a build.
#define SHORTEST_WAIT (20 * OS_SECOND)

static void forget_history(void) {
    if (timeline.steps_in) {
        timeline.is_edited = true;
        modes_finish_frame();
    }
    modes_enter(GFT_TIMELINE_LIVE);
    timeline.request = (timeline_request){0};
    journal_truncate();
    history_clear();
}

// History is of one set of modules, from their start.
static void follow_modules(void) {
    const era_change change = eras_follow();
    if (change == ERA_REPLACED) {
        forget_history();
    } else if (change == ERA_EDITED) {
        timeline.is_edited = timeline.loop.must_restart = true;
    }
}

// A run with `--frames`, or a headless replay, is expected to end by itself.
static void give_up_if_overdue(void) {
    const gft_options *options = gft_host->options();
    const bool is_batch = options->frames || clock_is_unpaced();
    const uint64_t seconds = options->frames / (options->fps ? options->fps : GFT_STEPS_PER_SECOND);
    const uint64_t waited = os_now() - timeline.wait_start;
    if (is_batch && waited > SHORTEST_WAIT && waited / OS_SECOND > seconds) {
        gft_log_error("no good build has come in %" PRIu64 " seconds, so the run ends",
                      waited / OS_SECOND);
        gft_host->quit(false);
    }
}

void timeline_expect_changes(const name_list *changed) {
    if (timeline.mode == GFT_TIMELINE_OFF) {
        return;
    }
    if (changed->count) {
        recorder_note_file_changes();
        timeline.wait_start = os_now();
    }
    if (eras_in_force() != eras_newest() && (manager_is_concerned(changed) || reset_is_pending())) {
        timeline.is_edited = true;
        eras_enter(eras_newest());
    }
}

// What a level's editor does to the world is in no journal, so no history leads through it.
static void follow_editing(void) {
    if (timeline.mode != GFT_TIMELINE_OFF) {
        recovery_lift_suspensions();
        if (eras_in_force() != eras_newest()) {
            eras_enter(eras_newest());
        }
        forget_history();
    }
    clock_time.editing = timeline.wants_editing;
    modes_enter(timeline.mode);
    if (!clock_time.editing) {
        clock_end_tool_pause();
    }
}

// Such frames count towards `--frames`, or a run that begins with them would never end.
static void run_editing_frame(void) {
    if (timeline.mode != GFT_TIMELINE_OFF) {
        follow_modules();
    }
    frame_run_held();
    if (++timeline.editing_frames == gft_host->options()->frames) {
        gft_host->quit(true);
    }
}

void timeline_run_frame(void) {
    if (timeline.wants_editing != clock_time.editing) {
        follow_editing();
    }
    if (clock_time.editing) {
        run_editing_frame();
        return;
    }
    if (timeline.mode == GFT_TIMELINE_OFF) {
        frame_run(FRAME_LIVE);
        return;
    }
    follow_modules();
    if (timeline.mode == GFT_TIMELINE_LIVE) {
        recorder_follow_edits();
    }
    modes_carry_out_request();
    if (timeline.mode == GFT_TIMELINE_WAITING && (timeline.is_edited || recovery_game_can_run())) {
        modes_end_wait();
        if (timeline.mode == GFT_TIMELINE_LIVE) { // the last of those may have been the run's last
            return;
        }
    }
    if (timeline.mode == GFT_TIMELINE_LOOPING) {
        modes_run_loop_frame();
    } else if (timeline.mode != GFT_TIMELINE_LIVE) {
        frame_run_held();
    } else {
        if (!recorder_budget() || !recovery_game_can_run()) {
            recorder_stop();
        } else if (history_is_empty()) {
            recorder_take_keyframe();
        }
        recorder_run_frame(FRAME_LIVE, eras_newest());
        timeline.ran_live = true;
        timeline.is_edited = false;
    }
    if (timeline.mode == GFT_TIMELINE_WAITING) {
        give_up_if_overdue();
    }
}

static void keep_evidence(void) {
    gft_path path;
    gft_error error;
    if (gft_journal->file_mode() == GFT_JOURNAL_REPLAYING) {
        return;
    }
    if (evidence_write(history_end(), NULL, "fault", &path, &error)) {
        gft_log_info("to see this fault again, run with --replay %s", path.text);
    } else {
        gft_log_warning("there is no recording of this fault: %s", error.message);
    }
}

static void recover_live(module *culprit, bool in_last_frame) {
    keep_evidence();
    timeline.wait_end = clock_time.frame;
    modes_after_recovery(
        recovery_run(culprit, clock_time.frame - in_last_frame, &timeline.wait_end));
}

// The game is not moving through new frames, so it is only put back where it was.
static void recover_in_place(module *culprit) {
    const gft_timeline_mode mode = timeline.mode;
    for (module *m; (m = recovery_culprit());) {
        m->faulted = false;
    }
    timeline.loop.must_restart = true;
    if (mode == GFT_TIMELINE_SOUGHT) {
        timeline.is_edited = true;
        modes_seek((moment){clock_time.frame, timeline.steps_in});
    }
    eras_enter(eras_newest());
    reload_recover_module(culprit);
}

void timeline_recover(void) {
    const bool in_last_frame = timeline.ran_live;
    timeline.ran_live = false;
    if (!module_first_faulted()) {
        return;
    }
    module *culprit =
        timeline.mode == GFT_TIMELINE_OFF || history_is_empty() ? NULL : recovery_culprit();
    if (culprit && timeline.mode == GFT_TIMELINE_LIVE) {
        recover_live(culprit, in_last_frame);
    } else if (culprit) {
        recover_in_place(culprit);
    }
    reload_recover();
}

static void before_swap(void) {
    follow_modules();
    if (timeline.mode == GFT_TIMELINE_LIVE && !history_is_empty()) {
        recorder_take_keyframe();
    }
}

static void after_failed_swap(void) {
    const keyframe *k = history_keyframe_until(clock_time.frame);
    if (timeline.mode == GFT_TIMELINE_LIVE && k && k->place == clock_time.frame &&
        k->era == eras_in_force()) {
        rerun_restore_keyframe(k);
    }
}

void timeline_open(bool keeps_history) {
    timeline.mode = keeps_history ? GFT_TIMELINE_LIVE : GFT_TIMELINE_OFF;
    if (keeps_history) {
        eras_follow();
        clock_intercept(modes_take_clock_request);
        reload_set_hooks((reload_hooks){before_swap, after_failed_swap});
    }
}

bool timeline_resume(const timeline_handover *given) {
    if (gft_journal->file_mode() != GFT_JOURNAL_REPLAYING &&
        !tape_adopt(given->journal.offset, given->lines)) {
        gft_log_error("out of memory for the journal");
        return false;
    }
    if (given->has_other_builds) {
        clock_forget_game_pace(given->journal.offset);
    }
    history_clear();
    eras_follow();
    if (!rerun_restore(given->keyframe, eras_newest(), given->journal) ||
        !recorder_take_keyframe()) {
        return false;
    }
    timeline.wait_end = given->end;
    if (!given->suspect) {
        modes_after_recovery(recovery_catch_up(&timeline.wait_end));
        return true;
    }
    if (!recovery_catch_up_to(given->stop, &timeline.wait_end)) {
        modes_after_recovery(false);
    } else if (reload_roll_back(given->suspect, SWAP_FOR_EDIT)) {
        eras_follow();
        modes_end_wait();
    } else {
        lifecycle_suspend(given->suspect);
        modes_after_recovery(false);
    }
    return true;
}

void timeline_close(void) {
    clock_time.editing = false;
    modes_enter(GFT_TIMELINE_OFF);
    reload_set_hooks((reload_hooks){0});
    history_clear();
    eras_close();
    marks_close();
    recorder_close();
    divergence_close();
    timeline = (timeline_state){0};
}
