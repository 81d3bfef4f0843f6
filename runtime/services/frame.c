// The frame interface: phases, the fixed step, and pacing.
#include "services/frame.h"

#include "platform/system.h"
#include "services/events.h"

#include <graft/host.h>
#include <graft/registry.h>

#include <stdatomic.h>

GFT_STRUCT(frame_hook, (gft_phase, phase));

// A frame that is later than MOST_STEPS slows the game down, instead of making the next one later
// still. Where a display sets the pace, the limit is only there in case it does not.
enum { MOST_STEPS = 8, DISPLAY_LIMIT = 240 };

#define STEP_SECONDS (1.0 / GFT_STEPS_PER_SECOND)

static gft_time now;
static _Atomic uint64_t frames_done;
static uint64_t last_start;
static uint64_t next_start;
static double steps_owed;
static bool presents; // some module hooks GFT_PHASE_PRESENT

static void hook(gft_phase phase, const char *name, void (*call)(void)) {
    GFT_ASSERT(name && call && (unsigned)phase <= GFT_PHASE_RESET);
    frame_hook *data = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .kind = gft_type_of(frame_hook), .name = name, .functions = {call}}));
    if (data) {
        data->phase = phase;
    }
}

static const gft_time *time_now(void) {
    return &now;
}

static void set_step(uint64_t step) {
    now.step = step;
    now.seconds = (double)step / GFT_STEPS_PER_SECOND;
}

static void call_hook(const gft_function *functions, void *context) {
    (void)context;
    functions[0]();
}

static void run_phase(gft_phase phase) {
    now.phase = phase;
    gft_registration_list hooks = gft_registry->list(gft_self, gft_type_of(frame_hook));
    for (uint32_t i = 0; i < hooks.count; i++) {
        if (((const frame_hook *)gft_registry->data(hooks.items[i]))->phase == phase) {
            presents = presents || phase == GFT_PHASE_PRESENT;
            gft_registry->invoke(hooks.items[i], call_hook, NULL);
            hooks = gft_registry->list(gft_self, gft_type_of(frame_hook)); // it may have added one
        }
    }
}

static uint32_t frame_limit(void) {
    const gft_options *options = gft_host->options();
    if (options->fps || options->frames) {
        return options->fps;
    }
    return presents && !options->headless ? DISPLAY_LIMIT : GFT_STEPS_PER_SECOND;
}

uint64_t frame_time_left(void) {
    const uint64_t moment = next_start ? os_now() : 0;
    return next_start > moment ? next_start - moment : 0;
}

// Returns the seconds that this frame covers.
static double advance_clock(void) {
    const uint32_t limit = frame_limit();
    const uint64_t start = limit ? os_now() : 0;
    if (limit) {
        // Counted from when this frame was due, so that oversleeping does not add up.
        const uint64_t period = OS_SECOND / limit;
        next_start = (next_start && start < next_start + period ? next_start : start) + period;
    }
    const bool measured = !gft_host->options()->frames && last_start;
    const double steps =
        measured ? (double)(start - last_start) / OS_SECOND * GFT_STEPS_PER_SECOND : 1;
    last_start = start;
    steps_owed += steps < MOST_STEPS ? steps : MOST_STEPS;
    return (steps < MOST_STEPS ? steps : MOST_STEPS) * STEP_SECONDS;
}

static void run_steps(void) {
    now.dt = (float)STEP_SECONDS;
    while (steps_owed >= 1) {
        steps_owed -= 1;
        run_phase(GFT_PHASE_STEP);
        events_deliver();
        set_step(now.step + 1);
    }
    now.blend = (float)steps_owed;
}

void frame_run(void) {
    const float dt = (float)advance_clock();
    now.dt = dt;
    now.phase = GFT_PHASE_RELOAD;
    events_deliver();
    run_phase(GFT_PHASE_RELOAD);
    run_phase(GFT_PHASE_INPUT);
    events_deliver();
    run_steps();
    now.dt = dt;
    run_phase(GFT_PHASE_UPDATE);
    events_deliver();
    presents = false;
    for (int phase = GFT_PHASE_TRANSFORMS; phase <= GFT_PHASE_RESET; phase++) {
        run_phase((gft_phase)phase);
    }
    frames_done = ++now.frame;
}

uint64_t frame_number(void) {
    return frames_done;
}

void frame_restart_time(void) {
    now = (gft_time){.frame = now.frame};
    steps_owed = 0;
    last_start = 0;
}

void frame_open(void) {
    frames_done = now.frame = 0;
    next_start = 0;
    presents = false;
    frame_restart_time();
}

const gft_frame_api *gft_frame = &(const gft_frame_api){hook, time_now, set_step};
