// Turning a file's bytes into text. It is not run for ARM64, whose cross C library comes without
// iconv's converters.
#include "support/engine.h"

#include <graft/json.h>
#include <graft/platform.h>

TEST(text_reads_the_same_in_each_encoding) {
    engine_start("{}");
    const gft_bytes encodings[] = {
        gft_bytes_of("\xef\xbb\xbf\"\xf0\x9f\x8c\xb1\"\r\n"),
        {(const uint8_t *)"\xff\xfe\"\0\x3c\xd8\x31\xdf\"\0", 10},
        {(const uint8_t *)"\xfe\xff\0\"\xd8\x3c\xdf\x31\0\"", 10},
        {(const uint8_t *)"\"\0\x3c\xd8\x31\xdf\"\0", 8},
    };
    for (size_t i = 0; i < GFT_COUNT(encodings); i++) {
        gft_json_document *document = gft_json->parse(encodings[i], "test.json", NULL);
        REQUIRE(document);
        assert_string_equal(gft_json->text(gft_json->root(document)), "\xf0\x9f\x8c\xb1");
        gft_json->close(document);
    }
}

#define BYTES(literal) ((gft_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})
#define REPLACEMENT "\xef\xbf\xbd"

static void assert_decodes(gft_bytes bytes, const char *expected) {
    gft_file converted;
    REQUIRE(gft_platform->decode_text(&bytes, (gft_allocator){0}, &converted, NULL));
    assert_int_equal(bytes.size, strlen(expected));
    assert_string_equal((const char *)bytes.data, expected);
    gft_file_free(&converted);
}

TEST(utf16_of_either_order_is_decoded_with_or_without_its_mark) {
    engine_start("{}");
    assert_decodes(BYTES("\xff\xfev\0\xac\x20"), "v\xe2\x82\xac");
    assert_decodes(BYTES("\xfe\xff\0v\x20\xac"), "v\xe2\x82\xac");
    assert_decodes(BYTES("v\0\xac\x20"), "v\xe2\x82\xac");
    assert_decodes(BYTES("\0v\x20\xac"), "v\xe2\x82\xac");
    assert_decodes(BYTES("\xff\xfe\xff\xfev\0"), "v");
    assert_decodes(BYTES("\xff\xfe"), "");
}

TEST(damaged_utf16_keeps_the_text_around_the_damage) {
    engine_start("{}");
    assert_decodes(BYTES("x\0\x3c\xd8y\0"), "x" REPLACEMENT "y");
    assert_decodes(BYTES("x\0\x31\xdfy\0"), "x" REPLACEMENT "y");
    assert_decodes(BYTES("x\0\x3c\xd8\x3c\xd8\x31\xdf"), "x" REPLACEMENT "\xf0\x9f\x8c\xb1");
    assert_decodes(BYTES("x\0\x3c\xd8"), "x" REPLACEMENT);
    assert_decodes(BYTES("x\0y"), "x");
}

TEST(other_bytes_are_neither_copied_nor_guessed_at) {
    engine_start("{}");
    const gft_bytes file = BYTES("\xef\xbb\xbfv\xe9");
    gft_bytes text = file;
    gft_file converted;
    assert_true(gft_platform->decode_text(&text, (gft_allocator){0}, &converted, NULL));
    assert_null(converted.data);
    assert_ptr_equal(text.data, file.data + 3);
    assert_int_equal(text.size, 2);
    assert_decodes(BYTES(""), "");
    assert_decodes(BYTES("\xff"), "\xff");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(text_reads_the_same_in_each_encoding),
        WITH_ENGINE(utf16_of_either_order_is_decoded_with_or_without_its_mark),
        WITH_ENGINE(damaged_utf16_keeps_the_text_around_the_damage),
        WITH_ENGINE(other_bytes_are_neither_copied_nor_guessed_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), uses(platform));
