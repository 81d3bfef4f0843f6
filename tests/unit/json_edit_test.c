// Editing JSON files in place, and merging two edits of one.
#include "saving.h"

GFT_ENUM(Mood, MOOD_CALM, MOOD_VERY_ANGRY);
GFT_STRUCT(Leg, (float, length, 1), (int, toes, 5));
GFT_STRUCT(Beast,
    (float, renamed(speed, pace)),
    (gft_vec3, scale, {1, 1, 1}),
    (gft_quat, rotation),
    (gft_color, tint, {1, 1, 1, 1}),
    (Mood, mood),
    (text(16), title),
    (Leg, tail),
    (array(Leg), legs),
    (fixed(int, 4), teeth),
    (map(int), scars));

static gft_json_draft *draft;

static const char *with_quotes(const char *text) {
    char *copy = (char *)sandbox_format("%s", text);
    for (char *c = copy; *c; c++) {
        *c = (char)(*c == '\'' ? '"' : *c);
    }
    return copy;
}

static gft_json_draft *open_text(const char *text) {
    gft_error error;
    gft_json_draft *opened = gft_json_edit->open(gft_bytes_of(with_quotes(text)), "f.json", &error);
    if (!opened) {
        FAIL("%s in\n%s", error.message, text);
    }
    return opened;
}

static int close_all(void **cmocka_state) {
    gft_json_edit->close(draft);
    draft = NULL;
    return engine_close(cmocka_state);
}

static int start(void **cmocka_state) {
    const int result = sandbox_open(cmocka_state);
    engine_start("{'modules': []}");
    return result;
}

static gft_json_value begin(const char *text) {
    gft_json_edit->close(draft);
    draft = NULL;
    draft = open_text(text);
    return gft_json_edit->root(draft);
}

static const char *text_of(gft_json_draft *edited) {
    gft_json_text bytes = {0};
    assert_succeeds(gft_json_edit->print(edited, &bytes, &error));
    const char *text = sandbox_format("%.*s", (int)bytes.count, bytes.items);
    gft_array_free(&bytes);
    return text;
}

#define assert_text(expected) assert_string_equal(text_of(draft), with_quotes(expected))

static gft_json_value item(gft_json_value list, uint32_t index) {
    gft_json_value found = gft_json->first(list);
    for (uint32_t i = 0; i < index; i++) {
        found = gft_json->next(found);
    }
    return found;
}

static Beast read_beast(const gft_json_draft *from, gft_json_value node, Beast over) {
    const gft_json_reader reader = {.struct_size = sizeof reader,
                                    .document = gft_json_edit->document(from)};
    assert_succeeds(gft_json->read(&reader, node, gft_type_of(Beast), &over, &error));
    return over;
}

// What the file becomes when the fields of `change` are written to it. It must read back so.
static const char *updated(const char *file, const char *change) {
    const gft_json_value root = begin(file);
    gft_json_draft *fields = open_text(change);
    Beast values[3] = {read_beast(draft, root, gft_defaults(Beast)),
                       read_beast(fields, gft_json_edit->root(fields),
                                  read_beast(draft, root, gft_defaults(Beast)))};
    gft_json_edit->update(draft, root,
                          &(gft_json_change){sizeof(gft_json_change), gft_type_of(Beast),
                                             .before = &values[0], .after = &values[1]});
    const char *text = text_of(draft);
    const gft_json_value again = begin(text);
    values[2] = read_beast(draft, again, gft_defaults(Beast));
    assert_near(gft_abs(gft_quat_dot(values[2].rotation, values[1].rotation)),
                gft_quat_dot(values[1].rotation, values[1].rotation), 1e-6);
    values[2].rotation = values[1].rotation;
    assert_true(gft_types->equal(gft_type_of(Beast), &values[1], &values[2]));
    gft_types->release(gft_type_of(Beast), values, 3);
    gft_json_edit->close(fields);
    return text;
}

#define assert_updated(file, change, expected) \
    assert_string_equal(updated(file, change), with_quotes(expected))

TEST(a_value_keeps_its_notation_and_the_digits_of_its_unchanged_parts) {
    assert_updated("{'scale': 2}", "{'scale': [3, 3, 3]}", "{'scale': 3}");
    assert_updated("{'scale': 2}", "{'scale': [2, 0.1, 2]}", "{'scale': [2, 0.1, 2]}");
    assert_updated("{'scale': [1e0,/*y*/ 2.0, 0.123456789]}", "{'scale': [1, 3, 0.123456789]}",
                   "{'scale': [1e0,/*y*/ 3.0, 0.123456789]}");
    assert_updated("{'pace': 1}", "{'speed': 2.5}", "{'pace': 2.5}");
    assert_updated("{'mood': 'MOOD_CALM'}", "{'mood': 1}", "{'mood': 'MOOD_VERY_ANGRY'}");
    assert_updated("{'mood': 'angry'}", "{'mood': 0}", "{'mood': 'calm'}");
    assert_updated("{'title': '\\u0061', 'speed': 1}", "{'speed': 'inf'}",
                   "{'title': '\\u0061', 'speed': 'inf'}");
}

TEST(a_colour_stays_hexadecimal_where_that_can_say_it) {
    assert_updated("{'tint': '#f80'}", "{'tint': '#00ff88'}", "{'tint': '#0f8'}");
    assert_updated("{'tint': '#F80'}", "{'tint': '#12ab34'}", "{'tint': '#12AB34'}");
    assert_updated("{'tint': '#f80'}", "{'tint': '#ff880080'}", "{'tint': '#ff880080'}");
    assert_updated("{'tint': '#f80'}", "{'tint': [4, 0.5, 0]}", "{'tint': [4, 0.5, 0]}");
    assert_updated("{'tint': [1, 0, 0]}", "{'tint': '#00f'}", "{'tint': [0, 0, 1]}");
    assert_updated("{}", "{'tint': [1, 0, 0, 1]}", "{'tint': '#ff0000'}");
}

TEST(a_rotation_is_written_as_the_angles_that_it_was_made_from) {
    const char *angles[] = {"0, 270, 0",  "0, -90, 0", "10, 20.5, -30", "120, 0, 0",
                            "-90, 45, 0", "0, 180, 0", "0, 0.125, 0",   "90, 0, 0"};
    for (size_t i = 0; i < GFT_COUNT(angles); i++) {
        const char *file = sandbox_format("{'rotation': [%s]}", angles[i]);
        assert_updated("{'rotation': [0, 1, 0]}", file, file);
    }
    assert_updated("{'rotation': [0, -170, 0]}", "{'rotation': [90, 30, 10]}",
                   "{'rotation': [90, 20, 0]}");
    assert_updated("{'rotation': [0, 720, 5]}", "{'rotation': [0, 720, 6]}",
                   "{'rotation': [0, 720, 6]}");
    assert_updated("{}", "{'rotation': [0, 0.70710677, 0, 0.70710677]}",
                   "{'rotation': [0, 90, 0]}");
    assert_updated("{'rotation': [0, 0, 0, 1]}", "{'rotation': [0, 1, 0, 0]}",
                   "{'rotation': [0, 1, 0, 0]}");
    assert_updated("{}", "{'rotation': [0, 2, 0, 0]}", "{'rotation': [0, 2, 0, 0]}");
    gft_random dice = gft_random_seeded(1);
    for (int i = 0; i < 50; i++) {
        const gft_quat q = gft_quat_from_axis(gft_random_direction(&dice), (float)i);
        const char *text =
            updated("{}", sandbox_format("{'rotation': [%.9g, %.9g, %.9g, %.9g]}", (double)q.x,
                                         (double)q.y, (double)q.z, (double)q.w));
        assert_in_range(strlen(text), 2, strlen("{'rotation': [-100.0001, -100.0001, -100.0001]}"));
    }
}

TEST(only_the_fields_and_the_items_that_differ_are_written) {
    assert_updated("{'speed': 1}", "{'speed': 1, 'scale': 1, 'tail': {'toes': 0}}",
                   "{'speed': 1, 'tail': {'toes': 0}}");
    assert_updated("{'legs': [{'toes': 1}, {'toes': 2}, {}]}",
                   "{'legs': [{'toes': 1}, {'toes': 2, 'length': 3}]}",
                   "{'legs': [{'toes': 1}, {'toes': 2, 'length': 3}]}");
    assert_updated("{'teeth': [1]}", "{'teeth': [1, 0, 7]}", "{'teeth': [1, 0, 7]}");
    assert_updated("{'scars': {'9': 1, '2': 2}}", "{'scars': {'9': 1, '3': 4}}",
                   "{'scars': {'9': 1, '3': 4}}");
}

TEST(new_text_follows_the_style_of_the_file) {
    const char *change = "{'tail': {'toes': 0, 'length': 2}, 'scale': [1, 2, 3]}";
    assert_updated("{'speed':1}", change,
                   "{'speed':1,'scale':[1,2,3],'tail':{'length':2,'toes':0}}");
    assert_updated("{\r\n\t'legs' : [ { 'toes' : 1 } ], // two\r\n\t'teeth' : [ 1, 2 ],\r\n}\r\n",
                   change,
                   "{\r\n\t'legs' : [ { 'toes' : 1 } ], // two\r\n\t'teeth' : [ 1, 2 ],\r\n"
                   "\t'scale' : [ 1, 2, 3 ],\r\n\t'tail' : { 'length' : 2, 'toes' : 0 },\r\n}\r\n");
    assert_updated("{\n  'scars': {\n    '1': 1\n  } // old\n}", change,
                   "{\n  'scars': {\n    '1': 1\n  }, // old\n  'scale': [1, 2, 3],\n"
                   "  'tail': {\n    'length': 2,\n    'toes': 0\n  }\n}");
    gft_json_value list = item(begin("{'entities': []}\n"), 0);
    gft_json_edit->insert(draft, (gft_json_slot){.list = list}, "{\"name\": \"a\"}");
    gft_json_edit->insert(draft, (gft_json_slot){.list = list}, "{\"name\": \"b\"}");
    assert_text("{'entities': [\n    {'name': 'a'},\n    {'name': 'b'}\n]}\n");
    list = begin("[\n  {'name': 'a',\n   'at': {'x': 1}}\n]");
    gft_json_edit->insert(draft, (gft_json_slot){.list = list},
                          with_quotes("{'name':'b','at':{'x':2}}"));
    assert_text("[\n  {'name': 'a',\n   'at': {'x': 1}},\n  {'name': 'b',\n   'at': {'x': 2}}\n]");
    gft_json_edit->insert(draft, (gft_json_slot){.list = begin("[ 1\n, 2\n]")}, "3");
    assert_text("[ 1\n, 2\n, 3\n]");
}

TEST(a_removed_value_takes_only_the_comment_on_its_line) {
    const char *file = "[ // all\n  // first\n  1, // one\n  2, // two\n  3 // three\n]";
    const char *without[] = {"[ // all\n  // first\n  2, // two\n  3 // three\n]",
                             "[ // all\n  // first\n  1, // one\n  3 // three\n]",
                             "[ // all\n  // first\n  1, // one\n  2 // two\n]"};
    for (uint32_t i = 0; i < 3; i++) {
        const gft_json_value list = begin(file);
        gft_json_edit->remove(draft, item(list, i));
        assert_text(without[i]);
    }
    const gft_json_value list = begin("[\n  1\n]");
    gft_json_edit->remove(draft, item(list, 0));
    assert_text("[]");
}

TEST(a_moved_value_is_indented_anew_and_takes_its_own_comments_but_no_heading) {
    const gft_json_value list = begin("[\n  // walls\n  1,\n  2,\n  // the boss\n  {\n    'hp': 9 "
                                      "// lots\n  },\n\n  [\n    0\n  ]\n]");
    const gft_json_value inner = item(list, 3);
    gft_json_edit->move(draft, (gft_json_slot){.list = inner}, item(list, 2));
    gft_json_edit->move(draft, (gft_json_slot){inner, item(inner, 0), NULL}, item(list, 0));
    assert_text("[\n  // walls\n  2,\n\n  [\n    1,\n    0,\n    // the boss\n    {\n      'hp': 9 "
                "// lots\n    }\n  ]\n]");
    gft_json_edit->move(draft, (gft_json_slot){.list = inner}, inner);
    gft_json_text bytes = {0};
    gft_error error;
    assert_false(gft_json_edit->print(draft, &bytes, &error));
    assert_string_equal(error.message, "f.json: a value cannot be moved into itself");
    gft_array_free(&bytes);
}

TEST(the_encoding_and_its_mark_stay) {
    static const struct {
        const char *before, *after;
        size_t size;
    } files[] = {{"\xef\xbb\xbf[1]", "\xef\xbb\xbf[2]", 6},
                 {"\xff\xfe[\0001\0]\0/\0/\0\x3d\xd8\x00\xde",
                  "\xff\xfe[\0002\0]\0/\0/\0\x3d\xd8\x00\xde", 16},
                 {"\0[\0001\0]", "\0[\0002\0]", 6},
                 {"[1] // \xe9", "[2] // \xe9", 8}};
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        gft_json_draft *file = gft_json_edit->open(
            (gft_bytes){(const uint8_t *)files[i].before, files[i].size}, NULL, NULL);
        gft_json_text bytes = {0};
        REQUIRE(file);
        gft_json_edit->assign(file, gft_json_edit->root(file), "[2]");
        assert_succeeds(gft_json_edit->print(file, &bytes, &error));
        assert_int_equal(bytes.count, files[i].size);
        assert_memory_equal(bytes.items, files[i].after, files[i].size);
        gft_array_free(&bytes);
        gft_json_edit->close(file);
    }
}

// The merged text, or the error.
static const char *merged(const char *base, const char *own, const char *edited) {
    gft_json_draft *others[] = {open_text(base), open_text(edited)};
    gft_error error;
    begin(own);
    const bool ok = gft_json_edit->merge(draft, others[0], others[1], &error);
    gft_json_edit->close(others[0]);
    gft_json_edit->close(others[1]);
    return ok ? text_of(draft) : sandbox_format("%s", error.message);
}

#define assert_merged(base, own, edited, expected) \
    assert_string_equal(merged(base, own, edited), with_quotes(expected))

TEST(a_merge_keeps_both_edits_and_the_drafts_own_layout) {
    assert_merged("{'a': 1, 'b': [1, 2, 3], 'c': 0}", "{ 'b': [9, 2, 3] /* x */, 'a': 1, 'c': 0 }",
                  "{'a': 2, 'd': true, 'b': [1, 2, 4]}",
                  "{ 'b': [9, 2, 4] /* x */, 'a': 2, 'd': true }");
    assert_merged(
        "[{'name': 'a', 'x': 1}, {'name': 'b', 'x': 2}, {'x': 3}]",
        "[{'name': 'new'}, {'name': 'b', 'x': 2}, {'x': 3, 'y': 1}, {'name': 'a', 'x': 1}]",
        "[{'name': 'a', 'x': 5}, {'x': 4}, {'name': 'c'}]",
        "[{'name': 'new'}, {'x': 4, 'y': 1}, {'name': 'c'}, {'name': 'a', 'x': 5}]");
    assert_merged("[{'name': 'a', 'x': 1}]", "[{'name': 'z', 'x': 1}]", "[{'name': 'a', 'x': 2}]",
                  "[{'name': 'z', 'x': 2}]");
    assert_merged("[{}, {}, {}]", "[{}, {}, {'z': 1}]", "[{}, {'y': 1}, {}]",
                  "[{}, {'y': 1}, {'z': 1}]");
    assert_merged("[{'a': 1}, {'b': 1}]", "[{'a': 2}, {'b': 1}]", "[{'b': 1}, {'a': 1}]",
                  "[{'b': 1}, {'a': 2}]");
}

TEST(a_new_item_that_is_too_long_for_a_line_is_broken) {
    const gft_json_value list = begin("[\n  {'a': 1, 'b': 2}\n]\n");
    const char *word = sandbox_format("%070d", 0);
    gft_json_edit->insert(draft, (gft_json_slot){.list = list},
                          with_quotes(sandbox_format("{'a': '%s', 'b': '%s'}", word, word)));
    assert_text(
        sandbox_format("[\n  {'a': 1, 'b': 2},\n  {'a': '%s',\n   'b': '%s'}\n]\n", word, word));
}

TEST(a_true_conflict_is_named) {
    const char *base = "{'all': [{'name': 'wall', 'at': {'x': 1}, 'q': [0, 0, 0, 1]}]}";
    const char *edited = "{'all': [{'name': 'wall', 'at': {'x': 2}, 'q': [0, 0, 1, 1]}]}";
    assert_merged(base, "{'all': [{'name': 'wall',\n 'at': {'x': 3}, 'q': [0, 0, 0, 1]}]}", edited,
                  "f.json:2:9: all['wall'].at.x has been changed meanwhile");
    assert_merged(base, "{'all': []}", edited,
                  "f.json:1:1: all['wall'] has been removed meanwhile");
    assert_contains(
        merged(base, "{'all': [{'name': 'wall', 'at': {'x': 1}, 'q': [1, 0, 0, 1]}]}", edited),
        ".q has been changed");
}

static const char *any_trivia(gft_random *dice) {
    static const char *const choices[] = {"",           "",          " ",       "\n  ",
                                          "\r\n\t",     "\r",        "\n\n ",   "/*,]*/",
                                          " // a, b\n", "\n/*\n*/ ", "/**///\n"};
    return choices[gft_random_int(dice, 0, (int)GFT_COUNT(choices) - 1)];
}

static const char *any_json(gft_random *dice, int depth) {
    static int keys;
    const int kind = gft_random_int(dice, depth < 3 ? 0 : 2, depth ? 3 : 1);
    if (kind > 1) {
        return kind == 2 ? sandbox_format("%d", gft_random_int(dice, 0, 9)) : "\"//,]\\\"\"";
    }
    const char *text = kind ? "[" : "{";
    for (int left = gft_random_int(dice, 0, 3); left > 0; left--) {
        text = sandbox_format("%s%s", text, any_trivia(dice));
        if (!kind) {
            text = sandbox_format("%s\"k%d\"%s:", text, keys++, any_trivia(dice));
            text = sandbox_format("%s%s", text, any_trivia(dice));
        }
        text = sandbox_format("%s%s", text, any_json(dice, depth + 1));
        text = sandbox_format("%s%s", text, any_trivia(dice));
        text = sandbox_format("%s%s", text, left > 1 || gft_random_int(dice, 0, 2) == 0 ? "," : "");
    }
    return sandbox_format("%s%s%s", text, any_trivia(dice), kind ? "]" : "}");
}

static gft_json_value any_list(gft_random *dice, gft_json_value root) {
    const gft_json_value inner = item(root, (uint32_t)gft_random_int(dice, 0, 3));
    return gft_json->kind(inner) >= GFT_JSON_ARRAY ? any_list(dice, inner) : root;
}

static bool holds(gft_json_value outer, gft_json_value value) {
    bool found = outer == value;
    for (gft_json_value inner = gft_json->first(outer); inner; inner = gft_json->next(inner)) {
        found = found || holds(inner, value);
    }
    return found;
}

static void edit_anyhow(gft_random *dice, int number) {
    const gft_json_value root = gft_json_edit->root(draft), list = any_list(dice, root);
    const gft_json_slot slot = {
        list, item(list, (uint32_t)gft_random_int(dice, 0, 3)),
        gft_json->kind(list) == GFT_JSON_OBJECT ? sandbox_format("n%d", number) : NULL};
    const gft_json_value other = any_list(dice, root);
    const gft_json_value value = item(other, (uint32_t)gft_random_int(dice, 0, 2));
    const int choice = gft_random_int(dice, 0, 4);
    if (choice == 0) {
        gft_json_edit->insert(draft, slot, any_json(dice, 1));
    } else if (choice == 1) {
        gft_json_edit->assign(draft, value, any_json(dice, 1));
    } else if (choice == 2) {
        gft_json_edit->copy(draft, slot, value);
    } else if (choice == 3 && !holds(value, list)) {
        gft_json_edit->move(draft, slot, value);
    } else {
        gft_json_edit->remove(draft, value);
    }
}

// With no trivia.
static const char *content_of(const gft_json_draft *file) {
    gft_json_text text = {0};
    const gft_json_value root = gft_json_edit->root(file);
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    gft_json->write(writer, NULL, gft_type_of(gft_json_value), &root);
    REQUIRE(gft_json->finish(writer, NULL));
    const char *content = sandbox_format("%s", text.items);
    gft_array_free(&text);
    return content;
}

TEST(any_file_prints_as_it_was_and_after_any_edits_as_what_they_made) {
    gft_random dice = gft_random_seeded(22);
    for (int round = 0; round < 1500; round++) {
        const char *file = sandbox_format("%s// end", any_json(&dice, 0));
        begin(file);
        assert_text(file);
        for (int i = 0; i < 6; i++) {
            edit_anyhow(&dice, i);
            gft_json_draft *again = open_text(text_of(draft));
            assert_string_equal(content_of(again), content_of(draft));
            gft_json_edit->close(again);
        }
        // A merge into the unchanged file gives the edited one, as a merge back then shows.
        const char *edited = text_of(draft), *result = merged(file, file, edited);
        assert_lacks(result, "meanwhile");
        assert_string_equal(merged(edited, edited, result), edited);
    }
}

#define EDITING(test) cmocka_unit_test_setup_teardown(test, start, close_all)

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITING(a_value_keeps_its_notation_and_the_digits_of_its_unchanged_parts),
        EDITING(a_colour_stays_hexadecimal_where_that_can_say_it),
        EDITING(a_rotation_is_written_as_the_angles_that_it_was_made_from),
        EDITING(only_the_fields_and_the_items_that_differ_are_written),
        EDITING(new_text_follows_the_style_of_the_file),
        EDITING(a_removed_value_takes_only_the_comment_on_its_line),
        EDITING(a_moved_value_is_indented_anew_and_takes_its_own_comments_but_no_heading),
        EDITING(the_encoding_and_its_mark_stay),
        EDITING(a_merge_keeps_both_edits_and_the_drafts_own_layout),
        EDITING(a_new_item_that_is_too_long_for_a_line_is_broken),
        EDITING(a_true_conflict_is_named),
        EDITING(any_file_prints_as_it_was_and_after_any_edits_as_what_they_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), uses(json_edit), uses(types));
