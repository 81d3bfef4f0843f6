// The window module's lasting state and settings, and what its files share.
#ifndef WINDOW_STATE_H
#define WINDOW_STATE_H

#include <graft/capture.h>
#include <graft/frame.h>
#include <graft/input.h>
#include <graft/module.h>
#include <graft/window.h>

#include <SDL.h>

GFT_STRUCT(window_pad, (foreign(SDL_GameController), controller), (int32_t, id));

GFT_STATE(window_state, window,
    (foreign(SDL_Window), handle),
    (foreign(void), context),
    (uint32_t, width),
    (uint32_t, height),
    (float, density), // 0 in a replay that has not recorded it
    (gft_text_area, text_area), // as SDL was last told, in the desktop's units
    (fixed(window_pad, GFT_MAX_PADS), pads),
    (bool, has_pads), // SDL's gamepad subsystem has been started
    (bool, relative),
    (fixed(int, 4), bounds), // x, y, width and height, when it was last an ordinary window
    // The settings as they were last applied, so that a reload does not undo the game's own choice.
    (bool, fullscreen_setting),
    (gft_name, title_setting));

GFT_SETTINGS(window_settings, settings,
    (text(128), title, "Graft") help("Of the window"),
    (uint32_t, width, GFT_USUAL_WIDTH)
        help("At the start, in the desktop's units") range(1, GFT_MAX_WINDOW_SIZE),
    (uint32_t, height, GFT_USUAL_HEIGHT)
        help("At the start, in the desktop's units") range(1, GFT_MAX_WINDOW_SIZE),
    (bool, fullscreen) help("It fills the screen"),
    (bool, vsync, true) help("A frame waits for the display"));

// geometry.c

// Takes the picture's size and density from the window or from a replay, and records changes.
void window_measure(void);
// Has keyframes keep the picture's size and density.
void window_attach_capture(void);
// A place in the window, in the desktop's units, as one in the picture's pixels.
gft_vec2 window_to_picture(gft_vec2 units);
// A place in the picture's pixels, as one in the window, in the desktop's units.
gft_vec2 window_from_picture(gft_vec2 pixels);
float window_density(void);
gft_viewport window_viewport(void);

// placement.c

// Creates the window, or after a move into a new process the one that the game had. NULL on
// failure.
SDL_Window *window_create(int width, int height, uint32_t flags);
// Keeps the window's place, size and mode for the next process.
void window_note_placement(void);

// text.c

// Turns SDL's text input on or off as the game asks, and places the input method's window.
void window_sync_text_input(void);
// Passes UTF-8 text on to the input module.
void window_forward_text(const char *text);
// Passes on the text that a key gives where SDL sends none: a paste, or a plain character.
void window_forward_key_text(const SDL_Keysym *key);

// These pass SDL's events on to the input module.
void window_forward(const SDL_Event *event);
void window_forward_pad(const SDL_Event *event);
void window_open_pads(void);
void window_close_pads(void);

#endif
