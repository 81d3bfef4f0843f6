// The built-in font, as the paths of a round pen.
#ifndef DRAW_STROKE_PATHS_H
#define DRAW_STROKE_PATHS_H

#include "../state.h"

// Font units, with Y up. The x-height and the cap height are measured to the middle of the pen.
enum { STROKE_X_HEIGHT = 10, STROKE_CAP_HEIGHT = 14 };
// The line height, and the distance from a line's top to its baseline.
enum { STROKE_LINE = 24, STROKE_ASCENT = 19 };

// A path is a list of commands, each a letter followed by x and y. M moves, L draws a line and D a
// dot. H and V draw a quarter ellipse that starts horizontally or vertically. Q draws a quadratic
// curve, and takes its control point first.
typedef struct stroke_path {
    uint32_t character;
    const char *path;
} stroke_path;

// Accented letters. The Nth of `characters` is the Nth of `bases` with the accent. Both are UTF-8.
typedef struct stroke_accent {
    const char *characters;
    const char *bases;
    const char *path; // of the accent, centred on x = 0, at the height for a small letter
} stroke_accent;

// NULL past the last. Character 0 stands for those that are missing.
const stroke_path *stroke_path_at(uint32_t index);
const stroke_accent *stroke_accent_at(uint32_t index);

#endif
