// An X server of the test's own, on which xdotool works the keyboard and the mouse.
#ifndef TEST_DISPLAY_H
#define TEST_DISPLAY_H

#include "support/process.h"

static process server;

// Leaves the launcher no desktop but the one that a test gives it.
static inline void leave_desktop(void) {
    unsetenv("DISPLAY");
    setenv("SDL_VIDEODRIVER", "x11,offscreen", 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
}

static inline void start_display(void) {
    if (run("sh", "-c", "command -v Xvfb && command -v xdotool").status != 0) {
        skip();
    }
    // Its log is dropped: on passing over a display that is in use, it complains before the number.
    server = process_start((const char *const[]){
        "sh", "-c",
        "exec Xvfb -displayfd 3 -screen 0 640x480x24 -noreset -nolisten tcp 3>&2 2>/dev/null",
        NULL});
    process_await_log(&server, "\n");
    setenv("DISPLAY", sandbox_format(":%ld", strtol(sandbox_read(server.err_path), NULL, 10)), 1);
    run_ok("xdotool", "mousemove", "320", "240");
}

// An X server that is killed outright leaves its socket behind.
static inline int close_display(void **cmocka_state) {
    if (server.id) {
        process_stop(&server);
        server.id = 0;
    }
    leave_desktop();
    return process_close(cmocka_state);
}
#define WITH_DISPLAY(test) cmocka_unit_test_setup_teardown(test, sandbox_open, close_display)

#endif
