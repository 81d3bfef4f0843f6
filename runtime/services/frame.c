// The frame interface: the phases, and the hooks on them.
#include "services/frame.h"

#include "base/progress.h"
#include "modules/guard.h"
#include "services/clock.h"
#include "services/events.h"
#include "services/job_journal.h"
#include "services/journal.h"

#include <graft/host.h>
#include <graft/registry.h>

// A bracket has two functions, either of which may be NULL.
GFT_STRUCT(frame_hook, (gft_phase, phase), (bool, bracket));

static bool presents;                            // some module hooks GFT_PHASE_PRESENT
static bool ever_hooked[GFT_PHASE_RESET + 1][2]; // by phase, and by whether with a bracket

static void add_hook(const char *name, frame_hook kind, gft_function first, gft_function second) {
    GFT_ASSERT(name && (first || second) && (unsigned)kind.phase <= GFT_PHASE_RESET);
    frame_hook *data = gft_registry->data(gft_registry->add(
        &(gft_registration_desc){.struct_size = sizeof(gft_registration_desc),
                                 .variant = (uint64_t)kind.phase * 2 + kind.bracket,
                                 .kind = gft_type_of(frame_hook),
                                 .name = name,
                                 .functions = {first, second}}));
    if (data) {
        *data = kind;
        ever_hooked[kind.phase][kind.bracket] = true;
    }
}

static void hook(gft_phase phase, const char *name, void (*call)(void)) {
    add_hook(name, (frame_hook){phase, false}, call, NULL);
}

static void bracket(gft_phase phase, const char *name, void (*before)(void), void (*after)(void)) {
    add_hook(name, (frame_hook){phase, true}, before, after);
}

static const gft_time *time_now(void) {
    return &clock_time;
}

static void call_first(const gft_function *functions, void *context) {
    (void)context;
    if (functions[0]) {
        functions[0]();
    }
}

static void call_second(const gft_function *functions, void *context) {
    (void)context;
    if (functions[1]) {
        functions[1]();
    }
}

// A module that wraps part of the game's own logic has a checked participant, and an `update`.
static bool acts_on_game(const module *owner, gft_registration hook) {
    return module_is_game(owner) || (owner->participant.type && !owner->participant.unchecked &&
                                     strcmp(gft_registry->name(hook), "update") == 0);
}

static bool takes_part(gft_registration hook, gft_phase phase) {
    const bool is_unseen_rerun =
        clock_time.resimulating && !clock_time.looping && !clock_time.extra_step;
    const module *owner =
        clock_time.held || is_unseen_rerun ? module_of(gft_registry->owner(hook)) : NULL;
    if (!owner) {
        return true;
    }
    if (is_unseen_rerun) {
        return !owner->code->desc.not_shipped || module_decides_world(owner);
    }
    return phase == GFT_PHASE_RENDER || phase == GFT_PHASE_PRESENT || !acts_on_game(owner, hook);
}

static void run_hooks(gft_phase phase, bool brackets, gft_invoke_fn call) {
    if (!ever_hooked[phase][brackets]) {
        return;
    }
    gft_registration_list hooks = gft_registry->list(gft_self, gft_type_of(frame_hook));
    for (uint32_t i = 0; i < hooks.count; i++) {
        const frame_hook *kind = gft_registry->data(hooks.items[i]);
        if (kind->phase == phase && kind->bracket == brackets &&
            takes_part(hooks.items[i], phase)) {
            presents = presents || phase == GFT_PHASE_PRESENT;
            gft_registry->invoke(hooks.items[i], call, NULL);
            hooks = gft_registry->list(gft_self, gft_type_of(frame_hook)); // it may have added one
        }
    }
}

static void run_phase(gft_phase phase) {
    clock_time.phase = phase;
    run_hooks(phase, true, call_first);
    run_hooks(phase, false, call_first);
    run_hooks(phase, true, call_second);
}

static bool is_last_frame(void) {
    const uint64_t frames = gft_host->options()->frames;
    return progress_quitting() || journal_replay_ended() ||
           (frames && clock_time.frame + 1 >= frames);
}

void frame_set_kind(frame_kind kind) {
    clock_time.resimulating = kind == FRAME_RERUN || kind == FRAME_LOOPED;
    clock_time.looping = kind == FRAME_LOOPED;
    repeats_set_kind(kind);
}

static void run_late_phases(void) {
    for (int phase = GFT_PHASE_TRANSFORMS; phase <= GFT_PHASE_RESET; phase++) {
        run_phase((gft_phase)phase);
    }
    clock_time.frames_run++;
}

void frame_begin(frame_kind kind) {
    if (kind == FRAME_LIVE) {
        repeats_forget();
    }
    frame_set_kind(kind);
    clock_begin_frame(kind, presents);
    job_journal_begin_frame();
    clock_time.unseen = false;
    clock_time.phase = GFT_PHASE_RELOAD;
    events_deliver();
    run_phase(GFT_PHASE_RELOAD);
    clock_begin_input();
    run_phase(GFT_PHASE_INPUT);
    events_deliver();
    clock_begin_steps();
}

bool frame_step(void) {
    if (!clock_take_step()) {
        return false;
    }
    run_phase(GFT_PHASE_STEP);
    events_deliver();
    clock_end_step();
    return true;
}

void frame_end(void) {
    while (frame_step()) {
    }
    if (!clock_is_cut()) {
        run_phase(GFT_PHASE_UPDATE);
        events_deliver();
    }
    presents = false;
    clock_time.unseen = clock_time.resimulating
                            ? !clock_time.looping
                            : gft_host->options()->headless &&
                                  gft_journal->file_mode() == GFT_JOURNAL_REPLAYING &&
                                  !is_last_frame();
    run_late_phases();
    progress_set_frames(++clock_time.frame);
    frame_set_kind(FRAME_LIVE);
}

void frame_run(frame_kind kind) {
    frame_begin(kind);
    frame_end();
}

void frame_run_held(void) {
    const gft_time before = clock_time;
    clock_begin_held_frame();
    clock_time.unseen = false;
    clock_time.phase = GFT_PHASE_RELOAD;
    events_deliver_held();
    const gft_phase early[] = {GFT_PHASE_RELOAD, GFT_PHASE_INPUT, GFT_PHASE_UPDATE};
    for (size_t i = 0; i < GFT_COUNT(early); i++) {
        run_phase(early[i]);
        events_deliver_held();
    }
    run_late_phases();
    clock_time.real_dt = before.real_dt; // a frame that is held between two steps may go on
}

bool frame_run_steps(uint32_t count, gft_error *error) {
    if (clock_time.phase == GFT_PHASE_STEP || events_are_being_delivered()) {
        return gft_fail(error, "steps cannot be run from a fixed step or a listener");
    }
    const gft_time before = clock_time;
    const frame_kind kind = repeats_set_kind(FRAME_RERUN);
    clock_time.resimulating = clock_time.extra_step = true;
    clock_time.looping = clock_time.held = false;
    clock_time.dt = 1.0f / GFT_STEPS_PER_SECOND;
    for (uint32_t i = 0; i < count && !module_first_faulted(); i++) {
        run_phase(GFT_PHASE_STEP);
        events_deliver();
        clock_set_step(clock_time.step + 1);
        guard_reset_watchdog();
    }
    clock_time.phase = before.phase;
    clock_time.dt = before.dt;
    clock_time.resimulating = before.resimulating;
    clock_time.looping = before.looping;
    clock_time.held = before.held;
    clock_time.extra_step = false;
    repeats_set_kind(kind);
    const module *faulted = module_first_faulted();
    return !faulted || gft_fail(error, "the module \"%s\" has faulted", faulted->name.text);
}

void frame_open(void) {
    progress_set_frames(0);
    presents = false;
    memset(ever_hooked, 0, sizeof ever_hooked);
    clock_open();
}

const gft_frame_api *gft_frame = &(const gft_frame_api){
    .hook = hook,
    .time = time_now,
    .set_step = clock_set_step,
    .bracket = bracket,
    .set_paused = clock_set_paused,
    .single_step = clock_single_step,
    .set_scale = clock_set_scale,
};
