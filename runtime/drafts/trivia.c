// Takes apart the space and the comments between tokens.
#include "drafts/trivia.h"

// The end of the comment that begins at this offset, or else the offset after it.
static size_t skip(piece trivia, size_t at) {
    if (trivia.text[at] != '/') {
        return at + 1;
    }
    const bool is_line = trivia.text[at + 1] == '/';
    for (at += 2; at < trivia.size; at++) {
        if (is_line ? trivia_is_break(trivia.text[at])
                    : trivia.text[at] == '*' && trivia.text[at + 1] == '/') {
            return is_line ? at : at + 2;
        }
    }
    return at;
}

size_t trivia_find_comma(piece gap) {
    size_t at = 0;
    while (at < gap.size && gap.text[at] != ',') {
        at = skip(gap, at);
    }
    return at;
}

piece trivia_comments(piece trivia) {
    size_t end = 0;
    for (size_t at = 0, next; at < trivia.size; at = next) {
        next = skip(trivia, at);
        end = trivia.text[at] == '/' ? next : end;
    }
    return piece_before(trivia, end);
}

piece trivia_space(piece trivia) {
    return piece_from(trivia, trivia_comments(trivia).size);
}

piece trivia_line_comments(piece trivia, bool is_closed) {
    size_t at = 0;
    while (at < trivia.size && !trivia_is_break(trivia.text[at])) {
        at = skip(trivia, at);
    }
    return at < trivia.size || is_closed ? trivia_comments(piece_before(trivia, at)) : (piece){0};
}

bool trivia_is_open(piece trivia) {
    bool is_open = false;
    for (size_t at = 0; at < trivia.size; at = skip(trivia, at)) {
        is_open = trivia.text[at] == '/' && trivia.text[at + 1] == '/';
    }
    return is_open;
}

// The offset at which its last line begins.
static size_t last_line(piece trivia) {
    size_t at = trivia.size;
    while (at && !trivia_is_break(trivia.text[at - 1])) {
        at--;
    }
    return at;
}

static size_t count_blanks(piece text) {
    size_t count = 0;
    while (count < text.size && (text.text[count] == ' ' || text.text[count] == '\t')) {
        count++;
    }
    return count;
}

bool trivia_has_break(piece trivia) {
    return last_line(trivia) > 0;
}

bool trivia_starts_with_break(piece trivia) {
    const piece rest = piece_from(trivia, count_blanks(trivia));
    return rest.size && trivia_is_break(rest.text[0]);
}

bool trivia_has_blank_line(piece trivia) {
    for (size_t at = 0; at < trivia.size; at++) {
        const piece rest = piece_from(trivia, at + 1);
        if (trivia_is_break(trivia.text[at]) && trivia_starts_with_break(rest) &&
            !(trivia.text[at] == '\r' && piece_starts_with(rest, piece_of("\n")))) {
            return true;
        }
    }
    return false;
}

piece trivia_indent(piece trivia) {
    const piece line = piece_from(trivia, last_line(trivia));
    return piece_before(line, count_blanks(line));
}
