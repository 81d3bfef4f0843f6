// The window module's lasting state and settings, and what its files share.
#ifndef WINDOW_STATE_H
#define WINDOW_STATE_H

#include <graft/input.h>
#include <graft/module.h>
#include <graft/window.h>

#include <SDL.h>

// What one clock, the frames or the fixed steps, has yet to see. A count of n is seen by n ticks
// from `tick` on, and movement by `tick` alone.
GFT_STRUCT(window_account,
    (uint64_t, tick),
    (fixed(uint8_t, GFT_KEY_COUNT), presses),
    (fixed(uint8_t, GFT_KEY_COUNT), releases),
    (gft_vec2, motion),
    (float, wheel));

GFT_STATE(window_state, window,
    (foreign(SDL_Window), handle),
    (foreign(void), context),
    (uint32_t, width),
    (uint32_t, height),
    (fixed(bool, GFT_KEY_COUNT), down),
    (gft_vec2, pointer),
    (window_account, frames),
    (window_account, steps),
    (gft_name, title_setting)); // as last applied, so that a game's own title is left alone

GFT_SETTINGS(window_settings, settings,
    (text(128), title, "Graft"),
    (uint32_t, width, 1280), // at the start
    (uint32_t, height, 720),
    (bool, vsync, true));

extern const gft_input_api input_functions;

// Drops what both clocks have seen. Call it once a frame, before that frame's events.
void input_settle(void);
void input_receive(const SDL_Event *event);

#endif
