// Text as editors save it, turned into UTF-8.
#include "json/document.h"

#include <stdlib.h>

size_t json_character_length(const char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t first = (uint8_t)text[0];
    if (first < 0x80) {
        return 1;
    }
    const size_t length = first < 0xc0 || first >= 0xf8 ? 0
                          : first < 0xe0                ? 2
                          : first < 0xf0                ? 3
                                                        : 4;
    uint32_t code = first & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3f);
    }
    return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0
                                                                                        : length;
}

static char *put_character(char *out, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (char)(leads[more] | code >> 6 * more);
    for (unsigned i = more; i-- > 0;) {
        *out++ = (char)(0x80 | (code >> 6 * i & 0x3f));
    }
    return out;
}

static uint32_t unit_at(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

// A lone surrogate is carried over, for the syntax check to refuse with its place.
static size_t from_utf16(char *text, gft_bytes bytes, bool big_endian) {
    char *out = text;
    for (size_t at = 0; at + 2 <= bytes.size; at += 2) {
        uint32_t code = unit_at(bytes.data + at, big_endian);
        const uint32_t next = at + 4 <= bytes.size ? unit_at(bytes.data + at + 2, big_endian) : 0;
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        out = put_character(out, code);
    }
    return (size_t)(out - text);
}

char *json_decode(gft_bytes bytes, size_t *size, gft_error *error) {
    // JSON begins with an ASCII character, so UTF-16 shows even without its mark.
    const uint8_t *b = bytes.data;
    const bool little = bytes.size >= 2 && ((b[0] == 0xff && b[1] == 0xfe) || (b[0] && !b[1]));
    const bool big = bytes.size >= 2 && ((b[0] == 0xfe && b[1] == 0xff) || (!b[0] && b[1]));
    char *text = malloc(little || big ? bytes.size / 2 * 3 + 1 : bytes.size + 1);
    if (!text) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    *size = little || big ? from_utf16(text, bytes, big) : bytes.size;
    if (!little && !big && bytes.size) {
        memcpy(text, b, bytes.size);
    }
    text[*size] = '\0';
    while (*size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        *size -= 3;
        memmove(text, text + 3, *size + 1);
    }
    return text;
}
