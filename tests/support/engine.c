// Starts <graft/testing.h>'s run from a set that is written to the sandbox.
#include "support/engine.h"

#include <time.h>

static bool start(const char *set, gft_runtime_desc desc, gft_error *error) {
    sandbox_write_json("graft.json", set);
    desc.set = sandbox_path("graft.json");
    desc.events_file = sandbox_path(".events");
    desc.host = gft_module_entry;
    gft_test_on_failure(gft_test_fail_in_cmocka);
    return gft_test_try_start(&desc, error);
}

static gft_runtime_desc in_lockstep(gft_runtime_desc desc) {
    desc.options.frames = desc.options.frames ? desc.options.frames : UINT64_MAX;
    return desc;
}

void engine_start_in_real_time(const char *set, gft_runtime_desc desc) {
    gft_error error;
    if (!start(set, desc, &error)) {
        gft_test_fail("%s", error.message);
    }
}

void engine_start_as(const char *set, gft_runtime_desc desc) {
    engine_start_in_real_time(set, in_lockstep(desc));
}

void engine_start_with(const char *set, gft_options options) {
    engine_start_as(set, (gft_runtime_desc){.options = options});
}

void engine_start(const char *set) {
    engine_start_with(set, (gft_options){0});
}

const char *engine_try_start(const char *set, gft_runtime_desc desc) {
    gft_error error;
    return start(set, in_lockstep(desc), &error) ? NULL : sandbox_format("%s", error.message);
}

const char *engine_refuses(const char *set) {
    const char *error = engine_try_start(set, (gft_runtime_desc){0});
    if (!error) {
        FAIL("this set started: %s", set);
    }
    return error;
}

int engine_close(void **cmocka_state) {
    gft_test_stop();
    return sandbox_close(cmocka_state);
}

double engine_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void engine_reload(const char *module) {
    gft_host->reload(gft_test_module(module));
}
