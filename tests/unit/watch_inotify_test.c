// The watcher at the limits of inotify.
// Labels: only-linux
#include "watch_changes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool watches_exhausted;

// Stands in for the C library's, so that the limit can be reached without touching the system's.
GFT_EXPORT int inotify_add_watch(int fd, const char *name, uint32_t mask) {
    errno = ENOSPC;
    return watches_exhausted ? -1 : (int)syscall(SYS_inotify_add_watch, fd, name, mask);
}

TEST(a_change_lost_in_an_overflow_is_found_by_rescanning) {
    start_watching("file");
    char limit[32] = "";
    FILE *setting = fopen("/proc/sys/fs/inotify/max_queued_events", "r");
    REQUIRE(setting && fgets(limit, sizeof limit, setting) && fclose(setting) == 0);
    const int noise[] = {creat(sandbox_path("one"), 0666), creat(sandbox_path("two"), 0666)};
    for (long i = strtol(limit, NULL, 10) + 10; i > 0; i--) {
        REQUIRE(write(noise[i % 2], "x", 1) == 1); // in turn, or the system would merge the hints
    }
    close(noise[0]);
    close(noise[1]);
    sandbox_write("file", "after the flood");
    await_content("after the flood");
}

TEST(at_the_systems_limit_it_says_so_and_polls) {
    watches_exhausted = true;
    start_watching("file");
    gft_watch->folder(sandbox_path("src"));
    sandbox_write("file", "other");
    await_content("other");
    sandbox_write("src/a/new.c", "new");
    await_content("new");
    watches_exhausted = false;
    assert_int_equal(count_of(gft_test_log(), "found by polling"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_change_lost_in_an_overflow_is_found_by_rescanning),
        WITH_ENGINE(at_the_systems_limit_it_says_so_and_polls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(watch), state(changes), attach);
