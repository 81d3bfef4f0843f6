// Paces frames, and turns real time into fixed steps.
#include "services/clock.h"

#include "platform/system.h"
#include "services/journal.h"

// A frame that is later than MOST_STEPS slows the game down, instead of making the next one later
// still. Where a display sets the pace, the limit is only there in case it does not. A frame's
// length is a whole number of PARTS of a step, which a recording holds in few digits.
enum { MOST_STEPS = 8, DISPLAY_LIMIT = 240, PARTS = 1000, MOST_SINGLE_STEPS = 3600 };

#define STEP_SECONDS (1.0 / GFT_STEPS_PER_SECOND)

// A tool may change the pace, so a recording keeps it twice a frame: before input, and before the
// fixed steps. Recordings hold the names of these two structs.
GFT_STRUCT(clock_pace, (bool, paused), (float, scale), (uint32_t, single_steps));
GFT_STRUCT(clock_late_pace, (clock_pace, pace));

gft_time clock_time;

static uint64_t last_start;
static uint64_t next_start;
static float frame_steps; // of real time that this frame covers
static float frame_dt;
static double accumulator;
static uint32_t single_steps;
static uint32_t single_steps_due; // in this frame
static clock_pace journaled;

void clock_set_step(uint64_t step) {
    clock_time.step = step;
    clock_time.seconds = (double)step / GFT_STEPS_PER_SECOND;
}

clock_state clock_capture(void) {
    return (clock_state){clock_time.frame, clock_time.step, clock_time.steps_run, accumulator,
                         clock_time.scale, single_steps,    clock_time.paused,    false};
}

void clock_restore(const clock_state *state) {
    clock_time.frame = state->frame;
    clock_set_step(state->step);
    clock_time.steps_run = state->steps_run;
    accumulator = state->accumulator;
    clock_time.scale = state->scale;
    single_steps = state->single_steps;
    clock_time.paused = state->paused;
}

void clock_set_paused(bool paused) {
    clock_time.paused = paused;
    single_steps = paused ? single_steps : 0;
}

void clock_single_step(void) {
    clock_time.paused = true;
    single_steps += single_steps < MOST_SINGLE_STEPS;
}

void clock_set_scale(float scale) {
    clock_time.scale = scale > GFT_MAX_TIME_SCALE ? GFT_MAX_TIME_SCALE : scale > 0 ? scale : 0;
}

uint64_t clock_time_left(void) {
    const uint64_t moment = next_start ? os_now() : 0;
    return next_start > moment ? next_start - moment : 0;
}

// The least time from this frame's start to the next one's.
static uint64_t frame_period(bool displayed) {
    const gft_options *options = gft_host->options();
    if (options->fps) {
        return OS_SECOND / options->fps;
    }
    if (gft_journal->mode() == GFT_JOURNAL_REPLAYING) {
        return options->headless ? 0 : (uint64_t)((double)frame_steps * STEP_SECONDS * OS_SECOND);
    }
    if (options->lockstep) {
        return 0;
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

void clock_begin_frame(bool displayed) {
    const gft_options *options = gft_host->options();
    const uint64_t start = options->lockstep && options->headless && !options->fps ? 0 : os_now();
    frame_steps = journal_begin_frame(options->lockstep ? 1 : steps_since_last(start));
    const uint64_t period = frame_period(displayed);
    // Counted from when this frame was due, so that oversleeping does not add up.
    next_start =
        period ? (next_start && start < next_start + period ? next_start : start) + period : 0;
    clock_time.real_dt = (float)(frame_steps * STEP_SECONDS);
    scale_dt();
}

static void journal_pace(const gft_type *type) {
    if (gft_journal->mode() == GFT_JOURNAL_REPLAYING) {
        for (clock_pace pace; gft_journal->recall(type, &pace);) {
            journaled = pace;
        }
        clock_time.paused = journaled.paused;
        clock_set_scale(journaled.scale);
        single_steps =
            journaled.single_steps < MOST_SINGLE_STEPS ? journaled.single_steps : MOST_SINGLE_STEPS;
    } else if (journaled.paused != clock_time.paused || journaled.scale != clock_time.scale ||
               journaled.single_steps != single_steps) {
        journaled = (clock_pace){clock_time.paused, clock_time.scale, single_steps};
        gft_journal->note(type, &journaled);
    }
}

void clock_begin_input(void) {
    journal_pace(gft_type_of(clock_pace));
}

void clock_begin_steps(void) {
    journal_pace(gft_type_of(clock_late_pace));
    scale_dt();
    single_steps_due = single_steps;
    single_steps = journaled.single_steps = 0;
    accumulator += clock_time.paused ? 0 : (double)frame_steps * clock_time.scale;
}

bool clock_take_step(void) {
    clock_time.dt = (float)STEP_SECONDS;
    if (single_steps_due) {
        single_steps_due--;
        return true;
    }
    if (!clock_time.paused && accumulator >= 1) {
        accumulator -= 1;
        return true;
    }
    accumulator -= (double)(uint32_t)accumulator; // those that a pause cut off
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
                            .scale = 1};
    accumulator = 0;
    single_steps = single_steps_due = 0;
    last_start = 0;
}

void clock_open(void) {
    clock_time = (gft_time){0};
    next_start = 0;
    journaled = (clock_pace){.scale = 1};
    clock_restart();
}
