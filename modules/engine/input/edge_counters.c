// Counts presses and releases separately for frames and for fixed steps, and answers from the
// counts.
#include "state.h"

// Hysteresis, so that a stick that hovers around half way is not pressed repeatedly.
#define PRESS_THRESHOLD 0.5f
#define RELEASE_THRESHOLD 0.35f

static uint8_t left_after(uint8_t count, uint64_t ticks) {
    return ticks < count ? (uint8_t)(count - ticks) : 0;
}

// Drops the edges and the movement that earlier ticks have seen.
static void advance_counters(input_edge_counters *counters, uint64_t tick) {
    const uint64_t ticks = tick - counters->tick;
    if (ticks == 0) {
        return;
    }
    for (int key = 0; key < GFT_KEY_COUNT; key++) {
        counters->presses[key] = left_after(counters->presses[key], ticks);
        counters->releases[key] = left_after(counters->releases[key], ticks);
    }
    memset(counters->pressed_in_pause, 0, sizeof counters->pressed_in_pause);
    counters->motion = gft_vec2_make(0, 0);
    counters->wheel = 0;
    counters->text[0] = '\0';
    counters->tick = tick;
}

static bool steps_are_running(void) {
    return !gft_frame->time()->paused && gft_frame->time()->scale > 0;
}

static void count_edge(input_edge_counters *counters, int key, bool down) {
    uint8_t *count = down ? &counters->presses[key] : &counters->releases[key];
    *count = (uint8_t)(*count + (*count < UINT8_MAX));
}

static void set_amount(int key, float amount) {
    const bool down = amount >= (input->down[key] ? RELEASE_THRESHOLD : PRESS_THRESHOLD);
    input->amounts[key] = amount;
    if (input->down[key] == down) {
        return;
    }
    input->down[key] = down;
    count_edge(&input->frames, key, down);
    // Even in a pause the steps learn that a key has come up, if they could know that it was down.
    if (down ? steps_are_running() : !input->steps.pressed_in_pause[key]) {
        count_edge(&input->steps, key, down);
    }
    input->steps.pressed_in_pause[key] = down && !steps_are_running();
}

static void apply_key(int key, float amount, bool taken) {
    const gft_key any = gft_any_pad_key((gft_key)key);
    if (any >= GFT_PAD_LEFT_STICK_LEFT) {
        const float deadzone = gft_clamp(settings->dead_zone, 0, 0.9f);
        amount = (amount - deadzone) / (1 - deadzone);
    }
    amount = amount > 0 ? gft_min(amount, 1) : 0;
    input->withheld[key] = amount > 0 && (taken || input->withheld[key]);
    set_amount(key, input->withheld[key] ? gft_min(amount, input->amounts[key]) : amount);
    if ((int)any != key) {
        float most = 0;
        for (int pad = 0; pad < GFT_MAX_PADS; pad++) {
            most = gft_max(most, input->amounts[gft_pad_key(pad, any)]);
        }
        set_amount((int)any, most);
    }
}

static void apply_pad(int pad, bool connected) {
    for (int key = GFT_PAD_A; !connected && key <= GFT_PAD_RIGHT_TRIGGER; key++) {
        apply_key((int)gft_pad_key(pad, (gft_key)key), 0, false);
    }
    input->pads[pad] = connected;
    gft_post(gft_pad_change, pad, connected);
}

static void accumulate(input_edge_counters *counters, const gft_input_event *event) {
    if (event->kind == GFT_INPUT_MOTION) {
        counters->motion = gft_vec2_add(counters->motion, event->by);
    } else if (event->kind == GFT_INPUT_WHEEL) {
        counters->wheel += event->amount;
    } else if (event->kind == GFT_INPUT_TEXT) {
        const size_t length = strlen(counters->text), more = strlen(event->text);
        if (length + more < sizeof counters->text) {
            memcpy(counters->text + length, event->text, more + 1);
        }
    }
}

void input_apply(const gft_input_event *event, bool taken) {
    const gft_time *time = gft_frame->time();
    advance_counters(&input->frames, time->frame);
    advance_counters(&input->steps, time->steps_run);
    if (event->kind == GFT_INPUT_KEY) {
        apply_key(event->key, event->amount, taken);
    } else if (event->kind == GFT_INPUT_PAD) {
        apply_pad(event->key, event->amount > 0);
    } else if (event->kind == GFT_INPUT_MOTION) {
        input->pointer = event->at;
    }
    if (!taken) {
        accumulate(&input->frames, event);
    }
    if (!taken && steps_are_running()) {
        accumulate(&input->steps, event);
    }
}

// The counters of the running clock, and how many of its ticks have seen them already. Reading
// changes nothing, so any number of threads may read at once.
typedef struct reading {
    const input_edge_counters *counters;
    uint64_t ticks;
} reading;

static reading current_counters(void) {
    const gft_time *time = gft_frame->time();
    if (time->phase == GFT_PHASE_STEP) {
        return (reading){&input->steps,
                         time->extra_step ? UINT64_MAX : time->steps_run - input->steps.tick};
    }
    return (reading){&input->frames, time->held ? UINT64_MAX : time->frame - input->frames.tick};
}

bool input_pressed(gft_key key) {
    const reading now = current_counters();
    return input_is_key((int)key) && now.counters->presses[key] > now.ticks;
}

bool input_held(gft_key key) {
    return input_is_key((int)key) && (input->down[key] || input_pressed(key));
}

bool input_released(gft_key key) {
    const reading now = current_counters();
    return input_is_key((int)key) && now.counters->releases[key] > now.ticks;
}

float input_amount(gft_key key) {
    if (!input_is_key((int)key)) {
        return 0;
    }
    return !input->down[key] && input_pressed(key) ? 1 : input->amounts[key];
}

gft_vec2 input_motion(void) {
    const reading now = current_counters();
    return now.ticks == 0 ? now.counters->motion : gft_vec2_make(0, 0);
}

float input_wheel(void) {
    const reading now = current_counters();
    return now.ticks == 0 ? now.counters->wheel : 0;
}

bool input_text_is_read(void) {
    const gft_time *time = gft_frame->time();
    return (input->text_frame && input->text_frame >= time->frames_run) ||
           (input->text_step && input->text_step >= time->steps_run && steps_are_running());
}

const char *input_text(void) {
    const gft_time *time = gft_frame->time();
    const bool in_step = time->phase == GFT_PHASE_STEP;
    atomic_store_explicit(in_step ? &input->text_step : &input->text_frame,
                          (in_step ? time->steps_run : time->frames_run) + 1, memory_order_relaxed);
    const reading now = current_counters();
    return now.ticks == 0 ? now.counters->text : "";
}
