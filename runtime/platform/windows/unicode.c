// Between UTF-16 and UTF-8, through the system's code pages.
#include "platform/unicode.h"

#include "platform/windows/win32.h"

#include <graft/endian.h>

#include <limits.h>
#include <stdlib.h>

bool os_utf16_to_utf8(gft_bytes utf16, bool big_endian, char *text, size_t *size,
                      gft_error *error) {
    const size_t count = utf16.size / 2, room = count * OS_UTF8_BYTES_PER_UNIT;
    if (count > INT_MAX) {
        return gft_fail(error, "it is too large to convert from UTF-16; save the file as UTF-8");
    }
    wchar_t *units = malloc(utf16.size); // aligned, and in this machine's order
    if (!units) {
        return gft_fail(error, "out of memory");
    }
    for (size_t i = 0; i < count; i++) {
        units[i] =
            (wchar_t)(big_endian ? gft_big_endian : gft_little_endian)(utf16.data + 2 * i, 2);
    }
    *size = (size_t)WideCharToMultiByte(CP_UTF8, 0, units, (int)count, text,
                                        room < INT_MAX ? (int)room : INT_MAX, NULL, NULL);
    const bool converted = *size > 0 || fail_with_code(error, GetLastError());
    free(units);
    return converted;
}

bool os_utf8_to_utf16(gft_bytes text, bool big_endian, uint8_t *utf16, size_t *size,
                      gft_error *error) {
    wchar_t *units = text.size <= INT_MAX ? malloc(2 * text.size) : NULL;
    if (!units) {
        return gft_fail(error, "out of memory");
    }
    const size_t count =
        (size_t)MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, (const char *)text.data,
                                    (int)text.size, units, (int)text.size);
    const bool converted = count > 0 || fail_with_code(error, GetLastError());
    for (size_t i = 0; i < count; i++) {
        utf16[2 * i + big_endian] = (uint8_t)units[i];
        utf16[2 * i + !big_endian] = (uint8_t)(units[i] >> 8);
    }
    *size = 2 * count;
    free(units);
    return converted;
}
