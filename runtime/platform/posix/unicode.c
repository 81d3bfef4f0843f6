// Between UTF-16 and UTF-8, through iconv.
#include "platform/unicode.h"

#include <errno.h>
#include <iconv.h>

bool os_utf16_to_utf8(gft_bytes utf16, bool big_endian, char *text, size_t *size,
                      gft_error *error) {
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1) {
        return gft_fail(error, "the system cannot convert UTF-16 (%s); save the file as UTF-8",
                        strerror(errno));
    }
    char *in = (char *)utf16.data, *out = text;
    size_t room = utf16.size / 2 * OS_UTF8_BYTES_PER_UNIT;
    // It stops only at half a surrogate pair.
    while (iconv(converter, &in, &utf16.size, &out, &room) == (size_t)-1) {
        static const char replacement[] = {'\xef', '\xbf', '\xbd'};
        out = mempcpy(out, replacement, sizeof replacement);
        room -= sizeof replacement;
        in += 2;
        utf16.size -= 2;
    }
    iconv_close(converter);
    *size = (size_t)(out - text);
    return true;
}

bool os_utf8_to_utf16(gft_bytes text, bool big_endian, uint8_t *utf16, size_t *size,
                      gft_error *error) {
    iconv_t converter = iconv_open(big_endian ? "UTF-16BE" : "UTF-16LE", "UTF-8");
    char *in = (char *)text.data, *out = (char *)utf16;
    size_t room = 2 * text.size;
    const bool converted = ((intptr_t)converter != -1 &&
                            iconv(converter, &in, &text.size, &out, &room) != (size_t)-1) ||
                           gft_fail(error, "it cannot be converted to UTF-16: %s", strerror(errno));
    if ((intptr_t)converter != -1) {
        iconv_close(converter);
    }
    *size = (size_t)(out - (char *)utf16);
    return converted;
}
