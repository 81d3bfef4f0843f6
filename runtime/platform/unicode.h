// The system's converter between UTF-16 and UTF-8.
#ifndef PLATFORM_UNICODE_H
#define PLATFORM_UNICODE_H

#include <graft/base.h>

// The most bytes of UTF-8 that two bytes of UTF-16 give.
enum { OS_UTF8_BYTES_PER_UNIT = 3 };

// Converts an even number of bytes, two or more. `text` has OS_UTF8_BYTES_PER_UNIT bytes for each
// two, and `size` receives how many are used. Half a surrogate pair becomes U+FFFD.
bool os_utf16_to_utf8(gft_bytes utf16, bool big_endian, char *text, size_t *size, gft_error *error);
// Converts one or more bytes of well-formed UTF-8. `utf16` has two bytes for each, and `size`
// receives how many are used.
bool os_utf8_to_utf16(gft_bytes text, bool big_endian, uint8_t *utf16, size_t *size,
                      gft_error *error);

#endif
