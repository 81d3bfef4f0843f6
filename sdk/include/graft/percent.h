// Percent-encoding, as in URIs (RFC 3986). Any thread.
#ifndef GRAFT_PERCENT_H
#define GRAFT_PERCENT_H

#include <graft/base.h>

// Internal: the value of a hexadecimal digit in either case, or -1.
static inline int gft_hex_digit(char c) {
    const int lower = c | 32;
    return c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

// Replaces each %XX in the text with its byte, in place, and returns the new length. A percent sign
// that starts no escape stays, as in "50%.png". The result is terminated, but %00 puts a zero
// within it, which a length greater than `strlen` shows.
static inline size_t gft_percent_decode(char *text) {
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        const int high = *at == '%' ? gft_hex_digit(at[1]) : -1;
        const int low = high >= 0 ? gft_hex_digit(at[2]) : -1;
        text[length++] = (char)(low >= 0 ? high * 16 + low : *at);
        at += low >= 0 ? 2 : 0;
    }
    text[length] = '\0';
    return length;
}

#endif
