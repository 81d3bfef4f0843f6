// The runtime embedded in a test. The test's own GFT_MODULE joins the run, so the test calls
// interfaces just as a module does. Every frame is exactly one fixed step.
#ifndef TEST_ENGINE_H
#define TEST_ENGINE_H

#include "support/sandbox.h"

#include <graft/runtime.h>

// A test with a sandbox, whose engine is stopped afterwards if it is still running.
int engine_close(void **cmocka_state);
#define WITH_ENGINE(test) cmocka_unit_test_setup_teardown(test, sandbox_open, engine_close)

// Writes `set` (JSON with ' for ") to the sandbox as graft.json, and starts it headless.
void engine_start(const char *set);
void engine_start_with(const char *set, gft_options options);
void engine_start_as(const char *set, gft_runtime_desc desc);
// The one exception: a frame has as many steps as its time is worth.
void engine_start_in_real_time(const char *set, gft_runtime_desc desc);
// The same, for a set that must not start. Returns the error.
const char *engine_refuses(const char *set);
// The error, or NULL if it has started.
const char *engine_try_start(const char *set, gft_runtime_desc desc);
// What gft_runtime_destroy returns.
bool engine_stop(void);

void engine_step(int frames);
// Runs frames until the run is over, as at the end of a replay.
void engine_run_to_end(void);
// Everything logged since the start or the last clear, as lines of "[module] level: message".
const char *engine_log(void);
void engine_clear_log(void);

// Runs frames until the condition holds. It fails if that takes absurdly long.
#define engine_step_until(condition) \
    for (const double waiting_since = engine_clock(); !(condition); \
         engine_step_while_waiting(waiting_since)) { \
        if (engine_clock() > waiting_since + 60) { \
            FAIL("gave up waiting for %s; the log is:\n%s", #condition, engine_log()); \
        } \
    }
double engine_clock(void);
// Runs a frame. Once a wait has lasted a while, it also leaves the processor to others for a
// moment.
void engine_step_while_waiting(double since);

// Has a module's library swapped in before the next frame, however late the watcher notices it.
void engine_reload(const char *module);

// Runs frames until news of this kind comes that no earlier call has taken, and returns its line.
const char *engine_await(const char *event);

#endif
