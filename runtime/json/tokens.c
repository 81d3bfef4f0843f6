// Scans tokens, eight bytes at a time where it can. Both supported processors are little-endian.
#include "json/tokens.h"

#include "json/location.h"
#include "json/rounding.h"

#include <graft/bits.h>

#include <stdlib.h>

#define EACH_BYTE(byte) (0x0101010101010101u * (uint64_t)(byte))

enum { GREATEST_EXPONENT = 100000 };

static uint64_t load_word(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

// How many bytes come before the first that is marked by its top bit, or 8. No other bit is set.
static uint32_t unmarked_bytes(uint64_t marks) {
    return (gft_lowest_bit(marks >> 7 | (uint64_t)1 << 63) + 1) / 8;
}

// How many of the word's first bytes are below `limit`, which is at most 128.
static uint32_t bytes_below(uint64_t word, uint32_t limit) {
    return unmarked_bytes((word | (word + EACH_BYTE(0x80 - limit))) & EACH_BYTE(0x80));
}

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

static const char *fail_at_offset(const json_scanner *s, uint32_t offset) {
    if (s->document->source.unreadable) {
        gft_fail(s->error, JSON_UNREADABLE);
    }
    json_locate_offset(s->document, offset, s->error);
    return NULL;
}

const char *json_fail_at(const json_scanner *s, const char *at) {
    return fail_at_offset(s, json_source_offset(&s->document->source, at));
}

const char *json_fail_expected(const json_scanner *s, const char *at, const char *what) {
    if (at == s->document->source.end) {
        gft_fail(s->error, "the text ends where %s should be", what);
    } else if (*at == '\'' || strncmp(at, "\xe2\x80\x9c", 3) == 0 ||
               strncmp(at, "\xe2\x80\x9d", 3) == 0) {
        gft_fail(s->error, "expected %s; JSON takes plain double quotes", what);
    } else if (*at < ' ' || *at > '~') {
        gft_fail(s->error, "expected %s, not the byte 0x%02x", what, (uint8_t)*at);
    } else {
        gft_fail(s->error, "expected %s, not '%c'", what, *at);
    }
    return json_fail_at(s, at);
}

// The same place, before the window's limit.
static const char *look_ahead(json_source *source, const char *at) {
    return at < source->limit ? at : json_source_seek(source, json_source_offset(source, at));
}

static const char *skip_comment(const json_scanner *s, const char *at) {
    json_source *source = &s->document->source;
    const uint32_t opening = json_source_offset(source, at);
    const bool is_line = at[1] == '/';
    for (at += 2;; at++) {
        at = look_ahead(source, at);
        if (is_line ? *at == '\n' || *at == '\r' || !*at : at[0] == '*' && at[1] == '/') {
            return is_line ? at : at + 2;
        }
        if (!*at) {
            gft_fail(s->error, "this comment is never closed");
            return fail_at_offset(s, opening);
        }
    }
}

const char *json_skip_space(const json_scanner *s, const char *at) {
    while (at) {
        at = look_ahead(&s->document->source, at);
        const char c = *at;
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\v') {
            at += 1 + bytes_below(load_word(at + 1) ^ EACH_BYTE(' '), 1);
        } else if (c == '/' && (at[1] == '/' || at[1] == '*')) {
            at = skip_comment(s, at);
        } else {
            break;
        }
    }
    return at;
}

// Skips the ASCII characters that stand for themselves in a text. The window's end stops it.
static const char *skip_plain(const char *at) {
    for (;; at += 8) {
        // Subtracting borrows from the top bit of a byte that is a control character, or zero.
        const uint64_t word = load_word(at);
        const uint64_t stops =
            (word | (word - EACH_BYTE(' ')) | ((word ^ EACH_BYTE('"')) - EACH_BYTE(1)) |
             ((word ^ EACH_BYTE('\\')) - EACH_BYTE(1))) &
            EACH_BYTE(0x80);
        if (stops) {
            return at + unmarked_bytes(stops);
        }
    }
}

// One character of a text, in UTF-8.
typedef struct character {
    char bytes[4];
    size_t size;
} character;

static character encode(uint32_t code) {
    character made = {.size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4};
    for (size_t i = made.size - 1; i > 0; i--, code >>= 6) {
        made.bytes[i] = (char)(0x80 | (code & 0x3f));
    }
    made.bytes[0] = (char)(made.size == 1 ? code : 0xf00u >> made.size | code);
    return made;
}

// -1 unless there is a \u and four hexadecimal digits.
static long escaped_unit(const char *at) {
    char digits[5] = "";
    if (at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static const char *scan_escape(const json_scanner *s, const char *at, character *meant) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) {
        *meant = (character){{meanings[letter - letters]}, 1};
        return at + 2;
    }
    const long unit = escaped_unit(at);
    if (unit < 0) {
        gft_fail(s->error, "a backslash begins an escape; in a path write / or \\\\");
        return json_fail_at(s, at);
    }
    const long second = (unit & 0xfc00) == 0xd800 ? escaped_unit(at + 6) : 0;
    const bool pair = (second & 0xfc00) == 0xdc00;
    if (unit == 0 || (!pair && (unit & 0xf800) == 0xd800)) {
        gft_fail(s->error, "\\u%04lx is not a character that text can hold", (unsigned long)unit);
        return json_fail_at(s, at);
    }
    *meant = encode((uint32_t)(pair ? 0x10000 + ((unit & 0x3ff) << 10 | (second & 0x3ff)) : unit));
    return at + (pair ? 12 : 6);
}

static const char *scan_character(const json_scanner *s, const char *at, character *meant) {
    if (*at == '\\') {
        return scan_escape(s, at, meant);
    }
    meant->size = json_character_length(at);
    if (meant->size == 0) {
        gft_fail(s->error, "the byte 0x%02x is not UTF-8; save the file as UTF-8", (uint8_t)*at);
        return json_fail_at(s, at);
    }
    memcpy(meant->bytes, at, meant->size);
    return at + meant->size;
}

static const char *fail_for_memory(const json_scanner *s, const char *at) {
    gft_fail(s->error, JSON_OUT_OF_MEMORY);
    return json_fail_at(s, at);
}

static bool append(gft_json_document *document, const char *bytes, size_t size) {
    if (!gft_array_reserve(&document->unescaped, document->unescaped.count + size + 8)) {
        return false;
    }
    memcpy(document->unescaped.items + document->unescaped.count, bytes, size);
    document->unescaped.count += (uint32_t)size;
    return true;
}

// It copies whole words, so eight bytes after the text must be readable. NULL if memory ran out.
static const char *copy_text(json_arena *arena, const char *text, size_t size) {
    char *copy = json_arena_take(arena, size / 8 * 8 + 8);
    if (copy) {
        for (size_t done = 0; done <= size; done += 8) {
            memcpy(copy + done, text + done, 8);
        }
        copy[size] = '\0';
    }
    return copy;
}

// For a text that has escapes or more than ASCII, or that goes on beyond the window.
static const char *scan_text_in_pieces(const json_scanner *s, const char *at, const char **text) {
    gft_json_document *document = s->document;
    const uint32_t opening = json_source_offset(&document->source, at++);
    document->unescaped.count = 0;
    for (character meant = {0}; at; at = scan_character(s, at, &meant)) {
        const char *end = skip_plain(at);
        if (text && !(append(document, meant.bytes, meant.size) &&
                      append(document, at, (size_t)(end - at)))) {
            return fail_for_memory(s, at);
        }
        at = look_ahead(&document->source, end);
        if (*at == '"') {
            break;
        }
        if (*at == '\n' || *at == '\r' || *at == '\0') {
            gft_fail(s->error, "this text has no closing quote");
            return fail_at_offset(s, opening);
        }
    }
    if (at && text) {
        *text = copy_text(&document->arena, document->unescaped.items, document->unescaped.count);
        return *text ? at + 1 : fail_for_memory(s, at);
    }
    return at ? at + 1 : NULL;
}

const char *json_scan_text(const json_scanner *s, const char *at, const char **text) {
    const char *end = skip_plain(at + 1);
    if (*end != '"') {
        return scan_text_in_pieces(s, at, text);
    }
    if (text) {
        *text = copy_text(&s->document->arena, at + 1, (size_t)(end - at - 1));
    }
    return !text || *text ? end + 1 : fail_for_memory(s, at);
}

// The number that eight digits spell, one a byte. Each step joins all neighbouring groups at once.
static uint64_t join_digits(uint64_t digits) {
    const uint64_t twos = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    const uint64_t fours = (twos * 100 + (twos >> 16)) & 0x0000ffff0000ffff;
    return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}

// Skips any digits, and appends them to `*value`, which may wrap around.
GFT_INLINE const char *scan_digits(const char *at, uint64_t *value) {
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    while ((uint8_t)(*at - '0') < 10) {
        const uint64_t word = load_word(at) ^ EACH_BYTE('0');
        const uint32_t count = bytes_below(word, 10);
        *value = *value * powers[count] + join_digits(word << (64 - 8 * count));
        at += count;
    }
    return at;
}

// From after the `e` and its sign. An exponent stops growing far beyond the range of doubles.
static const char *scan_exponent(const char *at, int *exponent) {
    const int sign = at[-1] == '-' ? -1 : 1;
    int size = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        size = size < GREATEST_EXPONENT ? size * 10 + (*at - '0') : size;
    }
    *exponent += sign * size;
    return at;
}

// Inlined for each use, so that a number that is only checked is not computed.
GFT_INLINE const char *scan_decimal(const json_scanner *s, const char *first,
                                    json_decimal *number) {
    const char *part = number->text = first + (*first == '-');
    const char *at = scan_digits(part, &number->digits);
    number->count = (uint32_t)(at - part);
    if (*at == '.' && at > part) {
        part = at + 1;
        at = scan_digits(part, &number->digits);
        number->count += (uint32_t)(at - part);
        number->exponent = (int)(part - at);
    }
    if ((*at | 32) == 'e' && at > part) {
        part = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
        at = scan_exponent(part, &number->exponent);
    }
    if (at - first > JSON_LONGEST_NUMBER) {
        gft_fail(s->error, "a number may have at most %d characters", JSON_LONGEST_NUMBER);
        return json_fail_at(s, first);
    }
    return at > part ? at : json_fail_expected(s, at, "a digit");
}

const char *json_scan_number(const json_scanner *s, const char *at, gft_json_node *node) {
    if (!node) {
        return scan_decimal(s, at, &(json_decimal){0});
    }
    json_decimal number = {0};
    const char *end = scan_decimal(s, at, &number);
    if (end) {
        static const double signs[] = {1, -1};
        node->real = json_nearest_double(&number) * signs[*at == '-'];
    }
    return end;
}
