// The window module: an SDL window with an OpenGL 3.3 core context, and its events.
// SDL holds no callback into this library, so both outlive a swap of it.
#include "state.h"

#include <graft/journal.h>

enum { RERUN_FRAMES_A_PUMP = 32 };

// With no display, SDL falls back on drivers that show nothing. A run with a window rejects those.
static bool shows_nothing(const char *driver) {
    return strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
           strcmp(driver, "evdev") == 0;
}

// Windows has no EGL to draw offscreen with, so there a headless run has a hidden window.
static bool has_offscreen_driver(void) {
    return strcmp(SDL_GetPlatform(), "Windows") != 0;
}

// Video and the GL driver stay loaded until the process ends, and serve a later run of the same
// kind: Mesa loses memory each time that it is unloaded.
static bool start_video(bool headless, gft_error *error) {
    if (SDL_WasInit(SDL_INIT_VIDEO)) {
        if (headless == shows_nothing(SDL_GetCurrentVideoDriver())) {
            SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
            return true;
        }
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    // The window is in use beside an editor: the desktop goes on as usual, and the click that
    // returns to the game counts.
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1"); // or Windows would stretch a small picture
    // An input method shows its own composition and candidates, since the game draws neither.
    SDL_SetHint(SDL_HINT_IME_INTERNAL_EDITING, "1");
    SDL_SetHint("SDL_IME_SHOW_UI", "1");
    if (headless) {
        SDL_SetHintWithPriority("SDL_VIDEODRIVER", "offscreen", SDL_HINT_OVERRIDE);
    }
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (headless) {
        SDL_SetHintWithPriority("SDL_VIDEODRIVER", SDL_getenv("SDL_VIDEODRIVER"),
                                SDL_HINT_OVERRIDE);
    }
    if (!started) {
        return headless ? gft_fail(error, "cannot draw offscreen: %s", SDL_GetError())
                        : gft_fail(error, "there is no display (%s); add --headless to run without",
                                   SDL_GetError());
    }
    return headless || !shows_nothing(SDL_GetCurrentVideoDriver()) ||
           gft_fail(error, "there is no display; add --headless to run without one");
}

static bool open_window(const gft_options *options, gft_error *error) {
    const uint32_t width = options->width ? options->width : settings->width;
    const uint32_t height = options->height ? options->height : settings->height;
    if (width == 0 || height == 0 || width > GFT_MAX_WINDOW_SIZE || height > GFT_MAX_WINDOW_SIZE) {
        return gft_fail(error, "a picture cannot be %ux%u; each side is from 1 to %d pixels", width,
                        height, GFT_MAX_WINDOW_SIZE);
    }
    if (!start_video(options->headless && has_offscreen_driver(), error)) {
        return false;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); // the renderer brings its own
    window->handle =
        window_create((int)width, (int)height,
                      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                          (options->headless && !has_offscreen_driver() ? SDL_WINDOW_HIDDEN : 0));
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    if (!window->context) {
        return gft_fail(error,
                        "OpenGL 3.3 is not available (%s); update the graphics driver, or install "
                        "Mesa (on Debian: libegl1 libgl1 libgl1-mesa-dri)",
                        SDL_GetError());
    }
    SDL_GL_LoadLibrary(NULL); // a reference of our own, which outlasts the window's
    SDL_StopTextInput();      // SDL starts with it on
    window_measure();
    window_note_placement();
    return true;
}

static void shutdown(void) {
    window_close_pads();
    if (window->context) {
        SDL_GL_DeleteContext(window->context);
    }
    if (window->handle) {
        SDL_DestroyWindow(window->handle);
    }
}

static void init(void) {
    gft_error error;
    if (!open_window(gft_host->options(), &error)) {
        shutdown();
        gft_module_fail("%s", error.message);
    }
}

static void sync_relative_mode(void) {
    const bool relative =
        gft_input && gft_input->captures_pointer() && !gft_host->options()->headless;
    if (relative != window->relative &&
        SDL_SetRelativeMouseMode(relative ? SDL_TRUE : SDL_FALSE) != 0) {
        gft_log_warning("the pointer cannot be kept in the window: %s", SDL_GetError());
    }
    window->relative = relative;
}

static bool is_minimized(void) {
    return (SDL_GetWindowFlags(window->handle) & SDL_WINDOW_MINIMIZED) != 0;
}

static bool is_fullscreen(void) {
    return (SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN) != 0;
}

static void fill_screen(bool fullscreen) {
    if (!gft_host->options()->headless &&
        SDL_SetWindowFullscreen(window->handle, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0)) {
        gft_log_warning("the window cannot fill the screen: %s", SDL_GetError());
    }
}

static void set_fullscreen(bool fullscreen) {
    if (!gft_frame->time()->resimulating) {
        fill_screen(fullscreen);
    }
}

static bool is_alt_enter(const SDL_Event *event) {
    return event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_RETURN &&
           event->key.keysym.mod & KMOD_ALT;
}

static bool is_unseen_rerun(void) {
    return gft_frame->time()->resimulating && !gft_frame->time()->looping;
}

// Whether this is the frame of a fault, which takes its input from the journal once more.
static bool is_second_try(void) {
    return !gft_frame->time()->resimulating && gft_journal->mode() == GFT_JOURNAL_REPLAYING &&
           gft_journal->file_mode() != GFT_JOURNAL_REPLAYING;
}

static void forward_events(void) {
    sync_relative_mode();
    window_sync_text_input();
    // Looking for gamepads can take a tenth of a second, for which the first picture need not wait.
    if (!window->has_pads && gft_input && !gft_host->options()->headless &&
        gft_frame->time()->frames_run > 0) {
        window_open_pads();
    }
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            gft_host->quit(true);
        } else if (is_alt_enter(&event)) {
            fill_screen(is_fullscreen() == (event.key.repeat != 0));
        } else if (gft_input) {
            window_forward(&event);
        }
    }
}

// While the timeline runs frames again, the events wait in SDL's queue.
static void poll_events(void) {
    if (!is_unseen_rerun() && !is_second_try()) {
        forward_events();
    } else if (gft_frame->time()->frames_run % RERUN_FRAMES_A_PUMP == 0) {
        SDL_PumpEvents(); // or the desktop takes the window for hung
    }
    window_measure();
    window_note_placement();
}

static void present(void) {
    if (is_unseen_rerun()) {
        return;
    }
    // With nothing shown, the display no longer sets the pace.
    if (!is_minimized()) {
        SDL_GL_SwapWindow(window->handle);
    } else if (!gft_host->options()->lockstep) {
        SDL_Delay(1000 / GFT_STEPS_PER_SECOND);
    }
}

static void resize(gft_window_size wanted) {
    if (gft_frame->time()->resimulating) {
        return;
    }
    SDL_SetWindowSize(window->handle, (int)SDL_clamp(wanted.width, 1, GFT_MAX_WINDOW_SIZE),
                      (int)SDL_clamp(wanted.height, 1, GFT_MAX_WINDOW_SIZE));
}

static gft_window_size size(void) {
    return (gft_window_size){window->width, window->height};
}

static void set_title(const char *title) {
    SDL_SetWindowTitle(window->handle, title);
}

static void attach(void) {
    const gft_name title = gft_names->intern(settings->title);
    if (title.text != window->title_setting.text) {
        window->title_setting = title;
        set_title(settings->title);
    }
    if (settings->fullscreen != window->fullscreen_setting) {
        window->fullscreen_setting = settings->fullscreen;
        fill_screen(settings->fullscreen);
    }
    gft_frame->bracket(GFT_PHASE_INPUT, "poll_events", poll_events, NULL);
    window_attach_capture();
    if (!gft_host->options()->headless) {
        // A run with --frames goes as fast as it can.
        SDL_GL_SetSwapInterval(settings->vsync && !gft_host->options()->lockstep);
        gft_frame->hook(GFT_PHASE_PRESENT, "present", present);
    }
}

static const gft_window_api window_functions = {size,         set_title,      window_density,
                                                is_minimized, is_fullscreen,  set_fullscreen,
                                                resize,       window_viewport};

GFT_MODULE(window, uses(frame), uses(journal), uses(capture), optional(input),
           provides(window, window_functions), state(window), settings(settings), init, attach,
           shutdown, not_saved);
