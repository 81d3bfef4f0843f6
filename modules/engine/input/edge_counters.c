// Enters events in one account for frames and one for steps, and answers from them.
#include "state.h"

// A stick that trembles about the middle of its way is not pressed again and again.
#define DOWN_AT 0.5f
#define UP_AT 0.35f

static uint8_t left_after(uint8_t count, uint64_t ticks) {
    return ticks < count ? (uint8_t)(count - ticks) : 0;
}

// Drops what its clock has seen.
static void settle(input_account *account, uint64_t tick) {
    const uint64_t ticks = tick - account->tick;
    if (ticks == 0) {
        return;
    }
    for (int key = 0; key < GFT_KEY_COUNT; key++) {
        account->presses[key] = left_after(account->presses[key], ticks);
        account->releases[key] = left_after(account->releases[key], ticks);
    }
    memset(account->unseen, 0, sizeof account->unseen);
    account->motion = gft_vec2_make(0, 0);
    account->wheel = 0;
    account->text[0] = '\0';
    account->tick = tick;
}

static bool steps_are_running(void) {
    return !gft_frame->time()->paused && gft_frame->time()->scale > 0;
}

static void count_change(input_account *account, int key, bool down) {
    uint8_t *count = down ? &account->presses[key] : &account->releases[key];
    *count = (uint8_t)(*count + (*count < UINT8_MAX));
}

static void set_amount(int key, float amount) {
    const bool down = amount >= (input->down[key] ? UP_AT : DOWN_AT);
    input->amounts[key] = amount;
    if (input->down[key] == down) {
        return;
    }
    input->down[key] = down;
    count_change(&input->frames, key, down);
    // Even in a pause the steps learn that a key has come up, if they could know that it was down.
    if (down ? steps_are_running() : !input->steps.unseen[key]) {
        count_change(&input->steps, key, down);
    }
    input->steps.unseen[key] = down && !steps_are_running();
}

static void enter_key(int key, float amount, bool taken) {
    const gft_key any = gft_any_pad_key((gft_key)key);
    if (any >= GFT_PAD_LEFT_STICK_LEFT) {
        const float dead = gft_clamp(settings->dead_zone, 0, 0.9f);
        amount = (amount - dead) / (1 - dead);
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

static void enter_pad(int pad, bool connected) {
    for (int key = GFT_PAD_A; !connected && key <= GFT_PAD_RIGHT_TRIGGER; key++) {
        enter_key((int)gft_pad_key(pad, (gft_key)key), 0, false);
    }
    input->pads[pad] = connected;
    gft_post(gft_pad_change, pad, connected);
}

static void enter_passing(input_account *account, const gft_input_event *event) {
    if (event->kind == GFT_INPUT_MOTION) {
        account->motion = gft_vec2_add(account->motion, event->by);
    } else if (event->kind == GFT_INPUT_WHEEL) {
        account->wheel += event->amount;
    } else if (event->kind == GFT_INPUT_TEXT) {
        const size_t length = strlen(account->text), more = strlen(event->text);
        if (length + more < sizeof account->text) {
            memcpy(account->text + length, event->text, more + 1);
        }
    }
}

void input_enter(const gft_input_event *event, bool taken) {
    const gft_time *time = gft_frame->time();
    settle(&input->frames, time->frame);
    settle(&input->steps, time->steps_run);
    if (event->kind == GFT_INPUT_KEY) {
        enter_key(event->key, event->amount, taken);
    } else if (event->kind == GFT_INPUT_PAD) {
        enter_pad(event->key, event->amount > 0);
    } else if (event->kind == GFT_INPUT_MOTION) {
        input->pointer = event->at;
    }
    if (!taken) {
        enter_passing(&input->frames, event);
    }
    if (!taken && steps_are_running()) {
        enter_passing(&input->steps, event);
    }
}

// The account of the clock that is running, and how many of its ticks have seen it already.
// Asking changes nothing, so any number of threads may.
typedef struct reading {
    const input_account *account;
    uint64_t ticks;
} reading;

static reading read_account(void) {
    const gft_time *time = gft_frame->time();
    if (time->phase == GFT_PHASE_STEP) {
        return (reading){&input->steps, time->steps_run - input->steps.tick};
    }
    return (reading){&input->frames, time->frame - input->frames.tick};
}

bool input_pressed(gft_key key) {
    const reading now = read_account();
    return input_is_key((int)key) && now.account->presses[key] > now.ticks;
}

bool input_held(gft_key key) {
    return input_is_key((int)key) && (input->down[key] || input_pressed(key));
}

bool input_released(gft_key key) {
    const reading now = read_account();
    return input_is_key((int)key) && now.account->releases[key] > now.ticks;
}

float input_amount(gft_key key) {
    if (!input_is_key((int)key)) {
        return 0;
    }
    return !input->down[key] && input_pressed(key) ? 1 : input->amounts[key];
}

gft_vec2 input_motion(void) {
    const reading now = read_account();
    return now.ticks == 0 ? now.account->motion : gft_vec2_make(0, 0);
}

float input_wheel(void) {
    const reading now = read_account();
    return now.ticks == 0 ? now.account->wheel : 0;
}

bool input_text_is_read(void) {
    const gft_time *time = gft_frame->time();
    return (input->text_frame && input->text_frame >= time->frame) ||
           (input->text_step && input->text_step >= time->steps_run && steps_are_running());
}

const char *input_text(void) {
    const gft_time *time = gft_frame->time();
    const bool in_step = time->phase == GFT_PHASE_STEP;
    atomic_store_explicit(in_step ? &input->text_step : &input->text_frame,
                          (in_step ? time->steps_run : time->frame) + 1, memory_order_relaxed);
    const reading now = read_account();
    return now.ticks == 0 ? now.account->text : "";
}
