// The sides of the render rows. Each run is a process of its own, with a window on an X server of
// its own, since a process gets one GL driver for good. It times its own frames.
#ifndef BENCH_SHOWING_H
#define BENCH_SHOWING_H

#include "bench.h"

typedef struct showing {
    const char *screenshot; // in the workshop; if NULL, the driver is Mesa's null one
    int frames;             // that are timed
    bool moving;
    bool lamps;
    bool unbinned;  // for Graft
    bool instanced; // for Godot
} showing;

void showing_make_set(const char *folder);

void show_graft(showing how);
void show_raylib(showing how);
void show_godot(showing how);
// Of the last of those.
double showing_milliseconds(void);

// For `open`, where there is nothing to ready.
void showing_open(void);
// These two are digests. The picture is "graft.png"; the first is 1 if it is well filled.
uint64_t showing_is_filled(void);
// 1 if the other has the same shapes in the same hues. With `exactly`, the same colours too.
uint64_t showing_agrees(const char *screenshot, bool exactly);

#endif
