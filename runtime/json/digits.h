// Prints numbers in decimal, alike in every locale and on every platform.
#ifndef JSON_DIGITS_H
#define JSON_DIGITS_H

#include <graft/base.h>

// Each function may write to this many bytes. It returns the end of its text, which has no zero.
enum { JSON_NUMBER_ROOM = 48 };

char *json_format_natural(char *out, uint64_t natural);
// The fewest digits that read back as this finite float, and of those the nearest to it. They are
// laid out as by printf's %g, with a precision of at least 6.
char *json_format_float(char *out, float real);
// The fewest digits that read back as this finite double, and of those the nearest to it. They are
// laid out as by printf's %g, with a precision of at least 15.
char *json_format_double(char *out, double real);

#endif
