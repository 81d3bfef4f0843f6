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
    const bool big_endian = is_utf16(*text, true);
    if ((big_endian || is_utf16(*text, false)) && !convert(text, big_endian, converted, error)) {
        return false;
    }
    const size_t mark = strlen(utf8_mark);
    while (text->size >= mark && memcmp(text->data, utf8_mark, mark) == 0) {
        *text = (gft_bytes){text->data + mark, text->size - mark};
    }
    return true;
}
