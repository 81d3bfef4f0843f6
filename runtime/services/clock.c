// Paces frames, and turns real time into fixed steps.
#include "services/clock.h"

#include "base/progress.h"
#include "modules/guard.h"
#include "platform/system.h"
#include "services/journal.h"
#include "services/tape.h"

// A frame that is later than MOST_STEPS slows the game down, instead of making the next one later
// still. Where a display sets the pace, the limit is only there in case it does not. A frame's
// length is a whole number of PARTS of a step, which a recording holds in few digits.
enum { MOST_STEPS = 8, DISPLAY_LIMIT = 240, PARTS = 1000, MOST_SINGLE_STEPS = 3600 };

#define STEP_SECONDS (1.0 / GFT_STEPS_PER_SECOND)

// The journal keeps each change of the pace, at the next of two points of a frame: before input,
// and before the fixed steps. What the game chose has entries of its own, which go for the build
// that chose it alone. Recordings hold the names of these structs.
GFT_STRUCT(clock_pace, (bool, paused), (float, scale), (uint32_t, single_steps));
GFT_STRUCT(clock_late_pace, (clock_pace, pace));
GFT_STRUCT(clock_game_pace, (clock_pace, pace));
GFT_STRUCT(clock_late_game_pace, (clock_pace, pace));
// The frame ends after so many of its fixed steps.
GFT_STRUCT(clock_cut, (uint32_t, steps));

gft_time clock_time;

static uint64_t last_start;
static uint64_t next_start;
static float frame_steps; // of real time that this frame covers
static float frame_dt;
static double accumulator;
static uint32_t single_steps;
static uint32_t single_steps_due; // in this frame
static bool is_cut;               // this frame
static uint32_t steps_to_cut;
static bool paused; // which `clock_time` shows, unless the game is held
static bool paused_by_tool;
static bool changed_by_tool; // since the pace was last noted
static bool may_be_unnoted;  // the pace has come from a keyframe
static clock_pace journaled; // the last that was noted or recalled
static bool (*interceptor)(clock_request request);

void clock_set_step(uint64_t step) {
    clock_time.step = step;
    clock_time.seconds = (double)step / GFT_STEPS_PER_SECOND;
}

static void pause_as(bool pausing, bool by_tool) {
    paused_by_tool = pausing && by_tool && (paused_by_tool || !paused);
    paused = pausing;
    clock_time.paused = paused || clock_time.held;
    single_steps = paused ? single_steps : 0;
}

static void scale_by(float scale) {
    clock_time.scale = scale > GFT_MAX_TIME_SCALE ? GFT_MAX_TIME_SCALE : scale > 0 ? scale : 0;
}

static void set_pace(clock_pace pace, bool by_tool) {
    pause_as(pace.paused, by_tool || paused_by_tool);
    scale_by(pace.scale);
    single_steps = pace.single_steps < MOST_SINGLE_STEPS ? pace.single_steps : MOST_SINGLE_STEPS;
}

clock_state clock_capture(void) {
    return (clock_state){clock_time.frame, clock_time.step,  clock_time.steps_run,
                         accumulator,      clock_time.scale, single_steps,
                         paused,           paused_by_tool};
}

// It may come from a file.
void clock_restore(const clock_state *state) {
    clock_time.frame = state->frame;
    progress_set_frames(state->frame);
    clock_set_step(state->step);
    clock_time.steps_run = state->steps_run;
    accumulator = state->accumulator >= 0 && state->accumulator < 1 ? state->accumulator : 0;
    journaled = (clock_pace){state->paused, state->scale, state->single_steps};
    set_pace(journaled, false);
    may_be_unnoted = true;
    paused_by_tool = state->paused_by_tool;
    clock_time.blend = paused ? 1 : (float)accumulator;
    changed_by_tool = false;
    single_steps_due = 0;
}

void clock_intercept(bool (*take)(clock_request request)) {
    interceptor = take;
}

void clock_hold(bool held) {
    clock_time.held = held;
    clock_time.paused = paused || held;
    last_start = 0;
}

void clock_end_tool_pause(void) {
    if (paused_by_tool && gft_journal->file_mode() != GFT_JOURNAL_REPLAYING) {
        pause_as(false, true);
        changed_by_tool = true;
    }
}

static bool caller_is_tool(void) {
    const module *caller = guard_current().owner;
    return !caller || !module_decides_world(caller);
}

// The pace of a replay or a loop is that of its recording.
static bool may_change_pace(void) {
    if (!caller_is_tool()) {
        return true;
    }
    if (clock_time.resimulating || gft_journal->file_mode() == GFT_JOURNAL_REPLAYING) {
        return false;
    }
    changed_by_tool = true;
    return true;
}

static bool is_granted(clock_request request) {
    return !(interceptor && caller_is_tool() && interceptor(request)) && may_change_pace();
}

void clock_set_paused(bool pausing) {
    if (is_granted(pausing ? CLOCK_PAUSE : CLOCK_RESUME)) {
        pause_as(pausing, caller_is_tool());
    }
}

void clock_single_step(void) {
    if (is_granted(CLOCK_SINGLE_STEP)) {
        pause_as(true, caller_is_tool());
        single_steps += single_steps < MOST_SINGLE_STEPS;
    }
}

void clock_set_scale(float scale) {
    if (may_change_pace()) {
        scale_by(scale);
    }
}

bool clock_is_unpaced(void) {
    const gft_options *options = gft_host->options();
    return !options->fps && (gft_journal->file_mode() == GFT_JOURNAL_REPLAYING ? options->headless
                                                                               : options->lockstep);
}

uint64_t clock_time_left(void) {
    const uint64_t moment = next_start ? os_now() : 0;
    return next_start > moment ? next_start - moment : 0;
}

// The least time from this frame's start to the next one's.
static uint64_t frame_period(frame_kind kind, bool displayed) {
    const gft_options *options = gft_host->options();
    if (options->fps) {
        return OS_SECOND / options->fps;
    }
    if (kind != FRAME_LOOPED && clock_is_unpaced()) {
        return 0;
    }
    if (gft_journal->mode() == GFT_JOURNAL_REPLAYING) {
        return (uint64_t)((double)frame_steps * STEP_SECONDS * OS_SECOND);
    }
    return OS_SECOND / (displayed && !options->headless ? DISPLAY_LIMIT : GFT_STEPS_PER_SECOND);
}

// What is left over of a part goes to the next frame.
static float steps_since_last(uint64_t start) {
    const uint64_t part = OS_SECOND / GFT_STEPS_PER_SECOND / PARTS;
    const uint64_t parts = last_start ? (start - last_start) / part : PARTS;
    last_start = last_start ? last_start + parts * part : start;
    return parts < (uint64_t)MOST_STEPS * PARTS ? (float)parts / PARTS : MOST_STEPS;
}

static void scale_dt(void) {
    const double steps = clock_time.paused ? single_steps : (double)frame_steps * clock_time.scale;
    clock_time.dt = frame_dt = (float)(steps * STEP_SECONDS);
}

// Counted from when this frame was due, so that oversleeping does not add up.
static void schedule_next(uint64_t start, uint64_t period) {
    next_start =
        period ? (next_start && start < next_start + period ? next_start : start) + period : 0;
}

void clock_begin_frame(frame_kind kind, bool displayed) {
    const gft_options *options = gft_host->options();
    const bool is_timed =
        kind == FRAME_LOOPED ||
        (kind == FRAME_LIVE && !(options->lockstep && options->headless && !options->fps));
    const uint64_t start = is_timed ? os_now() : 0;
    const bool is_measured = kind == FRAME_LIVE && !options->lockstep;
    frame_steps =
        journal_begin_frame(is_measured ? steps_since_last(start) : 1, kind == FRAME_AGAIN);
    last_start = is_measured ? last_start : 0;
    if (is_timed) {
        schedule_next(start, frame_period(kind, displayed));
    }
    clock_time.real_dt = (float)(frame_steps * STEP_SECONDS);
    scale_dt();
}

void clock_begin_held_frame(void) {
    const uint32_t fps = gft_host->options()->fps;
    const uint64_t start = os_now();
    clock_time.real_dt = (float)(steps_since_last(start) * STEP_SECONDS);
    clock_time.dt = 0;
    schedule_next(start, OS_SECOND / (fps ? fps : GFT_STEPS_PER_SECOND));
}

// Version 1 of recordings lacks a change that undid one of the game's at once. So there the last
// entry holds, whatever the game has done since.
static void recall_pace(const gft_type *of_tool, const gft_type *of_game) {
    while (gft_journal->recall(of_tool, &journaled)) {
        set_pace(journaled, true);
    }
    while (!clock_time.looping && gft_journal->recall(of_game, &journaled)) {
        set_pace(journaled, false);
    }
    if (journal_version() == 1) {
        set_pace(journaled, true);
    }
}

static void journal_pace(const gft_type *of_tool, const gft_type *of_game) {
    if (gft_journal->mode() == GFT_JOURNAL_REPLAYING) {
        recall_pace(of_tool, of_game);
        may_be_unnoted = false; // the first run of this frame has noted it
    } else if (changed_by_tool || may_be_unnoted || journaled.paused != paused ||
               journaled.scale != clock_time.scale || journaled.single_steps != single_steps) {
        journaled = (clock_pace){paused, clock_time.scale, single_steps};
        gft_journal->note(changed_by_tool ? of_tool : of_game, &journaled);
        changed_by_tool = may_be_unnoted = false;
    }
}

void clock_forget_game_pace(uint64_t offset) {
    tape_erase(offset, gft_type_of(clock_game_pace)->name);
    tape_erase(offset, gft_type_of(clock_late_game_pace)->name);
}

void clock_begin_input(void) {
    journal_pace(gft_type_of(clock_pace), gft_type_of(clock_game_pace));
}

void clock_begin_steps(void) {
    journal_pace(gft_type_of(clock_late_pace), gft_type_of(clock_late_game_pace));
    scale_dt();
    single_steps_due = single_steps;
    single_steps = journaled.single_steps = 0;
    accumulator += clock_time.paused ? 0 : (double)frame_steps * clock_time.scale;
    is_cut = false;
    for (clock_cut cut; gft_journal->recall(gft_type_of(clock_cut), &cut);) {
        is_cut = true;
        steps_to_cut = cut.steps;
    }
}

void clock_cut_frame(void) {
    is_cut = true;
    steps_to_cut = 0;
}

void clock_note_cut(uint32_t steps) {
    gft_journal->note(gft_type_of(clock_cut), &(clock_cut){steps});
}

bool clock_is_cut(void) {
    return is_cut;
}

static bool has_step(void) {
    return (!is_cut || steps_to_cut) && (single_steps_due || (!paused && accumulator >= 1));
}

bool clock_take_step(void) {
    clock_time.dt = (float)STEP_SECONDS;
    if (has_step()) {
        steps_to_cut -= is_cut;
        accumulator -= !single_steps_due;
        single_steps_due -= single_steps_due > 0;
        return true;
    }
    single_steps_due = 0;
    accumulator -= (double)(uint32_t)accumulator; // those that a pause or a cut left over
    clock_time.blend = clock_time.paused ? 1 : (float)accumulator;
    clock_time.dt = frame_dt;
    return false;
}

void clock_end_step(void) {
    clock_time.steps_run++;
    clock_set_step(clock_time.step + 1);
}

void clock_restart(void) {
    clock_time = (gft_time){.frame = clock_time.frame,
                            .steps_run = clock_time.steps_run,
                            .frames_run = clock_time.frames_run,
                            .held = clock_time.held,
                            .editing = clock_time.editing,
                            .paused = clock_time.held,
                            .scale = 1};
    paused = paused_by_tool = false;
    accumulator = 0;
    single_steps = single_steps_due = 0;
    last_start = 0;
}

void clock_open(void) {
    clock_time = (gft_time){0};
    next_start = 0;
    journaled = (clock_pace){.scale = 1};
    changed_by_tool = may_be_unnoted = false;
    interceptor = NULL;
    clock_restart();
}
