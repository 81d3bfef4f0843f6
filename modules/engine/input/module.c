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

static bool is_possible(const gft_input_event *event) {
    const bool key_fits = event->kind == GFT_INPUT_PAD
                              ? event->key >= 0 && event->key < GFT_MAX_PADS
                              : input_is_key(event->key);
    const float sum = gft_abs(event->amount) + gft_abs(event->at.x) + gft_abs(event->at.y) +
                      gft_abs(event->by.x) + gft_abs(event->by.y);
    return key_fits && sum < 1e9f && (unsigned)event->kind <= GFT_INPUT_PAD &&
           memchr(event->text, '\0', sizeof event->text);
}

static bool check(const gft_input_event *event) {
    const bool possible = is_possible(event);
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
    const bool is_tools = input->held_by_tool[event->key] ||
                          (taken && event->amount > 0 && input->amounts[event->key] == 0 &&
                           !input->withheld[event->key]);
    input->held_by_tool[event->key] = is_tools && event->amount > 0;
    return is_tools;
}

static void give_to_game(const gft_input_event *event) {
    gft_journal->note(gft_type_of(gft_input_event), event);
    input_apply(event, is_taken(event, gft_type_of(input_interceptor)));
}

static void receive(const gft_input_event *event) {
    if (check(event) && !goes_to_tool(event) && gft_journal->mode() != GFT_JOURNAL_REPLAYING) {
        give_to_game(event);
    }
}

static void receive_queued(void) {
    for (uint32_t i = 0; i < input->queue.count; i++) {
        const gft_input_event event = input->queue.items[i];
        receive(&event);
    }
    input->queue.count = 0;
    for (gft_input_event event; gft_journal->recall(gft_type_of(gft_input_event), &event);) {
        if (check(&event)) {
            give_to_game(&event);
        }
    }
}

static void feed(const gft_input_event *event) {
    if (gft_frame->time()->phase == GFT_PHASE_INPUT && input->queue.count == 0) {
        receive(event);
    } else if (!gft_array_push(&input->queue, *event)) {
        gft_log_error("an input event is dropped: out of memory");
    }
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
    return input->relative && !input->pointer_is_lent &&
           gft_journal->mode() != GFT_JOURNAL_REPLAYING;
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
};

GFT_MODULE(input, provides(input, api), uses(frame), uses(events), uses(journal), uses(registry),
           state(input), settings(settings), attach, not_saved);
