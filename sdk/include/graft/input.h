// The keyboard, the mouse and gamepads. <graft/actions.h> gives their keys names of your own.
//
//     if (gft_input->pressed(GFT_KEY_SPACE)) { ... }
//
// Frames and fixed steps track input separately. Every press, release and movement is seen by
// exactly one frame and by exactly one fixed step, however many steps a frame has. Two presses of a
// key within one frame or step are seen by that one and the next. Only the frames see what happens
// during a pause.
#ifndef GRAFT_INPUT_H
#define GRAFT_INPUT_H

#include <graft/math/vector.h>
#include <graft/name.h>

// The most gamepads that can be in use at once, and how many gft_key numbers each takes.
enum { GFT_MAX_PADS = 8, GFT_KEYS_PER_PAD = 32 };

// clang-format off
// A keyboard key, a mouse button, or a gamepad's button, trigger or stick direction. Keys are named
// by their place on a US keyboard, whatever the layout, and numbered as USB does.
typedef enum gft_key {
    GFT_KEY_A = 4, GFT_KEY_B, GFT_KEY_C, GFT_KEY_D, GFT_KEY_E, GFT_KEY_F, GFT_KEY_G, GFT_KEY_H,
    GFT_KEY_I, GFT_KEY_J, GFT_KEY_K, GFT_KEY_L, GFT_KEY_M, GFT_KEY_N, GFT_KEY_O, GFT_KEY_P,
    GFT_KEY_Q, GFT_KEY_R, GFT_KEY_S, GFT_KEY_T, GFT_KEY_U, GFT_KEY_V, GFT_KEY_W, GFT_KEY_X,
    GFT_KEY_Y, GFT_KEY_Z,
    GFT_KEY_1, GFT_KEY_2, GFT_KEY_3, GFT_KEY_4, GFT_KEY_5, GFT_KEY_6, GFT_KEY_7, GFT_KEY_8,
    GFT_KEY_9, GFT_KEY_0,
    GFT_KEY_ENTER, GFT_KEY_ESCAPE, GFT_KEY_BACKSPACE, GFT_KEY_TAB, GFT_KEY_SPACE,
    GFT_KEY_MINUS, GFT_KEY_EQUALS, GFT_KEY_LEFT_BRACKET, GFT_KEY_RIGHT_BRACKET, GFT_KEY_BACKSLASH,
    GFT_KEY_SEMICOLON = 51, GFT_KEY_APOSTROPHE, GFT_KEY_GRAVE, GFT_KEY_COMMA, GFT_KEY_PERIOD,
    GFT_KEY_SLASH, GFT_KEY_CAPS_LOCK,
    GFT_KEY_F1, GFT_KEY_F2, GFT_KEY_F3, GFT_KEY_F4, GFT_KEY_F5, GFT_KEY_F6, GFT_KEY_F7, GFT_KEY_F8,
    GFT_KEY_F9, GFT_KEY_F10, GFT_KEY_F11, GFT_KEY_F12,
    GFT_KEY_PRINT_SCREEN, GFT_KEY_SCROLL_LOCK, GFT_KEY_PAUSE, GFT_KEY_INSERT, GFT_KEY_HOME,
    GFT_KEY_PAGE_UP, GFT_KEY_DELETE, GFT_KEY_END, GFT_KEY_PAGE_DOWN,
    GFT_KEY_RIGHT, GFT_KEY_LEFT, GFT_KEY_DOWN, GFT_KEY_UP,
    GFT_KEY_NUM_LOCK, GFT_KEY_NUM_DIVIDE, GFT_KEY_NUM_MULTIPLY, GFT_KEY_NUM_MINUS, GFT_KEY_NUM_PLUS,
    GFT_KEY_NUM_ENTER, GFT_KEY_NUM_1, GFT_KEY_NUM_2, GFT_KEY_NUM_3, GFT_KEY_NUM_4, GFT_KEY_NUM_5,
    GFT_KEY_NUM_6, GFT_KEY_NUM_7, GFT_KEY_NUM_8, GFT_KEY_NUM_9, GFT_KEY_NUM_0, GFT_KEY_NUM_PERIOD,
    GFT_KEY_LEFT_CONTROL = 224, GFT_KEY_LEFT_SHIFT, GFT_KEY_LEFT_ALT, GFT_KEY_LEFT_SUPER,
    GFT_KEY_RIGHT_CONTROL, GFT_KEY_RIGHT_SHIFT, GFT_KEY_RIGHT_ALT, GFT_KEY_RIGHT_SUPER,
    // The mouse's buttons.
    GFT_MOUSE_LEFT = 240, GFT_MOUSE_MIDDLE, GFT_MOUSE_RIGHT, GFT_MOUSE_BACK, GFT_MOUSE_FORWARD,
    // The buttons, triggers and sticks of any gamepad, named as on an Xbox's.
    GFT_PAD_A = 256, GFT_PAD_B, GFT_PAD_X, GFT_PAD_Y, GFT_PAD_BACK, GFT_PAD_GUIDE, GFT_PAD_START,
    GFT_PAD_LEFT_STICK, GFT_PAD_RIGHT_STICK, GFT_PAD_LEFT_SHOULDER, GFT_PAD_RIGHT_SHOULDER,
    GFT_PAD_UP, GFT_PAD_DOWN, GFT_PAD_LEFT, GFT_PAD_RIGHT,
    GFT_PAD_LEFT_STICK_LEFT, GFT_PAD_LEFT_STICK_RIGHT, GFT_PAD_LEFT_STICK_UP,
    GFT_PAD_LEFT_STICK_DOWN,
    GFT_PAD_RIGHT_STICK_LEFT, GFT_PAD_RIGHT_STICK_RIGHT, GFT_PAD_RIGHT_STICK_UP,
    GFT_PAD_RIGHT_STICK_DOWN, GFT_PAD_LEFT_TRIGGER, GFT_PAD_RIGHT_TRIGGER,
    GFT_KEY_COUNT = GFT_PAD_A + GFT_KEYS_PER_PAD * (1 + GFT_MAX_PADS),
} gft_key;
// clang-format on

// The key that stands for a GFT_PAD_ key on one gamepad alone. Gamepads count from 0, and keep
// their number while they are plugged in.
static inline gft_key gft_pad_key(int pad, gft_key key) {
    return (gft_key)((int)key + GFT_KEYS_PER_PAD * (1 + pad));
}

// Turns one gamepad's key into the GFT_PAD_ key for any gamepad. Other keys stay as they are.
static inline gft_key gft_any_pad_key(gft_key key) {
    return key < GFT_PAD_A ? key : (gft_key)(GFT_PAD_A + (int)key % GFT_KEYS_PER_PAD);
}

// The event that a gamepad has been plugged in or unplugged.
GFT_STRUCT(gft_pad_change, (int, pad), (bool, connected));

// What a gft_input_event reports, and so which of its fields apply.
GFT_ENUM(gft_input_kind,
    GFT_INPUT_KEY,    // `key` is now down by `amount`, from 0 to 1
    GFT_INPUT_REPEAT, // `key` repeats, being held
    GFT_INPUT_MOTION, // the pointer moved `by` so much, and is `at` there
    GFT_INPUT_WHEEL,  // the wheel turned by `amount` notches
    GFT_INPUT_TEXT,   // `text` was typed or pasted
    GFT_INPUT_PAD); // gamepad number `key` was plugged in (`amount` is 1) or unplugged (0)

// One raw event from a device. A gamepad's keys are those that gft_pad_key gives. A key that is
// pressed with Ctrl or Cmd has its letter in the user's layout, if any, as its `text`.
GFT_STRUCT(gft_input_event,
    (gft_input_kind, kind),
    (int, key),
    (float, amount),
    (gft_vec2, at),
    (gft_vec2, by),
    (text(32), text));

// Where typed text appears, in the picture's pixels from the top left.
GFT_STRUCT(gft_text_area, (gft_vec2, corner), (gft_vec2, size));

// Sees an input event before the game does, on the main thread. The event lasts for the call.
// Returns true to keep it from the game.
typedef bool (*gft_intercept_fn)(const gft_input_event *event);

// The state of the keyboard, the mouse and gamepads, for the current frame or fixed step.
GFT_INTERFACE(input, 1,
    // Whether the key went down in this frame, or in this fixed step when called from one. A stick
    // or a trigger goes down half way. Repeats do not count. Main thread, systems and frame jobs.
    (bool, pressed, (gft_key key)),
    // Whether the key is down. The shortest tap is held for one frame, and for one fixed step. Main
    // thread, systems and frame jobs.
    (bool, held, (gft_key key)),
    // Whether the key came up in this frame, or in this fixed step when called from one. Main
    // thread, systems and frame jobs.
    (bool, released, (gft_key key)),
    // How far the key is down, from 0 to 1. Sticks and triggers have the deadzone taken off. Main
    // thread, systems and frame jobs.
    (float, amount, (gft_key key)),
    // Where the pointer is, in the picture's pixels from the top left. Main thread, systems and
    // frame jobs.
    (gft_vec2, pointer, (void)),
    // How far the mouse moved in this frame or fixed step, right and down, in the desktop's units.
    // Main thread, systems and frame jobs.
    (gft_vec2, motion, (void)),
    // How many notches the wheel turned away from the user in this frame or fixed step. Main
    // thread, systems and frame jobs.
    (float, wheel, (void)),
    // What was typed in this frame or fixed step, in the user's layout, as UTF-8. It is never NULL,
    // has up to 1,023 bytes, and lasts for the phase. Calling it keeps text input on for the next
    // frame or step, so call it only while the player is meant to type: an input method may then
    // take keys that the game would otherwise see. Main thread, systems and frame jobs.
    (const char *, text, (void)),
    // Whether the gamepad of this number, from 0, is plugged in. Main thread, systems and frame
    // jobs.
    (bool, pad_connected, (int pad)),

    // Turns relative mouse mode on or off. It hides the pointer and keeps it in the window, so that
    // `motion` does not stop at the screen's edge. Main thread.
    (void, set_relative, (bool relative)),
    // Whether the game has turned on relative mouse mode with `set_relative`. Main thread.
    (bool, relative, (void)),
    // Says whether the player is typing. While so, text input is on, and Ctrl+V pastes the
    // clipboard as text. Main thread.
    (void, set_typing, (bool typing)),
    // Whether typing has been turned on with `set_typing`. Main thread.
    (bool, typing, (void)),
    // The key's name as actions files spell it, such as "left_shift", "mouse_left", "pad_a" or, on
    // the first gamepad alone, "pad1_a". Empty for a number that is no key. Main thread.
    (gft_name, key_name, (gft_key key)),

    // Injects an event, as a window, a test or a computer player does. It is copied, takes effect
    // in GFT_PHASE_INPUT, and is recorded; in a replay, and while the timeline is held or loops,
    // only tools see it. An invalid event is dropped, with an error in the log. Main thread.
    (void, feed, (const gft_input_event *event)),
    // Registers `take` to see each event before the game. A key's release and the pointer's
    // position reach the game whatever it returns. Call from `attach`.
    (void, intercept, (const char *name, gft_intercept_fn take)),

    // Registers `take` for a tool such as the overlay. It sees each event that is fed, also during
    // a replay, and before the game's interceptors. What it takes, with the release of a key that
    // it takes, reaches neither the game nor a recording. Call from `attach`.
    (void, intercept_for_tool, (const char *name, gft_intercept_fn take)),
    // Frees the pointer from relative mouse mode for a tool, or gives it back. The game does not
    // notice: `relative` stays as it was. Main thread.
    (void, lend_pointer, (bool lent)),
    // Whether the window should hide and confine the pointer: relative mouse mode is on, no tool
    // has the pointer, and this is no replay, hold or loop. Main thread.
    (bool, captures_pointer, (void)),

    // Says where the text that is being typed is shown, so that an input method opens its window
    // beside it. It lasts until it is set again. Main thread.
    (void, set_text_area, (gft_text_area area)),
    // Whether the window should turn text input on: the game is `typing`, or has called `text` in
    // its last frame or step. It writes what `set_text_area` was given, or zeros. Main thread.
    (bool, wants_text, (gft_text_area *area)),
    // Gives the game, in the next frame, an event that one of its interceptors took and has no use
    // for after all. It is copied and recorded, and no tool sees it. Main thread.
    (void, give_back, (const gft_input_event *event)));

#endif
