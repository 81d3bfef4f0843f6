// The input module's lasting state and settings, and what its files share.
#ifndef INPUT_STATE_H
#define INPUT_STATE_H

#include <graft/array.h>
#include <graft/capture.h>
#include <graft/frame.h>
#include <graft/input.h>
#include <graft/module.h>

#include <stdatomic.h>

// A frame's or a step's number plus one; zero for none.
typedef _Atomic uint64_t input_tick;
GFT_LEAF(input_tick, GFT_KIND_UINT, NULL);

// The input that one clock, the frames or the fixed steps, has yet to see. Each tick from `tick` on
// consumes one press and one release of a key. Motion, wheel and text are for `tick` alone.
GFT_STRUCT(input_edge_counters,
    (uint64_t, tick),
    (fixed(uint8_t, GFT_KEY_COUNT), presses),
    (fixed(uint8_t, GFT_KEY_COUNT), releases),
    // The key went down while this clock was stopped.
    (fixed(bool, GFT_KEY_COUNT), pressed_in_pause),
    (gft_vec2, motion),
    (float, wheel),
    (text(1024), text));

// How keys, gamepads and the pointer stand after some raw events.
GFT_STRUCT(input_levels,
    (fixed(float, GFT_KEY_COUNT), keys),
    (fixed(bool, GFT_MAX_PADS), pads),
    (gft_vec2, pointer),
    (bool, has_pointer));

// An event for the next GFT_PHASE_INPUT.
GFT_STRUCT(input_queued,
    (gft_input_event, event),
    (bool, is_games), // the game's own code made it, and makes it again when its frame is run again
    (bool, is_given_back));

GFT_STATE(input_state, input,
    (fixed(float, GFT_KEY_COUNT), amounts),
    (fixed(bool, GFT_KEY_COUNT), down),
    (fixed(bool, GFT_KEY_COUNT), withheld), // an interceptor took its press, and it is still down
    (fixed(bool, GFT_KEY_COUNT), held_by_tool),     // a tool took its press, and it is still down
    (fixed(bool, GFT_MAX_PADS), pads),
    (gft_vec2, pointer),
    (input_edge_counters, frames),
    (input_edge_counters, steps),
    (array(input_queued), waiting),
    (input_levels, given),   // by all that the game has got
    (input_levels, own),     // by what it has fed itself
    (input_levels, devices), // by all else, without what tools have taken
    (bool, out_of_step),     // the game may have missed some of the devices' events
    (bool, relative),
    (bool, pointer_is_lent),
    (bool, typing),
    (input_tick, text_frame), // the last frame that called `text`
    (input_tick, text_step),  // the last fixed step that did
    (gft_text_area, text_area));

GFT_SETTINGS(input_settings, settings,
    (float, dead_zone, 0.2f)
        help("How far a stick or a trigger moves before it counts") range(0, 1));

static inline bool input_is_key(int key) {
    return key >= 0 && key < GFT_KEY_COUNT;
}

// Whether the event has a kind, a key, numbers and a text that are possible.
bool input_is_possible(const gft_input_event *event);
void input_track(input_levels *levels, const gft_input_event *event);

// capture.c
void input_attach_capture(void);

// Applies an event to the game's input. If an interceptor has `taken` it, only releases, the
// pointer's position and gamepad connections apply.
void input_apply(const gft_input_event *event, bool taken);

// Whether the last frame or the last fixed step asked for typed text.
bool input_text_is_read(void);

// These are gft_input's.
bool input_pressed(gft_key key);
bool input_held(gft_key key);
bool input_released(gft_key key);
float input_amount(gft_key key);
gft_vec2 input_motion(void);
float input_wheel(void);
const char *input_text(void);
gft_name input_key_name(gft_key key);

#endif
