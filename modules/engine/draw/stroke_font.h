// The built-in font's letters as straight segments, with the room that each needs beside it.
#ifndef DRAW_LETTERS_H
#define DRAW_LETTERS_H

#include "stroke_paths.h"

// False if memory ran out.
bool letters_trace(void);
// The letter for missing characters if there is none.
const draw_letter *letters_find(uint32_t character);

// The next character of a UTF-8 text, which is then passed over. Bad bytes give U+FFFD.
uint32_t take_character(const char **text);

#endif
