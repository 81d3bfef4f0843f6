// What layout needs to know of code points in any font. A grapheme is what a reader takes for one
// character: a letter with its marks, or an emoji with its parts.
#ifndef DRAW_UNICODE_H
#define DRAW_UNICODE_H

#include <graft/base.h>

enum { UNICODE_SOFT_HYPHEN = 0xad, UNICODE_WIDE_SPACE = 0x3000 };
// What unicode_compose gives for a grapheme that shows nothing, and for one that no code point
// stands for.
enum { UNICODE_INVISIBLE = 0x110000, UNICODE_COMPLEX };

// Decodes the next code point of a UTF-8 text, and advances `*text` past it. Bad bytes give U+FFFD.
uint32_t utf8_next(const char **text);
// The number of code points in the first grapheme. `count` is at least 1.
uint32_t unicode_grapheme_length(const uint32_t *codes, uint32_t count);
// The one code point that shows a grapheme, as U+00E9 does "e" and an acute accent.
uint32_t unicode_compose(const uint32_t *codes, uint32_t count);
// Whether a grapheme is shown in colour where that can be done.
bool unicode_is_emoji(const uint32_t *codes, uint32_t count);
// Whether a line may break between two graphemes, given the first code point of each, and of the
// one before them.
bool unicode_may_break(uint32_t earlier, uint32_t before, uint32_t after);

#endif
