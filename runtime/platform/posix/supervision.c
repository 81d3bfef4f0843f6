// Supervision on POSIX. The child is a fork, made before anything is loaded, and in the same
// process group. The parent blocks the signals that it passes on, and takes them one at a time.
#include "platform/supervision.h"

#include "platform/posix/proc.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GUARD_BYTES = 1 << 20 };

// Which of the two has stopped only because the other has.
typedef struct stops {
    atomic_bool parent_follows;
    atomic_bool child_follows;
} stops;

static const int passed_signals[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE, SIGUSR1, SIGUSR2,
                                     SIGALRM, SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGWINCH};

static struct {
    stops *stops;
    void (*on_quit)(void);
    pid_t parent;
    pid_t child;
    int lifeline; // a pipe, whose other end closes with the child
    sigset_t taken;
    sigset_t passed; // so far, to this child
    sigset_t former_mask;
    struct sigaction former_child_action;
} own;

// Unreachable pages on both sides keep a write that runs past some other block out of it.
void *os_share_memory(size_t size, bool *is_child) {
    *is_child = false;
    const size_t page = os_page_size();
    char *range = os_reserve_pages(page + size + (size_t)2 * GUARD_BYTES, page);
    char *shared = range ? mmap(range + GUARD_BYTES, page + size, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
                         : NULL;
    if (!shared || shared == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr)
        return NULL;
    }
    own.stops = (stops *)shared;
    return shared + page;
}

static bool asks_to_quit(int number) {
    return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT ||
           number == SIGPIPE;
}

// A signal that is ignored, as under `nohup`, stays so. The game catches the first two in any case.
void os_supervision_begin(void (*on_quit)(void)) {
    own.on_quit = on_quit;
    own.parent = getpid();
    sigemptyset(&own.taken);
    sigaddset(&own.taken, SIGCHLD);
    for (size_t i = 0; i < GFT_COUNT(passed_signals); i++) {
        const int number = passed_signals[i];
        struct sigaction present;
        sigaction(number, NULL, &present);
        if (number == SIGINT || number == SIGTERM || present.sa_handler != SIG_IGN) {
            sigaddset(&own.taken, number);
        }
    }
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &own.former_child_action);
    pthread_sigmask(SIG_BLOCK, &own.taken, &own.former_mask);
}

static void become_child(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != own.parent) {
        _exit(1);
    }
    os_on_interrupt(own.on_quit); // until the game has its own handler
    sigaction(SIGCHLD, &own.former_child_action, NULL);
    pthread_sigmask(SIG_SETMASK, &own.former_mask, NULL);
}

// The lifeline continues a parent that has stopped along with a child which is then killed.
int os_child_start(gft_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        gft_fail(error, "%s", strerror(errno));
        return -1;
    }
    (void)fflush(NULL);
    own.child = fork();
    if (own.child == 0) {
        close(ends[0]);
        become_child();
        return 0;
    }
    if (own.child < 0) {
        gft_fail(error, "%s", strerror(errno));
        close(ends[0]);
    } else {
        own.lifeline = ends[0];
        fcntl(own.lifeline, F_SETOWN, own.parent);
        fcntl(own.lifeline, F_SETSIG, SIGCONT);
        sigemptyset(&own.passed);
    }
    close(ends[1]);
    return own.child;
}

static void take_default_action(int number) {
    sigset_t only, former;
    sigemptyset(&only);
    sigaddset(&only, number);
    (void)signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, &former);
    pthread_kill(pthread_self(), number);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
}

static void follow_stop(int number) {
    if (atomic_exchange(&own.stops->child_follows, false)) {
        kill(own.child, SIGCONT); // this process has been continued since
        return;
    }
    own.stops->parent_follows = true;
    fcntl(own.lifeline, F_SETFL, O_ASYNC);
    if (proc_state_of(own.child) == 'T') {
        take_default_action(number);
    }
    fcntl(own.lifeline, F_SETFL, 0);
    own.stops->parent_follows = false;
}

void os_follow_parent(void) {
    if (proc_state_of(own.parent) != 'T') {
        return;
    }
    if (own.stops->parent_follows) {
        kill(own.parent, SIGCONT);
    } else {
        own.stops->child_follows = true;
        pthread_kill(pthread_self(), SIGSTOP); // so that this thread stops before it goes on
        own.stops->child_follows = false;
    }
}

// A terminal signals its whole foreground group, except when it hangs up.
static void pass_on(const siginfo_t *info) {
    const int number = info->si_signo;
    if (asks_to_quit(number)) {
        own.on_quit();
    }
    if (number != SIGCHLD && (info->si_code != SI_KERNEL || number == SIGHUP)) {
        sigaddset(&own.passed, number);
        kill(own.child, number);
    }
}

static os_ending ending_of(int status) {
    os_ending ending = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    if (ending.signal) {
        ending.is_wanted = asks_to_quit(ending.signal) || sigismember(&own.passed, ending.signal);
        (void)snprintf(ending.cause, sizeof ending.cause, "%s %d (%s)",
                       ending.signal == SIGKILL ? "SIGKILL, signal" : "signal", ending.signal,
                       strsignal(ending.signal));
    } else {
        (void)snprintf(ending.cause, sizeof ending.cause, "exit with status %d", ending.status);
    }
    return ending;
}

os_ending os_child_wait(bool (*is_stuck)(void)) {
    for (;;) {
        int status = 0;
        siginfo_t info;
        if (waitpid(own.child, &status, WNOHANG | WUNTRACED) != own.child) {
            if (sigtimedwait(&own.taken, &info, &(struct timespec){.tv_sec = 1}) > 0) {
                pass_on(&info);
            } else if (is_stuck()) {
                kill(own.child, SIGKILL);
            }
        } else if (WIFSTOPPED(status)) {
            follow_stop(WSTOPSIG(status));
        } else {
            close(own.lifeline);
            os_supervision_idle(0);
            return ending_of(status);
        }
    }
}

void os_supervision_idle(uint32_t milliseconds) {
    struct timespec span = {milliseconds / 1000, (long)(milliseconds % 1000 * OS_MILLISECOND)};
    for (int number; (number = sigtimedwait(&own.taken, NULL, &span)) > 0;) {
        span = (struct timespec){0};
        if (asks_to_quit(number)) {
            own.on_quit();
        } else if (number == SIGTSTP) {
            take_default_action(number);
        }
    }
}

int os_supervision_end(const os_ending *ending) {
    if (ending->signal) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); // the child's core is the one of interest
        take_default_action(ending->signal);
    }
    return ending->signal ? 128 + ending->signal : ending->status;
}
