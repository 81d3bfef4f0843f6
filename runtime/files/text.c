// The one place where bytes become text: it tells UTF-16 from UTF-8, and has the system convert it.
#include "files/text.h"

#include "platform/unicode.h"

static const char utf8_mark[] = "\xef\xbb\xbf";

// Every format that we read begins with an ASCII character, so UTF-16 shows by its byte-order mark
// or else by the zero half of that character.
static bool is_utf16(gft_bytes bytes, bool big_endian) {
    if (bytes.size < 2) {
        return false;
    }
    const uint8_t high = bytes.data[!big_endian], low = bytes.data[big_endian];
    return (high == 0xfe && low == 0xff) || (high == 0 && low != 0);
}

text_encoding text_encoding_of(gft_bytes bytes) {
    text_encoding encoding = {.is_big_endian = is_utf16(bytes, true)};
    encoding.is_utf16 = encoding.is_big_endian || is_utf16(bytes, false);
    const char *mark = !encoding.is_utf16       ? utf8_mark
                       : encoding.is_big_endian ? "\xfe\xff"
                                                : "\xff\xfe";
    const size_t size = strlen(mark);
    for (size_t at = 0; at + size <= bytes.size && memcmp(bytes.data + at, mark, size) == 0;
         at += size) {
        encoding.marks++;
    }
    return encoding;
}

// An odd byte at the end, as in a file that was cut short, is left out.
static bool convert(gft_bytes *text, bool big_endian, gft_file *converted, gft_error *error) {
    const size_t count = text->size / 2;
    converted->size = count * OS_UTF8_BYTES_PER_UNIT;
    converted->data = gft_new(converted->allocator, uint8_t, converted->size + 1);
    size_t size = 0;
    const bool ok = converted->data
                        ? os_utf16_to_utf8((gft_bytes){text->data, count * 2}, big_endian,
                                           (char *)converted->data, &size, error)
                        : gft_fail(error, "out of memory");
    if (ok) {
        *text = (gft_bytes){converted->data, size};
    } else {
        gft_file_free(converted);
    }
    return ok;
}

bool text_decode(gft_bytes *text, gft_allocator allocator, gft_file *converted, gft_error *error) {
    *converted = (gft_file){.allocator = allocator};
    const text_encoding encoding = text_encoding_of(*text);
    if (encoding.is_utf16 && !convert(text, encoding.is_big_endian, converted, error)) {
        return false;
    }
    if (encoding.marks) {
        const size_t skipped = encoding.marks * strlen(utf8_mark);
        *text = (gft_bytes){text->data + skipped, text->size - skipped};
    }
    return true;
}

bool text_encode(gft_json_text *text, text_encoding encoding, gft_error *error) {
    const size_t mark = strlen(utf8_mark), count = text->count, marks = encoding.marks * mark;
    gft_json_text utf16 = {.allocator = text->allocator};
    if (!gft_array_resize(text, marks + count) ||
        (encoding.is_utf16 && !gft_array_resize(&utf16, 2 * (marks + count)))) {
        return gft_fail(error, "out of memory");
    }
    memmove(text->items + marks, text->items, count);
    for (size_t at = 0; at < marks; at++) {
        text->items[at] = utf8_mark[at % mark];
    }
    if (!encoding.is_utf16) {
        return true;
    }
    size_t size = 0;
    const bool converted =
        os_utf8_to_utf16((gft_bytes){(uint8_t *)text->items, text->count}, encoding.is_big_endian,
                         (uint8_t *)utf16.items, &size, error);
    utf16.count = (uint32_t)size;
    gft_array_free(text);
    *text = utf16;
    return converted;
}
