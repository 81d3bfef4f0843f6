// Adds the game's input to keyframes. What belongs to the devices and the tools stays out of them.
#include "state.h"

// Recordings hold these structs. A pair is for the frames and then for the fixed steps.
GFT_STRUCT(input_captured_key,
    (int, key),
    (float, amount),
    (float, given),
    (float, own),
    (fixed(uint8_t, 2), presses),
    (fixed(uint8_t, 2), releases),
    (bool, down),
    (bool, withheld),
    (bool, pressed_in_pause));

GFT_STRUCT(input_captured_clock, (uint64_t, tick), (gft_vec2, motion), (float, wheel), (gft_name, text));

GFT_STRUCT(input_capture,
    (array(input_captured_key), keys), // those that are not at rest
    (fixed(input_captured_clock, 2), clocks),
    (fixed(bool, GFT_MAX_PADS), pads),
    (fixed(bool, GFT_MAX_PADS), own_pads),
    (gft_vec2, pointer),
    (bool, has_own_pointer),
    (array(input_queued), waiting),
    (bool, relative),
    (bool, typing));

static bool capture_key(input_capture *taken, int key) {
    const input_captured_key k = {key,
                                  input->amounts[key],
                                  input->given.keys[key],
                                  input->own.keys[key],
                                  {input->frames.presses[key], input->steps.presses[key]},
                                  {input->frames.releases[key], input->steps.releases[key]},
                                  input->down[key],
                                  input->withheld[key],
                                  input->steps.pressed_in_pause[key]};
    const bool is_at_rest = k.amount == 0 && k.given == 0 && k.own == 0 && !k.presses[0] &&
                            !k.presses[1] && !k.releases[0] && !k.releases[1] && !k.withheld;
    return is_at_rest || gft_array_push(&taken->keys, k);
}

static input_captured_clock capture_clock(const input_edge_counters *counters) {
    return (input_captured_clock){counters->tick, counters->motion, counters->wheel,
                                  gft_names->intern(counters->text)};
}

static bool capture(void *value) {
    input_capture *taken = value;
    taken->clocks[0] = capture_clock(&input->frames);
    taken->clocks[1] = capture_clock(&input->steps);
    memcpy(taken->pads, input->pads, sizeof taken->pads);
    memcpy(taken->own_pads, input->own.pads, sizeof taken->own_pads);
    taken->pointer = input->pointer;
    taken->has_own_pointer = input->own.has_pointer;
    taken->relative = input->relative;
    taken->typing = input->typing;
    bool ok = true;
    for (int key = 0; ok && key < GFT_KEY_COUNT; key++) {
        ok = capture_key(taken, key);
    }
    for (uint32_t i = 0; ok && i < input->waiting.count; i++) {
        ok = !input->waiting.items[i].is_games ||
             gft_array_push(&taken->waiting, input->waiting.items[i]);
    }
    return ok;
}

// A capture from a file may hold any number.
static float plausible(float number) {
    return gft_abs(number) < 1e9f ? number : 0;
}

static gft_vec2 plausible_vector(gft_vec2 vector) {
    return (gft_vec2){plausible(vector.x), plausible(vector.y)};
}

static void restore_clock(input_edge_counters *counters, const input_captured_clock *clock) {
    *counters = (input_edge_counters){.tick = clock->tick,
                                      .motion = plausible_vector(clock->motion),
                                      .wheel = plausible(clock->wheel)};
    (void)snprintf(counters->text, sizeof counters->text, "%s", gft_name_text(clock->text));
}

static void restore_key(const input_captured_key *k) {
    input->amounts[k->key] = gft_clamp(plausible(k->amount), 0, 1);
    input->given.keys[k->key] = plausible(k->given);
    input->own.keys[k->key] = plausible(k->own);
    input->frames.presses[k->key] = k->presses[0];
    input->steps.presses[k->key] = k->presses[1];
    input->frames.releases[k->key] = k->releases[0];
    input->steps.releases[k->key] = k->releases[1];
    input->down[k->key] = k->down;
    input->withheld[k->key] = k->withheld;
    input->steps.pressed_in_pause[k->key] = k->pressed_in_pause;
}

// The game's events take the place of its later ones. They are checked when they are received.
static void restore_waiting(const input_capture *taken) {
    for (uint32_t i = input->waiting.count; i-- > 0;) {
        if (input->waiting.items[i].is_games) {
            gft_array_remove(&input->waiting, i);
        }
    }
    for (uint32_t i = 0; i < taken->waiting.count; i++) {
        const input_queued *fed = &taken->waiting.items[i];
        if (!gft_array_push(&input->waiting,
                            (input_queued){fed->event, true, fed->is_given_back})) {
            gft_module_fail("out of memory");
        }
    }
}

static void restore(const void *value) {
    const input_capture *taken = value;
    restore_clock(&input->frames, &taken->clocks[0]);
    restore_clock(&input->steps, &taken->clocks[1]);
    input->pointer = plausible_vector(taken->pointer);
    input->given = (input_levels){.pointer = input->pointer};
    input->own = (input_levels){.has_pointer = taken->has_own_pointer};
    memcpy(input->pads, taken->pads, sizeof input->pads);
    memcpy(input->given.pads, taken->pads, sizeof input->pads);
    memcpy(input->own.pads, taken->own_pads, sizeof input->pads);
    for (int key = 0; key < GFT_KEY_COUNT; key++) {
        restore_key(&(input_captured_key){.key = key});
    }
    for (uint32_t i = 0; i < taken->keys.count; i++) {
        if (input_is_key(taken->keys.items[i].key)) {
            restore_key(&taken->keys.items[i]);
        }
    }
    restore_waiting(taken);
    input->relative = taken->relative;
    input->typing = taken->typing;
    input->text_step = 0;
    input->out_of_step = true;
}

void input_attach_capture(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(input_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true});
}
