// UTF-16 to UTF-8 through the C library's c16rtomb. In glibc, iconv's UTF-16 is a plug-in that some
// installations lack, among them the ARM64 cross library; c16rtomb is built in.
#include "platform/unicode.h"

#include <locale.h>
#include <uchar.h>

#define REFUSED ((size_t)-1)

static size_t put_replacement(char *text) {
    static const char replacement[OS_UTF8_BYTES_PER_UNIT] = {'\xef', '\xbf', '\xbd'};
    memcpy(text, replacement, sizeof replacement);
    return sizeof replacement;
}

// c16rtomb gives 0 for the first half of a pair, and refuses the next unit unless it is the second.
static size_t convert(const uint16_t *units, size_t count, char *text) {
    mbstate_t state = {0};
    size_t size = 0;
    bool in_pair = false;
    for (size_t i = 0; i < count;) {
        const size_t written = c16rtomb(text + size, units[i], &state);
        if (written == REFUSED) {
            size += put_replacement(text + size);
            state = (mbstate_t){0};
            i += !in_pair; // a unit that failed to end a pair is converted by itself
        } else {
            size += written;
            i++;
        }
        in_pair = written == 0;
    }
    return in_pair ? size + put_replacement(text + size) : size;
}

bool os_utf16_to_utf8(const uint16_t *units, size_t count, char *text, size_t *size,
                      gft_error *error) {
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8) {
        return gft_fail(error, "it is UTF-16, and converting that needs the system's C.UTF-8 "
                               "locale; save the file as UTF-8");
    }
    const locale_t former = uselocale(utf8); // for this thread alone
    *size = convert(units, count, text);
    uselocale(former);
    freelocale(utf8);
    return true;
}
