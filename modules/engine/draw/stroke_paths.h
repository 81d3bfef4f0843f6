// The built-in font, as the paths of a round pen.
#ifndef DRAW_STROKES_H
#define DRAW_STROKES_H

#include "state.h"

// Y is up, and these are where the middle of the pen goes.
enum { STROKE_X_HEIGHT = 10, STROKE_CAP_HEIGHT = 14 };
// A line of text, and how far below its top the letters stand.
enum { STROKE_LINE = 24, STROKE_ASCENT = 19 };

// A path is letters, each followed by x and y: M moves, L draws a line, D a dot, H a quarter of an
// ellipse that sets out level, V one that sets out upright, and Q a curve by way of a first point.
typedef struct stroke_letter {
    uint32_t character;
    const char *path;
} stroke_letter;

// Letters that are another with a mark. Each text is UTF-8, and the two are in step.
typedef struct stroke_accent {
    const char *characters;
    const char *bases;
    const char *path; // about x = 0, for a small letter
} stroke_accent;

// NULL past the last. Character 0 stands for those that are missing.
const stroke_letter *strokes_letter(uint32_t index);
const stroke_accent *strokes_accent(uint32_t index);

#endif
