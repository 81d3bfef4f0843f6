// Reading and writing described values as JSON, and what is said about bad text.
// Labels: arm64
#include "support/engine.h"
#include "support/json_text.h"

#include <graft/graft.h>

#include <float.h>

GFT_ENUM(Mood, MOOD_CALM, MOOD_VERY_ANGRY, MOOD_ANGRY);
GFT_STRUCT(Stats, (int, health, 100), (Mood, mood));
GFT_STRUCT(Enemy,
    (text(8), title, "grunt"),
    (float, renamed(pace, speed), 2),
    (Stats, stats),
    (fixed(uint8_t, 2), pair, {1, 2}),
    (array(Stats), escorts),
    (foreign(FILE), journal));
GFT_STRUCT(Numbers, (int64_t, low), (uint64_t, high), (double, real), (float, single), (bool, flag));
GFT_STRUCT(Looks, (gft_vec3, size), (gft_quat, turn), (gft_color, color), (gft_name, name, {"none"}));
GFT_STRUCT(Keyed, (map(int), prices), (table(int), items));
GFT_STRUCT(Branch, (array(Branch), branches));

static const char *enemy_error(const char *text) {
    Enemy enemy = gft_defaults(Enemy);
    const char *error = json_into(gft_type_of(Enemy), &enemy, text);
    gft_types->release(gft_type_of(Enemy), &enemy, 1);
    return error ? error : "no error";
}

TEST(absent_keys_keep_their_defaults_at_every_depth) {
    engine_start("{}");
    Enemy enemy = gft_defaults(Enemy);
    assert_null(json_into(
        gft_type_of(Enemy), &enemy,
        "{'pace': 5, 'pair': [9], 'escorts': [{'mood': 'angry'}, {'mood': 'MOOD_VERY_ANGRY'}]}"));
    assert_string_equal(
        json_of(gft_type_of(Enemy), &enemy),
        "{'title': 'grunt', 'speed': 5, 'stats': {'health': 100, 'mood': 'calm'}, 'pair': [9, 2], "
        "'escorts': "
        "[{'health': 100, 'mood': 'angry'}, {'health': 100, 'mood': 'very_angry'}]}");
    gft_types->release(gft_type_of(Enemy), &enemy, 1);
}

TEST(every_number_reads_back_exactly) {
    engine_start("{}");
    const Numbers edges = {INT64_MIN, UINT64_MAX, -INFINITY, FLT_MAX, true};
    assert_string_equal(json_of(gft_type_of(Numbers), &edges),
                        "{'low': '-9223372036854775808', 'high': '18446744073709551615', 'real': "
                        "'-inf', 'single': 3.4028235e+38, 'flag': true}");
    for (uint64_t i = 0; i < 100; i++) {
        const uint64_t bits = gft_hash_mix(i);
        Numbers given = {(int64_t)(bits >> i % 64), bits >> i % 64, 0, 0, false};
        memcpy(&given.real, &bits, sizeof given.real);
        memcpy(&given.single, &bits, sizeof given.single);
        given = i == 0 || isnan(given.real) || isnan(given.single) ? edges : given;
        Numbers back = {0};
        assert_null(json_into(gft_type_of(Numbers), &back, json_of(gft_type_of(Numbers), &given)));
        assert_true(gft_types->equal(gft_type_of(Numbers), &given, &back));
    }
    assert_string_equal(json_of(gft_type_of(float), &(float){0.1f}), "0.1");
}

TEST(vectors_rotations_and_colours_have_short_notations) {
    engine_start("{}");
    Looks looks = gft_defaults(Looks);
    assert_string_equal(
        json_of(gft_type_of(Looks), &looks),
        "{'size': [0, 0, 0], 'turn': [0, 0, 0, 1], 'color': [0, 0, 0, 0], 'name': 'none'}");
    assert_null(json_into(
        gft_type_of(Looks), &looks,
        "{'size': 2, 'turn': [0, 90, 0], 'color': '#ff800080', 'name': 'caf\\u00e9\\n'}"));
    assert_near(looks.size.z, 2, 0);
    assert_near(looks.turn.y, sqrt(0.5), 1e-6);
    assert_near(looks.color.g, 0.21586, 1e-5);
    assert_near(looks.color.a, 128 / 255.0, 1e-6);
    assert_ptr_equal(looks.name.text, gft_names->intern("caf\xc3\xa9\n").text);
    assert_null(json_into(gft_type_of(gft_color), &looks.color, "'#0f0'"));
    assert_string_equal(json_of(gft_type_of(gft_color), &looks.color), "[0, 1, 0, 1]");
}

TEST(maps_and_tables_keep_their_keys_and_handles) {
    engine_start("{}");
    const char *text =
        "{'prices': {'0': 1, '7': 2, '18446744073709551615': 3}, 'items': {'1:3': 10, '20:1': 11}}";
    Keyed keyed = {0};
    assert_null(json_into(gft_type_of(Keyed), &keyed, text));
    assert_string_equal(json_of(gft_type_of(Keyed), &keyed), text);
    const gft_handle stored = {1, 3};
    REQUIRE(gft_table_has(&keyed.items, stored));
    assert_int_equal(gft_table_add(&keyed.items).index, 0);
    assert_int_equal(gft_table_add(&keyed.items).index, 2);
    assert_contains(json_into(gft_type_of(Keyed), &keyed, "{'items': {'4000000000:1': 1}}"),
                    "is a handle");
    assert_contains(json_into(gft_type_of(Keyed), &keyed, "{'prices': {'x': 1}}"), "whole numbers");
    gft_types->release(gft_type_of(Keyed), &keyed, 1);
}

TEST(an_error_gives_the_line_the_path_and_the_remedy) {
    engine_start("{}");
    const char *const cases[][2] = {
        {"{\n /* \xc3\xa9 */ 'stats': {'helth': 1}}",
         "test.json:2:20: stats.helth: unknown key \"helth\"; did you mean \"health\"?"},
        {"{'zzz': 1}", "the keys are title, speed, stats, pair, escorts"},
        {"{'escorts': [{},\r\n{'health': 1.5}]}",
         "test.json:2:2: escorts[1].health: expected a whole number from -2147483648 to "
         "2147483647, not 1.5"},
        {"{'pair': [256]}", "pair[0]: expected a whole number from 0 to 255, not 256"},
        {"{'pair': [1, 2, 3]}", "expected a list of at most 2, not a list of 3"},
        {"{'title': 'far too long'}", "the text has 12 bytes, and at most 7 fit"},
        {"{'speed': '3'}", "expected a number, not the text \"3\""},
        {"{'speed': 1e39}", "expected a smaller number"},
        {"{'speed': 1, 'pace': 2}", "the key \"speed\" is given twice"},
        {"{'stats': {'mood': 'ngry'}}", "expected one of \"calm\", \"very_angry\", \"angry\""},
        {"[]", "test.json:1:1: expected an object"},
    };
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        assert_contains(enemy_error(cases[i][0]), cases[i][1]);
    }
    Numbers numbers;
    assert_contains(json_into(gft_type_of(Numbers), &numbers, "{'high': 9007199254740993}"),
                    "put it in quotes");
}

TEST(a_syntax_error_says_what_was_expected_and_where) {
    engine_start("{}");
    const char *const cases[][2] = {
        {" ", "the file is empty"},
        {"{'speed': 1\n 'title': ''}", "test.json:2:2: expected ',' or '}', not '\"'"},
        {"{speed: 1}", "1:2: expected a key in double quotes, not 's'"},
        {"{'title': 'abc}\n", "1:11: this text has no closing quote"},
        {"{'title': 'a\\path'}", "in a path write / or"},
        {"{'title': '\xe9'}", "the byte 0xe9 is not UTF-8"},
        {"{'title': '\\ud800'}", "\\ud800 is not a character"},
        {"{'speed': 1.}", "expected a digit"},
        {"{'pair': [,]}", "expected a value"},
        {"{'pair': [1", "the text ends where ',' or ']' should be"},
        {"{} /* ", "1:4: this comment is never closed"},
        {"{} {}", "expected the end of the text"},
        {"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"},
    };
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        assert_contains(enemy_error(cases[i][0]), cases[i][1]);
    }
    char deep[100000] = "";
    assert_contains(enemy_error(memset(deep, '[', sizeof deep - 1)),
                    "deeper than the limit of 512");
}

TEST(every_truncation_of_a_document_is_an_error) {
    engine_start("{}");
    const char *text = "{'title': '\\u00e9\xc3\xa9', /* c */ 'speed': -1.5e+1, // d\n 'escorts': "
                       "[{'mood': 'calm'},],}";
    assert_string_equal(enemy_error(text), "no error");
    for (int length = 0; text[length]; length++) {
        assert_contains(enemy_error(sandbox_format("%.*s", length, text)), "test.json:");
    }
}

TEST(a_failed_write_leaves_the_old_file) {
    engine_start("{}");
    gft_error error;
    sandbox_write("out.json", "old");
    gft_json_writer *writer = gft_json->open_writer(sandbox_path("out.json"), &error);
    gft_json->begin_object(writer, NULL);
    assert_false(gft_json->finish(writer, &error));
    assert_string_equal(sandbox_read("out.json"), "old");
    if (TEST_ON_WINDOWS) {
        return; // it has no device that is always full
    }
    writer = gft_json->open_writer("/dev/full", &error);
    gft_json->write_text(writer, NULL, "text");
    assert_false(gft_json->finish(writer, &error));
    assert_contains(error.message, "cannot write /dev/full: No space left");
}

TEST(the_writer_indents_and_escapes) {
    engine_start("{}");
    gft_json_writer *writer = gft_json->open_writer(sandbox_path("out.json"), NULL);
    gft_json->begin_object(writer, NULL);
    gft_json->begin_array(writer, "list");
    gft_json->write_text(writer, NULL, "a\"\\\t\xff");
    gft_json->begin_object(writer, NULL);
    gft_json->end(writer);
    gft_json->end(writer);
    gft_json->end(writer);
    assert_true(gft_json->finish(writer, NULL));
    assert_string_equal(sandbox_read("out.json"),
                        "{\n  \"list\": [\n    \"a\\\"\\\\\\u0009\\ufffd\",\n    {}\n  ]\n}\n");
}

TEST(a_patch_touches_only_what_the_edit_changed) {
    engine_start("{}");
    const gft_type *type = gft_type_of(Enemy);
    Enemy values[3] = {gft_defaults(Enemy), gft_defaults(Enemy), gft_defaults(Enemy)};
    assert_null(
        json_into(type, &values[0], "{'speed': 9, 'stats': {'health': 3}, 'escorts': [{}, {}]}"));
    assert_null(
        json_into(type, &values[2], "{'stats': {'mood': 'angry'}, 'escorts': [{'health': 1}]}"));
    assert_true(gft_types->patch(type, &values[0], &values[1], &values[2]));
    assert_string_equal(json_of(type, &values[0]),
                        "{'title': 'grunt', 'speed': 9, 'stats': {'health': 3, 'mood': 'angry'}, "
                        "'pair': [1, 2], 'escorts': [{'health': 1, 'mood': 'calm'}]}");
    assert_ptr_not_equal(values[0].escorts.items, values[2].escorts.items);
    assert_false(gft_types->equal(type, &values[0], &values[2]));
    gft_types->release(type, values, 3);
}

static const char *refusal_to_write(const gft_type *type, void *value) {
    gft_error error = {""};
    gft_json_writer *writer = gft_json->open_writer(sandbox_path("out.json"), NULL);
    gft_json->write(writer, NULL, type, value);
    gft_json->finish(writer, &error);
    gft_types->release(type, value, 1);
    return sandbox_format("%s", error.message);
}

TEST(a_value_that_could_not_be_read_back_is_not_written) {
    engine_start("{}");
    Branch trunk = {0};
    Branch *tip = &trunk;
    for (int i = 0; i < 256; i++) {
        REQUIRE(gft_array_push(&tip->branches, (Branch){0}));
        tip = tip->branches.items;
    }
    assert_contains(refusal_to_write(gft_type_of(Branch), &trunk), "nested too deeply");
    Keyed keyed = {0};
    REQUIRE(gft_table_reserve(&keyed.items, 70000) && gft_table_reserve(&keyed.items, 70001));
    assert_int_equal(gft_table_add(&keyed.items).index, 70000);
    assert_contains(refusal_to_write(gft_type_of(Keyed), &keyed), "too few entries");
    assert_string_equal(sandbox_read("out.json"), "");
}

TEST(text_that_is_not_utf8_reads_back_exactly) {
    engine_start("{}");
    Enemy enemy = {.title = "Herkul\xc3"};
    assert_null(json_into(gft_type_of(Enemy), &enemy, json_of(gft_type_of(Enemy), &enemy)));
    assert_string_equal(enemy.title, "Herkul\xc3");
    const gft_name latin = gft_names->intern("caf\xe9");
    gft_name read = {0};
    assert_string_equal(json_of(gft_type_of(gft_name), &latin), "[99, 97, 102, 233]");
    assert_null(json_into(gft_type_of(gft_name), &read, "[99, 97, 102, 233]"));
    assert_ptr_equal(read.text, latin.text);
    assert_contains(json_into(gft_type_of(gft_name), &read, "[1, 2, 3]"), "expected text");
    assert_contains(json_into(gft_type_of(gft_name), &read, "[200, 0]"), "expected text");
}

TEST(a_table_that_is_read_back_gives_the_handles_that_it_would_have_given) {
    engine_start("{}");
    Keyed kept = {0}, read = {0};
    gft_handle handles[5];
    for (size_t i = 0; i < GFT_COUNT(handles); i++) {
        handles[i] = gft_table_add(&kept.items);
    }
    REQUIRE(gft_table_remove(&kept.items, handles[1]) && gft_table_remove(&kept.items, handles[4]));
    const char *text = json_of(gft_type_of(Keyed), &kept);
    assert_contains(text, "'3:1': 0, '4:2': null, '1:2': null}");
    assert_null(json_into(gft_type_of(Keyed), &read, text));
    assert_int_equal(read.items.count, 3);
    for (int i = 0; i < 20; i++) {
        const gft_handle expected = gft_table_add(&kept.items), got = gft_table_add(&read.items);
        assert_true(gft_same(expected, got));
    }
    assert_false(gft_table_has(&read.items, handles[1]));
    assert_contains(json_into(gft_type_of(Keyed), &read, "{'items': {'0:2': 1}}"), "is a handle");
    assert_contains(json_into(gft_type_of(Keyed), &read, "{'items': {'0:2': null, '0:1': 1}}"),
                    "given twice");
    gft_types->release(gft_type_of(Keyed), &kept, 1);
    gft_types->release(gft_type_of(Keyed), &read, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(absent_keys_keep_their_defaults_at_every_depth),
        WITH_ENGINE(every_number_reads_back_exactly),
        WITH_ENGINE(vectors_rotations_and_colours_have_short_notations),
        WITH_ENGINE(maps_and_tables_keep_their_keys_and_handles),
        WITH_ENGINE(an_error_gives_the_line_the_path_and_the_remedy),
        WITH_ENGINE(a_syntax_error_says_what_was_expected_and_where),
        WITH_ENGINE(every_truncation_of_a_document_is_an_error),
        WITH_ENGINE(a_failed_write_leaves_the_old_file),
        WITH_ENGINE(the_writer_indents_and_escapes),
        WITH_ENGINE(a_patch_touches_only_what_the_edit_changed),
        WITH_ENGINE(a_value_that_could_not_be_read_back_is_not_written),
        WITH_ENGINE(text_that_is_not_utf8_reads_back_exactly),
        WITH_ENGINE(a_table_that_is_read_back_gives_the_handles_that_it_would_have_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), uses(types));
