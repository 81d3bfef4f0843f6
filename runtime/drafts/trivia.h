// Trivia is the space and the comments between JSON's tokens. These take it as well-formed.
#ifndef DRAFTS_TRIVIA_H
#define DRAFTS_TRIVIA_H

#include <graft/base.h>

// A part of a text. All zero is empty.
typedef struct piece {
    const char *text;
    size_t size;
} piece;

static inline piece piece_of(const char *text) {
    return (piece){text, strlen(text)};
}

static inline piece piece_before(piece whole, size_t end) {
    return (piece){whole.text, end};
}

static inline piece piece_from(piece whole, size_t begin) {
    return begin < whole.size ? (piece){whole.text + begin, whole.size - begin} : (piece){0};
}

static inline bool piece_starts_with(piece whole, piece start) {
    return !start.size ||
           (whole.size >= start.size && memcmp(whole.text, start.text, start.size) == 0);
}

static inline bool trivia_is_break(char c) {
    return c == '\n' || c == '\r';
}

// The offset of the comma among trivia; its size if there is none.
size_t trivia_find_comma(piece gap);
// The trivia up to the end of its last comment; empty if it has none.
piece trivia_comments(piece trivia);
// The space after its last comment.
piece trivia_space(piece trivia);
// The comments at its start that end their line. With `is_closed`, a bracket also ends one.
piece trivia_line_comments(piece trivia, bool is_closed);
// Whether it ends within a `//` comment.
bool trivia_is_open(piece trivia);
bool trivia_has_break(piece trivia);
// Whether there is only a line break before its first comment, or before its end.
bool trivia_starts_with_break(piece trivia);
// Whether it has a line with nothing on it.
bool trivia_has_blank_line(piece trivia);
// The spaces and tabs that begin its last line.
piece trivia_indent(piece trivia);

#endif
