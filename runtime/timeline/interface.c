// The timeline interface. It checks requests, and leaves them for the end of the frame.
#include "services/clock.h"
#include "timeline/evidence.h"
#include "timeline/marks.h"
#include "timeline/modes.h"
#include "timeline/recorder.h"

#include <graft/journal.h>

#include <inttypes.h>

// While a live frame runs, its record is not whole yet.
static uint64_t last_place(void) {
    return timeline.mode == GFT_TIMELINE_LIVE ? clock_time.frame : timeline.last_place;
}

static uint64_t step_at(uint64_t place) {
    return place > history_first_place() ? history_frame(place - 1)->end_step
                                         : history_keyframe(0)->step;
}

static bool has_history(gft_error *error) {
    if (timeline.mode == GFT_TIMELINE_OFF) {
        return gft_fail(error, "only a run that watches for changes keeps history");
    }
    if (clock_time.editing) {
        return gft_fail(error, "there is no history while a level is being edited");
    }
    return !history_is_empty() ||
           gft_fail(error, recorder_budget() ? "there is no history yet"
                                             : "the set's \"history\" is 0, so none is kept");
}

static gft_timeline_status status(void) {
    gft_timeline_status now = {.frame = clock_time.frame, .step = clock_time.step};
    if (has_history(NULL)) {
        now.mode = timeline.mode;
        now.first_frame = history_first_place();
        now.last_frame = last_place();
        now.first_step = step_at(now.first_frame);
        now.last_step = step_at(now.last_frame);
        now.loop_from = timeline.loop.from;
        now.loop_to = timeline.loop.to;
        // An edit ends the pass at once, though the frame in which it came runs to its end.
        now.loop_pass = timeline.loop.pass +
                        (timeline.mode == GFT_TIMELINE_LOOPING && timeline.loop.must_restart);
        now.keyframes = history_keyframe_count();
        now.bytes = history_bytes();
        now.budget = recorder_budget();
        now.has_request = timeline.request.kind != REQUEST_NONE;
    }
    return now;
}

static bool find_step(uint64_t step, moment *found, gft_error *error) {
    return has_history(error) &&
           (history_find_step(step, last_place(), &found->place, &found->steps) ||
            gft_fail(error,
                     "history does not have step %" PRIu64 "; it goes from step %" PRIu64
                     " to %" PRIu64,
                     step, step_at(history_first_place()), step_at(last_place())));
}

static bool has_place(uint64_t place, gft_error *error) {
    return has_history(error) && ((place >= history_first_place() && place <= last_place()) ||
                                  gft_fail(error,
                                           "history does not have frame %" PRIu64
                                           "; it goes from frame %" PRIu64 " to %" PRIu64,
                                           place, history_first_place(), last_place()));
}

static bool seek(uint64_t step, gft_error *error) {
    moment found;
    if (!find_step(step, &found, error)) {
        return false;
    }
    timeline.request = (timeline_request){.kind = REQUEST_SEEK, .moment = found};
    return true;
}

static bool seek_frame(uint64_t frame, gft_error *error) {
    if (!has_place(frame, error)) {
        return false;
    }
    timeline.request = (timeline_request){.kind = REQUEST_SEEK, .moment = {frame, 0}};
    return true;
}

static bool frame_of_step(uint64_t step, uint64_t *frame, gft_error *error) {
    moment found;
    if (!find_step(step, &found, error)) {
        return false;
    }
    *frame = found.place + (found.steps > 0);
    return true;
}

static bool loop(uint64_t from, uint64_t to, gft_error *error) {
    if (!has_place(from, error) || !has_place(to, error)) {
        return false;
    }
    if (from >= to) {
        return gft_fail(error, "a loop must end after it begins");
    }
    timeline.request = (timeline_request){.kind = REQUEST_LOOP, .moment = {from, 0}, .until = to};
    return true;
}

static void end_loop(void) {
    if (timeline.mode == GFT_TIMELINE_LOOPING) {
        seek_frame(timeline.loop.to, NULL);
    }
}

static void edited(const char *name) {
    if (timeline.mode == GFT_TIMELINE_LOOPING) {
        timeline.loop.must_restart = true;
    } else if (timeline.mode != GFT_TIMELINE_OFF && !clock_time.resimulating &&
               !clock_time.editing) {
        timeline.is_edited = true;
        if (timeline.mode == GFT_TIMELINE_LIVE) {
            recorder_disturb();
            marks_add(GFT_MARK_EDIT, clock_time.frame, gft_names->intern(name));
        }
    }
}

// A frame that has faulted, or is held between two steps, is part of it.
static bool keep(const char *path, gft_path *written, gft_error *error) {
    const uint64_t end =
        timeline.mode == GFT_TIMELINE_LOOPING
            ? timeline.loop.to
            : clock_time.frame + (timeline.steps_in || timeline.mode == GFT_TIMELINE_WAITING);
    return has_history(error) &&
           evidence_write(end < history_end() ? end : history_end(), path, "kept", written, error);
}

static bool set_editing(bool editing, gft_error *error) {
    if (editing && gft_journal->file_mode() != GFT_JOURNAL_OFF) {
        return gft_fail(error, "a level cannot be edited in a run with --record or --replay");
    }
    timeline.wants_editing = editing;
    return true;
}

const gft_timeline_api *gft_timeline = &(const gft_timeline_api){
    .status = status,
    .mark_at = marks_at,
    .seek = seek,
    .seek_frame = seek_frame,
    .frame_of_step = frame_of_step,
    .loop = loop,
    .end_loop = end_loop,
    .edited = edited,
    .keep = keep,
    .set_editing = set_editing,
};
