// The keyboard and the mouse in the window of an inspected game.
#ifndef TEST_GESTURES_H
#define TEST_GESTURES_H

#include "system/display.h"
#include "system/inspected.h"

// Each request is answered in a frame of its own.
static inline void let_frames_pass(void) {
    for (int i = 0; i < 5; i++) {
        get("/api/status");
    }
}

static inline void press(const char *key) {
    run_ok("xdotool", "key", key);
    let_frames_pass();
}

static inline void point_at(int x, int y) {
    run_ok("xdotool", "mousemove", sandbox_format("%d", x), sandbox_format("%d", y));
    let_frames_pass();
}

static inline void click(int x, int y) {
    point_at(x, y);
    run_ok("xdotool", "click", "1");
    let_frames_pass();
}

// `button` is "1" for the left, "2" for the middle and "3" for the right.
static inline void drag_with(const char *button, int x, int y, int to_x, int to_y) {
    point_at(x, y);
    run_ok("xdotool", "mousedown", button);
    let_frames_pass();
    point_at((x + to_x) / 2, (y + to_y) / 2);
    point_at(to_x, to_y);
    run_ok("xdotool", "mouseup", button);
    let_frames_pass();
}

static inline void drag(int x, int y, int to_x, int to_y) {
    drag_with("1", x, y, to_x, to_y);
}

// Replaces the text of the field that has the keyboard.
static inline void enter(const char *text) {
    press("ctrl+a");
    run_ok("xdotool", "type", text);
    press("Return");
}

#endif
