// The real launcher, and other programs, as child processes that start in the sandbox.
#include "support/process.h"

#include <stdlib.h>

enum { MAX_CHILDREN = 16, MAX_ARGUMENTS = 64 };

// A wait gives up after about two minutes. Under Wine, each look at its file is costly.
enum { LOOK_MILLISECONDS = TEST_ON_WINDOWS ? 20 : 2, MAX_LOOKS = 120000 / LOOK_MILLISECONDS };

static const char id_line[] = "[runtime] the game runs in process ";
static int children[MAX_CHILDREN];
static int started;

static void replace_child(int old_id, int new_id) {
    for (int i = 0; i < MAX_CHILDREN; i++) {
        if (children[i] == old_id) {
            children[i] = new_id;
            return;
        }
    }
    FAIL("too many children");
}

int process_close(void **cmocka_state) {
    for (int i = 0; i < MAX_CHILDREN; i++) {
        if (children[i]) {
            machine_kill(children[i]);
            machine_wait(children[i]);
            children[i] = 0;
        }
    }
    return sandbox_close(cmocka_state);
}

process process_start(const char *const *arguments) {
    started++;
    process child = {.out_path = sandbox_path(sandbox_format(".out%d", started)),
                     .err_path = sandbox_path(sandbox_format(".err%d", started))};
    child.id = machine_start(arguments, sandbox_path("."), child.out_path, child.err_path);
    replace_child(0, child.id);
    return child;
}

outcome process_wait(process *child) {
    const int status = machine_wait(child->id);
    replace_child(child->id, 0);
    return (outcome){status, sandbox_read(child->out_path), sandbox_read(child->err_path)};
}

outcome process_run(const char *const *arguments) {
    process child = process_start(arguments);
    return process_wait(&child);
}

outcome process_succeeded(outcome result) {
    if (result.status != 0) {
        (void)fprintf(stderr, "%s%s", result.out, result.err);
        FAIL("exit status %d", result.status);
    }
    return result;
}

process process_launch(const char *const *arguments) {
    const char *all[MAX_ARGUMENTS] = {0};
    int count = 0;
    for (; arguments[count]; count++) {
        REQUIRE(count + 3 < MAX_ARGUMENTS);
        all[count] = arguments[count];
    }
    news_reader news;
    news_open(&news, sandbox_path(sandbox_format(".events%d", started)));
    all[count] = "--events";
    all[count + 1] = news.path;
    process child = process_start(all);
    child.news = news;
    process_await(&child, "runtime.started");
    return child;
}

outcome process_stop(process *child) {
    machine_terminate(child->id);
    return process_wait(child);
}

static const char *await(process *child, const char *wanted, bool in_log) {
    for (int looks = 0; looks < MAX_LOOKS; looks++) {
        const bool ended = machine_has_ended(child->id);
        const char *found = in_log ? strstr(sandbox_read(child->err_path), wanted)
                                   : news_take(&child->news, wanted);
        if (found) {
            return found;
        }
        if (ended) {
            break;
        }
        machine_nap(LOOK_MILLISECONDS);
    }
    (void)fputs(sandbox_read(child->err_path), stderr);
    FAIL("\"%s\" never came", wanted);
}

const char *process_await(process *child, const char *event) {
    return await(child, event, false);
}

void process_await_log(process *child, const char *text) {
    await(child, text, true);
}

int process_game_id(const process *supervisor) {
    const char *last = NULL;
    for (const char *at = sandbox_read(supervisor->err_path); (at = strstr(at, id_line)); at++) {
        last = at;
    }
    REQUIRE(last);
    return (int)strtol(last + strlen(id_line), NULL, 10);
}

const char *process_log_without_id(const char *log) {
    const char *line = strstr(log, id_line);
    return line ? sandbox_format("%.*s%s", (int)(line - log), log, line + strcspn(line, "\n") + 1)
                : log;
}
