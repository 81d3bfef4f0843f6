// Splits the text of OBJ and MTL files into lines and words, and reads numbers.
#include "lines.h"

#include <graft/hash.h>
#include <graft/platform.h>

#include <float.h>

bool model_open_lines(model_lines *lines, gft_bytes bytes, const char *file, gft_allocator scratch,
                      gft_error *error) {
    gft_file converted; // it goes with the scratch memory
    gft_error cause;
    if (!gft_platform->decode_text(&bytes, scratch, &converted, &cause)) {
        return gft_fail(error, "cannot read %s: %s", file, cause.message);
    }
    const char *text = (const char *)bytes.data;
    if (strlen(text) != bytes.size) {
        return gft_fail(error, "%s is not text: it has a zero at byte %zu", file, strlen(text));
    }
    *lines = (model_lines){.file = file, .at = text, .error = error};
    return true;
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

// Control characters count as blank, among them the end-of-file mark of old DOS programs.
static bool is_blank(char c) {
    return (unsigned char)c <= ' ' && !ends_line(c);
}

// The length of a no-break space, which comes with text copied from a web page, or of a byte-order
// mark, which stays where two files were joined; 0 for anything else. Both are blank.
static size_t wide_blank(const char *at) {
    if (at[0] == '\xc2' && at[1] == '\xa0') {
        return 2;
    }
    return at[0] == '\xef' && at[1] == '\xbb' && at[2] == '\xbf' ? 3 : 0;
}

static const char *after_line_break(const char *at) {
    if (*at == '\n') {
        return at + 1;
    }
    const char *returns = at + strspn(at, "\r");
    return *returns == '\n' ? returns + 1 : at + (*at != '\0');
}

// If a backslash here continues the statement, where the next line starts; otherwise NULL.
static const char *continuation(const char *at) {
    if (*at != '\\') {
        return NULL;
    }
    at += 1 + strspn(at + 1, " \t");
    return ends_line(*at) ? after_line_break(at) : NULL;
}

static void skip_blanks(model_lines *lines) {
    for (;;) {
        while (is_blank(*lines->at) || wide_blank(lines->at)) {
            lines->at += is_blank(*lines->at) ? 1 : wide_blank(lines->at);
        }
        const char *next_line = continuation(lines->at);
        if (!next_line) {
            return;
        }
        lines->at = next_line;
        lines->number++;
    }
}

// No rule about comments, continued lines or wide blanks applies to such a character.
static bool is_plain(char c) {
    return c > '#' && (unsigned char)c < 0x80 && c != '\\';
}

bool model_next_word(model_lines *lines, model_word *word) {
    lines->at += *lines->at == ' ';
    if (!is_plain(*lines->at) && *lines->at != '\n') {
        skip_blanks(lines);
    }
    const char *end = lines->at;
    while (is_plain(*end)) {
        end++;
    }
    while ((unsigned char)*end > ' ' && *end != '#' && !continuation(end) && !wide_blank(end)) {
        end++;
    }
    *word = (model_word){lines->at, (size_t)(end - lines->at)};
    lines->at = end;
    return word->length > 0;
}

static void skip_line(model_lines *lines) {
    while (*lines->at != '\n') {
        lines->at += strcspn(lines->at, "\r\n#\\");
        if (*lines->at != '\\') {
            break;
        }
        lines->at += continuation(lines->at) ? 0 : 1;
        skip_blanks(lines);
    }
    lines->at = after_line_break(lines->at + (*lines->at == '#' ? strcspn(lines->at, "\r\n") : 0));
}

bool model_next_statement(model_lines *lines, model_word *keyword) {
    do {
        if (lines->number++) {
            skip_line(lines);
        }
        if (model_next_word(lines, keyword)) {
            return true;
        }
    } while (*lines->at);
    return false;
}

// A "#" starts a comment only as a word of its own, since 3ds Max names materials "Material #25".
model_word model_rest_of_line(model_lines *lines) {
    skip_blanks(lines);
    model_word rest = {lines->at, 0};
    for (const char *at = rest.text; !ends_line(*at); at++) {
        if (*at == '#' && at > rest.text && is_blank(at[-1]) && (unsigned char)at[1] <= ' ') {
            break;
        }
        if (!is_blank(*at)) {
            rest.length = (size_t)(at - rest.text) + 1;
        }
    }
    lines->at += rest.length;
    return rest;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static double times_power_of_ten(double value, int64_t exponent) {
    double power = 1;
    double square = 10;
    for (int64_t left = exponent < 0 ? -exponent : exponent; left; left /= 2) {
        power *= left % 2 ? square : 1;
        square *= square;
    }
    return exponent < 0 ? value / power : value * power;
}

// Reads "e-7" and the like, if it is there.
static const char *read_exponent(const char *at, int64_t *exponent) {
    if (*at != 'e' && *at != 'E') {
        return at;
    }
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    const char *end = digits;
    int64_t value = 0;
    for (; is_digit(*end); end++) {
        value = value < INT32_MAX ? value * 10 + (*end - '0') : value;
    }
    *exponent += at[1] == '-' ? -value : value;
    return end > digits ? end : at;
}

// A word is followed by a character that is no part of a number, so the scan stops by itself.
bool model_parse_number(model_word word, float *number) {
    const char *at = word.text + (*word.text == '-' || *word.text == '+');
    uint64_t significand = 0;
    int64_t exponent = 0;
    bool has_digits = false;
    for (bool in_fraction = false; is_digit(*at) || (*at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
        } else if (significand < UINT64_MAX / 100) {
            significand = significand * 10 + (uint64_t)(*at - '0');
            exponent -= in_fraction;
            has_digits = true;
        } else {
            exponent += !in_fraction;
        }
    }
    at = read_exponent(at, &exponent);
    const double size = significand ? times_power_of_ten((double)significand, exponent) : 0;
    if (!has_digits || at != word.text + word.length || size > FLT_MAX) {
        return false;
    }
    *number = (float)(*word.text == '-' ? -size : size);
    return true;
}

// Takes " -12.5" and the like in one scan, with the same result. False, having taken nothing, for
// any other spelling.
static bool take_plain_number(model_lines *lines, float *number) {
    static const double powers[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    if (*lines->at != ' ') {
        return false;
    }
    const bool negative = lines->at[1] == '-';
    const char *at = lines->at + 1 + negative;
    uint64_t digits = 0;
    const size_t whole = model_take_digits(&at, &digits);
    at += *at == '.';
    const size_t fraction = model_take_digits(&at, &digits);
    if (whole == 0 || whole > 8 || fraction >= GFT_COUNT(powers) || (unsigned char)*at > ' ') {
        return false;
    }
    const double size = (double)(int64_t)digits / powers[fraction];
    *number = (float)(negative ? -size : size);
    lines->at = at;
    return true;
}

uint32_t model_read_numbers(model_lines *lines, float *numbers, uint32_t fewest, uint32_t most) {
    uint32_t count = 0;
    while (count < most && take_plain_number(lines, &numbers[count])) {
        count++;
    }
    for (model_word word; count < most && model_next_word(lines, &word); count++) {
        if (!model_parse_number(word, &numbers[count])) {
            model_report_line(lines, "\"%.*s\" is not a finite number%s", MODEL_WORD(word),
                              memchr(word.text, ',', word.length)
                                  ? "; write a decimal point, and spaces between numbers"
                                  : "");
            return 0;
        }
    }
    if (count < fewest) {
        model_report_line(lines, "expected %u number%s, but found %u", fewest,
                          fewest == 1 ? "" : "s", count);
        return 0;
    }
    return count;
}

void model_report_line(const model_lines *lines, const char *format, ...) {
    gft_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    gft_fail(lines->error, "%s:%u: %s", lines->file, lines->number, cause.message);
}

uint64_t model_name_key(const char *name) {
    uint64_t key = 0;
    while (*name) {
        const size_t blank = is_blank(*name) ? 1 : wide_blank(name);
        key = gft_hash_add(key, blank ? ' ' : (unsigned char)*name);
        name += blank ? blank : 1;
    }
    return key;
}

char *model_copy_word(gft_allocator allocator, model_word word) {
    if (word.length >= 2 && word.text[0] == '"' && !memchr(word.text + 1, '"', word.length - 2) &&
        word.text[word.length - 1] == '"') {
        word = (model_word){word.text + 1, word.length - 2};
    }
    char *copy = gft_new(allocator, char, word.length + 1);
    return copy ? memcpy(copy, word.text, word.length) : NULL;
}
