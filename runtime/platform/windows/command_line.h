// A Windows program receives one line, and splits it into arguments by itself.
#ifndef PLATFORM_WINDOWS_COMMAND_LINE_H
#define PLATFORM_WINDOWS_COMMAND_LINE_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Backslashes stand for themselves, except before a quote, where they must be doubled.
static inline char *append_argument(char *end, const char *argument) {
    const bool quoted = !argument[0] || strpbrk(argument, " \t\n\v\"*?");
    size_t backslashes = 0;
    if (quoted) {
        *end++ = '"';
    }
    for (const char *c = argument; *c; c++) {
        const size_t escapes = *c == '"' ? backslashes + 1 : 0;
        memset(end, '\\', escapes);
        end += escapes;
        *end++ = *c;
        backslashes = *c == '\\' ? backslashes + 1 : 0;
    }
    if (quoted) {
        memset(end, '\\', backslashes);
        end += backslashes;
        *end++ = '"';
    }
    return end;
}

// The line that the C library splits into exactly these arguments, for free().
static inline char *command_line_of(const char *const *arguments) {
    size_t size = 1;
    for (const char *const *argument = arguments; *argument; argument++) {
        size += 2 * strlen(*argument) + 3;
    }
    char *line = calloc(size, 1);
    for (char *end = line; line && *arguments; arguments++) {
        end = append_argument(end, *arguments);
        *end++ = arguments[1] ? ' ' : '\0';
    }
    return line;
}

#endif
