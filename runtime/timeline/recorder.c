// Records each frame in history, with a keyframe when one is due.
#include "timeline/recorder.h"

#include "capture/checksum.h"
#include "capture/chunks.h"
#include "capture/take.h"
#include "news/news.h"
#include "platform/system.h"
#include "profile/profile.h"
#include "services/clock.h"
#include "services/events.h"
#include "services/frame.h"
#include "services/journal.h"
#include "services/listeners.h"
#include "services/tape.h"
#include "sets/active.h"
#include "timeline/marks.h"
#include "types/values.h"

#include <graft/watch.h>

// Keyframes come every SHORTEST_INTERVAL frames while they copy at most BYTES_AN_INTERVAL, and
// less often in proportion above that. They wait for the game's jobs for some intervals, since a
// job cannot be taken up in its middle.
enum { SHORTEST_INTERVAL = 30, LONGEST_INTERVAL = 1800, JOB_INTERVALS = 20 };
enum { BYTES_AN_INTERVAL = 4 << 20 };
// In a paced run, a game of at most CHECKED_BYTES gets a checksum after each frame, which tells in
// which frame a rerun diverges. One that cannot be run again gets a passing keyframe after each
// frame while that copies at most PASSING_BYTES.
enum { CHECKED_BYTES = 256 << 10, PASSING_BYTES = 4 << 20 };
// Each frame makes this much memory ready for the next keyframe.
enum { PREPARED_BYTES = 512 << 10 };

static struct {
    uint64_t lasting_place; // of the last keyframe that is not a passing one
    size_t copied_bytes;    // by the last keyframe
    size_t whole_bytes;     // that it has, shared or not
    uint64_t retry_place;   // after a failure, no keyframe is tried before this
    bool has_failed;
    bool is_disturbed;
    bool is_owed;          // a keyframe, which waits for the game's jobs
    bool began_among_jobs; // so that the first keyframe is only to serve until there is a better
    uint32_t news_count;
    uint32_t stirred_frames; // in which news or changed files may still reach listeners
    bool has_pointers;
    bool has_told_of_pointers;
} recorder;

size_t recorder_budget(void) {
    return (size_t)active_set()->history << 20;
}

void recorder_stop(void) {
    if (!history_is_empty() || recorder.whole_bytes) {
        history_clear();
        chunks_set_spare_limit(0);
        recorder.whole_bytes = 0;
    }
}

static uint64_t interval(void) {
    const uint64_t frames = (uint64_t)SHORTEST_INTERVAL * recorder.copied_bytes / BYTES_AN_INTERVAL;
    return frames < SHORTEST_INTERVAL  ? SHORTEST_INTERVAL
           : frames > LONGEST_INTERVAL ? LONGEST_INTERVAL
                                       : frames;
}

static void tell_of_pointers(gft_name owner, const char *holder) {
    recorder.has_pointers = true;
    if (!recorder.has_told_of_pointers) {
        recorder.has_told_of_pointers = true;
        gft_log_warning("the module \"%s\" keeps memory behind a pointer in %s, which the timeline "
                        "cannot turn back. After a fault the world goes back only to the start of "
                        "that frame. To have it rewind, use containers, or register a participant "
                        "(see <graft/capture.h>)",
                        owner.text, holder);
    }
}

// Keyframes look at components too.
static void look_for_pointers(void) {
    for (uint32_t i = 0; !recorder.has_pointers && i < modules.count; i++) {
        const module *m = modules.items[i];
        const gft_type *type = m->code->state_type;
        if (m->state && module_is_game(m) && !m->participant.type && type_has_pointers(type) &&
            value_has_pointers(type, m->state, 1)) {
            tell_of_pointers(m->name, type->name);
        }
    }
}

static void give_up(const char *cause) {
    if (!recorder.has_failed) {
        gft_log_warning("the timeline cannot take a keyframe: %s", cause);
    }
    recorder.has_failed = true;
    recorder.retry_place = clock_time.frame + LONGEST_INTERVAL;
}

static capture *take(void) {
    gft_error error;
    const uint32_t span = profile_enter("runtime", "keyframe", "timeline");
    capture *taken = capture_is_possible(GFT_CAPTURE_KEYFRAME, "a keyframe", &error)
                         ? capture_take(GFT_CAPTURE_KEYFRAME, &error)
                         : NULL;
    profile_leave(span);
    if (!taken && !module_first_faulted()) {
        give_up(error.message);
    }
    return taken;
}

// Without the memory that is ready for the next keyframe.
static size_t used_bytes(void) {
    return history_bytes() - chunks_spare_bytes();
}

bool recorder_has_room(void) {
    return history_keyframe_count() > 2 ||
           used_bytes() + recorder.copied_bytes <= recorder_budget();
}

// Where only two keyframes fit, the earlier gives its memory to the next.
static void make_room(void) {
    if (history_keyframe_count() == 2 && !recorder_has_room()) {
        chunks_set_spare_limit(recorder.copied_bytes);
        history_forget_before(history_keyframe(1)->place);
    }
}

// Room for copying the next keyframe is set aside, but not at the cost of the last but one: with a
// single keyframe, all history is lost each time that it is replaced.
static void keep_to_budget(void) {
    const size_t budget = recorder_budget(), room = budget - recorder.whole_bytes;
    const size_t spare = recorder.copied_bytes < room ? recorder.copied_bytes : room;
    chunks_set_spare_limit(spare);
    history_trim(budget - spare, interval());
    if (used_bytes() > budget) {
        history_forget_before(clock_time.frame);
    } else if (used_bytes() + spare > budget) {
        chunks_set_spare_limit((budget - used_bytes()) / 2); // the journal grows too
    }
}

static bool keep(capture *taken, bool is_passing) {
    recorder.copied_bytes = taken->copied_bytes + taken->own_bytes;
    recorder.whole_bytes = taken->chunk_bytes + taken->own_bytes;
    if (recorder.whole_bytes > recorder_budget()) {
        gft_error cause;
        gft_fail(&cause,
                 "it takes %zu MiB, and so there is no history. Raise \"history\" in the set",
                 (recorder.whole_bytes >> 20) + 1);
        capture_release(taken);
        recorder_stop();
        give_up(cause.message);
        return false;
    }
    recorder.has_pointers = taken->pointer_module.text != NULL;
    if (recorder.has_pointers) {
        tell_of_pointers(taken->pointer_module, taken->pointer_struct);
    }
    const keyframe added = {taken,          eras_in_force(), clock_time.frame, clock_time.step,
                            journal_tell(), PROOF_NONE,      is_passing,       events_await_jobs()};
    if (history_is_empty()) {
        tape_forget_before(added.journal.offset);
    }
    if (!history_add_keyframe(added)) {
        return false;
    }
    if (!is_passing) {
        recorder.lasting_place = added.place;
        recorder.is_owed = false;
    }
    if (history_keyframe_count() == 1) {
        recorder.began_among_jobs = events_await_jobs();
    } else if (recorder.began_among_jobs && !events_await_jobs()) {
        recorder.began_among_jobs = false;
        history_forget_before(added.place);
    }
    keep_to_budget();
    return true;
}

static bool take_lasting(void) {
    const bool may_try = recorder_budget() && eras_in_force() && !module_first_faulted() &&
                         clock_time.frame >= recorder.retry_place &&
                         (history_is_empty() || !events_await_jobs());
    if (!may_try) {
        return false;
    }
    make_room();
    capture *taken = take();
    return taken && keep(taken, false);
}

bool recorder_take_keyframe(void) {
    keyframe *last = history_keyframe_until(clock_time.frame);
    if (last && last->place == clock_time.frame) {
        last->is_passing = false;
        return true;
    }
    return take_lasting();
}

void recorder_follow_edits(void) {
    if (!recorder.is_disturbed || history_is_empty()) {
        return;
    }
    frame_record *before = history_frame(clock_time.frame - 1);
    if (before) {
        before->is_disturbed = true;
    }
    recorder.is_disturbed = !take_lasting();
}

void recorder_disturb(void) {
    recorder.is_disturbed = true;
}

void recorder_note_file_changes(void) {
    recorder.stirred_frames = 2;
}

// No rerun brings the news of a reload again.
static bool game_has_heard_news(void) {
    if (recorder.news_count != news_of_run_count()) {
        recorder.news_count = news_of_run_count();
        recorder.stirred_frames = 2;
    }
    if (!recorder.stirred_frames) {
        return false;
    }
    recorder.stirred_frames--;
    return listeners_include_game(gft_type_of(gft_news)) ||
           listeners_include_game(gft_type_of(gft_coded_news)) ||
           listeners_include_game(gft_type_of(gft_module_change)) ||
           listeners_include_game(gft_type_of(gft_file_change));
}

static bool is_keyframe_due(const frame_record *record) {
    const uint64_t since = clock_time.frame - recorder.lasting_place;
    recorder.is_owed |= record->is_disturbed || since >= interval();
    return recorder.is_owed && (since >= JOB_INTERVALS * interval() || !events_await_jobs());
}

static void capture_after(uint64_t frame, frame_kind kind) {
    look_for_pointers();
    const uint64_t since = clock_time.frame - history_keyframe_until(clock_time.frame)->place;
    const bool is_due = is_keyframe_due(history_frame(frame));
    const bool is_passing = recorder.has_pointers && since * PASSING_BYTES >= recorder.copied_bytes;
    const bool is_checked = kind == FRAME_LIVE && recorder.whole_bytes <= CHECKED_BYTES &&
                            !clock_is_unpaced() && !events_await_jobs();
    const bool is_wanted =
        (is_due || is_passing || is_checked) && clock_time.frame >= recorder.retry_place;
    if (is_wanted && (is_due || is_passing)) {
        make_room();
    }
    capture *taken = is_wanted ? take() : NULL;
    history_frame(frame)->checksum = taken && is_checked ? capture_checksum(taken) : 0;
    if (taken && (is_due || is_passing)) {
        keep(taken, !is_due);
    } else {
        capture_release(taken);
        chunks_prepare(PREPARED_BYTES);
    }
}

static void mark_era(uint64_t frame, const era *before, const era *after) {
    uint32_t next = 0;
    bool any = false;
    for (gft_name name; (name = era_next_swap(before, after, &next)).text; any = true) {
        marks_add(GFT_MARK_SWAP, frame, name);
    }
    if (!any) {
        marks_add(GFT_MARK_EDIT, frame, gft_names->intern("settings"));
    }
}

// Runs the frame, and notes in `record` what it did.
static void run_frame(frame_kind kind, frame_record *record) {
    frame_begin(kind);
    record->first_step = clock_time.step;
    record->length = clock_time.real_dt * GFT_STEPS_PER_SECOND;
    while (frame_step()) {
        record->steps++;
    }
    frame_end();
    record->end_step = clock_time.step;
}

void recorder_run_frame(frame_kind kind, era *e) {
    const uint64_t frame = clock_time.frame;
    const frame_record *before = history_frame(frame - 1);
    const era *former = before ? before->era : history_is_empty() ? e : history_keyframe(0)->era;
    eras_enter(e);
    frame_record *record =
        history_is_empty() ? NULL : history_begin_frame(frame, e, journal_tell());
    if (!record) {
        history_clear();
        tape_forget_before(journal_tell().offset);
        frame_run(kind);
        return;
    }
    if (former != e && kind == FRAME_LIVE) {
        mark_era(frame, former, e);
    }
    const uint64_t start = kind == FRAME_LIVE ? os_now() : 0;
    run_frame(kind, record);
    if (kind == FRAME_LIVE) {
        marks_time_frame(frame, os_now() - start);
    }
    record->is_disturbed |= game_has_heard_news() || recorder.is_disturbed || former != e;
    recorder.is_disturbed = false;
    recorder.lasting_place = recorder.lasting_place < frame ? recorder.lasting_place : frame;
    if (!module_first_faulted()) {
        capture_after(frame, kind);
    }
}

bool recorder_found_pointers(void) {
    look_for_pointers();
    return recorder.has_pointers;
}

void recorder_close(void) {
    memset(&recorder, 0, sizeof recorder);
}
