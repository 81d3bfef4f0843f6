// Starts <graft/testing.h>'s run from a set that is written to the sandbox. Unlike in
// gft_test_start, a module may fault and the player's files are used.
#ifndef TEST_ENGINE_H
#define TEST_ENGINE_H

#include "support/sandbox.h"

#include <graft/testing.h>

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

// In seconds.
double engine_clock(void);

// Has a module's library swapped in before the next frame, however late the watcher notices it.
void engine_reload(const char *module);
#endif
