// Finding, loading, sharing and freeing resources.
#include "resource_notes.h"

GFT_RESOURCE(memo, note_data);
GFT_STRUCT(letter, (note, body));
GFT_STRUCT(tenant_holdings, (gft_allocator, allocator), (gft_handle, resource));

static int resource_count(void) {
    int count = 0;
    for (gft_handle at = gft_resource->next((gft_handle){0}); !gft_is_null(at);
         at = gft_resource->next(at)) {
        count++;
    }
    return count;
}

TEST(one_file_is_one_resource_however_it_is_spelt) {
    sandbox_write("second/deep/a.note", "hello");
    start_notes(SET);
    const note a = note_load("deep/a.note");
    const note others[] = {note_load("./deep/../deep\\a.note"),
                           note_load(sandbox_path("second/deep/a.note"))};
    const gft_handle untyped = gft_resource->load(NULL, "deep/a.note");
    assert_true(gft_same(a, others[0]) && gft_same(a, others[1]) && gft_same(a, untyped));
    assert_string_equal(text_of(a), "hello");
    assert_string_equal(info_of(a).path, "deep/a.note");
    assert_int_equal(info_of(a).state, GFT_RESOURCE_READY);
    assert_int_equal(info_of(a).references, 4);
    assert_int_equal(note_loads, 1);
}

TEST(a_path_is_looked_for_beside_its_file_and_then_in_each_content_folder) {
    sandbox_write("second/deep/a.note", "read:x read:y read:z");
    sandbox_write("second/deep/x", "beside");
    sandbox_write("first/x", "wrong");
    sandbox_write("first/y", "first");
    sandbox_write("second/y", "wrong");
    sandbox_write("second/z", "second");
    start_notes(SET);
    assert_contains(note_get(note_load("deep/a.note"))->text, "+beside+first+second");
}

TEST(first_bytes_choose_the_loader_before_the_longest_extension_does) {
    sandbox_write("first/plain.MEMO", "x");
    sandbox_write("first/a.long.memo", "x");
    sandbox_write("first/signed.long.memo", "NOTE");
    start_notes(SET);
    gft_resource->loader(&(gft_loader){
        .name = "memos", .type = gft_type_of(memo), .extensions = ".long.memo", .load = load_note});
    const char *const cases[][2] = {
        {"plain.MEMO", "note"}, {"a.long.memo", "memo"}, {"signed.long.memo", "note"}};
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const gft_resource_info info = gft_resource->info(gft_resource->load(NULL, cases[i][0]));
        REQUIRE(info.type);
        assert_string_equal(info.type->name, cases[i][1]);
    }
    const memo wrong = memo_load("plain.MEMO");
    assert_contains(info_of(wrong).error, "it holds a note, but a memo is wanted here: .long.memo");
}

TEST(a_failure_leaves_the_placeholder_and_is_reported_once) {
    sandbox_write("first/a.note", "broken");
    sandbox_write("first/b.xyz", "?");
    sandbox_write("first/c.note", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
    start_notes(SET);
    const note a = note_load("a.note");
    note_load("a.note");
    assert_contains(gft_test_await_news("resource.failed"), "it is broken");
    gft_test_step(3);
    assert_int_equal(count_of(gft_test_log(), "Failed"), 1);
    assert_contains(gft_test_log(),
                    "[resource] error: Failed to load a.note, loader=notes, reason=it is broken\n");
    assert_int_equal(info_of(a).state, GFT_RESOURCE_FAILED);
    assert_string_equal(text_of(a), "placeholder");
    assert_string_equal(note_get((note){0})->text, "placeholder");
    assert_null(memo_get((memo){0}));
    note_load("b.xyz");
    note_load("c.note");
    note_load("d.note");
    assert_contains(gft_test_log(), "the known ones are .note .memo");
    assert_contains(gft_test_log(), "Git LFS pointer");
    assert_contains(gft_test_log(),
                    sandbox_format("looked for %s and %s", sandbox_path("first/d.note"),
                                   sandbox_path("second/d.note")));
}

TEST(what_nothing_holds_goes_when_the_frame_ends) {
    sandbox_write("first/a.note", "use:shared.note use:own.note");
    sandbox_write("first/own.note", "embed:NOTE");
    sandbox_write("first/shared.note", "shared");
    start_notes(SET);
    const note a = note_load("a.note");
    const note shared = note_load("shared.note");
    gft_resource->retain(gft_handle_of(a));
    gft_resource->release(gft_handle_of(a));
    gft_test_step(1);
    assert_int_equal(resource_count(), 4);
    const note_data *data = note_get(a);
    gft_resource->release(gft_handle_of(a));
    assert_contains(data->text, "use:own.note");
    gft_test_step(1);
    assert_int_equal(resource_count(), 1);
    assert_int_equal(info_of(a).state, GFT_RESOURCE_MISSING);
    assert_string_equal(text_of(a), "placeholder");
    assert_int_equal(info_of(shared).references, 1);
}

TEST(a_module_cannot_release_what_another_holds) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "b");
    start_notes(SET);
    const gft_handle b = note_get(note_load("a.note"))->other;
    gft_resource->release(b);
    gft_test_step(1);
    assert_string_equal(text_of(b), "b");
    assert_contains(gft_test_log(), "\"test\" released b.note, which it does not hold");
}

static gft_handle tenants_note;

GFT_LISTENER(note_holdings, tenant_holdings, holdings) {
    tenants_note = holdings->resource;
}

TEST(a_module_takes_its_references_with_it_but_not_the_data) {
    sandbox_write("first/tenant.note", "lease");
    sandbox_install("tenant", 1);
    engine_start("{'modules': ['memory', 'resource', 'tenant'], 'content': ['first']}");
    add_note_loader();
    gft_events->listen(&note_holdings);
    gft_test_until(info_of(tenants_note).references == 1);
    gft_resource->retain(tenants_note);
    sandbox_edit("graft.json", ", \"tenant\"", "");
    gft_test_until(info_of(tenants_note).references == 1);
    gft_test_step(2);
    assert_string_equal(text_of(tenants_note), "lease");
}

TEST(a_cycle_is_refused_and_named_and_leaks_nothing) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "use:c.note");
    sandbox_write("first/c.note", "use:a.note use:c.note");
    start_notes(SET);
    const note a = note_load("a.note");
    assert_contains(gft_test_log(), "in a cycle: c.note -> a.note -> b.note -> c.note\n");
    assert_contains(gft_test_log(), "in a cycle: c.note -> c.note\n");
    gft_resource->release(gft_handle_of(a));
    gft_test_step(1);
    assert_int_equal(resource_count(), 0);
}

TEST(nesting_has_a_limit) {
    for (int i = 0; i < 40; i++) {
        sandbox_write(sandbox_format("first/%d.note", i), sandbox_format("use:%d.note", i + 1));
    }
    start_notes(SET);
    note_load("0.note");
    assert_contains(gft_test_log(),
                    "32.note, loader=notes, reason=resources are nested more than 32");
}

TEST(paths_that_leave_the_content_folders_are_refused) {
    sandbox_write("outside.note", "outside");
    sandbox_write("first/climbs.note", "read:../outside.note");
    sandbox_write("first/absolute.note", "use:/outside.note");
    const bool linked = machine_link(sandbox_path("outside.note"), sandbox_path("first/link.note"));
    start_notes(SET);
    const note climbs = note_load("climbs.note");
    const note absolute = note_load("absolute.note");
    assert_contains(info_of(climbs).error, "\"../outside.note\" leaves the content folders");
    assert_contains(info_of(absolute).warnings, "\"/outside.note\" leaves the content folders");
    assert_true(gft_is_null(note_load("../outside.note")));
    assert_true(gft_is_null(note_load("")));
    if (linked) {
        assert_string_equal(note_get(note_load("link.note"))->text, "outside");
    }
}

TEST(a_file_named_by_code_may_refer_within_its_own_folder) {
    sandbox_write("art/model/a.note", "use:parts/b.note");
    sandbox_write("art/model/parts/b.note", "read:../x");
    sandbox_write("art/model/x", "near");
    sandbox_write("art/model/far.note", "read:../textures/x");
    sandbox_write("art/textures/x", "far");
    start_notes(SET);
    const gft_handle b = note_get(note_load(sandbox_path("art/model/a.note")))->other;
    const note far = note_load(sandbox_path("art/model/far.note"));
    assert_contains(text_of(b), "+near");
    assert_string_equal(info_of(b).path, sandbox_path("art/model/parts/b.note"));
    assert_contains(info_of(far).error, "leaves the content folders");
    gft_test_stop();

    start_notes("{'modules': ['memory', 'resource'],"
                " 'settings': {'resource': {'follow_outside': true}}}");
    assert_contains(note_get(note_load(sandbox_path("art/model/far.note")))->text, "+far");
}

TEST(a_load_before_the_first_frame_waits_for_its_loader) {
    sandbox_write("first/a.note", "late");
    sandbox_write("first/b.xyz", "never");
    engine_start("{'modules': ['memory', 'resource'], 'content': ['first']}");
    const note a = note_load("a.note");
    const gft_handle b = gft_resource->load(NULL, "b.xyz");
    assert_int_equal(info_of(a).state, GFT_RESOURCE_LOADING);
    add_note_loader();
    assert_string_equal(text_of(a), "late");
    assert_int_equal(info_of(b).state, GFT_RESOURCE_LOADING);
    assert_lacks(gft_test_log(), "Failed");
    gft_test_step(1);
    assert_int_equal(info_of(b).state, GFT_RESOURCE_FAILED);

    add_note_loader();
    assert_int_equal(count_of(gft_test_log(), "Failed to load b.xyz"), 1);
    gft_resource->loader(&(gft_loader){
        .name = "xyz", .type = gft_type_of(note), .extensions = ".xyz", .load = load_note});
    assert_string_equal(text_of(b), "never");
}

static bool read_letter(const char *json, gft_handle holder, letter *value, gft_error *error) {
    gft_json_document *document = gft_json->parse(gft_bytes_of(json), "letter.json", error);
    const gft_json_reader reader = {.document = document, .holder = holder};
    const bool read =
        gft_json->read(&reader, gft_json->root(document), gft_type_of(letter), value, error);
    gft_json->close(document);
    return read;
}

TEST(in_json_a_handle_is_its_path) {
    sandbox_write("first/deep/holder.note", "holder");
    sandbox_write("first/deep/a.note", "beside");
    sandbox_write("first/a.note", "top");
    start_notes(SET);
    const gft_handle holder = gft_resource->load(NULL, "deep/holder.note");
    letter held = {0};
    letter ours = {0};
    gft_error error;
    REQUIRE(read_letter("{\"body\": \"a.note\"}", holder, &held, &error));
    REQUIRE(read_letter("{\"body\": \"a.note\"}", (gft_handle){0}, &ours, &error));
    assert_string_equal(text_of(held.body), "beside");

    gft_json_writer *writer = gft_json->open_writer(sandbox_path("out.json"), &error);
    gft_json->write(writer, NULL, gft_type_of(letter), &held);
    REQUIRE(gft_json->finish(writer, &error));
    assert_contains(sandbox_read("out.json"), "\"deep/a.note\"");

    gft_resource->release(holder);
    gft_test_step(1);
    assert_int_equal(info_of(held.body).state, GFT_RESOURCE_MISSING);
    assert_string_equal(text_of(ours.body), "top");
    assert_false(read_letter("{\"body\": \"../x.note\"}", (gft_handle){0}, &ours, &error));
    assert_contains(error.message, "letter.json:1:");
    assert_contains(error.message, "leaves the content folders");
}

TEST(links_and_the_wrong_letter_case_lead_to_the_same_resource) {
    sandbox_write("second/Deep/Caf\u00e9.note", "hello");
    if (!machine_link(sandbox_path("second/Deep"), sandbox_path("second/link"))) {
        skip();
    }
    start_notes(SET);
    const note a = note_load("deep/CAF\u00c9.NOTE");
    assert_contains(info_of(a).warnings, "wrong letter case; the file is Deep/Caf\u00e9.note");
    const note others[] = {note_load("Deep/Caf\u00e9.note"), note_load("link/Caf\u00e9.note"),
                           note_load("DEEP/caf\u00e9.note"), note_load("DEEP/caf\u00e9.note")};
    for (size_t i = 0; i < GFT_COUNT(others); i++) {
        assert_true(gft_same(a, others[i]));
    }
    assert_int_equal(count_of(gft_test_log(), "wrong letter case"), 2);
    assert_int_equal(note_loads, 1);
    sandbox_write("second/Deep/Caf\u00e9.note", "again");
    await_text(a, "again");
}

TEST(files_that_differ_only_in_case_stay_two) {
    if (TEST_ON_WINDOWS) {
        skip(); // where there are no such files
    }
    sandbox_write("first/ab.note", "lower");
    sandbox_write("first/AB.note", "upper");
    start_notes(SET);
    assert_string_equal(note_get(note_load("ab.note"))->text, "lower");
    assert_string_equal(note_get(note_load("AB.note"))->text, "upper");
    const note either = note_load("Ab.note");
    assert_contains(info_of(either).error, "ab.note, which differ only in letter case");
}

static bool make_note(gft_load *load) {
    note_data *data = gft_new(load->allocator, note_data, 1);
    REQUIRE(data);
    (void)snprintf(data->text, sizeof data->text, "made of %s", load->bytes.data);
    load->data = data;
    return true;
}

TEST(resources_are_made_from_memory_and_made_again_behind_the_same_handle) {
    sandbox_write("first/b.note", "b");
    start_notes(SET_WITH(""));
    const gft_handle file = gft_resource->create(NULL, "a.note", gft_bytes_of("use:b.note"), NULL);
    assert_string_equal(text_of(note_get(gft_handle_as(note, file))->other), "b");
    assert_string_equal(info_of(file).path, "memory:a.note");
    gft_resource->create(NULL, "a.note", gft_bytes_of("broken"), NULL);
    assert_int_equal(info_of(file).state, GFT_RESOURCE_STALE);

    const note early = note_load("memory:mine");
    assert_contains(info_of(early).error, "no module has created it");
    const gft_handle made =
        gft_resource->create(gft_type_of(note), "mine", gft_bytes_of("air"), make_note);
    assert_true(gft_same(made, early));
    assert_string_equal(text_of(early), "made of air");
    gft_resource->release(made);
    gft_resource->release(made);
    gft_test_step(1);
    assert_int_equal(info_of(made).state, GFT_RESOURCE_MISSING);
}

static note load_and_let_go(const char *path) {
    const note loaded = note_load(path);
    gft_resource->release(gft_handle_of(loaded));
    gft_test_step(1);
    return loaded;
}

TEST(unused_resources_stay_within_the_budget_and_the_oldest_go_first) {
    sandbox_write("first/a.note", "large");
    sandbox_write("first/b.note", "use:inner.note");
    sandbox_write("first/inner.note", "large");
    sandbox_write("first/c.note", "large");
    start_notes(SET_WITH("'cache_bytes': 2500000"));
    const note a = load_and_let_go("a.note");
    const note b = load_and_let_go("b.note");
    const gft_handle inner = note_get(b)->other;
    const note again = load_and_let_go("a.note");
    assert_true(gft_same(a, again) && note_loads == 3);
    const note c = load_and_let_go("c.note");
    assert_int_equal(info_of(b).state, GFT_RESOURCE_MISSING);
    assert_int_equal(info_of(inner).state, GFT_RESOURCE_MISSING);
    assert_int_equal(resource_count(), 2);
    assert_in_range(gft_resource->progress().cached_bytes, 2 << 20, 2500000);

    sandbox_write("first/a.note", "broken");
    gft_test_until(info_of(a).state == GFT_RESOURCE_MISSING);
    assert_lacks(gft_test_log(), "Failed");
    assert_int_equal(info_of(c).state, GFT_RESOURCE_READY);
    gft_resource->trim();
    gft_test_step(1);
    assert_int_equal(resource_count(), 0);
}

TEST(holders_are_named_while_it_lives_after_it_is_freed_and_at_exit) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "use:c.note read:part");
    sandbox_write("first/c.note", "c");
    sandbox_write("first/part", "x");
    start_notes(SET_WITH("'cache_bytes': 0, 'report_held': true"));
    const note a = note_load("a.note");
    const gft_handle b = gft_resource->load(NULL, "b.note");
    gft_resource_link links[8];
    const uint32_t count = gft_resource->links(b, links, GFT_COUNT(links));
    const char *listed = "";
    for (uint32_t i = 0; i < count; i++) {
        listed = sandbox_format("%s%d %s,", listed, links[i].kind, gft_path_name(links[i].name));
    }
    assert_string_equal(listed, "0 test,1 a.note,2 c.note,3 b.note,3 part,");
    assert_int_equal(gft_resource->links(b, links, 2), 2);

    gft_resource->release(gft_handle_of(a));
    gft_test_step(1);
    note_get(a);
    note_get(a);
    assert_int_equal(count_of(gft_test_log(),
                              "a.note has been freed, but the module \"test\" still "
                              "uses it; its last holder was \"test\""),
                     1);
    gft_test_stop();
    assert_contains(gft_test_log(), "b.note is still held at exit, by \"test\" (1)");
}

TEST(the_last_two_hundred_loads_are_kept) {
    start_notes(SET);
    for (int i = 0; i < 210; i++) {
        const char *text = i == 208 ? "broken" : "fine";
        gft_resource->create(NULL, sandbox_format("%d.note", i), gft_bytes_of(text), NULL);
    }
    gft_resource_record records[GFT_RESOURCE_HISTORY];
    assert_int_equal(gft_resource->history(records, GFT_RESOURCE_HISTORY), 200);
    assert_string_equal(records[0].path.text, "memory:209.note");
    assert_true(!records[0].error.text && records[0].seconds > 0 && records[0].frame == 1);
    assert_string_equal(records[1].error.text, "it is broken");
    assert_string_equal(records[1].loader.text, "notes");
    assert_string_equal(records[199].path.text, "memory:10.note");
    assert_int_equal(gft_resource->history(records, 3), 3);
}

static bool warn_often(gft_load *load) {
    for (int i = 0; i < 60; i++) {
        gft_resource->warn(load, sandbox_format("gap %d", i));
    }
    load->data = "";
    return true;
}

TEST(only_the_first_fifty_warnings_are_kept) {
    start_notes(SET);
    const gft_handle made =
        gft_resource->create(gft_type_of(note), "a", (gft_bytes){0}, warn_often);
    assert_int_equal(count_of(info_of(made).warnings, "gap"), 50);
    assert_contains(info_of(made).warnings, "gap 49\nmore warnings are left out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(one_file_is_one_resource_however_it_is_spelt),
        WITH_ENGINE(a_path_is_looked_for_beside_its_file_and_then_in_each_content_folder),
        WITH_ENGINE(first_bytes_choose_the_loader_before_the_longest_extension_does),
        WITH_ENGINE(a_failure_leaves_the_placeholder_and_is_reported_once),
        WITH_ENGINE(what_nothing_holds_goes_when_the_frame_ends),
        WITH_ENGINE(a_module_cannot_release_what_another_holds),
        WITH_ENGINE(a_module_takes_its_references_with_it_but_not_the_data),
        WITH_ENGINE(a_cycle_is_refused_and_named_and_leaks_nothing),
        WITH_ENGINE(nesting_has_a_limit),
        WITH_ENGINE(paths_that_leave_the_content_folders_are_refused),
        WITH_ENGINE(a_file_named_by_code_may_refer_within_its_own_folder),
        WITH_ENGINE(a_load_before_the_first_frame_waits_for_its_loader),
        WITH_ENGINE(in_json_a_handle_is_its_path),
        WITH_ENGINE(links_and_the_wrong_letter_case_lead_to_the_same_resource),
        WITH_ENGINE(files_that_differ_only_in_case_stay_two),
        WITH_ENGINE(resources_are_made_from_memory_and_made_again_behind_the_same_handle),
        WITH_ENGINE(unused_resources_stay_within_the_budget_and_the_oldest_go_first),
        WITH_ENGINE(holders_are_named_while_it_lives_after_it_is_freed_and_at_exit),
        WITH_ENGINE(the_last_two_hundred_loads_are_kept),
        WITH_ENGINE(only_the_first_fifty_warnings_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(events), uses(json));
