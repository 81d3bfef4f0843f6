// What raylib's sides of the render rows share: the window, the clock and the screenshot. Each is
// run as `PROGRAM FRAMES [SCREENSHOT]`.
#ifndef BENCH_RAYLIB_SIDE_H
#define BENCH_RAYLIB_SIDE_H

#include "field.h"

#include <raylib.h>
#include <rlgl.h>

#include <stdio.h>
#include <stdlib.h>

// Returns the exit status. `prepare` runs once the window is open, and `draw` begins each frame.
static inline int raylib_side_run(int count, char **arguments, bool (*prepare)(void),
                                  void (*draw)(long frame)) {
    if (count < 2) {
        return 2;
    }
    const long timed = strtol(arguments[1], NULL, 10);
    SetTraceLogLevel(LOG_WARNING);
    InitWindow(FIELD_WIDTH, FIELD_HEIGHT, "raylib");
    if (!prepare()) {
        return 1;
    }
    double began = 0;
    for (long frame = 0; frame < FIELD_WARM_FRAMES + timed; frame++) {
        began = frame == FIELD_WARM_FRAMES ? GetTime() : began;
        draw(frame);
        EndDrawing();
    }
    printf(FIELD_RESULT "%f\n", (GetTime() - began) * 1000 / (double)timed);
    draw(FIELD_WARM_FRAMES + timed);
    rlDrawRenderBatchActive();
    const bool saved = count < 3 || ExportImage(LoadImageFromScreen(), arguments[2]);
    CloseWindow();
    return !saved;
}

#endif
