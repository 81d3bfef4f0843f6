// Moves between the timeline's modes, and runs the kind of frame that each calls for.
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
#include "timeline/recorder.h"
#include "timeline/recovery.h"
#include "timeline/rerun.h"
#include "timeline/state.h"

#include <inttypes.h>

// A run that nobody may be watching waits at least this long for a build.
#define SHORTEST_WAIT (20 * OS_SECOND)

timeline_state timeline;

static void hold(bool held) {
    clock_hold(held);
    journal_hold(held);
}

static void enter_mode(gft_timeline_mode mode) {
    if (mode != GFT_TIMELINE_LOOPING) {
        capture_release(timeline.loop.start);
        timeline.loop = (timeline_loop){.pass = timeline.loop.pass};
    }
    timeline.mode = mode;
    timeline.is_edited = timeline.ran_live = false;
    hold(mode == GFT_TIMELINE_SOUGHT || mode == GFT_TIMELINE_WAITING);
}

static void after_recovery(bool goes_on) {
    enter_mode(goes_on ? GFT_TIMELINE_LIVE : GFT_TIMELINE_WAITING);
    if (!goes_on) {
        timeline.last_place = clock_time.frame;
        timeline.wait_start = os_now();
        gft_log_warning("the game waits at the start of frame %" PRIu64 ", which its next build "
                        "will run again",
                        clock_time.frame);
    }
}

static void end_wait(void) {
    recovery_lift_suspensions();
    if (timeline.is_edited) {
        recorder_disturb();
    }
    enter_mode(GFT_TIMELINE_LIVE);
    recovery_adopt_newest();
    after_recovery(recovery_catch_up(&timeline.wait_end));
}

static void seek(moment wanted) {
    if (timeline.mode == GFT_TIMELINE_LIVE) {
        if (recorder_has_room()) {
            recorder_take_keyframe();
        }
        timeline.last_place = clock_time.frame;
    }
    if (history_is_empty()) {
        return;
    }
    // A keyframe or a fault may have come since it was asked for.
    if (wanted.place < history_first_place() ||
        wanted.place + (wanted.steps > 0) > timeline.last_place) {
        wanted = (moment){
            wanted.place < history_first_place() ? history_first_place() : timeline.last_place, 0};
    }
    const bool is_in_history =
        timeline.mode == GFT_TIMELINE_SOUGHT && !timeline.is_edited && !timeline.steps_in;
    recovery_lift_suspensions();
    hold(false);
    timeline.steps_in = seek_to(wanted, is_in_history).steps;
    enter_mode(GFT_TIMELINE_SOUGHT);
}

// The journal puts an edit of the held game at the start of the next frame. So that nothing comes
// in between, this frame ends where it was held, unless a replay's file says how it goes on.
static void end_edited_frame(void) {
    const bool cuts = gft_journal->file_mode() != GFT_JOURNAL_REPLAYING;
    frame_record *record = history_frame(clock_time.frame);
    hold(false);
    record->is_disturbed = true;
    history_drop_keyframes_after(clock_time.frame);
    if (cuts) {
        clock_cut_frame();
    }
    frame_set_kind(FRAME_RERUN);
    frame_end();
    if (cuts) {
        record->steps = timeline.steps_in;
        record->end_step = clock_time.step;
        journal_truncate();
        clock_note_cut(timeline.steps_in);
    }
}

// Held frames have come in between two steps, so only an edit is a reason to carry on from there.
static void finish_frame(void) {
    if (timeline.steps_in && !timeline.is_edited) {
        seek((moment){clock_time.frame + 1, 0});
    } else if (timeline.steps_in) {
        end_edited_frame();
    }
    timeline.steps_in = 0;
}

static void go_on(void) {
    recovery_lift_suspensions();
    finish_frame();
    if (timeline.is_edited) {
        recorder_disturb();
    }
    enter_mode(GFT_TIMELINE_LIVE);
    journal_truncate();
    history_truncate(clock_time.frame);
}

// The moment that is so many steps on, as far as history goes. It counts down `steps`.
static moment steps_ahead(uint32_t *steps) {
    moment at = {clock_time.frame, timeline.steps_in};
    while (*steps && at.place < timeline.last_place) {
        const uint32_t left = history_frame(at.place)->steps - at.steps;
        at = left > *steps ? (moment){at.place, at.steps + *steps} : (moment){at.place + 1, 0};
        *steps -= left > *steps ? *steps : left;
    }
    return at;
}

// Through history while that is still the game's future, and from there on live.
static void step_forward(uint32_t steps) {
    if (!timeline.is_edited && clock_time.frame < timeline.last_place) {
        seek(steps_ahead(&steps));
    }
    if (steps) {
        go_on();
    }
    for (; steps; steps--) {
        clock_single_step();
    }
}

static void begin_loop(uint64_t from, uint64_t to) {
    seek((moment){from, 0});
    capture *start =
        timeline.mode == GFT_TIMELINE_SOUGHT && clock_time.frame < to ? rerun_capture() : NULL;
    if (start) {
        enter_mode(GFT_TIMELINE_LOOPING);
        timeline.loop = (timeline_loop){start, journal_tell(),     clock_time.frame,
                                        to,    timeline.loop.pass, .must_restart = true};
    }
}

static void run_loop_frame(void) {
    timeline_loop *loop = &timeline.loop;
    const bool plays = (!loop->is_paused || loop->takes_one_frame) && recovery_game_can_run();
    loop->takes_one_frame = false;
    hold(!plays);
    if (!plays) {
        frame_run_held();
        return;
    }
    if (loop->must_restart || clock_time.frame >= loop->to) {
        eras_enter(eras_newest());
        rerun_restore(loop->start, NULL, loop->journal);
        loop->must_restart = false;
        loop->pass++;
    }
    frame_run(FRAME_LOOPED);
}

static void carry_out_request(void) {
    const timeline_request request = timeline.request;
    timeline.request = (timeline_request){0};
    if (request.kind == REQUEST_SEEK) {
        seek(request.moment);
    } else if (request.kind == REQUEST_LOOP) {
        begin_loop(request.moment.place, request.until);
    } else if (request.kind != REQUEST_NONE && timeline.mode == GFT_TIMELINE_WAITING) {
        end_wait();
    }
    if (request.steps && timeline.mode == GFT_TIMELINE_SOUGHT) {
        step_forward(request.steps);
    }
    if (request.goes_on && timeline.mode == GFT_TIMELINE_SOUGHT) {
        go_on();
        clock_end_tool_pause();
    }
}

// A tool's requests of the clock, while the game is not live or is about not to be.
static bool take_clock_request(clock_request asked) {
    timeline_request *request = &timeline.request;
    if (timeline.mode == GFT_TIMELINE_LOOPING && request->kind == REQUEST_NONE) {
        timeline.loop.is_paused = asked != CLOCK_RESUME;
        timeline.loop.takes_one_frame = asked == CLOCK_SINGLE_STEP;
        return true;
    }
    if (!clock_time.held && request->kind == REQUEST_NONE) {
        return false;
    }
    request->goes_on = asked == CLOCK_RESUME;
    request->steps += asked == CLOCK_SINGLE_STEP;
    if (request->kind == REQUEST_NONE && asked != CLOCK_PAUSE) {
        request->kind = REQUEST_MOVE_ON;
    }
    return true;
}

// History is of one set of modules, from their start.
static void follow_modules(void) {
    const era_change change = eras_follow();
    if (change == ERA_REPLACED) {
        if (timeline.steps_in) {
            timeline.is_edited = true;
            finish_frame();
        }
        enter_mode(GFT_TIMELINE_LIVE);
        timeline.request = (timeline_request){0};
        journal_truncate();
        history_clear();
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

void timeline_run_frame(void) {
    if (timeline.mode == GFT_TIMELINE_OFF) {
        frame_run(FRAME_LIVE);
        return;
    }
    follow_modules();
    if (timeline.mode == GFT_TIMELINE_LIVE) {
        recorder_follow_edits();
    }
    carry_out_request();
    if (timeline.mode == GFT_TIMELINE_WAITING && (timeline.is_edited || recovery_game_can_run())) {
        end_wait();
        if (timeline.mode == GFT_TIMELINE_LIVE) { // the last of those may have been the run's last
            return;
        }
    }
    if (timeline.mode == GFT_TIMELINE_LOOPING) {
        run_loop_frame();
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
    after_recovery(recovery_run(culprit, clock_time.frame - in_last_frame, &timeline.wait_end));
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
        seek((moment){clock_time.frame, timeline.steps_in});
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
        clock_intercept(take_clock_request);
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
        after_recovery(recovery_catch_up(&timeline.wait_end));
        return true;
    }
    if (!recovery_catch_up_to(given->stop, &timeline.wait_end)) {
        after_recovery(false);
    } else if (reload_roll_back(given->suspect, SWAP_FOR_EDIT)) {
        eras_follow();
        end_wait();
    } else {
        lifecycle_suspend(given->suspect);
        after_recovery(false);
    }
    return true;
}

void timeline_close(void) {
    enter_mode(GFT_TIMELINE_OFF);
    reload_set_hooks((reload_hooks){0});
    history_clear();
    eras_close();
    marks_close();
    recorder_close();
    divergence_close();
    timeline = (timeline_state){0};
}
