// UTF-16 to UTF-8 through WideCharToMultiByte.
#include "platform/unicode.h"

#include "platform/windows/win32.h"

#include <limits.h>

bool os_utf16_to_utf8(const uint16_t *units, size_t count, char *text, size_t *size,
                      gft_error *error) {
    if (count > INT_MAX) {
        return gft_fail(error, "it is too large to convert from UTF-16; save the file as UTF-8");
    }
    const size_t room = count * OS_UTF8_BYTES_PER_UNIT;
    *size = (size_t)WideCharToMultiByte(CP_UTF8, 0, units, (int)count, text,
                                        room < INT_MAX ? (int)room : INT_MAX, NULL, NULL);
    return *size > 0 || fail_with_code(error, GetLastError());
}
