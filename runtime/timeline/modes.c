// Moves between the timeline's modes: holding, going on, stepping, looping and waiting.
#include "timeline/modes.h"

#include "platform/system.h"
#include "services/frame.h"
#include "services/journal.h"
#include "timeline/recorder.h"
#include "timeline/recovery.h"
#include "timeline/rerun.h"

#include <inttypes.h>

timeline_state timeline;

static void hold(bool held) {
    clock_hold(held);
    journal_hold(held);
}

void modes_enter(gft_timeline_mode mode) {
    if (mode != GFT_TIMELINE_LOOPING) {
        capture_release(timeline.loop.start);
        timeline.loop = (timeline_loop){.pass = timeline.loop.pass};
    }
    timeline.mode = mode;
    timeline.is_edited = timeline.ran_live = false;
    hold(mode == GFT_TIMELINE_SOUGHT || mode == GFT_TIMELINE_WAITING || clock_time.editing);
}

void modes_after_recovery(bool goes_on) {
    modes_enter(goes_on ? GFT_TIMELINE_LIVE : GFT_TIMELINE_WAITING);
    if (!goes_on) {
        timeline.last_place = clock_time.frame;
        timeline.wait_start = os_now();
        gft_log_warning("the game waits at the start of frame %" PRIu64 ", which its next build "
                        "will run again",
                        clock_time.frame);
    }
}

void modes_end_wait(void) {
    recovery_lift_suspensions();
    if (timeline.is_edited) {
        recorder_disturb();
    }
    modes_enter(GFT_TIMELINE_LIVE);
    recovery_adopt_newest();
    modes_after_recovery(recovery_catch_up(&timeline.wait_end));
}

void modes_seek(moment wanted) {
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
    modes_enter(GFT_TIMELINE_SOUGHT);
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
void modes_finish_frame(void) {
    if (timeline.steps_in && !timeline.is_edited) {
        modes_seek((moment){clock_time.frame + 1, 0});
    } else if (timeline.steps_in) {
        end_edited_frame();
    }
    timeline.steps_in = 0;
}

static void go_on(void) {
    recovery_lift_suspensions();
    modes_finish_frame();
    if (timeline.is_edited) {
        recorder_disturb();
    }
    modes_enter(GFT_TIMELINE_LIVE);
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
        modes_seek(steps_ahead(&steps));
    }
    if (steps) {
        go_on();
    }
    for (; steps; steps--) {
        clock_single_step();
    }
}

static void begin_loop(uint64_t from, uint64_t to) {
    modes_seek((moment){from, 0});
    capture *start =
        timeline.mode == GFT_TIMELINE_SOUGHT && clock_time.frame < to ? rerun_capture() : NULL;
    if (start) {
        modes_enter(GFT_TIMELINE_LOOPING);
        timeline.loop = (timeline_loop){start, journal_tell(),     clock_time.frame,
                                        to,    timeline.loop.pass, .must_restart = true};
    }
}

void modes_run_loop_frame(void) {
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

void modes_carry_out_request(void) {
    const timeline_request request = timeline.request;
    timeline.request = (timeline_request){0};
    if (request.kind == REQUEST_SEEK) {
        modes_seek(request.moment);
    } else if (request.kind == REQUEST_LOOP) {
        begin_loop(request.moment.place, request.until);
    } else if (request.kind != REQUEST_NONE && timeline.mode == GFT_TIMELINE_WAITING) {
        modes_end_wait();
    }
    if (request.steps && timeline.mode == GFT_TIMELINE_SOUGHT) {
        step_forward(request.steps);
    }
    if (request.goes_on && timeline.mode == GFT_TIMELINE_SOUGHT) {
        go_on();
        clock_end_tool_pause();
    }
}

bool modes_take_clock_request(clock_request asked) {
    timeline_request *request = &timeline.request;
    if (clock_time.editing) {
        return true;
    }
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
