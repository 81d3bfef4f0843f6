// Runs a set for a test, and keeps what it has said.
#include <graft/testing.h>

#include "news/news.h"
#include "platform/system.h"
#include "platform/threads.h"
#include "tools/test_events.h"

#include <stdlib.h>

enum { PATIENCE_SECONDS = 60, PATIENCE_FRAMES = 3600, LOG_BYTES = 1 << 20 };

// The lines outlast the runtime, and so are not from its allocators.
typedef struct news_line {
    struct news_line *next;
    const char *text;
} news_line;

static struct {
    gft_runtime *runtime;
    gft_test_failure_fn on_failure;
    bool is_in_frame; // still, if a failure has jumped out of one
    bool minds_faults;
    bool keeps_events;
    gft_lock lock;  // of the rest, since any thread may log and announce
    news_line news; // stands before the first
    news_line *last_news;
    const news_line *news_taken;
    const news_line *news_checked; // for faults
    size_t log_length;
    char log[LOG_BYTES];
} test;

void gft_test_on_failure(gft_test_failure_fn handler) {
    test.on_failure = handler;
}

void gft_test_fail(const char *format, ...) {
    static char message[LOG_BYTES + sizeof(gft_error) + 32];
    gft_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    (void)snprintf(message, sizeof message, "%s%s%s", cause.message,
                   test.log[0] ? "; the log is:\n" : "", test.log);
    if (test.on_failure) {
        test.on_failure(message);
    }
    (void)fprintf(stderr, "FAILED: %s\n", message);
    gft_test_stop();
    exit(1);
}

static void keep_line(gft_log_level level, const char *module, const char *message,
                      GFT_UNUSED void *context) {
    static const char *const levels[] = {"debug", "info", "warning", "error"};
    os_lock(&test.lock);
    (void)snprintf(test.log + test.log_length, sizeof test.log - test.log_length, "[%s] %s: %s\n",
                   module, levels[level - GFT_LOG_DEBUG], message);
    test.log_length += strlen(test.log + test.log_length);
    os_unlock(&test.lock);
}

const char *gft_test_log(void) {
    return test.log;
}

void gft_test_clear_log(void) {
    os_lock(&test.lock);
    test.log[test.log_length = 0] = '\0';
    os_unlock(&test.lock);
}

static void keep_news(const char *text) {
    const size_t size = strlen(text) + 1;
    news_line *line = malloc(sizeof *line + size);
    if (line) {
        *line = (news_line){.text = memcpy(line + 1, text, size)};
        os_lock(&test.lock);
        test.last_news->next = line;
        test.last_news = line;
        os_unlock(&test.lock);
    }
}

// Moves `at` on to the next line of this kind of news, and returns that. NULL if there is none.
static const char *find_news(const char *event, const news_line **at) {
    char start[128];
    (void)snprintf(start, sizeof start, "{\"event\": \"%s\"", event);
    os_lock(&test.lock);
    const news_line *line = (*at)->next;
    while (line && strncmp(line->text, start, strlen(start)) != 0) {
        line = line->next;
    }
    os_unlock(&test.lock);
    *at = line ? line : *at;
    return line ? line->text : NULL;
}

bool gft_test_try_start(const gft_runtime_desc *desc, gft_error *error) {
    if (test.is_in_frame) {
        return gft_fail(error, "an earlier test has failed within a frame, so its run cannot be "
                               "stopped and no other can start");
    }
    gft_test_stop();
    gft_test_clear_log();
    while (test.news.next) {
        news_line *line = test.news.next;
        test.news.next = line->next;
        free(line);
    }
    test.news_taken = test.news_checked = test.last_news = &test.news;
    test.minds_faults = test.keeps_events = false;
    gft_runtime_desc own;
    gft_desc_copy(gft_runtime_desc, &own, desc);
    own.struct_size = sizeof own;
    own.options.headless = true;
    own.log = keep_line;
    news_observe(keep_news);
    test.runtime = gft_runtime_create(&own, error);
    return test.runtime != NULL;
}

void gft_test_start_with(const gft_runtime_desc *desc) {
    gft_runtime_desc own;
    gft_desc_copy(gft_runtime_desc, &own, desc);
    own.struct_size = sizeof own;
    own.options.lockstep = own.options.trial = true;
    gft_error error;
    const bool started = gft_test_try_start(&own, &error);
    if (find_news("build.failed", &(const news_line *){&test.news})) {
        gft_test_fail("the build of \"%s\" failed", own.set);
    } else if (!started) {
        gft_test_fail("%s", error.message);
    }
    test.minds_faults = test.keeps_events = true;
}

bool gft_test_stop(void) {
    if (test.is_in_frame) {
        return false;
    }
    gft_runtime *stopping = test.runtime;
    test.runtime = NULL;
    test_events_close();
    const bool succeeded = !stopping || gft_runtime_destroy(stopping);
    news_observe(NULL);
    return succeeded;
}

static void require_run(void) {
    if (!test.runtime) {
        gft_test_fail("no set is running; call gft_test_start first");
    }
}

static bool run_frame(void) {
    require_run();
    test.is_in_frame = true;
    const bool goes_on = gft_runtime_step(test.runtime);
    test.is_in_frame = false;
    if (test.keeps_events) {
        test_events_gather();
    }
    const char *fault = find_news("module.faulted", &test.news_checked);
    if (fault && test.minds_faults) {
        gft_test_fail("a module has faulted");
    }
    os_lock(&test.lock);
    test.news_checked = test.last_news;
    os_unlock(&test.lock);
    return goes_on;
}

void gft_test_step(int frames) {
    for (int i = 0; i < frames; i++) {
        if (!run_frame()) {
            gft_test_fail("the run has ended");
        }
    }
}

void gft_test_run_to_end(void) {
    for (const uint64_t since = os_now(); run_frame();) {
        if (os_now() > since + PATIENCE_SECONDS * OS_SECOND) {
            gft_test_fail("the run does not end");
        }
    }
}

// Once a wait has lasted a while, it leaves the processor to what it may be waiting for.
void gft_test_wait(uint64_t *since, const char *what) {
    const uint64_t began = os_now();
    *since = *since ? *since : began;
    if (began > *since + PATIENCE_SECONDS * OS_SECOND) {
        gft_test_fail("gave up waiting for %s", what);
    }
    gft_test_step(1);
    if (began > *since + 10 * OS_MILLISECOND && os_now() < began + OS_MILLISECOND) {
        os_sleep(OS_MILLISECOND);
    }
}

const char *gft_test_await_news(const char *event) {
    require_run();
    const bool minds_faults = test.minds_faults;
    test.minds_faults = false;
    const char *line = NULL;
    for (uint64_t since = 0; !(line = find_news(event, &test.news_taken));) {
        gft_test_wait(&since, event);
    }
    test.minds_faults = minds_faults;
    return line;
}

uint64_t gft_test_count_of(const gft_type *type) {
    gft_event_tally tally;
    for (uint32_t i = 0; gft_events->tally(i, &tally); i++) {
        if (tally.type->name == type->name) {
            return tally.count;
        }
    }
    return 0;
}

const void *gft_test_expect_of(const gft_type *type) {
    const void *event = NULL;
    gft_error error = {""};
    for (int frames = 0; !(event = test_events_take(type, &error)); frames++) {
        if (error.message[0]) {
            gft_test_fail("%s", error.message);
        } else if (frames == PATIENCE_FRAMES) {
            gft_test_fail("no %s was posted in %d frames", type->name, frames);
        }
        gft_test_step(1);
    }
    return event;
}

gft_module gft_test_module(const char *name) {
    gft_spelling spelling = {.wanted = name};
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (strcmp(info.name, name) == 0) {
            return info.module;
        }
        gft_names->consider(&spelling, info.name);
    }
    gft_test_fail("no module \"%s\" is running%s", name, gft_names->hint(&spelling));
    return (gft_module){0};
}

void gft_test_reload(const char *module) {
    gft_module_status before = {0}, after = {0};
    gft_host->module_status(gft_test_module(module), &before);
    gft_host->reload(gft_test_module(module));
    gft_test_step(1);
    gft_host->module_status(gft_test_module(module), &after);
    if (after.generation == before.generation) {
        gft_test_fail("\"%s\" was not reloaded: %s", module, gft_name_text(after.refusal));
    }
}
