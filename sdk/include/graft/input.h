// The keyboard and the mouse, from the window module.
//
//     if (gft_input->pressed(GFT_KEY_SPACE)) { ... }
//
// Frames and fixed steps keep separate accounts. Every press, release and movement is seen by
// exactly one frame and by exactly one fixed step, however many steps a frame has. Two presses of a
// key within one frame or step are seen by that one and the next.
#ifndef GRAFT_INPUT_H
#define GRAFT_INPUT_H

#include <graft/interface.h>
#include <graft/math/vector.h>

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
    GFT_KEY_LEFT_CONTROL = 224, GFT_KEY_LEFT_SHIFT, GFT_KEY_LEFT_ALT, GFT_KEY_LEFT_SUPER,
    GFT_KEY_RIGHT_CONTROL, GFT_KEY_RIGHT_SHIFT, GFT_KEY_RIGHT_ALT, GFT_KEY_RIGHT_SUPER,
    // The mouse's buttons are keys too.
    GFT_MOUSE_LEFT = 240, GFT_MOUSE_MIDDLE, GFT_MOUSE_RIGHT, GFT_MOUSE_BACK, GFT_MOUSE_FORWARD,
    GFT_KEY_COUNT = 256,
} gft_key;
// clang-format on

// Main thread; all but `set_relative` also work in systems and frame jobs.
GFT_INTERFACE(input, 1,
    // Whether the key went down. A key's own repeats do not count.
    (bool, pressed, (gft_key key)),
    // Whether it is down. The shortest tap is held for one frame, and for one step.
    (bool, held, (gft_key key)),
    (bool, released, (gft_key key)),
    // Where the pointer is, in the picture's pixels from the top left.
    (gft_vec2, pointer, (void)),
    // How far the mouse moved, right and down, in the desktop's units.
    (gft_vec2, motion, (void)),
    // Notches that the wheel turned away from the user.
    (float, wheel, (void)),
    // Hides the pointer and keeps it in the window, so that `motion` has no end.
    (void, set_relative, (bool relative)));

#endif
