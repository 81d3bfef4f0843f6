// The input module: receives events from `feed` or a replay, and passes them through the
// interceptors to the game.
#include "state.h"

#include <graft/journal.h>
#include <graft/registry.h>

GFT_STRUCT(input_interceptor, (bool, unused));
GFT_STRUCT(input_tool, (bool, unused));

typedef struct interception {
    const gft_input_event *event;
    bool taken;
} interception;

static void call_interceptor(const gft_function *functions, void *context) {
    interception *o = context;
    o->taken = ((gft_intercept_fn)functions[0])(o->event);
}

static bool check(const gft_input_event *event) {
    const bool possible = input_is_possible(event);
    if (!possible) {
        gft_log_error("an input event is dropped: its kind, key, numbers or text are impossible");
    }
    return possible;
}

static bool is_taken(const gft_input_event *event, const gft_type *kind) {
    interception o = {event, false};
    const gft_registration_list interceptors = gft_registry->list(gft_self, kind);
    for (uint32_t i = 0; i < interceptors.count && !o.taken; i++) {
        gft_registry->invoke(interceptors.items[i], call_interceptor, &o);
    }
    return o.taken;
}

// A key's release goes to whichever of the tool and the game got its press.
static bool goes_to_tool(const gft_input_event *event) {
    const bool taken = is_taken(event, gft_type_of(input_tool));
    if (event->kind == GFT_INPUT_REPEAT) {
        return taken || input->held_by_tool[event->key];
    }
    if (event->kind == GFT_INPUT_PAD) { // its keys will not come up
        memset(&input->held_by_tool[gft_pad_key(event->key, GFT_PAD_A)], 0,
               GFT_KEYS_PER_PAD * sizeof(bool));
    }
    if (event->kind != GFT_INPUT_KEY) {
        return taken;
    }
    const bool was_up = input->out_of_step
                            ? input->devices.keys[event->key] == 0
                            : input->amounts[event->key] == 0 && !input->withheld[event->key];
    const bool is_tools = input->held_by_tool[event->key] || (taken && event->amount > 0 && was_up);
    input->held_by_tool[event->key] = is_tools && event->amount > 0;
    return is_tools;
}

static void apply(const gft_input_event *event) {
    input_track(&input->given, event);
    input_apply(event, is_taken(event, gft_type_of(input_interceptor)));
}

static void give_to_game(const gft_input_event *event) {
    gft_journal->note(gft_type_of(gft_input_event), event);
    apply(event);
}

static bool is_live(void) {
    return gft_journal->mode() != GFT_JOURNAL_REPLAYING && !gft_frame->time()->held;
}

// Whether the timeline is running this frame again, as fast as it can or after a fault.
static bool is_rerun(void) {
    const gft_time *time = gft_frame->time();
    return time->resimulating ? !time->looping
                              : gft_journal->mode() == GFT_JOURNAL_REPLAYING &&
                                    gft_journal->file_mode() != GFT_JOURNAL_REPLAYING;
}

static void receive(const input_queued *fed) {
    const gft_input_event *event = &fed->event;
    const bool is_for_tools = !fed->is_given_back && !is_rerun();
    if (!check(event) || (is_for_tools && goes_to_tool(event))) {
        return;
    }
    if (!fed->is_given_back) {
        input_track(fed->is_games ? &input->own : &input->devices, event);
    }
    if (is_live()) {
        give_to_game(event);
    } else {
        input->out_of_step |= !fed->is_games;
    }
}

// Gives the game the events that bring its input to where the devices are.
static void catch_up(void) {
    input->out_of_step = false;
    for (int pad = 0; pad < GFT_MAX_PADS; pad++) {
        const bool connected = input->devices.pads[pad] || input->own.pads[pad];
        if (connected != input->given.pads[pad]) {
            give_to_game(&(gft_input_event){GFT_INPUT_PAD, pad, .amount = connected ? 1.0f : 0});
        }
    }
    const gft_vec2 at = input->devices.pointer, had = input->given.pointer;
    if (input->devices.has_pointer && !input->own.has_pointer && (at.x != had.x || at.y != had.y)) {
        give_to_game(&(gft_input_event){GFT_INPUT_MOTION, .at = at});
    }
    for (int key = 0; key < GFT_KEY_COUNT; key++) {
        const float own = gft_min(input->own.keys[key], input->given.keys[key]);
        const float amount = gft_max(input->devices.keys[key], own);
        if (amount != input->given.keys[key]) {
            give_to_game(&(gft_input_event){GFT_INPUT_KEY, key, .amount = amount});
        }
    }
}

// The game's own events wait out a hold, and the others wait out frames that are run again.
static void receive_queued(void) {
    if (input->out_of_step && is_live()) {
        catch_up();
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < input->waiting.count; i++) {
        const input_queued fed = input->waiting.items[i];
        if (fed.is_games ? gft_frame->time()->held : is_rerun()) {
            input->waiting.items[left++] = fed;
        } else {
            receive(&fed);
        }
    }
    input->waiting.count = left;
    for (gft_input_event event; gft_journal->recall(gft_type_of(gft_input_event), &event);) {
        if (check(&event)) {
            apply(&event);
        }
    }
}

static void enqueue(input_queued fed) {
    if (!gft_array_push(&input->waiting, fed)) {
        gft_log_error("an input event is dropped: out of memory");
    }
}

// What a module outside the game feeds in a frame that is run again only moves its keys.
static void feed(const gft_input_event *event) {
    const gft_time *time = gft_frame->time();
    const input_queued fed = {*event, gft_module_is_game(gft_host->caller()), false};
    const bool is_repeated =
        !fed.is_games && time->resimulating && !time->looping && time->phase != GFT_PHASE_RESET;
    const bool is_next = time->phase == GFT_PHASE_INPUT && (!input->waiting.count || !is_live());
    if (is_next || is_repeated) {
        receive(&fed);
    } else {
        enqueue(fed);
    }
}

static void give_back(const gft_input_event *event) {
    enqueue((input_queued){*event, true, true});
}

static void add_interceptor(const gft_type *kind, const char *name, gft_intercept_fn take) {
    gft_registry->add(&(gft_registration_desc){
        .provider = gft_self, .kind = kind, .name = name, .functions = {(gft_function)take}});
}

static void intercept(const char *name, gft_intercept_fn take) {
    add_interceptor(gft_type_of(input_interceptor), name, take);
}

static void intercept_for_tool(const char *name, gft_intercept_fn take) {
    add_interceptor(gft_type_of(input_tool), name, take);
}

static gft_vec2 pointer(void) {
    return input->pointer;
}

static bool pad_connected(int pad) {
    return pad >= 0 && pad < GFT_MAX_PADS && input->pads[pad];
}

static void set_relative(bool relative) {
    input->relative = relative;
}

static bool is_relative(void) {
    return input->relative;
}

static void lend_pointer(bool lent) {
    input->pointer_is_lent = lent;
}

static bool captures_pointer(void) {
    return input->relative && !input->pointer_is_lent && is_live();
}

static void set_typing(bool typing) {
    input->typing = typing;
}

static bool is_typing(void) {
    return input->typing;
}

static void set_text_area(gft_text_area area) {
    input->text_area = area;
}

static bool wants_text(gft_text_area *area) {
    *area = input->text_area;
    return input->typing || input_text_is_read();
}

static void attach(void) {
    gft_frame->bracket(GFT_PHASE_INPUT, "receive", receive_queued, NULL);
    input_attach_capture();
}

static const gft_input_api api = {
    .pressed = input_pressed,
    .held = input_held,
    .released = input_released,
    .amount = input_amount,
    .pointer = pointer,
    .motion = input_motion,
    .wheel = input_wheel,
    .text = input_text,
    .pad_connected = pad_connected,
    .set_relative = set_relative,
    .relative = is_relative,
    .set_typing = set_typing,
    .typing = is_typing,
    .key_name = input_key_name,
    .feed = feed,
    .intercept = intercept,
    .intercept_for_tool = intercept_for_tool,
    .lend_pointer = lend_pointer,
    .captures_pointer = captures_pointer,
    .set_text_area = set_text_area,
    .wants_text = wants_text,
    .give_back = give_back,
};

GFT_MODULE(input, provides(input, api), uses(frame), uses(events), uses(journal), uses(registry),
           uses(capture), state(input), settings(settings), attach, not_saved,
           posts(gft_pad_change));
