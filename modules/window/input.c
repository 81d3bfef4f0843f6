// The keyboard and the mouse: SDL's events, entered in one account for frames and one for steps.
#include "state.h"

#include <graft/frame.h>

GFT_STATIC_ASSERT((int)GFT_KEY_SPACE == SDL_SCANCODE_SPACE && (int)GFT_KEY_UP == SDL_SCANCODE_UP &&
                      (int)GFT_KEY_RIGHT_SUPER == SDL_SCANCODE_RGUI,
                  "SDL numbers keys as USB does");

static uint8_t left_after(uint8_t count, uint64_t ticks) {
    return ticks < count ? (uint8_t)(count - ticks) : 0;
}

static void settle(window_account *account, uint64_t tick) {
    const uint64_t ticks = tick - account->tick;
    if (ticks == 0) {
        return;
    }
    for (int key = 0; key < GFT_KEY_COUNT; key++) {
        account->presses[key] = left_after(account->presses[key], ticks);
        account->releases[key] = left_after(account->releases[key], ticks);
    }
    account->motion = gft_vec2_make(0, 0);
    account->wheel = 0;
    account->tick = tick;
}

void input_settle(void) {
    const gft_time *time = gft_frame->time();
    settle(&window->frames, time->frame);
    settle(&window->steps, time->step);
}

static void enter_key(window_account *account, int key, bool down) {
    uint8_t *count = down ? &account->presses[key] : &account->releases[key];
    if (*count < UINT8_MAX) {
        ++*count;
    }
}

static void receive_key(int key, bool down) {
    if (window->down[key] != down) {
        window->down[key] = down;
        enter_key(&window->frames, key, down);
        enter_key(&window->steps, key, down);
    }
}

static void receive_motion(const SDL_MouseMotionEvent *event) {
    const gft_vec2 moved = gft_vec2_make((float)event->xrel, (float)event->yrel);
    window->frames.motion = gft_vec2_add(window->frames.motion, moved);
    window->steps.motion = gft_vec2_add(window->steps.motion, moved);

    // On a dense display the picture has more pixels than the window has units.
    int units = 0;
    SDL_GetWindowSize(window->handle, &units, NULL);
    const float density = units > 0 ? (float)window->width / (float)units : 1;
    window->pointer = gft_vec2_scale(gft_vec2_make((float)event->x, (float)event->y), density);
}

void input_receive(const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (event->key.keysym.scancode <= SDL_SCANCODE_RGUI) {
            receive_key((int)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        }
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button >= SDL_BUTTON_LEFT && event->button.button <= SDL_BUTTON_X2) {
            receive_key(GFT_MOUSE_LEFT + event->button.button - SDL_BUTTON_LEFT,
                        event->type == SDL_MOUSEBUTTONDOWN);
        }
        break;
    case SDL_MOUSEMOTION:
        receive_motion(&event->motion);
        break;
    case SDL_MOUSEWHEEL:
        window->frames.wheel += (float)event->wheel.y;
        window->steps.wheel += (float)event->wheel.y;
        break;
    default:
        break;
    }
}

// The account of the clock that is running, and how many of its ticks have seen it already.
// Asking changes nothing, so any number of threads may.
typedef struct reading {
    const window_account *account;
    uint64_t ticks;
} reading;

static reading read_account(void) {
    const gft_time *time = gft_frame->time();
    if (time->phase == GFT_PHASE_STEP) {
        return (reading){&window->steps, time->step - window->steps.tick};
    }
    return (reading){&window->frames, time->frame - window->frames.tick};
}

static bool is_key(gft_key key) {
    return (unsigned)key < GFT_KEY_COUNT;
}

static bool pressed(gft_key key) {
    const reading now = read_account();
    return is_key(key) && now.account->presses[key] > now.ticks;
}

static bool held(gft_key key) {
    return is_key(key) && (window->down[key] || pressed(key));
}

static bool released(gft_key key) {
    const reading now = read_account();
    return is_key(key) && now.account->releases[key] > now.ticks;
}

static gft_vec2 pointer(void) {
    return window->pointer;
}

static gft_vec2 motion(void) {
    const reading now = read_account();
    return now.ticks == 0 ? now.account->motion : gft_vec2_make(0, 0);
}

static float wheel(void) {
    const reading now = read_account();
    return now.ticks == 0 ? now.account->wheel : 0;
}

static void set_relative(bool relative) {
    if (!gft_host->options()->headless &&
        SDL_SetRelativeMouseMode(relative ? SDL_TRUE : SDL_FALSE) != 0) {
        gft_log_warning("the pointer cannot be kept in the window: %s", SDL_GetError());
    }
}

const gft_input_api input_functions = {pressed, held,  released,    pointer,
                                       motion,  wheel, set_relative};
