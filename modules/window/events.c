// Turns SDL's keyboard and mouse events into the input module's.
#include "state.h"

GFT_STATIC_ASSERT((int)GFT_KEY_SPACE == SDL_SCANCODE_SPACE && (int)GFT_KEY_UP == SDL_SCANCODE_UP &&
                      (int)GFT_KEY_NUM_PERIOD == SDL_SCANCODE_KP_PERIOD &&
                      (int)GFT_KEY_RIGHT_SUPER == SDL_SCANCODE_RGUI,
                  "SDL numbers keys as USB does");

enum { LONGEST_PASTE = 1023 };

// In pieces that end between characters.
static void forward_text(const char *text) {
    for (size_t at = 0; at < LONGEST_PASTE && text[at];) {
        gft_input_event event = {.kind = GFT_INPUT_TEXT};
        at += SDL_max(SDL_utf8strlcpy(event.text, text + at, sizeof event.text), 1);
        gft_input->feed(&event);
    }
}

static void forward_key(const SDL_KeyboardEvent *key) {
    if (key->keysym.scancode > SDL_SCANCODE_RGUI) {
        return;
    }
    gft_input->feed(&(gft_input_event){.kind = key->repeat ? GFT_INPUT_REPEAT : GFT_INPUT_KEY,
                                       .key = (int)key->keysym.scancode,
                                       .amount = key->type == SDL_KEYDOWN ? 1.0f : 0});
    if (key->type == SDL_KEYDOWN && key->keysym.sym == SDLK_v && (key->keysym.mod & KMOD_CTRL) &&
        gft_input->typing()) {
        char *pasted = SDL_GetClipboardText();
        forward_text(pasted ? pasted : "");
        SDL_free(pasted);
    }
}

static void forward_motion(const SDL_MouseMotionEvent *motion) {
    // On a dense display the picture has more pixels than the window has units.
    int units = 0;
    SDL_GetWindowSize(window->handle, &units, NULL);
    const float density = units > 0 ? (float)window->width / (float)units : 1;
    gft_input->feed(
        &(gft_input_event){.kind = GFT_INPUT_MOTION,
                           .at = {(float)motion->x * density, (float)motion->y * density},
                           .by = {(float)motion->xrel, (float)motion->yrel}});
}

void window_forward(const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        forward_key(&event->key);
        break;
    case SDL_TEXTINPUT:
        forward_text(event->text.text);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button >= SDL_BUTTON_LEFT && event->button.button <= SDL_BUTTON_X2) {
            gft_input->feed(
                &(gft_input_event){.key = GFT_MOUSE_LEFT + event->button.button - SDL_BUTTON_LEFT,
                                   .amount = event->type == SDL_MOUSEBUTTONDOWN ? 1.0f : 0});
        }
        break;
    case SDL_MOUSEMOTION:
        forward_motion(&event->motion);
        break;
    case SDL_MOUSEWHEEL:
        gft_input->feed(
            &(gft_input_event){.kind = GFT_INPUT_WHEEL, .amount = event->wheel.preciseY});
        break;
    default:
        window_forward_pad(event);
    }
}
