// The spellings of file names. An accented letter is one code point as most systems write it, and a
// letter followed by a mark as macOS does.
#include "paths.h"

#ifdef HAS_UTF8PROC
#include <utf8proc.h>

#include <stdlib.h>

static bool is_ascii(const char *text) {
    while (*text && (uint8_t)*text < 0x80) {
        text++;
    }
    return !*text;
}

// False if it is not UTF-8, or the result is too long.
static bool convert(gft_path *out, const char *text, size_t length, resource_accents accents) {
    utf8proc_uint8_t *converted = NULL;
    const utf8proc_ssize_t size =
        utf8proc_map((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, &converted,
                     accents == RESOURCE_COMPOSED ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE);
    const bool fits = size >= 0 && (size_t)size < sizeof out->text;
    if (fits) {
        memcpy(out->text, converted, (size_t)size + 1);
    }
    free(converted);
    return fits;
}
#endif

void resource_normalize(gft_path *out, const char *text, size_t length, resource_accents accents) {
#ifdef HAS_UTF8PROC
    if (!is_ascii(text) && convert(out, text, length, accents)) {
        return;
    }
#endif
    (void)accents;
    length = length < sizeof out->text ? length : sizeof out->text - 1;
    memcpy(out->text, text, length);
    out->text[length] = '\0';
}

bool resource_is_utf8(const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        const uint8_t lead = *at++;
        if ((lead >= 0x80 && lead < 0xc2) || lead > 0xf4) {
            return false;
        }
        for (int following = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0); following--;) {
            if ((*at++ & 0xc0) != 0x80) {
                return false;
            }
        }
    }
    return true;
}

// Takes one letter, and gives it in lower case if it is Latin, Greek or Cyrillic.
static uint32_t take_folded(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    const bool is_pair = (bytes[0] & 0xe0) == 0xc0 && (bytes[1] & 0xc0) == 0x80;
    *text += is_pair ? 2 : 1;
    if (!is_pair) {
        return bytes[0] >= 'A' && bytes[0] <= 'Z' ? bytes[0] + 32u
                                                  : bytes[0] | (bytes[0] & 128u) << 8;
    }
    const uint32_t point = (bytes[0] & 0x1fu) << 6 | (bytes[1] & 0x3fu);
    if ((point >= 0xc0 && point <= 0xde && point != 0xd7) || (point >= 0x391 && point <= 0x3ab) ||
        (point >= 0x410 && point <= 0x42f)) {
        return point + 32;
    }
    if ((point >= 0x139 && point <= 0x148) || (point >= 0x179 && point <= 0x17e)) {
        return point + (point & 1);
    }
    if (point >= 0x100 && point <= 0x177) {
        return point | 1;
    }
    return point >= 0x400 && point <= 0x40f ? point + 80 : point;
}

uint64_t resource_hash_part(const char *path, bool any_case) {
    gft_path part;
    resource_normalize(&part, path, strcspn(path, "/"), RESOURCE_COMPOSED);
    uint64_t hash = 0;
    for (const char *at = part.text; *at;) {
        hash = gft_hash_add(hash, any_case ? take_folded(&at) : (uint8_t)*at++);
    }
    return hash;
}
