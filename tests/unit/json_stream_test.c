// A streamed document gives the values and the errors that a parsed one does.
// Labels: arm64
#include "support/engine.h"

#include <graft/graft.h>

// As much of a file as is in memory at once.
enum { WINDOW = 1 << 16 };

GFT_STRUCT(Twig, (gft_name, name), (gft_vec3, tip), (fixed(int, 400), rings), (array(Twig), twigs));
GFT_STRUCT(Note, (gft_json_value, body));
GFT_STRUCT(Notes, (array(Note), notes));

#define PATH sandbox_path("test.json")

static void add(gft_json_text *text, const char *more) {
    const size_t size = strlen(more);
    REQUIRE(gft_array_reserve(text, text->count + size + 1));
    memcpy(text->items + text->count, more, size + 1);
    text->count += (uint32_t)size;
}

static void repeat(gft_json_text *text, const char *more, int times) {
    for (int i = 0; i < times; i++) {
        add(text, more);
    }
}

static gft_json_document *stream(gft_bytes bytes, gft_error *error) {
    REQUIRE(gft_platform->write_file(PATH, bytes, NULL));
    return gft_json->stream_file(PATH, error);
}

// All the document's values on one line, or else `error`. It closes the document.
static const char *contents_of(gft_json_document *document, const gft_error *error) {
    if (!document) {
        return sandbox_format("%s", error->message);
    }
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    gft_json->write(writer, NULL, gft_type_of(gft_json_value),
                    &(gft_json_value){gft_json->root(document)});
    REQUIRE(gft_json->finish(writer, NULL));
    gft_json->close(document);
    const char *contents = sandbox_format("%s", text.items);
    gft_array_free(&text);
    return contents;
}

// The document as a Twig, or else the error. It closes the document.
static const char *read_twig(gft_json_document *document, Twig *twig, gft_error *error) {
    *twig = gft_defaults(Twig);
    const bool read =
        document && gft_json->read(&(gft_json_reader){.document = document},
                                   gft_json->root(document), gft_type_of(Twig), twig, error);
    gft_json->close(document);
    return read ? "read" : error->message;
}

static void add_space(gft_json_text *text, gft_random *random) {
    static const char *const spaces[] = {"", "", " ", "\r\n\t", "/* ] \xc3\xa9 */", "// [\n"};
    repeat(text, spaces[gft_random_bits(random) % GFT_COUNT(spaces)],
           gft_random_chance(random, 0.01f) ? 600 : 1);
}

static void add_twig(gft_json_text *text, gft_random *random, int depth) {
    add(text, gft_random_chance(random, 0.5f) ? "{\"name\": \"a\\u00e9\\\"]\", " : "{");
    add(text, "\"twigs\": [");
    for (int count = depth ? gft_random_int(random, 0, 9) : 0; count > 0; count--) {
        add_space(text, random);
        add_twig(text, random, depth - 1);
        add_space(text, random);
        add(text, count > 1 || gft_random_chance(random, 0.5f) ? "," : "");
    }
    char number[32];
    (void)snprintf(number, sizeof number, "%d, ", gft_random_int(random, -999, 999));
    add(text, "], \"rings\": [");
    repeat(text, number, gft_random_chance(random, 0.1f) ? 400 : 2);
    add(text, "], \"tip\": [1.5, ");
    add_space(text, random);
    add(text, number);
    add(text, "3e-2]}");
}

TEST(random_documents_whole_or_damaged_stream_as_they_parse) {
    engine_start("{}");
    gft_random random = gft_random_seeded(1);
    int read = 0, long_ones = 0;
    for (int round = 0; round < 120; round++) {
        gft_json_text text = {0};
        add_twig(&text, &random, 1 + round % 4);
        const uint32_t place = gft_random_bits(&random) % text.count;
        if (round % 3 == 1) {
            text.items[place] = "x9.,]\"\\"[gft_random_int(&random, 0, 6)];
        }
        const gft_bytes bytes = {(uint8_t *)text.items, round % 9 == 2 ? place : text.count};
        Twig twigs[3];
        gft_error errors[3];
        const char *parsed = read_twig(gft_json->parse(bytes, PATH, errors), twigs, errors);
        assert_string_equal(read_twig(stream(bytes, errors + 1), twigs + 1, errors + 1), parsed);
        assert_string_equal(
            read_twig(gft_json->stream_text(bytes, PATH, errors + 2), twigs + 2, errors + 2),
            parsed);
        assert_true(gft_types->equal(gft_type_of(Twig), twigs, twigs + 1) &&
                    gft_types->equal(gft_type_of(Twig), twigs, twigs + 2));
        read += strcmp(parsed, "read") == 0;
        long_ones += text.count > 2 * WINDOW;
        gft_types->release(gft_type_of(Twig), twigs, 3);
        gft_array_free(&text);
    }
    assert_true(read > 60 && read < 100 && long_ones > 10);
}

TEST(every_kind_of_token_may_lie_across_the_end_of_the_window) {
    engine_start("{}");
    const char *tokens = "{\"k\\n\" : [-12345678901.5e-1, true,null], /* * */ // c\r\n"
                         "\"\\ud83d\\ude00\xe2\x82\xac plain\":false,}";
    for (int before = WINDOW - 200; before <= WINDOW; before++) {
        gft_json_text text = {0};
        repeat(&text, " ", before);
        add(&text, tokens);
        gft_error error;
        assert_string_equal(
            contents_of(gft_json->stream_text(gft_bytes_of(text.items), NULL, &error), &error),
            "{\"k\\n\":[-1234567890.15,true,null],\"\xf0\x9f\x98\x80\xe2\x82\xac plain\":false}");
        gft_array_free(&text);
    }
}

TEST(a_text_or_a_comment_may_be_longer_than_the_window) {
    engine_start("{}");
    gft_json_text text = {0};
    add(&text, "\"");
    repeat(&text, "abcdefg", WINDOW / 3);
    repeat(&text, "\\\\\xc3\xa9", WINDOW / 3);
    add(&text, "\"");
    const char *expected = sandbox_format("%s", text.items);
    add(&text, "\n /*");
    repeat(&text, "*", 2 * WINDOW);
    gft_error error;
    assert_contains(contents_of(stream(gft_bytes_of(text.items), &error), &error),
                    "test.json:2:2: this comment is never closed");
    add(&text, "/");
    assert_string_equal(contents_of(stream(gft_bytes_of(text.items), &error), &error), expected);
    gft_array_free(&text);
}

TEST(a_streamed_file_may_have_a_byte_order_mark_or_be_utf16) {
    engine_start("{}");
    gft_error error;
    assert_string_equal(contents_of(stream(gft_bytes_of("\xef\xbb\xbf[1]"), &error), &error),
                        "[1]");
    assert_contains(contents_of(stream(gft_bytes_of("\xef\xbb\xbf[x]"), &error), &error), ":1:2: ");
#ifndef __aarch64__ // the cross compiler's C library comes without iconv's converters
    const uint8_t wide[] = {0xff, 0xfe, '"', 0, 0xe9, 0, '"', 0};
    assert_string_equal(contents_of(stream((gft_bytes){wide, sizeof wide}, &error), &error),
                        "\"\xc3\xa9\"");
#endif
    assert_contains(contents_of(stream(gft_bytes_of(""), &error), &error), "the file is empty");
    assert_contains(contents_of(gft_json->stream_file(sandbox_path("."), &error), &error),
                    "it is a folder");
}

static gft_json_document *stream_notes(int count) {
    gft_json_text text = {0};
    add(&text, "{\"notes\": [\n");
    for (int i = 0; i < count; i++) {
        char line[48];
        (void)snprintf(line, sizeof line, " {\"body\": \"note %d\"},\n", i);
        add(&text, line);
    }
    add(&text, "]}");
    gft_json_document *document = stream(gft_bytes_of(text.items), NULL);
    gft_array_free(&text);
    REQUIRE(document);
    return document;
}

typedef struct walk {
    const gft_json_document *document;
    uint32_t visits, last;
    gft_error error;
} walk;

static bool visit_note(gft_json_value item, uint32_t index, void *context) {
    walk *work = context;
    const gft_json_value body = gft_json->member(item, "body");
    assert_int_equal(index, work->visits++);
    assert_string_equal(gft_json->text(body), sandbox_format("note %u", index));
    return index != work->last || gft_fail(&work->error, "enough") ||
           gft_json->locate(work->document, body, &work->error);
}

TEST(each_visits_the_items_in_order_and_can_say_where_one_is) {
    engine_start("{}");
    gft_json_document *document = stream_notes(5000);
    const gft_json_value notes = gft_json->member(gft_json->root(document), "notes");
    assert_int_equal(gft_json->count(notes), 5000);
    walk work = {document, .last = 4321};
    assert_false(gft_json->each(notes, visit_note, &work, &work.error));
    assert_contains(work.error.message, "test.json:4323:3: notes[4321].body: enough");
    work = (walk){document, .last = UINT32_MAX};
    assert_true(gft_json->each(notes, visit_note, &work, NULL) && work.visits == 5000);
    assert_true(gft_json->each(NULL, visit_note, &work, NULL) && work.visits == 5000);

    work.visits = 0;
    for (gft_json_value item = gft_json->first(gft_json->expand(document, notes, NULL)); item;
         item = gft_json->next(item)) {
        visit_note(item, work.visits, &work);
    }
    assert_int_equal(work.visits, 5000);
    gft_json->close(document);
}

TEST(unread_values_within_a_long_array_outlast_the_reading) {
    engine_start("{}");
    gft_json_document *document = stream_notes(500);
    Notes read = {0};
    REQUIRE(gft_json->read(&(gft_json_reader){.document = document}, gft_json->root(document),
                           gft_type_of(Notes), &read, NULL));
    assert_int_equal(read.notes.count, 500);
    for (uint32_t i = 0; i < read.notes.count; i++) {
        assert_string_equal(gft_json->text(read.notes.items[i].body), sandbox_format("note %u", i));
    }
    gft_array_free(&read.notes);
    gft_json->close(document);
}

TEST(a_file_that_is_cut_short_while_it_is_open_is_an_error) {
    engine_start("{}");
    gft_json_document *document = stream_notes(10000);
    FILE *emptied = fopen(PATH, "wb");
    REQUIRE(emptied && fclose(emptied) == 0);
    walk work = {document, .last = UINT32_MAX};
    assert_false(gft_json->each(gft_json->member(gft_json->root(document), "notes"), visit_note,
                                &work, &work.error));
    assert_contains(work.error.message, "it changed while it was being read");
    gft_json->close(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(random_documents_whole_or_damaged_stream_as_they_parse),
        WITH_ENGINE(every_kind_of_token_may_lie_across_the_end_of_the_window),
        WITH_ENGINE(a_text_or_a_comment_may_be_longer_than_the_window),
        WITH_ENGINE(a_streamed_file_may_have_a_byte_order_mark_or_be_utf16),
        WITH_ENGINE(each_visits_the_items_in_order_and_can_say_where_one_is),
        WITH_ENGINE(unread_values_within_a_long_array_outlast_the_reading),
        WITH_ENGINE(a_file_that_is_cut_short_while_it_is_open_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), uses(types), uses(platform));
