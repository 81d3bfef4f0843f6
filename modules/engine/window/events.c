// Turns SDL's keyboard and mouse events into the input module's.
#include "state.h"

GFT_STATIC_ASSERT((int)GFT_KEY_SPACE == SDL_SCANCODE_SPACE && (int)GFT_KEY_UP == SDL_SCANCODE_UP &&
                      (int)GFT_KEY_NUM_PERIOD == SDL_SCANCODE_KP_PERIOD &&
                      (int)GFT_KEY_RIGHT_SUPER == SDL_SCANCODE_RGUI,
                  "SDL numbers keys as USB does");

static void forward_key(const SDL_KeyboardEvent *key) {
    if (key->keysym.scancode > SDL_SCANCODE_RGUI) {
        return;
    }
    const SDL_Keycode letter = key->keysym.sym;
    const bool is_shortcut = key->type == SDL_KEYDOWN && key->keysym.mod & (KMOD_CTRL | KMOD_GUI) &&
                             letter >= SDLK_a && letter <= SDLK_z;
    gft_input->feed(&(gft_input_event){.kind = key->repeat ? GFT_INPUT_REPEAT : GFT_INPUT_KEY,
                                       .key = (int)key->keysym.scancode,
                                       .amount = key->type == SDL_KEYDOWN ? 1.0f : 0,
                                       .text = {(char)(is_shortcut ? letter : 0)}});
    if (key->type == SDL_KEYDOWN) {
        window_forward_key_text(&key->keysym);
    }
}

static void forward_motion(const SDL_MouseMotionEvent *motion) {
    gft_input->feed(
        &(gft_input_event){.kind = GFT_INPUT_MOTION,
                           .at = window_to_picture((gft_vec2){(float)motion->x, (float)motion->y}),
                           .by = {(float)motion->xrel, (float)motion->yrel}});
}

void window_forward(const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        forward_key(&event->key);
        break;
    case SDL_TEXTINPUT:
        window_forward_text(event->text.text);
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
