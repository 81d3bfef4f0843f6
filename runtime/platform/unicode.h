// The system's converter from UTF-16 to UTF-8.
#ifndef PLATFORM_UNICODE_H
#define PLATFORM_UNICODE_H

#include <graft/base.h>

// The most bytes of UTF-8 that one unit of UTF-16 gives.
enum { OS_UTF8_BYTES_PER_UNIT = 3 };

// Converts one unit or more, in this machine's byte order. `text` has OS_UTF8_BYTES_PER_UNIT bytes
// for each, and `size` receives how many are used. Half a surrogate pair becomes U+FFFD.
bool os_utf16_to_utf8(const uint16_t *units, size_t count, char *text, size_t *size,
                      gft_error *error);

#endif
