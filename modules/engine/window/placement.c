// Brings the window back where it was when the game moves into a new process.
#include "state.h"

typedef struct placement {
    int x, y, width, height; // when it was last an ordinary window, in the desktop's units
    uint32_t flags;          // SDL's
    bool fullscreen_setting;
} placement;

enum { KEPT_FLAGS = SDL_WINDOW_FULLSCREEN_DESKTOP | SDL_WINDOW_MAXIMIZED | SDL_WINDOW_MINIMIZED };

void window_note_placement(void) {
    const uint32_t flags = SDL_GetWindowFlags(window->handle);
    int *bounds = window->bounds;
    if (!(flags & KEPT_FLAGS) || !bounds[2]) {
        SDL_GetWindowPosition(window->handle, &bounds[0], &bounds[1]);
        SDL_GetWindowSize(window->handle, &bounds[2], &bounds[3]);
    }
    const placement now = {bounds[0], bounds[1], bounds[2],
                           bounds[3], flags,     window->fullscreen_setting};
    gft_host->leave_note(&now, sizeof now);
}

SDL_Window *window_create(int width, int height, uint32_t flags) {
    placement was;
    if (!gft_host->read_note(&was, sizeof was)) {
        return SDL_CreateWindow(settings->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                width, height, flags);
    }
    // The user may be typing in an editor.
    SDL_SetHint("SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN",
                was.flags & SDL_WINDOW_INPUT_FOCUS ? "0" : "1");
    SDL_Window *handle = SDL_CreateWindow(settings->title, was.x, was.y, was.width, was.height,
                                          flags | (was.flags & KEPT_FLAGS));
    if (handle && !(was.flags & KEPT_FLAGS)) {
        SDL_SetWindowPosition(handle, was.x, was.y); // which, unlike creation, allows for the frame
    }
    memcpy(window->bounds, (const int[]){was.x, was.y, was.width, was.height},
           sizeof window->bounds);
    window->fullscreen_setting = was.fullscreen_setting;
    return handle;
}
