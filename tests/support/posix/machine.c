// The tests' system, on POSIX.
#include "support/machine.h"

#include <elf.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 80 };

const char *machine_memory_folder(void) {
    static const char folder[] = "/dev/shm";
    struct statvfs disk;
    const bool serves = access(folder, W_OK) == 0 && statvfs(folder, &disk) == 0 &&
                        !(disk.f_flag & ST_NOEXEC) &&
                        (uint64_t)disk.f_bavail * disk.f_frsize >= (uint64_t)1 << 30;
    return serves ? folder : NULL;
}

// Each start of the engine copies its libraries, and a whole run of the tests starts it thousands
// of times. So TMPDIR is moved into memory, while the sandboxes stay on the file system that users
// have.
void machine_make_sandbox(gft_path *out) {
    static gft_path pattern;
    if (!pattern.text[0]) {
        const char *temporary = getenv("TMPDIR");
        REQUIRE(gft_path_join(&pattern, temporary ? temporary : "/tmp", "graft test-XXXXXX"));
    }
    if (machine_memory_folder()) {
        machine_set_variable("TMPDIR", machine_memory_folder());
    }
    gft_path made = pattern;
    REQUIRE(mkdtemp(made.text) && realpath(made.text, out->text));
}

FILE *machine_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

void machine_make_folder(const char *path) {
    (void)mkdir(path, 0777); // what is then put in it reports a folder that could not be made
}

bool machine_move(const char *from, const char *to) {
    return rename(from, to) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool machine_remove(const char *path) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

bool machine_link(const char *target, const char *path) {
    REQUIRE(symlink(target, path) == 0);
    return true;
}

const char *machine_open_funnel(const char *path) {
    return path;
}

void machine_close_funnel(void) {
}

void machine_set_file_time(const char *path, int64_t time) {
    REQUIRE(utimensat(AT_FDCWD, path, (struct timespec[]){{time, 0}, {time, 0}}, 0) == 0);
}

void machine_set_variable(const char *name, const char *value) {
    REQUIRE((value ? setenv(name, value, 1) : unsetenv(name)) == 0);
}

bool machine_page_is_resident(void *page) {
    unsigned char resident = 0;
    return mincore(page, 1, &resident) == 0 && (resident & 1);
}

// An emulator keeps such limits from applying to itself.
bool machine_refuse_memory(bool refuse) {
    static struct rlimit usual;
    if (refuse) {
        REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
    }
    return !TEST_EMULATOR[0] &&
           setrlimit(RLIMIT_AS, refuse ? &(struct rlimit){0, usual.rlim_max} : &usual) == 0;
}

void machine_nap(int milliseconds) {
    poll(NULL, 0, milliseconds);
}

// In a build for another processor, the build's own programs need the emulator too.
int machine_start(const char *const *arguments, const char *folder, const char *out_path,
                  const char *err_path) {
    const char *all[MAX_ARGUMENTS] = {TEST_EMULATOR};
    int count = TEST_EMULATOR[0] && gft_path_below(TEST_BINARY_DIR, arguments[0]) ? 1 : 0;
    for (; *arguments; arguments++) {
        REQUIRE(count + 1 < MAX_ARGUMENTS);
        all[count++] = *arguments;
    }
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, out_path, O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_addopen(&actions, 2, err_path, O_WRONLY | O_CREAT, 0666);
    const int failure = posix_spawnp(&child, all[0], &actions, NULL, (char *const *)all, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        FAIL("cannot start %s: %s", all[0], strerror(failure));
    }
    return child;
}

bool machine_has_ended(int child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

int machine_fork(void) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    return child;
}

int machine_wait(int child) {
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void machine_interrupt(int child) {
    REQUIRE(kill(child, SIGINT) == 0);
}

void machine_terminate(int child) {
    REQUIRE(kill(child, SIGTERM) == 0);
}

void machine_kill(int child) {
    kill(child, SIGKILL);
}

void machine_kill_stranger(int id) {
    REQUIRE(kill(id, SIGKILL) == 0);
}

// Where nothing reaps an orphan, it stays as a zombie.
void machine_await_stranger(int id) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/stat", id);
    for (int looks = 0;; looks++) {
        char text[256] = "";
        FILE *file = fopen(path, "r");
        const bool runs = file && fgets(text, sizeof text, file) && !strstr(text, ") Z");
        if (file) {
            (void)fclose(file);
        }
        if (!runs) {
            return;
        }
        REQUIRE(looks < 60000);
        machine_nap(2);
    }
}

void machine_make_foreign(uint8_t *image) {
    image[offsetof(Elf64_Ehdr, e_machine)] = EM_RISCV;
}

// The page in which some relocations or some code begin.
bool machine_unwrite(uint8_t *image, int part) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *s = sections; s < sections + header->e_shnum; s++) {
        if ((s->sh_type == SHT_RELA || s->sh_flags & SHF_EXECINSTR) && part-- == 0) {
            memset(image + s->sh_offset, 0, 4096);
            return true;
        }
    }
    return false;
}
