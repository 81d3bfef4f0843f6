// The real launcher, and other programs, as child processes that start in the sandbox.
#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// A wait looks at its file every two milliseconds, and gives up after about two minutes.
enum { MAX_CHILDREN = 16, MAX_ARGUMENTS = 64, LOOK_MILLISECONDS = 2, MAX_LOOKS = 60000 };

static pid_t children[MAX_CHILDREN];
static int started;

static void replace_child(pid_t old_id, pid_t new_id) {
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
            kill(children[i], SIGKILL);
            waitpid(children[i], NULL, 0);
            children[i] = 0;
        }
    }
    return sandbox_close(cmocka_state);
}

process process_start(const char *const *arguments) {
    started++;
    process child = {.out_path = sandbox_path(sandbox_format(".out%d", started)),
                     .err_path = sandbox_path(sandbox_format(".err%d", started))};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, sandbox_path("."));
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, child.out_path, O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_addopen(&actions, 2, child.err_path, O_WRONLY | O_CREAT, 0666);
    const int failure =
        posix_spawnp(&child.id, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        FAIL("cannot start %s: %s", arguments[0], strerror(failure));
    }
    replace_child(0, child.id);
    return child;
}

outcome process_wait(process *child) {
    int status = 0;
    REQUIRE(waitpid(child->id, &status, 0) == child->id);
    replace_child(child->id, 0);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     sandbox_read(child->out_path), sandbox_read(child->err_path)};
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
    REQUIRE(kill(child->id, SIGTERM) == 0);
    return process_wait(child);
}

static bool has_ended(const process *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static const char *await(process *child, const char *wanted, bool in_log) {
    for (int looks = 0; looks < MAX_LOOKS; looks++) {
        const bool ended = has_ended(child);
        const char *found = in_log ? strstr(sandbox_read(child->err_path), wanted)
                                   : news_take(&child->news, wanted);
        if (found) {
            return found;
        }
        if (ended) {
            break;
        }
        poll(NULL, 0, LOOK_MILLISECONDS);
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
