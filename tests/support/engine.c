// The runtime embedded in a test.
#include "support/engine.h"

#include "support/news.h"

#include <graft/host.h>

#include <pthread.h>
#include <time.h>

static gft_runtime *runtime;
static news_reader news;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static char log_text[1 << 20];
static size_t log_length;

static void record(gft_log_level level, const char *module, const char *message, void *context) {
    (void)context;
    static const char *const levels[] = {"debug", "info", "warning", "error"};
    pthread_mutex_lock(&log_lock);
    (void)snprintf(log_text + log_length, sizeof log_text - log_length, "[%s] %s: %s\n", module,
                   levels[level - GFT_LOG_DEBUG], message);
    log_length += strlen(log_text + log_length);
    pthread_mutex_unlock(&log_lock);
}

static bool start(const char *set, gft_runtime_desc desc, gft_error *error) {
    REQUIRE(!runtime);
    engine_clear_log();
    sandbox_write_json("graft.json", set);
    news_open(&news, sandbox_path(".events"));
    desc.options.headless = true;
    desc.set = sandbox_path("graft.json");
    desc.events_file = news.path;
    desc.host = gft_module_entry;
    desc.log = record;
    runtime = gft_runtime_create(&desc, error);
    return runtime != NULL;
}

static gft_runtime_desc in_lockstep(gft_runtime_desc desc) {
    desc.options.frames = desc.options.frames ? desc.options.frames : UINT64_MAX;
    return desc;
}

void engine_start_in_real_time(const char *set, gft_runtime_desc desc) {
    gft_error error;
    if (!start(set, desc, &error)) {
        FAIL("%s\n%s", error.message, engine_log());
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

bool engine_stop(void) {
    gft_runtime *stopping = runtime;
    runtime = NULL;
    return gft_runtime_destroy(stopping);
}

int engine_close(void **cmocka_state) {
    if (runtime) {
        engine_stop();
    }
    return sandbox_close(cmocka_state);
}

void engine_step(int frames) {
    for (int i = 0; i < frames; i++) {
        if (!gft_runtime_step(runtime)) {
            FAIL("the run ended; the log is:\n%s", engine_log());
        }
    }
}

void engine_run_to_end(void) {
    for (const double since = engine_clock(); gft_runtime_step(runtime);) {
        if (engine_clock() > since + 60) {
            FAIL("the run does not end; the log is:\n%s", engine_log());
        }
    }
}

void engine_step_while_waiting(double since) {
    const double began = engine_clock();
    engine_step(1);
    if (began > since + 0.01 && engine_clock() < began + 0.001) {
        machine_nap(1);
    }
}

const char *engine_log(void) {
    return log_text;
}

void engine_clear_log(void) {
    pthread_mutex_lock(&log_lock);
    log_length = 0;
    log_text[0] = '\0';
    pthread_mutex_unlock(&log_lock);
}

double engine_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void engine_reload(const char *module) {
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (strcmp(info.name, module) == 0) {
            gft_host->reload(info.module);
        }
    }
}

const char *engine_await(const char *event) {
    const char *line = NULL;
    engine_step_until((line = news_take(&news, event)) != NULL);
    return line;
}
