// Checks raw events, and follows where they leave the keys, the gamepads and the pointer.
#include "state.h"

bool input_is_possible(const gft_input_event *event) {
    const bool key_fits = event->kind == GFT_INPUT_PAD
                              ? event->key >= 0 && event->key < GFT_MAX_PADS
                              : input_is_key(event->key);
    const float sum = gft_abs(event->amount) + gft_abs(event->at.x) + gft_abs(event->at.y) +
                      gft_abs(event->by.x) + gft_abs(event->by.y);
    return key_fits && sum < 1e9f && (unsigned)event->kind <= GFT_INPUT_PAD &&
           memchr(event->text, '\0', sizeof event->text);
}

void input_track(input_levels *levels, const gft_input_event *event) {
    if (event->kind == GFT_INPUT_KEY) {
        levels->keys[event->key] = event->amount;
    } else if (event->kind == GFT_INPUT_MOTION) {
        levels->pointer = event->at;
        levels->has_pointer = true;
    } else if (event->kind == GFT_INPUT_PAD) {
        levels->pads[event->key] = event->amount > 0;
        for (int key = GFT_PAD_A; !levels->pads[event->key] && key <= GFT_PAD_RIGHT_TRIGGER;
             key++) {
            levels->keys[gft_pad_key(event->key, (gft_key)key)] = 0;
        }
    }
}
