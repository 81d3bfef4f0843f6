// The window module's lasting state and settings, and what its files share.
#ifndef WINDOW_STATE_H
#define WINDOW_STATE_H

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
    (fixed(window_pad, GFT_MAX_PADS), pads),
    (bool, has_pads), // SDL looks for them
    (bool, relative),
    (bool, fullscreen_setting), // these two: as last applied, so that a game's own choice stays
    (gft_name, title_setting));

GFT_SETTINGS(window_settings, settings,
    (text(128), title, "Graft"),
    (uint32_t, width, GFT_USUAL_WIDTH), // at the start, in the desktop's units
    (uint32_t, height, GFT_USUAL_HEIGHT),
    (bool, fullscreen),
    (bool, vsync, true));

// These pass SDL's events on to the input module.
void window_forward(const SDL_Event *event);
void window_forward_pad(const SDL_Event *event);
void window_open_pads(void);
void window_close_pads(void);

#endif
