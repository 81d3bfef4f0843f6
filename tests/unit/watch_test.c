// The watcher, against the many ways in which files get saved.
#include "support/engine.h"

#include <graft/graft.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

GFT_STATE(Changes, changes, (array(gft_file_change), list), (text(64), last_content));

static bool watches_exhausted;

// Stands in for the C library's, so that the limit can be reached without touching the system's.
GFT_EXPORT int inotify_add_watch(int fd, const char *name, uint32_t mask) {
    errno = ENOSPC;
    return watches_exhausted ? -1 : (int)syscall(SYS_inotify_add_watch, fd, name, mask);
}

GFT_LISTENER(on_change, gft_file_change, change) {
    REQUIRE(gft_array_push(&changes->list, *change));
    (void)snprintf(changes->last_content, sizeof changes->last_content, "%s",
                   sandbox_read(change->path.text));
}

static void attach(void) {
    gft_events->listen(&on_change);
}

static void watch(const char *name) {
    gft_file file;
    if (gft_watch->read_file(sandbox_path(name), (gft_allocator){0}, &file, NULL)) {
        gft_file_free(&file);
    }
}

static void start_watching(const char *name) {
    sandbox_write(name, "first");
    engine_start("{}");
    watch(name);
}

static int changes_of(const char *name) {
    const gft_name path = gft_names->find(sandbox_path(name));
    int count = 0;
    for (uint32_t i = 0; i < changes->list.count; i++) {
        count += changes->list.items[i].path.text == path.text;
    }
    return count;
}

static void await_content(const char *content) {
    engine_step_until(strcmp(changes->last_content, content) == 0);
}

// A deletion takes the slowest way through the watcher, so all that was to be said of earlier
// changes has been said when it is reported.
static void drain(void) {
    const char *marker = sandbox_path(sandbox_format(".marker%u", changes->list.count));
    sandbox_write(marker, "here");
    watch(marker);
    sandbox_remove(marker);
    engine_step_until(changes_of(marker) == 1);
}

static void move(const char *from, const char *to) {
    REQUIRE(rename(sandbox_path(from), sandbox_path(to)) == 0);
}

TEST(each_way_of_saving_is_one_change) {
    start_watching("a/file");
    sandbox_write("a/file", "in place");
    await_content("in place");
    sandbox_write("a/file.new", "renamed");
    move("a/file.new", "a/file");
    await_content("renamed");
    sandbox_remove("a/file");
    sandbox_write("a/file", "recreated");
    await_content("recreated");
    drain();
    assert_int_equal(changes_of("a/file"), 3);
}

TEST(a_save_with_the_same_size_and_an_older_time_is_seen) {
    start_watching("file");
    struct stat before;
    REQUIRE(stat(sandbox_path("file"), &before) == 0);
    const struct timespec times[][2] = {{before.st_atim, before.st_mtim}, {{1000, 0}, {1000, 0}}};
    for (int i = 0; i < 2; i++) {
        sandbox_write("file", i ? "older" : "equal");
        REQUIRE(utimensat(AT_FDCWD, sandbox_path("file"), times[i], 0) == 0);
        await_content(i ? "older" : "equal");
    }
}

TEST(a_burst_of_saves_settles_on_the_last) {
    start_watching("file");
    for (int i = 0; i < 300; i++) {
        sandbox_write("file", sandbox_format("%05d", i));
        engine_step(i % 3 == 0);
    }
    await_content("00299");
}

TEST(a_file_is_left_alone_while_its_writer_pauses) {
    start_watching("file");
    sandbox_remove("file");
    const int writer = creat(sandbox_path("file"), 0666);
    drain();
    REQUIRE(write(writer, "whole", 5) == 5 && close(writer) == 0);
    await_content("whole");
    assert_int_equal(changes_of("file"), 1);
}

TEST(saving_the_same_content_is_no_change) {
    start_watching("file");
    sandbox_write("file", "first");
    drain();
    assert_int_equal(changes_of("file"), 0);
}

TEST(a_file_is_followed_through_absence_into_folders_that_do_not_exist_yet) {
    start_watching("a/file");
    watch("x/y/z/late");
    sandbox_remove("a");
    engine_step_until(changes_of("a/file") == 1);
    assert_true(changes->list.items[0].missing);
    sandbox_write("a/file", "back");
    await_content("back");
    sandbox_write("x/y/z/late", "late");
    await_content("late");
}

TEST(a_folder_that_is_replaced_whole_is_still_watched) {
    start_watching("a/b/file");
    sandbox_write("new/b/file", "replaced");
    move("a", "old");
    move("new", "a");
    await_content("replaced");
    sandbox_write("old/b/file", "not this one");
    sandbox_write("a/b/file", "and edited");
    await_content("and edited");
}

TEST(a_link_is_followed_to_its_target_and_to_a_new_one) {
    sandbox_write("far/one", "one");
    sandbox_write("farther/two", "two");
    REQUIRE(symlink("far/one", sandbox_path("link")) == 0);
    engine_start("{}");
    watch("link");
    sandbox_write("far/one", "one edited");
    await_content("one edited");
    REQUIRE(symlink("farther/two", sandbox_path("relink")) == 0);
    move("relink", "link");
    await_content("two");
    sandbox_write("farther/two", "two edited");
    await_content("two edited");
}

TEST(a_tree_reports_new_nested_files_but_no_scratch_files) {
    sandbox_write("src/old.c", "old");
    sandbox_write("src/build/CMakeFiles/x", "");
    REQUIRE(symlink(".", sandbox_path("src/loop")) == 0);
    engine_start("{}");
    gft_watch->folder(sandbox_path("src"));
    const char *const ignored[] = {".old.c.swp", "old.c~",     "#old.c#",     "4913",
                                   "old.c.tmp",  ".git/index", "build/game.o"};
    for (size_t i = 0; i < GFT_COUNT(ignored); i++) {
        sandbox_write(sandbox_format("src/%s", ignored[i]), "scratch");
    }
    sandbox_write("src/a/b/c/new.h", "nested");
    await_content("nested");
    sandbox_write("src/a/b/c/newer.h", "beside it");
    await_content("beside it");
    drain();
    assert_int_equal(changes->list.count, 3);

    gft_watch->forget(sandbox_path("src"));
    sandbox_write("src/old.c", "unwatched");
    drain();
    assert_int_equal(changes_of("src/old.c"), 0);
}

TEST(thousands_of_files_changed_at_once_are_each_reported_once) {
    enum { FILES = 3000 };
    for (int i = 0; i < FILES; i++) {
        sandbox_write(sandbox_format("src/%d/%d.c", i % 50, i), "old");
    }
    engine_start("{}");
    gft_watch->folder(sandbox_path("src"));
    for (int i = 0; i < FILES; i++) {
        sandbox_remove(sandbox_format("src/%d/%d.c", i % 50, i));
        sandbox_write(sandbox_format("src/%d/%d.c", i % 50, i), "new");
    }
    engine_step_until(changes->list.count >= FILES);
    drain();
    assert_int_equal(changes->list.count, FILES + 1);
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
    assert_int_equal(count_of(engine_log(), "found by polling"), 1);
}

TEST(a_second_reader_does_not_hide_a_change_from_the_first) {
    start_watching("file");
    sandbox_write("file", "changed");
    watch("file");
    await_content("changed");
    gft_watch->forget(sandbox_path("file"));
    sandbox_write("file", "still watched");
    await_content("still watched");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_way_of_saving_is_one_change),
        WITH_ENGINE(a_save_with_the_same_size_and_an_older_time_is_seen),
        WITH_ENGINE(a_burst_of_saves_settles_on_the_last),
        WITH_ENGINE(a_file_is_left_alone_while_its_writer_pauses),
        WITH_ENGINE(saving_the_same_content_is_no_change),
        WITH_ENGINE(a_file_is_followed_through_absence_into_folders_that_do_not_exist_yet),
        WITH_ENGINE(a_folder_that_is_replaced_whole_is_still_watched),
        WITH_ENGINE(a_link_is_followed_to_its_target_and_to_a_new_one),
        WITH_ENGINE(a_tree_reports_new_nested_files_but_no_scratch_files),
        WITH_ENGINE(thousands_of_files_changed_at_once_are_each_reported_once),
        WITH_ENGINE(a_change_lost_in_an_overflow_is_found_by_rescanning),
        WITH_ENGINE(at_the_systems_limit_it_says_so_and_polls),
        WITH_ENGINE(a_second_reader_does_not_hide_a_change_from_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(watch), state(changes), attach);
