// Resources following their files.
#include "resource_notes.h"

static gft_resource_change last_change;
static const note_data *replaced;
static bool replaced_was_readable;
static int verdicts;

GFT_LISTENER(note_change, gft_resource_change, change) {
    last_change = *change;
    replaced_was_readable = replaced && strcmp(replaced->text, "one") == 0;
    replaced = NULL;
}

TEST(a_save_changes_the_data_behind_the_same_handle) {
    sandbox_write("first/a.note", "one");
    start_notes(SET);
    gft_events->listen(&note_change);
    const note a = note_load("a.note");
    const uint32_t version = info_of(a).version;
    replaced = note_get(a);
    sandbox_write("first/a.note", "two");
    await_text(a, "two");
    assert_contains(gft_test_await_news("resource.reloaded"), "\"a.note\"");
    assert_int_not_equal(info_of(a).version, version);
    assert_true(gft_same(last_change.resource, a) && last_change.state == GFT_RESOURCE_READY);
    assert_true(replaced_was_readable);
}

TEST(a_reload_can_be_asked_for) {
    sandbox_write("first/a.note", "one");
    start_notes(SET);
    gft_resource->reload(gft_resource->load(NULL, "a.note"));
    assert_contains(gft_test_await_news("resource.reloaded"), "\"a.note\"");
    assert_int_equal(note_loads, 2);
}

TEST(a_broken_or_deleted_file_keeps_the_last_good_version) {
    sandbox_write("first/a.note", "good");
    start_notes(SET);
    const note a = note_load("a.note");
    const uint32_t version = info_of(a).version;
    sandbox_write("first/a.note", "broken");
    assert_contains(gft_test_await_news("resource.failed"), "it is broken");
    sandbox_remove("first/a.note");
    assert_contains(gft_test_await_news("resource.failed"), "no such file");
    assert_int_equal(info_of(a).state, GFT_RESOURCE_STALE);
    assert_int_equal(info_of(a).version, version);
    assert_string_equal(text_of(a), "good");
    sandbox_write("first/a.note", "mended");
    await_text(a, "mended");
    assert_int_equal(info_of(a).state, GFT_RESOURCE_READY);
    assert_null(info_of(a).error);
}

TEST(a_missing_file_loads_wherever_it_appears_and_its_users_stop_warning) {
    sandbox_write("first/deep/user.note", "warn warn use:new/a.note");
    start_notes(SET);
    const note user = note_load("deep/user.note");
    const gft_handle a = note_get(user)->other;
    assert_contains(info_of(user).warnings, "gap\ncannot load new/a.note: there is no such file");
    sandbox_write("second/new/a.note", "here");
    await_text(a, "here");
    assert_string_equal(info_of(user).warnings, "mind the gap");
    const note again = note_load("new/a.note");
    assert_true(gft_same(again, a));
}

TEST(a_change_reloads_exactly_what_read_the_file) {
    sandbox_write("first/reader.note", "read:part");
    sandbox_write("first/user.note", "use:reader.note");
    start_notes(SET);
    const gft_handle reader = note_get(note_load("user.note"))->other;
    assert_contains(info_of(reader).error, "cannot read part");
    sandbox_write("second/part", "one");
    await_text(reader, "read:part+one");
    const uint32_t version = info_of(reader).version;
    const note user = note_load("user.note");
    sandbox_write("first/part", "nearer");
    await_text(reader, "read:part+nearer");
    assert_int_not_equal(info_of(reader).version, version);
    assert_int_equal(info_of(user).version, 1);
}

TEST(a_dependency_that_an_edit_drops_is_freed) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "b");
    start_notes(SET);
    const note a = note_load("a.note");
    const gft_handle b = note_get(a)->other;
    sandbox_write("first/a.note", "alone");
    await_text(a, "alone");
    assert_int_equal(info_of(b).state, GFT_RESOURCE_MISSING);
}

TEST(a_cycle_made_by_an_edit_is_refused_until_either_file_breaks_it) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "b");
    start_notes(SET);
    const note a = note_load("a.note");
    const note b = note_load("b.note");
    sandbox_write("first/b.note", "use:a.note");
    await_text(b, "use:a.note");
    assert_contains(info_of(b).warnings, "b.note -> a.note -> b.note");
    sandbox_write("first/a.note", "alone");
    gft_test_until(gft_same(note_get(b)->other, a));
    assert_null(info_of(b).warnings);
}

TEST(an_embedded_file_changes_only_if_the_outer_one_loads) {
    sandbox_write("first/a.note", "embed:NOTE-1");
    start_notes(SET);
    const note a = note_load("a.note");
    const gft_handle inner = note_get(a)->other;
    assert_string_equal(info_of(inner).path, "a.note#inner");
    sandbox_write("first/a.note", "embed:NOTE-2 broken");
    assert_contains(gft_test_await_news("resource.failed"), "it is broken");
    assert_string_equal(text_of(inner), "NOTE-1");
    sandbox_write("first/a.note", "embed:NOTE-3");
    await_text(inner, "NOTE-3");
    assert_true(gft_same(note_get(a)->other, inner));
    sandbox_write("first/a.note", "embed:NOTE-broken");
    await_text(a, "embed:NOTE-broken");
    assert_int_equal(info_of(inner).state, GFT_RESOURCE_STALE);
    assert_string_equal(text_of(inner), "NOTE-3");
}

static bool refuse_rudeness(gft_handle resource, const void *data, gft_error *error) {
    (void)resource;
    verdicts++;
    return !strstr(((const note_data *)data)->text, "rude") || gft_fail(error, "too rude");
}

TEST(a_verifier_judges_what_came_before_it_and_every_save) {
    sandbox_write("first/polite.note", "polite");
    sandbox_write("first/rude.note", "rude");
    start_notes(SET);
    const note polite = note_load("polite.note");
    const note rude = note_load("rude.note");
    gft_resource->verifier(gft_type_of(note), "manners", refuse_rudeness);
    gft_test_step(2);
    assert_int_equal(verdicts, 2);
    assert_contains(gft_test_await_news("resource.failed"), "too rude");
    assert_string_equal(text_of(rude), "placeholder");

    sandbox_write("first/polite.note", "rude now");
    gft_test_until(info_of(polite).state == GFT_RESOURCE_STALE);
    assert_string_equal(text_of(polite), "polite");
    sandbox_write("first/rude.note", "sorry");
    await_text(rude, "sorry");
}

TEST(resources_live_through_swaps_of_the_modules_beneath_them) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "one");
    swap_prepare("resource");
    swap_prepare("memory");
    start_notes(SET);
    const note a = note_load("a.note");
    const note_data *data = note_get(a);
    swap_module("resource");
    swap_module("memory");
    assert_ptr_equal(note_get(a), data);
    assert_int_equal(note_loads, 2);
    const gft_handle b = data->other;
    sandbox_write("first/b.note", "two");
    await_text(b, "two");
    gft_resource->release(gft_handle_of(a));
    gft_test_step(1);
    assert_int_equal(info_of(b).state, GFT_RESOURCE_MISSING);
    assert_string_equal(text_of(b), "placeholder");
}

static void move(const char *from, const char *to) {
    sandbox_move(from, to);
}

#define await_path(handle, wanted) gft_test_until(strcmp(info_of(handle).path, wanted) == 0)

TEST(a_nearer_file_takes_over_and_gives_way_again) {
    sandbox_write("second/a.note", "far");
    start_notes(SET);
    const note a = note_load("a.note");
    sandbox_write("first/a.note", "near");
    await_text(a, "near");
    sandbox_remove("first/a.note");
    await_text(a, "far");
}

TEST(a_renamed_file_keeps_its_users_under_both_names) {
    sandbox_write("first/a.note", "read:part.txt");
    sandbox_write("first/part.txt", "one");
    start_notes(SET);
    const note a = note_load("a.note");
    move("first/a.note", "second/b.note");
    await_path(a, "b.note");
    assert_contains(gft_test_log(), "a.note has been renamed to b.note");
    move("first/part.txt", "first/piece.txt");
    gft_test_until(strstr(info_of(a).warnings, "part.txt has been renamed to piece.txt"));
    sandbox_write("first/piece.txt", "two");
    await_text(a, "read:part.txt+two");
    const note names[] = {note_load("a.note"), note_load("b.note")};
    assert_true(gft_same(names[0], a) && gft_same(names[1], a));
    assert_lacks(gft_test_log(), "Failed");

    sandbox_write("first/a.note", "another");
    assert_string_equal(note_get(note_load("a.note"))->text, "another");
    assert_string_equal(note_get(note_load("b.note"))->text, "read:part.txt+two");
}

TEST(a_renamed_folder_keeps_every_handle) {
    sandbox_write("first/old/a.note", "use:b.note");
    sandbox_write("first/old/b.note", "one");
    start_notes(SET);
    const note a = note_load("old/a.note");
    const gft_handle b = note_get(a)->other;
    move("first/old", "first/new");
    await_path(a, "new/a.note");
    await_path(b, "new/b.note");
    assert_true(gft_same(note_get(a)->other, b));
    sandbox_write("first/new/b.note", "two");
    await_text(b, "two");
    assert_lacks(gft_test_log(), "Failed");
}

static gft_platform_api plain_platform;
static int disk_calls; // that search folders
static int path_calls; // that ask about one path

typedef struct counted_visit {
    gft_entry_fn visit;
    void *context;
} counted_visit;

static void count_entry(const char *name, void *context) {
    const counted_visit *inner = context;
    disk_calls++;
    inner->visit(name, inner->context);
}

static bool count_listing(const char *path, gft_entry_fn visit, void *context) {
    return plain_platform.list_folder(path, count_entry, &(counted_visit){visit, context});
}

static uint64_t count_fingerprint(const char *path) {
    disk_calls++;
    return plain_platform.fingerprint(path);
}

static gft_entry_kind count_entry_kind(const char *path) {
    path_calls++;
    return plain_platform.entry_kind(path);
}

static bool count_real_path(gft_path *real, const char *path) {
    path_calls++;
    return plain_platform.real_path(real, path);
}

// All modules share the runtime's table, so the resource module calls these from now on.
static void count_disk_calls(void) {
    gft_platform_api *table = (gft_platform_api *)gft_platform;
    plain_platform = *table;
    table->list_folder = count_listing;
    table->fingerprint = count_fingerprint;
    table->entry_kind = count_entry_kind;
    table->real_path = count_real_path;
    disk_calls = path_calls = 0;
}

TEST(files_that_are_deleted_or_renamed_together_share_one_search) {
    enum { FILES = 400, GONE = 100 };
    note notes[FILES];
    for (int i = 0; i < FILES; i++) {
        sandbox_write(sandbox_format("first/%d.note", i), "text");
    }
    sandbox_write("second/.keep", "");
    engine_start_with(SET, (gft_options){.no_watch = true});
    add_note_loader();
    for (int i = 0; i < FILES; i++) {
        notes[i] = note_load(sandbox_format("%d.note", i));
    }
    gft_test_step(1);
    for (int i = 0; i < GONE; i++) {
        const char *name = sandbox_format("first/%d.note", i);
        sandbox_move(name, sandbox_format(i % 2 ? "second/new%d.note" : "trash%d", i));
        gft_post(gft_file_change, gft_names->intern(sandbox_path(name)), true);
    }
    count_disk_calls();
    gft_test_step(1);
    *(gft_platform_api *)gft_platform = plain_platform;
    for (int i = 0; i < GONE; i++) {
        assert_int_equal(info_of(notes[i]).state, i % 2 ? GFT_RESOURCE_READY : GFT_RESOURCE_STALE);
    }
    assert_in_range(disk_calls, FILES, 3 * FILES + 4 * GONE);
}

TEST(asking_again_for_a_resource_leaves_the_disk_alone) {
    sandbox_write("second/a.note", "one");
    sandbox_write("second/deep/user.note", "use:b.note");
    sandbox_write("second/b.note", "two");
    start_notes(SET);
    const char *const paths[] = {"a.note",         "./a.note", sandbox_path("second/a.note"),
                                 "deep/user.note", "b.note",   "B.note",
                                 "missing.note"};
    note first[GFT_COUNT(paths)];
    for (size_t i = 0; i < GFT_COUNT(paths); i++) {
        first[i] = note_load(paths[i]);
    }
    gft_test_step(1);
    count_disk_calls();
    size_t same = 0;
    for (size_t i = 0; i < GFT_COUNT(paths); i++) {
        const note loaded = note_load(paths[i]), requested = note_request(paths[i]);
        same += gft_same(loaded, first[i]) && gft_same(requested, first[i]);
    }
    *(gft_platform_api *)gft_platform = plain_platform;
    assert_int_equal(same, GFT_COUNT(paths));
    assert_int_equal(disk_calls + path_calls, 0);
    assert_int_equal(info_of(first[3]).references, 3);
}

// The resource was first loaded by a path that has nothing to do with the earlier folder.
TEST(a_path_that_was_asked_for_before_follows_a_nearer_file) {
    sandbox_write("second/a.note", "far");
    start_notes(SET);
    const note far_one = note_load(sandbox_path("second/a.note"));
    assert_true(gft_same(note_load("a.note"), far_one));
    sandbox_write("first/a.note", "near");
    gft_test_until(strcmp(note_get(note_load("a.note"))->text, "near") == 0);
    assert_string_equal(text_of(far_one), "far");
    sandbox_remove("first/a.note");
    gft_test_until(strcmp(note_get(note_load("a.note"))->text, "far") == 0);
}

TEST(a_path_that_was_asked_for_before_follows_an_edit_of_the_content_folders) {
    sandbox_write("second/a.note", "old");
    sandbox_write("third/a.note", "new");
    start_notes(SET);
    assert_string_equal(note_get(note_load("a.note"))->text, "old");
    sandbox_edit("graft.json", "second", "third");
    gft_test_until(strcmp(note_get(note_load("a.note"))->text, "new") == 0);
}

TEST(a_path_that_was_asked_for_before_loads_again_once_its_resource_is_freed) {
    sandbox_write("first/a.note", "one");
    start_notes(SET);
    gft_resource->release(gft_resource->load(gft_type_of(note), "a.note"));
    gft_test_step(1);
    assert_string_equal(note_get(note_load("a.note"))->text, "one");
    assert_int_equal(note_loads, 2);
}

TEST(a_file_whose_letter_case_is_changed_keeps_its_users) {
    sandbox_write("first/a.note", "one");
    start_notes(SET);
    const note a = note_load("a.note");
    sandbox_remove("first/a.note");
    sandbox_write("first/A.note", "two");
    await_text(a, "two");
}

TEST(a_save_by_rename_is_just_a_save_however_slow) {
    sandbox_write("first/a.note", "one");
    start_notes(SET);
    const note a = note_load("a.note");
    move("first/a.note", "first/a.note~");
    gft_test_await_news("resource.failed");
    sandbox_write("first/.a.note.swp", "two");
    move("first/.a.note.swp", "first/a.note");
    await_text(a, "two");
    assert_lacks(gft_test_log(), "renamed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_save_changes_the_data_behind_the_same_handle),
        WITH_ENGINE(a_reload_can_be_asked_for),
        WITH_ENGINE(a_broken_or_deleted_file_keeps_the_last_good_version),
        WITH_ENGINE(a_missing_file_loads_wherever_it_appears_and_its_users_stop_warning),
        WITH_ENGINE(a_change_reloads_exactly_what_read_the_file),
        WITH_ENGINE(a_dependency_that_an_edit_drops_is_freed),
        WITH_ENGINE(a_cycle_made_by_an_edit_is_refused_until_either_file_breaks_it),
        WITH_ENGINE(an_embedded_file_changes_only_if_the_outer_one_loads),
        WITH_ENGINE(a_verifier_judges_what_came_before_it_and_every_save),
        WITH_ENGINE(resources_live_through_swaps_of_the_modules_beneath_them),
        WITH_ENGINE(a_nearer_file_takes_over_and_gives_way_again),
        WITH_ENGINE(a_renamed_file_keeps_its_users_under_both_names),
        WITH_ENGINE(a_renamed_folder_keeps_every_handle),
        WITH_ENGINE(a_save_by_rename_is_just_a_save_however_slow),
        WITH_ENGINE(files_that_are_deleted_or_renamed_together_share_one_search),
        WITH_ENGINE(asking_again_for_a_resource_leaves_the_disk_alone),
        WITH_ENGINE(a_path_that_was_asked_for_before_follows_a_nearer_file),
        WITH_ENGINE(a_path_that_was_asked_for_before_follows_an_edit_of_the_content_folders),
        WITH_ENGINE(a_path_that_was_asked_for_before_loads_again_once_its_resource_is_freed),
        WITH_ENGINE(a_file_whose_letter_case_is_changed_keeps_its_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(events), uses(platform));
