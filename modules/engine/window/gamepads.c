// Opens gamepads as they are plugged in, and turns their events into the input module's.
#include "state.h"

GFT_STATIC_ASSERT(GFT_PAD_RIGHT - GFT_PAD_A == SDL_CONTROLLER_BUTTON_DPAD_RIGHT &&
                      SDL_CONTROLLER_AXIS_TRIGGERLEFT == 4,
                  "a gamepad's keys are in SDL's order");

void window_open_pads(void) {
    window->has_pads = true;
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) {
        gft_log_warning("gamepads cannot be used: %s", SDL_GetError());
    }
}

void window_close_pads(void) {
    if (window->has_pads) {
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    }
}

static int pad_with_id(SDL_JoystickID id) {
    for (int pad = 0; pad < GFT_MAX_PADS; pad++) {
        if (window->pads[pad].controller && window->pads[pad].id == id) {
            return pad;
        }
    }
    return -1;
}

static void plug_in(int device) {
    const SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(device);
    if (pad_with_id(id) >= 0) {
        return;
    }
    int pad = 0;
    while (pad < GFT_MAX_PADS && window->pads[pad].controller) {
        pad++;
    }
    SDL_GameController *controller = pad < GFT_MAX_PADS ? SDL_GameControllerOpen(device) : NULL;
    if (!controller) {
        gft_log_warning("a gamepad cannot be used: %s",
                        pad < GFT_MAX_PADS ? SDL_GetError() : "there are too many");
        return;
    }
    window->pads[pad] = (window_pad){controller, id};
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_PAD, .key = pad, .amount = 1});
}

static void forward_key(int pad, int key, float amount) {
    gft_input->feed(
        &(gft_input_event){.key = (int)gft_pad_key(pad, (gft_key)key), .amount = amount});
}

// Each of a stick's axes is two keys. In steps of 1/128, which keeps a recording small.
static void forward_axis(int pad, int axis, int value) {
    const float amount = gft_round((float)value / 256) / 128;
    if (axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        forward_key(pad, GFT_PAD_LEFT_STICK_LEFT + 2 * axis, gft_max(-amount, 0));
        forward_key(pad, GFT_PAD_LEFT_STICK_RIGHT + 2 * axis, gft_max(amount, 0));
    } else if (axis <= SDL_CONTROLLER_AXIS_TRIGGERRIGHT) {
        forward_key(pad, GFT_PAD_LEFT_TRIGGER + axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT, amount);
    }
}

void window_forward_pad(const SDL_Event *event) {
    if (event->type == SDL_CONTROLLERDEVICEADDED) {
        plug_in(event->cdevice.which);
    }
    const int pad = pad_with_id(event->cdevice.which); // where each of the events below has it
    if (pad < 0) {
        return;
    }
    if (event->type == SDL_CONTROLLERDEVICEREMOVED) {
        SDL_GameControllerClose(window->pads[pad].controller);
        window->pads[pad].controller = NULL;
        gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_PAD, .key = pad});
    } else if (event->type == SDL_CONTROLLERAXISMOTION) {
        forward_axis(pad, event->caxis.axis, event->caxis.value);
    } else if ((event->type == SDL_CONTROLLERBUTTONDOWN || event->type == SDL_CONTROLLERBUTTONUP) &&
               event->cbutton.button <= SDL_CONTROLLER_BUTTON_DPAD_RIGHT) {
        forward_key(pad, GFT_PAD_A + event->cbutton.button,
                    event->cbutton.state == SDL_PRESSED ? 1.0f : 0);
    }
}
