// The watcher, against the many ways in which files get saved.
// Labels: arm64
#include "watch_changes.h"

TEST(each_way_of_saving_is_one_change) {
    start_watching("a/file");
    sandbox_write("a/file", "in place");
    await_content("in place");
    sandbox_write("a/file.new", "renamed");
    sandbox_move("a/file.new", "a/file");
    await_content("renamed");
    sandbox_remove("a/file");
    sandbox_write("a/file", "recreated");
    await_content("recreated");
    drain();
    assert_int_equal(changes_of("a/file"), 3);
}

TEST(a_save_with_the_same_size_and_an_older_time_is_seen) {
    sandbox_write("file", "first");
    machine_set_file_time(sandbox_path("file"), 2000);
    engine_start("{}");
    watch("file");
    for (int i = 0; i < 2; i++) {
        sandbox_write("file", i ? "older" : "equal");
        machine_set_file_time(sandbox_path("file"), i ? 1000 : 2000);
        await_content(i ? "older" : "equal");
    }
}

TEST(a_burst_of_saves_settles_on_the_last) {
    start_watching("file");
    for (int i = 0; i < 300; i++) {
        sandbox_write("file", sandbox_format("%05d", i));
        gft_test_step(i % 3 == 0);
    }
    await_content("00299");
}

TEST(a_file_is_left_alone_while_its_writer_pauses) {
    start_watching("file");
    sandbox_remove("file");
    FILE *writer = machine_open(sandbox_path("file"), "wb");
    REQUIRE(writer);
    drain();
    REQUIRE(fputs("whole", writer) >= 0 && fclose(writer) == 0);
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
    gft_test_until(changes_of("a/file") == 1);
    assert_true(changes->list.items[0].missing);
    sandbox_write("a/file", "back");
    await_content("back");
    sandbox_write("x/y/z/late", "late");
    await_content("late");
}

TEST(a_folder_that_is_replaced_whole_is_still_watched) {
    start_watching("a/b/file");
    sandbox_write("new/b/file", "replaced");
    sandbox_move("a", "old");
    sandbox_move("new", "a");
    await_content("replaced");
    sandbox_write("old/b/file", "not this one");
    sandbox_write("a/b/file", "and edited");
    await_content("and edited");
}

TEST(a_link_is_followed_to_its_target_and_to_a_new_one) {
    sandbox_write("far/one", "one");
    sandbox_write("farther/two", "two");
    if (!machine_link("far/one", sandbox_path("link"))) {
        skip();
    }
    engine_start("{}");
    watch("link");
    sandbox_write("far/one", "one edited");
    await_content("one edited");
    REQUIRE(machine_link("farther/two", sandbox_path("relink")));
    sandbox_move("relink", "link");
    await_content("two");
    sandbox_write("farther/two", "two edited");
    await_content("two edited");
}

TEST(a_tree_reports_new_nested_files_but_no_scratch_files) {
    sandbox_write("src/old.c", "old");
    sandbox_write("src/build/CMakeFiles/x", "");
    machine_link(".", sandbox_path("src/loop"));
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
    gft_test_until(changes->list.count >= FILES);
    drain();
    assert_int_equal(changes->list.count, FILES + 1);
}

TEST(polling_finds_changes_and_new_files) {
    sandbox_write("file", "first");
    engine_start_with("{}", (gft_options){.poll = true});
    watch("file");
    gft_watch->folder(sandbox_path("src"));
    sandbox_write("file", "other");
    await_content("other");
    sandbox_write("src/a/new.c", "new");
    await_content("new");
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
        WITH_ENGINE(polling_finds_changes_and_new_files),
        WITH_ENGINE(a_second_reader_does_not_hide_a_change_from_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(watch), state(changes), attach);
