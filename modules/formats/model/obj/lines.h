// The text of OBJ and MTL files: statements of one line each, made of words and numbers.
#ifndef MODEL_LINES_H
#define MODEL_LINES_H

#include <graft/resource.h>

// Part of the text. It is not terminated.
typedef struct model_word {
    const char *text;
    size_t length;
} model_word;

// For "%.*s".
#define MODEL_WORD(word) (int)((word).length < 200 ? (word).length : 200), (word).text

// A copy of this goes on from the same place.
typedef struct model_lines {
    const char *file; // for errors
    const char *at;   // the text ends with a zero
    uint32_t number;  // of the current line; 0 before the first
    gft_error *error;
} model_lines;

// `bytes` is followed by a zero. It may have a byte-order mark, be UTF-16, and end lines in any
// way.
bool model_open_lines(model_lines *lines, gft_bytes bytes, const char *file, gft_allocator scratch,
                      gft_error *error);

// Moves to the next statement and takes its first word. False at the end of the text.
bool model_next_statement(model_lines *lines, model_word *keyword);
// False at the end of the line, and at a comment.
bool model_next_word(model_lines *lines, model_word *word);
// The rest of the line as one word, for a name that may hold spaces.
model_word model_rest_of_line(model_lines *lines);

// Reads from `fewest` to `most` numbers, and ignores any words after those. Returns how many, or 0
// with an error.
uint32_t model_read_numbers(model_lines *lines, float *numbers, uint32_t fewest, uint32_t most);
// False unless the whole word is a finite number. The locale plays no part.
bool model_parse_number(model_word word, float *number);

// Writes an error that begins with the file and the line.
GFT_PRINTF(2, 3) void model_report_line(const model_lines *lines, const char *format, ...);
#define model_line_fail(lines, ...) (model_report_line(lines, __VA_ARGS__), false)

// Whatever the case of the word's letters. `keyword` is in lower case.
static inline bool model_word_is(model_word word, const char *keyword) {
    for (size_t i = 0; i < word.length; i++) {
        const char c = word.text[i];
        if (!keyword[i] || (c >= 'A' && c <= 'Z' ? c + 32 : c) != keyword[i]) {
            return false;
        }
    }
    return keyword[word.length] == '\0';
}

// Appends the digits at `at` to `number`, which may wrap round, and returns how many there were.
static inline size_t model_take_digits(const char **at, uint64_t *number) {
    const char *start = *at, *end = start;
    uint64_t value = *number;
    for (; *end >= '0' && *end <= '9'; end++) {
        value = value * 10 + (uint64_t)(*end - '0');
    }
    *number = value;
    *at = end;
    return (size_t)(end - start);
}

// A name's hash, in which every kind of blank is the same.
uint64_t model_name_key(const char *name);

// A terminated copy without any quotes around it, or NULL if memory ran out.
char *model_copy_word(gft_allocator allocator, model_word word);

#endif
