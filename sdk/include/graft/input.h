// The keyboard, the mouse and gamepads. <graft/actions.h> gives their keys names of your own.
//
//     if (gft_input->pressed(GFT_KEY_SPACE)) { ... }
//
// Frames and fixed steps keep separate accounts. Every press, release and movement is seen by
// exactly one frame and by exactly one fixed step, however many steps a frame has. Two presses of a
// key within one frame or step are seen by that one and the next. What happens in a pause is
// for the frames alone.
#ifndef GRAFT_INPUT_H
#define GRAFT_INPUT_H

#include <graft/math/vector.h>
#include <graft/name.h>

enum { GFT_MAX_PADS = 8, GFT_KEYS_PER_PAD = 32 };

// Keys are named by their place on a US keyboard, whatever the layout, and numbered as USB does.
// clang-format off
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
    // The mouse's buttons are keys too.
    GFT_MOUSE_LEFT = 240, GFT_MOUSE_MIDDLE, GFT_MOUSE_RIGHT, GFT_MOUSE_BACK, GFT_MOUSE_FORWARD,
    // So are the buttons, triggers and sticks of any gamepad, named as on an Xbox's.
    GFT_PAD_A = 256, GFT_PAD_B, GFT_PAD_X, GFT_PAD_Y, GFT_PAD_BACK, GFT_PAD_GUIDE, GFT_PAD_START,
    GFT_PAD_LEFT_STICK, GFT_PAD_RIGHT_STICK, GFT_PAD_LEFT_SHOULDER, GFT_PAD_RIGHT_SHOULDER,
    GFT_PAD_UP, GFT_PAD_DOWN, GFT_PAD_LEFT, GFT_PAD_RIGHT,
    GFT_PAD_LEFT_STICK_LEFT, GFT_PAD_LEFT_STICK_RIGHT, GFT_PAD_LEFT_STICK_UP, GFT_PAD_LEFT_STICK_DOWN,
    GFT_PAD_RIGHT_STICK_LEFT, GFT_PAD_RIGHT_STICK_RIGHT, GFT_PAD_RIGHT_STICK_UP,
    GFT_PAD_RIGHT_STICK_DOWN, GFT_PAD_LEFT_TRIGGER, GFT_PAD_RIGHT_TRIGGER,
    GFT_KEY_COUNT = GFT_PAD_A + GFT_KEYS_PER_PAD * (1 + GFT_MAX_PADS),
} gft_key;
// clang-format on

// A GFT_PAD_ key on one gamepad alone. Gamepads count from 0, and keep their number while plugged
// in.
static inline gft_key gft_pad_key(int pad, gft_key key) {
    return (gft_key)((int)key + GFT_KEYS_PER_PAD * (1 + pad));
}

// The reverse: the same key on any gamepad. Other keys stay as they are.
static inline gft_key gft_any_pad_key(gft_key key) {
    return key < GFT_PAD_A ? key : (gft_key)(GFT_PAD_A + (int)key % GFT_KEYS_PER_PAD);
}

// Posted when a gamepad is plugged in or pulled out.
GFT_STRUCT(gft_pad_change, (int, pad), (bool, connected));

GFT_ENUM(gft_input_kind,
    GFT_INPUT_KEY,    // `key` is now down by `amount`, from 0 to 1
    GFT_INPUT_REPEAT, // `key` repeats, being held
    GFT_INPUT_MOTION, // the pointer moved `by` so much, and is `at` there
    GFT_INPUT_WHEEL,  // by `amount`
    GFT_INPUT_TEXT,   // `text` was typed or pasted
    GFT_INPUT_PAD); // gamepad number `key` came (`amount` is 1) or went (0)

// What a device reports. A gamepad's keys are those of gft_pad_key.
GFT_STRUCT(gft_input_event,
    (gft_input_kind, kind),
    (int, key),
    (float, amount),
    (gft_vec2, at),
    (gft_vec2, by),
    (text(32), text));

// Where typed text appears, in the picture's pixels from the top left.
GFT_STRUCT(gft_text_area, (gft_vec2, corner), (gft_vec2, size));

// Returns true to keep the event from the game.
typedef bool (*gft_intercept_fn)(const gft_input_event *event);

// Main thread; the calls up to `pad_connected` also work in systems and frame jobs.
GFT_INTERFACE(input, 1,
    // Whether the key went down, as a stick or a trigger does half way. Repeats do not count.
    (bool, pressed, (gft_key key)),
    // Whether it is down. The shortest tap is held for one frame, and for one step.
    (bool, held, (gft_key key)),
    (bool, released, (gft_key key)),
    // How far it is down, from 0 to 1.
    (float, amount, (gft_key key)),
    // Where the pointer is, in the picture's pixels from the top left.
    (gft_vec2, pointer, (void)),
    // How far the mouse moved, right and down, in the desktop's units.
    (gft_vec2, motion, (void)),
    // Notches that the wheel turned away from the user.
    (float, wheel, (void)),
    // What was typed, in the user's layout, as UTF-8: up to 1,023 bytes, which last for the phase.
    // Calling it keeps text input on for the next frame or step, so call it only while the player
    // is meant to type: an input method may then take keys that the game would otherwise see.
    (const char *, text, (void)),
    (bool, pad_connected, (int pad)),

    // Hides the pointer and keeps it in the window, so that `motion` has no end.
    (void, set_relative, (bool relative)),
    (bool, relative, (void)),
    // While typing, text input is on, and Ctrl+V pastes the clipboard as text.
    (void, set_typing, (bool typing)),
    (bool, typing, (void)),
    // Such as "left_shift", "mouse_left", "pad_a" or, on the first gamepad alone, "pad1_a". Empty
    // for a number that is no key.
    (gft_name, key_name, (gft_key key)),

    // For a window, a test or a computer player. It takes effect in GFT_PHASE_INPUT, and is
    // recorded; in a replay only tools see it.
    (void, feed, (const gft_input_event *event)),
    // Shows `take` each event before the game. A key's release and the pointer's place reach the
    // game whatever it returns. Call from `attach`.
    (void, intercept, (const char *name, gft_intercept_fn take)),

    // For tools such as the overlay. Shows `take` each event that is fed, also during a replay and
    // before any other interceptor. What it takes, with the release of a key that it takes, reaches
    // neither the game nor a recording. Call from `attach`.
    (void, intercept_for_tool, (const char *name, gft_intercept_fn take)),
    // Frees the pointer for a tool, though the game still finds that `relative`.
    (void, lend_pointer, (bool lent)),
    // Whether the window is to hide the pointer and keep it.
    (bool, captures_pointer, (void)),

    // Says where the text that is being typed is shown, so that an input method opens its window
    // beside it. It lasts until it is set again. Main thread.
    (void, set_text_area, (gft_text_area area)),
    // Whether the window is to turn text input on: the game is `typing`, or has called `text` in
    // its last frame or step. It writes what `set_text_area` was given, or zeros. Main thread.
    (bool, wants_text, (gft_text_area *area)));

#endif
