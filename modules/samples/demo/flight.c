// A camera to fly with the keyboard and the mouse.
#include "flight.h"

GFT_STRUCT(demo_flight,
    (float, speed, 6),             // metres a second
    (float, sensitivity, 0.0025f)); // radians for each unit that the mouse moves

static bool looking(void) {
    return gft_input->held(GFT_MOUSE_LEFT) || gft_input->held(GFT_MOUSE_RIGHT);
}

static float axis(gft_key less, gft_key more) {
    return (float)(gft_input->held(more) - gft_input->held(less));
}

GFT_SYSTEM(fly, write(gft_transform, t), read(demo_flight, flight)) {
    const gft_vec2 turn = gft_vec2_scale(gft_input->motion(), flight->sensitivity);
    if (looking() && gft_vec2_length(turn) > 0) {
        const gft_vec3 forward = gft_quat_rotate(t->rotation, GFT_FORWARD);
        const float pitch = gft_clamp(gft_asin(forward.y) - turn.y, -1.5f, 1.5f);
        t->rotation = gft_quat_from_euler(pitch, gft_atan2(-forward.x, -forward.z) - turn.x, 0);
    }
    const gft_vec3 keys = {axis(GFT_KEY_A, GFT_KEY_D), 0, axis(GFT_KEY_W, GFT_KEY_S)};
    gft_vec3 heading = gft_quat_rotate(t->rotation, keys);
    heading.y += axis(GFT_KEY_Q, GFT_KEY_E);
    const float speed = flight->speed * (gft_input->held(GFT_KEY_LEFT_SHIFT) ? 4.0f : 1.0f);
    t->position =
        gft_vec3_add(t->position, gft_vec3_scale(gft_vec3_normalize(heading), speed * dt));
}

static void handle_window(void) {
    gft_input->set_relative(looking());
    if (gft_input->pressed(GFT_KEY_ESCAPE)) {
        gft_host->quit(true);
    }
}

void flight_log_controls(void) {
    if (!gft_host->options()->headless) {
        gft_log_info(
            "W A S D fly, Q and E sink and rise, Shift is faster, dragging the mouse looks "
            "around, Escape quits");
    }
}

void flight_attach(void) {
    gft_ecs->system(&fly);
    gft_frame->hook(GFT_PHASE_UPDATE, "handle_window", handle_window);
}
