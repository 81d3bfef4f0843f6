// Child processes on POSIX. Each leads a process group, so that ending it ends what it started.
#include "platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

// A process may leave behind a server that holds its output open, so a wait polls for its exit.
enum { POLL_MILLISECONDS = 20, POLLS_BEFORE_KILL = 100 };

struct gft_process {
    pid_t id;
    int output;
    int status;
    bool reaped;
};

struct gft_claim {
    int descriptor;
};

static int spawn(pid_t *id, const char *const *arguments, const char *folder, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    const int failure =
        posix_spawnp(id, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

gft_process *os_process_start(const char *const *arguments, const char *folder, gft_error *error) {
    gft_process *process = calloc(1, sizeof *process);
    int ends[2];
    if (!process || pipe2(ends, O_CLOEXEC) != 0) {
        gft_fail(error, "%s", strerror(errno));
        free(process);
        return NULL;
    }
    const int failure = spawn(&process->id, arguments, folder, ends[1]);
    close(ends[1]);
    if (failure) {
        gft_fail(error, "%s", strerror(failure));
        close(ends[0]);
        free(process);
        return NULL;
    }
    process->output = ends[0];
    fcntl(process->output, F_SETFL, O_NONBLOCK);
    return process;
}

static bool reap(gft_process *process, int options) {
    int status = 0;
    if (!process->reaped && waitpid(process->id, &status, options) != 0) {
        process->reaped = true;
        process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return process->reaped;
}

size_t os_process_read(gft_process *process, char *text, size_t capacity, bool wait) {
    for (;;) {
        const bool ended = reap(process, WNOHANG);
        const ssize_t got = read(process->output, text, capacity);
        if (got > 0 || !wait || ended) {
            return got > 0 ? (size_t)got : 0;
        }
        if (got == 0) {
            reap(process, 0);
        } else {
            poll(&(struct pollfd){.fd = process->output, .events = POLLIN}, 1, POLL_MILLISECONDS);
        }
    }
}

bool os_process_ended(gft_process *process, int *status) {
    const bool ended = reap(process, WNOHANG);
    *status = process->status;
    return ended;
}

void os_process_close(gft_process *process) {
    close(process->output);
    if (!reap(process, WNOHANG)) {
        // Asked first, make and ninja remove the files that they had half written.
        kill(-process->id, SIGTERM);
        for (int look = 0; look < POLLS_BEFORE_KILL && !reap(process, WNOHANG); look++) {
            poll(NULL, 0, POLL_MILLISECONDS);
        }
    }
    if (!process->reaped) {
        kill(-process->id, SIGKILL);
        reap(process, 0);
    }
    free(process);
}

gft_claim *os_claim_folder(const char *path, bool wait) {
    gft_claim *claim = malloc(sizeof *claim);
    if (!claim) {
        return NULL;
    }
    claim->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (claim->descriptor >= 0 &&
        flock(claim->descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        os_release_claim(claim);
        return NULL;
    }
    return claim;
}

void os_release_claim(gft_claim *claim) {
    if (claim && claim->descriptor >= 0) {
        close(claim->descriptor);
    }
    free(claim);
}
