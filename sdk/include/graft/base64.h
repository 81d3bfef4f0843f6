// Base64, as in RFC 4648: bytes as text that JSON can hold. Any thread.
#ifndef GRAFT_BASE64_H
#define GRAFT_BASE64_H

#include <graft/base.h>

// The number of bytes that the Base64 text for `size` bytes takes, with its terminating zero.
static inline size_t gft_base64_size(size_t size) {
    return (size + 2) / 3 * 4 + 1;
}

// Writes `bytes` as padded and terminated Base64 to `text`, which must have room for
// gft_base64_size(bytes.size) bytes.
static inline void gft_base64_encode(gft_bytes bytes, char *text) {
    const char *digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t left = bytes.size - at;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (i < left ? bytes.data[at + i] : 0u);
        }
        for (size_t i = 0; i < 4; i++) {
            *text++ = digits[i <= left ? bits >> (18 - 6 * i) & 63 : 64];
        }
    }
    *text = '\0';
}

// The value of a Base64 character, in the standard or the URL-safe alphabet. Negative for any other
// character.
static inline int gft_base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') {
        return c - 'A';
    }
    if (c >= 'a' && c <= 'z') {
        return c - 'a' + 26;
    }
    if (c >= '0' && c <= '9') {
        return c - '0' + 52;
    }
    if (c == '+' || c == '-') {
        return 62;
    }
    return c == '/' || c == '_' ? 63 : -1;
}

// Decodes `*size` characters to `bytes`, which may be the text itself and needs three quarters of
// that room, and sets `*size` to the bytes written. Padding and white space are passed over. False
// at any other character that does not belong.
static inline bool gft_base64_decode(const char *text, uint8_t *bytes, size_t *size) {
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    size_t written = 0;
    for (size_t i = 0; i < *size; i++) {
        const int digit = gft_base64_digit(text[i]);
        if (digit < 0 && !strchr("= \t\r\n", text[i])) {
            return false;
        }
        if (digit >= 0) {
            bits = bits << 6 | (uint32_t)digit;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[written++] = (uint8_t)(bits >> bit_count & 255);
        }
    }
    *size = written;
    return true;
}

#endif
