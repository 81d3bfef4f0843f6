// The picture's size and density, and where the picture lies in the window.
#include "state.h"

#include <graft/journal.h>

// What a click hits depends on the picture's size and density, so a recording keeps both.
GFT_STRUCT(window_resized, (int, width), (int, height), (float, density));

enum { MAX_DENSITY = 16 };

static float display_density(void) {
    int units = 0, pixels = 0;
    SDL_GetWindowSize(window->handle, &units, NULL);
    SDL_GL_GetDrawableSize(window->handle, &pixels, NULL);
    return units > 0 && pixels > 0 ? (float)pixels / (float)units : 1;
}

float window_density(void) {
    return window->density > 0 ? window->density : display_density();
}

static int pixels_to_units(uint32_t pixels) {
    return (int)gft_clamp(gft_round((float)pixels / window_density()), 1, GFT_MAX_WINDOW_SIZE);
}

static window_resized within_limits(window_resized size) {
    return (window_resized){SDL_clamp(size.width, 1, GFT_MAX_WINDOW_SIZE),
                            SDL_clamp(size.height, 1, GFT_MAX_WINDOW_SIZE),
                            size.density > 0 ? gft_min(size.density, MAX_DENSITY) : 0};
}

static window_resized present_size(void) {
    return (window_resized){(int)window->width, (int)window->height, window->density};
}

static void set_size(window_resized size) {
    window->width = (uint32_t)size.width;
    window->height = (uint32_t)size.height;
    window->density = size.density;
}

// Only the replay of a file does this. On the timeline, the window stays as its user has it.
static void fit_window_to_picture(void) {
    if (gft_journal->file_mode() == GFT_JOURNAL_REPLAYING) {
        SDL_SetWindowSize(window->handle, pixels_to_units(window->width),
                          pixels_to_units(window->height));
    }
}

static bool follows_window(void) {
    return gft_journal->mode() != GFT_JOURNAL_REPLAYING &&
           (!gft_frame->time()->held || gft_frame->time()->editing);
}

void window_measure(void) {
    window_resized now = present_size();
    const bool recalled = gft_journal->recall(gft_type_of(window_resized), &now);
    const bool measured = follows_window() || (!recalled && !window->width);
    if (measured) {
        SDL_GL_GetDrawableSize(window->handle, &now.width, &now.height);
        now.density = display_density();
    }
    now = within_limits(now);
    if (measured && (now.width != (int)window->width || now.height != (int)window->height ||
                     now.density != window->density)) {
        gft_journal->note(gft_type_of(window_resized), &now);
    }
    set_size(now);
    if (recalled && !gft_frame->time()->resimulating) {
        fit_window_to_picture();
    }
}

static bool capture(void *value) {
    *(window_resized *)value = present_size();
    return true;
}

static void restore(const void *value) {
    set_size(within_limits(*(const window_resized *)value));
    if (gft_capture->context()->is_foreign) {
        fit_window_to_picture();
    }
}

void window_attach_capture(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(window_resized),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true});
}

gft_viewport window_viewport(void) {
    int width = 0, height = 0;
    SDL_GL_GetDrawableSize(window->handle, &width, &height);
    if (follows_window() || width <= 0 || height <= 0) {
        return (gft_viewport){0, 0, window->width, window->height};
    }
    const float scale =
        gft_min((float)width / (float)window->width, (float)height / (float)window->height);
    const int across = (int)gft_max(gft_round((float)window->width * scale), 1);
    const int down = (int)gft_max(gft_round((float)window->height * scale), 1);
    return (gft_viewport){(width - across) / 2, (height - down) / 2, (uint32_t)across,
                          (uint32_t)down};
}

gft_vec2 window_to_picture(gft_vec2 units) {
    const gft_viewport shown = window_viewport();
    const gft_vec2 place = gft_vec2_sub(gft_vec2_scale(units, display_density()),
                                        (gft_vec2){(float)shown.x, (float)shown.y});
    return gft_vec2_scale(place, (float)window->width / (float)shown.width);
}

gft_vec2 window_from_picture(gft_vec2 pixels) {
    const gft_viewport shown = window_viewport();
    const gft_vec2 place =
        gft_vec2_add(gft_vec2_scale(pixels, (float)shown.width / (float)window->width),
                     (gft_vec2){(float)shown.x, (float)shown.y});
    return gft_vec2_scale(place, 1 / display_density());
}
