// One pass over JSON text that says exactly what is wrong with it, and where.
#include "json/document.h"

#include <stdlib.h>

// cJSON copies a number into a buffer of 64 bytes.
enum { LONGEST_NUMBER = 63 };

typedef struct scanner {
    char *at;
    const char *end;
    size_t values_left; // it stops at the value that brings this to zero
    gft_error *error;
} scanner;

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

static bool expected(const scanner *s, const char *what) {
    if (s->at == s->end) {
        return gft_fail(s->error, "the text ends where %s should be", what);
    }
    if (*s->at == '\'' || strncmp(s->at, "\xe2\x80\x9c", 3) == 0 ||
        strncmp(s->at, "\xe2\x80\x9d", 3) == 0) {
        return gft_fail(s->error, "expected %s; JSON takes plain double quotes", what);
    }
    if (*s->at < ' ' || *s->at > '~') {
        return gft_fail(s->error, "expected %s, not the byte 0x%02x", what, (uint8_t)*s->at);
    }
    return gft_fail(s->error, "expected %s, not '%c'", what, *s->at);
}

static bool blank_comment(scanner *s) {
    const char *end = s->at[1] == '/' ? s->at + strcspn(s->at, "\r\n") : strstr(s->at + 2, "*/");
    if (!end) {
        return gft_fail(s->error, "this comment is never closed");
    }
    for (end += s->at[1] == '*' ? 2 : 0; s->at < end; s->at++) {
        if (*s->at != '\n' && *s->at != '\r') {
            *s->at = (*s->at & 0xc0) == 0x80 ? JSON_NO_WIDTH : ' ';
        }
    }
    return true;
}

static bool skip_space(scanner *s) {
    for (;;) {
        const char c = *s->at;
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == JSON_NO_WIDTH) {
            s->at++;
        } else if (c != '/' || (s->at[1] != '/' && s->at[1] != '*')) {
            return true;
        } else if (!blank_comment(s)) {
            return false;
        }
    }
}

static long escaped_unit(const char *at) {
    char digits[5] = "";
    if (at[0] != '\\' || at[1] != 'u' || strspn(at + 2, "0123456789abcdefABCDEF") < 4) {
        return -1;
    }
    return strtol(memcpy(digits, at + 2, 4), NULL, 16);
}

static bool scan_escape(scanner *s) {
    if (s->at[1] && strchr("\"\\/bfnrt", s->at[1])) {
        s->at += 2;
        return true;
    }
    const long unit = escaped_unit(s->at);
    if (unit < 0) {
        return gft_fail(s->error, "a backslash begins an escape; in a path write / or \\\\");
    }
    const bool pair = (unit & 0xfc00) == 0xd800 && (escaped_unit(s->at + 6) & 0xfc00) == 0xdc00;
    if (unit == 0 || (!pair && (unit & 0xf800) == 0xd800)) {
        return gft_fail(s->error, "\\u%04lx is not a character that text can hold",
                        (unsigned long)unit);
    }
    s->at += pair ? 12 : 6;
    return true;
}

static bool scan_string(scanner *s) {
    char *const opening = s->at++;
    while (*s->at != '"') {
        const uint8_t c = (uint8_t)*s->at;
        if (c == '\\') {
            if (!scan_escape(s)) {
                return false;
            }
        } else if (c == '\n' || c == '\r' || c == '\0') {
            s->at = opening;
            return gft_fail(s->error, "this text has no closing quote");
        } else {
            const size_t length = c < 0x80 ? 1 : json_character_length(s->at);
            if (length == 0) {
                return gft_fail(s->error, "the byte 0x%02x is not UTF-8; save the file as UTF-8",
                                c);
            }
            s->at += length;
        }
    }
    s->at++;
    return true;
}

static bool scan_digits(scanner *s) {
    const char *first = s->at;
    while (*s->at >= '0' && *s->at <= '9') {
        s->at++;
    }
    return s->at > first || expected(s, "a digit");
}

static bool scan_number(scanner *s) {
    char *const first = s->at;
    s->at += *s->at == '-';
    bool ok = scan_digits(s);
    if (ok && *s->at == '.') {
        s->at++;
        ok = scan_digits(s);
    }
    if (ok && (*s->at == 'e' || *s->at == 'E')) {
        s->at += s->at[1] == '+' || s->at[1] == '-' ? 2 : 1;
        ok = scan_digits(s);
    }
    if (ok && s->at - first > LONGEST_NUMBER) {
        s->at = first;
        return gft_fail(s->error, "a number may have at most %d characters", LONGEST_NUMBER);
    }
    return ok;
}

static bool scan_word(scanner *s) {
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < GFT_COUNT(words); i++) {
        if (strncmp(s->at, words[i], strlen(words[i])) == 0) {
            s->at += strlen(words[i]);
            return true;
        }
    }
    return expected(s, "a value");
}

static bool scan_key(scanner *s) {
    if (*s->at != '"') {
        return expected(s, "a key in double quotes");
    }
    if (!scan_string(s) || !skip_space(s)) {
        return false;
    }
    if (*s->at != ':') {
        return expected(s, "':'");
    }
    s->at++;
    return skip_space(s);
}

static bool scan_value(scanner *s, uint32_t depth, bool keyed);

static bool scan_list(scanner *s, uint32_t depth) {
    if (depth == JSON_MAX_DEPTH) {
        return gft_fail(s->error, "nested deeper than the limit of %d", JSON_MAX_DEPTH);
    }
    const bool object = *s->at++ == '{';
    const char closing = object ? '}' : ']';
    char *comma = NULL;
    for (bool more = true; skip_space(s);) {
        if (*s->at == closing) {
            if (comma) {
                *comma = ' ';
            }
            s->at++;
            return true;
        }
        if (!more) {
            return expected(s, object ? "',' or '}'" : "',' or ']'");
        }
        if (!scan_value(s, depth + 1, object) || !skip_space(s)) {
            return false;
        }
        more = *s->at == ',';
        comma = more ? s->at++ : NULL;
    }
    return false;
}

static bool scan_value(scanner *s, uint32_t depth, bool keyed) {
    if (--s->values_left == 0 || (keyed && !scan_key(s))) {
        return false;
    }
    const char c = *s->at;
    if (c == '{' || c == '[') {
        return scan_list(s, depth);
    }
    return c == '"'                             ? scan_string(s)
           : c == '-' || (c >= '0' && c <= '9') ? scan_number(s)
                                                : scan_word(s);
}

static bool scan_document(scanner *s) {
    if (!skip_space(s)) {
        return false;
    }
    if (s->at == s->end) {
        return gft_fail(s->error, "the file is empty");
    }
    const char *const lfs = "version https://git-lfs";
    if (strncmp(s->at, lfs, strlen(lfs)) == 0) {
        return gft_fail(s->error, "this is a Git LFS pointer; fetch the file with `git lfs pull`");
    }
    return scan_value(s, 0, false) && skip_space(s) &&
           (s->at == s->end || expected(s, "the end of the text"));
}

bool json_normalize(char *text, size_t size, size_t *offset, gft_error *error) {
    scanner s = {.end = text + size, .values_left = SIZE_MAX, .error = error};
    s.at = text;
    const bool ok = scan_document(&s);
    *offset = (size_t)(s.at - text);
    return ok;
}

size_t json_offset_of(char *text, size_t size, size_t index) {
    scanner s = {.end = text + size, .values_left = index + 1};
    s.at = text;
    scan_document(&s);
    return (size_t)(s.at - text);
}
