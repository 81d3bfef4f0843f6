// Simulated input for tests. The events take effect in the next frame.
#ifndef TEST_KEYS_H
#define TEST_KEYS_H

#include <graft/input.h>

static inline void push_key(gft_key key, float amount) {
    gft_input->feed(&(gft_input_event){.key = (int)key, .amount = amount});
}

static inline void tap_key(gft_key key) {
    push_key(key, 1);
    push_key(key, 0);
}

static inline void move_pointer(gft_vec2 to) {
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_MOTION, .at = to, .by = {1, 2}});
}

static inline void turn_wheel(float notches) {
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_WHEEL, .amount = notches});
}

static inline void type_text(const char *text) {
    gft_input_event event = {.kind = GFT_INPUT_TEXT};
    (void)snprintf(event.text, sizeof event.text, "%s", text);
    gft_input->feed(&event);
}

static inline void plug_pad(int pad, bool in) {
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_PAD, .key = pad, .amount = in});
}

#endif
